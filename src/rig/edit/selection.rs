//! What is selected, which the tree, the scene and the inspector share.

use super::{ColliderRef, Kind, Part, Set};
use crate::rig::Rig;

/// Parts in the order that they were chosen. It never has bodies and joints at once.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Selection(Vec<Part>);

impl Selection {
    pub(crate) fn parts(&self) -> &[Part] {
        &self.0
    }

    pub(crate) fn last(&self) -> Option<Part> {
        self.0.last().copied()
    }

    pub(crate) fn contains(&self, part: Part) -> bool {
        self.0.contains(&part)
    }

    /// Drops what cannot be selected with it.
    pub(crate) fn add(&mut self, part: Part) {
        self.0.retain(|other| *other != part && other.kind().is_selectable_with(part.kind()));
        self.0.push(part);
    }

    pub(crate) fn toggle(&mut self, part: Part) {
        if self.contains(part) { self.0.retain(|other| *other != part) } else { self.add(part) }
    }

    pub(crate) fn of_kind(&self, kind: Kind) -> Vec<Part> {
        self.0.iter().copied().filter(|part| part.kind() == kind).collect()
    }

    pub(crate) fn joints(&self) -> Vec<usize> {
        let joint = |part: &Part| if let Part::Joint(joint) = *part { Some(joint) } else { None };
        self.0.iter().filter_map(joint).collect()
    }

    /// The selected colliders, and the ragdoll colliders of the selected bodies.
    pub(crate) fn colliders(&self, rig: &Rig) -> Vec<ColliderRef> {
        let mut colliders: Vec<ColliderRef> = Vec::new();
        for part in &self.0 {
            let own: Vec<ColliderRef> = match *part {
                Part::Collider(at) => vec![at],
                Part::Body(body) => ColliderRef::all_in(rig, body, Set::Ragdoll).collect(),
                _ => continue,
            };
            colliders.retain(|known| !own.contains(known));
            colliders.extend(own);
        }
        colliders
    }

    /// The same selection in another version of the rig, less what that lacks.
    pub(crate) fn remapped(&self, from: &Rig, to: &Rig) -> Self {
        self.0.iter().filter_map(|part| part.remapped(from, to)).collect()
    }
}

impl Extend<Part> for Selection {
    fn extend<I: IntoIterator<Item = Part>>(&mut self, parts: I) {
        parts.into_iter().for_each(|part| self.add(part));
    }
}

impl FromIterator<Part> for Selection {
    fn from_iter<I: IntoIterator<Item = Part>>(parts: I) -> Self {
        let mut selection = Self::default();
        selection.extend(parts);
        selection
    }
}
