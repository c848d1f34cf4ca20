//! What a host asks of a running world.

use super::host_writes::HostWrites;
use super::slots::Slots;
use crate::error::{Error, Result};
use crate::geometry::Pose;
use crate::sim::definition::{Action, Capability, Event, RagdollId, Selection, check_pose};
use crate::sim::layout::{NONE, Row, Rule};
use crate::sim::pack::{COMMAND_RULES, EventCompiler, EventTable, Plan, RULE_ROWS, pose_rows};
use crate::sim::state::BufferId;

/// One step's commands, as rules that last for that step.
#[derive(Clone, Default)]
pub(crate) struct Commands {
    pub(crate) rules: Vec<Rule>,
    data: Vec<Row>,
    pub(crate) wakes_all: bool,
    pub(crate) host_writes: HostWrites,
    pub(crate) removed: Vec<RagdollId>,
    /// The entries that the ragdolls which it spawns can add to the log.
    pub(crate) log_entries: usize,
}

impl Commands {
    pub(crate) fn is_empty(&self) -> bool {
        self.rules.is_empty() && self.host_writes.is_empty() && self.removed.is_empty()
    }

    /// What goes into the event_table's buffer, by first row.
    pub(crate) fn rows(&self, event_table: &EventTable) -> Vec<(usize, &[Row])> {
        let rules = (event_table.rules.len() * RULE_ROWS, bytemuck::cast_slice(&self.rules));
        let data_start = event_table.command_data.filter(|_| !self.rules.is_empty());
        data_start.map(|data_start| vec![rules, (data_start, &self.data[..])]).unwrap_or_default()
    }

    /// Adds an event that fires once, at the start of the step. [`EventCompiler::own_actions`] says what `own` are.
    pub(crate) fn add(&mut self, plan: &Plan, slots: &Slots, command: &Event, own: &[Action]) -> Result<()> {
        if !plan.features.has(Capability::Commands) {
            return Err(Error::input("this world takes no commands; call `allow_commands` on its builder"));
        }
        command.validate_numbers()?;
        command.selection.ragdolls.iter().flatten().try_for_each(|&id| slots.index_of(id).map(drop))?;
        command.actions.iter().try_for_each(|action| plan.features.check_action(action))?;
        let EventCompiler { rules, data, data_start, .. } = self.compile(plan, slots, command, own)?;
        if self.rules.len() + rules.len() > COMMAND_RULES
            || data_start + data.len() > plan.event_table.command_end
        {
            return Err(Error::input(
                "there are too many commands for one step; select many ragdolls with one, or step first",
            ));
        }
        self.rules.extend(rules);
        self.data.extend(data);
        Ok(())
    }

    fn compile<'a>(
        &self,
        plan: &'a Plan,
        slots: &Slots,
        command: &Event,
        own: &'a [Action],
    ) -> Result<EventCompiler<'a>> {
        let data_start = plan.event_table.command_data.unwrap_or_default() + self.data.len();
        let mut compiler =
            EventCompiler::new(&plan.rigs, &plan.routes, plan.origin, &plan.settings, data_start);
        compiler.own_actions = own;
        let rig_and_crowd = |index: usize| (plan.ragdolls[index].rig, slots.occupant(index).crowd);
        compiler.add(command, NONE, plan.ragdolls.len(), rig_and_crowd).map(|()| compiler)
    }

    /// All that the next step is to do. The slots that it empties are free for the one after.
    pub(crate) fn take(&mut self, plan: &Plan, slots: &mut Slots) -> Result<Self> {
        let removed = std::mem::take(&mut self.removed);
        if !removed.is_empty() {
            removed.iter().for_each(|id| slots.release(plan, id.index()));
            let selection = Selection { ragdolls: Some(removed), ..Selection::default() };
            let EventCompiler { rules, data, .. } =
                self.compile(plan, slots, &Event { selection, ..Event::at(0.0, [Action::Remove]) }, &[])?;
            self.rules.extend(rules);
            self.data.extend(data);
        }
        Ok(std::mem::take(self))
    }

    /// `bones` are in model space.
    pub(crate) fn set_targets(&mut self, plan: &Plan, ragdoll: usize, bones: &[Pose]) -> Result<()> {
        let placed = plan.ragdolls[ragdoll];
        let row = placed.host_poses.ok_or_else(|| Error::input("it was not spawned with `host_posed`"))?;
        check_pose(&plan.rig(placed).rig, bones)?;
        self.host_writes.add((BufferId::Clips, 0), row as usize, &pose_rows(bones.iter().copied()));
        Ok(())
    }
}
