//! Health, death, dead rigs and breakables.

use throng::glam::{DVec3, Quat, Vec3};
use throng::rig::{FitOptions, Rig};
use throng::{Action, Event, EventKind, Mode, Shot, Spawn, Trigger, WorldBuilder};

use crate::animation::controlled;
use crate::harness::*;
use crate::kit::{PORTABLE_GPU, assert_close};

/// From in front, at a point of a ragdoll that faces +Z.
fn shot(at: f32, target: DVec3, impulse: f32) -> Shot {
    with(Shot::new(at, target + 2.0 * DVec3::Z, Vec3::NEG_Z), |shot| {
        (shot.damage, shot.impulse) = (10.0, impulse)
    })
}

#[test]
fn head_and_leg_shots_each_kill_on_the_predicted_shot() {
    let rig = with(Rig::reference(), |rig| {
        body_of(rig, "head").damage_multiplier = 4.0;
        body_of(rig, "thigh_l").damage_multiplier = 1.5;
    });
    let place = |index, spawn: &mut Spawn| {
        (spawn.position.x, spawn.mode, spawn.health) = (8.0 * index as f64, Mode::Controlled, Some(100.0));
        spawn.dying_time = 0.0;
    };
    let volley = |builder: &mut WorldBuilder| {
        for round in 1..=7 {
            for target in [DVec3::new(0.0, 1.63, 0.0), DVec3::new(8.095, 0.7, 0.0)] {
                builder.add_shot(shot(0.05 * round as f32, target, 0.0)).unwrap();
            }
        }
        add_events(builder, vec![Event::on(Trigger::Death, [Action::GravityFactor(0.0)])]);
    };
    let mut fixture = Fixture::build(earth(), &[rig], None, 2, place, volley);
    let ragdolls = fixture.after(1.0);
    assert!(
        ragdolls.iter().all(|ragdoll| ragdoll.state.modes[0] == Mode::Limp && ragdoll.top_speed() < 1e-3)
    );
    assert_eq!(ragdolls[1].state.health, Some(-5.0));
    let log = fixture.world.log().unwrap();
    let deaths: Vec<_> = log
        .iter()
        .filter(|entry| entry.kind == EventKind::Died)
        .map(|entry| (entry.ragdoll.index(), entry.step))
        .collect();
    assert_eq!(deaths, [(0, 3 * 3), (1, 7 * 3)]);
    assert_eq!(
        [log[0].kind, log[1].kind],
        [EventKind::Shot { shot: 0, body: 3 }, EventKind::Shot { shot: 1, body: 10 }]
    );
    assert_eq!(fixture.world.figures().unwrap().dead, 2);
}

#[test]
fn the_swap_to_a_dead_rig_moves_no_bone_and_keeps_momentum() {
    let living = undamped(mannequin_rig());
    let without = ["hand_l", "hand_r", "foot_l", "foot_r", "spine"].map(String::from).into();
    let dead = undamped(
        Rig::fit(
            &MANNEQUIN,
            &with(FitOptions::default(), |options| {
                (options.exclude, options.total_mass) = (without, Some(50.0))
            }),
        )
        .unwrap(),
    );
    assert!(dead.bodies.len() < living.bodies.len());
    // Steps are so short that the one in which it dies moves nothing far.
    let mut builder =
        WorldBuilder::new(with(space(), |space| (space.step_hz, space.sleep) = (10_000.0, true)));
    let rigs = [&living, &dead].map(|rig| builder.add_animated_rig(rig.clone(), &MANNEQUIN).unwrap());
    builder.set_dead_rig(rigs[0], rigs[1]).unwrap();
    assert!(
        builder
            .set_dead_rig(rigs[1], rigs[0])
            .unwrap_err()
            .to_string()
            .contains("dead rig: no bone with a body named")
    );
    let spawn = with(Spawn::new(rigs[0], DVec3::ZERO), |spawn| {
        (spawn.health, spawn.scale, spawn.rotation) = (Some(1.0), 1.2, Quat::from_rotation_y(1.0));
        (spawn.velocity, spawn.spin) = (Vec3::X, 2.0 * Vec3::Z);
    });
    let id = builder.spawn(spawn).unwrap();
    add_events(
        &mut builder,
        vec![
            Event::at(0.0, [Action::Damage(2.0)]),
            Event::at(0.01, [Action::ImpulseOn(Vec3::Y * living.mass(), "head".into())]),
        ],
    );
    let mut world = builder.build(&PORTABLE_GPU).unwrap();
    let mut after = |steps, rig: &Rig| {
        (0..steps).for_each(|_| world.step().unwrap());
        Ragdoll { state: world.state(id).unwrap(), rig: rig.clone(), scale: 1.2 }
    };
    let (before, swapped) = (after(1, &living), after(1, &dead));
    assert_eq!(swapped.state.bodies.len(), dead.bodies.len());
    for body in &dead.bodies {
        assert!(
            swapped.bone(&body.bone).position.distance(before.bone(&body.bone).position) < 1e-3,
            "{}",
            body.bone
        );
    }
    assert!(swapped.velocity().distance(before.velocity()) < 0.02 * before.velocity().length());
    // It still weighs what it did, and events still reach it.
    assert_close(after(200, &dead).velocity().y, 1.0 / 1.2f32.powi(3), 0.02);
}

#[test]
fn a_living_character_sways_under_a_shot_and_a_dying_one_is_thrown_by_it() {
    let place = |index, spawn: &mut Spawn| {
        controlled(spawn, "idle");
        (spawn.position.x, spawn.health) = (8.0 * index as f64, Some([100.0, 5.0, 100.0][index]));
    };
    let fire = |builder: &mut WorldBuilder| {
        [0.0, 8.0]
            .into_iter()
            .for_each(|x| _ = builder.add_shot(shot(0.1, DVec3::new(x, 1.35, 0.0), 40.0)).unwrap())
    };
    let mut fixture = Fixture::build(space(), &[undamped(mannequin_rig())], Some(&MANNEQUIN), 3, place, fire);
    let lean =
        |ragdolls: &[Ragdoll]| (ragdolls[2].bone("head").position - ragdolls[0].bone("head").position).z;
    let film = fixture.film(0.6);
    assert!(
        film.iter().any(|ragdolls| lean(ragdolls) > 0.05)
            && film.iter().all(|ragdolls| ragdolls[0].state.modes[0] == Mode::Controlled)
    );
    assert_close(film[35][1].momentum().z, -40.0, 0.05);
    let ragdolls = fixture.after(0.7);
    assert!(
        lean(&ragdolls).abs() < 1e-3 && ragdolls[0].state.modes.iter().all(|&mode| mode == Mode::Controlled)
    );
}

#[test]
fn blasts_and_impacts_do_damage_by_the_bodys_multiplier() {
    let rig = undamped(Rig::new(
        vec![with(ball("ball", Vec3::ZERO, 0.1, 2.0), |body| body.damage_multiplier = 3.0)],
        vec![],
    ));
    let place = |index, spawn: &mut Spawn| {
        (spawn.position, spawn.health) =
            (DVec3::new(8.0 * index as f64, [0.1, 2.1][index], 0.0), Some(100.0));
        (spawn.impact_damage, spawn.impact_threshold) = (2.0, 5.0);
    };
    let blast = Action::BlastDamage { position: DVec3::new(1.0, 0.1, 0.0), radius: 4.0, damage: 20.0 };
    let ragdolls = Fixture::scripted(earth(), &[rig], 2, place, vec![Event::at(0.1, [blast])]).after(1.5);
    assert_close(ragdolls[0].state.health.unwrap(), 100.0 - 3.0 * 20.0 * 0.75, 1e-4);
    assert_close(100.0 - ragdolls[1].state.health.unwrap(), 3.0 * 2.0 * (2.0 * (4.0 * G).sqrt() - 5.0), 0.05);
}

#[test]
fn a_breakable_holds_until_it_shatters_and_then_each_piece_flies_outward() {
    let pieces = (0..6).map(|index| {
        ball(&format!("piece{index}"), Vec3::Y + 0.6 * noise3(index).normalize(), 0.05, 1.0 + index as f32)
    });
    let rig = undamped(Rig::new(pieces.collect(), vec![]));
    let turned = Quat::from_rotation_z(0.7);
    let place =
        |_, spawn: &mut Spawn| (spawn.mode, spawn.rotation, spawn.scale) = (Mode::Controlled, turned, 2.0);
    let events = vec![Event::at(1.0, [Action::Shatter { centre: Vec3::Y, speed: 5.0, spin: 3.0 * Vec3::X }])];
    let mut fixture = Fixture::scripted(sky(), std::slice::from_ref(&rig), 1, place, events);
    assert!(fixture.peak(1.0, Ragdoll::top_speed) < 1e-3);
    for (piece, definition) in fixture.after(0.1)[0].state.bodies.iter().zip(&rig.bodies) {
        let outward = turned * (definition.rest.position - Vec3::Y).normalize();
        assert!(
            piece.velocity.distance(5.0 * outward - 0.1 * G * Vec3::Y) < 0.01
                && piece.spin.distance(3.0 * Vec3::X) < 0.01
        );
    }
}
