//! The ragdoll that is followed: its outcome so far, and the way to its rig.

use std::ffi::OsString;
use std::process::Command;

use egui::{Grid, Ui};

use super::Viewer;
use crate::error::{Error, Result};
use crate::sim::{Measure, Outcome, OutcomeFlags};

/// Starts `throng` with some arguments. Tests supply their own.
pub(super) type Launcher = Box<dyn Fn(Vec<OsString>) -> std::io::Result<()>>;

pub(super) fn system_launcher(arguments: Vec<OsString>) -> std::io::Result<()> {
    let mut child = Command::new(std::env::current_exe()?).args(arguments).spawn()?;
    std::thread::spawn(move || child.wait());
    Ok(())
}

fn rows_of(outcome: &Outcome) -> Vec<(&'static str, String)> {
    let state = match outcome {
        Outcome { lost: true, .. } => "lost",
        Outcome { place: None, .. } => "not in the world",
        Outcome { died_at: Some(_), .. } => "dead",
        Outcome { knocked_down: true, .. } => "knocked down",
        Outcome { fell_at: Some(_), .. } => "limp",
        _ => "on its feet",
    };
    let mut rows = vec![("State", state.to_owned())];
    rows.extend(outcome.clip.iter().map(|(clip, time)| ("Clip", format!("{clip}, {time:.2} s"))));
    let times =
        [("Down since", outcome.fell_at), ("Died at", outcome.died_at), ("Still since", outcome.stopped_at)];
    rows.extend(times.into_iter().filter_map(|(name, time)| Some((name, format!("{:.2} s", time?)))));
    for worst in &outcome.worst {
        let (name, unit) = match worst.measure {
            Measure::Gap => ("Worst gap", " mm"),
            Measure::Limit => ("Worst limit", "°"),
            Measure::Overlap => ("Worst overlap", " mm"),
        };
        rows.push((name, format!("{:.1}{unit}, {}, {:.2} s", worst.value, worst.bone, worst.seconds)));
    }
    let flags = OutcomeFlags::NAMES.into_iter().zip(outcome.flags.to_array()).filter(|flag| flag.1);
    rows.extend(flags.map(|(name, _)| ("Flagged", name.replace('_', " "))));
    rows
}

impl Viewer {
    pub(super) fn read_outcome(&mut self) -> Result<()> {
        let (chosen, is_wanted, mut found) = (self.chosen, self.followed.is_some(), None);
        if let Some(live) = self.live().filter(|_| is_wanted) {
            live.world.visit_outcomes(|outcome| {
                found = found.take().or(Some(outcome).filter(|outcome| outcome.ragdoll.index() == chosen));
                Ok(())
            })?;
        }
        self.outcome = found;
        Ok(())
    }

    pub(super) fn selected(&mut self, ui: &mut Ui) -> Result<()> {
        let Some(outcome) = self.outcome.as_ref().filter(|_| self.followed.is_some()) else { return Ok(()) };
        Grid::new("outcome").num_columns(2).min_row_height(0.0).striped(true).show(ui, |ui| {
            for (name, value) in rows_of(outcome) {
                ui.label(name);
                ui.add(egui::Label::new(value).truncate());
                ui.end_row();
            }
        });
        let tip =
            "Opens the editor, as a double click does. Saving a rig that the scene names restarts the scene.";
        let button = ui.add_enabled(self.editor_arguments().is_some(), egui::Button::new("Edit its rig"));
        if button.on_hover_text(tip).on_disabled_hover_text("A prop has no rig.").clicked() {
            self.edit_rig()
        } else {
            Ok(())
        }
    }

    fn editor_arguments(&mut self) -> Option<Vec<OsString>> {
        let loaded = self.loaded.as_mut()?;
        let world = loaded.content.world();
        let crowd = world.ragdoll_id(self.chosen).map(|id| world.crowd_of(id.index()))?;
        let (path, options) = loaded.origin.rigs.get(crowd as usize)?;
        let scale = options.unit_scale.map(|scale| format!("--unit-scale={scale}"));
        let flags =
            scale.into_iter().chain(options.figure.as_ref().map(|figure| format!("--figure={figure}")));
        let words = ["edit".to_owned()].into_iter().chain(flags).chain(["--".to_owned()]);
        Some(words.map(OsString::from).chain([path.into()]).collect())
    }

    pub(super) fn edit_rig(&mut self) -> Result<()> {
        let Some(arguments) = self.editor_arguments() else { return Ok(()) };
        self.notice.say("Opening the editor…");
        (self.launcher)(arguments)
            .map_err(|error| Error::input(format!("the editor cannot be started: {error}")))
    }
}
