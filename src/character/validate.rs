//! Validates a character that was built in code. A loaded one is valid already.

use glam::Affine3A;

use crate::character::{Character, Mesh};
use crate::error::{Error, Result};

/// Each bone's rest transform in model space, once all indices are known to be in range.
pub(crate) fn checked_rest(character: &Character) -> Result<Vec<Affine3A>> {
    let skeleton = &character.skeleton;
    let at_bone =
        |bone: usize, cause: &str| Error::input(cause).at(format!("bone `{}`", skeleton.bones[bone].name));
    if let Some(bone) = (0..skeleton.bones.len()).find(|&bone| skeleton.bones[bone].parent >= Some(bone)) {
        return Err(at_bone(bone, "its parent does not come before it"));
    }
    let rest = skeleton.rest_in_model_space();
    if let Some(bone) = rest.iter().position(|transform| !transform.is_finite()) {
        return Err(at_bone(bone, "its rest pose is not finite"));
    }
    for mesh in &character.meshes {
        if let Some(cause) = fault(mesh, rest.len()) {
            return Err(Error::input(cause).at(format!("mesh `{}`", mesh.name)));
        }
    }
    Ok(rest)
}

fn fault(mesh: &Mesh, bones: usize) -> Option<&'static str> {
    let vertices = mesh.positions.len();
    if !mesh.positions.iter().all(|position| position.is_finite()) {
        Some("a vertex is not finite")
    } else if mesh.triangles.iter().flatten().any(|&vertex| vertex as usize >= vertices) {
        Some("a triangle names a vertex that does not exist")
    } else if mesh.bindings.iter().any(|binding| binding.0 >= bones) {
        Some("it is bound to a bone that does not exist")
    } else if mesh.influences.iter().any(|part| part.binding as usize >= mesh.bindings.len()) {
        Some("a weight names a binding that does not exist")
    } else if !mesh.influences.len().is_multiple_of(vertices) {
        Some("its vertices do not all have the same number of weights")
    } else {
        None
    }
}
