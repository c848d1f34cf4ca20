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

    fn hash(&mut self) -> String {
        self.app().world().unwrap().figures().unwrap().hash
    }

    fn go_to(&mut self, step: u32) {
        self.enter("Timeline", &step.to_string());
        self.wait_for(|driver| driver.app().seeking.is_none());
        assert_eq!(self.app().world().unwrap().steps(), step);
    }

    fn save(&mut self, item: &str, path: &Path) {
        let chosen = path.to_owned();
        self.app().picker = Box::new(move |_, _, choice| choice.send(chosen.clone()).unwrap());
        self.choose(&["Save", item]);
        self.frames(1);
        self.wait_for(|driver| !driver.app().baking.is_running());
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
    driver.click("Shoots");
    driver.click_at(place, Modifiers::NONE);
    assert_eq!(driver.app().clock, Clock::Running, "a poke must show");
    driver.click("Step");
    let states = driver.states();
    assert_eq!([states[0].modes[0], states[1].modes[0]], [Mode::Limp, Mode::Controlled]);

    let lifted = driver.on_screen(hips + DVec3::Y) - place;
    driver.pull(place, lifted, Modifiers::NONE);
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
    driver.click("Step");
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

fn hash_of_run(path: &Path, steps: u32, bake: Option<&Path>) -> String {
    let mut scene = Scene::open(path).unwrap();
    scene.set("seconds", &(steps as f32 / 60.0).to_string()).unwrap();
    let outputs = crate::run::Outputs { bake: bake.map(crate::run::Bake::new), ..Default::default() };
    crate::run::run(&GPU, &scene.cast().unwrap(), &outputs, &mut |_, _| ()).unwrap().figures.hash
}

#[test]
fn it_has_a_runs_bits_until_it_is_poked_and_any_step_can_be_had_again_and_saved() {
    let folder = tempfile::tempdir().unwrap();
    let [path, plain, poked, picture, bake, of_run] =
        ["a.toml", "plain.snap", "poked.snap", "a.png", "a.usda", "b.usda"]
            .map(|name| folder.path().join(name));
    // Its event must leave the spheres alone, or it would bring them in.
    let scene =
        "seconds = 1\n[[crowd]]\ncount = 2\nspacing = 3\nvary.shove = 1\n[[event]]\nat = 0.9\nspawn = true\n";
    std::fs::write(&path, format!("{scene}[[crowd]]\ncount = 1\nposition = [0, 0, -5]\nwaiting = true"))
        .unwrap();
    let mut driver = open(&path);
    driver.click("Play");
    driver.wait_for(|driver| driver.app().clock == Clock::Ended);
    assert_eq!(driver.hash(), hash_of_run(&path, 60, None));
    driver.go_to(25);
    assert_eq!(driver.hash(), hash_of_run(&path, 25, Some(&of_run)));
    driver.save("Save a snapshot…", &plain.with_extension(""));
    assert_eq!(hash_of_run(&plain, 60, None), hash_of_run(&path, 60, None));
    driver.save("Bake up to here…", &bake);
    let baked = |path: &Path| {
        std::fs::read_to_string(path).unwrap().lines().filter(|line| !line.contains('@')).collect::<String>()
    };
    assert!(baked(&bake) == baked(&of_run));

    let mut driver = open(&plain);
    let before = driver.states();
    let place = driver.on_screen(before[0].bodies[0].position);
    driver.0.hover_at(place);
    driver.key(Modifiers::NONE, Key::F);
    assert!(driver.states()[1].bodies[0].position.distance(before[1].bodies[0].position) < 0.2);
    driver.frames(50);
    assert_eq!(driver.app().clock, Clock::Running, "the scene's end must not stop what was poked");
    driver.click("Pause");
    let (last, hash) = (driver.app().world().unwrap().steps(), driver.hash());
    assert_eq!(driver.app().world().unwrap().figures().unwrap().present, 4);
    driver.go_to(25);
    assert_eq!(driver.states().len(), 3);
    driver.go_to(40);
    driver.save("Save a snapshot…", &poked);
    driver.go_to(last);
    assert_eq!([driver.hash(), hash_of_run(&poked, last, None)], [hash.clone(), hash]);
    driver.save("Save a picture…", &picture);
    assert_eq!(<[u32; 2]>::from(image::image_dimensions(&picture).unwrap()), driver.app().canvas.size);
    driver.save("Bake up to here…", &folder.path().join("poked.glb"));
    assert!(driver.shows("Saved"));
    driver.save("Save a snapshot…", &plain);
    assert!(driver.shows("would be lost"));

    driver.go_to(30);
    driver.0.hover_at(place);
    driver.key(Modifiers::NONE, Key::F);
    assert!(*driver.app().live().unwrap().timeline.as_ref().unwrap().span().end() < 40);
}

#[test]
fn a_click_follows_a_ragdoll_shows_its_outcome_and_leads_to_its_rig() {
    let folder = tempfile::tempdir().unwrap();
    let [path, rig] = ["a.toml", "-b.rdl"].map(|name| folder.path().join(name));
    crate::rig::RigFile::new(crate::rig::Rig::reference()).save(&rig).unwrap();
    std::fs::write(
        &path,
        "[[crowd]]\ncount = 1\n[[crowd]]\ncount = 1\nposition = [3, 0, 0]\ncharacter = '-b.rdl'",
    )
    .unwrap();
    let (mut driver, (sender, launched)) = (open(&path), std::sync::mpsc::channel());
    driver.app().launcher = Box::new(move |words| sender.send(words).map_err(std::io::Error::other));
    driver.go_to(10);
    let hips = driver.states()[1].bodies[0].position;
    let place = driver.on_screen(hips);
    driver.click_at(place, Modifiers::NONE);
    assert!(driver.app().navigator.camera.target.distance(hips) < 1e-6 && driver.shows("Down since"));
    driver.click("Save");
    driver.key(Modifiers::NONE, Key::Escape);
    assert!(!driver.shows("Save a picture"));
    driver.click("Edit its rig");
    assert_eq!(launched.try_recv().unwrap(), ["edit".as_ref(), "--".as_ref(), rig.as_os_str()]);
    driver.frames(40);
    let place = driver.on_screen(hips);
    (0..2).for_each(|_| driver.click_at(place, Modifiers::NONE));
    assert_eq!(launched.try_iter().count(), 1, "a double click opens it too");
}
