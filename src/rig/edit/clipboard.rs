//! Copying colliders, or all the properties of one part, to others.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::{ColliderRef, Kind, Part, Set};
use crate::error::{Error, Result};
use crate::geometry::{Pose, Shape};
use crate::rig::{Body, Collider, ControlJoint, Joint, Rig, RigFile, RigTexts};

const FILE_NAME: &str = "(the clipboard).rdl";

impl Body {
    /// Copies everything from another body except its bone, colliders and control joint.
    pub(super) fn take_properties(&mut self, other: &Self) {
        let Self { bone, rest, colliders, hit_colliders, cloth_colliders, control, .. } = self.clone();
        *self = Self { bone, rest, colliders, hit_colliders, cloth_colliders, control, ..other.clone() };
    }
}

/// What the system's clipboard holds: the two files of a rig that has only the copied parts.
#[derive(Serialize, Deserialize)]
struct Text {
    throng: String,
    rdl: String,
    rlx: String,
}

/// Colliders to add to other bodies, or a part's properties without its shapes and frames.
#[derive(Clone, Debug)]
pub(crate) enum Clipboard {
    Colliders(Vec<(Set, Collider)>),
    Body(Box<Body>),
    Joint(Box<Joint>),
    Control(Box<ControlJoint>),
}

impl Clipboard {
    /// The last part's properties or, if that is a collider, all the colliders.
    pub(crate) fn of(rig: &Rig, parts: &[Part]) -> Option<Self> {
        let part = *parts.iter().rfind(|part| part.kind() != Kind::Bone)?;
        let collider = |part: &Part| match *part {
            Part::Collider(at @ ColliderRef { set, .. }) => Some((set, at.of(rig).clone())),
            _ => None,
        };
        match part {
            Part::Collider(_) => Some(Self::Colliders(parts.iter().filter_map(collider).collect())),
            Part::Joint(joint) => Some(Self::Joint(rig.joints[joint].clone().into())),
            Part::Control(body) => Some(Self::Control(rig.bodies[body].control.clone()?.into())),
            _ => Some(Self::Body(rig.bodies[part.body(rig)?].clone().into())),
        }
    }

    pub(crate) fn to_text(&self) -> String {
        let ball = Collider::new(Shape::Sphere { radius: 0.1 }, Pose::IDENTITY);
        let bodies = ["first", "second"].map(|bone| Body::new(bone, Pose::IDENTITY, ball.clone(), 1.0));
        let mut rig = Rig::new(bodies.into(), Vec::new());
        match self {
            Self::Colliders(all) => {
                all.iter().for_each(|(set, own)| set.of_mut(&mut rig.bodies[0]).push(own.clone()))
            }
            Self::Body(body) => rig.bodies = vec![(**body).clone()],
            Self::Joint(joint) => rig.joints.push(Joint { parent: 0, child: 1, ..(**joint).clone() }),
            Self::Control(control) => rig.bodies[0].control = Some((**control).clone()),
        }
        let RigTexts { rdl, rlx } = RigFile::new(rig).to_texts(FILE_NAME);
        serde_json::json!(Text { throng: self.kind().name().into(), rdl, rlx }).to_string()
    }

    pub(crate) fn from_text(text: &str) -> Result<Self> {
        let foreign = || Error::input("the clipboard holds no colliders or properties; copy some first");
        let Text { throng, rdl, rlx } = serde_json::from_str(text).map_err(|_| foreign())?;
        let rig = RigFile::from_texts(&RigTexts { rdl, rlx }, FILE_NAME)?.rig;
        let body = rig.bodies.first().ok_or_else(foreign)?;
        // The first collider is there only because a body needs one.
        let colliders = Set::ALL
            .into_iter()
            .flat_map(|set| set.of(body).iter().map(move |own| (set, own.clone())))
            .skip(1);
        let readings = [
            Some(Self::Colliders(colliders.collect())),
            Some(Self::Body(body.clone().into())),
            rig.joints.first().map(|joint| Self::Joint(joint.clone().into())),
            body.control.clone().map(|control| Self::Control(control.into())),
        ];
        readings.into_iter().flatten().find(|reading| reading.kind().name() == throng).ok_or_else(foreign)
    }

    pub(crate) fn kind(&self) -> Kind {
        match self {
            Self::Colliders(_) => Kind::Collider,
            Self::Body(_) => Kind::Body,
            Self::Joint(_) => Kind::Joint,
            Self::Control(_) => Kind::Control,
        }
    }

    pub(crate) fn suits(&self, part: Part) -> bool {
        part.kind() == self.kind() || (part.kind(), self.kind()) == (Kind::Collider, Kind::Body)
    }

    pub(super) fn paste(&self, rig: &mut Rig, preset: Option<usize>, parts: &[Part]) -> Result<()> {
        if let Self::Colliders(all) = self {
            let bodies: BTreeSet<usize> = parts.iter().filter_map(|part| part.body(rig)).collect();
            for (&body, (set, collider)) in
                bodies.iter().flat_map(|body| all.iter().map(move |own| (body, own)))
            {
                rig.edit_body(body, preset, |body| set.of_mut(body).push(collider.clone()));
            }
            return Ok(());
        }
        if !parts.iter().any(|&part| self.suits(part)) {
            let kind = self.kind().name().to_lowercase();
            return Err(Error::input(format!("a {kind}'s properties were copied, so select a {kind}")));
        }
        for &part in parts.iter().filter(|&&part| self.suits(part)) {
            match (self, part, part.body(rig)) {
                (Self::Joint(clipboard), Part::Joint(index), _) => {
                    let joint = rig.joint_mut(index, preset);
                    let Joint { name, parent, child, parent_frame, child_frame, .. } = joint.clone();
                    *joint =
                        Joint { name, parent, child, parent_frame, child_frame, ..(**clipboard).clone() };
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
