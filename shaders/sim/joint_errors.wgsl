// How far a joint is from what its settings allow.
#import sim/joint_geometry

// How far a joint is beyond a limit, unless that is a soft one.
fn hard_excess(limited: Coordinate, response: Response) -> f32 {
    return select(excess(limited.room), 0.0, response.is_soft != 0u && limited.half_range > 0.0);
}

// The angles past the limits of the twist and the two swings, and the gap.
fn joint_errors(joint: JointTemplate, parent: Body, child: Body) -> vec4f {
    let geometry = joint_geometry(joint, parent, child);
    var gap = geometry.gap;
    if SLIDING {
        let is_soft = vec3<bool>(joint.linear_response.is_soft != 0u) & (joint.linear_range > vec3f(0.0));
        let beyond = abs(gap * to_matrix(geometry.parent_frame)) - joint.linear_range * child.scale;
        gap = select(max(beyond, vec3f(0.0)), vec3f(0.0), is_soft);
    }
    let angles = vec3f(
        hard_excess(geometry.twist, joint.twist_response),
        hard_excess(geometry.swing[0], joint.swing_response),
        hard_excess(geometry.swing[1], joint.swing_response),
    );
    return vec4f(select(angles, vec3f(0.0), ignores_limits(joint, child.info)), length(gap));
}

// As the figures have them.
fn gap_and_angle(errors: vec4f) -> vec2f {
    return vec2f(errors.w, max(errors.x, length(errors.yz)));
}
