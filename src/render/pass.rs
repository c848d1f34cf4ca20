//! A render pipeline made of one shader file, and the passes that it runs in.

use wgpu::{CompareFunction, TextureFormat, TextureView};

use super::targets::DEPTH;
use crate::gpu::Gpu;
use crate::gpu::shader::{Constants, Source};

/// What a pass reads and writes, besides its buffers.
#[derive(Default)]
pub(super) struct PassDefinition<'a> {
    pub(super) path: &'static str,
    /// Of group 1.
    pub(super) inputs: Option<&'a wgpu::BindGroupLayout>,
    pub(super) vertices: Option<wgpu::VertexBufferLayout<'static>>,
    pub(super) colours: &'a [TextureFormat],
    pub(super) blends: bool,
    pub(super) culls_backs: bool,
    /// Which of two depths is the nearer, if it has a depth buffer.
    pub(super) nearer: Option<CompareFunction>,
    pub(super) multisample: wgpu::MultisampleState,
    /// Pixels of its own slope by which a face is moved back.
    pub(super) depth_bias: f32,
}

/// The entry points `vertex` and `fragment` of one shader file.
pub(super) struct Pass {
    pipeline: wgpu::RenderPipeline,
    layout: wgpu::BindGroupLayout,
    source: Source,
}

impl Pass {
    pub(super) fn new(gpu: &Gpu, constants: &Constants, definition: PassDefinition) -> Self {
        let PassDefinition { path, inputs, vertices, colours, nearer, multisample, depth_bias, .. } =
            definition;
        let source = Source::assemble(path, constants);
        let module = gpu.shader_module(path, &source);
        let layout = source.layout(&gpu.device, wgpu::ShaderStages::VERTEX_FRAGMENT);
        let pipeline_layout = gpu.device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            label: Some(path),
            bind_group_layouts: &[Some(&layout), inputs],
            immediate_size: 0,
        });
        let blend = definition.blends.then_some(wgpu::BlendState::ALPHA_BLENDING);
        let targets: Vec<_> =
            colours.iter().map(|&format| Some(wgpu::ColorTargetState { blend, ..format.into() })).collect();
        let buffers: Vec<_> = vertices.into_iter().map(Some).collect();
        let pipeline = gpu.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: Some(path),
            layout: Some(&pipeline_layout),
            vertex: wgpu::VertexState {
                module: &module,
                entry_point: Some("vertex"),
                compilation_options: Default::default(),
                buffers: &buffers,
            },
            fragment: Some(wgpu::FragmentState {
                module: &module,
                entry_point: Some("fragment"),
                compilation_options: Default::default(),
                targets: &targets,
            }),
            primitive: wgpu::PrimitiveState {
                cull_mode: definition.culls_backs.then_some(wgpu::Face::Back),
                ..Default::default()
            },
            depth_stencil: nearer.map(|nearer| wgpu::DepthStencilState {
                format: DEPTH,
                depth_write_enabled: Some(true),
                depth_compare: Some(nearer),
                stencil: Default::default(),
                bias: wgpu::DepthBiasState { slope_scale: depth_bias, ..Default::default() },
            }),
            multisample,
            multiview_mask: None,
            cache: None,
        });
        Self { pipeline, layout, source }
    }

    /// Readies a pass that has begun with attachments of its formats, with the buffer of each name.
    pub(super) fn bind<'b>(
        &self,
        gpu: &Gpu,
        pass: &mut wgpu::RenderPass,
        buffer: impl Fn(&str) -> &'b wgpu::Buffer,
    ) {
        pass.set_pipeline(&self.pipeline);
        pass.set_bind_group(0, &self.source.bind(&gpu.device, &self.layout, buffer), &[]);
    }
}

/// Clears the attachments. The depths come with the value that is farthest.
pub(super) fn begin<'a>(
    encoder: &'a mut wgpu::CommandEncoder,
    colours: &[&TextureView],
    depths: Option<(&TextureView, f32)>,
) -> wgpu::RenderPass<'a> {
    let attachment = |&view| {
        let ops = wgpu::Operations::default();
        Some(wgpu::RenderPassColorAttachment { view, depth_slice: None, resolve_target: None, ops })
    };
    encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
        color_attachments: &colours.iter().map(attachment).collect::<Vec<_>>(),
        depth_stencil_attachment: depths.map(|(view, farthest)| wgpu::RenderPassDepthStencilAttachment {
            view,
            depth_ops: Some(wgpu::Operations {
                load: wgpu::LoadOp::Clear(farthest),
                store: wgpu::StoreOp::Store,
            }),
            stencil_ops: None,
        }),
        ..Default::default()
    })
}
