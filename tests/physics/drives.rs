//! Springs and drives against their closed forms.

use throng::geometry::Pose;
use throng::glam::{Quat, Vec3};
use throng::rig::{AngularDrive, ControlJoint, ControlTarget, Drive, JointSettings, Motion, Rig, SpringKind};
use throng::{Action, Event};

use crate::harness::*;
use crate::kit::assert_close;

fn driven(change: impl FnOnce(&mut JointSettings)) -> Rig {
    gimbal(|joint| with(joint, |joint| change(&mut joint.settings)))
}

fn capped(drive: Drive, most: f32) -> Drive {
    with(drive, |drive| drive.max_force = Some(most))
}

/// An arm of two rigidly joined links of 0.3 m, held level at the shoulder by a drive.
fn arm(link_mass: f32, change: impl FnOnce(&mut JointSettings)) -> Rig {
    with(undamped(chain(3, 0.3, 0.04)), |rig| {
        rig.bodies.iter_mut().for_each(|body| (body.mass, body.inertia_floor) = (link_mass, 0.5));
        rig.bodies[0].pinned = true;
        (rig.joints[1].settings.swing, rig.joints[1].settings.twist) = ([Motion::Locked; 2], Motion::Locked);
        rig.joints[0].settings = with(JointSettings::default(), change);
    })
}

fn lift(ragdoll: &Ragdoll) -> f32 {
    ragdoll.angles("link1").1.z
}

#[test]
fn a_mass_on_a_linear_spring_stretches_by_its_weight_at_each_quality() {
    let spring = |stiffness| {
        driven(|joint| {
            (joint.linear[1], joint.linear_drives[1]) = (Motion::Free, Drive::new(stiffness, 20.0))
        })
    };
    for quality in QUALITIES {
        let ragdolls = Fixture::new(
            with(sky(), |sky| sky.solver = quality.into()),
            &[spring(100.0), spring(5000.0)],
            2,
            apart,
        )
        .after(2.0);
        assert_close(ragdolls[0].bone("ball").position.y, -G / 100.0, 0.05);
        assert_close(ragdolls[1].bone("ball").position.y, -G / 5000.0, 0.05);
    }
}

#[test]
fn linear_drives_have_a_target_a_target_velocity_and_a_maximum_force_on_each_axis() {
    let rig = driven(|joint| {
        joint.linear = [Motion::Free; 3];
        joint.linear_drives =
            [Drive::new(400.0, 40.0), Drive::new(0.0, 40.0), capped(Drive::new(400.0, 0.0), 2.0)];
        (joint.target, joint.target_velocity) =
            (Pose::at(Vec3::new(0.5, 0.0, 10.0)), Vec3::new(0.0, -0.7, 0.0));
    });
    let ball = Fixture::one(space(), rig, |_| {}).after(1.0)[0].bone("ball");
    assert_close(ball.position.x, 0.5, 0.01);
    assert_close(ball.velocity.y, -0.7, 0.01);
    assert_close(ball.velocity.z, 2.0, 0.01);
}

#[test]
fn an_arm_held_out_sags_by_torque_over_stiffness_or_falls() {
    let torque = 2.0 * G * (0.15 + 0.45);
    let held = |drive| arm(2.0, |joint| joint.angular_drive = AngularDrive::Slerp(drive));
    let stiff = Drive::new(2000.0, 50.0);
    let rigs = [
        held(Drive::new(100.0, 10.0)),
        held(stiff),
        held(capped(stiff, 1.2 * torque)),
        held(capped(stiff, 0.5 * torque)),
    ];
    for quality in QUALITIES {
        let mut fixture = Fixture::new(with(sky(), |sky| sky.solver = quality.into()), &rigs, 4, apart);
        let lowest = fixture.film(1.0).iter().map(|ragdolls| lift(&ragdolls[3])).fold(0.0, f32::min);
        let ragdolls = fixture.after(1.0);
        assert_close(lift(&ragdolls[0]), -torque / 100.0, 0.02);
        assert_close(lift(&ragdolls[1]), -torque / 2000.0, 0.1);
        assert_close(lift(&ragdolls[2]), -torque / 2000.0, 0.1);
        assert!(lowest < -1.0);
    }
}

#[test]
fn stiff_drives_settle_without_flutter() {
    let goal = 120f32.to_radians();
    for damping in [1000.0, 10.0] {
        let turning = arm(1.0, |joint| {
            (joint.angular_drive, joint.target.rotation) =
                (AngularDrive::Slerp(Drive::new(10000.0, damping)), Quat::from_rotation_z(goal));
        });
        let whole = with(Rig::reference(), |rig| {
            rig.bodies[0].pinned = true;
            for joint in &mut rig.joints {
                let rest = (rig.bodies[joint.parent].rest * joint.parent_frame).inverse()
                    * rig.bodies[joint.child].rest
                    * joint.child_frame;
                (joint.settings.angular_drive, joint.settings.target) =
                    (AngularDrive::Slerp(Drive::new(10000.0, damping)), rest);
            }
            joint_of(rig, "forearm_l").settings.target.rotation = Quat::from_rotation_x(goal);
        });
        let mut fixture = Fixture::new(sky(), &[turning, whole], 2, apart);
        fixture.after(2.5);
        for ragdolls in fixture.film(0.5) {
            assert_close(lift(&ragdolls[0]), goal, 0.01);
            assert_close(ragdolls[1].angles("forearm_l").0, goal, 0.01);
            assert!(
                ragdolls.iter().all(|ragdoll| ragdoll.top_speed() < 0.01),
                "{} at damping {damping}",
                ragdolls[1].top_speed()
            );
        }
    }
}

#[test]
fn damping_alone_never_adds_energy() {
    for damping in [0.5, 1000.0] {
        let rig = with(undamped(Rig::reference()), |rig| {
            rig.joints.iter_mut().for_each(|joint| {
                joint.settings.angular_drive = AngularDrive::Slerp(Drive::new(0.0, damping))
            });
        });
        let mut fixture = Fixture::one(space(), rig.clone(), |_| {});
        for (index, body) in rig.bodies.iter().enumerate() {
            fixture.edit(0, &body.bone, |state| state.velocity = 2.0 * noise3(index));
        }
        let start = fixture.now()[0].energy();
        assert!(fixture.peak(2.0, Ragdoll::energy) <= start);
        assert!(fixture.now()[0].energy() < 0.3 * start);
    }
}

fn critical(mass: f32) -> Rig {
    arm(mass, |joint| {
        (joint.springs, joint.angular_drive) =
            (SpringKind::Acceleration, AngularDrive::Slerp(Drive::new(25.0, 1.0)));
        joint.target.rotation = Quat::from_rotation_z(1.0);
    })
}

#[test]
fn an_acceleration_spring_moves_any_limb_alike_and_is_critical_at_1() {
    let mut fixture = Fixture::new(
        space(),
        &[critical(0.2), critical(50.0), critical(1.0), critical(1.0)],
        4,
        |index, spawn| {
            apart(index, spawn);
            (spawn.scale, spawn.weight_scale) = [(1.0, 1.0), (1.0, 1.0), (2.0, 1.0), (1.0, 7.0)][index];
        },
    );
    for (step, ragdolls) in fixture.film(2.5).iter().enumerate() {
        let phase = 5.0 * (step + 1) as f32 / 60.0;
        for ragdoll in ragdolls {
            assert!(
                (lift(ragdoll) - (1.0 - (1.0 + phase) * (-phase).exp())).abs() < 0.02 && lift(ragdoll) < 1.02
            );
        }
    }
}

#[test]
fn the_kind_of_spring_and_the_stiffness_factor_switch_while_running() {
    let rig = arm(2.0, |joint| joint.angular_drive = AngularDrive::Slerp(Drive::new(400.0, 10.0)));
    let inertia = rig.bodies[1].inertia().z * 2.0 + 2.0 * (0.15 * 0.15 + 0.45 * 0.45);
    let events = vec![
        Event::at(2.0, [Action::Springs(Some(SpringKind::Acceleration))]),
        Event::at(8.0, [Action::Springs(None), Action::StiffnessFactor(4.0)]),
    ];
    let mut fixture = Fixture::scripted(sky(), &[rig], 1, |_, spawn| spawn.stiffness_factor = 0.5, events);
    let torque = 2.0 * G * 0.6;
    assert_close(lift(&fixture.after(2.0)[0]), -torque / 200.0, 0.02);
    assert_close(lift(&fixture.after(6.0)[0]), -torque / (200.0 * inertia), 0.03);
    assert_close(lift(&fixture.after(2.0)[0]), -torque / 1600.0, 0.02);
}

#[test]
fn swing_and_twist_are_driven_apart_and_toward_a_spin() {
    let (on, off) = (Drive::new(1.0, 0.13), Drive::new(0.0, 0.01));
    let aimed = |swing, twist| {
        driven(|joint| {
            joint.angular_drive = AngularDrive::SwingTwist { swing, twist };
            (joint.target.rotation, joint.twist_centre) =
                (Quat::from_rotation_y(0.8) * Quat::from_rotation_x(0.5), 0.2);
        })
    };
    let wheel = |most| {
        driven(|joint| {
            (joint.angular_drive, joint.target_spin) =
                (AngularDrive::Slerp(capped(Drive::new(0.0, 1.0), most)), 5.0 * Vec3::Z)
        })
    };
    let ragdolls = Fixture::new(
        space(),
        &[aimed(on, off), aimed(off, on), aimed(on, on), wheel(1.0), wheel(0.004)],
        5,
        apart,
    )
    .after(2.0);
    for (ragdoll, (swing, twist)) in ragdolls.iter().zip([(0.8, 0.0), (0.0, 0.5), (0.8, 0.5)]) {
        let angles = ragdoll.angles("ball");
        assert!(angles.1.distance(swing * Vec3::Y) < 0.01 && (angles.0 - twist).abs() < 0.01, "{angles:?}");
    }
    assert_close(ragdolls[3].bone("ball").spin.z, 5.0, 0.01);
    assert_close(ragdolls[4].bone("ball").spin.z, 2.0, 0.01);
}

#[test]
fn a_control_joint_has_a_joints_limits_drives_and_frame() {
    let tied = |change: fn(&mut ControlJoint)| {
        let control = with(ControlJoint::new(ControlTarget::World), change);
        Rig::new(
            vec![with(ball("ball", Vec3::ZERO, 0.1, 3.0), |body| {
                (body.control, body.linear_damping) = (Some(control), 3.0)
            })],
            vec![],
        )
    };
    let rigs = [
        tied(|control| control.settings.linear[1] = Motion::Limited(0.25)),
        tied(|control| {
            (control.settings.linear[1], control.settings.springs) = (Motion::Free, SpringKind::Acceleration);
            control.settings.linear_drives[1] = Drive::new(100.0, 1.0);
        }),
        tied(|control| control.frame = Pose::at(0.5 * Vec3::X)),
        tied(|control| control.settings.break_force = Some(2.0 * G)),
    ];
    let ragdolls = Fixture::new(sky(), &rigs, 4, apart).after(5.0);
    for (ragdoll, height) in ragdolls.iter().zip([-0.25, -G / 100.0, -0.5]) {
        assert_close(ragdoll.bone("ball").position.y, height, 0.01);
    }
    assert!(ragdolls[3].bone("ball").position.y < -10.0);
}
