//! Opening a GPU that can draw into a window.

use super::{Gpu, GpuOptions, adapters};
use crate::error::{Error, Result};

/// The pictures that a window shows.
pub(crate) struct Surface {
    raw: wgpu::Surface<'static>,
    configuration: wgpu::SurfaceConfiguration,
    is_stale: bool,
}

impl Gpu {
    /// Unless the options name an adapter, it is the first that can reach the window.
    pub(crate) fn for_window(
        window: impl Into<wgpu::SurfaceTarget<'static>>,
        options: &GpuOptions,
    ) -> Result<(Self, Surface)> {
        let instance = adapters::instance();
        let raw = instance.create_surface(window);
        let reaches =
            |adapter: &wgpu::Adapter| raw.as_ref().is_ok_and(|raw| adapter.is_surface_supported(raw));
        let adapter = adapters::choose(&instance, options.adapter.as_deref(), reaches)?;
        let refusal = || {
            let name = adapter.get_info().name;
            Error::gpu(format!("{name} cannot draw to this display; `throng run --image` needs none"))
        };
        let raw = raw.map_err(|_| refusal())?;
        let mut configuration = raw.get_default_config(&adapter, 1, 1).ok_or_else(refusal)?;
        // egui blends in sRGB, and so wants a target that converts nothing.
        let plain = [wgpu::TextureFormat::Bgra8Unorm, wgpu::TextureFormat::Rgba8Unorm];
        let offered = raw.get_capabilities(&adapter).formats;
        configuration.format =
            plain.into_iter().find(|format| offered.contains(format)).unwrap_or(configuration.format);
        configuration.present_mode = wgpu::PresentMode::AutoVsync;
        Ok((Self::on(&adapter, options)?, Surface { raw, configuration, is_stale: true }))
    }
}

impl Surface {
    pub(crate) fn format(&self) -> wgpu::TextureFormat {
        self.configuration.format
    }

    /// The texture to draw the next picture in, unless the window cannot show one just now.
    pub(crate) fn next(&mut self, gpu: &Gpu, [width, height]: [u32; 2]) -> Option<wgpu::SurfaceTexture> {
        if self.is_stale || [width, height] != [self.configuration.width, self.configuration.height] {
            (self.configuration.width, self.configuration.height) = (width, height);
            self.raw.configure(&gpu.device, &self.configuration);
        }
        let outcome = self.raw.get_current_texture();
        self.is_stale = !matches!(outcome, wgpu::CurrentSurfaceTexture::Success(_));
        match outcome {
            wgpu::CurrentSurfaceTexture::Success(texture)
            | wgpu::CurrentSurfaceTexture::Suboptimal(texture) => Some(texture),
            _ => None,
        }
    }
}
