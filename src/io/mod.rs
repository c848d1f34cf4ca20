//! Bounded reads, atomic writes, XML, and the formats that several readers share.

mod atomic;
#[cfg(feature = "fbx")]
pub(crate) mod fbx;
#[cfg(test)]
mod generated;
pub(crate) mod gltf;
mod inputs;
mod mesh_file;
mod obj;
mod paths;
mod read;
mod scene_source;
mod stl;
mod targets;
pub(crate) mod usd;
pub(crate) mod xml;

pub(crate) use atomic::{AtomicFile, StagedFile, write_failure};
#[cfg(test)]
pub(crate) use generated::assert_generated;
pub(crate) use inputs::Inputs;
pub(crate) use mesh_file::TriangleMesh;
pub(crate) use paths::{extension_of, is_built_in, is_same_file, named_file, resolve_path};
pub(crate) use read::{open_file, read_bytes, read_text, start_of};
pub(crate) use scene_source::SceneSource;
pub(crate) use targets::Targets;
