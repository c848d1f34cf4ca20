//! Decides where everything goes: ragdolls into lanes, lanes into pages, and which kernels are needed.

use std::ops::Range;
use std::sync::Arc;

use glam::{DVec3, IVec3, UVec4};

use super::builder::{RigId, WorldBuilder};
use super::clips::{ClipSet, reserve_host_poses};
use super::features::Features;
use super::layout::{
    self, BOX_UNIT, GROUP_SIZE, NONE, POSITION_UNIT, Row, TEMPLATE_MASK, Template, WORLD_EDGE,
};
use super::planes::Planes;
use super::query::Schedule;
use super::room::check_lanes;
use super::script::Script;
use super::settings::WorldSettings;
use super::solids::{joined_level, level_rows};
use super::spawn::{Spawn, longest_body};
use super::templates::{self, joint_lanes, lane_count};
use crate::error::{Error, Result};
use crate::geometry::Pose;
use crate::gpu::Gpu;
use crate::level::Level;
use crate::rig::{Body, Rig};

/// Smaller workgroups wait less at barriers; larger ones waste fewer lanes on rigs of awkward sizes.
const WORKGROUP_SIZES: [usize; 5] = [64, 96, 128, 192, 256];
const TOLERATED_PADDING: f32 = 1.1;
/// A page is small enough that one binding holds both pair lists of its bodies at 32 pairs each.
const PAGE_BYTES_PER_LANE: u64 = 2 * 32 * size_of::<layout::Pair>() as u64;
/// About how many times the room of a pair a manifold takes.
const MANIFOLD_OVER_PAIR: u64 = 8;
/// A grid cell over the size of the typical ragdoll: room for outstretched arms and some variety in scale.
const CELL_SLACK: f32 = 1.4;

/// A rig, and what was made of it.
pub(super) struct PlacedRig {
    pub(super) rig: Rig,
    /// The index of the first lane's template: with no preset, and then with each.
    pub(super) first_templates: Vec<u32>,
    pub(super) clips: ClipSet,
    /// Each body's [`mass_frame`](crate::rig::Body::mass_frame), which is slow to find for all but a capsule.
    pub(super) mass_frames: Vec<Pose>,
    /// The lane that each joint is solved in.
    pub(super) joint_lanes: Vec<usize>,
    /// At scale 1.
    pub(super) longest_body: f32,
    /// The rig that its ragdolls swap to when they die.
    pub(super) dead: Option<u32>,
}

/// A ragdoll, and the index of its first body.
#[derive(Clone, Copy)]
pub(super) struct PlacedRagdoll {
    pub(super) rig: RigId,
    pub(super) first_lane: usize,
    pub(super) crowd: u32,
    /// The row of `clips` where the host's poses for it go.
    pub(super) host_poses: Option<u32>,
    /// How many ragdolls have been removed from this slot.
    pub(super) generation: u32,
    pub(super) is_vacant: bool,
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
    /// The most groups that the broad phase can have, and how many it has while no ragdoll has come apart.
    pub(super) groups: usize,
    pub(super) whole_groups: usize,
    pub(super) planes: Planes,
    pub(super) clip_rows: Vec<Row>,
    /// The rows of the level and the colliders, until they are uploaded.
    pub(super) geometry: Vec<UVec4>,
    pub(super) level: Option<Level>,
    pub(super) script: Script,
    pub(super) shots: Schedule,
    pub(super) colours: u32,
    /// In the broad phase's units.
    pub(super) finest_cell: u32,
    /// The place in the scene of the fixed-point origin.
    pub(super) origin: DVec3,
    /// See [`World::extent`](super::World::extent).
    pub(super) extent: (f32, f32),
    /// A checksum of all that the kernels are given and never change.
    pub(super) content: u32,
}

impl Plan {
    pub(super) fn new(gpu: &Gpu, builder: &WorldBuilder) -> Result<Self> {
        let features = Features::of(builder);
        let (origin, level) = (origin(builder)?, joined_level(builder)?);
        let mut geometry = level_rows(gpu, level.as_ref(), origin)?;
        // Template 0 is that of the lanes that pad a workgroup.
        let mut all_templates: Vec<Template> = vec![templates::empty_template()];
        let mut rigs: Vec<PlacedRig> = Vec::new();
        let mut clip_rows: Vec<Row> = Vec::new();
        for (rig, animation) in builder.rigs.iter().zip(&builder.animations) {
            let clips =
                ClipSet::new(rig, Arc::clone(animation), features.animation.then_some(&mut clip_rows));
            let mut first_templates: Vec<u32> = Vec::new();
            for variant in rig.variants() {
                first_templates.push(all_templates.len() as u32);
                all_templates.extend(
                    templates::pack(&variant, features.loops, &mut geometry)
                        .into_iter()
                        .map(|lane| clips.linked(lane)),
                );
            }
            rigs.push(PlacedRig {
                rig: rig.clone(),
                first_templates,
                clips,
                mass_frames: rig.bodies.iter().map(Body::mass_frame).collect(),
                joint_lanes: joint_lanes(rig),
                longest_body: longest_body(rig),
                dead: None,
            });
        }
        for &[living, dead] in &builder.dead_rigs {
            link_dead_rig(&mut rigs, &mut all_templates, living.0 as usize, dead.0)?;
        }
        if all_templates.len() > TEMPLATE_MASK as usize {
            return Err(Error::input(format!(
                "the world's rigs, presets and kinds of prop have {} bodies between them, and the limit is {}",
                all_templates.len() - 1,
                TEMPLATE_MASK - 1
            )));
        }

        let rig_of = |id: RigId| &builder.rigs[id.0 as usize];
        let widths: Vec<usize> = builder.spawns.iter().map(|spawn| lane_count(rig_of(spawn.rig))).collect();
        let lanes = workgroup_size(&widths);
        let (first_lanes, workgroups) = fill_workgroups(&widths, lanes);
        check_lanes(gpu, widths.len() as u128, (workgroups * lanes) as u128)?;
        let sizes = builder.spawns.iter().map(|spawn| {
            all_templates[rigs[spawn.rig.0 as usize].first_templates[0] as usize].rig_size * spawn.scale
        });
        let mut sizes: Vec<f32> = sizes.collect();
        sizes.sort_by(f32::total_cmp);
        let radius =
            builder.spawns.iter().map(|spawn| spawn.position.distance(origin) as f32).fold(0.0, f32::max);
        let mut page_lanes = gpu.limits.max_storage_buffer_binding_size / PAGE_BYTES_PER_LANE;
        if features.contacts.shapes {
            let fewest = (workgroups * lanes).div_ceil(layout::MAX_PAGES as usize) as u64;
            page_lanes = (page_lanes / MANIFOLD_OVER_PAIR).max(fewest);
        }
        let place = |(spawn, first_lane): (&Spawn, usize)| {
            let host_poses =
                spawn.host_posed.then(|| reserve_host_poses(&mut clip_rows, rig_of(spawn.rig), spawn));
            let (rig, crowd, is_vacant) = (spawn.rig, spawn.crowd, spawn.is_spare);
            PlacedRagdoll { rig, first_lane, crowd, host_poses, generation: 0, is_vacant }
        };
        let body_counts = || builder.spawns.iter().map(|spawn| rig_of(spawn.rig).bodies.len());
        let whole_groups = body_counts().map(|bodies| bodies.div_ceil(GROUP_SIZE as usize)).sum();
        let colours = all_templates.iter().map(|lane| lane.joint.colour.wrapping_add(1));
        let mut plan = Self {
            features,
            ragdolls: builder.spawns.iter().zip(first_lanes).map(place).collect(),
            lanes,
            workgroups,
            page_workgroups: (page_lanes as usize).div_ceil(lanes).max(1),
            groups: if features.breaks { body_counts().sum() } else { whole_groups },
            whole_groups,
            planes: Planes::of(features),
            clip_rows,
            script: Script::default(),
            shots: Schedule::default(),
            colours: colours.max().unwrap_or(0),
            finest_cell: finest_cell(&sizes),
            extent: (sizes.get(sizes.len() / 2).copied().unwrap_or(1.0), radius),
            content: 0,
            origin,
            geometry: geometry.rows,
            level,
            rigs,
            templates: all_templates,
        };
        plan.script = Script::new(&plan, builder)?;
        plan.shots = Schedule::new(&plan, builder)?;
        plan.content = plan.checksum(&builder.settings);
        Ok(plan)
    }

    fn checksum(&self, settings: &WorldSettings) -> u32 {
        let WorldSettings { gravity, friction, step_hz, solver, ground, .. } = *settings;
        let numbers = [friction, step_hz, solver.substeps as f32, solver.iterations as f32, ground.into()];
        let mut sum = crc32fast::Hasher::new();
        sum.update(bytemuck::cast_slice(&self.templates));
        sum.update(bytemuck::cast_slice(&self.clip_rows));
        sum.update(bytemuck::cast_slice(&self.geometry));
        sum.update(bytemuck::cast_slice(&self.script.rows));
        sum.update(bytemuck::cast_slice(&self.shots.queries));
        sum.update(bytemuck::bytes_of(&gravity));
        sum.update(bytemuck::cast_slice(&numbers));
        sum.finalize()
    }

    /// The page of a workgroup, and the index there of its first slot.
    pub(super) fn slots_of(&self, workgroup: usize) -> (usize, usize) {
        (workgroup / self.page_workgroups, workgroup % self.page_workgroups * self.workgroup_slots())
    }

    pub(super) fn ragdolls_in(&self, workgroups: Range<usize>) -> Range<usize> {
        let before = |workgroup: usize| {
            self.ragdolls.partition_point(|ragdoll| ragdoll.first_lane < workgroup * self.lanes)
        };
        before(workgroups.start)..before(workgroups.end)
    }

    /// Each lane's ragdoll, if any kernel needs to know.
    pub(super) fn owners(&self) -> Vec<u32> {
        if !self.features.sleep && !self.features.animation {
            return Vec::new();
        }
        let mut owners: Vec<u32> = vec![NONE; self.total_lanes()];
        for (id, &ragdoll) in (0..).zip(&self.ragdolls) {
            owners[ragdoll.first_lane..][..lane_count(&self.rig(ragdoll).rig)].fill(id);
        }
        owners
    }

    /// The most sweeps that any ragdoll of a workgroup asks for, in any preset.
    pub(super) fn sweeps_of(&self, workgroup: usize) -> u32 {
        let ragdolls = &self.ragdolls[self.ragdolls_in(workgroup..workgroup + 1)];
        let firsts = ragdolls.iter().flat_map(|&ragdoll| &self.rig(ragdoll).first_templates);
        firsts.flat_map(|&first| self.templates[first as usize].sweeps).max().unwrap_or(1)
    }

    /// The most that one ragdoll can log: each lane's two joints breaking, in the living rig and the dead one; its
    /// triggers; its blocking; and its death.
    pub(super) fn most_logged(&self, ragdoll: PlacedRagdoll) -> usize {
        let features = self.features;
        let breaks = usize::from(features.breaks)
            * (1 + usize::from(features.control_joints))
            * (1 + usize::from(features.damage));
        let whole = self.script.triggers + usize::from(features.animation) + usize::from(features.damage);
        breaks * lane_count(&self.rig(ragdoll).rig) + whole
    }

    /// The same for one ragdoll in each slot.
    pub(super) fn most_logged_by_all(&self) -> usize {
        self.ragdolls.iter().map(|&ragdoll| self.most_logged(ragdoll)).sum()
    }

    /// Room for that and for each shot, and as much again where slots are used again.
    pub(super) fn log_capacity(&self) -> usize {
        self.most_logged_by_all() * (1 + usize::from(self.script.takes_spawns)) + self.shots.hits.len()
    }

    /// A place in the scene in fixed point, if it is in the world.
    pub(super) fn to_fixed(&self, position: DVec3) -> Option<IVec3> {
        let relative = position - self.origin;
        let is_inside = relative.abs().cmple(DVec3::splat(WORLD_EDGE.into())).all();
        is_inside.then(|| (relative / f64::from(POSITION_UNIT)).round().as_ivec3())
    }

    pub(super) fn to_scene(&self, position: IVec3) -> DVec3 {
        self.origin + position.as_dvec3() * f64::from(POSITION_UNIT)
    }

    pub(super) fn rig(&self, ragdoll: PlacedRagdoll) -> &PlacedRig {
        &self.rigs[ragdoll.rig.0 as usize]
    }

    pub(super) fn total_lanes(&self) -> usize {
        self.workgroups * self.lanes
    }

    /// The slots of one workgroup in the `own` buffer.
    pub(super) fn workgroup_slots(&self) -> usize {
        self.planes.count as usize * self.lanes
    }

    /// The index of a lane's slot among those of its workgroup and the ones before it.
    pub(super) fn slot(&self, lane: usize, plane: u32) -> usize {
        lane / self.lanes * self.workgroup_slots() + plane as usize * self.lanes + lane % self.lanes
    }
}

/// Tells each template of a living rig which body hands over to the dead rig's in its lane.
fn link_dead_rig(rigs: &mut [PlacedRig], templates: &mut [Template], living: usize, dead: u32) -> Result<()> {
    rigs[living].dead = Some(dead);
    let (alive, simpler) = (&rigs[living], &rigs[dead as usize]);
    let rest_clip = simpler.clips.row_of(None)?;
    for (variant, &first) in alive.rig.variants().iter().zip(&alive.first_templates) {
        for (lane, template) in templates[first as usize..][..lane_count(variant)].iter_mut().enumerate() {
            let source =
                simpler.rig.bodies.get(lane).map_or(Ok(0), |body| variant.body_index(&body.bone))? as u32;
            template.dead =
                layout::DeadRig { first_template: simpler.first_templates[0], rig: dead, rest_clip, source };
            template.dead_weight = variant.mass() / simpler.rig.mass();
        }
    }
    Ok(())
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

/// The centre of the levels and the ragdolls' starting places, in whole metres. With a ground, its height is the ground's.
pub(super) fn origin(builder: &WorldBuilder) -> Result<DVec3> {
    let mut positions = builder
        .spawns
        .iter()
        .map(|spawn| spawn.position)
        .chain(builder.levels.iter().flat_map(Level::bounds));
    let first = positions.next().unwrap_or_default();
    let (low, high) = positions.fold((first, first), |(low, high), at| (low.min(at), high.max(at)));
    let mut origin = low.midpoint(high).round();
    if builder.settings.ground {
        origin.y = 0.0;
    }
    let farthest = (high - origin).max(origin - low).max_element();
    if farthest > f64::from(WORLD_EDGE) {
        return Err(Error::input(format!(
            "a ragdoll or a level is {farthest:.0} m from the centre of the scene, and the world ends {WORLD_EDGE} m from there"
        )));
    }
    Ok(origin)
}
