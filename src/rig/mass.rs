//! A body's centre of mass, inertia and bounds, computed from its colliders.

use std::f32::consts::PI;

use glam::{Mat3, Quat, Vec3};

use super::collider::DEFAULT_DENSITY;
use super::{Body, Collider};
use crate::geometry::{MassProperties, Pose, Shape};

impl Body {
    /// A free body whose mass is that of its colliders at their densities.
    pub fn of_colliders(bone: impl Into<String>, rest: Pose, colliders: Vec<Collider>) -> Self {
        let mass = colliders.iter().map(|collider| collider.density * collider.shape.volume()).sum();
        let stand_in = Collider::capsule(Vec3::ZERO, Vec3::ZERO, 0.0);
        Self { colliders, ..Self::new(bone, rest, stand_in, mass) }
    }

    /// The centre of mass and the principal axes of inertia, in the bone's frame. The least moment is about X.
    pub fn mass_frame(&self) -> Pose {
        self.unit_mass().0
    }

    /// The moments of inertia about the axes of [`Body::mass_frame`], in kg m². With no collider they are those
    /// of a ball of water.
    pub fn inertia(&self) -> Vec3 {
        let unit = self.unit_mass().1;
        unit.max(Vec3::splat(self.inertia_floor * unit.max_element())) * self.mass * self.inertia_scale
    }

    /// The mass frame, and the inertia of one kilogram.
    fn unit_mass(&self) -> (Pose, Vec3) {
        match &self.colliders[..] {
            [] => {
                let radius = (0.75 / PI * self.mass / DEFAULT_DENSITY).cbrt();
                (Pose::IDENTITY, Shape::Sphere { radius }.unit_inertia())
            }
            [only] if self.is_one_capsule() => (only.pose, only.shape.unit_inertia()),
            colliders => {
                let whole =
                    MassProperties::of(colliders.iter().map(|part| (&part.shape, part.pose, part.density)));
                let order = [0, 1, 2].map(|axis| (whole.inertia.min_position() + axis) % 3);
                let turn = Quat::from_mat3(&Mat3::from_cols_array_2d(
                    &order.map(|axis| Vec3::AXES[axis].to_array()),
                ));
                (
                    whole.frame * Pose::new(Vec3::ZERO, turn),
                    Vec3::from(order.map(|axis| whole.inertia[axis] / whole.mass)),
                )
            }
        }
    }

    /// Whether it has just one collider, and that a capsule or a sphere. The solver has a fast path for those.
    pub(crate) fn is_one_capsule(&self) -> bool {
        matches!(&self.colliders[..], [only] if only.shape.as_capsule().is_some())
    }

    /// The lowest and highest corner of the box around the colliders when the bone has this pose.
    pub(crate) fn bounds_at(&self, bone: Pose) -> [Vec3; 2] {
        if self.is_one_capsule() || self.colliders.is_empty() {
            let ([a, b], radius) = self.capsule_at(bone);
            return [a.min(b) - radius, a.max(b) + radius];
        }
        let boxes = self.colliders.iter().map(|collider| collider.shape.bounds(bone * collider.pose));
        boxes.fold([Vec3::MAX, Vec3::MIN], |[low, high], [least, most]| [low.min(least), high.max(most)])
    }

    /// Half the length and the radius of a capsule along the mass frame's X axis that holds the colliders.
    pub(crate) fn capsule_size(&self) -> (f32, f32) {
        if let [only] = &self.colliders[..]
            && let Some(size) = only.shape.as_capsule()
        {
            return size;
        }
        let from_bone = self.mass_frame().inverse();
        let balls = self.colliders.iter().flat_map(|collider| {
            let (corners, radius) = collider.shape.enclosure();
            corners
                .into_iter()
                .map(move |corner| ((from_bone * collider.pose).transform_point(corner), radius))
        });
        let balls: Vec<(Vec3, f32)> = balls.collect();
        let off_axis = |centre: Vec3| centre.with_x(0.0).length();
        let radius = balls.iter().map(|&(centre, radius)| off_axis(centre) + radius).fold(0.0, f32::max);
        let needed = |&(centre, own): &(Vec3, f32)| {
            centre.x.abs() - ((radius - own).powi(2) - off_axis(centre).powi(2)).max(0.0).sqrt()
        };
        (balls.iter().map(needed).fold(0.0, f32::max), radius)
    }

    /// The ends of that capsule's segment and its radius, when the bone has this pose.
    pub(crate) fn capsule_at(&self, bone: Pose) -> ([Vec3; 2], f32) {
        let (half_length, radius) = self.capsule_size();
        let frame = bone * self.mass_frame();
        ([-half_length, half_length].map(|x| frame.transform_point(Vec3::X * x)), radius)
    }
}
