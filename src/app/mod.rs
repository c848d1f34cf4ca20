//! The viewer and the editor: egui panels around a picture that the renderer draws.

mod canvas;
mod editor;
mod file_dialog;
#[cfg(test)]
mod harness;
mod live;
mod navigator;
mod task;
mod theme;
mod ui_renderer;
mod viewer;
mod viewport;
mod widgets;
mod window;

pub(crate) use editor::{Document, Editor, state_folder};
pub(crate) use viewer::{Request, Viewer};
pub(crate) use window::show;

use crate::error::Result;

/// What a window shows.
pub(crate) trait App {
    /// Lays out one frame, and acts on its input. An error ends the program.
    fn ui(&mut self, ui: &mut egui::Ui) -> Result<()>;

    /// Draws the scene for that frame, and gives the texture that it is in.
    fn draw(&mut self) -> Result<Option<&wgpu::TextureView>>;

    fn title(&self) -> String;

    /// The user wants the window closed. The app may ask first.
    fn ask_to_close(&mut self);

    fn is_closed(&self) -> bool;

    /// Whether the next frame should get the system clipboard's text, as an [`egui::Event::Paste`]. Asking clears it.
    fn wants_paste(&mut self) -> bool {
        false
    }
}
