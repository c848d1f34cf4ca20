//! Each ragdoll's record, against the same measures taken on the CPU and against faults that are made on purpose.

use throng::geometry::Pose;
use throng::glam::{DVec3, Quat, Vec3};
use throng::rig::Rig;
use throng::scene::Workload;
use throng::{Action, Bodies, Event, Measure, Mode, Play};

use crate::harness::*;
use crate::kit::assert_close;

#[test]
fn each_worst_gap_has_its_ragdoll_bone_and_time() {
    let mut fixture = Fixture::new(earth(), &[unprojected(Rig::reference())], 8, |index, spawn| {
        *spawn = Workload::Heap.start(spawn.rig, index, 8)
    });
    let mut widest = vec![(0.0, String::new(), 0); 8];
    for step in 1..=72 {
        for (ragdoll, widest) in fixture.after(1.0 / 60.0).iter().zip(&mut widest) {
            for (joint, gap) in ragdoll.rig.joints.iter().zip(ragdoll.gaps()) {
                if gap > widest.0 {
                    *widest = (gap, ragdoll.rig.bodies[joint.child].bone.clone(), step);
                }
            }
        }
    }
    let (figures, ragdolls) = (fixture.world.figures().unwrap(), fixture.now());
    for ((outcome, (gap, bone, step)), ragdoll) in
        fixture.world.outcomes().unwrap().iter().zip(&widest).zip(ragdolls)
    {
        let worst = outcome.worst.iter().find(|worst| worst.measure == Measure::Gap).unwrap();
        assert_close(worst.value, 1e3 * gap, 0.02);
        assert_eq!((&worst.bone, worst.step, worst.seconds), (bone, *step, f64::from(*step) / 60.0));
        assert!(outcome.place.unwrap().distance(ragdoll.centre()) < 1e-4 && outcome.fell_at == Some(0.0));
    }
    for (measure, all) in [
        (Measure::Gap, figures.gap_mm),
        (Measure::Limit, figures.limit_deg),
        (Measure::Overlap, figures.overlap_mm),
    ] {
        let values: Vec<f64> =
            fixture.world.offenders(measure, 3).unwrap().iter().map(|worst| worst.value).collect();
        assert!(
            values.len() == 3 && values[0] == all.worst && values.is_sorted_by(|a, b| a >= b),
            "{values:?}"
        );
    }
}

#[test]
fn each_flag_marks_the_ragdoll_that_has_its_fault() {
    let rig = Rig::reference();
    let bones: Vec<String> = rig.bodies.iter().map(|body| body.bone.clone()).collect();
    let limb = &bones[rig
        .joints
        .iter()
        .rfind(|joint| joint.settings.swing[0] == throng::rig::Motion::Locked)
        .unwrap()
        .child];
    let mut fixture = Fixture::new(earth(), std::slice::from_ref(&rig), 6, |index, spawn| {
        spawn.position = DVec3::X * 10.0 * index as f64;
        lie_down(spawn);
    });
    fixture.world.run(4.0).unwrap();
    fixture.edit(1, &bones[0], |body| body.position.y = -1.0);
    fixture.edit(2, limb, |body| body.position.y += 0.5);
    fixture.edit(3, limb, |body| body.velocity.y = 1.0);
    bones.iter().for_each(|bone| fixture.edit(4, bone, |body| body.velocity.y = 9.0));
    fixture.edit(5, limb, |body| body.rotation *= Quat::from_axis_angle(Vec3::ONE.normalize(), 0.13));
    let figures = fixture.world.figures().unwrap();
    let flags: Vec<_> = fixture.world.outcomes().unwrap().iter().map(|outcome| outcome.flags).collect();
    let with = |has: fn(&throng::OutcomeFlags) -> bool| {
        (0..6).filter(|&index| has(&flags[index])).collect::<Vec<usize>>()
    };
    assert_eq!((with(|flags| flags.tunnelled), figures.tunnelled), (vec![1], 1));
    assert_eq!((with(|flags| flags.stuck), figures.stuck), (vec![1, 2], 2));
    // The fifth has not yet gone anywhere either.
    assert_eq!((with(|flags| flags.twitching), figures.twitching), (vec![3, 4], 2));
    assert_eq!((with(|flags| flags.flung), figures.flung), (vec![4], 1));
    assert_eq!((with(|flags| flags.bent_backwards), figures.bent_backwards), (vec![5], 1));
}

#[test]
fn a_fall_has_its_clip_and_times_and_a_push_is_no_fling() {
    let fall = Event::at(0.55, [Mode::Limp.into(), Action::Push(Vec3::X * 12.0, Bodies::All)]);
    let walking =
        |_, spawn: &mut throng::Spawn| (spawn.mode, spawn.play) = (Mode::Controlled, Play::clip("walk"));
    let mut fixture =
        Fixture::animated(with(earth(), |earth| earth.sleep = true), mannequin_rig(), 1, walking, vec![fall]);
    assert_eq!(fixture.world.run(0.5).unwrap().seconds_to_sleep, None);
    assert_eq!(fixture.world.outcomes().unwrap()[0].fell_at, None);
    let figures = fixture.world.run(7.0).unwrap();
    let outcome = fixture.world.outcomes().unwrap().remove(0);
    let (clip, time) = outcome.clip.unwrap();
    assert_eq!((&clip[..], outcome.fell_at, figures.flung), ("walk", Some(0.55), 0));
    assert_eq!(
        (outcome.died_at, outcome.knocked_down, figures.dead, figures.knocked_down),
        (None, true, 0, 1)
    );
    assert_close(time, 0.55, 0.01);
    // Friction of 0.6 needs 2 s to stop it.
    let (stopped, slept) = (outcome.stopped_at.unwrap(), figures.seconds_to_sleep.unwrap());
    assert!(2.5 < stopped && stopped < slept && slept < 7.0, "{stopped}, {slept}");
}

#[test]
fn the_splits_a_knee_bent_forward_a_head_turned_round_and_lying_on_ones_shins_are_contorted() {
    let turn = |bone: &'static str, axis: Vec3, degrees: f32| {
        (bone, Quat::from_axis_angle(axis, degrees.to_radians()))
    };
    let knees = [turn("shin_l", Vec3::X, 140.0), turn("shin_r", Vec3::X, 140.0)];
    let poses: [&[(&str, Quat)]; 7] = [
        &[],
        &[turn("thigh_l", Vec3::X, -90.0), turn("thigh_r", Vec3::X, 20.0), knees[0]],
        &[turn("thigh_l", Vec3::X, -90.0), turn("thigh_r", Vec3::X, -90.0), knees[0], knees[1]],
        &[turn("thigh_l", Vec3::X, -110.0), turn("thigh_r", Vec3::X, 45.0)],
        &[turn("shin_r", Vec3::X, -40.0)],
        &[turn("head", Vec3::Y, 150.0)],
        &knees,
    ];
    for rig in [Rig::reference(), mannequin_rig()] {
        let mut fixture = Fixture::new(space(), std::slice::from_ref(&rig), poses.len(), |index, spawn| {
            let mut pose = rig.rest_pose();
            // Children first, so that each turn is about an axis of the rest pose.
            for &(bone, turn) in poses[index].iter().rev() {
                let body = rig.body_index(bone).unwrap();
                let about = Pose::at(pose[body].position) * Pose::new(turn * -pose[body].position, turn);
                rig.chain(body).into_iter().for_each(|body| pose[body] = about * pose[body]);
            }
            (spawn.pose, spawn.position.x) = (Some(pose.into()), 8.0 * index as f64);
            lie_down(spawn);
        });
        assert_eq!(fixture.world.figures().unwrap().contorted, 4);
        let outcomes = fixture.world.outcomes().unwrap();
        let flags: Vec<bool> = outcomes.iter().map(|outcome| outcome.flags.contorted).collect();
        assert_eq!(flags, [false, false, false, true, true, true, true]);
        assert_close(outcomes[5].contortion, 40.0, 0.01);
    }
}
