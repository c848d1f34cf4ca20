//! The list of clips, and playing them.

use std::collections::BTreeSet;

use egui::{Checkbox, DragValue, ScrollArea, Slider, TextEdit, Ui};

use super::Editor;
use super::commands::Command;
use crate::app::widgets::symbol_button;
use crate::character::Character;
use crate::sim::Play;

const FRAMES_PER_SECOND: f32 = 30.0;

pub(super) struct Player {
    /// `None` shows the rest pose.
    pub(super) clip: Option<usize>,
    pub(super) time: f32,
    /// 1 forward, -1 in reverse, and 0 paused.
    direction: f32,
    speed: f32,
    loops: bool,
    /// Incremented whenever the user changes the playback.
    pub(super) changes: u64,
    ticked: BTreeSet<usize>,
    pub(super) margin_degrees: f32,
    pub(super) narrows: bool,
    search: String,
}

impl Default for Player {
    fn default() -> Self {
        let (ticked, search) = Default::default();
        Self {
            clip: None,
            time: 0.0,
            direction: 0.0,
            speed: 1.0,
            loops: true,
            changes: 0,
            ticked,
            margin_degrees: 5.0,
            narrows: false,
            search,
        }
    }
}

impl Player {
    pub(super) fn is_playing(&self) -> bool {
        self.direction != 0.0
    }

    /// The clips to fit limits to: the ticked ones, or else the one that is shown.
    pub(super) fn chosen(&self) -> Vec<usize> {
        if self.ticked.is_empty() {
            self.clip.into_iter().collect()
        } else {
            self.ticked.iter().copied().collect()
        }
    }

    /// The same playback, for the solver.
    pub(super) fn play(&self, model: &Character) -> Play {
        let clip = self.clip.map(|clip| model.clips[clip].name.clone());
        Play {
            clip,
            time: self.time,
            speed: self.speed * self.direction,
            looping: self.loops,
            ..Play::default()
        }
    }

    fn duration(&self, model: &Character) -> f32 {
        self.clip.map_or(0.0, |clip| model.clips[clip].duration())
    }

    pub(super) fn toggle(&mut self, model: &Character) {
        self.clip = self.clip.or(Some(0));
        self.run(model, if self.is_playing() { 0.0 } else { 1.0 });
    }

    /// A clip that has played once to its end starts again.
    fn run(&mut self, model: &Character, direction: f32) {
        let duration = self.duration(model);
        if direction > 0.0 && self.time >= duration {
            self.time = 0.0;
        } else if direction < 0.0 && self.time <= 0.0 {
            self.time = duration;
        }
        (self.direction, self.changes) = (direction, self.changes + 1);
    }

    fn go_to(&mut self, model: &Character, time: f32) {
        self.time = time.clamp(0.0, self.duration(model));
        self.run(model, 0.0);
    }

    pub(super) fn advance(&mut self, ui: &Ui, model: &Character) {
        if !self.is_playing() {
            return;
        }
        ui.request_repaint();
        let duration = self.duration(model);
        let time = self.time + self.direction * self.speed * ui.input(|input| input.stable_dt);
        self.time =
            if self.loops && duration > 0.0 { time.rem_euclid(duration) } else { time.clamp(0.0, duration) };
        if self.time != time && !self.loops {
            self.direction = 0.0;
        }
    }

    fn transport(&mut self, ui: &mut Ui, model: &Character) {
        let (duration, frame) = (self.duration(model), (self.time * FRAMES_PER_SECOND).round());
        ui.spacing_mut().item_spacing.x = 3.0;
        let jump = |player: &mut Self, ui: &mut Ui, symbol: &str, name: &str, time: f32| {
            if symbol_button(ui, symbol, name, false).clicked() {
                player.go_to(model, time);
            }
        };
        jump(self, ui, "|◀", "First frame", 0.0);
        jump(self, ui, "-1", "Previous frame", (frame - 1.0) / FRAMES_PER_SECOND);
        for (symbol, name, direction) in [("◀", "Reverse", -1.0), ("||", "Pause", 0.0), ("▶", "Forward", 1.0)]
        {
            if symbol_button(ui, symbol, name, self.clip.is_some() && self.direction == direction).clicked() {
                self.run(model, direction);
            }
        }
        jump(self, ui, "+1", "Next frame", (frame + 1.0) / FRAMES_PER_SECOND);
        jump(self, ui, "▶|", "Last frame", duration);
        let loops = ui.checkbox(&mut self.loops, "Loop").on_hover_text("Off, it plays once.");
        let speed = ui.add(DragValue::new(&mut self.speed).range(0.01..=10.0).speed(0.01).suffix("×"));
        self.changes +=
            u64::from(loops.changed() | speed.accessible_name("Clip speed").on_hover_text("Speed").changed());
    }

    fn scrubber(&mut self, ui: &mut Ui, model: &Character) {
        let mut time = self.time;
        ui.spacing_mut().slider_width = (ui.available_width() - 70.0).max(40.0);
        let slider =
            Slider::new(&mut time, 0.0..=self.duration(model).max(1e-3)).smart_aim(false).show_value(false);
        if ui.add(slider).accessible_name("Clip time").changed() {
            self.go_to(model, time);
        }
        ui.label(format!("{time:.2} s"));
    }

    fn list(&mut self, ui: &mut Ui, model: &Character) {
        let search = self.search.to_lowercase();
        let clips =
            model.clips.iter().enumerate().filter(|(_, clip)| clip.name.to_lowercase().contains(&search));
        for (index, name) in
            [(None, "Rest pose")].into_iter().chain(clips.map(|(at, clip)| (Some(at), &*clip.name)))
        {
            ui.horizontal(|ui| {
                let mut is_ticked = index.is_none_or(|clip| self.ticked.contains(&clip));
                let tick = ui.add_enabled(index.is_some(), Checkbox::without_text(&mut is_ticked));
                let tick =
                    tick.accessible_name(format!("Fit to {name}")).on_hover_text("Fit limits to this clip");
                if let Some(clip) = index.filter(|_| tick.changed())
                    && !self.ticked.remove(&clip)
                {
                    self.ticked.insert(clip);
                }
                let row = ui.selectable_label(self.clip == index, name);
                if row.clicked() {
                    self.clip = index;
                    self.go_to(model, 0.0);
                }
                if row.double_clicked() && index.is_some() {
                    self.run(model, 1.0);
                }
            });
        }
    }
}

impl Editor {
    pub(super) fn clips(&mut self, ui: &mut Ui) {
        let model = std::sync::Arc::clone(&self.document.model);
        ui.add_space(3.0);
        ui.horizontal_wrapped(|ui| {
            ui.strong("Clips");
            let player = &mut self.player;
            ui.add(TextEdit::singleline(&mut player.search).hint_text("Search").desired_width(70.0))
                .accessible_name("Search the clips");
            let is_found =
                |clip: &usize| model.clips[*clip].name.to_lowercase().contains(&player.search.to_lowercase());
            let found: BTreeSet<usize> = (0..model.clips.len()).filter(is_found).collect();
            let mut are_ticked = !found.is_empty() && found.is_subset(&player.ticked);
            if ui.checkbox(&mut are_ticked, "Tick all").changed() {
                player.ticked = if are_ticked { &player.ticked | &found } else { &player.ticked - &found };
            }
            self.fit_limits_button(ui);
        });
        ui.add_enabled_ui(self.player.clip.is_some(), |ui| {
            ui.horizontal_wrapped(|ui| self.player.transport(ui, &model));
            ui.horizontal(|ui| self.player.scrubber(ui, &model));
        });
        ScrollArea::vertical().id_salt("clips").auto_shrink(false).min_scrolled_height(20.0).show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 0.0;
            self.player.list(ui, &model);
        });
    }

    fn fit_limits_button(&mut self, ui: &mut Ui) {
        let tip = "Widens all limits, alike on both sides, to hold the ticked clips or the one shown";
        self.button(ui, "Fit limits", tip, Command::FitLimits);
        let margin = DragValue::new(&mut self.player.margin_degrees)
            .range(0.0..=90.0)
            .speed(0.2)
            .prefix("+")
            .suffix("°");
        ui.add(margin)
            .accessible_name("Margin")
            .on_hover_text("The margin that fitted limits are widened by");
        let tip = "Fitting then gives the least limits that hold the clips. A hinge becomes a cone, and the sides may differ.";
        ui.checkbox(&mut self.player.narrows, "Narrow").on_hover_text(tip);
    }
}
