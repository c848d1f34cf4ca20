//! Far more shots, events and props than a scene usually has.

use throng::glam::{DVec3, Vec3, dvec3};
use throng::rig::Rig;
use throng::{Action, Bodies, ErrorKind, Event, EventKind, Shot, Trigger};

use crate::harness::*;
use crate::kit::assert_close;
use crate::props::{prop, sphere};

const MANY: usize = 10_000;

fn chest_shot(at: f32) -> Shot {
    Shot::new(at, dvec3(0.0, 1.3, -5.0), Vec3::Z)
}

#[test]
fn every_shot_of_one_step_does_its_damage_and_gives_its_impulse() {
    let alive = |_, spawn: &mut throng::Spawn| spawn.health = Some(MANY as f32 - 0.5);
    let mut fixture = Fixture::build(space(), &[undamped(Rig::reference())], None, 1, alive, |builder| {
        let shot = with(chest_shot(0.02), |shot| (shot.impulse, shot.damage) = (0.005, 1.0));
        (0..MANY).for_each(|_| drop(builder.add_shot(shot.clone())));
        // It comes after the last slice of shots, and in the same step.
        let on_death = Event::at(0.0, [Action::Push(Vec3::X, Bodies::All)]);
        builder.add_event(with(on_death, |event| event.trigger = Trigger::Death)).unwrap();
    });
    let ragdoll = fixture.after(2.0 / 60.0).remove(0);
    assert_close(ragdoll.momentum().z, 50.0, 0.01);
    assert_close(ragdoll.velocity().x, 1.0, 0.01);
    assert_eq!(ragdoll.state.health, Some(-0.5));
    let log = fixture.world.log().unwrap();
    assert_eq!(log.iter().filter(|entry| matches!(entry.kind, EventKind::Shot { .. })).count(), MANY);
}

#[test]
fn every_event_of_one_step_acts_once_and_in_order() {
    let push = |way: Vec3| Event::at(0.02, [Action::Push(way, Bodies::All)]);
    let stop = Event::at(0.02, [Action::SetVelocity(Vec3::ZERO, Bodies::All)]);
    let events = [vec![push(Vec3::X * 1e-3); 500], vec![stop], vec![push(Vec3::Z * 1e-4); MANY]].concat();
    let mut fixture = Fixture::scripted(space(), &[undamped(Rig::reference())], 9, apart, events);
    for ragdoll in fixture.after(0.1) {
        assert!(ragdoll.velocity().distance(Vec3::Z) < 0.01, "{}", ragdoll.velocity());
    }
}

/// One event is never cut into slices.
#[test]
fn work_that_a_driver_cuts_short_is_an_error() {
    let event = Event::at(0.0, vec![Action::Push(Vec3::Z * 1e-4, Bodies::All); MANY]);
    let mut fixture = Fixture::scripted(space(), &[undamped(Rig::reference())], 1, apart, vec![event]);
    match fixture.world.run(0.1) {
        Ok(_) => assert_close(fixture.now()[0].velocity().z, 1.0, 0.01),
        Err(error) => {
            assert!(error.kind() == ErrorKind::Gpu && error.to_string().contains("cut a loop short"))
        }
    }
}

#[test]
fn ten_thousand_props_may_each_be_of_a_kind_of_their_own() {
    let radius = |index: usize| 0.1 + 1e-5 * index as f32;
    let rigs: Vec<Rig> = (0..MANY).map(|index| prop(sphere(radius(index)))).collect();
    let mut fixture = Fixture::new(earth(), &rigs, MANY, |index, spawn| {
        spawn.position = DVec3::new((index % 100) as f64, 0.21, (index / 100) as f64);
    });
    for (index, ragdoll) in fixture.after(0.3).iter().enumerate() {
        assert!((ragdoll.centre().y as f32 - radius(index)).abs() < 0.002, "{index}: {}", ragdoll.centre());
    }
}
