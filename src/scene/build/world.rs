//! Puts a loaded scene into a [`WorldBuilder`].

use super::buried::refuse_buried;
use super::cast::{Cast, PlannedEvent, Template};
use super::floor::Floor;
use super::random::Rng;
use super::spawns::Spawner;
use crate::error::{Error, Result};
use crate::gpu::Gpu;
use crate::rig::Rig;
use crate::scene::parse::Scene;
use crate::scene::schema::CrowdTable;
use crate::sim::{RagdollId, RigId, Spawn, World, WorldBuilder, WorldSettings, check_fit};

impl Scene {
    /// Loads its characters and puts its world on a GPU.
    pub fn build(&self, gpu: &Gpu) -> Result<World> {
        self.cast()?.builder(gpu)?.build(gpu)
    }
}

impl Cast<'_> {
    /// The scene's, with a preset's substeps raised for the smallest of its crowds.
    fn settings(&self) -> WorldSettings {
        let (file, mut settings) = (&self.scene.file, self.scene.file.settings());
        let size = |(index, crowd): (usize, &CrowdTable)| {
            let rig = self.rig_of(index);
            (crowd.count() > 0 && !rig.joints.is_empty()).then(|| rig.size() * self.groups[index].scale)
        };
        let smallest = file.crowd.iter().enumerate().filter_map(size).reduce(f32::min);
        if let Some(size) = smallest.filter(|_| file.solver.substeps.is_none()) {
            settings.solver = settings.solver.for_size(size);
        }
        settings
    }

    /// Places every ragdoll, and adds the level, events and shots. A scene that this GPU cannot hold is refused first.
    /// So is one with a member that would start inside something solid.
    pub fn builder(&self, gpu: &Gpu) -> Result<WorldBuilder> {
        let (file, document) = (&self.scene.file, &self.scene.document);
        let size = |(index, crowd): (usize, &CrowdTable)| (self.rig_of(index), crowd.count());
        let sizes: Vec<(&Rig, u64)> = file.groups.iter().enumerate().map(size).collect();
        check_fit(gpu, &sizes).map_err(|error| document.in_file(error))?;

        let is_run = self.members_to_run()?;
        let mut builder = WorldBuilder::new(self.settings());
        builder.resumes = self.scene.resumed.as_ref().map(|resumed| resumed.snapshot.clone());
        builder.inputs = self.inputs.clone();
        self.level.iter().for_each(|level| builder.add_level(level.clone()));
        let mut rigs: Vec<RigId> = Vec::new();
        let (mut ids, mut starts): (Vec<RagdollId>, Vec<Spawn>) = Default::default();
        for (index, group) in self.groups.iter().enumerate() {
            let locate = |error: Error| self.entry_of(index).whole(error);
            if group.template == rigs.len() {
                rigs.push(self.add_rig(&self.templates[group.template], &mut builder).map_err(locate)?);
            }
            let spawns = self.spawner(index, rigs[group.template]).spawns().map_err(locate)?;
            self.check_way_to_route(index, &spawns)?;
            for spawn in spawns {
                let is_spare = !is_run(ids.len() as u64);
                ids.push(builder.spawn(Spawn { is_spare, ..spawn.clone() }).map_err(locate)?);
                starts.push(spawn);
            }
        }
        for PlannedEvent { source: (list, number), event, members } in &self.events {
            let mut event = event.clone();
            event.selection.ragdolls = (members.as_ref()).map(|members| {
                members.iter().cloned().flatten().map(|number| ids[number as usize]).collect()
            });
            builder.add_event(event).map_err(|error| document.entry(list, *number).whole(error))?;
        }
        for (index, table) in file.shot.iter().enumerate() {
            let entry = document.entry("shot", index);
            for shot in table.shots(&ids, Rng::of_table(file.seed, ("shot", index)), &entry)? {
                builder.add_shot(shot).map_err(|error| entry.whole(error))?;
            }
        }
        self.is_poked().then(|| builder.allow_pokes(self.bulk())).transpose()?;
        builder.validate().map_err(|error| document.in_file(error))?;
        if !self.scene.is_recorded {
            refuse_buried(self, &starts)?;
        }
        Ok(builder)
    }

    pub(super) fn spawner(&self, index: usize, rig_id: RigId) -> Spawner<'_> {
        let (file, group) = (&self.scene.file, &self.groups[index]);
        let crowd = &file.groups[index];
        let has_ground = file.settings().ground;
        Spawner {
            crowd,
            rigged: self.character_of(index),
            prop: file.prop_of(index),
            rig: self.rig_of(index),
            rig_id,
            floor: self.level.as_ref().zip(crowd.on_level()).map(|(level, keys)| Floor {
                level,
                has_ground,
                keys,
            }),
            number: index as u32,
            clips: &group.clips,
            scale: group.scale,
            rng: Rng::of_table(file.seed, file.source_of(index)),
        }
    }

    fn add_rig(&self, template: &Template, builder: &mut WorldBuilder) -> Result<RigId> {
        if !template.path.is_empty() {
            return builder.add_moving_rig(template.rig.clone(), &template.path);
        }
        let [character, lod1] = self.characters_of(template);
        let living = builder.add_animated_rig(template.rig.clone(), character)?;
        if let Some(dead) = &template.dead {
            let dead = builder.add_animated_rig(dead.clone(), lod1)?;
            builder.set_dead_rig(living, dead)?;
        }
        Ok(living)
    }
}
