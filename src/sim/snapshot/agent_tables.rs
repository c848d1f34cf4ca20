//! What a snapshot holds of the living. Its names are the format, as those of `tables` are.

use glam::{IVec3, Vec2, Vec3};

use super::columns::{ColumnViews, Columns, Field, read_part, saved_flags, saved_structs, write_part};
use crate::sim::layout::{self, NONE};

saved_flags! {
    struct AgentFlags {
        active = layout::AGENT_ACTIVE,
        down = layout::AGENT_DOWN,
        was_simulated = layout::WAS_SIMULATED,
        clip_loops = layout::CLIP_LOOPS,
        on_the_spot = layout::ON_THE_SPOT,
        follows_speed = layout::FOLLOWS_SPEED,
        rising = layout::RISING,
        just_stood = layout::JUST_STOOD,
        feet_placed = layout::FEET_PLACED,
        has_foothold = layout::HAS_FOOTHOLD,
        hangs = layout::HANGS,
        must_step = layout::MUST_STEP,
        tripped = layout::TRIPPED,
        overcome = layout::OVERCOME,
        near_bodies = layout::NEAR_BODIES,
        has_room = layout::HAS_ROOM,
        sees_enemy = layout::SEES_ENEMY,
        idles = layout::IDLES,
        humanoid = layout::HUMANOID,
        staggers = layout::STAGGERS,
        trampled = layout::TRAMPLED,
        has_lain = layout::HAS_LAIN,
    }
    struct ReactionFlags {
        stagger = layout::REACTS_STAGGER,
        brace = layout::REACTS_BRACE,
        flail = layout::REACTS_FLAIL,
        curl = layout::REACTS_CURL,
        flinch = layout::REACTS_FLINCH,
        clutch = layout::REACTS_CLUTCH,
        limp = layout::REACTS_LIMP,
        writhe = layout::REACTS_WRITHE,
        get_up = layout::REACTS_GET_UP,
    }
}

saved_structs! {
    struct ReactionSettings {
        enabled: ReactionFlags,
        strength: f32 = 1.0,
        time: f32,
        ground_time: f32 = 1.0,
        get_up: [u32; 2],
        full_health: f32,
    }
    struct Footwork {
        feet: [Vec2; 2],
        swing: f32,
        swinging: u32,
        steps: u32,
        wait: f32,
        elapsed: f32,
        planted: u32,
    }
    struct Wound {
        point: Vec3,
        body: u32,
        left: f32,
        limp_left: f32,
        leg: u32,
    }
    struct Fall {
        landing: Vec3,
        tone: f32,
        elapsed: f32,
        landed_for: f32,
        curl_left: f32,
    }
    struct Posture {
        lean: Vec2,
        clutch: Vec2,
        arms_out: f32,
        crouch: f32,
        flinch: f32,
        wince: f32,
    }
    struct Obstacle {
        normal: Vec2,
        gap: f32,
        speed: f32,
        prop: u32 = NONE,
        way_round: f32,
    }
    /// `shaders/sim/agents/agent.wgsl` explains it. Heights are in metres from the origin.
    struct Agent {
        flags: AgentFlags,
        position: IVec3,
        goal: IVec3,
        floor_height: f32,
        level: f32,
        highest_level: f32,
        velocity: Vec3,
        heading: f32,
        order: u32,
        floor_velocity: Vec3,
        floor_spin: f32,
        way: Vec2,
        stumble: Vec2,
        unspent: Vec2,
        stride_change: Vec2,
        subject: u32,
        waypoint: u32,
        allowed_speed: f32,
        waited: f32,
        clip: u32,
        clip_speed: f32,
        course: f32,
        blend_left: f32,
        blend_time: f32,
        slope: f32,
        slid: f32,
        planted_for: f32,
        peak_density: f32,
        peak_crush: f32,
        obstacles: [Obstacle; 3],
        falls: u32,
        get_ups: u32,
        wound: Wound,
        fall: Fall,
        posture: Posture,
        footwork: Footwork,
    }
}
