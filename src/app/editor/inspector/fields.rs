//! A widget for each property that all the selected parts have.

use egui::{Checkbox, CollapsingHeader, ComboBox, DragValue, Grid, PopupCloseBehavior, Response, Ui};

use crate::app::editor::Editor;
use crate::app::editor::commands::Command;
use crate::geometry::CollisionFilter;
use crate::rig::edit::{Change, Edit, Entry, Field, NumberFormat, Part, Value};

/// The groups that are open at first.
const DEFAULT_GROUPS: [&str; 6] = ["Mass", "Motion", "Shape", "Limits", "Holding", "Anchor"];
/// What a property shows where the selected parts differ.
const MIXED: &str = "mixed";
pub(super) const NAME_WIDTH: f32 = 104.0;

impl Editor {
    pub(super) fn fields(&mut self, ui: &mut Ui, parts: &[Part]) {
        let sheets: Vec<Vec<Field>> = parts.iter().map(|&part| self.shown.fields(part)).collect();
        let Some(last) = sheets.last() else { return };
        for group in last.chunk_by(|a, b| a.key.group == b.key.group) {
            let (title, kind) = (group[0].key.group, parts[0].kind().name());
            let rows = |ui: &mut Ui| {
                for field in group {
                    let everyones = sheets.iter().flatten().filter(|own| own.key == field.key);
                    let values: Vec<&Value> = everyones.map(|own| &own.value).collect();
                    if values.len() < parts.len() {
                        continue;
                    }
                    ui.label(field.key.label()).on_hover_text(field.tip);
                    // Text that is being typed for one selection must not reach the next.
                    let entered = ui.push_id((parts, field.key), |ui| {
                        ui.horizontal(|ui| widget(ui, field, &values)).inner
                    });
                    ui.end_row();
                    if let Some((entry, is_dragged)) = entered.inner {
                        let edit =
                            Edit::Set { parts: parts.to_vec(), change: Change { key: field.key, entry } };
                        self.pending.push(if is_dragged { Command::Drag(edit) } else { Command::Edit(edit) });
                    }
                }
            };
            let header = CollapsingHeader::new(title)
                .id_salt((kind, title))
                .default_open(DEFAULT_GROUPS.contains(&title));
            header.show_unindented(ui, |ui| {
                Grid::new((kind, title)).num_columns(2).min_col_width(NAME_WIDTH).show(ui, rows)
            });
        }
    }
}

/// Returns what was entered, and whether a drag is still in progress.
fn widget(ui: &mut Ui, field: &Field, values: &[&Value]) -> Option<(Entry, bool)> {
    let (name, is_mixed) = (field.key.label(), values.iter().any(|&value| *value != field.value));
    let explain = |response: Response| response.accessible_name(&name).on_hover_text(field.tip);
    let mut entry: Option<Entry> = None;
    match field.value {
        Value::Numbers(ref numbers, format) => return numbers_widget(ui, field, numbers, format, values),
        Value::Flag(mut flag) => {
            let response = explain(ui.add(Checkbox::without_text(&mut flag).indeterminate(is_mixed)));
            entry = response.changed().then_some(Entry::Flag(flag));
        }
        Value::Choice(chosen, names) if names.concat().len() <= 20 => {
            for (index, choice) in names.iter().enumerate() {
                let button =
                    ui.selectable_label(index == chosen && !is_mixed, *choice).on_hover_text(field.tip);
                entry = button
                    .accessible_name(format!("{name} {choice}"))
                    .clicked()
                    .then_some(Entry::Choice(index))
                    .or(entry);
            }
        }
        Value::Choice(chosen, names) => {
            let menu =
                ComboBox::from_id_salt("choice").selected_text(if is_mixed { MIXED } else { names[chosen] });
            let choices = |ui: &mut Ui| {
                for (index, choice) in names.iter().enumerate() {
                    let row = ui.selectable_label(index == chosen && !is_mixed, *choice);
                    entry = row.clicked().then_some(Entry::Choice(index)).or(entry);
                }
            };
            explain(menu.show_ui(ui, choices).response);
        }
        Value::Layers(layers) => {
            let menu =
                ComboBox::from_id_salt("layers").close_behavior(PopupCloseBehavior::CloseOnClickOutside);
            let switches = |ui: &mut Ui| {
                for bit in 0..u32::BITS {
                    let mut is_on = layers & 1 << bit != 0;
                    entry = ui
                        .checkbox(&mut is_on, layer_name(bit))
                        .changed()
                        .then_some(Entry::Layer { bit, is_on })
                        .or(entry);
                }
            };
            let summary = if is_mixed { MIXED.into() } else { layers_summary(layers) };
            explain(menu.selected_text(summary).show_ui(ui, switches).response);
        }
    }
    entry.map(|entry| (entry, false))
}

fn numbers_widget(
    ui: &mut Ui,
    field: &Field,
    numbers: &[f32],
    format: NumberFormat,
    values: &[&Value],
) -> Option<(Entry, bool)> {
    let mut entered = None;
    ui.spacing_mut().item_spacing.x = 3.0;
    for (component, &before) in numbers.iter().enumerate() {
        let differs = |value: &&Value| matches!(value, Value::Numbers(own, _) if text_of(own[component]) != text_of(before));
        let name = match numbers.len() {
            1 => field.key.label(),
            _ => format!("{} {}", field.key.label(), component + 1),
        };
        let (value, response) = number(ui, before, format, values.iter().any(differs));
        let response = response.accessible_name(name).on_hover_text(field.tip);
        entered = value.map(|value| (Entry::Number { component, value }, response.dragged())).or(entered);
    }
    ui.weak(format.symbol);
    entered
}

/// Returns the new value, if the user made one.
pub(super) fn number(
    ui: &mut Ui,
    before: f32,
    format: NumberFormat,
    is_mixed: bool,
) -> (Option<f32>, Response) {
    let mut value = before;
    let mut widget = DragValue::new(&mut value)
        .range(format.range[0]..=format.range[1])
        .clamp_existing_to_range(false)
        .speed(format.step.max(if format.symbol.starts_with('°') { 0.0 } else { 0.005 * before.abs() }))
        .update_while_editing(false)
        .custom_formatter(|value, _| if is_mixed { MIXED.into() } else { text_of(value as f32) });
    if format.is_whole {
        widget = widget.max_decimals(0);
    }
    let response = ui.add_sized([56.0, ui.spacing().interact_size.y], widget);
    // Focusing and leaving a field parses its rounded text, which must not count as an edit.
    let is_new = response.dragged() || is_mixed || text_of(value) != text_of(before);
    ((response.changed() && is_new).then_some(value), response)
}

/// About four figures, with no zeros at the end.
fn text_of(value: f32) -> String {
    let decimals = (3.0 - value.abs().log10().floor()).clamp(0.0, 4.0) as usize;
    let text = format!("{value:.decimals$}");
    let text = if decimals > 0 { text.trim_end_matches('0').trim_end_matches('.') } else { &text };
    if text == "-0" { "0" } else { text }.to_owned()
}

fn layer_name(bit: u32) -> String {
    let preset = CollisionFilter::PRESETS.iter().find(|(_, filter)| filter.layer == 1 << bit);
    preset.map_or_else(|| format!("layer {bit}"), |(name, _)| (*name).to_owned())
}

fn layers_summary(layers: u32) -> String {
    match layers.count_ones() {
        0 => "none".into(),
        1 => layer_name(layers.trailing_zeros()),
        31 => format!("all but {}", layer_name(layers.trailing_ones())),
        32 => "all".into(),
        count => format!("{count} layers"),
    }
}
