//! A layer whose members' animations are made from the recording as they are asked for.

use std::borrow::Cow;
use std::cell::RefCell;

use glam::{Quat, Vec3};
use openusd::sdf::{AbstractData, DataError, Path, SpecType, Value};

use super::layer::Layer;
use super::skeleton::UsdSkeleton;
use super::time_code;
use super::values::{extent, float3s, half3s, quatf};
use crate::character::Transform;
use crate::error::{Error, Result};
use crate::export::bake::options::BakeLayout;
use crate::export::bake::recording::Recording;

/// An attribute of a member that is too large to keep for all of them at once.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Track {
    Joints,
    Translations,
    Rotations,
    Scales,
    Extent,
}

pub(super) struct Animations<'a> {
    layer: Layer,
    recording: &'a Recording,
    skeletons: &'a [UsdSkeleton],
    /// The instance that was last asked for. Writers go through a member's attributes together.
    last: RefCell<Option<(usize, Vec<Sample>)>>,
    /// A writer may take a failure for a missing field, so it is kept here.
    pub(super) failure: RefCell<Option<Error>>,
}

struct Sample {
    time_code: f64,
    joints: Vec<Transform>,
    extent: Value,
}

impl<'a> Animations<'a> {
    pub(super) fn new(mut layer: Layer, recording: &'a Recording, skeletons: &'a [UsdSkeleton]) -> Self {
        layer.close();
        Self { layer, recording, skeletons, last: RefCell::default(), failure: RefCell::default() }
    }

    /// A still pose has a time sample too, since some importers read nothing else.
    fn deferred_fields(&self, path: &Path) -> &'static [&'static str] {
        match self.layer.deferred.get(path) {
            None => &[],
            Some((_, Track::Joints)) => &["default"],
            Some(_) if self.recording.options.layout == BakeLayout::Poses => &["default", "timeSamples"],
            Some(_) => &["timeSamples"],
        }
    }

    fn skeleton_of(&self, instance: usize) -> &UsdSkeleton {
        &self.skeletons[self.recording.instances[instance].character]
    }

    fn value(&self, (instance, track): (usize, Track), field: &str) -> Result<Value> {
        if track == Track::Joints {
            return Ok(self.skeleton_of(instance).joint_paths.clone());
        }
        let mut last = self.last.borrow_mut();
        let known = last.take().filter(|last| last.0 == instance);
        let (_, samples) =
            last.insert(known.map_or_else(|| self.samples(instance).map(|all| (instance, all)), Ok)?);
        let value = |Sample { joints, extent, .. }: &Sample| match track {
            Track::Translations => float3s(joints.iter().map(|joint| joint.translation)),
            Track::Rotations => Value::QuatfVec(joints.iter().map(|joint| quatf(joint.rotation)).collect()),
            Track::Scales => half3s(joints.iter().map(|joint| joint.scale)),
            Track::Extent | Track::Joints => extent.clone(),
        };
        let values: Vec<Value> = samples.iter().map(value).collect();
        if field == "default" {
            return Ok(values[0].clone());
        }
        // Of a run of equal values, only the ends are needed.
        let is_needed = |&at: &usize| {
            at == 0
                || values[at] != values[at - 1]
                || values.get(at + 1).is_some_and(|next| *next != values[at])
        };
        let kept = (0..values.len()).filter(is_needed);
        Ok(Value::TimeSamples(kept.map(|at| (samples[at].time_code, values[at].clone())).collect()))
    }

    fn samples(&self, instance: usize) -> Result<Vec<Sample>> {
        let take =
            self.recording.take(instance)?.ok_or_else(|| Error::input("its temporary file has changed"))?;
        let (skeleton, frames, mut samples) =
            (self.skeleton_of(instance), take.present_frames(), Vec::<Sample>::new());
        skeleton.bound.visit_poses(self.recording, &take, &frames, |pose| {
            let mut joints = skeleton.local_transforms(pose);
            // Programs that blend each number on its own need a rotation to keep its sign.
            let before = samples.last().into_iter().flat_map(|sample| &sample.joints);
            let is_flipped = |own: Quat, before: Quat| own.dot(before) < 0.0;
            for (joint, _) in joints
                .iter_mut()
                .zip(before)
                .filter(|(own, before)| is_flipped(own.rotation, before.rotation))
            {
                joint.rotation = -joint.rotation;
            }
            let places = skeleton.skin_joints.iter().map(|&joint| Vec3::from(pose[joint].translation));
            let time_code = time_code(frames[samples.len()].time, self.recording.options.fps.into());
            samples.push(Sample { time_code, joints, extent: extent(places, skeleton.reach) });
        })?;
        Ok(samples)
    }
}

impl AbstractData for Animations<'_> {
    fn has_spec(&self, path: &Path) -> bool {
        self.layer.data.has_spec(path)
    }

    fn has_field(&self, path: &Path, field: &str) -> bool {
        self.deferred_fields(path).contains(&field) || self.layer.data.has_field(path, field)
    }

    fn spec_type(&self, path: &Path) -> Option<SpecType> {
        self.layer.data.spec_type(path)
    }

    fn try_field(&self, path: &Path, field: &str) -> std::result::Result<Option<Cow<'_, Value>>, DataError> {
        if !self.deferred_fields(path).contains(&field) {
            return self.layer.data.try_field(path, field);
        }
        let value = self.value(self.layer.deferred[path], field);
        Ok(value.map_err(|error| self.failure.replace(Some(error))).ok().map(Cow::Owned))
    }

    fn list_fields(&self, path: &Path) -> Option<Vec<String>> {
        let mut fields = self.layer.data.list_fields(path)?;
        fields.extend(self.deferred_fields(path).iter().map(|&field| field.to_owned()));
        Some(fields)
    }

    fn spec_paths(&self) -> Vec<Path> {
        self.layer.data.spec_paths()
    }

    fn create_spec(&mut self, path: Path, kind: SpecType) {
        self.layer.data.create_spec(path, kind);
    }

    fn erase_spec(&mut self, path: &Path) {
        self.layer.data.erase_spec(path);
    }

    fn set_field(&mut self, path: &Path, field: &str, value: Value) {
        self.layer.data.set_field(path, field, value);
    }

    fn erase_field(&mut self, path: &Path, field: &str) {
        self.layer.data.erase_field(path, field);
    }
}
