//! Colliders of every shape, checked against the world's own queries, which are checked against parry3d.

use throng::geometry::{Pose, Shape};
use throng::glam::{DVec3, Quat, Vec3};
use throng::render::Camera;
use throng::rig::{Body, Collider, Preset, Rig};
use throng::{Action, ColliderSet, Event, Hit, Query, Spawn, World, WorldBuilder, WorldSettings};

use crate::kit::PORTABLE_GPU;
use crate::render::{ASPECT, assert_shadow, brightness, empty_picture, lens, pixels, rays, renderer};

pub fn builder(ground: bool) -> WorldBuilder {
    let mut settings = WorldSettings::default();
    settings.ground = ground;
    WorldBuilder::new(settings)
}

fn every_shape() -> [Shape; 5] {
    let corners = [[-0.5, -0.3, 0.0], [0.6, -0.2, 0.3], [0.1, 0.5, 0.1], [0.0, -0.2, -0.5], [-0.1, 0.0, 0.6]];
    [
        Shape::Box { half_extents: Vec3::new(0.2, 0.3, 0.6) },
        Shape::Cylinder { half_length: 0.3, radius: 0.5 },
        Shape::hull(&corners.map(Vec3::from)).unwrap(),
        Shape::Capsule { half_length: 0.4, radius: 0.25 },
        Shape::Sphere { radius: 0.4 },
    ]
}

/// One body with every shape, in a row along X.
fn totem() -> Rig {
    let collider = |(index, shape): (usize, Shape)| {
        let turn = Quat::from_scaled_axis(Vec3::new(0.4, 0.7, 0.2) * (1 + index) as f32);
        Collider::new(shape, Pose::new(Vec3::X * (1.2 * index as f32 - 2.4), turn))
    };
    let colliders = every_shape().into_iter().enumerate().map(collider).collect();
    Rig::new(vec![Body::of_colliders("totem", Pose::IDENTITY, colliders)], vec![])
}

/// What each sweep along these lines first meets of what is drawn.
pub fn cast(world: &mut World, lines: impl Iterator<Item = (DVec3, DVec3)>, radius: f64) -> Vec<Option<Hit>> {
    let query = |(start, direction): (DVec3, DVec3)| {
        let mut query = Query::sweep(start, direction.as_vec3(), 1000.0, radius as f32);
        query.set = ColliderSet::Simulation;
        query
    };
    world.query(&lines.map(query).collect::<Vec<Query>>()).unwrap().iter_mut().map(Vec::pop).collect()
}

/// With no ground, a pixel differs from the sky if a ray a little inside each of its sides hits something, and
/// does not if nothing comes within a pixel of it.
pub fn assert_drawn_where_hit(world: &mut World, camera: &Camera, farthest: f64) {
    let mut renderer = renderer();
    let (picture, sky) =
        (renderer.picture(world, camera).unwrap(), empty_picture(&mut renderer, camera, false));
    let ([right, up, _], pixel) = lens(camera);
    let near = cast(world, rays(camera).map(|ray| (camera.eye, ray)), pixel * farthest);
    let sides = [right, -right, up, -up]
        .map(|side| cast(world, rays(camera).map(|ray| (camera.eye, ray + side * 0.4 * pixel)), 0.0));
    let mut counts = [0, 0];
    for (index, near) in near.iter().enumerate() {
        let is_drawn = pixels(&picture)[index] != pixels(&sky)[index];
        if near.is_none() || sides.iter().all(|hits| hits[index].is_some()) {
            assert_eq!(is_drawn, near.is_some(), "pixel {index}, seen by {camera:?}");
            counts[usize::from(is_drawn)] += 1;
        }
    }
    assert!(counts.iter().all(|&count| count > 500), "{counts:?} pixels of sky and of things");
}

/// Level ground and floors are dark just where something is between them and the sun.
pub fn assert_shadows_where_hidden(world: &mut World, camera: &Camera) {
    /// Between the brightness of a floor in the sun and in the shade.
    const HALF_LIT: f64 = 0.42;
    /// Metres from the edge of a shadow within which it is not checked.
    const BLUR: f64 = 0.15;
    let to_sun = assert_shadow(&mut renderer(), 1.0, &[]);
    let picture = renderer().picture(world, camera).unwrap();
    let ([right, up, _], pixel) = lens(camera);
    let [a, b, c, d] = [right, -right, up, -up]
        .map(|side| cast(world, rays(camera).map(|ray| (camera.eye, ray + side * 1.5 * pixel)), 0.0));
    // Pixels that are all on one floor, and so clear of the line round it.
    let on_floor = |index: usize| {
        let hits = [a[index].as_ref()?, b[index].as_ref()?, c[index].as_ref()?, d[index].as_ref()?];
        let is_floor =
            |hit: &&Hit| hit.body().is_none() && hit.normal.y > 0.999 && hit.target == hits[0].target;
        hits.iter().all(is_floor).then(|| (index, hits[0].point.midpoint(hits[1].point)))
    };
    let floor: Vec<(usize, DVec3)> = (0..a.len()).filter_map(on_floor).collect();
    let hidden = [DVec3::X, DVec3::NEG_X, DVec3::Z, DVec3::NEG_Z, DVec3::ZERO].map(|side| {
        cast(world, floor.iter().map(|&(_, point)| (point + side * BLUR + DVec3::Y * 1e-3, to_sun)), 0.0)
    });
    let mut counts = [0, 0];
    for (at, &(index, point)) in floor.iter().enumerate() {
        let is_lit = hidden[0][at].is_none();
        if hidden.iter().all(|hits| hits[at].is_none() == is_lit) {
            let light = brightness(pixels(&picture)[index]);
            assert_eq!(light > HALF_LIT, is_lit, "the floor at {point} has {light}");
            counts[usize::from(is_lit)] += 1;
        }
    }
    assert!(counts.iter().all(|&count| count > 100), "{counts:?} pixels of shade and of sun");
}

#[test]
fn every_collider_of_a_body_is_where_the_solver_has_it() {
    let mut builder = builder(false);
    let rigs = [totem(), Rig::reference()].map(|rig| builder.add_rig(rig).unwrap());
    for (rig, height, scale) in [(0, 0.0, 1.0), (1, 1.0, 1.0), (0, -1.5, 0.5)] {
        let mut spawn = Spawn::new(rigs[rig], DVec3::Y * height);
        (spawn.scale, spawn.spin) = (scale, Vec3::new(3.0, 1.0, 0.0));
        builder.spawn(spawn).unwrap();
    }
    let mut world = builder.build(&PORTABLE_GPU).unwrap();
    (0..7).for_each(|_| world.step().unwrap());
    let framed = Camera::framing(&mut world, ASPECT).unwrap();
    assert_drawn_where_hit(&mut world, &framed, 16.0);
    let mut among_them = Camera::looking_at(DVec3::new(-2.2, 0.3, 1.0), DVec3::ZERO);
    among_them.field_of_view = 1.6;
    assert_drawn_where_hit(&mut world, &among_them, 6.0);
}

#[test]
fn a_preset_changes_what_is_drawn_and_hit_colliders_are_not() {
    let cube = |half: f32| {
        Collider::new(Shape::Box { half_extents: Vec3::new(half, 0.9 * half, 0.8 * half) }, Pose::IDENTITY)
    };
    let mut rig = Rig::new(vec![Body::of_colliders("crate", Pose::IDENTITY, vec![cube(0.4)])], vec![]);
    rig.bodies[0].hit_colliders = vec![cube(1.0)];
    let mut larger = rig.clone();
    larger.bodies[0].colliders.push(cube(0.7));
    rig.presets.push(Preset::between("larger", &rig, &larger));
    let mut builder = builder(false);
    let rig = builder.add_rig(rig).unwrap();
    for (x, preset) in [(-1.0, None), (1.0, Some("larger".to_owned()))] {
        let mut spawn = Spawn::new(rig, DVec3::X * x);
        spawn.preset = preset;
        builder.spawn(spawn).unwrap();
    }
    let camera = Camera::looking_at(DVec3::new(1.0, 2.0, 5.0), DVec3::ZERO);
    assert_drawn_where_hit(&mut builder.build(&PORTABLE_GPU).unwrap(), &camera, 8.0);
}

#[test]
fn a_dead_rig_is_drawn_and_hit_with_its_own_colliders() {
    let mut builder = builder(false);
    let mut living = totem();
    living.bodies[0].colliders = vec![Collider::capsule(Vec3::ZERO, Vec3::Y * 0.1, 0.05)];
    let [living, dead] = [living, totem()].map(|rig| builder.add_rig(rig).unwrap());
    builder.set_dead_rig(living, dead).unwrap();
    let mut spawn = Spawn::new(living, DVec3::ZERO);
    spawn.health = Some(1.0);
    builder.spawn(spawn).unwrap();
    builder.add_event(Event::at(0.0, [Action::Damage(2.0)])).unwrap();
    let mut world = builder.build(&PORTABLE_GPU).unwrap();
    (0..2).for_each(|_| world.step().unwrap());
    assert_drawn_where_hit(&mut world, &Camera::looking_at(DVec3::Z * 7.0, DVec3::ZERO), 9.0);
}

#[test]
fn every_shape_casts_its_own_shadow() {
    let mut builder = builder(true);
    let rig = builder.add_rig(totem()).unwrap();
    builder.spawn(Spawn::new(rig, DVec3::Y * 2.5)).unwrap();
    let camera = Camera::looking_at(DVec3::new(2.0, 8.0, -1.0), DVec3::new(2.0, 0.0, -1.4));
    assert_shadows_where_hidden(&mut builder.build(&PORTABLE_GPU).unwrap(), &camera);
}
