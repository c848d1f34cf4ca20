// Looks over the bodies round each agent, for its next step: what is about to strike it, what stands in its way, and
// what it or a foot is over. For one that is down, it finds whether there is room to get up.
// One invocation is one ragdoll.
#import sim/solver_state
#import sim/overflow
#import sim/truncated_loops
#import sim/agents/agent
#import sim/agents/goals
#import sim/agents/probe
#import sim/broad/box

var<storage, read> bodies: array<Body>;
var<storage, read> templates: array<Template>;
var<storage, read> boxes: array<PackedBox>;
var<storage, read> neighbours: array<PackedBox>;

// A prop with less than this share of its mass is kicked aside, and so is a body that is faster than this, in m/s.
const LIGHT_SHARE = 0.12;
const FIRM_SPEED = 2.5;
// A body that strikes it has so many times its own mass behind it, up to its ragdoll's.
const MASS_BEHIND = 3.0;
// A foot's width is this share of its radius.
const FOOT_SHARE = 0.22;
const MAX_DROPS = 6u;
// In m/s: a foot that is over one who is down, and this fast, tramples it.
const TREADING_SPEED = 0.5;
// In radii: how far one who stands idle keeps from one who is waiting to get up.
const RISING_ROOM = 3.0;
// In m/s: how fast it gets there.
const MAKING_ROOM_SPEED = 0.2;

// What it looks for, in order. Each leg follows.
const BLOW = 0u;
const WALL = 1u;
const FLOOR = 2u;
const FIRST_FOOT = 3u;

var<private> agent: Agent;
var<private> own_velocity: vec3f;
var<private> obstacles: array<Obstacle, MAX_OBSTACLES>;
// The lane of each thigh.
var<private> legs: array<u32, MAX_LEGS>;
var<private> leg_count: u32;
// The bodies in hand are of one who is getting up. They are walked round, however low they are.
var<private> is_at_riser: bool;

// A body that has been found, and what it is to the agent.
struct Sighting {
    body: Body,
    place: vec3f,
    // The prop that it is, if that can be pushed; or NONE.
    prop: u32,
    // UNLIMITED if nothing moves it.
    mass: f32,
    is_prop: bool,
}

fn base_of(lane: u32) -> u32 {
    return base_in_page(agent.first_lane + lane - page.first_workgroup * LANES);
}

fn ragdoll_at(lane: u32) -> u32 {
    var low = 0u;
    for (var high = arrayLength(&agents); low + 1u < high;) {
        let middle = (low + high) / 2u;
        if agents[middle].first_lane <= lane {
            low = middle;
        } else {
            high = middle;
        }
    }
    return low;
}

// Whether the ragdoll with this root is low, and has a flag. It must be one that this kernel does not change.
fn is_low_and(root: u32, flag: u32) -> bool {
    let is_low = offset(agent.position, bodies[root].position).y < 0.45 * agent.height;
    return is_low && has(agents[ragdoll_at(root)].flags, flag);
}

fn find_legs() {
    let kind = template_of(bodies[agent.first_lane].info);
    for (var lane = 0u; lane < templates[kind].body_count && has(agent.flags, FEET_PLACED); lane++) {
        let info = bodies[agent.first_lane + lane].info;
        if has(templates[kind + lane].flags, STARTS_LEG) && follows_goal(info, base_of(lane)) {
            legs[leg_count] = lane;
            leg_count++;
            solver_state[slot(base_of(lane), COLUMN_LIMB)].word = bitcast<u32>(-UNLIMITED);
        }
    }
    agent.flags |= NEAR_BODIES;
}

fn upright(low: f32, high: f32, radius: f32) -> Probe {
    return Probe(vec3f(0.0, 0.5 * (low + high), 0.0), vec3f(0.0, 0.5 * max(high - low, 0.0), 0.0), radius);
}

fn lowest_wall() -> f32 {
    return select(agent.step_height, 0.0, is_at_riser);
}

// Those for the floor and the feet start with their undersides a step up, and are dropped from there.
fn probe_for(purpose: u32) -> Probe {
    let foot = FOOT_SHARE * agent.radius;
    if purpose == BLOW {
        return upright(agent.radius, agent.height - agent.radius, agent.radius);
    }
    if purpose == WALL {
        return upright(lowest_wall(), 0.9 * agent.height, 0.1 * foot);
    }
    if purpose == FLOOR {
        return upright(agent.step_height + foot, agent.step_height + foot, foot);
    }
    let print = load_rotation(slot(base_of(legs[purpose - FIRST_FOOT]), COLUMN_GOAL + 1u));
    let half = 0.5 * (print.zw - print.xy);
    let shorter = shortened(half, max(length(half) - 0.5 * foot, 0.0));
    return Probe(lifted(print.xy + half, 1.2 * agent.step_height + foot), lifted(shorter, 0.0), foot);
}

fn velocity_of(seen: Sighting, point: vec3f) -> vec3f {
    return seen.body.velocity + cross(seen.body.spin, point - seen.place);
}

// It looks two steps ahead, since it is handed over in the next.
fn note_blow(seen: Sighting, near: Proximity) {
    let theirs = dot(velocity_of(seen, vec3f(0.0, clamp(seen.place.y, 0.0, agent.height), 0.0)), near.normal);
    let closing = theirs - dot(own_velocity, near.normal);
    let gain = min(closing, theirs) * seen.mass / (seen.mass + agent.mass);
    if near.gap < 2.0 * closing * job.dt && gain > TOPPLING_SPEED * pace_factor(agent) {
        agent.flags |= OVERCOME;
    }
}

fn keep_obstacle(found: Obstacle) {
    var place = 0u;
    for (var index = 1u; index < MAX_OBSTACLES; index++) {
        place = select(place, index, obstacles[index].gap > obstacles[place].gap);
    }
    for (var index = 0u; index < MAX_OBSTACLES; index++) {
        place = select(place, index, dot(obstacles[index].normal, found.normal) > 0.95);
    }
    if found.gap < obstacles[place].gap {
        obstacles[place] = found;
    }
}

fn note_wall(seen: Sighting, row: u32, near: Proximity) {
    let top = extent_of(seen.body, seen.place, row, vec3f(0.0, 1.0, 0.0));
    if top < lowest_wall() || abs(near.normal.y) > WALKABLE || near.gap > 4.0 * agent.radius {
        return;
    }
    let normal = unit_or_zero(near.normal.xz);
    let along = lifted(left_of(normal), 0.0);
    let ends = vec2f(extent_of(seen.body, seen.place, row, along), extent_of(seen.body, seen.place, row, -along));
    let touch = lifted(-normal * near.gap, agent.step_height);
    let speed = select(0.0, dot(velocity_of(seen, touch).xz, normal), seen.is_prop);
    let way_round = select(-max(ends.y, 1e-3), max(ends.x, 1e-3), ends.x < ends.y);
    // One who is falling or getting up bars its way, but is too weak to shove it.
    let shoves = seen.is_prop || (seen.mass == UNLIMITED && !is_at_riser);
    let gap = max(near.gap - PROP_SHARE * agent.radius, select(0.0, -UNLIMITED, shoves));
    keep_obstacle(Obstacle(normal, gap, speed, seen.prop, way_round));
}

// `height` is from the agent's feet.
fn note_support(seen: Sighting, purpose: u32, height: f32) {
    let level = foot_height(agent) + height;
    if purpose > FLOOR {
        let at = slot(base_of(legs[purpose - FIRST_FOOT]), COLUMN_LIMB);
        solver_state[at].word = bitcast<u32>(max(bitcast<f32>(solver_state[at].word), level));
    } else if level > agent.floor_height {
        // A crate that is stood on only trembles.
        let carries = seen.is_prop && seen.mass > 2.0 * agent.mass;
        agent.floor_height = level;
        agent.floor_velocity = select(vec3f(0.0), velocity_of(seen, vec3f(0.0, height, 0.0)), carries);
        agent.floor_spin = select(0.0, seen.body.spin.y, carries);
    }
}

// One loop makes every test, so that the code for a distance is there once.
fn visit_collider(seen: Sighting, row: u32, first: u32, end: u32) {
    var drop = 0.0;
    var drops = 0u;
    for (var purpose = first; purpose < end;) {
        var probe = probe_for(purpose);
        probe.centre.y -= drop;
        let near = proximity(probe, seen.body, seen.place, row, 2.0 * agent.height);
        let has_landed = near.gap < 0.004 * agent.height;
        if purpose == BLOW {
            note_blow(seen, near);
        } else if purpose == WALL {
            note_wall(seen, row, near);
        } else if has_landed && near.normal.y > 0.3 && (drops > 0u || near.gap > -probe.radius) {
            note_support(seen, purpose, probe.centre.y - probe.radius - near.gap / near.normal.y);
        }
        drop += near.gap / max(near.normal.y, 1e-3);
        drops++;
        if purpose < FLOOR || has_landed || drops == MAX_DROPS || drop > agent.step_height + 0.5 * agent.height {
            purpose++;
            drop = 0.0;
            drops = 0u;
        }
    }
}

fn visit_body(index: u32, body: Body, place: vec3f) {
    let kind = template_of(body.info);
    let is_prop = has(templates[kind].shape.flags, UNJOINTED);
    let is_fixed = templates[kind].inverse_mass == 0.0 || has(body.info, CONTROLLED);
    var seen = Sighting(body, place, NONE, UNLIMITED, is_prop);
    if !is_fixed {
        let owner = ragdoll_at(index);
        seen.prop = select(NONE, owner, has(templates[kind].shape.flags, SINGLE_BODY));
        seen.mass = agents[owner].mass * min(select(MASS_BEHIND, 1.0, is_prop) * templates[kind].mass_share, 1.0);
    }
    let speed = length(body.velocity) + tip_speed(body, templates[kind].shape);
    let pace = pace_factor(agent);
    let may_strike = speed > TOPPLING_SPEED * pace && (is_prop || !is_fixed);
    let is_still = is_fixed || length(body.velocity) < FIRM_SPEED * pace;
    let is_firm = select(is_still, seen.mass > LIGHT_SHARE * agent.mass, is_prop);
    if is_firm && !has(agent.flags, NEAR_BODIES) {
        find_legs();
    }
    // A limb that sticks up from the fallen is brushed aside.
    let is_wall = is_prop || is_fixed || templates[kind].segment == TRUNK;
    let first = select(select(FLOOR, WALL, is_wall), BLOW, may_strike);
    let end = select(select(WALL, FIRST_FOOT + leg_count, is_firm), FLOOR, is_at_riser);
    let rows = select(vec2u(0u, 1u), templates[kind].volume.colliders, !is_one_capsule(templates[kind].shape));
    for (var row = rows.x; row < rows.y; row += COLLIDER_ROWS) {
        visit_collider(seen, row, first, end);
    }
}

// Whether a body is over one who is lying, stands where it would, or is of another who is getting up beside it.
fn takes_room(body: Body, place: vec3f) -> bool {
    let is_low_trunk = templates[template_of(body.info)].segment <= HEAD && place.y < 0.35 * agent.height;
    if is_agent(body.info) && is_low_trunk && length(place.xz) < 0.6 * agent.height {
        return true;
    }
    let column = Capsule(vec3f(0.0, 1.0, 0.0), 0.25 * agent.height, agent.radius);
    let theirs = capsule_of(body, templates[template_of(body.info)].shape);
    let is_above = place.y > 0.5 * agent.radius && is_one_capsule(templates[template_of(body.info)].shape);
    return is_above && capsule_gap(column, theirs, place - vec3f(0.0, column.half_length, 0.0)) < 0.0;
}

// For one who is waiting to get up. `away` is from its root.
fn make_room(away: vec2f) {
    let gap = max(length(away) - RISING_ROOM * agent.radius, -MAKING_ROOM_SPEED * job.dt);
    keep_obstacle(Obstacle(unit_or_zero(away), gap, 0.0, NONE, UNLIMITED));
}

fn search_group(key: u32, centre: vec3i, is_of_agent: bool) {
    let reach = 0.6 * agent.height;
    let first = first_body_of(key);
    for (var index = first; index < first + body_count_of(key); index++) {
        let body = bodies[index];
        let kind = template_of(body.info);
        let place = offset(centre, body.position);
        let extent = (templates[kind].shape.half_length + templates[kind].shape.radius) * body.scale;
        let is_near = length(place.xz) < reach + extent + 2.0 * length(body.velocity) * job.dt;
        if !is_near || !has(body.info, SOLID) || !filters_meet(agent.layers, filter_of(body)) {
            continue;
        }
        if has(agent.flags, AGENT_ACTIVE) {
            visit_body(index, body, place);
        } else if takes_room(body, place) {
            let treads = is_of_agent && templates[kind].segment == FOOT && length(body.velocity) > TREADING_SPEED;
            agent.flags = (agent.flags & ~HAS_ROOM) | select(0u, TRAMPLED, treads);
        }
    }
}

@compute @workgroup_size(64)
fn main(@builtin(workgroup_id) workgroup: vec3u, @builtin(local_invocation_index) local: u32) {
    let id = ragdoll_in(page, workgroup, local);
    if has_overflowed() || id == NONE || !has(agents[id].flags, AGENT_ACTIVE | AGENT_DOWN) {
        return;
    }
    agent = agents[id];
    agent.flags = (agent.flags & ~(NEAR_BODIES | JUST_STOOD | TRAMPLED)) | HAS_ROOM;
    own_velocity = agent.velocity + agent.floor_velocity;
    agent.floor_height = -UNLIMITED;
    // One who has fallen on a platform goes on with it.
    agent.floor_velocity = select(vec3f(0.0), agent.floor_velocity, has(agent.flags, AGENT_DOWN));
    agent.floor_spin = 0.0;
    for (var index = 0u; index < MAX_OBSTACLES; index++) {
        obstacles[index] = Obstacle(vec2f(0.0), UNLIMITED, 0.0, NONE, 0.0);
    }
    let root = bodies[agent.first_lane];
    let is_active = has(agent.flags, AGENT_ACTIVE);
    let group = boxes[agent.first_lane].word;
    let list = select(vec2u(0u), neighbours[select(0u, group, group != NONE)].sides.xy, group != NONE);
    for (var entry = list.x; entry < list.y; entry++) {
        let key = neighbours[entry].word;
        let first = first_body_of(key);
        let their_root = first - templates[template_of(bodies[first].info)].index;
        if their_root == agent.first_lane {
            continue;
        }
        let meets_agent = is_active && is_agent(bodies[their_root].info);
        is_at_riser = meets_agent && is_low_and(their_root, RISING);
        if !meets_agent || is_at_riser {
            search_group(key, select(root.position, agent.position, is_active), is_agent(bodies[their_root].info));
        }
        if is_active && !meets_agent && has(agent.flags, IDLES) && is_low_and(their_root, AGENT_DOWN) {
            make_room(offset(bodies[their_root].position, agent.position).xz);
        }
    }
    agents[id].flags = agent.flags;
    agents[id].floor_height = agent.floor_height;
    agents[id].floor_velocity = agent.floor_velocity;
    agents[id].floor_spin = agent.floor_spin;
    agents[id].obstacles = obstacles;
    report_truncated_loops();
}
