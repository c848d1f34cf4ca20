//! A scene's world, which a host steps.

use std::collections::BTreeMap;
use std::path::Path;
use std::time::{Duration, Instant};

use serde::Deserialize;
use serde_json::json;

use super::additions::Additions;
use super::changes::Waiting;
use super::devices::{check_process, shared_gpu};
use super::recipe::SceneRecipe;
use crate::error::{Error, Result, check_range};
use crate::gpu::GpuOptions;
use crate::io::{StagedFile, extension_of};
use crate::render::Renderer;
use crate::run::report_so_far;
use crate::scene::{Cast, Scene};
use crate::sim::{RagdollId, Snapshot, World, WorldBuilder, check_fit};

/// It leaves room below the end of 32 bits.
const MAX_STEPS: u32 = 1 << 31;

self_cell::self_cell! {
    pub(super) struct LoadedScene {
        owner: Scene,
        #[covariant]
        dependent: Cast,
    }
}

/// How a [`Session`]'s world differs from its scene's.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct BuildOptions {
    /// The free slots of each crowd, by its number.
    spare: BTreeMap<usize, u32>,
    /// The crowds whose animated poses come from the host.
    driven: Vec<usize>,
    adapter: Option<String>,
}

/// A world, with its scene.
pub struct Session {
    pub(super) scene: LoadedScene,
    pub(super) world: World,
    /// Of the scene alone.
    pub(super) builder: WorldBuilder,
    pub(super) waiting: Option<Waiting>,
    pub(super) additions: Additions,
    pub(super) driven: Vec<usize>,
    /// The last one that was used, with its size.
    pub(super) renderer: Option<([u32; 2], Renderer)>,
    /// The step from which the end speed is measured.
    marked: u32,
}

impl Session {
    /// Also returns the scene's warnings.
    pub fn new(recipe: &SceneRecipe, options: BuildOptions) -> Result<(Self, Vec<String>)> {
        let scene = LoadedScene::try_new(recipe.open()?, |scene| scene.cast())?;
        let (cast, BuildOptions { spare, driven, adapter }) = (scene.borrow_dependent(), options);
        let gpu = shared_gpu(&GpuOptions { adapter, shader_checks: false, ..GpuOptions::default() })?;
        spare.keys().chain(&driven).try_for_each(|&crowd| check_crowd(cast, crowd))?;
        let mut builder = cast.builder(&gpu)?;
        let of_spares =
            spare.iter().filter_map(|(&crowd, &count)| Some((cast.rig(crowd)?, u64::from(count))));
        check_fit(&gpu, &of_spares.collect::<Vec<_>>())?;
        for (crowd, count) in spare {
            let like = cast.members_at(crowd, vec![cast.middle_of(crowd)].into(), 0)?.remove(0);
            builder.reserve(like, count as usize)?;
        }
        builder
            .spawns_mut()
            .iter_mut()
            .for_each(|spawn| spawn.host_posed = driven.contains(&(spawn.crowd as usize)));
        let mut world = builder.build(&gpu)?;
        builder.resumes = None;
        let warnings = [cast.warnings(), std::mem::take(&mut world.resume_warnings)].concat();
        let (marked, additions) = (world.steps(), Additions::default());
        Ok((
            Self { scene, world, builder, waiting: None, additions, driven, renderer: None, marked },
            warnings,
        ))
    }

    /// Fails in a process that was forked from one that has a session.
    pub fn check_process() -> Result<()> {
        check_process()
    }

    /// The steps taken so far.
    pub fn steps(&self) -> u32 {
        self.world.steps()
    }

    /// The steps in a simulated second.
    pub fn step_hz(&self) -> f32 {
        self.world.settings().step_hz
    }

    /// The number of its slots.
    pub fn slots(&self) -> usize {
        self.world.ragdoll_count()
    }

    /// Takes as many of these steps as fit in about this time, and returns how many. The GPU may still be at them.
    pub fn step(&mut self, count: u32, patience: Duration) -> Result<u32> {
        let (started, first, world) = (Instant::now(), self.world.steps(), &mut self.world);
        check_range("the number of steps", count, 0..=MAX_STEPS.saturating_sub(first))?;
        let last = first + count;
        while world.steps() < last && started.elapsed() < patience {
            let window = world.soonest_end() - world.steps();
            // A host that takes a few steps at a time gets the end speed over the last of them.
            let is_stale = world.soonest_end() > last && world.steps().saturating_sub(self.marked) >= window;
            if world.soonest_end() == last || is_stale {
                self.marked = world.steps();
                world.mark()?;
            }
            self.waiting = None;
            world.step()?;
        }
        Ok(world.steps() - first)
    }

    /// What `throng run --json` would print if it ended now, and whether that passed.
    pub fn report(&mut self) -> Result<(String, bool)> {
        let report = report_so_far(&mut self.world, self.scene.borrow_dependent())?;
        Ok((serde_json::to_string(&report).unwrap_or_default(), report.passed()))
    }

    /// The bytes of a `.snap` file.
    pub fn snapshot(&mut self) -> Result<Vec<u8>> {
        let cast = self.scene.borrow_dependent();
        let mut source = cast.snapshot_source(cast.is_poked());
        source["host"] = json!(self.additions);
        Ok(self.world.snapshot_of(source)?.as_bytes().to_vec())
    }

    /// Also writes them to a file.
    pub fn save_snapshot(&mut self, path: &Path) -> Result<Vec<u8>> {
        if extension_of(path) != "snap" {
            return Err(Error::input("a snapshot's name must end in .snap").in_file(path));
        }
        let bytes = self.snapshot()?;
        StagedFile::with_bytes(path, &bytes)?.commit().map(|()| bytes)
    }

    /// Returns warnings of why it will not go on bit for bit. A snapshot that is refused changes nothing.
    pub fn restore(&mut self, bytes: Vec<u8>) -> Result<Vec<String>> {
        let snapshot = Snapshot::from_bytes(bytes)?;
        let additions = Option::<Additions>::deserialize(&snapshot.source()["host"]);
        let additions =
            additions.map_err(|error| Error::input(format!("the snapshot is damaged: {error}")))?;
        let warnings = self.adopt(additions.unwrap_or_default(), &snapshot)?;
        self.marked = self.world.steps();
        Ok(warnings)
    }

    /// Takes the state of a snapshot, in a world that is built for these additions.
    pub(super) fn adopt(&mut self, additions: Additions, snapshot: &Snapshot) -> Result<Vec<String>> {
        let cast = self.scene.borrow_dependent();
        additions.members.values().try_for_each(|member| check_crowd(cast, member.crowd))?;
        let other = (!additions.builds_like(&self.additions))
            .then(|| additions.build(&self.builder, self.world.gpu()));
        let mut other = other.transpose()?;
        let warnings = other.as_mut().unwrap_or(&mut self.world).restore(snapshot)?;
        other.into_iter().for_each(|world| self.world = world);
        (self.additions, self.waiting) = (additions, None);
        Ok(warnings)
    }

    /// With no numbers, it is everyone.
    pub(super) fn ids(&self, numbers: Option<&[u64]>) -> Result<Vec<RagdollId>> {
        let Some(numbers) = numbers else { return Ok(self.world.ragdolls().collect()) };
        let mut is_listed = vec![false; self.slots()];
        let id = |&number: &u64| {
            let id = usize::try_from(number).ok().and_then(|index| self.world.ragdoll_id(index));
            let cause = match id {
                None => {
                    format!("there is no ragdoll {number}: the world has {}, numbered from 0", self.slots())
                }
                Some(id) if !self.world.contains(id) => format!("slot {number} is empty"),
                Some(id) if std::mem::replace(&mut is_listed[id.index()], true) => {
                    format!("ragdoll {number} is listed twice")
                }
                Some(id) => return Ok(id),
            };
            Err(Error::input(cause))
        };
        numbers.iter().map(id).collect()
    }
}

pub(super) fn check_crowd(cast: &Cast<'_>, crowd: usize) -> Result<()> {
    match cast.group_count() {
        count if crowd < count => Ok(()),
        count => Err(Error::input(format!(
            "there is no crowd {crowd}: the scene has {count}, props included, numbered from 0"
        ))),
    }
}
