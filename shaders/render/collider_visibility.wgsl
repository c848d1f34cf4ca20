// Which bodies a pass draws as colliders, and in what colours.
#import render/instance_flags
#import render/bodies

var<storage, read> instance_flags: array<u32>;

// With X_RAY, colliders are drawn over a skin.
fn shows_colliders(lane: u32, number: u32) -> bool {
    let flags_word = instance_flags[min(lane, arrayLength(&instance_flags) - 1u)];
    return (flags_word & (SKINNED | IN_PASS << number)) == (select(0u, SKINNED, X_RAY) | IN_PASS << number);
}
