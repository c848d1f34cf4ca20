//! Signed distances to shapes and between them, on the CPU. Negative is inside, or overlapping.

use glam::{DVec3, Vec2, Vec3};

use super::gjk::signed_distance;
use super::{Hull, Pose, Shape, segment_distance};

impl Shape {
    /// From a point in the shape's own frame to its surface.
    pub(crate) fn distance(&self, point: Vec3) -> f32 {
        let off_axis = point.with_x(0.0).length();
        match *self {
            Self::Sphere { radius } => point.length() - radius,
            Self::Capsule { half_length, radius } => {
                (point.x.abs() - half_length).max(0.0).hypot(off_axis) - radius
            }
            Self::Box { half_extents } => {
                let beyond = point.abs() - half_extents;
                beyond.max(Vec3::ZERO).length() + beyond.max_element().min(0.0)
            }
            Self::Cylinder { half_length, radius } => {
                let beyond = Vec2::new(point.x.abs() - half_length, off_axis - radius);
                beyond.max(Vec2::ZERO).length() + beyond.max_element().min(0.0)
            }
            Self::Hull(ref hull) => hull.distance(point),
        }
    }

    /// The clearance between two shapes in these poses.
    pub(crate) fn gap(&self, pose: Pose, other: &Self, other_pose: Pose) -> f32 {
        let relative = pose.inverse() * other_pose;
        if let Some(((half, radius), (other_half, other_radius))) = self.as_capsule().zip(other.as_capsule())
        {
            let ends = |half: f32| [Vec3::X * -half, Vec3::X * half];
            let others = ends(other_half).map(|end| relative.transform_point(end));
            return segment_distance(ends(half), others) - radius - other_radius;
        }
        let ((core, radius), (other_core, other_radius)) = (self.core(), other.core());
        let support = |direction: DVec3| {
            let direction = direction.as_vec3();
            let theirs =
                relative.transform_point(other_core.support(relative.rotation.conjugate() * -direction));
            core.support(direction).as_dvec3() - theirs.as_dvec3()
        };
        signed_distance(support) as f32 - radius - other_radius
    }

    /// The shape as a radius round a core. Searches end sooner on a segment than on a round surface.
    fn core(&self) -> (Self, f32) {
        match self.as_capsule() {
            Some((half_length, radius)) => (Self::Capsule { half_length, radius: 0.0 }, radius),
            None => (self.clone(), 0.0),
        }
    }
}

impl Hull {
    pub(super) fn distance(&self, point: Vec3) -> f32 {
        let (mut deepest, mut nearest) = (f32::MIN, f32::MAX);
        for triangle in self.triangles() {
            let [a, b, c] = triangle.map(|corner| self.vertices()[corner as usize]);
            let Some(normal) = (b - a).cross(c - a).try_normalize() else { continue };
            let height = normal.dot(point - a);
            deepest = deepest.max(height);
            if height > 0.0 && height < nearest {
                let edges = [[a, b], [b, c], [c, a]];
                let is_over =
                    edges.iter().all(|&[from, to]| (to - from).cross(point - from).dot(normal) >= 0.0);
                let to_edges = edges.iter().map(|&edge| segment_distance(edge, [point; 2]));
                nearest = if is_over { height } else { to_edges.fold(nearest, f32::min) };
            }
        }
        if deepest > 0.0 { nearest } else { deepest }
    }
}

#[cfg(test)]
mod tests {
    use glam::{Quat, Vec3};
    use parry3d::shape::SharedShape;

    use crate::geometry::random::uniform;
    use crate::geometry::{Pose, Shape};

    #[test]
    fn gaps_and_distances_agree_with_parry() {
        let mut draws = 0;
        let mut next = move || {
            draws += 1;
            uniform(draws) as f32
        };
        let mut point = move || Vec3::new(next(), next(), next()) - 0.5;
        let mut shape = |kind: usize| {
            let size = point().abs() + 0.05;
            let corners: Vec<Vec3> = (0..12).map(|_| point()).collect();
            let (ours, theirs) = match kind % 3 {
                0 => (Shape::Box { half_extents: size }, SharedShape::cuboid(size.x, size.y, size.z)),
                1 => (Shape::hull(&corners).unwrap(), SharedShape::convex_hull(&corners).unwrap()),
                _ => (
                    Shape::Capsule { half_length: size.x, radius: size.y },
                    SharedShape::segment(-size.x * Vec3::X, size.x * Vec3::X),
                ),
            };
            (ours, theirs, Pose::new(1.5 * point(), Quat::from_scaled_axis(6.0 * point())))
        };
        let mut overlaps = 0;
        for case in 0..900 {
            let ((a, their_a, at_a), (b, their_b, at_b)) = (shape(case), shape(case / 3));
            let [first, second] =
                [at_a, at_b].map(|at| parry3d::math::Pose::from_parts(at.position, at.rotation));
            let contact =
                parry3d::query::contact(&first, &*their_a, &second, &*their_b, 9.0).unwrap().unwrap();
            // Parry is given the cores, since on a round surface it stops millimetres short.
            let gap = a.gap(at_a, &b, at_b) + a.core().1 + b.core().1;
            assert!((gap - contact.dist).abs() < 1e-3, "case {case}: {gap}, not {}", contact.dist);
            overlaps += usize::from(gap < 0.0);
            let outside = their_a.distance_to_local_point(at_b.position, true);
            assert!(
                ((a.distance(at_b.position) + a.core().1).max(0.0) - outside).abs() < 1e-3,
                "case {case}"
            );
        }
        assert!((100..700).contains(&overlaps), "{overlaps}");
    }

    #[test]
    fn aligned_and_concentric_shapes_have_their_known_gaps() {
        let (cube, drum) =
            (Shape::Box { half_extents: Vec3::ONE }, Shape::Cylinder { half_length: 0.5, radius: 2.0 });
        let ball = Shape::Sphere { radius: 0.25 };
        let cases = [
            (&cube, &cube, Vec3::ZERO, -2.0),
            (&cube, &cube, Vec3::X * 2.0, 0.0),
            (&cube, &cube, Vec3::splat(3.0), 3f32.sqrt()),
            (&cube, &ball, Vec3::ZERO, -1.25),
            (&drum, &drum, Vec3::ZERO, -1.0),
            (&drum, &drum, Vec3::Y * 3.9, -0.1),
            (&drum, &ball, Vec3::new(0.0, 3.0, 4.0), 2.75),
        ];
        for (a, b, apart, right) in cases {
            let gap = a.gap(Pose::IDENTITY, b, Pose::new(apart, Quat::IDENTITY));
            assert!((gap - right).abs() < 1e-4, "{a:?} and {b:?} at {apart}: {gap}");
        }
    }
}
