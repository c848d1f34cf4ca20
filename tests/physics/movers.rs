//! Paths, trials, timed spawns, and controlled characters on a level.

use throng::geometry::{Pose, Shape};
use throng::glam::{DVec3, Quat, Vec3};
use throng::level::{Level, LevelPiece};
use throng::rig::{Body, Collider, Rig};
use throng::{Event, Mode, Play, Spawn, Trigger, World, WorldBuilder};

use crate::animation::{angle_between, controlled};
use crate::harness::*;
use crate::kit::{PORTABLE_GPU, assert_close};
use crate::modes::chains;

fn slab(half_extents: Vec3) -> Rig {
    Rig::new(
        vec![Body::new(
            "slab",
            Pose::IDENTITY,
            Collider::new(Shape::Box { half_extents }, Pose::IDENTITY),
            1.0,
        )],
        vec![],
    )
}

/// A mover at the origin, which is ragdoll 0, and a mannequin.
fn with_mover(
    mut builder: WorldBuilder,
    mover: Rig,
    keys: &[(f32, Pose)],
    place: impl FnOnce(&mut Spawn),
    events: Vec<Event>,
) -> World {
    let mover = builder.add_moving_rig(mover, keys).unwrap();
    builder.spawn(with(Spawn::new(mover, DVec3::ZERO), |spawn| spawn.play.looping = false)).unwrap();
    let rig = builder.add_animated_rig(mannequin_rig(), &MANNEQUIN).unwrap();
    builder.spawn(with(Spawn::new(rig, DVec3::ZERO), place)).unwrap();
    add_events(&mut builder, events);
    builder.build(&PORTABLE_GPU).unwrap()
}

fn drowsy() -> WorldBuilder {
    WorldBuilder::new(with(earth(), |earth| earth.sleep = true))
}

#[test]
fn a_vehicle_keeps_to_its_path_and_runs_a_standing_character_down() {
    let keys = [
        (0.0, Pose::at(Vec3::new(-4.0, 0.8, 0.0))),
        (2.0, Pose::new(Vec3::new(12.0, 0.8, 0.0), Quat::from_rotation_y(0.4))),
    ];
    let events = vec![Event::on(Trigger::Hit(30.0), [Mode::Limp.into()])];
    let mut world = with_mover(
        drowsy(),
        slab(Vec3::new(1.0, 0.7, 1.5)),
        &keys,
        |spawn| controlled(spawn, "idle"),
        events,
    );
    world.run(1.0).unwrap();
    let states = world.states().unwrap();
    let vehicle = states[0].bodies[0];
    assert!(
        vehicle.position.distance(DVec3::new(4.0, 0.8, 0.0)) < 1e-3
            && angle_between(vehicle.rotation, Quat::from_rotation_y(0.2)) < 1e-3
    );
    assert!(
        states[1].modes[0] == Mode::Limp && states[1].bodies[0].position.x > 4.0,
        "{:?}",
        states[1].bodies[0]
    );
    assert!(
        drowsy()
            .add_moving_rig(slab(Vec3::ONE), &[keys[1], keys[0]])
            .unwrap_err()
            .to_string()
            .contains("times that rise")
    );
}

#[test]
fn a_trapdoor_wakes_and_drops_a_sleeper() {
    let shut = Pose::at(3.0 * Vec3::Y);
    let open = Pose::new(Vec3::new(2.0, 1.0, 0.0), Quat::from_rotation_z(1.5));
    let place = |spawn: &mut Spawn| {
        spawn.position = DVec3::new(0.0, 3.15, 0.9);
        lie_down(spawn);
    };
    let mut world =
        with_mover(drowsy(), slab(Vec3::new(2.0, 0.1, 2.0)), &[(4.0, shut), (4.3, open)], place, vec![]);
    world.run(3.9).unwrap();
    let sleeper = world.states().unwrap().remove(1);
    assert!(sleeper.asleep && sleeper.bodies.iter().all(|body| body.position.y > 3.0));
    world.run(2.0).unwrap();
    assert!(world.states().unwrap()[1].bodies.iter().all(|body| body.position.y < 0.8));
}

#[test]
fn isolated_trials_meet_the_ground_and_themselves_and_nobody_else() {
    let fall = |count, isolated| {
        let mut fixture =
            Fixture::new(earth(), &[Rig::reference(), chain(40, 0.05, 0.02)], count, |index, spawn| {
                (spawn.isolated, spawn.velocity, spawn.position.y) = (isolated || index == 2, Vec3::Z, 0.05);
            });
        let figures = fixture.world.run(1.5).unwrap();
        (fixture.now(), figures)
    };
    let (trials, figures) = fall(64, true);
    assert!(
        trials.chunks(2).all(|pair| pair[0].state == trials[0].state && pair[1].state == trials[1].state)
    );
    assert!(figures.overlap_mm.end_p99 < 10.0 && overlaps(&trials[..1]).iter().all(|&depth| depth < 0.01));
    // Among others that are not isolated, it still falls as it would alone.
    let (mixed, _) = fall(4, false);
    assert!(mixed[2].state == trials[0].state && mixed[0].state != trials[0].state);
}

#[test]
fn each_ragdoll_can_appear_at_its_own_time() {
    let rig = undamped(Rig::new(vec![ball("ball", Vec3::ZERO, 0.1, 1.0)], vec![]));
    let ragdolls =
        Fixture::new(sky(), &[rig], 4, |index, spawn| spawn.appears_at = Some(0.4 * index as f32)).after(1.0);
    (0..3)
        .for_each(|index| assert_close(ragdolls[index].velocity().y, -G * (1.0 - 0.4 * index as f32), 1e-3));
    assert!(ragdolls[3].state.bodies.is_empty());
}

/// A walker, and a block of this height from z = 1 to z = 5.
fn walk_toward_block(height: f32, exact: bool, events: Vec<Event>) -> Fixture {
    let block =
        with(LevelPiece::cuboid(Vec3::new(4.0, 2.0 * height, 4.0)).unwrap(), |piece| piece.position.z = 3.0);
    let level = Level::new(vec![block]).unwrap();
    let place = |_, spawn: &mut Spawn| {
        (spawn.mode, spawn.play, spawn.velocity.z, spawn.exact) =
            (Mode::Controlled, Play::clip("walk"), 1.3, exact)
    };
    Fixture::build(earth(), &[mannequin_rig()], Some(&MANNEQUIN), 1, place, |builder| {
        builder.add_level(level);
        add_events(builder, events);
    })
}

#[test]
fn a_controlled_character_steps_up_and_down_and_is_stopped_by_a_wall() {
    for exact in [false, true] {
        let mut fixture = walk_toward_block(0.3, exact, vec![]);
        assert!(fixture.after(2.0)[0].state.owner.distance(DVec3::new(0.0, 0.3, 2.6)) < 0.01);
        assert!(fixture.after(3.0)[0].state.owner.distance(DVec3::new(0.0, 0.0, 6.5)) < 0.01);
        assert!(walk_toward_block(3.0, exact, vec![]).after(2.0)[0].state.owner.z < 1.0);
    }
}

#[test]
fn simulated_legs_land_on_a_step() {
    let legs = || vec![Event::at(0.0, [chains(Mode::Powered, &["thigh_l", "thigh_r"])])];
    let (stepping, flat) =
        (walk_toward_block(0.15, true, legs()).film(2.5), walk_toward_block(1e-3, true, legs()).film(2.5));
    let rig = mannequin_rig();
    let mut planted_on_step = 0;
    for ragdolls in &stepping {
        for foot in ["foot_l", "foot_r"].map(|bone| rig.body_index(bone).unwrap()) {
            let (ends, radius) = ragdolls[0].capsules()[foot];
            let clearance = |end: DVec3| end.y - radius - if end.z > 1.0 { 0.15 } else { 0.0 };
            let lowest = clearance(ends[0]).min(clearance(ends[1]));
            assert!(lowest > -0.02, "a foot is {lowest} m under the surface");
            if ragdolls[0].state.bodies[foot].velocity.length() < 0.1 && ends.iter().all(|end| end.z > 1.0) {
                assert!(lowest < 0.02);
                planted_on_step += 1;
            }
        }
    }
    assert!(planted_on_step > 20);
    let extra_bend = |(a, b): (&Vec<Ragdoll>, &Vec<Ragdoll>)| {
        ["shin_l", "shin_r"].map(|knee| a[0].angles(knee).0.abs() - b[0].angles(knee).0.abs())
    };
    assert!(stepping.iter().zip(&flat).flat_map(extra_bend).any(|bend| bend > 0.25));
    assert!(stepping[149][0].state.owner.z > 3.2);
}

#[test]
fn a_slow_belt_takes_its_sleeper_along() {
    let start = Pose::at(0.25 * Vec3::Y);
    let keys = [(0.0, start), (4.0, start), (9.0, Pose::at(Vec3::new(0.02, 0.25, 0.0)))];
    let place = |spawn: &mut Spawn| {
        spawn.position.y = 0.5;
        lie_down(spawn);
    };
    let mut world = with_mover(drowsy(), slab(Vec3::new(4.0, 0.2, 4.0)), &keys, place, Vec::new());
    world.run(3.9).unwrap();
    let before = world.states().unwrap().remove(1);
    world.run(5.2).unwrap();
    let carried = world.states().unwrap()[1].bodies[0].position.x - before.bodies[0].position.x;
    assert!(before.asleep && (carried - 0.02).abs() < 0.001, "{carried} m");
}
