//! What the keys and the pointer do, and where the camera goes.

use egui::{Key, Modifiers, Response, Ui};
use glam::DVec3;

use super::source::Loaded;
use super::{Clock, Viewer};
use crate::app::viewport::Viewport;
use crate::app::widgets::pressed;
use crate::error::Result;
use crate::render::Camera;
use crate::sim::Measure;

/// What a click in the scene does.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Tool {
    Select,
    Shoot,
    Blast,
    Send,
}

/// The ragdoll that the camera follows.
#[derive(Clone, Copy)]
pub(super) struct FollowTarget {
    ragdoll: usize,
    body: usize,
    /// Where that body was in the last frame.
    place: Option<DVec3>,
}

impl Viewer {
    pub(super) fn follow(&mut self, ragdoll: usize, body: usize) {
        (self.uses_scene_camera, self.figures) = (false, None);
        (self.chosen, self.followed) = (ragdoll, Some(FollowTarget { ragdoll, body, place: None }));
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

    pub(super) fn update_camera(&mut self) -> Result<()> {
        self.style.focus = None;
        if let Some(Loaded { cameras: Some(cameras), content, .. }) = &mut self.loaded
            && self.uses_scene_camera
        {
            self.navigator.camera = cameras.camera(content.world())?;
        }
        let (Some(followed), Some(loaded)) = (&mut self.followed, &mut self.loaded) else { return Ok(()) };
        let world = loaded.content.world();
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

    pub(super) fn interact(&mut self, ui: &Ui, scene: &Response) -> Result<()> {
        let (viewport, tool, [radius, speed]) =
            (Viewport::new(&self.navigator.camera, scene.rect), self.tool, self.blast);
        let Some(live) = self.live() else { return Ok(()) };
        let mut has_interacted = live.handle(ui, scene, &viewport, true)?;
        if let Some(ray) = scene.interact_pointer_pos().filter(|_| scene.clicked()).map(|at| viewport.ray(at))
        {
            has_interacted = tool != Tool::Select;
            match tool {
                Tool::Shoot => live.shoot(ray)?,
                Tool::Blast => live.blast(ray, radius, speed)?,
                Tool::Send => live.send(ray)?,
                // The first click has moved the camera, so the second may miss.
                Tool::Select if scene.double_clicked() => {
                    self.followed.is_some().then(|| self.edit_rig()).transpose().map(drop)?
                }
                Tool::Select => match live.cast(ray, Default::default())?.as_ref().and_then(|hit| hit.body())
                {
                    Some(body) => self.follow(body.ragdoll.index(), 0),
                    None => self.followed = None,
                },
            }
        }
        if has_interacted {
            self.notice.say("");
            (self.clock, self.seeking, self.uses_scene_camera) = (Clock::Running, None, false);
        }
        Ok(())
    }

    pub(super) fn reframe(&mut self, aspect: f32) -> Result<()> {
        (self.followed, self.uses_scene_camera) = (None, false);
        let camera = self.world().map(|world| Camera::framing(world, aspect)).transpose()?;
        camera.into_iter().for_each(|camera| self.navigator.reset(camera));
        Ok(())
    }

    pub(super) fn keys(&mut self, ui: &Ui, scene: &Response) -> Result<()> {
        let key = |key: Key| pressed(ui, Modifiers::NONE, key);
        if key(Key::Space) {
            self.toggle_clock();
        }
        key(Key::Period).then(|| self.single_step()).transpose()?;
        key(Key::R).then(|| self.restart()).transpose()?;
        key(Key::Home).then(|| self.reframe(scene.rect.aspect_ratio())).transpose().map(drop)
    }
}
