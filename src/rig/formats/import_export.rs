//! Imports and exports rigs in other programs' formats.

use std::path::Path;

use super::{mjcf, omi};
use crate::character::{Character, LoadOptions, is_fbx};
use crate::error::{Error, Result};
use crate::io::gltf::Gltf;
use crate::io::{AtomicFile, Inputs, Targets, extension_of};
use crate::rig::Rig;

impl Rig {
    /// Reads an MJCF model (`.xml`) or any file that [`Character::load_with`] does. There is a rig if the file has
    /// one: if it is MJCF, or glTF with OMI physics bodies. What could not be kept is in the character's warnings.
    pub fn import(path: impl AsRef<Path>, options: &LoadOptions) -> Result<(Character, Option<Self>)> {
        let path = path.as_ref();
        let read = || match extension_of(path).as_str() {
            "xml" | "mjcf" if options.unit_scale.is_some_and(|scale| scale != 1.0) => {
                Err(Error::input("an MJCF model is in metres already; a crowd's `scale` resizes it"))
            }
            "xml" | "mjcf" => mjcf::read(path).map(|(character, rig)| (character, Some(rig))),
            _ if is_fbx(path) => Ok((Character::load_with(path, options)?, None)),
            _ => {
                options.validate()?;
                let gltf = Gltf::open(path)?;
                Ok(match omi::read(&gltf, path, options)? {
                    Some((character, rig)) => (character, Some(rig)),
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
