//! Rigs in files: our own `.rdl` and `.rlx`, MJCF, and glTF with OMI physics.

mod exchange;
mod imported;
mod likeness;
mod load;
mod losses;
mod mjcf;
mod notes;
mod omi;
mod rdl;
mod rebind;

pub(crate) use load::{ALREADY_IN_METRES, MANNEQUIN, RiggedCharacter, is_rig_file};
pub use rdl::{RigFile, RigTexts};
