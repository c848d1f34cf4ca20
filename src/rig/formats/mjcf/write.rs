//! A rig as a model that stands on a floor. MuJoCo's zero pose is the rig's rest pose.

use glam::{EulerRot, Quat, Vec3};

use super::{ALONG_Z, Y_UP};
use crate::character::unique_names;
use crate::geometry::{Pose, Shape};
use crate::io::xml::{Element, number_text, numbers_text};
use crate::rig::formats::unsupported::{Feature, unsupported_settings};
use crate::rig::formats::warnings::Warnings;
use crate::rig::{Collider, Joint, Motion, Rig};

/// The inertia that each hinge adds, as a fraction of its body's least. It keeps three hinges solvable when two line up.
const ARMATURE: f32 = 0.1;

struct Writer<'a> {
    rig: &'a Rig,
    names: Vec<String>,
    /// For each body, the joint to its parent in a spanning tree.
    tree_joints: Vec<Option<usize>>,
    meshes: Vec<Element>,
    warnings: Warnings,
}

/// The text, and warnings of what it does not hold.
pub(in crate::rig::formats) fn write(rig: &Rig, name: &str) -> (String, Vec<String>) {
    let given = rig
        .bodies
        .iter()
        .map(|body| (Some(body.bone.as_str()).filter(|&name| name != "world"), "world_".into()));
    let (names, tree_joints) = (unique_names(given), rig.tree_joints());
    let mut writer = Writer { rig, names, tree_joints, meshes: Vec::new(), warnings: Warnings::default() };
    let floor = Element::new("geom").with("type", "plane").with("size", "0 0 0.1");
    let floor = floor.with("pos", numbers_text([0.0, 0.0, rig.bounds()[0].y.min(0.0)]));
    let mut world =
        Element::new("worldbody").with_children([Element::new("light").with("pos", "0 0 5"), floor]);
    world.children.extend(writer.bodies());
    let sections = [
        Element::new("compiler").with("angle", "degree").with("balanceinertia", "true"),
        Element::new("asset").with_children(std::mem::take(&mut writer.meshes)),
        world,
        Element::new("contact").with_children(writer.excludes()),
        Element::new("equality").with_children(writer.loops()),
    ];
    let sections =
        sections.into_iter().filter(|section| section.children.len() + section.attributes.len() > 0);
    let text = Element::new("mujoco").with("model", name).with_children(sections).to_document();
    let mut warnings = unsupported_settings(rig, "MJCF", &[Feature::JointFriction, Feature::JointDamping]);
    warnings.extend(writer.warnings.into_warnings());
    (text, warnings)
}

fn placed(name: &str, Pose { position, rotation }: Pose) -> Element {
    let quat = numbers_text([rotation.w, rotation.x, rotation.y, rotation.z]);
    Element::new(name).with("pos", numbers_text(position.to_array())).with("quat", quat)
}

impl Writer<'_> {
    fn parent(&self, body: usize) -> Option<usize> {
        self.tree_joints[body].map(|joint| self.rig.joints[joint].parent)
    }

    /// The top-level `<body>` elements, with the rest nested in them.
    fn bodies(&mut self) -> Vec<Element> {
        let mut elements: Vec<Element> = (0..self.names.len()).map(|body| self.body(body)).collect();
        let mut deepest_first: Vec<usize> = (0..elements.len()).collect();
        let depth = |body: usize| std::iter::successors(Some(body), |&body| self.parent(body)).count();
        deepest_first.sort_by_key(|&body| std::cmp::Reverse(depth(body)));
        let mut tops = Vec::new();
        for body in deepest_first {
            let element = std::mem::take(&mut elements[body]);
            self.parent(body).map_or(&mut tops, |parent| &mut elements[parent].children).push(element);
        }
        tops
    }

    fn body(&mut self, index: usize) -> Element {
        let (rig, name) = (self.rig, self.names[index].clone());
        let body = &rig.bodies[index];
        let above = self.parent(index).map_or(Y_UP, |parent| rig.bodies[parent].rest);
        let mut element = placed("body", above.inverse() * body.rest);
        element.attributes.insert(0, ("name".into(), name.clone()));
        let inertial = placed("inertial", body.mass_frame()).with("mass", number_text(body.mass));
        element.children.push(inertial.with("diaginertia", numbers_text(body.inertia().to_array())));
        match self.tree_joints[index] {
            Some(joint) => element.children.extend(self.dofs(&rig.joints[joint])),
            None => element.children.extend((!body.pinned).then(|| Element::new("freejoint"))),
        }
        if body.pinned && self.tree_joints[index].is_some() {
            self.warnings.add("MJCF cannot pin a body that hangs from another", name);
        }
        element.with_children(body.colliders.iter().map(|collider| self.geom(collider)))
    }

    fn geom(&mut self, collider: &Collider) -> Element {
        let (turn, kind, (key, value)) = match &collider.shape {
            Shape::Sphere { radius } | Shape::Capsule { radius, half_length: 0.0 } => {
                (Pose::IDENTITY, "sphere", ("size", number_text(*radius)))
            }
            Shape::Capsule { half_length, radius } | Shape::Cylinder { half_length, radius } => {
                (ALONG_Z.inverse(), collider.shape.name(), ("size", numbers_text([*radius, *half_length])))
            }
            Shape::Box { half_extents } => {
                (Pose::IDENTITY, "box", ("size", numbers_text(half_extents.to_array())))
            }
            Shape::Hull(hull) => {
                let name = format!("hull_{}", self.meshes.len());
                let points = numbers_text(hull.vertices().iter().flat_map(Vec3::to_array));
                self.meshes.push(Element::new("mesh").with("name", &name).with("vertex", points));
                (Pose::IDENTITY, "mesh", ("mesh", name))
            }
        };
        let mut geom = placed("geom", collider.pose * turn).with("type", kind).with(key, value);
        geom.set("density", number_text(collider.density));
        collider
            .material
            .friction
            .into_iter()
            .for_each(|friction| geom.set("friction", number_text(friction)));
        geom
    }

    /// Slides, then hinges about the joint's Y, Z and X.
    fn dofs(&mut self, joint: &Joint) -> Vec<Element> {
        let ([parent, child], settings) =
            ([joint.parent, joint.child].map(|at| &self.rig.bodies[at]), &joint.settings);
        let now = joint.relative(parent.rest, child.rest);
        let centred = now.rotation * Quat::from_rotation_x(-settings.twist_centre);
        let (y, z, x) = centred.to_euler(EulerRot::YZX);
        let into_body = joint.child_frame.rotation * now.rotation.inverse();
        let slides = [0, 1, 2].map(|at| ("slide", at, Vec3::AXES[at], settings.linear[at], now.position[at]));
        let hinges = [
            ("hinge", 1, Vec3::Y, settings.swing[0], y),
            ("hinge", 2, Quat::from_rotation_y(y) * Vec3::Z, settings.swing[1], z),
            ("hinge", 0, now.rotation * Vec3::X, settings.twist, x),
        ];
        let name = &self.names[joint.child];
        if settings.has_cone() {
            self.warnings.add("MJCF has no cones, so these joints become hinges with a range each", name);
        }
        let dof = |(kind, index, axis, motion, at): (&str, usize, Vec3, Motion, f32)| {
            let mut element =
                Element::new("joint").with("name", format!("{name} {kind} {}", ["x", "y", "z"][index]));
            element.set("type", kind);
            element.set("pos", numbers_text(joint.child_frame.position.to_array()));
            element.set("axis", numbers_text((into_body * axis).to_array()));
            let unit = if kind == "hinge" { 1_f32.to_degrees() } else { 1.0 };
            if let Motion::Limited(half) = motion {
                element
                    .set("range", numbers_text([(-half - at).min(0.0) * unit, (half - at).max(0.0) * unit]));
            }
            if kind == "hinge" {
                element.set("frictionloss", number_text(settings.friction));
                element.set("damping", number_text(settings.damping));
                element.set("armature", number_text(ARMATURE * child.inertia().min_element()));
            }
            element
        };
        slides.into_iter().chain(hinges).filter(|dof| dof.3.half_range() > 0.0).map(dof).collect()
    }

    fn between(&self, name: &str, [a, b]: [usize; 2]) -> Element {
        Element::new(name).with("body1", &self.names[a]).with("body2", &self.names[b])
    }

    /// MuJoCo keeps a parent and its child apart by itself.
    fn excludes(&self) -> Vec<Element> {
        let is_needed = |&[a, b]: &[usize; 2]| {
            self.parent(a) != Some(b) && self.parent(b) != Some(a) && !self.rig.collides([a, b])
        };
        self.rig.pairs().filter(is_needed).map(|pair| self.between("exclude", pair)).collect()
    }

    fn loops(&mut self) -> Vec<Element> {
        let mut loops = Vec::new();
        for (index, joint) in self.rig.joints.iter().enumerate() {
            if self.tree_joints[joint.child] != Some(index) {
                let anchor = numbers_text(joint.child_frame.position.to_array());
                loops.push(self.between("connect", [joint.child, joint.parent]).with("anchor", anchor));
                self.warnings
                    .add("in MJCF a joint that closes a loop has no limits", &self.names[joint.child]);
            }
        }
        loops
    }
}
