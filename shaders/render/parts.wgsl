// Draws the parts, as `render/capsules` does the other bodies.
#import render/part_intersection

@fragment
fn fragment(quad: Quad, @builtin(sample_index) sample: u32) -> Traced {
    let seen = seen_part(quad, sample);
    if seen.depth < NEAR {
        discard;
    }
    let shade = crease_shade(seen.to_crease, seen.width);
    return Traced(vec4f(quad.extra * shade, SATIN), packed_normal(seen.normal), vec4f(), NEAR / seen.depth);
}
