// A body as four rows of 16 bytes, since not every driver joins the loads of a struct's fields. The kernel declares
// `bodies` as an array of them.
#import common/body

struct BodyRows {
    position_and_info: vec4i,
    rotation: vec4f,
    velocity_and_inverse_mass: vec4f,
    spin_and_scale: vec4f,
}

fn load_body(index: u32) -> Body {
    let rows = bodies[index];
    return Body(
        rows.position_and_info.xyz,
        u32(rows.position_and_info.w),
        rows.rotation,
        rows.velocity_and_inverse_mass.xyz,
        rows.velocity_and_inverse_mass.w,
        rows.spin_and_scale.xyz,
        rows.spin_and_scale.w,
    );
}

// The same without the motion. A ragdoll's bodies have one scale.
fn load_pose(index: u32, scale: f32) -> Body {
    let row = bodies[index].position_and_info;
    let inverse_mass = bodies[index].velocity_and_inverse_mass.w;
    return Body(row.xyz, u32(row.w), bodies[index].rotation, vec3f(0.0), inverse_mass, vec3f(0.0), scale);
}

fn rows_of(body: Body) -> BodyRows {
    return BodyRows(
        vec4i(body.position, i32(body.info)),
        body.rotation,
        vec4f(body.velocity, body.inverse_mass),
        vec4f(body.spin, body.scale),
    );
}
