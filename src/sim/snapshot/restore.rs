//! Puts a snapshot back, once all of it is known to suit the world.

use std::borrow::Cow;
use std::mem::offset_of;

use bytemuck::Zeroable;
use glam::{I64Vec3, IVec3};

use super::common::{BLOCK_WORKGROUPS, damaged, of_another_world};
use super::file::{Block, Contents, Index, Snapshot};
use super::pack::Packer;
use super::tables::{self as saved, RagdollRows, Tables, Whole};
use super::v1;
use super::validate::{check_ragdoll, checked_entry, checked_result};
use crate::error::Result;
use crate::sim::control::{Log, LoggedEvent, Occupant, Slots};
use crate::sim::layout::{HEAD_SLOTS, NONE, POINT_SLOTS, POSITION_UNIT, QueryResult, Status, WORLD_EDGE};
use crate::sim::metrics::Totals;
use crate::sim::state::GpuState;

/// What a first pass over a snapshot has found.
#[derive(Default)]
struct Checked {
    whole: Whole,
    slots: Vec<Occupant>,
    /// For each page, its pairs and the slots of its manifolds.
    pools: Vec<[usize; 2]>,
    log: Vec<LoggedEvent>,
    /// By the shots' numbers, with the generation of whoever was hit.
    shots: Vec<(QueryResult, u32)>,
}

/// A snapshot, in today's version, that suits a world. Making this changes nothing.
pub(in crate::sim) struct Restore<'a> {
    snapshot: Cow<'a, Snapshot>,
    index: Index,
    /// The world's own snapshot, for the ragdolls beyond those of the other.
    rest: Option<&'a Snapshot>,
    /// From the snapshot's positions to the world's.
    shift: IVec3,
    checked: Checked,
    /// Why the run will not go on bit for bit.
    drift: Option<String>,
}

/// What a snapshot holds that a world keeps on the CPU.
pub(in crate::sim) struct Restored {
    pub(in crate::sim) slots: Slots,
    pub(in crate::sim) log: Log,
    pub(in crate::sim) totals: Totals,
    pub(in crate::sim) wakes_all: bool,
    pub(in crate::sim) warnings: Vec<String>,
}

impl<'a> Restore<'a> {
    pub(in crate::sim) fn new(
        state: &GpuState,
        snapshot: &'a Snapshot,
        rest: Option<&'a Snapshot>,
    ) -> Result<Self> {
        Self::of(state, Cow::Borrowed(snapshot), rest)
    }

    fn of(state: &GpuState, snapshot: Cow<'a, Snapshot>, rest: Option<&'a Snapshot>) -> Result<Self> {
        let index = match &snapshot.contents {
            Contents::Blocks(index) => index.clone(),
            Contents::Version1(index) => {
                let migrated =
                    Self::of(state, Cow::Owned(v1::migrate(&snapshot, index, &state.plan)?), rest)?;
                let drift = "it is of version 1, and its worst figures so far were sampled at every 6th step";
                return Ok(Self { drift: Some(drift.into()), ..migrated });
            }
        };
        let metres = I64Vec3::from(index.origin).saturating_sub(state.plan.origin.as_i64vec3());
        if metres.as_vec3().abs().max_element() > WORLD_EDGE {
            return Err(of_another_world("it is beyond this one's edge"));
        }
        let shift = metres.as_ivec3() * POSITION_UNIT.recip() as i32;
        let (checked, drift) =
            (check(state, (&snapshot, &index), rest, shift)?, cause_of_drift(state, &snapshot, &index));
        Ok(Self { snapshot, index, rest, shift, checked, drift })
    }

    /// Makes the pools large enough. It may replace buffers, even if it fails.
    pub(in crate::sim) fn reserve(&self, state: &mut GpuState) -> Result<()> {
        (0..)
            .zip(&self.checked.pools)
            .try_for_each(|(page, &sizes)| state.buffers.reserve(&state.gpu, page, sizes))
    }

    pub(in crate::sim) fn upload(self, state: &mut GpuState) -> Result<Restored> {
        state.steps = self.snapshot.steps();
        upload_ragdolls(state, (&self.snapshot, &self.index), self.rest, self.shift)?;
        let (GpuState { gpu, plan, buffers, .. }, Checked { whole, slots, log: mut entries, shots, .. }) =
            (&*state, self.checked);
        for (offset, word) in [(offset_of!(Status, logged), 0), (offset_of!(Status, deaths), whole.deaths)] {
            gpu.queue.write_buffer(&buffers.status.raw, offset as u64, &word.to_le_bytes());
        }
        let mut hits = plan.shots.hits.clone();
        let in_order = || plan.shots.numbers.iter().map(|&number| shots[number]);
        hits.iter_mut().zip(in_order()).for_each(|(hit, (_, generation))| hit.generation = generation);
        buffers.shot_results.write(gpu, 0, &in_order().map(|shot| shot.0).collect::<Vec<QueryResult>>());
        buffers.shot_hits.write(gpu, 0, &hits);

        entries.sort_unstable();
        let mut log = Log::new(plan);
        (log.entries, log.deaths) = (entries, whole.deaths);
        let worded = |cause: String| format!("the run will not go on bit for bit from the snapshot: {cause}");
        Ok(Restored {
            slots: Slots::new(plan, slots),
            log,
            totals: totals(&whole),
            wakes_all: whole.wakes_all,
            warnings: self.drift.into_iter().map(worded).collect(),
        })
    }
}

fn totals(whole: &Whole) -> Totals {
    let mut totals = Totals {
        marked_step: whole.marked_step,
        dropped_contacts: whole.dropped_contacts,
        ..Totals::default()
    };
    let sample = &mut totals.sample;
    sample.has_been_non_finite = whole.has_been_non_finite;
    sample.peaks = whole.peaks;
    sample.was_sampled = whole.was_sampled;
    sample.asleep_since = Some(whole.asleep_since).filter(|&step| step != NONE);
    for (kind, error) in sample.errors.iter_mut().enumerate() {
        (error.worst, error.worst_p99) = (whole.worst[kind], whole.worst_p99[kind]);
    }
    totals
}

fn cause_of_drift(state: &GpuState, snapshot: &Snapshot, index: &Index) -> Option<String> {
    if snapshot.header.made_with != state.made_with() {
        return Some(format!("it was made with {}", snapshot.header.made_with));
    }
    let is_same = snapshot.header.content == state.plan.content
        && index.kernels == state.kernel_features()
        && index.origin == state.plan.origin.as_i64vec3().to_array();
    (!is_same).then(|| "its rigs, clips, level, events or settings were others".into())
}

fn check(
    state: &GpuState,
    (snapshot, index): (&Snapshot, &Index),
    rest: Option<&Snapshot>,
    shift: IVec3,
) -> Result<Checked> {
    let (plan, skeletons) = (&state.plan, state.plan.skeletons());
    let count = ragdolls_in(index);
    if count > plan.ragdolls.len() || count < plan.ragdolls.len() && rest.is_none() {
        return Err(of_another_world(&format!(
            "it has {count} ragdolls, and this one {}",
            plan.ragdolls.len()
        )));
    }
    let mut checked = Checked {
        pools: vec![[0; 2]; state.buffers.pages.len()],
        shots: vec![(QueryResult::zeroed(), 0); plan.shots.numbers.len()],
        ..Checked::default()
    };
    visit_ragdolls((snapshot, index), rest, |rows| {
        let number = checked.slots.len();
        check_ragdoll(plan, &skeletons, shift, number as u32, rows)?;
        let saved::Ragdoll { generation, crowd, vacant: is_vacant, .. } = *rows.ragdoll;
        checked.slots.push(Occupant { generation, crowd, is_vacant });
        let pool = &mut checked.pools[plan.slots_of(plan.ragdolls[number].first_lane / plan.lanes).0];
        for body in &rows.bodies {
            let manifolds = body.manifolds.iter().filter(|_| plan.columns.manifolds.is_some());
            pool[0] += body.contacts.iter().filter(|contact| !contact.parked).count();
            pool[1] +=
                manifolds.map(|each| (HEAD_SLOTS + each.point_count * POINT_SLOTS) as usize).sum::<usize>();
        }
        Ok(())
    })?;
    let has_more = |block: &&Block| ["world", "log", "shots"].iter().any(|table| block.rows_of(table) > 0);
    for block in index.blocks.iter().filter(has_more) {
        let tables = snapshot.tables(index, block)?;
        checked.whole = tables.world.first().copied().unwrap_or(checked.whole);
        for entry in &tables.log {
            checked.log.push(checked_entry(plan, entry)?);
        }
        for shot in &tables.shots {
            if let Some(known) = checked.shots.get_mut(shot.shot as usize) {
                *known = (checked_result(plan, shot)?, shot.generation);
            }
        }
    }
    Ok(checked)
}

/// The snapshot's blocks need not line up with this world's workgroups.
fn upload_ragdolls(
    state: &GpuState,
    saved: (&Snapshot, &Index),
    rest: Option<&Snapshot>,
    shift: IVec3,
) -> Result<()> {
    let mut batches = state.plan.batches(BLOCK_WORKGROUPS).into_iter();
    let (mut packer, mut left, mut taken): (Option<Packer<'_>>, usize, [usize; 2]) = (None, 0, [0; 2]);
    visit_ragdolls(saved, rest, |rows| {
        let open = packer.get_or_insert_with(|| {
            let workgroups = batches.next().expect("every ragdoll is in a batch");
            left = state.plan.ragdolls_in(workgroups.clone()).len();
            let starts_page = state.plan.slots_of(workgroups.start).1 == 0;
            Packer::new(state, shift, workgroups, if starts_page { [0; 2] } else { taken })
        });
        open.add(rows);
        left -= 1;
        if let Some(full) = packer.take_if(|_| left == 0) {
            taken = full.upload();
            state.gpu.wait(state.gpu.queue.submit([]))?;
        }
        Ok(())
    })
}

fn ragdolls_in(index: &Index) -> usize {
    index.blocks.iter().map(|block| block.rows_of("ragdolls")).fold(0, usize::saturating_add)
}

/// Those of a snapshot, and then those that `rest` has beyond them.
fn visit_ragdolls(
    saved: (&Snapshot, &Index),
    rest: Option<&Snapshot>,
    mut visit: impl FnMut(&RagdollRows<'_>) -> Result<()>,
) -> Result<()> {
    let rest = rest.and_then(|rest| match &rest.contents {
        Contents::Blocks(index) => Some(((rest, index), ragdolls_in(saved.1))),
        Contents::Version1(_) => None,
    });
    for ((snapshot, index), mut skipped) in [(saved, 0)].into_iter().chain(rest) {
        for block in &index.blocks {
            let count = block.rows_of("ragdolls");
            if count > skipped {
                by_ragdoll(&snapshot.tables(index, block)?)?[skipped..].iter().try_for_each(&mut visit)?;
            }
            skipped = skipped.saturating_sub(count);
        }
    }
    Ok(())
}

fn by_ragdoll(tables: &Tables) -> Result<Vec<RagdollRows<'_>>> {
    tables.by_ragdoll().ok_or_else(|| damaged("a table has too few rows"))
}
