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
mod warnings;

pub(crate) use load::{ALREADY_IN_METRES, MANNEQUIN, RiggedCharacter, is_rig_file};
pub use rdl::{RigFile, RigTexts};
