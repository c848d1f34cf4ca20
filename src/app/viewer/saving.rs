//! Saves a snapshot, a picture or a bake of what is on screen.

use std::path::{Path, PathBuf};
use std::task::Poll;

use egui::Ui;

use super::source::Content;
use super::{Clock, Viewer};
use crate::app::file_dialog::{FileDialog, NOTHING_CHOSEN, Prompt};
use crate::app::live::Timeline;
use crate::error::{Error, Result};
use crate::export::{Bake, Baker};
use crate::io::{StagedFile, Targets};
use crate::render::Renderer;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Output {
    Snapshot,
    Picture,
    Bake,
}

impl Output {
    fn prompt(self) -> Prompt {
        let (title, kind, extensions): (&str, &str, &[&str]) = match self {
            Self::Snapshot => ("Save a snapshot", "Snapshots", &["snap"]),
            Self::Picture => ("Save a picture", "Pictures", &["png"]),
            Self::Bake => ("Bake up to here", "Animation", &["glb", "gltf", "usdc", "usda", "usd", "usdz"]),
        };
        Prompt { title, kind, extensions, is_for_saving: true }
    }
}

impl Viewer {
    pub(super) fn save_menu(&mut self, ui: &mut Ui) {
        let is_live = self.live().is_some();
        for output in [Output::Snapshot, Output::Picture, Output::Bake] {
            let is_ready =
                self.loaded.is_some() && self.saving.is_none() && (is_live || output == Output::Picture);
            let (prompt, is_busy) = (output.prompt(), output == Output::Bake && self.baking.is_running());
            if ui.add_enabled(is_ready && !is_busy, egui::Button::new(format!("{}…", prompt.title))).clicked()
            {
                let input = self.request.input.clone().unwrap_or_else(|| "scene".into());
                let stem = input.file_stem().unwrap_or_default().to_string_lossy().replace("builtin:", "");
                let step = self.loaded.as_ref().map_or(0, |loaded| loaded.content.moment());
                let suggested = input.with_file_name(format!("{stem}-{step}.{}", prompt.extensions[0]));
                self.saving = Some((output, FileDialog::open(&self.picker, &prompt, &suggested)));
                self.clock = Clock::Paused;
            }
        }
    }

    pub(super) fn poll_saving(&mut self, ui: &Ui) -> Result<()> {
        if let Some(message) = self.baking.poll(ui).transpose()? {
            self.notice.say(message);
        }
        let Some((output, dialog)) = self.saving.take() else { return Ok(()) };
        match dialog.poll(ui) {
            Poll::Pending => self.saving = Some((output, dialog)),
            Poll::Ready(None) => self.notice.say(NOTHING_CHOSEN),
            Poll::Ready(Some(chosen)) => {
                let path = output.prompt().completed(&chosen);
                // The dialog has asked only about the name that was typed.
                if path != chosen && path.exists() {
                    return Err(
                        Error::input("exists already; to replace it, give its whole name").in_file(&path)
                    );
                }
                self.save(output, &path)?;
            }
        }
        Ok(())
    }

    fn save(&mut self, output: Output, path: &Path) -> Result<()> {
        let Some(loaded) = &mut self.loaded else { return Ok(()) };
        let (origin, bake) = (&loaded.origin, Bake::new(path));
        let files: Vec<PathBuf> = if output == Output::Bake { bake.files(&[]) } else { vec![path.into()] };
        Targets::new(files)?.protect(&origin.inputs)?;
        let bytes = match (output, &mut loaded.content) {
            (Output::Picture, content) => {
                let mut renderer = Renderer::new(&self.gpu, self.canvas.size[0], self.canvas.size[1])?;
                renderer.set_style(self.style);
                renderer.picture(content.world(), &self.navigator.camera)?.to_png()
            }
            (Output::Snapshot, Content::Live(live)) => {
                let source = origin.snapshot_sources[usize::from(live.has_spheres())].clone();
                live.world.snapshot_of(source)?.as_bytes().to_vec()
            }
            (Output::Bake, Content::Live(live)) => {
                let Some(timeline) = live.timeline.clone() else { return Ok(()) };
                let (last, names) = (live.world.steps(), origin.crowd_names.clone());
                self.notice.say(format!("Baking {}…", path.display()));
                self.baking.start(move || replay_and_bake(&timeline, &bake, last, names));
                return Ok(());
            }
            (_, Content::Recording(_)) => return Ok(()),
        };
        StagedFile::with_bytes(path, &bytes)?.commit()?;
        self.notice.say(format!("Saved {}.", path.display()));
        Ok(())
    }
}

/// Returns what to tell the user.
fn replay_and_bake(
    timeline: &Timeline,
    bake: &Bake,
    last: u32,
    crowd_names: Vec<Option<String>>,
) -> Result<String> {
    let mut world = timeline.world_at_start()?;
    let mut baker = Baker::new(bake, &world, last, crowd_names)?;
    loop {
        if baker.is_due(world.steps()) {
            baker.record(&mut world, None)?;
        }
        if world.steps() >= last {
            let warnings = baker.finish(&mut world)?;
            return Ok(format!("Saved {}. {}", bake.path.display(), warnings.join("; ")));
        }
        timeline.replay_step(&mut world)?;
    }
}
