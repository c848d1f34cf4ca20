//! Turns a run of workgroups, as the GPU has them, into a snapshot's tables. `pack` is the reverse.

use bytemuck::Zeroable;
use glam::{IVec3, Quat, UVec3, Vec3};

use super::tables::{self as saved, Tables};
use crate::sim::control::Slots;
use crate::sim::layout::{
    self, ASLEEP, Body, CACHED_PAIRS, COLUMN_GROUND, COLUMN_JOINT, COLUMN_SPIN, COLUMN_VELOCITY, COUNT_BITS,
    FAULTS, HEAD_SLOTS, ISOLATED, LAST_PAIR, LIVE, LOG_RIG_SHIFT, Measurement, NONE, POINT_SLOTS,
    POINTS_SHIFT, Pair, Record, Row, SLEEP_POSE_BITS, Slot, TEMPLATE_MASK, WOKEN, fault_of, split_of,
};
use crate::sim::state::{Block, GpuState};

/// Lanes count from the block's first.
pub(super) struct Unpacker<'a> {
    pub(super) state: &'a GpuState,
    pub(super) slots: &'a Slots,
    /// For each rig.
    pub(super) skeletons: &'a [u32],
    pub(super) clips: &'a [Row],
    /// The page's lists of the last step.
    pub(super) pairs: &'a [Pair],
    pub(super) manifolds: &'a [Slot],
    pub(super) block: Block,
    pub(super) measurements: Vec<Measurement>,
    pub(super) records: Vec<Record>,
    pub(super) fired: Vec<Row>,
    pub(super) agents: Vec<layout::Agent>,
}

impl Unpacker<'_> {
    pub(super) fn tables(&self) -> Tables {
        let mut tables = Tables::default();
        for (place, whole) in self.block.ragdolls.iter().enumerate() {
            let (rig, first) = (whole.rig as usize, whole.first_lane as usize - self.block.first_lane);
            for body in 0..self.state.plan.rigs[rig].rig.bodies.len() {
                let host_row = (whole.host_poses != NONE).then(|| whole.host_poses as usize + 2 * body);
                self.add_body(&mut tables, first + body, host_row);
            }
            tables
                .joints
                .extend(self.state.plan.rigs[rig].joint_lanes.iter().map(|lane| self.joint(first + lane)));
            let rows = self.state.plan.event_table.fired_rows();
            let fired = tables.add_fired(self.fired[place * rows..][..rows].as_flattened());
            let agent = self.agents.get(place).filter(|_| whole.flags & layout::NEW_SPAWN == 0);
            tables.agents.extend(agent.map(saved::Agent::of));
            tables.ragdolls.push(saved::Ragdoll {
                fired,
                agents: agent.is_some().into(),
                ..self.ragdoll(place, first)
            });
        }
        tables
    }

    /// Zeros if the world has no such columns.
    fn slot(&self, lane: usize, first_column: impl Into<Option<u32>>, offset: u32) -> Slot {
        let of_column = |first: u32| self.block.slots[self.state.plan.slot(lane, first + offset)];
        first_column.into().map_or(Slot::zeroed(), of_column)
    }

    fn private_flags(&self, lane: usize) -> u32 {
        self.slot(lane, self.state.plan.columns.factors, 0).word
    }

    fn ragdoll(&self, place: usize, first: usize) -> saved::Ragdoll {
        let (plan, whole, root) = (&self.state.plan, &self.block.ragdolls[place], self.block.bodies[first]);
        let (slot, placed) =
            (plan.ragdolls[self.block.first_ragdoll + place], &plan.rigs[whole.rig as usize]);
        let occupant = self.slots.occupant(self.block.first_ragdoll + place);
        let factors = plan.columns.factors.map_or(Vec3::ONE, |column| self.slot(first, column, 0).value);
        let bodies = &self.block.bodies[first..][..placed.rig.bodies.len()];
        let isolated = bodies.iter().any(|body| body.info & (FAULTS | ISOLATED) == ISOLATED);
        let preset = placed.first_templates.iter().position(|&first| first == root.info & TEMPLATE_MASK);
        saved::Ragdoll {
            bodies: bodies.len() as u32,
            joints: placed.rig.joints.len() as u32,
            fired: 0,
            agents: 0,
            crush: whole.crush,
            reactions: saved::ReactionSettings::of(whole.reactions),
            skeleton: self.skeletons[whole.rig as usize],
            has_dead_rig: whole.rig != slot.rig.0,
            preset: preset.unwrap_or_default() as u32,
            generation: occupant.generation,
            vacant: occupant.is_vacant,
            crowd: whole.crowd,
            flags: saved::RagdollFlags::from_bits(whole.flags),
            shared: saved::SharedFlags { isolated, ..saved::SharedFlags::from_bits(root.info) },
            springs: saved::SpringFlags::from_bits(self.private_flags(first)),
            first_mode: saved::ModeFlags::from_bits(whole.first_mode),
            position: whole.position,
            rotation: whole.rotation,
            scale: root.scale,
            mass_factor: whole.mass_factor,
            gravity_factor: factors.x,
            stiffness_factor: factors.y,
            weight_factor: factors.z,
            rigidity: whole.rigidity,
            playing: playback(whole.playing),
            fading: playback(whole.fading),
            blend: whole.blend,
            blend_rate: whole.blend_rate,
            time_before: whole.time_before,
            held_clip: whole.held_clip,
            held_time: whole.held_time,
            held_fading_clip: whole.held_fading_clip,
            held_fading_time: whole.held_fading_time,
            held_blend: whole.held_blend,
            dying_time: whole.dying_time,
            seed: whole.seed,
            blow: whole.blow,
            blow_body: whole.blow_body,
            host_posed: whole.host_poses != NONE,
            strength: whole.strength,
            strength_goal: whole.strength_goal,
            strength_rate: whole.strength_rate,
            next_goal: whole.next_goal,
            next_rate: whole.next_rate,
            motor_strength: f32::from_bits(self.slot(first, plan.columns.motor, 1).word),
            hit: whole.hit,
            hit_impulse: whole.hit_impulse,
            hit_body: whole.hit_body,
            health: whole.health,
            impact_damage: whole.impact_damage,
            impact_threshold: whole.impact_threshold,
            died_in: whole.died_in,
            sways_for: whole.sways_for,
            still_for: whole.still_for,
            appears_in: whole.appears_in,
            clearance: whole.clearance,
            outcome: outcome(&self.records[place], slot.rig.0),
        }
    }

    fn multipliers(&self, lane: usize, first_column: Option<u32>) -> saved::Multipliers {
        let of = |offset: Option<u32>| {
            offset.map_or(Slot::zeroed(), |offset| self.slot(lane, first_column, offset))
        };
        let slots = self.state.plan.columns.multipliers.map(of);
        let [anchor, limits, friction, drive, linear_limits, linear_drive] = slots.map(|slot| slot.value);
        let load = f32::from_bits(slots[0].word);
        saved::Multipliers { anchor, limits, friction, drive, linear_limits, linear_drive, load }
    }

    fn joint(&self, lane: usize) -> saved::Joint {
        let (columns, mark) = (&self.state.plan.columns, self.measurements[lane]);
        let motor = columns.motor;
        saved::Joint {
            broken: self.block.bodies[lane].info & layout::BROKEN != 0,
            flags: saved::JointFlags::from_bits(self.private_flags(lane)),
            multipliers: self.multipliers(lane, Some(COLUMN_JOINT)),
            motor_target: self.slot(lane, motor, 0).rotation(),
            motor_spin: self.slot(lane, motor, 1).value,
            compliant_strength: match self.private_flags(lane) & layout::COMPLIANT {
                0 => 0.0,
                _ => f32::from_bits(self.slot(lane, motor, 1).word),
            },
            turns: self.slot(lane, columns.multipliers[2].map(|row| COLUMN_JOINT + row), 0).word,
            allowed_angles: self.slot(lane, columns.allowance, 0).value,
            allowed_gap: f32::from_bits(self.slot(lane, columns.allowance, 0).word),
            unmeasured: mark.allowances(),
            measured: mark.flags & layout::JOINTED != 0,
            gap: mark.errors.x,
            past_limit: mark.errors.y,
        }
    }

    fn control_joint(&self, lane: usize, own_pose: saved::Pose) -> saved::ControlJoint {
        let columns = &self.state.plan.columns;
        let [rotation, x, y, z] = [0, 1, 2, 3].map(|offset| self.slot(lane, columns.target, offset));
        let position = UVec3::new(x.word, y.word, z.word).as_ivec3();
        saved::ControlJoint {
            flags: saved::ControlFlags::from_bits(self.private_flags(lane)),
            multipliers: self.multipliers(lane, columns.control),
            target: columns
                .target
                .map_or(own_pose, |_| saved::Pose { position, rotation: rotation.rotation() }),
            target_velocity: x.value,
            target_spin: y.value,
        }
    }

    fn add_body(&self, tables: &mut Tables, lane: usize, host_row: Option<usize>) {
        let (columns, body, mark) =
            (&self.state.plan.columns, self.block.bodies[lane], self.measurements[lane]);
        let pose = saved::Pose { position: body.position, rotation: body.rotation };
        let noted = |offset: u32| saved::Pose {
            position: nearest_with_low_bits(
                body.position,
                self.slot(lane, columns.sleep_poses, offset + 1).value.as_ivec3(),
            ),
            rotation: self.slot(lane, columns.sleep_poses, offset).rotation(),
        };
        let host: [[f32; 4]; 2] =
            host_row.map_or(Zeroable::zeroed(), |row| bytemuck::cast([self.clips[row], self.clips[row + 1]]));
        let before = [tables.contacts.len(), tables.manifolds.len(), tables.static_contacts.len()];
        self.add_contacts(tables, lane, &body);
        self.add_static_contacts(tables, lane);
        tables.bodies.push(saved::Body {
            contacts: (tables.contacts.len() - before[0]) as u32,
            manifolds: (tables.manifolds.len() - before[1]) as u32,
            static_contacts: (tables.static_contacts.len() - before[2]) as u32,
            mode: saved::ModeFlags::from_bits(body.info),
            flags: saved::BodyFlags::from_bits(body.info),
            animation: saved::AnimationFlags::from_bits(self.private_flags(lane)),
            left_world: fault_of(body.info) == layout::LEFT_WORLD,
            not_finite: fault_of(body.info) == layout::NOT_FINITE,
            pose,
            velocity: self.slot(lane, COLUMN_VELOCITY, 0).value,
            spin: self.slot(lane, COLUMN_SPIN, 0).value,
            predicted_velocity: body.velocity,
            predicted_spin: body.spin,
            inverse_mass: body.inverse_mass,
            split: split_of(body.info),
            closings: self.slot(lane, COLUMN_JOINT, 1).word,
            ground_impulses: [0, 1].map(|cap| self.slot(lane, COLUMN_GROUND, cap).value),
            control: self.control_joint(lane, pose),
            yielded: self.slot(lane, columns.yielded, 0).value,
            limb_vector: self.slot(lane, columns.limb, 0).value,
            limb_word: self.slot(lane, columns.limb, 0).word,
            hit_impulse: self.slot(lane, columns.hit, 0).value,
            noted: [0, 2].map(noted),
            host_position: Vec3::from_slice(&host[0]),
            host_rotation: Quat::from_array(host[1]),
            marked: mark.position,
            side: saved::SideFlags::from_bits(mark.flags),
            overlap: mark.errors.z,
            contact_ends: mark.contact_ends,
        });
    }

    fn add_contacts(&self, tables: &mut Tables, lane: usize, body: &Body) {
        let (plan, parity) = (&self.state.plan, self.state.last_parity());
        let contact = |partner: u32, impulse: Vec3, parked: bool| saved::Contact {
            partner: plan.body_in(partner),
            impulse,
            parked,
        };
        let parked = (0..CACHED_PAIRS).map(|offset| self.slot(lane, plan.columns.cached_pairs, offset));
        let parked = parked.filter(|slot| slot.value != Vec3::ZERO);
        tables.contacts.extend(parked.map(|slot| contact(slot.word, slot.value, true)));
        // Only then are its lists those of the last step.
        if body.info & (LIVE | ASLEEP | WOKEN) != LIVE {
            return;
        }
        for pair in
            self.pairs.get(self.slot(lane, COLUMN_VELOCITY, parity).word as usize..).unwrap_or_default()
        {
            tables.contacts.push(contact(pair.partner & !LAST_PAIR, pair.impulse, false));
            if pair.partner & LAST_PAIR != 0 {
                break;
            }
        }
        let mut next = self.slot(lane, plan.columns.manifolds, parity).word.wrapping_sub(1);
        while let Some([head, link, key, points @ ..]) = self.manifolds.get(next as usize..) {
            let mut manifold = saved::Manifold {
                partner: plan.body_in(head.word % (1 << POINTS_SHIFT)),
                colliders: key.word,
                normal: head.value,
                radius: link.value.x,
                point_count: head.word >> POINTS_SHIFT,
                ..saved::Manifold::default()
            };
            let points = points.chunks(POINT_SLOTS as usize).take(manifold.point_count as usize);
            for (saved, slots) in manifold.points.iter_mut().zip(points) {
                *saved = saved::ManifoldPoint { anchor: slots[0].value, impulse: slots[2].value };
            }
            tables.manifolds.push(manifold);
            next = link.word;
        }
    }

    fn add_static_contacts(&self, tables: &mut Tables, lane: usize) {
        let (plan, first) = (&self.state.plan, self.state.plan.columns.statics);
        let size = plan.features.contacts.static_slots();
        for contact in 0..self.slot(lane, first, 0).word % (1 << COUNT_BITS) {
            let part =
                |offset: u32| self.slot(lane, first.filter(|_| offset < size), 1 + contact * size + offset);
            tables.static_contacts.push(saved::StaticContact {
                normal: part(0).value,
                anchor: Vec3::new(f32::from_bits(part(1).word), part(2).value.x, part(2).value.y),
                radius: part(2).value.z,
                impulse: part(1).value,
            });
        }
    }
}

const _: () = assert!(HEAD_SLOTS == 3, "`add_contacts` takes a manifold's head apart");

/// Undoes the dropping of a noted position's top bits.
fn nearest_with_low_bits(near: IVec3, low: IVec3) -> IVec3 {
    near.wrapping_sub(near.wrapping_sub(low) << SLEEP_POSE_BITS >> SLEEP_POSE_BITS)
}

fn playback(playback: layout::Playback) -> saved::Playback {
    let layout::Playback { number, time, speed, loops, travel, .. } = playback;
    saved::Playback { clip: number, time, speed, loops: loops != 0, travel }
}

fn outcome(record: &Record, living_rig: u32) -> saved::Outcome {
    let worst = |kind: usize| saved::Worst {
        value: record.worst[kind],
        step: record.worst_steps[kind],
        body: record.worst_bodies[kind] % (1 << LOG_RIG_SHIFT),
        of_dead_rig: record.worst[kind] > 0.0 && record.worst_bodies[kind] >> LOG_RIG_SHIFT != living_rig,
    };
    saved::Outcome {
        flags: saved::OutcomeFlags::from_bits(record.flags),
        worst: [0, 1, 2].map(worst),
        clip: record.clip,
        clip_time: record.clip_time,
        centre: record.centre,
        speed: record.speed,
        speed_step: record.speed_step,
        tunnelled_in: record.tunnelled,
        contortion: record.contortion,
        resting_place: record.resting_place,
        arrived: record.arrived,
        fell: record.fell,
        stopped: record.stopped,
        last_seen: record.sampled,
    }
}
