//! Lists and sets the properties of a body, a collider, a joint or a control joint.

mod fields;
mod shape;

use super::sheet::{Change, Field, Sheet};
use super::{Part, Set};
use crate::rig::properties::{Accessor, Property, Section};
use crate::rig::{Collider, ControlJoint, Joint, JointSettings, Rig};

/// The properties that handles in the viewport set.
pub(crate) mod keys {
    use crate::rig::edit::Key;
    use crate::rig::properties::Section;

    const LIMITS: &str = Section::Limits.title();

    pub(crate) const RADIUS: Key = Key { group: "Shape", prefix: "", name: "Radius" };
    pub(crate) const SWINGS: [Key; 2] = [
        Key { group: LIMITS, prefix: "Swing Y", name: "Limit" },
        Key { group: LIMITS, prefix: "Swing Z", name: "Limit" },
    ];
    /// Its components are the minimum and the maximum.
    pub(crate) const TWIST_RANGE: Key = Key { group: LIMITS, prefix: "", name: "Twist range" };
    pub(crate) const TWIST_CENTRE: Key = Key { group: LIMITS, prefix: "", name: "Twist centre" };
}

impl Rig {
    /// A part's current properties. A bone has none.
    pub(crate) fn fields(&self, part: Part) -> Vec<Field> {
        let mut sheet = Sheet::new(None);
        match part {
            Part::Bone(_) => {}
            Part::Body(index) => fields::describe(&mut sheet, self.bodies[index].clone().properties()),
            Part::Collider(at) => collider(&mut sheet, at.set, &mut at.of(self).clone(), 0.0),
            Part::Joint(index) => joint(&mut sheet, &mut self.joints[index].clone()),
            Part::Control(index) => control(&mut sheet, &mut self.bodies[index].control.clone()),
        }
        sheet.fields
    }

    pub(super) fn set(&mut self, part: Part, preset: Option<usize>, change: &Change, hull_error: f32) {
        let sheet = &mut Sheet::new(Some(*change));
        match part {
            Part::Bone(_) => {}
            Part::Body(index) => self.edit_body(index, preset, |it| fields::describe(sheet, it.properties())),
            Part::Collider(at) => {
                self.edit_collider(at, preset, |it| collider(sheet, at.set, it, hull_error))
            }
            Part::Joint(index) => joint(sheet, self.joint_mut(index, preset)),
            Part::Control(index) => self.edit_body(index, preset, |it| control(sheet, &mut it.control)),
        }
    }
}

fn collider(sheet: &mut Sheet, set: Set, collider: &mut Collider, hull_error: f32) {
    sheet.group = keys::RADIUS.group;
    shape::describe(sheet, collider, hull_error);
    sheet.pose("In its bone's frame. The rotation is about X, then Y, then Z.", &mut collider.pose);
    let mut properties = collider.properties();
    properties.retain(|property| set == Set::Ragdoll || !property.is_physical);
    fields::describe(sheet, properties);
}

fn joint(sheet: &mut Sheet, joint: &mut Joint) {
    fields::describe(sheet, joint.properties());
    clear_unused_restitution(&mut joint.settings);
}

fn control(sheet: &mut Sheet, control: &mut Option<ControlJoint>) {
    let Some(control) = control else { return };
    let target = Property::new("to", Accessor::Choice(&mut control.target))
        .shown(Section::Anchor, "Tied to")
        .help("Its animated bone, while it is powered, or the place where it spawned.");
    fields::describe(sheet, vec![target]);
    fields::describe(sheet, control.properties());
    clear_unused_restitution(&mut control.settings);
}

/// Validation refuses a soft limit that has restitution.
fn clear_unused_restitution(settings: &mut JointSettings) {
    let limits = [&mut settings.linear_limit, &mut settings.swing_limit, &mut settings.twist_limit];
    limits.into_iter().filter(|limit| limit.soft.is_some()).for_each(|limit| limit.restitution = 0.0);
}
