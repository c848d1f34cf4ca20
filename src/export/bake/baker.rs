//! Records the poses of a bake while the world runs.

use std::ops::RangeInclusive;

use glam::{Affine3A, DVec3, Quat};

use super::instances::{BakedCharacter, Instance, RootTransform, collect_instances};
use super::options::{Bake, BakeLayout};
use super::pose_spool::{PoseSpool, Status};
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
pub(super) const ON_STEP: f64 = 1e-3;

/// Records a run's poses, and writes them as glTF when it ends.
pub(crate) struct Baker {
    pub(super) options: Bake,
    pub(super) writer: GltfWriter,
    pub(super) characters: Vec<BakedCharacter>,
    /// Sorted by ragdoll.
    pub(super) instances: Vec<Instance>,
    pub(super) spool: PoseSpool,
    pub(super) step_hz: f64,
    /// The steps that it covers.
    pub(super) span: RangeInclusive<u32>,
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
        let (characters, instances) = collect_instances(world, ragdolls, &mut writer).map_err(in_file)?;
        let spool =
            PoseSpool::new(writer.target(), instances.iter().map(|own| characters[own.character].bones()))?;
        let baker = Self { options: options.clone(), writer, characters, instances, spool, step_hz, span };
        baker.check_size(world).map_err(in_file).map(|()| baker)
    }

    fn check_size(&self, world: &World) -> Result<()> {
        let frames =
            (f64::from(self.span.end() - self.span.start()) / self.steps_per_frame()).ceil() as u64 + 1;
        let track = match self.options.layout {
            BakeLayout::Poses => 0,
            BakeLayout::Crowd | BakeLayout::Deaths => BYTES_PER_TRACK + BYTES_PER_KEY * frames,
        };
        let of_instance = |instance: &Instance| {
            let character = &self.characters[instance.character];
            let nodes = if self.options.layout == BakeLayout::Deaths { 0 } else { character.nodes() };
            nodes as u64 * BYTES_PER_NODE
                + character.is_static.iter().filter(|&&still| !still).count() as u64 * track
        };
        let pieces =
            world.level().filter(|_| self.options.level).into_iter().flat_map(|level| level.pieces());
        let level: usize =
            pieces.map(|piece| size_of_val(piece.vertices()) + size_of_val(piece.triangles())).sum();
        let bytes = self
            .instances
            .iter()
            .map(of_instance)
            .fold(self.writer.bytes() + level as u64, u64::saturating_add);
        if bytes <= MAX_GLB_BYTES {
            return Ok(());
        }
        Err(Error::input(format!(
            "{} skeletons over {frames} frames could take {:.1} GiB, and glTF holds 4; choose fewer with \
             --bake-ragdolls, --bake-time or --bake-fps, or write --poses",
            self.instances.len(),
            bytes as f64 / f64::from(1 << 30),
        )))
    }

    pub(super) fn steps_per_frame(&self) -> f64 {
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
        let (characters, mut due): (&[BakedCharacter], Vec<(usize, RagdollState)>) =
            (&self.characters, Vec::new());
        let (mut ragdoll, mut next) = (0, 0);
        world.visit_states(|state| {
            while self.instances.get(next).is_some_and(|instance| instance.ragdoll == ragdoll) {
                due.push((next, state.clone()));
                next += 1;
            }
            ragdoll += 1;
            Ok(())
        })?;
        for (index, state) in due {
            let instance = &mut self.instances[index];
            let (status, pose) = local_pose(world, &state, instance, &characters[instance.character], layout);
            self.spool.add(status, &pose).map_err(|error| self.writer.target().failure(&error))?;
        }
        self.spool.steps.push(world.steps());
        Ok(())
    }
}

/// An instance's status, and each bone's transform in its parent's frame, in the units of the character's file.
fn local_pose(
    world: &World,
    state: &RagdollState,
    instance: &mut Instance,
    character: &BakedCharacter,
    layout: BakeLayout,
) -> (Status, Vec<Transform>) {
    let is_present = state.rig.is_some_and(|rig| character.rigs.contains(&rig));
    instance.has_died |= state.health.is_some_and(|left| left <= 0.0);
    let has_fallen = instance.has_died || state.modes.iter().all(|&mode| mode == Mode::Limp);
    if !is_present || layout == BakeLayout::Deaths && instance.root.is_none() && !has_fallen {
        return (Status::Absent, character.rest.clone());
    }
    let root = *instance.root.get_or_insert_with(|| {
        let turned =
            state.rig.map(|rig| state.bodies[0].rotation * world.rig(rig).bodies[0].rest.rotation.inverse());
        let heading =
            turned.filter(|_| layout == BakeLayout::Deaths).map_or(0.0, |turn| 2.0 * turn.y.atan2(turn.w));
        let (heading, placement) = (Quat::from_rotation_y(heading), character.placement);
        RootTransform {
            origin: state.owner + (heading * placement.position * state.scale).as_dvec3(),
            rotation: heading * placement.rotation,
            scale: state.scale * character.unit_scale,
        }
    });
    let into_root = RootTransform { origin: DVec3::ZERO, ..root }.transform().to_affine().inverse();
    let bones = world.bone_transforms(state, root.origin);
    // Each bone is placed relative to its parent as that will be played back, so that errors do not accumulate.
    let mut played: Vec<Affine3A> = Vec::with_capacity(bones.len());
    let mut pose = character.rest.clone();
    for (index, bone) in character.skeleton.bones.iter().enumerate() {
        let above = bone.parent.map_or(Affine3A::IDENTITY, |parent| played[parent]);
        let local = above.inverse() * into_root * bones[index];
        if local.is_finite() && !character.is_static[index] {
            pose[index] = Transform::from_affine_like(local, character.rest[index].scale);
        }
        played.push(above * pose[index].to_affine());
    }
    (if state.asleep { Status::Asleep } else { Status::Awake }, pose)
}
