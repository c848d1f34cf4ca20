//! Rigs in files: our own pair, MJCF, and glTF with OMI physics.

mod exchange;
mod file;
mod imported;
mod likeness;
mod losses;
mod mjcf;
mod notes;
mod omi;
mod pair;
mod rebind;

pub use file::RigFile;
pub use pair::RigTexts;
