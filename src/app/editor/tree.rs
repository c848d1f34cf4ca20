//! The tree of the skeleton, and selecting in it.

use egui::{
    Align, Align2, Color32, FontId, Modifiers, Pos2, Rect, Response, Role, ScrollArea, Sense, Shape, Stroke,
    TextEdit, Ui, WidgetInfo, pos2, vec2,
};

use super::outline::{Filter, Row};
use super::{Editor, Tab, palette};
use crate::rig::edit::{Part, Selection, Set};

/// In points.
const ROW_HEIGHT: f32 = 17.0;
const INDENT: f32 = 11.0;
/// The room that is left for a name, however deep its bone is.
const NAME_WIDTH: f32 = 170.0;

#[derive(Default)]
pub(super) struct Tree {
    filter: Filter,
    /// Scroll to the selection, because it was made elsewhere.
    pub(super) reveals: bool,
    /// Where a Shift click's range starts.
    anchor: Option<Part>,
    /// The row where a box selection began, and the selection that it adds to.
    boxing: Option<(usize, Selection)>,
}

impl Editor {
    pub(super) fn tree(&mut self, ui: &mut Ui) {
        ui.horizontal(|ui| {
            let filter = &mut self.tree.filter;
            let field = TextEdit::singleline(&mut filter.search).hint_text("Search");
            ui.add(field.desired_width(ui.available_width() - 110.0)).accessible_name("Search the tree");
            ui.checkbox(&mut filter.ragdoll_only, "Ragdoll only");
        });
        let revealed = self.selection.last().filter(|_| std::mem::take(&mut self.tree.reveals));
        if let Some(bone) = revealed.map(|part| self.bone_of(part)) {
            let skeleton = &self.document.model.skeleton;
            self.tree.filter.folded.retain(|&folded| folded != bone && !skeleton.is_below(bone, &[folded]));
            self.tree.anchor = revealed;
        }
        let rows = self.rows(&self.tree.filter);
        ScrollArea::vertical().id_salt("rows").auto_shrink(false).animated(false).show(ui, |ui| {
            let (all, _) = ui.allocate_exact_size(
                vec2(ui.available_width(), ROW_HEIGHT * rows.len() as f32),
                Sense::hover(),
            );
            let deepest = rows.iter().map(|row| row.depth).max().unwrap_or(0).max(1);
            let indent = ((all.width() - NAME_WIDTH) / deepest as f32).clamp(2.0, INDENT);
            for (index, row) in rows.iter().enumerate() {
                let rect = Rect::from_min_size(
                    all.min + vec2(0.0, ROW_HEIGHT * index as f32),
                    vec2(all.width(), ROW_HEIGHT),
                );
                if revealed == Some(row.part) && !ui.clip_rect().contains_rect(rect) {
                    ui.scroll_to_rect(rect, Some(Align::Center));
                }
                if ui.is_rect_visible(rect) {
                    let response =
                        ui.interact(rect, ui.scope_id().with(row.part), Sense::CLICK | Sense::DRAG);
                    let arrow = pos2(rect.left() + 7.0 + indent * row.depth as f32, rect.center().y);
                    self.paint_row(ui, row, &response, arrow);
                    self.click_row(ui, &rows, index, &response, arrow);
                }
            }
            self.box_rows(ui, &rows, all);
        });
    }

    fn paint_row(&self, ui: &Ui, row: &Row, response: &Response, arrow: Pos2) {
        let (painter, rect, is_selected) = (ui.painter(), response.rect, self.selection.contains(row.part));
        response
            .widget_info(|| WidgetInfo::selected(Role::TreeItem, true, is_selected, self.name_of(row.part)));
        if is_selected || response.hovered() {
            painter.rect_filled(
                rect,
                2.0,
                if is_selected { Color32::from_rgb(40, 72, 100) } else { Color32::from_gray(48) },
            );
        }
        if let Some(is_folded) = row.is_folded {
            let corners = [vec2(-3.5, -2.0), vec2(3.5, -2.0), vec2(0.0, 3.0)];
            let corners = corners.map(|corner| arrow + if is_folded { corner.rot90() } else { corner });
            painter.add(Shape::convex_polygon(corners.into(), Color32::GRAY, Stroke::NONE));
        }
        let colour = if self.is_outside_preset(row.part) {
            palette::OUTSIDE_PRESET
        } else {
            palette::of_kind(row.part.kind())
        };
        let text = painter.text(
            arrow + vec2(8.0, 0.0),
            Align2::LEFT_CENTER,
            &row.text,
            FontId::proportional(13.0),
            colour,
        );
        let has = |set: &Set| match row.part {
            Part::Body(body) => !set.of(&self.shown.bodies[body]).is_empty(),
            Part::Collider(at) => at.set == *set,
            _ => false,
        };
        for (place, set) in Set::ALL.into_iter().filter(has).enumerate() {
            let centre = pos2(text.right() + 9.0 + 10.0 * place as f32, rect.center().y);
            painter.rect_filled(Rect::from_center_size(centre, vec2(7.0, 7.0)), 1.5, palette::of_set(set));
        }
    }

    fn click_row(&mut self, ui: &Ui, rows: &[Row], index: usize, response: &Response, arrow: Pos2) {
        let (part, modifiers): (Part, Modifiers) = (rows[index].part, ui.input(|input| input.modifiers));
        let is_on_arrow =
            response.interact_pointer_pos().is_some_and(|pointer| (pointer.x - arrow.x).abs() < 7.0);
        if response.clicked() && is_on_arrow && rows[index].is_folded.is_some() {
            let bone = self.bone_of(part);
            if !self.tree.filter.folded.remove(&bone) {
                self.tree.filter.folded.insert(bone);
            }
        } else if response.clicked() || response.secondary_clicked() && !self.selection.contains(part) {
            match rows.iter().position(|row| Some(row.part) == self.tree.anchor) {
                Some(anchor) if modifiers.shift => self.selection = span(rows, anchor, index).collect(),
                _ if modifiers.command => self.selection.toggle(part),
                _ => self.selection = [part].into_iter().collect(),
            }
            self.notice.say("");
            self.tree.anchor = self.tree.anchor.filter(|_| modifiers.shift).or(Some(part));
            self.tab = Tab::Selection;
        } else if response.drag_started_by(egui::PointerButton::Primary) {
            self.tree.boxing =
                Some((index, if modifiers.command { self.selection.clone() } else { Selection::default() }));
        }
        if response.double_clicked() && !is_on_arrow {
            self.frame_selection();
        }
        response.context_menu(|ui| self.context_menu(ui));
    }

    fn box_rows(&mut self, ui: &Ui, rows: &[Row], all: Rect) {
        let pointer = ui.input(|input| input.pointer.latest_pos().zip(input.pointer.press_origin()));
        self.tree.boxing.take_if(|(first, _)| pointer.is_none() || *first >= rows.len());
        let (Some((first, before)), Some((pointer, origin))) = (&self.tree.boxing, pointer) else { return };
        let last = (((pointer.y - all.top()) / ROW_HEIGHT) as usize).min(rows.len() - 1);
        self.selection = before.parts().iter().copied().chain(span(rows, *first, last)).collect();
        self.tab = Tab::Selection;
        let start = pos2(origin.x, all.top() + ROW_HEIGHT * (*first as f32 + 0.5));
        super::viewport::paint_box(ui.painter(), Rect::from_two_pos(start, pointer));
        ui.scroll_to_rect(Rect::from_center_size(pointer, vec2(1.0, ROW_HEIGHT)), None);
    }
}

/// The parts in a run of rows that are of the first one's kind.
fn span(rows: &[Row], first: usize, last: usize) -> impl Iterator<Item = Part> {
    let parts = rows[first.min(last)..=first.max(last)].iter().map(|row| row.part);
    parts.filter(move |part| part.kind() == rows[first].part.kind())
}
