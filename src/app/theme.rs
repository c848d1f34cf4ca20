//! Fonts and colours.

use std::sync::Arc;

use egui::{Color32, Context, FontData, FontDefinitions, FontFamily, Theme};

pub(super) const ERROR: Color32 = Color32::from_rgb(255, 96, 88);
pub(super) const WARNING: Color32 = Color32::from_rgb(240, 190, 80);
pub(super) const TEXT: Color32 = Color32::from_gray(205);

pub(super) fn install(context: &Context) {
    let mut fonts = FontDefinitions::empty();
    for (name, bytes) in
        [("Ubuntu", epaint_default_fonts::UBUNTU_LIGHT), ("Hack", epaint_default_fonts::HACK_REGULAR)]
    {
        fonts.font_data.insert(name.into(), Arc::new(FontData::from_static(bytes)));
    }
    fonts.families.insert(FontFamily::Proportional, vec!["Ubuntu".into(), "Hack".into()]);
    fonts.families.insert(FontFamily::Monospace, vec!["Hack".into(), "Ubuntu".into()]);
    context.set_fonts(fonts);
    context.set_theme(Theme::Dark);
    context.all_styles_mut(|style| {
        style.visuals.widgets.noninteractive.fg_stroke.color = TEXT;
        style.visuals.widgets.inactive.fg_stroke.color = Color32::from_gray(220);
        style.interaction.selectable_labels = false;
        // It would have the whole window drawn again twice a second.
        style.visuals.text_cursor.blink = false;
        style.spacing.scroll = egui::style::ScrollStyle::solid();
    });
}
