//! Packs each ragdoll's first state, and sends it to the GPU.

use std::ops::Range;

use bytemuck::Zeroable;
use glam::{Quat, Vec3};

use super::joint_templates::bits;
use super::layout::{
    self, Body, CONTROLLED, NONE, PLANE_SPIN, PLANE_VELOCITY, POWERED, Playback, Ragdoll, SPLIT_SHIFT, Slot,
    Template,
};
use super::plan::PlacedRagdoll;
use super::script::mode_bits;
use super::spawn::{Spawn, WhenBlocked};
use super::state::{Block, BodyState};
use super::templates::lane_count;
use super::world::World;
use crate::error::Result;

impl World {
    pub(super) fn upload(&mut self, spawns: &[Spawn]) -> Result<()> {
        let mut in_flight = None;
        for workgroups in self.batches() {
            let ragdolls = self.plan.ragdolls_in(workgroups.clone());
            let mut block = self.empty_block(workgroups);
            for (&ragdoll, spawn) in self.plan.ragdolls[ragdolls.clone()].iter().zip(&spawns[ragdolls]) {
                let whole = self.pack(&mut block, ragdoll, spawn)?;
                block.ragdolls.push(whole);
            }
            self.write_block(&block);
            // One batch is copied while the next is packed, which bounds the staging memory.
            if let Some(earlier) = in_flight.replace(self.gpu.queue.submit([])) {
                self.gpu.wait(earlier)?;
            }
        }
        Ok(())
    }

    pub(super) fn empty_block(&self, workgroups: Range<usize>) -> Block {
        let padding = Body { rotation: Quat::IDENTITY, scale: 1.0, ..Body::zeroed() };
        let mut block = Block {
            first_lane: workgroups.start * self.plan.lanes,
            bodies: vec![padding; workgroups.len() * self.plan.lanes],
            slots: vec![Slot::zeroed(); workgroups.len() * self.plan.workgroup_slots()],
            first_ragdoll: self.plan.ragdolls_in(workgroups).start,
            ragdolls: Vec::new(),
        };
        for lane in 0..block.bodies.len() {
            block.slots[self.plan.slot(lane, PLANE_VELOCITY)].word = NONE;
            block.slots[self.plan.slot(lane, PLANE_SPIN)].word = NONE;
        }
        block
    }

    /// Fills a ragdoll's lanes, and returns what belongs to it as a whole.
    pub(super) fn pack(&self, block: &mut Block, ragdoll: PlacedRagdoll, spawn: &Spawn) -> Result<Ragdoll> {
        self.pack_lanes(block, ragdoll, spawn)?;
        self.pack_pose(block, ragdoll, spawn)?;
        let first_mode = block.bodies[ragdoll.first_lane - block.first_lane].info & (POWERED | CONTROLLED);
        Ok(Ragdoll { first_mode, ..self.pack_ragdoll(ragdoll, spawn)? })
    }

    fn pack_lanes(&self, block: &mut Block, ragdoll: PlacedRagdoll, spawn: &Spawn) -> Result<()> {
        let placed = self.plan.rig(ragdoll);
        let first_template = placed.first_templates[spawn.variant(&placed.rig)?] as usize;
        let templates = &self.plan.templates[first_template..][..lane_count(&placed.rig)];
        let mode = |template: &Template| match template.flags & (layout::ALWAYS_CONTROLLED | layout::ON_PATH)
        {
            0 if template.index < template.body_count => mode_bits(spawn.mode),
            layout::ALWAYS_CONTROLLED => layout::CONTROLLED,
            _ => 0,
        };
        let weight = spawn.weight(&placed.rig);
        for (index, template) in templates.iter().enumerate() {
            let lane = ragdoll.first_lane + index - block.first_lane;
            let is_activated = mode(&templates[template.joint.child as usize]) != layout::CONTROLLED;
            let flags = bits([
                (layout::LIVE, !spawn.waits()),
                (layout::SOLID, template.flags & layout::COLLIDES != 0),
                (layout::ISOLATED, spawn.isolated),
                (layout::NO_SELF_COLLISION, !spawn.self_collision),
                (layout::BROKEN, template.joint.flags & layout::BREAKS_OFF != 0 && is_activated),
            ]);
            let body = &mut block.bodies[lane];
            body.info = (first_template + index) as u32 | 1 << SPLIT_SHIFT | flags | mode(template);
            body.scale = spawn.scale;
            if mode(template) != layout::CONTROLLED {
                body.inverse_mass = template.inverse_mass / (weight * spawn.scale.powi(3));
            }
            if let Some(traits) = self.plan.planes.traits {
                block.slots[self.plan.slot(lane, traits)].value =
                    Vec3::new(spawn.gravity_factor, spawn.stiffness_factor, weight);
            }
        }
        Ok(())
    }

    fn pack_pose(&self, block: &mut Block, ragdoll: PlacedRagdoll, spawn: &Spawn) -> Result<()> {
        let placed = self.plan.rig(ragdoll);
        let rig = &placed.rig;
        let pose = placed.clips.start_pose(rig, spawn)?;
        let turned = |point: Vec3| spawn.rotation * point * spawn.scale;
        let centre = |index: usize| turned(pose[index].transform_point(placed.mass_frames[index].position));
        let moments: Vec3 =
            rig.bodies.iter().enumerate().map(|(index, body)| centre(index) * body.mass).sum();
        let centre_of_mass = moments / rig.mass();
        for (index, &frame) in placed.mass_frames.iter().enumerate() {
            let state = BodyState {
                position: spawn.position + turned(pose[index].position).as_dvec3(),
                rotation: spawn.rotation * pose[index].rotation,
                velocity: spawn.velocity + spawn.spin.cross(centre(index) - centre_of_mass),
                spin: spawn.spin,
            };
            self.place_body(block, ragdoll.first_lane + index, frame, state);
            let lane = ragdoll.first_lane + index - block.first_lane;
            let stand_in = Body { velocity: Vec3::ZERO, spin: Vec3::ZERO, ..block.bodies[lane] };
            self.store_target(block, lane, stand_in);
        }
        Ok(())
    }

    /// Sets the parent of a lane's control joint, if the world has those, as the shaders' `store_target` does.
    pub(super) fn store_target(&self, block: &mut Block, lane: usize, stand_in: Body) {
        let [x, y, z] = stand_in.position.as_uvec3().to_array();
        let slots = [
            Slot::of_rotation(stand_in.rotation),
            Slot { value: stand_in.velocity, word: x },
            Slot { value: stand_in.spin, word: y },
            Slot { value: Vec3::ZERO, word: z },
        ];
        for (plane, slot) in self.plan.planes.target.into_iter().flat_map(|first| first..).zip(slots) {
            block.slots[self.plan.slot(lane, plane)] = slot;
        }
    }

    fn pack_ragdoll(&self, ragdoll: PlacedRagdoll, spawn: &Spawn) -> Result<Ragdoll> {
        let placed = self.plan.rig(ragdoll);
        let playing = Playback { travel: spawn.velocity, ..placed.clips.playback(&spawn.play)? };
        Ok(Ragdoll {
            position: self.plan.to_fixed(spawn.position).unwrap_or_default(),
            flags: bits([
                (layout::PRESENT, !spawn.waits()),
                (layout::WAITING, spawn.waits() && !spawn.is_spare),
                (layout::DIES_WHEN_BLOCKED, spawn.when_blocked == WhenBlocked::Die),
            ]),
            rotation: spawn.rotation.normalize(),
            playing,
            fading: playing,
            blend: 1.0,
            held_clip: playing.number,
            held_time: playing.time,
            strength: spawn.strength,
            strength_goal: spawn.strength,
            next_goal: -1.0,
            // So that a mark at the very start counts as passed.
            time_before: playing.time - 1e-4 * playing.speed.signum(),
            first_lane: ragdoll.first_lane as u32,
            rig: spawn.rig.0,
            crowd: spawn.crowd,
            generation: ragdoll.generation,
            mass_factor: spawn.weight(&placed.rig) * spawn.scale.powi(3),
            rigidity: spawn.rigidity,
            health: spawn.health.unwrap_or(f32::MAX),
            impact_damage: spawn.impact_damage,
            impact_threshold: spawn.impact_threshold,
            appears_in: spawn.appears_at.map_or(NONE, |seconds| self.settings.steps_in(seconds)),
            host_poses: ragdoll.host_poses.unwrap_or(NONE),
            ..Ragdoll::zeroed()
        })
    }
}
