//! The devices of a process. They stay open, so that each kernel is compiled once.

use std::sync::{Mutex, OnceLock, PoisonError};

use crate::error::{Error, Result};
use crate::gpu::{Gpu, GpuOptions};

/// Each with its options, as text.
static OPEN: Mutex<Vec<(String, Gpu)>> = Mutex::new(Vec::new());
/// The process that opened the first.
static OWNER: OnceLock<u32> = OnceLock::new();

/// One that has failed is opened again.
pub(crate) fn shared_gpu(options: &GpuOptions) -> Result<Gpu> {
    check_process()?;
    let (mut open, key) = (OPEN.lock().unwrap_or_else(PoisonError::into_inner), format!("{options:?}"));
    open.retain(|(_, gpu)| gpu.check().is_ok());
    if let Some((_, gpu)) = open.iter().find(|known| known.0 == key) {
        return Ok(gpu.clone());
    }
    Ok(open.push_mut((key, Gpu::new(options)?)).1.clone())
}

/// A driver's threads do not survive a fork, so its work would never end.
pub(super) fn check_process() -> Result<()> {
    match *OWNER.get_or_init(std::process::id) == std::process::id() {
        true => Ok(()),
        false => Err(Error::gpu(
            "this process was forked from one that uses the GPU; start processes by spawning them",
        )),
    }
}
