//! A world that runs in real time, and that the user can shoot, blast and drag.

mod mouse_joint;
mod poke;
mod timeline;

use std::time::{Duration, Instant};

use egui::{Color32, Key, Modifiers, PointerButton, Response, Stroke, Ui};
use glam::{DVec3, Vec3};

use self::mouse_joint::MouseJoint;
use self::poke::Poke;
pub(super) use self::timeline::Timeline;
use super::viewport::{Ray, Viewport};
use super::widgets::pressed;
use crate::error::Result;
use crate::gpu::Gpu;
use crate::sim::{
    Action, BodyState, Bulk, ColliderSet, Hit, Mode, PROJECTILES, Query, Selection, World, WorldBuilder,
};

/// In m/s, for a ragdoll of a person's size.
const SPHERE_SPEED: f32 = 20.0;
/// A sphere starts at most this many ragdolls' sizes from what it is aimed at.
const LONGEST_THROW: f32 = 4.0;
/// The speed that a shot gives a whole ragdoll, in m/s, and its damage.
const SHOT_SPEED: f32 = 1.2;
const SHOT_DAMAGE: f32 = 25.0;
/// The most milliseconds of stepping for one frame. Past that, the world runs slower than the clock.
const FRAME_BUDGET_MS: f64 = 40.0;
/// Or this share of the frame, where drawing is slower than that anyway.
const FRAME_SHARE: f64 = 0.4;
const MAX_STEPS_IN_A_FRAME: f64 = 16.0;
const SEEKING_TIME: Duration = Duration::from_millis(150);

pub(super) struct Live {
    pub(super) world: World,
    /// Without one, the world allows pokes from the start.
    pub(super) timeline: Option<Timeline>,
    /// For the next step.
    pokes: Vec<Poke>,
    fired: usize,
    bulk: Bulk,
    mouse_joint: Option<MouseJoint>,
    /// The fixed-timestep accumulator, in steps.
    accumulator: f64,
    /// The milliseconds of each stage of a step when last measured, the longest first.
    pub(super) stages: Vec<(&'static str, f64)>,
}

impl Live {
    /// Builds a world that keeps no past.
    pub(super) fn build(gpu: &Gpu, mut builder: WorldBuilder, bulk: Bulk) -> Result<Self> {
        builder.allow_pokes(bulk)?;
        Self::of(builder.build(gpu)?, None, bulk)
    }

    pub(super) fn of(mut world: World, timeline: Option<Timeline>, bulk: Bulk) -> Result<Self> {
        world.time_stages()?;
        let (pokes, stages) = Default::default();
        let mut live =
            Self { world, timeline, pokes, fired: 0, bulk, mouse_joint: None, accumulator: 0.0, stages };
        // The first query compiles its kernels, which is better done before the first click.
        let origin = live.world.origin();
        live.cast(Ray { origin, direction: Vec3::Y }, ColliderSet::Hit)?;
        Ok(live)
    }

    pub(super) fn has_spheres(&self) -> bool {
        self.timeline.as_ref().is_none_or(|timeline| timeline.allows_pokes_at(self.world.steps()))
    }

    /// The number of ragdolls, not counting the spheres.
    pub(super) fn ragdolls(&self) -> usize {
        self.world.ragdoll_count() - usize::from(self.has_spheres()) * PROJECTILES
    }

    pub(super) fn spheres_out(&mut self) -> Result<usize> {
        let spheres: Vec<_> = (self.ragdolls()..).map_while(|index| self.world.ragdoll_id(index)).collect();
        spheres.into_iter().map(|id| Ok(usize::from(!self.world.state(id)?.bodies.is_empty()))).sum()
    }

    /// Whether it has been poked, or is about to be.
    pub(super) fn is_poked(&self) -> bool {
        !self.pokes.is_empty() || self.is_dragging() || self.timeline.as_ref().is_none_or(Timeline::is_poked)
    }

    /// Works toward a step of its timeline for about one frame, and returns whether it is there.
    pub(super) fn seek(&mut self, step: u32) -> Result<bool> {
        let (Some(timeline), started) = (&mut self.timeline, Instant::now()) else { return Ok(true) };
        (self.pokes, self.mouse_joint) = Default::default();
        timeline.approach(&mut self.world, step)?;
        while self.world.steps() < step {
            timeline.step(&mut self.world, Vec::new())?;
            if started.elapsed() > SEEKING_TIME {
                break;
            }
        }
        Ok(self.world.steps() == step)
    }

    pub(super) fn seconds(&self) -> f32 {
        self.world.steps() as f32 / self.world.settings().step_hz
    }

    /// Advances by `seconds`, within the frame's time budget and no further than step `last`.
    pub(super) fn advance(&mut self, seconds: f32, last: u32) -> Result<()> {
        let step_ms: f64 = self.stages.iter().map(|stage| stage.1).sum();
        let budget = FRAME_BUDGET_MS.max(FRAME_SHARE * 1e3 * f64::from(seconds));
        let most = if step_ms > 0.0 { (budget / step_ms).clamp(1.0, MAX_STEPS_IN_A_FRAME) } else { 2.0 };
        self.accumulator =
            (self.accumulator + f64::from(seconds * self.world.settings().step_hz)).min(most + 0.5);
        while self.accumulator >= 1.0 && self.world.steps() < last {
            self.accumulator -= 1.0;
            self.step()?;
        }
        Ok(())
    }

    pub(super) fn step(&mut self) -> Result<()> {
        if let Some(mouse_joint) = &self.mouse_joint {
            self.pokes.extend(mouse_joint.pull(&mut self.world)?);
        }
        let pokes = std::mem::take(&mut self.pokes);
        match &mut self.timeline {
            Some(timeline) => timeline.step(&mut self.world, pokes),
            None => {
                pokes.iter().try_for_each(|poke| poke.apply(&mut self.world)).and_then(|()| self.world.step())
            }
        }
    }

    /// Waits for the steps since the last call, and updates `stages` from them.
    pub(super) fn time_stages(&mut self) -> Result<()> {
        self.world.finish()?;
        match self.world.stage_times() {
            Some(stages) if stages.is_empty() => return Ok(()),
            Some(stages) => self.stages = stages,
            // The timeline may have put another world in its place.
            None => {}
        }
        self.stages.sort_by(|a, b| b.1.total_cmp(&a.1));
        self.world.time_stages()
    }

    pub(super) fn is_dragging(&self) -> bool {
        self.mouse_joint.is_some()
    }

    /// F fires at the pointer, and the left button drags a body. Returns whether either happened.
    /// If `lets_go`, a controlled character goes limp when it is grabbed. Otherwise a controlled body cannot be.
    pub(super) fn handle(
        &mut self,
        ui: &Ui,
        scene: &Response,
        viewport: &Viewport,
        lets_go: bool,
    ) -> Result<bool> {
        let fires = pressed(ui, Modifiers::NONE, Key::F);
        if fires {
            let pointer = ui.pointer_latest_pos().filter(|&pointer| scene.rect.contains(pointer));
            self.fire(viewport.ray(pointer.unwrap_or(scene.rect.center())))?;
        }
        let start = ui.input(|input| input.pointer.press_origin().filter(|_| input.modifiers.is_none()));
        if let Some(start) = start.filter(|_| scene.drag_started_by(PointerButton::Primary))
            && let Some(hit) = self.cast(viewport.ray(start), ColliderSet::Simulation)?
        {
            self.mouse_joint = MouseJoint::attach(&mut self.world, &hit, lets_go, &mut self.pokes)?;
        }
        let pointer = scene.interact_pointer_pos().filter(|_| scene.dragged_by(PointerButton::Primary));
        match (&mut self.mouse_joint, pointer) {
            (Some(mouse_joint), Some(pointer)) => {
                let held = mouse_joint.move_target(&mut self.world, viewport, pointer)?;
                let painter = ui.painter_at(scene.rect);
                painter.line(
                    viewport.project(held).into_iter().chain([pointer]).collect(),
                    Stroke::new(1.5, Color32::WHITE),
                );
                painter.circle_filled(pointer, 3.0, Color32::WHITE);
            }
            _ => self.mouse_joint = None,
        }
        Ok(fires || self.mouse_joint.is_some())
    }

    pub(super) fn cast(&mut self, ray: Ray, set: ColliderSet) -> Result<Option<Hit>> {
        let mut query = Query::ray(ray.origin, ray.direction, f32::INFINITY);
        query.set = set;
        Ok(self.world.query(&[query])?.into_iter().flatten().next())
    }

    fn fire(&mut self, ray: Ray) -> Result<()> {
        let distance = self.cast(ray, ColliderSet::Simulation)?.map_or(0.0, |hit| hit.distance);
        let (speed, flight) = (
            SPHERE_SPEED * (self.bulk.size / Bulk::PERSON.size).sqrt(),
            distance.min(LONGEST_THROW * self.bulk.size),
        );
        let state = BodyState {
            position: ray.at((distance - flight).into()),
            velocity: ray.direction * speed - 0.5 * self.world.settings().gravity * flight / speed,
            ..BodyState::default()
        };
        self.pokes.push(Poke::Fire(self.fired, state));
        self.fired += 1;
        Ok(())
    }

    /// A character that has no health to lose falls at once.
    pub(super) fn shoot(&mut self, ray: Ray) -> Result<()> {
        let Some(hit) = self.cast(ray, ColliderSet::Hit)? else { return Ok(()) };
        let Some(body) = hit.body() else { return Ok(()) };
        let state = self.world.state(body.ragdoll)?;
        let Some(rig) = state.rig.map(|rig| self.world.rig(rig)) else { return Ok(()) };
        let damage = SHOT_DAMAGE * rig.bodies.get(body.body).map_or(1.0, |body| body.damage_multiplier);
        let hurt = if state.health.is_some() { Action::Damage(damage) } else { Mode::Limp.into() };
        let impulse = ray.direction * SHOT_SPEED * rig.mass().min(self.bulk.mass);
        self.pokes.push(Poke::on(body.ragdoll, [hurt, Action::Impulse(impulse, hit.point)]));
        Ok(())
    }

    /// Makes the point that the ray meets the goal of everyone who is on their feet.
    pub(super) fn send(&mut self, ray: Ray) -> Result<()> {
        let Some(hit) = self.cast(ray, ColliderSet::Simulation)? else { return Ok(()) };
        self.pokes.push(Poke::on(Selection::default(), [Action::Goal(hit.point)]));
        Ok(())
    }

    /// The centre is a little under the surface that the ray meets, so that things fly up.
    pub(super) fn blast(&mut self, ray: Ray, radius: f32, speed: f32) -> Result<()> {
        let Some(hit) = self.cast(ray, ColliderSet::Simulation)? else { return Ok(()) };
        let position = hit.point - DVec3::Y * f64::from(0.1 * radius);
        self.pokes.push(Poke::on(Selection::default(), [Action::Blast { position, radius, speed }]));
        Ok(())
    }
}
