//! Physics that an artist authored in the character's file, which overrides the fit.

mod extras;
mod joint;

use std::collections::HashMap;

use glam::{Affine3A, Vec3};

use self::extras::Extras;
use super::colliders::on_box;
use crate::character::Character;
use crate::character::markers::{Marker, MarkerKind, bounds};
use crate::error::{Error, Result};
use crate::geometry::{Hull, Pose, Shape};
use crate::rig::{Collider, ColliderKind};

/// All that is authored for one bone.
#[derive(Clone, Debug, Default)]
pub(crate) struct Authored<'a> {
    extras: Extras,
    has_phys_node: bool,
    /// In the bone's frame.
    parent_frame: Option<Affine3A>,
    /// Each with its own shape word.
    proxies: Vec<(&'a Marker, Option<ColliderKind>)>,
}

/// For each bone, whether the user, or else the file, forces a body on or off. `choose` selects bodies given overrides.
pub(super) fn overrides(
    bones: &[Authored<'_>],
    users: &[Option<bool>],
    choose: impl Fn(&[Option<bool>]) -> Vec<bool>,
) -> Vec<Option<bool>> {
    let proxies = bones.iter().filter(|bone| bone.has_proxies()).count();
    // A few proxies adjust a fit, and many replace it.
    let are_many = || 2 * proxies >= choose(users).into_iter().filter(|&chosen| chosen).count();
    let is_complete = bones.iter().any(|bone| bone.has_phys_node) || (proxies > 0 && are_many());
    bones.iter().zip(users).map(|(bone, user)| user.or(bone.forced(is_complete))).collect()
}

impl<'a> Authored<'a> {
    /// For each bone. A `Phys` node's extras are applied over those of the bone itself.
    pub(crate) fn of(character: &'a Character) -> Result<Vec<Self>> {
        let mut bones: Vec<Self> = vec![Self::default(); character.skeleton.bones.len()];
        let mut markers: Vec<&Marker> = character.markers.iter().collect();
        markers.sort_by_key(|marker| marker.kind != MarkerKind::Bone);
        let names = character.skeleton.bones.iter().map(|bone| bone.name.as_str());
        let indices: HashMap<&str, usize> = names.zip(0..).collect();
        for marker in markers {
            let Some(&bone) = indices.get(marker.bone.as_str()) else { continue };
            let (authored, mut own) = (&mut bones[bone], Extras::default());
            own.add(marker)?;
            match marker.kind {
                MarkerKind::Bone | MarkerKind::Phys => authored.extras.add(marker)?,
                MarkerKind::ParentFrame => authored.parent_frame = Some(marker.transform),
                MarkerKind::Proxy | MarkerKind::SameName => {
                    authored.extras.nonphysical |= own.nonphysical;
                    authored.extras.mass = own.mass.or(authored.extras.mass);
                }
            }
            authored.has_phys_node |= marker.kind == MarkerKind::Phys;
            authored.proxies.extend((!marker.points.is_empty()).then_some((marker, own.shape)));
        }
        Ok(bones)
    }

    /// Whether the file forces a body on or off. `is_complete` is whether the file chooses all the bodies.
    fn forced(&self, is_complete: bool) -> Option<bool> {
        let ranges = self.extras.ranges();
        if self.extras.nonphysical || ranges == Some([Some([0.0; 2]); 3]) {
            return Some(false);
        }
        let is_marked = self.has_phys_node
            || self.has_proxies()
            || ranges.is_some()
            || self.extras.physical
            || self.extras.shape.is_some();
        (is_marked || is_complete).then_some(is_marked)
    }

    pub(super) fn gives_mass(&self) -> bool {
        self.has_proxies() || self.extras.mass.is_some()
    }

    pub(super) fn has_proxies(&self) -> bool {
        !self.proxies.is_empty()
    }

    pub(super) fn shape(&self) -> Option<ColliderKind> {
        self.extras.shape
    }

    pub(super) fn mass(&self) -> Option<f32> {
        self.extras.mass
    }

    /// The limits about Y in degrees, if it has any.
    pub(crate) fn y_range(&self) -> Option<[f32; 2]> {
        self.extras.ranges()?[1]
    }

    /// Its proxies as colliders in model space, where the bone has this transform.
    pub(super) fn colliders(&self, bone: Affine3A, hull_error: f32) -> Result<Vec<Collider>> {
        let collider = |&(proxy, word): &(&Marker, Option<ColliderKind>)| {
            let in_model = bone * proxy.transform;
            let frame = Pose::from_affine(in_model);
            let place = |&point: &Vec3| frame.inverse().transform_point(in_model.transform_point3(point));
            let points: Vec<Vec3> = proxy.points.iter().map(place).collect();
            let [low, high] = bounds(points.iter().copied());
            let centre = frame * Pose::at(low.midpoint(high));
            let primitive = word.or(self.shape()).and_then(|kind| on_box(kind, centre, 0.5 * (high - low)));
            let hull = || Ok(Collider::new(Shape::Hull(Hull::approximating(&points, hull_error)?), frame));
            let collider = primitive.map_or_else(hull, Ok).and_then(|made| made.validate().map(|()| made));
            collider.map_err(|error: Error| error.at(format!("proxy mesh `{}`", proxy.name)))
        };
        self.proxies.iter().map(collider).collect()
    }
}
