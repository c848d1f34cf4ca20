// Brings an agent's bodies from where physics has left them to its clip.
#import sim/agents/two_bone

// A knee, an elbow, an ankle or a hand is kept this share of its height above the ground.
const LIMB_CLEARANCE = 0.02;

fn mass_frame(lane: u32) -> Pose {
    let kind = template_of(bodies[agent.first_lane + lane].info);
    return Pose(templates[kind].frame_position * agent.scale, templates[kind].frame_rotation);
}

fn bone_pose(lane: u32, body: Pose) -> Pose {
    return composed(body, inverted(mass_frame(lane)));
}

// A bone's pose from the one above, a share of the way from what it is to what the clip has.
fn blended_link(lane: u32, above: u32, share: f32) -> Pose {
    var now = bone_pose(lane, present_pose(lane));
    var wanted = bone_pose(lane, goal_of(lane));
    if above != NONE {
        now = composed(inverted(bone_pose(above, present_pose(above))), now);
        wanted = composed(inverted(bone_pose(above, goal_of(above))), wanted);
    } else {
        now.position += (agent.velocity + agent.floor_velocity) * job.dt;
    }
    return Pose(mix(now.position, wanted.position, share), slerp(now.rotation, wanted.rotation, share));
}

// Changes the goals joint by joint, so that no joint opens on the way.
fn blend_from_physics() {
    let left = max(agent.blend_left - job.dt, 0.0);
    let remains = smoothstep(vec2f(0.0), vec2f(agent.blend_time), vec2f(left, agent.blend_left));
    let share = 1.0 - remains.x / max(remains.y, 1e-12);
    let first_kind = template_of(bodies[agent.first_lane].info);
    let count = select(0u, templates[first_kind].body_count, agent.blend_left > 0.0);
    for (var lane = 0u; lane < count; lane++) {
        var pose = mass_frame(lane);
        for (var link = lane; link != NONE;) {
            let above = templates[first_kind + link].bone_parent;
            pose = composed(blended_link(link, above, share), pose);
            link = above;
        }
        aim_at(lane, pose);
    }
    // Only now are the clip's goals done with.
    for (var lane = 0u; lane < count; lane++) {
        let now = present_pose(lane);
        let body = bodies[agent.first_lane + lane];
        store_goal(base_of(lane), Pose(now.position + body.velocity * job.dt, turn(now.rotation, body.spin * job.dt)));
    }
    agent.blend_left = left;
}

// The least turn about a joint that brings a point up to a plane: a normal, and a height along it.
fn raising(joint: vec3f, point: vec3f, plane: vec4f) -> Pose {
    let arm = point - joint;
    let rise = dot(arm, plane.xyz);
    let wanted = clamp(plane.w - dot(joint, plane.xyz), rise, max(0.9 * length(arm), rise));
    let level = arm - rise * plane.xyz;
    let reach = sqrt(max(dot(arm, arm) - wanted * wanted, 0.0));
    return turning_about(joint, shortest_arc(arm, level * (reach / max(length(level), 1e-9)) + wanted * plane.xyz));
}

// The shortest way from one pose to another may be through the ground.
fn keep_limbs_above_ground(walker: Walker, owner_rotation: vec4f) {
    let up = rotate(owner_rotation, vec3f(0.0, 1.0, 0.0));
    let plane = vec4f(up, walker.base.y * agent.scale + LIMB_CLEARANCE * agent.height);
    for (var index = 0u; index < walker.limb_count; index++) {
        let limb = limb_of(walker, index);
        let chain = chain_of(limb);
        let upper = raising(chain.hip, chain.knee, plane);
        let end = select(goal_of(limb.end).position, chain.ankle, limb.is_leg != 0u && limb.end != limb.lower);
        let lower = composed(raising(point_of(upper, chain.knee), point_of(upper, end), plane), upper);
        correct_limb(limb, upper, lower, lower);
    }
}
