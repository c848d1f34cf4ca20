use std::f32::consts::PI;
use std::ops::RangeInclusive;

use glam::{Vec3, Vec3Swizzles};

use super::{Hull, Pose};
use crate::error::{Result, check_range};

/// Metres from a shape's centre to its surface. The least is a hundred of the solver's units of position.
pub(super) const HALF_SIZE_M: RangeInclusive<f32> = 1e-4..=20.0;

/// A convex solid. All but a hull are centred on their own origin.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Shape {
    /// A ball.
    Sphere {
        /// Metres.
        radius: f32,
    },
    /// The points within `radius` of a segment along X. With no length it is a sphere.
    Capsule {
        /// Half the distance between the centres of the two caps, in metres.
        half_length: f32,
        /// Metres.
        radius: f32,
    },
    /// A box whose edges run along the axes.
    Box {
        /// Half its size along X, Y and Z, in metres.
        half_extents: Vec3,
    },
    /// A cylinder whose axis is X.
    Cylinder {
        /// Half the distance between its flat ends, in metres.
        half_length: f32,
        /// Metres.
        radius: f32,
    },
    /// The convex hull of some points: see [`Shape::hull`].
    Hull(Hull),
}

impl Shape {
    /// The smallest convex solid that holds the points. See [`Hull::new`] for what is refused.
    pub fn hull(points: &[Vec3]) -> Result<Self> {
        Hull::new(points).map(Self::Hull)
    }

    /// `sphere`, `capsule`, `box`, `cylinder` or `hull`.
    pub fn name(&self) -> &'static str {
        match self {
            Self::Sphere { .. } => "sphere",
            Self::Capsule { .. } => "capsule",
            Self::Box { .. } => "box",
            Self::Cylinder { .. } => "cylinder",
            Self::Hull(_) => "hull",
        }
    }

    /// Cubic metres.
    pub fn volume(&self) -> f32 {
        match *self {
            Self::Sphere { radius } => 4.0 / 3.0 * PI * radius.powi(3),
            Self::Capsule { half_length, radius } => {
                PI * radius * radius * (2.0 * half_length + 4.0 / 3.0 * radius)
            }
            Self::Box { half_extents } => 8.0 * half_extents.element_product(),
            Self::Cylinder { half_length, radius } => 2.0 * PI * radius * radius * half_length,
            Self::Hull(ref hull) => hull.solid().mass,
        }
    }

    /// The centre of mass and the principal axes of inertia. Only a hull's are not its own origin and axes.
    pub fn mass_frame(&self) -> Pose {
        match self {
            Self::Hull(hull) => hull.solid().frame,
            _ => Pose::IDENTITY,
        }
    }

    /// The moments of inertia, about the axes of [`Shape::mass_frame`], of one kilogram spread evenly through it.
    pub fn unit_inertia(&self) -> Vec3 {
        match *self {
            Self::Sphere { radius } => Vec3::splat(0.4 * radius * radius),
            Self::Capsule { half_length, radius: r } => {
                let length = 2.0 * half_length;
                let tube = length / (length + 4.0 / 3.0 * r);
                let caps = 1.0 - tube;
                let axial = (0.5 * tube + 0.4 * caps) * r * r;
                let across = tube * (length * length / 12.0 + r * r / 4.0)
                    + caps * (0.4 * r * r + length * length / 4.0 + 3.0 * length * r / 8.0);
                Vec3::new(axial, across, across)
            }
            Self::Box { half_extents } => {
                let squares = half_extents * half_extents;
                (squares.yzx() + squares.zxy()) / 3.0
            }
            Self::Cylinder { half_length, radius } => {
                let across = half_length * half_length / 3.0 + radius * radius / 4.0;
                Vec3::new(0.5 * radius * radius, across, across)
            }
            Self::Hull(ref hull) => hull.solid().inertia / hull.solid().mass,
        }
    }

    /// A point of the shape that is farthest along `direction`.
    pub fn support(&self, direction: Vec3) -> Vec3 {
        let end = |half_length: f32| Vec3::X * half_length.copysign(direction.x);
        match *self {
            Self::Sphere { radius } => direction.normalize_or_zero() * radius,
            Self::Capsule { half_length, radius } => {
                end(half_length) + direction.normalize_or_zero() * radius
            }
            Self::Box { half_extents } => half_extents.copysign(direction),
            Self::Cylinder { half_length, radius } => {
                end(half_length) + direction.with_x(0.0).normalize_or_zero() * radius
            }
            Self::Hull(ref hull) => super::hull::farthest_along(hull.vertices(), direction),
        }
    }

    /// The lowest and highest corner of the box round the shape when it has this pose.
    pub fn bounds(&self, pose: Pose) -> [Vec3; 2] {
        let farthest = |along: Vec3| pose.transform_point(self.support(pose.rotation.conjugate() * along));
        [-1.0, 1.0].map(|side| Vec3::from([0, 1, 2].map(|axis| farthest(Vec3::AXES[axis] * side)[axis])))
    }

    /// The shape with every length multiplied by a positive factor.
    #[must_use]
    pub fn scaled(&self, factor: f32) -> Self {
        match *self {
            Self::Sphere { radius } => Self::Sphere { radius: radius * factor },
            Self::Capsule { half_length, radius } => {
                Self::Capsule { half_length: half_length * factor, radius: radius * factor }
            }
            Self::Box { half_extents } => Self::Box { half_extents: half_extents * factor },
            Self::Cylinder { half_length, radius } => {
                Self::Cylinder { half_length: half_length * factor, radius: radius * factor }
            }
            Self::Hull(ref hull) => Self::Hull(hull.scaled(factor)),
        }
    }

    /// Checks that its sizes are ones that the solver can use.
    pub fn validate(&self) -> Result<()> {
        match *self {
            Self::Sphere { radius } => check_range("radius", radius, HALF_SIZE_M),
            Self::Capsule { half_length, radius } => {
                check_range("radius", radius, HALF_SIZE_M)?;
                check_range("half_length", half_length, 0.0..=*HALF_SIZE_M.end())
            }
            Self::Box { half_extents } => half_extents
                .to_array()
                .into_iter()
                .try_for_each(|half| check_range("half_extents", half, HALF_SIZE_M)),
            Self::Cylinder { half_length, radius } => {
                check_range("radius", radius, HALF_SIZE_M)?;
                check_range("half_length", half_length, HALF_SIZE_M)
            }
            Self::Hull(ref hull) => {
                check_range("half the hull's thickness", hull.inner_radius(), HALF_SIZE_M)
            }
        }
    }

    /// From the centre of mass to the nearest point of the surface.
    pub(crate) fn inner_radius(&self) -> f32 {
        match *self {
            Self::Sphere { radius } | Self::Capsule { radius, .. } => radius,
            Self::Box { half_extents } => half_extents.min_element(),
            Self::Cylinder { half_length, radius } => half_length.min(radius),
            Self::Hull(ref hull) => hull.inner_radius(),
        }
    }

    /// Points, and a radius round their hull, that hold the shape closely.
    pub(crate) fn enclosure(&self) -> (Vec<Vec3>, f32) {
        match *self {
            Self::Sphere { radius } => (vec![Vec3::ZERO], radius),
            Self::Capsule { half_length, radius } | Self::Cylinder { half_length, radius } => {
                (vec![Vec3::X * half_length, Vec3::X * -half_length], radius)
            }
            Self::Box { .. } => (self.mesh().positions, 0.0),
            Self::Hull(ref hull) => (hull.vertices().to_vec(), 0.0),
        }
    }

    /// The half length and the radius of a capsule or a sphere.
    pub(crate) fn as_capsule(&self) -> Option<(f32, f32)> {
        match *self {
            Self::Sphere { radius } => Some((0.0, radius)),
            Self::Capsule { half_length, radius } => Some((half_length, radius)),
            _ => None,
        }
    }
}

/// The distance between two segments, each given by its ends (Ericson, Real-Time Collision Detection, 5.1.9).
pub(crate) fn segment_distance([p, p_end]: [Vec3; 2], [q, q_end]: [Vec3; 2]) -> f32 {
    let (u, v, r) = (p_end - p, q_end - q, p - q);
    let (uu, vv, uv, ur, vr) = (u.dot(u), v.dot(v), u.dot(v), u.dot(r), v.dot(r));
    let share = |above: f32, below: f32| if below > 0.0 { (above / below).clamp(0.0, 1.0) } else { 0.0 };
    let s = share(uv * vr - ur * vv, uu * vv - uv * uv);
    let t = share(uv * s + vr, vv);
    let s = share(uv * t - ur, uu);
    (r + s * u - t * v).length()
}
