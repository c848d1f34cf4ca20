//! A host with a wgpu device and a renderer of its own. The steps, the poses and its drawing go into one encoder,
//! and no pose reaches the CPU. It draws a dot for each bone, and prints the last frame as text.

use std::error::Error;

use throng::glam::DVec3;
use throng::rig::Rig;
use throng::{BonePose, Gpu, PoseBuffer, Spawn, WorldBuilder, WorldSettings, wgpu};

/// A row of one-byte pixels is then as long as a copy needs.
const SIZE: wgpu::Extent3d = wgpu::Extent3d { width: 256, height: 24, depth_or_array_layers: 1 };
const COLUMNS_SHOWN: usize = 96;
const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::R8Unorm;

const SHADER: &str = "
@group(0) @binding(0) var<storage, read> poses: array<BonePose>;

@vertex fn vertex(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {
    let bone = poses[index];
    let is_absent = bone.scale == 0.0;
    return vec4f(bone.position.x / 6.0 - 1.0, bone.position.y - 1.0, select(0.5, -1.0, is_absent), 1.0);
}

@fragment fn fragment() -> @location(0) vec4f {
    return vec4f(1.0);
}";

fn main() -> Result<(), Box<dyn Error>> {
    let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle());
    let adapter = pollster::block_on(instance.request_adapter(&Default::default()))?;
    let (device, queue) = pollster::block_on(adapter.request_device(&Default::default()))?;

    let mut builder = WorldBuilder::new(WorldSettings::default());
    let rig = builder.add_rig(Rig::reference())?;
    builder.spawn(Spawn::new(rig, DVec3::new(1.0, 0.0, 0.0)))?;
    builder.spawn(Spawn::new(rig, DVec3::new(3.2, 0.6, 0.0)))?;
    let mut world = builder.build(&Gpu::from_device(device.clone(), queue.clone())?)?;
    let poses = PoseBuffer::new(&world)?;

    let (pipeline, bindings) = dots(&device, poses.buffer());
    let target = device.create_texture(&wgpu::TextureDescriptor {
        label: None,
        size: SIZE,
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format: FORMAT,
        usage: wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::COPY_SRC,
        view_formats: &[],
    });
    let view = target.create_view(&Default::default());
    for _frame in 0..20 {
        let mut encoder = device.create_command_encoder(&Default::default());
        world.record_steps(&mut encoder, 1)?;
        poses.update(&world, &mut encoder, DVec3::ZERO)?;
        let canvas = wgpu::RenderPassColorAttachment {
            view: &view,
            depth_slice: None,
            resolve_target: None,
            ops: Default::default(),
        };
        let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(canvas)],
            ..Default::default()
        });
        pass.set_pipeline(&pipeline);
        pass.set_bind_group(0, &bindings, &[]);
        pass.draw(0..(poses.buffer().size() / size_of::<BonePose>() as u64) as u32, 0..1);
        drop(pass);
        queue.submit([encoder.finish()]);
    }
    print(&device, &queue, &target)
}

fn dots(device: &wgpu::Device, poses: &wgpu::Buffer) -> (wgpu::RenderPipeline, wgpu::BindGroup) {
    let source = wgpu::ShaderSource::Wgsl(format!("{}{SHADER}", BonePose::WGSL).into());
    let module = &device.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source });
    let pipeline = device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label: None,
        layout: None,
        vertex: wgpu::VertexState {
            module,
            entry_point: None,
            compilation_options: Default::default(),
            buffers: &[],
        },
        primitive: wgpu::PrimitiveState {
            topology: wgpu::PrimitiveTopology::PointList,
            ..Default::default()
        },
        depth_stencil: None,
        multisample: Default::default(),
        fragment: Some(wgpu::FragmentState {
            module,
            entry_point: None,
            compilation_options: Default::default(),
            targets: &[Some(FORMAT.into())],
        }),
        multiview_mask: None,
        cache: None,
    });
    let bindings = device.create_bind_group(&wgpu::BindGroupDescriptor {
        label: None,
        layout: &pipeline.get_bind_group_layout(0),
        entries: &[wgpu::BindGroupEntry { binding: 0, resource: poses.as_entire_binding() }],
    });
    (pipeline, bindings)
}

fn print(device: &wgpu::Device, queue: &wgpu::Queue, picture: &wgpu::Texture) -> Result<(), Box<dyn Error>> {
    let buffer = &device.create_buffer(&wgpu::BufferDescriptor {
        label: None,
        size: (SIZE.width * SIZE.height).into(),
        usage: wgpu::BufferUsages::MAP_READ | wgpu::BufferUsages::COPY_DST,
        mapped_at_creation: false,
    });
    let mut encoder = device.create_command_encoder(&Default::default());
    let layout = wgpu::TexelCopyBufferLayout { bytes_per_row: Some(SIZE.width), ..Default::default() };
    encoder.copy_texture_to_buffer(
        picture.as_image_copy(),
        wgpu::TexelCopyBufferInfo { buffer, layout },
        SIZE,
    );
    encoder.map_buffer_on_submit(buffer, wgpu::MapMode::Read, .., |_| {});
    queue.submit([encoder.finish()]);
    device.poll(wgpu::PollType::wait_indefinitely())?;
    let pixels = buffer.get_mapped_range(..)?;
    assert!(pixels.iter().any(|&pixel| pixel > 0), "nothing was drawn");
    for row in pixels.chunks(SIZE.width as usize) {
        let dots = row[..COLUMNS_SHOWN].iter().map(|&pixel| if pixel > 0 { 'o' } else { ' ' });
        println!("{}", dots.collect::<String>().trim_end());
    }
    Ok(())
}

#[test]
fn it_draws() {
    main().unwrap();
}
