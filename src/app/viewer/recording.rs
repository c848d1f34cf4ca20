//! Plays a pose file. Only the frame that is shown is read, so a file of any length will do.

use std::path::Path;

use glam::{DVec3, Vec3};

use crate::error::{Error, Result};
use crate::export::{PoseMetadata, PoseReader};
use crate::geometry::{Pose, Shape};
use crate::gpu::Gpu;
use crate::rig::{Body, Collider, Rig};
use crate::scene::Scene;
use crate::sim::{Spawn, World, WorldBuilder, WorldSettings};

/// The radius, in metres, of the sphere drawn for each bone when the characters cannot be loaded.
const MARKER_RADIUS: f32 = 0.05;

pub(in crate::app) struct Recording {
    /// It never takes a step; it is only drawn.
    pub(super) world: World,
    poses: PoseReader,
    first_seconds: f32,
    seconds_per_frame: f32,
    /// In frames.
    position: f64,
}

impl Recording {
    pub(super) fn open(gpu: &Gpu, path: &Path, warnings: &mut Vec<String>) -> Result<Self> {
        let (mut poses, names) = (PoseReader::open(path)?, PoseMetadata::read(path)?);
        let [frames, ragdolls, bodies] = poses.shape();
        let most_bones = names.rigs.iter().map(|rig| rig.bones.len()).max().unwrap_or(0);
        if frames == 0 {
            return Err(Error::input("has no frames").in_file(path));
        }
        if ragdolls != names.ragdolls.len() || ragdolls > 0 && bodies > most_bones {
            return Err(Error::input("is not of the same run as the names beside it").in_file(path));
        }
        let world = match recorded_world(gpu, &names) {
            Ok(world) => world,
            Err(error) => {
                warnings.push(format!("Only the bones are shown, since the scene cannot be had: {error}"));
                bone_markers(&names, poses.first_place()?)?.build(gpu)?
            }
        };
        let first_seconds = names.first_step as f32 / names.step_hz;
        let mut recording =
            Self { world, poses, first_seconds, seconds_per_frame: names.seconds_per_frame(), position: 0.0 };
        recording.show().map(|()| recording)
    }

    pub(super) fn frames(&self) -> u32 {
        self.poses.shape()[0] as u32
    }

    pub(super) fn frame(&self) -> u32 {
        self.position as u32
    }

    pub(super) fn seconds(&self) -> f32 {
        self.first_seconds + self.frame() as f32 * self.seconds_per_frame
    }

    pub(super) fn go_to(&mut self, frame: u32) -> Result<()> {
        self.position = frame.min(self.frames() - 1).into();
        self.show()
    }

    /// Advances the playback, which loops.
    pub(super) fn advance(&mut self, seconds: f32) -> Result<()> {
        let before = self.frame();
        self.position =
            (self.position + f64::from(seconds / self.seconds_per_frame)) % f64::from(self.frames());
        if self.frame() == before { Ok(()) } else { self.show() }
    }

    fn show(&mut self) -> Result<()> {
        self.poses.seek(self.frame() as usize)?;
        self.world.show_poses(|| self.poses.next_ragdoll())
    }
}

/// The world that was recorded, if its files are still what they were.
fn recorded_world(gpu: &Gpu, names: &PoseMetadata) -> Result<World> {
    let recipe = names.scene.as_ref().ok_or_else(|| Error::input("none was recorded"))?;
    let world = Scene::from_source(recipe)?.build(gpu)?;
    let is_same = |(ragdoll, &rig): (usize, &usize)| {
        world.rig(world.rigs_of(ragdoll).0).bodies.iter().map(|body| &body.bone).eq(&names.rigs[rig].bones)
    };
    if world.ragdoll_count() != names.ragdolls.len() || !names.ragdolls.iter().enumerate().all(is_same) {
        return Err(Error::input("its characters or rigs have changed since"));
    }
    Ok(world)
}

/// A ball for each bone, in a world that is centred on `place`.
fn bone_markers(names: &PoseMetadata, place: DVec3) -> Result<WorldBuilder> {
    let mut builder = WorldBuilder::new(WorldSettings::default());
    let marker = |(index, bone): (usize, &String)| {
        let ball = Collider::new(Shape::Sphere { radius: MARKER_RADIUS }, Pose::IDENTITY);
        Body::new(bone, Pose::at(Vec3::Y * 2.0 * MARKER_RADIUS * index as f32), ball, 1.0)
    };
    let rigs =
        names.rigs.iter().map(|rig| Rig::new(rig.bones.iter().enumerate().map(marker).collect(), Vec::new()));
    let rigs: Vec<_> = rigs.map(|rig| builder.add_rig(rig)).collect::<Result<_>>()?;
    names.ragdolls.iter().try_for_each(|&rig| builder.spawn(Spawn::new(rigs[rig], place)).map(drop))?;
    Ok(builder)
}
