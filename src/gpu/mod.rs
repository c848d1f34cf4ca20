//! The adapter and device, buffers, shader assembly and readback. It knows nothing of ragdolls.

mod adapters;
mod buffers;
mod device;
mod kernel;
pub(crate) mod shader;
#[cfg(feature = "window")]
pub(crate) mod surface;

pub use adapters::{AdapterInfo, adapters};
pub(crate) use buffers::{Buffer, Readback};
pub use device::{Gpu, GpuOptions};
pub(crate) use kernel::Kernel;
