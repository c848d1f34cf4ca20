//! Copying and pasting through the system's clipboard, so that it works between two editors.

use egui::{Event, Ui};

use super::Editor;
use super::commands::Command;
use crate::error::Result;
use crate::rig::edit::{Clipboard, ColliderRef, Edit, Kind, Part, Set};

/// What is on its way to the window.
#[derive(Default)]
pub(super) struct Exchange {
    copied: Option<String>,
    pub(super) wants_paste: bool,
}

impl Exchange {
    pub(super) fn send(&mut self, ui: &Ui) {
        self.copied.take().into_iter().for_each(|text| ui.copy_text(text));
    }
}

impl Editor {
    pub(super) fn copy(&mut self, parts: &[Part]) {
        let Some(clipboard) = Clipboard::of(&self.shown, parts) else { return };
        self.notice.say(match clipboard.kind() {
            Kind::Collider => "Copied the colliders. Pasting adds them to the selected bodies.",
            _ => "Copied its properties.",
        });
        self.clipboard.copied = Some(clipboard.to_text());
    }

    pub(super) fn receive_paste(&mut self, ui: &Ui) {
        let pasted = |event: &Event| if let Event::Paste(text) = event { Some(text.clone()) } else { None };
        let text = ui.input(|input| input.events.iter().find_map(pasted)).filter(|_| !ui.text_edit_focused());
        self.pending.extend(text.map(Command::PasteText));
    }

    pub(super) fn paste(&mut self, text: &str) -> Result<()> {
        let clipboard = Clipboard::from_text(text)?;
        if clipboard.kind() != Kind::Collider {
            return self.apply(&Edit::Paste { parts: self.selection.parts().to_vec(), clipboard });
        }
        let (bodies, before) = (self.selected_bodies(), self.shown.clone());
        self.apply(&Edit::Paste { parts: bodies.iter().copied().map(Part::Body).collect(), clipboard })?;
        let added = |(body, set): (usize, Set)| {
            ColliderRef::all_in(&self.shown, body, set).skip(set.of(&before.bodies[body]).len())
        };
        let added = bodies.iter().flat_map(|&body| Set::ALL.map(|set| (body, set))).flat_map(added);
        self.select(added.map(Part::Collider).collect::<Vec<Part>>());
        Ok(())
    }
}
