//! Turns a snapshot's rows into a run of workgroups, as the GPU has them. `unpack` is the reverse.
//!
//! The rows must have passed `validate`. Every index that a kernel follows comes from this world's plan, not from them.

use std::ops::Range;

use bytemuck::Zeroable;
use glam::{IVec3, UVec3, Vec3};

use super::tables::{self as saved, BodyRows, RagdollRows};
use crate::geometry::Pose;
use crate::sim::layout::{
    self, ASLEEP, Body, CACHED_PAIRS, COLUMN_GROUND, COLUMN_JOINT, COLUMN_SPIN, COLUMN_VELOCITY, LAST_PAIR,
    LOG_RIG_SHIFT, Measurement, NONE, POINTS_SHIFT, Pair, Record, Row, SLEEP_POSE_BITS, Slot, WOKEN, bits,
    split_bits, with_fault,
};
use crate::sim::pack::{PlacedRig, lane_count, pose_rows};
use crate::sim::state::{Block, GpuState};

/// Lanes count from the block's first.
pub(super) struct Packer<'a> {
    state: &'a GpuState,
    /// From the snapshot's positions to this world's.
    shift: IVec3,
    page: usize,
    block: Block,
    measurements: Vec<Measurement>,
    records: Vec<Record>,
    fired: Vec<Row>,
    agents: Vec<layout::Agent>,
    /// Of the page's pools, how much earlier blocks have taken, and what this one adds.
    taken: [usize; 2],
    pairs: Vec<Pair>,
    manifolds: Vec<Slot>,
}

impl<'a> Packer<'a> {
    pub(super) fn new(
        state: &'a GpuState,
        shift: IVec3,
        workgroups: Range<usize>,
        taken: [usize; 2],
    ) -> Self {
        let (page, block) = (state.plan.slots_of(workgroups.start).0, Block::empty(&state.plan, workgroups));
        let measurements = vec![Measurement::zeroed(); block.bodies.len()];
        let (records, fired, agents, pairs, manifolds) = Default::default();
        Self { state, shift, page, block, measurements, records, fired, agents, taken, pairs, manifolds }
    }

    /// Sends it to the GPU, and returns how much of the page's pools is now taken.
    pub(super) fn upload(self) -> [usize; 2] {
        let GpuState { gpu, buffers, plan, .. } = self.state;
        self.state.write_block(&self.block);
        buffers.measurements.write(gpu, self.block.first_lane, &self.measurements);
        buffers.records.write(gpu, self.block.first_ragdoll, &self.records);
        buffers.event_table.write(gpu, plan.event_table.first_fired(self.block.first_ragdoll), &self.fired);
        if plan.features.agents {
            buffers.agents.write(gpu, self.block.first_ragdoll, &self.agents);
        }
        let (page, [pairs, manifolds]) = (&buffers.pages[self.page], self.taken);
        page.pairs.write(gpu, self.state.last_half(page.pairs.len()).start + pairs, &self.pairs);
        page.manifolds.write(
            gpu,
            self.state.last_half(page.manifolds.len()).start + manifolds,
            &self.manifolds,
        );
        [pairs + self.pairs.len(), manifolds + self.manifolds.len()]
    }

    fn place(&self, position: IVec3) -> IVec3 {
        position.wrapping_add(self.shift)
    }

    /// Nothing is changed if the world has no such columns.
    fn edit(
        &mut self,
        lane: usize,
        first_column: impl Into<Option<u32>>,
        offset: u32,
        change: impl FnOnce(&mut Slot),
    ) {
        if let Some(first) = first_column.into() {
            change(&mut self.block.slots[self.state.plan.slot(lane, first + offset)]);
        }
    }

    /// The block's next ragdoll.
    pub(super) fn add(&mut self, rows: &RagdollRows<'_>) {
        let (plan, saved) = (&self.state.plan, rows.ragdoll);
        let index = self.block.first_ragdoll + self.block.ragdolls.len();
        let (rig, placed) = plan.rig_in(index as u32, saved.has_dead_rig).expect("it was validated");
        let first = plan.ragdolls[index].first_lane - self.block.first_lane;
        // In a world where nothing sleeps, nothing would wake it.
        let sleeps = saved.flags.asleep && plan.features.sleep;
        for (lane, template) in
            (first..first + lane_count(&placed.rig)).zip(placed.first_templates[saved.preset as usize]..)
        {
            let body = &mut self.block.bodies[lane];
            (body.info, body.scale) =
                (template | saved.shared.bits() | bits([(ASLEEP, sleeps)]), saved.scale);
            let factors = Vec3::new(saved.gravity_factor, saved.stiffness_factor, saved.weight_factor);
            self.edit(lane, plan.columns.factors, 0, |slot| {
                *slot = Slot { value: factors, word: saved.springs.bits() }
            });
            self.edit(lane, plan.columns.motor, 1, |slot| slot.word = saved.motor_strength.to_bits());
        }
        for (lane, body) in (first..).zip(&rows.bodies) {
            self.add_body(lane, body.body);
            self.add_contacts(lane, body);
            self.add_static_contacts(lane, body.static_contacts);
            let packed = &mut self.block.bodies[lane];
            if saved.flags.asleep && !sleeps && !body.body.mode.controlled {
                let template = &plan.templates[(packed.info & layout::TEMPLATE_MASK) as usize];
                (packed.info, packed.inverse_mass) =
                    (packed.info | WOKEN, template.inverse_mass / saved.mass_factor);
            }
        }
        placed
            .joint_lanes
            .iter()
            .zip(rows.joints)
            .for_each(|(lane, joint)| self.add_joint(first + lane, joint));
        let whole = layout::Ragdoll { rig: rig.0, ..self.ragdoll(index, placed, saved, sleeps) };
        if whole.host_poses != NONE {
            let poses =
                rows.bodies.iter().map(|rows| Pose::new(rows.body.host_position, rows.body.host_rotation));
            self.state.buffers.clips.write(&self.state.gpu, whole.host_poses as usize, &pose_rows(poses));
        }
        self.block.ragdolls.push(whole);
        self.records.push(self.record(index as u32, saved));
        self.agents.push(rows.agent.map_or(Zeroable::zeroed(), |agent| agent.packed(self.shift)));
        self.add_fired(rows.fired);
    }

    fn ragdoll(
        &self,
        index: usize,
        placed: &PlacedRig,
        saved: &saved::Ragdoll,
        sleeps: bool,
    ) -> layout::Ragdoll {
        let slot = self.state.plan.ragdolls[index];
        let playback = |saved::Playback { clip, time, speed, loops, travel }| {
            let clip = placed.clips.numbered(clip).expect("it was validated");
            layout::Playback { time, speed, loops: loops.into(), travel, ..clip }
        };
        layout::Ragdoll {
            position: self.place(saved.position),
            flags: saved::RagdollFlags { asleep: sleeps, ..saved.flags }.bits(),
            rotation: saved.rotation,
            playing: playback(saved.playing),
            fading: playback(saved.fading),
            hit_impulse: saved.hit_impulse,
            hit: saved.hit,
            blend: saved.blend,
            blend_rate: saved.blend_rate,
            strength: saved.strength,
            strength_goal: saved.strength_goal,
            strength_rate: saved.strength_rate,
            next_goal: saved.next_goal,
            next_rate: saved.next_rate,
            time_before: saved.time_before,
            first_lane: slot.first_lane as u32,
            listing: self.state.plan.classes.listing(slot.rig),
            crowd: saved.crowd,
            hit_body: saved.hit_body,
            mass_factor: saved.mass_factor,
            rigidity: saved.rigidity,
            still_for: if self.state.plan.features.sleep { saved.still_for } else { 0.0 },
            host_poses: slot.host_poses.filter(|_| saved.host_posed).unwrap_or(NONE),
            health: saved.health,
            impact_damage: saved.impact_damage,
            impact_threshold: saved.impact_threshold,
            appears_in: saved.appears_in,
            sways_for: saved.sways_for,
            clearance: saved.clearance,
            held_clip: saved.held_clip,
            held_time: saved.held_time,
            held_fading_clip: saved.held_fading_clip,
            held_fading_time: saved.held_fading_time,
            held_blend: saved.held_blend,
            dying_time: saved.dying_time,
            seed: saved.seed,
            blow: saved.blow,
            blow_body: saved.blow_body,
            generation: saved.generation,
            died_in: saved.died_in,
            order: NONE,
            crush: saved.crush,
            reactions: saved.reactions.packed(),
            first_mode: saved.first_mode.bits(),
            ..layout::Ragdoll::zeroed()
        }
    }

    fn record(&self, index: u32, ragdoll: &saved::Ragdoll) -> Record {
        let outcome = &ragdoll.outcome;
        let body = |worst: saved::Worst| {
            let (rig, _) = self.state.plan.rig_in(index, worst.of_dead_rig).expect("it was validated");
            rig.0 << LOG_RIG_SHIFT | worst.body
        };
        Record {
            worst: outcome.worst.map(|worst| worst.value).into(),
            flags: outcome.flags.bits(),
            worst_steps: outcome.worst.map(|worst| worst.step).into(),
            died: ragdoll.died_in,
            worst_bodies: UVec3::from(outcome.worst.map(body)),
            clip: outcome.clip,
            centre: self.place(outcome.centre),
            speed: outcome.speed,
            resting_place: self.place(outcome.resting_place),
            arrived: outcome.arrived,
            clip_time: outcome.clip_time,
            fell: outcome.fell,
            stopped: outcome.stopped,
            sampled: outcome.last_seen,
            speed_step: outcome.speed_step,
            tunnelled: outcome.tunnelled_in,
            contortion: outcome.contortion,
            ..Record::zeroed()
        }
    }

    /// Events that this world lacks are left out.
    fn add_fired(&mut self, runs: &[saved::Fired]) {
        let mut words = vec![0_u32; 4 * self.state.plan.event_table.fired_rows()];
        let end = 32 * words.len() as u32;
        for event in runs.iter().flat_map(|run| run.first..run.first.saturating_add(run.count).min(end)) {
            words[event as usize / 32] |= 1 << (event % 32);
        }
        self.fired.extend_from_slice(bytemuck::cast_slice(&words));
    }

    fn set_multipliers(&mut self, lane: usize, first_column: Option<u32>, saved: &saved::Multipliers) {
        let values = [
            saved.anchor,
            saved.limits,
            saved.friction,
            saved.drive,
            saved.linear_limits,
            saved.linear_drive,
        ];
        for (offset, value) in self.state.plan.columns.multipliers.into_iter().zip(values) {
            self.edit(lane, offset.and(first_column), offset.unwrap_or_default(), |slot| slot.value = value);
        }
        self.edit(lane, first_column, 0, |slot| slot.word = saved.load.to_bits());
    }

    fn add_joint(&mut self, lane: usize, saved: &saved::Joint) {
        let columns = &self.state.plan.columns;
        self.block.bodies[lane].info |= bits([(layout::BROKEN, saved.broken)]);
        self.set_multipliers(lane, Some(COLUMN_JOINT), &saved.multipliers);
        self.edit(lane, columns.factors, 0, |slot| slot.word |= saved.flags.bits());
        self.edit(lane, columns.motor, 0, |slot| *slot = Slot::of_rotation(saved.motor_target));
        self.edit(lane, columns.motor, 1, |slot| slot.value = saved.motor_spin);
        if saved.compliant_strength > 0.0 {
            self.edit(lane, columns.motor, 1, |slot| slot.word = saved.compliant_strength.to_bits());
        }
        let friction = columns.multipliers[2].map(|row| COLUMN_JOINT + row);
        self.edit(lane, friction, 0, |slot| slot.word = saved.turns);
        self.edit(lane, columns.allowance, 0, |slot| {
            *slot = Slot { value: saved.allowed_angles, word: saved.allowed_gap.to_bits() }
        });
        let mark = &mut self.measurements[lane];
        mark.add_allowances(saved.unmeasured);
        (mark.errors.x, mark.errors.y) = (saved.gap, saved.past_limit);
        mark.flags |= bits([(layout::JOINTED, saved.measured)]);
    }

    fn add_body(&mut self, lane: usize, saved: &saved::Body) {
        let (columns, lane_only) = (&self.state.plan.columns, self.block.bodies[lane]);
        let info = lane_only.info | saved.mode.bits() | saved.flags.bits() | split_bits(saved.split);
        let fault = if saved.not_finite { layout::NOT_FINITE } else { layout::LEFT_WORLD };
        let body = Body {
            position: self.place(saved.pose.position),
            info: if saved.not_finite || saved.left_world { with_fault(info, fault) } else { info },
            rotation: saved.pose.rotation,
            velocity: saved.predicted_velocity,
            inverse_mass: saved.inverse_mass,
            spin: saved.predicted_spin,
            scale: lane_only.scale,
        };
        self.block.bodies[lane] = body;
        let values = [
            (Some(COLUMN_VELOCITY), saved.velocity),
            (Some(COLUMN_SPIN), saved.spin),
            (Some(COLUMN_GROUND), saved.ground_impulses[0]),
            (Some(COLUMN_GROUND + 1), saved.ground_impulses[1]),
            (columns.yielded, saved.yielded),
            (columns.hit, saved.hit_impulse),
        ];
        values.into_iter().for_each(|(column, value)| self.edit(lane, column, 0, |slot| slot.value = value));
        self.edit(lane, columns.limb, 0, |slot| {
            *slot = Slot { value: saved.limb_vector, word: saved.limb_word }
        });
        self.edit(lane, COLUMN_JOINT, 1, |slot| slot.word = saved.closings);
        for (offset, noted) in [0, 2].into_iter().zip(saved.noted) {
            let low_bits = self.place(noted.position) << SLEEP_POSE_BITS >> SLEEP_POSE_BITS;
            self.edit(lane, columns.sleep_poses, offset, |slot| *slot = Slot::of_rotation(noted.rotation));
            self.edit(lane, columns.sleep_poses, offset + 1, |slot| slot.value = low_bits.as_vec3());
        }

        let control = &saved.control;
        self.edit(lane, columns.factors, 0, |slot| {
            slot.word |= saved.animation.bits() | control.flags.bits()
        });
        self.set_multipliers(lane, columns.control, &control.multipliers);
        let (position, rotation) = (self.place(control.target.position), control.target.rotation);
        let target_body =
            Body { position, rotation, velocity: control.target_velocity, spin: control.target_spin, ..body };
        self.block.store_target(&self.state.plan, lane, target_body);
        self.measurements[lane] = Measurement {
            position: self.place(saved.marked),
            flags: saved.side.bits(),
            errors: Vec3::ZERO.with_z(saved.overlap),
            contact_ends: saved.contact_ends,
        };
    }

    fn add_contacts(&mut self, lane: usize, rows: &BodyRows<'_>) {
        let (plan, parity) = (&self.state.plan, self.state.last_parity());
        let lane_of =
            |body: saved::BodyIndex| plan.ragdolls[body.ragdoll as usize].first_lane as u32 + body.body;
        let mut parked = rows.contacts.iter().filter(|contact| contact.parked);
        for offset in 0..CACHED_PAIRS {
            let (value, word) =
                parked.next().map_or((Vec3::ZERO, NONE), |each| (each.impulse, lane_of(each.partner)));
            self.edit(lane, plan.columns.cached_pairs, offset, |slot| *slot = Slot { value, word });
        }

        let before = self.pairs.len();
        let listed = rows.contacts.iter().filter(|contact| !contact.parked);
        self.pairs.extend(listed.map(|each| Pair { impulse: each.impulse, partner: lane_of(each.partner) }));
        if let Some(last) = self.pairs[before..].last_mut() {
            last.partner |= LAST_PAIR;
            let first = (self.taken[0] + before) as u32;
            self.edit(lane, COLUMN_VELOCITY, parity, |slot| slot.word = first);
        }

        let mut link: Option<usize> = None;
        for manifold in rows.manifolds.iter().filter(|_| plan.columns.manifolds.is_some()) {
            let at = (self.taken[1] + self.manifolds.len()) as u32;
            match link.replace(self.manifolds.len() + 1) {
                Some(link) => self.manifolds[link].word = at,
                None => self.edit(lane, plan.columns.manifolds, parity, |slot| slot.word = at + 1),
            }
            self.manifolds.extend([
                Slot {
                    value: manifold.normal,
                    word: lane_of(manifold.partner) | manifold.point_count << POINTS_SHIFT,
                },
                Slot { value: Vec3::X * manifold.radius, word: NONE },
                Slot { value: Vec3::ZERO, word: manifold.colliders },
            ]);
            let points = manifold.points[..manifold.point_count as usize].iter();
            let values = points.flat_map(|point| [point.anchor, Vec3::ZERO, point.impulse]);
            self.manifolds.extend(values.map(|value| Slot { value, word: 0 }));
        }
    }

    fn add_static_contacts(&mut self, lane: usize, contacts: &[saved::StaticContact]) {
        let (first, features) = (self.state.plan.columns.statics, self.state.plan.features.contacts);
        let (count, size) = (features.max_statics().min(contacts.len() as u32), features.static_slots());
        self.edit(lane, first, 0, |slot| slot.word = count);
        for (index, contact) in (0..count).zip(contacts) {
            let parts = [
                Slot { value: contact.normal, word: 0 },
                Slot { value: contact.impulse, word: contact.anchor.x.to_bits() },
                Slot { value: Vec3::new(contact.anchor.y, contact.anchor.z, contact.radius), word: 0 },
            ];
            (0..size).zip(parts).for_each(|(offset, part)| {
                self.edit(lane, first, 1 + index * size + offset, |slot| *slot = part)
            });
        }
    }
}
