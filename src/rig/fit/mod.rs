//! Fits a rig to a character.
//!
//! The skin is sampled, the skeleton is read as anatomy, bones are chosen, and each gets a capsule, a
//! mass and a joint. Everything is worked out in model space, so the bones' own axes never matter.

mod bare;
mod capsule;
mod exclusions;
mod graft;
mod humanoid;
mod input;
mod limb;
mod limits;
mod mass;
mod names;
mod options;
mod plan;
mod props;
mod score;
mod select;
mod shapes;
mod skin;
mod spread;
mod tree;

use glam::Vec3;
pub use options::FitOptions;
pub use score::FitScore;

use self::humanoid::Humanoid;
use self::names::Hint;
use self::tree::Tree;
use super::{Body, Collider, MAX_PARTS, Rig};
use crate::character::Character;
use crate::geometry::Pose;
use crate::io::{Error, Result, check_range};

impl Rig {
    /// Builds a ragdoll for a character: a capsule on each major bone, masses by volume, and joints with limits.
    ///
    /// The bodies form one tree, in depth-first order, and joint `i` holds body `i + 1` to its parent.
    /// It fails if there is nothing to rig, or if `options` name a bone or mesh that the character lacks.
    pub fn fit(character: &Character, options: &FitOptions) -> Result<Self> {
        options.validate()?;
        let wishes = options.wishes(character)?;
        let (skeleton, rest) = (&character.skeleton, input::checked_rest(character)?);
        let origins: Vec<Vec3> = rest.iter().map(|bone| bone.translation.into()).collect();
        let hints: Vec<Hint> = skeleton
            .bones
            .iter()
            .map(|bone| Hint::of(bone.humanoid.as_ref().unwrap_or(&bone.name)))
            .collect();
        let mut skin = skin::sample(&props::choose_surfaces(character, &rest, options)?);
        props::drop_prop_bones(skeleton, &mut skin);
        let has_skin = !skin.is_empty();
        if !has_skin {
            skin = bare::sample(skeleton, &origins, &hints);
        }

        let mut tree =
            Tree::new(skeleton, &origins, &hints, &skin).ok_or_else(|| nothing_to_rig(character))?;
        let humanoid = Humanoid::recognise(&mut tree, character.forward);
        let (tree, humanoid) = (&tree, humanoid.as_ref());
        let chosen = select::choose(tree, humanoid, options.volume_threshold, &wishes);
        let count = chosen.iter().filter(|&&chosen| chosen).count();
        check_range("the number of bones left with a body", count, 1..=MAX_PARTS)?;
        let mut parts = plan::lay_out(tree, humanoid, &chosen, &skin, options.weight_threshold);
        let capsules = shapes::fit(tree, humanoid, &mut parts, has_skin);
        let masses = mass::masses(&parts, &capsules, options.total_mass);

        let body = |index: usize| {
            let (bone, capsule) = (parts[index].bone, capsules[index]);
            let pose = Pose::from_affine(rest[bone]);
            let [a, b] = capsule.ends.map(|end| pose.inverse().transform_point(end));
            Body::new(
                &skeleton.bones[bone].name,
                pose,
                Collider::capsule(a, b, capsule.radius),
                masses[index],
            )
        };
        let bodies: Vec<Body> = (0..parts.len()).map(body).collect();
        let joints = limits::joints(tree, humanoid, &parts, &capsules, &bodies);
        let mut rig = Self::new(bodies, joints);
        mass::steady(&mut rig, tree, &parts, &capsules);
        rig.exclusions = exclusions::find(&rig, &parts, &capsules, tree.size);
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
