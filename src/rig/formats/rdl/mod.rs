//! Our own rig format: a `.rdl` and a `.rlx` file.

mod annotations;
mod codec;
mod colliders;
mod disk;
mod file;
mod parts;
mod paths;
mod properties;
mod read;
mod values;
mod write;
#[cfg(test)]
mod xsd;

use std::path::{Path, PathBuf};

pub use file::RigFile;

use self::annotations::Annotations;
use self::paths::folder_of;
use crate::error::Result;
use crate::io::xml::Element;

/// The newest version of the format, and the one that is written.
const VERSION: u32 = 1;
/// The root elements of the `.rdl` and the `.rlx`.
const ROOTS: [&str; 2] = ["ragdoll", "physics"];

/// The contents of a pair of rig files.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct RigTexts {
    /// The character, each bone's collision preset, and the members of each preset.
    pub rdl: String,
    /// Bodies, colliders and joints.
    pub rlx: String,
}

impl RigFile {
    /// What [`Self::save`] would write for this path. The same rig always gives the same text.
    pub fn to_texts(&self, path: impl AsRef<Path>) -> RigTexts {
        let mut roots: [Element; 2] = write::documents(self, folder_of(path.as_ref()));
        self.annotations.restore(&mut roots);
        let [rdl, rlx] = roots.map(|root| root.to_document());
        RigTexts { rdl, rlx }
    }

    /// Reads texts as if they were the pair at this path, which need not exist. A rig that has bodies is validated.
    pub fn from_texts(texts: &RigTexts, path: impl AsRef<Path>) -> Result<Self> {
        let paths: [PathBuf; 2] = paths::pair_of(path.as_ref());
        let root =
            |side: usize, text: &str| read::root(text, side).map_err(|error| error.in_file(&paths[side]));
        let roots: [Element; 2] = [root(0, &texts.rdl)?, root(1, &texts.rlx)?];
        let file = read::rig_file(&roots, &paths)?;
        Ok(Self { annotations: Annotations::of(roots), ..file })
    }
}
