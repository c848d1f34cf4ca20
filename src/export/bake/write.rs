//! Turns the recorded poses into glTF nodes and animations.

use glam::{Vec3, Vec4};
use serde_json::json;

use super::baker::{Baker, ON_STEP};
use super::key_reduction::{distance, reduce_keys};
use super::options::BakeLayout;
use super::pose_spool::Status;
use crate::character::write::{Animation, add_triangles, node};
use crate::character::{Channel, Interpolation, Property, Transform};
use crate::error::Result;
use crate::level::Level;
use crate::sim::World;

/// How many transforms are held in memory at a time.
const TRANSFORMS_AT_ONCE: usize = 1 << 16;
/// A channel that stays within this many metres of the rest pose is left out, even without key reduction.
const ROUNDING: f32 = 1e-4;

/// A key's time, and the two recorded steps that it lies between.
#[derive(Clone, Copy)]
struct Frame {
    time: f32,
    between: [usize; 2],
    share: f32,
}

impl Baker {
    /// Writes the file, and returns any warnings. A run that was stopped early is baked as far as it got.
    pub(crate) fn finish(mut self, world: &mut World) -> Result<Vec<String>> {
        let is_cut_short =
            world.steps() < *self.span.end() && self.spool.steps.last() != Some(&world.steps());
        if is_cut_short {
            self.record(world)?;
        }
        let mut roots = match self.options.layout {
            BakeLayout::Crowd | BakeLayout::Poses => self.crowd()?,
            BakeLayout::Deaths => self.deaths()?,
        };
        let mut warnings = Vec::new();
        if roots.is_empty() {
            let who = if self.options.layout == BakeLayout::Deaths { "goes limp" } else { "is in the world" };
            warnings.push(format!("the bake is empty: none of its ragdolls {who} in its time"));
        }
        if let Some(level) = world.level().filter(|_| self.options.level) {
            roots.extend(self.level(level)?);
        }
        self.writer.finish(&roots).map(|()| warnings)
    }

    /// At the frame rate from the first recorded step, and one more for the last.
    fn frames(&self) -> Vec<Frame> {
        let steps = &self.spool.steps;
        let (first, last) = (f64::from(steps[0]), f64::from(steps[steps.len() - 1]));
        let regular = (0..).map(|frame| first + f64::from(frame) * self.steps_per_frame());
        let frame = |at: f64| {
            let after = steps.partition_point(|&step| f64::from(step) < at - ON_STEP);
            let before = if f64::from(steps[after]) - at <= ON_STEP { after } else { after - 1 };
            let share = (at - f64::from(steps[before])) / f64::from(steps[after] - steps[before]).max(1.0);
            Frame {
                time: ((at - first) / self.step_hz) as f32,
                between: [before, after],
                share: share as f32,
            }
        };
        regular.take_while(|&at| at < last - ON_STEP).chain([last]).map(frame).collect()
    }

    /// An instance's status in each frame. It is present only if it is in both of the frame's steps.
    fn statuses(&mut self, instance: usize, frames: &[Frame]) -> Result<Vec<Status>> {
        let statuses = self.spool.statuses(instance).map_err(|error| self.writer.target().failure(&error))?;
        let status = |frame: &Frame| match frame.between.map(|step| statuses[step]) {
            [_, Status::Absent] => Status::Absent,
            [before, _] => before,
        };
        Ok(frames.iter().map(status).collect())
    }

    fn poses(&mut self, instance: usize, bones: std::ops::Range<usize>) -> Result<Vec<Transform>> {
        self.spool.poses(instance, bones).map_err(|error| self.writer.target().failure(&error))
    }

    fn crowd(&mut self) -> Result<Vec<usize>> {
        let (frames, mut animation, mut roots) = (self.frames(), Animation::default(), Vec::new());
        for index in 0..self.instances.len() {
            let (ragdoll, character) = (self.instances[index].ragdoll, self.instances[index].character);
            let statuses = self.statuses(index, &frames)?;
            let seen: Vec<Frame> = frames
                .iter()
                .zip(&statuses)
                .filter(|pair| *pair.1 != Status::Absent)
                .map(|pair| *pair.0)
                .collect();
            let Some(root) = self.instances[index].root.filter(|_| !seen.is_empty()) else { continue };
            let pose = match self.options.layout {
                BakeLayout::Poses => self.poses(index, 0..self.characters[character].bones())?,
                _ => self.characters[character].rest.clone(),
            };
            let (name, character) = (format!("ragdoll {ragdoll}"), &self.characters[character]);
            let nodes = character.written.instantiate(
                &mut self.writer,
                (&name, root.transform()),
                &character.skeleton,
                &pose,
            );
            let first_bone = nodes.of_bone(0);
            roots.push(nodes.finish(&mut self.writer));
            if self.options.layout == BakeLayout::Crowd {
                if statuses.contains(&Status::Absent) {
                    animation.add(
                        &mut self.writer,
                        roots[roots.len() - 1],
                        &presence(&frames, &statuses, root.scale),
                    )?;
                }
                self.add_channels(&mut animation, index, first_bone, &seen)?;
            }
        }
        animation.finish(&mut self.writer, "simulation");
        Ok(roots)
    }

    fn deaths(&mut self) -> Result<Vec<usize>> {
        let (frames, mut roots) = (self.frames(), Vec::new());
        let mut first_bones: Vec<Option<usize>> = vec![None; self.characters.len()];
        for index in 0..self.instances.len() {
            let statuses = self.statuses(index, &frames)?;
            let Some(start) = statuses.iter().position(|&status| status != Status::Absent) else { continue };
            let gone = (start..statuses.len())
                .find(|&frame| statuses[frame] == Status::Absent)
                .unwrap_or(statuses.len());
            let last_move = (start..gone).rfind(|&frame| statuses[frame] == Status::Awake).unwrap_or(start);
            let clip = frames[start..gone.min(last_move + 2)].iter();
            let clip: Vec<Frame> =
                clip.map(|&frame| Frame { time: frame.time - frames[start].time, ..frame }).collect();
            let (ragdoll, character) = (self.instances[index].ragdoll, self.instances[index].character);
            let first_bone = *first_bones[character].get_or_insert_with(|| {
                let (top, character) = (
                    (&*format!("character {}", roots.len()), Transform::IDENTITY),
                    &self.characters[character],
                );
                let nodes = character.written.instantiate(
                    &mut self.writer,
                    top,
                    &character.skeleton,
                    &character.rest,
                );
                let first_bone = nodes.of_bone(0);
                roots.push(nodes.finish(&mut self.writer));
                first_bone
            });
            let mut animation = Animation::default();
            self.add_channels(&mut animation, index, first_bone, &clip)?;
            let kind = if self.instances[index].has_died { "death" } else { "fall" };
            animation.finish(&mut self.writer, &format!("{kind} {ragdoll}"));
        }
        Ok(roots)
    }

    /// Every bone that can move gets its rotation, so that a clip does not depend on the one before it.
    fn add_channels(
        &mut self,
        animation: &mut Animation,
        instance: usize,
        first_bone: usize,
        frames: &[Frame],
    ) -> Result<()> {
        let (character, root) = (self.instances[instance].character, self.instances[instance].root);
        let size = root.map_or(1.0, |root| root.scale / self.characters[character].unit_scale);
        let (count, at_once) =
            (self.characters[character].bones(), TRANSFORMS_AT_ONCE.div_ceil(self.spool.steps.len()));
        for bones in (0..count).step_by(at_once).map(|first| first..count.min(first + at_once)) {
            let poses = self.poses(instance, bones.clone())?;
            let character = &self.characters[character];
            for (bone, property) in
                bones.clone().flat_map(|bone| Property::ALL.map(|property| (bone, property)))
            {
                let at = |step: usize| poses[step * bones.len() + bone - bones.start];
                let mut channel = track(frames, property, at);
                let (rest, budget) =
                    (character.rest[bone].get(property), character.budgets[bone].on(property) / size);
                let is_at_rest =
                    channel.values.iter().all(|&value| distance(property, value, rest) <= ROUNDING * budget);
                if character.is_static[bone] || is_at_rest && property != Property::Rotation {
                    continue;
                }
                if self.options.tolerance > 0.0 {
                    reduce_keys(&mut channel, self.options.tolerance * budget);
                }
                animation.add(&mut self.writer, first_bone + bone, &channel)?;
            }
        }
        Ok(())
    }

    fn level(&mut self, level: &Level) -> Result<Vec<usize>> {
        let mut nodes = Vec::new();
        for (index, piece) in level.pieces().iter().enumerate() {
            let name = format!("level {index}");
            let place = Transform {
                translation: piece.position.as_vec3(),
                rotation: piece.rotation,
                scale: piece.scale,
            };
            let mut node = node(&name, place);
            node["mesh"] =
                json!(add_triangles(&mut self.writer, &name, piece.vertices(), piece.triangles())?);
            nodes.push(self.writer.push("nodes", node));
        }
        Ok(nodes)
    }
}

/// One property of one bone, given its transform at each recorded step.
fn track(frames: &[Frame], property: Property, at: impl Fn(usize) -> Transform) -> Channel {
    let mut last = Vec4::ZERO;
    let key = |&Frame { time, between, share }: &Frame| {
        let [before, after] = between.map(&at);
        let value = match property {
            Property::Rotation => Vec4::from(before.rotation.slerp(after.rotation, share).normalize()),
            _ => before.get(property).lerp(after.get(property), share),
        };
        // Programs that blend each number on its own need a rotation to keep its sign.
        last = if property == Property::Rotation && value.dot(last) < 0.0 { -value } else { value };
        (time, last)
    };
    let (times, values) = frames.iter().map(key).unzip();
    Channel { bone: 0, property, interpolation: Interpolation::Linear, times, values }
}

/// glTF cannot hide a node, so an absent instance is scaled to zero.
fn presence(frames: &[Frame], statuses: &[Status], scale: f32) -> Channel {
    let size = |status: &Status| Vec3::splat(if *status == Status::Absent { 0.0 } else { scale }).extend(0.0);
    let mut keys: Vec<(f32, Vec4)> =
        frames.iter().map(|frame| frame.time).zip(statuses.iter().map(size)).collect();
    keys.dedup_by_key(|key| key.1);
    let (times, values) = keys.into_iter().unzip();
    Channel { bone: 0, property: Property::Scale, interpolation: Interpolation::Step, times, values }
}
