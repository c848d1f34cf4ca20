//! Bounded reads, atomic writes, XML and the glTF container.

mod files;
pub(crate) mod gltf;
mod inputs;
mod paths;
pub(crate) mod xml;

pub(crate) use files::{AtomicFile, open_file, read_bytes, read_text, start_of};
pub(crate) use inputs::{Inputs, Targets};
pub(crate) use paths::{extension_of, is_same_file, named_file};
