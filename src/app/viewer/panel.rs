//! The side panel: settings, and the figures as they come.

use egui::{CollapsingHeader, ComboBox, DragValue, Grid, Panel, ScrollArea, Ui};

use super::source::Content;
use super::{Request, SKIN_DISTANCE, Tool, Viewer};
use crate::error::Result;
use crate::render::{Colouring, Show};
use crate::sim::{ErrorFigures, Measure, Quality, Solver};

/// In points.
pub(super) const WIDTH: f32 = 250.0;

fn section<R>(ui: &mut Ui, title: &str, contents: impl FnOnce(&mut Ui) -> R) -> Option<R> {
    CollapsingHeader::new(title).default_open(true).show_unindented(ui, contents).body_returned
}

impl Viewer {
    pub(super) fn panel(&mut self, ui: &mut Ui) -> Result<()> {
        let contents = |ui: &mut Ui| {
            let is_live = self.live().is_some();
            if self.loaded.as_ref().is_some_and(|loaded| loaded.is_scene) {
                section(ui, "Crowd", |ui| self.crowd(ui));
            }
            if is_live {
                section(ui, "A click", |ui| self.tools(ui));
            }
            section(ui, "Look", |ui| self.appearance(ui, is_live));
            let outcome = section(ui, "Go to", |ui| self.go_to(ui, is_live).and_then(|()| self.selected(ui)));
            if is_live {
                section(ui, "Figures", |ui| self.figures(ui));
            }
            outcome.unwrap_or(Ok(()))
        };
        let scrolled = |ui: &mut Ui| ScrollArea::vertical().auto_shrink(false).show(ui, contents).inner;
        Panel::right("panel").default_size(WIDTH).show(ui, scrolled).inner
    }

    fn crowd(&mut self, ui: &mut Ui) {
        ui.horizontal(|ui| {
            ui.label("Count");
            let speed = 0.01 * self.count as f64 + 0.1;
            let field = DragValue::new(&mut self.count)
                .range(0..=100_000_000)
                .speed(speed)
                .update_while_editing(false);
            let field = ui.add(field).accessible_name("Count");
            if field.drag_stopped() || field.changed() && !field.dragged() {
                self.queued = Some(Request { count: Some(self.count), ..self.request.clone() });
            }
        });
        let solver = self.world().map(|world| world.settings().solver);
        ui.horizontal(|ui| {
            ui.label("Quality");
            for (quality, name) in
                [(Quality::Fast, "fast"), (Quality::Default, "default"), (Quality::High, "high")]
            {
                if ui.selectable_label(solver == Some(Solver::from(quality)), name).clicked() {
                    self.queued = Some(Request { quality: Some(quality), ..self.request.clone() });
                }
            }
        });
    }

    fn tools(&mut self, ui: &mut Ui) {
        ui.horizontal_wrapped(|ui| {
            for (tool, name) in [
                (Tool::Select, "Selects"),
                (Tool::Shoot, "Shoots"),
                (Tool::Blast, "Blasts"),
                (Tool::Send, "Sends"),
            ] {
                ui.selectable_value(&mut self.tool, tool, name);
            }
        });
        if self.tool == Tool::Blast {
            ui.horizontal(|ui| {
                for (value, (name, unit)) in self.blast.iter_mut().zip([("Radius", " m"), ("Speed", " m/s")])
                {
                    ui.label(name);
                    ui.add(DragValue::new(value).range(0.1..=300.0).speed(0.1).suffix(unit))
                        .accessible_name(name);
                }
            });
        }
    }

    fn appearance(&mut self, ui: &mut Ui, is_live: bool) {
        let style = &mut self.style;
        ui.horizontal(|ui| {
            Show::ALL.iter().for_each(|&it| drop(ui.selectable_value(&mut style.show, it, it.name())))
        });
        if is_live {
            ui.horizontal(|ui| {
                let (label, shown) = (ui.label("Colour by"), style.colouring.name());
                let choices = |ui: &mut Ui| {
                    Colouring::ALL
                        .iter()
                        .for_each(|&it| drop(ui.selectable_value(&mut style.colouring, it, it.name())));
                };
                let menu = ComboBox::from_id_salt("colouring").selected_text(shown);
                menu.show_ui(ui, choices).response.labelled_by(label.id);
            });
        }
        ui.horizontal_wrapped(|ui| {
            ui.checkbox(&mut style.skeletons, "Skeletons");
            ui.checkbox(&mut style.limits, "Limits");
            ui.add_enabled(is_live, egui::Checkbox::new(&mut style.contacts, "Contacts"));
        });
        ui.horizontal(|ui| {
            let mut falls_back = style.skin_distance.is_some();
            ui.checkbox(&mut falls_back, "Capsules beyond")
                .on_hover_text("Far characters are faster to draw as colliders.");
            style.skin_distance = falls_back.then(|| style.skin_distance.unwrap_or(SKIN_DISTANCE));
            if let Some(distance) = &mut style.skin_distance {
                ui.add(DragValue::new(distance).range(0.0..=1e4).suffix(" m"))
                    .accessible_name("Skin distance");
            }
        });
    }

    fn go_to(&mut self, ui: &mut Ui, is_live: bool) -> Result<()> {
        let ragdolls = match self.loaded.as_ref().map(|loaded| &loaded.content) {
            Some(Content::Live(live)) => live.ragdolls(),
            Some(Content::Recording(recording)) => recording.world.ragdoll_count(),
            None => 0,
        };
        ui.horizontal(|ui| {
            let mut follows = self.followed.is_some();
            let switch = ui.checkbox(&mut follows, "Follow ragdoll").on_hover_text("Escape stops.");
            let field = DragValue::new(&mut self.chosen).range(0..=ragdolls.max(1) - 1).speed(0.1);
            let field = ui.add(field.clamp_existing_to_range(false)).accessible_name("Ragdoll to follow");
            if field.changed() || switch.changed() && follows {
                self.follow(self.chosen, 0);
            } else if !follows {
                self.followed = None;
            }
        });
        if !is_live {
            return Ok(());
        }
        let buttons = |ui: &mut Ui| {
            ui.label("The worst");
            let names = Measure::ALL.into_iter().zip(["gap", "limit", "overlap"]);
            names
                .fold(None, |chosen, (measure, name)| ui.button(name).clicked().then_some(measure).or(chosen))
        };
        ui.horizontal_wrapped(buttons).inner.map_or(Ok(()), |measure| self.jump_to_worst(measure))
    }

    fn figures(&self, ui: &mut Ui) {
        let (Some((_, figures)), Some(loaded)) = (&self.figures, &self.loaded) else { return };
        let Content::Live(live) = &loaded.content else { return };
        let error = |figures: ErrorFigures, unit: &str| {
            format!("{:.1}, worst {:.1}{unit}", figures.end_p99, figures.worst)
        };
        let mut rows: Vec<(String, String)> = [
            ("Time", format!("{:.2} s, step {}", live.seconds(), live.world.steps())),
            ("Ragdolls", format!("{} of {}", figures.present, live.ragdolls())),
            ("Asleep", figures.asleep.to_string()),
            ("On their feet", figures.controlled.to_string()),
            ("Gap, p99", error(figures.gap_mm, " mm")),
            ("Limit, p99", error(figures.limit_deg, "°")),
            ("Overlap, p99", error(figures.overlap_mm, " mm")),
            ("GPU memory", format!("{:.1} MiB", figures.gpu_mib)),
            ("Frame", format!("{:.1} ms", 1e3 * self.frame_seconds)),
        ]
        .map(|(name, value)| (name.to_owned(), value))
        .into();
        let counts =
            [("Dead", figures.dead), ("Broken joints", figures.broken_joints), ("Lost", figures.lost)];
        let counts = counts.into_iter().chain([("Tunnelled", figures.tunnelled)]).filter(|count| count.1 > 0);
        rows.splice(4..4, counts.map(|(name, count)| (name.to_owned(), count.to_string())));
        if !live.stages.is_empty() {
            let whole: f64 = live.stages.iter().map(|stage| stage.1).sum();
            rows.push(("Step on the GPU".to_owned(), format!("{whole:.2} ms")));
            rows.extend(live.stages.iter().map(|(stage, ms)| (format!("   {stage}"), format!("{ms:.2} ms"))));
        }
        Grid::new("figures").num_columns(2).min_row_height(0.0).striped(true).show(ui, |ui| {
            for (name, value) in rows {
                ui.label(name);
                ui.label(value);
                ui.end_row();
            }
        });
        ui.weak(&self.gpu.info().name);
    }
}
