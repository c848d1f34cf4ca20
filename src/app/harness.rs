//! Drives an app with clicks, keys and drags, and no window.

use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock};
use std::time::{Duration, Instant};

use egui::{Event, Key, Modifiers, PointerButton, Pos2, Vec2};
use egui_kittest::Harness;
use egui_kittest::kittest::Queryable;

use super::{App, theme};
use crate::gpu::{Gpu, GpuOptions};

/// One for all the tests, so that they share their kernels.
pub(super) static GPU: LazyLock<Gpu> = LazyLock::new(|| Gpu::new(&GpuOptions::default()).unwrap());
/// Only a hang takes this long.
const PATIENCE: Duration = Duration::from_secs(300);

thread_local! {
    /// The system's, for the apps of one test.
    static CLIPBOARD: std::cell::RefCell<String> = const { std::cell::RefCell::new(String::new()) };
}

pub(super) struct Driver<A>(pub(super) Harness<'static, A>);

#[derive(Debug)]
struct Dropped(PathBuf);

impl egui::DroppedFile for Dropped {
    fn path(&self) -> &Path {
        &self.0
    }

    fn bytes(&self) -> Result<Vec<u8>, String> {
        std::fs::read(&self.0).map_err(|error| error.to_string())
    }
}

impl<A: App + 'static> Driver<A> {
    /// The screen is tall, so that nothing has to be scrolled to.
    pub(super) fn new(app: A) -> Self {
        let builder = Harness::builder().with_size([1500.0, 1700.0]).with_step_dt(1.0 / 60.0);
        let builder = builder.with_context_setup(|context| {
            theme::install(context);
            context.all_styles_mut(|style| style.animation_time = 0.0);
        });
        let frame = |ui: &mut egui::Ui, app: &mut A| {
            if app.wants_paste() {
                ui.input_mut(|input| input.events.push(Event::Paste(CLIPBOARD.with_borrow(String::clone))));
            }
            app.ui(ui).unwrap();
            for command in ui.output(|output| output.commands.clone()) {
                if let egui::OutputCommand::CopyText(text) = command {
                    CLIPBOARD.set(text);
                }
            }
        };
        Self(builder.build_ui_state(frame, app))
    }

    pub(super) fn app(&mut self) -> &mut A {
        self.0.state_mut()
    }

    pub(super) fn frames(&mut self, count: usize) {
        self.0.run_steps(count);
    }

    /// For work that is done on another thread.
    #[track_caller]
    pub(super) fn wait_for(&mut self, is_done: impl Fn(&mut Self) -> bool) {
        let started = Instant::now();
        while !is_done(self) {
            assert!(started.elapsed() < PATIENCE, "it never happened");
            std::thread::sleep(Duration::from_millis(40));
            self.0.step();
        }
    }

    pub(super) fn shows(&self, words: &str) -> bool {
        self.0.query_all_by_label_contains(words).next().is_some()
    }

    /// The middle of the last widget of this name. A row's label comes before its input, and a menu after the rest.
    #[track_caller]
    pub(super) fn place_of(&self, label: &str) -> Pos2 {
        self.0
            .query_all_by_label(label)
            .last()
            .unwrap_or_else(|| panic!("there is no `{label}`"))
            .rect()
            .center()
    }

    #[track_caller]
    pub(super) fn click(&mut self, label: &str) {
        self.click_at(self.place_of(label), Modifiers::NONE);
    }

    pub(super) fn click_at(&mut self, place: Pos2, modifiers: Modifiers) {
        self.0.event(Event::ModifiersChanged(modifiers));
        self.press(place, modifiers);
        self.release(place, modifiers);
    }

    /// Goes through menus.
    #[track_caller]
    pub(super) fn choose(&mut self, labels: &[&str]) {
        labels.iter().for_each(|label| self.click(label));
    }

    pub(super) fn press(&mut self, pos: Pos2, modifiers: Modifiers) {
        self.0.hover_at(pos);
        self.0.event(Event::PointerButton { pos, button: PointerButton::Primary, pressed: true, modifiers });
    }

    pub(super) fn release(&mut self, pos: Pos2, modifiers: Modifiers) {
        self.0.event(Event::PointerButton { pos, button: PointerButton::Primary, pressed: false, modifiers });
        self.0.event(Event::ModifiersChanged(Modifiers::NONE));
        self.frames(2);
    }

    /// Leaves the button down.
    pub(super) fn pull(&mut self, from: Pos2, by: Vec2, modifiers: Modifiers) {
        self.0.event(Event::ModifiersChanged(modifiers));
        self.press(from, modifiers);
        (1..=3).for_each(|part| self.0.hover_at(from + by * part as f32 / 3.0));
        self.frames(1);
    }

    pub(super) fn drag(&mut self, from: Pos2, by: Vec2, modifiers: Modifiers) {
        self.pull(from, by, modifiers);
        self.release(from + by, modifiers);
    }

    pub(super) fn key(&mut self, modifiers: Modifiers, key: Key) {
        self.0.key_press_modifiers(modifiers, key);
        self.frames(2);
    }

    /// Replaces what is in a field.
    #[track_caller]
    pub(super) fn enter(&mut self, label: &str, text: &str) {
        self.click(label);
        self.key(Modifiers::COMMAND, Key::A);
        self.0.event(Event::Text(text.into()));
        self.key(Modifiers::NONE, Key::Enter);
    }

    pub(super) fn drop_file(&mut self, path: &Path) {
        self.0.input_mut().dropped_files.push(Arc::new(Dropped(path.into())));
        self.frames(2);
    }
}
