// The passive torques of a joint's tissue and tendon. They are soft, so they are worked out once in a substep and are
// no rows of their own.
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

// The radians that fill a half of `turns_of`.
const TURN_RANGE = 8.0;

fn tendon_way(kind: JointTemplate) -> vec3f {
    return kind.tendon_reach / max(length(kind.tendon_reach), 1e-6);
}

// What other joints' tendons need of this one: 1 more than its whole turn from rest, and its turn along its own tendon.
// A word of 0 says that they are not known.
fn turns_of(kind: JointTemplate, geometry: JointGeometry) -> u32 {
    let turns = vec2f(1.0 + length(geometry.from_rest), dot(geometry.from_rest, tendon_way(kind)));
    return pack2x16snorm(turns / TURN_RANGE);
}

// `others` are the turns of the next joint and of the twin.
fn tendon_torque(kind: JointTemplate, geometry: JointGeometry, others: vec2u, factor: f32, stiffest: f32) -> vec3f {
    let own = dot(geometry.from_rest, tendon_way(kind));
    let bend = TURN_RANGE * unpack2x16snorm(others.x).x - 1.0;
    let stretch = max(own - length(kind.tendon_reach) - kind.tendon_ratio * bend, 0.0);
    var torque = select(0.0, stretch * min(kind.tendon_stiffness * factor, stiffest), others.x != 0u);
    if others.y != 0u {
        let apart = own - TURN_RANGE * unpack2x16snorm(others.y).y;
        let beyond = max(abs(apart) - kind.stride, 0.0);
        torque += sign(apart) * beyond * min(beyond * kind.stride_stiffness * factor, 0.5 * stiffest);
    }
    return rotate(geometry.parent_frame, tendon_way(kind)) * -torque;
}

// On the child, in one substep. `factor` scales the template's torques, and `response` is at least the relative spin
// from a unit moment.
fn passive_impulse(kind: JointTemplate, geometry: JointGeometry, others: vec2u, factor: f32, response: f32) -> vec3f {
    let stiffest = STIFFEST_TISSUE * job.inverse_h * job.inverse_h / max(response, 1e-20);
    let torque = kind.resistance * factor;
    return job.h * (resistance(geometry.twist, torque, stiffest)
        + resistance(geometry.swing[0], torque, stiffest)
        + resistance(geometry.swing[1], torque, stiffest)
        + tendon_torque(kind, geometry, others, factor, stiffest));
}
