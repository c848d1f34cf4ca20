use parry3d::mass_properties::MassProperties as Reference;
use throng::geometry::{CollisionFilter, Hull, MassProperties, Pose, Shape};
use throng::glam::{Mat3, Quat, Vec3, vec3};

use super::scatter;
use crate::kit::assert_input_error;

fn lump(seed: usize, points: usize) -> Shape {
    let point = |index: usize| scatter(1000 * seed + index) * vec3(0.5, 0.2, 0.3) + vec3(1.0, -2.0, 0.5);
    Shape::hull(&(0..points).map(point).collect::<Vec<Vec3>>()).unwrap()
}

fn one_of_each() -> [Shape; 5] {
    [
        Shape::Sphere { radius: 0.3 },
        Shape::Capsule { half_length: 0.4, radius: 0.1 },
        Shape::Box { half_extents: vec3(0.1, 0.2, 0.5) },
        Shape::Cylinder { half_length: 0.2, radius: 0.35 },
        lump(1, 30),
    ]
}

/// From the shape's triangles, so it checks the mesh and its winding too.
fn reference(shape: &Shape, pose: Pose, density: f32) -> Reference {
    let mesh = shape.mesh();
    let points: Vec<Vec3> = mesh.positions.iter().map(|&point| pose.transform_point(point)).collect();
    Reference::from_trimesh(density, &points, &mesh.triangles)
}

#[track_caller]
fn assert_agree(ours: MassProperties, theirs: Reference, share: f32) {
    let axes = Mat3::from_quat(ours.frame.rotation);
    let tensor = axes * Mat3::from_diagonal(ours.inertia) * axes.transpose();
    assert!((ours.mass / theirs.mass() - 1.0).abs() < share, "{ours:?} {theirs:?}");
    assert!(ours.frame.position.distance(theirs.local_com) < share, "{ours:?} {theirs:?}");
    assert!(tensor.abs_diff_eq(theirs.reconstruct_inertia_matrix(), share * ours.inertia.max_element()));
}

#[test]
fn each_shape_has_the_mass_properties_of_its_mesh() {
    for shape in one_of_each() {
        let is_round = !matches!(shape, Shape::Box { .. } | Shape::Hull(_));
        let ours = MassProperties::of([(&shape, Pose::IDENTITY, 700.0)]);
        assert_agree(ours, reference(&shape, Pose::IDENTITY, 700.0), if is_round { 0.03 } else { 1e-3 });
    }
}

#[test]
fn placed_shapes_add_up_to_principal_axes() {
    for seed in 0..20 {
        let shapes =
            [Shape::Box { half_extents: scatter(seed).abs() + 0.05 }, lump(seed, 12), lump(seed + 50, 40)];
        let pose = |part: usize| {
            Pose::new(scatter(seed + 7 * part), Quat::from_scaled_axis(scatter(seed + part) * 3.0))
        };
        let parts =
            || shapes.iter().enumerate().map(|(part, shape)| (shape, pose(part), 300.0 * (1 + part) as f32));
        let theirs = parts().map(|(shape, pose, density)| reference(shape, pose, density)).sum();
        assert_agree(MassProperties::of(parts()), theirs, 1e-3);
    }
}

#[test]
fn meshes_lie_on_their_shapes_and_face_outward() {
    for shape in one_of_each() {
        let mesh = shape.mesh();
        for (&position, &normal) in mesh.positions.iter().zip(&mesh.normals) {
            assert!((shape.support(normal) - position).dot(normal).abs() < 1e-5, "{}", shape.name());
        }
        for triangle in &mesh.triangles {
            let [a, b, c] = triangle.map(|corner| mesh.positions[corner as usize]);
            let facing = (b - a).cross(c - a).normalize().dot(mesh.normals[triangle[0] as usize]);
            assert!(facing > 0.95, "{}", shape.name());
        }
    }
}

#[test]
fn bounds_are_tight_and_scaling_scales() {
    let pose = Pose::new(vec3(1.0, 2.0, 3.0), Quat::from_scaled_axis(vec3(0.4, -1.0, 0.7)));
    for shape in one_of_each() {
        let points = shape.mesh().positions.into_iter().map(|point| pose.transform_point(point));
        let [low, high] = shape.bounds(pose);
        assert!(low.abs_diff_eq(points.clone().fold(Vec3::MAX, Vec3::min), 4e-3), "{}", shape.name());
        assert!(high.abs_diff_eq(points.fold(Vec3::MIN, Vec3::max), 4e-3), "{}", shape.name());
        assert!((shape.scaled(2.0).volume() / shape.volume() - 8.0).abs() < 1e-4);
    }
}

#[test]
fn a_hull_of_a_grid_of_repeated_points_is_its_box() {
    for turn in 0..40 {
        let pose = Pose::new(scatter(turn), Quat::from_scaled_axis(scatter(turn + 99) * turn as f32));
        let cell = |index: usize| vec3((index % 5) as f32, (index / 5 % 5) as f32, (index / 25 % 5) as f32);
        let points: Vec<Vec3> =
            (0..250).map(|index| pose.transform_point(cell(index) * vec3(0.25, 0.5, 0.01))).collect();
        let hull = Shape::hull(&points).unwrap();
        assert!((hull.volume() / 0.08 - 1.0).abs() < 1e-3, "{turn}: {}", hull.volume());
    }
}

#[test]
fn a_hull_of_many_points_is_simplified() {
    let hull = Hull::new(&(0..5000).map(|index| scatter(index).normalize()).collect::<Vec<Vec3>>()).unwrap();
    assert!(hull.vertices().len() <= Hull::MAX_VERTICES);
    assert!(Shape::Hull(hull).volume() > 0.96 * Shape::Sphere { radius: 1.0 }.volume());
}

#[test]
fn flat_tiny_and_broken_hulls_are_refused_by_name() {
    let cloud = |size: Vec3| {
        (0..50).map(|index| Quat::from_rotation_x(0.3) * (scatter(index) * size)).collect::<Vec<_>>()
    };
    assert_input_error(Hull::new(&cloud(vec3(1.0, 0.0, 1.0))), "flat");
    assert_input_error(Hull::new(&cloud(Vec3::X)), "flat");
    assert_input_error(Hull::new(&cloud(Vec3::ZERO)), "length");
    assert_input_error(Hull::new(&cloud(Vec3::splat(1e-6))), "length");
    assert_input_error(Hull::new(&cloud(Vec3::splat(1e30))), "length");
    assert_input_error(Hull::new(&cloud(vec3(0.01, 1e-5, 0.01))), "thickness");
    assert_input_error(Hull::new(&cloud(Vec3::NAN)), "point 0 of the hull is not finite");
    assert_input_error(Hull::new(&Vec3::AXES), "at least 4 points");
    for size in [Vec3::splat(1e-3), vec3(1.0, 1e-3, 1.0)] {
        let inertia = Shape::hull(&cloud(size)).unwrap().unit_inertia();
        assert!(inertia.is_finite() && inertia.min_element() > 0.0);
    }
}

#[test]
fn presets_meet_what_they_should() {
    let meet =
        |a: &str, b: &str| CollisionFilter::preset(a).unwrap().meets(CollisionFilter::preset(b).unwrap());
    assert!(meet("ragdoll", "projectile") && meet("debris", "level") && meet("controller", "prop"));
    assert!(!meet("ragdoll", "controller") && !meet("debris", "ragdoll") && !meet("none", "level"));
    assert_input_error(CollisionFilter::preset("debri"), "did you mean `debris`");
}
