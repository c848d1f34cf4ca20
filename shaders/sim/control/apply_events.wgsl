// Starts a step: fires the rules that are due, and moves the animation's clocks on. One invocation is one ragdoll.
#import sim/control/death
#import sim/control/playback
#import sim/control/impulses
#import sim/control/rule
#import sim/control/shelter

fn set_flags_of_lanes(action: Action, bits: u32, on: bool) {
    for (var lane = 0u; lane < my_lanes; lane++) {
        if applies_to(action, lane) {
            bodies[me.first_lane + lane].info = with_bits(bodies[me.first_lane + lane].info, bits, on);
        }
    }
}

fn edit_lanes(action: Action) {
    for (var lane = 0u; lane < my_lanes; lane++) {
        let factors = slot(base_of(lane), COLUMN_FACTORS);
        if action.kind == ACTION_GRAVITY {
            solver_state[factors].value.x = action.numbers.x;
        } else if action.kind == ACTION_STIFFNESS {
            solver_state[factors].value.y = action.numbers.x;
        } else if action.kind == ACTION_SPRINGS {
            solver_state[factors].word = (solver_state[factors].word & ~(ALL_FORCES | ALL_ACCELERATIONS)) | action.word;
        } else if action.kind == ACTION_LET_GO && applies_to(action, lane) {
            solver_state[factors].word |= CONTROL_BROKEN;
        } else if CONTROL_JOINTS && action.kind == ACTION_HOLD && applies_to(action, lane)
            && is_world_joint(template_at(lane)) {
            attach_control_joint(lane);
            var target_body = load_target(base_of(lane), bodies[me.first_lane].scale);
            let anchor =
                rotate(target_body.rotation, templates[template_at(lane)].control.parent_anchor * target_body.scale);
            target_body.position = select(target_body.position, action.position - to_fixed(anchor), action.word != 0u);
            store_target(base_of(lane), target_body);
        }
    }
}

fn appear() {
    if has(me.flags, WAITING) {
        me.flags = (me.flags & ~WAITING) | PRESENT;
        set_flags_of_lanes(for_every_lane(), LIVE | WOKEN | MOVING, true);
    }
}

// `position` and `vector` are a rail, and `numbers.xyz` the lanes of the upper arm, the forearm and the hand.
// `word` is 0 to let go, 1 to hold on where the hand is, and 2 to hold the rail.
fn set_grip(action: Action) {
    let lanes = vec3u(action.numbers.xyz);
    let point = select(bodies[me.first_lane + lanes.z].position, action.position, action.word == 2u);
    let grip = slot(base_of(lanes.x), COLUMN_LIMB);
    solver_state[grip].word = min(action.word, 1u);
    if action.word != 0u {
        solver_state[grip].value = offset(vec3i(0), point);
        solver_state[slot(base_of(lanes.y), COLUMN_LIMB)].value = action.vector;
    }
}

fn act_on_agent(action: Action) {
    if action.kind == ACTION_GRIP {
        set_grip(action);
    } else if action.kind == ACTION_KNOCK_DOWN && is_agent(bodies[me.first_lane].info) {
        knock_down();
    }
}

// `row` is the action's in the table.
fn act(action: Action, row: u32) {
    if action.kind == ACTION_SPAWN {
        appear();
    }
    // One that is yet to be spawned keeps its order too. A velocity in the world ends the last one.
    if AGENTS && (action.kind == ACTION_STEER || (action.kind == ACTION_TRAVEL && action.word != 0u)) {
        me.order = row;
    }
    if (me.flags & (PRESENT | LEAVING)) != PRESENT {
        return;
    }
    if action.kind == ACTION_BLAST || action.kind == ACTION_BLAST_DAMAGE {
        var felt = action;
        felt.numbers.y *= exposure_to(action);
        if action.kind == ACTION_BLAST {
            blast(felt);
        } else {
            me.health -= blast_damage(felt);
        }
        return;
    }
    if action.kind >= ACTION_STEER {
        if AGENTS && has(me.flags, CAN_WALK) {
            act_on_agent(action);
        }
        return;
    }
    wake();
    switch action.kind {
        case ACTION_DAMAGE: { me.health -= action.numbers.x; }
        case ACTION_SHATTER: { shatter(action); }
        case ACTION_KILL: { me.health = min(me.health, 0.0); }
        case ACTION_MODE: {
            stop_dying();
            me.flags &= ~(JUST_FELLED | GETS_UP);
            set_mode(action);
        }
        case ACTION_PLAY: { play(action); }
        case ACTION_TRAVEL: { me.playing.travel = action.vector + rotate(me.rotation, action.numbers.xyz); }
        case ACTION_STRENGTH: { fade_strength(action.numbers.xyz); }
        case ACTION_PRESET: { set_preset(action.word); }
        case ACTION_PUSH: { push(action); }
        case ACTION_IMPULSE: {
            let body = bodies[me.first_lane + min(action.word, my_bodies - 1u)];
            apply_impulse_at(select(body.position, action.position, action.word == NONE), action.vector);
            note_blow(action.vector, action.word);
        }
        case ACTION_RIGIDITY: { me.rigidity = action.numbers.x; }
        case ACTION_SELF_COLLISION: { set_flags_of_lanes(action, NO_SELF_COLLISION, action.word == 0u); }
        case ACTION_BREAK: { set_flags_of_lanes(action, BROKEN, true); }
        case ACTION_REMOVE: {
            // It stays for this step as a ghost that wakes whatever it held up.
            me.flags |= LEAVING;
            set_flags_of_lanes(action, SOLID, false);
            set_flags_of_lanes(action, MOVING, true);
        }
        default: {
            if FACTORS {
                edit_lanes(action);
            }
        }
    }
}

fn is_triggered(rule: Rule, root: vec3i) -> bool {
    switch rule.trigger {
        case TRIGGER_HIT: { return me.hit > rule.threshold; }
        case TRIGGER_ENTER: { return has(me.flags, PRESENT) && contains(rule.entering, root); }
        case TRIGGER_DEATH: { return has(me.flags, JUST_DIED); }
        case TRIGGER_ARRIVE: { return has(me.flags, ARRIVED); }
        case TRIGGER_AIRBORNE: { return has(me.flags, AIRBORNE); }
        case TRIGGER_KNOCKED_DOWN: { return has(me.flags, JUST_KNOCKED_DOWN); }
        case TRIGGER_GOT_UP: { return has(me.flags, JUST_GOT_UP); }
        case TRIGGER_CRUSH: { return me.crush > rule.threshold; }
        case TRIGGER_MARK: { return me.playing.clip == rule.clip && passed(rule.threshold); }
        default: { return true; }
    }
}

fn is_due(rule: Rule) -> bool {
    let root = bodies[me.first_lane].position;
    let delay = rule.stagger * random_unit(rule.seed + 1u, my_id)
        + rule.wave_slowness * length(far_offset(rule.wave_origin, root));
    if rule.rig != me.rig || job.step < rule.first_step || job.step >= rule.last_step
        || f32(job.step - rule.first_step) + 0.5 < delay {
        return false;
    }
    let lists_another = has(me.flags, SPAWNED_LATE) && rule.first_id != NONE && rule.event != NONE;
    let is_chosen = (rule.crowd == NONE || rule.crowd == me.crowd) && random_unit(rule.seed, my_id) < rule.fraction
        && contains(rule.within, root) && lists_id(rule, my_id) && !lists_another;
    let fires = is_chosen && is_triggered(rule, root);
    if rule.event == NONE {
        return fires;
    }
    let row = job.first_fired + my_id * job.fired_rows + rule.event / 128u;
    let bit = select(vec4u(0u), vec4u(1u << (rule.event % 32u)), vec4u(0u, 1u, 2u, 3u) == vec4u(rule.event / 32u % 4u));
    let is_first = all((event_table[row] & bit) == vec4u(0u));
    // A timed event has one moment for each ragdoll, whether or not it is among the chosen then.
    if fires || rule.trigger == TRIGGER_TIME {
        event_table[row] |= bit;
    }
    if fires && is_first && rule.trigger != TRIGGER_TIME {
        log_entry(LOG_TRIGGERED, rule.event);
    }
    return fires && (is_first || has(rule.flags, RULE_REPEATS));
}

fn fire(rule: Rule) {
    let struck = me.first_lane + me.hit_body;
    let was_controlled = has(bodies[struck].info, CONTROLLED);
    var first_action = rule.first_action;
    if has(rule.flags, RULE_OWN_ACTIONS) {
        first_action += place_in_list(rule, my_id) * rule.action_count * ACTION_ROWS;
    }
    for (var index = 0u; index < rule.action_count; index++) {
        let row = first_action + index * ACTION_ROWS;
        let action = action_at(row);
        // What the host removes must not turn up later.
        me.flags &= ~select(0u, WAITING, action.kind == ACTION_REMOVE && rule.event == NONE);
        act(action, row);
    }
    // The blow that a controlled body took without moving now moves it.
    if rule.trigger == TRIGGER_HIT && was_controlled && !has(bodies[struck].info, CONTROLLED) {
        apply_impulse_at(bodies[struck].position, me.hit_impulse);
    }
}

// Whether anything makes the bodies follow the owner, and not the owner the bodies.
fn follows_owner() -> bool {
    var follows = false;
    for (var lane = 0u; lane < my_bodies && !follows; lane++) {
        let info = bodies[me.first_lane + lane].info;
        let is_tied = has(info, POWERED) && has(templates[template_of(info)].control.flags, TO_BONE)
            && me.strength > 0.0 && !has(me.flags, DYING | GETS_UP);
        follows = follows_exactly(info) || is_tied || has(load_factors(base_of(lane)).flags, START_FROM_NEXT);
    }
    return follows;
}

@compute @workgroup_size(64)
fn main(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) local: u32) {
    if !load_ragdoll(id, local, 0u) {
        return;
    }
    let is_last_slice = job.is_last_slice != 0u;
    if job.step >= me.appears_in {
        appear();
    }
    // The outer loop runs once for each rule that fires, so the actions cost nothing in a quiet step.
    for (var index = job.rules.x; index < job.rules.y; index++) {
        for (; index < job.rules.y && !is_due(rule_at(index)); index++) {}
        if index < job.rules.y {
            fire(rule_at(index));
        }
    }
    if ANIMATION && (((me.flags & (PRESENT | SLEEPS)) == PRESENT) & is_last_slice) {
        me.flags = with_bits(me.flags, FOLLOWS_OWNER, follows_owner());
        advance_playback();
        hold_clip();
    }
    me.flags &= ~select(0u, JUST_DIED, is_last_slice);
    ragdolls[my_id] = me;
    report_truncated_loops();
}
