//! Turns a scene's keys into a world's rigs and ragdolls.

use super::Scene;
use super::cast::Actor;
use super::crowd::Members;
use super::format::Crowd;
use super::random::Dice;
use crate::gpu::Gpu;
use crate::io::{Error, Result};
use crate::rig::Rig;
use crate::sim::{WorldBuilder, check_fit};

/// A scene whose characters have been loaded and rigged.
pub struct Cast<'a> {
    pub(crate) scene: &'a Scene,
    actors: Vec<Actor>,
    /// For each crowd, its actor and its clip.
    roles: Vec<(usize, Option<usize>)>,
}

impl<'a> Cast<'a> {
    pub(super) fn load(scene: &'a Scene) -> Result<Self> {
        let crowds = &scene.file.crowd;
        let mut cast = Self { scene, actors: Vec::new(), roles: Vec::new() };
        for (index, crowd) in crowds.iter().enumerate() {
            if let Some((key, cause)) = crowd.fault() {
                return Err(cast.locate(index, key, Error::input(cause)));
            }
            let is_same = |other: &Crowd| {
                other.character() == crowd.character() && other.unit_scale == crowd.unit_scale
            };
            let actor = match crowds[..index].iter().position(is_same) {
                Some(earlier) => cast.roles[earlier].0,
                None => {
                    let actor = Actor::load(
                        crowd.character(),
                        scene.document.folder(),
                        crowd.unit_scale.map(|scale| scale.0),
                    );
                    let locate = |error: Error| {
                        if scene.is_bare_character { error } else { cast.locate(index, "character", error) }
                    };
                    cast.actors.push(actor.map_err(locate)?);
                    cast.actors.len() - 1
                }
            };
            let clip =
                crowd.clip.as_ref().map(|name| cast.actors[actor].character.clip_index(name)).transpose();
            cast.roles.push((actor, clip.map_err(|error| cast.locate(index, "clip", error))?));
        }
        Ok(cast)
    }

    /// What was odd in the scene and its characters' files.
    pub fn warnings(&self) -> Vec<String> {
        let has_nobody = self.scene.file.crowd.iter().all(|crowd| crowd.count() == 0);
        let of_actors = self.actors.iter().flat_map(|actor| actor.character.warnings.clone());
        let empty_file = self.scene.document.empty_file();
        let of_file =
            empty_file.map(|file| format!("{}: is empty, so every key has its default", file.display()));
        of_actors.chain(of_file).chain(has_nobody.then(|| "the scene has no ragdolls".into())).collect()
    }

    /// Places every ragdoll. A scene that this GPU cannot hold is refused first.
    pub fn builder(&self, gpu: &Gpu) -> Result<WorldBuilder> {
        let file = &self.scene.file;
        let crowds = || file.crowd.iter().zip(&self.roles);
        let sizes: Vec<(&Rig, u64)> =
            crowds().map(|(crowd, &(actor, _))| (&self.actors[actor].rig, crowd.count())).collect();
        check_fit(gpu, &sizes).map_err(|error| self.scene.document.in_file(error))?;

        let mut builder = WorldBuilder::new(file.settings());
        let rigs =
            self.actors.iter().map(|actor| builder.add_rig(actor.rig.clone())).collect::<Result<Vec<_>>>()?;
        for (index, (crowd, &(actor, clip))) in crowds().enumerate() {
            let members = Members {
                crowd,
                actor: &self.actors[actor],
                rig: rigs[actor],
                clip,
                dice: Dice::new(file.seed, index),
            };
            let spawn_all =
                |spawns: Vec<_>| spawns.into_iter().try_for_each(|spawn| builder.spawn(spawn).map(drop));
            members
                .spawns()
                .and_then(spawn_all)
                .map_err(|error| self.scene.document.locate(&format!("crowd[{index}]"), error))?;
        }
        builder.validate().map_err(|error| self.scene.document.in_file(error))?;
        Ok(builder)
    }

    fn locate(&self, crowd: usize, key: &str, error: Error) -> Error {
        self.scene.document.locate(&format!("crowd[{crowd}].{key}"), error)
    }
}
