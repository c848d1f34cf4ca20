//! Undo and redo. Each step keeps the whole rig, so undoing is exact whatever the edit was.

use super::{Context, Edit};
use crate::error::Result;
use crate::rig::Rig;

/// A rig, with the edits that led to it and those that were undone.
#[derive(Debug)]
pub(crate) struct History {
    rig: Rig,
    /// Each edit's name, and the rig that undoing or redoing it restores.
    done: Vec<(String, Rig)>,
    undone: Vec<(String, Rig)>,
    /// The last step is a drag that is still going on.
    is_dragging: bool,
    revision: u64,
}

impl History {
    pub(crate) fn new(rig: Rig) -> Self {
        Self { rig, done: Vec::new(), undone: Vec::new(), is_dragging: false, revision: 0 }
    }

    pub(crate) fn rig(&self) -> &Rig {
        &self.rig
    }

    /// Goes up whenever the rig changes.
    pub(crate) fn revision(&self) -> u64 {
        self.revision
    }

    /// An edit that fails, or changes nothing, leaves no trace.
    pub(crate) fn apply(&mut self, edit: &Edit, context: Context<'_>) -> Result<()> {
        self.end_drag();
        let edited = edit.applied_to(&self.rig, context)?;
        if edited != self.rig {
            self.done.push((edit.name(), std::mem::replace(&mut self.rig, edited)));
            self.undone.clear();
            self.revision += 1;
        }
        Ok(())
    }

    /// Applies an edit in place of the last one of the same drag, so that a whole drag is one step.
    pub(crate) fn drag(&mut self, edit: &Edit, context: Context<'_>) -> Result<()> {
        let Some((_, before)) = self.done.last().filter(|_| self.is_dragging) else {
            let revision = self.revision;
            self.apply(edit, context)?;
            self.is_dragging = self.revision != revision;
            return Ok(());
        };
        let edited = edit.applied_to(before, context)?;
        self.revision += u64::from(edited != self.rig);
        self.rig = edited;
        Ok(())
    }

    pub(crate) fn is_dragging(&self) -> bool {
        self.is_dragging
    }

    pub(crate) fn end_drag(&mut self) {
        if std::mem::take(&mut self.is_dragging) {
            self.done.pop_if(|(_, before)| *before == self.rig);
        }
    }

    /// Takes back the drag that is going on, if one is.
    pub(crate) fn cancel_drag(&mut self) {
        if std::mem::take(&mut self.is_dragging) && self.undo() {
            self.undone.clear();
        }
    }

    /// The names of the edits that undo and redo would act on.
    pub(crate) fn names(&self) -> [Option<&str>; 2] {
        [&self.done, &self.undone].map(|steps| steps.last().map(|(name, _)| name.as_str()))
    }

    /// Whether there was anything to undo.
    pub(crate) fn undo(&mut self) -> bool {
        self.end_drag();
        let Some((name, rig)) = self.done.pop() else { return false };
        self.undone.push((name, std::mem::replace(&mut self.rig, rig)));
        self.revision += 1;
        true
    }

    /// Whether there was anything to redo.
    pub(crate) fn redo(&mut self) -> bool {
        self.end_drag();
        let Some((name, rig)) = self.undone.pop() else { return false };
        self.done.push((name, std::mem::replace(&mut self.rig, rig)));
        self.revision += 1;
        true
    }
}
