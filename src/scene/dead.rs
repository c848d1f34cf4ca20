//! `[crowd.dead]`: the simpler rig that a member swaps to when it dies.

use serde::Deserialize;

use super::document::Entry;
use super::numbers::{OneOrMore, Share};
use super::rig_keys::BodyTable;
use super::rigging::edit_bodies;
use super::tables::tables;
use crate::character::Character;
use crate::io::Result;
use crate::rig::{FitOptions, Rig};

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct DeadTable {
    volume_threshold: Option<Share>,
    bones: OneOrMore<String>,
    #[serde(deserialize_with = "tables")]
    body: Vec<BodyTable>,
}

impl DeadTable {
    /// It weighs the same as the living rig, and has no bone that that lacks.
    pub(super) fn rig(&self, character: &Character, living: &Rig, entry: &Entry<'_>) -> Result<Rig> {
        let bones = &self.bones.0;
        let has_both = self.volume_threshold.is_some() && !bones.is_empty();
        entry.refuse(has_both.then_some(("volume_threshold", "cannot be used with `bones`; give one")))?;
        for bone in bones {
            living.body_index(bone).map_err(|error| entry.key("bones", error))?;
        }
        let may_stay = |name: &String| {
            living.bodies.iter().any(|body| body.bone == *name) && (bones.is_empty() || bones.contains(name))
        };
        let names = character.skeleton.bones.iter().map(|bone| bone.name.clone());
        let options = FitOptions {
            volume_threshold: self.volume_threshold.map_or(1.0, f32::from),
            total_mass: Some(living.mass()),
            include: bones.clone(),
            exclude: names.filter(|name| !may_stay(name)).collect(),
            ..FitOptions::default()
        };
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
