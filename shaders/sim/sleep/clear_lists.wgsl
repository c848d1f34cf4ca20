// Empties a page's active lists, and its list of complex bodies. A job that overflowed must leave them, so it is not a
// plain buffer clear.
#import sim/job
#import sim/list_layout
#import sim/overflow

var<uniform> page: Page;
var<storage, read_write> active_lists: array<u32>;
var<storage, read_write> complex_bodies: vec4u;

@compute @workgroup_size(64)
fn main(@builtin(local_invocation_index) local: u32) {
    if has_overflowed() {
        return;
    }
    if local == 0u {
        complex_bodies = vec4u(0u, 0u, 1u, 0u);
    }
    for (var list = local; DYNAMIC_LISTS && list < page.lists; list += 64u) {
        active_lists[head_word(list, LIST_COLUMNS)] = 0u;
        active_lists[head_word(list, LIST_ROWS)] = 0u;
        active_lists[head_word(list, LIST_COUNT)] = 0u;
    }
}
