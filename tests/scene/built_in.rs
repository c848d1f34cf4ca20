//! Whole scenes: the built-in ones, and the format's stored samples.

use throng::scene::Scene;

use crate::kit::assert_near;
use crate::kit::post::write_post;
use crate::scene::harness::*;

#[test]
fn version_1_is_still_read_alike() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("v1.toml");
    std::fs::write(&path, include_str!("samples/v1.toml")).unwrap();
    write_post(&folder.path().join("post.gltf"));
    let scene = Scene::open(&path).unwrap();
    let found = run(&scene).unwrap();
    assert!(found.passed() && found.expectations.len() == 6, "{:#?}", found.expectations);

    // Recorded when the format was made, so that no change to the drawing of numbers moves a user's crowd.
    let drawn = start_of(&scene)[3].bodies[0];
    assert_near(drawn.position, [2.7338, 0.9326, -1.2631], 1e-3);
    assert_near(drawn.velocity, [-0.4806, 0.0, 0.5375], 1e-3);
}

#[test]
fn the_animation_keys_of_version_1_are_still_read_alike() {
    let found = report(include_str!("samples/v1_animation.toml"));
    assert!(found.passed() && found.expectations.len() == 5, "{:#?}", found.expectations);
    // Recorded with the format, so that no change to the drawing of numbers picks other ragdolls.
    let chosen = found.log.entries.iter().filter(|entry| entry.event == Some(3));
    assert_eq!(chosen.map(|entry| entry.ragdoll).collect::<Vec<usize>>(), [2, 4]);
}

#[test]
fn each_built_in_scene_fails_without_what_it_shows() {
    for (name, key, value, figure) in [
        ("blast", "event.0.blast.radius", "0.1", "controlled"),
        ("blast", "event.1.fraction", "0", "outside.street.ragdolls"),
        ("battle", "crowd.speed", "0.1", "outside.middle.ragdolls"),
        ("battle", "crowd.reactions", "false", "get_ups"),
        ("battle", "event.blast.radius", "0.1", "dead"),
        ("stampede", "crowd.reactions", "false", "get_ups"),
        ("volley", "crowd.reactions", "false", "falls"),
        ("reactions", "crowd.ground_time", "100", "get_ups"),
        ("stampede", "event.0.fraction", "0", "log.triggered"),
        ("stampede", "level.collision", "none", "outside.behind.ragdolls"),
        ("blast", "world.sleep", "false", "asleep"),
        ("domino", "event.2.hit", "1e9", "controlled"),
        ("death", "event.2.fraction", "0", "log.triggered"),
        ("death", "event.0.fraction", "0", "end_height_m"),
        ("hanging", "crowd.joint.linear", "free", "end_height_m"),
        ("dismemberment", "crowd.joint.break_force", "1e9", "broken_joints"),
        ("stairs", "level.collision", "none", "end_height_m"),
        ("stairs", "crowd.isolated", "false", "overlap_mm.worst_p99"),
        ("hills", "level.collision", "none", "end_height_m"),
        ("vehicle", "prop.collision", "none", "log.triggered"),
        ("volley", "shot.damage", "0", "dead"),
        ("drum", "prop.0.path_speed", "0", "end_speed_mm_s.median"),
        ("statue", "event.0.hit", "1e9", "end_height_m"),
    ] {
        let mut scene = Scene::parse(Scene::built_in_text(name).unwrap()).unwrap();
        scene.set(key, value).unwrap();
        let verdicts = run(&scene).unwrap().expectations;
        assert!(
            verdicts.iter().any(|verdict| verdict.figure == figure && !verdict.passed),
            "{name}: {verdicts:#?}"
        );
    }
}
