//! The public renderer: pictures that are read back, and drawing into a host's texture.

use std::fmt;
use std::time::Instant;

use super::camera::Camera;
use super::scene_renderer::SceneRenderer;
use super::style::Style;
use super::targets::texture;
use crate::error::{Error, Result};
use crate::gpu::{Gpu, Readback};
use crate::sim::World;

const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8Unorm;
const PIXEL_BYTES: u32 = 4;

/// An opaque image.
#[derive(Clone, PartialEq, Eq)]
pub struct Picture {
    width: u32,
    height: u32,
    rgba: Vec<u8>,
}

impl Picture {
    /// In pixels.
    pub fn width(&self) -> u32 {
        self.width
    }

    /// In pixels.
    pub fn height(&self) -> u32 {
        self.height
    }

    /// Four bytes for each pixel, in sRGB, row by row from the top left.
    pub fn rgba(&self) -> &[u8] {
        &self.rgba
    }
}

/// Draws any world on its GPU: into pictures of one size, or into a host's textures.
///
/// ```
/// use throng::render::{Camera, Renderer};
/// use throng::{Gpu, GpuOptions, Solver, scene::Workload};
///
/// let gpu = Gpu::new(&GpuOptions::default())?;
/// let mut world = Workload::Crowd.builder(9, Solver::default())?.build(&gpu)?;
/// let camera = Camera::framing(&mut world, 320.0 / 180.0)?;
/// let picture = Renderer::new(&gpu, 320, 180)?.picture(&mut world, &camera)?;
/// assert_eq!(picture.rgba().len(), 320 * 180 * 4);
/// # Ok::<(), throng::Error>(())
/// ```
pub struct Renderer {
    gpu: Gpu,
    scene: SceneRenderer,
    target: wgpu::Texture,
    style: Style,
}

impl Renderer {
    /// Fails if a side is 0, or more than the GPU allows. That is never less than 8,192 pixels.
    pub fn new(gpu: &Gpu, width: u32, height: u32) -> Result<Self> {
        let scene = SceneRenderer::new(gpu, [width, height])?;
        if u64::from(row_bytes(width)) * u64::from(height) > gpu.limits.max_buffer_size {
            let (name, mib) = (&gpu.info().name, gpu.limits.max_buffer_size >> 20);
            return Err(Error::input(format!(
                "a picture cannot be {width}x{height}: {name} can read back at most {mib} MiB"
            )));
        }
        let target = texture(gpu, [width, height, 1], FORMAT, 1, wgpu::TextureUsages::COPY_SRC)?;
        Ok(Self { gpu: gpu.clone(), scene, target, style: Style::default() })
    }

    /// Sets what later pictures show. At first that is skins, with no overlay.
    pub fn set_style(&mut self, style: Style) {
        self.style = style;
    }

    /// Draws the world as it is after the steps asked for so far, which it waits for.
    pub fn picture(&mut self, world: &mut World, camera: &Camera) -> Result<Picture> {
        self.scene.resize([self.target.width(), self.target.height()])?;
        self.scene.draw_still(world, camera, &self.style, &self.target.create_view(&Default::default()))?;
        self.read_back()
    }

    /// Like [`Renderer::picture`], for a film: its shadows are softer, and hold still from one frame to the next.
    pub fn frame(&mut self, world: &mut World, camera: &Camera) -> Result<Picture> {
        world.finish()?;
        self.draw(world, camera, &self.target.clone())?;
        self.read_back()
    }

    /// Draws the world into a host's texture, of any size, as it is after the steps that have been submitted. It
    /// submits its own work, waits for nothing and reads nothing back.
    ///
    /// The texture must be on the same device, two-dimensional, with one sample and `RENDER_ATTACHMENT` usage. A float
    /// format is given linear light, and any other sRGB colours, whether or not its name says so.
    pub fn draw(&mut self, world: &World, camera: &Camera, target: &wgpu::Texture) -> Result<()> {
        check_target(target)?;
        self.scene.resize([target.width(), target.height()])?;
        let descriptor = wgpu::TextureViewDescriptor {
            dimension: Some(wgpu::TextureViewDimension::D2),
            mip_level_count: Some(1),
            array_layer_count: Some(1),
            ..Default::default()
        };
        self.scene.draw(world, camera, &self.style, &target.create_view(&descriptor))
    }

    /// The mean milliseconds of drawing the world as a window does, with nothing read back, over this many frames.
    pub fn time_frames(&mut self, world: &mut World, camera: &Camera, frames: u32) -> Result<f64> {
        // The first compiles the pipelines and uploads the skins.
        self.frame(world, camera)?;
        let (target, started) = (self.target.create_view(&Default::default()), Instant::now());
        (0..frames).try_for_each(|_| self.scene.draw(world, camera, &self.style, &target))?;
        self.gpu.wait(self.gpu.queue.submit([]))?;
        Ok(1e3 * started.elapsed().as_secs_f64() / f64::from(frames.max(1)))
    }

    fn read_back(&self) -> Result<Picture> {
        let (width, height) = (self.target.width(), self.target.height());
        let stride = row_bytes(width);
        let staging = Readback::staging(&self.gpu, u64::from(stride) * u64::from(height))?;
        let layout = wgpu::TexelCopyBufferLayout { bytes_per_row: Some(stride), ..Default::default() };
        let mut encoder = self.gpu.encoder();
        encoder.copy_texture_to_buffer(
            self.target.as_image_copy(),
            wgpu::TexelCopyBufferInfo { buffer: &staging, layout },
            self.target.size(),
        );
        let (rgba, _) = Readback::submit(&self.gpu, encoder, staging).finish(&self.gpu, |bytes| {
            let rows = bytes.chunks(stride as usize).map(|row| &row[..(width * PIXEL_BYTES) as usize]);
            rows.collect::<Vec<&[u8]>>().concat()
        })?;
        Ok(Picture { width, height, rgba })
    }
}

fn check_target(target: &wgpu::Texture) -> Result<()> {
    use wgpu::TextureFormat::{
        Bgra8Unorm, Bgra8UnormSrgb, Rgb10a2Unorm, Rgba8Unorm, Rgba8UnormSrgb, Rgba16Float,
    };
    let formats = [Rgba8Unorm, Rgba8UnormSrgb, Bgra8Unorm, Bgra8UnormSrgb, Rgb10a2Unorm, Rgba16Float];
    let cause = if !target.usage().contains(wgpu::TextureUsages::RENDER_ATTACHMENT) {
        "lacks the usage RENDER_ATTACHMENT".into()
    } else if target.dimension() != wgpu::TextureDimension::D2 || target.sample_count() != 1 {
        "must be two-dimensional, with one sample".into()
    } else if !formats.contains(&target.format()) {
        format!("has the format {:?}, and must have one of {formats:?}", target.format())
    } else {
        return Ok(());
    };
    Err(Error::input(format!("the texture to draw into {cause}")))
}

/// With the padding that a copy from a texture needs.
fn row_bytes(width: u32) -> u32 {
    (width * PIXEL_BYTES).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT)
}

impl fmt::Debug for Picture {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Picture({}x{})", self.width, self.height)
    }
}

impl fmt::Debug for Renderer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Renderer({}x{})", self.target.width(), self.target.height())
    }
}
