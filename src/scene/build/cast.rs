//! A loaded scene.

use std::collections::BTreeSet;
use std::ops::Range;

use crate::character::Character;
use crate::geometry::Pose;
use crate::io::Inputs;
use crate::level::Level;
use crate::rig::{Rig, RiggedCharacter};
use crate::scene::parse::{Entry, Scene};
use crate::sim::Event;

/// A scene whose characters have been loaded and rigged.
pub struct Cast<'a> {
    pub(crate) scene: &'a Scene,
    pub(super) characters: Vec<RiggedCharacter>,
    /// Crowds with identical rigs share one.
    pub(super) templates: Vec<Template>,
    /// For each crowd, and then each prop.
    pub(super) groups: Vec<Group>,
    pub(super) events: Vec<PlannedEvent>,
    pub(super) level: Option<Level>,
    /// The scene's file, and all that were read for it.
    pub(crate) inputs: Inputs,
}

#[derive(PartialEq)]
pub(super) struct Template {
    pub(super) rigged: usize,
    pub(super) rig: Rig,
    pub(super) dead: Option<Rig>,
    /// The characters of those two rigs, where hidden meshes or accessories have changed them.
    pub(super) changed: [Option<Character>; 2],
    /// The keys of a prop on a path.
    pub(super) path: Vec<(f32, Pose)>,
}

pub(super) struct Group {
    pub(super) template: usize,
    pub(super) clips: Vec<usize>,
    /// From its `scale` or its `height`.
    pub(super) scale: f32,
}

/// One of the world's events, before its ragdolls exist.
pub(super) struct PlannedEvent {
    /// The list that it comes from, `event`, `crowd` or `prop`, and its number there.
    pub(super) source: (&'static str, usize),
    pub(super) event: Event,
    /// The ragdolls that it targets, if `event.selection` alone cannot express them.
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
        let of_crowds = self.groups[..self.scene.file.crowd.len()]
            .iter()
            .map(|group| self.templates[group.template].rigged + 1);
        self.characters[..of_crowds.max().unwrap_or(0)].iter().map(|rigged| &rigged.rig)
    }

    pub(super) fn character_of(&self, crowd: usize) -> &RiggedCharacter {
        &self.characters[self.template_of(crowd).rigged]
    }

    /// Those of its living and its dead rig.
    pub(super) fn characters_of<'b>(&'b self, template: &'b Template) -> [&'b Character; 2] {
        let (RiggedCharacter { character, lod1, .. }, [living, dead]) =
            (&self.characters[template.rigged], &template.changed);
        [living.as_ref().unwrap_or(character), dead.as_ref().or(lod1.as_ref()).unwrap_or(character)]
    }

    pub(super) fn template_of(&self, crowd: usize) -> &Template {
        &self.templates[self.groups[crowd].template]
    }

    pub(super) fn rig_of(&self, crowd: usize) -> &Rig {
        &self.template_of(crowd).rig
    }

    /// The keys of a prop on a path; none for anything else.
    pub(super) fn path_of(&self, crowd: usize) -> &[(f32, Pose)] {
        &self.template_of(crowd).path
    }

    /// The number of the `[[event]]` that one of that world's events comes from.
    pub(crate) fn source_of_event(&self, event: usize) -> Option<usize> {
        self.events.get(event).filter(|planned| planned.source.0 == "event").map(|planned| planned.source.1)
    }

    /// The rig of the crowd of this number, with the crowd's settings and presets. Props are numbered after the crowds.
    pub fn rig(&self, crowd: usize) -> Option<&Rig> {
        (crowd < self.groups.len()).then(|| self.rig_of(crowd))
    }

    /// Each distinct rig of its crowds, living or dead, with the key of its first use, its character, and the number of
    /// its bodies that are not accessories.
    #[cfg(feature = "cli")]
    pub(crate) fn crowd_rigs(&self) -> Vec<(String, &Rig, &Character, usize)> {
        let mut rigs = Vec::new();
        for (index, group) in self.groups[..self.scene.file.crowd.len()].iter().enumerate() {
            if self.groups[..index].iter().all(|earlier| earlier.template != group.template) {
                let template = &self.templates[group.template];
                let [character, lod1] = self.characters_of(template);
                let fitted = &self.characters[template.rigged].rig;
                let own = |rig: &Rig| {
                    rig.bodies.iter().take_while(|body| fitted.body_on(&body.bone).is_some()).count()
                };
                rigs.push((format!("crowd.{index}"), &template.rig, character, own(&template.rig)));
                rigs.extend(
                    template.dead.iter().map(|dead| (format!("crowd.{index}.dead"), dead, lod1, own(dead))),
                );
            }
        }
        rigs
    }

    /// What was odd in the scene, and in the files of its characters and level.
    pub fn warnings(&self) -> Vec<String> {
        let has_nobody = self.scene.file.groups.iter().all(|crowd| crowd.count() == 0);
        let of_characters = self.characters.iter().flat_map(|rigged| rigged.character.warnings.clone());
        let empty_file = self.scene.empty_file();
        let of_file =
            empty_file.map(|file| format!("{}: is empty, so every key has its default", file.display()));
        let pieces = self.level.iter().flat_map(Level::pieces);
        let of_level: BTreeSet<String> = pieces.flat_map(|piece| piece.warnings()).cloned().collect();
        of_characters
            .chain(of_level)
            .chain(of_file)
            .chain(has_nobody.then(|| "the scene has no ragdolls".into()))
            .collect()
    }
}
