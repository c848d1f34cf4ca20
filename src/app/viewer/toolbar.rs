//! The bars above and below the scene.

use egui::{Panel, Slider, Ui};

use super::source::{Content, Loaded};
use super::{Clock, Viewer};
use crate::error::Result;

const LIVE_HINT: &str = "Click a ragdoll to follow it. Drag a body to pull it, and anything else to turn. F fires a sphere at the pointer. \
                         W, A, S, D, Q and E move. Drop a file here to open it.";
const ENDED_HINT: &str = "The scene's time is up. Space goes on, and R starts it again.";
const RECORDING_HINT: &str = "Drag to turn. W, A, S, D, Q and E move. Drop a file here to open it.";

impl Viewer {
    pub(super) fn toolbar(&mut self, ui: &mut Ui) -> Result<()> {
        let bar = |ui: &mut Ui| {
            let label = if self.clock == Clock::Running { "Pause" } else { "Play" };
            if ui.add_sized([52.0, 18.0], egui::Button::new(label)).on_hover_text("Space").clicked() {
                self.toggle_clock();
            }
            let steps = ui.button("Step").on_hover_text("Full stop").clicked();
            let restarts = ui.button("Restart").on_hover_text("R").clicked();
            ui.add(Slider::new(&mut self.rate, 0.02..=2.0).logarithmic(true).max_decimals(2).suffix("×"))
                .accessible_name("Slow motion")
                .on_hover_text("Simulated seconds in a second");
            ui.separator();
            self.navigator.settings(ui);
            let reframes = ui.button("Frame all").on_hover_text("Home").clicked();
            if self.loaded.as_ref().is_some_and(|loaded| loaded.cameras.is_some()) {
                let tip = "The view that a film would have. Moving the camera, or a poke, takes it over.";
                ui.toggle_value(&mut self.uses_scene_camera, "Scene's camera").on_hover_text(tip);
                self.followed.take_if(|_| self.uses_scene_camera);
            }
            ui.menu_button("Save", |ui| self.save_menu(ui));
            if self.loading.is_running() {
                ui.label("Loading…");
            }
            steps.then(|| self.single_step()).transpose()?;
            restarts.then(|| self.restart()).transpose()?;
            reframes.then(|| self.reframe(ui.content_rect().aspect_ratio())).transpose().map(drop)
        };
        Panel::top("toolbar").show(ui, |ui| ui.horizontal_wrapped(bar).inner).inner
    }

    /// It reaches to the scene's end, or to the farthest step that has been taken.
    fn scrubber(&mut self, ui: &mut Ui) {
        let Some(Loaded { content: Content::Live(live), last_step, .. }) = &self.loaded else { return };
        let Some(span) = live.timeline.as_ref().map(|timeline| timeline.span()) else { return };
        let (mut step, end) =
            (self.seeking.unwrap_or(live.world.steps()), last_step.unwrap_or(0).max(*span.end()));
        ui.spacing_mut().slider_width = (ui.available_width() - 150.0).max(50.0);
        let slider = Slider::new(&mut step, *span.start()..=end.max(span.start() + 1))
            .smart_aim(false)
            .trailing_fill(true);
        let row = |ui: &mut Ui| {
            (ui.add(slider.update_while_editing(false)), ui.label(format!("{:.2} s", live.seconds()))).0
        };
        let tip = "Drag to any step, and play on from there. A poke replaces all that came after it.";
        if ui.horizontal(row).inner.accessible_name("Timeline").on_hover_text(tip).changed() {
            (self.seeking, self.clock) = (Some(step), Clock::Paused);
        }
    }

    pub(super) fn status_bar(&mut self, ui: &mut Ui) -> Result<()> {
        let bar = |ui: &mut Ui| {
            let Some(Content::Recording(recording)) = self.loaded.as_mut().map(|loaded| &mut loaded.content)
            else {
                self.scrubber(ui);
                self.notice.show(ui, if self.clock == Clock::Ended { ENDED_HINT } else { LIVE_HINT });
                return Ok(());
            };
            let mut frame = recording.frame();
            ui.spacing_mut().slider_width = (ui.available_width() - 150.0).max(50.0);
            let slider = Slider::new(&mut frame, 0..=recording.frames() - 1).smart_aim(false);
            let scrubber = ui.horizontal(|ui| {
                let scrubber = ui.add(slider).accessible_name("Frame");
                ui.label(format!("{:.2} s", recording.seconds()));
                scrubber
            });
            self.notice.show(ui, RECORDING_HINT);
            if !scrubber.inner.changed() {
                return Ok(());
            }
            self.clock = Clock::Paused;
            recording.go_to(frame)
        };
        Panel::bottom("status").show(ui, bar).inner
    }
}
