//! What the test binaries share: devices, paths, assertions and a small character.
#![allow(dead_code, unused_imports, reason = "each binary uses a part of the kit")]

mod assertions;
mod gpu;
mod paths;
pub mod post;
mod seeds;

pub use self::assertions::*;
pub use self::gpu::*;
pub use self::paths::*;
pub use self::seeds::*;
