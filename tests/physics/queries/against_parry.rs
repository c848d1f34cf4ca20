//! Queries against a search of every collider with parry3d.

use parry3d::math::Pose as ParryPose;
use parry3d::query::{self, Ray};
use parry3d::shape::SharedShape;
use throng::geometry::{Pose, Shape};
use throng::glam::{DVec3, Quat, Vec3};
use throng::level::{Heightfield, Hills, Level, LevelPiece};
use throng::rig::{Collider, Rig};
use throng::{Hit, Query, WorldBuilder};

use super::{lone_ball, tumbling};
use crate::harness::{Fixture, Ragdoll, noise, noise3, space, with};
use crate::kit::PORTABLE_GPU;

/// Metres by which the two may disagree.
const TOLERANCE: f32 = 1e-3;

struct Solid {
    owner: (usize, usize),
    pose: ParryPose,
    shape: SharedShape,
}

impl Solid {
    fn new(owner: (usize, usize), shape: &Shape, Pose { position, mut rotation }: Pose) -> Self {
        let shape = match *shape {
            Shape::Sphere { radius } => SharedShape::ball(radius),
            Shape::Capsule { half_length, radius } => SharedShape::capsule_x(half_length, radius),
            Shape::Box { half_extents: half } => SharedShape::cuboid(half.x, half.y, half.z),
            Shape::Cylinder { half_length, radius } => {
                rotation *= Quat::from_rotation_arc(Vec3::Y, Vec3::X);
                SharedShape::cylinder(half_length, radius)
            }
            Shape::Hull(ref hull) => SharedShape::convex_hull(hull.vertices()).unwrap(),
            _ => unreachable!(),
        };
        Self { owner, pose: ParryPose::from_parts(position, rotation), shape }
    }

    fn distance_to(&self, point: Vec3) -> f32 {
        self.shape.distance_to_point(&self.pose, point, true)
    }

    /// Whether all of it is behind the plane of a hit.
    fn is_behind(&self, hit: &Hit) -> bool {
        let farthest = self.shape.as_support_map().unwrap().support_point(&self.pose, hit.normal);
        hit.normal.is_normalized() && (farthest - hit.point.as_vec3()).dot(hit.normal) < 0.1 * TOLERANCE
    }
}

/// The hit set of each.
fn solids_of(ragdolls: &[Ragdoll]) -> Vec<Solid> {
    let mut solids = Vec::new();
    for (index, ragdoll) in ragdolls.iter().enumerate() {
        for (body, (definition, state)) in ragdoll.rig.bodies.iter().zip(&ragdoll.state.bodies).enumerate() {
            let set = if definition.hit_colliders.is_empty() {
                &definition.colliders
            } else {
                &definition.hit_colliders
            };
            for collider in set {
                let local = Pose::new(collider.pose.position * ragdoll.scale, collider.pose.rotation);
                let pose = Pose::new(state.position.as_vec3(), state.rotation) * local;
                solids.push(Solid::new((index, body), &collider.shape.scaled(ragdoll.scale), pose));
            }
        }
    }
    solids
}

fn owner_of(hit: &Hit) -> Option<(usize, usize)> {
    hit.body().map(|body| (body.ragdoll.index(), body.body))
}

fn random_shape(seed: usize) -> Shape {
    let size = 0.27 + 0.23 * noise3(seed);
    match seed % 5 {
        0 => Shape::Sphere { radius: size.x },
        1 => Shape::Capsule { half_length: size.x, radius: 0.5 * size.y },
        2 => Shape::Box { half_extents: size },
        3 => Shape::Cylinder { half_length: size.x, radius: size.y },
        _ => Shape::hull(&(0..8 + seed % 60).map(|at| noise3(100 * seed + at) * size).collect::<Vec<Vec3>>())
            .unwrap(),
    }
}

fn random_turn(seed: usize) -> Quat {
    Quat::from_scaled_axis(3.0 * noise3(seed))
}

/// Bodies with two hit colliders each, floating within 3 m of the origin.
fn junk() -> Fixture {
    let collider = |seed: usize| {
        Collider::new(random_shape(seed), Pose::new(0.4 * noise3(seed + 300), random_turn(seed + 600)))
    };
    let rig = |index: usize| {
        with(lone_ball(0.01), |rig| {
            rig.bodies[0].hit_colliders = vec![collider(2 * index), collider(2 * index + 1)]
        })
    };
    Fixture::new(space(), &(0..40).map(rig).collect::<Vec<Rig>>(), 40, |index, spawn| {
        (spawn.position, spawn.rotation) =
            ((3.0 * noise3(index + 1000)).as_dvec3(), random_turn(index + 2000));
        spawn.scale = 1.0 + 0.5 * noise(index + 3000);
    })
}

/// Checks rays, and returns how many hit a body.
fn check_rays(fixture: &mut Fixture, rays: &[Ray]) -> usize {
    let solids = solids_of(&fixture.now());
    let query = |ray: &Ray| with(Query::ray(ray.origin.as_dvec3(), ray.dir, 30.0), |query| query.layers = 1);
    let found = fixture.world.query(&rays.iter().map(query).collect::<Vec<Query>>()).unwrap();
    for (ray, hits) in rays.iter().zip(&found) {
        let cast = |solid: &Solid| {
            solid.shape.cast_ray_and_get_normal(&solid.pose, ray, 30.0, true).map(|hit| (solid.owner, hit))
        };
        let nearest =
            solids.iter().filter_map(cast).min_by(|a, b| a.1.time_of_impact.total_cmp(&b.1.time_of_impact));
        assert_eq!(
            hits.first().and_then(owner_of),
            nearest.map(|(owner, _)| owner),
            "{ray:?} {hits:?} {nearest:?}"
        );
        if let (Some(hit), Some((_, theirs))) = (hits.first(), nearest) {
            assert!((hit.distance - theirs.time_of_impact).abs() < TOLERANCE, "{hit:?} {theirs:?}");
            assert!(hit.point.as_vec3().distance(ray.point_at(hit.distance)) < 1e-4, "{hit:?}");
            // Parry's own normal is only approximate near a hull's edge.
            let is_normal =
                |solid: &Solid| solid.distance_to(hit.point.as_vec3()) < TOLERANCE && solid.is_behind(hit);
            assert!(hit.distance == 0.0 || solids.iter().any(is_normal), "{hit:?} {theirs:?}");
        }
    }
    found.iter().flatten().count()
}

fn rays_into(extent: Vec3, middle: Vec3, seeds: std::ops::Range<usize>) -> Vec<Ray> {
    let ray = |seed: usize| {
        let [from, to] =
            [1.5 * noise3(2 * seed + 10_000), noise3(2 * seed + 10_001)].map(|at| middle + at * extent);
        Ray::new(from, (to - from).normalize())
    };
    seeds.map(ray).collect()
}

#[test]
fn rays_at_a_moving_crowd_match_a_brute_force_search() {
    let mut fixture = tumbling(70);
    for round in 0..4 {
        let rays = rays_into(Vec3::new(6.0, 0.8, 6.0), Vec3::Y, 300 * round..300 * (round + 1));
        assert!(check_rays(&mut fixture, &rays) > 100);
        fixture.after(0.15);
    }
}

#[test]
fn rays_at_every_shape_agree() {
    assert!(check_rays(&mut junk(), &rays_into(Vec3::splat(3.0), Vec3::ZERO, 0..1000)) > 400);
}

/// Checks a sweep by the distance from its centre to the nearest surface, which must first be its radius at the hit.
fn check_sweep(ray: &Ray, radius: f32, range: f32, hit: Option<&Hit>, clearance: impl Fn(Vec3) -> f32) {
    let (end, mut gone) = (hit.map_or(range, |hit| hit.distance), 0.0);
    while gone < end {
        let gap = clearance(ray.point_at(gone)) - radius;
        assert!(gap > -TOLERANCE, "{ray:?} of radius {radius} touches after {gone} m, before {hit:?}");
        gone += gap.max(0.005);
    }
    if let Some(hit) = hit.filter(|hit| hit.distance > 0.0) {
        let centre = ray.point_at(end);
        assert!(
            (clearance(centre) - radius).abs() < TOLERANCE && clearance(hit.point.as_vec3()) < TOLERANCE,
            "{hit:?}"
        );
        assert!((hit.point.as_vec3() + hit.normal * radius).distance(centre) < TOLERANCE, "{hit:?}");
    } else {
        assert!(hit.is_none() || clearance(ray.origin) < radius + TOLERANCE, "{hit:?}");
    }
}

fn radius_of(index: usize) -> f32 {
    0.16 + 0.15 * noise(index)
}

fn sweeps_along(rays: &[Ray], range: f32) -> Vec<Query> {
    let sweep =
        |(index, ray): (usize, &Ray)| Query::sweep(ray.origin.as_dvec3(), ray.dir, range, radius_of(index));
    rays.iter().enumerate().map(sweep).collect()
}

#[test]
fn sweeps_at_every_shape_agree() {
    let (mut fixture, rays) = (junk(), rays_into(Vec3::splat(3.0), Vec3::ZERO, 0..400));
    let (solids, found) =
        (solids_of(&fixture.now()), fixture.world.query(&sweeps_along(&rays, 8.0)).unwrap());
    for (index, (ray, hits)) in rays.iter().zip(&found).enumerate() {
        let clearance =
            |point: Vec3| solids.iter().map(|solid| solid.distance_to(point)).fold(f32::MAX, f32::min);
        check_sweep(ray, radius_of(index), 8.0, hits.first(), clearance);
        for hit in hits.iter().filter(|hit| hit.distance > 0.0) {
            let touched = |solid: &&Solid| solid.distance_to(hit.point.as_vec3()) < TOLERANCE;
            assert!(solids.iter().filter(touched).any(|solid| Some(solid.owner) == owner_of(hit)));
        }
    }
    assert!(found.iter().flatten().count() > 200);
}

#[test]
fn overlaps_of_every_shape_agree() {
    let mut fixture = junk();
    let probes: Vec<(Shape, Pose)> = (0..2000)
        .filter(|seed| seed % 5 != 4)
        .map(|seed| {
            (random_shape(seed + 5000), Pose::new(3.0 * noise3(seed + 6000), random_turn(seed + 7000)))
        })
        .collect();
    let query = |(shape, pose): &(Shape, Pose)| {
        Query::overlap(shape.clone(), pose.position.as_dvec3(), pose.rotation)
    };
    let found = fixture.world.query(&probes.iter().map(query).collect::<Vec<Query>>()).unwrap();
    let solids = solids_of(&fixture.now());
    for ((shape, pose), hits) in probes.iter().zip(&found) {
        assert!(hits.is_sorted_by(|a, b| owner_of(a) < owner_of(b)));
        let probe = Solid::new((0, 0), shape, *pose);
        for pair in solids.chunks(2) {
            let contact = |solid: &Solid| {
                query::contact(&solid.pose, &*solid.shape, &probe.pose, &*probe.shape, 0.1).unwrap()
            };
            let gap = pair.iter().filter_map(contact).map(|contact| contact.dist).fold(0.1, f32::min);
            let Some(hit) = hits.iter().find(|hit| owner_of(hit) == Some(pair[0].owner)) else {
                assert!(gap > -TOLERANCE, "{shape:?} is {gap} m from {:?}", pair[0].owner);
                continue;
            };
            // The way out of a deep overlap is the shortest of those near it, and may not be the shortest of all.
            assert!(hit.distance < gap + TOLERANCE && gap < TOLERANCE, "{hit:?} {gap}");
            assert!(gap < -0.05 || hit.distance > gap - TOLERANCE, "{hit:?} {gap}");
            assert!(pair.iter().any(|solid| solid.distance_to(hit.point.as_vec3()) < TOLERANCE), "{hit:?}");
        }
    }
    assert!(found.iter().flatten().count() > 150);
}

#[test]
fn rays_sweeps_and_overlaps_on_hills_agree() {
    let hills = with(Hills::default(), |hills| hills.cells = [40, 40]);
    let piece =
        LevelPiece::heightfield(&Heightfield::hills(&hills).unwrap(), Vec3::new(14.0, 2.0, 14.0)).unwrap();
    let mesh = SharedShape::trimesh(piece.vertices().to_vec(), piece.triangles().to_vec()).unwrap();
    let level = Level::new(vec![piece]).unwrap();
    let world = with(WorldBuilder::new(space()), |builder| builder.add_level(level.clone()));
    let mut world = world.build(&PORTABLE_GPU).unwrap();
    let above = |ray: &Ray| {
        level
            .height_at(ray.origin.x.into(), ray.origin.z.into())
            .is_some_and(|height| height < ray.origin.y.into())
    };
    let rays: Vec<Ray> =
        rays_into(Vec3::new(4.0, 2.0, 4.0), Vec3::Y, 0..400).into_iter().filter(above).collect();
    let clearance = |point: Vec3| mesh.distance_to_local_point(point, false);
    let swept = world.query(&sweeps_along(&rays, 4.0)).unwrap();
    for (index, ray) in rays.iter().enumerate() {
        check_sweep(ray, radius_of(index), 4.0, swept[index].first(), clearance);
    }
    assert!(swept.iter().flatten().count() > 50);

    let both = |ray: &Ray| {
        let origin: DVec3 = ray.origin.as_dvec3();
        [
            Query::ray(origin, ray.dir, 4.0),
            Query::overlap(Shape::Sphere { radius: 1.0 }, origin, Quat::IDENTITY),
        ]
    };
    let found = world.query(&rays.iter().flat_map(both).collect::<Vec<Query>>()).unwrap();
    for (ray, found) in rays.iter().zip(found.chunks(2)) {
        let expected = [
            mesh.cast_local_ray(ray, 4.0, false),
            Some(clearance(ray.origin) - 1.0).filter(|&gap| gap < 0.0),
        ];
        for (hits, expected) in found.iter().zip(expected) {
            assert_eq!(hits.len(), usize::from(expected.is_some()));
            assert!(
                hits.iter().zip(expected).all(|(hit, distance)| (hit.distance - distance).abs() < TOLERANCE),
                "{hits:?}"
            );
        }
    }
}
