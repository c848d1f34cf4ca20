// Answers what an agent's bodies have met and could not push aside. A limb is compliant until it is free again, a
// push on the trunk backs the whole agent away, and one who is caught fast falls.
// One invocation is one ragdoll.
#import sim/joint_geometry
#import sim/agents/agent
#import sim/agents/compliance
#import sim/agents/goals

// Lengths are in metres.
struct Compliance {
    // What it may yield by before it is compliant, and how far from its goals a touch must have it to keep it so.
    most_yield: f32,
    hindrance: f32,
    // Its strength while it is kept so, and the seconds in which that then grows by a factor of e.
    strength: f32,
    recovery_time: f32,
}

// A leg is firmer, since it is always touching what it stands on and is to stay put there.
const OF_ARM = Compliance(0.004, 0.0, 0.2, 0.3);
const OF_LEG = Compliance(0.02, 0.04, 0.8, 0.08);
const OF_TRUNK = Compliance(0.01, 0.02, 0.5, 0.15);
const RISING_RECOVERY_TIME = 0.15;
// The upper body of one who staggers stays simulated, at this strength.
const STAGGERING_STRENGTH = 0.5;
// At full strength a limb is controlled again once it is this near its goals; and at the most strength, in any case.
const NEAR_GOAL = 0.02;
const MOST_STRENGTH = 8.0;
// It is caught when a leg is held this far from its goals, or a riser's trunk yields this share of the most.
const CAUGHT_DISTANCE = 0.45;
const CAUGHT_SHARE = 0.9;
// Of the most that a body yields: see `is_touched`.
const BRUSHING_SHARE = 0.6;
// A joint that is open by less does not pull on the trunk.
const SLACK = 0.003;
// Seconds in which it moves out by what its trunk has yielded or is pulled, and the most m/s.
const BACKING_TIME = 0.05;
const BACKING_SPEED = 1.0;
// In m/s², on its feet and getting up. More would count as crushing those behind it.
const BACKING_ACCELERATIONS = vec2f(3.0, 15.0);

var<private> agent: Agent;

// The most of any of a limb's bodies, for a person of HUMAN_SIZE.
struct Strain {
    is_touched: bool,
    yielded: f32,
    from_goal: f32,
    // It holds something that may meet another agent or the ground. A blade goes too far in a step to wait for that.
    is_wary: bool,
}

// A toe often meets the riser of a stair, so a foot heeds only a wall that has it well out of its way. The root of one
// who is getting up heeds the ground too.
fn is_touched(lane: u32) -> bool {
    let yielded = solver_state[slot(base_of(lane), COLUMN_YIELD)];
    let is_brushed = templates[template_at(lane)].segment == FOOT
        && length(yielded.value) < BRUSHING_SHARE * MAX_YIELD * agent.scale;
    return has(yielded.word, TOUCHES_BODY | select(TOUCHES_WALL, 0u, is_brushed)) || (lane == 0u && is_getting_up(agent));
}

fn is_held(lane: u32) -> bool {
    let kind = template_at(lane);
    return templates[kind].segment == ACCESSORY && templates[template_at(templates[kind].joint.parent)].segment == LIMB;
}

fn may_strike_with_held() -> bool {
    let flags = agents[my_id].flags;
    return has(flags, NEAR_AGENT) || (has(flags, REACTS) && !is_relaxed(agents[my_id].posture));
}

fn yield_of(lane: u32) -> vec3f {
    return select(vec3f(0.0), solver_state[slot(base_of(lane), COLUMN_YIELD)].value, is_touched(lane));
}

// How far a compliant limb that is held back has pulled its joint open, beyond what a clip may.
fn pull_of(limb: u32) -> vec3f {
    let joint = templates[template_at(limb)].joint;
    let gap = joint_geometry(joint, bodies[me.first_lane + joint.parent], bodies[me.first_lane + limb]).gap;
    let allowed = load_allowances(base_of(limb), load_factors(base_of(limb)).flags).w + SLACK * length_factor(agent);
    return select(vec3f(0.0), gap - clamp_length(gap, allowed), is_compliant(limb));
}

fn strain_of(limb: u32) -> Strain {
    var strain: Strain;
    for (var lane = 1u; lane < my_bodies; lane++) {
        if limb_at(lane) == limb {
            let place = offset(me.position, bodies[me.first_lane + lane].position);
            strain.is_touched |= is_touched(lane);
            strain.is_wary |= may_strike_with_held() && is_held(lane);
            strain.yielded = max(strain.yielded, length(yield_of(lane)));
            strain.from_goal = max(strain.from_goal, distance(place, load_goal(base_of(lane)).position));
        }
    }
    strain.yielded /= length_factor(agent);
    strain.from_goal /= length_factor(agent);
    return strain;
}

// For a limb that is compliant already.
fn next_strength(limb: u32, compliance: Compliance, strain: Strain) -> f32 {
    if is_getting_up(agent) {
        return min(motor_strength(limb) * exp(job.dt / RISING_RECOVERY_TIME), 1.0);
    }
    let sways = has(agent.flags, STAGGERS) && templates[template_at(limb)].segment != THIGH;
    if sways && motor_strength(limb) >= STAGGERING_STRENGTH && !strain.is_touched {
        return STAGGERING_STRENGTH;
    }
    let is_hindered = strain.is_wary || (strain.is_touched && strain.from_goal > compliance.hindrance);
    return select(motor_strength(limb) * exp(job.dt / compliance.recovery_time), compliance.strength, is_hindered);
}

fn update_limb(limb: u32) {
    let kind = template_at(limb);
    let is_leg = templates[kind].segment == THIGH;
    var compliance = OF_ARM;
    if is_leg {
        compliance = OF_LEG;
    } else if templates[kind].segment <= HEAD {
        compliance = OF_TRUNK;
    }
    let strain = strain_of(limb);
    // A hand that holds on stays: see `sim/agents/hands`.
    let grips = templates[kind].segment == LIMB && solver_state[slot(base_of(limb), COLUMN_LIMB)].word != 0u;
    let has_loose_base = is_compliant(templates[kind].joint.parent);
    let gives_way = has_loose_base || (!grips && (strain.is_wary || strain.yielded > compliance.most_yield));
    if !gives_way && !is_compliant(limb) {
        return;
    }
    let strength = select(compliance.strength, next_strength(limb, compliance, strain), is_compliant(limb));
    let has_recovered = strength > select(MOST_STRENGTH, 1.0, strain.from_goal < NEAR_GOAL);
    // A shot may have the trunk swaying.
    let has_firm_base = has(bodies[me.first_lane + templates[kind].joint.parent].info, CONTROLLED);
    for (var lane = 1u; lane < my_bodies; lane++) {
        if limb_at(lane) != limb {
            continue;
        }
        if has_recovered && has_firm_base {
            end_compliance(lane);
        } else if is_compliant(lane) {
            set_motor_strength(lane, select(strength, 1.0, has_recovered));
        } else {
            // Within its limits a leg cannot always follow its clip, nor an arm or a back get a sword or a large head
            // out of the way.
            make_compliant(lane, strength, has_loose_base || templates[template_at(lane)].segment != LIMB);
        }
    }
    if is_leg && strain.is_touched && strain.from_goal > CAUGHT_DISTANCE && !is_getting_up(agent) {
        agents[my_id].flags |= OVERCOME;
    }
}

// One who is getting up also rises over what it lies on.
fn back_away(way_out: vec3f) {
    let away = unit_or_zero(way_out.xz);
    let fastest = BACKING_SPEED * pace_factor(agent);
    let speed = min(length(way_out.xz) / BACKING_TIME, fastest);
    let most = select(BACKING_ACCELERATIONS.x, BACKING_ACCELERATIONS.y, is_getting_up(agent)) * job.dt;
    agents[my_id].velocity += lifted(away * clamp(speed - dot(agent.velocity.xz, away), 0.0, most), 0.0);
    if is_getting_up(agent) {
        let room = max(foot_height(agent) + agent.step_height - agent.level, 0.0);
        agents[my_id].level += clamp(way_out.y / BACKING_TIME * job.dt, 0.0, min(room, fastest * job.dt));
        // The ground is no trap, though a borrowed clip may put a stout character deep in it.
        let wedging = length(vec3f(way_out.xz, min(way_out.y, 0.0)));
        agents[my_id].flags |= select(0u, OVERCOME, wedging > CAUGHT_SHARE * MAX_YIELD * agent.scale);
    }
}

fn is_undisturbed() -> bool {
    let may_strike = may_strike_with_held();
    var bits = 0u;
    for (var lane = 0u; lane < my_bodies; lane++) {
        bits |= solver_state[slot(base_of(lane), COLUMN_YIELD)].word | u32(is_compliant(lane));
        bits |= u32(may_strike && is_held(lane));
    }
    return bits == 0u;
}

@compute @workgroup_size(64)
fn main(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) local: u32) {
    if !load_ragdoll(id, local, SLEEPS) || !has(agents[my_id].flags, AGENT_ACTIVE) || is_undisturbed() {
        return;
    }
    agent = agents[my_id];
    var way_out = vec3f(0.0);
    for (var lane = 0u; lane < my_bodies; lane++) {
        var way = select(vec3f(0.0), yield_of(lane), templates[template_at(lane)].segment <= HEAD);
        if lane > 0u && limb_at(lane) == lane {
            way += pull_of(lane);
            update_limb(lane);
        }
        way_out = select(way_out, way, length(way) > length(way_out));
    }
    back_away(way_out);
    forget_touches();
    report_truncated_loops();
}
