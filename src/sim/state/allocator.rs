//! Whether a world fits on a GPU, and what to say if it does not.

use std::cell::{Cell, RefCell};

use bytemuck::Pod;

use super::layout::{BODY_INDEX_BITS, Body};
use super::templates::lane_count;
use crate::error::{Error, ErrorKind, Result};
use crate::gpu::{Buffer, Gpu};
use crate::rig::Rig;

/// Each halves the doubt about how much memory there is.
const TRIALS: usize = 7;

pub(super) fn most_lanes(gpu: &Gpu) -> usize {
    Buffer::<Body>::most(gpu).min(1 << BODY_INDEX_BITS)
}

/// Refuses crowds that cannot fit before anything is allocated for them. Each is a rig and a count.
pub(crate) fn check_fit(gpu: &Gpu, crowds: &[(&Rig, u64)]) -> Result<()> {
    let lanes: u128 = crowds.iter().map(|&(rig, count)| lane_count(rig) as u128 * u128::from(count)).sum();
    check_lanes(gpu, crowds.iter().map(|&(_, count)| u128::from(count)).sum(), lanes)
}

pub(super) fn check_lanes(gpu: &Gpu, ragdolls: u128, lanes: u128) -> Result<()> {
    let most = most_lanes(gpu) as u128;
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

/// Allocates a world's buffers. Once memory has run out it gives stand-ins, so as to learn the size of the whole.
pub(super) struct Order<'a> {
    gpu: &'a Gpu,
    sizes: RefCell<Vec<u64>>,
    made: RefCell<Vec<wgpu::Buffer>>,
    has_failed: Cell<bool>,
}

impl<'a> Order<'a> {
    pub(super) fn new(gpu: &'a Gpu) -> Self {
        Self { gpu, sizes: RefCell::default(), made: RefCell::default(), has_failed: Cell::new(false) }
    }

    pub(super) fn zeroed<T: Pod>(&self, label: &str, len: usize) -> Result<Buffer<T>> {
        self.sizes.borrow_mut().push((len * size_of::<T>()) as u64);
        match Buffer::new(self.gpu, label, if self.has_failed.get() { 0 } else { len }) {
            Err(error) if error.kind() == ErrorKind::Gpu && !self.has_failed.replace(true) => {
                self.made.take().iter().for_each(wgpu::Buffer::destroy);
                Buffer::new(self.gpu, label, 0)
            }
            outcome => outcome.inspect(|buffer| self.made.borrow_mut().push(buffer.raw.clone())),
        }
    }

    pub(super) fn with<T: Pod>(&self, label: &str, elements: &[T]) -> Result<Buffer<T>> {
        let buffer = self.zeroed(label, elements.len())?;
        if !self.has_failed.get() {
            buffer.write(self.gpu, 0, elements);
        }
        Ok(buffer)
    }

    /// Fails if any buffer is a stand-in.
    pub(super) fn check(self, ragdolls: usize) -> Result<()> {
        if self.has_failed.get() {
            Err(out_of_memory(self.gpu, ragdolls, &self.sizes.take()))
        } else {
            Ok(())
        }
    }
}

/// No API tells how much memory is free, so this tries smaller buffers.
fn out_of_memory(gpu: &Gpu, ragdolls: usize, sizes: &[u64]) -> Error {
    let (mut fits, mut fails) = (0.0, 1.0);
    for _ in 0..TRIALS {
        let share = f64::midpoint(fits, fails);
        let allocate = |&size: &u64| {
            let size = ((size as f64 * share) as u64).next_multiple_of(wgpu::COPY_BUFFER_ALIGNMENT);
            gpu.allocate("trial", size, wgpu::BufferUsages::STORAGE)
        };
        match sizes.iter().map(allocate).collect::<Result<Vec<_>>>() {
            Ok(_) => fits = share,
            Err(_) => fails = share,
        }
    }
    gpu.failed(&format!(
        "out of memory: {ragdolls} ragdolls need {} MiB, and there is room for about {} of them",
        sizes.iter().sum::<u64>().div_ceil(1 << 20),
        (ragdolls as f64 * fits) as u64
    ))
}
