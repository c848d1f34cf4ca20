//! Draws a world, or one posed character, into any texture view.

use wgpu::{TextureFormat, TextureView};

use super::camera::Camera;
use super::layout::{CASCADES, View};
use super::pass::begin;
use super::pipelines::{Canvas, Drawing, Pipelines};
use super::shadows::Shadows;
use super::skins::{Model, Puppet};
use super::stage::{Brush, Stage};
use super::style::{Show, Style};
use super::survey::Survey;
use super::targets::Targets;
use super::things::Things;
use crate::error::{Error, Result};
use crate::gpu::{Buffer, Gpu};
use crate::sim::World;

/// The pipelines and working textures for targets of one format.
pub(crate) struct Painter {
    frame: Frame,
    /// Of the world and the character that were drawn last.
    things: Option<Things>,
    puppet: Option<Puppet>,
}

struct Frame {
    gpu: Gpu,
    size: [u32; 2],
    targets: Targets,
    pipelines: Pipelines,
    view: Buffer<View>,
    /// Each holds its own index.
    layers: Vec<Buffer<u32>>,
}

impl Painter {
    /// The target gets sRGB colours, whether or not its format says so.
    pub(crate) fn new(gpu: &Gpu, size: [u32; 2], format: TextureFormat) -> Result<Self> {
        let targets = Targets::new(gpu, size)?;
        let frame = Frame {
            pipelines: Pipelines::new(gpu, &targets, format),
            view: Buffer::new(gpu, "view", 1)?,
            layers: (0..CASCADES as u32)
                .map(|layer| Buffer::with(gpu, "layer", &[layer]))
                .collect::<Result<_>>()?,
            gpu: gpu.clone(),
            size,
            targets,
        };
        gpu.check().map(|()| Self { frame, things: None, puppet: None })
    }

    /// It costs nothing if the size is the same.
    #[cfg_attr(not(feature = "window"), allow(dead_code))]
    pub(crate) fn resize(&mut self, size: [u32; 2]) -> Result<()> {
        if size != self.frame.size {
            (self.frame.targets, self.frame.size) = (Targets::new(&self.frame.gpu, size)?, size);
        }
        Ok(())
    }

    /// Submits the drawing of the world after the steps that have been submitted. It waits for nothing, so shadows
    /// are fitted to the camera alone; they then hold still in a film.
    pub(crate) fn draw(
        &mut self,
        world: &World,
        camera: &Camera,
        style: &Style,
        target: &TextureView,
    ) -> Result<()> {
        self.check(world, camera)?;
        let (ragdoll_size, radius) = world.extent();
        let has_ground = world.settings().ground;
        let reach = camera.eye.distance(world.pose_buffers().origin) as f32 + radius;
        let shadows = Shadows::around(camera, self.frame.lens(), ragdoll_size, has_ground, reach);
        self.draw_on(&Stage { shadows, ragdoll_size, has_ground }, world, camera, style, target)
    }

    /// Waits for the world's steps, and finds where the crowd is, to give it the sharpest shadows.
    pub(super) fn draw_still(
        &mut self,
        world: &mut World,
        camera: &Camera,
        style: &Style,
        target: &TextureView,
    ) -> Result<()> {
        self.check(world, camera)?;
        world.finish()?;
        let skin_reach = Things::of(&mut self.things, world)?.dress(world, style)?;
        let survey = Survey::of(world)?.map(|survey| survey.padded(skin_reach));
        let fitted = survey.as_ref().map(|survey| Shadows::fit(survey, camera, self.frame.lens()));
        let stage = Stage {
            shadows: fitted.transpose()?.unwrap_or_default(),
            ragdoll_size: survey.map_or(1.0, |survey| survey.ragdoll_size),
            has_ground: world.settings().ground,
        };
        self.draw_on(&stage, world, camera, style, target)
    }

    /// Of the style, only [`Show::Colliders`] matters: it hides the character.
    #[cfg_attr(not(feature = "window"), allow(dead_code))]
    pub(crate) fn draw_model(
        &mut self,
        model: &Model,
        camera: &Camera,
        style: &Style,
        target: &TextureView,
    ) -> Result<()> {
        camera.validate()?;
        let frame = &mut self.frame;
        let known = self.puppet.take().filter(|puppet| puppet.is_of(model.character));
        let puppet = self.puppet.insert(known.map_or_else(|| Puppet::new(&frame.gpu, model.character), Ok)?);
        let ragdoll_size = puppet.pose(&frame.gpu, model, camera.eye)?;
        let shadows = Shadows::around(camera, frame.lens(), ragdoll_size, model.ground, 0.0);
        let view =
            Stage { shadows, ragdoll_size, has_ground: model.ground }.view(camera, frame.size, style, None);
        frame.paint(frame.gpu.encoder(), &view, target, |brush| {
            if style.show != Show::Colliders && brush.canvas != Canvas::Target {
                puppet.draw(brush);
            }
        })
    }

    fn check(&self, world: &World, camera: &Camera) -> Result<()> {
        if !world.gpu().is_same(&self.frame.gpu) {
            return Err(Error::input("the world and the renderer were made with different `Gpu`s"));
        }
        camera.validate()
    }

    fn draw_on(
        &mut self,
        stage: &Stage,
        world: &World,
        camera: &Camera,
        style: &Style,
        target: &TextureView,
    ) -> Result<()> {
        let frame = &mut self.frame;
        let things = Things::of(&mut self.things, world)?;
        let mut encoder = frame.gpu.encoder();
        things.prepare(&mut encoder, world, style, &frame.view.raw)?;
        let (view, parts) = (stage.view(camera, frame.size, style, Some(world)), world.parts()?);
        frame.paint(encoder, &view, target, |brush| things.draw(brush, world, parts, style))
    }
}

impl Frame {
    /// The picture's width over its height, and the shadow map's side in texels.
    fn lens(&self) -> (f32, u32) {
        (self.size[0] as f32 / self.size[1] as f32, self.targets.shadow_side)
    }

    /// Calls `draw` for each layer of the shadow map, for the surfaces, and over the lit picture.
    fn paint(
        &mut self,
        mut encoder: wgpu::CommandEncoder,
        view: &View,
        target: &TextureView,
        draw: impl Fn(&mut Brush),
    ) -> Result<()> {
        self.view.write(&self.gpu, 0, &[*view]);
        let targets = &self.targets;
        let shadows = (1..).zip(&targets.shadow_layers).take(view.cascade_count as usize);
        let shadows =
            shadows.map(|(number, depths)| (Canvas::ShadowMap, number, vec![], Some((depths, 1.0))));
        let rest = [
            (Canvas::Surfaces, 0, vec![&targets.colours, &targets.normals], Some((&targets.depths, 0.0))),
            (Canvas::Occlusion, 0, vec![&targets.occlusion], None),
            (Canvas::Target, 0, vec![target], None),
        ];
        for (canvas, number, colours, depths) in shadows.chain(rest) {
            let (view, layer) = (&self.view.raw, &self.layers[number.max(1) - 1].raw);
            let pass = begin(&mut encoder, &colours, depths);
            let mut brush = Brush { pass, pipelines: &mut self.pipelines, canvas, number, view, layer };
            let whole_picture = match canvas {
                Canvas::Occlusion => Some((Drawing::Occlusion, &targets.for_occlusion)),
                Canvas::Target => Some((Drawing::Light, &targets.for_light)),
                Canvas::ShadowMap | Canvas::Surfaces => None,
            };
            if let Some((drawing, inputs)) = whole_picture {
                brush.pick(drawing, |_| view);
                brush.pass.set_bind_group(1, &inputs.group, &[]);
                brush.pass.draw(0..3, 0..1);
            }
            if canvas != Canvas::Occlusion {
                draw(&mut brush);
            }
        }
        self.gpu.queue.submit([encoder.finish()]);
        self.gpu.check()
    }
}
