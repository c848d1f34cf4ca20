//! The 16-body humanoid that the benchmark workloads are defined on.

use glam::Vec3;

use super::{Body, Collider, Joint, Rig};
use crate::geometry::Pose;

/// A body in model space, where every bone's rest rotation is the identity. Limbs are the left ones.
struct Part {
    name: &'static str,
    origin: [f32; 3],
    /// The centres of the two caps, and the radius.
    capsule: ([f32; 3], [f32; 3], f32),
    mass: f32,
    link: Option<Link>,
}

/// The joint at a part's origin. Angles are in degrees, and no swing makes a hinge.
struct Link {
    parent: &'static str,
    /// The X and Y axes of the parent's frame.
    parent_axes: [[f32; 3]; 2],
    /// The X axis of the child's frame, whose Y axis points forward.
    child_x: [f32; 3],
    swing: f32,
    twist: [f32; 2],
}

const TRUNK: [Part; 4] = [
    Part {
        name: "pelvis",
        origin: [0.0, 0.98, 0.0],
        capsule: ([-0.06, 0.98, 0.0], [0.06, 0.98, 0.0], 0.11),
        mass: 11.0,
        link: None,
    },
    Part {
        name: "abdomen",
        origin: [0.0, 1.07, 0.0],
        capsule: ([-0.05, 1.16, 0.0], [0.05, 1.16, 0.0], 0.1),
        mass: 10.0,
        link: Some(Link {
            parent: "pelvis",
            parent_axes: [[0.0, 0.988936, 0.14834], [0.0, -0.14834, 0.988936]],
            child_x: [0.0, 1.0, 0.0],
            swing: 25.0,
            twist: [-20.0, 20.0],
        }),
    },
    Part {
        name: "chest",
        origin: [0.0, 1.26, 0.0],
        capsule: ([-0.07, 1.36, 0.0], [0.07, 1.36, 0.0], 0.115),
        mass: 14.0,
        link: Some(Link {
            parent: "abdomen",
            parent_axes: [[0.0, 0.988936, 0.14834], [0.0, -0.14834, 0.988936]],
            child_x: [0.0, 1.0, 0.0],
            swing: 25.0,
            twist: [-20.0, 20.0],
        }),
    },
    Part {
        name: "head",
        origin: [0.0, 1.5, 0.0],
        capsule: ([0.0, 1.6, 0.0], [0.0, 1.66, 0.0], 0.095),
        mass: 5.5,
        link: Some(Link {
            parent: "chest",
            parent_axes: [[0.0, 1.0, 0.0], [0.0, 0.0, 1.0]],
            child_x: [0.0, 1.0, 0.0],
            swing: 40.0,
            twist: [-50.0, 50.0],
        }),
    },
];

const ARM: [Part; 3] = [
    Part {
        name: "upper_arm",
        origin: [0.22, 1.43, 0.0],
        capsule: ([0.2248, 1.3952, 0.0], [0.2552, 1.1748, 0.0], 0.045),
        mass: 2.1,
        link: Some(Link {
            parent: "chest",
            parent_axes: [[0.795046, -0.496904, 0.347833], [-0.202433, 0.323204, 0.924424]],
            child_x: [0.136637, -0.990621, 0.0],
            swing: 85.0,
            twist: [-45.0, 45.0],
        }),
    },
    Part {
        name: "forearm",
        origin: [0.26, 1.14, 0.0],
        capsule: ([0.2639, 1.1062, 0.0], [0.2861, 0.9138, 0.0], 0.04),
        mass: 1.3,
        link: Some(Link {
            parent: "upper_arm",
            parent_axes: [[-0.993409, -0.114624, 0.0], [0.0, 0.0, 1.0]],
            child_x: [-0.993409, -0.114624, 0.0],
            swing: 0.0,
            twist: [-2.0, 140.0],
        }),
    },
    Part {
        name: "hand",
        origin: [0.29, 0.88, 0.0],
        capsule: ([0.29375, 0.84, 0.0], [0.3017, 0.7552, 0.0], 0.035),
        mass: 0.5,
        link: Some(Link {
            parent: "forearm",
            parent_axes: [[0.093341, -0.995634, 0.0], [0.0, 0.0, 1.0]],
            child_x: [0.093341, -0.995634, 0.0],
            swing: 45.0,
            twist: [-30.0, 30.0],
        }),
    },
];

const LEG: [Part; 3] = [
    Part {
        name: "thigh",
        origin: [0.095, 0.92, 0.0],
        capsule: ([0.095, 0.84, 0.0], [0.095, 0.56, 0.0], 0.07),
        mass: 8.5,
        link: Some(Link {
            parent: "pelvis",
            parent_axes: [[0.169031, -0.845154, 0.507093], [-0.046454, 0.507093, 0.860639]],
            child_x: [0.0, -1.0, 0.0],
            swing: 55.0,
            twist: [-25.0, 25.0],
        }),
    },
    Part {
        name: "shin",
        origin: [0.095, 0.5, 0.0],
        capsule: ([0.095, 0.44, 0.0], [0.095, 0.15, 0.0], 0.05),
        mass: 3.6,
        link: Some(Link {
            parent: "thigh",
            parent_axes: [[1.0, 0.0, 0.0], [0.0, 0.0, 1.0]],
            child_x: [1.0, 0.0, 0.0],
            swing: 0.0,
            twist: [-2.0, 140.0],
        }),
    },
    Part {
        name: "foot",
        origin: [0.095, 0.085, 0.0],
        capsule: ([0.095, 0.04, -0.02], [0.095, 0.04, 0.15], 0.04),
        mass: 1.25,
        link: Some(Link {
            parent: "shin",
            parent_axes: [[0.0, -1.0, 0.0], [0.0, 0.0, 1.0]],
            child_x: [0.0, -1.0, 0.0],
            swing: 30.0,
            twist: [-15.0, 15.0],
        }),
    },
];

impl Rig {
    /// The reference humanoid, `builtin:reference`: 16 capsules, 15 joints and 75 kg, standing at the origin and facing +Z.
    pub fn reference() -> Self {
        let mut rig = Self::default();
        for (parts, side) in [(&TRUNK[..], ""), (&ARM, "_l"), (&ARM, "_r"), (&LEG, "_l"), (&LEG, "_r")] {
            for part in parts {
                add_part(&mut rig, part, side);
            }
        }
        rig
    }
}

fn add_part(rig: &mut Rig, part: &Part, side: &str) {
    let mirror = if side == "_r" { Vec3::new(-1.0, 1.0, 1.0) } else { Vec3::ONE };
    let place = |point: [f32; 3]| Vec3::from(point) * mirror;
    let origin = place(part.origin);
    if let Some(link) = &part.link {
        let is_parent =
            |body: &Body| body.bone == link.parent || body.bone.strip_suffix(side) == Some(link.parent);
        let parent = rig.bodies.iter().position(is_parent).expect("parents come first in the tables");
        let is_hinge = link.swing == 0.0;
        // A hinge's axis is an axis of rotation, which a mirror also reverses.
        let handed = if is_hinge { mirror.x } else { 1.0 };
        let [x, y] = link.parent_axes.map(place);
        let parent_frame = Pose::from_axes(origin - rig.bodies[parent].rest.position, x * handed, y);
        let child_frame = Pose::from_axes(Vec3::ZERO, place(link.child_x) * handed, Vec3::Z);
        let (child, swing) = (rig.bodies.len(), link.swing.to_radians());
        let joint = if is_hinge {
            Joint::hinge(parent, child, parent_frame, child_frame)
        } else {
            Joint::ball(parent, child, parent_frame, child_frame).with_swing(swing, swing)
        };
        rig.joints.push(joint.with_twist(link.twist[0].to_radians(), link.twist[1].to_radians()));
    }
    let (a, b, radius) = part.capsule;
    let collider = Collider::capsule(place(a) - origin, place(b) - origin, radius);
    rig.bodies.push(Body::new(format!("{}{side}", part.name), Pose::at(origin), collider, part.mass));
}
