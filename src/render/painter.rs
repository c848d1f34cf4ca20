//! Draws a world into any texture view.

use bytemuck::Zeroable;
use glam::{UVec2, Vec3Swizzles};
use wgpu::{BufferUsages, CompareFunction, TextureFormat, TextureView};

use super::camera::Camera;
use super::layout::{self, Anchor, CASCADES, Cascade, GRID_PERIOD, QUADS_PER_BATCH, View};
use super::pass::{Pass, PassDefinition};
use super::shadows::{Shadows, to_sun};
use super::survey::Survey;
use super::targets::{COLOUR, NORMAL, OCCLUSION, SAMPLES, Targets};
use crate::gpu::{Buffer, Gpu};
use crate::io::{Error, Result};
use crate::sim::World;

/// Haze is half thick at this multiple of the depth of the crowd's far side, or of the eye's height if that
/// is more. So it blends the ground into the sky at any scale, and leaves the crowd clear.
const HAZE_BY_CROWD: f32 = 7.0;
const HAZE_BY_HEIGHT: f32 = 15.0;

/// The pipelines and working textures for targets of one size and format.
pub(crate) struct Painter {
    gpu: Gpu,
    size: [u32; 2],
    targets: Targets,
    view: Buffer<View>,
    /// Each holds its own index.
    layers: Vec<Buffer<u32>>,
    quad_indices: wgpu::Buffer,
    shadows: Pass,
    capsules: Pass,
    occlusion: Pass,
    light: Pass,
}

impl Painter {
    /// The target gets sRGB colours, whether or not its format says so.
    pub(crate) fn new(gpu: &Gpu, size: [u32; 2], format: TextureFormat) -> Result<Self> {
        let most = gpu.limits.max_texture_dimension_2d;
        if size.iter().any(|side| !(1..=most).contains(side)) {
            let ([width, height], name) = (size, &gpu.info().name);
            return Err(Error::input(format!(
                "a picture cannot be {width}x{height}: on {name}, each side must be from 1 to {most} pixels"
            )));
        }
        let targets = Targets::new(gpu, size)?;
        let mut constants = layout::constants();
        constants.set("ENCODE_SRGB", !format.is_srgb());
        let pass = |path, inputs, colours: &[TextureFormat], nearer, samples| {
            Pass::new(gpu, &constants, PassDefinition { path, inputs, colours, nearer, samples })
        };
        let painter = Self {
            shadows: pass("render/capsule_shadows", None, &[], Some(CompareFunction::Less), 1),
            capsules: pass(
                "render/capsules",
                None,
                &[COLOUR, NORMAL],
                Some(CompareFunction::Greater),
                SAMPLES,
            ),
            occlusion: pass("render/occlusion", Some(&targets.for_occlusion), &[OCCLUSION], None, 1),
            light: pass("render/light", Some(&targets.for_light), &[format], None, 1),
            view: Buffer::new(gpu, "view", 1)?,
            layers: (0..CASCADES as u32)
                .map(|layer| Buffer::with(gpu, "layer", &[layer]))
                .collect::<Result<_>>()?,
            quad_indices: quad_indices(gpu)?,
            gpu: gpu.clone(),
            size,
            targets,
        };
        gpu.check().map(|()| painter)
    }

    /// Waits for the world's steps, and submits the drawing of their outcome.
    pub(crate) fn draw(&mut self, world: &mut World, camera: &Camera, target: &TextureView) -> Result<()> {
        camera.validate()?;
        if !world.gpu().is_same(&self.gpu) {
            return Err(Error::input("the world and the renderer were made with different `Gpu`s"));
        }
        world.finish()?;
        let view = self.view_of(world, camera)?;
        let (gpu, targets, poses) = (&self.gpu, &self.targets, world.pose_buffers());
        self.view.write(gpu, 0, &[view]);
        let buffers = |layer: usize| {
            let (view, layer) = (&self.view.raw, &self.layers[layer].raw);
            move |name: &str| match name {
                "bodies" => poses.bodies,
                "templates" => poses.templates,
                "layer" => layer,
                _ => view,
            }
        };
        let draw_lanes = |mut pass: wgpu::RenderPass| {
            pass.set_index_buffer(self.quad_indices.slice(..), wgpu::IndexFormat::Uint32);
            pass.draw_indexed(0..6 * QUADS_PER_BATCH, 0, 0..poses.lanes.div_ceil(QUADS_PER_BATCH));
        };

        let mut encoder = gpu.encoder();
        for (layer, depths) in targets.shadow_layers.iter().enumerate().take(view.cascade_count as usize) {
            draw_lanes(self.shadows.begin(gpu, &mut encoder, &[], Some(depths), buffers(layer)));
        }
        let surfaces = [&targets.colours, &targets.normals];
        draw_lanes(self.capsules.begin(gpu, &mut encoder, &surfaces, Some(&targets.depths), buffers(0)));
        for (pass, output) in [(&self.occlusion, &targets.occlusion), (&self.light, target)] {
            pass.begin(gpu, &mut encoder, &[output], None, buffers(0)).draw(0..3, 0..1);
        }
        gpu.queue.submit([encoder.finish()]);
        gpu.check()
    }

    fn view_of(&self, world: &World, camera: &Camera) -> Result<View> {
        let size = UVec2::from(self.size).as_vec2();
        let survey = Survey::of(world)?;
        let shadows = match &survey {
            Some(survey) => Shadows::fit(survey, camera, size.x / size.y, self.targets.shadow_side)?,
            None => Shadows::default(),
        };
        let ragdoll_size = survey.map_or(1.0, |survey| survey.ragdoll_size);
        let [right, up, forward] = camera.axes();
        // From below, the ground would hide everything.
        let eye_height = if world.settings().ground { camera.eye.y.max(0.0) as f32 } else { 0.0 };
        Ok(View {
            eye: Anchor::at(camera.eye - world.pose_buffers().origin),
            right,
            pixel: 2.0 * camera.half_height() / size.y,
            up,
            eye_height,
            forward,
            haze_distance: (HAZE_BY_CROWD * shadows.farthest.max(ragdoll_size))
                .max(HAZE_BY_HEIGHT * eye_height),
            to_sun: to_sun(),
            ragdoll_size,
            size,
            grid_offset: camera.eye.xz().map(|along| along.rem_euclid(GRID_PERIOD.into())).as_vec2(),
            cascades: std::array::from_fn(|layer| {
                shadows.cascades.get(layer).copied().unwrap_or(Cascade::zeroed())
            }),
            cascade_count: shadows.cascades.len() as u32,
            _padding: [0; 3],
        })
    }
}

/// Two triangles for each four vertices of a batch.
fn quad_indices(gpu: &Gpu) -> Result<wgpu::Buffer> {
    let indices: Vec<u32> =
        (0..QUADS_PER_BATCH).flat_map(|quad| [0, 1, 2, 2, 1, 3].map(|corner| 4 * quad + corner)).collect();
    let bytes: &[u8] = bytemuck::cast_slice(&indices);
    let buffer = gpu.allocate("quads", bytes.len() as u64, BufferUsages::INDEX | BufferUsages::COPY_DST)?;
    gpu.queue.write_buffer(&buffer, 0, bytes);
    Ok(buffer)
}
