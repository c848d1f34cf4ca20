//! Bakes a run to glTF animation on the characters' own skeletons.
//!
//! Poses go to a temporary file as they are read back, and are turned into channels one skeleton at a time.

mod cast;
mod options;
mod reel;
mod thin;
mod write;

use std::ops::RangeInclusive;

use glam::{Affine3A, DVec3, Quat, Vec3};
pub use options::{Bake, BakeLayout};

use self::cast::{Costume, Performer, Stand};
use self::reel::{Mark, Reel};
use crate::character::Transform;
use crate::error::{Error, Result};
use crate::io::gltf::{GltfWriter, MAX_GLB_BYTES};
use crate::sim::{Mode, RagdollState, World};

/// One rotation key and one translation key, each with its time.
const BYTES_PER_KEY: u64 = 36;
/// The JSON of a node, and of a bone's channels.
const BYTES_PER_NODE: u64 = 250;
const BYTES_PER_TRACK: u64 = 900;
/// A frame within this fraction of a step counts as on that step.
const ON_STEP: f64 = 1e-3;

/// Records a run's poses, and writes them as glTF when it ends.
pub(crate) struct Baker {
    options: Bake,
    writer: GltfWriter,
    costumes: Vec<Costume>,
    /// Sorted by ragdoll.
    performers: Vec<Performer>,
    reel: Reel,
    step_hz: f64,
    /// The steps that it covers.
    span: RangeInclusive<u32>,
}

impl Baker {
    /// Prepares for a run that ends after step `last`. Fails at once if the file could not be written.
    pub(crate) fn new(options: &Bake, world: &World, last: u32) -> Result<Self> {
        let in_file = |error: Error| error.in_file(&options.path);
        let step_hz = f64::from(world.settings().step_hz);
        let span = options.span(world.steps()..=last, step_hz).map_err(in_file)?;
        if options.level && world.level().is_none() {
            return Err(in_file(Error::input("is to hold the level, and the scene has none")));
        }
        let mut writer = GltfWriter::create(&options.path)?;
        let ragdolls = options.chosen(world.ragdoll_count()).map_err(in_file)?;
        // A prop does not die.
        let has_joints = |ragdoll: usize| !world.rig(world.rigs_of(ragdoll).0).joints.is_empty();
        let ragdolls =
            ragdolls.filter(|&ragdoll| options.layout != BakeLayout::Deaths || has_joints(ragdoll));
        let (costumes, performers) = cast::gather(world, ragdolls, &mut writer).map_err(in_file)?;
        let reel = Reel::new(writer.target(), performers.iter().map(|own| costumes[own.costume].bones()))?;
        let baker = Self { options: options.clone(), writer, costumes, performers, reel, step_hz, span };
        baker.check_size(world).map_err(in_file).map(|()| baker)
    }

    fn check_size(&self, world: &World) -> Result<()> {
        let frames =
            (f64::from(self.span.end() - self.span.start()) / self.steps_per_frame()).ceil() as u64 + 1;
        let track = match self.options.layout {
            BakeLayout::Poses => 0,
            BakeLayout::Crowd | BakeLayout::Deaths => BYTES_PER_TRACK + BYTES_PER_KEY * frames,
        };
        let of_performer = |performer: &Performer| {
            let costume = &self.costumes[performer.costume];
            let nodes = if self.options.layout == BakeLayout::Deaths { 0 } else { costume.nodes() };
            nodes as u64 * BYTES_PER_NODE
                + costume.is_still.iter().filter(|&&still| !still).count() as u64 * track
        };
        let pieces =
            world.level().filter(|_| self.options.level).into_iter().flat_map(|level| level.pieces());
        let level: usize =
            pieces.map(|piece| size_of_val(piece.vertices()) + size_of_val(piece.triangles())).sum();
        let bytes = self
            .performers
            .iter()
            .map(of_performer)
            .fold(self.writer.bytes() + level as u64, u64::saturating_add);
        if bytes <= MAX_GLB_BYTES {
            return Ok(());
        }
        Err(Error::input(format!(
            "{} skeletons over {frames} frames could take {:.1} GiB, and glTF holds 4; choose fewer with \
             --bake-ragdolls, --bake-time or --bake-fps, or write --poses",
            self.performers.len(),
            bytes as f64 / f64::from(1 << 30),
        )))
    }

    fn steps_per_frame(&self) -> f64 {
        self.step_hz / f64::from(self.options.fps)
    }

    /// A frame that falls between two steps needs both.
    pub(crate) fn is_due(&self, step: u32) -> bool {
        if step == *self.span.end() || self.options.layout == BakeLayout::Poses || !self.span.contains(&step)
        {
            return step == *self.span.end();
        }
        let (since, period) = (f64::from(step - self.span.start()), self.steps_per_frame());
        (since - (since / period).round() * period).abs() < 1.0 - ON_STEP
    }

    pub(crate) fn record(&mut self, world: &mut World) -> Result<()> {
        let layout = self.options.layout;
        let (costumes, mut due): (&[Costume], Vec<(usize, RagdollState)>) = (&self.costumes, Vec::new());
        let (mut ragdoll, mut next) = (0, 0);
        world.visit_states(|state| {
            while self.performers.get(next).is_some_and(|performer| performer.ragdoll == ragdoll) {
                due.push((next, state.clone()));
                next += 1;
            }
            ragdoll += 1;
            Ok(())
        })?;
        for (index, state) in due {
            let performer = &mut self.performers[index];
            let (mark, pose) = look_at(world, &state, performer, &costumes[performer.costume], layout);
            self.reel.add(mark, &pose).map_err(|error| self.writer.target().failure(&error))?;
        }
        self.reel.steps.push(world.steps());
        Ok(())
    }

    /// Gives its warnings. A run that was stopped early is baked as far as it got.
    pub(crate) fn finish(mut self, world: &mut World) -> Result<Vec<String>> {
        let is_cut_short = world.steps() < *self.span.end() && self.reel.steps.last() != Some(&world.steps());
        if is_cut_short {
            self.record(world)?;
        }
        write::file(self, world)
    }
}

/// An instance's status, and each bone's transform in its parent's frame, in the units of the character's file.
fn look_at(
    world: &World,
    state: &RagdollState,
    performer: &mut Performer,
    costume: &Costume,
    layout: BakeLayout,
) -> (Mark, Vec<Transform>) {
    let is_there = state.rig.is_some_and(|rig| costume.rigs.contains(&rig));
    performer.has_died |= state.health.is_some_and(|left| left <= 0.0);
    let has_fallen = performer.has_died || state.modes.iter().all(|&mode| mode == Mode::Limp);
    if !is_there || layout == BakeLayout::Deaths && performer.stand.is_none() && !has_fallen {
        return (Mark::Absent, costume.rest.clone());
    }
    let stand = *performer.stand.get_or_insert_with(|| {
        let turned =
            state.rig.map(|rig| state.bodies[0].rotation * world.rig(rig).bodies[0].rest.rotation.inverse());
        let heading =
            turned.filter(|_| layout == BakeLayout::Deaths).map_or(0.0, |turn| 2.0 * turn.y.atan2(turn.w));
        Stand {
            origin: state.owner,
            heading: Quat::from_rotation_y(heading),
            scale: state.scale * costume.unit_scale,
        }
    });
    let into_stand = Stand { origin: DVec3::ZERO, ..stand }.transform().to_affine().inverse();
    let bones = world.bone_transforms(state, stand.origin);
    // Each bone is placed relative to its parent as that will be played back, so that errors do not accumulate.
    let mut played: Vec<Affine3A> = Vec::with_capacity(bones.len());
    let mut pose = costume.rest.clone();
    for (index, bone) in costume.skeleton.bones.iter().enumerate() {
        let above = bone.parent.map_or(Affine3A::IDENTITY, |parent| played[parent]);
        let local = above.inverse() * into_stand * bones[index];
        if local.is_finite() && !costume.is_still[index] {
            pose[index] = like(local, costume.rest[index].scale);
        }
        played.push(above * pose[index].to_affine());
    }
    (if state.asleep { Mark::Asleep } else { Mark::Awake }, pose)
}

/// Decomposes a matrix, mirroring it along the same axes as the bone at rest.
fn like(local: Affine3A, rest_scale: Vec3) -> Transform {
    let parts = Transform::from_affine(local * Affine3A::from_scale(rest_scale.signum()));
    Transform { scale: parts.scale * rest_scale.signum(), ..parts }
}
