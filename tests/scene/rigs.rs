//! `[[crowd.body]]` and `[[crowd.joint]]`, against the same rig made through the API.

use std::f32::consts::{FRAC_PI_2, PI};

use throng::geometry::Pose;
use throng::glam::{Quat, Vec3};
use throng::rig::*;
use throng::scene::Scene;

use crate::kit::assert_near;
use crate::scene::harness::*;

/// Half the range of a limit that the tests set to 45 degrees.
const HALF_RANGE: f32 = PI / 4.0;

fn rig(tables: &str) -> Rig {
    let scene = Scene::parse(&(mannequin("") + tables)).unwrap();
    scene.cast().unwrap().rig(0).unwrap().clone()
}

fn joint_of<'a>(rig: &'a mut Rig, bone: &str) -> &'a mut Joint {
    let body = rig.body_index(bone).unwrap();
    rig.joints.iter_mut().find(|joint| joint.child == body).unwrap()
}

fn drive(stiffness: f32, damping: f32, max_force: Option<f32>) -> Drive {
    let mut drive = Drive::new(stiffness, damping);
    drive.max_force = max_force;
    drive
}

#[test]
fn every_key_of_a_body_is_set() {
    let found =
        rig("[[crowd.body]]\nbone = 'head'\nmass = 9\npinned = true\ninertia_scale = 3\ninertia_floor = 0.9
        linear_damping = 4\nangular_damping = 5\nsleep_threshold = 6\nmin_position_iterations = 7
        min_velocity_iterations = 8\nsimulate = false");
    let mut wanted = rig("");
    let head = wanted.body_index("head").unwrap();
    let body = &mut wanted.bodies[head];
    (body.mass, body.pinned, body.inertia_scale, body.inertia_floor) = (9.0, true, 3.0, 0.9);
    (body.linear_damping, body.angular_damping, body.sleep_threshold) = (4.0, 5.0, 6.0);
    (body.min_position_iterations, body.min_velocity_iterations, body.simulate) = (7, 8, false);
    assert_eq!(found, wanted);
}

#[test]
fn tables_pick_bones_chains_or_all() {
    let picked = |keys: &str| -> Vec<String> {
        let bodies = rig(&format!("[[crowd.body]]\npinned = true\n{keys}")).bodies;
        let mut names: Vec<String> =
            bodies.into_iter().filter(|body| body.pinned).map(|body| body.bone).collect();
        names.sort();
        names
    };
    assert_eq!(picked("bone = ['head', 'shin_l']"), ["head", "shin_l"]);
    assert_eq!(picked("bone = 'head'\nchain = 'thigh_r'"), ["foot_r", "head", "shin_r", "thigh_r"]);
    assert_eq!(picked("").len(), rig("").bodies.len());
    assert!(rig("[[crowd.joint]]\ncollide = true").joints.iter().all(|joint| joint.collide));
}

#[test]
fn every_key_of_a_joint_between_bodies_is_set() {
    let found = rig("[[crowd.joint]]\nbone = 'head'\ncollide = true\nmass_scale = [2, 3]\ninertia_scale = 4
        parent_dominates = true\non_activation = 'stiff'\nmotor = { stiffness = 5, max_force = 6 }
        motor_springs = 'force'\nparent_frame.position = [1, 2, 3]\nchild_frame.position = [4, 5, 6]");
    let mut wanted = rig("");
    let joint = joint_of(&mut wanted, "head");
    (joint.collide, joint.mass_scale, joint.inertia_scale) = (true, [2.0, 3.0], [4.0; 2]);
    (joint.parent_dominates, joint.on_activation) = (true, OnActivation::Stiff);
    (joint.motor, joint.motor_springs) =
        (drive(5.0, joint.motor.spring.damping, Some(6.0)), SpringKind::Force);
    joint.parent_frame.position = Vec3::new(1.0, 2.0, 3.0);
    joint.child_frame.position = Vec3::new(4.0, 5.0, 6.0);
    assert_eq!(found, wanted);
}

#[test]
fn limits_and_drives_are_set_in_degrees_on_joints_and_control_joints_alike() {
    let keys =
        "bone = 'head'\nlinear = ['free', 0.5, 'locked']\nswing = [45, 'free']\ntwist = 45\ntwist_centre = 90
        linear_limit = { restitution = 0.5, bounce_threshold = 2 }\ntwist_limit.active_ratio = 0.25
        swing_limit = { soft = { stiffness = 3, damping = 4 }, bounce_threshold = 180 }
        friction = 5\ndamping = 13\nresistance = 14\nbreak_force = 6\nbreak_torque = 7\nprojection = { linear = 0.1, angular = 90 }
        springs = 'acceleration'\nlinear_drive = [{ stiffness = 8 }, {}, { damping = 9, max_force = 10 }]
        swing_drive.stiffness = 11\ntwist_drive.damping = 12\ntarget.position = [1, 2, 3]
        target_velocity = [4, 5, 6]\ntarget_spin = [0, 180, 0]";
    let mut wanted = JointSettings::default();
    wanted.linear = [Motion::Free, Motion::Limited(0.5), Motion::Locked];
    wanted.swing = [Motion::Limited(HALF_RANGE), Motion::Free];
    (wanted.twist, wanted.twist_centre) = (Motion::Limited(HALF_RANGE), FRAC_PI_2);
    (wanted.linear_limit.restitution, wanted.linear_limit.bounce_threshold) = (0.5, 2.0);
    (wanted.swing_limit.soft, wanted.swing_limit.bounce_threshold) = (Some(Spring::new(3.0, 4.0)), PI);
    wanted.twist_limit.active_ratio = 0.25;
    (wanted.friction, wanted.break_force, wanted.break_torque) = (5.0, Some(6.0), Some(7.0));
    (wanted.damping, wanted.resistance) = (13.0, 14.0);
    let tolerance = wanted.projection.as_mut().unwrap();
    (tolerance.linear, tolerance.angular) = (0.1, FRAC_PI_2);
    wanted.springs = SpringKind::Acceleration;
    wanted.linear_drives = [Drive::new(8.0, 0.0), Drive::default(), drive(0.0, 9.0, Some(10.0))];
    wanted.angular_drive =
        AngularDrive::SwingTwist { swing: Drive::new(11.0, 0.0), twist: Drive::new(0.0, 12.0) };
    wanted.target = Pose::at(Vec3::new(1.0, 2.0, 3.0));
    (wanted.target_velocity, wanted.target_spin) = (Vec3::new(4.0, 5.0, 6.0), Vec3::Y * PI);

    assert_eq!(joint_of(&mut rig(&format!("[[crowd.joint]]\n{keys}")), "head").settings, wanted);
    for (word, target) in [("world", ControlTarget::World), ("bone", ControlTarget::Bone)] {
        let found = rig(&format!("[[crowd.joint]]\nto = '{word}'\nchild_frame.position = [0, 1, 0]\n{keys}"));
        let control = found.bodies[found.body_index("head").unwrap()].control.as_ref().unwrap();
        assert_eq!((control.target, control.frame, &control.settings), (target, Pose::at(Vec3::Y), &wanted));
        assert_eq!(found.joints, rig("").joints);
    }
}

#[test]
fn later_tables_win_and_can_switch_things_off() {
    let mut found =
        rig("[[crowd.joint]]\nbreak_force = 5\nswing_limit.soft.stiffness = 1\nslerp_drive.stiffness = 2
        [[crowd.joint]]\nbone = 'head'\nbreak_force = false\nswing_limit.soft = false\nprojection = false
        slerp_drive.damping = 3\ntwist = [0, 90]\ntarget.rotation = [90, 90, 0]");
    let head = joint_of(&mut found, "head").settings.clone();
    assert_eq!((head.break_force, head.swing_limit.soft, head.projection), (None, None, None));
    assert_eq!(head.angular_drive, AngularDrive::Slerp(Drive::new(2.0, 3.0)));
    assert_eq!((head.twist, head.twist_centre), (Motion::Limited(HALF_RANGE), HALF_RANGE));
    let about_x_then_y = Quat::from_rotation_y(FRAC_PI_2) * Quat::from_rotation_x(FRAC_PI_2);
    assert!(head.target.rotation.abs_diff_eq(about_x_then_y, 1e-5));
    assert_eq!(joint_of(&mut found, "spine").settings.break_force, Some(5.0));
}

#[test]
fn a_parent_adds_a_joint_that_is_slack_at_rest_or_picks_the_one_there_is() {
    let found =
        rig("[[crowd.joint]]\nbone = 'hand_l'\nparent = 'hand_r'\nchild_frame.position = [0, -0.1, 0]
        [[crowd.joint]]\nbone = 'hand_l'\nparent = 'hand_r'\nfriction = 7");
    let (added, fitted) = found.joints.split_last().unwrap();
    assert_eq!((fitted, added.settings.friction), (&rig("").joints[..], 7.0));
    let (parent, child) = (&found.bodies[added.parent], &found.bodies[added.child]);
    assert_eq!([&parent.bone, &child.bone], ["hand_r", "hand_l"]);
    assert_near(
        (parent.rest * added.parent_frame).position,
        child.rest.transform_point(Vec3::Y * -0.1),
        1e-3,
    );
}

#[test]
fn a_preset_is_its_tables_over_the_default() {
    let (heavy, tight) = ("bone = 'head'\nmass = 20\n", "chain = 'shin_l'\nfriction = 30\n");
    let default = "[[crowd.body]]\nlinear_damping = 1\n";
    let found = rig(&format!(
        "[[crowd.body]]\npreset = 'a'\n{heavy}{default}[[crowd.joint]]\npreset = 'a'\n{tight}\
         [[crowd.joint]]\npreset = 'b'\n{tight}"
    ));
    let mut wanted = rig(default);
    let a = rig(&format!("{default}[[crowd.body]]\n{heavy}[[crowd.joint]]\n{tight}"));
    let b = rig(&format!("{default}[[crowd.joint]]\n{tight}"));
    wanted.presets = vec![Preset::between("a", &wanted, &a), Preset::between("b", &wanted, &b)];
    assert_eq!(found, wanted);
}

#[test]
fn each_crowd_has_its_own_rig_in_the_world() {
    let falling = mannequin("position = [0, 9, 0]");
    let pinned = mannequin("position = [5, 9, 0]\nbody = [{ pinned = true }]");
    let found = end(&format!("seconds = 0.5\n{falling}{pinned}"));
    let speeds: Vec<f32> = found.iter().map(|ragdoll| ragdoll.bodies[0].velocity.length()).collect();
    assert!(speeds[0] > 4.0 && speeds[1] == 0.0, "{speeds:?}");
}

#[test]
fn a_control_joint_takes_its_body_to_its_point() {
    let held = "joint = [{ bone = 'hips', to = 'world', point = [0.1, 6, 0.2] }]";
    let found =
        end(&format!("seconds = 1\n{}", mannequin(&format!("position = [0, 5, 0]\nspawn_at = 0.2\n{held}"))));
    let hips = found[0].bodies[0].position;
    assert!(hips.distance([0.1, 6.0, 0.2].into()) < 0.005, "{hips}");
}
