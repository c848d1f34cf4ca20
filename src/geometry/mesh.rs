//! Triangles for drawing a shape.

use std::f32::consts::{FRAC_PI_2, TAU};

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::Shape;

/// Sides of a round shape. The mesh is within 1% of the radius of the true surface.
const SIDES: u32 = 32;
/// Its multiples fill the range from 0 to 1 evenly.
const GOLDEN_SECTION: f32 = 0.618_034;

/// The surface of a [`Shape`], in its own frame. Vertices are repeated along sharp edges.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct ShapeMesh {
    /// Metres.
    pub positions: Vec<Vec3>,
    /// One for each position, pointing out.
    pub normals: Vec<Vec3>,
    /// Anticlockwise as seen from outside.
    pub triangles: Vec<[u32; 3]>,
}

impl Shape {
    /// Its surface as triangles.
    pub fn mesh(&self) -> ShapeMesh {
        let mut mesh = ShapeMesh::default();
        match *self {
            Self::Sphere { radius } => mesh.add_capsule(0.0, radius),
            Self::Capsule { half_length, radius } => mesh.add_capsule(half_length, radius),
            Self::Box { half_extents } => {
                for normal in Vec3::AXES.into_iter().flat_map(|axis| [axis, -axis]) {
                    let (u, v) = (normal.zxy(), normal.yzx().abs());
                    mesh.add_polygon(
                        &[u + v, v - u, -u - v, u - v].map(|corner| (normal + corner) * half_extents),
                    );
                }
            }
            Self::Cylinder { half_length, radius } => {
                let (left, right) = (Vec2::new(-half_length, radius), Vec2::new(half_length, radius));
                mesh.add_lathe(&[(left.with_y(0.0), Vec2::NEG_X), (left, Vec2::NEG_X)]);
                mesh.add_lathe(&[(left, Vec2::Y), (right, Vec2::Y)]);
                mesh.add_lathe(&[(right, Vec2::X), (right.with_y(0.0), Vec2::X)]);
            }
            Self::Hull(ref hull) => {
                for triangle in hull.triangles() {
                    mesh.add_polygon(&triangle.map(|corner| hull.vertices()[corner as usize]));
                }
            }
        }
        mesh
    }

    /// Points spread evenly over its surface, each with the area that it stands for.
    pub(crate) fn surface_points(&self, count: usize) -> Vec<(Vec3, f32)> {
        let ShapeMesh { positions, triangles, .. } = self.mesh();
        let corners = |triangle: &[u32; 3]| triangle.map(|corner| positions[corner as usize]);
        let area_of = |[a, b, c]: [Vec3; 3]| 0.5 * (b - a).cross(c - a).length();
        let each = triangles.iter().map(corners).map(area_of).sum::<f32>() / count as f32;
        let (mut points, mut passed) = (Vec::with_capacity(count), 0.0);
        for [a, b, c] in triangles.iter().map(corners) {
            let area = area_of([a, b, c]);
            while (points.len() as f32 + 0.5) * each < passed + area {
                let out = (((points.len() as f32 + 0.5) * each - passed) / area).sqrt();
                let across = (points.len() as f32 * GOLDEN_SECTION).fract();
                points.push((a.lerp(b.lerp(c, across), out), each));
            }
            passed += area;
        }
        points
    }
}

impl ShapeMesh {
    fn add_polygon(&mut self, corners: &[Vec3]) {
        let first = self.positions.len() as u32;
        let normal = (corners[1] - corners[0]).cross(corners[2] - corners[0]).normalize_or(Vec3::Y);
        self.positions.extend(corners);
        self.normals.extend(corners.iter().map(|_| normal));
        self.triangles.extend((2..corners.len() as u32).map(|last| [first, first + last - 1, first + last]));
    }

    fn add_capsule(&mut self, half_length: f32, radius: f32) {
        let quarter = SIDES / 4;
        let ring = |side: f32, turn: u32| {
            let up = (FRAC_PI_2 * turn as f32 / quarter as f32).sin();
            let normal = Vec2::new(side * (1.0 - up * up).sqrt(), up);
            (Vec2::X * side * half_length + normal * radius, normal)
        };
        let left = (0..=quarter).map(|turn| ring(-1.0, turn));
        let mut outline: Vec<(Vec2, Vec2)> =
            left.chain((0..=quarter).rev().map(|turn| ring(1.0, turn))).collect();
        outline.dedup();
        self.add_lathe(&outline);
    }

    /// Turns an outline about X. Each of its points is a place and a normal, along the axis and away from it.
    fn add_lathe(&mut self, outline: &[(Vec2, Vec2)]) {
        let first = self.positions.len() as u32;
        for &(place, normal) in outline {
            for side in 0..SIDES {
                let (sine, cosine) = (TAU * side as f32 / SIDES as f32).sin_cos();
                let turned = |flat: Vec2| Vec3::new(flat.x, flat.y * cosine, flat.y * sine);
                self.positions.push(turned(place));
                self.normals.push(turned(normal));
            }
        }
        for (ring, pair) in (0..).zip(outline.windows(2)) {
            for side in 0..SIDES {
                let [a, b] = [side, (side + 1) % SIDES].map(|side| first + ring * SIDES + side);
                self.triangles.extend((pair[0].0.y > 0.0).then_some([a, b, b + SIDES]));
                self.triangles.extend((pair[1].0.y > 0.0).then_some([a, b + SIDES, a + SIDES]));
            }
        }
    }
}
