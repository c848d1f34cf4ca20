//! Rigs in files.

mod file;
mod pair;
mod rebind;

pub use file::RigFile;
pub use pair::RigTexts;
