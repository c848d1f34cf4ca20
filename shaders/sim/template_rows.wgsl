// The parts of the templates that every substep reads, copied to a texture with a column for each template. The lanes
// of a ragdoll then read adjacent texels, where in `templates` each would read a cache line of its own.
#import common/body

var template_rows: texture_2d<u32>;

fn template_row(kind: u32, row: u32) -> vec4u {
    return textureLoad(template_rows, vec2u(kind % TEMPLATE_COLUMNS, kind / TEMPLATE_COLUMNS * TEMPLATE_ROWS + row), 0);
}

fn shape_of(body: Body) -> Shape {
    let sizes = bitcast<vec4f>(template_row(template_of(body.info), 0u));
    let rest = template_row(template_of(body.info), 1u);
    return Shape(sizes.x, sizes.y, sizes.z, sizes.w, bitcast<vec2f>(rest.xy), bitcast<f32>(rest.z), rest.w);
}

// Linear and angular.
fn damping_of(kind: u32) -> vec2f {
    return bitcast<vec2f>(template_row(kind, 2u).xy);
}

// `Template.index`.
fn place_of(kind: u32) -> u32 {
    return template_row(kind, 2u).z;
}

fn first_end_of(kind: u32) -> u32 {
    return template_row(kind, 2u).w;
}

// Only the joints that are more than a ball and limits use the fields that are left to come from `templates`.
fn joint_of(kind: u32) -> JointTemplate {
    var joint = templates[kind].joint;
    let parent = template_row(kind, 3u);
    let child = template_row(kind, 4u);
    let range = template_row(kind, 7u);
    let rest = template_row(kind, 8u);
    joint.parent_anchor = bitcast<vec3f>(parent.xyz);
    joint.parent = parent.w;
    joint.child_anchor = bitcast<vec3f>(child.xyz);
    joint.child = child.w;
    joint.parent_frame = bitcast<vec4f>(template_row(kind, 5u));
    joint.child_frame = bitcast<vec4f>(template_row(kind, 6u));
    joint.angular_range = bitcast<vec3f>(range.xyz);
    joint.colour = range.w;
    joint.next_end = rest.xy;
    joint.friction = bitcast<f32>(rest.z);
    joint.flags = rest.w;
    if TISSUE {
        let at_rest = bitcast<vec4f>(template_row(kind, 9u));
        let tissue = template_row(kind, 10u);
        let tendon = template_row(kind, 11u);
        joint.rest_angles = at_rest.xyz;
        joint.damping = at_rest.w;
        joint.resistance = bitcast<f32>(tissue.x);
        joint.tendon_lane = tissue.y;
        joint.tendon_ratio = bitcast<f32>(tissue.z);
        joint.tendon_stiffness = bitcast<f32>(tissue.w);
        joint.tendon_reach = bitcast<vec3f>(tendon.xyz);
        joint.twin_lane = tendon.w;
    }
    return joint;
}
