//! `throng view`: a scene that runs in a window, or a pose file that plays in one.

mod controls;
mod panel;
mod recording;
mod saving;
mod selected;
mod source;
#[cfg(test)]
mod tests;
mod toolbar;

use egui::{Align2, CentralPanel, FontId, Frame, Ui};

use self::controls::{FollowTarget, Tool};
use self::saving::Output;
use self::selected::{Launcher, system_launcher};
pub(crate) use self::source::Request;
use self::source::{Content, FileWatcher, Loaded};
use super::canvas::Canvas;
use super::file_dialog::{FileDialog, Picker, system_picker};
use super::live::Live;
use super::navigator::Navigator;
use super::task::Task;
use super::widgets::{Notice, dropped_file, escaped};
use super::{App, theme};
use crate::error::Result;
use crate::gpu::Gpu;
use crate::render::{Camera, Style};
use crate::sim::{Figures, Outcome, World};

/// Seconds between updates of the figures, each of which waits for the GPU.
const FIGURES_EVERY: f64 = 0.5;
/// Metres beyond which characters are drawn as their colliders, at first.
const SKIN_DISTANCE: f32 = 80.0;
/// Up to this many ragdolls, a second world is built beside the first, to compile the kernels for pokes.
const MOST_TO_WARM_UP: usize = 20_000;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Clock {
    Running,
    Paused,
    /// The scene's seconds are over, and it has not been poked.
    Ended,
}

pub(crate) struct Viewer {
    gpu: Gpu,
    request: Request,
    loading: Task<(Request, Result<Loaded>)>,
    /// The next request, loaded when the current load ends.
    queued: Option<Request>,
    loaded: Option<Loaded>,
    watch: FileWatcher,
    /// Incremented for each world loaded.
    generation: u64,
    canvas: Canvas<(u64, u32, Camera, Style)>,
    navigator: Navigator,
    style: Style,
    clock: Clock,
    /// The step of the timeline that it is on its way to.
    seeking: Option<u32>,
    warming_up: Task<Result<()>>,
    saving: Option<(Output, FileDialog)>,
    baking: Task<Result<String>>,
    picker: Picker,
    launcher: Launcher,
    /// Simulated seconds in a second.
    rate: f32,
    tool: Tool,
    /// The radius in metres, and the speed in m/s.
    blast: [f32; 2],
    followed: Option<FollowTarget>,
    /// Whether the scene's cameras control the view. Moving the camera or interacting ends that.
    uses_scene_camera: bool,
    /// What the fields for the count and the ragdoll to follow show.
    count: u64,
    chosen: usize,
    /// The latest figures, and the time at which they were read.
    figures: Option<(f64, Figures)>,
    /// That of the ragdoll that is followed, as of then.
    outcome: Option<Outcome>,
    frame_seconds: f32,
    notice: Notice,
    is_closed: bool,
}

impl Viewer {
    pub(crate) fn new(gpu: &Gpu, request: Request, style: Style, is_paused: bool) -> Self {
        Self {
            gpu: gpu.clone(),
            queued: Some(request.clone()),
            request,
            loading: Task::default(),
            loaded: None,
            watch: FileWatcher::default(),
            generation: 0,
            canvas: Canvas::new(gpu),
            navigator: Navigator::default(),
            style: Style { skin_distance: style.skin_distance.or(Some(SKIN_DISTANCE)), ..style },
            clock: if is_paused { Clock::Paused } else { Clock::Running },
            seeking: None,
            warming_up: Task::default(),
            saving: None,
            baking: Task::default(),
            picker: Box::new(system_picker),
            launcher: Box::new(system_launcher),
            rate: 1.0,
            tool: Tool::Select,
            blast: [4.0, 10.0],
            followed: None,
            uses_scene_camera: true,
            count: 0,
            chosen: 0,
            figures: None,
            outcome: None,
            frame_seconds: 0.0,
            notice: Notice::default(),
            is_closed: false,
        }
    }

    /// A summary of the world, printed when the window closes.
    pub(crate) fn summary(&mut self) -> Result<String> {
        let Some(live) = self.live() else { return Ok(String::new()) };
        let (present, steps) = (live.world.figures()?.present, live.world.steps());
        Ok(format!("Stopped at step {steps}, with {present} ragdolls, props and spheres in the world."))
    }

    fn live(&mut self) -> Option<&mut Live> {
        match &mut self.loaded.as_mut()?.content {
            Content::Live(live) => Some(live),
            Content::Recording(_) => None,
        }
    }

    fn world(&mut self) -> Option<&mut World> {
        Some(self.loaded.as_mut()?.content.world())
    }

    fn load(&mut self, ui: &Ui) -> Result<()> {
        if let Some(path) = dropped_file(ui) {
            self.queued = Some(Request::new(Some(path)));
        }
        if self.watch.has_changed(ui) {
            self.queued.get_or_insert_with(|| self.request.clone());
        }
        // A poke would meet the same error, and show it.
        self.warming_up.poll(ui);
        match self.loading.poll(ui) {
            Some((request, Ok(loaded))) => self.finish_loading(request, loaded),
            Some((_, Err(error))) if self.loaded.is_none() => return Err(error),
            // The last world stays, and the file is loaded again when it is fixed.
            Some((_, failure)) => drop(self.notice.check(failure)),
            None => {}
        }
        if let Some(request) = self.queued.take_if(|_| !self.loading.is_running()) {
            let (gpu, size) = (self.gpu.clone(), ui.content_rect().size());
            let size = [size.x - panel::WIDTH, size.y].map(|side| side.max(1.0) as u32);
            self.loading.start(move || (request.clone(), request.load(&gpu, size)));
            ui.request_repaint();
        }
        Ok(())
    }

    fn finish_loading(&mut self, request: Request, mut loaded: Loaded) {
        let is_alike = self.loaded.as_ref().is_some_and(|old| old.count == loaded.count);
        if !is_alike || request.input != self.request.input {
            self.navigator.reset(loaded.camera);
            (self.followed, self.uses_scene_camera) = (None, true);
        }
        self.navigator.has_ground = loaded.content.world().settings().ground;
        self.notice.say(loaded.warnings.join("; "));
        self.watch = std::mem::take(&mut loaded.watch);
        (self.count, self.figures, self.generation) = (loaded.count, None, self.generation + 1);
        (self.request, self.loaded, self.seeking) = (request, Some(loaded), None);
        let timeline = self
            .live()
            .filter(|live| live.ragdolls() <= MOST_TO_WARM_UP)
            .and_then(|live| live.timeline.clone());
        if let Some(timeline) = timeline.filter(|_| !self.warming_up.is_running()) {
            self.warming_up.start(move || timeline.warm_up());
        }
        if self.clock == Clock::Ended {
            self.clock = Clock::Running;
        }
    }

    fn toggle_clock(&mut self) {
        self.clock = if self.clock == Clock::Running { Clock::Paused } else { Clock::Running };
    }

    fn single_step(&mut self) -> Result<()> {
        (self.clock, self.figures, self.seeking) = (Clock::Paused, None, None);
        match self.loaded.as_mut().map(|loaded| &mut loaded.content) {
            Some(Content::Live(live)) => live.step(),
            Some(Content::Recording(recording)) => recording.go_to(recording.frame() + 1),
            None => Ok(()),
        }
    }

    fn restart(&mut self) -> Result<()> {
        match self.loaded.as_mut().map(|loaded| &mut loaded.content) {
            Some(Content::Recording(recording)) => return recording.go_to(0),
            _ => self.queued = Some(self.request.clone()),
        }
        Ok(())
    }

    fn advance(&mut self, ui: &Ui) -> Result<()> {
        let (now, elapsed) = ui.input(|input| (input.time, input.stable_dt));
        let Some(loaded) = &mut self.loaded else { return Ok(()) };
        if let (Some(step), Content::Live(live)) = (self.seeking.take(), &mut loaded.content) {
            self.seeking = (!live.seek(step)?).then_some(step);
            self.figures = None;
            ui.request_repaint();
        } else if self.clock == Clock::Running {
            self.frame_seconds += 0.1 * (elapsed - self.frame_seconds);
            ui.request_repaint();
            match &mut loaded.content {
                Content::Live(live) => {
                    let last = loaded
                        .last_step
                        .filter(|&last| live.world.steps() < last && !live.is_poked())
                        .unwrap_or(u32::MAX);
                    live.advance(elapsed * self.rate, last)?;
                    if live.world.steps() == last {
                        self.clock = Clock::Ended;
                    }
                }
                Content::Recording(recording) => recording.advance(elapsed * self.rate)?,
            }
        }
        let Content::Live(live) = &mut loaded.content else { return Ok(()) };
        let is_due = |(taken, figures): &(f64, Figures)| {
            figures.steps != live.world.steps()
                && (self.clock != Clock::Running || now - taken > FIGURES_EVERY)
        };
        if self.figures.as_ref().is_none_or(is_due) {
            let mut figures = live.world.figures()?;
            figures.present = figures.present.saturating_sub(live.spheres_out()? as u64);
            self.figures = Some((now, figures));
            live.time_stages()?;
            self.read_outcome()?;
        }
        Ok(())
    }

    fn scene(&mut self, ui: &mut Ui) -> Result<()> {
        let scene = self.canvas.show(ui, egui::Color32::WHITE);
        if self.loaded.is_none() {
            let font = FontId::proportional(18.0);
            ui.painter().rect_filled(scene.rect, 0.0, ui.visuals().extreme_bg_color);
            ui.painter().text(scene.rect.center(), Align2::CENTER_CENTER, "Loading…", font, theme::TEXT);
        }
        let outcome = self.keys(ui, &scene).and_then(|()| self.interact(ui, &scene));
        let is_dragging = self.live().is_some_and(|live| live.is_dragging());
        let camera = self.navigator.camera;
        self.navigator.steer(ui, &scene, !is_dragging);
        self.uses_scene_camera &= camera == self.navigator.camera;
        outcome?;
        // A frame that cannot be read is reported once, and not in every frame after.
        self.advance(ui).inspect_err(|_| self.clock = Clock::Paused)?;
        // The camera would run off with a body that the pointer leads.
        if is_dragging { Ok(()) } else { self.update_camera() }
    }
}

impl App for Viewer {
    fn ui(&mut self, ui: &mut Ui) -> Result<()> {
        self.load(ui)?;
        self.followed.take_if(|_| escaped(ui));
        let outcomes = [
            self.poll_saving(ui),
            self.toolbar(ui),
            self.status_bar(ui),
            self.panel(ui),
            CentralPanel::default().frame(Frame::NONE).show(ui, |ui| self.scene(ui)).inner,
        ];
        outcomes.into_iter().try_for_each(|outcome| self.notice.survive(outcome))
    }

    fn draw(&mut self) -> Result<Option<&wgpu::TextureView>> {
        let Some(loaded) = &mut self.loaded else { return Ok(None) };
        let (moment, camera, style) = (loaded.content.moment(), self.navigator.camera, self.style);
        let world = loaded.content.world();
        self.canvas.draw((self.generation, moment, camera, style), |renderer, view| {
            renderer.draw(world, &camera, &style, view)
        })
    }

    fn title(&self) -> String {
        let state = match &self.loaded {
            None => " (loading)".to_owned(),
            Some(_) if self.clock == Clock::Running => String::new(),
            Some(loaded) => format!(" (paused at {})", loaded.content.position()),
        };
        format!("{}{state} - throng view", self.request.name())
    }

    fn ask_to_close(&mut self) {
        self.is_closed = true;
    }

    fn is_closed(&self) -> bool {
        self.is_closed
    }
}
