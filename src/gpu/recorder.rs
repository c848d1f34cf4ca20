//! An encoder that is either ours or a host's, and that is submitted before it holds too much work.

use std::time::{Duration, Instant};

use bytemuck::Pod;

use super::{Buffer, Gpu};
use crate::error::Result;

/// A host's encoder may hold this many times as much before it is submitted for the host, so that is never done to one
/// that draws at any usable rate.
const HOSTS_LEEWAY: u32 = 5;

pub(crate) struct Recorder<'a> {
    gpu: &'a Gpu,
    pub(crate) encoder: &'a mut wgpu::CommandEncoder,
    pub(crate) started: Instant,
    /// It may hold earlier work.
    is_hosts: bool,
    /// What has been recorded since the last submission is expected to take.
    recorded: Duration,
}

impl<'a> Recorder<'a> {
    pub(crate) fn own(gpu: &'a Gpu, encoder: &'a mut wgpu::CommandEncoder) -> Self {
        Self { gpu, encoder, started: Instant::now(), is_hosts: false, recorded: Duration::ZERO }
    }

    pub(crate) fn hosts(gpu: &'a Gpu, encoder: &'a mut wgpu::CommandEncoder) -> Self {
        Self { is_hosts: true, ..Self::own(gpu, encoder) }
    }

    /// Takes effect before what is recorded next. In an encoder of ours, nothing before it may need the old data.
    pub(crate) fn write<T: Pod>(&mut self, buffer: &Buffer<T>, first: usize, elements: &[T]) -> Result<()> {
        if self.is_hosts {
            let upload = Buffer::with(self.gpu, "upload", elements)?;
            upload.copy_to(self.encoder, 0..elements.len(), buffer, first);
        } else {
            buffer.write(self.gpu, first, elements);
        }
        Ok(())
    }

    /// How many of `wanted` dispatches that take this long `each` are to be recorded next: one at least. If there is no
    /// room for that one, all so far is submitted first.
    pub(crate) fn make_room(&mut self, wanted: usize, each: Duration) -> usize {
        let most = self.gpu.submission_time.saturating_mul(if self.is_hosts { HOSTS_LEEWAY } else { 1 });
        if !self.recorded.is_zero() && self.recorded + each > most {
            self.gpu.queue.submit([std::mem::replace(self.encoder, self.gpu.encoder()).finish()]);
            self.recorded = Duration::ZERO;
        }
        let each = each.max(Duration::from_nanos(1));
        let fitting = (most.saturating_sub(self.recorded).div_duration_f64(each) as usize).clamp(1, wanted);
        self.recorded += each * fitting as u32;
        fitting
    }
}
