//! Which bones get bodies, how they are joined, and which way the joints bend.

use throng::character::Character;
use throng::glam::{Vec3, vec3};
use throng::rig::{FitOptions, Rig};

use crate::fit::checks::{
    allows, assert_clip_fits, assert_sound, body, bones, capsule, fit, half_range, is_hinge, joint, parent,
};
use crate::fit::figure::{Figure, PLAN, fit_by_shape};

/// The rig with names, and the rig without.
fn both_ways(figure: &Figure) -> [Rig; 2] {
    let rigs = [figure.rig(), fit_by_shape(&figure.character())];
    rigs.iter().for_each(|rig| assert_sound(rig, &figure.character()));
    rigs
}

#[test]
fn the_mannequin_gets_a_persons_rig_that_holds_its_clips() {
    let character = Character::mannequin();
    let rig = fit(&character, |_| {}).unwrap();
    assert_sound(&rig, &character);
    assert_eq!((rig.bodies.len(), rig.joints.iter().filter(|joint| is_hinge(joint)).count()), (16, 4));
    assert!((55.0..90.0).contains(&rig.mass()), "{}", rig.mass());
    let score = rig.fit_score(&character, &FitOptions::default()).unwrap().unwrap();
    assert!(score.coverage >= 0.9 && score.excess <= 0.1, "{score:?}");
    character.clips.iter().for_each(|clip| assert_clip_fits(&rig, &character, &clip.name, 1.0));
}

#[test]
fn root_twist_finger_and_ik_bones_get_no_body() {
    let mut figure = Figure::person();
    // As some tools export it: all of a limb's skin is on twist bones beside the chain.
    figure.pair("arm_twist_a", "upperarm", [0.19, 1.45, 0.0], [0.33, 1.45, 0.0], 0.045);
    figure.pair("arm_twist_b", "arm_twist_a", [0.33, 1.45, 0.0], [0.48, 1.45, 0.0], 0.045);
    (figure.stick("upperarm_l").radius, figure.stick("upperarm_r").radius) = (0.0, 0.0);
    // As others do: the twist bone is a link of the chain.
    figure.pair("thigh_2", "thigh", [0.1, 0.71, 0.0], [0.1, 0.5, 0.0], 0.075);
    for side in ["_l", "_r"] {
        figure.stick(&format!("thigh{side}")).end.y = 0.71;
        figure.stick(&format!("shin{side}")).parent = format!("thigh_2{side}");
    }
    // A few stray weights on the root.
    let root = figure.stick("root");
    (root.end, root.radius) = (vec3(0.0, 0.01, 0.0), 0.01);
    for rig in both_ways(&figure) {
        assert_eq!(bones(&rig), PLAN);
        assert!((capsule(body(&rig, "upperarm_l")).1 - 0.045).abs() < 0.003);
    }
}

#[test]
fn loose_feet_and_legs_on_the_spine_are_joined_where_they_belong() {
    let mut figure = Figure::person();
    figure.stick("foot_l").parent = "root".into();
    figure.stick("foot_r").parent = String::new();
    for side in ["_l", "_r"] {
        figure.stick(&format!("thigh{side}")).parent = "spine".into();
        figure.stick(&format!("collar{side}")).parent = "neck".into();
    }
    for rig in both_ways(&figure) {
        assert_eq!(bones(&rig), PLAN);
        let parents = ["foot_l", "foot_r", "thigh_l", "upperarm_r", "head"].map(|bone| parent(&rig, bone));
        assert_eq!(parents, ["shin_l", "shin_r", "hips", "chest", "chest"]);
    }
}

#[test]
fn the_pelvis_is_the_root_when_the_body_hangs_in_two_halves() {
    let mut figure = Figure::person();
    figure.stick("spine").parent = "root".into();
    for rig in both_ways(&figure) {
        assert_eq!(bones(&rig), PLAN);
    }
}

#[test]
fn knees_and_elbows_bend_the_right_way_from_any_rest_pose() {
    // Degrees that the arms are lowered, the elbows bent and the knees bent.
    for (lowered, elbow, knee) in [(0.0, 0.0, 0.0), (45.0, 0.0, 0.0), (80.0, 10.0, 5.0), (45.0, 70.0, 50.0)] {
        let mut figure = Figure::person();
        figure.bend("forearm", Vec3::NEG_Y, elbow);
        figure.bend("upperarm", Vec3::NEG_Z, lowered);
        figure.bend("foot", Vec3::NEG_X, 0.5 * knee);
        figure.bend("shin", Vec3::X, knee);
        figure.bend("thigh", Vec3::NEG_X, 0.5 * knee);
        for rig in both_ways(&figure) {
            assert_eq!(bones(&rig), PLAN);
            for side in ["_l", "_r"] {
                let upper = figure.stick(&format!("upperarm{side}"));
                let forward_fold = (upper.end - upper.origin).normalize().cross(Vec3::Z);
                for (bone, axis, bent) in [("forearm", forward_fold, elbow), ("shin", Vec3::X, knee)] {
                    let bone = &format!("{bone}{side}");
                    assert!(is_hinge(joint(&rig, bone)));
                    let reach = [-5.0, 0.0, 140.0, 160.0].map(|angle| allows(&rig, bone, axis, angle - bent));
                    assert_eq!(reach, [false, true, true, false], "{bone}, bent {bent}");
                }
            }
        }
    }
}

#[test]
fn ball_joints_reach_what_a_person_can_and_no_more() {
    let rig = Figure::person().rig();
    // A bone on the left, an axis, and degrees that are just within reach and out of it either way.
    let ranges = [
        ("thigh_l", Vec3::NEG_X, [-25.0, 95.0], [-55.0, 130.0]),
        ("thigh_l", Vec3::Z, [-15.0, 35.0], [-40.0, 65.0]),
        ("upperarm_l", Vec3::Z, [-88.0, 50.0], [-120.0, 90.0]),
        ("upperarm_l", Vec3::NEG_Y, [-45.0, 100.0], [-90.0, 140.0]),
        ("foot_l", Vec3::X, [-30.0, 50.0], [-55.0, 70.0]),
        ("spine", Vec3::X, [-20.0, 40.0], [-35.0, 55.0]),
        ("head", Vec3::Y, [-50.0, 50.0], [-80.0, 80.0]),
    ];
    for (bone, axis, within, beyond) in ranges {
        for (bone, axis) in
            [(bone.to_owned(), axis), (bone.replace("_l", "_r"), axis * vec3(1.0, -1.0, -1.0))]
        {
            assert!(within.iter().all(|&angle| allows(&rig, &bone, axis, angle)), "{bone} about {axis}");
            assert!(!beyond.iter().any(|&angle| allows(&rig, &bone, axis, angle)), "{bone} about {axis}");
        }
    }
}

#[test]
fn a_rest_pose_beyond_a_persons_range_widens_both_sides() {
    let mut figure = Figure::person();
    let straight = figure.clone();
    figure.bend("upperarm", Vec3::Z, 85.0);
    for (stick, straight) in
        figure.0.iter_mut().zip(straight.0).filter(|(stick, _)| stick.name.ends_with("_r"))
    {
        *stick = straight;
    }
    for rig in both_ways(&figure) {
        let [left, right] = ["upperarm_l", "upperarm_r"].map(|bone| joint(&rig, bone));
        assert_eq!(left.settings.swing, right.settings.swing);
        assert!(half_range(left.settings.swing[0]) > 100f32.to_radians());
    }
}

#[test]
fn each_tools_names_decide_where_shape_would_mislead() {
    let conventions = [
        ["mixamorig:{Side}Arm", "mixamorig:{Side}ForeArm", "mixamorig:{Side}UpLeg", "mixamorig:{Side}Leg"],
        ["upperarm_{s}", "lowerarm_{s}", "thigh_{s}", "calf_{s}"],
        ["{Side}UpperArm", "{Side}LowerArm", "{Side}UpperLeg", "{Side}LowerLeg"],
        ["DEF-upper_arm.{S}", "DEF-forearm.{S}", "DEF-thigh.{S}", "DEF-shin.{S}"],
        ["Bip01 {S} UpperArm", "Bip01 {S} Forearm", "Bip01 {S} Thigh", "Bip01 {S} Calf"],
        ["{side}UpperArm", "{side}LowerArm", "{side}UpperLeg", "{side}LowerLeg"],
    ];
    // One huge arm, so that the arms are no pair.
    let mut figure = Figure::person();
    figure.stick("hand_l").end.x = 1.5;
    figure.stick("hand_l").radius = 0.12;
    let original = figure.character();
    assert!(
        !fit_by_shape(&original)
            .joints
            .iter()
            .any(|joint| is_hinge(joint) && half_range(joint.settings.twist) > 1.3)
    );
    for (row, names) in conventions.into_iter().enumerate() {
        let mut character = crate::fit::figure::nameless(&original);
        let mut hinges = Vec::new();
        for (side, words) in [("_l", ["Left", "left", "L", "l"]), ("_r", ["Right", "right", "R", "r"])] {
            for (bone, name) in ["upperarm", "forearm", "thigh", "shin"].into_iter().zip(names) {
                let keys = ["{Side}", "{side}", "{S}", "{s}"].into_iter().zip(words);
                let name = keys.fold(name.to_owned(), |name, (key, word)| name.replace(key, word));
                let renamed = &mut character.skeleton.bones
                    [original.skeleton.bone_index(&format!("{bone}{side}")).unwrap()];
                // The last row is a VRM's map, which leaves the names alone.
                if row == conventions.len() - 1 {
                    renamed.humanoid = Some(name)
                } else {
                    renamed.name = name
                }
                hinges.extend(["forearm", "shin"].contains(&bone).then(|| renamed.name.clone()));
            }
        }
        let rig = fit(&character, |_| {}).unwrap();
        assert!(hinges.iter().all(|bone| is_hinge(joint(&rig, bone))), "{names:?}");
        assert_eq!(rig.bodies.len(), 16, "{names:?}: {:?}", bones(&rig));
    }
}

#[test]
fn a_quadruped_with_arms_gets_limits_from_its_shape() {
    for rig in both_ways(&Figure::dog()) {
        assert_eq!((rig.bodies.len(), bones(&rig)[0]), (13, "hips"));
        // The front leg is bent back and the hind leg forward, and each folds further that way.
        assert!(allows(&rig, "forearm_l", Vec3::X, -60.0) && !allows(&rig, "forearm_l", Vec3::X, 45.0));
        assert!(allows(&rig, "shin_r", Vec3::X, 60.0) && !allows(&rig, "shin_r", Vec3::X, -60.0));
        // A person's hip would let the leg come up level.
        assert!(!allows(&rig, "thigh_l", Vec3::X, -70.0));
    }
}

#[test]
fn a_monster_keeps_its_tail_and_wings_within_22_bodies() {
    let mut figure = Figure::person();
    figure.add("tail0", "hips", [0.0, 0.95, -0.12], [0.0, 0.85, -0.25], 0.06);
    for link in 1..10 {
        let end = [0.0, 0.85 - 0.09 * link as f32, -0.25 - 0.12 * link as f32];
        figure.grow(&format!("tail{link}"), &format!("tail{}", link - 1), end, 0.05);
    }
    figure.pair("wing", "chest", [0.08, 1.4, -0.14], [0.45, 1.7, -0.4], 0.025);
    figure.pair("wing_tip", "wing", [0.45, 1.7, -0.4], [0.9, 1.5, -0.6], 0.02);
    for rig in both_ways(&figure) {
        let extra: Vec<&str> = bones(&rig).into_iter().filter(|bone| !PLAN.contains(bone)).collect();
        assert!(rig.bodies.len() <= 22 && rig.bodies.len() == 16 + extra.len(), "{:?}", bones(&rig));
        assert!(["wing_l", "wing_r"].iter().all(|wing| parent(&rig, wing) == "chest"));
        assert_eq!(extra.contains(&"wing_tip_l"), extra.contains(&"wing_tip_r"));
        assert!(extra.iter().filter(|bone| bone.starts_with("tail")).count() >= 2, "{extra:?}");
    }
}

#[test]
fn a_chain_of_more_bones_than_a_rig_holds_is_thinned_out() {
    let mut figure = Figure::default();
    figure.add("0", "", [0.0, 0.1, 0.0], [0.0, 0.1, 0.02], 0.05);
    (1..400).for_each(|link| {
        figure.grow(&link.to_string(), &(link - 1).to_string(), [0.0, 0.1, 0.02 * (link + 1) as f32], 0.05)
    });
    assert_eq!(fit(&figure.character(), |options| options.volume_threshold = 0.0).unwrap().bodies.len(), 256);
    let rig = figure.rig();
    assert_sound(&rig, &figure.character());
    assert!((8..=32).contains(&rig.bodies.len()), "{}", rig.bodies.len());
}

#[test]
fn thousands_of_small_branches_change_no_body() {
    let mut figure = Figure::person();
    for tuft in 0..1000 {
        let (name, way) = (format!("tuft{tuft}"), vec3((tuft as f32).sin(), 0.0, (tuft as f32).cos()));
        let root = vec3(0.0, 1.65 + 1e-4 * tuft as f32, 0.0) + 0.08 * way;
        figure.add(&name, "head", root.into(), (root + 0.01 * way).into(), 0.001);
        figure.grow(&format!("{name}b"), &name, (root + 0.02 * way).into(), 0.001);
    }
    assert_eq!(bones(&figure.rig()), PLAN);
}
