//! Reads a skeleton and its skin as a body: which bones make which limbs, and whether they make a humanoid.
//!
//! Everything is worked out in model space, so the bones' own axes never matter.

mod build_tree;
pub(crate) mod humanoid;
pub(crate) mod limb;
pub(crate) mod moments;
pub(crate) mod names;
mod objects;
mod props;
pub(crate) mod skin;
mod skinless;
pub(crate) mod tree;

use glam::{Affine3A, Vec3};

use self::humanoid::Humanoid;
use self::names::NameHint;
use self::skin::{Sample, Surface};
use self::tree::Tree;
use super::{Character, Mesh};
use crate::error::Result;

/// A character's body in one pose.
pub(crate) struct Anatomy {
    pub(crate) skin: Vec<Sample>,
    /// Otherwise `skin` is a tube round each bone.
    pub(crate) has_skin: bool,
    pub(crate) tree: Tree,
    pub(crate) humanoid: Option<Humanoid>,
}

/// The skin of a body, without what it carries.
pub(crate) struct BodySkin {
    pub(crate) samples: Vec<Sample>,
    pub(crate) vertices: Vec<Vec3>,
}

/// A character with its bones in a pose, in model space.
struct Posed<'a> {
    character: &'a Character,
    origins: Vec<Vec3>,
    hints: Vec<NameHint>,
}

impl<'a> Posed<'a> {
    fn new(character: &'a Character, bones: &[Affine3A]) -> Self {
        let named = character.skeleton.bones.iter().map(|bone| bone.humanoid.as_ref().unwrap_or(&bone.name));
        Self {
            character,
            origins: bones.iter().map(|bone| bone.translation.into()).collect(),
            hints: named.map(|name| NameHint::of(name)).collect(),
        }
    }

    fn analyse(&self, skin: &[Sample]) -> Option<(Tree, Option<Humanoid>)> {
        let mut tree = Tree::new(&self.character.skeleton, &self.origins, &self.hints, skin)?;
        let humanoid = Humanoid::recognise(&mut tree, self.character.forward);
        Some((tree, humanoid))
    }

    fn anatomy(&self, skin: Vec<Sample>) -> Option<Anatomy> {
        let has_skin = !skin.is_empty();
        let skeleton = &self.character.skeleton;
        let skin = if has_skin { skin } else { skinless::sample(skeleton, &self.origins, &self.hints) };
        self.analyse(&skin).map(|(tree, humanoid)| Anatomy { skin, has_skin, tree, humanoid })
    }
}

impl BodySkin {
    /// `bones` are in model space. With no `meshes`, those of the body are chosen.
    pub(crate) fn of(character: &Character, bones: &[Affine3A], meshes: Option<&[String]>) -> Result<Self> {
        let (posed, skeleton) = (Posed::new(character, bones), &character.skeleton);
        let surfaces = props::choose_surfaces(character, bones, meshes)?;
        let mut samples = skin::sample(&surfaces);
        props::drop_prop_bones(skeleton, &mut samples);
        let objects = match meshes {
            Some(_) => Vec::new(),
            None => objects::drop_objects(skeleton, &posed.origins, &mut samples, |skin| posed.analyse(skin)),
        };
        let in_objects = Surface::in_islands(&surfaces, &objects);
        let vertices = surfaces.iter().flat_map(|surface| &surface.vertices).zip(in_objects.concat());
        Ok(Self { samples, vertices: vertices.filter(|vertex| !vertex.1).map(|vertex| *vertex.0).collect() })
    }
}

/// For each vertex of each mesh, whether it is of something that the character carries, and no part of its body.
pub(crate) fn carried_vertices(character: &Character, bones: &[Affine3A]) -> Result<Vec<Vec<bool>>> {
    let (posed, skeleton) = (Posed::new(character, bones), &character.skeleton);
    let surfaces = props::choose_surfaces(character, bones, None)?;
    let mut samples = skin::sample(&surfaces);
    let is_prop = props::drop_prop_bones(skeleton, &mut samples);
    let objects = objects::drop_objects(skeleton, &posed.origins, &mut samples, |skin| posed.analyse(skin));
    let in_objects = Surface::in_islands(&surfaces, &objects);
    let of_mesh = |mesh: &Mesh| {
        let surface = surfaces.iter().position(|surface| std::ptr::eq(surface.mesh, mesh));
        let is_carried = |vertex: usize| {
            surface.is_none_or(|surface| in_objects[surface][vertex] || is_prop[mesh.main_bone(vertex)])
        };
        (0..mesh.positions.len()).map(is_carried).collect()
    };
    Ok(character.meshes.iter().map(of_mesh).collect())
}

impl Anatomy {
    /// As [`BodySkin::of`]. There is none if no bone has a surface or a length.
    pub(crate) fn new(
        character: &Character,
        bones: &[Affine3A],
        meshes: Option<&[String]>,
    ) -> Result<Option<Self>> {
        Ok(Posed::new(character, bones).anatomy(BodySkin::of(character, bones, meshes)?.samples))
    }

    /// The best that can be made of a character. A file of clips may have a skin on only a few of its bones.
    pub(crate) fn best(character: &Character, bones: &[Affine3A]) -> Option<Self> {
        let own = Self::new(character, bones, None).ok()??;
        let skinned = own.tree.nodes.iter().filter(|node| node.weighted).count();
        if own.humanoid.is_some() || !own.has_skin || 2 * skinned > bones.len() {
            return Some(own);
        }
        Posed::new(character, bones).anatomy(Vec::new()).filter(|bare| bare.humanoid.is_some()).or(Some(own))
    }

    pub(crate) fn at_rest(character: &Character) -> Option<Self> {
        Self::best(character, &character.skeleton.rest_in_model_space())
    }
}
