//! Data that the host puts into a world's buffers at the start of a step, without waiting for the steps before it.

use std::collections::BTreeMap;

use bytemuck::Pod;

use super::kernels::{fold, row_length};
use super::layout;
use super::world::World;
use crate::error::Result;
use crate::gpu::Buffer;

pub(super) const SHADER: &str = "sim/overwrite";

/// A buffer's name in the shaders, and its page.
pub(super) type Destination = (&'static str, usize);

/// For each buffer, runs of words by their first. Runs either are the same or do not overlap.
#[derive(Clone, Default)]
pub(super) struct Overwrites(BTreeMap<Destination, BTreeMap<u32, Vec<u32>>>);

impl Overwrites {
    /// `first` counts in elements.
    pub(super) fn add<T: Pod>(&mut self, destination: Destination, first: usize, elements: &[T]) {
        if !elements.is_empty() {
            let word = (first * size_of::<T>() / size_of::<u32>()) as u32;
            self.0.entry(destination).or_default().insert(word, bytemuck::pod_collect_to_vec(elements));
        }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(super) fn record(&self, world: &World, encoder: &mut wgpu::CommandEncoder) -> Result<()> {
        if self.is_empty() {
            return Ok(());
        }
        let (gpu, buffers) = (&world.gpu, &world.buffers);
        let kernel = gpu.kernel(SHADER, &layout::shared_constants())?;
        let most = Buffer::<[u32; 2]>::most(gpu).min((row_length(gpu) as usize).pow(2).saturating_mul(64));
        for (&(destination, page), runs) in &self.0 {
            let indexed = runs.iter().flat_map(|(&first, run)| (first..).zip(run.iter().copied()));
            let indexed: Vec<[u32; 2]> = indexed.map(Into::into).collect();
            for part in indexed.chunks(most) {
                let words = Buffer::with(gpu, "host's data", part)?;
                let bindings = kernel.bind(gpu, |name| match name {
                    "words" => &words.raw,
                    "overwritten" => buffers.named(destination, 0, page),
                    _ => buffers.named(name, 0, 0),
                });
                kernel.dispatch(encoder, &bindings, fold(gpu, part.len().div_ceil(64) as u32));
            }
        }
        Ok(())
    }
}
