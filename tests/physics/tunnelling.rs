//! What counts as having got to the wrong side of something solid, and what does not.

use throng::geometry::{Pose, Shape};
use throng::glam::{DVec3, Vec3, dvec3, vec3};
use throng::level::{Heightfield, Hills, LevelPiece};
use throng::rig::Rig;
use throng::{Mode, Spawn, WorldBuilder};

use crate::harness::*;
use crate::kit::PORTABLE_GPU;
use crate::props::*;

fn tunnelled(fixture: &mut Fixture, seconds: f32) -> Vec<usize> {
    let figures = fixture.world.run(seconds).unwrap();
    let outcomes = fixture.world.outcomes().unwrap();
    let flagged: Vec<usize> = (0..outcomes.len()).filter(|&index| outcomes[index].flags.tunnelled).collect();
    assert_eq!(figures.tunnelled, flagged.len() as u64);
    flagged
}

/// Nothing stops one who follows its clip exactly at a thing that comes from its side.
#[test]
fn a_kinematic_prop_that_goes_through_someone_counts_and_one_that_brushes_a_limb_does_not() {
    for shape in [cuboid(0.01, 1.0, 0.5), cuboid(1.0, 1.0, 0.5), Shape::Sphere { radius: 0.5 }] {
        let mut builder = WorldBuilder::new(space());
        let person = builder.add_rig(Rig::reference()).unwrap();
        let path = [(0.0, Pose::IDENTITY), (1.5, Pose::at(Vec3::X * 6.0))];
        let mover = builder.add_moving_rig(prop(shape.clone()), &path).unwrap();
        for place in [DVec3::ZERO, dvec3(0.0, 0.0, 10.0)] {
            builder
                .spawn(with(Spawn::new(person, place), |spawn| {
                    (spawn.mode, spawn.exact) = (Mode::Controlled, true)
                }))
                .unwrap();
        }
        let top = f64::from(shape.support(Vec3::Y).y);
        // The second only reaches the shins.
        for place in [dvec3(-3.0, 1.0, 0.0), dvec3(-3.0, 0.4 - top, 10.0)] {
            builder.spawn(Spawn::new(mover, place)).unwrap();
        }
        let mut world = builder.build(&PORTABLE_GPU).unwrap();
        assert_eq!(world.run(1.5).unwrap().tunnelled, 1, "{shape:?}");
        let outcomes = world.outcomes().unwrap();
        assert!(
            outcomes[0].flags.tunnelled && outcomes[1].worst.iter().any(|worst| worst.value > 20.0),
            "{shape:?}"
        );
    }
}

#[test]
fn a_controlled_limb_may_dip_into_the_level_but_its_root_may_not_cross() {
    let wall = with(LevelPiece::cuboid(vec3(0.2, 3.0, 40.0)).unwrap(), |piece| piece.position.y = 1.5);
    let kerb = with(LevelPiece::cuboid(vec3(0.2, 0.4, 4.0)).unwrap(), |piece| {
        piece.position = dvec3(0.0, 0.2, 30.0)
    });
    let mut fixture =
        Fixture::within(on(space(), vec![wall, kerb]), &[Rig::reference()], 2, |index, spawn| {
            (spawn.mode, spawn.exact, spawn.position) =
                (Mode::Controlled, true, dvec3(-2.0, 0.0, 30.0 * index as f64));
            // At so slight an angle, nothing blocks it.
            spawn.velocity = vec3(1.5, 0.0, [6.0, 0.0][index]);
        });
    assert_eq!(tunnelled(&mut fixture, 2.5), [0]);
    assert!(fixture.now().iter().all(|ragdoll| ragdoll.centre().x > 1.0));
}

#[test]
fn one_who_ends_inside_a_solid_or_under_terrain_counts() {
    let block = with(LevelPiece::cuboid(Vec3::splat(8.0)).unwrap(), |piece| piece.position.y = 4.0);
    let roof = with(LevelPiece::cuboid(vec3(8.0, 0.5, 8.0)).unwrap(), |piece| {
        piece.position = dvec3(20.0, 4.0, 0.0)
    });
    let mut hills =
        LevelPiece::heightfield(&Heightfield::hills(&Hills::default()).unwrap(), vec3(16.0, 1.0, 16.0))
            .unwrap();
    hills.position = dvec3(40.0, 6.0, 0.0);
    let rigs = [vec![Rig::reference(); 5], vec![pinned(prop(cuboid(4.0, 4.0, 4.0)))]].concat();
    let places = [[0.0, 3.0], [20.0, 1.0], [40.0, 1.0], [40.0, 8.0], [60.0, 1.0], [60.0, 2.0]];
    let mut fixture = Fixture::within(on(space(), vec![block, roof, hills]), &rigs, 6, |index, spawn| {
        spawn.position = dvec3(places[index][0], places[index][1], 0.0);
    });
    assert_eq!(tunnelled(&mut fixture, 1.0 / 60.0), [0, 2, 4]);
}

#[test]
fn one_who_starts_in_the_ground_and_comes_up_does_not_count() {
    let mut fixture = Fixture::one(earth(), Rig::reference(), |spawn| spawn.position.y = -1.2);
    assert_eq!(fixture.world.figures().unwrap().tunnelled, 1);
    assert_eq!(tunnelled(&mut fixture, 3.0), [0_usize; 0]);
}
