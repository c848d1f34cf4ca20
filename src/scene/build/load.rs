//! Loads a scene's level and characters, makes its rigs and plans its events. It needs no GPU.

use super::cast::{Cast, Group, Template};
use super::level::level_of;
use super::rig::rig_of;
use super::{dead_rig, events};
use crate::character::{Character, LoadOptions};
use crate::error::{Result, check_range, find_by_name};
use crate::io::{Inputs, resolve_path};
use crate::rig::{Accessories, Rig, RiggedCharacter};
use crate::scene::parse::Scene;
use crate::scene::schema::CrowdTable;
use crate::sim::{
    DYING_TIMES, GROUND_TIMES, REACTION_STRENGTHS, REACTION_TIMES, WhenBlocked, check_get_up_clips,
    check_scale, longest_body,
};

impl Scene {
    /// Loads its characters and fits their rigs, which needs no GPU.
    pub fn cast(&self) -> Result<Cast<'_>> {
        Cast::load(self)
    }
}

impl<'a> Cast<'a> {
    fn load(scene: &'a Scene) -> Result<Self> {
        let (cast, inputs) = Inputs::record(|| Self::read(scene))?;
        Ok(Self { inputs: inputs.with(&scene.inputs), ..cast })
    }

    fn read(scene: &'a Scene) -> Result<Self> {
        let level = level_of(scene)?;
        let mut cast = Self {
            scene,
            characters: Vec::new(),
            templates: Vec::new(),
            groups: Vec::new(),
            events: Vec::new(),
            level,
            inputs: Inputs::default(),
        };
        for (index, crowd) in scene.file.groups.iter().enumerate() {
            let group = cast.load_group(index, crowd)?;
            cast.groups.push(group);
        }
        let can_hurt = scene.file.groups.iter().any(|group| group.health.is_some());
        for (index, shot) in scene.file.shot.iter().enumerate() {
            shot.check(can_hurt, &scene.document.entry("shot", index))?;
        }
        cast.events = events::plan(&cast)?;
        Ok(cast)
    }

    fn load_group(&mut self, index: usize, crowd: &CrowdTable) -> Result<Group> {
        let (file, entry) = (&self.scene.file, self.entry_of(index));
        let prop = file.prop_of(index);
        entry.refuse(prop.and_then(|prop| prop.conflict()).or(crowd.conflict()))?;
        let earlier = &file.groups[index - file.source_of(index).1..index];
        let is_taken = crowd.name.is_some() && earlier.iter().any(|other| other.name == crowd.name);
        let taken =
            if prop.is_some() { "an earlier prop has this name" } else { "an earlier crowd has this name" };
        entry.refuse(is_taken.then_some(("name", taken)))?;
        let can_die = crowd.health.is_some()
            || crowd.when_blocked == WhenBlocked::Die
            || file.event.iter().any(|event| event.kill);
        let is_idle = crowd.dying_time.is_some() && !can_die;
        entry.refuse(
            is_idle.then_some(("dying_time", "would be ignored: it has no `health`, and no event kills")),
        )?;
        let never_drops = crowd.accessories == Some(Accessories::Drop) && !can_die;
        entry.refuse(
            never_drops
                .then_some(("accessories", "cannot be `drop`: it has no `health`, and no event kills")),
        )?;
        for (key, value, range) in [
            ("dying_time", crowd.dying_time.map(f32::from), DYING_TIMES),
            ("reaction_strength", crowd.reaction_strength.map(f32::from), REACTION_STRENGTHS),
            ("reaction_time", crowd.reaction_time.map(f32::from), REACTION_TIMES),
            ("ground_time", crowd.ground_time.map(f32::from), GROUND_TIMES),
        ] {
            check_range("it", value.unwrap_or(*range.start()), range)
                .map_err(|error| entry.key(key, error))?;
        }
        let has_no_floor = crowd.on_level().is_some() && self.level.is_none();
        entry.refuse(has_no_floor.then_some(("on_level", "would be ignored: the scene has no [[level]]")))?;
        if let Some(prop) = prop {
            let (rig, path) = (prop.rig(&entry)?, prop.keys(&entry)?);
            self.characters.push(RiggedCharacter::of_rig(rig.clone()));
            self.templates.push(Template {
                rigged: self.characters.len() - 1,
                rig,
                dead: None,
                changed: [None, None],
                path,
            });
            return Ok(Group { template: self.templates.len() - 1, clips: Vec::new(), scale: crowd.scale.0 });
        }
        let rigged = self.load_character(index, crowd)?;
        let RiggedCharacter { character, rig: fitted, lod1, .. } = &self.characters[rigged];
        let clips = crowd.clip.0.iter().map(|name| character.clip_index(name)).collect::<Result<_>>();
        let clips = clips.map_err(|error| entry.key("clip", error))?;
        check_get_up_clips(fitted, character, &crowd.get_up_clips.0)
            .map_err(|error| entry.key("get_up_clips", error))?;
        for name in &crowd.hide.0 {
            let meshes = character.meshes.iter().map(|mesh| mesh.name.as_str());
            find_by_name("mesh", name, meshes).map_err(|error| entry.key("hide", error))?;
        }
        let scale = crowd
            .height
            .map_or(Ok(crowd.scale.0), |height| fitted.height(character).map(|own| height.0 / own))?;
        if crowd.height.is_some() {
            let checked = check_scale(scale, longest_body(fitted));
            checked.map_err(|error| entry.key("height", error.at("it is in metres")))?;
        }
        let usual = if fitted.takes_accessories { Accessories::Hold } else { Accessories::Ignore };
        let accessories = crowd.accessories.unwrap_or(usual);
        let mut dressed = fitted.clone();
        let changed =
            dress(&mut dressed, character, &crowd.hide.0, accessories).map_err(|error| entry.whole(error))?;
        let rig = rig_of(crowd, &dressed, &entry)?;
        let bare = Rig::new(rig.bodies[..fitted.bodies.len()].to_vec(), Vec::new());
        let mut dead = match (&crowd.dead, lod1) {
            (Some(dead), _) => {
                Some(dead.0.rig(lod1.as_ref().unwrap_or(character), &bare, &entry.table("dead"))?)
            }
            (None, Some(lod1)) if crowd.health.is_some() => Some(dead_rig::of_lod1(lod1, &bare, &entry)?),
            (None, _) => None,
        };
        let dress_dead = |dead: &mut Rig| {
            let (character, before) = (lod1.as_ref().unwrap_or(character), dead.clone());
            let changed = dress(dead, character, &crowd.hide.0, accessories)?;
            // Each of its bodies must have a living one to take over from.
            if dead.bodies.iter().all(|body| rig.body_index(&body.bone).is_ok()) {
                return Ok(changed);
            }
            *dead = before;
            dress(dead, character, &crowd.hide.0, Accessories::Ignore)
        };
        let changed_dead =
            dead.as_mut().map(dress_dead).transpose().map_err(|error| entry.whole(error))?.flatten();
        let template = Template { rigged, rig, dead, changed: [changed, changed_dead], path: Vec::new() };
        if let Some(preset) = &crowd.preset {
            template.rig.variant_index(preset).map_err(|error| entry.key("preset", error))?;
        }
        let rig = self.templates.iter().position(|other| *other == template).unwrap_or_else(|| {
            self.templates.push(template);
            self.templates.len() - 1
        });
        Ok(Group { template: rig, clips, scale })
    }

    /// Loads a crowd's character, unless an earlier crowd has it.
    fn load_character(&mut self, index: usize, crowd: &CrowdTable) -> Result<usize> {
        let scene = self.scene;
        let is_same = |other: &CrowdTable| {
            other.character() == crowd.character()
                && other.rig == crowd.rig
                && other.load_options() == crowd.load_options()
                && other.bone_map == crowd.bone_map
                && other.clips == crowd.clips
        };
        if let Some(earlier) = scene.file.crowd[..index].iter().position(is_same) {
            return Ok(self.templates[self.groups[earlier].template].rigged);
        }
        let (entry, folder) = (scene.document.entry("crowd", index), scene.document.folder());
        let load = |options: &LoadOptions| match crowd.character.as_ref().zip(crowd.rig.as_ref()) {
            Some((character, rig)) => RiggedCharacter::load_with_rig(character, rig, folder, options),
            None => RiggedCharacter::load(crowd.character(), folder, options),
        };
        let mut rigged = load(&crowd.load_options());
        // A snapshot goes on with its character as it then stood, which may have been as the file was saved.
        let resumed = scene.resumed.as_ref().and_then(|resumed| resumed.rigs.get(self.characters.len()));
        if let Some(rig) = resumed.filter(|rig| !rigged.as_ref().is_ok_and(|rigged| rigged.is_placed_as(rig)))
        {
            let as_saved = load(&LoadOptions { as_saved: true, ..crowd.load_options() });
            rigged = as_saved.ok().filter(|rigged| rigged.is_placed_as(rig)).map_or(rigged, Ok);
        }
        let mut rigged = rigged.map_err(|error| {
            let is_of_character = |name: &String| error.file() == Some(&resolve_path(name, folder));
            let is_of_rig = crowd.rig.is_some() && !crowd.character.as_ref().is_some_and(is_of_character);
            let key = if is_of_rig { "rig" } else { "character" };
            if scene.is_character_only { error } else { entry.key(key, error) }
        })?;
        rigged
            .add_clip_files(&crowd.clips.0, folder, &crowd.bone_map)
            .map_err(|error| entry.key("clips", error))?;
        if let Some(rig) = resumed {
            rigged.rig = rig.on(&rigged.character).map_err(|error| entry.key("character", error))?;
        }
        self.characters.push(rigged);
        Ok(self.characters.len() - 1)
    }
}

/// Hides meshes, and gives the rig the accessories of the rest. Returns the character, if that has changed it.
fn dress(
    rig: &mut Rig,
    character: &Character,
    hidden: &[String],
    accessories: Accessories,
) -> Result<Option<Character>> {
    let mut shown = character.clone();
    shown.meshes.retain(|mesh| !hidden.contains(&mesh.name));
    rig.add_accessories(&mut shown, accessories)?;
    let counts = |own: &Character| (own.meshes.len(), own.skeleton.bones.len());
    Ok((counts(&shown) != counts(character)).then_some(shown))
}
