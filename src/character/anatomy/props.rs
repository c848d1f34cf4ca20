//! Separates the meshes of the body and clothing from carried props.

use glam::Affine3A;

use super::moments::Moments;
use super::names::{Kind, NameHint, is_carried};
use super::skin::{Sample, Surface};
use crate::character::{Character, Skeleton};
use crate::error::{Result, find_by_name};

/// A mesh whose thickness is under this fraction of its length is a rod or a plate.
const SLENDER: f32 = 0.45;
/// A rigid mesh this many times the size of the part that holds it is not its armour.
const OVERSIZE: f32 = 2.0;

/// The meshes of these names, or else those of the body, in a pose.
pub(crate) fn choose_surfaces<'a>(
    character: &'a Character,
    bones: &[Affine3A],
    names: Option<&[String]>,
) -> Result<Vec<Surface<'a>>> {
    let meshes = character.meshes.iter();
    let Some(names) = names else {
        return Ok(without_props(
            &character.skeleton,
            meshes.map(|mesh| Surface::new(mesh, bones)).collect(),
        ));
    };
    for name in names {
        find_by_name("mesh", name, meshes.clone().map(|mesh| mesh.name.as_str()))
            .map_err(|error| error.at("meshes"))?;
    }
    Ok(meshes.filter(|mesh| names.contains(&mesh.name)).map(|mesh| Surface::new(mesh, bones)).collect())
}

/// Takes out the skin of bones that are named as weapons, for those that are modelled in one mesh with the body.
/// Returns whether each bone is one.
pub(crate) fn drop_prop_bones(skeleton: &Skeleton, skin: &mut Vec<Sample>) -> Vec<bool> {
    let is_prop: Vec<bool> = skeleton
        .bones
        .iter()
        .map(|bone| {
            is_carried(&bone.name) && matches!(NameHint::of(&bone.name).kind, Kind::Unknown | Kind::Control)
        })
        .collect();
    let area = |prop: bool| {
        skin.iter()
            .filter(|sample| is_prop[sample.weights[0].0 as usize] == prop)
            .map(|sample| sample.area)
            .sum::<f32>()
    };
    // A model that is mostly a weapon is not carrying it.
    if area(true) >= area(false) {
        return vec![false; is_prop.len()];
    }
    skin.retain(|sample| !is_prop[sample.weights[0].0 as usize]);
    is_prop
}

fn without_props<'a>(skeleton: &Skeleton, surfaces: Vec<Surface<'a>>) -> Vec<Surface<'a>> {
    let mut skin_moments = vec![Moments::EMPTY; skeleton.bones.len()];
    let (mut kept, mut rigid) = (Vec::new(), Vec::new());
    for surface in surfaces {
        if let Some(bone) = surface.rigid_bone() {
            rigid.push((bone, surface.moments(), surface));
        } else {
            surface.add_moments(&mut skin_moments);
            kept.push(surface);
        }
    }
    let above =
        |bone: usize| std::iter::successors(skeleton.bones[bone].parent, |&at| skeleton.bones[at].parent);
    let mut leads_on = vec![false; skin_moments.len()];
    let bearers = (0..skin_moments.len())
        .filter(|&bone| skin_moments[bone].area() > 0.0)
        .chain(rigid.iter().map(|entry| entry.0));
    for bearer in bearers {
        above(bearer).any(|bone| std::mem::replace(&mut leads_on[bone], true));
    }
    let depths = skeleton.depths();

    // From the trunk outward, and bulky meshes first, so that a part is known before what it holds.
    rigid.sort_by(|a, b| {
        let rank = |bone: usize, moments: &Moments| (depths[bone], is_slender(moments));
        rank(a.0, &a.1).cmp(&rank(b.0, &b.1)).then(b.1.volume().total_cmp(&a.1.volume()))
    });
    for (bone, moments, surface) in rigid {
        let holders: Vec<usize> = std::iter::once(bone)
            .chain(above(bone))
            .filter(|&at| skin_moments[at].area() > 0.0)
            .take(2)
            .collect();
        let is_prop = holders.first().is_some_and(|&holder| {
            // The holder may be only a stump, as the ankle is under a separate shoe, so the part before it counts too.
            let scale = holders.iter().map(|&at| skin_moments[at].radius()).fold(0.0, f32::max);
            let oversize = moments.radius() > OVERSIZE * scale;
            let hangs_off =
                holder == bone && moments.centre().distance(skin_moments[holder].centre()) > scale;
            let in_hand =
                matches!(NameHint::of(&skeleton.bones[holder].name).kind, Kind::Hand | Kind::Detail);
            let could_be_part = holder != bone && leads_on[bone];
            let by_shape = if is_slender(&moments) { oversize || hangs_off } else { oversize && in_hand };
            (by_shape && !could_be_part) || is_carried(&surface.mesh.name)
        });
        if !is_prop {
            skin_moments[bone] = skin_moments[bone] + moments;
            kept.push(surface);
        }
    }
    kept
}

fn is_slender(moments: &Moments) -> bool {
    let [length, _, thickness] = moments.deviations();
    thickness < SLENDER * length
}
