//! What a snapshot holds. The names of these tables and fields are the format: add to them freely, but give a field
//! whose meaning changes a new name. Those that `shaders/common` has too are explained there.
//!
//! A position is in 2⁻²⁰ m from the header's origin. Bodies, joints, presets, clips, events and shots go by their
//! numbers in their rig, character or world.

use glam::{IVec3, Quat, Vec3};

pub(super) use super::agent_tables::{Agent, ReactionSettings};
use super::columns::{ColumnViews, Columns, Field, read_part, saved_flags, saved_structs, write_part};
use crate::sim::layout::{self, NONE};

/// The most points of a manifold.
pub(super) const MAX_POINTS: usize = 4;

saved_flags! {
    struct RagdollFlags {
        present = layout::PRESENT,
        waiting = layout::WAITING,
        leaving = layout::LEAVING,
        asleep = layout::SLEEPS,
        disturbed = layout::TO_WAKE,
        led = layout::FOLLOWS_OWNER,
        blocked = layout::BLOCKED,
        dies_when_blocked = layout::DIES_WHEN_BLOCKED,
        dead = layout::DEAD,
        on_level = layout::ON_LEVEL,
        pushed = layout::PUSHED,
        latecomer = layout::SPAWNED_LATE,
        dying = layout::DYING,
        just_felled = layout::JUST_FELLED,
        can_walk = layout::CAN_WALK,
        new_spawn = layout::NEW_SPAWN,
        gets_up = layout::GETS_UP,
        arrived = layout::ARRIVED,
        airborne = layout::AIRBORNE,
        just_knocked_down = layout::JUST_KNOCKED_DOWN,
        just_got_up = layout::JUST_GOT_UP,
    }
    /// What all of a ragdoll's bodies have alike.
    struct SharedFlags {
        in_world = layout::LIVE,
        no_self_collision = layout::NO_SELF_COLLISION,
        isolated = layout::ISOLATED,
    }
    struct SpringFlags {
        all_forces = layout::ALL_FORCES,
        all_accelerations = layout::ALL_ACCELERATIONS,
    }
    struct ModeFlags {
        powered = layout::POWERED,
        controlled = layout::CONTROLLED,
    }
    /// For a controlled body, `easy` means that it moves with an agent.
    struct BodyFlags {
        solid = layout::SOLID,
        easy = layout::EASY,
        woken = layout::WOKEN,
        moving = layout::MOVING,
    }
    struct ControlFlags {
        tied_to_bone = layout::TIED_TO_BONE,
        broken = layout::CONTROL_BROKEN,
        break_logged = layout::CONTROL_BREAK_LOGGED,
    }
    struct AnimationFlags {
        starts_from_bind = layout::START_FROM_BIND,
        starts_from_next = layout::START_FROM_NEXT,
        swaying = layout::SWAYING,
        easing_out = layout::EASING_OUT,
        compliant = layout::COMPLIANT,
        block_logged = layout::BLOCK_LOGGED,
        fall_logged = layout::FALL_LOGGED,
        getting_up_logged = layout::GETTING_UP_LOGGED,
    }
    struct JointFlags {
        motor_on = layout::MOTOR_ON,
        handed_over = layout::HANDED_OVER,
        has_allowance = layout::HAS_ALLOWANCE,
        break_logged = layout::BREAK_LOGGED,
    }
    struct SideFlags {
        was_clear = layout::WAS_CLEAR,
        crossed = layout::CROSSED,
        wrong_side = layout::WRONG_SIDE,
        pressed_in = layout::PRESSED_IN,
        was_idle = layout::WAS_IDLE,
    }
    struct OutcomeFlags {
        tunnelled = layout::TUNNELLED,
        stuck = layout::STUCK,
        twitching = layout::TWITCHING,
        flung = layout::FLUNG,
        bent_backwards = layout::BENT_BACKWARDS,
        knocked_down = layout::KNOCKED_DOWN,
        contorted = layout::CONTORTED,
        seen = layout::SEEN,
        seen_asleep = layout::SEEN_ASLEEP,
        lost = layout::LOST,
        died = layout::DIED,
    }
}

saved_structs! {
    /// The one row of the table `world`.
    struct Whole {
        marked_step: u32,
        dropped_contacts: u64,
        deaths: u32,
        wakes_all: bool,
        has_been_non_finite: bool,
        /// Whether its early figures are of every 6th step only.
        was_sampled: bool,
        asleep_since: u32 = NONE,
        /// Of gaps in millimetres, angles past limits in degrees, and overlaps in millimetres.
        worst: [f64; 3],
        worst_p99: [f64; 3],
        /// Of density and of crush.
        peaks: [f32; 2],
    }
    struct Playback {
        /// 0 for the rest pose, or 1 more than its index.
        clip: u32,
        time: f32,
        speed: f32 = 1.0,
        loops: bool,
        travel: Vec3,
    }
    struct Worst {
        value: f32,
        step: u32,
        body: u32,
        of_dead_rig: bool,
    }
    struct Outcome {
        flags: OutcomeFlags,
        /// Its gap, its angle past a limit and its overlap.
        worst: [Worst; 3],
        clip: u32,
        clip_time: f32,
        centre: IVec3,
        speed: f32,
        speed_step: u32,
        resting_place: IVec3,
        arrived: u32,
        fell: u32 = NONE,
        stopped: u32 = NONE,
        last_seen: u32,
        tunnelled_in: u32 = NONE,
        contortion: f32,
    }
    struct Ragdoll {
        /// Its rows in the tables of these names.
        bodies: u32,
        joints: u32,
        fired: u32,
        agents: u32,
        /// A checksum of the bones and joints of the rig that it has now.
        skeleton: u32,
        has_dead_rig: bool,
        preset: u32,
        generation: u32,
        vacant: bool,
        crowd: u32,
        flags: RagdollFlags,
        shared: SharedFlags,
        springs: SpringFlags,
        first_mode: ModeFlags,
        position: IVec3,
        rotation: Quat,
        scale: f32 = 1.0,
        mass_factor: f32 = 1.0,
        gravity_factor: f32 = 1.0,
        stiffness_factor: f32 = 1.0,
        weight_factor: f32 = 1.0,
        rigidity: f32,
        playing: Playback,
        fading: Playback,
        blend: f32 = 1.0,
        blend_rate: f32,
        time_before: f32,
        held_clip: u32,
        held_time: f32,
        held_fading_clip: u32,
        held_fading_time: f32,
        held_blend: f32 = 1.0,
        host_posed: bool,
        strength: f32 = 1.0,
        strength_goal: f32 = 1.0,
        strength_rate: f32,
        next_goal: f32 = -1.0,
        next_rate: f32,
        /// The strength as its motors last had it.
        motor_strength: f32 = 1.0,
        hit: f32,
        hit_impulse: Vec3,
        hit_body: u32,
        health: f32 = f32::MAX,
        impact_damage: f32,
        impact_threshold: f32,
        died_in: u32,
        dying_time: f32,
        seed: u32,
        blow: Vec3,
        blow_body: u32 = NONE,
        sways_for: f32,
        still_for: f32,
        appears_in: u32 = NONE,
        clearance: f32,
        crush: f32,
        reactions: ReactionSettings,
        outcome: Outcome,
    }
    struct Pose {
        position: IVec3,
        rotation: Quat,
    }
    /// A joint's impulses in the last substep.
    struct Multipliers {
        anchor: Vec3,
        limits: Vec3,
        friction: Vec3,
        drive: Vec3,
        linear_limits: Vec3,
        linear_drive: Vec3,
        /// As a share of what breaks it.
        load: f32,
    }
    struct ControlJoint {
        flags: ControlFlags,
        multipliers: Multipliers,
        target: Pose,
        target_velocity: Vec3,
        target_spin: Vec3,
    }
    struct Body {
        /// Its rows in the tables of these names.
        contacts: u32,
        manifolds: u32,
        static_contacts: u32,
        mode: ModeFlags,
        flags: BodyFlags,
        animation: AnimationFlags,
        left_world: bool,
        not_finite: bool,
        /// Of its centre of mass and its principal axes.
        pose: Pose,
        velocity: Vec3,
        spin: Vec3,
        predicted_velocity: Vec3,
        predicted_spin: Vec3,
        inverse_mass: f32,
        /// The contacts that share its mass.
        split: u32 = 1,
        /// In a root body, the score of `shaders/sim/solve/close_joints.wgsl`.
        closings: u32,
        ground_impulses: [Vec3; 2],
        control: ControlJoint,
        yielded: Vec3,
        /// In the first two bodies of an agent's limb: see `shaders/sim/agents/feet.wgsl` and `hands.wgsl`.
        limb_vector: Vec3,
        limb_word: u32,
        hit_impulse: Vec3,
        /// The poses that its stillness, and its waking of others, are judged from.
        noted: [Pose; 2],
        host_position: Vec3,
        host_rotation: Quat,
        /// Where its end speed is measured from.
        marked: IVec3,
        side: SideFlags,
        overlap: f32,
        contact_ends: u32,
    }
    struct Joint {
        broken: bool,
        flags: JointFlags,
        multipliers: Multipliers,
        motor_target: Quat,
        motor_spin: Vec3,
        /// In place of its ragdoll's `motor_strength`, while its body is `compliant`.
        compliant_strength: f32,
        /// For other joints' tendons: `turns_of` in `shaders/sim/solve/tissue.wgsl`.
        turns: u32,
        /// What the solver allows it since it was handed over; and the gap and angle that its errors are measured beyond.
        allowed_angles: Vec3,
        allowed_gap: f32,
        unmeasured: [f32; 2],
        measured: bool,
        gap: f32,
        past_limit: f32,
    }
    /// A run of events that have fired for a ragdoll.
    struct Fired {
        first: u32,
        count: u32,
    }
    struct BodyIndex {
        ragdoll: u32,
        body: u32,
    }
    /// Between two capsules. Each body has its own row, with the impulse on the one that comes first in the world.
    struct Contact {
        partner: BodyIndex,
        impulse: Vec3,
        /// It was put by when the body last fell asleep.
        parked: bool,
    }
    struct ManifoldPoint {
        /// In the frame of the body that comes first, which the impulse is on.
        anchor: Vec3,
        impulse: Vec3,
    }
    /// Between two colliders of other shapes. Each body has its own row.
    struct Manifold {
        partner: BodyIndex,
        /// Which pair of the two bodies' colliders it is of, counting the second's first.
        colliders: u32,
        normal: Vec3,
        radius: f32,
        point_count: u32,
        points: [ManifoldPoint; MAX_POINTS],
    }
    struct StaticContact {
        normal: Vec3,
        anchor: Vec3,
        radius: f32,
        impulse: Vec3,
    }
    struct LogEntry {
        step: u32,
        ragdoll: u32,
        generation: u32,
        of_dead_rig: bool,
        /// 0: the joint `subject` broke; 1: the control joint of the body `subject` did; 2: the event `subject` was set
        /// off; 3: it was blocked; 4: `shot` hit the body `subject`; 5: it died; 6: it was knocked down; 7: it got up.
        kind: u32,
        subject: u32,
        shot: u32,
    }
    /// What a shot that has been fired met.
    struct ShotResult {
        shot: u32,
        /// 0: nothing; 1: the ground; 2: the level's `piece`; 3: `body`.
        kind: u32,
        /// From the shot's origin.
        point: Vec3,
        distance: f32,
        normal: Vec3,
        piece: u32,
        body: BodyIndex,
        generation: u32,
        of_dead_rig: bool,
    }
}

macro_rules! tables {
    ($($table:ident: $row:ty,)*) => {
        /// One block of a snapshot. Rows that belong to ragdolls are in their order, and in the same block as those.
        #[derive(Clone, Debug, Default, PartialEq)]
        pub(super) struct Tables {
            $(pub(super) $table: Vec<$row>,)*
        }

        impl Tables {
            /// Each table's name and rows.
            pub(super) fn sizes(&self) -> Vec<(&'static str, usize)> {
                vec![$((stringify!($table), self.$table.len()),)*]
            }

            /// The bytes in memory of tables with so many rows.
            pub(super) fn memory(rows: impl Fn(&str) -> usize) -> usize {
                [$(rows(stringify!($table)).saturating_mul(size_of::<$row>()),)*].into_iter().fold(0, usize::saturating_add)
            }

            pub(super) fn to_columns(&self) -> Columns {
                let mut columns = Columns::new();
                $(Field::write(stringify!($table), &self.$table, &mut columns);)*
                columns
            }

            pub(super) fn from_columns(rows: impl Fn(&str) -> usize, columns: &ColumnViews<'_>) -> Result<Self, String> {
                let mut tables = Self { $($table: vec![<$row>::default(); rows(stringify!($table))],)* };
                $(Field::read(stringify!($table), &mut tables.$table, columns)?;)*
                Ok(tables)
            }
        }
    };
}

tables! {
    world: Whole,
    ragdolls: Ragdoll,
    agents: Agent,
    bodies: Body,
    joints: Joint,
    fired: Fired,
    contacts: Contact,
    manifolds: Manifold,
    static_contacts: StaticContact,
    log: LogEntry,
    shots: ShotResult,
}

/// A ragdoll's row, and those that belong to it.
pub(super) struct RagdollRows<'a> {
    pub(super) ragdoll: &'a Ragdoll,
    pub(super) bodies: Vec<BodyRows<'a>>,
    pub(super) joints: &'a [Joint],
    pub(super) fired: &'a [Fired],
    /// One, if it is from a world with agents.
    pub(super) agent: Option<&'a Agent>,
}

pub(super) struct BodyRows<'a> {
    pub(super) body: &'a Body,
    pub(super) contacts: &'a [Contact],
    pub(super) manifolds: &'a [Manifold],
    pub(super) static_contacts: &'a [StaticContact],
}

impl Tables {
    /// None if a table has fewer rows than are claimed.
    pub(super) fn by_ragdoll(&self) -> Option<Vec<RagdollRows<'_>>> {
        let (mut bodies, mut joints, mut fired) = (&self.bodies[..], &self.joints[..], &self.fired[..]);
        let (mut contacts, mut manifolds) = (&self.contacts[..], &self.manifolds[..]);
        let (mut static_contacts, mut agents) = (&self.static_contacts[..], &self.agents[..]);
        let mut all = Vec::with_capacity(self.ragdolls.len());
        for ragdoll in &self.ragdolls {
            let own = bodies.split_off(..ragdoll.bodies as usize)?.iter().map(|body| {
                Some(BodyRows {
                    body,
                    contacts: contacts.split_off(..body.contacts as usize)?,
                    manifolds: manifolds.split_off(..body.manifolds as usize)?,
                    static_contacts: static_contacts.split_off(..body.static_contacts as usize)?,
                })
            });
            all.push(RagdollRows {
                ragdoll,
                bodies: own.collect::<Option<_>>()?,
                joints: joints.split_off(..ragdoll.joints as usize)?,
                fired: fired.split_off(..ragdoll.fired as usize)?,
                agent: agents.split_off(..ragdoll.agents as usize)?.first(),
            });
        }
        Some(all)
    }

    /// Adds the runs of set bits in one ragdoll's words, and returns how many there are.
    pub(super) fn add_fired(&mut self, words: &[u32]) -> u32 {
        let before = self.fired.len();
        let events =
            (0..32 * words.len() as u32).filter(|event| words[*event as usize / 32] >> (event % 32) & 1 != 0);
        for event in events {
            match self.fired[before..].last_mut() {
                Some(run) if run.first + run.count == event => run.count += 1,
                _ => self.fired.push(Fired { first: event, count: 1 }),
            }
        }
        (self.fired.len() - before) as u32
    }
}
