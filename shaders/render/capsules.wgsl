// Draws each body that is one capsule. It writes the colour, normal and depth that `render/light` shades.
#import render/capsule

@fragment
fn fragment(quad: Quad, @builtin(sample_index) sample: u32) -> Traced {
    let sight = sight_of(quad.clip.xy, sample, quad.centre_and_radius.xyz);
    let chord = chord_of_quad(quad, sight);
    let depth = depth_of(sight, chord);
    if depth < NEAR {
        discard;
    }
    return Traced(vec4f(quad.colour, SATIN), packed_normal(chord.normal), vec4f(), NEAR / depth);
}
