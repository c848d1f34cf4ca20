//! Limits that are fitted to clips.

use throng::character::{Channel, Character, Clip, Interpolation, Property};
use throng::glam::{Quat, Vec3};
use throng::rig::{Joint, Motion, ProblemKind, Rig};

use crate::fit::checks::{assert_clip_fits, fit, half_range, joint};
use crate::fit::corpus::load;
use crate::fit::figure::Figure;

fn fitted(character: &Character, clips: &[usize], margin: f32) -> Rig {
    let mut rig = fit(character, |_| {}).unwrap();
    let joints: Vec<usize> = (0..rig.joints.len()).collect();
    rig.fit_limits(character, clips, &joints, margin.to_radians()).unwrap();
    rig
}

fn assert_holds_every_clip(character: &Character) -> Rig {
    let rig = fitted(character, &Vec::from_iter(0..character.clips.len()), 2.0);
    character.clips.iter().for_each(|clip| assert_clip_fits(&rig, character, &clip.name, 1e-3));
    let is_of_limits = |kind| [ProblemKind::ClipOutsideLimit, ProblemKind::RestOutsideLimit].contains(&kind);
    assert!(!rig.problems(Some(character)).iter().any(|problem| is_of_limits(problem.kind)));
    rig
}

#[test]
fn no_pose_is_outside_and_a_knees_cone_is_narrow() {
    let rig = assert_holds_every_clip(&Character::mannequin());
    let knees =
        rig.joints.iter().filter(|joint| rig.bodies[joint.child].bone.to_lowercase().contains("shin"));
    assert_eq!(knees.clone().count(), 2);
    for knee in knees {
        assert!(knee.settings.swing.iter().all(|&swing| half_range(swing).to_degrees() < 5.0), "{knee:?}");
        assert!(half_range(knee.settings.twist).to_degrees() > 30.0);
    }
}

#[test]
#[ignore = "needs the corpus"]
fn real_clips_are_held() {
    for name in ["KayKit_Knight.glb", "Fox.glb"] {
        assert_holds_every_clip(&load(name));
    }
}

#[test]
fn the_range_is_the_clips_plus_the_margin() {
    let mut character = Figure::person().character();
    let turn = |bone: &str, axis: Vec3, degrees: [f32; 2]| Channel {
        bone: character.skeleton.bone_index(bone).unwrap(),
        property: Property::Rotation,
        interpolation: Interpolation::Linear,
        times: vec![0.0, 1.0],
        values: degrees.map(|angle| Quat::from_axis_angle(axis, angle.to_radians()).into()).to_vec(),
    };
    let channels = vec![turn("head", Vec3::X, [-10.0, 50.0]), turn("chest", Vec3::Y, [-20.0, 30.0])];
    character.clips.push(Clip::new("nod", channels));
    let rig = fitted(&character, &[0], 5.0);
    let ranges = |bone: &str| {
        let settings = &joint(&rig, bone).settings;
        let [a, b] = settings.swing.map(half_range);
        Vec3::new(half_range(settings.twist), a.min(b), a.max(b)).map(f32::to_degrees)
    };
    assert!(ranges("head").abs_diff_eq(Vec3::new(5.0, 5.0, 35.0), 0.7), "{}", ranges("head"));
    assert!(ranges("chest").abs_diff_eq(Vec3::new(30.0, 5.0, 5.0), 0.3), "{}", ranges("chest"));
    assert!(rig.clone().fit_limits(&character, &[], &[0], 0.0).is_err());
}

/// Hinges cannot follow a clip out of their plane, so only their range is checked.
fn assert_only_widens(character: &Character, twins: [&str; 2]) {
    let before = fit(character, |_| {}).unwrap();
    let (mut rig, clips) = (before.clone(), Vec::from_iter(0..character.clips.len()));
    let joints: Vec<usize> = (0..rig.joints.len()).collect();
    rig.widen_limits(character, &clips, &joints, 0.05).unwrap();
    assert_ne!(rig, before);
    let ranges = |joint: &Joint| {
        let (half, centre) = (half_range(joint.settings.twist), joint.settings.twist_centre);
        [
            half_range(joint.settings.swing[0]),
            half_range(joint.settings.swing[1]),
            centre + half,
            half - centre,
        ]
    };
    for (old, new) in before.joints.iter().zip(&rig.joints) {
        assert!(ranges(old).into_iter().zip(ranges(new)).all(|(old, new)| new >= old - 1e-5));
        assert_eq!(old.settings.swing[0] == Motion::Locked, new.settings.swing[0] == Motion::Locked);
        assert!(half_range(new.settings.twist) < 3.0, "a range must grow the short way round");
        assert_eq!((old.parent_frame, old.child_frame), (new.parent_frame, new.child_frame));
    }
    let [left, right] = twins.map(|bone| ranges(joint(&rig, bone)));
    let [left, right] = [left, right].map(|[y, z, most, least]| Vec3::new(y, z, most + least));
    assert!(left.abs_diff_eq(right, 1e-4), "{left} and {right}");
    for problem in
        rig.problems(Some(character)).iter().filter(|problem| problem.kind == ProblemKind::ClipOutsideLimit)
    {
        assert!(problem.message.contains("hinge plane"), "{problem:?}");
    }
    let once = rig.clone();
    rig.widen_limits(character, &clips, &joints, 0.05).unwrap();
    assert_eq!(rig, once);
}

#[test]
fn widening_keeps_hinges_and_frames_and_treats_both_sides_alike() {
    let mut character = Character::mannequin();
    let turn = |(bone, by): (&str, Vec3)| {
        let bone = character.skeleton.bone_index(bone).unwrap();
        let values = vec![(character.skeleton.bones[bone].rest.rotation * Quat::from_scaled_axis(by)).into()];
        Channel {
            bone,
            property: Property::Rotation,
            interpolation: Interpolation::Linear,
            times: vec![0.0],
            values,
        }
    };
    let channels = [("thigh_l", Vec3::new(0.9, 1.0, 1.2)), ("shin_l", Vec3::new(-0.5, 0.3, 0.0))].map(turn);
    character.clips.push(Clip::new("kick", channels.into()));
    assert_only_widens(&character, ["thigh_l", "thigh_r"]);
}

#[test]
#[ignore = "needs the corpus"]
fn real_rigs_are_only_widened() {
    assert_only_widens(&load("KayKit_Knight.glb"), ["upperarm.l", "upperarm.r"]);
    assert_only_widens(&load("Fox.glb"), ["b_LeftLeg01_015", "b_RightLeg01_019"]);
}
