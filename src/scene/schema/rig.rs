//! `[[crowd.body]]` and `[[crowd.joint]]`. Their own keys pick the parts, and the rest come from the property table.

use serde::Deserialize;

use super::collider::ColliderTable;
use super::conflicts::{Conflict, first_conflict};
use super::keys::{Key, keys_of, surface_keys};
use super::overrides::{HasProperties, Setting, WithProperties};
use super::values::{OneOrMore, Vector};
use crate::geometry::Pose;
use crate::rig::properties::Property;
use crate::rig::{Body, ControlTarget, Joint, JointSettings, Motion};

pub(crate) type BodyTable = WithProperties<BodyKeys>;

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub(crate) struct BodyKeys {
    pub bone: OneOrMore<String>,
    pub chain: OneOrMore<String>,
    pub preset: Option<String>,
    pub exclude: OneOrMore<String>,
    pub collider: Option<Vec<ColliderTable>>,
    pub hit_collider: Option<Vec<ColliderTable>>,
    pub cloth_collider: Option<Vec<ColliderTable>>,
}

impl HasProperties for BodyKeys {
    /// The surface keys apply to all of the body's colliders.
    fn property_keys() -> Vec<Key> {
        let mut keys = keys_of(Body::of_colliders("", Pose::IDENTITY, Vec::new()).properties());
        keys.extend(surface_keys());
        keys
    }
}

impl BodyTable {
    pub(crate) fn sets_nothing(&self) -> bool {
        let sets = [&self.collider, &self.hit_collider, &self.cloth_collider];
        self.properties.names().next().is_none() && self.exclude.0.is_empty() && sets == [&None; 3]
    }
}

pub(crate) type JointTable = WithProperties<JointKeys>;

#[derive(Clone, Debug, Default, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub(crate) struct JointKeys {
    pub bone: OneOrMore<String>,
    pub chain: OneOrMore<String>,
    pub preset: Option<String>,
    pub parent: Option<String>,
    pub to: Option<ControlTarget>,
    pub point: Option<Vector>,
}

impl HasProperties for JointKeys {
    fn property_keys() -> Vec<Key> {
        keys_of(Joint::ball(0, 1, Pose::IDENTITY, Pose::IDENTITY).properties())
    }
}

/// The properties that a control joint has too. Scenes call its frame `child_frame`.
pub(crate) fn shared_joint_properties<'a>(
    frame: &'a mut Pose,
    settings: &'a mut JointSettings,
) -> Vec<Property<'a>> {
    [Property::new("child_frame", frame)].into_iter().chain(settings.properties()).collect()
}

impl JointTable {
    pub(crate) fn sets_nothing(&self) -> bool {
        self.properties.names().next().is_none()
            && self.parent.is_none()
            && self.to.is_none()
            && self.point.is_none()
    }

    pub(crate) fn conflict(&self) -> Option<Conflict> {
        const TWO_BODIES: &str = "would be ignored: only a joint between two bodies has it";
        const TOO_WIDE: &str = "goes more than 180 degrees either way; \"free\" has no limit";
        let (set, (mut frame, mut settings)) = (&self.properties, (Pose::IDENTITY, JointSettings::default()));
        let shared = keys_of(shared_joint_properties(&mut frame, &mut settings));
        let of_two_bodies = (self.parent.iter().map(|_| "parent"))
            .chain(set.names().filter(|&name| shared.iter().all(|key| key.name != name)))
            .map(|name| (name, self.to.is_some(), TWO_BODIES));
        let is_too_wide = |name: &str| match set.get(name) {
            Some(Setting::Motions(axes)) => {
                axes.iter().any(|axis| matches!(axis, Motion::Limited(degrees) if *degrees > 180.0))
            }
            Some(Setting::Interval([min, max])) => max - min > 360.0,
            _ => false,
        };
        let others = [
            ("swing", is_too_wide("swing"), TOO_WIDE),
            ("twist", is_too_wide("twist"), TOO_WIDE),
            (
                "point",
                self.point.is_some() && self.to != Some(ControlTarget::World),
                "would be ignored: it needs `to = \"world\"`",
            ),
            (
                "point",
                self.point.is_some() && self.preset.is_some(),
                "cannot be part of a preset; give it to the event that switches preset, as `hold`",
            ),
            (
                "twist_centre",
                set.has("twist_centre") && matches!(set.get("twist"), Some(Setting::Interval(_))),
                "would be ignored: `twist` has its own minimum and maximum",
            ),
            (
                "slerp_drive",
                set.has("slerp_drive") && (set.has("swing_drive") || set.has("twist_drive")),
                "cannot be used with `swing_drive` or `twist_drive`",
            ),
        ];
        first_conflict(of_two_bodies.chain(others))
    }
}
