//! Failures on request, for trying what a script does about them.

use std::sync::atomic::{AtomicU32, Ordering};

use crate::error::{Result, find_by_name};

const VARIABLE: &str = "THRONG_GPU_FAULT";
const LARGEST_BUFFER: u64 = 1 << 20;
const WAITS_BEFORE_LOSS: u32 = 10;

pub(super) enum Fault {
    /// There is no memory for large buffers.
    Memory,
    /// The device is lost after some waits, which are counted.
    Loss(AtomicU32),
}

impl Fault {
    pub(super) fn asked_for() -> Result<Option<Self>> {
        let Ok(name) = std::env::var(VARIABLE) else { return Ok(None) };
        let index = find_by_name("fault", &name, ["memory", "loss"]).map_err(|error| error.at(VARIABLE))?;
        Ok(Some(if index == 0 { Self::Memory } else { Self::Loss(AtomicU32::new(0)) }))
    }

    pub(super) fn refuses(&self, bytes: u64) -> bool {
        matches!(self, Self::Memory) && bytes > LARGEST_BUFFER
    }

    pub(super) fn before_waiting(&self, device: &wgpu::Device) {
        if matches!(self, Self::Loss(waits) if waits.fetch_add(1, Ordering::Relaxed) == WAITS_BEFORE_LOSS) {
            device.destroy();
        }
    }
}
