//! Puts a snapshot back, once all of it is known to suit the world.

use std::mem::offset_of;

use bytemuck::Zeroable;
use glam::{I64Vec3, IVec3};

use super::file::{Contents, Index, Snapshot};
use super::pack::Packer;
use super::tables::{RagdollRows, Tables, Whole};
use super::validate::{check_ragdoll, checked_entry, checked_finding};
use super::{BLOCK_WORKGROUPS, damaged, of_another_world, v1};
use crate::error::Result;
use crate::sim::commands::Commands;
use crate::sim::figures::Sample;
use crate::sim::layout::{Finding, HEAD_SLOTS, NONE, POINT_SLOTS, POSITION_UNIT, Status, WORLD_EDGE};
use crate::sim::log::{Log, Logged};
use crate::sim::world::World;

/// What a first pass over a snapshot has found.
#[derive(Default)]
struct Checked {
    whole: Whole,
    /// Each slot's generation, crowd and whether it is vacant.
    slots: Vec<(u32, u32, bool)>,
    /// For each page, its pairs and the slots of its manifolds.
    pools: Vec<[usize; 2]>,
    log: Vec<Logged>,
    /// By the shots' numbers, with the generation of whoever was hit.
    shots: Vec<(Finding, u32)>,
}

impl World {
    /// Takes the state of a snapshot of this world, or of one with the same ragdolls. Handles are as they were then.
    ///
    /// It goes on bit for bit as the saved world did, unless it returns warnings that say why not. A snapshot that is
    /// damaged, or of a world with other ragdolls, is refused and changes nothing.
    pub fn restore(&mut self, snapshot: &Snapshot) -> Result<Vec<String>> {
        let cause = match &snapshot.contents {
            Contents::Blocks(index) => {
                self.restore_blocks(snapshot, index)?;
                self.cause_of_drift(snapshot, index)
            }
            Contents::Version1(index) => {
                self.restore(&v1::migrate(snapshot, index, &self.plan)?)?;
                Some("it is of version 1, and its worst figures so far were sampled at every 6th step".into())
            }
        };
        let worded = |cause: String| format!("the run will not go on bit for bit from the snapshot: {cause}");
        Ok(cause.into_iter().map(worded).collect())
    }

    fn cause_of_drift(&self, snapshot: &Snapshot, index: &Index) -> Option<String> {
        if snapshot.header.made_with != self.made_with() {
            return Some(format!("it was made with {}", snapshot.header.made_with));
        }
        let is_same = snapshot.header.content == self.plan.content
            && index.kernels == self.kernel_features()
            && index.origin == self.plan.origin.as_i64vec3().to_array();
        (!is_same).then(|| "its rigs, clips, level, events or settings were others".into())
    }

    fn restore_blocks(&mut self, snapshot: &Snapshot, index: &Index) -> Result<()> {
        let metres = I64Vec3::from(index.origin).saturating_sub(self.plan.origin.as_i64vec3());
        if metres.as_vec3().abs().max_element() > WORLD_EDGE {
            return Err(of_another_world("it is beyond this one's edge"));
        }
        let shift = metres.as_ivec3() * POSITION_UNIT.recip() as i32;
        let checked = self.check(snapshot, index, shift)?;
        self.finish()?;
        let reserved = (checked.pools.iter().enumerate())
            .try_for_each(|(page, &sizes)| self.buffers.reserve(&self.gpu, page, sizes));
        self.kernels.bind(&self.gpu, &self.plan, &self.buffers);
        reserved?;
        self.steps = snapshot.steps();
        self.upload_ragdolls(snapshot, index, shift)?;
        self.take_over(checked);
        Ok(())
    }

    fn check(&self, snapshot: &Snapshot, index: &Index, shift: IVec3) -> Result<Checked> {
        let (plan, skeletons) = (&self.plan, self.plan.skeletons());
        let count = index.blocks.iter().map(|block| block.rows_of("ragdolls")).fold(0, usize::saturating_add);
        if count != plan.ragdolls.len() {
            return Err(of_another_world(&format!(
                "it has {count} ragdolls, and this one {}",
                plan.ragdolls.len()
            )));
        }
        let mut checked = Checked {
            pools: vec![[0; 2]; self.buffers.pages.len()],
            shots: vec![(Finding::zeroed(), 0); plan.shots.numbers.len()],
            ..Checked::default()
        };
        for block in &index.blocks {
            let tables = snapshot.tables(index, block)?;
            for rows in by_ragdoll(&tables)? {
                let number = checked.slots.len();
                check_ragdoll(plan, &skeletons, shift, number as u32, &rows)?;
                checked.slots.push((rows.ragdoll.generation, rows.ragdoll.crowd, rows.ragdoll.vacant));
                let pool = &mut checked.pools[plan.slots_of(plan.ragdolls[number].first_lane / plan.lanes).0];
                for body in &rows.bodies {
                    let manifolds = body.manifolds.iter().filter(|_| plan.planes.manifolds.is_some());
                    pool[0] += body.contacts.iter().filter(|contact| !contact.parked).count();
                    pool[1] += manifolds
                        .map(|each| (HEAD_SLOTS + each.point_count * POINT_SLOTS) as usize)
                        .sum::<usize>();
                }
            }
            checked.whole = tables.world.first().copied().unwrap_or(checked.whole);
            for entry in &tables.log {
                checked.log.push(checked_entry(plan, entry)?);
            }
            for shot in &tables.shots {
                if let Some(known) = checked.shots.get_mut(shot.shot as usize) {
                    *known = (checked_finding(plan, shot)?, shot.generation);
                }
            }
        }
        Ok(checked)
    }

    /// The snapshot's blocks need not line up with this world's workgroups.
    fn upload_ragdolls(&self, snapshot: &Snapshot, index: &Index, shift: IVec3) -> Result<()> {
        let mut batches = self.batches_of(BLOCK_WORKGROUPS).into_iter();
        let (mut packer, mut left, mut taken): (Option<Packer<'_>>, usize, [usize; 2]) = (None, 0, [0; 2]);
        for block in index.blocks.iter().filter(|block| block.rows_of("ragdolls") > 0) {
            for rows in by_ragdoll(&snapshot.tables(index, block)?)? {
                let open = packer.get_or_insert_with(|| {
                    let workgroups = batches.next().expect("every ragdoll is in a batch");
                    left = self.plan.ragdolls_in(workgroups.clone()).len();
                    let starts_page = self.plan.slots_of(workgroups.start).1 == 0;
                    Packer::new(self, shift, workgroups, if starts_page { [0; 2] } else { taken })
                });
                open.add(&rows);
                left -= 1;
                if let Some(full) = packer.take_if(|_| left == 0) {
                    taken = full.upload();
                    self.gpu.wait(self.gpu.queue.submit([]))?;
                }
            }
        }
        Ok(())
    }

    /// All that is not in the ragdolls' lanes.
    fn take_over(&mut self, Checked { whole, slots, mut log, shots, .. }: Checked) {
        for (slot, saved) in self.plan.ragdolls.iter_mut().zip(slots) {
            (slot.generation, slot.crowd, slot.is_vacant) = saved;
        }
        self.vacancies = self.plan.vacancies();
        (self.marked_step, self.dropped_contacts) = (whole.marked_step, whole.dropped_contacts);
        self.commands = Commands::default();
        self.commands.wakes_all = whole.wakes_all;
        self.history = Sample::default();
        self.history.has_been_non_finite = whole.has_been_non_finite;
        self.history.was_sampled = whole.was_sampled;
        self.history.asleep_since = Some(whole.asleep_since).filter(|&step| step != NONE);
        for (kind, error) in self.history.errors.iter_mut().enumerate() {
            (error.worst, error.worst_p99) = (whole.worst[kind], whole.worst_p99[kind]);
        }

        log.sort_unstable();
        self.log = Log::new(&self.plan);
        (self.log.entries, self.log.deaths) = (log, whole.deaths);
        let status = &self.buffers.status.raw;
        for (offset, word) in [(offset_of!(Status, logged), 0), (offset_of!(Status, deaths), whole.deaths)] {
            self.gpu.queue.write_buffer(status, offset as u64, &word.to_le_bytes());
        }
        if let Some(gun) = &self.gun {
            let mut hits = self.plan.shots.hits.clone();
            let in_order = || self.plan.shots.numbers.iter().map(|&number| shots[number]);
            hits.iter_mut().zip(in_order()).for_each(|(hit, (_, generation))| hit.generation = generation);
            gun.findings().write(&self.gpu, 0, &in_order().map(|shot| shot.0).collect::<Vec<Finding>>());
            self.buffers.shot_hits.write(&self.gpu, 0, &hits);
        }
    }
}

fn by_ragdoll(tables: &Tables) -> Result<Vec<RagdollRows<'_>>> {
    tables.by_ragdoll().ok_or_else(|| damaged("a table has too few rows"))
}
