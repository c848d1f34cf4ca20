//! Decides where everything goes: ragdolls into lanes, lanes into pages, and which kernels are needed.

use std::ops::Range;

use glam::{DVec3, IVec3, UVec4};

use super::capacity::{body_split, check_lanes};
use super::classes::{Class, Classes};
use super::clips::reserve_host_poses;
use super::columns::{Columns, shader_constants};
use super::event_table::EventTable;
use super::features::Features;
use super::level::{joined_level, level_rows};
use super::queries::ShotSchedule;
use super::rig_features::{RigFeatures, Switch};
use super::rigs::{PlacedRig, pack_rigs};
use super::templates::lane_count;
use super::walker::Stature;
use crate::error::Result;
use crate::gpu::shader::Constants;
use crate::gpu::{Gpu, Split};
use crate::level::Level;
use crate::sim::definition::{Definition, RigId, Spawn, WorldSettings};
use crate::sim::layout::{self, BOX_UNIT, GROUP_SIZE, HUMAN_SIZE, NONE, POSITION_UNIT, Row, Template};

/// Smaller workgroups wait less at barriers; larger ones waste fewer lanes on rigs of awkward sizes.
const WORKGROUP_SIZES: [usize; 5] = [64, 96, 128, 192, 256];
const TOLERATED_PADDING: f32 = 1.1;
/// A page is small enough that one binding holds both pair lists of its bodies at 32 pairs each.
const PAGE_BYTES_PER_LANE: u64 = 2 * 32 * size_of::<layout::Pair>() as u64;
/// About how many times the room of a pair a manifold takes.
const MANIFOLD_OVER_PAIR: u64 = 8;
/// A grid cell over the size of the typical ragdoll: room for outstretched arms and some variety in scale.
const CELL_SLACK: f32 = 1.4;
const AGENT_CELL_RADII: f32 = 7.0;

/// A ragdoll, and the index of its first body.
#[derive(Clone, Copy)]
pub(crate) struct PlacedRagdoll {
    pub(crate) rig: RigId,
    pub(crate) first_lane: usize,
    /// The row of `clips` where the host's poses for it go.
    pub(crate) host_poses: Option<u32>,
}

/// The shape of a world, which is fixed when it is built.
pub(crate) struct Plan {
    pub(crate) settings: WorldSettings,
    pub(crate) features: Features,
    pub(crate) rigs: Vec<PlacedRig>,
    pub(crate) templates: Vec<Template>,
    pub(crate) ragdolls: Vec<PlacedRagdoll>,
    /// Lanes in a workgroup.
    pub(crate) lanes: usize,
    pub(crate) workgroups: usize,
    pub(crate) page_workgroups: usize,
    /// Every shader that reads the bodies must be compiled with it.
    pub(crate) body_split: Option<Split>,
    /// The most groups that the broad phase can have, and how many it has while no ragdoll has come apart.
    pub(crate) groups: usize,
    pub(crate) whole_groups: usize,
    pub(crate) columns: Columns,
    pub(crate) clip_rows: Vec<Row>,
    /// The rows of the level and the colliders, until they are uploaded.
    pub(crate) geometry: Vec<UVec4>,
    pub(crate) level: Option<Level>,
    pub(crate) event_table: EventTable,
    pub(crate) routes: Vec<Vec<DVec3>>,
    pub(crate) shots: ShotSchedule,
    pub(crate) classes: Classes,
    /// Multiplies the solver's tolerances.
    tolerance_scale: f32,
    /// In the broad phase's units.
    pub(crate) finest_cell: u32,
    /// In fixed point.
    pub(crate) agent_cell: u32,
    /// The place in the scene of the fixed-point origin.
    pub(crate) origin: DVec3,
    /// In metres: the size of the median ragdoll, and how far from the origin the farthest was spawned.
    pub(crate) extent: (f32, f32),
    /// A checksum of all that the kernels are given and never change.
    pub(crate) content: u32,
}

impl Plan {
    pub(crate) fn new(gpu: &Gpu, definition: &Definition) -> Result<Self> {
        let features = Features::of(definition);
        let (origin, level) = (definition.origin()?, joined_level(&definition.levels)?);
        let mut geometry = level_rows(gpu, level.as_ref(), origin)?;
        let mut clip_rows: Vec<Row> = Vec::new();
        let (rigs, templates) = pack_rigs(definition, features, origin, &mut geometry, &mut clip_rows)?;
        let statures = statures(definition, features);
        if let Some(level) = &level {
            let step = statures.iter().map(|stature| stature.1).fold(0.0, f32::max);
            let mut routes = definition.routes.iter().filter(|_| step > 0.0);
            routes.try_for_each(|route| level.check_route(route, step, definition.settings.ground))?;
        }
        let rig_of = |id: RigId| &definition.rigs[id.0 as usize];
        let widths: Vec<usize> =
            definition.spawns.iter().map(|spawn| lane_count(rig_of(spawn.rig))).collect();
        let lanes = workgroup_size(&widths);
        let (first_lanes, workgroups) = fill_workgroups(&widths, lanes);
        check_lanes(gpu, widths.len() as u128, (workgroups * lanes) as u128)?;
        let sizes = definition.spawns.iter().map(|spawn| {
            templates[rigs[spawn.rig.0 as usize].first_templates[0] as usize].rig_size * spawn.scale
        });
        let mut sizes: Vec<f32> = sizes.collect();
        sizes.sort_by(f32::total_cmp);
        let radius =
            definition.spawns.iter().map(|spawn| spawn.position.distance(origin) as f32).fold(0.0, f32::max);
        let binding_bytes = gpu.limits.max_storage_buffer_binding_size;
        let per_pair = if features.contacts.shapes { MANIFOLD_OVER_PAIR } else { 1 };
        let fewest = (workgroups * lanes).div_ceil(layout::MAX_PAGES as usize) as u64;
        let page_lanes = (binding_bytes / PAGE_BYTES_PER_LANE / per_pair).max(fewest);
        let place = |(spawn, first_lane): (&Spawn, usize)| {
            let host_poses =
                spawn.host_posed.then(|| reserve_host_poses(&mut clip_rows, rig_of(spawn.rig), spawn));
            PlacedRagdoll { rig: spawn.rig, first_lane, host_poses }
        };
        let body_counts = || definition.spawns.iter().map(|spawn| rig_of(spawn.rig).bodies.len());
        let whole_groups = body_counts().map(|bodies| bodies.div_ceil(GROUP_SIZE as usize)).sum();
        let mut plan = Self {
            settings: definition.settings.clone(),
            features,
            ragdolls: definition.spawns.iter().zip(first_lanes).map(place).collect(),
            lanes,
            workgroups,
            page_workgroups: (page_lanes as usize).div_ceil(lanes).max(1),
            body_split: body_split(binding_bytes, workgroups * lanes),
            groups: if features.breaks { body_counts().sum() } else { whole_groups },
            whole_groups,
            columns: Columns::of(features),
            clip_rows,
            event_table: EventTable::new(definition, &rigs, origin)?,
            routes: definition.routes.clone(),
            agent_cell: agent_cell(statures.iter().map(|stature| stature.0).collect()),
            shots: ShotSchedule::new(&definition.shots, &definition.settings, origin)?,
            classes: Classes::new(
                features,
                &rigs,
                &templates,
                definition.spawns.iter().map(|spawn| spawn.rig),
                lanes,
            ),
            tolerance_scale: tolerance_scale(definition),
            finest_cell: finest_cell(&sizes),
            extent: (sizes.get(sizes.len() / 2).copied().unwrap_or(1.0), radius),
            content: 0,
            origin,
            geometry: geometry.rows,
            level,
            rigs,
            templates,
        };
        plan.content = plan.checksum();
        Ok(plan)
    }

    fn checksum(&self) -> u32 {
        let WorldSettings { gravity, friction, step_hz, solver, ground, .. } = self.settings;
        let numbers = [friction, step_hz, solver.substeps as f32, solver.iterations as f32, ground.into()];
        let mut sum = crc32fast::Hasher::new();
        sum.update(bytemuck::cast_slice(&self.templates));
        sum.update(bytemuck::cast_slice(&self.clip_rows));
        sum.update(bytemuck::cast_slice(&self.geometry));
        sum.update(bytemuck::cast_slice(&self.event_table.rows));
        sum.update(bytemuck::cast_slice(&self.shots.queries));
        sum.update(bytemuck::bytes_of(&gravity));
        sum.update(bytemuck::cast_slice(&numbers));
        sum.finalize()
    }

    pub(crate) fn shader_constants(&self) -> Constants {
        self.constants(None)
    }

    pub(crate) fn class_constants(&self, class: &Class) -> Constants {
        self.constants(Some(class.features))
    }

    fn constants(&self, class: Option<RigFeatures>) -> Constants {
        let mut constants = shader_constants(self.features, class, self.lanes).with_split(self.body_split);
        constants.set("TOLERANCE_SCALE", self.tolerance_scale);
        constants
    }

    pub(crate) fn seconds_at(&self, step: u32) -> f64 {
        f64::from(step) / f64::from(self.settings.step_hz)
    }

    /// The workgroup that a ragdoll is in, as a run of one.
    pub(crate) fn workgroup_of(&self, ragdoll: PlacedRagdoll) -> Range<usize> {
        let workgroup = ragdoll.first_lane / self.lanes;
        workgroup..workgroup + 1
    }

    /// Runs of at most so many workgroups that cover the world, each within one page.
    pub(crate) fn batches(&self, most: usize) -> Vec<Range<usize>> {
        let runs = (0..self.workgroups).step_by(self.page_workgroups).flat_map(|first| {
            let end = self.workgroups.min(first + self.page_workgroups);
            (first..end).step_by(most).map(move |start| start..end.min(start + most))
        });
        runs.collect()
    }

    /// The page of a workgroup, and the index there of its first slot.
    pub(crate) fn slots_of(&self, workgroup: usize) -> (usize, usize) {
        (workgroup / self.page_workgroups, workgroup % self.page_workgroups * self.workgroup_slots())
    }

    pub(crate) fn ragdolls_in(&self, workgroups: Range<usize>) -> Range<usize> {
        let before = |workgroup: usize| {
            self.ragdolls.partition_point(|ragdoll| ragdoll.first_lane < workgroup * self.lanes)
        };
        before(workgroups.start)..before(workgroups.end)
    }

    /// Each lane's ragdoll, if any kernel needs to know.
    pub(crate) fn owners(&self) -> Vec<u32> {
        if !self.features.sleep && !self.features.animation {
            return Vec::new();
        }
        let mut owners: Vec<u32> = vec![NONE; self.total_lanes()];
        for (id, &ragdoll) in (0..).zip(&self.ragdolls) {
            owners[ragdoll.first_lane..][..lane_count(&self.rig(ragdoll).rig)].fill(id);
        }
        owners
    }

    /// The most that one ragdoll can log: each lane's two joints breaking, in the living rig and the dead one; its
    /// triggers; its blocking; and its death.
    pub(crate) fn max_log_entries(&self, ragdoll: PlacedRagdoll) -> usize {
        let features = self.features;
        let breaks = usize::from(features.breaks)
            * (1 + usize::from(features.rigs.has(Switch::ControlJoints)))
            * (1 + usize::from(features.damage));
        let whole = self.event_table.triggers
            + usize::from(features.animation)
            + usize::from(features.damage)
            + 2 * usize::from(features.agents);
        breaks * lane_count(&self.rig(ragdoll).rig) + whole
    }

    /// The same for one ragdoll in each slot.
    pub(crate) fn max_log_entries_of_all(&self) -> usize {
        self.ragdolls.iter().map(|&ragdoll| self.max_log_entries(ragdoll)).sum()
    }

    /// Room for that and for each shot, and as much again where slots are used again.
    pub(crate) fn log_capacity(&self) -> usize {
        self.max_log_entries_of_all() * (1 + usize::from(self.event_table.takes_spawns))
            + self.shots.hits.len()
    }

    /// A place in the scene in fixed point, if it is in the world.
    pub(crate) fn to_fixed(&self, position: DVec3) -> Option<IVec3> {
        layout::to_fixed(self.origin, position)
    }

    pub(crate) fn to_scene(&self, position: IVec3) -> DVec3 {
        self.origin + position.as_dvec3() * f64::from(POSITION_UNIT)
    }

    pub(crate) fn index_at(&self, lane: usize) -> u32 {
        self.ragdolls.partition_point(|ragdoll| ragdoll.first_lane <= lane).max(1) as u32 - 1
    }

    pub(crate) fn rig(&self, ragdoll: PlacedRagdoll) -> &PlacedRig {
        &self.rigs[ragdoll.rig.0 as usize]
    }

    /// The rig that a ragdoll was spawned with, and the one that it swaps to when it dies.
    pub(crate) fn rigs_of(&self, ragdoll: usize) -> (RigId, Option<RigId>) {
        let placed = self.ragdolls[ragdoll];
        (placed.rig, self.rig(placed).dead.map(RigId))
    }

    pub(crate) fn total_lanes(&self) -> usize {
        self.workgroups * self.lanes
    }

    /// The slots of one workgroup in the `solver_state` buffer.
    pub(crate) fn workgroup_slots(&self) -> usize {
        self.columns.count as usize * self.lanes
    }

    /// The index of a lane's slot among those of its workgroup and the ones before it.
    pub(crate) fn slot(&self, lane: usize, column: u32) -> usize {
        lane / self.lanes * self.workgroup_slots() + column as usize * self.lanes + lane % self.lanes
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

/// The cell that suits the median ragdoll, halved for as long as it still holds the smallest. The sizes rise.
fn finest_cell(sizes: &[f32]) -> u32 {
    let (Some(&smallest), Some(&median)) = (sizes.first(), sizes.get(sizes.len() / 2)) else {
        return 1;
    };
    let cell = CELL_SLACK * median / (CELL_SLACK * median / smallest).log2().floor().exp2();
    (cell / BOX_UNIT).ceil().max(8.0) as u32
}

/// The radius and the step height of each ragdoll that can be an agent.
fn statures(definition: &Definition, features: Features) -> Vec<(f32, f32)> {
    let of_rigs: Vec<Option<Stature>> = definition
        .rigs
        .iter()
        .map(|rig| (features.agents && rig.can_stand()).then(|| Stature::of(rig)))
        .collect();
    let scaled = |spawn: &Spawn| {
        of_rigs[spawn.rig.index()].map(|own| (own.radius * spawn.scale, own.step_height * spawn.scale))
    };
    definition.spawns.iter().filter_map(scaled).collect()
}

/// About as far as the median agent looks, but not so small that the widest has many to search.
fn agent_cell(mut radii: Vec<f32>) -> u32 {
    radii.sort_by(f32::total_cmp);
    let (median, widest) = radii.get(radii.len() / 2).zip(radii.last()).unwrap_or((&1.0, &1.0));
    ((AGENT_CELL_RADII * median).max(*widest).clamp(0.02, 64.0) / POSITION_UNIT) as u32
}

/// 1, unless the median jointed ragdoll is under a quarter of a person's size. It is a power of two, so that worlds share
/// their kernels.
fn tolerance_scale(definition: &Definition) -> f32 {
    let of_rigs: Vec<Option<f32>> =
        definition.rigs.iter().map(|rig| (!rig.joints.is_empty()).then(|| rig.size())).collect();
    let shares = definition
        .spawns
        .iter()
        .filter_map(|spawn| Some(of_rigs[spawn.rig.index()]? * spawn.scale / HUMAN_SIZE));
    let mut shares: Vec<f32> = shares.collect();
    shares.sort_by(f32::total_cmp);
    let median = shares.get(shares.len() / 2).filter(|&&share| share < 0.25);
    median.map_or(1.0, |share| share.max(0.01).log2().ceil().exp2())
}
