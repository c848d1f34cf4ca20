//! Gathers the rigs and ragdolls that a world starts with.

use std::sync::Arc;

use super::clips::Animation;
use super::event::Event;
use super::plan::origin;
use super::query::Shot;
use super::settings::WorldSettings;
use super::snapshot::Snapshot;
use super::spawn::{Spawn, longest_body};
use super::templates::lane_count;
use super::world::World;
use crate::character::Character;
use crate::error::{Error, Result, check_range};
use crate::geometry::Pose;
use crate::gpu::Gpu;
use crate::io::Inputs;
use crate::level::Level;
use crate::rig::Rig;

/// A rig that was added to a [`WorldBuilder`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct RigId(pub(super) u32);

impl RigId {
    /// The rig's number, in the order of adding.
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// A ragdoll of one world: its slot, and how many have had that before. It goes stale when the ragdoll is removed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct RagdollId(pub(super) u32, pub(super) u32);

impl RagdollId {
    /// Its slot, which is its row in states and pose files. Slots are in the order of the builder's calls.
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// The rigs and ragdolls of a world that is yet to be put on a GPU.
///
/// ```
/// use throng::{Gpu, GpuOptions, Spawn, WorldBuilder, WorldSettings, glam::DVec3, rig::Rig};
///
/// let mut builder = WorldBuilder::new(WorldSettings::default());
/// let rig = builder.add_rig(Rig::reference())?;
/// builder.spawn(Spawn::new(rig, DVec3::new(0.0, 1.0, 0.0)))?;
/// let mut world = builder.build(&Gpu::new(&GpuOptions::default())?)?;
/// let figures = world.run(4.0)?;
/// assert!(figures.end_height_m < 0.3);
/// # Ok::<(), throng::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct WorldBuilder {
    pub(super) settings: WorldSettings,
    pub(super) rigs: Vec<Rig>,
    /// For each rig.
    pub(super) animations: Vec<Arc<Animation>>,
    longest_bodies: Vec<f32>,
    pub(super) spawns: Vec<Spawn>,
    pub(super) levels: Vec<Level>,
    pub(super) events: Vec<Event>,
    pub(super) shots: Vec<Shot>,
    pub(super) takes_commands: bool,
    pub(super) takes_spawns: bool,
    /// The state that the world starts from, in place of its spawns'.
    pub(crate) resumes: Option<Arc<Snapshot>>,
    /// The files of its scene, which a benchmark must not write over.
    pub(crate) inputs: Inputs,
    /// Each living rig with its dead one.
    pub(super) dead_rigs: Vec<[RigId; 2]>,
}

impl WorldBuilder {
    /// An empty world.
    pub fn new(settings: WorldSettings) -> Self {
        Self {
            settings,
            rigs: Vec::new(),
            animations: Vec::new(),
            longest_bodies: Vec::new(),
            spawns: Vec::new(),
            levels: Vec::new(),
            events: Vec::new(),
            shots: Vec::new(),
            takes_commands: false,
            takes_spawns: false,
            resumes: None,
            inputs: Inputs::default(),
            dead_rigs: Vec::new(),
        }
    }

    /// The rigs so far, in the order that they were added.
    pub fn rigs(&self) -> &[Rig] {
        &self.rigs
    }

    /// The ragdolls so far, in spawn order.
    pub fn spawns(&self) -> &[Spawn] {
        &self.spawns
    }

    /// The events so far, by their numbers.
    pub fn events(&self) -> &[Event] {
        &self.events
    }

    /// Adds a rig that any number of ragdolls can share.
    pub fn add_rig(&mut self, rig: Rig) -> Result<RigId> {
        rig.validate()?;
        self.animations.push(Arc::new(Animation::at_rest(&rig)));
        self.longest_bodies.push(longest_body(&rig));
        self.rigs.push(rig);
        Ok(RigId(self.rigs.len() as u32 - 1))
    }

    /// Adds a rig whose ragdolls can play a character's clips. Each body is on the bone of its name.
    pub fn add_animated_rig(&mut self, rig: Rig, character: &Character) -> Result<RigId> {
        let animation = Animation::of(&rig, character)?;
        let id = self.add_rig(rig)?;
        self.animations[id.0 as usize] = Arc::new(animation);
        Ok(id)
    }

    /// Adds a rig whose ragdolls are kinematic: nothing moves them, and they go through `keys`, each a time in seconds
    /// and a pose from where they were spawned, by straight lines and shortest arcs. [`Spawn::play`] has their clock.
    pub fn add_moving_rig(&mut self, mut rig: Rig, keys: &[(f32, Pose)]) -> Result<RigId> {
        rig.bodies.iter_mut().for_each(|body| body.pinned = true);
        let animation = Animation::along(&rig, keys)?;
        let id = self.add_rig(rig)?;
        self.animations[id.0 as usize] = Arc::new(animation);
        Ok(id)
    }

    /// Makes the ragdolls of one rig swap to a simpler one when they die, keeping their pose, mass and momentum.
    /// Each of its bodies must be on a bone that has a body in the living rig.
    pub fn set_dead_rig(&mut self, living: RigId, dead: RigId) -> Result<()> {
        let rig =
            |id: RigId| self.rigs.get(id.0 as usize).ok_or_else(|| Error::input("a rig is of another world"));
        let (alive, simpler) = (rig(living)?, rig(dead)?);
        let in_dead_rig = |error: Error| error.at("dead rig");
        simpler
            .bodies
            .iter()
            .try_for_each(|body| alive.body_index(&body.bone).map(drop))
            .map_err(in_dead_rig)?;
        check_range("the number of its joints", simpler.joints.len(), 0..=lane_count(alive))
            .map_err(in_dead_rig)?;
        self.dead_rigs.retain(|pair| pair[0] != living);
        self.dead_rigs.push([living, dead]);
        Ok(())
    }

    /// Adds an event, and returns its number. Add the ragdolls that it is for first: its names are looked up in their rigs.
    pub fn add_event(&mut self, event: Event) -> Result<usize> {
        event.validate(self)?;
        self.events.push(event);
        Ok(self.events.len() - 1)
    }

    /// Lets [`World::apply`] be used. The kernels are then compiled for every action, which makes a step slower.
    pub fn allow_commands(&mut self) {
        self.takes_commands = true;
    }

    /// Adds static geometry. Several levels are joined into one when the world is built.
    pub fn add_level(&mut self, level: Level) {
        self.levels.push(level);
    }

    /// Adds a ragdoll.
    pub fn spawn(&mut self, spawn: Spawn) -> Result<RagdollId> {
        let id = RagdollId(self.spawns.len() as u32, 0);
        self.check_spawn(&spawn).map_err(|error| error.at(format!("ragdoll {}", id.0)))?;
        self.spawns.push(spawn);
        Ok(id)
    }

    /// Adds ragdolls that wait in the middle of the scene, and that the events so far leave alone.
    #[cfg(feature = "window")]
    pub(crate) fn add_spares(&mut self, rig: Rig, count: usize) -> Result<Vec<RagdollId>> {
        let others = 0..self.spawns.len() as u32;
        for event in self.events.iter_mut().filter(|event| event.selection.crowd.is_none()) {
            event
                .selection
                .ragdolls
                .get_or_insert_with(|| others.clone().map(|slot| RagdollId(slot, 0)).collect());
        }
        let spare =
            Spawn { waiting: true, crowd: u32::MAX - 1, ..Spawn::new(self.add_rig(rig)?, origin(self)?) };
        (0..count).map(|_| self.spawn(spare.clone())).collect()
    }

    pub(super) fn check_spawn(&self, spawn: &Spawn) -> Result<()> {
        let rig =
            self.rigs.get(spawn.rig.index()).ok_or_else(|| Error::input("its rig is of another world"))?;
        spawn.validate(rig, self.longest_bodies[spawn.rig.index()], &self.animations[spawn.rig.index()])
    }

    /// Compiles the kernels that this world needs, and uploads it.
    pub fn build(&self, gpu: &Gpu) -> Result<World> {
        self.validate()?;
        World::new(gpu, self)
    }

    /// Checks what can only be checked of the whole.
    pub(crate) fn validate(&self) -> Result<()> {
        self.settings.validate().map_err(|(_, error)| error)?;
        origin(self).map(drop)
    }
}
