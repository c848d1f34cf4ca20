//! Controlled, powered and limp, and the passage between them.

use throng::geometry::Pose;
use throng::glam::{DVec3, Quat, Vec3};
use throng::rig::{ControlJoint, ControlTarget, Drive, Motion, OnActivation, Rig, SpringKind};
use throng::{Action, Bodies, Event, EventKind, Mode, ModeChange, Play, Spawn, StartPose, WhenBlocked};

use crate::animation::{angle_between, controlled, posed, sampled};
use crate::harness::*;
use crate::kit::assert_close;

pub fn change(mode: Mode, edit: impl FnOnce(&mut ModeChange)) -> Action {
    Action::Mode(with(mode.into(), edit))
}

pub fn chains(mode: Mode, bones: &[&str]) -> Action {
    change(mode, |change| change.bodies = Bodies::Chains(bones.iter().map(|bone| bone.to_string()).collect()))
}

/// All but the pelvis.
fn limbs(mode: Mode) -> Action {
    chains(mode, &["spine", "thigh_l", "thigh_r"])
}

/// Each joint's angle from its animated one, in degrees.
fn joint_errors(ragdoll: &Ragdoll, clip: &str) -> Vec<f32> {
    let pose = posed(&MANNEQUIN, &ragdoll.rig, &sampled(&MANNEQUIN, clip, ragdoll.state.clip_time));
    let error = |joint: &throng::rig::Joint| {
        let actual = ragdoll.state.bodies[joint.parent].rotation.inverse()
            * ragdoll.state.bodies[joint.child].rotation;
        angle_between(actual, pose[joint.parent].rotation.inverse() * pose[joint.child].rotation).to_degrees()
    };
    ragdoll.rig.joints.iter().map(error).collect()
}

fn mean_error(film: &[Vec<Ragdoll>], index: usize, clip: &str) -> f32 {
    let errors: Vec<f32> = film.iter().flat_map(|ragdolls| joint_errors(&ragdolls[index], clip)).collect();
    errors.iter().sum::<f32>() / errors.len() as f32
}

fn with_motors(motor: Drive, springs: SpringKind) -> Rig {
    with(mannequin_rig(), |rig| {
        rig.joints.iter_mut().for_each(|joint| (joint.motor, joint.motor_springs) = (motor, springs))
    })
}

/// The furthest that any body is from where it is in another ragdoll.
fn distance(a: &Ragdoll, b: &Ragdoll) -> f64 {
    a.state
        .bodies
        .iter()
        .zip(&b.state.bodies)
        .map(|(a, b)| a.position.distance(b.position))
        .fold(0.0, f64::max)
}

#[test]
fn a_powered_ragdoll_follows_a_walk_as_well_as_its_motors_allow() {
    let error_with = |rig: Rig| {
        let mut fixture = Fixture::animated(
            sky(),
            rig,
            1,
            |_, spawn| controlled(spawn, "walk"),
            vec![Event::at(0.0, [limbs(Mode::Powered)])],
        );
        fixture.after(0.5);
        let film = fixture.film(2.0);
        assert!(film.iter().all(|ragdolls| ragdolls[0].top_speed() < 5.0));
        mean_error(&film, 0, "walk")
    };
    assert!(error_with(mannequin_rig()) < 5.0);
    assert!(error_with(with_motors(Drive::new(10000.0, 1000.0), SpringKind::Force)) < 5.0);
    assert!(error_with(with_motors(Drive::new(10000.0, 1000.0), SpringKind::Acceleration)) < 5.0);
    assert!(error_with(with_motors(Drive::new(4.0, 1.0), SpringKind::Acceleration)) > 10.0);
    assert!(
        error_with(with_motors(
            with(Drive::new(1600.0, 1.0), |motor| motor.max_force = Some(0.01)),
            SpringKind::Acceleration
        )) > 10.0
    );
}

#[test]
fn strength_0_moves_as_limp_does() {
    let end = |mode: Mode| {
        let place = |_, spawn: &mut Spawn| {
            controlled(spawn, "walk");
            spawn.strength = 0.0;
        };
        Fixture::animated(sky(), mannequin_rig(), 1, place, vec![Event::at(0.1, [limbs(mode)])])
            .after(0.6)
            .remove(0)
    };
    assert!(distance(&end(Mode::Powered), &end(Mode::Limp)) < 1e-3);
}

#[test]
fn easy_power_ignores_the_limits() {
    let knee_with = |easy| {
        let rig = with(mannequin_rig(), |rig| joint_of(rig, "shin_l").settings.set_twist(-0.05, 0.05));
        let events = vec![Event::at(
            0.0,
            [change(Mode::Powered, |change| {
                (change.easy, change.bodies) = (easy, Bodies::Chains(vec!["thigh_l".into()]))
            })],
        )];
        let mut fixture = Fixture::animated(sky(), rig, 1, |_, spawn| controlled(spawn, "run"), events);
        fixture.after(0.2);
        (
            fixture.peak(1.0, |ragdoll| ragdoll.angles("shin_l").0.abs()),
            fixture.world.figures().unwrap().limit_deg.worst,
        )
    };
    let (easy, strict) = (knee_with(true), knee_with(false));
    assert!(easy.0 > 1.0 && easy.1 == 0.0 && strict.0 < 0.1, "{easy:?} {strict:?}");
}

fn runner(events: Vec<Event>) -> Fixture {
    Fixture::animated(
        space(),
        undamped(mannequin_rig()),
        1,
        |_, spawn| {
            controlled(spawn, "run");
            spawn.velocity.z = 5.0;
        },
        events,
    )
}

#[test]
fn killed_while_running_it_keeps_its_pose_and_momentum() {
    let (mut killed, mut alive) = (runner(vec![Event::at(0.5, [Mode::Limp.into()])]), runner(vec![]));
    let before = killed.after(0.5).remove(0);
    let (after, unharmed) = (killed.after(1.0 / 60.0).remove(0), alive.after(0.5 + 1.0 / 60.0).remove(0));
    assert!(distance(&after, &unharmed) < 0.02, "{}", distance(&after, &unharmed));
    assert!(after.momentum().distance(before.momentum()) < 0.02 * before.momentum().length());
    assert!(
        before.bone("foot_l").velocity.distance(before.velocity()) > 1.0
            && after.bone("foot_l").velocity.distance(before.bone("foot_l").velocity) < 1.0
    );
    // The owner goes with the body.
    let later = killed.after(1.0).remove(0);
    assert!(
        later.state.owner.with_y(0.0).distance(later.state.bodies[0].position.with_y(0.0)) < 0.1
            && later.state.owner.z > 7.0
    );
}

#[test]
fn activation_can_start_from_another_pose_and_scale_the_velocities() {
    let after = |edit: fn(&mut ModeChange)| {
        runner(vec![Event::at(0.5, [change(Mode::Limp, edit)])]).after(0.5 + 1.0 / 60.0).remove(0)
    };
    let (current, halved) = (after(|_| {}), after(|change| change.velocity_scale = 0.5));
    assert_close(halved.velocity().z, 0.5 * current.velocity().z, 1e-3);

    let next = after(|change| (change.from, change.velocity_scale) = (StartPose::Next, 0.0));
    assert!(next.centre().distance(runner(vec![]).after(0.5 + 1.0 / 60.0)[0].centre()) < 1e-3);
    let bind = after(|change| (change.from, change.velocity_scale) = (StartPose::Bind, 0.0));
    for (body, definition) in bind.state.bodies.iter().zip(&bind.rig.bodies) {
        assert!(body.position.distance(definition.rest.position.as_dvec3() + 2.5 * DVec3::Z) < 1e-3);
    }
}

#[test]
fn activated_from_a_crouch_or_beyond_its_limits_it_slumps() {
    let rig = Rig::reference();
    // Bends both hips forward and both knees back.
    let bent = |hip: f32, knee: f32| {
        let mut pose: Vec<Pose> = rig.bodies.iter().map(|body| body.rest).collect();
        for (bone, angle) in [("shin_l", knee), ("shin_r", knee), ("thigh_l", -hip), ("thigh_r", -hip)] {
            let body = rig.body_index(bone).unwrap();
            let about = Pose::new(rig.bodies[body].rest.position, Quat::from_rotation_x(angle))
                * Pose::at(-rig.bodies[body].rest.position);
            rig.chain(body).into_iter().for_each(|part| pose[part] = about * pose[part]);
        }
        pose
    };
    for (pose, drop) in [(bent(1.2, 2.0), 0.35), (bent(0.0, -0.8), 0.1)] {
        let place = |_, spawn: &mut Spawn| {
            (spawn.mode, spawn.host_posed, spawn.pose, spawn.position.y) =
                (Mode::Controlled, true, Some(pose.clone().into()), -drop);
        };
        let mut fixture = Fixture::scripted(
            earth(),
            std::slice::from_ref(&rig),
            1,
            place,
            vec![Event::at(0.2, [Mode::Limp.into()])],
        );
        let start = fixture.after(0.2).remove(0).centre();
        for ragdolls in fixture.film(2.5) {
            assert!(ragdolls[0].centre().y < start.y + 0.1 && ragdolls[0].velocity().y < 1.0);
        }
        let end = fixture.now().remove(0);
        assert!(end.centre().y < 0.4 && end.angles("shin_l").0 > -3f32.to_radians());
    }
}

#[test]
fn a_limp_arm_hangs_from_a_body_that_walks_on() {
    let mut fixture = Fixture::animated(
        earth(),
        mannequin_rig(),
        1,
        |_, spawn| controlled(spawn, "run"),
        vec![Event::at(0.2, [chains(Mode::Limp, &["upper_arm_l"])])],
    );
    let ragdoll = fixture.after(2.0).remove(0);
    let arm = ragdoll.rig.chain(ragdoll.rig.body_index("upper_arm_l").unwrap());
    for (joint, error) in ragdoll.rig.joints.iter().zip(joint_errors(&ragdoll, "run")) {
        assert!(arm.contains(&joint.child) || error < 0.1);
        assert_eq!(ragdoll.state.modes[joint.child] == Mode::Limp, arm.contains(&joint.child));
    }
    let mean_lift = |film: &[Vec<Ragdoll>], hand| {
        film.iter().map(|ragdolls| ragdolls[0].bone(hand).position.y).sum::<f64>() / film.len() as f64
    };
    let film = fixture.film(2.0);
    assert!(mean_lift(&film, "hand_r") - mean_lift(&film, "hand_l") > 0.1);
    assert!(
        fixture.peak(1.0, |ragdoll| arm.iter().map(|&body| ragdoll.gaps()[body - 1]).fold(0.0, f32::max))
            < 0.01
    );
}

#[test]
fn strength_fades_out_and_back_with_no_jump_in_speed() {
    let events = vec![
        Event::at(0.0, [chains(Mode::Powered, &["upper_arm_l"])]),
        Event::at(1.0, [Action::Strength { to: 0.0, over: 1.0, back: Some(1.0) }]),
    ];
    let mut fixture =
        Fixture::animated(earth(), mannequin_rig(), 1, |_, spawn| controlled(spawn, "walk"), events);
    fixture.after(0.5);
    let film = fixture.film(3.0);
    let jump = |pair: &[Vec<Ragdoll>]| {
        pair[0][0].bone("hand_l").velocity.distance(pair[1][0].bone("hand_l").velocity)
    };
    assert!(film.windows(2).map(jump).all(|jump| jump < 0.5));
    for (frame, strength) in [(29, 1.0), (59, 0.5), (89, 0.0), (119, 0.5), (179, 1.0)] {
        assert!((film[frame][0].state.strength - strength).abs() < 0.04);
    }
}

/// Ties each body to its animated bone by springs.
pub fn bone_spring(stiffness: f32) -> Option<ControlJoint> {
    Some(with(ControlJoint::new(ControlTarget::Bone), |control| {
        let settings = &mut control.settings;
        (settings.linear, settings.linear_drives, settings.springs) =
            ([Motion::Free; 3], [Drive::new(stiffness, 1.0); 3], SpringKind::Acceleration);
        settings.angular_drive = throng::rig::AngularDrive::Slerp(Drive::new(stiffness, 1.0));
    }))
}

#[test]
fn a_struck_character_tied_to_its_bones_sways_and_recovers() {
    let rig = with(mannequin_rig(), |rig| rig.bodies[0].control = bone_spring(400.0));
    let blow = [
        Action::Strength { to: 0.1, over: 0.0, back: Some(1.0) },
        Action::ImpulseOn(60.0 * Vec3::X, "chest".into()),
    ];
    let events = vec![Event::at(1.0, blow), Event::at(3.5, [Mode::Limp.into()])];
    let place = |_, spawn: &mut Spawn| {
        (spawn.mode, spawn.play, spawn.velocity.z) = (Mode::Powered, Play::clip("walk"), 1.3)
    };
    let mut fixture = Fixture::animated(earth(), rig, 1, place, events);
    let off_course = |ragdoll: &Ragdoll| ragdoll.bone("head").position.x.abs() as f32;
    assert!(fixture.peak(1.0, off_course) < 0.08);
    assert!(fixture.peak(1.0, off_course) > 0.15);
    let ragdoll = fixture.after(1.5).remove(0);
    assert!(
        off_course(&ragdoll) < 0.08
            && ragdoll.centre().y > 0.85
            && (ragdoll.centre().z - 1.3 * 3.5).abs() < 0.15,
        "{}",
        ragdoll.centre()
    );
    assert!(fixture.after(2.0)[0].centre().y < 0.4);
}

/// A walker, and a pinned log of 1 m radius across its way.
fn walk_into_wall(when_blocked: WhenBlocked, events: Vec<Event>) -> Fixture {
    let wall = with(chain(1, 6.0, 1.0), |rig| rig.bodies[0].pinned = true);
    let place = |index, spawn: &mut Spawn| match index {
        0 => {
            controlled(spawn, "walk");
            (spawn.velocity.z, spawn.when_blocked) = (1.3, when_blocked)
        }
        _ => (spawn.position, spawn.crowd) = (DVec3::new(-3.0, 1.0, 2.0), 1),
    };
    Fixture::build(earth(), &[mannequin_rig(), wall], Some(&MANNEQUIN), 2, place, |builder| {
        add_events(builder, events)
    })
}

#[test]
fn a_blocked_character_stops_until_the_way_is_clear_or_dies() {
    let removal = with(Event::at(3.0, [Action::Remove]), |event| event.selection.crowd = Some(1));
    let mut fixture = walk_into_wall(WhenBlocked::Stop, vec![removal]);
    let ragdolls = fixture.after(3.0);
    assert!(
        (0.5..1.0).contains(&ragdolls[0].state.owner.z)
            && overlaps(&ragdolls)[..16].iter().all(|&depth| depth < 0.02)
    );
    assert!(fixture.after(1.0)[0].state.owner.z > ragdolls[0].state.owner.z + 1.0);
    assert_eq!(fixture.world.log().unwrap()[0].kind, EventKind::Blocked);

    let mut fixture = walk_into_wall(WhenBlocked::Die, vec![]);
    let (ragdoll, figures) = (fixture.after(3.0).remove(0), fixture.world.figures().unwrap());
    assert_eq!((figures.dead, figures.knocked_down, ragdoll.state.health), (1, 0, Some(0.0)));
    assert!(ragdoll.state.modes[0] == Mode::Limp && ragdoll.centre().y < 0.6 && ragdoll.centre().z < 1.5);
}

#[test]
fn a_controlled_character_gives_way_to_the_ground_and_pushes_others_aside() {
    let place = |index, spawn: &mut Spawn| match index {
        0 => {
            controlled(spawn, "walk");
            (spawn.velocity.z, spawn.position.y) = (1.3, -0.04)
        }
        _ => (spawn.position, spawn.gravity_factor, spawn.exact) = (DVec3::new(0.05, 0.3, 1.0), 0.0, true),
    };
    let mut fixture = Fixture::animated(earth(), mannequin_rig(), 2, place, vec![]);
    fixture.after(0.1);
    let deepest = fixture.peak(2.0, |ragdoll| -ragdoll.lowest());
    assert!(deepest < 0.01, "{deepest}");
    let ragdolls = fixture.now();
    assert!(
        (ragdolls[0].state.owner.z - 1.3 * 2.1).abs() < 1e-3
            && ragdolls[1].centre().z > 2.0
            && ragdolls[1].velocity().length() < 3.0
    );
}

#[test]
fn killed_inside_a_wall_or_a_neighbour_it_comes_out_gently_on_its_own_side() {
    let wall = with(chain(1, 6.0, 1.0), |rig| rig.bodies[0].pinned = true);
    for (other, position) in
        [(wall, DVec3::new(-3.0, 1.0, 0.95)), (mannequin_rig(), DVec3::new(0.0, 0.0, 0.1))]
    {
        let place = |index, spawn: &mut Spawn| {
            (spawn.mode, spawn.exact, spawn.position) = (Mode::Controlled, true, position * index as f64)
        };
        let events = vec![Event::at(0.1, [Mode::Limp.into()])];
        let mut fixture = Fixture::scripted(space(), &[mannequin_rig(), other], 2, place, events);
        fixture.after(0.1);
        assert!(fixture.peak(1.0, Ragdoll::top_speed) < 3.0);
        let ragdolls = fixture.now();
        assert!(
            ragdolls[0].centre().z < -0.02
                && overlaps(
                    &ragdolls
                        .iter()
                        .cloned()
                        .map(|ragdoll| with(ragdoll, |ragdoll| ragdoll
                            .state
                            .bodies
                            .iter_mut()
                            .for_each(|body| body.position.y += 10.0)))
                        .collect::<Vec<_>>()
                )
                .iter()
                .all(|&depth| depth < 0.005)
        );
    }
}

#[test]
fn a_joint_can_set_stiff_or_come_off_at_activation() {
    let rig = with(mannequin_rig(), |rig| {
        joint_of(rig, "forearm_l").on_activation = OnActivation::Stiff;
        joint_of(rig, "head").on_activation = OnActivation::Broken;
    });
    let mut fixture = Fixture::animated(
        earth(),
        rig,
        1,
        |_, spawn| controlled(spawn, "run"),
        vec![Event::at(0.3, [Mode::Limp.into()])],
    );
    let elbow = fixture.after(0.3)[0].angles("forearm_l").0;
    assert!(fixture.world.log().unwrap().is_empty());
    let end = fixture.after(3.0).remove(0);
    assert!(
        (end.angles("forearm_l").0 - elbow).abs() < 0.03 && end.widest_gap() > 0.05,
        "{elbow} {:?}",
        end.angles("forearm_l")
    );
    assert_eq!(fixture.world.figures().unwrap().broken_joints, 1);
}

#[test]
fn a_body_that_is_not_simulated_follows_its_bone_and_touches_nothing() {
    let rig = with(mannequin_rig(), |rig| body_of(rig, "foot_l").simulate = false);
    let mut fixture = Fixture::animated(earth(), rig, 1, |_, spawn| spawn.play = Play::clip("walk"), vec![]);
    let foot = mannequin_rig().body_index("foot_l").unwrap();
    let film = fixture.film(2.0);
    let worst = |measure: &dyn Fn(&Ragdoll) -> Vec<f32>| {
        film.iter().map(|ragdolls| measure(&ragdolls[0])[foot - 1]).fold(0.0, f32::max)
    };
    let (angle, gap) = (worst(&|ragdoll| joint_errors(ragdoll, "walk")), worst(&Ragdoll::gaps));
    assert!(angle < 2.0 && gap < 0.005, "{angle} degrees, {gap} m");
    assert!(film.iter().any(|ragdolls| ragdolls[0].centre_of(foot).y < 0.0));
}
