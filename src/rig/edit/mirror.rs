//! Copying parts from one side of a character to the other.

use glam::{Quat, Vec3};

use super::{ColliderRef, Part, Set};
use crate::error::{Error, Result};
use crate::geometry::{Hull, Shape};
use crate::rig::symmetry::{FLIPS, Mirror};
use crate::rig::{Collider, Joint, JointSettings, Rig};

impl Rig {
    pub(super) fn mirror(&mut self, parts: &[Part], preset: Option<usize>) -> Result<()> {
        let source = self.in_preset(preset);
        let mirror = Mirror::of(&source);
        let mut bodies = parts.iter().filter_map(|part| part.body(&source));
        if !bodies.any(|body| mirror.twins[body] != body) {
            return Err(Error::input("nothing selected has a twin on the other side"));
        }
        for &part in parts {
            let Some(body) = part.body(&source).filter(|&body| mirror.twins[body] != body) else { continue };
            let (own, twin) = (&source.bodies[body], mirror.twins[body]);
            if parts.iter().any(|other| other.kind() == part.kind() && other.body(&source) == Some(twin)) {
                let names = format!("`{}` and `{}`", own.bone, source.bodies[twin].bone);
                return Err(Error::input(format!("both {names} are selected; select the side to copy from")));
            }
            match part {
                Part::Bone(_) => {}
                Part::Body(_) => {
                    self.edit_body(twin, preset, |twin| twin.take_properties(own));
                    Set::ALL.into_iter().try_for_each(|set| self.mirror_set(&mirror, body, set, preset))?;
                }
                Part::Collider(ColliderRef { set, .. }) => self.mirror_set(&mirror, body, set, preset)?,
                Part::Control(_) => {
                    let mut control = own.control.clone();
                    if let Some(control) = &mut control {
                        control.frame = mirror.frame(body, control.frame, FLIPS[0]);
                        flip_settings(&mut control.settings, FLIPS[0]);
                    }
                    self.edit_body(twin, preset, |twin| twin.control = control);
                }
                Part::Joint(joint) => self.mirror_joint(&mirror, &source.joints[joint], preset),
            }
        }
        Ok(())
    }

    fn mirror_set(
        &mut self,
        mirror: &Mirror<'_>,
        body: usize,
        set: Set,
        preset: Option<usize>,
    ) -> Result<()> {
        let reflect = |collider: &Collider| {
            let mut twin = Collider { pose: mirror.frame(body, collider.pose, FLIPS[0]), ..collider.clone() };
            if let Shape::Hull(hull) = &mut twin.shape {
                *hull = Hull::new(&hull.vertices().iter().map(|&at| at * FLIPS[0]).collect::<Vec<Vec3>>())?;
            }
            Ok(twin)
        };
        let colliders = set.of(&mirror.rig.bodies[body]).iter().map(reflect).collect::<Result<_>>()?;
        self.edit_body(mirror.twins[body], preset, |twin| *set.of_mut(twin) = colliders);
        Ok(())
    }

    fn mirror_joint(&mut self, mirror: &Mirror<'_>, joint: &Joint, preset: Option<usize>) {
        let [parent, child] = [joint.parent, joint.child].map(|body| mirror.twins[body]);
        let (known, flip) = (mirror.twin_of(joint), mirror.flip_of(joint));
        let name = known.map(|known| self.joints[known].name.clone()).unwrap_or_default();
        let mut twin = Joint { name, parent, child, ..joint.clone() };
        twin.child_frame = mirror.frame(joint.child, joint.child_frame, flip);
        twin.parent_frame = mirror.frame(joint.parent, joint.parent_frame, flip);
        // Sides are seldom exactly alike, and the anchors must be as far apart at rest as the original's.
        let rest = |body: usize| mirror.rig.bodies[body].rest;
        let apart = joint.relative(rest(joint.parent), rest(joint.child)).position * flip;
        let anchor = (rest(parent).inverse() * rest(child) * twin.child_frame).position;
        twin.parent_frame.position = anchor - twin.parent_frame.rotation * apart;
        flip_settings(&mut twin.settings, flip);
        twin.tendon.reach = twin.tendon.reach * -flip + 0.0;
        match known {
            Some(known) => *self.joint_mut(known, preset) = twin,
            None => self.joints.push(twin),
        }
    }
}

/// Angular quantities are pseudovectors, so a reflection negates them besides flipping their axes.
fn flip_settings(settings: &mut JointSettings, flip: Vec3) {
    // Adding 0 leaves no negative zeros to show in a file.
    let flipped = |vector: Vec3, by: Vec3| vector * by + 0.0;
    let turn = settings.target.rotation;
    settings.twist_centre = settings.twist_centre * -flip.x + 0.0;
    settings.target.position = flipped(settings.target.position, flip);
    settings.target.rotation = Quat::from_vec4(flipped(turn.xyz(), -flip).extend(turn.w));
    settings.target_velocity = flipped(settings.target_velocity, flip);
    settings.target_spin = flipped(settings.target_spin, -flip);
}
