//! How a ragdoll starts.

use std::sync::Arc;

use glam::{DVec3, Quat, Vec3};

use super::animation::Animation;
use super::event::{FACTOR, Mode, Play, SECONDS};
use super::ids::RigId;
use super::reactions::{GROUND_TIMES, REACTION_STRENGTHS, REACTION_TIMES, Reactions};
use crate::error::{Error, Result, check_range};
use crate::geometry::Pose;
use crate::rig::Rig;

/// Metres from a body's centre to its far end. A longer one would not fit the broad phase's packed boxes.
const LONGEST_REACH: f32 = 10.0;
/// The cosine of the most that an agent may be tilted by, about a degree.
const UPRIGHT: f32 = 0.9998;
pub(crate) const DYING_TIMES: std::ops::RangeInclusive<f32> = 0.0..=60.0;

/// What a controlled character does when something that it cannot push is in its way.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum WhenBlocked {
    /// It waits until the way is clear.
    #[default]
    Stop,
    /// Its health runs out, even if it was given none.
    Die,
}

/// How a ragdoll starts.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Spawn {
    /// What it is made of.
    pub rig: RigId,
    /// A number that events can select it by.
    pub crowd: u32,
    /// Where its owner is: the origin of its model space.
    pub position: DVec3,
    /// How its model space is turned.
    pub rotation: Quat,
    /// Multiplies all lengths; mass grows as its cube.
    pub scale: f32,
    /// Of its centre of mass, in m/s. Its owner travels at this for as long as any of it follows the animation.
    pub velocity: Vec3,
    /// About its centre of mass, in rad/s.
    pub spin: Vec3,
    /// The pose in model space of each body's bone; by default that of `play`.
    pub pose: Option<Arc<[Pose]>>,
    /// Of all its bodies.
    pub mode: Mode,
    /// What it plays; by default the rest pose.
    pub play: Play,
    /// Its animation is whatever [`World::set_targets`](crate::World::set_targets) last gave it, and no clip.
    pub host_posed: bool,
    /// While it is controlled it follows its clip and its travel exactly, with infinite mass, and is neither solid nor
    /// steered. One that is `host_posed`, pinned, or controlled and tilted from the start is always so.
    pub exact: bool,
    /// Multiplies its motors, and the drives that tie it to its bones.
    pub strength: f32,
    /// What it does if it is controlled and meets a wall.
    pub when_blocked: WhenBlocked,
    /// What it does by itself when it is disturbed, while it is solid and controlled.
    pub reactions: Reactions,
    /// Multiplies the effort of those reactions.
    pub reaction_strength: f32,
    /// The seconds before they start.
    pub reaction_time: f32,
    /// The seconds for which it lies still before it gets up.
    pub ground_time: f32,
    /// Its character's own clips for getting up: one that starts on the front, one that starts on the back, or both.
    pub get_up_clips: Option<Arc<[String]>>,
    /// One of its rig's presets.
    pub preset: Option<String>,
    /// Multiplies gravity.
    pub gravity_factor: f32,
    /// Multiplies its masses.
    pub weight_scale: f32,
    /// In kilograms, whatever its scale; the bodies keep their shares.
    pub total_mass: Option<f32>,
    /// Multiplies its joints' friction and springs.
    pub stiffness_factor: f32,
    /// Whether its bodies collide with each other.
    pub self_collision: bool,
    /// From 0 to 1: the share by which, every sixtieth of a second, its bodies' velocities are blended toward its rigid motion.
    pub rigidity: f32,
    /// It stays out of the world until [`Action::Spawn`](crate::Action::Spawn).
    pub waiting: bool,
    /// It stays out of the world until this many seconds have passed, or until it is spawned.
    pub appears_at: Option<f32>,
    /// It meets the level, the ground and itself, and no other ragdoll: one of many trials in one place.
    pub isolated: bool,
    /// The damage that kills it. A ragdoll that dies goes limp, and swaps to its dead rig if it has one.
    pub health: Option<f32>,
    /// The seconds over which its muscle tone fades first, if it dies while it is controlled or powered.
    pub dying_time: f32,
    /// Decides how it dies. By default it is its index.
    pub seed: Option<u32>,
    /// The damage for each N s by which one body's contacts in one step pass `impact_threshold`.
    pub impact_damage: f32,
    /// In N s.
    pub impact_threshold: f32,
    /// It only keeps a slot for later.
    pub(crate) is_spare: bool,
}

impl Spawn {
    /// Limp and at rest, in the rest pose.
    pub fn new(rig: RigId, position: DVec3) -> Self {
        Self {
            rig,
            crowd: 0,
            position,
            rotation: Quat::IDENTITY,
            scale: 1.0,
            velocity: Vec3::ZERO,
            spin: Vec3::ZERO,
            pose: None,
            mode: Mode::Limp,
            play: Play::default(),
            host_posed: false,
            exact: false,
            strength: 1.0,
            when_blocked: WhenBlocked::Stop,
            reactions: Reactions::ALL,
            reaction_strength: 1.0,
            reaction_time: 0.1,
            ground_time: 1.0,
            get_up_clips: None,
            preset: None,
            gravity_factor: 1.0,
            weight_scale: 1.0,
            total_mass: None,
            stiffness_factor: 1.0,
            self_collision: true,
            rigidity: 0.0,
            waiting: false,
            appears_at: None,
            isolated: false,
            health: None,
            dying_time: 1.0,
            seed: None,
            impact_damage: 0.0,
            impact_threshold: 20.0,
            is_spare: false,
        }
    }

    /// What the rig's masses are multiplied by, besides the cube of the scale.
    pub(crate) fn weight(&self, rig: &Rig) -> f32 {
        self.total_mass.map_or(self.weight_scale, |total| total / (rig.mass() * self.scale.powi(3)))
    }

    pub(crate) fn can_die(&self) -> bool {
        self.health.is_some() || self.when_blocked == WhenBlocked::Die
    }

    /// Whether it is an agent while it is controlled.
    pub(crate) fn can_walk(&self, rig: &Rig) -> bool {
        let is_tilted = self.mode == Mode::Controlled && (self.rotation * Vec3::Y).y < UPRIGHT;
        !self.exact && !self.host_posed && !is_tilted && rig.can_stand()
    }

    pub(crate) fn has_factors(&self) -> bool {
        [self.gravity_factor, self.stiffness_factor, self.weight_scale] != [1.0; 3]
            || self.total_mass.is_some()
    }

    pub(crate) fn waits(&self) -> bool {
        self.waiting || self.appears_at.is_some() || self.is_spare
    }

    /// The position of its preset among its rig's variants.
    pub(crate) fn variant(&self, rig: &Rig) -> Result<usize> {
        self.preset.as_ref().map_or(Ok(0), |name| rig.variant_index(name))
    }

    /// `longest` is the rig's [`longest_body`], which takes too long to find again for each ragdoll.
    pub(crate) fn validate(&self, rig: &Rig, longest: f32, animation: &Animation) -> Result<()> {
        if !(self.position.is_finite() && self.velocity.is_finite() && self.spin.is_finite()) {
            return Err(Error::input("its position, velocity or spin is not finite"));
        }
        if !Pose::new(Vec3::ZERO, self.rotation).is_valid() {
            return Err(Error::input("its rotation is not a unit quaternion"));
        }
        check_scale(self.scale, longest)?;
        check_range("strength", self.strength, FACTOR)?;
        check_range("gravity_factor", self.gravity_factor, -1e3..=1e3)?;
        check_range("weight_scale", self.weight_scale, 1e-6..=1e6)?;
        check_range("total_mass", self.total_mass.unwrap_or(1.0), 1e-6..=1e9)?;
        if self.total_mass.is_some() && self.weight_scale != 1.0 {
            return Err(Error::input("it has both a total mass and a weight scale; give one"));
        }
        check_range("stiffness_factor", self.stiffness_factor, FACTOR)?;
        check_range("rigidity", self.rigidity, 0.0..=1.0)?;
        check_range("appears_at", self.appears_at.unwrap_or(0.0), SECONDS)?;
        check_range("health", self.health.unwrap_or(1.0), 1e-9..=1e30)?;
        check_range("dying_time", self.dying_time, DYING_TIMES)?;
        check_range("impact_damage", self.impact_damage, FACTOR)?;
        check_range("impact_threshold", self.impact_threshold, 0.0..=f32::MAX)?;
        check_range("reaction_strength", self.reaction_strength, REACTION_STRENGTHS)?;
        check_range("reaction_time", self.reaction_time, REACTION_TIMES)?;
        check_range("ground_time", self.ground_time, GROUND_TIMES)?;
        animation.sort_get_up_clips(rig, self.get_up_clips.as_deref().unwrap_or_default())?;
        self.variant(rig)?;
        self.play.validate(animation)?;
        self.pose.as_ref().map_or(Ok(()), |pose| check_pose(rig, pose))
    }
}

/// In metres.
pub(crate) fn longest_body(rig: &Rig) -> f32 {
    let sizes = rig.bodies.iter().map(|body| body.capsule_size());
    sizes.map(|(half_length, radius)| 2.0 * (half_length + radius)).fold(0.0, f32::max)
}

pub(crate) fn check_pose(rig: &Rig, pose: &[Pose]) -> Result<()> {
    if pose.len() != rig.bodies.len() || !pose.iter().all(|bone| bone.is_valid()) {
        return Err(Error::input(format!(
            "its pose must be {} finite poses, one for each body",
            rig.bodies.len()
        )));
    }
    Ok(())
}

/// `longest` is the rig's [`longest_body`].
pub(crate) fn check_scale(scale: f32, longest: f32) -> Result<()> {
    check_range("scale", scale, 1e-3..=1e3)?;
    check_range("the length of its largest body", scale * longest, 0.0..=2.0 * LONGEST_REACH)
}
