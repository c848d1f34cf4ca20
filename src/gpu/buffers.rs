//! Typed buffers, and reading them back.

use std::marker::PhantomData;
use std::ops::Range;
use std::sync::{Arc, Condvar, Mutex, PoisonError};
use std::time::Duration;

use bytemuck::Pod;
use wgpu::BufferUsages;

use super::device::Gpu;
use crate::error::{Error, Result};

/// Another thread's poll may be the one that reports finished work, and it has this long to do so.
const CALLBACK_GRACE: Duration = Duration::from_secs(10);

/// An array on the GPU that shaders can bind as storage or as a uniform. It starts as zeros.
pub(crate) struct Buffer<T> {
    pub(crate) raw: wgpu::Buffer,
    element: PhantomData<T>,
}

impl<T: Pod> Buffer<T> {
    const STRIDE: u64 = size_of::<T>() as u64;

    /// Holds at least one element, since an empty buffer cannot be bound.
    pub(crate) fn new(gpu: &Gpu, label: &str, len: usize) -> Result<Self> {
        if len > Self::max_len(gpu) {
            let limit = gpu.limits.max_storage_buffer_binding_size >> 20;
            let needed = (len as u64 * Self::STRIDE) >> 20;
            return Err(Error::input(format!(
                "the {label} need {needed} MiB in one buffer, and this GPU allows {limit} MiB"
            )));
        }
        Self::of_any_size(gpu, label, len)
    }

    /// The same for one that may be [`Split`](super::Split).
    pub(crate) fn of_any_size(gpu: &Gpu, label: &str, len: usize) -> Result<Self> {
        let usage = BufferUsages::STORAGE
            | BufferUsages::UNIFORM
            | BufferUsages::INDIRECT
            | BufferUsages::VERTEX
            | BufferUsages::COPY_SRC
            | BufferUsages::COPY_DST;
        Ok(Self { raw: gpu.allocate(label, len.max(1) as u64 * Self::STRIDE, usage)?, element: PhantomData })
    }

    pub(crate) fn with(gpu: &Gpu, label: &str, elements: &[T]) -> Result<Self> {
        let buffer = Self::new(gpu, label, elements.len())?;
        buffer.write(gpu, 0, elements);
        Ok(buffer)
    }

    /// The most elements that one binding holds.
    pub(crate) fn max_len(gpu: &Gpu) -> usize {
        (gpu.limits.max_storage_buffer_binding_size / Self::STRIDE) as usize
    }

    pub(crate) fn len(&self) -> usize {
        (self.raw.size() / Self::STRIDE) as usize
    }

    /// Takes effect before the next submission.
    pub(crate) fn write(&self, gpu: &Gpu, first: usize, elements: &[T]) {
        gpu.queue.write_buffer(&self.raw, first as u64 * Self::STRIDE, bytemuck::cast_slice(elements));
    }

    pub(crate) fn copy_to(
        &self,
        encoder: &mut wgpu::CommandEncoder,
        range: Range<usize>,
        to: &Self,
        first: usize,
    ) {
        let [from, first, len] = [range.start, first, range.len()].map(|count| count as u64 * Self::STRIDE);
        encoder.copy_buffer_to_buffer(&self.raw, from, &to.raw, first, len);
    }

    /// Waits for all submitted work, and returns part of the buffer.
    pub(crate) fn read(&self, gpu: &Gpu, range: Range<usize>) -> Result<Vec<T>> {
        gpu.read_bytes(&self.raw, range.start * size_of::<T>()..range.end * size_of::<T>())
    }
}

/// The whole of a buffer. Bound with no size, it would take in the padding that DirectX 12 gives it, and `arrayLength`
/// would be too large.
pub(crate) fn sized_binding(buffer: &wgpu::Buffer) -> wgpu::BindingResource<'_> {
    window_binding(buffer, 0..buffer.size())
}

pub(crate) fn window_binding(buffer: &wgpu::Buffer, bytes: Range<u64>) -> wgpu::BindingResource<'_> {
    let size = wgpu::BufferSize::new(bytes.end - bytes.start);
    wgpu::BindingResource::Buffer(wgpu::BufferBinding { buffer, offset: bytes.start, size })
}

impl Gpu {
    /// Waits for all submitted work, and returns these bytes of a buffer as elements.
    pub(crate) fn read_bytes<T: Pod>(&self, buffer: &wgpu::Buffer, bytes: Range<usize>) -> Result<Vec<T>> {
        if bytes.is_empty() {
            return Ok(Vec::new());
        }
        let staging = Readback::staging(self, bytes.len() as u64)?;
        let mut encoder = self.encoder();
        encoder.copy_buffer_to_buffer(buffer, bytes.start as u64, &staging, 0, bytes.len() as u64);
        let (elements, _) =
            Readback::submit(self, encoder, staging).finish(self, bytemuck::pod_collect_to_vec)?;
        Ok(elements)
    }

    /// A buffer of vertices or indices.
    pub(crate) fn filled<T: Pod>(
        &self,
        label: &str,
        elements: &[T],
        usage: BufferUsages,
    ) -> Result<wgpu::Buffer> {
        let (bytes, most): (&[u8], u64) = (bytemuck::cast_slice(elements), self.limits.max_buffer_size);
        if bytes.len() as u64 > most {
            let (needed, limit) = (bytes.len() >> 20, most >> 20);
            return Err(Error::input(format!(
                "the {label} need {needed} MiB, and this GPU allows {limit} MiB"
            )));
        }
        let buffer = self.allocate(label, bytes.len() as u64, usage | BufferUsages::COPY_DST)?;
        self.queue.write_buffer(&buffer, 0, bytes);
        Ok(buffer)
    }

    /// Creates a buffer; running out of memory is an error that the device survives.
    pub(crate) fn allocate(&self, label: &str, size: u64, usage: BufferUsages) -> Result<wgpu::Buffer> {
        let scope = self.device.push_error_scope(wgpu::ErrorFilter::OutOfMemory);
        let descriptor =
            wgpu::BufferDescriptor { label: Some(label), size, usage, mapped_at_creation: false };
        let buffer = self.device.create_buffer(&descriptor);
        if pollster::block_on(scope.pop()).is_some()
            || self.fault.as_ref().is_some_and(|fault| fault.refuses(size))
        {
            return Err(self
                .failed(&format!("out of memory for the {label} ({} MiB); use fewer ragdolls", size >> 20)));
        }
        self.check().map(|()| buffer)
    }
}

/// Submitted work whose last act is to fill a staging buffer.
pub(crate) struct Readback {
    staging: wgpu::Buffer,
    /// None if a host submits it.
    submission: Option<wgpu::SubmissionIndex>,
    /// Whether the buffer could be mapped, once that is known.
    mapped: Arc<(Mutex<Option<bool>>, Condvar)>,
}

impl Readback {
    pub(crate) fn staging(gpu: &Gpu, size: u64) -> Result<wgpu::Buffer> {
        gpu.allocate("readback", size, BufferUsages::MAP_READ | BufferUsages::COPY_DST)
    }

    pub(crate) fn submit(gpu: &Gpu, encoder: wgpu::CommandEncoder, staging: wgpu::Buffer) -> Self {
        let readback = Self::after(&encoder, staging);
        Self { submission: Some(gpu.queue.submit([encoder.finish()])), ..readback }
    }

    /// For an encoder that someone else submits.
    pub(crate) fn after(encoder: &wgpu::CommandEncoder, staging: wgpu::Buffer) -> Self {
        let mapped: Arc<(Mutex<Option<bool>>, Condvar)> = Arc::default();
        let told = Arc::clone(&mapped);
        encoder.map_buffer_on_submit(&staging, wgpu::MapMode::Read, .., move |outcome| {
            *told.0.lock().unwrap_or_else(PoisonError::into_inner) = Some(outcome.is_ok());
            told.1.notify_all();
        });
        Self { submission: None, staging, mapped }
    }

    /// Whether [`Self::finish`] would return at once.
    pub(crate) fn is_ready(&self, gpu: &Gpu) -> Result<bool> {
        gpu.poll(wgpu::PollType::Poll)?;
        Ok(self.mapped_within(Duration::ZERO).is_some())
    }

    fn mapped_within(&self, patience: Duration) -> Option<bool> {
        let known = self.mapped.0.lock().unwrap_or_else(PoisonError::into_inner);
        let waited = self.mapped.1.wait_timeout_while(known, patience, |known| known.is_none());
        *waited.unwrap_or_else(PoisonError::into_inner).0
    }

    /// Waits for the work, and returns what `read` makes of the bytes, and the staging buffer to use again.
    pub(crate) fn finish<R>(self, gpu: &Gpu, read: impl FnOnce(&[u8]) -> R) -> Result<(R, wgpu::Buffer)> {
        if self.mapped_within(Duration::ZERO).is_none() || self.submission.is_some() {
            gpu.wait(self.submission.clone())?;
        }
        let unreadable = || gpu.failed("a result could not be read back, as when the device is lost");
        match self.mapped_within(if self.submission.is_some() { gpu.timeout } else { CALLBACK_GRACE }) {
            Some(true) => {}
            None if self.submission.is_none() => {
                return Err(Error::input("steps were recorded into an encoder that was never submitted"));
            }
            _ => return Err(unreadable()),
        }
        let result = read(&self.staging.get_mapped_range(..).map_err(|_| unreadable())?);
        self.staging.unmap();
        Ok((result, self.staging))
    }
}
