//! Characters' own meshes. A kernel turns the solver's bodies into a matrix for each bone, and the vertex shader
//! skins with those.

mod costume;
mod materials;
mod puppet;
mod troupe;

use std::sync::Arc;

use glam::Vec3;

pub(super) use costume::vertex_layout;
pub(super) use materials::{Sides, material_layout};
pub(crate) use puppet::Model;
pub(super) use puppet::Puppet;

use self::costume::Costume;
use self::materials::Materials;
use self::troupe::Troupe;
use super::layout;
use super::stage::Brush;
use crate::error::Result;
use crate::gpu::{Gpu, Kernel};
use crate::sim::World;

/// Bones with no body can swing a skin out by this much more than it reaches at rest.
const SWING: f32 = 1.5;

/// The skins of one world.
pub(super) struct Skins {
    troupes: Vec<Troupe>,
    poser: Option<Arc<Kernel>>,
    /// For each rig: see `shaders/render/coats.wgsl`.
    pub(super) reaches: Vec<f32>,
    /// The most that any of those is of its rig's size.
    pub(super) relative_reach: f32,
    /// Whether every rig has a skin.
    pub(super) cover_all: bool,
}

impl Skins {
    pub(super) fn new(world: &World) -> Result<Self> {
        let gpu = world.gpu();
        let mut members: Vec<Vec<u32>> = world.rig_ids().map(|_| Vec::new()).collect();
        for ragdoll in 0..world.ragdoll_count() {
            let (living, dead) = world.rigs_of(ragdoll);
            [living].into_iter().chain(dead).for_each(|rig| members[rig.index()].push(ragdoll as u32));
        }
        let (mut troupes, mut reaches, mut materials) = (Vec::new(), Vec::new(), Materials::new(gpu));
        for (rig, members) in world.rig_ids().zip(&members) {
            let puppetry = world.puppetry(rig);
            let Some(costume) = Costume::new(&mut materials, puppetry.character, puppetry.leaders)? else {
                reaches.push(0.0);
                continue;
            };
            let centre = |body: &crate::rig::Body| body.rest.transform_point(body.mass_frame().position);
            let centres: Vec<Vec3> = world.rig(rig).bodies.iter().map(centre).collect();
            reaches.push(SWING * costume.reach_from(&centres));
            troupes.extend(Troupe::all_of(gpu, rig, puppetry, costume, members)?);
        }
        let size = |[low, high]: [Vec3; 2]| (high - low).max_element();
        let shares = world.rig_ids().zip(&reaches).map(|(rig, reach)| reach / size(world.rig(rig).bounds()));
        let relative_reach = shares.fold(0.0, f32::max);
        let poser = (!troupes.is_empty()).then(|| gpu.kernel("render/skins/pose", &layout::constants()));
        Ok(Self {
            troupes,
            poser: poser.transpose()?,
            cover_all: !reaches.contains(&0.0),
            reaches,
            relative_reach,
        })
    }

    pub(super) fn pose<'a>(
        &'a self,
        gpu: &Gpu,
        pass: &mut wgpu::ComputePass,
        buffer: impl Fn(&str) -> &'a wgpu::Buffer + Copy,
    ) {
        if let Some(kernel) = &self.poser {
            self.troupes.iter().for_each(|troupe| troupe.pose(gpu, pass, kernel, buffer));
        }
    }

    pub(super) fn draw(&self, brush: &mut Brush, coats: &wgpu::Buffer) {
        self.troupes.iter().for_each(|troupe| troupe.wearers.draw(brush, coats));
    }
}
