use std::ops::Mul;

use glam::{Affine3A, Mat3, Quat, Vec3};

/// A position and a rotation, with no scale.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Pose {
    /// Metres.
    pub position: Vec3,
    /// A unit quaternion.
    pub rotation: Quat,
}

impl Pose {
    /// The pose that moves nothing.
    pub const IDENTITY: Self = Self::new(Vec3::ZERO, Quat::IDENTITY);

    /// A pose from its parts.
    pub const fn new(position: Vec3, rotation: Quat) -> Self {
        Self { position, rotation }
    }

    /// A pose that only translates.
    pub const fn at(position: Vec3) -> Self {
        Self::new(position, Quat::IDENTITY)
    }

    /// The pose whose X axis is along `x` and whose Y axis is as near to `y` as that allows.
    pub fn from_axes(position: Vec3, x: Vec3, y: Vec3) -> Self {
        let x = x.normalize_or(Vec3::X);
        let z = x.cross(y).normalize_or(x.any_orthonormal_vector());
        Self::new(position, Quat::from_mat3(&Mat3::from_cols(x, z.cross(x), z)).normalize())
    }

    /// The rigid part of a transform that may scale, shear or mirror. A mirror is taken to have flipped Z.
    pub fn from_affine(transform: Affine3A) -> Self {
        Self::from_axes(transform.translation.into(), transform.x_axis.into(), transform.y_axis.into())
    }

    /// The pose that undoes this one.
    #[must_use]
    pub fn inverse(self) -> Self {
        let rotation = self.rotation.conjugate();
        Self::new(rotation * -self.position, rotation)
    }

    /// Takes a point from this pose's frame to the frame that the pose is given in.
    pub fn transform_point(self, point: Vec3) -> Vec3 {
        self.position + self.rotation * point
    }

    /// Whether all numbers are finite and the rotation has unit length.
    pub(crate) fn is_valid(self) -> bool {
        self.position.is_finite() && (self.rotation.length() - 1.0).abs() < 1e-3
    }
}

impl Mul for Pose {
    type Output = Self;

    fn mul(self, inner: Self) -> Self {
        Self::new(self.transform_point(inner.position), (self.rotation * inner.rotation).normalize())
    }
}
