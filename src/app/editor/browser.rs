//! Choosing a file.

use std::path::{Path, PathBuf};

use egui::{Button, Key, ScrollArea, TextEdit, Ui};

use super::dialogs::Next;
use crate::app::theme;
use crate::app::widgets::short_name;
use crate::scene::cast::extension_of;

const CHARACTERS: [&str; 4] = ["glb", "gltf", "vrm", "fbx"];

#[derive(Clone, PartialEq)]
pub(super) enum Purpose {
    Open,
    Character,
    Save(Next),
}

pub(super) struct Browser {
    pub(super) purpose: Purpose,
    folder: PathBuf,
    /// Whether each is a file, and its name. Folders come first.
    entries: std::io::Result<Vec<(bool, String)>>,
    /// A name in the folder, or any path.
    name: String,
    is_new: bool,
}

impl Browser {
    pub(super) fn new(purpose: Purpose, beside: &Path) -> Self {
        let name = if matches!(purpose, Purpose::Save(_)) { short_name(beside) } else { String::new() };
        let mut browser =
            Self { purpose, folder: PathBuf::new(), entries: Ok(Vec::new()), name, is_new: true };
        browser.enter(&Path::new(".").join(beside).with_file_name(""));
        browser
    }

    fn enter(&mut self, folder: &Path) {
        self.folder = folder.canonicalize().unwrap_or_else(|_| folder.to_owned());
        let lists = |extension: &str| match self.purpose {
            Purpose::Open => CHARACTERS.contains(&extension) || ["rdl", "xml", "toml"].contains(&extension),
            Purpose::Character => CHARACTERS.contains(&extension),
            Purpose::Save(_) => extension == "rdl",
        };
        self.entries = self.folder.read_dir().map(|entries| {
            let paths = entries.flatten().map(|entry| entry.path());
            let paths = paths.filter(|path| path.is_dir() || lists(&extension_of(path)));
            let mut entries: Vec<(bool, String)> =
                paths.map(|path| (!path.is_dir(), short_name(&path))).collect();
            entries.retain(|(_, name)| !name.starts_with('.'));
            entries.sort_by_key(|(is_file, name)| (*is_file, name.to_lowercase()));
            entries
        });
    }

    /// Gives the path once it is chosen.
    pub(super) fn show(&mut self, ui: &mut Ui) -> Option<PathBuf> {
        let [title, verb] = match self.purpose {
            Purpose::Open => ["Open a character or a rig", "Open it"],
            Purpose::Character => ["Put the rig on another character", "Use it"],
            Purpose::Save(_) => ["Save the rig as", "Save it"],
        };
        ui.set_width(460.0);
        ui.heading(title);
        ui.horizontal(|ui| {
            if ui.button("Up").clicked() {
                self.enter(&self.folder.join(".."));
            }
            ui.add(egui::Label::new(self.folder.to_string_lossy()).truncate());
        });
        let list = ScrollArea::vertical().max_height(260.0).min_scrolled_height(260.0).auto_shrink(false);
        let mut is_chosen = list.show(ui, |ui| self.list(ui)).inner;
        let field = TextEdit::singleline(&mut self.name)
            .hint_text("A name, or a whole path")
            .desired_width(f32::INFINITY);
        let field = ui.add(field).accessible_name("File name");
        if std::mem::take(&mut self.is_new) {
            field.request_focus();
        }
        is_chosen |= field.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter));
        ui.horizontal(|ui| {
            is_chosen |= ui.add_enabled(!self.name.trim().is_empty(), Button::new(verb)).clicked();
            if ui.button("Cancel").clicked() {
                ui.close();
            }
        });
        (is_chosen && !self.name.trim().is_empty()).then(|| self.choose()).flatten()
    }

    /// Whether a file was double-clicked.
    fn list(&mut self, ui: &mut Ui) -> bool {
        let entries = match &self.entries {
            Ok(entries) => entries.clone(),
            Err(error) => {
                ui.colored_label(theme::ERROR, format!("This folder cannot be read: {error}"));
                return false;
            }
        };
        let mut is_chosen = false;
        for (is_file, name) in entries {
            let row = ui
                .selectable_label(name == self.name, if is_file { name.clone() } else { format!("{name}/") });
            is_chosen |= is_file && row.double_clicked();
            match (row.clicked(), is_file) {
                (true, true) => self.name = name,
                (true, false) => self.enter(&self.folder.join(name)),
                (false, _) => {}
            }
        }
        is_chosen
    }

    fn choose(&mut self) -> Option<PathBuf> {
        let name = self.name.trim();
        let path = if name.starts_with("builtin:") { name.into() } else { self.folder.join(name) };
        if path.is_dir() {
            self.enter(&path);
            (self.name, self.is_new) = (String::new(), true);
            return None;
        }
        Some(match (&self.purpose, extension_of(&path).as_str()) {
            (Purpose::Save(_), "rdl" | "rlx") => path.with_extension("rdl"),
            (Purpose::Save(_), _) => path.with_added_extension("rdl"),
            _ => path,
        })
    }
}
