//! Trying the rig on the real solver, alone or as a crowd.

use std::f32::consts::TAU;
use std::sync::Arc;

use egui::Ui;
use glam::{DVec3, EulerRot, Quat, Vec3};

use super::{Editor, Tab};
use crate::app::live::Live;
use crate::app::task::Task;
use crate::character::Character;
use crate::error::Result;
use crate::geometry::Pose;
use crate::geometry::random::uniform;
use crate::gpu::Gpu;
use crate::render::Camera;
use crate::rig::Rig;
use crate::sim::{Action, Bodies, Mode, ModeChange, Selection, Spawn, World, WorldBuilder, WorldSettings};

/// A crowd is dropped in this many layers.
const LAYERS: u32 = 4;
/// From a crowd to the eye, in widths of the crowd.
const CROWD_VIEW: DVec3 = DVec3::new(0.9, 0.9, 1.6);

/// What a scene's crowd would set. None of it is part of the rig.
#[derive(Clone, PartialEq)]
pub(super) struct Settings {
    pub(super) is_animated: bool,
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
    /// What puts them into effect in a running world.
    fn actions(&self, bodies: Bodies) -> Vec<Action> {
        let mode = if self.is_animated { Mode::Powered } else { Mode::Limp };
        vec![
            Action::Mode(ModeChange { bodies, easy: self.is_animated && self.is_easy, ..mode.into() }),
            Action::Strength { to: self.strength, over: 0.0, back: None },
            Action::GravityFactor(self.gravity_factor),
            Action::StiffnessFactor(self.stiffness_factor),
            Action::Rigidity(self.rigidity),
            Action::SelfCollision(self.self_collision),
        ]
    }
}

/// All that a trial's world is built from, but the pose. When any of it changes, the trial starts again.
#[derive(Clone, PartialEq)]
struct Recipe {
    rig: Rig,
    bodies: Bodies,
    crowd: Option<u32>,
    height: f32,
    scale: f32,
    weight_scale: f32,
}

impl Recipe {
    /// The number along each side of a layer of a crowd, and the metres between them.
    fn grid(&self, count: u32, pose: &[Pose]) -> (u32, f32) {
        let [low, high] = self.rig.bounds_in(pose.iter().copied());
        ((count as f32 / LAYERS as f32).sqrt().ceil() as u32, 0.8 * self.scale * low.distance(high))
    }
}

/// What the user asked for.
struct Wish {
    is_crowd: bool,
    /// The bones of the bodies to simulate; with none, all.
    bones: Vec<String>,
    /// To go back to after a crowd.
    camera: Camera,
}

#[derive(Default)]
pub(super) struct Trial {
    pub(super) settings: Settings,
    pub(super) is_paused: bool,
    wish: Option<Wish>,
    building: Task<(Recipe, Result<Live>)>,
    running: Option<(Recipe, Live)>,
    /// The settings, and the count of changes to the player, that the world last heard of.
    told: Option<(Settings, u64)>,
    number: u64,
}

impl Trial {
    pub(super) fn is_on(&self) -> bool {
        self.wish.is_some()
    }

    pub(super) fn is_crowd(&self) -> Option<bool> {
        self.wish.as_ref().map(|wish| wish.is_crowd)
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
    pub(super) fn toggle_trial(&mut self, is_crowd: bool) {
        let stops = self.trial.is_crowd() == Some(is_crowd);
        self.stop_trial();
        if stops {
            return;
        }
        let mut bodies = if is_crowd { Vec::new() } else { self.selected_bodies() };
        if let [only] = bodies[..] {
            bodies = self.shown.chain(only);
        }
        let bones = bodies.into_iter().map(|body| self.shown.bodies[body].bone.clone()).collect();
        self.trial.wish = Some(Wish { is_crowd, bones, camera: self.navigator.camera });
        (self.trial.is_paused, self.tab) = (false, Tab::Simulation);
        if is_crowd {
            self.reset_camera();
        }
    }

    pub(super) fn stop_trial(&mut self) {
        if let Some(wish) = self.trial.wish.take() {
            self.tab = Tab::Selection;
            if wish.is_crowd {
                self.navigator.reset(wish.camera);
            }
        }
        self.trial.restart();
    }

    /// A view of the ground that the crowd comes down on, if one is being tried.
    pub(super) fn crowd_camera(&self) -> Option<Camera> {
        let recipe = self.recipe()?;
        let (side, spacing) = recipe.grid(recipe.crowd?, &self.stance.bodies);
        let target = DVec3::Y * f64::from(0.6 * spacing);
        Some(Camera::looking_at(target + CROWD_VIEW * f64::from((side + 1) as f32 * spacing), target))
    }

    pub(super) fn bones_of_joint(&self, joint: usize) -> [String; 2] {
        let joint = &self.shown.joints[joint];
        [joint.parent, joint.child].map(|body| self.shown.bodies[body].bone.clone())
    }

    pub(super) fn is_switched_off(&self, joint: usize) -> bool {
        self.trial.settings.joints_off.contains(&self.bones_of_joint(joint))
    }

    fn recipe(&self) -> Option<Recipe> {
        let (wish, settings) =
            (self.trial.wish.as_ref().filter(|_| !self.shown.bodies.is_empty())?, &self.trial.settings);
        let mut rig = self.shown.clone();
        for index in (0..rig.joints.len()).rev().filter(|&joint| self.is_switched_off(joint)) {
            let joint = rig.joints.remove(index);
            rig.exclusions.push([joint.parent, joint.child]);
        }
        let bones: Vec<String> =
            wish.bones.iter().filter(|bone| rig.body_on(bone).is_some()).cloned().collect();
        Some(Recipe {
            bodies: if bones.is_empty() { Bodies::All } else { Bodies::Only(bones) },
            rig,
            crowd: wish.is_crowd.then_some(settings.crowd),
            height: self.stance.height,
            scale: self.stance.scale,
            weight_scale: settings.weight_scale,
        })
    }

    /// Drops a world that is no longer of the rig as it is.
    pub(super) fn keep_trial_true(&mut self) {
        match self.recipe() {
            Some(recipe) => drop(self.trial.running.take_if(|(built, _)| *built != recipe)),
            None => self.stop_trial(),
        }
    }

    pub(super) fn run_trial(&mut self, ui: &Ui) -> Result<()> {
        self.take_up_world(ui).inspect_err(|_| self.stop_trial())?;
        let Trial { running: Some((recipe, live)), settings, told, is_paused, .. } = &mut self.trial else {
            return Ok(());
        };
        let ragdolls = Selection { crowd: Some(0), ..Selection::default() };
        let before = told.replace((settings.clone(), self.player.changes));
        if before.as_ref().is_none_or(|before| before.0 != *settings) {
            live.world.apply(ragdolls.clone(), settings.actions(recipe.bodies.clone()))?;
        }
        if before.is_some_and(|before| before.1 != self.player.changes) {
            live.world.apply(ragdolls, [Action::Play(self.player.play(&self.document.model))])?;
        }
        if !*is_paused {
            live.advance(ui.input(|input| input.stable_dt), u32::MAX)?;
            live.time_stages()?;
            ui.request_repaint();
        }
        if let Some(id) = live.world.ragdoll_id(0).filter(|_| recipe.crowd.is_none()) {
            let state = live.world.state(id)?;
            self.stance.follow(&live.world, &state);
        }
        Ok(())
    }

    fn take_up_world(&mut self, ui: &Ui) -> Result<()> {
        self.keep_trial_true();
        let (built, wanted) = (self.trial.building.poll(ui), self.recipe());
        if let Some((recipe, live)) = built.filter(|(recipe, _)| Some(recipe) == wanted.as_ref()) {
            let live = live?;
            (self.trial.running, self.trial.told, self.trial.number) =
                (Some((recipe, live)), None, self.trial.number + 1);
        }
        let is_idle = self.trial.running.is_none() && !self.trial.building.is_running();
        if let Some(recipe) = wanted.filter(|_| is_idle && !ui.input(|input| input.pointer.primary_down())) {
            let (gpu, model) = (self.gpu.clone(), Arc::clone(&self.document.model));
            let (play, pose) = (self.player.play(&model), self.stance.bodies.clone());
            self.trial.building.start(move || (recipe.clone(), build(&gpu, &recipe, &model, play, pose)));
            ui.request_repaint();
        }
        Ok(())
    }
}

fn build(
    gpu: &Gpu,
    recipe: &Recipe,
    model: &Character,
    play: crate::sim::Play,
    pose: Vec<Pose>,
) -> Result<Live> {
    let mut builder = WorldBuilder::new(WorldSettings::default());
    let rig = builder.add_animated_rig(recipe.rig.clone(), model)?;
    let [low, high] = recipe.rig.bounds_in(pose.iter().copied()).map(|corner| corner * recipe.scale);
    let alone = Spawn {
        // What is not simulated goes on following the clip.
        mode: if recipe.bodies == Bodies::All { Mode::Limp } else { Mode::Controlled },
        scale: recipe.scale,
        weight_scale: recipe.weight_scale,
        pose: Some(pose.as_slice().into()),
        play,
        ..Spawn::new(rig, DVec3::Y * f64::from(recipe.height))
    };
    let Some(count) = recipe.crowd else {
        builder.spawn(alone)?;
        return Live::build(gpu, builder, Some(&recipe.rig), recipe.scale);
    };
    let (side, spacing) = recipe.grid(count, &pose);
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
    Live::build(gpu, builder, Some(&recipe.rig), recipe.scale)
}
