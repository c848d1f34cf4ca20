//! What the host asks of a world between steps.

use std::time::Instant;

use bytemuck::Zeroable;

use super::catalogue::Catalogue;
use super::searcher::{Batch, Searcher};
use super::{ClothShape, ColliderSet, Hit, Query};
use crate::error::Result;
use crate::gpu::Buffer;
use crate::sim::World;
use crate::sim::kernels::row_length;
use crate::sim::layout::{self, FAULTS, Finding, Job, LIVE, NONE, Status, TEMPLATE_MASK};

/// Hits that each overlap has room for at first. A batch that finds more is run again.
const HITS_PER_OVERLAP: usize = 16;
/// Queries in the first batch, whose time sets the size of the next.
const FIRST_BATCH: usize = 1 << 14;

impl World {
    /// Answers queries on the GPU, about the state after the steps so far, which it waits for and does not change.
    ///
    /// The result has a list for each query. That of a ray or a sweep has its first hit, or is empty. That of an
    /// overlap has one hit for each body, by ragdoll and body, then for each piece of the level, then for the ground.
    /// Each call sorts the ragdolls by place, so ask many queries at a time.
    ///
    /// ```
    /// use throng::glam::{DVec3, Vec3};
    /// use throng::{Gpu, GpuOptions, Query, Spawn, WorldBuilder, WorldSettings, rig::Rig};
    ///
    /// let mut builder = WorldBuilder::new(WorldSettings::default());
    /// let rig = builder.add_rig(Rig::reference())?;
    /// builder.spawn(Spawn::new(rig, DVec3::ZERO))?;
    /// let mut world = builder.build(&Gpu::new(&GpuOptions::default())?)?;
    /// let hits = world.query(&[Query::ray(DVec3::new(0.0, 5.0, 0.0), Vec3::NEG_Y, 10.0)])?;
    /// assert_eq!(&*hits[0][0].body().unwrap().bone, "head");
    /// # Ok::<(), throng::Error>(())
    /// ```
    pub fn query(&mut self, queries: &[Query]) -> Result<Vec<Vec<Hit>>> {
        let pack = |(index, query): (usize, &Query)| {
            query.pack(&self.plan).map_err(|error| error.at(format!("query {index}")))
        };
        let packed: Vec<layout::Query> = queries.iter().enumerate().map(pack).collect::<Result<_>>()?;
        self.finish()?;
        let searcher = match self.searcher.take() {
            Some(made) => made,
            None => Searcher::new(&self.gpu, &self.plan)?,
        };
        let answers = self.answer_in_batches(&searcher, &packed);
        self.searcher = Some(searcher);
        answers
    }

    /// Each batch is one submission, which must not keep the GPU busy for long.
    fn answer_in_batches(&self, searcher: &Searcher, queries: &[layout::Query]) -> Result<Vec<Vec<Hit>>> {
        let most = (Buffer::<Finding>::most(&self.gpu) / (1 + HITS_PER_OVERLAP)).max(1);
        let (mut answers, mut size): (Vec<Vec<Hit>>, usize) = (Vec::new(), FIRST_BATCH);
        while let Some(batch) = queries[answers.len()..].chunks(size.min(most)).next() {
            let started = Instant::now();
            answers.extend(self.answer(searcher, batch)?);
            let fitting = batch.len() as f64 * self.gpu.submission_time.div_duration_f64(started.elapsed());
            size = (fitting as usize).max(FIRST_BATCH);
        }
        Ok(answers)
    }

    fn answer(&self, searcher: &Searcher, queries: &[layout::Query]) -> Result<Vec<Vec<Hit>>> {
        let room = HITS_PER_OVERLAP * queries.iter().filter(|query| query.core != NONE).count();
        let mut answers: Vec<Vec<Hit>> = vec![Vec::new(); queries.len()];
        for finding in self.search(searcher, queries, room)? {
            let index = finding.query as usize;
            let id_of = |slot: u32| self.plan.last_id_of(slot as usize);
            answers[index].extend(searcher.catalogue.hit(&self.plan, id_of, &queries[index], &finding));
        }
        for hits in &mut answers {
            // A piece of the level may be found more than once. These are all from one invocation, in its order.
            hits.sort_by(|a, b| a.target.cmp(&b.target).then(a.distance.total_cmp(&b.distance)));
            hits.dedup_by(|later, first| later.target == first.target);
        }
        Ok(answers)
    }

    fn search(&self, searcher: &Searcher, queries: &[layout::Query], room: usize) -> Result<Vec<Finding>> {
        let gpu = &self.gpu;
        let job = Job {
            has_ground: self.settings.ground.into(),
            row_length: row_length(gpu),
            two: 2,
            shot_count: queries.len() as u32,
            ..Job::zeroed()
        };
        let (job, status) = (Buffer::with(gpu, "job", &[job])?, Buffer::<Status>::new(gpu, "status", 1)?);
        let (batch, current) = (Batch::new(gpu, queries, room)?, self.copy_after(self.steps));
        let mut encoder = gpu.encoder();
        let search = searcher.bind(gpu, &self.buffers, current, &batch, Some([&job.raw, &status.raw]));
        search.record(gpu, &mut encoder, queries.len() as u32);
        gpu.queue.submit([encoder.finish()]);
        if status.read(gpu, 0..1)?[0].cut_loops != 0 {
            return Err(gpu.cut_loops("a query"));
        }
        match batch.overlap_count.read(gpu, 0..1)?[0] as usize {
            overlaps if overlaps > room => self.search(searcher, queries, overlaps),
            overlaps => batch.findings.read(gpu, 0..queries.len() + overlaps),
        }
    }

    /// The cloth set's colliders, for a host's cloth solver: by ragdoll, then body, then as the body lists them.
    /// It waits for the steps in flight.
    pub fn cloth_shapes(&mut self) -> Result<Vec<ClothShape>> {
        self.finish()?;
        let catalogue = Catalogue::of(&self.plan);
        let lanes =
            self.buffers.bodies[self.copy_after(self.steps)].read(&self.gpu, 0..self.plan.total_lanes())?;
        let ragdolls = self.buffers.ragdolls.read(&self.gpu, 0..self.plan.ragdolls.len())?;
        let mut shapes: Vec<ClothShape> = Vec::new();
        for (id, ragdoll) in (0..).zip(ragdolls) {
            let lanes = &lanes[ragdoll.first_lane as usize..];
            let bodies = &lanes[..catalogue.body_count(lanes[0].info & TEMPLATE_MASK)];
            if bodies.iter().fold(0, |all, body| all | body.info) & (LIVE | FAULTS) != LIVE {
                continue;
            }
            for (index, body) in (0..).zip(bodies) {
                let (template, centre) = (body.info & TEMPLATE_MASK, self.plan.to_scene(body.position));
                shapes.extend(catalogue.colliders(template, ColliderSet::Cloth).iter().map(|collider| {
                    ClothShape {
                        owner: catalogue.body(self.plan.last_id_of(id), index, template),
                        shape: collider.shape.scaled(body.scale),
                        position: centre + (body.rotation * collider.pose.position * body.scale).as_dvec3(),
                        rotation: body.rotation * collider.pose.rotation,
                    }
                }));
            }
        }
        Ok(shapes)
    }
}
