//! Allocates a world's buffers, and says how many ragdolls would fit if memory runs out.

use std::cell::{Cell, RefCell};

use bytemuck::Pod;

use crate::error::{Error, ErrorKind, Result};
use crate::gpu::{Buffer, Gpu};

/// Each halves the doubt about how much memory there is.
const TRIALS: usize = 7;

/// Once memory has run out it gives empty buffers, so as to learn the size of the whole.
pub(crate) struct Allocator<'a> {
    gpu: &'a Gpu,
    sizes: RefCell<Vec<u64>>,
    made: RefCell<Vec<wgpu::Buffer>>,
    has_failed: Cell<bool>,
}

impl<'a> Allocator<'a> {
    pub(crate) fn new(gpu: &'a Gpu) -> Self {
        Self { gpu, sizes: RefCell::default(), made: RefCell::default(), has_failed: Cell::new(false) }
    }

    pub(crate) fn zeroed<T: Pod>(&self, label: &str, len: usize) -> Result<Buffer<T>> {
        self.allocate(label, len, Buffer::new)
    }

    /// For a buffer that may take several bindings.
    pub(crate) fn zeroed_of_any_size<T: Pod>(&self, label: &str, len: usize) -> Result<Buffer<T>> {
        self.allocate(label, len, Buffer::of_any_size)
    }

    fn allocate<T: Pod>(
        &self,
        label: &str,
        len: usize,
        new: fn(&Gpu, &str, usize) -> Result<Buffer<T>>,
    ) -> Result<Buffer<T>> {
        self.sizes.borrow_mut().push((len * size_of::<T>()) as u64);
        match new(self.gpu, label, if self.has_failed.get() { 0 } else { len }) {
            Err(error) if error.kind() == ErrorKind::Gpu && !self.has_failed.replace(true) => {
                self.made.take().iter().for_each(wgpu::Buffer::destroy);
                Buffer::new(self.gpu, label, 0)
            }
            outcome => outcome.inspect(|buffer| self.made.borrow_mut().push(buffer.raw.clone())),
        }
    }

    pub(crate) fn with<T: Pod>(&self, label: &str, elements: &[T]) -> Result<Buffer<T>> {
        self.starting_with(label, elements, elements.len())
    }

    /// The rest of it is zero.
    pub(crate) fn starting_with<T: Pod>(&self, label: &str, elements: &[T], len: usize) -> Result<Buffer<T>> {
        let buffer = self.zeroed(label, len)?;
        if !self.has_failed.get() {
            buffer.write(self.gpu, 0, elements);
        }
        Ok(buffer)
    }

    /// Fails if any buffer could not be allocated.
    pub(crate) fn check(self, ragdolls: usize) -> Result<()> {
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
