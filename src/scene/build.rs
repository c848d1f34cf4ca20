//! Turns a scene's keys into a world's rigs, ragdolls and events.

use super::Scene;
use super::cast::Actor;
use super::crowd::Members;
use super::events::{self, Planned};
use super::format::Crowd;
use super::random::Dice;
use super::rigging::rig_of;
use crate::gpu::Gpu;
use crate::io::{Error, Result};
use crate::rig::Rig;
use crate::sim::{RagdollId, RigId, WorldBuilder, check_fit};

/// A scene whose characters have been loaded and rigged.
pub struct Cast<'a> {
    pub(crate) scene: &'a Scene,
    actors: Vec<Actor>,
    /// Each with its actor. Crowds that set theirs alike share one.
    rigs: Vec<(usize, Rig)>,
    /// For each crowd.
    roles: Vec<Role>,
    events: Vec<Planned>,
}

struct Role {
    rig: usize,
    clips: Vec<usize>,
}

impl<'a> Cast<'a> {
    pub(super) fn load(scene: &'a Scene) -> Result<Self> {
        let mut cast =
            Self { scene, actors: Vec::new(), rigs: Vec::new(), roles: Vec::new(), events: Vec::new() };
        for (index, crowd) in scene.file.crowd.iter().enumerate() {
            let role = cast.role(index, crowd)?;
            cast.roles.push(role);
        }
        cast.events = events::plan(&cast)?;
        Ok(cast)
    }

    fn role(&mut self, index: usize, crowd: &Crowd) -> Result<Role> {
        let entry = self.scene.document.entry("crowd", index);
        entry.refuse(crowd.fault())?;
        let is_taken = crowd.name.is_some()
            && self.scene.file.crowd[..index].iter().any(|other| other.name == crowd.name);
        entry.refuse(is_taken.then_some(("name", "an earlier crowd has this name")))?;
        let actor = self.actor(index, crowd)?;
        let Actor { character, rig: fitted } = &self.actors[actor];
        let clips = crowd.clip.0.iter().map(|name| character.clip_index(name)).collect::<Result<_>>();
        let clips = clips.map_err(|error| entry.key("clip", error))?;
        let rigged = (actor, rig_of(crowd, fitted, &entry)?);
        if let Some(preset) = &crowd.preset {
            rigged.1.variant_index(preset).map_err(|error| entry.key("preset", error))?;
        }
        let rig = self.rigs.iter().position(|other| *other == rigged).unwrap_or_else(|| {
            self.rigs.push(rigged);
            self.rigs.len() - 1
        });
        Ok(Role { rig, clips })
    }

    /// Loads a crowd's character, unless an earlier crowd has it.
    fn actor(&mut self, index: usize, crowd: &Crowd) -> Result<usize> {
        let scene = self.scene;
        let is_same = |other: &Crowd| {
            other.character() == crowd.character()
                && other.unit_scale == crowd.unit_scale
                && other.clips == crowd.clips
        };
        if let Some(earlier) = scene.file.crowd[..index].iter().position(is_same) {
            return Ok(self.rigs[self.roles[earlier].rig].0);
        }
        let (entry, folder) = (scene.document.entry("crowd", index), scene.document.folder());
        let locate =
            |error: Error| if scene.is_bare_character { error } else { entry.key("character", error) };
        let mut actor =
            Actor::load(crowd.character(), folder, crowd.unit_scale.map(f32::from)).map_err(locate)?;
        actor.add_clip_files(&crowd.clips.0, folder).map_err(|error| entry.key("clips", error))?;
        self.actors.push(actor);
        Ok(self.actors.len() - 1)
    }

    pub(super) fn actor_of(&self, crowd: usize) -> &Actor {
        &self.actors[self.rigs[self.roles[crowd].rig].0]
    }

    pub(super) fn rig_of(&self, crowd: usize) -> &Rig {
        &self.rigs[self.roles[crowd].rig].1
    }

    /// The number of the `[[event]]` that one of that world's events comes from.
    pub(crate) fn source_of_event(&self, event: usize) -> Option<usize> {
        self.events.get(event).map(|planned| planned.source.1)
    }

    /// The rig of the crowd of this number, with the crowd's settings and presets.
    pub fn rig(&self, crowd: usize) -> Option<&Rig> {
        (crowd < self.roles.len()).then(|| self.rig_of(crowd))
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

    /// Places every ragdoll, and adds the events. A scene that this GPU cannot hold is refused first.
    pub fn builder(&self, gpu: &Gpu) -> Result<WorldBuilder> {
        let (file, document) = (&self.scene.file, &self.scene.document);
        let size = |(index, crowd): (usize, &Crowd)| (self.rig_of(index), crowd.count());
        let sizes: Vec<(&Rig, u64)> = file.crowd.iter().enumerate().map(size).collect();
        check_fit(gpu, &sizes).map_err(|error| document.in_file(error))?;

        let mut builder = WorldBuilder::new(file.settings());
        let add = |(actor, rig): &(usize, Rig)| {
            builder.add_animated_rig(rig.clone(), &self.actors[*actor].character)
        };
        let rigs = self.rigs.iter().map(add).collect::<Result<Vec<RigId>>>()?;
        let mut ids: Vec<RagdollId> = Vec::new();
        for (index, (crowd, role)) in file.crowd.iter().zip(&self.roles).enumerate() {
            let members = Members {
                crowd,
                actor: self.actor_of(index),
                rig: rigs[role.rig],
                number: index as u32,
                clips: &role.clips,
                dice: Dice::new(file.seed, index),
            };
            let locate = |error: Error| document.entry("crowd", index).whole(error);
            for spawn in members.spawns().map_err(locate)? {
                ids.push(builder.spawn(spawn).map_err(locate)?);
            }
        }
        for Planned { source: (list, number), event, members } in &self.events {
            let mut event = event.clone();
            event.selection.ragdolls = (members.as_ref()).map(|members| {
                members.iter().cloned().flatten().map(|number| ids[number as usize]).collect()
            });
            builder.add_event(event).map_err(|error| document.entry(list, *number).whole(error))?;
        }
        builder.validate().map_err(|error| document.in_file(error))?;
        Ok(builder)
    }
}
