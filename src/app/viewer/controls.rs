//! What the keys and the pointer do, and where the camera goes.

use egui::{Key, Modifiers, Response, Ui};
use glam::DVec3;

use super::source::Loaded;
use super::{Clock, Viewer};
use crate::app::lens::Lens;
use crate::app::widgets::pressed;
use crate::error::Result;
use crate::render::Camera;
use crate::sim::Measure;

/// What a click in the scene does.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Tool {
    Shoot,
    Blast,
    Follow,
}

/// The ragdoll that the camera follows.
#[derive(Clone, Copy)]
pub(super) struct Followed {
    ragdoll: usize,
    body: usize,
    /// Where that body was in the last frame.
    place: Option<DVec3>,
}

impl Viewer {
    pub(super) fn follow(&mut self, ragdoll: usize, body: usize) {
        self.is_directed = false;
        (self.chosen, self.followed) = (ragdoll, Some(Followed { ragdoll, body, place: None }));
    }

    pub(super) fn jump_to_worst(&mut self, measure: Measure) -> Result<()> {
        let Some(world) = self.world() else { return Ok(()) };
        let Some(worst) = world.offenders(measure, 1)?.pop() else {
            self.notice.say("There has been no such error yet.");
            return Ok(());
        };
        let (ragdoll, unit) = (worst.ragdoll.index(), if measure == Measure::Limit { "°" } else { " mm" });
        let (bone, value, seconds) = (&worst.bone, worst.value, worst.seconds);
        self.notice.say(format!("Ragdoll {ragdoll}, `{bone}`: {value:.1}{unit} at {seconds:.2} s"));
        self.follow(ragdoll, worst.body);
        Ok(())
    }

    pub(super) fn keep_up(&mut self) -> Result<()> {
        self.style.focus = None;
        if let Some(Loaded { director: Some(director), subject, .. }) = &mut self.loaded
            && self.is_directed
        {
            self.navigator.camera = director.camera(subject.world())?;
        }
        let (Some(followed), Some(loaded)) = (&mut self.followed, &mut self.loaded) else { return Ok(()) };
        let world = loaded.subject.world();
        let Some(id) = world.ragdoll_id(followed.ragdoll) else { return Ok(()) };
        let state = world.state(id)?;
        let (Some(body), Some(rig)) = (state.bodies.get(followed.body).or(state.bodies.first()), state.rig)
        else {
            return Ok(());
        };
        match followed.place.replace(body.position) {
            Some(before) => self.navigator.shift(body.position - before),
            None => self.navigator.frame(body.position, 0.8 * world.rig(rig).size() * state.scale),
        }
        self.style.focus = Some(id);
        Ok(())
    }

    pub(super) fn poke(&mut self, ui: &Ui, scene: &Response) -> Result<()> {
        let (lens, tool, [radius, speed]) =
            (Lens::new(&self.navigator.camera, scene.rect), self.tool, self.blast);
        let Some(live) = self.live() else { return Ok(()) };
        let tool = if live.can_be_poked() { tool } else { Tool::Follow };
        let mut is_poked = live.handle(ui, scene, &lens, true)?;
        if let Some(ray) = scene.interact_pointer_pos().filter(|_| scene.clicked()).map(|at| lens.ray(at)) {
            is_poked = tool != Tool::Follow;
            match tool {
                Tool::Shoot => live.shoot(ray)?,
                Tool::Blast => live.blast(ray, radius, speed)?,
                Tool::Follow => match live.cast(ray, Default::default())?.as_ref().and_then(|hit| hit.body())
                {
                    Some(body) => self.follow(body.ragdoll.index(), 0),
                    None => self.followed = None,
                },
            }
        }
        self.is_directed &= !is_poked;
        if is_poked && self.clock == Clock::Ended {
            self.clock = Clock::Running;
        }
        Ok(())
    }

    pub(super) fn reframe(&mut self, aspect: f32) -> Result<()> {
        (self.followed, self.is_directed) = (None, false);
        let camera = self.world().map(|world| Camera::framing(world, aspect)).transpose()?;
        camera.into_iter().for_each(|camera| self.navigator.reset(camera));
        Ok(())
    }

    pub(super) fn keys(&mut self, ui: &Ui, scene: &Response) -> Result<()> {
        let key = |key: Key| pressed(ui, Modifiers::NONE, key);
        if key(Key::Space) {
            self.toggle_clock();
        }
        if key(Key::Escape) {
            self.followed = None;
        }
        key(Key::Period).then(|| self.single_step()).transpose()?;
        key(Key::R).then(|| self.restart()).transpose()?;
        key(Key::Home).then(|| self.reframe(scene.rect.aspect_ratio())).transpose().map(drop)
    }
}
