//! `--report`: gathers plots and pictures from a run, for one HTML page.

mod layout;
mod timeline;

use std::path::Path;

use self::layout::Contents;
use self::timeline::Timeline;
use super::options::Outputs;
use super::output::Output;
use crate::error::Result;
use crate::export::Photo;
use crate::geometry::random::split_mix;
use crate::gpu::Gpu;
use crate::io::AtomicFile;
use crate::render::{Renderer, Style};
use crate::run::camera::CameraController;
use crate::run::offender::{Offender, replay_to};
use crate::run::report::Report;
use crate::scene::Cast;
use crate::sim::{Measure, OutcomeFlags, World};

const PHOTO_SIZE: [u32; 2] = [560, 350];
const STILLS: u32 = 6;
/// Pictures for each kind of error, for each flag, and of ragdolls drawn at random.
const OFFENDERS: usize = 3;
const FLAGGED: usize = 3;
const SAMPLED: usize = 6;

pub(in crate::run) struct HtmlReport {
    file: AtomicFile,
    command: Option<String>,
    renderer: Renderer,
    cameras: CameraController,
    style: Style,
    timeline: Timeline,
    /// The steps of the remaining stills, last first.
    still_steps: Vec<u32>,
    stills: Vec<Photo>,
    /// Each with its picture, once that is taken.
    offenders: Vec<(Offender, Option<Photo>)>,
    sample: Vec<Photo>,
}

impl HtmlReport {
    pub(in crate::run) fn new(
        path: &Path,
        outputs: &Outputs,
        world: &mut World,
        cast: &Cast<'_>,
        last: u32,
    ) -> Result<Self> {
        let (first, steps) = (world.steps(), u64::from(last.saturating_sub(world.steps())));
        // Closer together at the start, where most happens. The last is taken when the run ends.
        let step_of = |still: u32| {
            first + (steps * u64::from(still * (still + 2)) / u64::from(STILLS * STILLS - 1)) as u32
        };
        let mut still_steps: Vec<u32> = (0..STILLS).rev().map(step_of).filter(|&step| step < last).collect();
        still_steps.dedup();
        Ok(Self {
            file: AtomicFile::create(path)?,
            command: outputs.command.clone(),
            renderer: Renderer::new(world.gpu(), PHOTO_SIZE[0], PHOTO_SIZE[1])?,
            cameras: CameraController::new(world, Some(cast), PHOTO_SIZE)?,
            style: outputs.style,
            timeline: Timeline::new(world, last),
            still_steps,
            stills: Vec::new(),
            offenders: Vec::new(),
            sample: Vec::new(),
        })
    }

    /// The worst moments are known only at the end, so the scene is replayed to photograph them.
    pub(in crate::run) fn write(mut self, gpu: &Gpu, cast: &Cast<'_>, report: &Report) -> Result<()> {
        let mut waiting: Vec<_> = self.offenders.iter_mut().filter(|offender| offender.1.is_none()).collect();
        waiting.sort_by_key(|offender| offender.0.step);
        if !waiting.is_empty() {
            let mut world = cast.builder(gpu)?.build(gpu)?;
            for (offender, photo) in waiting {
                replay_to(&mut world, offender.step, report.figures.steps)?;
                *photo = photo_of(offender, &mut world, &mut self.renderer)?;
            }
        }
        let Self { command, timeline, stills, offenders, sample, .. } = &self;
        let contents =
            Contents { command: command.as_deref(), plots: &timeline.plots(), stills, offenders, sample };
        let text = contents.to_html(cast, report);
        self.file.write(text.as_bytes())?;
        self.file.commit()
    }

    fn take_still(&mut self, world: &mut World) -> Result<()> {
        let camera = self.cameras.still(world)?;
        self.renderer.set_style(self.style);
        let caption = format!("{} s", crate::export::short(world.seconds_at(world.steps())));
        self.renderer.picture(world, &camera).map(|picture| self.stills.push(Photo::new(&picture, caption)))
    }

    /// The worst or first few ragdolls with each flag, and a random sample of those still in the world.
    fn choose(world: &mut World) -> Result<[Vec<Offender>; 2]> {
        let (step_hz, last) = (world.settings().step_hz, world.steps());
        let (mut flagged, mut sample) = (vec![Vec::new(); OutcomeFlags::NAMES.len() + 1], Vec::new());
        world.visit_outcomes(|outcome| {
            let lost = outcome.lost.then(|| Offender::last_seen(&outcome, "lost", step_hz));
            let flags = (0..OutcomeFlags::NAMES.len()).map(|flag| Offender::flagged(&outcome, flag, step_hz));
            for (offender, list) in flags.chain([lost]).zip(&mut flagged) {
                list.extend(offender);
                list.sort_by(|a: &Offender, b| b.severity.total_cmp(&a.severity));
                list.truncate(FLAGGED);
            }
            if outcome.place.is_some() && outcome.last_seen == last {
                sample.push((
                    split_mix(1 + outcome.ragdoll.index() as u64),
                    Offender::last_seen(&outcome, "", step_hz),
                ));
                sample.sort_by_key(|entry| entry.0);
                sample.truncate(SAMPLED);
            }
            Ok(())
        })?;
        Ok([flagged.concat(), sample.into_iter().map(|entry| entry.1).collect()])
    }
}

fn photo_of(offender: &Offender, world: &mut World, renderer: &mut Renderer) -> Result<Option<Photo>> {
    let mut photo =
        offender.picture(world, renderer)?.map(|picture| Photo::new(&picture, offender.describe()));
    photo.iter_mut().for_each(|photo| photo.is_ringed = offender.bone.is_some());
    Ok(photo)
}

impl Output for &mut HtmlReport {
    fn is_due(&self, step: u32) -> bool {
        self.still_steps.last() == Some(&step) || self.timeline.is_due(step)
    }

    fn add_step_time(&mut self, stepping: std::time::Duration) {
        self.timeline.add_step_time(stepping);
    }

    fn record(&mut self, world: &mut World) -> Result<()> {
        if self.timeline.is_due(world.steps()) {
            self.timeline.record(world);
        }
        let step = world.steps();
        self.still_steps.pop_if(|due| *due == step).map_or(Ok(()), |_| self.take_still(world))
    }

    fn finish(self: Box<Self>, world: &mut World, _: &mut Report) -> Result<()> {
        self.timeline.record(world);
        self.take_still(world)?;
        let mut worst: Vec<Offender> = Vec::new();
        for measure in Measure::ALL {
            worst.extend(world.offenders(measure, OFFENDERS)?.into_iter().map(Offender::from));
        }
        let [flagged, sample] = HtmlReport::choose(world)?;
        for offender in worst.into_iter().chain(flagged) {
            let is_now = offender.step == world.steps();
            let photo = if is_now { photo_of(&offender, world, &mut self.renderer)? } else { None };
            self.offenders.push((offender, photo));
        }
        for offender in sample {
            self.sample.extend(photo_of(&offender, world, &mut self.renderer)?);
        }
        Ok(())
    }
}
