//! The window of options for fitting bodies. The scene stays in view, to show which mesh is meant.

use egui::{DragValue, Grid, ScrollArea, Slider, Ui, Window};

use super::Editor;
use crate::error::Result;
use crate::rig::edit::{self, Edit, KIND_NAMES, KINDS, Part};
use crate::rig::{ColliderKind, FitOptions};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Scope {
    Bone,
    WithChildren,
    Everything,
}

#[derive(Default)]
pub(super) struct Fitting {
    /// The window is open while there is one.
    pub(super) scope: Option<Scope>,
    options: FitOptions,
    /// Take the mass from the volume. Otherwise a rebuilt rig keeps its mass.
    mass_from_volume: bool,
    /// The mesh under the pointer, or else the last that is ticked.
    pub(super) highlight: Option<usize>,
}

impl Editor {
    pub(super) fn fitting_window(&mut self, ui: &Ui) {
        self.fitting.highlight = None;
        let Some(scope) = self.fitting.scope else { return };
        let [title, verb] = match scope {
            Scope::Bone => ["Create a body", "Create"],
            Scope::WithChildren => ["Create bodies for it and its children", "Create"],
            Scope::Everything => ["Rebuild everything", "Rebuild"],
        };
        let window = Window::new(title).id(egui::Id::unique("fitting")).collapsible(false).resizable(false);
        window
            .pivot(egui::Align2::RIGHT_TOP)
            .default_pos(ui.content_rect().right_top() + egui::vec2(-4.0, 60.0))
            .show(ui, |ui| {
                Grid::new("options")
                    .num_columns(2)
                    .show(ui, |ui| options(ui, scope, &mut self.fitting.options, &mut self.hull_error));
                if scope == Scope::Everything && !self.shown.bodies.is_empty() {
                    let label = format!("Mass by size, in place of {:.1} kg", self.rig().mass());
                    ui.checkbox(&mut self.fitting.mass_from_volume, label);
                }
                self.meshes(ui);
                ui.horizontal(|ui| {
                    if ui.button(verb).clicked() {
                        let outcome = self.fit(scope);
                        self.fitting.scope = self.notice.check(outcome).is_none().then_some(scope);
                    }
                    if ui.button("Cancel").clicked() {
                        self.fitting.scope = None;
                    }
                });
            });
    }

    fn meshes(&mut self, ui: &mut Ui) {
        let (meshes, Fitting { options, highlight, .. }) =
            (&self.document.character.meshes, &mut self.fitting);
        let mut is_automatic = options.meshes.is_none();
        ui.checkbox(&mut is_automatic, "All meshes but carried things");
        options.meshes = (!is_automatic).then(|| options.meshes.take().unwrap_or_default());
        let Some(chosen) = &mut options.meshes else { return };
        *highlight = meshes.iter().position(|mesh| Some(&mesh.name) == chosen.last());
        ScrollArea::vertical().max_height(220.0).show(ui, |ui| {
            for (index, mesh) in meshes.iter().enumerate() {
                let mut is_chosen = chosen.contains(&mesh.name);
                let row = ui.checkbox(&mut is_chosen, &mesh.name);
                *highlight = row.hovered().then_some(index).or(*highlight);
                if row.changed() {
                    chosen.retain(|name| *name != mesh.name);
                    chosen.extend(is_chosen.then(|| mesh.name.clone()));
                }
            }
        });
        if chosen.is_empty() {
            ui.weak("With no mesh, sizes come from the bones' lengths.");
        }
    }

    fn fit(&mut self, scope: Scope) -> Result<()> {
        let (character, bones) = (&self.document.character, self.real_bones());
        self.notice.say("");
        let bones = match scope {
            Scope::Everything => {
                let total_mass =
                    Some(self.rig().mass()).filter(|&mass| mass > 0.0 && !self.fitting.mass_from_volume);
                return self.apply(&Edit::Rebuild(FitOptions { total_mass, ..self.fitting.options.clone() }));
            }
            Scope::Bone => bones.iter().map(|&bone| character.skeleton.bones[bone].name.clone()).collect(),
            Scope::WithChildren => edit::with_children(character, &bones, &self.fitting.options)?,
        };
        self.create_bodies(bones)
    }

    pub(super) fn create_bodies(&mut self, bones: Vec<String>) -> Result<()> {
        self.apply(&Edit::CreateBodies { bones: bones.clone(), options: self.fitting.options.clone() })?;
        self.select(
            bones.iter().filter_map(|bone| self.shown.body_on(bone)).map(Part::Body).collect::<Vec<Part>>(),
        );
        Ok(())
    }
}

pub(super) fn hull_error_field(ui: &mut Ui, error: &mut f32) {
    let tip =
        "How far the skin or the shape may lie outside a hull that is made of it. More gives fewer corners.";
    let label = ui.label("Hull error").on_hover_text(tip);
    ui.add(DragValue::new(error).range(0.0..=1.0).speed(0.0005).suffix(" m"))
        .labelled_by(label.id)
        .on_hover_text(tip);
}

fn options(ui: &mut Ui, scope: Scope, options: &mut FitOptions, hull_error: &mut f32) {
    ui.label("Collider");
    ui.horizontal(|ui| {
        for (kind, name) in KINDS.into_iter().zip(KIND_NAMES) {
            ui.selectable_value(&mut options.collider, kind, name);
        }
    });
    ui.end_row();
    if options.collider == ColliderKind::Hull {
        hull_error_field(ui, hull_error);
        options.hull_error = Some(*hull_error);
        ui.end_row();
    } else {
        options.hull_error = None;
    }
    let mut share = |name: &str, tip: &str, value: &mut f32| {
        let label = ui.label(name).on_hover_text(tip);
        ui.add(Slider::new(value, 0.0..=1.0)).labelled_by(label.id);
        ui.end_row();
    };
    let tip =
        "Skin shapes a body where its bones hold this share of the weight. Less gives longer colliders.";
    share("Weight threshold", tip, &mut options.weight_threshold);
    if scope != Scope::Bone {
        share(
            "Volume threshold",
            "0 gives every bone a body, and 1 only the major ones.",
            &mut options.volume_threshold,
        );
    }
    ui.label("");
    ui.checkbox(&mut options.joints, "With joints");
    ui.end_row();
}
