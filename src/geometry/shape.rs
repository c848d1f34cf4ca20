use std::f32::consts::PI;

use glam::Vec3;

/// A convex solid, centred on its own origin.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Shape {
    /// The points within `radius` of a segment along X. With no length it is a sphere.
    Capsule {
        /// Half the distance between the centres of the two caps, in metres.
        half_length: f32,
        /// Metres.
        radius: f32,
    },
}

impl Shape {
    /// Cubic metres.
    pub fn volume(&self) -> f32 {
        let &Self::Capsule { half_length, radius } = self;
        PI * radius * radius * (2.0 * half_length + 4.0 / 3.0 * radius)
    }

    /// The moments of inertia about X, Y and Z of one kilogram spread evenly through the shape.
    pub fn unit_inertia(&self) -> Vec3 {
        let &Self::Capsule { half_length, radius: r } = self;
        let length = 2.0 * half_length;
        let tube = length / (length + 4.0 / 3.0 * r);
        let caps = 1.0 - tube;
        let axial = (0.5 * tube + 0.4 * caps) * r * r;
        let across = tube * (length * length / 12.0 + r * r / 4.0)
            + caps * (0.4 * r * r + length * length / 4.0 + 3.0 * length * r / 8.0);
        Vec3::new(axial, across, across)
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
