//! The Problems panel: the findings of `throng check`, kept up to date.

use std::sync::Arc;

use egui::text::LayoutJob;
use egui::{FontId, Label, ScrollArea, Sense, TextFormat, Ui};

use super::Editor;
use crate::app::task::Task;
use crate::app::theme;
use crate::error::Result;
use crate::geometry::Pose;
use crate::rig::edit::Part;
use crate::rig::{Accessories, FitOptions, Joint, Problem, ProblemKind, Rig, Severity};
use crate::run::{RigReport, check_dressed};

/// Radians past a limit that are put down to rounding.
const SLACK: f32 = 0.005;

/// Problems, and the rig that their indices refer to.
type Found = (Rig, Vec<Problem>);

#[derive(Default)]
pub(super) struct Diagnostics {
    /// The checks that need no simulation. They sample every clip, which can take a second.
    static_checks: Task<Found>,
    /// The checks that simulate the rig.
    drop_tests: Task<Result<Found>>,
    found: Option<Found>,
    /// Whether `found` includes the drop tests.
    is_complete: bool,
    /// The pose and the rig that `faults` are of.
    posed: Option<(Vec<Pose>, Rig)>,
    /// The joints that are outside their limits, and the bodies that overlap, in the pose on the screen.
    pub(super) faults: Vec<Part>,
}

impl Diagnostics {
    /// Clears the results. A running drop test is left to finish, since waiting for it would freeze the window.
    pub(super) fn forget(&mut self) {
        *self = Self { drop_tests: std::mem::take(&mut self.drop_tests), ..Self::default() };
    }

    /// Updates `faults`. Joint separation is ignored in a clip, where bones with no body cause a little.
    pub(super) fn check_pose(&mut self, rig: &Rig, pose: &[Pose], is_clip: bool) {
        if self.posed.as_ref().is_some_and(|posed| posed.0 == pose && posed.1 == *rig) {
            return;
        }
        let is_within = |joint: &Joint| joint.angular_error(pose[joint.parent], pose[joint.child]) < SLACK;
        let culprits = |problem: Problem| match (problem.kind, problem.joint) {
            (ProblemKind::ExcludedOverlap, _) => Vec::new(),
            (_, Some(joint)) if is_clip && is_within(&rig.joints[joint]) => Vec::new(),
            (_, Some(joint)) => vec![Part::Joint(joint)],
            (_, None) => problem.bodies.into_iter().map(Part::Body).collect(),
        };
        self.faults = rig.problems_in_pose(pose).into_iter().flat_map(culprits).collect();
        self.posed = Some((pose.to_vec(), rig.clone()));
    }

    pub(super) fn clear_faults(&mut self) {
        (self.posed, self.faults) = (None, Vec::new());
    }
}

impl Editor {
    fn poll_checks(&mut self, ui: &Ui) {
        let (diagnostics, rig) = (&mut self.diagnostics, self.document.history.rig());
        if let Some(found) = diagnostics.static_checks.poll(ui) {
            (diagnostics.found, diagnostics.is_complete) = (Some(found), false);
        }
        if let Some(found) = diagnostics.drop_tests.poll(ui).and_then(|outcome| self.notice.check(outcome))
            && found.0 == *rig
        {
            (diagnostics.found, diagnostics.is_complete) = (Some(found), true);
        }
        if !diagnostics.static_checks.is_running()
            && diagnostics.found.as_ref().is_none_or(|found| found.0 != *rig)
        {
            let (rig, character) = (rig.clone(), Arc::clone(&self.document.character));
            diagnostics.static_checks.start(move || {
                let character = Some(&*character).filter(|character| !character.skeleton.bones.is_empty());
                let report = character
                    .and_then(|character| RigReport::new(&rig, character, &FitOptions::default()).ok());
                let problems = match report {
                    _ if rig.bodies.is_empty() => Vec::new(),
                    Some(report) => report.problems,
                    None => rig.problems(character),
                };
                (rig, problems)
            });
            ui.request_repaint();
        }
    }

    fn start_drop_tests(&mut self) {
        let (gpu, rig, document) = (self.gpu.clone(), self.rig().clone(), &self.document);
        // As `check` does, it counts the meshes that are hidden here.
        let model = Arc::clone(if document.character.skeleton.bones.is_empty() {
            &document.model
        } else {
            &document.character
        });
        self.diagnostics.drop_tests.start(move || {
            let (mut dressed, mut character) = (rig.clone(), (*model).clone());
            if rig.takes_accessories && rig.missing_bones(&character).is_empty() {
                dressed.add_accessories(&mut character, Accessories::Hold)?;
            }
            check_dressed(&gpu, &rig, &dressed, &character).map(|checked| (rig, checked.problems))
        });
    }

    pub(super) fn problems(&mut self, ui: &mut Ui) {
        self.poll_checks(ui);
        let Some((rig, problems)) = self.diagnostics.found.clone() else {
            ui.strong("Problems");
            return;
        };
        let errors = problems.iter().filter(|problem| problem.severity == Severity::Error).count();
        ui.add_space(3.0);
        ui.horizontal_wrapped(|ui| {
            ui.strong("Problems");
            ui.colored_label(
                if errors > 0 { theme::ERROR } else { theme::TEXT },
                format!("Errors: {errors}"),
            );
            ui.label(format!("Warnings: {}", problems.len() - errors));
            let tip =
                "Also checks that it stays still with no gravity, and that it settles when it is dropped.";
            if self.diagnostics.drop_tests.is_running() {
                ui.weak("Running it…");
            } else if self.diagnostics.is_complete {
                ui.weak("Drops included").on_hover_text(tip);
            } else if !rig.bodies.is_empty() && ui.button("Check by dropping").on_hover_text(tip).clicked() {
                self.start_drop_tests();
            }
        });
        ScrollArea::vertical().id_salt("problems").auto_shrink(false).min_scrolled_height(20.0).show(
            ui,
            |ui| {
                for problem in problems {
                    let colour =
                        if problem.severity == Severity::Error { theme::ERROR } else { theme::WARNING };
                    let message = (problem.message.replace("`throng rig --limits-from`", "\"Fit limits\""))
                        .replace("`throng rig --limits-from --narrow`", "\"Fit limits\" with \"Narrow\"");
                    let mut text = LayoutJob::default();
                    for (words, colour) in [(format!("{}: ", problem.bone), colour), (message, theme::TEXT)] {
                        text.append(&words, 0.0, TextFormat::simple(FontId::proportional(13.0), colour));
                    }
                    let row = ui.add(Label::new(text).sense(Sense::click()));
                    if row.on_hover_cursor(egui::CursorIcon::PointingHand).clicked() {
                        let bodies = problem.bodies.iter().rev().map(|&body| Part::Body(body));
                        let culprits: Vec<Part> =
                            problem.joint.map_or_else(|| bodies.collect(), |it| vec![Part::Joint(it)]);
                        self.select(
                            culprits
                                .iter()
                                .filter_map(|part| part.remapped(&rig, &self.shown))
                                .collect::<Vec<Part>>(),
                        );
                    }
                }
            },
        );
    }
}
