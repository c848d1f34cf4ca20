//! Records one job's dispatches, and the copies that bring its result back.

use std::time::Duration;

use super::job::{HISTOGRAMS_AT, Job, TIMESTAMPS_AT, TRUNCATED_LOOPS_AT};
use super::kernels::Kernels;
use super::pipeline::{JobKind, Stage, Work};
use super::slices::{rule_slices, shot_slices};
use super::timing::StageTimer;
use crate::error::Result;
use crate::gpu::{Buffer, Recorder};
use crate::sim::layout;
use crate::sim::query::ShotCaster;
use crate::sim::state::GpuState;

#[derive(Clone, Copy)]
struct Dispatch {
    /// The place of its stage in the job.
    place: usize,
    /// Its place in that stage.
    index: usize,
    /// The copy of the bodies that it reads.
    current: usize,
    /// The slice that it begins, where a stage has several.
    slice: Option<usize>,
}

/// What it takes to record a job.
pub(crate) struct Recording<'a> {
    pub(crate) state: &'a GpuState,
    pub(crate) kernels: &'a Kernels,
    pub(crate) shots: Option<&'a ShotCaster>,
    /// If the job is timed.
    pub(crate) timer: Option<&'a StageTimer>,
    /// How long the job is expected to take.
    pub(crate) estimate: Duration,
}

impl Recording<'_> {
    /// With all of a step's shots and rules in one slice.
    fn job_uniform(&self, job: &Job) -> layout::Job {
        let settings = &self.state.plan.settings;
        let inverse_h = settings.step_hz * settings.solver.substeps as f32;
        let shots = self.state.plan.shots.due_in(job.step);
        let due = [shots.start as u32, shots.end as u32];
        layout::Job {
            gravity: settings.gravity,
            h: inverse_h.recip(),
            dt: settings.step_hz.recip(),
            inverse_h,
            friction: settings.friction,
            has_ground: settings.ground.into(),
            sweeps: settings.solver.iterations,
            step: job.step,
            row_length: self.state.gpu.row_length(),
            workgroups: self.state.plan.workgroups as u32,
            cell_mask: self.state.buffers.cells as u32 - 1,
            finest_cell: self.state.plan.finest_cell,
            final_pools: self.state.buffers.final_pools,
            since_mark: job.since_mark,
            two: 2,
            is_step: (job.kind == JobKind::Step).into(),
            fired_rows: self.state.plan.event_table.fired_rows() as u32,
            wakes_all: job.commands.wakes_all.into(),
            max_groups: self.state.plan.groups as u32,
            first_shot: due[0],
            shot_count: shots.len() as u32,
            first_fired: self.state.plan.event_table.first_fired(0) as u32,
            damaging_shots: due,
            pushing_shots: due,
            rules: [0, (self.state.plan.event_table.rules.len() + job.commands.rules.len()) as u32],
            is_first_slice: 1,
            is_last_slice: 1,
            agent_cell: self.state.plan.agent_cell,
            _padding: [0; 3],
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
            Stage::ApplyDamage => shot_slices(&self.state.plan, whole),
            Stage::ApplyEvents => rule_slices(&self.state.plan, &job.commands.rules, whole),
            _ => Vec::new(),
        };
        let (mut dispatches, mut slices) = (Vec::new(), Vec::new());
        for (place, &stage) in stages.iter().enumerate() {
            let has_stepped = stages[..place].contains(&Stage::Substep);
            let current = self.state.copy_after(job.step + u32::from(has_stepped));
            let mut add = |current: usize, slice: Option<usize>| {
                let nth = |index| Dispatch { place, index, current, slice: slice.filter(|_| index == 0) };
                dispatches.extend((0..self.kernels.dispatch_count(stage)).map(nth));
            };
            let mut cut = slices_of(stage);
            // A stage in one slice needs the whole uniform back after a stage in several.
            if cut.len() > 1 || (cut.len() == 1 && !slices.is_empty()) {
                (slices.len()..slices.len() + cut.len()).for_each(|slice| add(current, Some(slice)));
                slices.append(&mut cut);
            } else {
                let repeats = if stage == Stage::Substep {
                    self.state.plan.settings.solver.substeps as usize
                } else {
                    1
                };
                (0..repeats).for_each(|repeat| add((current + repeat) % 2, None));
            }
        }
        (dispatches, slices)
    }

    fn record_kernels(&self, job: &Job, whole: layout::Job, recorder: &mut Recorder<'_>) -> Result<()> {
        let stages = job.kernel_stages(self.state.plan.features);
        let (dispatches, slices) = self.dispatches(job, &stages, whole);
        let slices =
            (!slices.is_empty()).then(|| Buffer::with(&self.state.gpu, "slices", &slices)).transpose()?;
        let timer = self.timer;
        let each = self.estimate / dispatches.len() as u32;
        let shares_pass =
            |a: &Dispatch, b: &Dispatch| b.slice.is_none() && (timer.is_none() || a.place == b.place);
        let mut done = 0;
        while let Some(run) = dispatches[done..].chunk_by(shares_pass).next() {
            let run = &run[..recorder.make_room(run.len(), each)];
            let Dispatch { place, slice, .. } = run[0];
            if let Some((slices, slice)) = slices.as_ref().zip(slice) {
                slices.copy_to(recorder.encoder, slice..slice + 1, &self.state.buffers.job, 0);
            }
            let is_outside = |index: usize| dispatches.get(index).is_none_or(|other| other.place != place);
            let edges = [done.wrapping_sub(1), done + run.len()].map(is_outside);
            let timestamp_writes = timer.and_then(|timer| timer.around(place, edges));
            let descriptor = wgpu::ComputePassDescriptor { label: None, timestamp_writes };
            let mut pass = recorder.encoder.begin_compute_pass(&descriptor);
            run.iter().for_each(|each| {
                self.kernels.record(&mut pass, stages[each.place], each.index, each.current)
            });
            done += run.len();
        }
        Ok(())
    }

    /// The job leaves its result in `staging`.
    pub(crate) fn record(
        &self,
        job: &Job,
        recorder: &mut Recorder<'_>,
        staging: &wgpu::Buffer,
    ) -> Result<()> {
        let (buffers, whole) = (&self.state.buffers, self.job_uniform(job));
        recorder.write(&buffers.job, 0, &[whole])?;
        for (first, rows) in job.commands.rows(&self.state.plan.event_table) {
            recorder.write(&buffers.event_table, first, rows)?;
        }
        if job.is_measured {
            recorder.encoder.clear_buffer(&buffers.histograms.raw, 0, None);
        }
        // The stages that have no one kernel come first in a job.
        for stage in job.stages(self.state.plan.features) {
            match (stage.work(), self.shots) {
                (Work::HostWrites, _) => job.commands.host_writes.record(self.state, recorder.encoder)?,
                (Work::Shots, Some(shots)) => shots.record(self.state, recorder.encoder, job.step),
                _ => {}
            }
        }
        self.record_kernels(job, whole, recorder)?;

        let encoder = &mut *recorder.encoder;
        encoder.copy_buffer_to_buffer(&buffers.status.raw, 0, staging, 0, None);
        encoder.copy_buffer_to_buffer(
            &buffers.truncated_loops.raw,
            0,
            staging,
            TRUNCATED_LOOPS_AT as u64,
            None,
        );
        if job.is_measured {
            encoder.copy_buffer_to_buffer(&buffers.histograms.raw, 0, staging, HISTOGRAMS_AT as u64, None);
        }
        if let Some(timer) = self.timer {
            timer.copy_out(
                encoder,
                job.kernel_stages(self.state.plan.features).len(),
                staging,
                TIMESTAMPS_AT,
            );
        }
        Ok(())
    }
}
