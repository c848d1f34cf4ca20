//! Choosing a file in the system's dialog.

use std::path::{Path, PathBuf};
use std::sync::mpsc::{Receiver, Sender, TryRecvError, channel};
use std::task::Poll;

use rfd::{AsyncFileDialog, FileHandle};

use crate::app::widgets::short_name;
use crate::io::extension_of;

const CHARACTERS: [&str; 5] = ["glb", "gltf", "vrm", "fbx", "bvh"];
/// On Linux a dialog that could not be opened looks the same as one that was cancelled.
pub(super) const NOTHING_CHOSEN: &str = if cfg!(any(windows, target_os = "macos")) {
    "No file was chosen."
} else {
    "No file was chosen. If no dialog appeared, install zenity or an XDG desktop portal."
};

/// What the user was about to do when a dialog came in between.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Next {
    Stay,
    Close,
    Open(PathBuf),
}

#[derive(Clone, PartialEq)]
pub(super) enum Purpose {
    Open,
    Character,
    Save(Next),
}

/// Shows a dialog that starts at a suggested path, and sends the choice when there is one. Tests supply their own.
pub(super) type Picker = Box<dyn Fn(&Purpose, &Path, Sender<PathBuf>)>;

/// The [`Picker`] of the real editor. It waits on a thread of its own, so that the window keeps drawing.
pub(super) fn system_picker(purpose: &Purpose, suggested: &Path, choice: Sender<PathBuf>) {
    let folder = Path::new(".").join(suggested).with_file_name("");
    let mut dialog = AsyncFileDialog::new();
    if let Some(folder) = std::path::absolute(folder).ok().filter(|folder| folder.is_dir()) {
        dialog = dialog.set_directory(folder);
    }
    match purpose {
        Purpose::Open => {
            let extensions = [&CHARACTERS[..], &["rdl", "xml", "urdf", "toml"]].concat();
            let dialog = dialog.add_filter("Characters, rigs and scenes", &extensions);
            forward(
                dialog.add_filter("All files", &["*"]).set_title("Open a character or a rig").pick_file(),
                choice,
            );
        }
        Purpose::Character => {
            let dialog = dialog.add_filter("Characters", &CHARACTERS).add_filter("All files", &["*"]);
            forward(dialog.set_title("Put the rig on another character").pick_file(), choice);
        }
        Purpose::Save(_) => {
            let dialog = dialog.add_filter("Rigs", &["rdl"]).set_file_name(short_name(suggested));
            forward(dialog.set_title("Save the rig as").save_file(), choice);
        }
    }
}

fn forward(dialog: impl Future<Output = Option<FileHandle>> + Send + 'static, choice: Sender<PathBuf>) {
    std::thread::spawn(move || pollster::block_on(dialog).map(|file| choice.send(file.path().to_owned())));
}

/// A file dialog that is open.
pub(super) struct FileDialog {
    pub(super) purpose: Purpose,
    choice: Receiver<PathBuf>,
}

impl FileDialog {
    pub(super) fn open(picker: &Picker, purpose: Purpose, suggested: &Path) -> Self {
        let (sender, choice) = channel();
        picker(&purpose, suggested, sender);
        Self { purpose, choice }
    }

    /// The chosen path, or `None` if the dialog was cancelled. A path to save to always ends in `.rdl`.
    pub(super) fn poll(&self) -> Poll<Option<PathBuf>> {
        match self.choice.try_recv() {
            Ok(path) => Poll::Ready(Some(match (&self.purpose, extension_of(&path).as_str()) {
                (Purpose::Save(_), "rdl" | "rlx") => path.with_extension("rdl"),
                (Purpose::Save(_), _) => path.with_added_extension("rdl"),
                _ => path,
            })),
            Err(TryRecvError::Disconnected) => Poll::Ready(None),
            Err(TryRecvError::Empty) => Poll::Pending,
        }
    }
}
