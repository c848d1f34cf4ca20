//! Draws all that a world has, into the shadow map, into the picture and over it.

use std::sync::Arc;

use glam::DVec3;
use wgpu::BufferUsages;

use super::frame::{PassEncoder, dispatch};
use super::layout::{self, QUADS_PER_BATCH};
use super::overlays::Overlays;
use super::pipelines::{Geometry, PassKind};
use super::skins::{LevelMeshes, Skins};
use super::style::{Show, Style};
use crate::error::Result;
use crate::gpu::{Buffer, Kernel};
use crate::level::Level;
use crate::sim::{BufferId, ColliderDrawList, World};

/// What drawing one world needs besides the solver's buffers.
pub(super) struct WorldPasses {
    /// The world's, by which it is known again.
    templates: wgpu::Buffer,
    /// As `shaders/render/classify.wgsl` has them.
    instance_flags: Buffer<u32>,
    reaches: Buffer<f32>,
    classify: Arc<Kernel>,
    parts: ColliderDrawList,
    quad_indices: wgpu::Buffer,
    /// A zero for each piece of the level.
    no_meshes: Buffer<u32>,
    /// Each is made when a style first asks for it.
    skins: Option<Skins>,
    level_meshes: Option<LevelMeshes>,
    overlays: Option<Overlays>,
}

impl WorldPasses {
    fn new(world: &World) -> Result<Self> {
        let (gpu, state) = (world.gpu(), world.gpu_state());
        let indices: Vec<u32> = (0..QUADS_PER_BATCH)
            .flat_map(|quad| [0, 1, 2, 2, 1, 3].map(|corner| 4 * quad + corner))
            .collect();
        Ok(Self {
            templates: state.buffer(BufferId::Templates, 0).clone(),
            parts: ColliderDrawList::new(state)?,
            instance_flags: Buffer::new(gpu, "bodies' colours", state.bodies().len())?,
            reaches: Buffer::new(gpu, "skins' sizes", world.rig_ids().count())?,
            classify: gpu.kernel("render/classify", &layout::constants(state.plan.body_split))?,
            quad_indices: gpu.filled("quads", &indices, BufferUsages::INDEX)?,
            no_meshes: Buffer::new(
                gpu,
                "level's meshes",
                world.level().map_or(1, |level| level.pieces().len()),
            )?,
            skins: None,
            level_meshes: None,
            overlays: None,
        })
    }

    /// Those that are kept, unless they are of another world.
    pub(super) fn of<'a>(kept: &'a mut Option<Self>, world: &World) -> Result<&'a mut Self> {
        let known = kept
            .take()
            .filter(|passes| passes.templates == *world.gpu_state().buffer(BufferId::Templates, 0));
        Ok(kept.insert(known.map_or_else(|| Self::new(world), Ok)?))
    }

    /// Uploads the skins if the style needs them, and returns how far any reaches from its body, in its rig's sizes.
    pub(super) fn load_skins(&mut self, world: &World, style: &Style) -> Result<f32> {
        if style.show == Show::Colliders {
            return Ok(0.0);
        }
        if self.skins.is_none() {
            self.level_meshes =
                Some(LevelMeshes::new(world.gpu(), world.level().map_or(&[], Level::pieces))?);
            self.reaches.write(world.gpu(), 0, &self.skins.insert(Skins::new(world)?).reaches);
        }
        Ok(self.skins.as_ref().map_or(0.0, |skins| skins.relative_reach))
    }

    /// Records the kernels that cull, colour and pose the ragdolls, and list the overlays' strokes.
    pub(super) fn prepare(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        world: &World,
        style: &Style,
        view: &wgpu::Buffer,
    ) -> Result<()> {
        let gpu = world.gpu();
        self.load_skins(world, style)?;
        if Overlays::are_in(style) && self.overlays.is_none() {
            self.overlays = Some(Overlays::new(gpu)?);
        }
        let mut pass = encoder.begin_compute_pass(&wgpu::ComputePassDescriptor::default());
        let buffer = |name: &str| match name {
            "view" | "style" => view,
            "instance_flags" => &self.instance_flags.raw,
            "reaches" => &self.reaches.raw,
            _ => world.gpu_state().for_variable(name, 0),
        };
        dispatch(gpu, &mut pass, &self.classify, world.ragdoll_count(), buffer);
        if let Some(skins) = self.skins.as_ref().filter(|_| style.show != Show::Colliders) {
            skins.pose(gpu, &mut pass, buffer);
        }
        match self.overlays.as_mut().filter(|_| Overlays::are_in(style)) {
            Some(overlays) => overlays.list(&mut pass, world, style, [view, &self.instance_flags.raw]),
            None => Ok(()),
        }
    }

    pub(super) fn place_level(&self, world: &World, eye: DVec3) {
        self.level_meshes.iter().for_each(|meshes| meshes.place(world.gpu(), eye));
    }

    pub(super) fn draw(&self, pass: &mut PassEncoder, world: &World, style: &Style) {
        let skins = self.skins.as_ref().filter(|_| style.show != Show::Colliders);
        if pass.kind == PassKind::Target {
            if style.show == Show::Both {
                self.draw_colliders(pass, world);
            }
            self.overlays.iter().filter(|_| Overlays::are_in(style)).for_each(|overlays| overlays.draw(pass));
            return;
        }
        if let Some(skins) = skins {
            skins.draw(pass, &self.instance_flags.raw);
        }
        if !skins.is_some_and(|skins| skins.cover_all) || style.skin_distance.is_some() {
            self.draw_colliders(pass, world);
        }
        if let Some(level) = world.level() {
            let meshes = self.level_meshes.as_ref().filter(|_| style.show != Show::Colliders);
            meshes.iter().for_each(|meshes| meshes.draw(pass));
            pass.set_pipeline(Geometry::Level, |name| match name {
                "has_meshes" => &meshes.map_or(&self.no_meshes, |meshes| &meshes.has_meshes).raw,
                _ => world.gpu_state().for_variable(name, 0),
            });
            pass.raw.draw(0..3 * level.triangle_count() as u32, 0..1);
        }
    }

    fn draw_colliders(&self, pass: &mut PassEncoder, world: &World) {
        pass.raw.set_index_buffer(self.quad_indices.slice(..), wgpu::IndexFormat::Uint32);
        for (drawing, count) in [
            (Geometry::Capsules, world.gpu_state().bodies().len() as u32),
            (Geometry::Parts, self.parts.count),
        ] {
            if count > 0 {
                pass.set_pipeline(drawing, |name| match name {
                    "instance_flags" => &self.instance_flags.raw,
                    "geometry" => &self.parts.colliders.raw,
                    "parts" => &self.parts.list.raw,
                    _ => world.gpu_state().for_variable(name, 0),
                });
                pass.raw.draw_indexed(0..6 * QUADS_PER_BATCH, 0, 0..count.div_ceil(QUADS_PER_BATCH));
            }
        }
    }
}
