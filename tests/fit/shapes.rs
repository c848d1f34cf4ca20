//! Capsules, masses, exclusions and the score.

use throng::character::Character;
use throng::geometry::Shape;
use throng::glam::{Vec3, vec3};
use throng::rig::{FitOptions, Rig};

use crate::fit::checks::{assert_sound, body, bones, capsule, fit, joint};
use crate::fit::figure::{Figure, PLAN, fit_by_shape, hang, nameless};

fn excludes(rig: &Rig, a: &str, b: &str) -> bool {
    rig.exclusions.contains(&[a, b].map(|bone| rig.body_index(bone).unwrap()))
}

#[test]
fn a_limb_with_vertices_only_at_its_ends_gets_its_own_size() {
    let rig = Figure::person().rig();
    let ([top, bottom], radius) = capsule(body(&rig, "thigh_l"));
    assert!((radius - 0.075).abs() < 0.002);
    assert!(top.distance(vec3(0.1, 0.92, 0.0)) < radius && bottom.distance(vec3(0.1, 0.5, 0.0)) < radius);
    assert!((top - bottom).normalize().dot(Vec3::Y) > 0.999);
    assert!(rig.bounds()[0].y > -0.002, "the feet start in the ground");
}

#[test]
fn a_person_weighs_what_one_does_and_has_a_persons_friction() {
    let rig = Figure::person().rig();
    assert!((55.0..85.0).contains(&rig.mass()), "{}", rig.mass());
    assert!((0.6..1.4).contains(&joint(&rig, "thigh_l").settings.friction));
    assert!(joint(&rig, "hand_l").settings.friction < 0.1 * joint(&rig, "upperarm_l").settings.friction);
    assert!((0.016..0.06).contains(&joint(&rig, "hand_l").settings.friction));
    assert!(body(&rig, "foot_l").inertia_scale > 3.0);
}

#[test]
fn a_stubby_character_with_a_huge_head_is_conditioned() {
    let mut figure = Figure::person();
    let head = figure.stick("head");
    (head.end.y, head.radius) = (2.5, 0.45);
    figure.stick("spine").radius = 0.24;
    let rig = figure.rig();
    assert_sound(&rig, &figure.character());
    assert!(rig.bodies.iter().all(|other| other.mass * 40.1 > body(&rig, "head").mass));
    assert!(
        excludes(&rig, "spine", "thigh_l") && excludes(&rig, "spine", "thigh_r"),
        "the belly blocks the hips"
    );
    assert!(!excludes(&rig, "thigh_l", "thigh_r") && !excludes(&rig, "spine", "hand_l"));
}

#[test]
fn a_helmet_counts_as_skin_and_what_is_carried_does_not() {
    let mut character = Figure::person().character();
    let bare = fit(&character, |_| {}).unwrap();
    hang(&mut character, "a", "hand_r", [[-0.8, 1.45, -0.1], [-0.8, 1.45, 1.0]], 0.02);
    hang(&mut character, "b", "index_l", [[0.8, 1.5, 0.0], [0.8, 1.53, 0.0]], 0.35);
    hang(&mut character, "c", "head", [[0.0, 1.57, 0.0], [0.0, 1.86, 0.0]], 0.14);
    let rig = fit_by_shape(&character);
    assert!(capsule(body(&rig, "head")).1 > 1.3 * capsule(body(&bare, "head")).1);
    for hand in ["hand_l", "hand_r"] {
        assert!((capsule(body(&rig, hand)).1 - capsule(body(&bare, hand)).1).abs() < 0.002);
    }
}

#[test]
fn a_separate_head_and_shoes_on_stumps_are_not_props() {
    let mut figure = Figure::person();
    figure.0.retain(|stick| !stick.name.starts_with("toe"));
    for bone in ["head", "foot_l", "foot_r"] {
        let stump = figure.stick(bone);
        (stump.end, stump.radius) = (stump.origin.lerp(stump.end, 0.1), 0.03);
    }
    let mut character = figure.character();
    hang(&mut character, "a", "head", [[0.0, 1.6, 0.0], [0.0, 1.9, 0.0]], 0.14);
    hang(&mut character, "b", "foot_l", [[0.1, 0.04, -0.04], [0.1, 0.04, 0.24]], 0.04);
    hang(&mut character, "c", "foot_r", [[-0.1, 0.04, -0.04], [-0.1, 0.04, 0.24]], 0.04);
    let top = fit_by_shape(&character).bounds()[1];
    assert!(top.y > 1.85 && top.z > 0.22, "{top}");
}

#[test]
fn a_sword_in_the_bodys_own_mesh_is_left_out() {
    let mut figure = Figure::person();
    figure.add("Sword", "hand_r", [-0.8, 1.45, 0.0], [-0.8, 1.45, 1.0], 0.02);
    let rig = figure.rig();
    assert_eq!(bones(&rig), PLAN);
    assert!(rig.bounds()[1].z < 0.25);
}

#[test]
fn a_robot_of_rigid_parts_gets_the_rig_of_a_skinned_person() {
    let figure = Figure::person();
    let mut character = figure.character();
    character.meshes.clear();
    for stick in figure.0.iter().filter(|stick| stick.radius > 0.0) {
        hang(&mut character, "part", &stick.name, [stick.origin.into(), stick.end.into()], stick.radius);
    }
    hang(&mut character, "pole", "hand_r", [[-0.8, 1.45, -0.5], [-0.8, 1.45, 1.0]], 0.02);
    let (rig, skinned) = (fit_by_shape(&character), figure.rig());
    assert_eq!(bones(&rig), PLAN);
    for (part, limb) in rig.bodies.iter().zip(&skinned.bodies) {
        assert!((part.mass / limb.mass - 1.0).abs() < 0.02, "{}", part.bone);
    }
}

#[test]
fn a_skeleton_with_no_mesh_gets_capsules_from_its_bones() {
    let skinned = Figure::person().character();
    let mut character = skinned.clone();
    character.meshes.clear();
    for rig in [fit(&character, |_| {}).unwrap(), fit_by_shape(&character)] {
        assert_sound(&rig, &character);
        assert_eq!(bones(&rig), PLAN);
        assert!((50.0..90.0).contains(&rig.mass()), "{}", rig.mass());
        assert!(rig.fit_score(&skinned, &FitOptions::default()).unwrap().unwrap().coverage > 0.9);
        assert_eq!(rig.fit_score(&character, &FitOptions::default()).unwrap(), None);
    }
}

#[test]
fn the_score_matches_a_ball_in_a_drum() {
    // A drum 2 m tall and 1 m wide, so "near" is 0.1 m, with 32 vertices on its rims and 2 on its axis.
    let mut figure = Figure::default();
    figure.add("drum", "", [0.0, -1.0, 0.0], [0.0, 1.0, 0.0], 0.5);
    let character = figure.character();
    let score = |radius: f32| {
        let mut rig = figure.rig();
        rig.bodies[0].colliders[0].shape = Shape::Capsule { half_length: 0.0, radius };
        rig.bodies[0].colliders[0].pose.position = Vec3::Y;
        let score = rig.fit_score(&character, &FitOptions::default()).unwrap().unwrap();
        (score.coverage, score.excess)
    };
    assert_eq!(score(0.2), (0.0, 0.0), "deep inside is not excess");
    let (coverage, excess) = score(1.0);
    assert_eq!(coverage, 2.0 / 34.0);
    // The zone of a unit sphere that is over 0.6 from its axis is 0.8 of it.
    assert!((excess - 0.8).abs() < 0.03, "{excess}");
    assert_eq!(score(1.5), (1.0, 1.0));
}

#[test]
fn nothing_to_rig_and_broken_characters_are_errors() {
    let message = |character: &Character| fit(character, |_| {}).unwrap_err().to_string();
    assert!(message(&Character::default()).contains("nothing to rig"));
    let mut figure = Figure::default();
    figure.add("alone", "", [0.0; 3], [0.0; 3], 0.0);
    assert!(message(&figure.character()).contains("bones: 1, meshes: 1, clips: 0"));

    let sound = Figure::person().character();
    let broken = |damage: fn(&mut Character)| {
        let mut character = sound.clone();
        damage(&mut character);
        message(&character)
    };
    assert!(broken(|character| character.skeleton.bones[1].parent = Some(1)).starts_with("bone `hips`: "));
    assert!(
        broken(|character| character.skeleton.bones[1].rest.scale.x = f32::NAN).starts_with("bone `hips`: ")
    );
    assert!(broken(|character| character.meshes[0].triangles[0][0] = u32::MAX).starts_with("mesh `skin`: "));
    assert!(broken(|character| character.meshes[0].bindings[0].0 = 999).starts_with("mesh `skin`: "));
}

#[test]
fn any_jumble_of_bones_gets_a_sound_rig() {
    let mut state = 1u32;
    let mut random = move || {
        state = state.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
        (state >> 8) as f32 / (1 << 24) as f32
    };
    for round in 0..60 {
        let mut figure = if round % 2 == 0 { Figure::person() } else { Figure::dog() };
        for index in 1..figure.0.len() {
            let earlier = figure.0[(random() * index as f32) as usize].clone();
            let shift = 0.6 * (vec3(random(), random(), random()) - 0.5);
            let stick = &mut figure.0[index];
            match (random() * 25.0) as u32 {
                0 => stick.parent = earlier.name,
                1 => stick.parent.clear(),
                2 => stick.radius = 0.0,
                3 => stick.radius *= 4.0,
                4 => (stick.origin, stick.end) = (earlier.origin, earlier.origin + shift),
                5 => (stick.origin, stick.end) = (stick.origin + shift, stick.end + shift),
                _ => {}
            }
        }
        let character = if round % 4 < 2 { figure.character() } else { nameless(&figure.character()) };
        let rig = fit(&character, |options| {
            options.volume_threshold = [0.5, 0.0, 0.5, 1.0, 0.2][round % 5];
            options.meshes = (round % 7 == 0).then(Vec::new);
        });
        assert_sound(&rig.unwrap(), &character);
    }
}
