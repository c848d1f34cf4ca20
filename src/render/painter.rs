//! Draws a world into any texture view.

use bytemuck::Zeroable;
use glam::{UVec2, Vec3Swizzles};
use wgpu::{TextureFormat, TextureView};

use super::camera::Camera;
use super::layout::{self, Anchor, CASCADES, Cascade, GRID_PERIOD, View};
use super::pass::{Pass, PassDefinition};
use super::shadows::{Shadows, to_sun};
use super::survey::Survey;
use super::targets::{OCCLUSION, Targets};
use super::things::Things;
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
    shadows: Things,
    surfaces: Things,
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
        let whole_picture = |path, inputs, format| {
            let (inputs, colours) = (Some(inputs), &[format]);
            Pass::new(
                gpu,
                &constants,
                PassDefinition { path, inputs, colours, nearer: None, samples: 1, setback: 0.0 },
            )
        };
        let painter = Self {
            shadows: Things::for_shadows(gpu, &constants)?,
            surfaces: Things::for_picture(gpu, &constants)?,
            occlusion: whole_picture("render/occlusion", &targets.for_occlusion, OCCLUSION),
            light: whole_picture("render/light", &targets.for_light, format),
            view: Buffer::new(gpu, "view", 1)?,
            layers: (0..CASCADES as u32)
                .map(|layer| Buffer::with(gpu, "layer", &[layer]))
                .collect::<Result<_>>()?,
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
        let (gpu, targets) = (&self.gpu, &self.targets);
        self.view.write(gpu, 0, &[view]);
        let buffers = |layer: usize| {
            let (view, layer) = (&self.view.raw, &self.layers[layer].raw);
            move |name: &str| if name == "layer" { layer } else { view }
        };

        let mut encoder = gpu.encoder();
        for (layer, depths) in targets.shadow_layers.iter().enumerate().take(view.cascade_count as usize) {
            self.shadows.draw(&mut encoder, world, &[], depths, buffers(layer))?;
        }
        self.surfaces.draw(
            &mut encoder,
            world,
            &[&targets.colours, &targets.normals],
            &targets.depths,
            buffers(0),
        )?;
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
