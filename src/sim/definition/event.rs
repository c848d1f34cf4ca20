//! Events: when, to whom, and what. They are decided on the GPU, so nothing that is read back changes a result.

use std::ops::RangeInclusive;

use glam::{DVec3, Vec3};
use serde::Deserialize;

use super::animation::Animation;
use super::ids::RagdollId;
use crate::error::{Result, check_range};
use crate::rig::SpringKind;

pub(crate) const FACTOR: RangeInclusive<f32> = 0.0..=1e6;
pub(crate) const SECONDS: RangeInclusive<f32> = 0.0..=1e6;

/// What moves a body.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Mode {
    /// Physics alone.
    #[default]
    Limp,
    /// Physics, with its joint's motor pulling toward the animated pose.
    Powered,
    /// The animation. A character whose root is controlled is solid and walks, unless it is
    /// [`exact`](crate::Spawn::exact).
    Controlled,
}

/// The pose that a controlled body starts to be simulated from.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum StartPose {
    /// Where it is.
    #[default]
    Current,
    /// The rig's rest pose, at its owner.
    Bind,
    /// Where the animation would have had it after the step.
    Next,
}

/// A change of mode, for a whole ragdoll or some of it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct ModeChange {
    /// The new mode.
    pub mode: Mode,
    /// The bodies that change.
    pub bodies: Bodies,
    /// Powered joints ignore their angular limits.
    pub easy: bool,
    /// For the bodies that were controlled.
    pub from: StartPose,
    /// Multiplies the velocities that those had.
    pub velocity_scale: f32,
}

impl From<Mode> for ModeChange {
    fn from(mode: Mode) -> Self {
        Self { mode, bodies: Bodies::All, easy: false, from: StartPose::Current, velocity_scale: 1.0 }
    }
}

/// Some of a ragdoll's bodies, by the names of their bones.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub enum Bodies {
    /// Every one.
    #[default]
    All,
    /// These alone.
    Only(Vec<String>),
    /// These, and all beyond them.
    Chains(Vec<String>),
}

/// A clip, and how to play it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Play {
    /// The clip's name, or none for the rest pose.
    pub clip: Option<String>,
    /// Seconds into the clip to start at.
    pub time: f32,
    /// Start at the same share of this clip as the last had reached, instead of at `time`.
    pub keep_phase: bool,
    /// Seconds of the clip in a second; negative plays it backward.
    pub speed: f32,
    /// Otherwise the last pose is held.
    pub looping: bool,
    /// Seconds of cross-fade from the last clip.
    pub fade: f32,
}

impl Default for Play {
    fn default() -> Self {
        Self { clip: None, time: 0.0, keep_phase: false, speed: 1.0, looping: true, fade: 0.0 }
    }
}

impl Play {
    /// A clip, looping from its start.
    pub fn clip(name: impl Into<String>) -> Self {
        Self { clip: Some(name.into()), ..Self::default() }
    }

    pub(crate) fn validate(&self, animation: &Animation) -> Result<()> {
        animation.index_of(self.clip.as_deref())?;
        check_range("the clip's time", self.time, SECONDS)?;
        check_range("the clip's speed", self.speed, -1e3..=1e3)?;
        check_range("the clip's fade", self.fade, SECONDS)
    }
}

/// A part of the world.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Region {
    /// A centre and a radius.
    Ball(DVec3, f32),
    /// The lowest corner and the highest.
    Box(DVec3, DVec3),
}

/// The ragdolls that something is for: those that pass every test. By default, all.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Selection {
    /// Those spawned with this number.
    pub crowd: Option<u32>,
    /// These.
    pub ragdolls: Option<Vec<RagdollId>>,
    /// Those whose root body is in here at the time.
    pub region: Option<Region>,
    /// Each has this chance, from 0 to 1.
    pub fraction: f32,
    /// Decides who is in the fraction, and each one's part of a stagger.
    pub seed: u32,
}

impl Default for Selection {
    fn default() -> Self {
        Self { crowd: None, ragdolls: None, region: None, fraction: 1.0, seed: 0 }
    }
}

impl From<RagdollId> for Selection {
    fn from(id: RagdollId) -> Self {
        Self { ragdolls: Some(vec![id]), ..Self::default() }
    }
}

/// What a hand is held to.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Handhold {
    /// The place where it is.
    Here,
    /// A point.
    Point(DVec3),
    /// A straight rail between two points, along which it slides.
    Rail(DVec3, DVec3),
}

/// Something done to a ragdoll. Each wakes it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Action {
    /// Switches bodies between controlled, powered and limp.
    Mode(ModeChange),
    /// Switches clip.
    Play(Play),
    /// Sets the owner's velocity, in the world, and ends any goal. It fades in with a clip that has just been started.
    Travel(Vec3),
    /// The same, in the ragdoll's own model space. One with a goal goes on to it at this speed.
    TravelFacing(Vec3),
    /// Sends a controlled character to a point, where it stands. The point's height is not used.
    Goal(DVec3),
    /// The same by way of several points in turn. A command can only give a route that an event has, or that was given
    /// to [`WorldBuilder::add_route`](crate::WorldBuilder::add_route).
    Route(Vec<DVec3>),
    /// Makes a controlled character run from a point.
    Flee(DVec3),
    /// Makes a controlled character run at the nearest of the [`crowd`](crate::Spawn::crowd) of this number, under 256.
    Chase(u32),
    /// Holds a controlled character's hand, named by its bone, to something while that is within reach.
    Grip(String, Handhold),
    /// Frees that hand.
    Release(String),
    /// Makes a controlled character fall. It gets up again.
    KnockDown,
    /// Takes the motors' strength somewhere.
    Strength {
        /// The new strength.
        to: f32,
        /// Seconds to get there.
        over: f32,
        /// Seconds in which to come back afterwards, if it is to.
        back: Option<f32>,
    },
    /// Switches to a preset of the rig, or to [`DEFAULT_PRESET`](crate::rig::DEFAULT_PRESET).
    Preset(String),
    /// Throws bodies away from a point. A controlled character that it moves by 0.5 m/s goes limp first. The
    /// level shelters from it.
    Blast {
        /// The centre.
        position: DVec3,
        /// Metres to where the speed has fallen to 0.
        radius: f32,
        /// The speed added at the centre, in m/s.
        speed: f32,
    },
    /// Adds a velocity to some bodies.
    Push(Vec3, Bodies),
    /// Gives some bodies this velocity and no spin.
    SetVelocity(Vec3, Bodies),
    /// Adds momentum in N s, most of it to the bodies near a point.
    Impulse(Vec3, DVec3),
    /// The same, at the centre of a bone's body.
    ImpulseOn(Vec3, String),
    /// One step of wind, for an event that repeats.
    Wind {
        /// Of the air, in m/s.
        velocity: Vec3,
        /// The share of the difference in velocity that a body makes up in a second.
        drag: f32,
    },
    /// Breaks the joints that hold this bone's body to its parents.
    Break(String),
    /// Mends this bone's control joint to the world, and fixes it at a point or else where the body is.
    Hold(String, Option<DVec3>),
    /// Breaks this bone's control joint.
    LetGo(String),
    /// Takes all springs and motors as one kind, or each as its joint says.
    Springs(Option<SpringKind>),
    /// See [`Spawn::gravity_factor`](crate::Spawn::gravity_factor).
    GravityFactor(f32),
    /// See [`Spawn::stiffness_factor`](crate::Spawn::stiffness_factor).
    StiffnessFactor(f32),
    /// See [`Spawn::rigidity`](crate::Spawn::rigidity).
    Rigidity(f32),
    /// See [`Spawn::self_collision`](crate::Spawn::self_collision).
    SelfCollision(bool),
    /// Its health runs out, even if it was given none; it dies in the next step.
    Kill,
    /// Takes this from its health; it dies of it in the next step.
    Damage(f32),
    /// Damage by how near each body is to a point, and by its share of the mass and its multiplier.
    BlastDamage {
        /// The centre.
        position: DVec3,
        /// Metres to where the damage has fallen to 0.
        radius: f32,
        /// At the centre.
        damage: f32,
    },
    /// Lets every body go and throws it outward. A breakable is a controlled rig with no joints.
    Shatter {
        /// The point that they fly from, in the rig's model space.
        centre: Vec3,
        /// In m/s.
        speed: f32,
        /// In rad/s, in the world.
        spin: Vec3,
    },
    /// Brings in a ragdoll that is [`waiting`](crate::Spawn::waiting).
    Spawn,
    /// Takes the ragdoll out for good.
    Remove,
    /// Nothing but the waking.
    Wake,
}

/// What sets an event off for a ragdoll.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub enum Trigger {
    /// The event's time.
    #[default]
    Time,
    /// Its contact impulses in one step come to more than this, in N s. If the event lets go of a
    /// controlled body that took the blow, the ragdoll gets that momentum.
    Hit(f32),
    /// Its root body is in here.
    Enter(Region),
    /// It has just died, and gone limp.
    Death,
    /// It has arrived at its goal, or at the end of its route.
    Arrive,
    /// It was controlled, and has left the ground.
    Airborne,
    /// It is controlled, and others or walls squeeze it with more than this many newtons.
    Crush(f32),
    /// It was on its feet, and has been knocked down alive.
    KnockedDown,
    /// It was lying, and is on its feet again.
    GotUp,
    /// It plays past a time in a clip.
    Mark {
        /// The clip's name.
        clip: String,
        /// Seconds into it.
        time: f32,
    },
}

/// Actions for some ragdolls, once each unless it repeats.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Event {
    /// Seconds. It acts on the state at that time, before the step that follows; a trigger is armed from then.
    pub at: f32,
    /// Seconds after which it does nothing.
    pub until: Option<f32>,
    /// Delays it for each ragdoll by a seeded share of this many seconds.
    pub stagger: f32,
    /// Delays it as a wave from this point at this speed, in m/s.
    pub wave: Option<(DVec3, f32)>,
    /// What sets it off.
    pub trigger: Trigger,
    /// It acts in every step in which its trigger holds.
    pub repeats: bool,
    /// Whom it is for.
    pub selection: Selection,
    /// What it does, in order.
    pub actions: Vec<Action>,
}

impl Event {
    /// Actions for everyone at a time.
    pub fn at(seconds: f32, actions: impl IntoIterator<Item = Action>) -> Self {
        Self { at: seconds, actions: actions.into_iter().collect(), ..Self::default() }
    }

    /// Actions for anyone on a trigger.
    pub fn on(trigger: Trigger, actions: impl IntoIterator<Item = Action>) -> Self {
        Self { trigger, ..Self::at(0.0, actions) }
    }
}

impl From<Mode> for Action {
    fn from(mode: Mode) -> Self {
        Self::Mode(mode.into())
    }
}
