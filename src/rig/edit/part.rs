//! Names for the things that can be selected and edited.

use crate::geometry::Pose;
use crate::rig::{Body, Collider, Rig};

/// One of a body's lists of colliders.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Set {
    Ragdoll,
    Hit,
    Cloth,
}

impl Set {
    pub(crate) const ALL: [Self; 3] = [Self::Ragdoll, Self::Hit, Self::Cloth];

    pub(crate) fn name(self) -> &'static str {
        ["ragdoll", "hit", "cloth"][self as usize]
    }

    pub(crate) fn of(self, body: &Body) -> &[Collider] {
        [&body.colliders, &body.hit_colliders, &body.cloth_colliders][self as usize]
    }

    pub(super) fn of_mut(self, body: &mut Body) -> &mut Vec<Collider> {
        match self {
            Self::Ragdoll => &mut body.colliders,
            Self::Hit => &mut body.hit_colliders,
            Self::Cloth => &mut body.cloth_colliders,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct ColliderRef {
    pub(crate) body: usize,
    pub(crate) set: Set,
    pub(crate) index: usize,
}

impl ColliderRef {
    pub(crate) fn all_in(rig: &Rig, body: usize, set: Set) -> impl Iterator<Item = Self> + use<> {
        (0..set.of(&rig.bodies[body]).len()).map(move |index| Self { body, set, index })
    }

    pub(crate) fn of(self, rig: &Rig) -> &Collider {
        &self.set.of(&rig.bodies[self.body])[self.index]
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Part {
    /// By its index in the skeleton.
    Bone(usize),
    Body(usize),
    Collider(ColliderRef),
    Joint(usize),
    /// By its body's index.
    Control(usize),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    Bone,
    Body,
    Collider,
    Joint,
    Control,
}

impl Kind {
    pub(crate) fn name(self) -> &'static str {
        ["Bone", "Body", "Collider", "Joint", "Control joint"][self as usize]
    }

    /// Bodies and their colliders are not selected together with joints.
    pub(super) fn is_selectable_with(self, other: Self) -> bool {
        let is_joint = |kind: Self| matches!(kind, Self::Joint | Self::Control);
        self == Self::Bone || other == Self::Bone || is_joint(self) == is_joint(other)
    }
}

impl Part {
    pub(crate) fn kind(self) -> Kind {
        match self {
            Self::Bone(_) => Kind::Bone,
            Self::Body(_) => Kind::Body,
            Self::Collider(_) => Kind::Collider,
            Self::Joint(_) => Kind::Joint,
            Self::Control(_) => Kind::Control,
        }
    }

    /// A body, its colliders, the joints that it hangs from, and its control joint.
    pub(crate) fn all_of(rig: &Rig, body: usize) -> Vec<Self> {
        let colliders = Set::ALL.into_iter().flat_map(|set| ColliderRef::all_in(rig, body, set));
        let joints = (0..rig.joints.len()).filter(|&joint| rig.joints[joint].child == body);
        let control = rig.bodies[body].control.is_some().then_some(Self::Control(body));
        let own = [Self::Body(body)].into_iter().chain(colliders.map(Self::Collider));
        own.chain(joints.map(Self::Joint)).chain(control).collect()
    }

    /// The body that it belongs to. A joint's is its child.
    pub(crate) fn body(self, rig: &Rig) -> Option<usize> {
        match self {
            Self::Bone(_) => None,
            Self::Body(body) | Self::Control(body) | Self::Collider(ColliderRef { body, .. }) => Some(body),
            Self::Joint(joint) => Some(rig.joints[joint].child),
        }
    }

    /// The same part of another version of the rig, found by the names of its bones.
    pub(crate) fn remapped(self, from: &Rig, to: &Rig) -> Option<Self> {
        let find = |body: usize| to.body_on(&from.bodies[body].bone);
        match self {
            Self::Bone(_) => Some(self),
            Self::Body(body) => find(body).map(Self::Body),
            Self::Control(body) => {
                find(body).filter(|&body| to.bodies[body].control.is_some()).map(Self::Control)
            }
            Self::Collider(at) => {
                let body = find(at.body).filter(|&body| at.index < at.set.of(&to.bodies[body]).len())?;
                Some(Self::Collider(ColliderRef { body, ..at }))
            }
            Self::Joint(index) => {
                let pair = [find(from.joints[index].parent)?, find(from.joints[index].child)?];
                let is_same = |&at: &usize| to.joints.get(at).is_some_and(|it| [it.parent, it.child] == pair);
                [index].into_iter().chain(0..to.joints.len()).find(is_same).map(Self::Joint)
            }
        }
    }
}

/// Something that has a pose in a bone's frame.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Frame {
    Collider(ColliderRef),
    JointParent(usize),
    JointChild(usize),
    Control(usize),
}

impl Frame {
    /// The body whose bone it is on, and its pose there.
    pub(crate) fn get(self, rig: &Rig) -> (usize, Pose) {
        match self {
            Self::Collider(at) => (at.body, at.of(rig).pose),
            Self::JointParent(joint) => (rig.joints[joint].parent, rig.joints[joint].parent_frame),
            Self::JointChild(joint) => (rig.joints[joint].child, rig.joints[joint].child_frame),
            Self::Control(body) => {
                (body, rig.bodies[body].control.as_ref().map_or(Pose::IDENTITY, |control| control.frame))
            }
        }
    }

    pub(super) fn set(self, rig: &mut Rig, preset: Option<usize>, pose: Pose) {
        match self {
            Self::Collider(at) => rig.edit_collider(at, preset, |collider| collider.pose = pose),
            Self::JointParent(joint) => rig.joint_mut(joint, preset).parent_frame = pose,
            Self::JointChild(joint) => rig.joint_mut(joint, preset).child_frame = pose,
            Self::Control(body) => rig.edit_body(body, preset, |body| {
                body.control.iter_mut().for_each(|control| control.frame = pose);
            }),
        }
    }
}
