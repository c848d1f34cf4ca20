//! A character whose bones are physics bodies, in metres.

use std::path::Path;

use glam::Affine3A;
use serde_json::{Value, json};

use super::{BODY, JOINT, SHAPE, joints, shapes};
use crate::character::write::{Animation, Materials, Nodes, WrittenMeshes, node};
use crate::character::{Character, Transform};
use crate::error::Result;
use crate::geometry::{Material, Pose};
use crate::io::gltf::GltfWriter;
use crate::rig::formats::unsupported::{Feature, unsupported_settings};
use crate::rig::formats::warnings::Warnings;
use crate::rig::{PoseSampler, Rig};

const HELD: [Feature; 4] =
    [Feature::Restitution, Feature::JointedCollision, Feature::SoftLimits, Feature::Drives];

struct Physics<'a> {
    rig: &'a Rig,
    nodes: Nodes,
    /// For each body, its bone's node and that node's transform in model space.
    bones: Vec<(usize, Affine3A)>,
    shapes: Vec<Value>,
    materials: Vec<Value>,
    filters: Vec<Value>,
    joints: Vec<Value>,
    warnings: Warnings,
}

/// Returns warnings of what the file does not hold.
pub(in crate::rig::formats) fn write(rig: &Rig, character: &Character, path: &Path) -> Result<Vec<String>> {
    let (character, mut writer) = (rig.with_proxy_mesh(character)?, GltfWriter::create(path)?);
    let (skeleton, name) = (&character.skeleton, path.file_stem().unwrap_or_default().to_string_lossy());
    // The top node must not take a bone's name.
    let name = if skeleton.bone_index(&name).is_ok() { format!("{name} ragdoll") } else { name.into_owned() };
    let written = WrittenMeshes::write(&mut writer, &mut Materials::default(), &character)?;
    let nodes =
        written.instantiate(&mut writer, (&name, Transform::IDENTITY), skeleton, &skeleton.rest_pose());
    for clip in &character.clips {
        let mut animation = Animation::default();
        for channel in &clip.channels {
            animation.add(&mut writer, nodes.of_bone(channel.bone), channel)?;
        }
        animation.finish(&mut writer, &clip.name);
    }
    let rest = skeleton.rest_in_model_space();
    let bones = PoseSampler::new(rig, &character)?
        .bones
        .iter()
        .map(|&bone| (nodes.of_bone(bone), rest[bone]))
        .collect();
    let (shapes, materials, filters, joints, warnings) = Default::default();
    let mut physics = Physics { rig, nodes, bones, shapes, materials, filters, joints, warnings };
    (0..rig.bodies.len()).try_for_each(|body| physics.add_body(&mut writer, body))?;
    (0..rig.joints.len()).for_each(|joint| physics.add_joint(joint));

    let lists = [
        (BODY, "physicsMaterials", physics.materials),
        (BODY, "collisionFilters", physics.filters),
        (SHAPE, "shapes", physics.shapes),
        (JOINT, "physicsJoints", physics.joints),
    ];
    for (extension, key, list) in lists.into_iter().filter(|entry| !entry.2.is_empty()) {
        writer.extensions.entry(extension).or_insert(json!({}))[key] = list.into();
    }
    writer.other_extensions.insert((BODY.into(), false));
    let top = physics.nodes.finish(&mut writer);
    writer.stage(&[top])?.commit()?;
    Ok([unsupported_settings(rig, "glTF", &HELD), physics.warnings.into_warnings()].concat())
}

fn index_in(list: &mut Vec<Value>, item: Value) -> usize {
    list.iter().position(|other| *other == item).unwrap_or_else(|| {
        list.push(item);
        list.len() - 1
    })
}

impl Physics<'_> {
    /// A node under a body's bone, at a pose in the body's frame, that undoes the bone's scale.
    fn add_part(&mut self, body: usize, part: &str, pose: Pose, extension: Option<(&str, Value)>) -> usize {
        let ((parent, place), body) = (self.bones[body], &self.rig.bodies[body]);
        let Pose { position, rotation } = Pose::from_affine(place) * pose;
        let local = place.inverse() * Affine3A::from_rotation_translation(rotation, position);
        let transform =
            Some(local).filter(|local| local.is_finite()).map_or(Transform::IDENTITY, Transform::from_affine);
        let scale = Transform::from_affine(place).scale.abs();
        if scale.min_element() < 0.99 * scale.max_element() {
            self.warnings
                .add("in glTF, colliders and joints are distorted by the uneven scale of", &body.bone);
        }
        let mut node = node(&format!("{} {part}", body.bone), transform);
        extension.into_iter().for_each(|(name, value)| node["extensions"] = json!({name: value}));
        self.nodes.add(parent, node)
    }

    fn add_body(&mut self, writer: &mut GltfWriter, index: usize) -> Result<()> {
        let (rig, (node, place)) = (self.rig, self.bones[index]);
        let (body, frame) = (&rig.bodies[index], rig.bodies[index].mass_frame());
        let centre = place.inverse().transform_point3((Pose::from_affine(place) * frame).position);
        let motion = json!({
            "type": if body.pinned { "kinematic" } else { "dynamic" },
            "mass": body.mass,
            "centerOfMass": (if centre.is_finite() { centre } else { frame.position }).to_array(),
            "inertiaDiagonal": body.inertia().to_array(),
            "inertiaOrientation": frame.rotation.to_array(),
        });
        self.nodes.get_mut(node)["extensions"] = json!({BODY: {"motion": motion}});
        let others = (0..rig.bodies.len()).filter(|&other| rig.excludes([index, other]));
        let excluded: Vec<&String> = others.map(|other| &rig.bodies[other].bone).collect();
        for collider in &body.colliders {
            let (shape, pose) = shapes::write(writer, &collider.shape)?;
            let mut json = json!({"shape": index_in(&mut self.shapes, shape)});
            if collider.material != Material::default() {
                let mut material = json!({"restitution": collider.material.restitution});
                for key in ["staticFriction", "dynamicFriction"] {
                    collider
                        .material
                        .friction
                        .into_iter()
                        .for_each(|friction| material[key] = friction.into());
                }
                json["physicsMaterial"] = index_in(&mut self.materials, material).into();
            }
            if !excluded.is_empty() {
                let filter = json!({"collisionSystems": [body.bone], "notCollideWithSystems": excluded});
                json["collisionFilter"] = index_in(&mut self.filters, filter).into();
            }
            self.add_part(index, "collider", collider.pose * pose, Some((BODY, json!({"collider": json}))));
        }
        Ok(())
    }

    fn add_joint(&mut self, index: usize) {
        let joint = &self.rig.joints[index];
        let child = &self.rig.bodies[joint.child].bone;
        let settings = index_in(&mut self.joints, joints::write(&joint.settings, child, &mut self.warnings));
        let connected = self.add_part(joint.child, "anchor", joint.child_frame, None);
        let json = json!({"joint": settings, "connectedNode": connected, "enableCollision": joint.collide});
        self.add_part(joint.parent, &format!("to {child}"), joint.parent_frame, Some((JOINT, json)));
    }
}
