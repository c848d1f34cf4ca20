//! Gathers the rigs and ragdolls that a world starts with.

use std::sync::Arc;

use glam::{DVec3, Quat, Vec3};

use super::layout::Body;
use super::plan::origin;
use super::settings::WorldSettings;
use super::templates::lane_count;
use super::world::World;
use crate::geometry::Pose;
use crate::gpu::{Buffer, Gpu};
use crate::io::{Error, Result, check_range};
use crate::rig::Rig;

/// Metres from a body's centre to its far end. A longer one would not fit the broad phase's packed boxes.
const LONGEST_REACH: f32 = 10.0;
/// The broad phase's keys have this many bits for a body's index.
const BODY_INDEX_BITS: u32 = 26;

/// A rig that was added to a [`WorldBuilder`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct RigId(pub(super) u32);

/// A ragdoll of one world.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct RagdollId(pub(super) u32);

impl RagdollId {
    /// The ragdoll's number in spawn order, which is its row in states and pose files.
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// How a ragdoll starts.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Spawn {
    /// What it is made of.
    pub rig: RigId,
    /// Where the origin of its model space is.
    pub position: DVec3,
    /// How its model space is turned.
    pub rotation: Quat,
    /// Multiplies all lengths; mass grows as its cube.
    pub scale: f32,
    /// Of its centre of mass, in m/s.
    pub velocity: Vec3,
    /// About its centre of mass, in rad/s.
    pub spin: Vec3,
    /// The pose in model space of each body's bone, or the rest pose.
    pub pose: Option<Arc<[Pose]>>,
}

impl Spawn {
    /// At rest, in the rest pose.
    pub fn new(rig: RigId, position: DVec3) -> Self {
        Self {
            rig,
            position,
            rotation: Quat::IDENTITY,
            scale: 1.0,
            velocity: Vec3::ZERO,
            spin: Vec3::ZERO,
            pose: None,
        }
    }

    fn validate(&self, rig: &Rig) -> Result<()> {
        if !(self.position.is_finite() && self.velocity.is_finite() && self.spin.is_finite()) {
            return Err(Error::input("its position, velocity or spin is not finite"));
        }
        if !Pose::new(Vec3::ZERO, self.rotation).is_valid() {
            return Err(Error::input("its rotation is not a unit quaternion"));
        }
        check_range("scale", self.scale, 1e-3..=1e3)?;
        let reach = rig.bodies.iter().map(|body| body.capsule_size()).map(|(half, radius)| half + radius);
        check_range(
            "the length of its largest body",
            2.0 * self.scale * reach.fold(0.0, f32::max),
            0.0..=2.0 * LONGEST_REACH,
        )?;
        match &self.pose {
            Some(pose) if pose.len() != rig.bodies.len() || !pose.iter().all(|bone| bone.is_valid()) => {
                Err(Error::input(format!(
                    "its pose must be {} finite poses, one for each body",
                    rig.bodies.len()
                )))
            }
            _ => Ok(()),
        }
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
    pub(super) spawns: Vec<Spawn>,
}

impl WorldBuilder {
    /// An empty world.
    pub fn new(settings: WorldSettings) -> Self {
        Self { settings, rigs: Vec::new(), spawns: Vec::new() }
    }

    /// Adds a rig that any number of ragdolls can share.
    pub fn add_rig(&mut self, rig: Rig) -> Result<RigId> {
        rig.validate()?;
        self.rigs.push(rig);
        Ok(RigId(self.rigs.len() as u32 - 1))
    }

    /// Adds a ragdoll.
    pub fn spawn(&mut self, spawn: Spawn) -> Result<RagdollId> {
        let id = RagdollId(self.spawns.len() as u32);
        let rig =
            self.rigs.get(spawn.rig.0 as usize).ok_or_else(|| Error::input("its rig is of another world"));
        rig.and_then(|rig| spawn.validate(rig)).map_err(|error| error.at(format!("ragdoll {}", id.0)))?;
        self.spawns.push(spawn);
        Ok(id)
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

pub(super) fn most_lanes(gpu: &Gpu) -> usize {
    Buffer::<Body>::most(gpu).min(1 << BODY_INDEX_BITS)
}

/// Refuses crowds that cannot fit before anything is allocated for them. Each is a rig and a count.
pub(crate) fn check_fit(gpu: &Gpu, crowds: &[(&Rig, u64)]) -> Result<()> {
    let lanes: u128 = crowds.iter().map(|&(rig, count)| lane_count(rig) as u128 * u128::from(count)).sum();
    check_lanes(gpu, crowds.iter().map(|&(_, count)| u128::from(count)).sum(), lanes)
}

pub(super) fn check_lanes(gpu: &Gpu, ragdolls: u128, lanes: u128) -> Result<()> {
    let most = most_lanes(gpu) as u128;
    if lanes <= most {
        return Ok(());
    }
    let mib = |lanes: u128| (lanes * size_of::<Body>() as u128).div_ceil(1 << 20);
    Err(Error::input(format!(
        "{ragdolls} ragdolls do not fit: their bodies need {} MiB in one buffer, and {} allows {} MiB, \
         which holds at most {} of them",
        mib(lanes),
        gpu.info().name,
        mib(most),
        ragdolls.saturating_mul(most) / lanes,
    )))
}
