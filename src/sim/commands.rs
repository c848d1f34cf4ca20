//! What a host asks of a running world.

use super::builder::RagdollId;
use super::clips::pose_rows;
use super::event::{Action, Event, Selection};
use super::layout::{NONE, Row, Rule};
use super::script::{COMMAND_RULES, Compiler, RULE_ROWS, Script};
use super::spawn::check_pose;
use super::world::World;
use crate::geometry::Pose;
use crate::gpu::{Buffer, Gpu};
use crate::io::{Error, Result};

/// One step's commands, as rules that last for that step.
#[derive(Clone, Default)]
pub(super) struct Commands {
    pub(super) rules: Vec<Rule>,
    data: Vec<Row>,
    pub(super) wakes_all: bool,
}

impl Commands {
    pub(super) fn upload(&self, gpu: &Gpu, script: &Script, buffer: &Buffer<Row>) {
        if let Some(data_start) = script.command_data.filter(|_| !self.rules.is_empty()) {
            buffer.write(gpu, script.rule_count * RULE_ROWS, bytemuck::cast_slice(&self.rules));
            buffer.write(gpu, data_start, &self.data);
        }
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
        let no_room = || Error::input("this world takes no commands; call `allow_commands` on its builder");
        let data_start = self.plan.script.command_data.ok_or_else(no_room)? + self.commands.data.len();
        let event = Event { selection: selection.into(), ..Event::at(0.0, actions) };
        event.validate_numbers()?;
        let mut compiler = Compiler {
            plan: &self.plan,
            settings: &self.settings,
            data_start,
            rules: Vec::new(),
            data: Vec::new(),
        };
        compiler.add(&event, NONE)?;
        if self.commands.rules.len() + compiler.rules.len() > COMMAND_RULES
            || data_start + compiler.data.len() > self.plan.script.rows.len()
        {
            return Err(Error::input(
                "there are too many commands for one step; select many ragdolls with one, or step first",
            ));
        }
        self.commands.rules.extend(compiler.rules);
        self.commands.data.extend(compiler.data);
        Ok(())
    }

    /// Gives a [`host_posed`](super::Spawn::host_posed) ragdoll its animated pose for the end of the next step:
    /// that of each body's bone, in its owner's model space. It waits for the steps in flight.
    pub fn set_targets(&mut self, id: RagdollId, bones: &[Pose]) -> Result<()> {
        let ragdoll = self.placed(id)?;
        let in_ragdoll = |error: Error| error.at(format!("ragdoll {}", id.0));
        let row = ragdoll
            .host_poses
            .ok_or_else(|| in_ragdoll(Error::input("it was not spawned with `host_posed`")))?;
        check_pose(&self.plan.rig(ragdoll).rig, bones).map_err(in_ragdoll)?;
        // A step that has to be run again must still find the poses that were meant for it.
        self.finish()?;
        self.buffers.clips.write(&self.gpu, row as usize, &pose_rows(bones.iter().copied()));
        Ok(())
    }
}
