//! A world's buffers, and the state of its ragdolls on the way into and out of them.

mod allocator;
mod block;
mod buffer_id;
mod buffers;
mod gpu_state;
mod ragdoll;
#[cfg(feature = "window")]
mod replay;
mod skinning;
mod spawn;
mod template_rows;

pub(crate) use block::Block;
pub use block::BodyState;
pub(crate) use buffer_id::BufferId;
pub(crate) use buffers::Buffers;
pub(crate) use gpu_state::{BATCH_WORKGROUPS, GpuState};
pub use ragdoll::{Loss, RagdollState};
pub(crate) use skinning::SkinBinding;
