//! The two documents of a rig.

use std::path::Path;

use super::codec::{Codec, differences};
use super::values::{Value, preset_name};
use super::{ROOTS, VERSION, parts, paths};
use crate::geometry::CollisionFilter;
use crate::io::xml::Element;
use crate::rig::{Body, Joint, Preset, Rig, RigFile};

/// The roots of the `.rdl` and the `.rlx`.
pub(super) fn documents(file: &RigFile, folder: &Path) -> [Element; 2] {
    let rig = &file.rig;
    let [mut rdl, mut rlx] = ROOTS.map(|root| Element::new(root).with("version", VERSION.to_text()));
    if rig.takes_accessories {
        rlx.set("accessories", true.to_text());
    }
    let mut character = Element::new("character");
    file.character.iter().for_each(|path| character.set("file", paths::character_name(path, folder)));
    file.unit_scale.iter().for_each(|scale| character.set("unit_scale", scale.to_text()));
    file.figure.iter().for_each(|figure| character.set("figure", figure));
    rdl.children.extend(Some(character).filter(|character| !character.attributes.is_empty()));
    for body in &rig.bodies {
        let collision = bone_filter(body).to_text();
        rdl.children.push(Element::new("bone").with("name", &body.bone).with("collision", collision));
        rlx.children.push(write_body(body, &parts::default_body(&body.bone), bone_filter(body)));
    }
    for joint in &rig.joints {
        let plain = parts::default_joint(joint.parent, joint.child);
        let mut head = joint_head(rig, joint, 1);
        if !joint.name.is_empty() {
            head.set("name", &joint.name);
        }
        rlx.children.push(write_joint(head, joint, &plain));
    }
    for &[bone, other] in &rig.exclusions {
        rlx.children
            .push(Element::new("exclude").with("bone", name(rig, bone)).with("other", name(rig, other)));
    }
    for preset in &rig.presets {
        let (members, changes): (Vec<Element>, Vec<Element>) = preset_parts(rig, preset).into_iter().unzip();
        let changes = changes.into_iter().zip(&members).filter(|(change, member)| change != *member);
        let head = Element::new("preset").with("name", &preset.name);
        let changes = head.clone().with_children(changes.map(|(change, _)| change));
        rlx.children.extend(Some(changes).filter(|changes| !changes.children.is_empty()));
        rdl.children.push(head.with_children(members));
    }
    [rdl, rlx]
}

/// For each member of a preset, the element that names it, and the one that says how it differs from the default.
fn preset_parts(rig: &Rig, preset: &Preset) -> Vec<(Element, Element)> {
    let body = |(index, body): &(usize, Body)| {
        let default = rig.bodies.get(*index).unwrap_or(body);
        (body_head(body), write_body(body, default, bone_filter(default)))
    };
    let joint = |(index, joint): &(usize, Joint)| {
        let is_alike = |other: &&Joint| (other.parent, other.child) == (joint.parent, joint.child);
        let head = joint_head(rig, joint, 1 + rig.joints.iter().take(*index).filter(is_alike).count());
        (head.clone(), write_joint(head, joint, rig.joints.get(*index).unwrap_or(joint)))
    };
    preset.bodies.iter().map(body).chain(preset.joints.iter().map(joint)).collect()
}

/// A bone's collision preset is that of its first collider that has one.
fn bone_filter(body: &Body) -> CollisionFilter {
    let mut filters = body.colliders.iter().map(|collider| collider.filter);
    filters.find(|&filter| preset_name(filter).is_some()).unwrap_or_default()
}

fn name(rig: &Rig, body: usize) -> &str {
    rig.bodies.get(body).map_or("", |body| &body.bone)
}

fn body_head(body: &Body) -> Element {
    Element::new("body").with("bone", &body.bone)
}

/// `number` tells apart several joints between the same two bodies.
fn joint_head(rig: &Rig, joint: &Joint, number: usize) -> Element {
    let head =
        Element::new("joint").with("parent", name(rig, joint.parent)).with("child", name(rig, joint.child));
    if number > 1 { head.with("number", number.to_string()) } else { head }
}

fn write_body(body: &Body, base: &Body, filter: CollisionFilter) -> Element {
    let full = |body: &Body| Codec::write("", |codec| parts::body(codec, &mut body.clone(), filter));
    differences(body_head(body), full(body), &full(base))
}

fn write_joint(head: Element, joint: &Joint, base: &Joint) -> Element {
    let full = |joint: &Joint| Codec::write("", |codec| codec.properties(joint.clone().properties()));
    differences(head, full(joint), &full(base))
}
