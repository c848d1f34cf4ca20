//! Loads a character together with its rig, which is read from a file or else fitted.

use std::path::{Path, PathBuf};

use glam::Vec3;

use super::RigFile;
use crate::character::{BoneMap, Character, LoadOptions};
use crate::error::{Error, Result, find_by_name};
use crate::geometry::Pose;
use crate::io::{extension_of, is_built_in, is_same_file, resolve_path};
use crate::rig::{FitOptions, PoseSampler, Rig};

pub(crate) const MANNEQUIN: &str = "builtin:mannequin";
pub(crate) const ALREADY_IN_METRES: &str =
    "a built-in character is in metres already; a crowd's `scale` resizes it";
/// A misfit under this is rounding.
const SAME_POSE: f32 = 0.005;
const REFERENCE: &str = "builtin:reference";
pub(crate) const CHARACTER_EXTENSIONS: [&str; 9] =
    ["glb", "gltf", "vrm", "vrma", "fbx", "bvh", "xml", "mjcf", "urdf"];

/// A character with its rig.
pub(crate) struct RiggedCharacter {
    pub(crate) character: Character,
    pub(crate) rig: Rig,
    /// The character of `NAME_LOD1`, which a dead rig is fitted to.
    pub(crate) lod1: Option<Character>,
    /// The rig's file or, for a fitted rig, a new one that names the character.
    pub(crate) file: RigFile,
}

pub(crate) fn is_rig_file(path: &Path) -> bool {
    matches!(extension_of(path).as_str(), "rdl" | "rlx")
}

/// `NAME_LOD1.glb`, if it is beside `NAME.glb`.
fn lod1_path(path: &Path) -> Option<PathBuf> {
    let (stem, extension) = (path.file_stem()?.to_str()?, path.extension()?.to_str()?);
    let twins = ["LOD1", "lod1"].map(|suffix| path.with_file_name(format!("{stem}_{suffix}.{extension}")));
    twins.into_iter().find(|twin| twin.is_file())
}

/// Also returns the rig, if the file has one.
fn load_character(name: &str, folder: &Path, options: &LoadOptions) -> Result<(Character, Option<Rig>)> {
    let path = resolve_path(name, folder);
    if path.is_file() && !CHARACTER_EXTENSIONS.contains(&extension_of(&path).as_str()) {
        return Err(Error::input(
            "is not a kind of file that throng reads: a character is .glb, .gltf, .vrm, .fbx or .bvh, a rig \
             .rdl, .urdf or MJCF .xml, and a scene .toml",
        )
        .in_file(path));
    }
    let (mut character, rig) = Rig::import(&path, options)?;
    for warning in &mut character.warnings {
        *warning = format!("{}: {warning}", path.display());
    }
    Ok((character, rig))
}

impl RiggedCharacter {
    /// `name` is a built-in character, or the path from `folder` of a character or a rig.
    pub(crate) fn load(name: &str, folder: &Path, options: &LoadOptions) -> Result<Self> {
        let path = resolve_path(name, folder);
        if is_rig_file(&path) {
            return Self::of_file(RigFile::open(&path)?, options).map_err(|error| error.in_file(path));
        }
        let mut rigged = Self::unrigged(name, folder, options)?;
        if rigged.rig.bodies.is_empty() {
            let fitted = Rig::fit(&rigged.character, &FitOptions::default());
            rigged.rig = fitted.map_err(|error| error.in_file(path))?;
        }
        Ok(rigged)
    }

    /// A character with the rig of any other input.
    pub(crate) fn load_with_rig(name: &str, rig: &str, folder: &Path, options: &LoadOptions) -> Result<Self> {
        let (own, path) = (resolve_path(name, folder), resolve_path(rig, folder));
        let file = match is_rig_file(&path) {
            true => RigFile::open(&path)?,
            false => RigFile::new(Self::load(rig, folder, &LoadOptions::default())?.rig),
        };
        let is_its_own = file.character.as_ref().is_some_and(|named| is_same_file(named, &own));
        let options = if is_its_own { &file.load_options(options) } else { options };
        let rigged = match is_rig_file(&own) {
            true => Self::load(name, folder, options)?,
            false => Self::unrigged_for(&file.rig, name, folder, options)?,
        };
        rigged.with_rig_file(file).map_err(|error| error.in_file(path))
    }

    /// Loads a character without fitting it. The rig is empty unless the file has one.
    pub(crate) fn unrigged(name: &str, folder: &Path, options: &LoadOptions) -> Result<Self> {
        if is_built_in(name) {
            if options.unit_scale.is_some() {
                return Err(Error::input(ALREADY_IN_METRES));
            }
            if options.figure.is_some() {
                return Err(Error::input("a built-in character is one figure already"));
            }
            let rigged = match find_by_name("built-in character", name, [MANNEQUIN, REFERENCE])? {
                0 => Self::new(Character::mannequin(), Rig::default()),
                _ => Self::of_rig(Rig::reference()),
            };
            return Ok(Self { file: RigFile::default().with_character(name), ..rigged });
        }
        let path = resolve_path(name, folder);
        let (character, rig) = load_character(name, folder, options)?;
        let mut rigged = Self::new(character, rig.unwrap_or_default());
        if let Some(simpler) = lod1_path(&path) {
            let options = options.clone().with_unit_scale(rigged.character.unit_scale);
            let (mut lod1, _) = load_character(&simpler.to_string_lossy(), Path::new(""), &options)?;
            rigged.character.warnings.append(&mut lod1.warnings);
            rigged.character.inputs = lod1.inputs.clone().with(&rigged.character.inputs);
            rigged.lod1 = Some(lod1);
        }
        (rigged.file.character, rigged.file.unit_scale) = (Some(path), options.unit_scale);
        rigged.file.figure.clone_from(&options.figure);
        Ok(rigged)
    }

    /// The same for a stored rig. One that was fitted to the file as it was saved gets the character like that.
    pub(crate) fn unrigged_for(rig: &Rig, name: &str, folder: &Path, options: &LoadOptions) -> Result<Self> {
        let fits = |rigged: &Self| rig.misfit_with(&rigged.character, false) < SAME_POSE;
        let usual = Self::unrigged(name, folder, options);
        if usual.as_ref().is_ok_and(fits) {
            return usual;
        }
        Self::unrigged(name, folder, &LoadOptions { as_saved: true, ..options.clone() })
            .ok()
            .filter(fits)
            .map_or(usual, Ok)
    }

    /// Whether a snapshot's rig was made for this character, in this pose and place.
    pub(crate) fn is_placed_as(&self, rig: &Rig) -> bool {
        rig.misfit_with(&self.character, true) < SAME_POSE
    }

    fn of_file(file: RigFile, options: &LoadOptions) -> Result<Self> {
        let Some(path) = file.character.clone() else {
            return Self::of_rig(file.rig.clone()).with_rig_file(file);
        };
        if is_rig_file(&path) {
            return Err(Error::input(format!("its character, {}, is a rig", path.display())));
        }
        let name = path.to_string_lossy();
        if is_built_in(&name) || path.exists() {
            return Self::unrigged_for(&file.rig, &name, Path::new(""), &file.load_options(options))?
                .with_rig_file(file);
        }
        let mut rigged = Self { file: file.clone(), ..Self::of_rig(file.rig.clone()) };
        rigged.character.warnings.push(format!("{name}: no such file, so its rig has no skin and no clips"));
        rigged.with_rig_file(file)
    }

    fn with_rig_file(mut self, mut file: RigFile) -> Result<Self> {
        self.rig = file.rig.on(&self.character)?;
        self.character.warnings.append(&mut file.warnings);
        (file.character, file.unit_scale) = (self.file.character.take(), self.file.unit_scale);
        file.figure = self.file.figure.take();
        Ok(Self { file, ..self })
    }

    fn new(character: Character, rig: Rig) -> Self {
        Self { character, rig, lod1: None, file: RigFile::default() }
    }

    pub(crate) fn of_rig(rig: Rig) -> Self {
        Self::new(rig.proxy_character(), rig)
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
    pub(crate) fn add_clip_files(
        &mut self,
        names: &[String],
        folder: &Path,
        bone_map: &BoneMap,
    ) -> Result<()> {
        self.character.add_clip_files_with(names.iter().map(|name| resolve_path(name, folder)), bone_map)
    }

    /// The body on a bone or its nearest ancestor. The root body is returned only for its own bone.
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
    pub(crate) fn forward(&self) -> Vec3 {
        self.character.forward.unwrap_or(Vec3::Z)
    }

    /// The pose in model space of each body's bone at a time in a clip.
    pub(crate) fn pose(&self, clip: usize, time: f32) -> Result<Vec<Pose>> {
        Ok(PoseSampler::new(&self.rig, &self.character)?.pose(&self.character.clips[clip], time))
    }
}
