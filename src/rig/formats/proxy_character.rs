//! Proxy characters: a skeleton and a mesh made from a rig that has no character of its own.

use std::borrow::Cow;

use glam::Affine3A;

use crate::character::{Character, Influence, Mesh, Transform};
use crate::error::Result;
use crate::geometry::Pose;
use crate::rig::{Body, PoseSampler, Rig};

impl Rig {
    /// A skeleton with a bone for each body, under the body that it is jointed to.
    pub(crate) fn proxy_character(&self) -> Character {
        let bone = |(index, body): (usize, &Body)| {
            let holder = self.joints.iter().find(|joint| joint.child == index && joint.parent < index);
            (body.bone.clone(), holder.map(|joint| joint.parent), body.rest)
        };
        Character::of_poses(self.bodies.iter().enumerate().map(bone).collect())
    }

    /// The character or, if it has no mesh, one whose skin is the colliders.
    pub(crate) fn with_proxy_mesh<'a>(&self, character: &'a Character) -> Result<Cow<'a, Character>> {
        if !character.meshes.is_empty() {
            return Ok(Cow::Borrowed(character));
        }
        let rest = character.skeleton.rest_in_model_space();
        let unbind = |bone: &Affine3A| Some(bone.inverse()).filter(|own| own.is_finite()).unwrap_or_default();
        let bindings = rest.iter().map(unbind).enumerate().collect();
        let mut mesh = Mesh { name: "colliders".to_owned(), bindings, ..Mesh::default() };
        for (body, bone) in self.bodies.iter().zip(PoseSampler::new(self, character)?.bones) {
            for collider in &body.colliders {
                let (part, first) = (collider.shape.mesh(), mesh.positions.len() as u32);
                let pose = Pose::from_affine(rest[bone]) * collider.pose;
                mesh.positions.extend(part.positions.iter().map(|&point| pose.transform_point(point)));
                mesh.normals.extend(part.normals.iter().map(|&normal| pose.rotation * normal));
                mesh.triangles
                    .extend(part.triangles.iter().map(|corners| corners.map(|corner| first + corner)));
                mesh.influences.resize(mesh.positions.len(), Influence { binding: bone as u32, weight: 1.0 });
            }
        }
        let meshes = Vec::from_iter(Some(mesh).filter(|mesh| !mesh.triangles.is_empty()));
        Ok(Cow::Owned(Character { meshes, ..character.clone() }))
    }
}

impl Character {
    /// Moves the rest pose of its bones to match a rig's bodies.
    pub(super) fn with_rest_of(mut self, rig: &Rig) -> Self {
        let mut placed: Vec<Affine3A> = Vec::with_capacity(self.skeleton.bones.len());
        for bone in &mut self.skeleton.bones {
            let above = bone.parent.map_or(Affine3A::IDENTITY, |parent| placed[parent]);
            let old = above * bone.rest.to_affine();
            let body = rig.bodies.iter().find(|body| body.bone == bone.name);
            if let Some(body) =
                body.filter(|body| super::rebind::has_moved(Pose::from_affine(old), body.rest))
            {
                let Pose { position, rotation } = body.rest * Pose::from_affine(old).inverse();
                let local = above.inverse() * Affine3A::from_rotation_translation(rotation, position) * old;
                bone.rest = if local.is_finite() { Transform::from_affine(local) } else { bone.rest };
            }
            placed.push(above * bone.rest.to_affine());
        }
        self
    }
}
