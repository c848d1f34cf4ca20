// The two copies of the bodies. A substep moves each as four rows of 16 bytes, since not every driver joins the
// loads of a struct's fields.
#import common/body

struct BodyRows {
    position_and_info: vec4i,
    rotation: vec4f,
    velocity_and_inverse_mass: vec4f,
    spin_and_scale: vec4f,
}

var<storage, read> bodies: array<BodyRows>;
var<storage, read_write> next_bodies: array<BodyRows>;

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

fn store_next_body(index: u32, body: Body) {
    next_bodies[index] = BodyRows(
        vec4i(body.position, i32(body.info)),
        body.rotation,
        vec4f(body.velocity, body.inverse_mass),
        vec4f(body.spin, body.scale),
    );
}
