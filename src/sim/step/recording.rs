//! Records one job's dispatches, and the copies that bring its result back.

use super::jobs::{Job, JobKind};
use super::kernels::{Stage, row_length};
use super::layout::{self, Status, Tally};
use super::slices::{rule_slices, shot_slices};
use super::timing::TIMESTAMP_BYTES;
use super::world::World;
use crate::error::Result;
use crate::gpu::{Buffer, Readback, Recorder};

/// Where each part of a result is in its staging buffer, after the status.
const CUT_LOOPS_AT: usize = size_of::<Status>();
const TALLY_AT: usize = CUT_LOOPS_AT + size_of::<u32>();
const TIMESTAMPS_AT: usize = TALLY_AT + size_of::<Tally>();

pub(super) struct JobResult {
    pub(super) status: Status,
    pub(super) has_cut_loops: bool,
    pub(super) tally: Option<Tally>,
    pub(super) timestamps: Vec<u64>,
}

impl JobResult {
    pub(super) fn read(job: &Job, bytes: &[u8]) -> Self {
        let status: Status = bytemuck::pod_read_unaligned(&bytes[..CUT_LOOPS_AT]);
        Self {
            status,
            has_cut_loops: status.cut_loops != 0 || bytes[CUT_LOOPS_AT..TALLY_AT] != [0; 4],
            tally: job.is_measured.then(|| bytemuck::pod_read_unaligned(&bytes[TALLY_AT..TIMESTAMPS_AT])),
            timestamps: bytemuck::pod_collect_to_vec(&bytes[TIMESTAMPS_AT..]),
        }
    }
}

#[derive(Clone, Copy)]
struct Dispatch {
    /// The place of its stage in the job.
    place: usize,
    page: usize,
    /// The copy of the bodies that it reads.
    current: usize,
    /// The slice that it begins, where a stage has several.
    slice: Option<usize>,
}

impl World {
    /// With all of a step's shots and rules in one slice.
    fn job_uniform(&self, job: &Job) -> layout::Job {
        let settings = &self.settings;
        let inverse_h = settings.step_hz * settings.solver.substeps as f32;
        let shots = self.plan.shots.due_in(job.step);
        let due = [shots.start as u32, shots.end as u32];
        layout::Job {
            gravity: settings.gravity,
            h: inverse_h.recip(),
            dt: settings.step_hz.recip(),
            inverse_h,
            friction: settings.friction,
            has_ground: settings.ground.into(),
            // A joint takes two turns: one for velocities and one to project.
            turns: if self.plan.colours == 1 { 2 } else { self.plan.colours },
            sweeps: settings.solver.iterations,
            step: job.step,
            row_length: row_length(&self.gpu),
            workgroups: self.plan.workgroups as u32,
            cell_mask: self.buffers.cells as u32 - 1,
            finest_cell: self.plan.finest_cell,
            final_pools: self.buffers.final_pools,
            since_mark: job.since_mark,
            two: 2,
            is_step: (job.kind == JobKind::Step).into(),
            fired_words: self.plan.script.fired_words() as u32,
            wakes_all: job.commands.wakes_all.into(),
            most_groups: self.plan.groups as u32,
            first_shot: due[0],
            shot_count: shots.len() as u32,
            damaging_shots: due,
            pushing_shots: due,
            rules: [0, (self.plan.script.rules.len() + job.commands.rules.len()) as u32],
            is_first_slice: 1,
            is_last_slice: 1,
        }
    }

    /// All of a job's dispatches in order, and the uniforms of their slices.
    fn dispatches(
        &self,
        job: &Job,
        stages: &[Stage],
        whole: layout::Job,
    ) -> (Vec<Dispatch>, Vec<layout::Job>) {
        let slices_of = |stage: Stage| match stage {
            Stage::Hurt => shot_slices(&self.plan, whole),
            Stage::Direct => rule_slices(&self.plan, &job.commands.rules, whole),
            _ => Vec::new(),
        };
        let (mut dispatches, mut slices) = (Vec::new(), Vec::new());
        for (place, &stage) in stages.iter().enumerate() {
            let has_stepped = job.kind == JobKind::Step && stage > Stage::Substep;
            let current = self.copy_after(job.step + u32::from(has_stepped));
            let mut add = |current: usize, slice: Option<usize>| {
                let of_page = |page| Dispatch { place, page, current, slice: slice.filter(|_| page == 0) };
                dispatches.extend((0..self.kernels.dispatch_count(stage)).map(of_page));
            };
            let mut own = slices_of(stage);
            // A stage in one slice needs the whole uniform back after a stage in several.
            if own.len() > 1 || (own.len() == 1 && !slices.is_empty()) {
                (slices.len()..slices.len() + own.len()).for_each(|slice| add(current, Some(slice)));
                slices.append(&mut own);
            } else {
                let repeats =
                    if stage == Stage::Substep { self.settings.solver.substeps as usize } else { 1 };
                (0..repeats).for_each(|repeat| add((current + repeat) % 2, None));
            }
        }
        (dispatches, slices)
    }

    fn record_stages(&self, job: &Job, whole: layout::Job, recorder: &mut Recorder<'_>) -> Result<()> {
        let stages = self.stages_of(job);
        let (dispatches, slices) = self.dispatches(job, &stages, whole);
        let slices = (!slices.is_empty()).then(|| Buffer::with(&self.gpu, "slices", &slices)).transpose()?;
        let timer = self.stage_timer.as_ref().filter(|_| job.is_timed);
        let each = self.jobs.pacer.estimate() / dispatches.len() as u32;
        let shares_pass =
            |a: &Dispatch, b: &Dispatch| b.slice.is_none() && (timer.is_none() || a.place == b.place);
        let mut done = 0;
        while let Some(run) = dispatches[done..].chunk_by(shares_pass).next() {
            let run = &run[..recorder.make_room(run.len(), each)];
            let Dispatch { place, slice, .. } = run[0];
            if let Some((slices, slice)) = slices.as_ref().zip(slice) {
                slices.copy_to(recorder.encoder, slice..slice + 1, &self.buffers.job, 0);
            }
            let is_outside = |index: usize| dispatches.get(index).is_none_or(|other| other.place != place);
            let edges = [done.wrapping_sub(1), done + run.len()].map(is_outside);
            let timestamp_writes = timer.and_then(|timer| timer.around(place, edges));
            let descriptor = wgpu::ComputePassDescriptor { label: None, timestamp_writes };
            let mut pass = recorder.encoder.begin_compute_pass(&descriptor);
            run.iter()
                .for_each(|each| self.kernels.record(&mut pass, stages[each.place], each.page, each.current));
            done += run.len();
        }
        Ok(())
    }

    /// Returns the buffer that the job leaves its result in.
    pub(super) fn record(&mut self, job: &Job, recorder: &mut Recorder<'_>) -> Result<wgpu::Buffer> {
        let staging = match self.jobs.spare_staging.pop() {
            Some(spare) => spare,
            None => Readback::staging(&self.gpu, (TIMESTAMPS_AT + TIMESTAMP_BYTES) as u64)?,
        };
        let (buffers, whole) = (&self.buffers, self.job_uniform(job));
        recorder.write(&buffers.job, 0, &[whole])?;
        for (first, rows) in job.commands.rows(&self.plan.script) {
            recorder.write(&buffers.script, first, rows)?;
        }
        if job.is_measured {
            recorder.encoder.clear_buffer(&buffers.tally.raw, 0, None);
        }
        if job.kind == JobKind::Step && !job.is_resumed {
            job.commands.overwrites.record(self, recorder.encoder)?;
            self.record_shots(recorder.encoder, job.step);
        }
        self.record_stages(job, whole, recorder)?;

        let encoder = &mut *recorder.encoder;
        encoder.copy_buffer_to_buffer(&buffers.status.raw, 0, &staging, 0, None);
        encoder.copy_buffer_to_buffer(&buffers.cut_loops.raw, 0, &staging, CUT_LOOPS_AT as u64, None);
        if job.is_measured {
            encoder.copy_buffer_to_buffer(&buffers.tally.raw, 0, &staging, TALLY_AT as u64, None);
        }
        if let Some(timer) = self.stage_timer.as_ref().filter(|_| job.is_timed) {
            timer.copy_out(encoder, self.stages_of(job).len(), &staging, TIMESTAMPS_AT);
        }
        Ok(staging)
    }
}
