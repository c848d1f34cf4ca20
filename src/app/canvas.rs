//! The texture that the scene is drawn in, and its place among the panels.

use egui::{Color32, Rect, Response, Role, Sense, Ui, WidgetInfo, pos2};

use super::ui_renderer::PICTURE;
use crate::error::Result;
use crate::gpu::Gpu;
use crate::render::SceneRenderer;

const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8Unorm;

/// `K` holds everything that the picture depends on. The picture is redrawn only when that changes.
pub(super) struct Canvas<K> {
    gpu: Gpu,
    /// In pixels, as it was last laid out.
    pub(super) size: [u32; 2],
    scene: Option<SceneRenderer>,
    drawn: Option<(K, [u32; 2], wgpu::TextureView)>,
}

impl<K: PartialEq> Canvas<K> {
    pub(super) fn new(gpu: &Gpu) -> Self {
        Self { gpu: gpu.clone(), size: [1; 2], scene: None, drawn: None }
    }

    /// Fills the remaining space. The picture is multiplied by `tint`.
    pub(super) fn show(&mut self, ui: &mut Ui, tint: Color32) -> Response {
        let (rect, response) = ui.allocate_exact_size(ui.available_size(), Sense::CLICK | Sense::DRAG);
        response.widget_info(|| WidgetInfo::labeled(Role::Canvas, true, "Scene"));
        let pixels: [f32; 2] = (rect.size() * ui.pixels_per_point()).round().into();
        self.size = pixels.map(|side| (side as u32).clamp(1, self.gpu.limits.max_texture_dimension_2d));
        ui.painter().image(PICTURE, rect, Rect::from_min_max(pos2(0.0, 0.0), pos2(1.0, 1.0)), tint);
        response
    }

    pub(super) fn draw(
        &mut self,
        key: K,
        draw: impl FnOnce(&mut SceneRenderer, &wgpu::TextureView) -> Result<()>,
    ) -> Result<Option<&wgpu::TextureView>> {
        let last = self.drawn.take().filter(|(_, size, _)| *size == self.size);
        let is_fresh = last.as_ref().is_some_and(|(drawn, ..)| *drawn == key);
        let scene = match &mut self.scene {
            Some(scene) => scene,
            None => self.scene.insert(SceneRenderer::new(&self.gpu, self.size)?),
        };
        let view = match last {
            Some((.., view)) => view,
            None => scene.resize(self.size).map(|()| texture(&self.gpu, self.size))?,
        };
        if !is_fresh {
            draw(scene, &view)?;
        }
        Ok(Some(&self.drawn.insert((key, self.size, view)).2))
    }
}

fn texture(gpu: &Gpu, [width, height]: [u32; 2]) -> wgpu::TextureView {
    let descriptor = wgpu::TextureDescriptor {
        label: Some("canvas"),
        size: wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format: FORMAT,
        usage: wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::TEXTURE_BINDING,
        view_formats: &[],
    };
    gpu.device.create_texture(&descriptor).create_view(&Default::default())
}
