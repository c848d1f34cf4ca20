// Where `animate`, and then `place_limbs`, wants each of an agent's bodies: from its owner and in the world's axes.
#import sim/solver_state
#import common/pose

fn store_goal(base: u32, goal: Pose) {
    solver_state[slot(base, COLUMN_GOAL)].value = goal.position;
    store_rotation(slot(base, COLUMN_GOAL + 1u), goal.rotation);
}

fn load_goal(base: u32) -> Pose {
    return Pose(solver_state[slot(base, COLUMN_GOAL)].value, load_rotation(slot(base, COLUMN_GOAL + 1u)));
}

// Whether a body follows its goal, exactly or by its motor.
fn follows_goal(info: u32, base: u32) -> bool {
    return has(info, CONTROLLED) || has(load_factors(base).flags, COMPLIANT);
}
