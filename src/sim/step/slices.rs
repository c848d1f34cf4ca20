//! Cuts a step's shots and rules into slices, a dispatch each, so that no invocation runs for long. The lavapipe of
//! Mesa 22 would cut its loops short, and a GPU's watchdog might end it. The result is the same however they are cut.

use std::ops::Range;

use crate::sim::layout::{Job, NONE, Rule, TRIGGER_TIME, WORLD_EDGE};
use crate::sim::pack::{Plan, lane_count};

/// Loop iterations in a slice: an eighth of lavapipe's, since the invocations that run together share those.
const BUDGET: usize = 8000;

/// The iterations of one action or shot, on a ragdoll of so many lanes.
fn cost_on(lanes: usize) -> usize {
    40 + 4 * lanes
}

/// All the damage comes first, then the deaths, and then the pushes.
pub(crate) fn shot_slices(plan: &Plan, whole: Job) -> Vec<Job> {
    let [first, end] = whole.damaging_shots;
    let most = (BUDGET / cost_on(plan.lanes)) as u32;
    if end - first <= most {
        return vec![whole];
    }
    let ranges = (first..end).step_by(most as usize).map(|start| [start, end.min(start + most)]);
    let idle =
        Job { damaging_shots: [0; 2], pushing_shots: [0; 2], is_first_slice: 0, is_last_slice: 0, ..whole };
    let damaging = ranges.clone().map(|range| Job {
        damaging_shots: range,
        is_first_slice: (range[0] == first).into(),
        is_last_slice: (range[1] == end).into(),
        ..idle
    });
    damaging.chain(ranges.map(|pushing_shots| Job { pushing_shots, ..idle })).collect()
}

pub(crate) fn rule_slices(plan: &Plan, commands: &[Rule], whole: Job) -> Vec<Job> {
    let cost_of = |rule: &Rule| match may_fire(rule, whole.step) {
        true => 1 + rule.action_count as usize * cost_on(lane_count(&plan.rigs[rule.rig as usize].rig)),
        false => 1,
    };
    let (mut ranges, mut start, mut cost): (Vec<Range<u32>>, u32, usize) = (Vec::new(), 0, 0);
    for (index, rule) in (0..).zip(plan.event_table.rules.iter().chain(commands)) {
        if cost > 0 && cost + cost_of(rule) > BUDGET {
            ranges.push(start..index);
            (start, cost) = (index, 0);
        }
        cost += cost_of(rule);
    }
    ranges.push(start..whole.rules[1]);
    let slice = |range: Range<u32>| Job {
        rules: [range.start, range.end],
        is_last_slice: (range.end == whole.rules[1]).into(),
        ..whole
    };
    ranges.into_iter().map(slice).collect()
}

/// A timed event that does not repeat is over once its stagger has passed and its wave has crossed the world.
fn may_fire(rule: &Rule, step: u32) -> bool {
    let is_once = rule.trigger == TRIGGER_TIME
        && rule.flags & crate::sim::layout::RULE_REPEATS == 0
        && rule.event != NONE;
    let longest_delay = rule.stagger + rule.wave_slowness * 4.0 * WORLD_EDGE + 1.0;
    (rule.first_step..rule.last_step).contains(&step)
        && !(is_once && (step - rule.first_step) as f32 > longest_delay)
}
