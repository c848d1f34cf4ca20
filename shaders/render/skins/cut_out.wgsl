// Draws the parts of skins that their alpha cuts away. A pixel that the cut crosses keeps some of its samples.
#import render/skins/surface

struct CutOut {
    @location(0) colour: vec4f,
    @location(1) normal: vec4f,
    @location(2) emission: vec4f,
    @builtin(sample_mask) samples: u32,
}

@fragment
fn fragment(corner: Corner, @builtin(front_facing) is_front: bool) -> CutOut {
    let colour = colour_at(corner);
    let whole = gbuffer_sample(corner, colour.rgb, is_front);
    let kept = saturate((colour.a - finish.cutoff + 1e-4) / max(fwidth(colour.a), 1e-4) + 0.5);
    return CutOut(whole.colour, whole.normal, whole.emission, (1u << u32(4.0 * kept + 0.5)) - 1u);
}
