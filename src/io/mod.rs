//! Bounded reads, atomic writes, XML and the glTF container.

mod atomic;
pub(crate) mod gltf;
mod inputs;
mod paths;
mod read;
mod targets;
pub(crate) mod xml;

pub(crate) use atomic::AtomicFile;
pub(crate) use inputs::Inputs;
pub(crate) use paths::{extension_of, is_same_file, named_file};
pub(crate) use read::{open_file, read_bytes, read_text, start_of};
pub(crate) use targets::Targets;
