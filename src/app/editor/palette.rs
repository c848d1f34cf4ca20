//! The colours of the parts, in the tree and in the scene.

use egui::Color32;

use crate::rig::edit::{Kind, Set};

/// Of whatever is not a member of the preset that is shown.
pub(super) const OUTSIDE_PRESET: Color32 = Color32::from_gray(125);
pub(super) const OUTSIDE_PRESET_IN_VIEWPORT: Color32 = Color32::from_gray(205);
pub(super) const FAULT: Color32 = Color32::from_rgb(255, 30, 30);
/// X, Y and Z.
pub(super) const AXES: [Color32; 3] =
    [Color32::from_rgb(240, 70, 80), Color32::from_rgb(110, 215, 50), Color32::from_rgb(60, 130, 255)];
/// Of the handle that is under the pointer, or held.
pub(super) const ACTIVE: Color32 = Color32::from_rgb(255, 240, 70);

pub(super) fn of_kind(kind: Kind) -> Color32 {
    match kind {
        Kind::Bone => Color32::WHITE,
        Kind::Body => Color32::from_rgb(110, 175, 255),
        Kind::Collider => Color32::from_rgb(245, 220, 90),
        Kind::Joint => Color32::from_rgb(90, 220, 120),
        Kind::Control => Color32::from_rgb(255, 105, 105),
    }
}

pub(super) fn of_set(set: Set) -> Color32 {
    match set {
        Set::Ragdoll => Color32::from_rgb(255, 165, 40),
        Set::Hit => Color32::from_rgb(40, 140, 255),
        Set::Cloth => Color32::from_rgb(190, 90, 255),
    }
}

/// Of a body that the selected one collides with, or passes through.
pub(super) fn of_pair(collides: bool) -> Color32 {
    if collides { Color32::from_rgb(60, 230, 200) } else { Color32::from_gray(150) }
}
