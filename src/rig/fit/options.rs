//! What a user can choose about a fit.

use crate::character::Character;
use crate::error::{Error, Result, check_range};

/// The shape that is fitted to each body's skin.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum ColliderKind {
    /// The fastest to simulate.
    #[default]
    Capsule,
    /// A box along the limb.
    Box,
    /// A ball of the capsule's volume.
    Sphere,
    /// A cylinder of the capsule's volume.
    Cylinder,
    /// The convex hull of the skin.
    Hull,
}

/// Settings for [`Rig::fit`](crate::rig::Rig::fit). The defaults suit most characters.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct FitOptions {
    /// The shape of each collider.
    pub collider: ColliderKind,
    /// How far skin may lie outside a hull, in metres. By default, 0.5% of the character's size.
    pub hull_error: Option<f32>,
    /// Off, the bodies are loose and fall apart.
    pub joints: bool,
    /// Whether physics that is authored in the character's file is obeyed. It is by default.
    pub authored: bool,
    /// Skin shapes a body where the body's bones hold at least this share of its weight, from 0 to 1.
    /// The two bodies that hold most of it count as the whole.
    /// Lower values give longer colliders that overlap more. The default is 0.4.
    pub weight_threshold: f32,
    /// How large a bone must be to get a body, from 0 (every bone with skin) to 1 (major bones only).
    /// The default is 0.5.
    pub volume_threshold: f32,
    /// Kilograms in all. By default a humanoid weighs what a person of its height and build does.
    pub total_mass: Option<f32>,
    /// In kg/m³, to have the mass follow from the volume alone. Creatures that are not humanoid have 900 by default.
    pub density: Option<f32>,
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
            collider: ColliderKind::Capsule,
            hull_error: None,
            joints: true,
            authored: true,
            weight_threshold: 0.4,
            volume_threshold: 0.5,
            total_mass: None,
            density: None,
            meshes: None,
            include: Vec::new(),
            exclude: Vec::new(),
        }
    }
}

impl FitOptions {
    /// The same options, with a body on these bones of a character and on no others.
    #[must_use]
    pub fn with_only(self, character: &Character, bones: &[impl AsRef<str>]) -> Self {
        let include: Vec<String> = bones.iter().map(|bone| bone.as_ref().to_owned()).collect();
        let others = character.skeleton.bones.iter().filter(|bone| !include.contains(&bone.name));
        Self { exclude: others.map(|bone| bone.name.clone()).collect(), include, ..self }
    }

    pub(super) fn validate(&self) -> Result<()> {
        self.hull_error.map_or(Ok(()), |error| check_range("hull_error", error, 0.0..=20.0))?;
        check_range("weight_threshold", self.weight_threshold, 0.0..=1.0)?;
        check_range("volume_threshold", self.volume_threshold, 0.0..=1.0)?;
        self.density.map_or(Ok(()), |density| check_range("density", density, 1e-3..=1e6))?;
        if self.density.is_some() && self.total_mass.is_some() {
            return Err(Error::input("there is both a density and a total mass; give one"));
        }
        self.total_mass.map_or(Ok(()), |mass| check_range("total_mass", mass, 1e-3..=1e9))
    }

    /// For each bone, whether the user forces a body on or off.
    pub(super) fn overrides(&self, character: &Character) -> Result<Vec<Option<bool>>> {
        let mut overrides = vec![None; character.skeleton.bones.len()];
        for (key, names, forced) in [("include", &self.include, true), ("exclude", &self.exclude, false)] {
            for name in names {
                let bone = character.skeleton.bone_index(name).map_err(|error| error.at(key))?;
                if overrides[bone].replace(forced) == Some(!forced) {
                    return Err(Error::input(format!("bone `{name}` is both included and excluded")));
                }
            }
        }
        Ok(overrides)
    }
}
