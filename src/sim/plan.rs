//! Decides where everything goes: ragdolls into lanes, lanes into pages, and which kernels are needed.

use glam::DVec3;

use super::builder::{RigId, WorldBuilder, check_lanes};
use super::layout::{self, PLANE_JOINT, TEMPLATE_MASK, Template, WORLD_EDGE};
use super::settings::Method;
use super::templates::{self, lane_count};
use crate::gpu::Gpu;
use crate::gpu::shader::Constants;
use crate::io::{Error, Result};
use crate::rig::Rig;

/// Smaller workgroups wait less at barriers; larger ones waste fewer lanes on rigs of awkward sizes.
const WORKGROUP_SIZES: [usize; 5] = [64, 96, 128, 192, 256];
const TOLERATED_PADDING: f32 = 1.1;
/// A page is small enough that one binding holds both pair lists of its bodies at 32 pairs each.
const PAGE_BYTES_PER_LANE: u64 = 2 * 32 * size_of::<layout::Pair>() as u64;
/// Bodies in a group of the broad phase.
const GROUP_SIZE: usize = 32;
/// Metres in one unit of the broad phase's boxes.
const BOX_UNIT: f32 = 1.0 / 128.0;
/// A grid cell over the size of the typical ragdoll: room for outstretched arms and some variety in scale.
const CELL_SLACK: f32 = 1.4;

/// What the kernels are compiled for. Whatever is off costs nothing.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Features {
    pub(super) textbook: bool,
    pub(super) loops: bool,
    pub(super) joint_friction: bool,
}

impl Features {
    fn of(builder: &WorldBuilder) -> Self {
        Self {
            textbook: builder.settings.solver.method == Method::Xpbd,
            loops: builder.rigs.iter().any(templates::has_loops),
            joint_friction: builder.rigs.iter().flat_map(|rig| &rig.joints).any(|joint| joint.friction > 0.0),
        }
    }

    /// Slots for each lane in the `own` buffer.
    pub(super) fn planes(self) -> u32 {
        PLANE_JOINT + 2 + u32::from(self.joint_friction)
    }

    pub(super) fn constants(self, lanes: usize) -> Constants {
        let mut constants = layout::shared_constants();
        constants
            .set("LANES", lanes as u32)
            .set("PLANES", self.planes())
            .set("TEXTBOOK", self.textbook)
            .set("LOOPS", self.loops)
            .set("JOINT_FRICTION", self.joint_friction);
        constants
    }
}

/// A rig, and the index of its first lane's template.
pub(super) struct PlacedRig {
    pub(super) rig: Rig,
    pub(super) first_template: u32,
}

/// A ragdoll, and the index of its first body.
#[derive(Clone, Copy)]
pub(super) struct PlacedRagdoll {
    pub(super) rig: RigId,
    pub(super) first_lane: usize,
}

/// The shape of a world, which is fixed when it is built.
pub(super) struct Plan {
    pub(super) features: Features,
    pub(super) rigs: Vec<PlacedRig>,
    pub(super) templates: Vec<Template>,
    pub(super) ragdolls: Vec<PlacedRagdoll>,
    /// Lanes in a workgroup.
    pub(super) lanes: usize,
    pub(super) workgroups: usize,
    pub(super) page_workgroups: usize,
    pub(super) groups: usize,
    pub(super) colours: u32,
    /// In the broad phase's units.
    pub(super) finest_cell: u32,
    /// The place in the scene of the fixed-point origin.
    pub(super) origin: DVec3,
}

impl Plan {
    pub(super) fn new(gpu: &Gpu, builder: &WorldBuilder) -> Result<Self> {
        let features = Features::of(builder);
        // Template 0 is that of the lanes that pad a workgroup.
        let mut all_templates: Vec<Template> = vec![templates::empty_template()];
        let mut rigs: Vec<PlacedRig> = Vec::new();
        let mut colours: u32 = 0;
        for rig in &builder.rigs {
            let packed = templates::pack(rig, features.loops);
            rigs.push(PlacedRig { rig: rig.clone(), first_template: all_templates.len() as u32 });
            all_templates.extend(packed.templates);
            colours = colours.max(packed.colours);
        }
        if all_templates.len() > TEMPLATE_MASK as usize {
            return Err(Error::input(format!(
                "the world's rigs have over {TEMPLATE_MASK} bodies between them"
            )));
        }

        let rig_of = |id: RigId| &builder.rigs[id.0 as usize];
        let widths: Vec<usize> = builder.spawns.iter().map(|spawn| lane_count(rig_of(spawn.rig))).collect();
        let lanes = workgroup_size(&widths);
        let (first_lanes, workgroups) = fill_workgroups(&widths, lanes);
        check_lanes(gpu, widths.len() as u128, (workgroups * lanes) as u128)?;
        let sizes = builder.spawns.iter().map(|spawn| {
            all_templates[rigs[spawn.rig.0 as usize].first_template as usize].rig_size * spawn.scale
        });
        let page_lanes = gpu.limits.max_storage_buffer_binding_size / PAGE_BYTES_PER_LANE;
        Ok(Self {
            features,
            ragdolls: (builder.spawns.iter().zip(first_lanes))
                .map(|(spawn, first_lane)| PlacedRagdoll { rig: spawn.rig, first_lane })
                .collect(),
            lanes,
            workgroups,
            page_workgroups: (page_lanes as usize).div_ceil(lanes).max(1),
            groups: builder
                .spawns
                .iter()
                .map(|spawn| rig_of(spawn.rig).bodies.len().div_ceil(GROUP_SIZE))
                .sum(),
            colours,
            finest_cell: finest_cell(sizes.collect()),
            origin: origin(builder)?,
            rigs,
            templates: all_templates,
        })
    }

    pub(super) fn rig(&self, ragdoll: PlacedRagdoll) -> &PlacedRig {
        &self.rigs[ragdoll.rig.0 as usize]
    }

    pub(super) fn total_lanes(&self) -> usize {
        self.workgroups * self.lanes
    }

    /// The slots of one workgroup in the `own` buffer.
    pub(super) fn workgroup_slots(&self) -> usize {
        self.features.planes() as usize * self.lanes
    }

    /// The index of a lane's slot among those of its workgroup and the ones before it.
    pub(super) fn slot(&self, lane: usize, plane: u32) -> usize {
        lane / self.lanes * self.workgroup_slots() + plane as usize * self.lanes + lane % self.lanes
    }
}

/// Each ragdoll's first lane, and the number of workgroups. No ragdoll straddles two.
fn fill_workgroups(widths: &[usize], lanes: usize) -> (Vec<usize>, usize) {
    let mut next: usize = 0;
    let place = |&width: &usize| {
        let first = if next % lanes + width > lanes { next.next_multiple_of(lanes) } else { next };
        next = first + width;
        first
    };
    let first_lanes = widths.iter().map(place).collect();
    (first_lanes, next.div_ceil(lanes).max(1))
}

fn workgroup_size(widths: &[usize]) -> usize {
    let widest = widths.iter().copied().max().unwrap_or(1);
    let sizes = WORKGROUP_SIZES.into_iter().filter(|&lanes| lanes >= widest);
    let totals: Vec<(usize, usize)> =
        sizes.map(|lanes| (lanes, lanes * fill_workgroups(widths, lanes).1)).collect();
    let least = totals.iter().map(|&(_, total)| total).min().unwrap_or(0);
    let is_tight = |&&(_, total): &&(usize, usize)| total as f32 <= TOLERATED_PADDING * least as f32;
    totals.iter().find(is_tight).map_or(widest, |&(lanes, _)| lanes)
}

/// The cell that suits the median ragdoll, halved for as long as it still holds the smallest.
fn finest_cell(mut sizes: Vec<f32>) -> u32 {
    sizes.sort_by(f32::total_cmp);
    let (Some(&smallest), Some(&median)) = (sizes.first(), sizes.get(sizes.len() / 2)) else {
        return 1;
    };
    let cell = CELL_SLACK * median / (CELL_SLACK * median / smallest).log2().floor().exp2();
    (cell / BOX_UNIT).ceil().max(8.0) as u32
}

/// The centre of the ragdolls' starting places, in whole metres. With a ground, its height is the ground's.
pub(super) fn origin(builder: &WorldBuilder) -> Result<DVec3> {
    let mut positions = builder.spawns.iter().map(|spawn| spawn.position);
    let first = positions.next().unwrap_or_default();
    let (low, high) = positions.fold((first, first), |(low, high), at| (low.min(at), high.max(at)));
    let mut origin = low.midpoint(high).round();
    if builder.settings.ground {
        origin.y = 0.0;
    }
    let farthest = (high - origin).max(origin - low).max_element();
    if farthest > f64::from(WORLD_EDGE) {
        return Err(Error::input(format!(
            "a ragdoll starts {farthest:.0} m from the centre of the scene, and the world ends {WORLD_EDGE} m from there"
        )));
    }
    Ok(origin)
}
