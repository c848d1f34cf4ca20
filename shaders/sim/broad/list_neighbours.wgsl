// Lists the groups whose boxes meet one group's, itself included, in the order of their bodies.
#import sim/status
#import sim/broad/grid_search

var<storage, read> groups: array<Group>;
var<storage, read> links: array<Link>;
var<storage, read_write> neighbours: array<PackedBox>;

// Most lists fit here, and are sorted as they are found. A longer one takes a second search.
const CACHED = 48u;

// A group's first body, and the group.
var<private> cache: array<vec2u, CACHED>;
var<private> found: u32;
// The room in `neighbours` that a search writes to, or none while it fills the cache.
var<private> first: u32;
var<private> room: u32;

fn entry_for(group: u32) -> PackedBox {
    return PackedBox(pack_box(groups[group].low, groups[group].high), groups[group].key);
}

fn visit_group(other: u32) {
    if found < room {
        neighbours[first + found] = entry_for(other);
    } else if found < CACHED {
        let key = first_body_of(groups[other].key);
        var place = found;
        for (; place > 0u && cache[place - 1u].x > key; place--) {
            cache[place] = cache[place - 1u];
        }
        cache[place] = vec2u(key, other);
    }
    found++;
}

fn shell_sort() {
    for (var gap = room; gap > 1u;) {
        gap = max(gap * 5u / 11u, 1u) | 1u;
        for (var next = gap; next < room; next++) {
            let entry = neighbours[first + next];
            var place = next;
            while place >= gap && first_body_of(neighbours[first + place - gap].word) > first_body_of(entry.word) {
                neighbours[first + place] = neighbours[first + place - gap];
                place -= gap;
            }
            neighbours[first + place] = entry;
        }
    }
}

// An isolated ragdoll's only neighbour is itself.
fn list_own_bodies(me: u32) {
    let count = groups[me].next;
    found = (count + GROUP_SIZE - 1u) / GROUP_SIZE;
    first = atomicAdd(&status.neighbours, found);
    room = claim(NEIGHBOUR_POOL, arrayLength(&neighbours), first, found);
    for (var part = 0u; part < room; part++) {
        let before = part * GROUP_SIZE;
        neighbours[first + part].word = group_key(groups[me].key + before, min(count - before, GROUP_SIZE)) | OVERSIZED;
    }
    neighbours[me].sides = vec3u(first, first + room, 0u);
}

fn list_neighbours(me: u32) {
    if ISOLATION && groups[me].level == NO_LEVEL {
        list_own_bodies(me);
        return;
    }
    loop {
        found = 0u;
        search_level(groups[me].low, groups[me].high, groups[me].level);
        for (var link = atomicLoad(&grid[link_slot(me)]); link != NONE; link = links[link].next) {
            visit_group(links[link].group);
        }
        if room > 0u {
            break;
        }
        first = atomicAdd(&status.neighbours, found);
        room = claim(NEIGHBOUR_POOL, arrayLength(&neighbours), first, found);
        if found <= CACHED || room == 0u {
            break;
        }
    }
    if found <= CACHED {
        for (var place = 0u; place < room; place++) {
            neighbours[first + place] = entry_for(cache[place].y);
        }
    } else {
        shell_sort();
    }
    neighbours[me].sides = vec3u(first, first + room, 0u);
}
