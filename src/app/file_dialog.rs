//! Choosing a file in the system's dialog.

use std::path::{Path, PathBuf};
use std::sync::mpsc::{Receiver, Sender, TryRecvError, channel};
use std::task::Poll;
use std::time::Duration;

use rfd::{AsyncFileDialog, FileHandle};

use super::widgets::short_name;
use crate::io::extension_of;

/// How often an open dialog is checked for a choice.
const POLL_INTERVAL: Duration = Duration::from_millis(100);
/// On Linux a dialog that could not be opened looks the same as one that was cancelled.
pub(super) const NOTHING_CHOSEN: &str = if cfg!(any(windows, target_os = "macos")) {
    "No file was chosen."
} else {
    "No file was chosen. If no dialog appeared, install zenity or an XDG desktop portal."
};

/// What a dialog asks for.
pub(super) struct Prompt {
    pub(super) title: &'static str,
    /// What the files are called, and their extensions. A name to save under gets the first if it has none of them.
    pub(super) kind: &'static str,
    pub(super) extensions: &'static [&'static str],
    pub(super) is_for_saving: bool,
}

impl Prompt {
    pub(super) fn completed(&self, path: &Path) -> PathBuf {
        let is_known = self.extensions.contains(&extension_of(path).as_str());
        if is_known { path.to_owned() } else { path.with_added_extension(self.extensions[0]) }
    }
}

/// Shows a dialog that starts at a suggested path, and sends the choice when there is one. Tests supply their own.
pub(super) type Picker = Box<dyn Fn(&Prompt, &Path, Sender<PathBuf>)>;

/// The [`Picker`] of a real window. It waits on a thread of its own, so that the window keeps drawing.
pub(super) fn system_picker(prompt: &Prompt, suggested: &Path, choice: Sender<PathBuf>) {
    let folder = Path::new(".").join(suggested).with_file_name("");
    let mut dialog =
        AsyncFileDialog::new().set_title(prompt.title).add_filter(prompt.kind, prompt.extensions);
    if let Some(folder) = std::path::absolute(folder).ok().filter(|folder| folder.is_dir()) {
        dialog = dialog.set_directory(folder);
    }
    if prompt.is_for_saving {
        forward(dialog.set_file_name(short_name(suggested)).save_file(), choice);
    } else {
        forward(dialog.add_filter("All files", &["*"]).pick_file(), choice);
    }
}

fn forward(dialog: impl Future<Output = Option<FileHandle>> + Send + 'static, choice: Sender<PathBuf>) {
    std::thread::spawn(move || pollster::block_on(dialog).map(|file| choice.send(file.path().to_owned())));
}

/// A file dialog that is open.
pub(super) struct FileDialog(Receiver<PathBuf>);

impl FileDialog {
    pub(super) fn open(picker: &Picker, prompt: &Prompt, suggested: &Path) -> Self {
        let (sender, choice) = channel();
        picker(prompt, suggested, sender);
        Self(choice)
    }

    /// The chosen path, or `None` if the dialog was cancelled. It requests repaints until then.
    pub(super) fn poll(&self, context: &egui::Context) -> Poll<Option<PathBuf>> {
        context.request_repaint_after(POLL_INTERVAL);
        match self.0.try_recv() {
            Err(TryRecvError::Empty) => Poll::Pending,
            answer => Poll::Ready(answer.ok()),
        }
    }
}
