//! An agent's row in a snapshot.

use bytemuck::Zeroable;
use glam::IVec3;

use super::agent_tables as saved;
use crate::sim::layout::{self, NONE, POSITION_UNIT, TARGET_CROWDS};
use crate::sim::pack::{PlacedRig, Plan};

/// Copies the fields that the two structs have alike.
macro_rules! alike {
    ($from:expr => $kind:path { $($field:ident: $value:expr,)* $(..$rest:expr)? }) => {{
        use $kind as Kind;
        Kind {
            velocity: $from.velocity,
            heading: $from.heading,
            order: $from.order,
            floor_velocity: $from.floor_velocity,
            floor_spin: $from.floor_spin,
            way: $from.way,
            stumble: $from.stumble,
            unspent: $from.unspent,
            stride_change: $from.stride_change,
            subject: $from.subject,
            waypoint: $from.waypoint,
            allowed_speed: $from.allowed_speed,
            waited: $from.waited,
            clip: $from.clip,
            clip_speed: $from.clip_speed,
            course: $from.course,
            blend_left: $from.blend_left,
            blend_time: $from.blend_time,
            slope: $from.slope,
            slid: $from.slid,
            planted_for: $from.planted_for,
            peak_density: $from.peak_density,
            peak_crush: $from.peak_crush,
            falls: $from.falls,
            get_ups: $from.get_ups,
            wound: $from.wound.into(),
            fall: $from.fall.into(),
            posture: $from.posture.into(),
            footwork: $from.footwork.into(),
            obstacles: $from.obstacles.map(Into::into),
            $($field: $value,)*
            $(..$rest)?
        }
    }};
}

/// Converts both ways between structs of one name, which differ only in padding.
macro_rules! mirrored {
    ($($name:ident { $($field:ident),* })*) => {$(
        impl From<layout::$name> for saved::$name {
            fn from(packed: layout::$name) -> Self {
                Self { $($field: packed.$field,)* }
            }
        }

        impl From<saved::$name> for layout::$name {
            fn from(saved: saved::$name) -> Self {
                let mut packed = Self::zeroed();
                $(packed.$field = saved.$field;)*
                packed
            }
        }
    )*};
}

mirrored! {
    Obstacle { normal, gap, speed, prop, way_round }
    Wound { point, body, left, limp_left, leg }
    Fall { landing, tone, elapsed, landed_for, curl_left }
    Posture { lean, clutch, arms_out, crouch, flinch, wince }
    Footwork { feet, swing, swinging, steps, wait, elapsed, planted }
}

impl saved::ReactionSettings {
    pub(super) fn of(packed: layout::ReactionSettings) -> Self {
        let layout::ReactionSettings { enabled, strength, time, ground_time, get_up, full_health, .. } =
            packed;
        Self {
            enabled: saved::ReactionFlags::from_bits(enabled),
            strength,
            time,
            ground_time,
            get_up,
            full_health,
        }
    }

    pub(super) fn packed(self) -> layout::ReactionSettings {
        let Self { enabled, strength, time, ground_time, get_up, full_health } = self;
        let enabled = enabled.bits();
        layout::ReactionSettings { enabled, strength, time, ground_time, get_up, full_health, _padding: 0 }
    }
}

impl saved::Agent {
    pub(super) fn of(agent: &layout::Agent) -> Self {
        alike!(agent => saved::Agent {
            flags: saved::AgentFlags::from_bits(agent.flags),
            position: agent.position,
            goal: agent.goal,
            floor_height: agent.floor_height,
            level: agent.level,
            highest_level: agent.highest_level,
        })
    }

    /// `shift` goes from the snapshot's positions to the world's.
    pub(super) fn packed(&self, shift: IVec3) -> layout::Agent {
        let rise = shift.y as f32 * POSITION_UNIT;
        // A foot's heights are from the old origin.
        let flags = saved::AgentFlags { feet_placed: self.flags.feet_placed && rise == 0.0, ..self.flags };
        alike!(self => layout::Agent {
            flags: flags.bits(),
            position: self.position.wrapping_add(shift),
            goal: self.goal.wrapping_add(shift),
            floor_height: self.floor_height + rise,
            level: self.level + rise,
            highest_level: self.highest_level + rise,
            ..layout::Agent::zeroed()
        })
    }

    /// Whether every index in it is of something in this world, and its velocity is finite.
    pub(super) fn is_sound(&self, plan: &Plan, placed: &PlacedRig) -> bool {
        let has_subject = match self.order {
            layout::ORDER_ROUTE => plan
                .routes
                .get(self.subject as usize)
                .is_some_and(|route| (self.waypoint as usize) < route.len()),
            order => order <= layout::ORDER_CHASE && self.subject < TARGET_CROWDS,
        };
        let is_prop = |obstacle: &saved::Obstacle| {
            obstacle.prop == NONE || (obstacle.prop as usize) < plan.ragdolls.len()
        };
        has_subject
            && placed.clips.numbered(self.clip).is_some()
            && self.obstacles.iter().all(is_prop)
            && (self.wound.body.max(self.wound.leg) as usize) < placed.rig.bodies.len()
            && self.footwork.swinging < 2
            && self.velocity.is_finite()
    }
}
