//! How many ragdolls an adapter's limits allow.

use super::templates::lane_count;
use crate::error::{Error, Result};
use crate::gpu::{Buffer, Gpu};
use crate::rig::Rig;
use crate::sim::layout::{BODY_INDEX_BITS, Body};

fn max_lanes(gpu: &Gpu) -> usize {
    Buffer::<Body>::max_len(gpu).min(1 << BODY_INDEX_BITS)
}

/// Refuses crowds that cannot fit before anything is allocated for them. Each is a rig and a count.
pub(crate) fn check_fit(gpu: &Gpu, crowds: &[(&Rig, u64)]) -> Result<()> {
    let lanes: u128 = crowds.iter().map(|&(rig, count)| lane_count(rig) as u128 * u128::from(count)).sum();
    check_lanes(gpu, crowds.iter().map(|&(_, count)| u128::from(count)).sum(), lanes)
}

pub(crate) fn check_lanes(gpu: &Gpu, ragdolls: u128, lanes: u128) -> Result<()> {
    let most = max_lanes(gpu) as u128;
    if lanes <= most {
        return Ok(());
    }
    let mib = |lanes: u128| (lanes * size_of::<Body>() as u128).div_ceil(1 << 20);
    Err(Error::input(format!(
        "{ragdolls} ragdolls do not fit: their bodies need {} MiB in one buffer, and {} allows {} MiB, \
         which holds at most {} of them",
        mib(lanes),
        gpu.info().name,
        mib(most),
        ragdolls.saturating_mul(most) / lanes,
    )))
}
