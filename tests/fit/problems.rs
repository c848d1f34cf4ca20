//! Each finding of `check`, in a rig broken on purpose.

use throng::character::{Channel, Character, Clip, Interpolation, Property};
use throng::geometry::{Pose, Shape};
use throng::glam::{Quat, Vec3, Vec4};
use throng::rig::{AngularDrive, Drive, Joint, Motion, Preset, Problem, ProblemKind, Rig, Severity};
use throng::run::check;

use crate::fit::figure::Figure;
use crate::kit::PORTABLE_GPU;

fn person() -> (Rig, Character) {
    (Figure::person().rig(), Figure::person().character())
}

fn joint<'a>(rig: &'a mut Rig, bone: &str) -> &'a mut Joint {
    let child = rig.body_index(bone).unwrap();
    &mut rig.joints[child - 1]
}

fn body<'a>(rig: &'a mut Rig, bone: &str) -> &'a mut throng::rig::Body {
    let index = rig.body_index(bone).unwrap();
    &mut rig.bodies[index]
}

#[track_caller]
fn assert_found(problems: &[Problem], kind: ProblemKind, severity: Severity, bone: &str, words: &str) {
    let found = problems.iter().find(|problem| problem.kind == kind && problem.bone == bone);
    let found = found.unwrap_or_else(|| panic!("no {kind:?} on {bone} in {problems:#?}"));
    assert_eq!(found.severity, severity);
    assert!(found.message.contains(words) && found.message.contains("; "), "{}", found.message);
}

fn add_clip(character: &mut Character, bone: &str, property: Property, from: Vec4, to: Vec4) {
    let bone = character.skeleton.bone_index(bone).unwrap();
    let (times, values) = (vec![0.0, 1.5], vec![from, to]);
    let channel = Channel { bone, property, interpolation: Interpolation::Linear, times, values };
    character.clips.push(Clip::new("odd", vec![channel]));
}

#[test]
fn a_fitted_rig_has_none() {
    for figure in [Figure::person(), Figure::dog()] {
        let report = check(&PORTABLE_GPU, &figure.rig(), &figure.character()).unwrap();
        assert_eq!(report.problems, []);
        assert!(report.simulated && report.passed());
    }
}

#[test]
fn a_rest_pose_outside_a_limit_is_an_error_and_moves_that_joint() {
    let (mut rig, character) = person();
    joint(&mut rig, "shin_l").settings.set_twist(20f32.to_radians(), 2.0);
    let problems = check(&PORTABLE_GPU, &rig, &character).unwrap().problems;
    assert_found(
        &problems,
        ProblemKind::RestOutsideLimit,
        Severity::Error,
        "shin_l",
        "20.0° outside the hinge range",
    );
    assert_found(&problems, ProblemKind::MovesByItself, Severity::Error, "shin_l", "outside its limits");

    let (mut rig, _) = person();
    joint(&mut rig, "head").parent_frame.position.y += 0.03;
    assert_found(&rig.problems(None), ProblemKind::RestOutsideLimit, Severity::Error, "head", "30.0 mm");
}

#[test]
fn a_drive_that_pulls_at_rest_is_named_and_one_that_never_stops_does_not_settle() {
    let (mut rig, character) = person();
    let settings = &mut joint(&mut rig, "head").settings;
    (settings.twist, settings.target_spin) = (Motion::Free, Vec3::X * 5.0);
    settings.angular_drive = AngularDrive::Slerp(Drive::new(0.0, 5.0));
    assert_eq!(rig.problems(Some(&character)), []);
    let report = check(&PORTABLE_GPU, &rig, &character).unwrap();
    assert_found(&report.problems, ProblemKind::MovesByItself, Severity::Error, "head", "its drive pulls it");
    assert_found(&report.problems, ProblemKind::DoesNotSettle, Severity::Error, "head", "32 of 32 drops");
    assert!(!report.passed());
}

#[test]
fn a_clip_outside_a_limit_is_named_with_its_time() {
    let (rig, mut character) = person();
    let backwards = Quat::from_rotation_x(-32f32.to_radians());
    add_clip(&mut character, "shin_r", Property::Rotation, Vec4::W, backwards.into());
    let words = "clip `odd` is 30° outside its hinge range at 1.50 s";
    assert_found(
        &rig.problems(Some(&character)),
        ProblemKind::ClipOutsideLimit,
        Severity::Warning,
        "shin_r",
        words,
    );
}

#[test]
fn an_overlap_is_an_error_only_if_the_two_collide() {
    let (mut rig, _) = person();
    body(&mut rig, "shin_r").colliders[0].shape = Shape::Box { half_extents: Vec3::new(0.05, 0.2, 0.2) };
    assert_found(&rig.problems(None), ProblemKind::CollidingOverlap, Severity::Error, "shin_r", "`shin_l`");
    rig.condition().unwrap();
    let problems = rig.problems(None);
    assert_found(&problems, ProblemKind::ExcludedOverlap, Severity::Warning, "shin_r", "`shin_l`");
    assert!(problems.iter().all(|problem| problem.severity == Severity::Warning));
}

#[test]
fn a_gap_and_a_locked_joint_are_warnings() {
    let (mut rig, _) = person();
    body(&mut rig, "forearm_l").colliders[0].shape = Shape::Sphere { radius: 0.02 };
    let settings = &mut joint(&mut rig, "hand_r").settings;
    (settings.swing, settings.twist) = ([Motion::Locked; 2], Motion::Locked);
    let problems = rig.problems(None);
    assert_found(&problems, ProblemKind::Gap, Severity::Warning, "forearm_l", "`upperarm_l`");
    assert_found(&problems, ProblemKind::LockedJoint, Severity::Warning, "hand_r", "locked on all axes");
}

#[test]
fn extreme_masses_are_found_and_conditioning_cures_them() {
    let (mut rig, _) = person();
    body(&mut rig, "spine").mass = 0.1;
    let (problems, total) = (rig.problems(None), rig.mass());
    assert_found(&problems, ProblemKind::LightLink, Severity::Warning, "spine", "`chest`");
    assert_found(&problems, ProblemKind::MassRatio, Severity::Warning, "spine", "times as heavy");
    rig.condition().unwrap();
    assert_eq!(rig.problems(None), []);
    assert!((rig.mass() - total).abs() < 1e-3);
}

#[test]
fn scaled_and_mirrored_bones_are_found() {
    for (scale, words) in
        [([1.0, 1.5, 1.0], "unevenly"), ([1.0, 1.0, -1.0], "mirrored"), ([2.0; 3], "2.00 times")]
    {
        let (rig, mut character) = person();
        let head = character.skeleton.bone_index("head").unwrap();
        character.skeleton.bones[head].rest.scale = scale.into();
        assert_found(
            &rig.problems(Some(&character)),
            ProblemKind::ScaledBone,
            Severity::Warning,
            "head",
            words,
        );
    }
    let (rig, mut character) = person();
    add_clip(&mut character, "head", Property::Scale, Vec4::ONE, Vec4::splat(1.4));
    assert_found(
        &rig.problems(Some(&character)),
        ProblemKind::ScaledBone,
        Severity::Warning,
        "head",
        "clip `odd`",
    );
}

#[test]
fn a_foot_that_hangs_from_the_root_is_not_anatomical() {
    let mut figure = Figure::person();
    figure.stick("foot_l").parent = "root".into();
    let problems = figure.rig().problems(Some(&figure.character()));
    assert_found(&problems, ProblemKind::Hierarchy, Severity::Warning, "foot_l", "hangs from `root`");

    let (mut rig, _) = person();
    let from_hips: Pose = rig.bodies[0].rest.inverse() * body(&mut rig, "shin_l").rest;
    let ankle = joint(&mut rig, "foot_l");
    (ankle.parent, ankle.parent_frame) = (0, from_hips * ankle.parent_frame);
    assert_found(
        &rig.problems(None),
        ProblemKind::Hierarchy,
        Severity::Warning,
        "foot_l",
        "join it to `shin_l`",
    );
}

#[test]
fn presets_missing_bones_and_invalid_rigs_are_reported() {
    let (mut rig, mut character) = person();
    let mut changed = rig.clone();
    joint(&mut changed, "shin_l").settings.set_twist(1.0, 2.0);
    rig.presets.push(Preset::between("kneel", &rig, &changed));
    let head = character.skeleton.bone_index("head").unwrap();
    character.skeleton.bones[head].name = "Head".into();
    let problems = rig.problems(Some(&character));
    assert_found(&problems, ProblemKind::RestOutsideLimit, Severity::Error, "shin_l", "in preset `kneel`");
    assert_found(&problems, ProblemKind::MissingBone, Severity::Warning, "head", "`Head`");
    rig.joints[0].child = 99;
    assert_eq!(rig.problems(None)[0].kind, ProblemKind::Invalid);
}
