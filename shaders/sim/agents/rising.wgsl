// Brings an agent's bodies from where physics has left them to its clip.
#import sim/agents/posing

fn mass_frame(lane: u32) -> Pose {
    let kind = template_at(lane);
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
    let first_kind = template_at(0u);
    let count = select(0u, templates[first_kind].body_count, agent.blend_left > 0.0);
    for (var lane = 0u; lane < count; lane++) {
        var pose = mass_frame(lane);
        for (var link = lane; link != NONE;) {
            let above = templates[first_kind + link].bone_parent;
            pose = composed(blended_link(link, above, share), pose);
            link = above;
        }
        aim_at(lane, pose);
        if has(load_factors(base_of(lane)).flags, COMPLIANT) {
            // `animate` has set its motor's target to get all the way in this step.
            solver_state[slot(base_of(lane), COLUMN_MOTOR + 1u)].value *= share;
        }
    }
    agent.blend_left = left;
}
