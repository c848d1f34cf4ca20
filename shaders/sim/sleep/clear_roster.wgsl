// Empties a page's roster for the roll call. A stalled job must leave it, so it is not a plain buffer clear.
#import sim/stall

var<storage, read_write> roster: vec4u;

@compute @workgroup_size(1)
fn main() {
    if !stalled() {
        roster = vec4u(0u, 0u, 1u, 0u);
    }
}
