//! Bakes a run to glTF, USD or animation textures.
//!
//! Poses go to a temporary file as they are read back, and a format's writer takes them one skeleton at a time.

mod baker;
mod bind_pose;
mod cameras;
mod facts;
mod gltf;
mod instances;
mod options;
mod pose_spool;
mod recording;
mod side_files;
mod takes;
mod textures;
mod usd;

pub(crate) use baker::Baker;
pub(crate) use cameras::ASPECT;
#[cfg(feature = "cli")]
pub(crate) use options::BakeFormat;
pub use options::{Bake, BakeLayout, BakeTexture};
