//! Paints egui's shapes, with the scene's picture among them.

use egui::{ClippedPrimitive, TextureId, TexturesDelta};
use egui_wgpu::{Renderer, RendererOptions, ScreenDescriptor};

use crate::gpu::Gpu;

/// The first texture that is registered gets this.
pub(super) const PICTURE: TextureId = TextureId::User(0);

pub(super) struct UiRenderer {
    gpu: Gpu,
    renderer: Renderer,
    picture: Option<wgpu::TextureView>,
    /// Textures that the frame being painted may still use.
    to_free: Vec<TextureId>,
}

impl UiRenderer {
    pub(super) fn new(gpu: &Gpu, format: wgpu::TextureFormat) -> Self {
        let options = RendererOptions { dithering: false, ..RendererOptions::default() };
        let renderer = Renderer::new(&gpu.device, format, options);
        Self { gpu: gpu.clone(), renderer, picture: None, to_free: Vec::new() }
    }

    pub(super) fn take_textures(&mut self, delta: &mut TexturesDelta) {
        std::mem::replace(&mut self.to_free, delta.free.drain().collect())
            .iter()
            .for_each(|id| self.renderer.free_texture(id));
        for (id, images) in delta.set.drain() {
            for image in images {
                self.renderer.update_texture(&self.gpu.device, &self.gpu.queue, id, &image);
            }
        }
    }

    pub(super) fn paint(
        &mut self,
        shapes: &[ClippedPrimitive],
        pixels_per_point: f32,
        picture: Option<&wgpu::TextureView>,
        target: &wgpu::Texture,
    ) {
        let (device, queue, filter) = (&self.gpu.device, &self.gpu.queue, wgpu::FilterMode::Linear);
        if let Some(view) = picture.filter(|&view| self.picture.as_ref() != Some(view)) {
            match self.picture.replace(view.clone()) {
                Some(_) => self.renderer.update_egui_texture_from_wgpu_texture(device, view, filter, PICTURE),
                None => drop(self.renderer.register_native_texture(device, view, filter)),
            }
        }
        let screen = ScreenDescriptor { size_in_pixels: [target.width(), target.height()], pixels_per_point };
        let mut encoder = self.gpu.encoder();
        let uploads = self.renderer.update_buffers(device, queue, &mut encoder, shapes, &screen);
        let attachment = wgpu::RenderPassColorAttachment {
            view: &target.create_view(&Default::default()),
            depth_slice: None,
            resolve_target: None,
            ops: wgpu::Operations {
                load: wgpu::LoadOp::Clear(wgpu::Color::BLACK),
                store: wgpu::StoreOp::Store,
            },
        };
        let descriptor =
            wgpu::RenderPassDescriptor { color_attachments: &[Some(attachment)], ..Default::default() };
        self.renderer.render(&mut encoder.begin_render_pass(&descriptor).forget_lifetime(), shapes, &screen);
        queue.submit(uploads.into_iter().chain([encoder.finish()]));
    }
}
