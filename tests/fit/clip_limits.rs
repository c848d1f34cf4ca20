//! Limits that are fitted to clips.

use throng::character::{Channel, Character, Clip, Interpolation, Property};
use throng::glam::{Quat, Vec3};
use throng::rig::{ProblemKind, Rig};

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
