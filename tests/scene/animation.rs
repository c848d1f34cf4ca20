//! The crowd keys for modes, clips and whole ragdolls.

use serde_json::json;
use throng::character::Character;
use throng::glam::Vec3;
use throng::scene::Scene;
use throng::{Mode, RagdollState, Spawn, WhenBlocked};

use crate::kit::assert_near;
use crate::kit::post::post;
use crate::scene::harness::*;

#[test]
fn every_setting_of_a_ragdoll_is_given() {
    let crowd = |keys: &str| mannequin(&format!("joint = [{{ preset = 'loose', friction = 0 }}]\n{keys}"));
    let plain = builder_of(&crowd(""));
    let assert_given = |keys: &str, has_it: fn(&Spawn) -> bool| {
        assert!(!has_it(&plain.spawns()[0]) && has_it(&builder_of(&crowd(keys)).spawns()[0]), "{keys}");
    };
    assert_given("mode = 'powered'", |spawn| spawn.mode == Mode::Powered);
    assert_given("strength = 0.25", |spawn| spawn.strength == 0.25);
    assert_given("when_blocked = 'die'", |spawn| spawn.when_blocked == WhenBlocked::Die);
    assert_given("preset = 'loose'", |spawn| spawn.preset.as_deref() == Some("loose"));
    assert_given("gravity_factor = -2", |spawn| spawn.gravity_factor == -2.0);
    assert_given("total_mass = 50", |spawn| spawn.total_mass == Some(50.0));
    assert_given("weight_scale = 3", |spawn| spawn.weight_scale == 3.0);
    assert_given("stiffness_factor = 4", |spawn| spawn.stiffness_factor == 4.0);
    assert_given("self_collision = false", |spawn| !spawn.self_collision);
    assert_given("rigidity = 0.5", |spawn| spawn.rigidity == 0.5);
}

fn controlled(seconds: f32, keys: &str) -> Vec<RagdollState> {
    end(&format!("seconds = {seconds}\n[[crowd]]\nmode = 'controlled'\n{keys}"))
}

#[test]
fn an_exact_crowd_travels_on_its_own_ground_and_plays_at_its_speed() {
    let found =
        &controlled(0.5, "exact = true\ncount = 1\nclip = 'walk'\nclip_speed = 1.5\nheading = 90\nspeed = 2")
            [0];
    assert!(found.modes.iter().all(|&mode| mode == Mode::Controlled));
    assert_near(found.owner, [1.0, 0.0, 0.0], 1e-3);
    assert!((found.clip_time - 0.75).abs() < 1e-3, "{}", found.clip_time);
}

#[test]
fn a_clip_loops_or_holds_its_end() {
    let mannequin = Character::mannequin();
    let duration = mannequin.clips[mannequin.clip_index("run").unwrap()].duration();
    for (looping, wanted) in [(true, 1.0 % duration), (false, duration)] {
        let found = controlled(1.0, &format!("count = 1\nclip = 'run'\nloop = {looping}"))[0].clip_time;
        assert!((found - wanted).abs() < 1e-3, "{found} is not {wanted}");
    }
}

#[test]
fn a_varied_clip_speed_takes_the_travel_with_it_so_that_feet_do_not_slide() {
    let keys = "exact = true\ncount = 40\nspacing = 3\nclip = 'walk'\nspeed = 2\nvary.clip_speed = 0.5";
    let (before, after) = (controlled(0.0, keys), controlled(0.5, keys));
    assert_fills(after.iter().map(|ragdoll| ragdoll.clip_time.into()), 0.25, 0.75);
    for (before, after) in before.iter().zip(&after) {
        assert_near(after.owner - before.owner, Vec3::Z * 2.0 * after.clip_time, 1e-3);
    }
}

#[test]
fn each_member_draws_one_of_the_clips() {
    let builder = |seed: u32| builder_of(&format!("seed = {seed}\n[[crowd]]\nclip = ['walk', 'run']"));
    let drawn = |seed: u32| -> Vec<bool> {
        builder(seed)
            .spawns()
            .iter()
            .filter_map(|spawn| spawn.play.clip.as_deref())
            .map(|clip| clip == "run")
            .collect()
    };
    let first = drawn(1);
    assert!(first.len() == 100 && (35..=65).contains(&first.iter().filter(|&&runs| runs).count()));
    assert_ne!(first, drawn(2));
}

#[test]
fn clips_come_from_other_files_and_speed_is_the_way_that_a_character_faces() {
    let folder = tempfile::tempdir().unwrap();
    let mut backward = post();
    backward["extensions"] = json!({"VRM": {}});
    // One key, at 0.9 s, which moves the top bone to the post's first corner.
    let mut moves = backward.clone();
    moves["accessors"].as_array_mut().unwrap().extend([
        json!({"bufferView": 0, "byteOffset": 52, "type": "SCALAR", "componentType": 5126, "count": 1}),
        json!({"bufferView": 0, "type": "VEC3", "componentType": 5126, "count": 1}),
    ]);
    moves["animations"] = json!([{"name": "squat", "samplers": [{"input": 5, "output": 6}],
        "channels": [{"sampler": 0, "target": {"node": 1, "path": "translation"}}]}]);
    std::fs::write(folder.path().join("post.gltf"), backward.to_string()).unwrap();
    std::fs::write(folder.path().join("moves.gltf"), moves.to_string()).unwrap();
    let text =
        "seconds = 0.5\n[[crowd]]\ncharacter = 'post.gltf'\ncount = 1\nposition = [0, 3, 0]\nheading = 90
        clips = ['moves.gltf']\nclip = 'squat'\nmode = 'controlled'\nexact = true\n[[event]]\nspeed = 2";
    std::fs::write(folder.path().join("a.toml"), text).unwrap();
    let found = &end_of(&Scene::open(folder.path().join("a.toml")).unwrap())[0];
    assert_near(found.bodies[0].rotation * Vec3::NEG_Z, Vec3::X, 1e-3);
    assert_near(found.owner, [1.0, 3.0, 0.0], 1e-3);
    assert!((size(found) - 0.02_f64.sqrt()).abs() < 1e-3, "{}", size(found));
}
