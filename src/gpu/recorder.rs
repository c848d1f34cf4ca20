//! An encoder that is either ours or a host's.

use bytemuck::Pod;

use super::{Buffer, Gpu};
use crate::io::Result;

pub(crate) struct Recorder<'a> {
    pub(crate) gpu: &'a Gpu,
    pub(crate) encoder: &'a mut wgpu::CommandEncoder,
    /// It may hold earlier work, and is not ours to submit.
    pub(crate) is_hosts: bool,
}

impl Recorder<'_> {
    /// Takes effect before what is recorded next. In an encoder of ours, nothing before it may need the old data.
    pub(crate) fn write<T: Pod>(&mut self, buffer: &Buffer<T>, first: usize, elements: &[T]) -> Result<()> {
        if self.is_hosts {
            Buffer::with(self.gpu, "upload", elements)?.copy_to(
                self.encoder,
                0..elements.len(),
                buffer,
                first,
            );
        } else {
            buffer.write(self.gpu, first, elements);
        }
        Ok(())
    }

    /// Ends a submission here, if the encoder is ours.
    pub(crate) fn submit_so_far(&mut self) {
        if !self.is_hosts {
            self.gpu.queue.submit([std::mem::replace(self.encoder, self.gpu.encoder()).finish()]);
        }
    }
}
