// Blends a ragdoll's velocities toward those of one rigid body with the same momentum and angular momentum.
#import sim/control/ragdoll_lanes
#import sim/solve/mass

fn arm_of(lane: u32) -> vec3f {
    return offset(bodies[me.first_lane].position, bodies[me.first_lane + lane].position);
}

// The inertia of a point mass of 1 kg at the end of an arm.
fn inertia_at(arm: vec3f) -> mat3x3f {
    return diagonal_matrix(vec3f(dot(arm, arm))) - mat3x3f(arm * arm.x, arm * arm.y, arm * arm.z);
}

fn make_rigid() {
    // All about the root body's centre.
    var mass = 0.0;
    var moment = vec3f(0.0);
    var momentum: Motion;
    var inertia: mat3x3f;
    var is_held = false;
    for (var lane = 0u; lane < my_bodies; lane++) {
        let body = bodies[me.first_lane + lane];
        let part = reciprocal_or_zero(body.inverse_mass);
        let own_inertia = invert_response(spin_response(mass_of(body, templates[template_of(body.info)].shape)));
        let arm = arm_of(lane);
        is_held = is_held || body.inverse_mass == 0.0;
        mass += part;
        moment += part * arm;
        momentum = add(momentum, impulse_at(arm, part * velocity_of(lane)));
        momentum.angular += own_inertia * spin_of(lane);
        inertia += own_inertia + inertia_at(arm) * part;
    }
    // With a body of infinite mass there is no momentum to keep.
    if is_held {
        return;
    }
    let centre = moment / mass;
    let spin =
        invert_response(inertia - inertia_at(centre) * mass) * (momentum.angular - cross(centre, momentum.linear));
    // The setting is the share that is blended in a sixtieth of a second.
    let share = 1.0 - pow(max(1.0 - me.rigidity, 1e-20), 60.0 * job.dt);
    for (var lane = 0u; lane < my_bodies; lane++) {
        let rigid = momentum.linear / mass + cross(spin, arm_of(lane) - centre);
        add_motion(lane, share * (rigid - velocity_of(lane)), share * (spin - spin_of(lane)));
    }
}
