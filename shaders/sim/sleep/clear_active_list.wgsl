// Empties a page's active list. A job that overflowed must leave it, so it is not a plain buffer clear.
#import sim/overflow

var<storage, read_write> active_list: vec4u;

@compute @workgroup_size(1)
fn main() {
    if !has_overflowed() {
        active_list = vec4u(0u, 0u, 1u, 0u);
    }
}
