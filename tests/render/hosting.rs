//! Drawing into a host's own texture.

use throng::Solver;
use throng::render::Camera;
use throng::scene::Workload;
use throng::wgpu::{self, TextureFormat, TextureUsages};

use super::renderer;
use crate::kit::{PORTABLE_GPU, assert_input_error};

/// Rows of this width need no padding when they are copied.
const SIZE: [u32; 2] = [128, 72];

fn texture(format: TextureFormat, usage: TextureUsages, sample_count: u32) -> wgpu::Texture {
    PORTABLE_GPU.device().create_texture(&wgpu::TextureDescriptor {
        label: None,
        size: wgpu::Extent3d { width: SIZE[0], height: SIZE[1], depth_or_array_layers: 1 },
        mip_level_count: 1,
        sample_count,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage,
        view_formats: &[],
    })
}

fn bytes_of(texture: &wgpu::Texture) -> Vec<u8> {
    let (device, row) = (PORTABLE_GPU.device(), SIZE[0] * texture.format().block_copy_size(None).unwrap());
    let buffer = device.create_buffer(&wgpu::BufferDescriptor {
        label: None,
        size: (row * SIZE[1]).into(),
        usage: wgpu::BufferUsages::COPY_DST | wgpu::BufferUsages::MAP_READ,
        mapped_at_creation: false,
    });
    let layout = wgpu::TexelCopyBufferLayout { bytes_per_row: Some(row), ..Default::default() };
    let mut encoder = device.create_command_encoder(&Default::default());
    encoder.copy_texture_to_buffer(
        texture.as_image_copy(),
        wgpu::TexelCopyBufferInfo { buffer: &buffer, layout },
        texture.size(),
    );
    let (sender, mapped) = std::sync::mpsc::channel();
    encoder
        .map_buffer_on_submit(&buffer, wgpu::MapMode::Read, .., move |outcome| sender.send(outcome).unwrap());
    PORTABLE_GPU.queue().submit([encoder.finish()]);
    device.poll(wgpu::PollType::wait_indefinitely()).unwrap();
    mapped.recv().unwrap().unwrap();
    buffer.get_mapped_range(..).unwrap().to_vec()
}

/// A positive half float of linear light, as a byte of sRGB.
fn encoded(half: &[u8]) -> u8 {
    let linear = f32::from_bits(u32::from(u16::from_le_bytes([half[0], half[1]])) << 13) * 2f32.powi(112);
    (255.0 * if linear < 0.003_130_8 { 12.92 * linear } else { 1.055 * linear.powf(1.0 / 2.4) - 0.055 })
        .round() as u8
}

#[test]
fn a_hosts_texture_of_any_size_and_format_gets_the_picture_that_a_film_has() {
    let mut world = Workload::Crowd.builder(4, Solver::default()).unwrap().build(&PORTABLE_GPU).unwrap();
    world.run(0.3).unwrap();
    let camera = Camera::framing(&mut world, SIZE[0] as f32 / SIZE[1] as f32).unwrap();
    let mut of_that_size = throng::render::Renderer::new(&PORTABLE_GPU, SIZE[0], SIZE[1]).unwrap();
    let right = of_that_size.frame(&mut world, &camera).unwrap();

    let mut renderer = renderer();
    let own = renderer.frame(&mut world, &camera).unwrap();
    for format in [TextureFormat::Rgba8Unorm, TextureFormat::Bgra8UnormSrgb, TextureFormat::Rgba16Float] {
        let target = texture(format, TextureUsages::RENDER_ATTACHMENT | TextureUsages::COPY_SRC, 1);
        renderer.draw(&world, &camera, &target).unwrap();
        let mut bytes = bytes_of(&target);
        match format {
            TextureFormat::Bgra8UnormSrgb => bytes.chunks_mut(4).for_each(|pixel| pixel.swap(0, 2)),
            TextureFormat::Rgba16Float => bytes = bytes.chunks(2).map(encoded).collect(),
            _ => {}
        }
        let worst = bytes.iter().zip(right.rgba()).map(|(found, right)| found.abs_diff(*right)).max();
        assert!(bytes.len() == right.rgba().len() && worst <= Some(2), "{format:?} is off by {worst:?}");
    }
    assert_eq!(renderer.frame(&mut world, &camera).unwrap(), own);
}

#[test]
fn a_texture_that_cannot_be_drawn_into_is_refused_by_its_cause() {
    let mut world = Workload::Crowd.builder(1, Solver::default()).unwrap().build(&PORTABLE_GPU).unwrap();
    let (camera, mut renderer) = (Camera::framing(&mut world, 1.0).unwrap(), renderer());
    for (format, usage, samples, cause) in [
        (TextureFormat::Rgba8Unorm, TextureUsages::COPY_SRC, 1, "RENDER_ATTACHMENT"),
        (TextureFormat::Rgba8Unorm, TextureUsages::RENDER_ATTACHMENT, 4, "one sample"),
        (TextureFormat::Depth32Float, TextureUsages::RENDER_ATTACHMENT, 1, "Depth32Float"),
    ] {
        assert_input_error(renderer.draw(&world, &camera, &texture(format, usage, samples)), cause);
    }
}
