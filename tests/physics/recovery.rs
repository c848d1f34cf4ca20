//! Joints that start broken, are hit hard, or hold something immovable.

use std::f32::consts::PI;

use throng::geometry::Pose;
use throng::glam::{Quat, Vec3};
use throng::rig::{Motion, Rig};
use throng::{Loss, Quality};

use crate::harness::*;
use crate::kit::assert_close;

#[test]
fn an_elbow_past_its_limit_eases_back() {
    let rig = Rig::reference();
    let elbow = rig.bodies[rig.body_index("forearm_l").unwrap()].rest.position;
    let bend = Quat::from_axis_angle(rig.joints[4].child_frame.rotation * Vec3::X, -42f32.to_radians());
    let about_elbow = Pose::new(elbow, bend) * Pose::at(-elbow);
    let pose = |body: &throng::rig::Body| {
        if ["forearm_l", "hand_l"].contains(&body.bone.as_str()) {
            about_elbow * body.rest
        } else {
            body.rest
        }
    };
    let mut fixture =
        Fixture::one(space(), rig.clone(), |spawn| spawn.pose = Some(rig.bodies.iter().map(pose).collect()));
    let start = fixture.now().remove(0);
    assert_close(start.angles("forearm_l").0.to_degrees(), -42.0, 0.01);
    assert!(fixture.peak(1.0, Ragdoll::top_speed) < 3.0);
    let end = fixture.now().remove(0);
    assert!(end.angles("forearm_l").0.to_degrees() > -2.5);
    assert!(end.centre().distance(start.centre()) < 1e-3);
}

#[test]
fn a_kicked_hand_stays_on() {
    for step_hz in [60.0, 30.0] {
        for way in [Vec3::X, Vec3::NEG_Y, Vec3::Z] {
            let settings = with(sky(), |sky| sky.step_hz = step_hz);
            let mut fixture =
                Fixture::new(settings, &[Rig::reference()], seeds(16).len(), side_by_side(1, |_, _| {}));
            for seed in seeds(16) {
                fixture.edit(seed, "hand_l", |state| {
                    state.velocity = 50.0 * (way + 0.1 * noise3(seed)).normalize()
                });
            }
            let gaps = fixture.peaks(1.0, 1, |ragdolls| ragdolls[0].widest_gap());
            assert_share(&format!("the widest gap at {step_hz} Hz along {way}"), MOST, gaps, |&gap| {
                gap < 0.015
            });
        }
    }
}

#[test]
fn a_forearm_moved_two_metres_comes_back() {
    let mut fixture = Fixture::one(space(), Rig::reference(), |_| {});
    fixture.edit(0, "forearm_l", |state| state.position.x += 2.0);
    assert!(fixture.now()[0].widest_gap() > 1.9);
    assert!(fixture.after(1.0)[0].widest_gap() < 1e-3);
}

#[test]
fn limits_hold_at_any_angle_and_for_either_sign_of_the_quaternion() {
    let rig = gimbal(|joint| joint.with_swing(0.5, 0.5).with_twist(-0.3, 0.3));
    for (axis, limit) in [(Vec3::X, 0.3), (Vec3::Y, 0.5), (Vec3::new(0.0, 0.6, -0.8), 0.5)] {
        let angles: Vec<f32> = (-179..=179).step_by(2).map(|degrees| (degrees as f32).to_radians()).collect();
        let mut fixture =
            Fixture::new(space(), std::slice::from_ref(&rig), 2 * angles.len(), |index, spawn| {
                let rotation =
                    Quat::from_axis_angle(axis, angles[index / 2]) * if index % 2 == 0 { 1.0 } else { -1.0 };
                spawn.position.x = index as f64;
                spawn.pose = Some([rig.bodies[0].rest, Pose::new(Vec3::ZERO, rotation)].into());
            });
        for (pair, &angle) in fixture.after(0.2).chunks(2).zip(&angles) {
            let [plus, minus] = [0, 1].map(|index| pair[index].bone("ball").rotation);
            assert!(plus.abs_diff_eq(-minus, 1e-5), "{angle} about {axis}");
            let expected = Quat::from_axis_angle(axis, angle.clamp(-limit, limit));
            assert!(
                plus.angle_between(expected) < 0.01,
                "{angle} about {axis} ends at {}",
                plus.to_scaled_axis()
            );
        }
    }
}

#[test]
fn a_free_hinge_turns_on_through_the_wrap() {
    let rig = gimbal(|joint| with(joint, |joint| joint.settings.swing = [Motion::Locked; 2]));
    let mut fixture = Fixture::one(space(), rig, |_| {});
    fixture.edit(0, "ball", |state| state.spin = Vec3::new(2.0 * PI, 3.0, -4.0));
    assert!(fixture.peak(2.0, |ragdoll| ragdoll.bone("ball").spin.distance(2.0 * PI * Vec3::X)) < 0.01);
}

#[test]
fn an_elliptical_cone_stops_the_swing_on_its_edge() {
    let rig = gimbal(|joint| with(joint.with_swing(1.2, 0.3), |joint| joint.settings.twist = Motion::Locked));
    for turn in 0..12 {
        let mut fixture = Fixture::one(space(), rig.clone(), |_| {});
        fixture.edit(0, "ball", |state| {
            state.spin = Quat::from_rotation_x(turn as f32 * PI / 6.0) * Vec3::Y * 3.0
        });
        let furthest =
            fixture.peak(1.0, |ragdoll| (ragdoll.angles("ball").1 / Vec3::new(1.0, 1.2, 0.3)).length());
        assert_close(furthest, 1.0, 0.01);
    }
}

#[test]
fn one_swing_axis_can_be_locked_while_the_other_is_limited() {
    let rig = gimbal(|joint| {
        with(joint, |joint| {
            (joint.settings.swing, joint.settings.twist) =
                ([Motion::Limited(2.4), Motion::Locked], Motion::Locked)
        })
    });
    let mut fixture = Fixture::one(space(), rig, |_| {});
    fixture.edit(0, "ball", |state| state.spin = Vec3::new(2.0, 4.0, 2.0));
    let (twist, swing) = fixture.after(1.0)[0].angles("ball");
    assert!(twist.abs() < 0.01 && swing.distance(2.4 * Vec3::Y) < 0.01, "{twist} {swing}");
}

#[test]
fn joint_friction_brakes_with_its_torque() {
    let mut fixture =
        Fixture::one(space(), gimbal(|joint| with(joint, |joint| joint.settings.friction = 0.02)), |_| {});
    fixture.edit(0, "ball", |state| state.spin = 10.0 * Vec3::X);
    // The ball's inertia is 0.004 kg m², so it loses 5 rad/s each second.
    assert_close(fixture.after(1.0)[0].bone("ball").spin.x, 5.0, 0.01);
    assert!(fixture.after(1.1)[0].bone("ball").spin.length() < 1e-4);
}

#[test]
fn more_substeps_and_more_iterations_each_close_the_joints_further() {
    let gap_with = |quality: Quality, iterations| {
        let settings = with(earth(), |earth| {
            earth.solver = with(quality.into(), |solver: &mut throng::Solver| solver.iterations = iterations)
        });
        let whip =
            with(chain(12, 0.2, 0.03), |rig| (rig.bodies[0].pinned, rig.bodies[11].mass) = (true, 10.0));
        Fixture::one(settings, whip, |spawn| spawn.position.y = 5.0).peak(1.5, Ragdoll::widest_gap)
    };
    let usual = gap_with(Quality::Default, 1);
    assert!(gap_with(Quality::High, 1) < 0.8 * usual);
    assert!(gap_with(Quality::Default, 8) < 0.8 * usual);
}

#[test]
fn a_pinned_pelvis_holds_the_rest() {
    let rig =
        with(Rig::reference(), |rig| [0, 1].into_iter().for_each(|body| rig.bodies[body].pinned = true));
    let mut fixture = Fixture::new(earth(), &[rig], 2, |index, spawn| {
        spawn.position = [0.1 * index as f64, 0.5, 0.0].into()
    });
    let (start, end) = (fixture.now().remove(0), fixture.after(3.0).remove(0));
    assert_eq!(end.bone("pelvis").position, start.bone("pelvis").position);
    assert!(end.bone("head").position.distance(start.bone("head").position) > 0.02);
    assert!(fixture.world.figures().unwrap().finite);
}

#[test]
fn a_ragdoll_that_falls_for_ever_is_taken_out_at_the_edge() {
    let mut fixture = Fixture::new(sky(), &[undamped(Rig::reference())], 2, |index, spawn| {
        (spawn.position.x, spawn.velocity.y) = (5.0 * index as f64, if index == 0 { -400.0 } else { 0.0 });
    });
    let heights: Vec<f64> = fixture
        .film(6.0)
        .iter()
        .filter_map(|ragdolls| Some(ragdolls[0].state.bodies.first()?.position.y))
        .collect();
    assert!(heights.is_sorted_by(|a, b| a > b) && heights[heights.len() - 1] < -1990.0);
    assert_eq!(fixture.now()[0].state.loss, Some(Loss::LeftWorld));
    let figures = fixture.world.figures().unwrap();
    assert_eq!((figures.finite, figures.lost, figures.present), (true, 1, 1));
}

#[test]
fn a_ragdoll_given_a_nan_is_taken_out_and_its_neighbours_go_on() {
    let mut fixture = Fixture::new(earth(), &[Rig::reference()], 4, |index, spawn| {
        lie_down(spawn);
        spawn.position.y += 0.3 * index as f64;
    });
    fixture.after(1.0);
    fixture.edit(1, "chest", |state| state.velocity.x = f32::NAN);
    let ragdolls = fixture.after(1.0);
    assert_eq!(ragdolls[1].state.loss, Some(Loss::NotFinite));
    assert!([0, 2, 3].iter().all(|&index| ragdolls[index].centre().length() < 3.0));
    let figures = fixture.world.figures().unwrap();
    assert_eq!((figures.finite, figures.lost, figures.present), (false, 1, 3));
}
