//! The viewer, used as a person uses it.

use std::path::Path;

use egui::{Key, Modifiers, Pos2, vec2};
use egui_kittest::kittest::Queryable;
use glam::DVec3;

use super::*;
use crate::app::harness::{Driver, GPU};
use crate::app::viewport::Viewport;
use crate::scene::Scene;
use crate::sim::{Measure, Mode, RagdollState};

const STANDING: &str = "seconds = 100\n[[crowd]]\ncount = 2\nspacing = 3\nmode = \"controlled\"\n";

fn open(path: &Path) -> Driver<Viewer> {
    let mut driver = Driver::new(Viewer::new(&GPU, Request::new(Some(path.into())), Style::default(), true));
    driver.wait_for(|driver| driver.app().loaded.is_some());
    driver.frames(1);
    driver
}

impl Driver<Viewer> {
    fn states(&mut self) -> Vec<RagdollState> {
        self.app().world().unwrap().states().unwrap()
    }

    fn on_screen(&mut self, point: DVec3) -> Pos2 {
        let rect = self.0.get_by_label("Scene").rect();
        Viewport::new(&self.app().navigator.camera, rect).project(point).unwrap()
    }

    fn wait_for_reload(&mut self, cause: impl FnOnce(&mut Self)) {
        let before = self.app().generation;
        cause(self);
        self.wait_for(|driver| driver.app().generation > before);
        self.frames(1);
    }
}

#[test]
fn the_crowd_can_be_stepped_shot_dragged_fired_at_blasted_and_followed() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("two.toml");
    std::fs::write(&path, STANDING).unwrap();
    let mut driver = open(&path);
    driver.click("Step");
    driver.key(Modifiers::NONE, Key::Period);
    assert_eq!(driver.app().title(), "two.toml (paused at step 2) - throng view");
    assert!(driver.shows("2 of 2") && driver.shows("Step on the GPU"));

    let hips = driver.states()[0].bodies[0].position;
    let place = driver.on_screen(hips);
    driver.click_at(place, Modifiers::NONE);
    driver.click("Step");
    let states = driver.states();
    assert_eq!([states[0].modes[0], states[1].modes[0]], [Mode::Limp, Mode::Controlled]);

    let lifted = driver.on_screen(hips + DVec3::Y) - place;
    driver.pull(place, lifted, Modifiers::NONE);
    driver.key(Modifiers::NONE, Key::Space);
    driver.frames(60);
    let held = driver.states()[0].bodies[0].position;
    let error = (driver.on_screen(held) - place - lifted).length() / lifted.length();
    assert!(error < 0.2, "the hips are about {error} m from the pointer");
    driver.release(place + lifted, Modifiers::NONE);

    let other = states[1].bodies[0].position;
    let place = driver.on_screen(other);
    driver.0.hover_at(place);
    driver.key(Modifiers::NONE, Key::F);
    let nearness = |driver: &mut Driver<Viewer>| {
        driver.frames(1);
        driver.states()[2].bodies[0].position.distance(other)
    };
    let nearest = (0..30).map(|_| nearness(&mut driver)).fold(f64::MAX, f64::min);
    assert!(nearest < 0.45, "the sphere passed {nearest} m away");

    driver.click("Blasts");
    driver.click_at(place, Modifiers::NONE);
    assert!(driver.states()[1].bodies[0].velocity.length() > 2.0);
    driver.enter("Ragdoll to follow", "1");
    driver.key(Modifiers::NONE, Key::Space);
    assert!(driver.states()[1].bodies[0].position.distance(driver.app().navigator.camera.target) < 1e-6);

    driver.click("gap");
    let worst = driver.app().world().unwrap().offenders(Measure::Gap, 1).unwrap().remove(0);
    let place = driver.states()[worst.ragdoll.index()].bodies[worst.body].position;
    assert!(driver.shows(&worst.bone) && place.distance(driver.app().navigator.camera.target) < 1e-6);
    assert!(driver.app().draw().unwrap().is_some());
}

#[test]
fn a_click_sends_the_living_to_a_place() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("two.toml");
    std::fs::write(&path, STANDING).unwrap();
    let mut driver = open(&path);
    let goal = DVec3::Z * 0.8;
    let place = driver.on_screen(goal);
    driver.click("Sends");
    driver.click_at(place, Modifiers::NONE);
    assert_eq!(driver.app().world().unwrap().run(4.0).unwrap().arrived, 2);
    assert!(driver.states().iter().all(|state| state.owner.distance(goal) < 1.0));
}

#[test]
fn it_loads_again_when_a_setting_or_a_file_changes_and_outlives_a_mistake() {
    let folder = tempfile::tempdir().unwrap();
    let [path, other] = ["a.toml", "b.toml"].map(|name| folder.path().join(name));
    std::fs::write(&path, STANDING).unwrap();
    let mut driver = open(&path);
    driver.wait_for_reload(|driver| driver.enter("Count", "3"));
    driver.wait_for_reload(|driver| driver.click("high"));
    assert!(driver.shows("3 of 3") && driver.app().world().unwrap().settings().solver.substeps == 16);

    driver.drag(egui::pos2(30.0, 100.0), vec2(80.0, 0.0), Modifiers::NONE);
    let camera = driver.app().navigator.camera;
    std::fs::write(&path, "secnods = 1").unwrap();
    driver.wait_for(|driver| driver.shows("secnods"));
    driver.wait_for_reload(|_| std::fs::write(&path, format!("{STANDING}[world]\nfriction = 0.25")).unwrap());
    assert_eq!(
        (driver.app().world().unwrap().settings().friction, driver.app().navigator.camera),
        (0.25, camera)
    );

    // The scene's events must leave the spheres alone, or this one would bring them in.
    std::fs::write(&other, "seconds = 0.1\n[[crowd]]\ncount = 1\nwaiting = true\n[[event]]\nspawn = true")
        .unwrap();
    driver.wait_for_reload(|driver| driver.drop_file(&other));
    driver.click("Play");
    driver.frames(15);
    assert_eq!(driver.app().title(), "b.toml (paused at step 6) - throng view");
    assert_eq!(driver.app().world().unwrap().figures().unwrap().present, 1);
}

#[test]
fn a_pose_file_is_played_and_scrubbed_even_without_its_scene() {
    let folder = tempfile::tempdir().unwrap();
    let [rig, poses] = ["rig.rdl", "poses.npy"].map(|name| folder.path().join(name));
    crate::rig::RigFile::new(crate::rig::Rig::reference()).save(&rig).unwrap();
    let mut scene = Scene::open(&rig).unwrap();
    for (key, value) in [("crowd.count", "2"), ("seconds", "1"), ("crowd.position", "[5, 1, 0]")] {
        scene.set(key, value).unwrap();
    }
    let outputs = crate::run::Outputs { poses: Some(poses.clone()), ..Default::default() };
    crate::run::run(&GPU, &scene.cast().unwrap(), &outputs, &mut |_, _| ()).unwrap();
    let mut world = scene.build(&GPU).unwrap();
    world.run(0.7).unwrap();
    let expected = world.states().unwrap();

    for has_scene in [true, false] {
        let mut driver = open(&poses);
        assert_eq!(driver.shows("Only the bones are shown"), !has_scene);
        driver.enter("Frame", "5");
        driver.click("Step");
        for (shown, simulated) in driver.states().iter().zip(&expected) {
            assert_eq!(shown.bodies.len(), simulated.bodies.len());
            assert!(
                shown
                    .bodies
                    .iter()
                    .zip(&simulated.bodies)
                    .all(|(a, b)| a.position.distance(b.position) < 1e-4)
            );
        }
        driver.click("Play");
        driver.frames(12);
        assert_eq!(driver.app().loaded.as_ref().unwrap().content.moment(), 8);
        let _ = std::fs::remove_file(&rig);
    }

    let bytes = std::fs::read(&poses).unwrap();
    for (bytes, cause) in [(&bytes[..bytes.len() - 1], "is cut short"), (&bytes[..20], "is not a pose file")]
    {
        std::fs::write(&poses, bytes).unwrap();
        let error = Request::new(Some(poses.clone())).load(&GPU, [1, 1]).err().unwrap().to_string();
        assert!(error.contains("poses.npy") && error.contains(cause), "{error}");
    }
}
