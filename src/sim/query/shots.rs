//! Shots: sweeps that are cast on the GPU at the start of the step that they are due in.

use std::ops::Range;

use bytemuck::Zeroable;
use glam::{DVec3, Vec3};

use super::searcher::{Batch, Search, Searcher};
use super::{Hit, Query};
use crate::error::{Result, check_range};
use crate::gpu::Buffer;
use crate::sim::layout::{self, NONE, ShotHit};
use crate::sim::plan::Plan;
use crate::sim::{RagdollId, World, WorldBuilder};

/// An entry of the log has 24 bits for its shot.
const MOST_SHOTS: usize = 1 << (u32::BITS - layout::LOG_RIG_SHIFT);

/// A bullet that takes no time to arrive. It stops at the first hit collider, piece of the level or ground.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Shot {
    /// Seconds from the world's start. It is fired at the start of the nearest step.
    pub at: f32,
    /// In the scene.
    pub origin: DVec3,
    /// Of any length.
    pub direction: Vec3,
    /// Metres. By default as far as a query reaches.
    pub range: f32,
    /// Metres. By default 0, which is a ray.
    pub radius: f32,
    /// What it gives the body that it hits, along its direction, in N s.
    pub impulse: f32,
    /// What it does to the ragdoll that it hits.
    pub damage: f32,
    /// A ragdoll that it passes through.
    pub shooter: Option<RagdollId>,
}

impl Shot {
    /// A ray with no impulse and no damage.
    pub fn new(at: f32, origin: DVec3, direction: Vec3) -> Self {
        Self {
            at,
            origin,
            direction,
            range: f32::INFINITY,
            radius: 0.0,
            impulse: 0.0,
            damage: 0.0,
            shooter: None,
        }
    }

    fn query(&self) -> Query {
        let mut query = Query::sweep(self.origin, self.direction, self.range, self.radius);
        query.ignore = self.shooter;
        query
    }

    fn validate(&self) -> Result<()> {
        check_range("at", self.at, 0.0..=f32::MAX)?;
        check_range("impulse", self.impulse, 0.0..=f32::MAX)?;
        check_range("damage", self.damage, 0.0..=f32::MAX)?;
        self.query().validate()
    }
}

/// What became of a shot.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct ShotResult {
    /// The number that [`WorldBuilder::add_shot`] gave it.
    pub shot: usize,
    /// The steps taken before it was fired.
    pub step: u32,
    /// `None` if it missed everything.
    pub hit: Option<Hit>,
}

impl WorldBuilder {
    /// Adds a shot, and returns its number.
    pub fn add_shot(&mut self, shot: Shot) -> Result<usize> {
        check_range("the number of shots", self.shots.len() + 1, 0..=MOST_SHOTS)?;
        shot.validate().map_err(|error| error.at(format!("shot {}", self.shots.len())))?;
        self.shots.push(shot);
        Ok(self.shots.len() - 1)
    }
}

/// A world's shots, by due step and then by number.
#[derive(Default)]
pub(in crate::sim) struct Schedule {
    pub(in crate::sim) numbers: Vec<usize>,
    pub(in crate::sim) queries: Vec<layout::Query>,
    /// As they are before they are fired.
    pub(in crate::sim) hits: Vec<ShotHit>,
}

impl Schedule {
    pub(in crate::sim) fn new(plan: &Plan, builder: &WorldBuilder) -> Result<Self> {
        let step = |number: usize| builder.settings.steps_in(builder.shots[number].at);
        let mut numbers: Vec<usize> = (0..builder.shots.len()).collect();
        numbers.sort_by_key(|&number| step(number));
        let mut schedule = Self::default();
        for &number in &numbers {
            let shot = &builder.shots[number];
            let query = shot.query().pack(plan).map_err(|error| error.at(format!("shot {number}")))?;
            schedule.queries.push(query);
            schedule.hits.push(ShotHit {
                ragdoll: NONE,
                impulse: query.direction * shot.impulse,
                damage: shot.damage,
                step: step(number),
                ..ShotHit::zeroed()
            });
        }
        Ok(Self { numbers, ..schedule })
    }

    pub(in crate::sim) fn is_empty(&self) -> bool {
        self.hits.is_empty()
    }

    pub(in crate::sim) fn due_in(&self, step: u32) -> Range<usize> {
        self.hits.partition_point(|hit| hit.step < step)..self.hits.partition_point(|hit| hit.step <= step)
    }
}

/// The schedule on the GPU.
pub(in crate::sim) struct Gun {
    batch: Batch,
    /// One for each copy of the bodies.
    searches: [Search; 2],
}

impl Gun {
    /// What each shot that has been fired met.
    pub(in crate::sim) fn findings(&self) -> &Buffer<layout::Finding> {
        &self.batch.findings
    }
}

impl World {
    pub(in crate::sim) fn load_shots(&mut self) -> Result<()> {
        if self.plan.shots.is_empty() {
            return Ok(());
        }
        let searcher = self.searcher.insert(Searcher::new(&self.gpu, &self.plan)?);
        let batch = Batch::new(&self.gpu, &self.plan.shots.queries, 0)?;
        let searches = [0, 1].map(|current| searcher.bind(&self.gpu, &self.buffers, current, &batch, None));
        self.gun = Some(Gun { batch, searches });
        Ok(())
    }

    /// Records the casting of the shots that are due in a step, if any are.
    pub(in crate::sim) fn record_shots(&self, encoder: &mut wgpu::CommandEncoder, step: u32) {
        let due = self.plan.shots.due_in(step);
        if let Some(gun) = self.gun.as_ref().filter(|_| !due.is_empty()) {
            gun.searches[self.copy_after(step)].record(&self.gpu, encoder, due.len() as u32);
        }
    }

    /// The shots that have been fired, by step and then by number. It waits for the steps in flight.
    pub fn shot_results(&mut self) -> Result<Vec<ShotResult>> {
        self.finish()?;
        let (Some(gun), Some(searcher)) = (&self.gun, &self.searcher) else { return Ok(Vec::new()) };
        let shots = &self.plan.shots;
        let findings = gun.batch.findings.read(&self.gpu, 0..shots.due_in(self.steps).start)?;
        let hits = self.buffers.shot_hits.read(&self.gpu, 0..findings.len())?;
        let result = |(index, finding)| ShotResult {
            shot: shots.numbers[index as usize],
            step: shots.hits[index as usize].step,
            hit: searcher.catalogue.hit(
                &self.plan,
                |slot| RagdollId(slot, hits[index as usize].generation),
                &shots.queries[index as usize],
                finding,
            ),
        };
        Ok((0_u32..).zip(&findings).map(result).collect())
    }
}
