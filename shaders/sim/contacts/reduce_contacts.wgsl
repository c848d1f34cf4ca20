// Keeps the few of a body's contacts with static geometry that matter, however many triangles it meets.
#import collide/convex
#import collide/contact_point

// The cosine of the angle within which two normals are one: 0.6 degrees, or 2 if all bodies are round.
const SAME_NORMAL = select(0.9994, 0.99995, SHAPES);
// Metres by which a seam may stand proud of a surface and still be slid over.
const FLUSH = 0.0005;
// On one plane, a contact that is a metre farther out is worth one that is this many metres deeper.
const LEVERAGE = select(0.005, 0.02, SHAPES);

struct ReducedContact {
    touch: ContactPoint,
    material: vec2f,
    // The quarter of the body that it is in, as seen along the normal.
    quarter: u32,
}

var<private> kept: array<ReducedContact, MAX_STATICS>;
var<private> kept_count: u32;
// The rotation of the body.
var<private> turned: vec4f;

fn quarter_of(touch: ContactPoint) -> u32 {
    if !SHAPES {
        return u32(dot(x_axis(turned), touch.anchor) > 1e-5);
    }
    let local = rotate(conjugate(turned), touch.anchor - touch.normal * dot(touch.anchor, touch.normal));
    let across = largest_axis(abs(rotate(conjugate(turned), touch.normal))) == vec3f(0.0);
    return dot(vec3u((local > vec3f(1e-5)) & across), vec3u(1u, 2u, 4u));
}

fn priority(touch: ContactPoint) -> f32 {
    return LEVERAGE * length(cross(touch.anchor, touch.normal)) - gap_of(touch);
}

// Whether `b` adds nothing to `a`. Either the two share a plane and a quarter, or `b` is at an edge or a corner
// that lies under the plane of `a` while the body lies over it: a seam between meshes, or a corner inside a floor.
fn covers(a: ReducedContact, b: ReducedContact) -> bool {
    let n = a.touch.normal;
    if dot(n, b.touch.normal) > SAME_NORMAL {
        return a.quarter == b.quarter && priority(a.touch) >= priority(b.touch);
    }
    let is_under = dot(b.touch.point - a.touch.point, n) < FLUSH;
    let is_over = dot(b.touch.anchor - a.touch.point, n) - b.touch.radius > min(gap_of(a.touch), 0.0) - 2.0 * FLUSH;
    return !b.touch.is_face && is_under && is_over && gap_of(a.touch) < gap_of(b.touch) + 1e-5;
}

fn keep(touch: ContactPoint, material: vec2f) {
    let found = ReducedContact(touch, material, quarter_of(touch));
    var widest = gap_of(touch);
    var spare = NONE;
    // From the last, so that the one that fills a hole has been looked at.
    for (var at = kept_count; at > 0u;) {
        at--;
        let other = kept[at];
        if covers(other, found) {
            return;
        }
        if covers(found, other) {
            kept_count--;
            kept[at] = kept[kept_count];
        } else if gap_of(other.touch) > widest {
            widest = gap_of(other.touch);
            spare = at;
        }
    }
    let place = select(spare, kept_count, kept_count < MAX_STATICS);
    if place != NONE {
        kept[place] = found;
        kept_count = max(kept_count, place + 1u);
    }
}
