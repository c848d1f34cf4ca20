//! Records the poses and cameras of a bake while the world runs.

use std::ops::RangeInclusive;

use glam::{Affine3A, DVec3, Quat};

use super::facts::Facts;
use super::instances::{BakedCharacter, Instance, RootTransform, collect_instances};
use super::options::{Bake, BakeLayout};
use super::pose_spool::{PoseSpool, Status};
use super::takes::{Frame, frames_between};
use crate::character::Transform;
use crate::error::{Error, Result};
use crate::level::{Level, LevelPiece};
use crate::render::Camera;
use crate::sim::{Mode, RagdollState, World};

/// A frame within this fraction of a step counts as on that step.
pub(super) const ON_STEP: f64 = 1e-3;

pub(super) struct Recording {
    pub(super) options: Bake,
    pub(super) characters: Vec<BakedCharacter>,
    /// Sorted by ragdoll.
    pub(super) instances: Vec<Instance>,
    pub(super) spool: PoseSpool,
    /// For each recorded step, the scene's camera that was in use, with its number.
    pub(super) cameras: Vec<Option<(usize, Camera)>>,
    /// Once the run has ended: all the frames, and the facts of each instance.
    pub(super) frames: Vec<Frame>,
    pub(super) facts: Vec<Facts>,
    /// If it is to be written.
    level: Option<Level>,
    pub(super) has_ground: bool,
    pub(super) step_hz: f64,
    /// The steps that it covers.
    span: RangeInclusive<u32>,
}

impl Recording {
    pub(super) fn new(options: &Bake, world: &World, last: u32) -> Result<Self> {
        let step_hz = f64::from(world.settings().step_hz);
        let span = options.span(world.steps()..=last, step_hz)?;
        if options.level && world.level().is_none() {
            return Err(Error::input("is to hold the level, and the scene has none"));
        }
        // A prop does not die.
        let has_joints = |ragdoll: usize| !world.rig(world.rigs_of(ragdoll).0).joints.is_empty();
        let ragdolls = (options.chosen(world.ragdoll_count())?).filter(|&ragdoll| {
            !world.is_spare(ragdoll) && (options.layout != BakeLayout::Deaths || has_joints(ragdoll))
        });
        let (characters, instances) = collect_instances(world, ragdolls)?;
        if instances.is_empty() && !options.ragdolls.is_empty() {
            return Err(Error::input(
                "would be empty: none of the chosen ragdolls is run, or can be in this layout",
            ));
        }
        let spool =
            PoseSpool::new(&options.path, instances.iter().map(|own| characters[own.character].bones()))?;
        let (options, level) = (options.clone(), world.level().filter(|_| options.level).cloned());
        let has_ground = world.settings().ground;
        let (cameras, frames, facts) = Default::default();
        Ok(Self {
            options,
            characters,
            instances,
            spool,
            cameras,
            frames,
            facts,
            level,
            has_ground,
            step_hz,
            span,
        })
    }

    pub(super) fn level_pieces(&self) -> &[LevelPiece] {
        self.level.as_ref().map_or(&[], Level::pieces)
    }

    /// How many it will have if the run is not stopped early.
    pub(super) fn planned_frames(&self) -> u64 {
        let steps = f64::from(self.span.end() - self.span.start());
        match self.options.layout {
            BakeLayout::Poses => 1,
            _ => ((steps - ON_STEP) / self.steps_per_frame()).ceil().max(0.0) as u64 + 1,
        }
    }

    fn steps_per_frame(&self) -> f64 {
        self.step_hz / f64::from(self.options.fps)
    }

    /// A frame that falls between two steps needs both.
    pub(super) fn is_due(&self, step: u32) -> bool {
        if step == *self.span.end() || self.options.layout == BakeLayout::Poses || !self.span.contains(&step)
        {
            return step == *self.span.end();
        }
        let (since, period) = (f64::from(step - self.span.start()), self.steps_per_frame());
        (since - (since / period).round() * period).abs() < 1.0 - ON_STEP
    }

    pub(super) fn record(&mut self, world: &mut World, camera: Option<(usize, Camera)>) -> Result<()> {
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
            self.spool.add(status, &pose)?;
        }
        self.spool.steps.push(world.steps());
        self.cameras.push(camera);
        Ok(())
    }

    /// A run that was stopped early gets a last frame where it stopped.
    pub(super) fn close(&mut self, world: &mut World) -> Result<()> {
        if world.steps() < *self.span.end() && self.spool.steps.last() != Some(&world.steps()) {
            self.record(world, self.cameras.last().copied().flatten())?;
        }
        self.frames = frames_between(&self.spool.steps, self.steps_per_frame(), self.step_hz);
        self.spool.flush()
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
    if is_present && layout == BakeLayout::Deaths {
        let is_down = instance.has_died
            || state.modes[0] == Mode::Limp
            || instance.is_down && state.modes[0] == Mode::Powered;
        if !std::mem::replace(&mut instance.is_down, is_down) && is_down {
            instance.root = None;
        }
    }
    if !is_present || layout == BakeLayout::Deaths && !instance.is_down {
        return (Status::Absent, character.rest.clone());
    }
    let root = *instance.root.get_or_insert_with(|| {
        let turned =
            state.rig.map(|rig| state.bodies[0].rotation * world.rig(rig).bodies[0].rest.rotation.inverse());
        let heading =
            turned.filter(|_| layout == BakeLayout::Deaths).map_or(0.0, |turn| 2.0 * turn.y.atan2(turn.w));
        let (heading, placement) = (Quat::from_rotation_y(heading), character.source.placement);
        RootTransform {
            origin: state.owner + (heading * placement.position * state.scale).as_dvec3(),
            rotation: heading * placement.rotation,
            scale: state.scale * character.source.unit_scale,
        }
    });
    let into_root = RootTransform { origin: DVec3::ZERO, ..root }.transform().to_affine().inverse();
    let bones = world.bone_transforms(state, root.origin);
    // Each bone is placed relative to its parent as that will be played back, so that errors do not accumulate.
    let mut played: Vec<Affine3A> = Vec::with_capacity(bones.len());
    let mut pose = character.rest.clone();
    for (index, bone) in character.source.skeleton.bones.iter().enumerate() {
        let above = bone.parent.map_or(Affine3A::IDENTITY, |parent| played[parent]);
        let local = above.inverse() * into_root * bones[index];
        if local.is_finite() && !character.is_static[index] {
            pose[index] = Transform::from_affine_like(local, character.rest[index].scale);
        }
        played.push(above * pose[index].to_affine());
    }
    (if state.asleep { Status::Asleep } else { Status::Awake }, pose)
}
