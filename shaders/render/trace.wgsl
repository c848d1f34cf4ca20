// Colliders are drawn as quads that cover them, with a ray traced for every sample of the quad.
#import render/bodies
#import render/gbuffer_output
#import render/view
#import sim/query/chord

// A corner of a rectangle that faces the eye and is bounded by tangents to the two end spheres.
fn cover(body: DrawnBody, corner: vec2f) -> vec4f {
    let range = length(body.centre);
    let toward = body.centre / max(range, NEAR);
    let lean = dot(body.axis, toward);
    let depths = range + vec2f(-lean, lean) * body.half_length;
    let radius = body.radius;
    // A capsule that reaches past the eye can be anywhere in the picture.
    if min(depths.x, depths.y) < 1.05 * radius {
        return vec4f(corner, 0.5, 1.0);
    }
    let spare = select(vec3f(1.0, 0.0, 0.0), vec3f(0.0, 1.0, 0.0), abs(toward.x) > 0.5);
    let across = normalize(cross(toward, select(body.axis, spare, abs(lean) > 0.999999)));
    let along = cross(across, toward);
    let ends = vec2f(-1.0, 1.0) * corner.x * dot(body.axis, along) * body.half_length;
    let clear = depths * depths - radius * radius;
    let slopes = (ends * depths + radius * sqrt(ends * ends + clear)) / clear;
    let slope = corner * vec2f(max(slopes.x, slopes.y), radius * inverseSqrt(min(clear.x, clear.y)));
    return to_clip(range * (toward + slope.x * along + slope.y * across));
}

// For a unit ray that starts near the capsule, which is at the origin. The exit is that from the sphere that it
// enters, which is at least half way through.
fn chord_of_capsule(start: vec3f, ray: vec3f, axis: vec3f, half_length: f32, radius: f32) -> Chord {
    // Where the ray enters the endless cylinder tells which sphere along the segment it hits.
    let ray_across = cross(ray, axis);
    let start_across = cross(start, axis);
    let a = max(dot(ray_across, ray_across), 1e-12);
    let b = dot(ray_across, start_across);
    let c = dot(start_across, start_across) - radius * radius;
    let entry = (-b - sqrt(max(b * b - a * c, 0.0))) / a;
    let from_sphere = start - axis * clamp(dot(start + entry * ray, axis), -half_length, half_length);

    let nearest = -dot(from_sphere, ray);
    let half_chord_squared = radius * radius + nearest * nearest - dot(from_sphere, from_sphere);
    let half_chord = sqrt(max(half_chord_squared, 0.0));
    let exit = select(nearest + half_chord, -ENDLESS, half_chord_squared < 0.0);
    return Chord(nearest - half_chord, exit, (from_sphere + (nearest - half_chord) * ray) / radius);
}

// A sample's ray, as seen from the centre of what it is traced at.
struct Sight {
    ray: vec3f,
    // Level with that centre, which keeps squares small however far away it is.
    start: vec3f,
    skipped: f32,
}

fn sight_of(pixel: vec2f, sample: u32, centre: vec3f) -> Sight {
    let ray = normalize(ray_through(vec2i(pixel), sample));
    return Sight(ray, ray * dot(ray, centre) - centre, dot(ray, centre));
}

// Under NEAR if there is nothing to draw.
fn depth_of(sight: Sight, chord: Chord) -> f32 {
    return select((sight.skipped + chord.entry) * dot(sight.ray, view.forward), 0.0, chord.entry > chord.exit);
}
