//! A character as USD and animation textures want it: in metres, with joints that have no scale at rest, and with one
//! bind pose for all its meshes.

use glam::{Affine3A, DVec3};

use super::instances::BakedCharacter;
use super::options::BakeLayout;
use super::recording::Recording;
use super::takes::{Frame, Take};
use crate::character::{Influence, Mesh, Transform};
use crate::error::Result;
use crate::geometry::Pose;

/// Bind transforms whose numbers are this near are the same.
const SAME_BIND: f32 = 1e-4;

pub(super) struct BoundCharacter {
    /// One for each bone, and then one for each further way in which a mesh is bound to a bone.
    pub(super) joints: Vec<Joint>,
    /// In the bind pose. Their influences index `joints`, strongest first, and they have no bindings.
    pub(super) meshes: Vec<Mesh>,
    /// Takes the model space of the character's file to this one.
    from_file: Affine3A,
    /// For each bone, what takes its joint's frame to its own.
    unscale: Vec<Affine3A>,
}

pub(super) struct Joint {
    pub(super) bone: usize,
    /// In model space.
    pub(super) bind: Affine3A,
}

/// Where a take's model space is in the scene.
pub(super) struct Placement {
    pub(super) origin: DVec3,
    pub(super) scale: f32,
}

impl BoundCharacter {
    pub(super) fn new(character: &BakedCharacter) -> Self {
        let source = &character.source;
        let rest = source.skeleton.rest_in_model_space();
        let rigid = |bone: &Affine3A| {
            let Pose { position, rotation } = Pose::from_affine(*bone);
            Affine3A::from_rotation_translation(rotation, position)
        };
        let mut joints: Vec<Joint> =
            rest.iter().map(rigid).enumerate().map(|(bone, bind)| Joint { bone, bind }).collect();
        let unscale: Vec<Affine3A> =
            joints.iter().map(|joint| finite(rest[joint.bone].inverse() * joint.bind)).collect();
        let mut meshes: Vec<Mesh> =
            source.meshes.iter().filter(|mesh| !mesh.triangles.is_empty()).cloned().collect();
        // A rigid mesh fits any bind pose, so the skins choose it.
        let mut order: Vec<&mut Mesh> = meshes.iter_mut().collect();
        order.sort_by_key(|mesh| mesh.rigid);
        let mut is_bound = vec![false; joints.len()];
        order.into_iter().for_each(|mesh| bind(mesh, &mut joints, &mut is_bound, &unscale));
        let (placement, scale) = (source.placement, glam::Vec3::splat(source.unit_scale));
        let from_file =
            Affine3A::from_scale_rotation_translation(scale, placement.rotation, placement.position);
        Self { joints, meshes, from_file, unscale }
    }

    /// Calls `visit` with every joint in model space, for each of some frames of a take.
    pub(super) fn visit_poses(
        &self,
        recording: &Recording,
        take: &Take,
        frames: &[Frame],
        mut visit: impl FnMut(&[Affine3A]),
    ) -> Result<()> {
        let character = &recording.characters[take.character];
        let bones = character.bones();
        let poses = recording.spool.poses(take.instance, 0..bones)?;
        for frame in frames {
            let local: Vec<Transform> =
                (0..bones).map(|bone| frame.blend(|step| poses[step * bones + bone])).collect();
            let model = character.source.skeleton.to_model_space(&local);
            let posed = |joint: &Joint| self.from_file * model[joint.bone] * self.unscale[joint.bone];
            visit(&self.joints.iter().map(posed).collect::<Vec<Affine3A>>());
        }
        Ok(())
    }

    /// For each joint, what takes a vertex from the bind pose into its frame.
    pub(super) fn inverse_binds(&self) -> Vec<Affine3A> {
        self.joints.iter().map(|joint| finite(joint.bind.inverse())).collect()
    }
}

impl Placement {
    pub(super) fn of(recording: &Recording, take: &Take) -> Self {
        let source = &recording.characters[take.character].source;
        let scale = take.root.scale / source.unit_scale;
        match recording.options.layout {
            BakeLayout::Deaths => Self { origin: DVec3::ZERO, scale },
            _ => Self { origin: take.root.origin - (source.placement.position * scale).as_dvec3(), scale },
        }
    }
}

fn finite(matrix: Affine3A) -> Affine3A {
    if matrix.is_finite() { matrix } else { Affine3A::IDENTITY }
}

/// Moves a mesh into the bind pose, which it decides for the joints that no mesh has bound yet.
fn bind(mesh: &mut Mesh, joints: &mut Vec<Joint>, is_bound: &mut [bool], unscale: &[Affine3A]) {
    let vertices: Vec<Vec<Influence>> =
        (0..mesh.positions.len()).map(|vertex| mesh.merged_influences(vertex)).collect();
    let mut is_used = vec![false; mesh.bindings.len()];
    vertices.iter().flatten().for_each(|part| is_used[part.binding as usize] = true);
    let into_joint = |&(bone, into_bone): &(usize, Affine3A)| (bone, unscale[bone].inverse() * into_bone);
    let bindings: Vec<(usize, Affine3A)> =
        std::mem::take(&mut mesh.bindings).iter().map(into_joint).collect();
    let used = || (0..bindings.len()).filter(|&binding| is_used[binding]);
    let anchor =
        used().min_by_key(|&binding| !is_bound[bindings[binding].0]).map(|binding| bindings[binding]);
    let into_bind_pose =
        anchor.map_or(Affine3A::IDENTITY, |(bone, into_joint)| joints[bone].bind * into_joint);

    let mut joint_of: Vec<u32> = vec![0; bindings.len()];
    for binding in used() {
        let (bone, into_joint) = bindings[binding];
        let bind = finite(into_bind_pose * into_joint.inverse());
        if !std::mem::replace(&mut is_bound[bone], true) {
            joints[bone].bind = bind;
        }
        let known =
            joints.iter().position(|joint| joint.bone == bone && joint.bind.abs_diff_eq(bind, SAME_BIND));
        joint_of[binding] = known.unwrap_or_else(|| {
            joints.push(Joint { bone, bind });
            joints.len() - 1
        }) as u32;
    }
    let each = vertices.iter().map(Vec::len).max().unwrap_or(1).max(1);
    let on_joint =
        |part: &Influence| Influence { binding: joint_of[part.binding as usize], weight: part.weight };
    let padded = vertices
        .iter()
        .flat_map(|parts| (0..each).map(|slot| parts.get(slot).map(on_joint).unwrap_or_default()));
    mesh.influences = padded.collect();
    mesh.transform(into_bind_pose);
}
