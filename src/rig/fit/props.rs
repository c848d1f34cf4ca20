//! Tells the meshes that are the character, or that it wears, from those that it carries.

use glam::Affine3A;

use super::FitOptions;
use super::names::is_carried;
use super::skin::Surface;
use super::spread::Spread;
use crate::character::{Character, Skeleton};
use crate::io::{Result, find_by_name};

/// A mesh whose thickness is under this share of its length is a rod or a plate.
const SLENDER: f32 = 0.45;
/// A rigid mesh this many times the size of the part that holds it is not its armour.
const OVERSIZE: f32 = 2.0;

/// The meshes to fit to, in the rest pose.
pub(super) fn choose_surfaces<'a>(
    character: &'a Character,
    bones: &[Affine3A],
    options: &FitOptions,
) -> Result<Vec<Surface<'a>>> {
    let meshes = character.meshes.iter();
    let Some(names) = &options.meshes else {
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

fn without_props<'a>(skeleton: &Skeleton, surfaces: Vec<Surface<'a>>) -> Vec<Surface<'a>> {
    let mut flesh = vec![Spread::EMPTY; skeleton.bones.len()];
    let (mut kept, mut rigid) = (Vec::new(), Vec::new());
    for surface in surfaces {
        if let Some(bone) = surface.rigid_bone() {
            rigid.push((bone, surface.spread(), surface));
        } else {
            surface.spread_over(&mut flesh);
            kept.push(surface);
        }
    }
    let above =
        |bone: usize| std::iter::successors(skeleton.bones[bone].parent, |&at| skeleton.bones[at].parent);
    let mut leads_on = vec![false; flesh.len()];
    let bearers =
        (0..flesh.len()).filter(|&bone| flesh[bone].area() > 0.0).chain(rigid.iter().map(|entry| entry.0));
    bearers.flat_map(above).for_each(|bone| leads_on[bone] = true);

    // From the trunk outward and the bulkiest first, so that a part is known before what it holds.
    rigid.sort_by(|a, b| {
        above(a.0).count().cmp(&above(b.0).count()).then(b.1.volume().total_cmp(&a.1.volume()))
    });
    for (bone, spread, surface) in rigid {
        let holder = std::iter::once(bone).chain(above(bone)).find(|&at| flesh[at].area() > 0.0);
        let is_prop = holder.is_some_and(|holder| {
            let [length, _, thickness] = spread.deviations();
            let slender = thickness < SLENDER * length;
            let oversize = spread.radius() > OVERSIZE * flesh[holder].radius();
            let apart = spread.centre().distance(flesh[holder].centre()) > flesh[holder].radius();
            let by_shape = if holder == bone {
                (slender && (oversize || apart)) || (oversize && apart)
            } else {
                slender && oversize && !leads_on[bone]
            };
            by_shape || is_carried(&surface.mesh.name)
        });
        if !is_prop {
            flesh[bone] = flesh[bone] + spread;
            kept.push(surface);
        }
    }
    kept
}
