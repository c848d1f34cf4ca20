//! Rays, sweeps, overlaps and shots.

mod against_parry;
mod shots;

use std::f32::consts::FRAC_1_SQRT_2;

use throng::geometry::{CollisionFilter, Pose, Shape};
use throng::glam::{DVec3, Quat, Vec3};
use throng::level::{Level, LevelPiece};
use throng::rig::{Collider, Preset, Rig};
use throng::{Action, ColliderSet, Event, Hit, Mode, Query, Spawn, Target, World, WorldBuilder};

use crate::harness::{Fixture, ball, earth, lie_down, noise3, space, with};
use crate::kit::{PORTABLE_GPU, portable_gpu_with};

fn first(world: &mut World, query: Query) -> Option<Hit> {
    world.query(&[query]).unwrap().remove(0).into_iter().next()
}

fn down_at(x: f64, z: f64) -> Query {
    Query::ray(DVec3::new(x, 5.0, z), Vec3::NEG_Y, f32::INFINITY)
}

fn sphere(radius: f32) -> Collider {
    Collider::new(Shape::Sphere { radius }, Pose::IDENTITY)
}

fn lone_ball(radius: f32) -> Rig {
    Rig::new(vec![ball("ball", Vec3::ZERO, radius, 1.0)], Vec::new())
}

/// Tumbling humanoids of several sizes, scattered in no order.
fn tumbling(count: usize) -> Fixture {
    Fixture::new(earth(), &[Rig::reference()], count, |index, spawn| {
        spawn.position = (noise3(index) * Vec3::new(6.0, 0.5, 6.0) + Vec3::Y * 0.6).as_dvec3();
        (spawn.velocity, spawn.spin) = (3.0 * noise3(index + 500), 2.0 * noise3(index + 900));
        spawn.scale = 1.0 + 0.3 * noise3(index + 70).x;
    })
}

#[test]
fn a_hit_has_its_bone_point_normal_and_distance_far_from_the_origin() {
    let place = DVec3::new(50_000.0, 2.0, -30_000.0);
    let mut fixture =
        Fixture::one(earth(), lone_ball(0.25), |spawn| (spawn.position, spawn.scale) = (place, 2.0));
    let start = place + DVec3::new(-10.0, 0.3, 0.0);
    let hit = first(&mut fixture.world, Query::ray(start, Vec3::X * 7.0, 20.0)).unwrap();
    let body = hit.body().unwrap();
    assert_eq!((body.ragdoll, body.body, &*body.bone), (fixture.ids[0], 0, "ball"));
    assert!(
        (hit.distance - 9.6).abs() < 1e-4 && hit.point.distance(start + DVec3::X * 9.6) < 1e-4,
        "{hit:?}"
    );
    assert!(hit.normal.distance(Vec3::new(-0.8, 0.6, 0.0)) < 1e-3, "{hit:?}");

    assert_eq!(first(&mut fixture.world, Query::ray(start, Vec3::X, 9.5)), None);
    assert_eq!(first(&mut fixture.world, Query::ray(start, Vec3::NEG_X, 20.0)), None);
    let from_afar = first(&mut fixture.world, Query::ray(place - DVec3::X * 1900.0, Vec3::X, f32::INFINITY));
    assert!((from_afar.unwrap().distance - 1899.5).abs() < 1e-3);
    let inside = Query::ray(place, Vec3::NEG_Y, 20.0);
    let hit = first(&mut fixture.world, inside.clone()).unwrap();
    assert_eq!((hit.distance, hit.point, hit.normal), (0.0, place, Vec3::Y));
    let hit = first(&mut fixture.world, with(inside, |query| query.ignore = Some(fixture.ids[0]))).unwrap();
    assert_eq!((hit.target, hit.distance, hit.normal), (Target::Ground, 2.0, Vec3::Y));
}

#[test]
fn a_query_chooses_a_set_and_a_rig_without_one_falls_back() {
    let two_balls =
        Rig::new(vec![ball("a", Vec3::ZERO, 0.1, 1.0), ball("b", Vec3::Z * 3.0, 0.1, 1.0)], Vec::new());
    let mut dressed = two_balls.clone();
    // Far outside the simulation's collider, and outside any box round it.
    dressed.bodies[0].hit_colliders = vec![with(sphere(0.5), |collider| collider.pose.position.y = 2.0)];
    dressed.bodies[0].cloth_colliders = vec![sphere(0.3)];
    let mut fixture =
        Fixture::new(space(), &[dressed, two_balls], 2, |index, spawn| spawn.position.x = 4.0 * index as f64);
    let mut top = |set: ColliderSet, x: f64, z: f64| {
        let hit = first(&mut fixture.world, with(down_at(x, z), |query| query.set = set));
        hit.map(|hit| (hit.point.y * 1000.0).round() as i32)
    };
    for (set, millimetres) in
        [(ColliderSet::Simulation, 100), (ColliderSet::Hit, 2500), (ColliderSet::Cloth, 300)]
    {
        assert_eq!(top(set, 0.0, 0.0), Some(millimetres));
        assert_eq!(top(set, 0.0, 3.0), (set == ColliderSet::Simulation).then_some(100));
        assert_eq!([top(set, 4.0, 0.0), top(set, 4.0, 3.0)], [Some(100); 2]);
    }
}

#[test]
fn a_preset_brings_its_own_hit_colliders() {
    let mut rig = lone_ball(0.1);
    let shielded = with(rig.clone(), |rig| rig.bodies[0].hit_colliders = vec![sphere(1.0)]);
    rig.presets.push(Preset::between("shielded", &rig, &shielded));
    let mut fixture = Fixture::new(space(), &[rig], 2, |index, spawn| {
        spawn.position.x = 4.0 * index as f64;
        spawn.preset = (index == 1).then(|| "shielded".into());
    });
    let distances = [0.0, 4.0].map(|x| first(&mut fixture.world, down_at(x, 0.0)).unwrap().distance);
    assert!((distances[0] - 4.9).abs() < 1e-4 && (distances[1] - 4.0).abs() < 1e-4, "{distances:?}");
}

#[test]
fn layers_choose_among_colliders_and_the_ground() {
    const ARMOUR: u32 = 1 << 8;
    let mut rig = lone_ball(0.1);
    let armour = with(sphere(0.5), |collider| collider.filter = CollisionFilter::new(ARMOUR, 0));
    rig.bodies[0].hit_colliders = vec![sphere(0.2), armour];
    let mut fixture = Fixture::one(earth(), rig, |spawn| spawn.position.y = 1.0);
    let mut reach = |layers: u32| {
        let hit = first(&mut fixture.world, with(down_at(0.0, 0.0), |query| query.layers = layers));
        hit.map(|hit| (hit.distance * 10.0).round() as i32)
    };
    let masks = [u32::MAX, !ARMOUR, CollisionFilter::LEVEL_LAYER, CollisionFilter::PROP_LAYER];
    assert_eq!(masks.map(&mut reach), [Some(35), Some(38), Some(50), None]);
}

#[test]
fn sleeping_controlled_and_unsimulated_bodies_are_hit_and_absent_ones_are_not() {
    let mut builder = WorldBuilder::new(with(earth(), |settings| settings.sleep = true));
    let carried = with(Rig::reference(), |rig| {
        let head = rig.body_index("head").unwrap();
        rig.bodies[head].simulate = false;
    });
    let rigs = [Rig::reference(), carried].map(|rig| builder.add_rig(rig).unwrap());
    let mut add = |rig: usize, x: f64, change: fn(&mut Spawn)| {
        builder.spawn(with(Spawn::new(rigs[rig], DVec3::X * x), change)).unwrap()
    };
    let sleeper = add(0, 0.0, lie_down);
    let standing = add(1, 4.0, |spawn| spawn.mode = Mode::Controlled);
    add(0, 8.0, |spawn| spawn.waiting = true);
    let removed = add(0, 12.0, lie_down);
    let mut removal = Event::at(0.5, vec![Action::Remove]);
    removal.selection.ragdolls = Some(vec![removed]);
    builder.add_event(removal).unwrap();
    let mut world = builder.build(&PORTABLE_GPU).unwrap();
    let all = |world: &mut World| {
        let everything = Query::overlap(Shape::Sphere { radius: 20.0 }, DVec3::ZERO, Quat::IDENTITY);
        let hits = world.query(&[everything]).unwrap().remove(0);
        hits.iter().filter_map(Hit::body).map(|body| (body.ragdoll, body.body)).collect::<Vec<_>>()
    };
    let whole = |id| (0..16).map(move |body| (id, body));
    assert!(all(&mut world).into_iter().eq([sleeper, standing, removed].into_iter().flat_map(whole)));
    world.run(5.0).unwrap();
    assert!(world.state(sleeper).unwrap().asleep);
    assert!(all(&mut world).into_iter().eq([sleeper, standing].into_iter().flat_map(whole)));
    assert_eq!(&*first(&mut world, down_at(4.0, 0.0)).unwrap().body().unwrap().bone, "head");
    assert_eq!(world.cloth_shapes().unwrap().len(), 32);
}

#[test]
fn the_level_hides_what_is_behind_it_and_names_its_piece() {
    let mut builder = WorldBuilder::new(earth());
    let slab = |height: f64| {
        with(LevelPiece::cuboid(Vec3::new(2.0, 0.2, 2.0)).unwrap(), |piece| piece.position.y = height)
    };
    let level = Level::new(vec![slab(1.0), slab(3.0)]).unwrap();
    let top = level.bounds()[1].y;
    builder.add_level(level);
    let rig = builder.add_rig(lone_ball(0.1)).unwrap();
    builder.spawn(Spawn::new(rig, DVec3::Y * 2.0)).unwrap();
    let mut world = builder.build(&PORTABLE_GPU).unwrap();
    let hit = first(&mut world, down_at(0.0, 0.0)).unwrap();
    assert_eq!((&hit.target, hit.normal), (&Target::Level(1), Vec3::Y));
    assert!((hit.point.y - top).abs() < 1e-5);
    assert!(first(&mut world, Query::ray(DVec3::Y * 2.5, Vec3::NEG_Y, 9.0)).unwrap().body().is_some());

    // A ball that clips the edge.
    let beside = DVec3::new(1.0 + 0.5 * f64::from(FRAC_1_SQRT_2), 5.0, 0.3);
    let hit = first(&mut world, Query::sweep(beside, Vec3::NEG_Y, 9.0, 0.5)).unwrap();
    assert!(hit.point.distance(DVec3::new(1.0, top, 0.3)) < 1e-4, "{hit:?}");
    assert!(hit.normal.distance(Vec3::new(FRAC_1_SQRT_2, FRAC_1_SQRT_2, 0.0)) < 1e-3, "{hit:?}");

    let pole = Shape::Box { half_extents: Vec3::new(0.3, 3.0, 0.3) };
    let hits = world.query(&[Query::overlap(pole, DVec3::Y * 2.0, Quat::IDENTITY)]).unwrap().remove(0);
    let targets: Vec<Target> = hits[1..].iter().map(|hit| hit.target.clone()).collect();
    assert!(hits[0].body().is_some());
    assert_eq!(targets, [Target::Level(0), Target::Level(1), Target::Ground]);
    assert!((hits[3].distance + 1.0).abs() < 1e-5);
}

#[test]
fn a_floor_that_is_flush_with_the_ground_is_what_is_hit() {
    let mut builder = WorldBuilder::new(earth());
    let floor =
        with(LevelPiece::cuboid(Vec3::new(20.0, 0.2, 20.0)).unwrap(), |piece| piece.position.y = -0.1);
    builder.add_level(Level::new(vec![floor]).unwrap());
    let cast = |index: usize| {
        Query::sweep(DVec3::Y * 3.0, noise3(index).with_y(-1.0), 9.0, 0.1 * (index % 2) as f32)
    };
    let found =
        builder.build(&PORTABLE_GPU).unwrap().query(&(0..100).map(cast).collect::<Vec<Query>>()).unwrap();
    assert!(found.iter().all(|hits| hits[0].target == Target::Level(0)));
}

#[test]
fn queries_change_nothing_and_repeat_exactly() {
    let queries: Vec<Query> = (0..60)
        .map(|index| Query::sweep((noise3(index) * 5.0).as_dvec3().with_y(3.0), Vec3::NEG_Y, 9.0, 0.4))
        .chain([Query::overlap(Shape::Sphere { radius: 4.0 }, DVec3::Y, Quat::IDENTITY)])
        .collect();
    let (mut asked, mut alone) = (tumbling(20), tumbling(20));
    for _ in 0..15 {
        assert_eq!(asked.world.query(&queries).unwrap(), asked.world.query(&queries).unwrap());
        asked.world.step().unwrap();
        alone.world.step().unwrap();
    }
    assert_eq!(asked.world.query(&queries).unwrap(), alone.world.query(&queries).unwrap());
    assert_eq!(asked.world.figures().unwrap().hash, alone.world.figures().unwrap().hash);
}

#[test]
fn every_ray_finds_its_own_among_thousands_with_small_limits() {
    const SIDE: usize = 70;
    // Neighbours in the grid are far apart in spawn order.
    let place = |index: usize| {
        let cell = index * 2311 % (SIDE * SIDE);
        DVec3::new((cell % SIDE) as f64, 1.0, (cell / SIDE) as f64)
    };
    let mut builder = WorldBuilder::new(space());
    let rig = builder.add_rig(lone_ball(0.2)).unwrap();
    let ids: Vec<_> =
        (0..SIDE * SIDE).map(|index| builder.spawn(Spawn::new(rig, place(index))).unwrap()).collect();
    let small = portable_gpu_with(|options| {
        (options.max_workgroups, options.max_binding_bytes) = (Some(64), Some(1664 << 10))
    });
    let mut world = builder.build(&small).unwrap();
    let rays: Vec<Query> = (0..ids.len()).map(|index| down_at(place(index).x, place(index).z)).collect();
    let found = world.query(&rays).unwrap();
    assert!(found.iter().map(|hits| hits[0].body().unwrap().ragdoll).eq(ids));
}

#[test]
fn thousands_of_ragdolls_in_one_place_are_all_found_and_the_first_wins_a_tie() {
    let mut fixture = Fixture::new(space(), &[Rig::reference()], 5000, |_, _| {});
    let chest = DVec3::Y * 1.36;
    let queries = [
        Query::ray(chest + DVec3::Z, Vec3::NEG_Z, 9.0),
        Query::overlap(Shape::Sphere { radius: 0.01 }, chest, Quat::IDENTITY),
    ];
    let found = fixture.world.query(&queries).unwrap();
    assert_eq!(found[0][0].body().unwrap().ragdoll, fixture.ids[0]);
    assert!(found[1].iter().map(|hit| hit.body().unwrap().ragdoll).eq(fixture.ids));
}

#[test]
fn cloth_shapes_are_scaled_and_placed_on_their_bones() {
    let mut rig = Rig::reference();
    let (chest, pose) =
        (rig.body_index("chest").unwrap(), Pose::new(Vec3::new(0.1, 0.2, 0.3), Quat::from_rotation_z(1.0)));
    rig.bodies[chest].cloth_colliders =
        vec![Collider::new(Shape::Box { half_extents: Vec3::splat(0.1) }, pose)];
    let mut fixture = Fixture::one(earth(), rig, |spawn| (spawn.scale, spawn.spin) = (2.0, Vec3::ONE));
    let bone = fixture.after(0.25)[0].bone("chest");
    let [shape] = &fixture.world.cloth_shapes().unwrap()[..] else { panic!("not one shape") };
    assert_eq!((&*shape.owner.bone, &shape.shape), ("chest", &Shape::Box { half_extents: Vec3::splat(0.2) }));
    assert!(shape.position.distance(bone.position + (bone.rotation * pose.position * 2.0).as_dvec3()) < 1e-5);
    assert!((shape.rotation * Vec3::ONE).distance(bone.rotation * pose.rotation * Vec3::ONE) < 1e-5);
}

#[test]
fn bad_queries_are_refused_by_number_and_an_empty_world_has_its_ground() {
    let mut world = WorldBuilder::new(earth()).build(&PORTABLE_GPU).unwrap();
    assert_eq!(world.query(&[]).unwrap(), Vec::<Vec<Hit>>::new());
    assert_eq!(first(&mut world, down_at(0.0, 0.0)).unwrap().target, Target::Ground);
    let hull = Shape::hull(&[Vec3::ZERO, Vec3::X, Vec3::Y, Vec3::Z]).unwrap();
    for (query, cause) in [
        (Query::ray(DVec3::NAN, Vec3::X, 1.0), "origin"),
        (Query::ray(DVec3::ZERO, Vec3::ZERO, 1.0), "direction"),
        (Query::ray(DVec3::ZERO, Vec3::X, f32::NAN), "range"),
        (Query::sweep(DVec3::ZERO, Vec3::X, 1.0, -1.0), "radius"),
        (Query::ray(DVec3::X * 3000.0, Vec3::X, 1.0), "outside the world"),
        (Query::overlap(hull, DVec3::ZERO, Quat::IDENTITY), "hull"),
        (Query::overlap(Shape::Sphere { radius: 1.0 }, DVec3::ZERO, Quat::NAN), "rotation"),
    ] {
        let message = world.query(&[down_at(0.0, 0.0), query]).unwrap_err().to_string();
        assert!(message.contains("query 1") && message.contains(cause), "{message}");
    }
    let bad = with(lone_ball(0.1), |rig| rig.bodies[0].hit_colliders = vec![sphere(-1.0)]);
    assert!(bad.validate().unwrap_err().to_string().contains("hit collider 0"));
}
