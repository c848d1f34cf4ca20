//! The shaders' structs. The shaders document the fields, and a test compares the two layouts.

use bytemuck::{Pod, Zeroable};
use glam::{IVec3, Quat, UVec3, Vec3};

use super::constants::{BINS, HISTOGRAMS, MAX_PAGES, SUMS};

/// Declares structs that mirror the shaders' of the same names. Fields that start with `_` are padding.
macro_rules! shared_structs {
    ($(struct $name:ident { $($field:ident: $type:ty,)* })*) => {
        $(
            #[derive(Clone, Copy, Debug, Pod, Zeroable)]
            #[repr(C)]
            pub(crate) struct $name {
                $(pub(crate) $field: $type,)*
            }
        )*

        /// Each struct's name, size, and fields with their offsets.
        #[cfg(test)]
        pub(crate) const STRUCTS: &[(&str, usize, &[(&str, usize)])] = &[$(
            (stringify!($name), size_of::<$name>(), &[$((stringify!($field), std::mem::offset_of!($name, $field)),)*]),
        )*];
    };
}

shared_structs! {
    struct Body {
        position: IVec3,
        info: u32,
        rotation: Quat,
        velocity: Vec3,
        inverse_mass: f32,
        spin: Vec3,
        scale: f32,
    }
    struct Shape {
        half_length: f32,
        radius: f32,
        inverse_across: f32,
        inverse_extra: f32,
        material: [f32; 2],
        inverse_second: f32,
        flags: u32,
    }
    struct Solid {
        core: Vec3,
        core_radius: f32,
        middle: Vec3,
        _after_middle: u32,
        half_extents: Vec3,
        _after_extents: u32,
        colliders: [u32; 2],
        layers: [u32; 2],
    }
    struct Response {
        stiffness: f32,
        damping: f32,
        restitution: f32,
        bounce_threshold: f32,
        active_ratio: f32,
        is_soft: u32,
    }
    struct DriveTemplate {
        stiffness: Vec3,
        _after_stiffness: u32,
        damping: Vec3,
        _after_damping: u32,
        max_force: Vec3,
        _padding: u32,
    }
    struct JointTemplate {
        parent_anchor: Vec3,
        parent: u32,
        child_anchor: Vec3,
        child: u32,
        parent_frame: Quat,
        child_frame: Quat,
        angular_range: Vec3,
        colour: u32,
        next_end: [u32; 2],
        friction: f32,
        flags: u32,
        linear_range: Vec3,
        limb_mass: f32,
        limb_inertia: Vec3,
        motor_max_torque: f32,
        mass_scales: [f32; 4],
        tolerance: [f32; 2],
        fragility: [f32; 2],
        target_position: Vec3,
        motor_stiffness: f32,
        target_velocity: Vec3,
        motor_damping: f32,
        target_rotation: Quat,
        target_spin: Vec3,
        _after_target: u32,
        linear_drive: DriveTemplate,
        angular_drive: DriveTemplate,
        linear_response: Response,
        swing_response: Response,
        twist_response: Response,
        _padding: [u32; 2],
    }
    struct DeadRig {
        first_template: u32,
        rig: u32,
        rest_clip: u32,
        source: u32,
    }
    struct Template {
        shape: Shape,
        solid: Solid,
        linear_damping: f32,
        angular_damping: f32,
        index: u32,
        first_end: u32,
        body_count: u32,
        mass_share: f32,
        rig_size: f32,
        lane_count: u32,
        inverse_mass: f32,
        sleep_threshold: f32,
        sweeps: [u32; 2],
        frame_position: Vec3,
        flags: u32,
        frame_rotation: Quat,
        rest_position: Vec3,
        bone_parent: u32,
        rest_rotation: Quat,
        bones: [u32; 2],
        ballast: f32,
        damage_multiplier: f32,
        dead: DeadRig,
        dead_weight: f32,
        _padding: [u32; 3],
        excluded: [u32; 8],
        joint: JointTemplate,
        control: JointTemplate,
    }
    struct Playback {
        drift: Vec3,
        clip: u32,
        travel: Vec3,
        time: f32,
        speed: f32,
        duration: f32,
        loops: u32,
        number: u32,
    }
    struct Ragdoll {
        position: IVec3,
        flags: u32,
        rotation: Quat,
        playing: Playback,
        fading: Playback,
        hit_impulse: Vec3,
        hit: f32,
        blend: f32,
        blend_rate: f32,
        strength: f32,
        strength_goal: f32,
        strength_rate: f32,
        next_goal: f32,
        next_rate: f32,
        time_before: f32,
        first_lane: u32,
        rig: u32,
        crowd: u32,
        hit_body: u32,
        mass_factor: f32,
        rigidity: f32,
        still_for: f32,
        host_poses: u32,
        health: f32,
        impact_damage: f32,
        impact_threshold: f32,
        appears_in: u32,
        sways_for: f32,
        clearance: f32,
        held_clip: u32,
        held_time: f32,
    }
    struct Mark {
        position: IVec3,
        flags: u32,
        errors: Vec3,
        contact_ends: u32,
    }
    struct Record {
        worst: Vec3,
        flags: u32,
        worst_steps: UVec3,
        first_rank: u32,
        worst_bodies: UVec3,
        clip: u32,
        centre: IVec3,
        speed: f32,
        resting_place: IVec3,
        arrived: u32,
        clip_time: f32,
        died: u32,
        stopped: u32,
        sampled: u32,
    }
    struct Region {
        centre: IVec3,
        kind: u32,
        half_size: Vec3,
        _padding: u32,
    }
    struct Rule {
        first_step: u32,
        last_step: u32,
        stagger: f32,
        wave_slowness: f32,
        wave_origin: IVec3,
        trigger: u32,
        threshold: f32,
        clip: u32,
        event: u32,
        repeats: u32,
        rig: u32,
        crowd: u32,
        fraction: f32,
        seed: u32,
        first_id: u32,
        id_count: u32,
        first_action: u32,
        action_count: u32,
        within: Region,
        entering: Region,
    }
    struct Action {
        position: IVec3,
        kind: u32,
        vector: Vec3,
        word: u32,
        numbers: [f32; 4],
        lanes: [u32; 8],
    }
    struct LogEntry {
        step: u32,
        ragdoll: u32,
        kind: u32,
        subject: u32,
    }
    struct Slot {
        value: Vec3,
        word: u32,
    }
    struct Pair {
        impulse: Vec3,
        partner: u32,
    }
    struct PackedBox {
        sides: UVec3,
        word: u32,
    }
    struct Group {
        low: IVec3,
        key: u32,
        high: IVec3,
        next: u32,
        level: u32,
        _padding: [u32; 3],
    }
    struct Link {
        group: u32,
        next: u32,
    }
    struct Query {
        origin: IVec3,
        range: f32,
        direction: Vec3,
        radius: f32,
        rotation: Quat,
        size: Vec3,
        core: u32,
        collider_set: u32,
        layers: u32,
        ignored: u32,
        _padding: u32,
    }
    struct Finding {
        point: Vec3,
        distance: f32,
        normal: Vec3,
        kind: u32,
        query: u32,
        ragdoll: u32,
        body: u32,
        part: u32,
    }
    struct TreePass {
        ragdoll_count: u32,
        leaves: u32,
        span: u32,
    }
    struct ShotHit {
        point: IVec3,
        ragdoll: u32,
        impulse: Vec3,
        body: u32,
        damage: f32,
        step: u32,
        _padding: [u32; 2],
    }
    struct Job {
        gravity: Vec3,
        h: f32,
        dt: f32,
        inverse_h: f32,
        friction: f32,
        has_ground: u32,
        turns: u32,
        sweeps: u32,
        step: u32,
        row_length: u32,
        workgroups: u32,
        cell_mask: u32,
        finest_cell: u32,
        final_pools: u32,
        since_mark: f32,
        two: u32,
        rule_count: u32,
        fired_words: u32,
        wakes_all: u32,
        most_groups: u32,
        first_shot: u32,
        shot_count: u32,
    }
    struct Viewpoint {
        nearest: IVec3,
        row_length: u32,
        beyond: Vec3,
        lanes: u32,
    }
    struct Page {
        first_workgroup: u32,
        workgroups: u32,
        index: u32,
        pool: u32,
        first_ragdoll: u32,
        ragdolls: u32,
    }
    struct Status {
        full: u32,
        groups: u32,
        levels: u32,
        links: u32,
        neighbours: u32,
        dropped: u32,
        unfinished: u32,
        logged: u32,
        pairs: [u32; MAX_PAGES as usize],
        manifolds: [u32; MAX_PAGES as usize],
    }
    struct Histogram {
        largest: u32,
        bins: [u32; BINS as usize],
    }
    struct Tally {
        sums: [u32; SUMS as usize],
        height_carry: u32,
        histograms: [Histogram; HISTOGRAMS as usize],
    }
}
