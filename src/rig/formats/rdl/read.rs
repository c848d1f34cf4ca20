//! A rig from its two documents.

use std::path::PathBuf;

use super::codec::{Codec, only_child, refuse_unknown};
use super::values::Value;
use super::{ROOTS, VERSION, parts, paths};
use crate::error::{Error, Result, check_range, find_by_name};
use crate::geometry::CollisionFilter;
use crate::io::xml::Element;
use crate::rig::{Body, Joint, MAX_PARTS, Preset, Rig, RigFile};

const CHILDREN: [&[&str]; 2] = [&["character", "bone", "preset"], &["body", "joint", "exclude", "preset"]];
const JOINT_NAMES: [&str; 3] = ["parent", "child", "number"];
const MAX_PRESETS: usize = 256;

/// The root of the `.rdl` (side 0) or the `.rlx` (side 1), once its version is known to be readable.
pub(super) fn root(text: &str, side: usize) -> Result<Element> {
    let root = Element::parse(text)?;
    if root.name != ROOTS[side] {
        return Err(root.error(format!("is not this half of a rig, whose root element is <{}>", ROOTS[side])));
    }
    root.required("version")?;
    match root.read("version", f32::from_text)?.unwrap_or_default() {
        version if version == VERSION as f32 => {}
        version if version > VERSION as f32 => {
            return Err(root.error(format!(
                "is version {version} of the format, and this throng reads up to {VERSION}; update throng"
            )));
        }
        version => return Err(root.error(format!("there is no version {version} of the format"))),
    }
    refuse_unknown(&root, &["version", "accessories"][..=side], CHILDREN[side])?;
    for (name, most) in [("body", MAX_PARTS), ("joint", MAX_PARTS), ("preset", MAX_PRESETS)] {
        check_range(
            &format!("the number of <{name}> elements"),
            root.children_named(name).count(),
            0..=most,
        )?;
    }
    Ok(root)
}

pub(super) fn rig_file([rdl, rlx]: &[Element; 2], [rdl_path, rlx_path]: &[PathBuf; 2]) -> Result<RigFile> {
    let (in_rdl, in_rlx) = (|error: Error| error.in_file(rdl_path), |error: Error| error.in_file(rlx_path));
    let mut file = RigFile::default();
    if let Some(character) = only_child(rdl, "character").map_err(in_rdl)? {
        refuse_unknown(character, &["file", "unit_scale", "figure"], &[]).map_err(in_rdl)?;
        file.character =
            character.get("file").map(|name| paths::character_path(name, paths::folder_of(rdl_path)));
        file.unit_scale = character.read("unit_scale", unit_scale).map_err(in_rdl)?;
        file.figure = character.get("figure").map(str::to_owned);
    }
    let rig = &mut file.rig;
    rig.bodies = rlx.children_named("body").map(named_body).collect::<Result<_>>().map_err(in_rlx)?;
    rig.takes_accessories = rlx.read("accessories", bool::from_text).map_err(in_rlx)?.unwrap_or_default();
    let filters = bone_filters(rdl, rig).map_err(in_rdl)?;
    read_parts(rlx, rig, &filters).map_err(in_rlx)?;
    let presets: Result<Vec<Preset>> =
        rdl.children_named("preset").map(|preset| members(preset, rig)).collect();
    let mut presets = presets.map_err(in_rdl)?;
    for changes in rlx.children_named("preset") {
        change_preset(changes, &mut presets, rig, &filters).map_err(in_rlx)?;
    }
    rig.presets = presets;
    if !rig.bodies.is_empty() {
        rig.validate().map_err(in_rlx)?;
    }
    Ok(file)
}

fn unit_scale(text: &str) -> Result<f32> {
    f32::from_text(text).and_then(|scale| check_range("it", scale, 1e-9..=1e9).map(|()| scale))
}

fn named_body(element: &Element) -> Result<Body> {
    element.required("bone").map(parts::default_body)
}

fn body_index(element: &Element, attribute: &str, rig: &Rig) -> Result<usize> {
    rig.body_index(element.required(attribute)?).map_err(|error| element.locate(error.at(attribute)))
}

/// Each body's collision preset.
fn bone_filters(rdl: &Element, rig: &Rig) -> Result<Vec<CollisionFilter>> {
    let mut filters: Vec<Option<CollisionFilter>> = vec![None; rig.bodies.len()];
    for bone in rdl.children_named("bone") {
        refuse_unknown(bone, &["name", "collision"], &[])?;
        let filter = bone.read("collision", CollisionFilter::preset)?.unwrap_or_default();
        if filters[body_index(bone, "name", rig)?].replace(filter).is_some() {
            return Err(bone.error("is given twice"));
        }
    }
    Ok(filters.into_iter().map(Option::unwrap_or_default).collect())
}

fn read_parts(rlx: &Element, rig: &mut Rig, filters: &[CollisionFilter]) -> Result<()> {
    for ((element, body), &filter) in rlx.children_named("body").zip(&mut rig.bodies).zip(filters) {
        read_body(element, body, filter)?;
        if element.get("mass").is_none() {
            body.mass = Body::of_colliders("", body.rest, body.colliders.clone()).mass;
        }
    }
    for element in rlx.children_named("joint") {
        let mut joint =
            parts::default_joint(body_index(element, "parent", rig)?, body_index(element, "child", rig)?);
        read_joint(element, &mut joint, &["parent", "child", "name"])?;
        joint.name = element.get("name").unwrap_or_default().to_owned();
        rig.joints.push(joint);
    }
    for element in rlx.children_named("exclude") {
        refuse_unknown(element, &["bone", "other"], &[])?;
        rig.exclusions.push([body_index(element, "bone", rig)?, body_index(element, "other", rig)?]);
    }
    Ok(())
}

fn read_body(element: &Element, body: &mut Body, filter: CollisionFilter) -> Result<()> {
    Codec::read(element, |codec| {
        codec.allow(&["bone"]);
        parts::body(codec, body, filter)
    })
}

fn read_joint(element: &Element, joint: &mut Joint, names: &[&'static str]) -> Result<()> {
    Codec::read(element, |codec| {
        codec.allow(names);
        codec.properties(joint.properties())
    })
}

fn joint_index(element: &Element, rig: &Rig) -> Result<usize> {
    let pair = (body_index(element, "parent", rig)?, body_index(element, "child", rig)?);
    let number = element.read("number", u32::from_text)?.unwrap_or(1) as usize;
    let mut between =
        (0..rig.joints.len()).filter(|&at| (rig.joints[at].parent, rig.joints[at].child) == pair);
    between.nth(number.wrapping_sub(1)).ok_or_else(|| element.error("the rig has no such joint"))
}

/// A preset whose members are still copies of the default's.
fn members(element: &Element, rig: &Rig) -> Result<Preset> {
    fn add<T: Clone>(
        members: &mut Vec<(usize, T)>,
        all: &[T],
        index: usize,
        element: &Element,
    ) -> Result<()> {
        if members.iter().any(|member| member.0 == index) {
            return Err(element.error("is given twice"));
        }
        members.push((index, all[index].clone()));
        Ok(())
    }
    refuse_unknown(element, &["name"], &["body", "joint"])?;
    let mut preset =
        Preset { name: element.required("name")?.to_owned(), bodies: Vec::new(), joints: Vec::new() };
    for body in element.children_named("body") {
        refuse_unknown(body, &["bone"], &[])?;
        add(&mut preset.bodies, &rig.bodies, body_index(body, "bone", rig)?, body)?;
    }
    for joint in element.children_named("joint") {
        refuse_unknown(joint, &JOINT_NAMES, &[])?;
        add(&mut preset.joints, &rig.joints, joint_index(joint, rig)?, joint)?;
    }
    Ok(preset)
}

fn change_preset(
    changes: &Element,
    presets: &mut [Preset],
    rig: &Rig,
    filters: &[CollisionFilter],
) -> Result<()> {
    fn member<'a, T>(members: &'a mut [(usize, T)], index: usize, element: &Element) -> Result<&'a mut T> {
        let found = members.iter_mut().find(|member| member.0 == index).map(|member| &mut member.1);
        found.ok_or_else(|| element.error("is not a member of this preset; add it to the preset in the .rdl"))
    }
    refuse_unknown(changes, &["name"], &["body", "joint"])?;
    let names = presets.iter().map(|preset| preset.name.as_str());
    let index = find_by_name("preset in the .rdl", changes.required("name")?, names);
    let preset = &mut presets[index.map_err(|error| changes.locate(error))?];
    for element in changes.children_named("body") {
        let index = body_index(element, "bone", rig)?;
        read_body(element, member(&mut preset.bodies, index, element)?, filters[index])?;
    }
    for element in changes.children_named("joint") {
        read_joint(element, member(&mut preset.joints, joint_index(element, rig)?, element)?, &JOINT_NAMES)?;
    }
    Ok(())
}
