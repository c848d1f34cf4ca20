//! Real characters.

use throng::character::Character;

use throng::glam::Quat;
use throng::rig::FitOptions;

use crate::fit::checks::{assert_clip_fits, assert_sound, bones, fit, half_range, is_hinge, parent};
use crate::fit::figure::fit_by_shape;
use crate::fit::invariance::{assert_same, restored};
use crate::kit::corpus;

const LIBRARY: &str = "UniversalAnimationLibrary/AnimationLibrary_Godot_Standard.gltf";
pub const HUMANOIDS: &[&str] = &[
    "CesiumMan.glb",
    "KayKit_Knight.glb",
    LIBRARY,
    "RobotExpressive.glb",
    #[cfg(feature = "draco")]
    "Quaternius_Astronaut_draco.glb",
    #[cfg(feature = "meshopt")]
    "VALID_avatar_meshopt.glb",
    "cool_loops.vrm",
    "Mesh2Motion_zombie.glb",
    "animation_only.vrma",
];
pub const CREATURES: &[&str] = &[
    "Fox.glb",
    "Quaternius_Wolf.glb",
    "Quaternius_Spider.glb",
    "Mesh2Motion_snake.glb",
    "RiggedSimple.gltf",
];

pub fn load(name: &str) -> Character {
    println!("{name}");
    Character::load(corpus("gltf").join(name)).unwrap()
}

#[test]
#[ignore = "needs the corpus"]
fn humanoids_fit_their_skin_with_or_without_names() {
    for character in HUMANOIDS.iter().map(|name| load(name)) {
        let rigs = [fit(&character, |_| {}).unwrap(), fit_by_shape(&character)];
        let hinges = rigs.each_ref().map(|rig| {
            assert_sound(rig, &character);
            assert!((11..=16).contains(&rig.bodies.len()));
            let score = rig.fit_score(&character, &FitOptions::default()).unwrap();
            println!("  {} bodies, {:.1} kg, {score:?}", rig.bodies.len(), rig.mass());
            assert_eq!(score.is_none(), character.meshes.is_empty());
            assert!(score.is_none_or(|score| score.coverage >= 0.9 && score.excess <= 0.1));
            let hinges =
                rig.joints.iter().filter(|joint| is_hinge(joint) && half_range(joint.settings.twist) > 1.3);
            hinges.map(|joint| bones(rig)[joint.child]).collect::<Vec<_>>()
        });
        assert_eq!((hinges[0].len(), &hinges[0]), (4, &hinges[1]));
    }
}

#[test]
#[ignore = "needs the corpus"]
fn creatures_are_sound_and_their_loose_feet_join_their_legs() {
    let rigs: Vec<_> = CREATURES
        .iter()
        .map(|name| {
            let character = load(name);
            let rig = fit(&character, |_| {}).unwrap();
            println!(
                "  {} bodies, {:.1} kg, {:?}",
                rig.bodies.len(),
                rig.mass(),
                rig.fit_score(&character, &FitOptions::default())
            );
            assert_sound(&rig, &character);
            rig
        })
        .collect();
    assert_eq!(parent(&rigs[1], "IKBackLeg.L"), "BackLowerLeg.L");
    for leg in ["Front", "MidFront", "MidBack", "Back"] {
        assert_eq!(parent(&rigs[2], &format!("{leg}Foot.L")), format!("{leg}Leg3.L"));
    }
}

#[test]
#[ignore = "needs the corpus"]
fn real_characters_stored_another_way_get_the_same_rig() {
    let heading = Quat::from_rotation_y(2.0);
    for character in HUMANOIDS.iter().chain(CREATURES).map(|name| load(name)) {
        let rig = fit(&character, |_| {}).unwrap();
        let scaled = restored(&character, Quat::IDENTITY, 0.01, false, false);
        assert_same(&rig, &fit(&scaled, |_| {}).unwrap(), Quat::IDENTITY, 1e-3);
        assert_same(
            &rig,
            &fit(&restored(&character, heading, 1.0, true, true), |_| {}).unwrap(),
            heading,
            2e-3,
        );
    }
}

#[test]
#[ignore = "needs the corpus"]
fn walks_and_runs_stay_near_the_limits() {
    for (name, clips) in [
        ("KayKit_Knight.glb", ["Walking_A", "Walking_B", "Running_A", "Death_A"]),
        (LIBRARY, ["Walk_Loop", "Jog_Fwd_Loop", "Sprint_Loop", "Death01"]),
    ] {
        let character = load(name);
        let rig = fit(&character, |_| {}).unwrap();
        clips.iter().for_each(|clip| assert_clip_fits(&rig, &character, clip, 10.0));
    }
}
