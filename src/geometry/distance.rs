//! Signed distances to shapes and between them, on the CPU. Negative is inside, or overlapping.

use glam::{Vec2, Vec3};
use parry3d::query::PointQuery;
use parry3d::query::details::contact_support_map_support_map;
use parry3d::shape::{SupportMap, Triangle};

use super::{Hull, Pose, Shape, segment_distance};

/// Keeps parry3d's trait out of the public API.
struct Convex<'a>(&'a Shape);

impl SupportMap for Convex<'_> {
    fn local_support_point(&self, direction: Vec3) -> Vec3 {
        self.0.support(direction)
    }
}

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
        let relative = parry3d::math::Pose::from_parts(relative.position, relative.rotation);
        // With no bound on the distance, only shapes that share a centre have no answer.
        contact_support_map_support_map(&relative, &Convex(self), &Convex(other), 1e9)
            .map_or(-self.inner_radius() - other.inner_radius(), |contact| contact.dist)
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
                nearest = nearest.min(Triangle::new(a, b, c).distance_to_local_point(point, true));
            }
        }
        if deepest > 0.0 { nearest } else { deepest }
    }
}
