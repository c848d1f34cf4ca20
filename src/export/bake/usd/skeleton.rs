//! A character's skeleton and skin, and its poses as UsdSkel's joint transforms.

use glam::{Affine3A, Vec3};
use half::f16;

use super::materials::Materials;
use super::meshes::add_skinned_mesh;
use crate::character::Transform;
use crate::error::Result;
use crate::export::bake::bind_pose::BoundCharacter;
use crate::export::bake::instances::BakedCharacter;
use crate::io::usd::value::{matrices, strings, tokens};
use crate::io::usd::{Names, Prim, Prims, Value};

/// A scale this near to 1 is rounding.
const UNSCALED: f32 = 2e-4;

pub(super) struct UsdSkeleton {
    /// The prim that its members refer to.
    pub(super) top: Prim,
    pub(super) bound: BoundCharacter,
    /// Each joint's path.
    pub(super) joint_paths: Value,
    parents: Vec<Option<usize>>,
    /// The joints that vertices follow, and the farthest that a vertex is from one of its own.
    pub(super) skin_joints: Vec<usize>,
    pub(super) reach: f32,
}

impl UsdSkeleton {
    pub(super) fn define(
        prims: &mut Prims,
        materials: &mut Materials,
        top: Prim,
        character: &BakedCharacter,
    ) -> Result<Self> {
        let (bound, bones) = (BoundCharacter::new(character), &character.source.skeleton.bones);
        let parent_of =
            |joint: usize| bones.get(joint).map_or(Some(bound.joints[joint].bone), |bone| bone.parent);
        let parents: Vec<Option<usize>> = (0..bound.joints.len()).map(parent_of).collect();
        let (mut names, mut paths) = (Names::default(), Vec::<String>::new());
        for (joint, parent) in bound.joints.iter().zip(&parents) {
            let name = names.identifier(&bones[joint.bone].name);
            paths.push(parent.map_or(name.clone(), |parent| format!("{}/{name}", paths[parent])));
        }
        let (skin_joints, reach) = skin_reach(&bound);
        let own = Self { top, bound, joint_paths: tokens(paths), parents, skin_joints, reach };

        let skeleton = prims.define(&own.top, "Skeleton", "skeleton");
        let binds: Vec<Affine3A> = own.bound.joints.iter().map(|joint| joint.bind).collect();
        let rest = own.local_transforms(&binds).into_iter().map(Transform::to_affine);
        prims.attribute(&skeleton, "uniform token[] joints", own.joint_paths.clone());
        prims.attribute(&skeleton, "uniform matrix4d[] restTransforms", matrices(rest));
        prims.attribute(&skeleton, "uniform matrix4d[] bindTransforms", matrices(binds));
        let original = own.bound.joints.iter().map(|joint| &bones[joint.bone].name);
        prims.attribute(&skeleton, "custom uniform string[] throng:bones", strings(original));
        own.bound
            .meshes
            .iter()
            .try_for_each(|mesh| add_skinned_mesh(prims, materials, &own.top, mesh, &skeleton))?;
        Ok(own)
    }

    pub(super) fn joint_count(&self) -> usize {
        self.parents.len()
    }

    /// Scales are halves in USD. Each joint is placed relative to its parent as that will be played back, so that
    /// their rounding does not add up.
    pub(super) fn local_transforms(&self, model: &[Affine3A]) -> Vec<Transform> {
        let mut played: Vec<Affine3A> = Vec::with_capacity(model.len());
        let mut local_of = |(joint, parent): (&Affine3A, &Option<usize>)| {
            let above = parent.map_or(Affine3A::IDENTITY, |parent| played[parent]);
            let matrix = Some(above.inverse() * *joint).filter(|matrix| matrix.inverse().is_finite());
            let mut local = matrix.map_or(Transform::IDENTITY, Transform::from_affine);
            local.scale = match local.scale.abs_diff_eq(Vec3::ONE, UNSCALED) {
                true => Vec3::ONE,
                false => local.scale.map(|factor| f16::from_f32(factor).to_f32()),
            };
            played.push(above * local.to_affine());
            local
        };
        model.iter().zip(&self.parents).map(&mut local_of).collect()
    }
}

fn skin_reach(bound: &BoundCharacter) -> (Vec<usize>, f32) {
    let mut reaches: Vec<Option<f32>> = vec![None; bound.joints.len()];
    for mesh in &bound.meshes {
        for (vertex, position) in mesh.positions.iter().enumerate() {
            for joint in mesh
                .influences_on(vertex)
                .iter()
                .filter(|part| part.weight > 0.0)
                .map(|part| part.binding as usize)
            {
                let reach = position.distance(bound.joints[joint].bind.translation.into());
                reaches[joint] = Some(reach.max(reaches[joint].unwrap_or(0.0)));
            }
        }
    }
    let used = (0..reaches.len()).filter(|&joint| reaches[joint].is_some()).collect();
    (used, reaches.into_iter().flatten().fold(0.0, f32::max))
}
