//! What bodies and joints have besides the rows of the property table.

use super::codec::{Codec, differences};
use super::colliders;
use super::values::Value;
use crate::error::Result;
use crate::geometry::{CollisionFilter, Pose};
use crate::io::xml::Element;
use crate::rig::{Body, ControlJoint, ControlTarget, Joint};

/// The defaults of a `<body>`.
pub(super) fn default_body(bone: &str) -> Body {
    Body::of_colliders(bone, Pose::IDENTITY, Vec::new())
}

/// The defaults of a `<joint>`.
pub(super) fn default_joint(parent: usize, child: usize) -> Joint {
    Joint::ball(parent, child, Pose::IDENTITY, Pose::IDENTITY)
}

/// `filter` is the bone's collision preset.
pub(super) fn body(codec: &mut Codec, body: &mut Body, filter: CollisionFilter) -> Result<()> {
    codec.properties(body.properties())?;
    codec.child("rest", |codec| codec.pose(&mut body.rest))?;
    colliders::set(codec, "colliders", &mut body.colliders, filter)?;
    colliders::set(codec, "hit_colliders", &mut body.hit_colliders, CollisionFilter::default())?;
    colliders::set(codec, "cloth_colliders", &mut body.cloth_colliders, CollisionFilter::default())?;
    optional_control(codec, &mut body.control)
}

fn optional_control(codec: &mut Codec, control: &mut Option<ControlJoint>) -> Result<()> {
    if codec.source().is_none() {
        let head =
            Element::new("control").with("to", control.as_ref().map(|control| control.target).to_text());
        let plain = ControlJoint::new(ControlTarget::Bone);
        let full =
            |control: &ControlJoint| Codec::write("", |codec| codec.properties(control.clone().properties()));
        codec.add(differences(head, full(control.as_ref().unwrap_or(&plain)), &full(&plain)));
        return Ok(());
    }
    let Some(element) = codec.only_child("control")? else { return Ok(()) };
    element.required("to")?;
    Codec::read(element, |codec| {
        let mut target: Option<ControlTarget> = None;
        codec.value("to", &mut target)?;
        *control = target.map(ControlJoint::new);
        control.iter_mut().try_for_each(|control| codec.properties(control.properties()))
    })
}
