//! Draws a world, or one posed character, into any texture view.

use wgpu::TextureView;

use super::camera::Camera;
use super::crowd_bounds::CrowdBounds;
use super::frame::{Lighting, PassEncoder};
use super::layout::{CASCADES, View};
use super::pass::begin;
use super::pipelines::{Geometry, PassKind, Pipelines};
use super::shadows::Shadows;
use super::skins::{PosedCharacter, PosedMesh};
use super::style::{Show, Style};
use super::targets::Targets;
use super::world_passes::WorldPasses;
use crate::error::{Error, Result};
use crate::gpu::{Buffer, Gpu};
use crate::sim::World;

/// The pipelines and working textures.
pub(crate) struct SceneRenderer {
    frame: Frame,
    /// Of the world and the character that were drawn last.
    passes: Option<WorldPasses>,
    posed_mesh: Option<PosedMesh>,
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

impl SceneRenderer {
    pub(crate) fn new(gpu: &Gpu, size: [u32; 2]) -> Result<Self> {
        let targets = Targets::new(gpu, size)?;
        let frame = Frame {
            pipelines: Pipelines::new(gpu, &targets),
            view: Buffer::new(gpu, "view", 1)?,
            layers: (0..CASCADES as u32)
                .map(|layer| Buffer::with(gpu, "layer", &[layer]))
                .collect::<Result<_>>()?,
            gpu: gpu.clone(),
            size,
            targets,
        };
        gpu.check().map(|()| Self { frame, passes: None, posed_mesh: None })
    }

    /// It costs nothing if the size is the same.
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
        let (ragdoll_size, radius) = world.gpu_state().plan.extent;
        let has_ground = world.settings().ground;
        let reach = camera.eye.distance(world.origin()) as f32 + radius;
        let shadows = Shadows::around(camera, self.frame.lens(), ragdoll_size, has_ground, reach);
        self.draw_on(&Lighting { shadows, ragdoll_size, has_ground }, world, camera, style, target)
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
        let skin_reach = WorldPasses::of(&mut self.passes, world)?.load_skins(world, style)?;
        let crowd_bounds = CrowdBounds::of(world)?.map(|crowd_bounds| crowd_bounds.padded(skin_reach));
        let fitted =
            crowd_bounds.as_ref().map(|crowd_bounds| Shadows::fit(crowd_bounds, camera, self.frame.lens()));
        let lighting = Lighting {
            shadows: fitted.transpose()?.unwrap_or_default(),
            ragdoll_size: crowd_bounds.map_or(1.0, |crowd_bounds| crowd_bounds.ragdoll_size),
            has_ground: world.settings().ground,
        };
        self.draw_on(&lighting, world, camera, style, target)
    }

    /// Of the style, only [`Show::Colliders`] matters: it hides the character.
    #[cfg_attr(not(feature = "window"), allow(dead_code))]
    pub(crate) fn draw_model(
        &mut self,
        model: &PosedCharacter,
        camera: &Camera,
        style: &Style,
        target: &TextureView,
    ) -> Result<()> {
        camera.validate()?;
        let frame = &mut self.frame;
        let known = self.posed_mesh.take().filter(|posed_mesh| posed_mesh.is_of(model.character));
        let posed_mesh =
            self.posed_mesh.insert(known.map_or_else(|| PosedMesh::new(&frame.gpu, model.character), Ok)?);
        let ragdoll_size = posed_mesh.pose(&frame.gpu, model, camera.eye)?;
        let shadows = Shadows::around(camera, frame.lens(), ragdoll_size, model.ground, 0.0);
        let view = Lighting { shadows, ragdoll_size, has_ground: model.ground }
            .view(camera, frame.size, style, None);
        frame.render(frame.gpu.encoder(), &view, target, |pass| {
            if style.show != Show::Colliders && pass.kind != PassKind::Target {
                posed_mesh.draw(pass);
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
        lighting: &Lighting,
        world: &World,
        camera: &Camera,
        style: &Style,
        target: &TextureView,
    ) -> Result<()> {
        let frame = &mut self.frame;
        frame.pipelines.follow(world.gpu_state().plan.body_split);
        let passes = WorldPasses::of(&mut self.passes, world)?;
        let mut encoder = frame.gpu.encoder();
        passes.prepare(&mut encoder, world, style, &frame.view.raw)?;
        passes.place_level(world, camera.eye);
        let view = lighting.view(camera, frame.size, style, Some(world));
        frame.render(encoder, &view, target, |pass| passes.draw(pass, world, style))
    }
}

impl Frame {
    /// The picture's width over its height, and the shadow map's side in texels.
    fn lens(&self) -> (f32, u32) {
        (self.size[0] as f32 / self.size[1] as f32, self.targets.shadow_side)
    }

    /// Calls `draw` for each layer of the shadow map, for the surfaces, and over the lit picture.
    fn render(
        &mut self,
        mut encoder: wgpu::CommandEncoder,
        view: &View,
        target: &TextureView,
        draw: impl Fn(&mut PassEncoder),
    ) -> Result<()> {
        self.view.write(&self.gpu, 0, &[*view]);
        let (targets, format) = (&self.targets, target.texture().format());
        let shadows = (1..).zip(&targets.shadow_layers).take(view.cascade_count as usize);
        let shadows =
            shadows.map(|(number, depths)| (PassKind::ShadowMap, number, vec![], Some((depths, 1.0))));
        let rest = [
            (
                PassKind::GBuffer,
                0,
                vec![&targets.colours, &targets.normals, &targets.emissions],
                Some((&targets.depths, 0.0)),
            ),
            (PassKind::Occlusion, 0, vec![&targets.occlusion], None),
            (PassKind::Target, 0, vec![target], None),
        ];
        for (kind, number, colours, depths) in shadows.chain(rest) {
            let (view, layer) = (&self.view.raw, &self.layers[number.max(1) - 1].raw);
            let raw = begin(&mut encoder, &colours, depths);
            let mut pass =
                PassEncoder { raw, pipelines: &mut self.pipelines, kind, format, number, view, layer };
            let whole_picture = match kind {
                PassKind::Occlusion => Some((Geometry::Occlusion, &targets.for_occlusion)),
                PassKind::Target => Some((Geometry::Light, &targets.for_light)),
                PassKind::ShadowMap | PassKind::GBuffer => None,
            };
            if let Some((drawing, inputs)) = whole_picture {
                pass.set_pipeline(drawing, |_| view);
                pass.raw.set_bind_group(1, &inputs.group, &[]);
                pass.raw.draw(0..3, 0..1);
            }
            if kind != PassKind::Occlusion {
                draw(&mut pass);
            }
        }
        self.gpu.queue.submit([encoder.finish()]);
        self.gpu.check()
    }
}
