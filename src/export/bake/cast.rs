//! Who is in a bake, and what each wears.

use std::collections::HashMap;

use glam::{DVec3, Quat, Vec3};

use super::thin::Budget;
use crate::character::write::WrittenMeshes;
use crate::character::{Skeleton, Transform};
use crate::error::Result;
use crate::io::gltf::GltfWriter;
use crate::sim::{RigId, World};

/// A character, whose meshes are in the file already.
pub(super) struct Costume {
    /// Those that move it.
    pub(super) rigs: Vec<RigId>,
    pub(super) skeleton: Skeleton,
    pub(super) wardrobe: WrittenMeshes,
    /// The rest pose in the units of the character's file, and the metres in one of those.
    pub(super) rest: Vec<Transform>,
    pub(super) unit_scale: f32,
    /// For each bone, whether it only holds the skeleton, as an armature does. Those stay at rest.
    pub(super) is_still: Vec<bool>,
    pub(super) budgets: Vec<Budget>,
    meshes: usize,
}

/// A ragdoll in a costume. One whose dead rig has its own mesh has two, and is seen in one at a time.
pub(super) struct Performer {
    pub(super) ragdoll: usize,
    pub(super) costume: usize,
    /// Set when it is first seen.
    pub(super) stand: Option<Stand>,
    /// Whether it has been seen with no health left.
    pub(super) has_died: bool,
}

/// The frame in the scene that a performer's root bones are given in.
#[derive(Clone, Copy)]
pub(super) struct Stand {
    pub(super) origin: DVec3,
    pub(super) heading: Quat,
    pub(super) scale: f32,
}

impl Stand {
    pub(super) fn transform(self) -> Transform {
        Transform {
            translation: self.origin.as_vec3(),
            rotation: self.heading,
            scale: Vec3::splat(self.scale),
        }
    }
}

pub(super) fn gather(
    world: &World,
    ragdolls: impl Iterator<Item = usize>,
    writer: &mut GltfWriter,
) -> Result<(Vec<Costume>, Vec<Performer>)> {
    let (mut costumes, mut performers): (Vec<Costume>, Vec<Performer>) = Default::default();
    let mut worn: HashMap<usize, usize> = HashMap::new();
    for ragdoll in ragdolls {
        let (living, dead) = world.rigs_of(ragdoll);
        for rig in [living].into_iter().chain(dead) {
            let costume = match worn.get(&rig.index()) {
                Some(&costume) => costume,
                None => costumes
                    .iter()
                    .position(|costume| looks_alike(world, costume.rigs[0], rig))
                    .unwrap_or(costumes.len()),
            };
            if costume == costumes.len() {
                costumes.push(Costume::new(world, rig, writer)?);
            }
            if worn.insert(rig.index(), costume).is_none() {
                costumes[costume].add_rig(world, rig);
            }
            if performers.last().is_none_or(|last| (last.ragdoll, last.costume) != (ragdoll, costume)) {
                performers.push(Performer { ragdoll, costume, stand: None, has_died: false });
            }
        }
    }
    Ok((costumes, performers))
}

fn looks_alike(world: &World, first: RigId, second: RigId) -> bool {
    let [a, b] = [first, second].map(|rig| world.character(rig));
    let shapes = |rig: RigId| world.rig(rig).bodies.iter().map(|body| (&body.bone, &body.colliders));
    a.skeleton == b.skeleton
        && a.meshes == b.meshes
        && (!a.meshes.is_empty() || shapes(first).eq(shapes(second)))
}

impl Costume {
    fn new(world: &World, rig: RigId, writer: &mut GltfWriter) -> Result<Self> {
        let character = world.rig(rig).with_proxy_mesh(world.character(rig))?;
        let (skeleton, unit_scale) = (character.skeleton.clone(), character.unit_scale);
        let mut rest = skeleton.rest_pose();
        for (root, _) in rest.iter_mut().zip(&skeleton.bones).filter(|(_, bone)| bone.parent.is_none()) {
            (root.translation, root.scale) = (root.translation / unit_scale, root.scale / unit_scale);
        }
        let mut is_still = vec![true; rest.len()];
        for mesh in &character.meshes {
            let weighted = mesh.influences.iter().filter(|part| part.weight > 0.0);
            weighted.for_each(|part| is_still[mesh.bindings[part.binding as usize].0] = false);
        }
        let (wardrobe, budgets) = (WrittenMeshes::write(writer, &character)?, Budget::of(&character));
        let meshes = character.meshes.len();
        Ok(Self { rigs: Vec::new(), skeleton, wardrobe, rest, unit_scale, is_still, budgets, meshes })
    }

    fn add_rig(&mut self, world: &World, rig: RigId) {
        self.rigs.push(rig);
        let (bones, mut is_above_body) = (&self.skeleton.bones, vec![false; self.rest.len()]);
        for &bone in world.puppetry(rig).bones {
            self.is_still[bone] = false;
            std::iter::successors(bones[bone].parent, |&at| bones[at].parent)
                .for_each(|at| is_above_body[at] = true);
        }
        for (index, bone) in bones.iter().enumerate() {
            self.is_still[index] &=
                is_above_body[index] && bone.parent.is_none_or(|parent| self.is_still[parent]);
        }
    }

    pub(super) fn bones(&self) -> usize {
        self.rest.len()
    }

    pub(super) fn nodes(&self) -> usize {
        1 + self.bones() + self.meshes
    }
}
