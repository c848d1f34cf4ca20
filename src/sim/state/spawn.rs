//! Packs the state that a ragdoll starts in.

use bytemuck::Zeroable;
use glam::Vec3;

use super::block::{Block, BodyState};
use crate::error::Result;
use crate::sim::definition::{Spawn, WhenBlocked};
use crate::sim::layout::{
    self, Body, CONTROLLED, NONE, POWERED, Playback, Ragdoll, SPLIT_SHIFT, Template, bits,
};
use crate::sim::pack::{PlacedRagdoll, Plan, lane_count, mode_bits};

impl Block {
    /// Fills a ragdoll's lanes, and returns what belongs to it as a whole.
    pub(crate) fn add_spawn(
        &mut self,
        plan: &Plan,
        ragdoll: PlacedRagdoll,
        spawn: &Spawn,
    ) -> Result<Ragdoll> {
        self.pack_lanes(plan, ragdoll, spawn)?;
        self.pack_pose(plan, ragdoll, spawn)?;
        let first_mode = self.bodies[ragdoll.first_lane - self.first_lane].info & (POWERED | CONTROLLED);
        Ok(Ragdoll { first_mode, ..pack_ragdoll(plan, ragdoll, spawn)? })
    }

    fn pack_lanes(&mut self, plan: &Plan, ragdoll: PlacedRagdoll, spawn: &Spawn) -> Result<()> {
        let placed = plan.rig(ragdoll);
        let first_template = placed.first_templates[spawn.variant(&placed.rig)?] as usize;
        let templates = &plan.templates[first_template..][..lane_count(&placed.rig)];
        let mode = |template: &Template| match template.flags & (layout::ALWAYS_CONTROLLED | layout::ON_PATH)
        {
            0 if template.index < template.body_count => mode_bits(spawn.mode),
            layout::ALWAYS_CONTROLLED => layout::CONTROLLED,
            _ => 0,
        };
        let weight = spawn.weight(&placed.rig);
        let walks = plan.features.agents && spawn.can_walk(&placed.rig);
        for (index, template) in templates.iter().enumerate() {
            let lane = ragdoll.first_lane + index - self.first_lane;
            let is_activated = mode(&templates[template.joint.child as usize]) != layout::CONTROLLED;
            let flags = bits([
                (layout::LIVE, !spawn.waits()),
                (layout::SOLID, template.flags & layout::COLLIDES != 0),
                (layout::OF_AGENT, walks && mode(template) == layout::CONTROLLED),
                (layout::ISOLATED, spawn.isolated),
                (layout::NO_SELF_COLLISION, !spawn.self_collision),
                (layout::BROKEN, template.joint.flags & layout::BREAKS_OFF != 0 && is_activated),
            ]);
            let body = &mut self.bodies[lane];
            body.info = (first_template + index) as u32 | 1 << SPLIT_SHIFT | flags | mode(template);
            body.scale = spawn.scale;
            if mode(template) != layout::CONTROLLED {
                body.inverse_mass = template.inverse_mass / (weight * spawn.scale.powi(3));
            }
            if let Some(column) = plan.columns.factors {
                self.slots[plan.slot(lane, column)].value =
                    Vec3::new(spawn.gravity_factor, spawn.stiffness_factor, weight);
            }
        }
        Ok(())
    }

    fn pack_pose(&mut self, plan: &Plan, ragdoll: PlacedRagdoll, spawn: &Spawn) -> Result<()> {
        let placed = plan.rig(ragdoll);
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
            self.place_body(plan, ragdoll.first_lane + index, frame, state);
            let lane = ragdoll.first_lane + index - self.first_lane;
            let target_body = Body { velocity: Vec3::ZERO, spin: Vec3::ZERO, ..self.bodies[lane] };
            self.store_target(plan, lane, target_body);
        }
        Ok(())
    }
}

fn pack_ragdoll(plan: &Plan, ragdoll: PlacedRagdoll, spawn: &Spawn) -> Result<Ragdoll> {
    let placed = plan.rig(ragdoll);
    let playing = Playback { travel: spawn.velocity, ..placed.clips.playback(&spawn.play)? };
    let get_up_clips = spawn.get_up_clips.as_deref().unwrap_or_default();
    Ok(Ragdoll {
        position: plan.to_fixed(spawn.position).unwrap_or_default(),
        flags: bits([
            (layout::PRESENT, !spawn.waits()),
            (layout::WAITING, spawn.waits() && !spawn.is_spare),
            (layout::CAN_WALK, plan.features.agents && spawn.can_walk(&placed.rig)),
            (layout::NEW_SPAWN, plan.features.agents),
            (layout::DIES_WHEN_BLOCKED, spawn.when_blocked == WhenBlocked::Die),
        ]),
        rotation: spawn.rotation.normalize(),
        playing,
        fading: playing,
        blend: 1.0,
        held_clip: playing.number,
        held_time: playing.time,
        held_blend: 1.0,
        blow_body: NONE,
        order: NONE,
        dying_time: spawn.dying_time,
        seed: spawn.seed.unwrap_or(plan.index_at(ragdoll.first_lane)),
        strength: spawn.strength,
        strength_goal: spawn.strength,
        next_goal: -1.0,
        // So that a mark at the very start counts as passed.
        time_before: playing.time - 1e-4 * playing.speed.signum(),
        first_lane: ragdoll.first_lane as u32,
        listing: plan.classes.listing(ragdoll.rig),
        rig: spawn.rig.0,
        crowd: spawn.crowd,
        mass_factor: spawn.weight(&placed.rig) * spawn.scale.powi(3),
        rigidity: spawn.rigidity,
        health: spawn.health.unwrap_or(f32::MAX),
        impact_damage: spawn.impact_damage,
        impact_threshold: spawn.impact_threshold,
        appears_in: spawn.appears_at.map_or(NONE, |seconds| plan.settings.steps_in(seconds)),
        host_poses: ragdoll.host_poses.unwrap_or(NONE),
        reactions: layout::ReactionSettings {
            enabled: spawn.reactions.0,
            strength: spawn.reaction_strength,
            time: spawn.reaction_time,
            ground_time: spawn.ground_time,
            get_up: placed.clips.animation.sort_get_up_clips(&placed.rig, get_up_clips)?,
            full_health: spawn.health.unwrap_or(0.0),
            _padding: 0,
        },
        ..Ragdoll::zeroed()
    })
}
