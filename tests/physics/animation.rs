//! Clips on the GPU against the same clips on the CPU.

use throng::character::{Bone, Channel, Character, Clip, Interpolation, Property, Transform};
use throng::geometry::Pose;
use throng::glam::{DVec3, Quat, Vec3, Vec4};
use throng::rig::Rig;
use throng::{Action, Event, Mode, Play, Spawn, Trigger};

use crate::harness::*;
use crate::kit::assert_close;

/// It follows the clip exactly. The library's tests have those who are solid.
pub fn controlled(spawn: &mut Spawn, clip: &str) {
    (spawn.mode, spawn.exact, spawn.play) = (Mode::Controlled, true, Play::clip(clip));
}

/// Each body's bone in model space.
pub fn posed(character: &Character, rig: &Rig, local: &[Transform]) -> Vec<Pose> {
    let bones = character.skeleton.to_model_space(local);
    rig.bodies
        .iter()
        .map(|body| Pose::from_affine(bones[character.skeleton.bone_index(&body.bone).unwrap()]))
        .collect()
}

pub fn sampled(character: &Character, clip: &str, time: f32) -> Vec<Transform> {
    character.clips[character.clip_index(clip).unwrap()].sample(&character.skeleton, time)
}

pub fn angle_between(a: Quat, b: Quat) -> f32 {
    2.0 * (a * b.inverse()).xyz().length().min(1.0).asin()
}

/// Within 0.1° and 0.1 mm.
#[track_caller]
fn assert_in_pose(ragdoll: &Ragdoll, pose: &[Pose], owner: Pose) {
    for (body, bone) in ragdoll.state.bodies.iter().zip(pose) {
        let expected = owner * Pose::new(bone.position * ragdoll.scale, bone.rotation);
        assert!(
            body.position.as_vec3().distance(expected.position) < 1e-4,
            "{} for {}",
            body.position,
            expected.position
        );
        assert!(
            angle_between(body.rotation, expected.rotation) < 0.1f32.to_radians(),
            "{} for {}",
            body.rotation,
            expected.rotation
        );
    }
}

/// Four bones in a row, the second of which has no body, with a clip for each kind of interpolation.
fn wriggler() -> (Character, Rig) {
    let mut character = Character::default();
    for (index, name) in ["a", "b", "c", "d"].into_iter().enumerate() {
        character.skeleton.bones.push(Bone::new(
            name,
            index.checked_sub(1),
            Transform { translation: 0.4 * Vec3::Y, ..Transform::IDENTITY },
        ));
    }
    for (name, interpolation) in
        [("step", Interpolation::Step), ("linear", Interpolation::Linear), ("cubic", Interpolation::Cubic)]
    {
        let channel = |index: usize| {
            let (bone, property) =
                (index / 3, [Property::Translation, Property::Rotation, Property::Scale][index % 3]);
            let times = vec![0.105, 0.31, 0.42, 0.77, 0.81, 1.0];
            // The root ends where it starts, so that there is no root motion.
            let value = |key: usize| {
                let wiggle = noise3(100 * index + key % 5);
                match property {
                    Property::Translation => (0.4 * Vec3::Y + 0.03 * wiggle).extend(0.0),
                    Property::Rotation => {
                        Vec4::from(Quat::from_scaled_axis(0.06 * wiggle + 0.7 * noise3(index)))
                    }
                    Property::Scale => (Vec3::ONE + 0.05 * wiggle).extend(0.0),
                }
            };
            let key = |key: usize| match interpolation {
                Interpolation::Cubic => {
                    vec![0.3 * noise3(key).extend(0.0), value(key), 0.3 * noise3(key + 9).extend(0.0)]
                }
                _ if property == Property::Rotation && key % 2 == 1 => vec![-value(key)],
                _ => vec![value(key)],
            };
            Channel { bone, property, interpolation, values: (0..times.len()).flat_map(key).collect(), times }
        };
        character.clips.push(Clip::new(name, (0..12).map(channel).collect()));
    }
    let body = |(name, height): (&str, f32)| {
        with(ball(name, Vec3::Y * height, 0.05, 1.0), |body| {
            body.colliders[0].pose = Pose::new(0.1 * Vec3::X, Quat::from_rotation_z(1.0))
        })
    };
    (character, Rig::new([("a", 0.4), ("c", 1.2), ("d", 1.6)].map(body).into(), vec![]))
}

#[test]
fn the_gpu_samples_each_interpolation_as_the_cpu_does() {
    let (character, rig) = wriggler();
    let clips = ["step", "linear", "cubic"];
    let owner = |index: usize| Pose::new(Vec3::X * 8.0 * index as f32, Quat::from_rotation_y(index as f32));
    let place = |index: usize, spawn: &mut Spawn| {
        controlled(spawn, clips[index]);
        (spawn.position, spawn.rotation, spawn.scale) =
            (owner(index).position.as_dvec3(), owner(index).rotation, 1.5);
    };
    let mut fixture = Fixture::build(space(), std::slice::from_ref(&rig), Some(&character), 3, place, |_| {});
    for (step, ragdolls) in fixture.film(0.95).iter().enumerate() {
        for (index, ragdoll) in ragdolls.iter().enumerate() {
            assert_in_pose(
                ragdoll,
                &posed(&character, &rig, &sampled(&character, clips[index], (step + 1) as f32 / 60.0)),
                owner(index),
            );
        }
    }
}

#[test]
fn each_ragdoll_has_its_own_clip_time_speed_and_looping() {
    let rig = mannequin_rig();
    let walk = MANNEQUIN.clips[MANNEQUIN.clip_index("walk").unwrap()].duration();
    let cases = [
        (0.2, 1.0, true, (0.2 + 1.5) % walk),
        (0.0, 0.5, true, 0.75),
        (0.0, 2.0, false, walk),
        (0.1, -1.0, true, (0.1f32 - 1.5).rem_euclid(walk)),
    ];
    let place = |index: usize, spawn: &mut Spawn| {
        controlled(spawn, "walk");
        (spawn.play.time, spawn.play.speed, spawn.play.looping, _) = cases[index];
    };
    for (ragdoll, (.., time)) in
        Fixture::animated(sky(), rig.clone(), 4, place, vec![]).after(1.5).iter().zip(cases)
    {
        assert_close(ragdoll.state.clip_time, time, 1e-4);
        assert_in_pose(ragdoll, &posed(&MANNEQUIN, &rig, &sampled(&MANNEQUIN, "walk", time)), Pose::IDENTITY);
    }
}

#[test]
fn clips_cross_fade_and_can_keep_their_phase() {
    let rig = mannequin_rig();
    let duration = |clip| MANNEQUIN.clips[MANNEQUIN.clip_index(clip).unwrap()].duration();
    let run = with(Play::clip("run"), |play| (play.fade, play.keep_phase) = (0.4, true));
    let events = vec![Event::at(0.2, [Action::Play(run), Action::TravelFacing(3.0 * Vec3::Z)])];
    let mut fixture = Fixture::animated(sky(), rig.clone(), 1, |_, spawn| controlled(spawn, "walk"), events);
    let run_time = 0.2 / duration("walk") * duration("run") + 0.2;
    let halfway = |(a, b): (Transform, Transform)| Transform {
        translation: a.translation.midpoint(b.translation),
        rotation: a.rotation.slerp(b.rotation, 0.5),
        ..a
    };
    let blend: Vec<Transform> = sampled(&MANNEQUIN, "walk", 0.4)
        .into_iter()
        .zip(sampled(&MANNEQUIN, "run", run_time))
        .map(halfway)
        .collect();
    let ragdoll = fixture.after(0.4).remove(0);
    assert_in_pose(&ragdoll, &posed(&MANNEQUIN, &rig, &blend), Pose::at(ragdoll.state.owner.as_vec3()));
    // The travel fades in too, so it loses half of the fade's time.
    let ragdoll = fixture.after(0.3).remove(0);
    assert_close(ragdoll.state.owner.z, 3.0 * (0.5 - 0.2), 0.05);
    assert_in_pose(
        &ragdoll,
        &posed(&MANNEQUIN, &rig, &sampled(&MANNEQUIN, "run", (run_time + 0.3) % duration("run"))),
        Pose::at(ragdoll.state.owner.as_vec3()),
    );
}

#[test]
fn an_in_place_clip_travels_and_root_motion_carries_on_through_the_loop() {
    let (mut character, rig) = wriggler();
    let values = [0.0, 0.8, 1.0].map(|z| Vec4::new(0.0, 0.4, z, 0.0)).into();
    let stride = Channel {
        bone: 0,
        property: Property::Translation,
        interpolation: Interpolation::Linear,
        times: vec![0.0, 0.5, 1.0],
        values,
    };
    character.clips.push(Clip::new("stride", vec![stride]));
    let place = |index: usize, spawn: &mut Spawn| {
        controlled(spawn, ["stride", "linear"][index]);
        (spawn.rotation, spawn.scale, spawn.velocity.z) =
            (Quat::from_rotation_y(90f32.to_radians()), 2.0, index as f32);
    };
    let ragdolls = Fixture::build(space(), &[rig], Some(&character), 2, place, |_| {}).after(2.5);
    assert!(
        ragdolls[0].bone("a").position.distance(2.0 * DVec3::new(2.8, 0.4, 0.0)) < 1e-3,
        "{}",
        ragdolls[0].bone("a").position
    );
    assert!(ragdolls[1].state.owner.distance(2.5 * DVec3::Z) < 1e-3);
}

#[test]
fn a_host_can_give_its_own_poses() {
    let rig = Rig::reference();
    let mut fixture =
        Fixture::one(sky(), rig.clone(), |spawn| (spawn.mode, spawn.host_posed) = (Mode::Controlled, true));
    for step in 1..=20 {
        let bow = Pose::new(Vec3::Y * 0.01 * step as f32, Quat::from_rotation_x(0.02 * step as f32));
        let pose: Vec<Pose> = rig.bodies.iter().map(|body| bow * body.rest).collect();
        fixture.world.set_targets(fixture.ids[0], &pose).unwrap();
        let ragdoll = fixture.after(1.0 / 60.0).remove(0);
        assert_in_pose(&ragdoll, &pose, Pose::IDENTITY);
        assert_close(ragdoll.bone("head").spin.x, 1.2, 0.01);
    }
    assert!(
        fixture.world.set_targets(fixture.ids[0], &[]).unwrap_err().to_string().contains("16 finite poses")
    );
}

#[test]
fn marks_on_a_clip_switch_mode_and_start_a_fade() {
    let mark = |time, action| Event::on(Trigger::Mark { clip: "death".into(), time }, [action]);
    let events = vec![
        Event::at(0.5, [Action::Play(with(Play::clip("death"), |play| play.looping = false))]),
        mark(0.2, Mode::Powered.into()),
        mark(0.4, Action::Strength { to: 0.0, over: 0.4, back: None }),
        mark(0.9, Mode::Limp.into()),
    ];
    let mut fixture =
        Fixture::animated(earth(), mannequin_rig(), 1, |_, spawn| controlled(spawn, "idle"), events);
    for (seconds, mode, strength) in [
        (0.65, Mode::Controlled, 1.0),
        (0.15, Mode::Powered, 1.0),
        (0.3, Mode::Powered, 0.5),
        (0.4, Mode::Limp, 0.0),
    ] {
        let state = fixture.after(seconds).remove(0).state;
        assert!(
            state.modes.iter().all(|&each| each == mode) && (state.strength - strength).abs() < 0.05,
            "{mode:?} {}",
            state.strength
        );
    }
}
