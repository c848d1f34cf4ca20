//! Loads the characters that a scene names, and fits their rigs.

use std::path::{Path, PathBuf};

use glam::Vec3;

use crate::character::{Bone, Character, LoadOptions, Skeleton, Transform};
use crate::geometry::Pose;
use crate::io::{Error, Result, find_by_name};
use crate::rig::{Body, FitOptions, Rig};

pub(crate) const MANNEQUIN: &str = "builtin:mannequin";
pub(super) const ALREADY_IN_METRES: &str =
    "a built-in character is in metres already; a crowd's `scale` resizes it";
const REFERENCE: &str = "builtin:reference";
const CHARACTER_EXTENSIONS: [&str; 4] = ["glb", "gltf", "vrm", "vrma"];

/// A character with its rig.
pub(crate) struct Actor {
    pub(crate) character: Character,
    pub(crate) rig: Rig,
}

pub(crate) fn is_built_in(name: &str) -> bool {
    name.starts_with("builtin:")
}

pub(crate) fn extension_of(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

/// A scene's path may have been written on Windows.
pub(super) fn resolve(name: &str, folder: &Path) -> PathBuf {
    let as_written = folder.join(name);
    if as_written.exists() { as_written } else { folder.join(name.replace('\\', "/")) }
}

pub(super) fn load_character(name: &str, folder: &Path, unit_scale: Option<f32>) -> Result<Character> {
    let path = resolve(name, folder);
    if path.is_file() && !CHARACTER_EXTENSIONS.contains(&extension_of(&path).as_str()) {
        return Err(Error::input(
            "is not a kind of file that throng reads: a character is .glb, .gltf or .vrm, and a scene .toml",
        )
        .in_file(path));
    }
    let mut character = Character::load_with(&path, &LoadOptions { unit_scale })?;
    for warning in &mut character.warnings {
        *warning = format!("{}: {warning}", path.display());
    }
    Ok(character)
}

/// A skeleton for a rig that has no character: a bone for each body, under the body that it is jointed to.
fn character_of(rig: &Rig) -> Character {
    let bone = |(index, body): (usize, &Body)| {
        let parent = rig
            .joints
            .iter()
            .find(|joint| joint.child == index && joint.parent < index)
            .map(|joint| joint.parent);
        let local = parent.map_or(Pose::IDENTITY, |parent| rig.bodies[parent].rest.inverse()) * body.rest;
        Bone::new(
            &body.bone,
            parent,
            Transform { translation: local.position, rotation: local.rotation, scale: Vec3::ONE },
        )
    };
    Character {
        skeleton: Skeleton { bones: rig.bodies.iter().enumerate().map(bone).collect() },
        ..Character::default()
    }
}

impl Actor {
    /// `name` is a built-in character, or a path from `folder`.
    pub(crate) fn load(name: &str, folder: &Path, unit_scale: Option<f32>) -> Result<Self> {
        if !is_built_in(name) {
            let character = load_character(name, folder, unit_scale)?;
            return Self::fitted(character).map_err(|error| error.in_file(folder.join(name)));
        }
        if unit_scale.is_some() {
            return Err(Error::input(ALREADY_IN_METRES));
        }
        match find_by_name("built-in character", name, [MANNEQUIN, REFERENCE])? {
            0 => Self::fitted(Character::mannequin()),
            _ => Ok(Self::of_rig(Rig::reference())),
        }
    }

    pub(super) fn of_rig(rig: Rig) -> Self {
        Self { character: character_of(&rig), rig }
    }

    fn fitted(character: Character) -> Result<Self> {
        Ok(Self { rig: Rig::fit(&character, &FitOptions::default())?, character })
    }

    /// Adds the clips of other files, whose paths start from `folder`.
    pub(super) fn add_clip_files(&mut self, names: &[String], folder: &Path) -> Result<()> {
        self.character.add_clip_files(names.iter().map(|name| resolve(name, folder)))
    }

    /// The name of the body on a bone, or else of the nearest above it. The root stands only for itself.
    #[cfg(feature = "cli")]
    pub(crate) fn body_that_moves(&self, bone: usize) -> Option<&str> {
        let bones = &self.character.skeleton.bones;
        let upward = std::iter::successors(Some(bone), |&bone| bones[bone].parent);
        let mut bodies =
            upward.filter_map(|above| Some((above, self.rig.body_index(&bones[above].name).ok()?)));
        let (above, body) = bodies.next()?;
        (body > 0 || above == bone).then_some(&self.rig.bodies[body].bone)
    }

    /// The way that it faces in model space.
    pub(super) fn forward(&self) -> Vec3 {
        self.character.forward.unwrap_or(Vec3::Z)
    }

    /// The pose in model space of each body's bone at a time in a clip.
    pub(super) fn pose(&self, clip: usize, time: f32) -> Result<Vec<Pose>> {
        let skeleton = &self.character.skeleton;
        let bones = skeleton.to_model_space(&self.character.clips[clip].sample(skeleton, time));
        self.rig
            .bodies
            .iter()
            .map(|body| Ok(Pose::from_affine(bones[skeleton.bone_index(&body.bone)?])))
            .collect()
    }
}
