//! Keys that are set over a scene.

use throng::scene::Scene;
use throng::{Quality, Solver};

use crate::scene::harness::*;

/// Crowds that are told apart by their velocity along X: 0, 1, 2 and so on.
fn crowds(keys: &[&str]) -> Scene {
    let crowd = |(index, keys): (usize, &&str)| reference(&format!("velocity = [{index}, 0, 0]\n{keys}"));
    Scene::parse(&keys.iter().enumerate().map(crowd).collect::<String>()).unwrap()
}

fn counts<const N: usize>(scene: &Scene) -> [usize; N] {
    let found = start_of(scene);
    std::array::from_fn(|crowd| {
        found.iter().filter(|one| one.bodies[0].velocity.x.round() == crowd as f32).count()
    })
}

#[test]
fn a_key_is_set_in_one_crowd_or_in_all() {
    let mut scene = crowds(&["count = 1", "count = 1"]);
    scene.set("crowd.count", "3").unwrap();
    assert_eq!(counts(&scene), [3, 3]);
    scene.set("crowd.1.count", "2").unwrap();
    scene.set("crowd[0].count", "4").unwrap();
    assert_eq!(counts(&scene), [4, 2]);
}

#[test]
fn a_count_is_shared_in_proportion_after_explicit_places() {
    let mut scene = crowds(&["count = 10", "count = 30", "places = [{}, {}]"]);
    scene.set_count(10).unwrap();
    assert_eq!(counts(&scene), [2, 6, 2]);
    scene.set_count(1).unwrap();
    assert_eq!(counts(&scene), [0, 0, 1]);
    let refusal = crowds(&["places = [{}]"]).set_count(2).unwrap_err().to_string();
    assert!(refusal.contains("places for only 1"), "{refusal}");
}

#[test]
fn a_preset_replaces_every_solver_key() {
    let mut scene = Scene::parse("solver = { method = 'xpbd', substeps = 2, iterations = 3 }").unwrap();
    scene.set_quality(Quality::High).unwrap();
    assert_eq!(scene.settings().solver, Solver::from(Quality::High));
}

#[test]
fn a_refused_setting_names_itself_and_changes_nothing() {
    let mut scene = Scene::parse("seconds = 3").unwrap();
    for (key, value, cause) in [
        ("seconds", "-1", "not negative"),
        ("solver.substep", "2", "did you mean `substeps`"),
        ("crowd.1.count", "2", "no entry 1"),
        ("seconds.more", "2", "no keys of its own"),
    ] {
        let refusal = scene.set(key, value).unwrap_err().to_string();
        assert!(refusal.starts_with(&format!("setting `{key}`")) && refusal.contains(cause), "{refusal}");
    }
    assert_eq!(scene.seconds(), 3.0);
}
