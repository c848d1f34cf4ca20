// The solver's bodies, as the renderer reads them.
#import common/body
#import render/anchor

var<storage, read> bodies: array<Body>;
var<storage, read> templates: array<Template>;

// The capsule that a body is, or that holds it.
struct DrawnBody {
    // Metres from the anchor.
    centre: vec3f,
    axis: vec3f,
    half_length: f32,
    radius: f32,
    // The lane of its ragdoll's first body.
    root: u32,
}

fn is_drawn(lane: u32) -> bool {
    if lane >= arrayLength(&bodies) {
        return false;
    }
    let info = bodies[lane].info;
    return has(info, LIVE) && templates[template_of(info)].index < templates[template_of(info)].body_count;
}

fn is_one_capsule(lane: u32) -> bool {
    return is_drawn(lane) && has(templates[template_of(bodies[lane].info)].shape.flags, ONE_CAPSULE);
}

fn drawn_at(lane: u32, anchor: Anchor) -> DrawnBody {
    let kind = template_of(bodies[lane].info);
    let scale = bodies[lane].scale;
    return DrawnBody(
        from_anchor(anchor, bodies[lane].position),
        x_axis(bodies[lane].rotation),
        templates[kind].shape.half_length * scale,
        templates[kind].shape.radius * scale,
        lane - templates[kind].index,
    );
}

// The longest extent at rest of the ragdoll that a body belongs to.
fn size_of_ragdoll(body: Body) -> f32 {
    return templates[template_of(body.info)].rig_size * body.scale;
}
