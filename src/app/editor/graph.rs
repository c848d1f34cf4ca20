//! The graph of bodies and joints, with the root at the left.

use egui::epaint::CubicBezierShape;
use egui::{
    Align2, Color32, FontId, Pos2, Rect, Response, Role, ScrollArea, Sense, Stroke, StrokeKind, Ui, Vec2,
    WidgetInfo, vec2,
};

use super::commands::Command;
use super::{Editor, palette};
use crate::rig::Rig;
use crate::rig::edit::{Edit, Part};

/// In points.
const NODE_HEIGHT: f32 = 18.0;
const GAP: Vec2 = vec2(34.0, 6.0);
const JOINT_RADIUS: f32 = 4.5;
const FONT_SIZE: f32 = 12.0;

/// Each body's column and row. A tip has a row of its own, and any other body is midway between its children.
fn layout(rig: &Rig) -> Vec<(usize, f32)> {
    fn place(
        rig: &Rig,
        body: usize,
        column: usize,
        cells: &mut [Option<(usize, f32)>],
        rows: &mut f32,
    ) -> f32 {
        cells[body] = Some((column, 0.0));
        let mut children: Vec<f32> = Vec::new();
        for joint in rig.joints.iter().filter(|joint| joint.parent == body) {
            if cells[joint.child].is_none() {
                children.push(place(rig, joint.child, column + 1, cells, rows));
            }
        }
        let row = match children.first().zip(children.last()) {
            Some((first, last)) => first.midpoint(*last),
            None => std::mem::replace(rows, *rows + 1.0),
        };
        cells[body] = Some((column, row));
        row
    }
    let (mut cells, mut rows) = (vec![None; rig.bodies.len()], 0.0);
    let tops = (0..rig.bodies.len()).filter(|&body| rig.joint_above(body).is_none());
    for body in tops.chain(0..rig.bodies.len()) {
        if cells[body].is_none() {
            place(rig, body, 0, &mut cells, &mut rows);
        }
    }
    cells.into_iter().flatten().collect()
}

/// From the graph's corner. A column is as wide as its longest name.
fn node_rects(ui: &Ui, rig: &Rig) -> Vec<Rect> {
    let (cells, mut widths) = (layout(rig), vec![0.0f32; rig.bodies.len()]);
    for (body, &(column, _)) in rig.bodies.iter().zip(&cells) {
        let text =
            ui.painter().layout_no_wrap(body.bone.clone(), FontId::proportional(FONT_SIZE), Color32::WHITE);
        widths[column] = widths[column].max(text.size().x + 12.0);
    }
    let rect = |&(column, row): &(usize, f32)| {
        let left: f32 = widths[..column].iter().map(|width| width + GAP.x).sum();
        Rect::from_min_size(
            Pos2::new(left, GAP.y + row * (NODE_HEIGHT + GAP.y)),
            vec2(widths[column], NODE_HEIGHT),
        )
    };
    cells.iter().map(rect).collect()
}

impl Editor {
    pub(super) fn graph(&mut self, ui: &mut Ui) {
        ScrollArea::both().id_salt("graph").auto_shrink(false).show(ui, |ui| {
            let nodes = node_rects(ui, &self.shown);
            let size = nodes.iter().fold(Vec2::ZERO, |size, node| size.max(node.max.to_vec2()));
            let corner = ui.allocate_exact_size(size, Sense::hover()).0.min.to_vec2();
            let nodes: Vec<Rect> = nodes.iter().map(|node| node.translate(corner)).collect();
            (0..self.shown.joints.len()).for_each(|joint| self.edge(ui, joint, &nodes));
            let loose = self.shown.loose_groups().concat();
            (0..nodes.len()).for_each(|body| self.node(ui, body, &nodes, loose.contains(&body)));
        });
    }

    fn edge(&mut self, ui: &Ui, joint: usize, nodes: &[Rect]) {
        let (part, own) = (Part::Joint(joint), &self.shown.joints[joint]);
        let (from, to, reach) =
            (nodes[own.parent].right_center(), nodes[own.child].left_center(), vec2(0.5 * GAP.x, 0.0));
        let colour = self.colour_of(part, palette::of_kind(part.kind()));
        let curve = CubicBezierShape::from_points_stroke(
            [from, from + reach, to - reach, to],
            false,
            Color32::TRANSPARENT,
            Stroke::new(1.2, colour),
        );
        let dot = curve.sample(0.7);
        ui.painter().add(curve);
        let response =
            self.graph_part(ui, part, Rect::from_center_size(dot, Vec2::splat(3.0 * JOINT_RADIUS)));
        let is_marked = self.selection.contains(part) || response.hovered();
        ui.painter().circle(
            dot,
            JOINT_RADIUS,
            colour,
            Stroke::new(2.0 * f32::from(is_marked), Color32::WHITE),
        );
        response.on_hover_text(self.name_of(part));
    }

    /// Dragging one body onto another joins them.
    fn node(&mut self, ui: &Ui, body: usize, nodes: &[Rect], is_loose: bool) {
        let (part, rect) = (Part::Body(body), nodes[body]);
        let response = self.graph_part(ui, part, rect);
        let colour =
            if is_loose { palette::FAULT } else { self.colour_of(part, palette::of_kind(part.kind())) };
        let is_selected = self.selection.joints().is_empty() && self.selected_bodies().contains(&body);
        let fill = colour.gamma_multiply(if is_selected || response.hovered() { 0.45 } else { 0.12 });
        let (painter, rim) =
            (ui.painter(), Stroke::new(1.0, if is_selected { Color32::WHITE } else { colour }));
        painter.rect(rect, 3.0, fill, rim, StrokeKind::Inside);
        painter.text(
            rect.center(),
            Align2::CENTER_CENTER,
            &self.shown.bodies[body].bone,
            FontId::proportional(FONT_SIZE),
            Color32::WHITE,
        );
        if let Some(pointer) =
            response.interact_pointer_pos().filter(|_| response.dragged() || response.drag_stopped())
        {
            painter.line_segment([rect.center(), pointer], Stroke::new(1.5, palette::ACTIVE));
            let other = nodes
                .iter()
                .position(|node| node.contains(pointer))
                .filter(|&other| other != body && response.drag_stopped());
            self.pending.extend(other.map(|other| Command::Edit(Edit::Join([other, body]))));
        }
    }

    fn graph_part(&mut self, ui: &Ui, part: Part, rect: Rect) -> Response {
        let response = ui.interact(rect, ui.scope_id().with(("graph", part)), Sense::CLICK | Sense::DRAG);
        response.widget_info(|| {
            WidgetInfo::labeled(Role::GraphicsSymbol, true, format!("{} in the graph", self.name_of(part)))
        });
        if response.clicked() && ui.input(|input| !input.modifiers.is_none()) {
            self.selection.toggle(part);
        } else if response.clicked() || response.secondary_clicked() && !self.selection.contains(part) {
            self.select([part]);
        }
        response.context_menu(|ui| self.context_menu(ui));
        response
    }
}
