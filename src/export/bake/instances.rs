//! The characters in a bake, and the instances of each.

use std::collections::HashMap;

use glam::{DVec3, Quat, Vec3};

use crate::character::{Character, Transform};
use crate::error::Result;
use crate::sim::{RigId, World};

/// A character that some of a bake's ragdolls look like.
pub(super) struct BakedCharacter {
    /// The rigs that drive it.
    pub(super) rigs: Vec<RigId>,
    /// One that had no meshes has its colliders for a skin.
    pub(super) source: Character,
    /// The rest pose as the character's file has it.
    pub(super) rest: Vec<Transform>,
    /// For each bone, whether it only holds the skeleton, as an armature does. Such bones stay at rest.
    pub(super) is_static: Vec<bool>,
}

/// One ragdoll shown as one character. A ragdoll whose dead rig has its own mesh has two instances,
/// of which one is visible at a time.
pub(super) struct Instance {
    pub(super) ragdoll: usize,
    pub(super) character: usize,
    /// Set when the instance first appears or, for deaths, each time that it falls.
    pub(super) root: Option<RootTransform>,
    /// Whether its health has run out.
    pub(super) has_died: bool,
    /// Whether it has fallen, and not got up since.
    pub(super) is_down: bool,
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
                characters.push(BakedCharacter::new(world, rig)?);
            }
            if by_rig.insert(rig.index(), character).is_none() {
                characters[character].add_rig(world, rig);
            }
            if instances.last().is_none_or(|last| (last.ragdoll, last.character) != (ragdoll, character)) {
                instances.push(Instance { ragdoll, character, root: None, has_died: false, is_down: false });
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
    fn new(world: &World, rig: RigId) -> Result<Self> {
        let source = world.rig(rig).with_proxy_mesh(world.character(rig))?.into_owned();
        let rest = source.saved_pose();
        let mut is_static = vec![true; rest.len()];
        for mesh in &source.meshes {
            mesh.weighted_bones().for_each(|bone| is_static[bone] = false);
        }
        Ok(Self { rigs: Vec::new(), source, rest, is_static })
    }

    fn add_rig(&mut self, world: &World, rig: RigId) {
        self.rigs.push(rig);
        let (bones, mut is_above_body) = (&self.source.skeleton.bones, vec![false; self.rest.len()]);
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
}
