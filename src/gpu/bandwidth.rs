//! Measures how fast an adapter copies its own memory, which bounds any kernel that streams through it.

use std::time::{Duration, Instant};

use glam::UVec4;

use super::buffers::Buffer;
use super::device::Gpu;
use super::shader::Constants;
use crate::error::Result;

/// Of each buffer, so that the two outgrow the caches: on a GPU, and in software.
const BYTES: [usize; 2] = [256 << 20, 64 << 20];
const WORKGROUP: u32 = 256;
/// Elements in a row of the dispatch.
const ROW: u32 = 256 * WORKGROUP;
/// A batch of copies takes this long at least, so that submitting and waiting count for little.
const SHORTEST_BATCH: Duration = Duration::from_millis(20);
const MAX_IN_A_BATCH: u32 = 1 << 12;
const BATCHES: usize = 3;

impl Gpu {
    /// Bytes read plus bytes written in a second, by the faster of a kernel and the driver's own copy.
    /// None if there is no room for the buffers.
    pub(crate) fn copy_bandwidth(&self) -> Result<Option<f64>> {
        let wanted = BYTES[usize::from(self.info().software)] / size_of::<UVec4>();
        let rows = wanted.min(Buffer::<UVec4>::max_len(self)) / ROW as usize;
        let len = rows * ROW as usize;
        let [Ok(source), Ok(destination)] = [(); 2].map(|()| Buffer::<UVec4>::new(self, "copies", len))
        else {
            return Ok(None);
        };
        if rows == 0 {
            return Ok(None);
        }
        let kernel = self.kernel("copy", Constants::default().set("WORKGROUP", WORKGROUP).set("ROW", ROW))?;
        let bindings = kernel.bind(|name| if name == "source" { &source.raw } else { &destination.raw });
        let by_kernel =
            self.seconds_each(|encoder| kernel.dispatch(encoder, &bindings, [ROW / WORKGROUP, rows as u32]))?;
        let by_driver = self.seconds_each(|encoder| source.copy_to(encoder, 0..len, &destination, 0))?;
        Ok(Some(2.0 * source.raw.size() as f64 / by_kernel.min(by_driver)))
    }

    /// In the fastest batch.
    fn seconds_each(&self, copy: impl Fn(&mut wgpu::CommandEncoder)) -> Result<f64> {
        let time = |copies: u32| -> Result<Duration> {
            let mut encoder = self.encoder();
            (0..copies).for_each(|_| copy(&mut encoder));
            let (commands, started) = (encoder.finish(), Instant::now());
            self.wait(self.queue.submit([commands])).map(|()| started.elapsed())
        };
        // The first copy also compiles, and maps the memory in.
        time(1)?;
        let (mut copies, mut fastest) = (1, time(1)?);
        while fastest < SHORTEST_BATCH && copies < MAX_IN_A_BATCH {
            copies *= 2;
            fastest = time(copies)?;
        }
        for _ in 1..BATCHES {
            fastest = fastest.min(time(copies)?);
        }
        Ok(fastest.as_secs_f64() / f64::from(copies))
    }
}
