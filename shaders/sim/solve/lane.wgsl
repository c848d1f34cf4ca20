// A lane, and what it knows of itself.
#import sim/template_rows
#import sim/solver_state
#import sim/solve/body_rows
#import sim/solve/mass

struct Lane {
    // In the page, or NONE for an invocation that is left over.
    listed: u32,
    // In `bodies`, in the workgroup, and in `solver_state`.
    index: u32,
    local: u32,
    base: u32,
    body: Body,
    shape: Shape,
    mass: Mass,
    factors: Factors,
}

fn body_of(listed: u32) -> u32 {
    return body_in_page(select(listed, 0u, listed == NONE));
}

// An invocation that is left over must still reach the barriers. It gets a lane that is not live.
fn lane_with(listed: u32, local: u32, loaded: Body) -> Lane {
    let base = base_in_page(select(listed, 0u, listed == NONE));
    var body = loaded;
    body.info = select(body.info, 0u, listed == NONE);
    let shape = shape_of(body);
    return Lane(listed, body_of(listed), local, base, body, shape, mass_of(body, shape), load_factors(base));
}

fn load_lane(listed: u32, local: u32) -> Lane {
    return lane_with(listed, local, load_body(body_of(listed)));
}

// Loads a lane again, which is cheaper than holding it in registers while the joints are solved: that leaves room for
// fewer waves. Adding `job.two - 2` keeps the compiler from seeing that it is the same one.
fn reload_lane(lane: Lane) -> Lane {
    let listed = lane.listed + job.two - 2u;
    if SWEPT {
        return load_lane(listed, lane.local);
    }
    return lane_with(listed, lane.local, load_pose(body_of(listed), lane.body.scale));
}
