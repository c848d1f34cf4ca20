//! Gathers the rigs and ragdolls that a world starts with.

use std::sync::Arc;

use glam::DVec3;

use super::World;
use crate::character::Character;
use crate::error::{Error, Result, check_range};
use crate::geometry::Pose;
use crate::gpu::Gpu;
use crate::io::Inputs;
use crate::level::Level;
use crate::rig::Rig;
use crate::sim::definition::{
    Action, Animation, Capability, Definition, Event, RagdollId, RigId, Shot, Spawn, WorldSettings,
    check_route, longest_body,
};
use crate::sim::layout::{BODY_INDEX_BITS, LOG_RIG_SHIFT};
use crate::sim::pack::Plan;
use crate::sim::pack::lane_count;
use crate::sim::snapshot::Snapshot;
use crate::sim::step::substep_shaders;

/// An entry of the log has 24 bits for its shot.
pub(crate) const MAX_SHOTS: usize = 1 << (u32::BITS - LOG_RIG_SHIFT);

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
    pub(super) definition: Definition,
    /// For each rig.
    longest_bodies: Vec<f32>,
    /// The state that the world starts from, in place of its spawns'.
    pub(crate) resumes: Option<Arc<Snapshot>>,
    /// The files of its scene, which a benchmark must not write over.
    pub(crate) inputs: Inputs,
}

impl WorldBuilder {
    /// An empty world.
    pub fn new(settings: WorldSettings) -> Self {
        let definition = Definition { settings, ..Definition::default() };
        Self { definition, longest_bodies: Vec::new(), resumes: None, inputs: Inputs::default() }
    }

    /// The rigs so far, in the order that they were added.
    pub fn rigs(&self) -> &[Rig] {
        &self.definition.rigs
    }

    /// The ragdolls so far, in spawn order.
    pub fn spawns(&self) -> &[Spawn] {
        &self.definition.spawns
    }

    /// The events so far, by their numbers.
    pub fn events(&self) -> &[Event] {
        &self.definition.events
    }

    /// Adds a rig that any number of ragdolls can share.
    pub fn add_rig(&mut self, rig: Rig) -> Result<RigId> {
        rig.validate()?;
        self.definition.animations.push(Arc::new(Animation::at_rest(&rig)));
        self.longest_bodies.push(longest_body(&rig));
        self.definition.rigs.push(rig);
        Ok(RigId(self.definition.rigs.len() as u32 - 1))
    }

    /// Adds a rig whose ragdolls can play a character's clips. Each body is on the bone of its name.
    pub fn add_animated_rig(&mut self, rig: Rig, character: &Character) -> Result<RigId> {
        let animation = Animation::of(&rig, character)?;
        let id = self.add_rig(rig)?;
        self.definition.animations[id.0 as usize] = Arc::new(animation);
        Ok(id)
    }

    /// Adds a rig whose ragdolls are kinematic: nothing moves them, and they go through `keys`, each a time in seconds
    /// and a pose from where they were spawned, by straight lines and shortest arcs. [`Spawn::play`] has their clock.
    pub fn add_moving_rig(&mut self, mut rig: Rig, keys: &[(f32, Pose)]) -> Result<RigId> {
        rig.bodies.iter_mut().for_each(|body| body.pinned = true);
        let animation = Animation::along(&rig, keys)?;
        let id = self.add_rig(rig)?;
        self.definition.animations[id.0 as usize] = Arc::new(animation);
        Ok(id)
    }

    /// Makes the ragdolls of one rig swap to a simpler one when they die, keeping their pose, mass and momentum.
    /// Each of its bodies must be on a bone that has a body in the living rig.
    pub fn set_dead_rig(&mut self, living: RigId, dead: RigId) -> Result<()> {
        let rig = |id: RigId| {
            self.definition.rigs.get(id.0 as usize).ok_or_else(|| Error::input("a rig is of another world"))
        };
        let (alive, simpler) = (rig(living)?, rig(dead)?);
        let in_dead_rig = |error: Error| error.at("dead rig");
        simpler
            .bodies
            .iter()
            .try_for_each(|body| alive.body_index(&body.bone).map(drop))
            .map_err(in_dead_rig)?;
        check_range("the number of its joints", simpler.joints.len(), 0..=lane_count(alive))
            .map_err(in_dead_rig)?;
        self.definition.dead_rigs.retain(|pair| pair[0] != living);
        self.definition.dead_rigs.push([living, dead]);
        Ok(())
    }

    /// Adds an event, and returns its number. Add the ragdolls that it is for first: its names are looked up in their rigs.
    pub fn add_event(&mut self, event: Event) -> Result<usize> {
        self.definition.check_event(&event)?;
        for action in &event.actions {
            if let Action::Route(points) = action {
                self.add_route(points)?;
            }
        }
        self.definition.events.push(event);
        Ok(self.definition.events.len() - 1)
    }

    /// Lets [`World::apply`] give this route. One that goes through a wall is refused when the world is built.
    pub fn add_route(&mut self, points: &[DVec3]) -> Result<()> {
        check_route(points)?;
        if !self.definition.routes.iter().any(|route| route == points) {
            self.definition.routes.push(points.to_vec());
        }
        Ok(())
    }

    /// Adds a shot, and returns its number.
    pub fn add_shot(&mut self, shot: Shot) -> Result<usize> {
        let number = self.definition.shots.len();
        check_range("the number of shots", number + 1, 0..=MAX_SHOTS)?;
        shot.validate().map_err(|error| error.at(format!("shot {number}")))?;
        self.definition.shots.push(shot);
        Ok(number)
    }

    /// Compiles the kernels for what the host will do to the running world, besides what its ragdolls and events need.
    ///
    /// ```
    /// use throng::{Capability, WorldBuilder, WorldSettings};
    ///
    /// // This world can be pushed and have its joints broken, and pays nothing for animation.
    /// let mut builder = WorldBuilder::new(WorldSettings::default());
    /// builder.require([Capability::Commands, Capability::Breaking]);
    /// ```
    pub fn require(&mut self, capabilities: impl IntoIterator<Item = Capability>) {
        self.definition.required.extend(capabilities);
    }

    /// Lets [`World::apply`] be used with every action. To [`require`](Self::require) less makes a step quicker.
    pub fn allow_commands(&mut self) {
        self.require(Capability::OF_ACTIONS);
    }

    /// Makes room for `count` ragdolls that [`World::spawn`] adds later, and lets [`World::remove`] be used.
    ///
    /// `like` gives their rig, and about where they will be. The kernels are compiled for what it uses, such as
    /// its mode, health or factors; [`require`](Self::require) anything more that the later ones will.
    pub fn reserve(&mut self, like: Spawn, count: usize) -> Result<()> {
        check_range("the number of ragdolls to reserve", count, 0..=1 << BODY_INDEX_BITS)?;
        self.check_spawn(&like).map_err(|error| error.at("the reserved ragdolls"))?;
        self.definition.takes_spawns = true;
        self.definition.spawns.extend(std::iter::repeat_n(Spawn { is_spare: true, ..like }, count));
        Ok(())
    }

    /// Adds static geometry. Several levels are joined into one when the world is built.
    pub fn add_level(&mut self, level: Level) {
        self.definition.levels.push(level);
    }

    /// Adds a ragdoll.
    pub fn spawn(&mut self, spawn: Spawn) -> Result<RagdollId> {
        let id = RagdollId(self.definition.spawns.len() as u32, 0);
        self.check_spawn(&spawn).map_err(|error| error.at(format!("ragdoll {}", id.0)))?;
        self.definition.spawns.push(spawn);
        Ok(id)
    }

    fn check_spawn(&self, spawn: &Spawn) -> Result<()> {
        let rig = self
            .definition
            .rigs
            .get(spawn.rig.index())
            .ok_or_else(|| Error::input("its rig is of another world"))?;
        spawn.validate(
            rig,
            self.longest_bodies[spawn.rig.index()],
            &self.definition.animations[spawn.rig.index()],
        )
    }

    /// Compiles the kernels that this world needs, and uploads it.
    pub fn build(&self, gpu: &Gpu) -> Result<World> {
        self.validate()?;
        let mut world = World::new(gpu, &self.definition)?;
        if let Some(snapshot) = &self.resumes {
            world.resume_warnings = world.restore(snapshot)?;
        }
        Ok(world)
    }

    /// The name and the WGSL of each kernel that the world would run in every substep, for `./dev kernels`.
    #[doc(hidden)]
    pub fn substep_shaders(&self, gpu: &Gpu) -> Result<Vec<(String, String)>> {
        Plan::new(gpu, &self.definition).map(|plan| substep_shaders(&plan))
    }

    #[cfg(test)]
    pub(in crate::sim) fn definition(&self) -> &Definition {
        &self.definition
    }

    /// Checks what can only be checked of the whole.
    pub(crate) fn validate(&self) -> Result<()> {
        self.definition.settings.validate().map_err(|(_, error)| error)?;
        self.definition.origin().map(drop)
    }
}
