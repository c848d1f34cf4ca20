// Corrects the pose that `animate` has found for each agent: for its feet and hands, or for where physics has left its
// bodies. One invocation is one ragdoll.
#import common/ragdoll
#import sim/overflow
#import sim/truncated_loops
#import sim/agents/feet
#import sim/agents/hands
#import sim/agents/rising

var<storage, read> ragdolls: array<Ragdoll>;

// In seconds; 0 while it is planted.
fn wait_for_foot(walker: Walker, id: u32, leg: u32) -> f32 {
    if has(agent.flags, STAGGERS) {
        let is_swinging = agent.footwork.swing > 0.0 && agent.footwork.swinging == leg;
        return select(0.0, 0.3 * (1.01 - agent.footwork.swing) * pace_factor(agent), is_swinging);
    }
    let is_fading_in = ragdolls[id].blend < 0.5 && ragdolls[id].blend_rate > 0.0;
    var playback = ragdolls[id].playing;
    if is_fading_in {
        playback = ragdolls[id].fading;
    }
    let motion = motion_of(walker, playback.number);
    // The feet of a clip that is out of step with the agent have to slide.
    let is_in_step = has(agent.flags, FOLLOWS_SPEED)
        || (all(motion.stride == vec2f(0.0)) && length(agent.velocity.xz) < 0.1 * pace_factor(agent));
    let wait = time_to_plant(motion, leg, playback.time) / max(playback.speed, 1e-3);
    return select(1.0, wait, is_in_step && !has(ragdolls[id].flags, AIRBORNE));
}

// A slow walk is blended with standing, and its stride is then changed about the place where a foot stands. About any
// other, the foot would be left out of place each time it stopped, and have to step again.
fn middle_of_stride(walker: Walker, id: u32, leg: u32) -> vec2f {
    let faded = motion_of(walker, ragdolls[id].fading.number);
    let standing = 1.0 - smoothstep(WALK_WEIGHTS.x, 1.0, smoothstep(0.0, 1.0, ragdolls[id].blend));
    return stance_of(faded, leg) * select(0.0, standing, all(faded.stride == vec2f(0.0)));
}

fn place_each_limb(walker: Walker, id: u32) {
    let forward = turned_by(unit_or_zero(motion_of(walker, ragdolls[id].playing.number).stride), agent.heading);
    let base = rotate(ragdolls[id].rotation, walker.base * agent.scale);
    let upright = turning_about(base, conjugate(tilt_along(agent, walker.forward)));
    var hangs = false;
    agent.footwork.planted = 0u;
    for (var index = 0u; index < walker.limb_count; index++) {
        let limb = limb_of(walker, index);
        if !is_placed(limb.upper) || !is_placed(limb.lower) {
            continue;
        }
        if limb.is_leg != 0u {
            let stride = Stride(wait_for_foot(walker, id, index), forward, middle_of_stride(walker, id, index), index);
            place_foot(walker, limb, stride, base, upright, ragdolls[id].seed);
        } else {
            hangs |= place_hand(limb);
        }
    }
    let enough = select(STEPPING_OFFSETS.y, STEPPING_OFFSETS.x, has(agent.flags, MUST_STEP));
    agent.flags = with_bits(agent.flags, MUST_STEP, footing.longest_offset > enough && !has(agent.flags, STAGGERS));
    agent.flags = with_bits(agent.flags, HANGS, hangs) | FEET_PLACED;
}

// On stairs every foot may be on a higher tread than the agent's axis. This rise, against the easing in
// `follow_ground`, settles its level on that tread, so that it does not stand in a crouch.
fn rise_to_feet() -> f32 {
    let above = select(0.0, footing.lowest_ground, footing.lowest_ground < 1.5 * agent.step_height);
    let easing = min(job.dt / (LEVELLING_TIME * pace_factor(agent)), 0.5);
    return max(above - max(agent.floor_velocity.y, 0.0) * job.dt, 0.0) * easing / (1.0 - easing);
}

@compute @workgroup_size(64)
fn main(@builtin(workgroup_id) workgroup: vec3u, @builtin(local_invocation_index) local: u32) {
    let id = ragdoll_in(page, workgroup, local);
    if has_overflowed() || id == NONE || !has(agents[id].flags, AGENT_ACTIVE) {
        return;
    }
    agent = agents[id];
    owner = ragdolls[id].position;
    footing = Footing(UNLIMITED, UNLIMITED, 0.0, false);
    let walker = walker_at(agent.walker);
    if is_getting_up(agent) {
        blend_from_physics();
    } else {
        place_each_limb(walker, id);
    }
    agents[id].flags = with_bits(agent.flags, HAS_FOOTHOLD, footing.has_foothold);
    agents[id].level = agent.level + rise_to_feet();
    agents[id].highest_level = footing.highest_level;
    agents[id].blend_left = agent.blend_left;
    agents[id].footwork = agent.footwork;
    agents[id].slid = agent.slid;
    agents[id].planted_for = agent.planted_for;
    report_truncated_loops();
}
