//! Relations between a rig's bodies: joints, collision and distance.

use super::{Body, Joint, Rig};
use crate::geometry::Pose;

impl Rig {
    /// Every two bodies, the lower index first.
    pub(crate) fn pairs(&self) -> impl Iterator<Item = [usize; 2]> + use<> {
        let count = self.bodies.len();
        (0..count).flat_map(move |a| (a + 1..count).map(move |b| [a, b]))
    }

    /// For each body, those that are jointed to it.
    pub(crate) fn neighbours(&self) -> Vec<Vec<usize>> {
        let mut neighbours: Vec<Vec<usize>> = vec![Vec::new(); self.bodies.len()];
        for joint in &self.joints {
            neighbours[joint.child].push(joint.parent);
            neighbours[joint.parent].push(joint.child);
        }
        neighbours
    }

    pub(crate) fn excludes(&self, [a, b]: [usize; 2]) -> bool {
        self.exclusions.contains(&[a, b]) || self.exclusions.contains(&[b, a])
    }

    /// Whether the solver keeps two bodies apart while no joint is broken.
    pub(crate) fn collides(&self, [a, b]: [usize; 2]) -> bool {
        let parts = |joint: &Joint| {
            !joint.collide && ([joint.parent, joint.child] == [a, b] || [joint.child, joint.parent] == [a, b])
        };
        self.can_collide([a, b]) && !self.excludes([a, b]) && !self.joints.iter().any(parts)
    }

    /// Whether two bodies' own settings let them collide.
    pub(crate) fn can_collide(&self, pair: [usize; 2]) -> bool {
        let [first, second] = pair.map(|body| &self.bodies[body]);
        let filters_meet = (first.colliders.iter())
            .any(|own| second.colliders.iter().any(|other| own.filter.meets(other.filter)));
        first.simulate && second.simulate && filters_meet
    }

    /// The longest side of the box around the colliders at rest.
    pub(crate) fn size(&self) -> f32 {
        let [low, high] = self.bounds();
        (high - low).max_element()
    }
}

impl Body {
    /// The clearance between two bodies' colliders when their bones have these poses; negative if they overlap.
    pub(crate) fn gap(&self, bone: Pose, other: &Self, other_bone: Pose) -> f32 {
        let gaps = self.colliders.iter().flat_map(|own| {
            (other.colliders.iter())
                .map(move |theirs| own.shape.gap(bone * own.pose, &theirs.shape, other_bone * theirs.pose))
        });
        gaps.fold(f32::INFINITY, f32::min)
    }
}
