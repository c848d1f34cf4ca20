//! Small pieces of UI that the viewer and the editor share.

use std::path::PathBuf;

use egui::{Button, Color32, Event, Id, Key, Modifiers, Response, RichText, TextEdit, Ui, vec2};

use super::theme;
use crate::error::{ErrorKind, Result};

/// The latest message in the status bar.
#[derive(Default)]
pub(super) struct Notice {
    pub(super) text: String,
    is_error: bool,
}

impl Notice {
    pub(super) fn say(&mut self, text: impl Into<String>) {
        *self = Self { text: text.into(), is_error: false };
    }

    /// Shows the error, if it is one.
    pub(super) fn check<T>(&mut self, result: Result<T>) -> Option<T> {
        result.map_err(|error| *self = Self { text: error.to_string(), is_error: true }).ok()
    }

    /// Shows an input error to the user, and returns a GPU error, which ends the program.
    pub(super) fn survive(&mut self, result: Result<()>) -> Result<()> {
        match result {
            Err(error) if error.kind() == ErrorKind::Gpu => return Err(error),
            _ => self.check(result),
        };
        Ok(())
    }

    /// Shows the message, or the hint if there is none.
    pub(super) fn show(&self, ui: &mut Ui, hint: &str) {
        match (self.text.is_empty(), self.is_error) {
            (true, _) => ui.add(egui::Label::new(RichText::new(hint).color(Color32::GRAY)).truncate()),
            (false, true) => ui.colored_label(theme::ERROR, &self.text),
            (false, false) => ui.label(&self.text),
        };
    }
}

/// Whether a key was pressed with just these modifiers, and not into a text field.
pub(super) fn pressed(ui: &Ui, with: Modifiers, wanted: Key) -> bool {
    let is_it = |event: &Event| match *event {
        // On some keyboards the digits need Shift.
        Event::Key { key, physical_key, pressed: true, modifiers, .. } => {
            (key == wanted || physical_key == Some(wanted) && (Key::Num0..=Key::Num9).contains(&wanted))
                && modifiers.matches_exact(with)
        }
        _ => false,
    };
    !ui.text_edit_focused()
        && ui.input_mut(|input| {
            input.events.iter().position(is_it).map(|at| input.events.remove(at)).is_some()
        })
}

/// Whether Escape was pressed, and is not needed to close a menu. Ask before any menu is laid out.
pub(super) fn escaped(ui: &Ui) -> bool {
    !egui::Popup::is_any_open(ui) && pressed(ui, Modifiers::NONE, Key::Escape)
}

/// A field whose text counts only when the typing ends. It returns the text then.
pub(super) fn name_field(ui: &mut Ui, id: Id, label: &str, name: &str) -> Option<String> {
    let mut typed: String = ui.data_mut(|data| data.remove_temp(id)).unwrap_or_else(|| name.to_owned());
    let row = |ui: &mut Ui| {
        ui.label("Name");
        ui.add(TextEdit::singleline(&mut typed).id(id.with("field")).desired_width(f32::INFINITY))
    };
    let field = ui.horizontal(row).inner.accessible_name(label);
    if field.has_focus() {
        ui.data_mut(|data| data.insert_temp(id, typed.clone()));
    }
    field.lost_focus().then_some(typed)
}

pub(super) fn dropped_file(ui: &Ui) -> Option<PathBuf> {
    ui.input(|input| input.raw.dropped_files.last().map(|file| file.path().to_owned()))
}

/// A button with a symbol on it, which `name` explains.
pub(super) fn symbol_button(ui: &mut Ui, symbol: &str, name: &str, is_on: bool) -> Response {
    let button = Button::new(RichText::new(symbol).monospace()).selected(is_on).min_size(vec2(26.0, 0.0));
    ui.add(button).accessible_name(name).on_hover_text(name)
}

/// A file's name without its folders.
pub(super) fn short_name(path: &std::path::Path) -> String {
    path.file_name().unwrap_or(path.as_os_str()).to_string_lossy().into_owned()
}
