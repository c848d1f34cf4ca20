//! The buffer that holds a world's compiled events, with room for each step's commands.

use glam::DVec3;

use super::event_compiler::EventCompiler;
use super::rigs::PlacedRig;
use crate::error::Result;
use crate::sim::definition::{Capability, Definition, Event, Trigger};
use crate::sim::layout::{self, Row, Rule};

pub(crate) const RULE_ROWS: usize = layout::RULE_ROWS as usize;
const ACTION_ROWS: usize = layout::ACTION_ROWS as usize;
/// The room for one step's commands: rules, and rows of actions besides a row of ids for each ragdoll.
pub(crate) const COMMAND_RULES: usize = 1024;
const COMMAND_ROWS: usize = 20 * COMMAND_RULES;

/// The world's own rules, room for commands' rules, the data of the former, and room for that of the latter.
pub(crate) struct EventTable {
    pub(crate) rows: Vec<Row>,
    pub(crate) rules: Vec<Rule>,
    /// The first row of the room for commands' data, if the world takes commands.
    pub(crate) command_data: Option<usize>,
    /// The row after that room. What follows is kept for one step's removals.
    pub(crate) command_end: usize,
    pub(crate) takes_spawns: bool,
    /// Events that wait for something other than a time.
    pub(crate) triggers: usize,
    /// For each event, its first step if it is set off by time.
    events: Vec<Option<u32>>,
}

impl EventTable {
    pub(crate) fn new(definition: &Definition, rigs: &[PlacedRig], origin: DVec3) -> Result<Self> {
        let (takes_commands, takes_spawns) =
            (definition.required.contains(&Capability::Commands), definition.takes_spawns);
        let command_rules =
            usize::from(takes_commands) * COMMAND_RULES + usize::from(takes_spawns) * rigs.len();
        let ragdolls = definition.spawns.len();
        let mut compiler = EventCompiler::new(rigs, &definition.routes, origin, &definition.settings, 0);
        for (index, event) in (0..).zip(&definition.events) {
            compiler
                .add(event, index, ragdolls, |ragdoll| definition.rig_and_crowd(ragdoll))
                .map_err(|error| error.at(format!("event {index}")))?;
        }
        let data_start = (compiler.rules.len() + command_rules) * RULE_ROWS;
        for rule in &mut compiler.rules {
            rule.first_action += data_start as u32;
            rule.first_id = rule.first_id.saturating_add(data_start as u32);
        }
        let mut rows: Vec<Row> = bytemuck::pod_collect_to_vec(&compiler.rules);
        rows.resize(data_start, Row::default());
        rows.extend(compiler.data);
        let command_data = (takes_commands || takes_spawns).then_some(rows.len());
        if takes_commands {
            rows.resize(
                rows.len() + COMMAND_ROWS + ragdolls * (1 + definition.own_actions * ACTION_ROWS),
                Row::default(),
            );
        }
        let command_end = rows.len();
        if takes_spawns {
            let removals = ragdolls.div_ceil(4) + rigs.len() * ACTION_ROWS;
            rows.resize(command_end + removals, Row::default());
        }
        let first_step =
            |event: &Event| (event.trigger == Trigger::Time).then(|| definition.settings.steps_in(event.at));
        let triggers = definition.events.iter().filter(|event| event.trigger != Trigger::Time).count();
        Ok(Self {
            rows,
            rules: compiler.rules,
            command_data,
            triggers,
            command_end,
            takes_spawns,
            events: definition.events.iter().map(first_step).collect(),
        })
    }

    /// The rows that each ragdoll has after the table, with a bit for each event that has fired for it.
    pub(crate) fn fired_rows(&self) -> usize {
        self.events.len().div_ceil(128)
    }

    /// Where a ragdoll's are.
    pub(crate) fn first_fired(&self, ragdoll: usize) -> usize {
        self.rows.len() + ragdoll * self.fired_rows()
    }

    /// Those rows, with a bit for each event whose time came before a step.
    pub(crate) fn fired_before(&self, step: u32) -> Vec<Row> {
        let is_past =
            |(bit, first): (u32, &Option<u32>)| u32::from(first.is_some_and(|first| first < step)) << bit;
        let words: Vec<u32> =
            self.events.chunks(32).map(|events| (0..).zip(events).map(is_past).sum()).collect();
        bytemuck::pod_collect_to_vec(&words)
    }
}
