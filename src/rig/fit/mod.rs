//! Fits a rig to a character.
//!
//! From the character's anatomy, bones are chosen, and each gets a capsule, a mass and a joint.

pub(super) mod authored;
mod average_person;
mod capsule;
mod clip_limits;
mod colliders;
mod dangling;
mod exclusions;
mod groups;
mod limits;
mod mass;
mod options;
mod part;
mod plan;
mod score;
mod select;
mod shapes;
mod tissue;
mod widen;

pub use options::{ColliderKind, FitOptions};
pub use score::FitScore;

use glam::Vec3;

use self::authored::Authored;
use super::{Body, Collider, MAX_PARTS, Rig};
use crate::character::anatomy::Anatomy;
use crate::character::{Character, checked_rest};
use crate::error::{Error, Result, check_range};
use crate::geometry::Pose;

/// As a fraction of the character's size.
const DEFAULT_HULL_ERROR: f32 = 0.005;

impl Rig {
    /// Builds a ragdoll for a character: a collider on each major bone, masses by volume, and joints with limits.
    ///
    /// The bodies form one tree, in depth-first order, and joint `i` holds body `i + 1` to its parent.
    /// Physics that is authored in the character's file has the last word, after `include` and `exclude`.
    /// It fails if there is nothing to rig, or if `options` name a bone or mesh that the character lacks.
    pub fn fit(character: &Character, options: &FitOptions) -> Result<Self> {
        options.validate()?;
        let overrides = options.overrides(character)?;
        let (skeleton, rest) = (&character.skeleton, checked_rest(character)?);
        let Anatomy { skin, has_skin, tree, humanoid } =
            Anatomy::new(character, &rest, options.meshes.as_deref())?
                .ok_or_else(|| nothing_to_rig(character))?;
        let (tree, humanoid) = (&tree, humanoid.as_ref());
        let authored =
            if options.authored { Authored::of(character)? } else { vec![Authored::default(); rest.len()] };
        let choose =
            |overrides: &[Option<bool>]| select::choose(tree, humanoid, options.volume_threshold, overrides);
        let chosen = choose(&authored::overrides(&authored, &overrides, choose));
        let count = chosen.iter().filter(|&&chosen| chosen).count();
        check_range("the number of bones left with a body", count, 1..=MAX_PARTS)?;
        let mut parts = plan::plan_parts(tree, humanoid, &chosen, &skin, options.weight_threshold);
        let capsules = shapes::fit(tree, humanoid, &mut parts, has_skin);

        let hull_error = options.hull_error.unwrap_or(DEFAULT_HULL_ERROR * tree.size);
        let mut bodies: Vec<Body> = Vec::new();
        for (index, part) in parts.iter().enumerate() {
            let (pose, own) = (Pose::from_affine(rest[part.bone]), &authored[part.bone]);
            let mut colliders = own.colliders(rest[part.bone], hull_error)?;
            if colliders.is_empty() {
                let (kind, axes) =
                    (own.shape().unwrap_or(options.collider), shapes::axes(tree, humanoid, part));
                colliders.push(colliders::of_kind(kind, part, &capsules[index], axes, hull_error));
            }
            let in_bone = |collider: Collider| Collider { pose: pose.inverse() * collider.pose, ..collider };
            let colliders = colliders.into_iter().map(in_bone).collect();
            let body = Body::of_colliders(&skeleton.bones[part.bone].name, pose, colliders);
            let by_volume = if own.has_proxies() { body.mass } else { mass::from_volume(&capsules, index) };
            bodies.push(Body { mass: by_volume, ..body });
        }
        let height = humanoid.filter(|humanoid| humanoid.up == Vec3::Y).map(|_| tree.height);
        let factor = mass::factor(options.density, bodies.iter().map(|body| body.mass).sum(), height);
        if options.density.is_none() {
            mass::lighten_head(&mut bodies, &parts);
        }
        for (body, part) in bodies.iter_mut().zip(&parts) {
            body.mass = authored[part.bone].mass().unwrap_or(factor * body.mass).max(1e-6);
        }
        let mut joints = limits::joints(tree, humanoid, &parts, &capsules, &bodies);
        for (joint, part) in joints.iter_mut().zip(&parts[1..]) {
            authored[part.bone].shape_joint(joint, &bodies, rest[part.bone], part.span)?;
        }
        let mut rig = Self { takes_accessories: options.joints, ..Self::new(bodies, joints) };
        rig.validate()?;
        mass::balance(&mut rig, parts.iter().map(|part| authored[part.bone].gives_mass()));
        options.total_mass.map(|total| rig.set_mass(total)).transpose()?;
        mass::stabilize_feet(&mut rig, tree, &parts);
        rig.remove_drag();
        rig.stabilize();
        tissue::add_human_tissue(&mut rig, &parts, tree.height);
        if options.joints {
            rig.exclusions = exclusions::blocking_pairs(&rig, &parts, &capsules);
        } else {
            rig.joints.clear();
        }
        rig.exclude_overlaps();
        rig.exclusions.sort_unstable();
        rig.validate()?;
        Ok(rig)
    }
}

fn nothing_to_rig(character: &Character) -> Error {
    Error::input(format!(
        "nothing to rig: no bone has a surface or a length (bones: {}, meshes: {}, clips: {})",
        character.skeleton.bones.len(),
        character.meshes.len(),
        character.clips.len()
    ))
}
