//! Colliders, bones and joints, drawn over the picture so that the skin never hides them.

use egui::{Color32, Mesh, Painter, Pos2, Shape, Stroke};
use glam::Vec3;

use super::polyline::{distance_to_path, path};
use super::silhouette;
use crate::app::editor::{Editor, palette};
use crate::app::viewport::Viewport;
use crate::rig::edit::{ColliderRef, Kind, Part, Set};

/// In points: how near a click must be to a joint and to a bone, and the length of a selected joint's cone.
const JOINT_REACH: f32 = 7.0;
const BONE_REACH: f32 = 2.5;
pub(super) const CONE_POINTS: f32 = 150.0;
/// The length of any other joint's cone, over the rig's size.
const CONE_SHARE: f32 = 0.04;
const TWIST: Color32 = Color32::from_rgb(20, 200, 220);
const SHADE: Color32 = Color32::from_black_alpha(130);

/// A part, projected to the screen.
pub(super) struct Overlay {
    pub(super) part: Part,
    pub(super) centre: Pos2,
    depth: f32,
    /// A collider's outline, or a bone's lines to its children.
    points: Vec<Pos2>,
}

/// The parts under the pointer: joints and bone origins first, then colliders from near to far, then bones.
pub(super) fn under(overlays: &[Overlay], pointer: Pos2) -> Vec<Part> {
    let rank = |overlay: &Overlay| match overlay.part.kind() {
        Kind::Collider => silhouette::encloses(&overlay.points, pointer).then_some((1, overlay.depth)),
        Kind::Bone if overlay.centre.distance(pointer) < JOINT_REACH / 2.0 => Some((0, JOINT_REACH)),
        Kind::Bone => (distance_to_path(&overlay.points, pointer) < BONE_REACH).then_some((2, overlay.depth)),
        _ => Some((0, overlay.centre.distance(pointer))).filter(|rank| rank.1 < JOINT_REACH),
    };
    let mut ranked: Vec<((u8, f32), Part)> =
        overlays.iter().filter_map(|it| Some((rank(it)?, it.part))).collect();
    ranked.sort_by(|a, b| a.0.0.cmp(&b.0.0).then(a.0.1.total_cmp(&b.0.1)));
    ranked.into_iter().map(|(_, part)| part).collect()
}

impl Editor {
    /// The parts on screen, in painting order.
    pub(super) fn overlays(&self, lens: &Viewport) -> Vec<Overlay> {
        let (rig, shows, bones) = (&self.shown, &self.viewport.shows, &self.document.model.skeleton.bones);
        let overlay = |part: Part, at: Vec3, points: Vec<Pos2>| {
            Some(Overlay { part, centre: lens.project(at)?, depth: lens.depth(at), points })
        };
        let parts: Vec<Part> = (0..rig.bodies.len()).flat_map(|body| Part::all_of(rig, body)).collect();
        let solid = |&part: &Part| {
            let Part::Collider(at) = part else { return None };
            let (shape, pose) = (&at.of(rig).shape, self.preview.bodies[at.body] * at.of(rig).pose);
            let is_shown = shows.sets[at.set as usize] || self.selection.contains(part);
            is_shown.then(|| overlay(part, pose.position, silhouette::silhouette(lens, shape, pose)))?
        };
        let mut overlays: Vec<Overlay> = parts.iter().filter_map(solid).collect();
        overlays.sort_by(|a, b| b.depth.total_cmp(&a.depth));

        let origin = |bone: usize| Vec3::from(self.preview.bones[bone].translation);
        let is_shown = |&bone: &usize| shows.skeleton || self.selection.contains(Part::Bone(bone));
        overlays.extend((0..self.preview.bones.len()).filter(is_shown).filter_map(|bone| {
            let children =
                (bone..self.preview.bones.len()).filter(|&child| bones[child].parent == Some(bone));
            let spokes = children.flat_map(|child| [origin(child), origin(bone)]);
            let points = [origin(bone); 2].into_iter().chain(spokes).filter_map(|point| lens.project(point));
            overlay(Part::Bone(bone), origin(bone), points.collect())
        }));
        let anchor = |&part: &Part| overlay(part, self.posed_joint(part)?.child.position, Vec::new());
        overlays.extend(parts.iter().filter_map(anchor));
        overlays
    }

    pub(super) fn paint_overlays(
        &self,
        painter: &Painter,
        lens: &Viewport,
        overlays: &[Overlay],
        hovered: Option<Part>,
    ) {
        let (colliders, size) = (self.selection.colliders(&self.shown), self.shown.size());
        for overlay in overlays {
            let (part, is_hovered) = (overlay.part, hovered == Some(overlay.part));
            match part {
                Part::Collider(at) => {
                    self.paint_collider(painter, lens, overlay, at, colliders.contains(&at), is_hovered)
                }
                Part::Bone(_) => paint_bone(painter, overlay, self.selection.contains(part) || is_hovered),
                _ => self.paint_joint(painter, lens, overlay, size, is_hovered),
            }
        }
    }

    pub(in crate::app::editor) fn colour_of(&self, part: Part, default: Color32) -> Color32 {
        match part {
            _ if self.diagnostics.faults.contains(&part) => palette::FAULT,
            _ if self.is_outside_preset(part) => palette::OUTSIDE_PRESET_IN_VIEWPORT,
            _ => default,
        }
    }

    fn paint_collider(
        &self,
        painter: &Painter,
        lens: &Viewport,
        overlay: &Overlay,
        at: ColliderRef,
        is_selected: bool,
        is_hovered: bool,
    ) {
        let owner = if at.set == Set::Ragdoll { Part::Body(at.body) } else { overlay.part };
        let colour = self.colour_of(owner, self.pair_colour(at).unwrap_or(palette::of_set(at.set)));
        let (fill, width) = if is_selected {
            (0.42, 2.0)
        } else if is_hovered {
            (0.3, 1.6)
        } else {
            (0.12, 1.1)
        };
        let fill = if colour == palette::FAULT { fill + 0.2 } else { fill };
        let stroke = Stroke::new(width, if is_selected { Color32::WHITE } else { colour });
        painter.add(Shape::closed_line(
            overlay.points.clone(),
            Stroke::new(width + 1.6, Color32::from_black_alpha(80)),
        ));
        painter.add(Shape::convex_polygon(overlay.points.clone(), colour.gamma_multiply(fill), stroke));
        let (collider, pose) = (at.of(&self.shown), self.preview.bodies[at.body] * at.of(&self.shown).pose);
        if is_selected || collider.shape.as_capsule().is_none() {
            for edge in
                silhouette::edges(&collider.shape, Some(pose.inverse().transform_point(lens.eye.as_vec3())))
            {
                let edge: Vec<Vec3> = edge.into_iter().map(|point| pose.transform_point(point)).collect();
                path(painter, lens, &edge, Stroke::new(0.8, stroke.color.gamma_multiply(0.5)));
            }
        }
    }

    fn paint_joint(
        &self,
        painter: &Painter,
        lens: &Viewport,
        overlay: &Overlay,
        rig_size: f32,
        is_hovered: bool,
    ) {
        let (part, is_selected) = (overlay.part, self.selection.contains(overlay.part));
        let Some(joint) = self.posed_joint(part) else { return };
        let colour = self.colour_of(part, palette::of_kind(part.kind()));
        // The limits of other joints would be in the way of a selected joint's handles.
        let is_aside = !self.selection.joints().is_empty() && !self.diagnostics.faults.contains(&part);
        if self.viewport.shows.limits || is_selected {
            let mut painter = painter.clone();
            painter.multiply_opacity(if is_aside && !is_selected { 0.35 } else { 1.0 });
            let painter = &painter;
            let apex = joint.parent.position;
            let is_active = self.selection.last() == Some(part) && !self.simulation.is_on();
            let length =
                if is_active { CONE_POINTS * lens.metres_per_point(apex) } else { CONE_SHARE * rig_size };
            let twist = self.colour_of(part, TWIST);
            let rims = joint.swing_rims(length).into_iter().map(|rim| (rim, colour));
            for (rim, colour) in rims.chain(joint.twist_rim(length).map(|rim| (rim, twist))) {
                paint_fan(
                    painter,
                    lens,
                    apex,
                    &rim,
                    colour.gamma_multiply(if is_selected { 0.3 } else { 0.2 }),
                );
                path(painter, lens, &rim, Stroke::new(if is_selected { 2.0 } else { 1.0 }, colour));
            }
            for (end, colour) in
                joint.pointers(length).into_iter().zip([colour, twist]).filter(|_| is_selected)
            {
                for stroke in
                    [Stroke::new(4.0, SHADE), Stroke::new(2.0, colour.lerp_to_gamma(Color32::WHITE, 0.6))]
                {
                    path(painter, lens, &[joint.child.position, end.unwrap_or(joint.child.position)], stroke);
                }
            }
        }
        path(painter, lens, &[joint.parent.position, joint.child.position], Stroke::new(2.0, colour));
        let radius = if is_selected || is_hovered { 5.5 } else { 3.5 };
        let rim = Stroke::new(1.2, if is_selected { Color32::WHITE } else { SHADE });
        match part {
            Part::Control(_) => painter.circle_stroke(overlay.centre, radius + 3.0, Stroke::new(2.0, colour)),
            _ => painter.circle(overlay.centre, radius, colour, rim),
        };
    }
}

fn paint_bone(painter: &Painter, overlay: &Overlay, is_marked: bool) {
    let (colour, width) =
        if is_marked { (palette::ACTIVE, 2.5) } else { (Color32::from_white_alpha(190), 1.0) };
    for spoke in overlay.points.chunks_exact(2) {
        painter.line_segment([spoke[0], spoke[1]], Stroke::new(width + 1.2, Color32::from_black_alpha(70)));
        painter.line_segment([spoke[0], spoke[1]], Stroke::new(width, colour));
    }
    painter.circle(overlay.centre, width + 1.0, colour, Stroke::new(0.7, SHADE));
}

fn paint_fan(painter: &Painter, lens: &Viewport, apex: Vec3, rim: &[Vec3], colour: Color32) {
    let points = [apex].into_iter().chain(rim.iter().copied()).map(|point| lens.project(point));
    let Some(points) = points.collect::<Option<Vec<Pos2>>>() else { return };
    let mut mesh = Mesh::default();
    points.iter().for_each(|&point| mesh.colored_vertex(point, colour));
    (2..points.len() as u32).for_each(|last| mesh.add_triangle(0, last - 1, last));
    painter.add(mesh);
}
