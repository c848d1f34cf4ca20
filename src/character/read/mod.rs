//! Characters from glTF, VRM, VRM Animation, FBX and BVH files.

mod bones;
mod bvh;
mod clips;
#[cfg(feature = "fbx")]
mod fbx;
mod images;
mod markers;
mod materials;
mod meshes;
mod primitives;
mod scenery;
mod target_path;
mod vrm;

use std::path::Path;

use super::prepare::{Purpose, UNIT_SCALES};
use super::{Character, Summary};
use crate::error::{Error, Result, check_range};
use crate::io::gltf::{Document, Gltf, NodeTree};
use crate::io::{Inputs, extension_of};
use bones::Bones;
pub(super) use materials::{CLAMP_TO_EDGE, MIRRORED_REPEAT, NEAREST};
pub(super) use meshes::fix_mirrored_winding;

/// How [`Character::load_with`] reads a file.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct LoadOptions {
    /// Metres for each unit of the file. By default 1, or a guess if that gives an unlikely size.
    /// An FBX file states its unit, and this multiplies that.
    pub unit_scale: Option<f32>,
    /// The one to take from a file that has several, by the name of a mesh or of its armature.
    pub figure: Option<String>,
    /// Takes every skeleton and mesh of the file, in the pose and the place that it was saved in.
    pub as_saved: bool,
}

impl LoadOptions {
    /// The same options with [`Self::unit_scale`] set.
    #[must_use]
    pub fn with_unit_scale(mut self, unit_scale: impl Into<Option<f32>>) -> Self {
        self.unit_scale = unit_scale.into();
        self
    }

    /// The same options with [`Self::figure`] set.
    #[must_use]
    pub fn with_figure(mut self, figure: impl Into<String>) -> Self {
        self.figure = Some(figure.into());
        self
    }

    /// The same options, with these where it has none.
    pub(crate) fn or(self, unit_scale: Option<f32>, figure: Option<String>) -> Self {
        Self { unit_scale: self.unit_scale.or(unit_scale), figure: self.figure.or(figure), ..self }
    }

    pub(crate) fn validate(&self) -> Result<()> {
        self.unit_scale.map_or(Ok(()), |scale| check_range("unit_scale", scale, UNIT_SCALES))
    }
}

impl Character {
    /// Reads a `.glb`, `.gltf`, `.vrm`, `.vrma`, `.fbx` or `.bvh` file, as one character that stands at the origin.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        Self::load_with(path, &LoadOptions::default())
    }

    /// Like [`Self::load`], with options.
    pub fn load_with(path: impl AsRef<Path>, options: &LoadOptions) -> Result<Self> {
        Self::load_for(path.as_ref(), options, Purpose::Character)
    }

    pub(super) fn load_for(path: &Path, options: &LoadOptions, purpose: Purpose) -> Result<Self> {
        let (contents, inputs) = Inputs::record(|| read(path, options, purpose))?;
        let mut character = Self { inputs, ..contents.character().map_err(|error| error.in_file(path))? };
        let file = path.file_name().unwrap_or_default().display();
        character.left_out.iter_mut().for_each(|part| *part = format!("{part} in {file}"));
        Ok(character)
    }

    /// From a file that is open already.
    pub(crate) fn of_gltf(gltf: &Gltf, path: &Path, options: &LoadOptions) -> Result<Self> {
        read_gltf(gltf, path)?.prepared(options, Purpose::Character)?.character()
    }
}

impl Character {
    /// Takes proxy meshes and physics nodes from a second glTF file, which has the character's unit and rest pose.
    /// Any mesh there that is named after a bone is a proxy.
    pub fn add_proxy_file(&mut self, path: impl AsRef<Path>) -> Result<()> {
        let (gltf, inputs) = Inputs::record(|| Gltf::open(path.as_ref()))?;
        let added = markers::read_proxy_file(&gltf, self).map_err(|error| error.in_file(path))?;
        self.markers.extend(added);
        self.inputs = inputs.with(&self.inputs);
        Ok(())
    }
}

impl Summary {
    /// Describes any file that [`Character::load_with`] reads, and also one that has no skeleton.
    pub fn of_file(path: impl AsRef<Path>, options: &LoadOptions) -> Result<Self> {
        Ok(match read(path.as_ref(), options, Purpose::Listing)? {
            Contents::Character(character) => character.summary(),
            Contents::Scenery(scenery) => Self { bones: Vec::new(), ..scenery.summary() },
        })
    }
}

enum Contents {
    Character(Character),
    /// A file with no skeleton, read as if every node were a bone.
    Scenery(Character),
}

impl Contents {
    fn prepared(mut self, options: &LoadOptions, purpose: Purpose) -> Result<Self> {
        match &mut self {
            Self::Character(character) => character.prepare(options, purpose)?,
            // Only a character has a size that its unit can be guessed from.
            Self::Scenery(scenery) => scenery.convert_to_metres(options.unit_scale.or(Some(1.0)))?,
        }
        Ok(self)
    }

    fn character(self) -> Result<Character> {
        match self {
            Self::Character(character) => Ok(character),
            Self::Scenery(scenery) => Err(no_skeleton(&scenery)),
        }
    }
}

/// The other formats are told by a file's name, and glTF by its content.
pub(crate) fn is_gltf(path: &Path) -> bool {
    !matches!(extension_of(path).as_str(), "fbx" | "bvh")
}

fn read(path: &Path, options: &LoadOptions, purpose: Purpose) -> Result<Contents> {
    options.validate()?;
    let prepared = |contents: Contents| contents.prepared(options, purpose);
    let contents = match extension_of(path).as_str() {
        #[cfg(feature = "fbx")]
        "fbx" => fbx::read(path).and_then(prepared),
        #[cfg(not(feature = "fbx"))]
        "fbx" => Err(Error::input("is FBX, and this build of throng lacks the `fbx` feature")),
        "bvh" => bvh::read(path, options).map(Contents::Character),
        _ => read_gltf(&Gltf::open(path)?, path).and_then(prepared),
    };
    contents.map_err(|error| error.in_file(path))
}

fn read_gltf(gltf: &Gltf, path: &Path) -> Result<Contents> {
    let file_stem = &path.file_stem().unwrap_or_default().to_string_lossy();
    let document: &Document = &gltf.document;
    let tree = NodeTree::new(document)?;
    let humanoid = vrm::Humanoid::read(document)?;
    let mut warnings = Vec::new();
    let bones = Bones::choose(document, &tree, &humanoid, &mut warnings)?;
    let (meshes, left_out) = meshes::read(gltf, &tree, &bones, &mut warnings)?;
    let clips = clips::read(gltf, &bones, file_stem)?;
    let is_scenery = bones.skeleton.bones.is_empty() || !bones.declared && !meshes.is_empty();
    let forward = humanoid.forward;
    let nodes = markers::read(gltf, &tree, &bones, &bones.skeleton)?;
    let mut character = Character {
        skeleton: bones.skeleton,
        meshes,
        clips,
        warnings,
        forward,
        left_out,
        ..Character::default()
    };
    if !is_scenery {
        character.set_markers(nodes);
    }
    Ok(if is_scenery { Contents::Scenery(character) } else { Contents::Character(character) })
}

fn no_skeleton(scenery: &Character) -> Error {
    let count =
        |count: usize, one: &str, many: &str| format!("{count} {}", if count == 1 { one } else { many });
    let triangles = scenery.meshes.iter().map(|mesh| mesh.triangles.len()).sum();
    let holds = match (scenery.meshes.len(), scenery.clips.len()) {
        (0, _) => "no nodes".to_owned(),
        (meshes, clips) => format!(
            "{} with no skin ({}) and {}",
            count(meshes, "mesh", "meshes"),
            count(triangles, "triangle", "triangles"),
            count(clips, "clip", "clips")
        ),
    };
    Error::input(format!(
        "has no skeleton: it holds {holds}; export the character with its armature and skin"
    ))
}
