//! `[crowd.dead]`: the simpler rig that a member swaps to when it dies.

use super::rig::edit_bodies;
use crate::character::Character;
use crate::error::Result;
use crate::rig::{FitOptions, Rig};
use crate::scene::parse::Entry;
use crate::scene::schema::DeadTable;

/// Fits the rig of a `NAME_LOD1` file, for a crowd with no `dead` table. That skeleton is already simplified.
pub(super) fn of_lod1(lod1: &Character, living: &Rig, crowd: &Entry<'_>) -> Result<Rig> {
    let fitted = Rig::fit(lod1, &options(lod1, living, &[], FitOptions::default().volume_threshold));
    fitted.map_err(|error| crowd.key("character", error.at("its LOD1 file")))
}

/// The dead rig has the living rig's mass, and only bones that the living rig has. Empty `bones` allows all of those.
fn options(character: &Character, living: &Rig, bones: &[String], volume_threshold: f32) -> FitOptions {
    let may_stay = |name: &String| {
        living.bodies.iter().any(|body| body.bone == *name) && (bones.is_empty() || bones.contains(name))
    };
    let names = character.skeleton.bones.iter().map(|bone| bone.name.clone());
    FitOptions {
        volume_threshold,
        total_mass: Some(living.mass()),
        include: bones.to_vec(),
        exclude: names.filter(|name| !may_stay(name)).collect(),
        ..FitOptions::default()
    }
}

impl DeadTable {
    pub(super) fn rig(&self, character: &Character, living: &Rig, entry: &Entry<'_>) -> Result<Rig> {
        let bones = &self.bones.0;
        let has_both = self.volume_threshold.is_some() && !bones.is_empty();
        entry.refuse(has_both.then_some(("volume_threshold", "cannot be used with `bones`; give one")))?;
        for bone in bones {
            living.body_index(bone).map_err(|error| entry.key("bones", error))?;
        }
        let options = options(character, living, bones, self.volume_threshold.map_or(1.0, f32::from));
        let fitted = Rig::fit(character, &options).map_err(|error| entry.whole(error))?;
        let mut rig = fitted.clone();
        for (index, table) in self.body.iter().enumerate() {
            let entry = entry.entry("body", index);
            entry.refuse(
                table.preset.as_ref().map(|_| ("preset", "would be ignored: a dead rig has no presets")),
            )?;
            edit_bodies(table, &fitted, &mut rig, &entry)?;
        }
        Ok(rig)
    }
}
