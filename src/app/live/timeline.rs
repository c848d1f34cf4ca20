//! A world's past, as the pokes that it got and snapshots along the way. Any step of it can be had again, bit for bit.
//!
//! Until the first poke, the world is the one that `throng run` builds. The state then moves to one that allows pokes.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;
use std::sync::Arc;
use std::time::{Duration, Instant};

use super::poke::Poke;
use crate::error::Result;
use crate::gpu::Gpu;
use crate::sim::{Snapshot, World, WorldBuilder};

/// The bytes that all keyframes may take. Past that, every other one is dropped.
const MEMORY: usize = 1 << 30;
/// At most, about.
const BYTES_FOR_A_RAGDOLL: usize = 8 << 10;
/// Keyframes are at least this many steps apart, and this many times as long as one took to make.
const LEAST_INTERVAL: u32 = 20;
const RARITY: u32 = 10;

#[derive(Clone)]
pub(in crate::app) struct Timeline {
    gpu: Gpu,
    /// The scene's, and one that allows pokes if that does not.
    plain: Arc<WorldBuilder>,
    for_pokes: Option<Arc<WorldBuilder>>,
    /// By the step that they come before.
    pokes: BTreeMap<u32, Vec<Poke>>,
    keyframes: BTreeMap<u32, Arc<Snapshot>>,
    interval: u32,
    next_keyframe: Instant,
    first: u32,
    last: u32,
}

impl Timeline {
    /// Also returns the world, at its start.
    pub(in crate::app) fn new(
        gpu: &Gpu,
        plain: WorldBuilder,
        for_pokes: Option<WorldBuilder>,
    ) -> Result<(Self, World)> {
        let mut world = plain.build(gpu)?;
        let mut timeline = Self {
            gpu: gpu.clone(),
            plain: Arc::new(plain),
            for_pokes: for_pokes.map(Arc::new),
            pokes: BTreeMap::new(),
            keyframes: BTreeMap::new(),
            interval: LEAST_INTERVAL,
            next_keyframe: Instant::now(),
            first: world.steps(),
            last: world.steps(),
        };
        timeline.keep(&mut world).map(|()| (timeline, world))
    }

    pub(in crate::app) fn span(&self) -> RangeInclusive<u32> {
        self.first..=self.last
    }

    pub(in crate::app) fn is_poked(&self) -> bool {
        self.for_pokes.is_none() || !self.pokes.is_empty()
    }

    /// Whether the world allows pokes after so many steps.
    pub(in crate::app) fn allows_pokes_at(&self, steps: u32) -> bool {
        self.for_pokes.is_none() || self.pokes.range(..steps).next().is_some()
    }

    /// Compiles the kernels that the first poke would otherwise wait for. It takes no step, since a driver that compiles
    /// only then would hold up the window's queue.
    pub(in crate::app) fn warm_up(&self) -> Result<()> {
        self.for_pokes.iter().try_for_each(|builder| builder.build(&self.gpu).map(drop))
    }

    pub(in crate::app) fn world_at_start(&self) -> Result<World> {
        self.plain.build(&self.gpu)
    }

    /// Takes the step that was taken from here before, or a new one.
    pub(in crate::app) fn replay_step(&self, world: &mut World) -> Result<()> {
        let pokes = self.pokes.get(&world.steps());
        if let Some(builder) =
            self.for_pokes.as_ref().filter(|_| pokes.is_some() && !self.allows_pokes_at(world.steps()))
        {
            let mut larger = builder.build(&self.gpu)?;
            larger.take_over(world)?;
            *world = larger;
        }
        // A poke that is refused is refused each time, and changes nothing.
        let refusal = pokes.into_iter().flatten().map(|poke| poke.apply(world)).fold(Ok(()), Result::and);
        world.step().and(refusal)
    }

    /// New pokes put an end to all that came after this step.
    pub(super) fn step(&mut self, world: &mut World, pokes: Vec<Poke>) -> Result<()> {
        let step = world.steps();
        if !pokes.is_empty() {
            self.pokes.split_off(&step);
            self.keyframes.split_off(&(step + 1));
            self.pokes.insert(step, pokes);
            self.last = step;
        }
        let outcome = self.replay_step(world);
        self.last = self.last.max(world.steps());
        self.keep(world).and(outcome)
    }

    /// Puts the world at the latest known moment that is not after `step`.
    pub(super) fn approach(&self, world: &mut World, step: u32) -> Result<()> {
        let keyframe = self.keyframes.range(..=step).next_back();
        match keyframe {
            _ if (keyframe.map_or(0, |(&at, _)| at)..=step).contains(&world.steps()) => {}
            Some((&at, snapshot)) => {
                if self.allows_pokes_at(at) != self.allows_pokes_at(world.steps()) {
                    let builder = self.for_pokes.as_ref().filter(|_| self.allows_pokes_at(at));
                    *world = builder.unwrap_or(&self.plain).build(&self.gpu)?;
                }
                world.restore(snapshot)?;
            }
            None => *world = self.world_at_start()?,
        }
        Ok(())
    }

    /// Makes a keyframe if one is due.
    fn keep(&mut self, world: &mut World) -> Result<()> {
        let (step, started) = (world.steps(), Instant::now());
        let is_near =
            self.keyframes.range(..=step).next_back().is_some_and(|(&at, _)| step - at < self.interval);
        if is_near || started < self.next_keyframe || world.ragdoll_count() * BYTES_FOR_A_RAGDOLL > MEMORY {
            return Ok(());
        }
        world.finish()?;
        let waited: Duration = started.elapsed();
        self.keyframes.insert(step, Arc::new(world.snapshot()?));
        self.next_keyframe = Instant::now() + RARITY * (started.elapsed() - waited);
        if self.keyframes.values().map(|snapshot| snapshot.as_bytes().len()).sum::<usize>() > MEMORY {
            self.keyframes = std::mem::take(&mut self.keyframes).into_iter().step_by(2).collect();
            self.interval = self.interval.saturating_mul(2);
        }
        Ok(())
    }
}
