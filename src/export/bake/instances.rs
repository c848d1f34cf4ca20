//! The characters in a bake, and the instances of each.

use std::collections::HashMap;

use glam::{DVec3, Quat, Vec3};

use super::key_reduction::ErrorBudget;
use crate::character::write::WrittenMeshes;
use crate::character::{Skeleton, Transform};
use crate::error::Result;
use crate::geometry::Pose;
use crate::io::gltf::GltfWriter;
use crate::sim::{RigId, World};

/// A character whose meshes have been written to the file.
pub(super) struct BakedCharacter {
    /// The rigs that drive it.
    pub(super) rigs: Vec<RigId>,
    pub(super) skeleton: Skeleton,
    pub(super) written: WrittenMeshes,
    /// The rest pose as the character's file has it, the metres in one of its units, and how it was moved from there.
    pub(super) rest: Vec<Transform>,
    pub(super) unit_scale: f32,
    pub(super) placement: Pose,
    /// For each bone, whether it only holds the skeleton, as an armature does. Such bones stay at rest.
    pub(super) is_static: Vec<bool>,
    pub(super) budgets: Vec<ErrorBudget>,
    meshes: usize,
}

/// One ragdoll shown as one character. A ragdoll whose dead rig has its own mesh has two instances,
/// of which one is visible at a time.
pub(super) struct Instance {
    pub(super) ragdoll: usize,
    pub(super) character: usize,
    /// Set when the instance first appears.
    pub(super) root: Option<RootTransform>,
    /// Whether its health has run out.
    pub(super) has_died: bool,
}

/// The world transform that an instance's root bones are relative to.
#[derive(Clone, Copy)]
pub(super) struct RootTransform {
    pub(super) origin: DVec3,
    pub(super) rotation: Quat,
    pub(super) scale: f32,
}

impl RootTransform {
    pub(super) fn transform(self) -> Transform {
        Transform {
            translation: self.origin.as_vec3(),
            rotation: self.rotation,
            scale: Vec3::splat(self.scale),
        }
    }
}

pub(super) fn collect_instances(
    world: &World,
    ragdolls: impl Iterator<Item = usize>,
    writer: &mut GltfWriter,
) -> Result<(Vec<BakedCharacter>, Vec<Instance>)> {
    let (mut characters, mut instances): (Vec<BakedCharacter>, Vec<Instance>) = Default::default();
    let mut by_rig: HashMap<usize, usize> = HashMap::new();
    for ragdoll in ragdolls {
        let (living, dead) = world.rigs_of(ragdoll);
        for rig in [living].into_iter().chain(dead) {
            let character = match by_rig.get(&rig.index()) {
                Some(&character) => character,
                None => characters
                    .iter()
                    .position(|character| looks_alike(world, character.rigs[0], rig))
                    .unwrap_or(characters.len()),
            };
            if character == characters.len() {
                characters.push(BakedCharacter::new(world, rig, writer)?);
            }
            if by_rig.insert(rig.index(), character).is_none() {
                characters[character].add_rig(world, rig);
            }
            if instances.last().is_none_or(|last| (last.ragdoll, last.character) != (ragdoll, character)) {
                instances.push(Instance { ragdoll, character, root: None, has_died: false });
            }
        }
    }
    Ok((characters, instances))
}

fn looks_alike(world: &World, first: RigId, second: RigId) -> bool {
    let [a, b] = [first, second].map(|rig| world.character(rig));
    let shapes = |rig: RigId| world.rig(rig).bodies.iter().map(|body| (&body.bone, &body.colliders));
    a.skeleton == b.skeleton
        && a.meshes == b.meshes
        && (!a.meshes.is_empty() || shapes(first).eq(shapes(second)))
}

impl BakedCharacter {
    fn new(world: &World, rig: RigId, writer: &mut GltfWriter) -> Result<Self> {
        let character = world.rig(rig).with_proxy_mesh(world.character(rig))?;
        let (skeleton, unit_scale) = (character.skeleton.clone(), character.unit_scale);
        let (rest, placement) = (character.saved_pose(), character.placement);
        let mut is_static = vec![true; rest.len()];
        for mesh in &character.meshes {
            mesh.weighted_bones().for_each(|bone| is_static[bone] = false);
        }
        let (written, budgets) = (WrittenMeshes::write(writer, &character)?, ErrorBudget::of(&character));
        let meshes = character.meshes.len();
        Ok(Self {
            rigs: Vec::new(),
            skeleton,
            written,
            rest,
            unit_scale,
            placement,
            is_static,
            budgets,
            meshes,
        })
    }

    fn add_rig(&mut self, world: &World, rig: RigId) {
        self.rigs.push(rig);
        let (bones, mut is_above_body) = (&self.skeleton.bones, vec![false; self.rest.len()]);
        for &bone in world.skin_binding(rig).bones {
            self.is_static[bone] = false;
            std::iter::successors(bones[bone].parent, |&at| bones[at].parent)
                .for_each(|at| is_above_body[at] = true);
        }
        for (index, bone) in bones.iter().enumerate() {
            self.is_static[index] &=
                is_above_body[index] && bone.parent.is_none_or(|parent| self.is_static[parent]);
        }
    }

    pub(super) fn bones(&self) -> usize {
        self.rest.len()
    }

    pub(super) fn nodes(&self) -> usize {
        1 + self.bones() + self.meshes
    }
}
