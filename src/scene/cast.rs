//! Loads the characters that a scene names, and fits or reads their rigs.

use std::path::{Path, PathBuf};

use glam::Vec3;

use crate::character::{Character, LoadOptions};
use crate::error::{Error, Result, find_by_name};
use crate::geometry::Pose;
pub(crate) use crate::io::extension_of;
use crate::io::is_same_file;
use crate::rig::{FitOptions, Poser, Rig, RigFile};

pub(crate) const MANNEQUIN: &str = "builtin:mannequin";
pub(super) const ALREADY_IN_METRES: &str =
    "a built-in character is in metres already; a crowd's `scale` resizes it";
const REFERENCE: &str = "builtin:reference";
const CHARACTER_EXTENSIONS: [&str; 7] = ["glb", "gltf", "vrm", "vrma", "fbx", "xml", "mjcf"];

/// A character with its rig.
pub(crate) struct Actor {
    pub(crate) character: Character,
    pub(crate) rig: Rig,
    /// The character of `NAME_LOD1`, which a dead rig is fitted to.
    pub(super) corpse: Option<Character>,
    /// The rig's file, or what one would say of the character.
    pub(crate) file: RigFile,
}

pub(crate) fn is_built_in(name: &str) -> bool {
    name.starts_with("builtin:")
}

pub(crate) fn is_rig_file(path: &Path) -> bool {
    matches!(extension_of(path).as_str(), "rdl" | "rlx")
}

/// `NAME_LOD1.glb`, if it is beside `NAME.glb`.
fn simpler_twin(path: &Path) -> Option<PathBuf> {
    let (stem, extension) = (path.file_stem()?.to_str()?, path.extension()?.to_str()?);
    let twins = ["LOD1", "lod1"].map(|suffix| path.with_file_name(format!("{stem}_{suffix}.{extension}")));
    twins.into_iter().find(|twin| twin.is_file())
}

/// A scene's path may have been written on Windows.
pub(super) fn resolve(name: &str, folder: &Path) -> PathBuf {
    let as_written = folder.join(name);
    if as_written.exists() { as_written } else { folder.join(name.replace('\\', "/")) }
}

/// A file that has a rig of its own gives that too.
fn load_character(name: &str, folder: &Path, unit_scale: Option<f32>) -> Result<(Character, Option<Rig>)> {
    let path = resolve(name, folder);
    if path.is_file() && !CHARACTER_EXTENSIONS.contains(&extension_of(&path).as_str()) {
        return Err(Error::input(
            "is not a kind of file that throng reads: a character is .glb, .gltf, .vrm or .fbx, a rig .rdl \
             or MJCF .xml, and a scene .toml",
        )
        .in_file(path));
    }
    let (mut character, rig) = Rig::import(&path, &LoadOptions { unit_scale })?;
    for warning in &mut character.warnings {
        *warning = format!("{}: {warning}", path.display());
    }
    Ok((character, rig))
}

impl Actor {
    /// `name` is a built-in character, or the path from `folder` of a character or a rig.
    pub(crate) fn load(name: &str, folder: &Path, unit_scale: Option<f32>) -> Result<Self> {
        let path = resolve(name, folder);
        if is_rig_file(&path) {
            return Self::of_file(RigFile::open(&path)?, unit_scale).map_err(|error| error.in_file(path));
        }
        let mut actor = Self::unrigged(name, folder, unit_scale)?;
        if actor.rig.bodies.is_empty() {
            let fitted = Rig::fit(&actor.character, &FitOptions::default());
            actor.rig = fitted.map_err(|error| error.in_file(path))?;
        }
        Ok(actor)
    }

    /// A character with the rig of any other input.
    pub(crate) fn load_with_rig(
        name: &str,
        rig: &str,
        folder: &Path,
        unit_scale: Option<f32>,
    ) -> Result<Self> {
        let (own, path) = (resolve(name, folder), resolve(rig, folder));
        let file = match is_rig_file(&path) {
            true => RigFile::open(&path)?,
            false => RigFile::new(Self::load(rig, folder, None)?.rig),
        };
        let is_its_own = file.character.as_ref().is_some_and(|named| is_same_file(named, &own));
        let unit_scale = unit_scale.or(file.unit_scale.filter(|_| is_its_own));
        let actor = match is_rig_file(&own) {
            true => Self::load(name, folder, unit_scale)?,
            false => Self::unrigged(name, folder, unit_scale)?,
        };
        actor.wearing(file).map_err(|error| error.in_file(path))
    }

    /// It has no bodies, unless its input is a rig already.
    pub(crate) fn unrigged(name: &str, folder: &Path, unit_scale: Option<f32>) -> Result<Self> {
        if is_built_in(name) {
            if unit_scale.is_some() {
                return Err(Error::input(ALREADY_IN_METRES));
            }
            let actor = match find_by_name("built-in character", name, [MANNEQUIN, REFERENCE])? {
                0 => Self::new(Character::mannequin(), Rig::default()),
                _ => Self::of_rig(Rig::reference()),
            };
            return Ok(Self { file: RigFile::default().with_character(name), ..actor });
        }
        let path = resolve(name, folder);
        let (character, rig) = load_character(name, folder, unit_scale)?;
        let mut actor = Self::new(character, rig.unwrap_or_default());
        if let Some(simpler) = simpler_twin(&path) {
            let scale = Some(actor.character.unit_scale);
            let (mut corpse, _) = load_character(&simpler.to_string_lossy(), Path::new(""), scale)?;
            actor.character.warnings.append(&mut corpse.warnings);
            actor.character.inputs = corpse.inputs.clone().with(&actor.character.inputs);
            actor.corpse = Some(corpse);
        }
        (actor.file.character, actor.file.unit_scale) = (Some(path), unit_scale);
        Ok(actor)
    }

    fn of_file(file: RigFile, unit_scale: Option<f32>) -> Result<Self> {
        let Some(path) = file.character.clone() else {
            return Self::of_rig(file.rig.clone()).wearing(file);
        };
        if is_rig_file(&path) {
            return Err(Error::input(format!("its character, {}, is a rig", path.display())));
        }
        let name = path.to_string_lossy();
        if is_built_in(&name) || path.exists() {
            return Self::unrigged(&name, Path::new(""), unit_scale.or(file.unit_scale))?.wearing(file);
        }
        let mut actor = Self { file: file.clone(), ..Self::of_rig(file.rig.clone()) };
        actor.character.warnings.push(format!("{name}: no such file, so its rig has no skin and no clips"));
        actor.wearing(file)
    }

    fn wearing(mut self, mut file: RigFile) -> Result<Self> {
        self.rig = file.rig.on(&self.character)?;
        self.character.warnings.append(&mut file.warnings);
        (file.character, file.unit_scale) = (self.file.character.take(), self.file.unit_scale);
        Ok(Self { file, ..self })
    }

    fn new(character: Character, rig: Rig) -> Self {
        Self { character, rig, corpse: None, file: RigFile::default() }
    }

    pub(super) fn of_rig(rig: Rig) -> Self {
        Self::new(rig.bare_character(), rig)
    }

    /// Writes the rig in the format that the extension names, and returns what that cannot hold.
    #[cfg(feature = "cli")]
    pub(crate) fn save(&self, path: &Path) -> Result<Vec<String>> {
        if !is_rig_file(path) {
            return self.rig.export(Some(&self.character), path);
        }
        let mut file = self.file.clone();
        file.rig = self.rig.clone();
        file.save(path).map(|()| Vec::new())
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
        Ok(Poser::new(&self.rig, &self.character)?.pose(&self.character.clips[clip], time))
    }
}
