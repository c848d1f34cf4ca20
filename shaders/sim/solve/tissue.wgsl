// The passive torques of a joint's tissue and tendon. They are soft, so they are worked out once in a substep and are no
// rows of their own.
#import sim/joint_geometry
#import sim/job

// A passive spring is never stiffer than this (ω h)², which keeps it stable.
const STIFFEST_TISSUE = 0.5;
// Stretched tissue adds this share of its torque to the joint's friction, so it gives back less than it took.
const HYSTERESIS = 0.3;

// Zero up to half way from the rest pose to the limit, and `torque` there.
fn resistance(limited: Coordinate, torque: f32, stiffest: f32) -> vec3f {
    let turned = abs(limited.from_rest);
    let span = max(turned + select(-limited.room.x, limited.room.y, limited.from_rest > 0.0), 0.0);
    let share = saturate(2.0 * turned / max(span, 1e-3) - 1.0);
    return limited.axis * (-sign(limited.from_rest) * share * share * min(torque, 0.25 * stiffest * span));
}

// `bend` is how far the next joint has turned from rest.
fn tendon_torque(kind: JointTemplate, geometry: JointGeometry, bend: f32, factor: f32, stiffest: f32) -> vec3f {
    let reach = length(kind.tendon_reach);
    let way = kind.tendon_reach / max(reach, 1e-6);
    let stretch = max(dot(geometry.from_rest, way) - reach - kind.tendon_ratio * bend, 0.0);
    return rotate(geometry.parent_frame, way) * (-stretch * min(kind.tendon_stiffness * factor, stiffest));
}

// On the child, in one substep. `factor` scales the template's torques, `response` is at least the relative spin from a
// unit moment, and `bend` is negative where there is no tendon.
fn passive_impulse(kind: JointTemplate, geometry: JointGeometry, bend: f32, factor: f32, response: f32) -> vec3f {
    let stiffest = STIFFEST_TISSUE * job.inverse_h * job.inverse_h / max(response, 1e-20);
    let torque = kind.resistance * factor;
    return job.h * (resistance(geometry.twist, torque, stiffest)
        + resistance(geometry.swing[0], torque, stiffest)
        + resistance(geometry.swing[1], torque, stiffest)
        + tendon_torque(kind, geometry, bend, select(factor, 0.0, bend < 0.0), stiffest));
}
