//! What a user can choose about a fit.

use crate::character::Character;
use crate::io::{Error, Result, check_range};

/// Settings for [`Rig::fit`](crate::rig::Rig::fit). The defaults suit most characters.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct FitOptions {
    /// Skin shapes a body where the body's bones hold at least this share of its weight, from 0 to 1.
    /// Lower values give longer colliders that overlap more. The default is 0.4.
    pub weight_threshold: f32,
    /// How large a bone must be to get a body, from 0 (every bone with skin) to 1 (major bones only).
    /// The default is 0.5.
    pub volume_threshold: f32,
    /// Kilograms in all. By default it follows from the volume.
    pub total_mass: Option<f32>,
    /// The names of the meshes to fit to. By default, all but carried things such as weapons.
    /// With an empty list, the capsules come from bone lengths.
    pub meshes: Option<Vec<String>>,
    /// Bones that get a body whatever their size.
    pub include: Vec<String>,
    /// Bones that get no body. Their skin counts toward the nearest body above them.
    pub exclude: Vec<String>,
}

impl Default for FitOptions {
    fn default() -> Self {
        Self {
            weight_threshold: 0.4,
            volume_threshold: 0.5,
            total_mass: None,
            meshes: None,
            include: Vec::new(),
            exclude: Vec::new(),
        }
    }
}

impl FitOptions {
    pub(super) fn validate(&self) -> Result<()> {
        check_range("weight_threshold", self.weight_threshold, 0.0..=1.0)?;
        check_range("volume_threshold", self.volume_threshold, 0.0..=1.0)?;
        self.total_mass.map_or(Ok(()), |mass| check_range("total_mass", mass, 1e-3..=1e9))
    }

    /// For each bone, whether the user asked for a body on it or for none.
    pub(super) fn wishes(&self, character: &Character) -> Result<Vec<Option<bool>>> {
        let mut wishes = vec![None; character.skeleton.bones.len()];
        for (key, names, wish) in [("include", &self.include, true), ("exclude", &self.exclude, false)] {
            for name in names {
                let bone = character.skeleton.bone_index(name).map_err(|error| error.at(key))?;
                if wishes[bone].replace(wish) == Some(!wish) {
                    return Err(Error::input(format!("bone `{name}` is both included and excluded")));
                }
            }
        }
        Ok(wishes)
    }
}
