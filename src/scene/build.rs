//! Turns a scene's keys into a world's level, rigs, ragdolls, events and shots.

use std::borrow::Cow;

use super::buried::refuse_buried;
use super::cast::{Actor, resolve};
use super::crowd::Members;
use super::document::Entry;
use super::events::{self, Planned};
use super::format::Crowd;
use super::level::{Floor, level_of};
use super::random::Dice;
use super::rigging::rig_of;
use super::{Scene, dead};
use crate::character::Character;
use crate::error::{Error, Result, find_by_name};
use crate::geometry::Pose;
use crate::gpu::Gpu;
use crate::io::Inputs;
use crate::level::Level;
use crate::rig::Rig;
use crate::sim::{RagdollId, RigId, Spawn, WorldBuilder, check_fit};

/// A scene whose characters have been loaded and rigged.
pub struct Cast<'a> {
    pub(crate) scene: &'a Scene,
    actors: Vec<Actor>,
    /// Crowds that set theirs alike share one.
    rigs: Vec<Rigged>,
    /// For each crowd, and then each prop.
    roles: Vec<Role>,
    pub(super) events: Vec<Planned>,
    pub(super) level: Option<Level>,
    /// The scene's file, and all that were read for it.
    pub(crate) inputs: Inputs,
}

#[derive(PartialEq)]
struct Rigged {
    actor: usize,
    rig: Rig,
    dead: Option<Rig>,
    /// The names of meshes that are left out once it is fitted.
    hidden: Vec<String>,
    /// The keys of a prop on a path.
    path: Vec<(f32, Pose)>,
}

struct Role {
    rig: usize,
    clips: Vec<usize>,
}

impl<'a> Cast<'a> {
    pub(super) fn load(scene: &'a Scene) -> Result<Self> {
        let (cast, inputs) = Inputs::record(|| Self::read(scene))?;
        Ok(Self { inputs: inputs.with(&scene.inputs), ..cast })
    }

    fn read(scene: &'a Scene) -> Result<Self> {
        let level = level_of(scene)?;
        let mut cast = Self {
            scene,
            actors: Vec::new(),
            rigs: Vec::new(),
            roles: Vec::new(),
            events: Vec::new(),
            level,
            inputs: Inputs::default(),
        };
        for (index, crowd) in scene.file.groups.iter().enumerate() {
            let role = cast.role(index, crowd)?;
            cast.roles.push(role);
        }
        let can_hurt = scene.file.groups.iter().any(|group| group.health.is_some());
        for (index, shot) in scene.file.shot.iter().enumerate() {
            shot.check(can_hurt, &scene.document.entry("shot", index))?;
        }
        cast.events = events::plan(&cast)?;
        Ok(cast)
    }

    fn role(&mut self, index: usize, crowd: &Crowd) -> Result<Role> {
        let (file, entry) = (&self.scene.file, self.entry_of(index));
        let prop = file.prop_of(index);
        entry.refuse(prop.and_then(|prop| prop.fault()).or(crowd.fault()))?;
        let earlier = &file.groups[index - file.source_of(index).1..index];
        let is_taken = crowd.name.is_some() && earlier.iter().any(|other| other.name == crowd.name);
        let taken =
            if prop.is_some() { "an earlier prop has this name" } else { "an earlier crowd has this name" };
        entry.refuse(is_taken.then_some(("name", taken)))?;
        let has_no_floor = crowd.on_level().is_some() && self.level.is_none();
        entry.refuse(has_no_floor.then_some(("on_level", "would be ignored: the scene has no [[level]]")))?;
        if let Some(prop) = prop {
            let (rig, path) = (prop.rig(&entry)?, prop.keys(&entry)?);
            self.actors.push(Actor::of_rig(rig.clone()));
            self.rigs.push(Rigged {
                actor: self.actors.len() - 1,
                rig,
                dead: None,
                hidden: Vec::new(),
                path,
            });
            return Ok(Role { rig: self.rigs.len() - 1, clips: Vec::new() });
        }
        let actor = self.actor(index, crowd)?;
        let Actor { character, rig: fitted, corpse, .. } = &self.actors[actor];
        let clips = crowd.clip.0.iter().map(|name| character.clip_index(name)).collect::<Result<_>>();
        let clips = clips.map_err(|error| entry.key("clip", error))?;
        let rig = rig_of(crowd, fitted, &entry)?;
        let dead = match (&crowd.dead, corpse) {
            (Some(dead), _) => {
                Some(dead.0.rig(corpse.as_ref().unwrap_or(character), &rig, &entry.table("dead"))?)
            }
            (None, Some(corpse)) if crowd.health.is_some() => Some(dead::of_corpse(corpse, &rig, &entry)?),
            (None, _) => None,
        };
        for name in &crowd.hide.0 {
            let meshes = self.actors[actor].character.meshes.iter().map(|mesh| mesh.name.as_str());
            find_by_name("mesh", name, meshes).map_err(|error| entry.key("hide", error))?;
        }
        let rigged = Rigged { actor, rig, dead, hidden: crowd.hide.0.clone(), path: Vec::new() };
        if let Some(preset) = &crowd.preset {
            rigged.rig.variant_index(preset).map_err(|error| entry.key("preset", error))?;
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
                && other.rig == crowd.rig
                && other.unit_scale == crowd.unit_scale
                && other.clips == crowd.clips
        };
        if let Some(earlier) = scene.file.crowd[..index].iter().position(is_same) {
            return Ok(self.rigs[self.roles[earlier].rig].actor);
        }
        let (entry, folder) = (scene.document.entry("crowd", index), scene.document.folder());
        let unit_scale = crowd.unit_scale.map(f32::from);
        let actor = match crowd.character.as_ref().zip(crowd.rig.as_ref()) {
            Some((character, rig)) => Actor::load_with_rig(character, rig, folder, unit_scale),
            None => Actor::load(crowd.character(), folder, unit_scale),
        };
        let mut actor = actor.map_err(|error| {
            let is_of_character = |name: &String| error.file() == Some(&resolve(name, folder));
            let is_of_rig = crowd.rig.is_some() && !crowd.character.as_ref().is_some_and(is_of_character);
            let key = if is_of_rig { "rig" } else { "character" };
            if scene.is_bare_character { error } else { entry.key(key, error) }
        })?;
        actor.add_clip_files(&crowd.clips.0, folder).map_err(|error| entry.key("clips", error))?;
        if let Some(rig) = scene.resumed.as_ref().and_then(|resumed| resumed.rigs.get(self.actors.len())) {
            actor.rig = rig.on(&actor.character).map_err(|error| entry.key("character", error))?;
        }
        self.actors.push(actor);
        Ok(self.actors.len() - 1)
    }

    /// The table of a crowd or prop.
    pub(super) fn entry_of(&self, group: usize) -> Entry<'a> {
        let (list, number) = self.scene.file.source_of(group);
        self.scene.document.entry(list, number)
    }

    /// The rig of each character, in the order of loading and before any crowd has changed it.
    pub(super) fn characters_rigs(&self) -> impl Iterator<Item = &Rig> {
        let of_crowds =
            self.roles[..self.scene.file.crowd.len()].iter().map(|role| self.rigs[role.rig].actor + 1);
        self.actors[..of_crowds.max().unwrap_or(0)].iter().map(|actor| &actor.rig)
    }

    pub(super) fn actor_of(&self, crowd: usize) -> &Actor {
        &self.actors[self.rigs[self.roles[crowd].rig].actor]
    }

    pub(super) fn rig_of(&self, crowd: usize) -> &Rig {
        &self.rigs[self.roles[crowd].rig].rig
    }

    /// The keys of a prop on a path; none for anything else.
    pub(super) fn path_of(&self, crowd: usize) -> &[(f32, Pose)] {
        &self.rigs[self.roles[crowd].rig].path
    }

    /// The number of the `[[event]]` that one of that world's events comes from.
    pub(crate) fn source_of_event(&self, event: usize) -> Option<usize> {
        self.events.get(event).filter(|planned| planned.source.0 == "event").map(|planned| planned.source.1)
    }

    /// The rig of the crowd of this number, with the crowd's settings and presets. Props are numbered after the crowds.
    pub fn rig(&self, crowd: usize) -> Option<&Rig> {
        (crowd < self.roles.len()).then(|| self.rig_of(crowd))
    }

    /// Each different rig of its crowds, living or dead, with where it first comes and its character.
    #[cfg(feature = "cli")]
    pub(crate) fn crowd_rigs(&self) -> Vec<(String, &Rig, &crate::character::Character)> {
        let mut rigs = Vec::new();
        for (index, role) in self.roles[..self.scene.file.crowd.len()].iter().enumerate() {
            if self.roles[..index].iter().all(|earlier| earlier.rig != role.rig) {
                let Rigged { actor, rig, dead, .. } = &self.rigs[role.rig];
                let Actor { character, corpse, .. } = &self.actors[*actor];
                rigs.push((format!("crowd.{index}"), rig, character));
                let corpse = corpse.as_ref().unwrap_or(character);
                rigs.extend(dead.iter().map(|dead| (format!("crowd.{index}.dead"), dead, corpse)));
            }
        }
        rigs
    }

    /// What was odd in the scene and its characters' files.
    pub fn warnings(&self) -> Vec<String> {
        let has_nobody = self.scene.file.groups.iter().all(|crowd| crowd.count() == 0);
        let of_actors = self.actors.iter().flat_map(|actor| actor.character.warnings.clone());
        let empty_file = self.scene.empty_file();
        let of_file =
            empty_file.map(|file| format!("{}: is empty, so every key has its default", file.display()));
        of_actors.chain(of_file).chain(has_nobody.then(|| "the scene has no ragdolls".into())).collect()
    }

    /// Places every ragdoll, and adds the level, events and shots. A scene that this GPU cannot hold is refused first.
    /// So is one with a member that would start inside something solid.
    pub fn builder(&self, gpu: &Gpu) -> Result<WorldBuilder> {
        let (file, document) = (&self.scene.file, &self.scene.document);
        let size = |(index, crowd): (usize, &Crowd)| (self.rig_of(index), crowd.count());
        let sizes: Vec<(&Rig, u64)> = file.groups.iter().enumerate().map(size).collect();
        check_fit(gpu, &sizes).map_err(|error| document.in_file(error))?;

        let mut builder = WorldBuilder::new(file.settings());
        builder.resumes = self.scene.resumed.as_ref().map(|resumed| resumed.snapshot.clone());
        builder.inputs = self.inputs.clone();
        self.level.iter().for_each(|level| builder.add_level(level.clone()));
        let mut rigs: Vec<RigId> = Vec::new();
        let (mut ids, mut starts): (Vec<RagdollId>, Vec<Spawn>) = Default::default();
        for (index, (crowd, role)) in file.groups.iter().zip(&self.roles).enumerate() {
            let locate = |error: Error| self.entry_of(index).whole(error);
            if role.rig == rigs.len() {
                rigs.push(self.add_rig(&self.rigs[role.rig], &mut builder).map_err(locate)?);
            }
            let has_ground = file.settings().ground;
            let members = Members {
                crowd,
                actor: self.actor_of(index),
                prop: file.prop_of(index),
                rig: self.rig_of(index),
                rig_id: rigs[role.rig],
                floor: self.level.as_ref().zip(crowd.on_level()).map(|(level, keys)| Floor {
                    level,
                    has_ground,
                    keys,
                }),
                number: index as u32,
                clips: &role.clips,
                dice: Dice::of_table(file.seed, file.source_of(index)),
            };
            for spawn in members.spawns().map_err(locate)? {
                ids.push(builder.spawn(spawn.clone()).map_err(locate)?);
                starts.push(spawn);
            }
        }
        for Planned { source: (list, number), event, members } in &self.events {
            let mut event = event.clone();
            event.selection.ragdolls = (members.as_ref()).map(|members| {
                members.iter().cloned().flatten().map(|number| ids[number as usize]).collect()
            });
            builder.add_event(event).map_err(|error| document.entry(list, *number).whole(error))?;
        }
        for (index, table) in file.shot.iter().enumerate() {
            let entry = document.entry("shot", index);
            for shot in table.shots(&ids, Dice::of_table(file.seed, ("shot", index)), &entry)? {
                builder.add_shot(shot).map_err(|error| entry.whole(error))?;
            }
        }
        builder.validate().map_err(|error| document.in_file(error))?;
        if !self.scene.is_recorded {
            refuse_buried(self, &starts)?;
        }
        Ok(builder)
    }

    fn add_rig(
        &self,
        Rigged { actor, rig, dead, hidden, path }: &Rigged,
        builder: &mut WorldBuilder,
    ) -> Result<RigId> {
        if !path.is_empty() {
            return builder.add_moving_rig(rig.clone(), path);
        }
        let Actor { character, corpse, .. } = &self.actors[*actor];
        let mut add = |rig: &Rig, character: &Character| {
            let mut shown = Cow::Borrowed(character);
            if !hidden.is_empty() {
                shown.to_mut().meshes.retain(|mesh| !hidden.contains(&mesh.name));
            }
            builder.add_animated_rig(rig.clone(), &shown)
        };
        let living = add(rig, character)?;
        if let Some(dead) = dead {
            let dead = add(dead, corpse.as_ref().unwrap_or(character))?;
            builder.set_dead_rig(living, dead)?;
        }
        Ok(living)
    }
}
