// How a whole ragdoll moves.
#import common/vector
#import sim/solver_state

struct RagdollMotion {
    // Of its mass, from its first body.
    centre: vec3f,
    velocity: vec3f,
    // Of any part.
    fastest: f32,
    // Joules a kilogram.
    energy: f32,
    // Some joint has a motor.
    is_powered: bool,
}

fn spin_energy(body: Body, shape: Shape, spin: vec3f) -> f32 {
    let own_spin = rotate(conjugate(body.rotation), spin) * body.scale;
    let inverses = shape.inverse_across + vec3f(shape.inverse_extra, shape.inverse_second, 0.0);
    return 0.5 * sum_of(select(vec3f(0.0), own_spin * own_spin / max(inverses, vec3f(1e-20)), inverses > vec3f(0.0)));
}

fn motion_of(first_lane: u32, body_count: u32) -> RagdollMotion {
    var sum: RagdollMotion;
    let root = bodies[first_lane].position;
    for (var index = first_lane; index < first_lane + body_count; index++) {
        let body = bodies[index];
        let share = templates[template_of(body.info)].mass_share;
        let shape = templates[template_of(body.info)].shape;
        let base = state_base(index / LANES - page.first_workgroup, index % LANES);
        let velocity = solver_state[slot(base, COLUMN_VELOCITY)].value;
        let spin = solver_state[slot(base, COLUMN_SPIN)].value;
        let at_ends = length(cross(spin, x_axis(body.rotation))) * shape.half_length * body.scale;
        sum.centre += share * offset(root, body.position);
        sum.is_powered |= has(body.info, POWERED);
        sum.velocity += share * velocity;
        sum.fastest = max(sum.fastest, length(velocity) + at_ends);
        sum.energy += share * (0.5 * length_squared(velocity) + spin_energy(body, shape, spin));
    }
    return sum;
}
