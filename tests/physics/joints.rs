//! Limits, sliding, breaking, mass scales and control joints.

use std::f32::consts::{FRAC_PI_2, TAU};

use throng::geometry::Pose;
use throng::glam::{DVec3, Quat, Vec3};
use throng::rig::{
    ControlJoint, ControlTarget, Joint, JointSettings, Motion, Rig, Spring, SpringKind, Tolerance,
};
use throng::scene::Workload;
use throng::{Action, Event, EventKind};

use crate::harness::*;
use crate::kit::{assert_close, repository};

/// A ball of 2 kg on a hinge about Z that is 1 m above it.
fn pendulum() -> Rig {
    let frame = |at: Vec3| Pose::new(at, Quat::from_rotation_y(-FRAC_PI_2));
    let pivot = with(ball("pivot", Vec3::ZERO, 0.05, 1.0), |body| body.pinned = true);
    let hinge = Joint::hinge(0, 1, frame(Vec3::ZERO), frame(Vec3::Y));
    undamped(Rig::new(vec![pivot, ball("bob", Vec3::NEG_Y, 0.1, 2.0)], vec![hinge]))
}

fn gimbal_with(change: impl FnOnce(&mut JointSettings)) -> Rig {
    gimbal(|joint| with(joint, |joint| change(&mut joint.settings)))
}

/// One world with a ragdoll of each rig, whose balls are set spinning or moving.
fn launch(rigs: &[Rig], velocity: Vec3, spin: Vec3) -> Fixture {
    let mut fixture = Fixture::new(space(), rigs, rigs.len(), apart);
    for index in 0..rigs.len() {
        fixture.edit(index, "ball", |state| (state.velocity, state.spin) = (velocity, spin));
    }
    fixture
}

#[test]
fn a_pendulum_has_its_period_at_each_quality() {
    for quality in QUALITIES {
        let mut fixture = Fixture::one(with(sky(), |sky| sky.solver = quality.into()), pendulum(), |_| {});
        fixture.edit(0, "bob", |state| (state.velocity.x, state.spin.z) = (0.3, 0.3));
        let places: Vec<f64> =
            fixture.film(4.5).iter().map(|ragdolls| ragdolls[0].bone("bob").position.x).collect();
        let rising = (1..places.len()).rfind(|&step| places[step - 1] < 0.0 && places[step] >= 0.0).unwrap();
        let two_periods = (rising as f64 + places[rising - 1] / (places[rising - 1] - places[rising])) / 60.0;
        assert_close(two_periods / 2.0, TAU * ((1.0 + 0.4 * 0.01) / G).sqrt(), 0.02);
    }
}

#[test]
fn hanging_by_one_hand_keeps_the_joints_closed() {
    let pinned = with(Rig::reference(), |rig| body_of(rig, "hand_l").pinned = true);
    let tied = with(Rig::reference(), |rig| {
        body_of(rig, "hand_l").control = Some(ControlJoint::new(ControlTarget::World))
    });
    for rig in [pinned, tied] {
        let mut fixture = Fixture::one(sky(), rig, |spawn| spawn.rotation = Quat::from_rotation_z(3.0));
        let hold = fixture.now()[0].bone("hand_l").position;
        fixture.after(0.5);
        let gap = fixture.peak(3.0, |ragdoll| {
            ragdoll.widest_gap().max(ragdoll.bone("hand_l").position.distance(hold) as f32)
        });
        assert!(gap < 0.005, "{gap} m");
    }
}

#[test]
fn a_hand_can_be_moved_let_go_and_take_hold_again() {
    let rig = with(Rig::reference(), |rig| {
        body_of(rig, "hand_l").control = Some(ControlJoint::new(ControlTarget::World))
    });
    let rung = DVec3::new(0.3, 1.2, 0.2);
    let events = vec![
        Event::at(0.0, [Action::Hold("hand_l".into(), Some(rung))]),
        Event::at(2.0, [Action::LetGo("hand_l".into())]),
        Event::at(2.5, [Action::Hold("hand_l".into(), None)]),
    ];
    let mut fixture = Fixture::scripted(sky(), &[rig], 1, apart, events);
    let mut hand_after = |seconds| fixture.after(seconds)[0].bone("hand_l").position;
    assert!(hand_after(2.0).distance(rung) < 0.005);
    let fallen = hand_after(0.5);
    assert!(rung.y - fallen.y > 0.8);
    assert!(hand_after(1.0).distance(fallen) < 0.005);
    assert_eq!(fixture.world.log().unwrap()[0].kind, EventKind::ControlBroke(6));
}

#[test]
fn a_joint_holds_just_under_its_break_force_and_breaks_just_over() {
    // The bob lies against the pivot, where they would collide if the joint did not join them.
    let loaded = |share: f32| {
        with(pendulum(), |rig| {
            (rig.bodies[1].rest, rig.joints[0].child_frame.position) =
                (Pose::at(0.1 * Vec3::NEG_Y), 0.1 * Vec3::Y);
            rig.joints[0].settings.break_force = Some(2.0 * G / share);
        })
    };
    let mut fixture = Fixture::new(sky(), &[loaded(0.97), loaded(1.03)], 2, apart);
    let ragdolls = fixture.after(1.0);
    assert!(ragdolls[0].widest_gap() < 1e-4 && ragdolls[1].widest_gap() > 3.0);
    let log = fixture.world.log().unwrap();
    assert_eq!(
        log.iter().map(|entry| (entry.ragdoll, entry.kind)).collect::<Vec<_>>(),
        [(fixture.ids[1], EventKind::JointBroke(0))]
    );
    let figures = fixture.world.figures().unwrap();
    assert!(figures.broken_joints == 1 && figures.gap_mm.worst < 1.0);

    fixture
        .edit(1, "bob", |state| (state.position, state.velocity) = (DVec3::new(8.0, 0.5, 0.0), Vec3::ZERO));
    assert_close(fixture.after(0.5)[1].bone("bob").position.y, 0.15, 0.02);
}

#[test]
fn a_joint_breaks_under_torque() {
    let cantilever = |share: f32| {
        with(chain(2, 1.0, 0.05), |rig| {
            rig.bodies[0].pinned = true;
            let settings = &mut rig.joints[0].settings;
            (settings.swing, settings.break_torque) = ([Motion::Locked; 2], Some(0.5 * G / share));
        })
    };
    let ragdolls = Fixture::new(sky(), &[cantilever(0.95), cantilever(1.05)], 2, apart).after(1.0);
    assert!(ragdolls[0].widest_gap() < 1e-4 && ragdolls[1].widest_gap() > 1.0);
}

#[test]
fn pieces_that_fly_apart_still_collide() {
    let events = vec![Event::at(0.0, [Action::Break("link2".into())])];
    let mut fixture = Fixture::scripted(
        space(),
        &[undamped(chain(3, 0.2, 0.05))],
        2,
        |index, spawn| spawn.position.y = 30.0 * index as f64,
        events,
    );
    fixture.after(0.1);
    fixture.edit(0, "link2", |state| state.velocity = 30.0 * Vec3::Y);
    assert!(fixture.after(1.5)[1].bone("link2").velocity.y > 10.0);
}

#[test]
fn a_limit_stops_or_rebounds() {
    let swing = |restitution: f32, threshold: f32| {
        with(pendulum(), |rig| {
            rig.joints[0] = rig.joints[0].clone().with_twist(-0.5, 0.5);
            let limit = &mut rig.joints[0].settings.twist_limit;
            (limit.restitution, limit.bounce_threshold) = (restitution, threshold);
        })
    };
    let mut fixture = Fixture::new(space(), &[swing(0.0, 0.5), swing(0.8, 0.5), swing(0.8, 4.0)], 3, apart);
    for index in 0..3 {
        fixture.edit(index, "bob", |state| (state.velocity.x, state.spin.z) = (3.0, 3.0));
    }
    let ragdolls = fixture.after(0.4);
    assert!(ragdolls[0].bone("bob").spin.length() < 0.1 && ragdolls[2].bone("bob").spin.length() < 0.1);
    assert_close(ragdolls[1].bone("bob").spin.z, -0.8 * 3.0, 0.15);
}

/// Sets a limit of 0.4 on one kind of axis, and returns its response.
type Limiter = fn(&mut JointSettings) -> &mut throng::rig::LimitResponse;
/// The limiter, the velocity and spin that meet the limit at 2 a second, and the load on that axis.
const LIMITS: [(Limiter, Vec3, Vec3, f32); 3] = [
    (
        |joint| {
            joint.linear[0] = Motion::Limited(0.4);
            &mut joint.linear_limit
        },
        Vec3::new(2.0, 0.0, 0.0),
        Vec3::ZERO,
        1.0,
    ),
    (
        |joint| {
            joint.swing = [Motion::Limited(0.4); 2];
            &mut joint.swing_limit
        },
        Vec3::ZERO,
        Vec3::new(0.0, 2.0, 0.0),
        0.004,
    ),
    (
        |joint| {
            joint.twist = Motion::Limited(0.4);
            &mut joint.twist_limit
        },
        Vec3::ZERO,
        Vec3::new(2.0, 0.0, 0.0),
        0.004,
    ),
];

#[test]
fn each_kind_of_limit_can_be_soft_bouncy_or_early() {
    for (limiter, velocity, spin, load) in LIMITS {
        let rigs = [
            gimbal_with(|joint| _ = limiter(joint)),
            gimbal_with(|joint| limiter(joint).restitution = 0.5),
            gimbal_with(|joint| limiter(joint).soft = Some(Spring::new(100.0 * load, 0.0))),
            gimbal_with(|joint| limiter(joint).soft = Some(Spring::new(100.0 * load, 20.0 * load))),
            gimbal_with(|joint| {
                (joint.springs, limiter(joint).soft) =
                    (SpringKind::Acceleration, Some(Spring::new(100.0, 1.0)))
            }),
            gimbal_with(|joint| {
                *limiter(joint) = with(*limiter(joint), |limit| {
                    (limit.soft, limit.active_ratio) = (Some(Spring::new(100.0 * load, 0.0)), 0.5)
                })
            }),
            gimbal_with(|joint| limiter(joint).active_ratio = 0.5),
        ];
        let mut fixture = launch(&rigs, velocity, spin);
        let film = fixture.film(0.5);
        let place = |ragdoll: &Ragdoll| {
            ragdoll.widest_gap() + ragdoll.bone("ball").rotation.to_scaled_axis().length()
        };
        let rate = |ragdoll: &Ragdoll| {
            (ragdoll.bone("ball").velocity.dot(velocity) + ragdoll.bone("ball").spin.dot(spin)) / 2.0
        };
        let furthest = |index: usize| film.iter().map(|ragdolls| place(&ragdolls[index])).fold(0.0, f32::max);
        assert_close(furthest(0), 0.4, 0.005);
        assert!(rate(&film[29][0]).abs() < 1e-3);
        assert_close(rate(&film[29][1]), -1.0, 0.02);
        // A spring of 10 rad/s goes v / ω past its start, or 1 / e of that if it is critically damped.
        assert_close(furthest(2) - 0.4, 0.2, 0.05);
        assert_close(furthest(3) - 0.4, 0.2 / std::f32::consts::E, 0.08);
        assert_close(furthest(4), furthest(3), 0.005);
        assert_close(furthest(5) - 0.2, 0.2, 0.05);
        assert!(
            rate(&film[10][0]) > 1.99 && rate(&film[10][6]) < 1.2 && (0.39..0.401).contains(&furthest(6))
        );
        let figures = fixture.world.figures().unwrap();
        assert!(figures.limit_deg.worst < 0.1 && figures.gap_mm.worst < 1.0, "soft limits are no error");
    }
}

#[test]
fn each_linear_axis_is_free_limited_or_locked_in_the_parent_frame() {
    let turned = Quat::from_rotation_z(0.6);
    let rig = gimbal(|joint| {
        with(joint, |joint| {
            (joint.parent_frame.rotation, joint.settings.linear) =
                (turned, [Motion::Free, Motion::Limited(0.2), Motion::Locked]);
        })
    });
    let ball = launch(&[rig], turned * Vec3::new(-1.0, -1.0, 1.0), Vec3::ZERO).after(1.0)[0].bone("ball");
    assert!(
        ball.position.as_vec3().distance(turned * Vec3::new(-1.0, -0.2, 0.0)) < 2e-3,
        "{}",
        ball.position
    );
}

#[test]
fn projection_closes_errors_without_velocity_down_to_its_tolerance() {
    let projected =
        |projection| gimbal_with(|joint| (joint.twist, joint.projection) = (Motion::Locked, projection));
    let loose = with(Tolerance::default(), |tolerance| (tolerance.linear, tolerance.angular) = (0.05, 0.1));
    let mut fixture = Fixture::new(
        space(),
        &[projected(Some(Tolerance::default())), projected(Some(loose)), projected(None)],
        3,
        apart,
    );
    for index in 0..3 {
        fixture.edit(index, "ball", |state| {
            (state.position.z, state.rotation) = (0.2, Quat::from_rotation_x(0.3))
        });
    }
    let first = fixture.after(1.0 / 60.0);
    assert!(first[0].top_speed() < 1e-3 && first[1].top_speed() < 1e-3 && first[2].top_speed() > 1.0);
    for (ragdoll, (gap, twist)) in fixture.after(1.0).iter().zip([(0.0, 0.0), (0.05, 0.1), (0.0, 0.0)]) {
        assert!((ragdoll.widest_gap() - gap).abs() < 1e-3 && (ragdoll.angles("ball").0 - twist).abs() < 2e-3);
    }
}

#[test]
fn mass_scales_change_who_moves_whom() {
    let pair = |change: fn(&mut Joint)| {
        with(
            gimbal(|joint| with(with(joint, |joint| joint.settings.twist = Motion::Locked), change)),
            |rig| {
                (rig.bodies[0].pinned, rig.bodies[0].rest, rig.joints[0].parent_frame) =
                    (false, Pose::IDENTITY, Pose::IDENTITY);
            },
        )
    };
    let rigs = [
        pair(|_| {}),
        pair(|joint| joint.mass_scale = [0.0, 1.0]),
        pair(|joint| joint.mass_scale = [1.0, 3.0]),
        pair(|joint| joint.inertia_scale = [0.0, 1.0]),
        pair(|joint| joint.inertia_scale = [1.0, 0.0]),
        pair(|joint| joint.parent_dominates = true),
    ];
    let ragdolls = launch(&rigs, Vec3::X, Vec3::X).after(0.2);
    for (ragdoll, (velocity, spin)) in
        ragdolls.iter().zip([(0.5, 0.5), (0.0, 0.5), (0.25, 0.5), (0.5, 0.0), (0.5, 1.0), (0.0, 0.0)])
    {
        let anchor = ragdoll.bone("anchor");
        assert!(
            (anchor.velocity.x - velocity).abs() < 1e-3 && (anchor.spin.x - spin).abs() < 1e-3,
            "{anchor:?}"
        );
    }
}

#[test]
fn jointed_bodies_collide_only_if_the_joint_says_so() {
    let slider = |collide| {
        gimbal(|joint| {
            with(joint, |joint| (joint.settings.linear[1], joint.collide) = (Motion::Free, collide))
        })
    };
    let ragdolls = launch(&[slider(false), slider(true)], 2.0 * Vec3::Y, Vec3::ZERO).after(1.0);
    assert_close(ragdolls[0].bone("ball").position.y, 2.0, 0.01);
    assert_close(ragdolls[1].bone("ball").position.y, 0.8, 0.01);
}

#[test]
fn a_very_light_neck_and_a_loop_stay_in_one_piece() {
    let neck = |mass: f32| {
        with(chain(3, 0.2, 0.06), |rig| {
            rig.bodies.iter_mut().zip([10.0, mass, 10.0]).for_each(|(body, mass)| body.mass = mass);
            rig.joints.iter_mut().for_each(|joint| joint.settings.friction = 0.5);
        })
    };
    let wheel = with(crate::rig_shapes::wheel(9), |rig| {
        rig.joints.iter_mut().for_each(|joint| joint.settings.friction = 0.05)
    });
    let place = side_by_side(3, |index, spawn| {
        (spawn.position, spawn.rotation) =
            (DVec3::new(4.0 * index as f64, 1.5, 0.0), Quat::from_scaled_axis(Vec3::new(0.4, 0.0, 1.0)));
    });
    let settings = with(earth(), |earth| earth.sleep = true);
    let mut fixture = Fixture::new(settings, &[neck(0.1), neck(2.0), wheel], 3 * seeds(16).len(), place);
    let (landing, ragdolls) =
        (fixture.peaks(2.0, 1, |ragdolls| ragdolls[0].widest_gap()), fixture.after(8.0));
    assert_share("the widest gaps in the landing", MOST, landing.chunks(3), |gaps| {
        gaps.iter().all(|&gap| gap < 0.1)
    });
    let gaps: Vec<f32> = ragdolls.iter().map(Ragdoll::widest_gap).collect();
    assert_share("the widest gaps at the end", EVERY, gaps.chunks(3), |gaps| {
        gaps.iter().all(|&gap| gap < 0.005)
    });
    // About one wheel in ten is still rocking on its round hub.
    for (index, name, share) in [(1, "the heavier neck", MOST), (2, "the loop", HALF)] {
        let asleep = ragdolls.chunks(3).map(|ragdolls| ragdolls[index].state.asleep);
        assert_share(&format!("{name} is asleep"), share, asleep, |&asleep| asleep);
    }
}

#[test]
fn minimum_iterations_tighten_one_rig_and_leave_its_neighbours_alone() {
    let whip = |velocity, position| {
        with(chain(12, 0.2, 0.03), |rig| {
            (rig.bodies[0].pinned, rig.bodies[11].mass) = (true, 10.0);
            (rig.bodies[5].min_velocity_iterations, rig.bodies[5].min_position_iterations) =
                (velocity, position);
        })
    };
    let gaps = |rigs: &[Rig]| {
        let film = Fixture::new(sky(), rigs, rigs.len(), apart).film(1.5);
        (0..rigs.len())
            .map(|index| film.iter().map(|ragdolls| ragdolls[index].widest_gap()).fold(0.0, f32::max))
            .collect::<Vec<_>>()
    };
    let together = gaps(&[whip(1, 1), whip(32, 1), whip(1, 32), whip(32, 32)]);
    assert_close(together[0], gaps(&[whip(1, 1)])[0], 0.02);
    assert!(
        together[1] < 0.8 * together[0] && together[2] < 0.8 * together[0] && together[3] < 0.3 * together[0],
        "{together:?}"
    );
}

#[test]
fn a_narrow_or_lopsided_cone_holds_as_well_as_a_round_one() {
    let figures = |rig: Rig| {
        let mut fixture = Fixture::new(earth(), &[rig], 32, |index, spawn| {
            *spawn = Workload::Field.start(spawn.rig, index, 32);
            spawn.position.y += 0.3;
        });
        fixture.world.run(2.0).unwrap().limit_deg
    };
    let with_cone = |swing: [f32; 2]| {
        with(Rig::reference(), |rig| {
            for bone in ["thigh_l", "thigh_r", "upper_arm_l", "upper_arm_r"] {
                let (parent, child) = (joint_of(rig, bone).parent, joint_of(rig, bone).child);
                let at_rest = rig.bodies[parent].rest.inverse() * rig.bodies[child].rest;
                joint_of(rig, bone).parent_frame = at_rest * joint_of(rig, bone).child_frame;
                joint_of(rig, bone).settings.swing = swing.map(|half| Motion::Limited(half.to_radians()));
            }
        })
    };
    let knee = Rig::import(repository("tests/formats/samples/knee.xml"), &Default::default()).unwrap().1;
    let cones = [[60.0, 1.0], [1.0, 60.0], [90.0, 12.0], [3.0, 0.5], [0.5, 0.5]].map(with_cone);
    for (case, rig) in cones.into_iter().chain(knee).enumerate() {
        let past = figures(rig);
        assert!(past.worst_p99 < 6.0 && past.end_p99 < 1.0, "case {case}: {past:?}");
    }
}
