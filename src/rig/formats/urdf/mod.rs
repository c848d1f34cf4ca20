//! ROS's URDF. A robot is rewritten as MJCF, which can say all that it does, and read as that.

mod geometry;
mod joints;
mod visuals;

use std::collections::HashMap;
use std::path::Path;

use glam::{EulerRot, Quat, Vec3};

use self::geometry::Assets;
use super::mjcf;
use super::warnings::Warnings;
use crate::character::Character;
use crate::error::{Error, Result, find_by_name};
use crate::geometry::Pose;
use crate::io::xml::{Element, MAX_DEPTH, numbers_text, parse_array};
use crate::rig::Rig;

/// The link that a robot is fixed to.
const WORLD: &str = "world";

struct Robot<'a> {
    /// For each link's name, the joints that hang from it, and their children.
    children: HashMap<&'a str, Vec<(&'a Element, &'a Element)>>,
    /// Without any, its visuals collide.
    has_collisions: bool,
    assets: Assets<'a>,
    warnings: Warnings,
    bodies: usize,
}

/// The character holds the warnings. Files are named from `folder`.
pub(super) fn read(root: &Element, folder: &Path) -> Result<(Character, Rig)> {
    if let Some(element) = root.children.iter().find(|child| child.name.starts_with("xacro:")) {
        return Err(element.error("is a macro; run `xacro` on the file first"));
    }
    let mut links: HashMap<&str, &Element> = HashMap::new();
    for link in root.children_named("link") {
        if links.insert(link.required("name")?, link).is_some() {
            return Err(link.error("an earlier link has this name"));
        }
    }
    let has_collisions = links.values().any(|link| child(link, "collision").is_some());
    let (children, warnings) = Default::default();
    let mut robot = Robot { children, has_collisions, assets: Assets::new(folder), warnings, bodies: 0 };
    let mut tops = links.clone();
    for joint in root.children_named("joint") {
        let end = |name: &str| {
            let end = child(joint, name).ok_or_else(|| joint.error(format!("needs a <{name}>")))?;
            let link = end.required("link")?;
            let known = root.children_named("link").filter_map(|link| link.get("name"));
            let found = if links.contains_key(link) { Ok(0) } else { find_by_name("link", link, known) };
            found.map(|_| link).map_err(|error| end.locate(error))
        };
        let (parent, own) = (end("parent")?, end("child")?);
        let link =
            tops.remove(own).ok_or_else(|| joint.error(format!("link `{own}` has a parent already")))?;
        robot.children.entry(parent).or_default().push((joint, link));
    }

    let mut world = Element::new("worldbody");
    for link in root
        .children_named("link")
        .filter(|link| link.get("name").is_some_and(|name| tops.contains_key(name)))
    {
        let body = robot.body(link, None, 0)?;
        match link.get("name") {
            Some(WORLD) => {
                world.children.extend(body.children.into_iter().filter(|inner| inner.name == "body"))
            }
            _ => world.children.push(body.with_children([Element::new("freejoint")])),
        }
    }
    if robot.bodies < links.len() {
        return Err(Error::input("its joints form a loop, which URDF does not allow"));
    }
    if world.children.is_empty() {
        return Err(Error::input("has nothing to rig: there is no <link> in it"));
    }
    let compiler = Element::new("compiler").with("angle", "radian");
    let model = Element::new("mujoco").with_children([compiler, robot.assets.section(), world]);
    let (mut character, rig) = mjcf::read(&model, folder, robot.warnings)?;
    visuals::add(&mut character, root, &robot.assets);
    Ok((character, rig))
}

impl<'a> Robot<'a> {
    fn body(&mut self, link: &'a Element, joint: Option<&Element>, depth: usize) -> Result<Element> {
        if depth > MAX_DEPTH {
            return Err(link.error(format!("hangs more than {MAX_DEPTH} links deep")));
        }
        self.bodies += 1;
        let name = link.required("name")?;
        let mut body =
            placed(like("body", link).with("name", name), joint.map_or(Ok(Pose::IDENTITY), origin)?);
        body.children.extend(
            joint.map(|joint| joints::dofs(joint, &mut self.warnings)).transpose()?.unwrap_or_default(),
        );
        body.children.extend(child(link, "inertial").map(inertial).transpose()?);
        for shape in link.children_named(if self.has_collisions { "collision" } else { "visual" }) {
            body.children.push(self.assets.geom(shape)?);
        }
        for (joint, link) in self.children.remove(name).unwrap_or_default() {
            body.children.push(self.body(link, Some(joint), depth + 1)?);
        }
        Ok(body)
    }
}

fn inertial(element: &Element) -> Result<Element> {
    let mass = child(element, "mass").ok_or_else(|| element.error("needs a <mass>"))?;
    mass.required("value")?;
    let mut moments = [0.0; 3];
    for (moment, name) in moments.iter_mut().zip(["ixx", "iyy", "izz"]) {
        *moment = child(element, "inertia")
            .map(|inertia| numbers(inertia, name))
            .transpose()?
            .flatten()
            .map_or(0.0, |[own]| own);
    }
    Ok(like("inertial", element)
        .with("mass", numbers_text(numbers::<1>(mass, "value")?.unwrap_or_default()))
        .with("pos", numbers_text(origin(element)?.position.to_array()))
        .with("diaginertia", numbers_text(moments)))
}

fn child<'a>(element: &'a Element, name: &str) -> Option<&'a Element> {
    element.children.iter().find(|child| child.name == name)
}

/// An MJCF element whose faults are reported at a URDF element's line.
fn like(name: &str, source: &Element) -> Element {
    Element { line: source.line, ..Element::new(name) }
}

/// Bullet's own models have a stray full stop after some numbers.
fn numbers<const N: usize>(element: &Element, name: &str) -> Result<Option<[f32; N]>> {
    element.read(name, |text| match text.contains("${") || text.contains("$(") {
        true => Err(Error::input("is a macro; run `xacro` on the file first")),
        false => parse_array(text.trim_end_matches('.')),
    })
}

fn origin(element: &Element) -> Result<Pose> {
    let Some(origin) = child(element, "origin") else { return Ok(Pose::IDENTITY) };
    let [roll, pitch, yaw] = numbers(origin, "rpy")?.unwrap_or_default();
    let position = Vec3::from(numbers(origin, "xyz")?.unwrap_or_default());
    Ok(Pose::new(position, Quat::from_euler(EulerRot::ZYX, yaw, pitch, roll)))
}

fn placed(element: Element, Pose { position, rotation }: Pose) -> Element {
    let quaternion = [rotation.w, rotation.x, rotation.y, rotation.z];
    element.with("pos", numbers_text(position.to_array())).with("quat", numbers_text(quaternion))
}
