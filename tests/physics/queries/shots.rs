//! Shots, which are cast inside a step.

use throng::glam::{DVec3, Vec3};
use throng::rig::Rig;
use throng::{Query, Shot, Spawn, Target, WorldBuilder, WorldSettings};

use crate::harness::{earth, noise, noise3, with};
use crate::kit::PORTABLE_GPU;

/// Falling into a heap, whose contacts outgrow small pools.
fn heap(settings: WorldSettings) -> WorldBuilder {
    let mut builder = WorldBuilder::new(settings);
    let rig = builder.add_rig(Rig::reference()).unwrap();
    for index in 0..12 {
        builder.spawn(Spawn::new(rig, (noise3(index) * 0.6 + Vec3::Y).as_dvec3())).unwrap();
    }
    builder
}

#[test]
fn shots_hit_what_a_query_finds_before_their_step_even_when_steps_stall() {
    let shot = |index: usize| {
        let origin = (noise3(index + 100) * 4.0).as_dvec3().with_y(2.0);
        let aim = (noise3(index + 9000) * 0.8 + Vec3::Y) - origin.as_vec3();
        with(Shot::new(0.2 + 0.2 * noise(index), origin, aim), |shot| shot.radius = 0.05 * (index % 2) as f32)
    };
    let shots: Vec<Shot> = (0..1500).map(shot).collect();
    let mut armed = heap(with(earth(), |settings| settings.initial_contacts_per_body = 0.01));
    for (number, shot) in shots.iter().enumerate() {
        assert_eq!(armed.add_shot(shot.clone()).unwrap(), number);
    }
    let (mut armed, mut watched) =
        (armed.build(&PORTABLE_GPU).unwrap(), heap(earth()).build(&PORTABLE_GPU).unwrap());
    assert_eq!(armed.shot_results().unwrap(), []);
    let mut expected = Vec::new();
    for step in 0..21 {
        let due: Vec<usize> =
            (0..shots.len()).filter(|&number| earth().steps_in(shots[number].at) == step).collect();
        let query = |&number: &usize| {
            Query::sweep(shots[number].origin, shots[number].direction, 1e9, shots[number].radius)
        };
        let hits = watched.query(&due.iter().map(query).collect::<Vec<Query>>()).unwrap();
        expected.extend(due.into_iter().zip(hits).map(|(number, mut hits)| (number, step, hits.pop())));
        watched.step().unwrap();
        armed.step().unwrap();
    }
    let results = armed.shot_results().unwrap();
    let struck = results.iter().filter(|result| result.hit.as_ref().is_some_and(|hit| hit.body().is_some()));
    assert!(struck.count() > 500 && results.len() < shots.len());
    assert!(results.into_iter().map(|result| (result.shot, result.step, result.hit)).eq(expected));
}

#[test]
fn a_shot_passes_through_its_shooter_and_a_bad_one_is_refused() {
    let mut builder = WorldBuilder::new(earth());
    let rig = builder.add_rig(Rig::reference()).unwrap();
    let [shooter, victim] = [0.0, 5.0].map(|z| builder.spawn(Spawn::new(rig, DVec3::Z * z)).unwrap());
    for direction in [Vec3::Z, Vec3::NEG_Y, Vec3::NEG_Z] {
        builder
            .add_shot(with(Shot::new(0.0, DVec3::Y * 1.36, direction), |shot| shot.shooter = Some(shooter)))
            .unwrap();
    }
    let message = builder.add_shot(Shot::new(-1.0, DVec3::ZERO, Vec3::X)).unwrap_err().to_string();
    assert!(message.contains("shot 3") && message.contains("at is -1"), "{message}");
    let mut world = builder.build(&PORTABLE_GPU).unwrap();
    world.step().unwrap();
    let hits: Vec<_> = world.shot_results().unwrap().into_iter().map(|result| result.hit).collect();
    let struck = hits[0].as_ref().unwrap().body().unwrap();
    assert_eq!((struck.ragdoll, &*struck.bone), (victim, "chest"));
    assert_eq!((&hits[1].as_ref().unwrap().target, &hits[2]), (&Target::Ground, &None));
}
