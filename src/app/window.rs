//! The window and its event loop.

use std::sync::Arc;
use std::time::{Duration, Instant};

use egui::{Event, Key, Modifiers, ViewportId};
use winit::application::ApplicationHandler;
use winit::dpi::LogicalSize;
use winit::event::{StartCause, WindowEvent};
use winit::event_loop::{ActiveEventLoop, ControlFlow, EventLoop};
use winit::window::{Window, WindowId};

use super::ui_renderer::UiRenderer;
use super::{App, theme};
use crate::error::{Error, Result};
use crate::gpu::surface::Surface;
use crate::gpu::{Gpu, GpuOptions};

/// In points.
const SMALLEST: [u32; 2] = [480, 320];
/// How soon a window that could show nothing is tried again.
const RETRY: Duration = Duration::from_millis(100);

/// Runs an app until it is closed, and returns it. With no display, the error's message ends with `instead`.
pub(crate) fn show<A: App>(
    options: &GpuOptions,
    size: [u32; 2],
    instead: &str,
    make: impl FnOnce(&Gpu) -> Result<A>,
) -> Result<A> {
    let no_display = || Error::input(format!("there is no display to open a window on; {instead}"));
    let events = EventLoop::new().map_err(|error| match std::env::var("DISPLAY") {
        Ok(name) if !name.is_empty() => {
            // winit's message starts with a place in its own source.
            let cause = error.to_string();
            no_display().at(format!("DISPLAY={name} ({})", cause.rsplit(": ").next().unwrap_or_default()))
        }
        _ => no_display(),
    })?;
    let mut handler = Handler { options, size, make: Some(make), state: Err(no_display()) };
    events.run_app(&mut handler).map_err(|error| Error::input(format!("the display was lost: {error}")))?;
    handler.state.map(|open| open.app)
}

struct Handler<'a, A, M> {
    options: &'a GpuOptions,
    size: [u32; 2],
    make: Option<M>,
    state: Result<OpenWindow<A>>,
}

struct OpenWindow<A> {
    app: A,
    gpu: Gpu,
    surface: Surface,
    ui_renderer: UiRenderer,
    input: egui_winit::State,
    /// Input that is left for the next frame.
    backlog: Vec<Event>,
    title: String,
    window: Arc<Window>,
}

impl<A: App, M: FnOnce(&Gpu) -> Result<A>> ApplicationHandler for Handler<'_, A, M> {
    fn resumed(&mut self, events: &ActiveEventLoop) {
        if let Some(make) = self.make.take() {
            self.state = OpenWindow::new(events, self.options, self.size, make);
        }
        if self.state.is_err() {
            events.exit();
        }
    }

    fn new_events(&mut self, events: &ActiveEventLoop, cause: StartCause) {
        if let (StartCause::ResumeTimeReached { .. }, Ok(open)) = (cause, &self.state) {
            events.set_control_flow(ControlFlow::Wait);
            open.window.request_redraw();
        }
    }

    fn window_event(&mut self, events: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        let Some(open) = self.state.as_mut().ok().filter(|_| !events.exiting()) else { return };
        match event {
            WindowEvent::Destroyed => events.exit(),
            WindowEvent::CloseRequested => {
                open.app.ask_to_close();
                open.window.request_redraw();
            }
            WindowEvent::RedrawRequested => match open.frame() {
                Ok(delay) if delay.is_zero() => open.window.request_redraw(),
                Ok(delay) => {
                    let next = Instant::now().checked_add(delay);
                    events.set_control_flow(next.map_or(ControlFlow::Wait, ControlFlow::WaitUntil));
                }
                Err(error) => self.state = Err(error),
            },
            _ if open.input.on_window_event(&open.window, &event).repaint => open.window.request_redraw(),
            _ => {}
        }
        if self.state.as_ref().map_or(true, |open| open.app.is_closed()) {
            events.exit();
        }
    }
}

impl<A: App> OpenWindow<A> {
    fn new(
        events: &ActiveEventLoop,
        options: &GpuOptions,
        [width, height]: [u32; 2],
        make: impl FnOnce(&Gpu) -> Result<A>,
    ) -> Result<Self> {
        let attributes = Window::default_attributes()
            .with_title("throng")
            .with_inner_size(LogicalSize::new(width, height))
            .with_min_inner_size(LogicalSize::new(SMALLEST[0], SMALLEST[1]));
        let window = events.create_window(attributes);
        let window =
            Arc::new(window.map_err(|error| Error::input(format!("no window can be opened: {error}")))?);
        let (gpu, surface) = Gpu::for_window(Arc::clone(&window), options)?;
        let context = egui::Context::default();
        theme::install(&context);
        let (scale, largest) = (window.scale_factor() as f32, gpu.limits.max_texture_dimension_2d as usize);
        let input =
            egui_winit::State::new(context, ViewportId::ROOT, &*window, Some(scale), None, Some(largest));
        let ui_renderer = UiRenderer::new(&gpu, surface.format());
        window.request_redraw();
        Ok(Self {
            app: make(&gpu)?,
            gpu,
            surface,
            ui_renderer,
            input,
            backlog: Vec::new(),
            title: String::new(),
            window,
        })
    }

    /// A frame takes at most one click, since egui would see only the last of those made during a slow one.
    fn take_input(&mut self) -> egui::RawInput {
        let mut input = self.input.take_egui_input(&self.window);
        self.backlog.append(&mut input.events);
        let release =
            self.backlog.iter().position(|it| matches!(it, Event::PointerButton { pressed: false, .. }));
        input.events = self.backlog.drain(..release.map_or(self.backlog.len(), |at| at + 1)).collect();
        if self.app.wants_paste() {
            input.events.push(Event::Paste(self.input.clipboard_text().unwrap_or_default()));
        }
        if !self.backlog.is_empty() {
            self.window.request_redraw();
        }
        input
    }

    /// Draws a frame, and returns the time until the next is due if no input comes.
    fn frame(&mut self) -> Result<Duration> {
        let context = self.input.egui_ctx().clone();
        // Ctrl+C and Ctrl+V are the editor's own, unless text is being edited.
        self.input.set_clipboard_shortcuts(context.text_edit_focused());
        let mut outcome: Result<()> = Ok(());
        let mut output = context.run_ui(self.take_input(), |ui| {
            if ui.input_mut(|input| input.consume_key(Modifiers::COMMAND, Key::Q)) {
                self.app.ask_to_close();
            }
            outcome = std::mem::replace(&mut outcome, Ok(())).and_then(|()| self.app.ui(ui));
        });
        self.ui_renderer.take_textures(&mut output.textures_delta);
        outcome?;
        self.input.handle_platform_output(&self.window, output.platform_output);

        let largest = self.gpu.limits.max_texture_dimension_2d;
        let size = <[u32; 2]>::from(self.window.inner_size()).map(|side| side.min(largest));
        let target = if size.contains(&0) { None } else { self.surface.next(&self.gpu, size) };
        let mut delay =
            output.viewport_output.get(&ViewportId::ROOT).map_or(RETRY, |root| root.repaint_delay);
        if let Some(target) = target {
            let shapes = context.tessellate(output.shapes, output.pixels_per_point);
            self.ui_renderer.paint(&shapes, output.pixels_per_point, self.app.draw()?, &target.texture);
            self.window.pre_present_notify();
            self.gpu.queue.present(target);
        } else {
            delay = RETRY;
        }
        let title: String = self.app.title().chars().filter(|letter| !letter.is_control()).collect();
        if title != self.title {
            self.window.set_title(&title);
            self.title = title;
        }
        self.gpu.check().map(|()| delay)
    }
}
