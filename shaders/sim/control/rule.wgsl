// Events as tables: a rule says when and to whom, and its actions say what. `sim::Event` explains them.
// All are words of `event_table`: the rules, then the actions and lists of ragdolls that they point to, and last a
// bit for each event that has fired for each ragdoll.
#import common/random
#import sim/control/action

// A box or a ball.
struct Region {
    centre: vec3i,
    // NO_REGION, BALL or BOX.
    kind: u32,
    // A ball's radius is x.
    half_size: vec3f,
}

struct Rule {
    // In steps. The rule is open from the first to just before the last.
    first_step: u32,
    last_step: u32,
    // The most steps that chance delays it by, and the steps that it takes to spread a metre.
    stagger: f32,
    wave_slowness: f32,
    wave_origin: vec3i,
    trigger: u32,
    // A hit's least impulse, a crush's least force, or a mark's time.
    threshold: f32,
    clip: u32,
    // Its bit among those that have fired, and its number in the log; NONE for a command.
    event: u32,
    // RULE_REPEATS, and RULE_OWN_ACTIONS if each listed ragdoll has `action_count` actions of its own.
    flags: u32,
    rig: u32,
    crowd: u32,
    fraction: f32,
    seed: u32,
    // Sorted ids, or NONE for all.
    first_id: u32,
    id_count: u32,
    first_action: u32,
    action_count: u32,
    // Whom it is for, and where they set it off.
    within: Region,
    entering: Region,
}

var<storage, read_write> event_table: array<vec4u>;

fn region_at(row: u32) -> Region {
    return Region(vec3i(event_table[row].xyz), event_table[row].w, bitcast<vec3f>(event_table[row + 1u].xyz));
}

fn rule_at(index: u32) -> Rule {
    let row = index * RULE_ROWS;
    let time = event_table[row];
    let wave = event_table[row + 1u];
    let cause = event_table[row + 2u];
    let who = event_table[row + 3u];
    let lists = event_table[row + 4u];
    return Rule(
        time.x, time.y, bitcast<f32>(time.z), bitcast<f32>(time.w),
        vec3i(wave.xyz), wave.w,
        bitcast<f32>(cause.x), cause.y, cause.z, cause.w,
        who.x, who.y, bitcast<f32>(who.z), who.w,
        lists.x, lists.y, lists.z, lists.w,
        region_at(row + 5u), region_at(row + 7u),
    );
}

fn action_at(row: u32) -> Action {
    let place = event_table[row];
    let push = event_table[row + 1u];
    let lanes = array(event_table[row + 3u], event_table[row + 4u]);
    return Action(
        vec3i(place.xyz),
        place.w,
        bitcast<vec3f>(push.xyz),
        push.w,
        bitcast<vec4f>(event_table[row + 2u]),
        lanes,
    );
}

fn contains(region: Region, position: vec3i) -> bool {
    let away = far_offset(region.centre, position);
    return select(all(abs(away) <= region.half_size), length(away) <= region.half_size.x, region.kind == BALL)
        || region.kind == NO_REGION;
}

fn lists_id(rule: Rule, id: u32) -> bool {
    return rule.first_id == NONE || place_in_list(rule, id) != NONE;
}

fn place_in_list(rule: Rule, id: u32) -> u32 {
    var low = 0u;
    for (var high = rule.id_count; low < high;) {
        let middle = (low + high) / 2u;
        if event_table[rule.first_id + middle / 4u][middle % 4u] < id {
            low = middle + 1u;
        } else {
            high = middle;
        }
    }
    return select(NONE, low, low < rule.id_count && event_table[rule.first_id + low / 4u][low % 4u] == id);
}
