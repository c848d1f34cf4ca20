//! What a host asks of a running world.

use super::builder::RagdollId;
use super::clips::pose_rows;
use super::event::{Action, Event, Selection};
use super::layout::{NONE, Row, Rule};
use super::overwrites::Overwrites;
use super::script::{COMMAND_RULES, Compiler, RULE_ROWS, Script};
use super::spawn::check_pose;
use super::world::World;
use crate::error::{Error, Result};
use crate::geometry::Pose;

/// One step's commands, as rules that last for that step.
#[derive(Clone, Default)]
pub(super) struct Commands {
    pub(super) rules: Vec<Rule>,
    data: Vec<Row>,
    pub(super) wakes_all: bool,
    pub(super) overwrites: Overwrites,
    pub(super) removed: Vec<RagdollId>,
    /// The entries that the ragdolls which it spawns can add to the log.
    pub(super) log_room: usize,
}

impl Commands {
    pub(super) fn is_empty(&self) -> bool {
        self.rules.is_empty() && self.overwrites.is_empty() && self.removed.is_empty()
    }

    /// What goes into the script's buffer, by first row.
    pub(super) fn rows(&self, script: &Script) -> Vec<(usize, &[Row])> {
        let rules = (script.rules.len() * RULE_ROWS, bytemuck::cast_slice(&self.rules));
        let data_start = script.command_data.filter(|_| !self.rules.is_empty());
        data_start.map(|data_start| vec![rules, (data_start, &self.data[..])]).unwrap_or_default()
    }
}

impl World {
    /// Does something to some ragdolls at the start of the next step, after that step's events.
    ///
    /// The world must have been built with [`WorldBuilder::allow_commands`](super::WorldBuilder::allow_commands).
    /// A step has room for about a thousand calls; one call can select any number of ragdolls.
    pub fn apply(
        &mut self,
        selection: impl Into<Selection>,
        actions: impl IntoIterator<Item = Action>,
    ) -> Result<()> {
        if !self.plan.script.takes_commands {
            return Err(Error::input("this world takes no commands; call `allow_commands` on its builder"));
        }
        let event = Event { selection: selection.into(), ..Event::at(0.0, actions) };
        event.validate_numbers()?;
        event.selection.ragdolls.iter().flatten().try_for_each(|&id| self.plan.placed(id).map(drop))?;
        let Compiler { rules, data, data_start, .. } = self.compile(&event)?;
        if self.commands.rules.len() + rules.len() > COMMAND_RULES
            || data_start + data.len() > self.plan.script.command_end
        {
            return Err(Error::input(
                "there are too many commands for one step; select many ragdolls with one, or step first",
            ));
        }
        self.commands.rules.extend(rules);
        self.commands.data.extend(data);
        Ok(())
    }

    fn compile(&self, command: &Event) -> Result<Compiler<'_>> {
        let data_start = self.plan.script.command_data.unwrap_or_default() + self.commands.data.len();
        let (plan, settings) = (&self.plan, &self.settings);
        let mut compiler = Compiler { plan, settings, data_start, rules: Vec::new(), data: Vec::new() };
        compiler.add(command, NONE).map(|()| compiler)
    }

    /// All that the next step is to do. The slots that it empties are free for the one after.
    pub(super) fn take_commands(&mut self) -> Result<Commands> {
        let removed = std::mem::take(&mut self.commands.removed);
        if !removed.is_empty() {
            self.vacancies.extend(removed.iter().map(|id| self.plan.vacancy(id.index())));
            let selection = Selection { ragdolls: Some(removed), ..Selection::default() };
            let Compiler { rules, data, .. } =
                self.compile(&Event { selection, ..Event::at(0.0, [Action::Remove]) })?;
            self.commands.rules.extend(rules);
            self.commands.data.extend(data);
        }
        Ok(std::mem::take(&mut self.commands))
    }

    /// Gives a [`host_posed`](super::Spawn::host_posed) ragdoll its animated pose for the end of the next step:
    /// that of each body's bone, in its owner's model space. It does not wait for the GPU.
    pub fn set_targets(&mut self, id: RagdollId, bones: &[Pose]) -> Result<()> {
        let ragdoll = self.plan.placed(id)?;
        let in_ragdoll = |error: Error| error.at(format!("ragdoll {}", id.0));
        let row = ragdoll
            .host_poses
            .ok_or_else(|| in_ragdoll(Error::input("it was not spawned with `host_posed`")))?;
        check_pose(&self.plan.rig(ragdoll).rig, bones).map_err(in_ragdoll)?;
        self.commands.overwrites.add(("clips", 0), row as usize, &pose_rows(bones.iter().copied()));
        Ok(())
    }
}
