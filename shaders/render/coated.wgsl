// Which bodies a pass draws as colliders, and in what colours.
#import render/coat
#import render/drawn

var<storage, read> coats: array<u32>;

// Ghosts are the colliders that are drawn over a skin.
fn shows_colliders(lane: u32, number: u32) -> bool {
    let coat = coats[min(lane, arrayLength(&coats) - 1u)];
    return (coat & (SKINNED | IN_PASS << number)) == (select(0u, SKINNED, GHOSTS) | IN_PASS << number);
}
