//! Lone bodies, rigs of other shapes, and worlds with a level.

use throng::geometry::{Material, Pose, Shape};
use throng::glam::{Quat, Vec3};
use throng::level::{Level, LevelPiece};
use throng::rig::{Body, Collider, Rig};
use throng::{WorldBuilder, WorldSettings};

use super::harness::{undamped, with};

pub fn compound(colliders: Vec<Collider>) -> Rig {
    undamped(Rig::new(vec![Body::of_colliders("prop", Pose::IDENTITY, colliders)], Vec::new()))
}

pub fn prop(shape: Shape) -> Rig {
    compound(vec![Collider::new(shape, Pose::IDENTITY)])
}

pub fn made_of(material: Material, rig: Rig) -> Rig {
    with(rig, |rig| rig.bodies[0].colliders[0].material = material)
}

pub fn weighing(mass: f32, rig: Rig) -> Rig {
    with(rig, |rig| rig.bodies[0].mass = mass)
}

pub fn pinned(rig: Rig) -> Rig {
    with(rig, |rig| rig.bodies[0].pinned = true)
}

pub fn sphere(radius: f32) -> Shape {
    Shape::Sphere { radius }
}

pub fn cuboid(x: f32, y: f32, z: f32) -> Shape {
    Shape::Box { half_extents: Vec3::new(x, y, z) }
}

/// A hull along X with a regular polygon at each end.
pub fn prism(sides: usize, half_length: f32, radius: f32) -> Shape {
    let corner = |index: usize| {
        let turn = Quat::from_rotation_x(std::f32::consts::TAU * (index / 2) as f32 / sides as f32);
        turn * Vec3::new([-half_length, half_length][index % 2], radius, 0.0)
    };
    Shape::hull(&(0..2 * sides).map(corner).collect::<Vec<Vec3>>()).unwrap()
}

/// The reference humanoid, with each capsule's half length and radius made into another shape.
pub fn reshaped(shape: impl Fn(usize, f32, f32) -> Shape) -> Rig {
    with(Rig::reference(), |rig| {
        for (index, body) in rig.bodies.iter_mut().enumerate() {
            let Shape::Capsule { half_length, radius } = body.colliders[0].shape else {
                panic!("not a capsule")
            };
            body.colliders[0].shape = shape(index, half_length, radius);
        }
    })
}

/// The reference humanoid in all five shapes.
pub fn motley() -> Rig {
    reshaped(|index, half_length, radius| match index % 5 {
        0 => cuboid(half_length + 0.6 * radius, 0.8 * radius, 0.8 * radius),
        1 => prism(6, half_length + 0.6 * radius, radius),
        2 => Shape::Cylinder { half_length: half_length + 0.6 * radius, radius: 0.9 * radius },
        3 => Shape::Capsule { half_length, radius },
        _ => sphere(radius),
    })
}

pub fn on(settings: WorldSettings, pieces: Vec<LevelPiece>) -> WorldBuilder {
    with(WorldBuilder::new(settings), |builder| builder.add_level(Level::new(pieces).unwrap()))
}

/// A square of the plane y = 0, centred on the origin, whose triangles are wound either way. Unless it is
/// `welded`, no two of them share a corner exactly.
pub fn sheet(size: f32, cells: u32, welded: bool) -> LevelPiece {
    let mut vertices: Vec<Vec3> = Vec::new();
    for cell in 0..cells * cells {
        for corners in [[[0, 0], [1, 0], [0, 1]], [[1, 1], [1, 0], [0, 1]]] {
            let slip = if welded { 0.0 } else { 3e-6 * (vertices.len() / 3 % 7) as f32 };
            let along = |line: u32| (line as f32 / cells as f32 - 0.5) * size + slip;
            vertices.extend(
                corners.map(|[x, z]| Vec3::new(along(cell % cells + x), 0.0, along(cell / cells + z))),
            );
        }
    }
    let triangles = (0..2 * cells * cells).map(|at| [3 * at, 3 * at + 1, 3 * at + 2]).collect();
    LevelPiece::mesh(vertices, triangles).unwrap()
}
