//! How many ragdolls an adapter's limits allow.

use super::templates::lane_count;
use crate::error::{Error, Result};
use crate::gpu::{Buffer, Gpu, Split};
use crate::rig::Rig;
use crate::sim::layout::{BODY_INDEX_BITS, Body, PackedBox, Ragdoll};

/// What a kernel may bind while the bodies fit one binding. Each further window takes one more for each copy.
const STORAGE_BINDINGS: u32 = 8;

/// How both copies of the bodies are bound, if one binding cannot hold them.
pub(crate) fn body_split(binding_bytes: u64, lanes: usize) -> Option<Split> {
    Split::of::<Body>(&["bodies", "next_bodies"], lanes, binding_bytes)
}

fn max_lanes(gpu: &Gpu) -> usize {
    let limits = &gpu.limits;
    let windows = 1 + (limits.max_storage_buffers_per_shader_stage - STORAGE_BINDINGS) as usize / 2;
    let in_windows =
        Split::window_len::<Body>(limits.max_storage_buffer_binding_size).saturating_mul(windows);
    let in_buffer = (limits.max_buffer_size / size_of::<Body>() as u64).min(1 << BODY_INDEX_BITS) as usize;
    in_windows.min(in_buffer).min(Buffer::<PackedBox>::max_len(gpu))
}

/// Refuses crowds that cannot fit before anything is allocated for them. Each is a rig and a count.
pub(crate) fn check_fit(gpu: &Gpu, crowds: &[(&Rig, u64)]) -> Result<()> {
    let lanes: u128 = crowds.iter().map(|&(rig, count)| lane_count(rig) as u128 * u128::from(count)).sum();
    check_lanes(gpu, crowds.iter().map(|&(_, count)| u128::from(count)).sum(), lanes)
}

pub(crate) fn check_lanes(gpu: &Gpu, ragdolls: u128, lanes: u128) -> Result<()> {
    let by_lanes = ragdolls.saturating_mul(max_lanes(gpu) as u128) / lanes.max(1);
    let most = by_lanes.min(Buffer::<Ragdoll>::max_len(gpu) as u128);
    if ragdolls <= most {
        return Ok(());
    }
    Err(Error::input(format!(
        "{ragdolls} ragdolls do not fit in the memory that {} can bind ({} MiB at a time), which holds at most {most} of them",
        gpu.info().name,
        gpu.limits.max_storage_buffer_binding_size >> 20,
    )))
}
