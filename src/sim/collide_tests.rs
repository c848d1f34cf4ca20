//! The shaders' contact generation and level walk, against parry3d on seeded random shapes.

use bytemuck::{Pod, Zeroable};
use glam::{DVec3, Quat, UVec4, Vec3, Vec4};
use parry3d::query::{self, PointQuery};
use parry3d::shape::{SharedShape, Triangle};

use crate::geometry::random::uniform;
use crate::geometry::{CollisionFilter, Material, Pose, Shape};
use crate::gpu::{Buffer, Gpu, GpuOptions};
use crate::level::{Heightfield, Hills, Level, LevelPiece};
use crate::sim::layout::{NONE, shared_constants};
use crate::sim::pack::{GeometryRows, Part, level_rows, surface_row};

/// Metres by which the two may disagree, on shapes of up to a metre.
const TOLERANCE: f32 = 1e-3;
/// Short of the probe's reach.
const NEAR: f32 = 0.25;

#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
struct Probe {
    rows: UVec4,
    ray: Vec4,
    nearest: Vec4,
    points: [Vec4; 4],
}

struct Dice(u64);

impl Dice {
    fn vector(&mut self) -> Vec3 {
        self.0 += 3;
        Vec3::from([0, 1, 2].map(|axis| 2.0 * uniform(self.0 + axis) as f32 - 1.0))
    }

    fn placed(&mut self, kind: usize, position: Vec3) -> Placed {
        let size = 0.27 + 0.23 * self.vector();
        let shape = match kind % 5 {
            0 => Shape::Sphere { radius: size.x },
            1 => Shape::Capsule { half_length: size.x, radius: 0.5 * size.y },
            2 => Shape::Box { half_extents: size },
            3 => Shape::Cylinder { half_length: size.x, radius: size.y },
            _ => {
                Shape::hull(&(0..8 + kind % 60).map(|_| self.vector() * size).collect::<Vec<Vec3>>()).unwrap()
            }
        };
        Placed { shape, pose: Pose::new(position, Quat::from_scaled_axis(3.0 * self.vector())) }
    }
}

#[derive(Debug)]
struct Placed {
    shape: Shape,
    pose: Pose,
}

impl Placed {
    fn add_to(&self, rows: &mut GeometryRows) -> u32 {
        let surface = surface_row(Material::default(), CollisionFilter::default());
        rows.add(&[Part { shape: &self.shape, pose: self.pose, surface }])
    }

    fn in_parry(&self) -> (parry3d::math::Pose, SharedShape) {
        let mut rotation = self.pose.rotation;
        let shape = match self.shape {
            Shape::Sphere { radius } => SharedShape::ball(radius),
            Shape::Capsule { half_length, radius } => SharedShape::capsule_x(half_length, radius),
            Shape::Box { half_extents: half } => SharedShape::cuboid(half.x, half.y, half.z),
            Shape::Cylinder { half_length, radius } => {
                rotation *= Quat::from_rotation_arc(Vec3::Y, Vec3::X);
                SharedShape::cylinder(half_length, radius)
            }
            Shape::Hull(ref hull) => SharedShape::convex_hull(hull.vertices()).unwrap(),
        };
        (parry3d::math::Pose::from_parts(self.pose.position, rotation), shape)
    }

    fn parry_contact(&self, (pose, shape): &(parry3d::math::Pose, SharedShape)) -> Option<query::Contact> {
        let mine = self.in_parry();
        query::contact(pose, &**shape, &mine.0, &*mine.1, 10.0).unwrap()
    }

    fn reach(&self, along: Vec3) -> f32 {
        self.pose.transform_point(self.shape.support(self.pose.rotation.conjugate() * along)).dot(along)
    }

    fn distance_from_surface(&self, point: Vec3) -> f32 {
        if let Shape::Hull(hull) = &self.shape {
            let local = self.pose.inverse().transform_point(point);
            let corners =
                hull.triangles().iter().map(|triangle| triangle.map(|at| hull.vertices()[at as usize]));
            return corners
                .map(|[a, b, c]| (b - a).cross(c - a).normalize().dot(local - a))
                .fold(0.0, f32::max);
        }
        let (pose, shape) = self.in_parry();
        shape.distance_to_point(&pose, point, true)
    }

    fn radius(&self) -> f32 {
        self.shape.as_capsule().map_or(0.0, |(_, radius)| radius)
    }
}

fn gpu() -> Gpu {
    Gpu::new(&GpuOptions { portable: true, ..GpuOptions::default() }).unwrap()
}

fn run(rows: &GeometryRows, probes: &[Probe]) -> Vec<Probe> {
    let gpu = gpu();
    let kernel =
        gpu.kernel("collide/test_kernel", shared_constants().set("HULLS", true).set("LEVEL", true)).unwrap();
    let geometry = Buffer::with(&gpu, "geometry", &rows.rows).unwrap();
    let results = Buffer::with(&gpu, "probes", probes).unwrap();
    let mut encoder = gpu.encoder();
    let mut pass = encoder.begin_compute_pass(&wgpu::ComputePassDescriptor::default());
    pass.set_pipeline(&kernel.pipeline);
    pass.set_bind_group(
        0,
        &kernel.bind(|name| if name == "probes" { &results.raw } else { &geometry.raw }),
        &[],
    );
    pass.dispatch_workgroups(probes.len() as u32, 1, 1);
    drop(pass);
    gpu.queue.submit([encoder.finish()]);
    results.read(&gpu, 0..probes.len()).unwrap()
}

fn run_pairs(pairs: &[[Placed; 2]]) -> Vec<Probe> {
    let mut rows = GeometryRows::default();
    let probe = |[a, b]: &[Placed; 2]| Probe {
        rows: UVec4::new(a.add_to(&mut rows), b.add_to(&mut rows), 0, 0),
        ..Probe::zeroed()
    };
    let probes: Vec<Probe> = pairs.iter().map(probe).collect();
    run(&rows, &probes)
}

#[test]
fn every_pair_of_shapes_agrees_with_parry() {
    let mut dice = Dice(0);
    let pair = |case: usize| {
        let apart = 2.0 * dice.vector().normalize();
        let (mut a, b) = (dice.placed(case, apart), dice.placed(case / 5, Vec3::ZERO));
        // From 2 cm into each other to 20 cm apart, and most of them nearly touching.
        let (contact, share) = (a.parry_contact(&b.in_parry()).unwrap(), dice.vector().x.powi(3));
        a.pose.position += contact.normal1 * (share * if share < 0.0 { 0.02 } else { 0.2 } - contact.dist);
        // Parry finds nothing for a few shapes that only just touch.
        a.parry_contact(&b.in_parry()).map(|_| [a, b])
    };
    let pairs: Vec<[Placed; 2]> = (0..2500).filter_map(pair).collect();
    assert!(pairs.len() > 2450);
    let mut longer_ways_out = 0;
    for ([a, b], probe) in pairs.iter().zip(run_pairs(&pairs)) {
        let (normal, gap) = (probe.nearest.truncate(), probe.nearest.w);
        let theirs = a.parry_contact(&b.in_parry()).unwrap();
        let case = format!("{} and {}: {probe:?} {theirs:?}", a.shape.name(), b.shape.name());
        // No direction parts them by more than the true gap, so being no worse than parry's proves ours.
        let gap_along = |normal: Vec3| -a.reach(-normal) - b.reach(normal);
        assert!((gap - gap_along(normal)).abs() < 1e-5, "{case}");
        let shortfall = theirs.dist.min(gap_along(theirs.normal1)) - gap;
        // Where corners overlap, the way out that is found may be only locally the shortest.
        assert!(shortfall < if theirs.dist < 0.0 { 10.0 * TOLERANCE } else { TOLERANCE }, "{case}");
        longer_ways_out += usize::from(shortfall > TOLERANCE);
        assert!(gap < 0.0 || gap < theirs.dist + TOLERANCE, "{case}");
        assert!((probe.points[0].w - a.radius() - b.radius() - gap).abs() < TOLERANCE, "{case}");
        for point in probe.points.iter().filter(|point| point.w < 1.0) {
            let (on_a, on_b) = (point.truncate(), point.truncate() - normal * point.w);
            assert!(a.distance_from_surface(on_a) < 5.0 * TOLERANCE, "{case}");
            assert!(b.distance_from_surface(on_b) < 5.0 * TOLERANCE, "{case}");
        }
    }
    assert!(longer_ways_out < pairs.len() / 100, "{longer_ways_out}");
}

#[test]
fn flat_faces_get_four_points_and_round_sides_two() {
    let cube = Shape::Box { half_extents: Vec3::splat(0.2) };
    let hull = Shape::hull(&cube.mesh().positions).unwrap();
    let [cylinder, capsule] =
        [Shape::Cylinder { half_length: 0.2, radius: 0.2 }, Shape::Capsule { half_length: 0.2, radius: 0.2 }];
    let stacks = [
        (&cube, &cube, Vec3::Y, 4),
        (&hull, &cube, Vec3::Z, 4),
        (&cylinder, &hull, Vec3::X, 4),
        (&cylinder, &cylinder, Vec3::X, 4),
        (&cylinder, &cube, Vec3::Y, 2),
        (&cube, &capsule, Vec3::Y, 2),
        (&capsule, &cylinder, Vec3::Z, 2),
    ];
    let mut dice = Dice(0);
    let mut cases: Vec<([Placed; 2], usize)> = Vec::new();
    for (upper, lower, up, count) in stacks.into_iter().cycle().take(280) {
        let whole = Pose::new(dice.vector(), Quat::from_scaled_axis(3.0 * dice.vector()));
        let (lean, twist) = (dice.vector(), if count == 4 { dice.vector().x } else { 0.0 });
        let sideways = if count == 4 { lean.reject_from(up) } else { Vec3::X * lean.x };
        let on_top =
            Pose::new(up * (0.4 + 0.002 * lean.dot(up)) + 0.03 * sideways, Quat::from_axis_angle(up, twist));
        cases.push((
            [(upper, whole * on_top), (lower, whole)]
                .map(|(shape, pose)| Placed { shape: shape.clone(), pose }),
            count,
        ));
    }
    let (pairs, counts): (Vec<[Placed; 2]>, Vec<usize>) = cases.into_iter().unzip();
    for ((probe, count), [a, b]) in run_pairs(&pairs).iter().zip(counts).zip(&pairs) {
        let touching = probe.points.iter().filter(|point| point.w - a.radius() - b.radius() < 0.003);
        assert_eq!(touching.count(), count, "{} on {}: {probe:?}", a.shape.name(), b.shape.name());
    }
}

#[test]
fn shapes_and_rays_meet_a_level_where_parry_says() {
    let mut dice = Dice(0);
    let hills = Heightfield::hills(&Hills { cells: [12, 12], count: 2.0, seed: 3 }).unwrap();
    let hills = LevelPiece::heightfield(&hills, Vec3::new(8.0, 1.5, 8.0)).unwrap();
    let loose: Vec<Vec3> =
        (0..120).map(|corner| Dice(corner / 3 * 9).vector() * 3.0 + dice.vector() + 6.0 * Vec3::Y).collect();
    let loose =
        LevelPiece::mesh(loose, (0..40).map(|at| [3 * at, 3 * at + 1, 3 * at + 2]).collect()).unwrap();
    let corners = |piece: &LevelPiece| -> Vec<[Vec3; 3]> {
        piece
            .triangles()
            .iter()
            .map(|triangle| triangle.map(|corner| piece.vertices()[corner as usize]))
            .collect()
    };
    let triangles = [corners(&hills), corners(&loose)].concat();
    let level = Level::new(vec![hills, loose]).unwrap();

    let mut rows = level_rows(&gpu(), Some(&level), DVec3::ZERO).unwrap();
    let mut cases: Vec<(Probe, Placed, f32)> = Vec::new();
    for case in 0..3000 {
        let place = dice.vector() * Vec3::new(3.5, 4.0, 3.5) + 4.5 * Vec3::Y;
        let placed = dice.placed(case, place);
        let near = triangles
            .iter()
            .filter(|&&[a, b, c]| Triangle::new(a, b, c).distance_to_local_point(place, true) < 1.5);
        // Parry sometimes stops early. The truth is between the gap along its normal and its distance.
        let gap_to = |&[a, b, c]: &[Vec3; 3]| {
            let contact = placed.parry_contact(&(Default::default(), SharedShape::triangle(a, b, c)));
            contact.map_or([f32::MIN; 2], |query::Contact { normal1: n, dist, .. }| {
                [-placed.reach(-n) - a.dot(n).max(b.dot(n)).max(c.dot(n)), dist]
            })
        };
        let [least, gap] = near.map(gap_to).fold([f32::MAX; 2], |[a, b], [c, d]| [a.min(c), b.min(d)]);
        let is_buried = level.cast_ray(place.as_dvec3(), Vec3::NEG_Y, 20.0).is_none();
        if (-0.003..NEAR).contains(&gap) && gap - least < 0.5 * TOLERANCE && !is_buried {
            let rows = UVec4::new(placed.add_to(&mut rows), NONE, 0, 0);
            cases.push((
                Probe { rows, ray: (2.0 * dice.vector()).extend(0.0), ..Probe::zeroed() },
                placed,
                gap,
            ));
        }
    }
    assert!(cases.len() > 400, "{}", cases.len());
    let probes: Vec<Probe> = cases.iter().map(|case| case.0).collect();
    for ((_, placed, gap), probe) in cases.iter().zip(run(&rows, &probes)) {
        assert!(
            (probe.nearest.w - gap).abs() < TOLERANCE,
            "{}: {probe:?}, and parry has {gap}",
            placed.shape.name()
        );
        let [low, high] = placed.shape.bounds(Pose::IDENTITY);
        let (start, ray) = (placed.pose.transform_point(low.midpoint(high)), probe.ray.truncate());
        let hit = level
            .cast_ray(start.as_dvec3(), ray, ray.length().into())
            .filter(|hit| hit.piece == 1 || hit.normal.y > 0.0);
        assert!(
            (probe.ray.w.min(1.0) - hit.map_or(1.0, |hit| hit.distance as f32 / ray.length())).abs() < 1e-4
        );
    }
}
