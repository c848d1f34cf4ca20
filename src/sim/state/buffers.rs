//! A world's buffers, and the growth of its pools.

use glam::UVec4;

use super::allocator::Allocator;
use super::buffer_id::BufferId;
use super::template_rows::template_rows;
use crate::error::Result;
use crate::gpu::{Buffer, Gpu};
use crate::sim::layout::{
    Agent, AgentCapsule, Body, COMPLEX_HEAD_WORDS, CROWD_SAMPLES, FIRST_PAIR_POOL, Group, Histograms, Job,
    LINK_POOL, Link, LogEntry, Measurement, NEIGHBOUR_POOL, PackedBox, Page, Pair, Query, QueryResult,
    Ragdoll, Record, Row, ShotHit, Slot, Status, TARGET_CROWDS, Template,
};
use crate::sim::pack::Plan;

/// A pool grows once it is this full, so that a step seldom has to be run again.
const GROW_AT: f32 = 0.9;
/// The new size over what was needed.
const GROWTH: f32 = 1.5;
/// Neighbours of a group over contacts of a body, in a crowd.
const NEIGHBOURS_PER_CONTACT: f32 = 6.0;

/// Slots of manifolds to start with for each of those: most pairs that are near have one point, or none.
const SLOTS_PER_CONTACT: usize = 3;

/// The buffers of a run of workgroups.
pub(crate) struct PageBuffers {
    pub(crate) info: Page,
    /// `info`, for the dispatch over each active list.
    pub(crate) uniforms: Vec<Buffer<Page>>,
    pub(crate) solver_state: Buffer<Slot>,
    /// The lists of even steps, then those of odd steps.
    pub(crate) pairs: Buffer<Pair>,
    pub(crate) manifolds: Buffer<Slot>,
    active_lists: Buffer<u32>,
    /// The most workgroups that each of those can come to.
    pub(crate) list_workgroups: Vec<u32>,
    complex_bodies: Buffer<u32>,
}

pub(crate) struct Buffers {
    /// Substeps read one copy and write the other.
    pub(crate) bodies: [Buffer<Body>; 2],
    pub(crate) templates: Buffer<Template>,
    pub(crate) template_rows: wgpu::TextureView,
    pub(crate) pages: Vec<PageBuffers>,
    pub(crate) job: Buffer<Job>,
    pub(crate) status: Buffer<Status>,
    pub(crate) truncated_loops: Buffer<u32>,
    pub(crate) histograms: Buffer<Histograms>,
    pub(crate) measurements: Buffer<Measurement>,
    /// For each ragdoll. All zeros is one that has not been sampled.
    pub(crate) records: Buffer<Record>,
    pub(crate) ragdolls: Buffer<Ragdoll>,
    pub(crate) event_table: Buffer<Row>,
    pub(crate) clips: Buffer<Row>,
    pub(crate) log: Buffer<LogEntry>,
    pub(crate) group_dispatch: Buffer<Row>,
    search_dispatch: Buffer<Row>,
    geometry: Buffer<UVec4>,
    pub(crate) shot_hits: Buffer<ShotHit>,
    /// For each shot, its sweep and what that met.
    pub(crate) shot_queries: Buffer<Query>,
    pub(crate) shot_results: Buffer<QueryResult>,
    /// One for each ragdoll, if any can be an agent.
    pub(crate) agents: Buffer<Agent>,
    agent_capsules: Buffer<AgentCapsule>,
    pub(crate) agent_grid: Buffer<u32>,
    owners: Buffer<u32>,
    boxes: Buffer<PackedBox>,
    groups: Buffer<Group>,
    grid: Buffer<u32>,
    links: Buffer<Link>,
    neighbours: Buffer<PackedBox>,
    pub(crate) cells: usize,
    /// The pools that memory does not allow to grow.
    pub(crate) final_pools: u32,
}

impl Buffers {
    pub(crate) fn new(gpu: &Gpu, plan: &Plan) -> Result<Self> {
        let allocator = Allocator::new(gpu);
        let buffers = Self::allocate(gpu, plan, &allocator)?;
        allocator.check(plan.ragdolls.len()).map(|()| buffers)
    }

    fn allocate(gpu: &Gpu, plan: &Plan, allocator: &Allocator<'_>) -> Result<Self> {
        let (lanes, contacts_per_body) = (plan.total_lanes(), plan.settings.initial_contacts_per_body);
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
                lists: 1 + plan.classes.all.len() as u32,
                ..bytemuck::Zeroable::zeroed()
            };
            let in_page = plan.ragdolls[ragdolls]
                .iter()
                .map(|each| (each.rig, (each.first_lane - first * plan.lanes) as u32));
            let lists = plan.classes.page_lists(info, in_page, |workgroups| gpu.fold(workgroups));
            let complex_lanes =
                if plan.features.contacts.has_complex_pairs() { workgroups * plan.lanes } else { 0 };
            let half =
                share(workgroups * plan.lanes, contacts_per_body).min(Buffer::<Pair>::max_len(gpu) / 2);
            let slots = if plan.features.contacts.shapes { half * SLOTS_PER_CONTACT } else { 1 };
            Ok(PageBuffers {
                info,
                uniforms: lists
                    .uniforms
                    .iter()
                    .map(|&page| allocator.with("page", &[page]))
                    .collect::<Result<_>>()?,
                solver_state: allocator
                    .zeroed("velocities and multipliers", workgroups * plan.workgroup_slots())?,
                pairs: allocator.zeroed("contacts", 2 * half)?,
                manifolds: allocator.zeroed("manifolds", 2 * slots.min(Buffer::<Slot>::max_len(gpu) / 2))?,
                active_lists: allocator.with("active lists", &lists.words)?,
                list_workgroups: lists.workgroups,
                complex_bodies: allocator
                    .zeroed("list of bodies", COMPLEX_HEAD_WORDS as usize + complex_lanes)?,
            })
        };
        let cells = (2 * plan.whole_groups).next_power_of_two().max(256);
        let neighbours = plan.groups + share(plan.whole_groups, NEIGHBOURS_PER_CONTACT * contacts_per_body);
        let agents = if plan.features.agents { plan.ragdolls.len() } else { 0 };
        let pushes = if plan.features.contacts.swept { 2 * agents } else { 0 };
        let agent_words = 1 + cells + (TARGET_CROWDS * CROWD_SAMPLES) as usize + pushes;
        Ok(Self {
            bodies: [
                allocator.zeroed_of_any_size("bodies", lanes)?,
                allocator.zeroed_of_any_size("bodies", lanes)?,
            ],
            templates: allocator.with("rigs", &plan.templates)?,
            template_rows: template_rows(gpu, &plan.templates),
            pages: (0..plan.workgroups)
                .step_by(plan.page_workgroups)
                .enumerate()
                .map(page)
                .collect::<Result<_>>()?,
            job: allocator.zeroed("job", 1)?,
            status: allocator.zeroed("status", 1)?,
            truncated_loops: allocator.zeroed("status", 1)?,
            histograms: allocator.zeroed("histograms", 1)?,
            measurements: allocator.zeroed("measurements", lanes)?,
            records: allocator.zeroed("ragdolls' records", plan.ragdolls.len())?,
            ragdolls: allocator.zeroed("ragdolls", plan.ragdolls.len())?,
            event_table: allocator.starting_with(
                "events",
                &plan.event_table.rows,
                plan.event_table.first_fired(plan.ragdolls.len()),
            )?,
            clips: allocator.with("clips", &plan.clip_rows)?,
            log: allocator.zeroed("log's entries", plan.log_capacity())?,
            group_dispatch: allocator.with("dispatch", &[[0, 0, 1, 0]])?,
            search_dispatch: allocator.with("dispatch", &[[0, 0, 1, 0]])?,
            geometry: allocator.with("level and colliders", &plan.geometry)?,
            shot_hits: allocator.with("shots", &plan.shots.hits)?,
            shot_queries: allocator.with("queries", &plan.shots.queries)?,
            shot_results: allocator.zeroed("queries' hits", plan.shots.queries.len())?,
            agents: allocator.zeroed("agents", agents)?,
            agent_capsules: allocator.zeroed("agents", agents)?,
            agent_grid: allocator.zeroed("agents' grid", if agents > 0 { agent_words } else { 0 })?,
            owners: allocator.with("owners", &plan.owners())?,
            boxes: allocator.zeroed("boxes", lanes)?,
            groups: allocator.zeroed("groups", plan.groups)?,
            grid: allocator.zeroed("grid", cells + plan.groups)?,
            links: allocator.zeroed(
                "links",
                share(plan.whole_groups, 0.5 * contacts_per_body).min(Buffer::<Link>::max_len(gpu)),
            )?,
            neighbours: allocator.zeroed("neighbours", neighbours.min(Buffer::<PackedBox>::max_len(gpu)))?,
            cells,
            final_pools: 0,
        })
    }

    /// `current` is the copy of the bodies to read.
    pub(crate) fn get(&self, id: BufferId, current: usize, page: usize) -> &wgpu::Buffer {
        match id {
            BufferId::Bodies => &self.bodies[current].raw,
            BufferId::NextBodies => &self.bodies[1 - current].raw,
            BufferId::Ragdolls => &self.ragdolls.raw,
            BufferId::Owners => &self.owners.raw,
            BufferId::Templates => &self.templates.raw,
            BufferId::Geometry => &self.geometry.raw,
            BufferId::Clips => &self.clips.raw,
            BufferId::EventTable => &self.event_table.raw,
            BufferId::Agents => &self.agents.raw,
            BufferId::AgentCapsules => &self.agent_capsules.raw,
            BufferId::AgentGrid => &self.agent_grid.raw,
            BufferId::ShotHits => &self.shot_hits.raw,
            BufferId::Log => &self.log.raw,
            BufferId::Boxes => &self.boxes.raw,
            BufferId::Groups => &self.groups.raw,
            BufferId::Grid => &self.grid.raw,
            BufferId::Links => &self.links.raw,
            BufferId::Neighbours => &self.neighbours.raw,
            BufferId::GroupDispatch => &self.group_dispatch.raw,
            BufferId::SearchDispatch => &self.search_dispatch.raw,
            BufferId::Measurements => &self.measurements.raw,
            BufferId::Records => &self.records.raw,
            BufferId::Histograms => &self.histograms.raw,
            BufferId::Job => &self.job.raw,
            BufferId::Status => &self.status.raw,
            BufferId::TruncatedLoops => &self.truncated_loops.raw,
            BufferId::Page => &self.pages[page].uniforms[0].raw,
            BufferId::SolverState => &self.pages[page].solver_state.raw,
            BufferId::Pairs => &self.pages[page].pairs.raw,
            BufferId::Manifolds => &self.pages[page].manifolds.raw,
            BufferId::ActiveLists => &self.pages[page].active_lists.raw,
            BufferId::ComplexBodies => &self.pages[page].complex_bodies.raw,
        }
    }

    /// The buffer that a shader's variable of this name is bound to.
    pub(crate) fn for_variable(&self, name: &str, current: usize, page: usize) -> &wgpu::Buffer {
        self.get(BufferId::of_variable(name), current, page)
    }

    pub(crate) fn bytes(&self) -> u64 {
        let bytes_of = |&id: &BufferId| -> u64 {
            (0..if id.is_paged() { self.pages.len() } else { 1 })
                .map(|page| self.get(id, 0, page).size())
                .sum()
        };
        BufferId::ALL.iter().filter(|id| id.is_counted()).map(bytes_of).sum()
    }

    /// Makes each half of a page's pools of contacts and of manifolds hold so many, and keeps what they hold.
    pub(crate) fn reserve(&mut self, gpu: &Gpu, page: usize, [pairs, slots]: [usize; 2]) -> Result<()> {
        let (page, mut final_pools) = (&mut self.pages[page], 0);
        let mut growth = Growth { gpu, final_pools: &mut final_pools, replaced: false };
        growth.grow_halves(0, "contacts", &mut page.pairs, pairs as u32);
        growth.grow_halves(0, "manifolds", &mut page.manifolds, slots as u32);
        let fits = 2 * pairs <= page.pairs.len() && 2 * slots <= page.manifolds.len();
        fits.then_some(()).ok_or_else(|| gpu.failed("out of memory for the snapshot's contacts"))
    }

    /// Enlarges each pool that a job has nearly filled, and returns whether any buffer was replaced.
    pub(crate) fn grow(&mut self, gpu: &Gpu, status: &Status) -> bool {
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
        let wanted = ((needed as f32 * GROWTH) as usize).min(Buffer::<T>::max_len(self.gpu) / parts);
        let larger = (wanted > capacity).then(|| Buffer::new(self.gpu, label, wanted * parts).ok()).flatten();
        match larger {
            Some(_) => self.replaced = true,
            None => *self.final_pools |= pool,
        }
        larger
    }
}
