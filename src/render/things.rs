//! Draws all that a world has, into the shadow map, into the picture and over it.

use std::sync::Arc;

use wgpu::BufferUsages;

use super::layout::{self, QUADS_PER_BATCH};
use super::overlays::Overlays;
use super::pipelines::{Canvas, Drawing};
use super::skins::Skins;
use super::stage::{Brush, dispatch};
use super::style::{Show, Style};
use crate::error::Result;
use crate::gpu::{Buffer, Kernel};
use crate::sim::{Parts, World};

/// What drawing one world needs besides the solver's buffers.
pub(super) struct Things {
    /// The world's, by which it is known again.
    templates: wgpu::Buffer,
    /// As `shaders/render/coats.wgsl` has them.
    coats: Buffer<u32>,
    reaches: Buffer<f32>,
    coater: Arc<Kernel>,
    quad_indices: wgpu::Buffer,
    /// Each is made when a style first asks for it.
    skins: Option<Skins>,
    overlays: Option<Overlays>,
}

impl Things {
    fn new(world: &World) -> Result<Self> {
        let (gpu, poses) = (world.gpu(), world.pose_buffers());
        let indices: Vec<u32> = (0..QUADS_PER_BATCH)
            .flat_map(|quad| [0, 1, 2, 2, 1, 3].map(|corner| 4 * quad + corner))
            .collect();
        Ok(Self {
            templates: poses.templates.clone(),
            coats: Buffer::new(gpu, "bodies' colours", poses.lanes as usize)?,
            reaches: Buffer::new(gpu, "skins' sizes", world.rig_ids().count())?,
            coater: gpu.kernel("render/coats", &layout::constants())?,
            quad_indices: gpu.filled("quads", &indices, BufferUsages::INDEX)?,
            skins: None,
            overlays: None,
        })
    }

    /// Those that are kept, unless they are of another world.
    pub(super) fn of<'a>(kept: &'a mut Option<Self>, world: &World) -> Result<&'a mut Self> {
        let known = kept.take().filter(|things| things.templates == *world.pose_buffers().templates);
        Ok(kept.insert(known.map_or_else(|| Self::new(world), Ok)?))
    }

    /// Uploads the skins if the style needs them, and returns how far any reaches from its body, in its rig's sizes.
    pub(super) fn dress(&mut self, world: &World, style: &Style) -> Result<f32> {
        if style.show == Show::Colliders {
            return Ok(0.0);
        }
        if self.skins.is_none() {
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
        self.dress(world, style)?;
        if Overlays::are_in(style) && self.overlays.is_none() {
            self.overlays = Some(Overlays::new(gpu)?);
        }
        let mut pass = encoder.begin_compute_pass(&wgpu::ComputePassDescriptor::default());
        let buffer = |name: &str| match name {
            "view" | "style" => view,
            "coats" => &self.coats.raw,
            "reaches" => &self.reaches.raw,
            _ => world.solver_buffer(name, 0),
        };
        dispatch(gpu, &mut pass, &self.coater, world.ragdoll_count(), buffer);
        if let Some(skins) = self.skins.as_ref().filter(|_| style.show != Show::Colliders) {
            skins.pose(gpu, &mut pass, buffer);
        }
        match self.overlays.as_mut().filter(|_| Overlays::are_in(style)) {
            Some(overlays) => overlays.list(&mut pass, world, style, [view, &self.coats.raw]),
            None => Ok(()),
        }
    }

    pub(super) fn draw(&self, brush: &mut Brush, world: &World, parts: &Parts, style: &Style) {
        let skins = self.skins.as_ref().filter(|_| style.show != Show::Colliders);
        if brush.canvas == Canvas::Target {
            if style.show == Show::Both {
                self.draw_colliders(brush, world, parts);
            }
            self.overlays
                .iter()
                .filter(|_| Overlays::are_in(style))
                .for_each(|overlays| overlays.draw(brush));
            return;
        }
        if let Some(skins) = skins {
            skins.draw(brush, &self.coats.raw);
        }
        if !skins.is_some_and(|skins| skins.cover_all) || style.skin_distance.is_some() {
            self.draw_colliders(brush, world, parts);
        }
        if let Some(level) = world.level() {
            brush.pick(Drawing::Level, |name| world.solver_buffer(name, 0));
            brush.pass.draw(0..3 * level.triangle_count() as u32, 0..1);
        }
    }

    fn draw_colliders(&self, brush: &mut Brush, world: &World, parts: &Parts) {
        brush.pass.set_index_buffer(self.quad_indices.slice(..), wgpu::IndexFormat::Uint32);
        for (drawing, count) in
            [(Drawing::Capsules, world.pose_buffers().lanes), (Drawing::Parts, parts.count)]
        {
            if count > 0 {
                brush.pick(drawing, |name| match name {
                    "coats" => &self.coats.raw,
                    "geometry" => &parts.outlines.raw,
                    "parts" => &parts.list.raw,
                    _ => world.solver_buffer(name, 0),
                });
                brush.pass.draw_indexed(0..6 * QUADS_PER_BATCH, 0, 0..count.div_ceil(QUADS_PER_BATCH));
            }
        }
    }
}
