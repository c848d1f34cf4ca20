//! Imports and exports rigs in other programs' formats.

use std::path::Path;

use super::warnings::Warnings;
use super::{mjcf, omi, urdf};
use crate::character::{Character, LoadOptions, is_gltf};
use crate::error::{Error, Result};
use crate::io::gltf::Gltf;
use crate::io::xml::Element;
use crate::io::{AtomicFile, Inputs, Targets, extension_of, read_text};
use crate::rig::Rig;

const ONE_FIGURE: &str = "a file with a rig of its own is one figure already";

impl Rig {
    /// Reads an MJCF model (`.xml`), URDF, or any file that [`Character::load_with`] does. There is a rig if the file has
    /// one: if it is a model, or glTF with OMI physics bodies. What could not be kept is in the character's warnings.
    pub fn import(path: impl AsRef<Path>, options: &LoadOptions) -> Result<(Character, Option<Self>)> {
        let path = path.as_ref();
        let read = || match extension_of(path).as_str() {
            "xml" | "mjcf" | "urdf" => read_model(path, options).map(|model| placed(model, options)),
            _ if !is_gltf(path) => Ok((Character::load_with(path, options)?, None)),
            _ => {
                options.validate()?;
                let gltf = Gltf::open(path)?;
                Ok(match omi::read(&gltf, path, &LoadOptions { as_saved: true, ..options.clone() })? {
                    Some(_) if options.figure.is_some() => return Err(Error::input(ONE_FIGURE)),
                    Some(model) => placed(model, options),
                    None => (Character::of_gltf(&gltf, path, options)?, None),
                })
            }
        };
        let ((character, rig), inputs) = Inputs::record(read).map_err(|error| error.in_file(path))?;
        Ok((Character { inputs, ..character }, rig))
    }

    /// Writes MJCF (`.xml`), or glTF with OMI physics (`.glb`, `.gltf`), which also has the character's skeleton,
    /// meshes and clips. Returns a warning for each thing that the format cannot hold. A file that the character
    /// was read from is refused.
    pub fn export(&self, character: Option<&Character>, path: impl AsRef<Path>) -> Result<Vec<String>> {
        let path = path.as_ref();
        character.map(|character| Targets::new([path])?.protect(&character.inputs)).transpose()?;
        let write = || match (self.validate().map(|()| extension_of(path))?.as_str(), character) {
            ("xml" | "mjcf", _) => {
                let (text, warnings) =
                    mjcf::write(self, &path.file_stem().unwrap_or_default().to_string_lossy());
                let mut file = AtomicFile::create(path)?;
                file.write(text.as_bytes())?;
                file.commit().map(|()| warnings)
            }
            ("glb" | "gltf", Some(character)) => omi::write(&self.on(character)?, character, path),
            ("glb" | "gltf", None) => omi::write(self, &self.proxy_character(), path),
            _ => Err(Error::input("a rig is saved as .rdl, or exported as .xml (MJCF), .glb or .gltf")),
        };
        write().map_err(|error| error.in_file(path))
    }
}

/// Either may be named `.xml`, so the root element decides.
fn read_model(path: &Path, options: &LoadOptions) -> Result<(Character, Rig)> {
    if options.unit_scale.is_some_and(|scale| scale != 1.0) {
        return Err(Error::input("an MJCF or URDF model is in metres already; a crowd's `scale` resizes it"));
    }
    if options.figure.is_some() {
        return Err(Error::input(ONE_FIGURE));
    }
    let (root, folder) = (Element::parse(&read_text(path)?)?, path.parent().unwrap_or(Path::new("")));
    match root.name.as_str() {
        "mujoco" => mjcf::read(&mjcf::expand_includes(root, path)?, folder, Warnings::default()),
        "robot" => urdf::read(&root, folder),
        other => {
            Err(Error::input(format!("is not MJCF or URDF: its root is <{other}>, not <mujoco> or <robot>")))
        }
    }
}

/// Stands a humanoid upright, and finds the way that it faces.
fn placed((mut character, mut rig): (Character, Rig), options: &LoadOptions) -> (Character, Option<Rig>) {
    let shaped = rig.with_proxy_mesh(&character).ok().map(std::borrow::Cow::into_owned);
    if let Some(shaped) = shaped.filter(|_| !options.as_saved) {
        let placement = character.place_like(&shaped);
        rig.bodies.iter_mut().for_each(|body| body.rest = placement * body.rest);
    }
    (character, Some(rig))
}
