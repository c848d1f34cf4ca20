//! A world's buffers, and the growth of its pools.

use std::ops::Range;

use glam::UVec4;

use super::kernels::fold;
use super::layout::{
    Body, FIRST_PAIR_POOL, Group, Job, LINK_POOL, Link, LogEntry, Mark, NEIGHBOUR_POOL, PackedBox, Page,
    Pair, Ragdoll, Record, Row, ShotHit, Slot, Status, Tally, Template,
};
use super::plan::Plan;
use super::room::Order;
use crate::error::Result;
use crate::gpu::{Buffer, Gpu};

/// A pool grows once it is this full, so that a step seldom has to be run again.
const GROW_AT: f32 = 0.9;
/// The new size over what was needed.
const GROWTH: f32 = 1.5;
/// Neighbours of a group over contacts of a body, in a crowd.
const NEIGHBOURS_PER_CONTACT: f32 = 6.0;

/// Slots of manifolds to start with for each of those: most pairs that are near have one point, or none.
const SLOTS_PER_CONTACT: usize = 3;

/// The buffers of a run of workgroups.
pub(super) struct PageBuffers {
    pub(super) info: Page,
    uniform: Buffer<Page>,
    pub(super) own: Buffer<Slot>,
    /// The lists of even steps, then those of odd steps.
    pub(super) pairs: Buffer<Pair>,
    pub(super) manifolds: Buffer<Slot>,
    /// A `Roster`.
    pub(super) roster: Buffer<[u32; 2]>,
}

pub(super) struct Buffers {
    /// Substeps read one copy and write the other.
    pub(super) bodies: [Buffer<Body>; 2],
    pub(super) templates: Buffer<Template>,
    pub(super) pages: Vec<PageBuffers>,
    pub(super) job: Buffer<Job>,
    pub(super) status: Buffer<Status>,
    pub(super) cut_loops: Buffer<u32>,
    pub(super) tally: Buffer<Tally>,
    pub(super) marks: Buffer<Mark>,
    /// For each ragdoll. All zeros is one that has not been sampled.
    pub(super) records: Buffer<Record>,
    pub(super) ragdolls: Buffer<Ragdoll>,
    pub(super) script: Buffer<Row>,
    pub(super) clips: Buffer<Row>,
    pub(super) log: Buffer<LogEntry>,
    pub(super) group_dispatch: Buffer<Row>,
    geometry: Buffer<UVec4>,
    pub(super) shot_hits: Buffer<ShotHit>,
    pub(super) fired: Buffer<u32>,
    owners: Buffer<u32>,
    boxes: Buffer<PackedBox>,
    groups: Buffer<Group>,
    grid: Buffer<u32>,
    links: Buffer<Link>,
    neighbours: Buffer<PackedBox>,
    pub(super) cells: usize,
    /// The pools that memory does not allow to grow.
    pub(super) final_pools: u32,
}

impl Buffers {
    pub(super) fn new(gpu: &Gpu, plan: &Plan, contacts_per_body: f32) -> Result<Self> {
        let order = Order::new(gpu);
        let buffers = Self::ordered(gpu, plan, contacts_per_body, &order)?;
        order.check(plan.ragdolls.len()).map(|()| buffers)
    }

    fn ordered(gpu: &Gpu, plan: &Plan, contacts_per_body: f32, order: &Order<'_>) -> Result<Self> {
        let lanes = plan.total_lanes();
        let share = |count: usize, each: f32| ((count as f32 * each) as usize).max(2);
        let page = |(index, first): (usize, usize)| -> Result<PageBuffers> {
            let workgroups = plan.page_workgroups.min(plan.workgroups - first);
            let ragdolls = plan.ragdolls_in(first..first + workgroups);
            let info = Page {
                first_ragdoll: ragdolls.start as u32,
                ragdolls: ragdolls.len() as u32,
                first_workgroup: first as u32,
                workgroups: workgroups as u32,
                index: index as u32,
                pool: FIRST_PAIR_POOL << index,
            };
            let half = share(workgroups * plan.lanes, contacts_per_body).min(Buffer::<Pair>::most(gpu) / 2);
            let slots = if plan.features.contacts.shapes { half * SLOTS_PER_CONTACT } else { 1 };
            Ok(PageBuffers {
                info,
                uniform: order.with("page", &[info])?,
                own: order.zeroed("velocities and multipliers", workgroups * plan.workgroup_slots())?,
                pairs: order.zeroed("contacts", 2 * half)?,
                manifolds: order.zeroed("manifolds", 2 * slots.min(Buffer::<Slot>::most(gpu) / 2))?,
                roster: order.with("roster", &full_roster(gpu, plan, first..first + workgroups))?,
            })
        };
        let cells = (2 * plan.whole_groups).next_power_of_two().max(256);
        let neighbours = plan.groups + share(plan.whole_groups, NEIGHBOURS_PER_CONTACT * contacts_per_body);
        Ok(Self {
            bodies: [order.zeroed("bodies", lanes)?, order.zeroed("bodies", lanes)?],
            templates: order.with("rigs", &plan.templates)?,
            pages: (0..plan.workgroups)
                .step_by(plan.page_workgroups)
                .enumerate()
                .map(page)
                .collect::<Result<_>>()?,
            job: order.zeroed("job", 1)?,
            status: order.zeroed("status", 1)?,
            cut_loops: order.zeroed("status", 1)?,
            tally: order.zeroed("tally", 1)?,
            marks: order.zeroed("marks", lanes)?,
            records: order.zeroed("ragdolls' records", plan.ragdolls.len())?,
            ragdolls: order.zeroed("ragdolls", plan.ragdolls.len())?,
            script: order.with("events", &plan.script.rows)?,
            clips: order.with("clips", &plan.clip_rows)?,
            log: order.zeroed("log's entries", plan.log_capacity())?,
            group_dispatch: order.with("dispatch", &[[0, 0, 1, 0]])?,
            geometry: order.with("level and colliders", &plan.geometry)?,
            shot_hits: order.with("shots", &plan.shots.hits)?,
            fired: order.zeroed("fired events", plan.ragdolls.len() * plan.script.fired_words())?,
            owners: order.with("owners", &plan.owners())?,
            boxes: order.zeroed("boxes", lanes)?,
            groups: order.zeroed("groups", plan.groups)?,
            grid: order.zeroed("grid", cells + plan.groups)?,
            links: order.zeroed(
                "links",
                share(plan.whole_groups, 0.5 * contacts_per_body).min(Buffer::<Link>::most(gpu)),
            )?,
            neighbours: order.zeroed("neighbours", neighbours.min(Buffer::<PackedBox>::most(gpu)))?,
            cells,
            final_pools: 0,
        })
    }

    /// The buffer that the shaders call `name`, when `current` is the copy of the bodies to read.
    pub(super) fn named(&self, name: &str, current: usize, page: usize) -> &wgpu::Buffer {
        match name {
            "bodies" => &self.bodies[current].raw,
            "next_bodies" => &self.bodies[1 - current].raw,
            "templates" => &self.templates.raw,
            "job" => &self.job.raw,
            "status" | "stall" => &self.status.raw,
            "cut_loops" => &self.cut_loops.raw,
            "tally" => &self.tally.raw,
            "marks" => &self.marks.raw,
            "records" => &self.records.raw,
            "ragdolls" => &self.ragdolls.raw,
            "script" => &self.script.raw,
            "clips" => &self.clips.raw,
            "log_entries" => &self.log.raw,
            "group_dispatch" => &self.group_dispatch.raw,
            "geometry" => &self.geometry.raw,
            "manifolds" => &self.pages[page].manifolds.raw,
            "shot_hits" => &self.shot_hits.raw,
            "fired" => &self.fired.raw,
            "owners" => &self.owners.raw,
            "roster" => &self.pages[page].roster.raw,
            "boxes" => &self.boxes.raw,
            "groups" => &self.groups.raw,
            "grid" => &self.grid.raw,
            "links" => &self.links.raw,
            "neighbours" => &self.neighbours.raw,
            "page" => &self.pages[page].uniform.raw,
            "own" => &self.pages[page].own.raw,
            "pairs" => &self.pages[page].pairs.raw,
            _ => unreachable!("no buffer is called {name}"),
        }
    }

    pub(super) fn bytes(&self) -> u64 {
        let shared = [
            "bodies",
            "next_bodies",
            "templates",
            "tally",
            "marks",
            "records",
            "boxes",
            "groups",
            "grid",
            "links",
            "neighbours",
            "ragdolls",
            "script",
            "clips",
            "log_entries",
            "geometry",
            "fired",
            "owners",
        ];
        let paged = self
            .pages
            .iter()
            .map(|page| page.own.raw.size() + page.pairs.raw.size() + page.manifolds.raw.size());
        shared.iter().map(|name| self.named(name, 0, 0).size()).chain(paged).sum()
    }

    /// Makes each half of a page's pools of contacts and of manifolds hold so many, and keeps what they hold.
    pub(super) fn reserve(&mut self, gpu: &Gpu, page: usize, [pairs, slots]: [usize; 2]) -> Result<()> {
        let (page, mut final_pools) = (&mut self.pages[page], 0);
        let mut growth = Growth { gpu, final_pools: &mut final_pools, replaced: false };
        growth.grow_halves(0, "contacts", &mut page.pairs, pairs as u32);
        growth.grow_halves(0, "manifolds", &mut page.manifolds, slots as u32);
        let fits = 2 * pairs <= page.pairs.len() && 2 * slots <= page.manifolds.len();
        fits.then_some(()).ok_or_else(|| gpu.failed("out of memory for the snapshot's contacts"))
    }

    /// Enlarges each pool that a job has nearly filled, and returns whether any buffer was replaced.
    pub(super) fn grow(&mut self, gpu: &Gpu, status: &Status) -> bool {
        let mut growth = Growth { gpu, final_pools: &mut self.final_pools, replaced: false };
        if let Some(larger) = growth.enlarged(LINK_POOL, "links", &self.links, 1, status.links) {
            self.links = larger;
        }
        if let Some(larger) =
            growth.enlarged(NEIGHBOUR_POOL, "neighbours", &self.neighbours, 1, status.neighbours)
        {
            self.neighbours = larger;
        }
        for (index, page) in self.pages.iter_mut().enumerate() {
            growth.grow_halves(page.info.pool, "contacts", &mut page.pairs, status.pairs[index]);
            growth.grow_halves(page.info.pool, "manifolds", &mut page.manifolds, status.manifolds[index]);
        }
        growth.replaced
    }
}

/// A roster that lists every one of a page's workgroups.
fn full_roster(gpu: &Gpu, plan: &Plan, workgroups: Range<usize>) -> Vec<[u32; 2]> {
    let count = workgroups.len() as u32;
    let entries = (0..).zip(workgroups).map(|(index, workgroup)| [index, plan.sweeps_of(workgroup)]);
    // The spare entry keeps the smallest roster at the 32 bytes that its binding needs.
    [fold(gpu, count), [1, count]].into_iter().chain(entries).chain([[0; 2]]).collect()
}

struct Growth<'a> {
    gpu: &'a Gpu,
    final_pools: &'a mut u32,
    replaced: bool,
}

impl Growth<'_> {
    /// Enlarges a pool whose halves hold the lists of even and odd steps, and keeps what they hold.
    fn grow_halves<T: bytemuck::Pod>(&mut self, pool: u32, label: &str, buffer: &mut Buffer<T>, needed: u32) {
        if let Some(larger) = self.enlarged(pool, label, buffer, 2, needed) {
            let half = buffer.len() / 2;
            let mut encoder = self.gpu.encoder();
            buffer.copy_to(&mut encoder, 0..half, &larger, 0);
            buffer.copy_to(&mut encoder, half..2 * half, &larger, larger.len() / 2);
            self.gpu.queue.submit([encoder.finish()]);
            *buffer = larger;
        }
    }

    /// A larger buffer for a pool of `parts` equal parts, if each needs one and memory allows.
    fn enlarged<T: bytemuck::Pod>(
        &mut self,
        pool: u32,
        label: &str,
        buffer: &Buffer<T>,
        parts: usize,
        needed: u32,
    ) -> Option<Buffer<T>> {
        let capacity = buffer.len() / parts;
        if *self.final_pools & pool != 0 || needed as f32 <= GROW_AT * capacity as f32 {
            return None;
        }
        let wanted = ((needed as f32 * GROWTH) as usize).min(Buffer::<T>::most(self.gpu) / parts);
        let larger = (wanted > capacity).then(|| Buffer::new(self.gpu, label, wanted * parts).ok()).flatten();
        match larger {
            Some(_) => self.replaced = true,
            None => *self.final_pools |= pool,
        }
        larger
    }
}
