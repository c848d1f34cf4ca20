//! The inspector: the properties of the selection, of the whole ragdoll, and of the simulation.

mod fields;
mod tabs;

use egui::{Checkbox, CollapsingHeader, ComboBox, RichText, ScrollArea, Ui};

use super::commands::Command;
use super::fitting::{Scope, hull_error_field};
use super::{Editor, palette};
use crate::app::widgets::name_field;
use crate::rig::edit::{Edit, Kind, Part};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Tab {
    Selection,
    Ragdoll,
    Simulation,
}

impl Editor {
    pub(super) fn inspector(&mut self, ui: &mut Ui) {
        ui.add_space(3.0);
        ui.horizontal(|ui| {
            for (tab, name) in
                [(Tab::Selection, "Selection"), (Tab::Ragdoll, "Ragdoll"), (Tab::Simulation, "Simulation")]
            {
                ui.selectable_value(&mut self.tab, tab, name);
            }
        });
        ui.separator();
        ScrollArea::vertical().id_salt(self.tab as u8).auto_shrink(false).show(ui, |ui| match self.tab {
            Tab::Selection if self.selection.last().is_some() => self.inspect_selection(ui),
            Tab::Selection | Tab::Ragdoll => self.inspect_ragdoll(ui),
            Tab::Simulation => self.inspect_simulation(ui),
        });
    }

    fn inspect_selection(&mut self, ui: &mut Ui) {
        let colliders: Vec<Part> =
            self.selection.colliders(&self.shown).into_iter().map(Part::Collider).collect();
        let [bones, joints, controls] =
            [Kind::Bone, Kind::Joint, Kind::Control].map(|kind| self.selection.of_kind(kind));
        let has_joints = !joints.is_empty() || !controls.is_empty();
        let bodies = if has_joints { Vec::new() } else { self.selected_bodies() };
        if !bones.is_empty() {
            self.heading(ui, &bones);
            self.inspect_bones(ui);
        }
        // A collider that was picked by itself comes before its body.
        let is_of_colliders = self.selection.of_kind(Kind::Body).is_empty();
        if is_of_colliders {
            self.section(ui, &colliders);
        }
        self.section(ui, &bodies.iter().map(|&body| Part::Body(body)).collect::<Vec<Part>>());
        if !bodies.is_empty() {
            CollapsingHeader::new("Passes through").show(ui, |ui| self.exclusions(ui, &bodies));
        }
        if !is_of_colliders {
            self.section(ui, &colliders);
        }
        self.section(ui, &joints);
        self.section(ui, &controls);
    }

    fn heading(&self, ui: &mut Ui, parts: &[Part]) {
        let kind = parts[0].kind();
        let text = match parts.len() {
            1 => self.name_of(parts[0]),
            count if kind == Kind::Body => format!("{count} bodies"),
            count => format!("{count} {}s", kind.name().to_lowercase()),
        };
        ui.add_space(4.0);
        // The part's row in the tree has the same text, so this label needs its own accessible name.
        ui.label(RichText::new(text).size(15.0).color(palette::of_kind(kind))).accessible_name("Inspected");
        if parts.iter().any(|&part| self.is_outside_preset(part)) {
            ui.colored_label(palette::OUTSIDE_PRESET, "What is not in this preset is edited in the Default.");
        }
    }

    fn section(&mut self, ui: &mut Ui, parts: &[Part]) {
        if parts.is_empty() {
            return;
        }
        self.heading(ui, parts);
        if parts[0].kind() == Kind::Joint {
            self.joint_tools(ui);
        }
        if let [Part::Body(body)] = *parts
            && self.document.is_placeholder_bone(self.bone_of(parts[0]))
        {
            self.bone_menu(ui, body);
        }
        self.fields(ui, parts);
        if parts[0].kind() == Kind::Collider {
            ui.horizontal(|ui| hull_error_field(ui, &mut self.hull_error));
        }
    }

    fn inspect_bones(&mut self, ui: &mut Ui) {
        ui.horizontal_wrapped(|ui| {
            let label =
                if self.selected_bodies().is_empty() { "Create a body…" } else { "Fit its body again…" };
            self.button(
                ui,
                label,
                "Fits a body to the skin of each selected bone",
                Command::Fit(Scope::Bone),
            );
            let tip = "Also gives bodies to the bones between it and the root";
            self.button(ui, "Add with ancestors", tip, Command::AddWithAncestors);
        });
    }

    fn joint_tools(&mut self, ui: &mut Ui) {
        let joints = self.selection.joints();
        if let [joint] = joints[..]
            && let Some(name) = name_field(
                ui,
                ui.scope_id().with(("joint name", joint)),
                "Joint name",
                &self.shown.joints[joint].name,
            )
        {
            self.pending.insert(0, Command::Edit(Edit::NameJoint(joint, name)));
        }
        ui.horizontal_wrapped(|ui| {
            let tip = "Fit limits, for the selected joints and their twins alone";
            self.button(ui, "Fit to clips", tip, Command::FitSelectedLimits);
            self.button(ui, "Mirror", "Copy it to the other side", Command::Mirror);
            let mut is_off = joints.iter().all(|&joint| self.is_switched_off(joint));
            let tip = "Leaves it out when the ragdoll is simulated here. It is not saved.";
            if ui.checkbox(&mut is_off, "Off in simulation").on_hover_text(tip).changed() {
                let bones: Vec<[String; 2]> =
                    joints.iter().map(|&joint| self.bones_of_joint(joint)).collect();
                self.simulation.settings.joints_off.retain(|off| !bones.contains(off));
                self.simulation.settings.joints_off.extend(bones.into_iter().filter(|_| is_off));
            }
        });
    }

    fn bone_menu(&mut self, ui: &mut Ui, body: usize) {
        let choices = |ui: &mut Ui| {
            for bone in &self.document.character.skeleton.bones {
                if self.shown.body_on(&bone.name).is_none()
                    && ui.selectable_label(false, &bone.name).clicked()
                {
                    self.pending.push(Command::Edit(Edit::MoveToBone { body, bone: bone.name.clone() }));
                }
            }
        };
        let menu = ComboBox::from_id_salt("bone").selected_text("Its bone is missing. Move it to…");
        menu.show_ui(ui, choices).response.accessible_name("Move it to a bone");
    }

    /// For one body, a list of all the others. For several, one switch among them.
    fn exclusions(&mut self, ui: &mut Ui, bodies: &[usize]) {
        let rig = &self.shown;
        let mut switch = |ui: &mut Ui, label: &str, bodies: Vec<usize>| {
            let pairs = rig.pairs_among(&bodies);
            let mut excluded = pairs.iter().all(|&pair| !rig.collides(pair));
            let switch = ui.add_enabled(
                pairs.iter().any(|&pair| rig.can_collide(pair)),
                Checkbox::new(&mut excluded, label),
            );
            if switch
                .on_disabled_hover_text("A joint, their collision layers or `simulate` decides this.")
                .changed()
            {
                self.pending.push(Command::Edit(Edit::Exclude { bodies, excluded }));
            }
        };
        let &[only] = bodies else { return switch(ui, "Each other", bodies.to_vec()) };
        for other in (0..rig.bodies.len()).filter(|&other| other != only) {
            switch(ui, &rig.bodies[other].bone, vec![only, other]);
        }
    }
}
