//! A body before it has a shape.

use glam::Vec3;

use crate::character::anatomy::humanoid::Role;

pub(super) struct Part {
    pub bone: usize,
    /// An index into the parts, lower than this one's.
    pub parent: Option<usize>,
    pub role: Option<Role>,
    /// 1 on a humanoid's left, -1 on its right, and otherwise 0.
    pub side: i8,
    pub origin: Vec3,
    /// From the origin to the next joint, or through the skin of a part that ends a chain.
    pub span: Vec3,
    /// Whether it ends its limb, or the trunk.
    pub is_tip: bool,
    /// Whether it belongs to a leg, arm or wing, rather than to the trunk, neck or tail.
    pub in_limb: bool,
    /// Points, each with its area.
    pub skin: Vec<(Vec3, f32)>,
}
