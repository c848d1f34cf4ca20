//! Shows which bodies collide with each other, with a switch for each pair.

use egui::{Color32, Painter, Rect, Role, Sense, Shape, Stroke, Ui, Vec2, WidgetInfo, vec2};

use crate::app::editor::commands::Command;
use crate::app::editor::{Editor, palette};
use crate::app::viewport::Viewport;
use crate::rig::edit::{ColliderRef, Edit, Set};

/// In points.
const SWITCH_RADIUS: f32 = 6.5;

impl Editor {
    /// The body whose pairs are shown.
    fn paired_body(&self) -> Option<usize> {
        self.selected_bodies().pop().filter(|_| self.viewport.shows.pairs)
    }

    pub(super) fn pair_colour(&self, at: ColliderRef) -> Option<Color32> {
        let own = self.paired_body().filter(|&own| own != at.body && at.set == Set::Ragdoll)?;
        Some(palette::of_pair(self.shown.collides([own, at.body])))
    }

    /// With a body selected, each other has a switch. With none, each excluded pair has.
    pub(super) fn pairs(&mut self, ui: &Ui, painter: &Painter, lens: &Viewport) {
        let (rig, own) = (&self.shown, self.paired_body());
        let pairs: Vec<[usize; 2]> = match own {
            Some(own) => {
                (0..rig.bodies.len()).filter(|&other| other != own).map(|other| [own, other]).collect()
            }
            None => rig.exclusions.clone(),
        };
        for pair in pairs.into_iter().filter(|&pair| rig.can_collide(pair)) {
            let centres = pair.map(|body| {
                lens.project((self.preview.bodies[body] * rig.bodies[body].mass_frame()).position)
            });
            let [Some(from), Some(to)] = centres else { continue };
            let (collides, at) = (rig.collides(pair), if own.is_some() { to } else { from.lerp(to, 0.5) });
            let [first, second] = pair.map(|body| &rig.bodies[body].bone);
            let name =
                format!("{first} {} {second}", if collides { "collides with" } else { "passes through" });
            let switch = ui.interact(
                Rect::from_center_size(at, Vec2::splat(2.0 * SWITCH_RADIUS)),
                ui.scope_id().with(("pair", pair)),
                Sense::CLICK,
            );
            switch.widget_info(|| WidgetInfo::labeled(Role::GraphicsSymbol, true, &name));
            if !collides {
                painter.extend(Shape::dashed_line(&[from, to], Stroke::new(1.2, Color32::WHITE), 4.0, 3.0));
            }
            let rim = Stroke::new(1.5, if switch.hovered() { palette::ACTIVE } else { Color32::BLACK });
            painter.circle(at, SWITCH_RADIUS, palette::of_pair(collides), rim);
            if !collides {
                let slash = vec2(0.6, -0.6) * SWITCH_RADIUS;
                painter.line_segment([at - slash, at + slash], rim);
            }
            if switch.on_hover_text(format!("{name}. Click to switch.")).clicked() {
                self.pending.push(Command::Edit(Edit::Exclude { bodies: pair.into(), excluded: collides }));
            }
        }
    }
}
