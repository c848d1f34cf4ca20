//! Rigs in files: our own `.rdl` and `.rlx`, MJCF, and glTF with OMI physics.

mod import_export;
mod imported;
mod load;
mod mjcf;
mod omi;
mod proxy_character;
mod rdl;
mod rebind;
mod unsupported;
mod urdf;
mod warnings;

#[cfg(feature = "cli")]
pub(crate) use load::CHARACTER_EXTENSIONS;
#[cfg(feature = "cli")]
pub(crate) use load::is_rig_file;
pub(crate) use load::{ALREADY_IN_METRES, MANNEQUIN, RiggedCharacter};
pub use rdl::{RigFile, RigTexts};
