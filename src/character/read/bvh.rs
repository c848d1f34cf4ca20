//! Biovision BVH: a skeleton with one clip.

use std::iter::Peekable;
use std::path::Path;

use glam::{Quat, Vec3};

use super::LoadOptions;
use crate::character::prepare::Purpose;
use crate::character::{Bone, Channel, Character, Clip, Interpolation, Property, Transform, unique_names};
use crate::error::{Error, Result, check_range, find_by_name};
use crate::io::read_text;
use crate::io::xml::parse_array;

const CHANNELS: [&str; 9] = [
    "xposition",
    "yposition",
    "zposition",
    "xrotation",
    "yrotation",
    "zrotation",
    "xscale",
    "yscale",
    "zscale",
];
/// Frames times joints.
const MAX_KEYS: usize = 1 << 23;
/// A first frame is no part of the motion if two joints then turn by this many radians, and this many times as far as in
/// the next.
const CUT: [f32; 2] = [0.4, 6.0];

struct Joint {
    name: String,
    parent: Option<usize>,
    offset: Vec3,
    /// Indices into `CHANNELS`.
    channels: Vec<usize>,
}

impl Joint {
    /// A position takes the place of the offset. Rotations are intrinsic, in the order of their channels.
    fn transform(&self, values: &mut impl Iterator<Item = f32>) -> Transform {
        let mut transform = Transform { translation: self.offset, ..Transform::IDENTITY };
        for (&channel, value) in self.channels.iter().zip(values) {
            match (channel / 3, channel % 3) {
                (0, axis) => transform.translation[axis] = value,
                (1, axis) => {
                    transform.rotation *= Quat::from_axis_angle(Vec3::AXES[axis], value.to_radians())
                }
                (_, axis) => transform.scale[axis] = value,
            }
        }
        transform
    }
}

/// A file's words, each with its line.
struct Words<I: Iterator> {
    words: Peekable<I>,
    line: usize,
}

impl<'a, I: Iterator<Item = (usize, &'a str)>> Words<I> {
    fn locate(&self, error: Error) -> Error {
        error.at(format!("line {}", self.line))
    }

    fn next(&mut self, wanted: &str) -> Result<&'a str> {
        let Some((line, word)) = self.words.next() else {
            return Err(self.locate(Error::input(format!("ends where {wanted} should be"))));
        };
        self.line = line;
        Ok(word)
    }

    /// One of some words, in any case.
    fn keyword(&mut self, choices: &[&'static str]) -> Result<&'static str> {
        let wanted = choices.join(" or ");
        let word = self.next(&wanted)?;
        let is_word = |choice: &&str| choice.eq_ignore_ascii_case(word.trim_end_matches(':'));
        let cause =
            || format!("has `{}` where {wanted} should be", word.chars().take(40).collect::<String>());
        choices.iter().copied().find(is_word).ok_or_else(|| self.locate(Error::input(cause())))
    }

    fn number(&mut self) -> Result<f32> {
        let word = self.next("a number")?;
        parse_array(word).map(|[number]| number).map_err(|error| self.locate(error))
    }

    fn count(&mut self, what: &str, most: usize) -> Result<usize> {
        let word = self.next(what)?;
        let count = parse_array::<u32, 1>(word).map(|[count]| count as usize);
        count
            .and_then(|count| check_range(what, count, 0..=most).map(|()| count))
            .map_err(|error| self.locate(error))
    }

    /// A name may have spaces.
    fn name(&mut self) -> String {
        let (line, mut parts): (usize, Vec<&str>) = (self.line, Vec::new());
        while let Some((_, word)) = self.words.next_if(|&(own, word)| own == line && word != "{") {
            parts.push(word);
        }
        parts.join(" ")
    }

    fn offset(&mut self) -> Result<Vec3> {
        self.keyword(&["{"])?;
        self.keyword(&["OFFSET"])?;
        Ok(Vec3::new(self.number()?, self.number()?, self.number()?))
    }

    fn hierarchy(&mut self) -> Result<Vec<Joint>> {
        self.keyword(&["HIERARCHY"])?;
        let (mut joints, mut open): (Vec<Joint>, Option<usize>) = (Vec::new(), None);
        loop {
            let choices: &[&str] = match open {
                Some(_) => &["JOINT", "CHANNELS", "End", "}"],
                None => &["ROOT", "MOTION"][..1 + joints.len().min(1)],
            };
            match (self.keyword(choices)?, open) {
                ("MOTION", _) => return Ok(joints),
                ("}", Some(joint)) => open = joints[joint].parent,
                ("End", _) => {
                    self.name();
                    self.offset()?;
                    self.keyword(&["}"])?;
                }
                ("CHANNELS", Some(joint)) => joints[joint].channels = self.channels()?,
                _ => {
                    super::bones::check_count(joints.len() + 1, true).map_err(|error| self.locate(error))?;
                    let (name, parent) = (self.name(), open.replace(joints.len()));
                    joints.push(Joint { name, parent, offset: self.offset()?, channels: Vec::new() });
                }
            }
        }
    }

    fn channels(&mut self) -> Result<Vec<usize>> {
        let count = self.count("the number of channels", CHANNELS.len())?;
        let mut channel = || {
            let name = self.next("a channel")?.to_lowercase();
            find_by_name("channel", &name, CHANNELS).map_err(|error| self.locate(error))
        };
        (0..count).map(|_| channel()).collect()
    }

    /// The seconds between frames, and each frame's pose.
    fn motion(&mut self, joints: &[Joint]) -> Result<(f32, Vec<Vec<Transform>>)> {
        self.keyword(&["Frames"])?;
        let count = self.count("the number of frames", MAX_KEYS / joints.len())?;
        self.keyword(&["Frame"])?;
        self.keyword(&["Time"])?;
        let interval = self.number()?;
        if count > 1 {
            check_range("the frame time", interval, 1e-5..=3600.0).map_err(|error| self.locate(error))?;
        }
        let width: usize = joints.iter().map(|joint| joint.channels.len()).sum();
        let mut frames: Vec<Vec<Transform>> = Vec::new();
        while let Some(&(line, _)) = self.words.peek() {
            let mut values: Vec<f32> = Vec::with_capacity(width);
            while self.words.peek().is_some_and(|next| next.0 == line) {
                values.push(self.number()?);
            }
            if values.len() != width || frames.len() == count {
                let cause = match frames.len() == count {
                    true => format!("is after the last of its {count} frames"),
                    false => format!("has {} numbers, and the joints have {width} channels", values.len()),
                };
                return Err(self.locate(Error::input(cause)));
            }
            let mut values = values.into_iter();
            frames.push(joints.iter().map(|joint| joint.transform(&mut values)).collect());
        }
        match frames.len() < count && width > 0 {
            true => {
                Err(self.locate(Error::input(format!("ends after {} of its {count} frames", frames.len()))))
            }
            false => Ok((interval, frames)),
        }
    }
}

pub(super) fn read(path: &Path, options: &LoadOptions) -> Result<Character> {
    let text = read_text(path)?;
    let lines = (1..).zip(text.lines().flat_map(|line| line.trim_end().split('\r')));
    let words = lines.flat_map(|(line, text)| text.split_whitespace().map(move |word| (line, word)));
    let mut words = Words { words: words.peekable(), line: 1 };
    let joints = words.hierarchy()?;
    let (interval, frames) = words.motion(&joints)?;

    let names =
        unique_names((0..).zip(&joints).map(|(at, joint)| (Some(&*joint.name), format!("node_{at}"))));
    let bone = |(joint, name): (&Joint, String)| {
        Bone::new(name, joint.parent, Transform { translation: joint.offset, ..Transform::IDENTITY })
    };
    let mut character = Character::default();
    character.skeleton.bones = joints.iter().zip(names).map(bone).collect();
    let is_cut = !options.as_saved && starts_with_a_cut(&frames);
    if let Some(first) = frames.first().filter(|_| !options.as_saved) {
        choose_rest_pose(&mut character, first, is_cut);
    }
    if !frames.is_empty() {
        let name = path.file_stem().unwrap_or_default().to_string_lossy();
        character.clips.push(Clip::new(name, channels(&joints, &frames[usize::from(is_cut)..], interval)));
    }
    character.prepare(options, Purpose::Character)?;
    if !options.as_saved {
        character.start_clips_at_origin();
    }
    Ok(character)
}

/// As where CMU's captures were given a T-pose for a first frame.
fn starts_with_a_cut(frames: &[Vec<Transform>]) -> bool {
    let [first, second, third, ..] = frames else { return false };
    let jumps = |&joint: &usize| {
        let [first, second, third] = [first, second, third].map(|frame| frame[joint].rotation);
        first.angle_between(second) > CUT[0].max(CUT[1] * second.angle_between(third))
    };
    (0..first.len()).filter(jumps).count() >= 2
}

/// The offsets alone make no pose at all where every bone lies along its own X, as in LAFAN's files.
fn choose_rest_pose(character: &mut Character, first: &[Transform], is_cut: bool) {
    let mut posed = Character { skeleton: character.skeleton.clone(), ..Character::default() };
    posed.skeleton.bones.iter_mut().zip(first).for_each(|(bone, &transform)| bone.rest = transform);
    if (is_cut || !character.rests_as_a_humanoid()) && posed.rests_as_a_humanoid() {
        character.skeleton = posed.skeleton;
    }
}

fn channels(joints: &[Joint], frames: &[Vec<Transform>], interval: f32) -> Vec<Channel> {
    let times: Vec<f32> = (0..frames.len()).map(|frame| frame as f32 * interval).collect();
    let channel = |(bone, property): (usize, Property)| {
        let values = frames.iter().map(|frame| frame[bone].get(property)).collect();
        Channel { bone, property, interpolation: Interpolation::Linear, times: times.clone(), values }
    };
    let kinds = [Property::Translation, Property::Rotation, Property::Scale];
    let set = joints.iter().enumerate().flat_map(|(bone, joint)| {
        let is_set = |&kind: &usize| joint.channels.iter().any(|channel| channel / 3 == kind);
        (0..3).filter(is_set).map(move |kind| (bone, kinds[kind]))
    });
    set.map(channel).collect()
}
