//! Finds the files that several scenes depend on, without fitting or running any.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::document::Document;
use super::scene::Scene;
use crate::character::LoadOptions;
use crate::error::Result;
use crate::io::gltf::Gltf;
use crate::io::{Inputs, Targets, extension_of, read_text};
use crate::rig::{CHARACTER_EXTENSIONS, RigFile, RiggedCharacter};

/// Fails if a target is a file that one of the scenes needs. A scene that cannot be used is given by its path.
pub(crate) fn protect_scene_inputs<'a>(
    targets: &Targets,
    scenes: impl IntoIterator<Item = std::result::Result<&'a Scene, &'a Path>>,
) -> Result<()> {
    if !targets.any_exists() {
        return Ok(());
    }
    targets.protect(&inputs_of(scenes))
}

/// The files that some scenes need.
pub(crate) fn inputs_of<'a>(
    scenes: impl IntoIterator<Item = std::result::Result<&'a Scene, &'a Path>>,
) -> Inputs {
    let mut own = Inputs::default();
    let mut named: BTreeSet<PathBuf> = BTreeSet::new();
    for scene in scenes {
        match scene {
            Ok(scene) => {
                own = own.with(&scene.inputs);
                named.extend(scene.document.paths());
            }
            Err(path) => {
                let document = read_text(path).and_then(|text| Document::parse(&text, Some(path)));
                named.extend(document.iter().flat_map(Document::paths).chain([path.to_owned()]));
            }
        }
    }
    let followed = Inputs::record(|| {
        named.iter().filter(|path| path.is_file()).for_each(|path| follow(path));
        Ok(())
    });
    own.with(&followed.unwrap_or_default().1)
}

/// Opens a file, which records those that it refers to. Errors are reported later, when its scene is run.
fn follow(path: &Path) {
    Inputs::note(path);
    let character = match extension_of(path).as_str() {
        "rdl" | "rlx" => RigFile::open(path).ok().and_then(|file| file.character),
        "png" => None,
        extension if CHARACTER_EXTENSIONS.contains(&extension) => Some(path.to_owned()),
        // A file of clips may have any name.
        _ => return drop(Gltf::open(path)),
    };
    let options = LoadOptions { as_saved: true, ..LoadOptions::default() };
    drop(character.map(|path| RiggedCharacter::unrigged(&path.to_string_lossy(), Path::new(""), &options)));
}
