// Draws the parts of skins whose alpha means nothing.
#import render/skins/surface

@fragment
fn fragment(corner: Corner, @builtin(front_facing) is_front: bool) -> GBufferSample {
    return gbuffer_sample(corner, colour_at(corner).rgb, is_front);
}
