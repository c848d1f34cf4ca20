//! Why the editor has opened a dialog.

use std::path::PathBuf;

use crate::app::file_dialog::Prompt;

/// Characters come first.
const EXTENSIONS: &[&str] = &["glb", "gltf", "vrm", "fbx", "bvh", "rdl", "xml", "urdf", "toml"];
const CHARACTER_KINDS: usize = 5;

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

impl Purpose {
    pub(super) fn prompt(&self) -> Prompt {
        let (title, kind, extensions): (&str, &str, &[&str]) = match self {
            Self::Open => ("Open a character or a rig", "Characters, rigs and scenes", EXTENSIONS),
            Self::Character => {
                ("Put the rig on another character", "Characters", &EXTENSIONS[..CHARACTER_KINDS])
            }
            Self::Save(_) => ("Save the rig as", "Rigs", &["rdl", "rlx"]),
        };
        Prompt { title, kind, extensions, is_for_saving: matches!(self, Self::Save(_)) }
    }
}
