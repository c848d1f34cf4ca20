//! Trying the rig on the real solver, alone or as a crowd.

use std::f32::consts::TAU;
use std::sync::Arc;

use egui::Ui;
use glam::{DVec3, EulerRot, Quat, Vec3};

use super::{Editor, Tab, reaction_trial};
use crate::app::live::Live;
use crate::app::task::Task;
use crate::character::Character;
use crate::error::Result;
use crate::geometry::Pose;
use crate::geometry::random::uniform;
use crate::gpu::Gpu;
use crate::render::Camera;
use crate::rig::{DEFAULT_PRESET, Rig};
use crate::sim::{
    Action, Bodies, Bulk, Mode, ModeChange, Reaction, Selection, Spawn, World, WorldBuilder, WorldSettings,
};

/// A crowd is dropped in this many layers.
const LAYERS: u32 = 4;
/// From a crowd to the eye, in widths of the crowd.
const CROWD_VIEW: DVec3 = DVec3::new(0.9, 0.9, 1.6);

/// In seconds.
const FOLLOWING_LAG: f32 = 0.12;
/// The share of a fall that the camera follows. With all of it, the eye would go into the ground.
const FOLLOWED_HEIGHT: f32 = 0.7;

/// What a scene's crowd would set. None of it is part of the rig.
#[derive(Clone, PartialEq)]
pub(super) struct Settings {
    pub(super) is_animated: bool,
    pub(super) holds_root: bool,
    pub(super) is_easy: bool,
    pub(super) strength: f32,
    pub(super) gravity_factor: f32,
    pub(super) stiffness_factor: f32,
    pub(super) rigidity: f32,
    pub(super) self_collision: bool,
    pub(super) weight_scale: f32,
    /// The bones of the parent and the child of each joint that is left out.
    pub(super) joints_off: Vec<[String; 2]>,
    pub(super) crowd: u32,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            is_animated: false,
            holds_root: true,
            is_easy: false,
            strength: 1.0,
            gravity_factor: 1.0,
            stiffness_factor: 1.0,
            rigidity: 0.0,
            self_collision: true,
            weight_scale: 1.0,
            joints_off: Vec::new(),
            crowd: 200,
        }
    }
}

impl Settings {
    /// The actions that apply these settings to a running world, and set the mode of any `bodies`.
    fn actions(&self, bodies: Option<Bodies>) -> Vec<Action> {
        let mode = if self.is_animated { Mode::Powered } else { Mode::Limp };
        let easy = self.is_animated && self.is_easy;
        let change = bodies.map(|bodies| Action::Mode(ModeChange { bodies, easy, ..mode.into() }));
        let factors = [
            Action::Strength { to: self.strength, over: 0.0, back: None },
            Action::GravityFactor(self.gravity_factor),
            Action::StiffnessFactor(self.stiffness_factor),
            Action::Rigidity(self.rigidity),
            Action::SelfCollision(self.self_collision),
        ];
        change.into_iter().chain(factors).collect()
    }
}

/// Everything that the world is built from, except the pose. When it changes, the simulation restarts.
#[derive(Clone, PartialEq)]
struct WorldSpec {
    rig: Rig,
    bodies: Bodies,
    crowd: Option<u32>,
    reaction: Option<Reaction>,
    height: f32,
    scale: f32,
    weight_scale: f32,
}

impl WorldSpec {
    /// The number along each side of a layer of a crowd, and the metres between them.
    fn grid(&self, count: u32, pose: &[Pose]) -> (u32, f32) {
        let [low, high] = self.rig.bounds_in(pose.iter().copied());
        ((count as f32 / LAYERS as f32).sqrt().ceil() as u32, 0.8 * self.scale * low.distance(high))
    }
}

/// What the user asked for.
struct Request {
    is_crowd: bool,
    reaction: Option<Reaction>,
    /// The bones of the bodies to simulate; with none, all.
    bones: Vec<String>,
    /// Restored after a crowd simulation.
    camera: Camera,
}

#[derive(Default)]
pub(super) struct Simulation {
    pub(super) settings: Settings,
    pub(super) is_paused: bool,
    request: Option<Request>,
    building: Task<(WorldSpec, Result<Live>)>,
    running: Option<(WorldSpec, Live)>,
    /// The settings, the player's change count and the preset, as last applied to the world.
    applied: Option<(Settings, u64, String)>,
    /// How far the camera has gone along with the ragdoll.
    followed_by: DVec3,
    number: u64,
}

impl Simulation {
    pub(super) fn is_on(&self) -> bool {
        self.request.is_some()
    }

    pub(super) fn is_crowd(&self) -> Option<bool> {
        self.request.as_ref().map(|request| request.is_crowd)
    }

    pub(super) fn world(&self) -> Option<(u64, &World)> {
        self.running.as_ref().map(|(_, live)| (self.number, &live.world))
    }

    pub(super) fn live(&mut self) -> Option<&mut Live> {
        self.running.as_mut().map(|(_, live)| live)
    }

    pub(super) fn restart(&mut self) {
        self.running = None;
    }
}

impl Editor {
    pub(super) fn toggle_simulation(&mut self, is_crowd: bool) {
        let stops = self.simulation.is_crowd() == Some(is_crowd);
        self.stop_simulation();
        if stops {
            return;
        }
        let mut bodies = if is_crowd { Vec::new() } else { self.selected_bodies() };
        if let [only] = bodies[..] {
            bodies = self.shown.chain(only);
        }
        let bones = bodies.into_iter().map(|body| self.shown.bodies[body].bone.clone()).collect();
        self.simulation.request =
            Some(Request { is_crowd, reaction: None, bones, camera: self.navigator.camera });
        (self.simulation.is_paused, self.tab) = (false, Tab::Simulation);
        if is_crowd {
            self.reset_camera();
        }
    }

    pub(super) fn try_reaction(&mut self, reaction: Reaction) {
        self.stop_simulation();
        let camera = self.navigator.camera;
        self.simulation.request =
            Some(Request { is_crowd: false, reaction: Some(reaction), bones: Vec::new(), camera });
        (self.simulation.is_paused, self.tab) = (false, Tab::Simulation);
    }

    pub(super) fn stop_simulation(&mut self) {
        self.navigator.shift(-std::mem::take(&mut self.simulation.followed_by));
        if let Some(request) = self.simulation.request.take() {
            self.tab = Tab::Selection;
            if request.is_crowd {
                self.navigator.reset(request.camera);
            }
        }
        self.simulation.restart();
    }

    /// A view of the ground that the crowd comes down on, if one is being tried.
    pub(super) fn crowd_camera(&self) -> Option<Camera> {
        let spec = self.spec()?;
        let (side, spacing) = spec.grid(spec.crowd?, &self.preview.bodies);
        let target = DVec3::Y * f64::from(0.6 * spacing);
        Some(Camera::looking_at(target + CROWD_VIEW * f64::from((side + 1) as f32 * spacing), target))
    }

    pub(super) fn bones_of_joint(&self, joint: usize) -> [String; 2] {
        let joint = &self.shown.joints[joint];
        [joint.parent, joint.child].map(|body| self.shown.bodies[body].bone.clone())
    }

    pub(super) fn is_switched_off(&self, joint: usize) -> bool {
        self.simulation.settings.joints_off.contains(&self.bones_of_joint(joint))
    }

    fn spec(&self) -> Option<WorldSpec> {
        let (request, settings) = (
            self.simulation.request.as_ref().filter(|_| !self.shown.bodies.is_empty())?,
            &self.simulation.settings,
        );
        let mut rig = self.rig().clone();
        for index in (0..rig.joints.len()).rev().filter(|&joint| self.is_switched_off(joint)) {
            rig.exclusions.push([rig.joints[index].parent, rig.joints[index].child]);
            rig.remove_joint(index);
        }
        let mut bones: Vec<String> =
            request.bones.iter().filter(|bone| rig.body_on(bone).is_some()).cloned().collect();
        if settings.is_animated && settings.holds_root && !request.is_crowd && request.reaction.is_none() {
            if bones.is_empty() {
                bones.extend(rig.bodies.iter().map(|body| body.bone.clone()));
            }
            bones.retain(|bone| *bone != rig.bodies[0].bone);
        }
        Some(WorldSpec {
            bodies: if bones.is_empty() { Bodies::All } else { Bodies::Only(bones) },
            rig,
            crowd: request.is_crowd.then_some(settings.crowd),
            reaction: request.reaction,
            height: self.preview.height,
            scale: self.preview.scale,
            weight_scale: settings.weight_scale,
        })
    }

    /// Drops the world if the rig has changed since it was built.
    pub(super) fn drop_stale_world(&mut self) {
        match self.spec() {
            Some(spec) => drop(self.simulation.running.take_if(|(built, _)| *built != spec)),
            None => self.stop_simulation(),
        }
    }

    pub(super) fn step_simulation(&mut self, ui: &Ui) -> Result<()> {
        self.poll_build(ui).inspect_err(|_| self.stop_simulation())?;
        let preset = self.preset.map_or(DEFAULT_PRESET, |preset| &self.rig().presets[preset].name).to_owned();
        let Simulation { running: Some((spec, live)), settings, applied, is_paused, .. } =
            &mut self.simulation
        else {
            return Ok(());
        };
        let ragdolls = Selection { crowd: Some(0), ..Selection::default() };
        let before = applied.replace((settings.clone(), self.player.changes, preset.clone()));
        if before.as_ref().map_or(DEFAULT_PRESET, |before| &before.2) != preset {
            live.world.apply(ragdolls.clone(), [Action::Preset(preset)])?;
        }
        // One who reacts is on its feet, and plays its own clips.
        let is_free = spec.reaction.is_none();
        if before.as_ref().is_none_or(|before| before.0 != *settings) {
            live.world.apply(ragdolls.clone(), settings.actions(is_free.then(|| spec.bodies.clone())))?;
        }
        if is_free && before.is_some_and(|before| before.1 != self.player.changes) {
            live.world.apply(ragdolls, [Action::Play(self.player.play(&self.document.model))])?;
        }
        if !*is_paused {
            live.advance(ui.input(|input| input.stable_dt), u32::MAX)?;
            live.time_stages()?;
            ui.request_repaint();
        }
        if let Some(id) = live.world.ragdoll_id(0).filter(|_| spec.crowd.is_none()) {
            let state = live.world.state(id)?;
            self.preview.follow(&live.world, &state);
            // The camera would run off with a body that the pointer leads.
            if self.viewport.follows && !live.is_dragging() {
                self.follow_root(ui.input(|input| input.stable_dt));
            }
        }
        Ok(())
    }

    fn follow_root(&mut self, seconds: f32) {
        let moved =
            (self.preview.bodies[0].position - self.shown.bodies[0].rest.position) * self.preview.scale;
        let moved = (moved * Vec3::new(1.0, FOLLOWED_HEIGHT, 1.0)).as_dvec3();
        let step = (moved - self.simulation.followed_by) * f64::from(1.0 - (-seconds / FOLLOWING_LAG).exp());
        self.simulation.followed_by += step;
        self.navigator.shift(step);
    }

    fn poll_build(&mut self, ui: &Ui) -> Result<()> {
        self.drop_stale_world();
        let (built, wanted) = (self.simulation.building.poll(ui), self.spec());
        if let Some((spec, live)) = built.filter(|(spec, _)| Some(spec) == wanted.as_ref()) {
            let live = live?;
            (self.simulation.running, self.simulation.applied, self.simulation.number) =
                (Some((spec, live)), None, self.simulation.number + 1);
        }
        let is_idle = self.simulation.running.is_none() && !self.simulation.building.is_running();
        if let Some(spec) = wanted.filter(|_| is_idle && !ui.input(|input| input.pointer.primary_down())) {
            let (gpu, model) = (self.gpu.clone(), Arc::clone(&self.document.model));
            let (play, pose) = (self.player.play(&model), self.preview.bodies.clone());
            self.simulation.building.start(move || (spec.clone(), build(&gpu, &spec, &model, play, pose)));
            ui.request_repaint();
        }
        Ok(())
    }
}

fn build(
    gpu: &Gpu,
    spec: &WorldSpec,
    model: &Character,
    play: crate::sim::Play,
    pose: Vec<Pose>,
) -> Result<Live> {
    let mut builder = WorldBuilder::new(WorldSettings::default());
    let rig = builder.add_animated_rig(spec.rig.clone(), model)?;
    let [low, high] = spec.rig.bounds_in(pose.iter().copied()).map(|corner| corner * spec.scale);
    let alone = Spawn {
        // What is not simulated goes on following the clip.
        mode: if spec.bodies == Bodies::All { Mode::Limp } else { Mode::Controlled },
        exact: spec.reaction.is_none(),
        scale: spec.scale,
        weight_scale: spec.weight_scale,
        pose: Some(pose.as_slice().into()),
        play,
        ..Spawn::new(rig, DVec3::Y * f64::from(spec.height))
    };
    let Some(count) = spec.crowd else {
        match spec.reaction {
            Some(reaction) => reaction_trial::stage(&mut builder, reaction, (&spec.rig, model), &alone)?,
            None => builder.spawn(alone).map(drop)?,
        }
        return Live::build(gpu, builder, Bulk::of(&spec.rig, spec.scale));
    };
    let (side, spacing) = spec.grid(count, &pose);
    let middle = 0.5 * (side - 1) as f32;
    for index in 0..count {
        let cell =
            Vec3::new((index % side) as f32, (index / (side * side)) as f32, (index / side % side) as f32);
        let centre = (cell - Vec3::new(middle, -0.7, middle)) * spacing;
        let [yaw, pitch, roll] = [0, 1, 2].map(|axis| TAU * uniform(u64::from(3 * index + axis + 1)) as f32);
        let rotation = Quat::from_euler(EulerRot::YXZ, yaw, pitch, roll);
        let position = (centre - rotation * low.midpoint(high)).as_dvec3();
        builder.spawn(Spawn { position, rotation, ..alone.clone() })?;
    }
    Live::build(gpu, builder, Bulk::of(&spec.rig, spec.scale))
}
