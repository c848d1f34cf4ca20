//! A loaded scene.

use std::ops::Range;

use crate::geometry::Pose;
use crate::io::Inputs;
use crate::level::Level;
use crate::rig::{Rig, RiggedCharacter};
use crate::scene::parse::{Entry, Scene};
use crate::sim::Event;

/// A scene whose characters have been loaded and rigged.
pub struct Cast<'a> {
    pub(crate) scene: &'a Scene,
    pub(super) actors: Vec<RiggedCharacter>,
    /// Crowds that set theirs alike share one.
    pub(super) rigs: Vec<Rigged>,
    /// For each crowd, and then each prop.
    pub(super) roles: Vec<Role>,
    pub(super) events: Vec<Planned>,
    pub(super) level: Option<Level>,
    /// The scene's file, and all that were read for it.
    pub(crate) inputs: Inputs,
}

#[derive(PartialEq)]
pub(super) struct Rigged {
    pub(super) actor: usize,
    pub(super) rig: Rig,
    pub(super) dead: Option<Rig>,
    /// The names of meshes that are left out once it is fitted.
    pub(super) hidden: Vec<String>,
    /// The keys of a prop on a path.
    pub(super) path: Vec<(f32, Pose)>,
}

pub(super) struct Role {
    pub(super) rig: usize,
    pub(super) clips: Vec<usize>,
}

/// One of the world's events, before its ragdolls exist.
pub(super) struct Planned {
    /// The list that it comes from, `event`, `crowd` or `prop`, and its number there.
    pub(super) source: (&'static str, usize),
    pub(super) event: Event,
    /// The numbers of the ragdolls that it is for, unless its selection says it all.
    pub(super) members: Option<Vec<Range<u64>>>,
}

impl<'a> Cast<'a> {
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

    pub(super) fn actor_of(&self, crowd: usize) -> &RiggedCharacter {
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
                let RiggedCharacter { character, lod1, .. } = &self.actors[*actor];
                rigs.push((format!("crowd.{index}"), rig, character));
                let lod1 = lod1.as_ref().unwrap_or(character);
                rigs.extend(dead.iter().map(|dead| (format!("crowd.{index}.dead"), dead, lod1)));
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
}
