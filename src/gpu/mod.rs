//! The adapter and device, buffers, shader assembly and readback. It knows nothing of ragdolls.

mod adapters;
mod bandwidth;
mod buffers;
mod compile;
mod device;
mod diagnosis;
mod fault;
mod kernel;
pub(crate) mod layout;
mod pacer;
mod recorder;
pub(crate) mod shader;
mod split;
#[cfg(feature = "window")]
pub(crate) mod surface;

pub use adapters::{AdapterInfo, adapters};
pub(crate) use buffers::{Buffer, Readback, sized_binding, window_binding};
pub use device::{Gpu, GpuOptions};
#[cfg(feature = "cli")]
pub(crate) use diagnosis::why_no_card;
pub(crate) use kernel::Kernel;
pub(crate) use pacer::Pacer;
pub(crate) use recorder::Recorder;
pub(crate) use split::Split;
