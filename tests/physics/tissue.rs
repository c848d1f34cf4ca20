//! Joint damping, resistance, tendons and rolling damping.

use std::f32::consts::TAU;

use throng::geometry::Pose;
use throng::glam::{DVec3, Quat, Vec3};
use throng::rig::{Joint, Rig, Tendon};

use crate::harness::*;
use crate::kit::assert_close;

#[test]
fn damping_slows_a_joint_at_its_rate_and_resistance_holds_a_load_where_it_should() {
    let damped = gimbal(|joint| with(joint, |joint| joint.settings.damping = 0.008));
    let mut fixture = Fixture::one(space(), damped, |_| {});
    fixture.edit(0, "ball", |state| state.spin = Vec3::new(1.0, 2.0, 2.0));
    assert_close(fixture.after(1.0)[0].bone("ball").spin.length(), 3.0 * (-2_f32).exp(), 0.02);

    // A ball of 1 kg, level with its hinge and 0.5 m from it, sags until the tissue bears it.
    let frame = |at: Vec3| Pose::new(at, Quat::IDENTITY);
    let hinge = Joint::hinge(0, 1, frame(Vec3::ZERO), frame(Vec3::Z * -0.5)).with_twist(-1.0, 1.0);
    let hinge = with(hinge, |hinge| (hinge.settings.resistance, hinge.settings.damping) = (12.0, 2.0));
    let pivot = with(ball("pivot", Vec3::ZERO, 0.05, 1.0), |body| body.pinned = true);
    let lever = Rig::new(vec![pivot, ball("bob", Vec3::Z * 0.5, 0.1, 1.0)], vec![hinge]);
    let angle = Fixture::one(sky(), lever, |_| {}).after(4.0)[0].angles("bob").0;
    let (load, torque) = (0.5 * G * angle.cos(), 12.0 * (2.0 * angle - 1.0).powi(2));
    // Stretched tissue adds friction of 0.3 of its torque.
    assert!((0.69 * torque..1.31 * torque).contains(&load) && angle < 0.9, "{load}, {torque} at {angle}");
}

#[test]
fn a_hip_has_more_range_when_its_knee_is_bent() {
    let flexion = |knee: f32, tendon: Option<Tendon>| {
        let mut rig = mannequin_rig();
        body_of(&mut rig, "hips").pinned = true;
        let joint = joint_of(&mut rig, "shin_l");
        joint.settings.set_twist(knee, knee + 0.05);
        joint.settings.resistance = 0.0;
        let hip = joint_of(&mut rig, "thigh_l");
        (hip.tendon, hip.settings.damping) = (tendon.unwrap_or(hip.tendon), 8.0);
        // Face down, the leg's weight flexes the hip.
        let mut fixture = Fixture::one(sky(), rig, |spawn| spawn.rotation = Quat::from_rotation_x(1.8));
        let ragdoll = fixture.after(3.0).remove(0);
        let thigh = (ragdoll.bone("shin_l").position - ragdoll.bone("thigh_l").position).as_vec3();
        thigh.angle_between(Quat::from_rotation_x(1.8) * Vec3::NEG_Y).to_degrees()
    };
    let (straight, bent, slack) =
        (flexion(0.0, None), flexion(1.6, None), flexion(0.0, Some(Tendon::default())));
    assert!(
        straight < 55.0 && bent > straight + 15.0 && slack > straight + 15.0,
        "{straight}, {bent}, {slack}"
    );
}

#[test]
fn a_fitted_ragdoll_tumbles_on_in_empty_space() {
    let mut fixture = Fixture::new(space(), &[mannequin_rig()], 3, |index, spawn| {
        (spawn.position.x, spawn.velocity, spawn.spin) =
            (10.0 * index as f64, Vec3::Y, TAU * Vec3::AXES[index]);
    });
    for (before, after) in fixture.now().iter().zip(fixture.after(2.0)) {
        let [start, end] = [before, &after].map(|ragdoll| ragdoll.angular_momentum(ragdoll.centre()));
        assert!(start.distance(end) < 0.1 * start.length(), "{start}, then {end}");
        assert_close(after.velocity().y, 1.0, 1e-3);
    }
}

#[test]
fn rolling_damping_acts_only_on_the_ground() {
    let body = with(ball("ball", Vec3::ZERO, 0.1, 1.0), |body| body.rolling_damping = 3.5);
    let mut fixture = Fixture::new(earth(), &[undamped(Rig::new(vec![body], vec![]))], 2, |index, spawn| {
        spawn.position = DVec3::new(5.0 * index as f64, [0.1, 20.0][index], 0.0);
        (spawn.velocity, spawn.spin) = (Vec3::Z, Vec3::X * 10.0);
    });
    let ragdolls = fixture.after(1.0);
    // Two sevenths of a rolling ball's energy is in its spin.
    assert_close(ragdolls[0].bone("ball").velocity.z, (-1_f32).exp(), 0.05);
    assert_close(ragdolls[1].bone("ball").spin.x, 10.0, 1e-3);
}
