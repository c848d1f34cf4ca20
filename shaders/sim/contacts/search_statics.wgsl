// Calls the kernel's `visit_contact` for each contact of a body with the level, and with the ground unless the
// body is one capsule, which has a cheaper way.
#import collide/capsule_triangle
#import collide/convex_triangle
#import sim/contacts/material
#import sim/contacts/solid

// Of the contact that is being visited.
var<private> contact_material: vec2f;

// The ground under something of this size, as one triangle of earth.
fn ground_triangle(height: f32, size: f32) -> Triangle {
    let corners =
        mat3x3f(vec3f(-2.0 * size, -height, -size), vec3f(0.0, -height, 3.0 * size), vec3f(2.0 * size, -height, -size));
    return Triangle(corners, vec3f(0, 1, 0), vec3f(0.0), BACKING_EARTH, vec3f(0, 1, 0), NONE);
}

fn search_with(body: Body, part: Convex, mine: Surface, needs_ground: bool, travel: vec3f, reach: f32) {
    let extents = half_extents(part) + reach;
    var walk: Walk;
    if LEVEL {
        walk = start_walk(body.position, part.centre, extents, travel);
    }
    for (var is_ground = needs_ground; ; is_ground = false) {
        var triangle = ground_triangle(height_of(body), 2.0 * (length(part.centre) + length(extents) + length(travel)));
        var theirs = Surface(PLAIN_MATERIAL, GROUND_FILTER.x, GROUND_FILTER.y);
        if !is_ground {
            if !LEVEL {
                break;
            }
            let row = next_triangle(&walk);
            if row == NONE {
                break;
            }
            triangle = triangle_at(row, body.position);
            if SURFACES {
                theirs = piece_surface(triangle.piece);
            }
        }
        contact_material = mixed_material(mine.material, theirs.material);
        if SURFACES && !surfaces_meet(mine, theirs) {
            continue;
        }
        if !SHAPES || is_capsule(part) {
            collide_capsule_triangle(part.centre, part.axes[0] * part.size.x, part.radius, triangle, travel, reach);
        } else {
            collide_convex_triangle(part, triangle, travel, reach);
        }
    }
}

fn search_statics(body: Body, travel: vec3f, reach: f32) {
    let kind = template_of(body.info);
    let shape = templates[kind].shape;
    if !SHAPES {
        let axes = mat3x3f(x_axis(body.rotation), vec3f(0.0), vec3f(0.0));
        let size = vec3f(shape.half_length * body.scale, 0.0, 0.0);
        let capsule = Convex(CORE_BOX, vec3f(0.0), axes, size, shape.radius * body.scale, 0u, 1.0);
        let layers = filter_of(body);
        search_with(body, capsule, Surface(shape.material, layers.x, layers.y), false, travel, reach);
        return;
    }
    let needs_ground = has_ground() && !is_one_capsule(shape);
    let colliders = templates[kind].volume.colliders;
    for (var row = colliders.x; row < colliders.y; row += COLLIDER_ROWS) {
        let part = convex_at(row, vec3f(0.0), body.rotation, body.scale);
        search_with(body, part, collider_surface(row), needs_ground, travel, reach);
    }
}
