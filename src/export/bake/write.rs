//! From the recorded poses to nodes and animations.

use glam::{Vec3, Vec4};
use serde_json::json;

use super::reel::Mark;
use super::thin::{distance, thin};
use super::{BakeLayout, Baker, ON_STEP};
use crate::character::write::{Animation, add_triangles, node};
use crate::character::{Channel, Interpolation, Property, Transform};
use crate::error::Result;
use crate::level::Level;
use crate::sim::World;

/// The transforms that are in memory at a time.
const TRANSFORMS_AT_ONCE: usize = 1 << 16;
/// A channel that never moves a bone by this many metres from its rest is left out, even with no thinning.
const ROUNDING: f32 = 1e-4;

/// A key's time, and the two recorded steps that it lies between.
#[derive(Clone, Copy)]
struct Frame {
    time: f32,
    between: [usize; 2],
    share: f32,
}

pub(super) fn file(mut baker: Baker, world: &World) -> Result<Vec<String>> {
    let mut roots = match baker.options.layout {
        BakeLayout::Crowd | BakeLayout::Poses => baker.crowd()?,
        BakeLayout::Deaths => baker.deaths()?,
    };
    let mut warnings = Vec::new();
    if roots.is_empty() {
        let who = if baker.options.layout == BakeLayout::Deaths { "goes limp" } else { "is in the world" };
        warnings.push(format!("the bake is empty: none of its ragdolls {who} in its time"));
    }
    if let Some(level) = world.level().filter(|_| baker.options.level) {
        roots.extend(baker.level(level)?);
    }
    baker.writer.finish(&roots).map(|()| warnings)
}

impl Baker {
    /// At the frame rate from the first recorded step, and one more for the last.
    fn frames(&self) -> Vec<Frame> {
        let steps = &self.reel.steps;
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

    /// How a performer is in each frame. It is only there if it is in both steps.
    fn marks(&mut self, performer: usize, frames: &[Frame]) -> Result<Vec<Mark>> {
        let marks = self.reel.marks(performer).map_err(|error| self.writer.target().failure(&error))?;
        let mark = |frame: &Frame| match frame.between.map(|step| marks[step]) {
            [_, Mark::Absent] => Mark::Absent,
            [before, _] => before,
        };
        Ok(frames.iter().map(mark).collect())
    }

    fn poses(&mut self, performer: usize, bones: std::ops::Range<usize>) -> Result<Vec<Transform>> {
        self.reel.poses(performer, bones).map_err(|error| self.writer.target().failure(&error))
    }

    fn crowd(&mut self) -> Result<Vec<usize>> {
        let (frames, mut animation, mut roots) = (self.frames(), Animation::default(), Vec::new());
        for index in 0..self.performers.len() {
            let (ragdoll, costume) = (self.performers[index].ragdoll, self.performers[index].costume);
            let marks = self.marks(index, &frames)?;
            let seen: Vec<Frame> = frames
                .iter()
                .zip(&marks)
                .filter(|pair| *pair.1 != Mark::Absent)
                .map(|pair| *pair.0)
                .collect();
            let Some(stand) = self.performers[index].stand.filter(|_| !seen.is_empty()) else { continue };
            let pose = match self.options.layout {
                BakeLayout::Poses => self.poses(index, 0..self.costumes[costume].bones())?,
                _ => self.costumes[costume].rest.clone(),
            };
            let (name, costume) = (format!("ragdoll {ragdoll}"), &self.costumes[costume]);
            let nodes = costume.wardrobe.instantiate(
                &mut self.writer,
                (&name, stand.transform()),
                &costume.skeleton,
                &pose,
            );
            let first_bone = nodes.of_bone(0);
            roots.push(nodes.finish(&mut self.writer));
            if self.options.layout == BakeLayout::Crowd {
                if marks.contains(&Mark::Absent) {
                    animation.add(
                        &mut self.writer,
                        roots[roots.len() - 1],
                        &presence(&frames, &marks, stand.scale),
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
        let mut first_bones: Vec<Option<usize>> = vec![None; self.costumes.len()];
        for index in 0..self.performers.len() {
            let marks = self.marks(index, &frames)?;
            let Some(start) = marks.iter().position(|&mark| mark != Mark::Absent) else { continue };
            let gone =
                (start..marks.len()).find(|&frame| marks[frame] == Mark::Absent).unwrap_or(marks.len());
            let last_move = (start..gone).rfind(|&frame| marks[frame] == Mark::Awake).unwrap_or(start);
            let clip = frames[start..gone.min(last_move + 2)].iter();
            let clip: Vec<Frame> =
                clip.map(|&frame| Frame { time: frame.time - frames[start].time, ..frame }).collect();
            let (ragdoll, costume) = (self.performers[index].ragdoll, self.performers[index].costume);
            let first_bone = *first_bones[costume].get_or_insert_with(|| {
                let (top, costume) =
                    ((&*format!("character {}", roots.len()), Transform::IDENTITY), &self.costumes[costume]);
                let nodes =
                    costume.wardrobe.instantiate(&mut self.writer, top, &costume.skeleton, &costume.rest);
                let first_bone = nodes.of_bone(0);
                roots.push(nodes.finish(&mut self.writer));
                first_bone
            });
            let mut animation = Animation::default();
            self.add_channels(&mut animation, index, first_bone, &clip)?;
            let fate = if self.performers[index].has_died { "death" } else { "fall" };
            animation.finish(&mut self.writer, &format!("{fate} {ragdoll}"));
        }
        Ok(roots)
    }

    /// Every bone that can move gets its rotation, so that a clip does not depend on the one before it.
    fn add_channels(
        &mut self,
        animation: &mut Animation,
        performer: usize,
        first_bone: usize,
        frames: &[Frame],
    ) -> Result<()> {
        let (costume, stand) = (self.performers[performer].costume, self.performers[performer].stand);
        let size = stand.map_or(1.0, |stand| stand.scale / self.costumes[costume].unit_scale);
        let (count, at_once) =
            (self.costumes[costume].bones(), TRANSFORMS_AT_ONCE.div_ceil(self.reel.steps.len()));
        for bones in (0..count).step_by(at_once).map(|first| first..count.min(first + at_once)) {
            let poses = self.poses(performer, bones.clone())?;
            let costume = &self.costumes[costume];
            for (bone, property) in
                bones.clone().flat_map(|bone| Property::ALL.map(|property| (bone, property)))
            {
                let at = |step: usize| poses[step * bones.len() + bone - bones.start];
                let mut channel = track(frames, property, at);
                let (rest, budget) =
                    (costume.rest[bone].get(property), costume.budgets[bone].on(property) / size);
                let is_at_rest =
                    channel.values.iter().all(|&value| distance(property, value, rest) <= ROUNDING * budget);
                if costume.is_still[bone] || is_at_rest && property != Property::Rotation {
                    continue;
                }
                if self.options.tolerance > 0.0 {
                    thin(&mut channel, self.options.tolerance * budget);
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

/// glTF cannot hide a node, so one that is not in the world has no size.
fn presence(frames: &[Frame], marks: &[Mark], scale: f32) -> Channel {
    let size = |mark: &Mark| Vec3::splat(if *mark == Mark::Absent { 0.0 } else { scale }).extend(0.0);
    let mut keys: Vec<(f32, Vec4)> =
        frames.iter().map(|frame| frame.time).zip(marks.iter().map(size)).collect();
    keys.dedup_by_key(|key| key.1);
    let (times, values) = keys.into_iter().unzip();
    Channel { bone: 0, property: Property::Scale, interpolation: Interpolation::Step, times, values }
}
