//! Names all in a model that would change how it moves in MuJoCo, and that a rig cannot hold.

use super::attributes::Settings;
use crate::io::xml::{Element, parse_numbers};
use crate::rig::formats::warnings::Warnings;

/// Those that are read, or that do nothing to how bodies move.
const SECTIONS: &str =
    "compiler default asset worldbody contact equality option size visual statistic custom extension";
const COMPILER: &str = "angle eulerseq coordinate inertiafromgeom inertiagrouprange settotalmass boundmass meshdir \
    assetdir texturedir autolimits discardvisual usethread fusestatic saveinertial";
const OPTIONS: [&str; 4] = ["gravity", "wind", "density", "viscosity"];
/// Of bodies, geoms and joints.
const ATTRIBUTES: [&str; 7] =
    ["mocap", "gravcomp", "margin", "gap", "springdamper", "fluidshape", "priority"];

/// Whether a value differs from the default that such attributes have.
fn is_set(value: &str) -> bool {
    let is_zero =
        parse_numbers::<f32>(value).is_ok_and(|numbers| numbers.iter().all(|&number| number == 0.0));
    !is_zero && !matches!(value.trim(), "false" | "none")
}

pub(super) fn note_sections(root: &Element, settings: &Settings, warnings: &mut Warnings) {
    let is_in = |list: &str, name: &str| list.split(' ').any(|word| word == name);
    for section in
        root.children.iter().filter(|child| !child.children.is_empty() && !is_in(SECTIONS, &child.name))
    {
        warnings.add("these parts of the model are left out", format!("<{}>", section.name));
    }
    let of_compiler = settings.compiler.attributes.iter().filter(|(name, _)| !is_in(COMPILER, name));
    let options = root.children_named("option").flat_map(|option| &option.attributes);
    let is_earths =
        |value: &str| parse_numbers::<f32>(value).is_ok_and(|numbers| numbers == [0.0, 0.0, -9.81]);
    let options = options.filter(|(name, value)| OPTIONS.contains(&name.as_str()) && !is_earths(value));
    for (name, _) in of_compiler.chain(options).filter(|(name, value)| name == "gravity" || is_set(value)) {
        warnings.add("these settings are left out", name);
    }
}

pub(super) fn note_attributes(element: &Element, warnings: &mut Warnings) {
    for name in ATTRIBUTES.into_iter().filter(|name| element.get(name).is_some_and(is_set)) {
        warnings.add("these settings are left out", name);
    }
}
