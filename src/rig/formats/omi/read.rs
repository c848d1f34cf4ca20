//! The bodies that move in a glTF file, and the joints between them.

use std::path::Path;

use glam::{Affine3A, Vec3};
use serde_json::{Map, Value};

use super::{BODY, JOINT, SHAPE, field, joints, linked, list, shapes};
use crate::character::{Character, LoadOptions, unique_names};
use crate::error::{Error, Result, check_range};
use crate::geometry::Pose;
use crate::io::gltf::{Gltf, NodeTree, item, place};
use crate::rig::formats::imported;
use crate::rig::formats::warnings::Warnings;
use crate::rig::{Body, Collider, ControlJoint, ControlTarget, Joint, MAX_PARTS, Rig};

struct Reader<'a> {
    gltf: &'a Gltf,
    tree: NodeTree,
    /// Metres in a unit of the file.
    unit: f32,
    /// For each node, its transform in model space, and the body that it is a part of.
    placed: Vec<Affine3A>,
    owners: Vec<Option<usize>>,
    rig: Rig,
    /// For each body, its node, and the collision filter of its first collider that has one.
    nodes: Vec<usize>,
    filters: Vec<&'a Value>,
    warnings: Warnings,
}

/// Returns `None` if the file has no dynamic body. The character holds the warnings.
pub(in crate::rig::formats) fn read(
    gltf: &Gltf,
    path: &Path,
    options: &LoadOptions,
) -> Result<Option<(Character, Rig)>> {
    let tree = NodeTree::new(&gltf.document)?;
    let kind = |node: usize| motion(gltf, node)["type"].as_str().filter(|_| tree.shown[node]);
    if !tree.order.iter().any(|&node| matches!(kind(node), Some("dynamic" | "rigid"))) {
        return Ok(None);
    }
    let moves = |&node: &usize| kind(node).is_some_and(|kind| !matches!(kind, "static" | "trigger"));
    let nodes: Vec<usize> = tree.order.iter().copied().filter(moves).collect();
    check_range("the number of physics bodies that move", nodes.len(), 1..=MAX_PARTS)?;
    let skinned =
        (!gltf.document.skins.is_empty()).then(|| Character::of_gltf(gltf, path, options)).transpose()?;
    let unit = skinned.as_ref().map(|character| character.unit_scale).or(options.unit_scale).unwrap_or(1.0);
    let (placed, owners, rig, filters, warnings) = Default::default();
    let mut reader = Reader { gltf, tree, unit, placed, owners, rig, nodes, filters, warnings };
    reader.add_bodies(skinned.as_ref())?;
    reader.for_each_node(Reader::add_collider)?;
    reader.for_each_node(Reader::read_mass)?;
    reader.for_each_node(Reader::add_joint)?;
    reader.add_exclusions();
    let Reader { mut rig, mut warnings, .. } = reader;
    imported::finish(&mut rig, &mut warnings)?;
    let mut character = match skinned {
        Some(character) if rig.missing_bones(&character).is_empty() => character.with_rest_of(&rig),
        // Its physics is not a ragdoll's: a capsule around the whole character, perhaps.
        Some(_) if rig.joints.is_empty() => return Ok(None),
        Some(character) => {
            let missing = rig.missing_bones(&character).into_iter();
            missing.for_each(|bone| {
                warnings.add("the skin is left out, because these bodies are on no bone", bone)
            });
            rig.proxy_character()
        }
        None => rig.proxy_character(),
    };
    character.warnings.extend(warnings.into_warnings());
    Ok(Some((character, rig)))
}

fn extension<'a>(extensions: Option<&'a Map<String, Value>>, name: &str) -> &'a Value {
    extensions.and_then(|extensions| extensions.get(name)).unwrap_or(&Value::Null)
}

fn of_node<'a>(gltf: &'a Gltf, node: usize, name: &str) -> &'a Value {
    extension(gltf.document.nodes[node].extensions.as_ref().map(|extensions| &extensions.others), name)
}

/// The first drafts had no `motion`, and its keys were the body's own.
fn motion(gltf: &Gltf, node: usize) -> &Value {
    let body = of_node(gltf, node, BODY);
    body.get("motion").unwrap_or(body)
}

impl<'a> Reader<'a> {
    fn of_document(&self, name: &str) -> &'a Value {
        extension(Some(&self.gltf.document.extensions), name)
    }

    fn name(&self, node: usize) -> String {
        self.gltf.document.nodes[node].name.clone().unwrap_or_else(|| format!("node_{node}"))
    }

    fn for_each_node(&mut self, visit: impl Fn(&mut Self, usize) -> Result<()>) -> Result<()> {
        let (gltf, mut shown) = (self.gltf, self.tree.order.clone());
        shown.retain(|&node| self.tree.shown[node]);
        shown.into_iter().try_for_each(|node| {
            visit(self, node)
                .map_err(|error| error.at(place("node", node, gltf.document.nodes[node].name.as_deref())))
        })
    }

    /// A body moves the bone that it is, or that it is a child of.
    fn add_bodies(&mut self, skinned: Option<&Character>) -> Result<()> {
        (self.placed, self.owners) = (self.tree.local.clone(), vec![None; self.tree.local.len()]);
        for &node in &self.tree.order {
            let parent = self.tree.parents[node];
            let above =
                parent.map_or(Affine3A::from_scale(Vec3::splat(self.unit)), |parent| self.placed[parent]);
            self.placed[node] = above * self.tree.local[node];
            let inherited = parent.and_then(|parent| self.owners[parent]);
            let has_motion = motion(self.gltf, node)["type"].is_string();
            self.owners[node] =
                if has_motion { self.nodes.iter().position(|&body| body == node) } else { inherited };
            if !self.placed[node].is_finite() {
                return Err(
                    Error::input("its transform is too large to compute with").at(format!("node {node}"))
                );
            }
        }
        let is_bone = |node: usize| {
            skinned.is_some_and(|own| own.skeleton.bones.iter().any(|bone| bone.name == self.name(node)))
        };
        let bone_of = |&node: &usize| {
            let parent =
                self.tree.parents[node].filter(|&parent| is_bone(parent) && !self.nodes.contains(&parent));
            parent.filter(|_| !is_bone(node)).unwrap_or(node)
        };
        let bones: Vec<(usize, String)> =
            self.nodes.iter().map(bone_of).map(|node| (node, self.name(node))).collect();
        let names =
            unique_names(bones.iter().map(|(node, name)| (Some(name.as_str()), format!("node_{node}"))));
        for ((bone, _), name) in bones.iter().zip(names) {
            self.rig.bodies.push(Body::of_colliders(name, Pose::from_affine(self.placed[*bone]), Vec::new()));
            self.filters.push(&Value::Null);
        }
        Ok(())
    }

    fn add_collider(&mut self, node: usize) -> Result<()> {
        let json = of_node(self.gltf, node, BODY).get("collider").unwrap_or(of_node(self.gltf, node, SHAPE));
        let Some(shape) = linked(json, "shape", &self.of_document(SHAPE)["shapes"])? else { return Ok(()) };
        let name = self.name(node);
        let Some(owner) = self.owners[node] else {
            self.warnings.add("scenery is left out", name);
            return Ok(());
        };
        let (shape, pose) = shapes::read(self.gltf, shape, self.placed[node], &name, &mut self.warnings)?;
        let mut collider = Collider::new(shape, self.rig.bodies[owner].rest.inverse() * pose);
        if let Some(material) = linked(json, "physicsMaterial", &self.of_document(BODY)["physicsMaterials"])?
        {
            collider.material.friction =
                field(material, "dynamicFriction")?.or(field(material, "staticFriction")?);
            collider.material.restitution = field(material, "restitution")?.unwrap_or(0.0);
        }
        let filter = linked(json, "collisionFilter", &self.of_document(BODY)["collisionFilters"])?;
        if self.filters[owner].is_null() {
            self.filters[owner] = filter.unwrap_or(&Value::Null);
        }
        collider.validate()?;
        self.rig.bodies[owner].colliders.push(collider);
        check_range(
            "the number of its body's colliders",
            self.rig.bodies[owner].colliders.len(),
            0..=MAX_PARTS,
        )
    }

    fn read_mass(&mut self, node: usize) -> Result<()> {
        let Some(owner) = self.owners[node].filter(|&owner| self.nodes[owner] == node) else { return Ok(()) };
        let (json, body) = (motion(self.gltf, node), &mut self.rig.bodies[owner]);
        let mass: f32 = field(json, "mass")?.unwrap_or(1.0);
        check_range("mass", mass, 0.0..=1e9)?;
        // A mass of 0 means infinite.
        (body.mass, body.pinned) =
            (if mass > 0.0 { mass } else { 1.0 }, mass == 0.0 || json["type"] == "kinematic");
        let centre =
            field(json, "centerOfMass")?.map(|own| self.placed[node].transform_point3(Vec3::from_array(own)));
        let moment = field(json, "inertiaDiagonal")?.map(|own| Vec3::from_array(own).max_element());
        imported::match_inertia(body, centre, moment, &mut self.warnings);
        Ok(())
    }

    fn add_joint(&mut self, node: usize) -> Result<()> {
        let (json, shared) = (of_node(self.gltf, node, JOINT), self.of_document(JOINT));
        let json = of_node(self.gltf, node, BODY).get("joint").unwrap_or(json);
        let known = |key: &str| match field(json, key)? {
            Some(other) => item(&self.owners, "node", other).map(|_| Some(other)),
            None => Ok(None),
        };
        // The nodes that are on the two bodies, and those that give the two frames.
        let (ends, frames) = match (known("connectedNode")?, known("nodeA")?.zip(known("nodeB")?)) {
            (Some(other), _) => ([node, other], [node, other]),
            (None, Some((a, b))) => ([a, b], [node; 2]),
            (None, None) if json.is_null() => return Ok(()),
            (None, None) => return Err(Error::input("its joint has no `connectedNode`")),
        };
        let all = shared.get("physicsJoints").unwrap_or(&self.of_document(BODY)["physicsJoints"]);
        let settings = linked(json, "joint", all)?.unwrap_or(&Value::Null);
        let mut limits: Vec<&Value> = list(&settings["limits"]).iter().collect();
        for index in field::<Vec<usize>>(json, "constraints")?.unwrap_or_default() {
            limits.push(item(list(&shared["constraints"]), "constraint", index)?);
        }
        let [first, second] = frames.map(|node| Pose::from_affine(self.placed[node]));
        let (mut joint, name) = (Joint::ball(0, 0, first, second), self.name(node));
        self.gltf.reserve((limits.len() + list(&settings["drives"]).len()) as u64)?;
        joints::read(&mut joint, &limits, &settings["drives"], self.unit, &name, &mut self.warnings)?;
        joint.collide = json["enableCollision"] == true;
        let bodies = &mut self.rig.bodies;
        match ends.map(|node| self.owners[node]) {
            [Some(parent), Some(child)] if parent != child => {
                joint.parent_frame = bodies[parent].rest.inverse() * joint.parent_frame;
                joint.child_frame = bodies[child].rest.inverse() * joint.child_frame;
                self.rig.joints.push(Joint { parent, child, ..joint });
            }
            [None, Some(body)] | [Some(body), None] if bodies[body].control.is_none() => {
                let frame = bodies[body].rest.inverse() * joint.child_frame;
                bodies[body].control =
                    Some(ControlJoint { target: ControlTarget::World, frame, settings: joint.settings });
            }
            _ => self
                .warnings
                .add("joints that hold no body, or tie one to scenery a second time, are left out", name),
        }
        check_range("the number of joints", self.rig.joints.len(), 0..=MAX_PARTS)
    }

    fn add_exclusions(&mut self) {
        let names = |body: usize, key: &str| list(&self.filters[body][key]).iter().take(MAX_PARTS);
        let rejects = |body: usize, other: usize| {
            let lists = |key: &str| {
                names(other, "collisionSystems").any(|own| names(body, key).any(|name| name == own))
            };
            let has_allow_list = names(body, "collideWithSystems").next().is_some();
            lists("notCollideWithSystems") || has_allow_list && !lists("collideWithSystems")
        };
        self.rig.exclusions = self.rig.pairs().filter(|&[a, b]| rejects(a, b) || rejects(b, a)).collect();
    }
}
