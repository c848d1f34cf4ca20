//! Turns one `[[crowd]]` or `[[prop]]` into spawns.

use std::f32::consts::TAU;
use std::ops::RangeInclusive;

use glam::{Quat, Vec3};

use super::floor::Floor;
use super::layout::arrange;
use super::random::{Rng, Stream};
use crate::error::Result;
use crate::geometry::Pose;
use crate::rig::{Rig, RiggedCharacter};
use crate::scene::schema::{CrowdTable, Fraction, Layout, Place, PropTable};
use crate::sim::{GROUND_TIMES, Mode, Play, REACTION_STRENGTHS, REACTION_TIMES, RigId, Spawn};

/// The moments of a clip that are looked at to find the room it needs.
const ROOM_SAMPLES: usize = 8;
/// A character whose lowest point is within this fraction of its height of y = 0 was made to stand on that plane.
const NEAR_GROUND: f32 = 0.1;
/// The shares by which reaction strength, reaction time and time on the ground vary, unless the crowd says.
const REACTION_VARIATIONS: [f32; 3] = [0.15, 0.3, 0.4];

/// A crowd with its names looked up.
pub(super) struct Spawner<'a> {
    pub(super) crowd: &'a CrowdTable,
    pub(super) rigged: &'a RiggedCharacter,
    pub(super) prop: Option<&'a PropTable>,
    /// The character's rig, with the crowd's tables applied.
    pub(super) rig: &'a Rig,
    pub(super) rig_id: RigId,
    pub(super) floor: Option<Floor<'a>>,
    /// Its place among the scene's crowds and props.
    pub(super) number: u32,
    pub(super) clips: &'a [usize],
    pub(super) scale: f32,
    pub(super) rng: Rng,
}

impl Spawner<'_> {
    pub(super) fn spawns(&self) -> Result<Vec<Spawn>> {
        self.spawns_at(&arrange(self.crowd, self.room(self.base_pose())?, self.rng)?)
    }

    pub(super) fn spawns_at(&self, places: &[Place]) -> Result<Vec<Spawn>> {
        let base_pose = self.base_pose();
        let spawn = |(index, place): (usize, &Place)| self.stand(self.spawn(index, place, base_pose), place);
        places.iter().enumerate().map(spawn).collect()
    }

    /// Raises a member from y = 0 to the level's surface, if the crowd asks for that.
    fn stand(&self, mut spawn: Spawn, place: &Place) -> Result<Spawn> {
        let walks = self.prop.map_or(self.crowd.mode == Mode::Controlled, PropTable::is_moving);
        spawn.position.y += match self.floor {
            Some(floor) if walks => floor.under_origin(&spawn)?,
            Some(floor) => floor.lift(&spawn, self.rig, self.crowd.position.0.y + place.position.0.y)?,
            None => 0.0,
        };
        Ok(spawn)
    }

    /// Turns the character to face +Z, tilts it backward about its middle, and stands it on y = 0.
    fn base_pose(&self) -> Pose {
        if let Some(prop) = self.prop {
            return Pose::new(Vec3::ZERO, prop.rotation.as_rotation());
        }
        let lying = if self.crowd.layout() == Layout::Column { 90.0 } else { 0.0 };
        let tilt = self.crowd.tilt.map_or(lying, |tilt| tilt.0).to_radians();
        let forward = self.rigged.forward();
        let facing = Quat::from_rotation_y(-forward.x.atan2(forward.z));
        let rig = self.rig;
        let [low, high] = rig.bounds();
        // Its clips put its feet on y = 0, which its colliders only approximate.
        if self.crowd.mode == Mode::Controlled && tilt == 0.0 && low.y.abs() < NEAR_GROUND * (high.y - low.y)
        {
            return Pose::new(Vec3::ZERO, facing);
        }
        let middle = Vec3::Y * low.midpoint(high).y;
        let rotation = Quat::from_rotation_x(-tilt) * facing;
        let tilted = Pose::new(middle - rotation * middle, rotation);
        let [lowest, _] = rig.bounds_in(rig.bodies.iter().map(|body| tilted * body.rest));
        Pose::at(Vec3::NEG_Y * lowest.y) * tilted
    }

    /// The size of the box that holds a member however the crowd's variation turns, scales and poses it.
    fn room(&self, base_pose: Pose) -> Result<Vec3> {
        let (rig, vary) = (self.rig, &self.crowd.vary);
        let facing =
            Pose::new(Vec3::ZERO, Quat::from_rotation_y(self.crowd.heading.0.to_radians())) * base_pose;
        let mut poses: Vec<Vec<Pose>> = Vec::new();
        for &clip in self.clips {
            for sample in 0..ROOM_SAMPLES {
                poses.push(
                    self.rigged.pose(clip, self.start_time(clip, sample as f32 / ROOM_SAMPLES as f32))?,
                );
            }
        }
        if poses.is_empty() {
            poses.push(rig.bodies.iter().map(|body| body.rest).collect());
        }
        let (mut low, mut high) = (Vec3::INFINITY, Vec3::NEG_INFINITY);
        for pose in poses {
            let [sample_low, sample_high] = rig.bounds_in(pose.into_iter().map(|bone| facing * bone));
            (low, high) = (low.min(sample_low), high.max(sample_high));
        }
        let size = high - low;
        let reach = 2.0 * low.abs().max(high.abs());
        let turned = Vec3::new(reach.x.max(reach.z), size.y, reach.x.max(reach.z));
        let swept = size.lerp(turned, vary.heading.0.min(90.0).to_radians().sin());
        let [across, deep] = vary.position.0.map(|jitter| 2.0 * jitter.0);
        Ok(swept * self.scale * (1.0 + vary.scale.0) + Vec3::new(across, 0.0, deep))
    }

    /// The start time in a clip, for a random phase `phase` from 0 to 1.
    fn start_time(&self, clip: usize, phase: f32) -> f32 {
        let duration = self.rigged.character.clips[clip].duration();
        let time = self.crowd.clip_time.0 + phase * self.crowd.vary.phase.0 * duration;
        let wraps = time > duration && duration > 0.0 && self.crowd.looping != Some(false);
        if wraps { time % duration } else { time.min(duration) }
    }

    /// `pace` multiplies the clip's speed.
    fn play(&self, index: usize, pace: f32) -> Play {
        let drawn = (self.rng.uniform(Stream::Clip, index) * self.clips.len() as f32) as usize;
        let Some(&clip) = self.clips.get(drawn).or(self.clips.last()) else {
            return self.prop.map(PropTable::play).unwrap_or_default();
        };
        Play {
            time: self.start_time(clip, self.rng.uniform(Stream::Phase, index)),
            speed: self.crowd.clip_speed.map_or(1.0, f32::from) * pace,
            looping: self.crowd.looping.unwrap_or(true),
            ..Play::clip(&self.rigged.character.clips[clip].name)
        }
    }

    fn spawn(&self, index: usize, place: &Place, base_pose: Pose) -> Spawn {
        let (crowd, vary, rng) = (self.crowd, &self.crowd.vary, self.rng);
        let degrees = crowd.heading.0 + place.heading.0 + vary.heading.0 * rng.signed(Stream::Heading, index);
        let heading = Quat::from_rotation_y(degrees.to_radians());
        let scale = self.scale * place.scale.0 * (1.0 + vary.scale.0 * rng.signed(Stream::Scale, index));
        let [x, z] =
            [0, 1].map(|axis| vary.position.0[axis].0 * rng.signed(Stream::Position, 2 * index + axis));
        let scatter =
            [0, 1, 2].map(|axis| vary.velocity.0[axis].0 * rng.signed(Stream::Velocity, 3 * index + axis));
        let [least, most] = vary.shove.0;
        let shove_way = Quat::from_rotation_y(TAU * rng.uniform(Stream::Shove, 2 * index)) * Vec3::Z;
        let shove = shove_way * (least + (most - least) * rng.uniform(Stream::Shove, 2 * index + 1));
        let offset = heading * base_pose.position * scale + Vec3::new(x, 0.0, z);
        let pace = 1.0 + vary.clip_speed.0 * rng.signed(Stream::ClipSpeed, index);
        let default = Spawn::new(self.rig_id, crowd.position.0 + place.position.0 + offset.as_dvec3());
        let varied = |which: usize, value: f32, share: Option<Fraction>, range: RangeInclusive<f32>| {
            let share = share.map_or(REACTION_VARIATIONS[which], f32::from);
            let drawn = value * (1.0 + share * rng.signed(Stream::Reactions, 3 * index + which));
            drawn.clamp(*range.start(), *range.end())
        };
        let reaction_strength = crowd.reaction_strength.map_or(default.reaction_strength, f32::from);
        let reaction_time = crowd.reaction_time.map_or(default.reaction_time, f32::from);
        let ground_time = crowd.ground_time.map_or(default.ground_time, f32::from);
        Spawn {
            crowd: self.number,
            rotation: heading * base_pose.rotation,
            scale,
            velocity: crowd.velocity.as_vec3()
                + place.velocity.as_vec3()
                + heading * Vec3::Z * crowd.speed.0 * pace
                + Vec3::from(scatter)
                + shove,
            spin: crowd.spin.as_vec3().map(f32::to_radians),
            mode: crowd.mode,
            play: self.play(index, pace),
            strength: crowd.strength.map_or(default.strength, f32::from),
            exact: crowd.exact,
            when_blocked: crowd.when_blocked,
            reactions: crowd.reactions(),
            reaction_strength: varied(0, reaction_strength, vary.reaction_strength, REACTION_STRENGTHS),
            reaction_time: varied(1, reaction_time, vary.reaction_time, REACTION_TIMES),
            ground_time: varied(2, ground_time, vary.ground_time, GROUND_TIMES),
            get_up_clips: (!crowd.get_up_clips.0.is_empty()).then(|| crowd.get_up_clips.0.as_slice().into()),
            preset: crowd.preset.clone(),
            gravity_factor: crowd.gravity_factor.map_or(default.gravity_factor, f32::from),
            weight_scale: crowd.weight_scale.map_or(default.weight_scale, f32::from),
            total_mass: crowd.total_mass.map(f32::from),
            stiffness_factor: crowd.stiffness_factor.map_or(default.stiffness_factor, f32::from),
            self_collision: crowd.self_collision.unwrap_or(default.self_collision),
            rigidity: crowd.rigidity.0,
            waiting: crowd.is_late(),
            isolated: crowd.isolated,
            appears_at: crowd
                .emit
                .map(|emit| crowd.spawn_at.unwrap_or_default().0 + index as f32 / emit.0.rate.0),
            health: crowd.health.map(f32::from),
            dying_time: crowd.dying_time.map_or(default.dying_time, f32::from),
            seed: Some(rng.gpu_seed(Stream::Death).wrapping_add(index as u32)),
            impact_damage: crowd.impact_damage.map_or(default.impact_damage, f32::from),
            impact_threshold: crowd.impact_threshold.map_or(default.impact_threshold, f32::from),
            ..default
        }
    }
}
