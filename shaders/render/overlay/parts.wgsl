// Draws the parts of skinned ragdolls over the picture.
#import render/overlay/x_ray
#import render/part_intersection

@fragment
fn fragment(quad: Quad) -> @location(0) vec4f {
    let seen = seen_part(quad, 0u);
    if seen.depth < NEAR {
        discard;
    }
    let shape = shape_of(quad);
    let radius = select(shape.radius, shape.size.y, shape.kind == CORE_CYLINDER);
    let outline = select(0.0, rim(seen.ray, seen.normal, radius, seen.depth), radius > 0.0);
    return x_ray(quad.clip.xy, seen.depth, seen.normal, max(outline, saturate(1.8 - seen.to_crease)));
}
