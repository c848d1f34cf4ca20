//! Copying all the properties of one part to others.

use super::{Kind, Part};
use crate::error::{Error, Result};
use crate::rig::{Body, ControlJoint, Joint, Rig};

impl Body {
    /// Copies everything from another body except its bone, colliders and control joint.
    pub(super) fn take_properties(&mut self, other: &Self) {
        let Self { bone, rest, colliders, hit_colliders, cloth_colliders, control, .. } = self.clone();
        *self = Self { bone, rest, colliders, hit_colliders, cloth_colliders, control, ..other.clone() };
    }
}

/// A part's properties, to be pasted on others. Shapes and frames stay behind, since they belong to one bone.
#[derive(Clone, Debug)]
pub(crate) enum Clipboard {
    Body(Box<Body>),
    Joint(Box<Joint>),
    Control(Box<ControlJoint>),
}

impl Clipboard {
    /// For a collider, copies its body's properties.
    pub(crate) fn of(rig: &Rig, part: Part) -> Option<Self> {
        match part {
            Part::Joint(joint) => Some(Self::Joint(rig.joints[joint].clone().into())),
            Part::Control(body) => Some(Self::Control(rig.bodies[body].control.clone()?.into())),
            _ => Some(Self::Body(rig.bodies[part.body(rig)?].clone().into())),
        }
    }

    pub(crate) fn kind(&self) -> Kind {
        match self {
            Self::Body(_) => Kind::Body,
            Self::Joint(_) => Kind::Joint,
            Self::Control(_) => Kind::Control,
        }
    }

    pub(crate) fn suits(&self, part: Part) -> bool {
        part.kind() == self.kind() || (part.kind(), self.kind()) == (Kind::Collider, Kind::Body)
    }

    pub(super) fn paste(&self, rig: &mut Rig, preset: Option<usize>, parts: &[Part]) -> Result<()> {
        if !parts.iter().any(|&part| self.suits(part)) {
            let kind = self.kind().name().to_lowercase();
            return Err(Error::input(format!("a {kind}'s properties were copied, so select a {kind}")));
        }
        for &part in parts.iter().filter(|&&part| self.suits(part)) {
            match (self, part, part.body(rig)) {
                (Self::Joint(clipboard), Part::Joint(index), _) => {
                    let joint = rig.joint_mut(index, preset);
                    let Joint { parent, child, parent_frame, child_frame, .. } = *joint;
                    *joint = Joint { parent, child, parent_frame, child_frame, ..(**clipboard).clone() };
                }
                (Self::Control(clipboard), _, Some(body)) => rig.edit_body(body, preset, |body| {
                    let control =
                        |own: &ControlJoint| ControlJoint { frame: own.frame, ..(**clipboard).clone() };
                    body.control = body.control.as_ref().map(control);
                }),
                (Self::Body(clipboard), _, Some(body)) => rig.edit_body(body, preset, |body| {
                    body.take_properties(clipboard);
                    for (collider, first) in body.colliders.iter_mut().zip(clipboard.colliders.iter().cycle())
                    {
                        (collider.material, collider.filter) = (first.material, first.filter);
                    }
                }),
                _ => {}
            }
        }
        Ok(())
    }
}
