//! A render pipeline made of one shader file, and the pass that runs it.

use wgpu::{CompareFunction, TextureFormat, TextureView};

use super::targets::{DEPTH, Inputs};
use crate::gpu::Gpu;
use crate::gpu::shader::{Constants, Source};

/// What a pass reads and writes, besides its buffers.
pub(super) struct PassDefinition<'a> {
    pub(super) path: &'static str,
    pub(super) inputs: Option<&'a Inputs>,
    pub(super) colours: &'a [TextureFormat],
    /// Which of two depths is the nearer, if it has a depth buffer.
    pub(super) nearer: Option<CompareFunction>,
    pub(super) samples: u32,
    /// Pixels of its own slope by which a face is moved back.
    pub(super) setback: f32,
}

/// The entry points `vertex` and `fragment` of one shader file.
pub(super) struct Pass {
    pipeline: wgpu::RenderPipeline,
    layout: wgpu::BindGroupLayout,
    source: Source,
    inputs: Option<wgpu::BindGroup>,
    farthest: f32,
}

impl Pass {
    pub(super) fn new(gpu: &Gpu, constants: &Constants, definition: PassDefinition) -> Self {
        let PassDefinition { path, inputs, colours, nearer, samples, setback } = definition;
        let source = Source::assemble(path, constants);
        let module = gpu.shader_module(path, &source);
        let layout = source.layout(&gpu.device, wgpu::ShaderStages::VERTEX_FRAGMENT);
        let pipeline_layout = gpu.device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            label: Some(path),
            bind_group_layouts: &[Some(&layout), inputs.map(|inputs| &inputs.layout)],
            immediate_size: 0,
        });
        let targets: Vec<_> = colours.iter().map(|&format| Some(format.into())).collect();
        let pipeline = gpu.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: Some(path),
            layout: Some(&pipeline_layout),
            vertex: wgpu::VertexState {
                module: &module,
                entry_point: Some("vertex"),
                compilation_options: Default::default(),
                buffers: &[],
            },
            fragment: Some(wgpu::FragmentState {
                module: &module,
                entry_point: Some("fragment"),
                compilation_options: Default::default(),
                targets: &targets,
            }),
            primitive: wgpu::PrimitiveState::default(),
            depth_stencil: nearer.map(|nearer| wgpu::DepthStencilState {
                format: DEPTH,
                depth_write_enabled: Some(true),
                depth_compare: Some(nearer),
                stencil: Default::default(),
                bias: wgpu::DepthBiasState { slope_scale: setback, ..Default::default() },
            }),
            multisample: wgpu::MultisampleState { count: samples, ..Default::default() },
            multiview_mask: None,
            cache: None,
        });
        let farthest = if nearer == Some(CompareFunction::Less) { 1.0 } else { 0.0 };
        Self { pipeline, layout, source, inputs: inputs.map(|inputs| inputs.group.clone()), farthest }
    }

    /// Clears the attachments, and binds the buffer of each name, ready to draw.
    pub(super) fn begin<'a, 'b>(
        &self,
        gpu: &Gpu,
        encoder: &'a mut wgpu::CommandEncoder,
        colours: &[&TextureView],
        depth: Option<&TextureView>,
        buffer: impl Fn(&str) -> &'b wgpu::Buffer,
    ) -> wgpu::RenderPass<'a> {
        let attachment = |&view| {
            let ops = wgpu::Operations::default();
            Some(wgpu::RenderPassColorAttachment { view, depth_slice: None, resolve_target: None, ops })
        };
        let cleared =
            wgpu::Operations { load: wgpu::LoadOp::Clear(self.farthest), store: wgpu::StoreOp::Store };
        let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &colours.iter().map(attachment).collect::<Vec<_>>(),
            depth_stencil_attachment: depth.map(|view| wgpu::RenderPassDepthStencilAttachment {
                view,
                depth_ops: Some(cleared),
                stencil_ops: None,
            }),
            ..Default::default()
        });
        self.take_over(gpu, &mut pass, buffer);
        pass
    }

    /// Readies a pass that has begun with attachments of the same formats.
    pub(super) fn take_over<'b>(
        &self,
        gpu: &Gpu,
        pass: &mut wgpu::RenderPass,
        buffer: impl Fn(&str) -> &'b wgpu::Buffer,
    ) {
        pass.set_pipeline(&self.pipeline);
        pass.set_bind_group(0, &self.source.bind(&gpu.device, &self.layout, buffer), &[]);
        if let Some(inputs) = &self.inputs {
            pass.set_bind_group(1, inputs, &[]);
        }
    }
}
