// Draws the capsules of skinned ragdolls over the picture.
#import render/capsule
#import render/overlay/x_ray

@fragment
fn fragment(quad: Quad) -> @location(0) vec4f {
    let sight = sight_of(quad.clip.xy, 0u, quad.centre_and_radius.xyz);
    let chord = chord_of_quad(quad, sight);
    let depth = depth_of(sight, chord);
    if depth < NEAR {
        discard;
    }
    return x_ray(quad.clip.xy, depth, chord.normal, rim(sight.ray, chord.normal, quad.centre_and_radius.w, depth));
}
