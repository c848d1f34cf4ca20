//! Edits as commands on a rig, with no UI. A [`History`] makes each one undoable, and refuses any that would leave
//! a rig that the solver cannot run.

mod bones;
mod clipboard;
mod colliders;
mod create;
mod history;
mod mirror;
mod part;
mod presets;
mod properties;
mod refit;
mod selection;
mod sheet;
mod structure;
#[cfg(test)]
mod tests;

use glam::Vec3;

pub(crate) use self::bones::with_children;
pub(crate) use self::clipboard::Clipboard;
pub(crate) use self::colliders::{KIND_NAMES, KINDS};
pub(crate) use self::history::History;
pub(crate) use self::part::{ColliderRef, Frame, Kind, Part, Set};
pub(crate) use self::properties::keys;
pub(crate) use self::selection::Selection;
pub(crate) use self::sheet::{Change, Entry, Field, Key, NumberFormat, Value};
use super::{ColliderKind, ControlJoint, ControlTarget, FitOptions, Rig};
use crate::character::Character;
use crate::error::{Error, Result};
use crate::geometry::Pose;

/// What edits are made against.
#[derive(Clone, Copy)]
pub(crate) struct Context<'a> {
    pub(crate) character: &'a Character,
    /// The preset whose members are edited in place of the Default's.
    pub(crate) preset: Option<usize>,
    /// In metres: how far a hull that is made of another shape may be from it.
    pub(crate) hull_error: f32,
}

/// One change to a rig. Bodies, joints, presets and clips are given by index.
#[derive(Clone, Debug)]
pub(crate) enum Edit {
    /// Fits the whole rig from scratch. Presets keep their names and the members that are still there.
    Rebuild(FitOptions),
    /// Puts another rig in its place, such as an empty or a recovered one.
    Replace(Rig),
    /// Fits a body to each of these bones, in place of any that it has.
    CreateBodies {
        bones: Vec<String>,
        options: FitOptions,
    },
    /// A body that loses its last collider is deleted too. A deleted body's children are joined to its parent.
    Delete(Vec<Part>),
    /// Puts a body on another bone.
    MoveToBone {
        body: usize,
        bone: String,
    },
    AddCollider {
        bodies: Vec<usize>,
        set: Set,
        kind: ColliderKind,
    },
    /// Replaces one set of each body by a copy of another.
    CopyColliders {
        bodies: Vec<usize>,
        from: Set,
        to: Set,
    },
    /// Gives frames new poses in their bones.
    Place(Vec<(Frame, Pose)>),
    /// Multiplies colliders' sizes along their own axes.
    Resize {
        colliders: Vec<ColliderRef>,
        factors: Vec3,
    },
    /// Moves one end of capsules or cylinders out, and leaves the other. `end` is 1 or -1, along X.
    Stretch {
        colliders: Vec<ColliderRef>,
        end: f32,
        metres: f32,
    },
    /// The skeleton says which is the parent. Where it cannot, that is the first.
    Join([usize; 2]),
    NameJoint(usize, String),
    AddControl {
        bodies: Vec<usize>,
        target: ControlTarget,
    },
    /// Sets whether each two of these bodies pass through each other. Of more than two, jointed pairs are left alone.
    Exclude {
        bodies: Vec<usize>,
        excluded: bool,
    },
    /// Sets a property of each part that has it.
    Set {
        parts: Vec<Part>,
        change: Change,
    },
    Paste {
        parts: Vec<Part>,
        clipboard: Clipboard,
    },
    /// Copies each part to its twin on the other side.
    Mirror(Vec<Part>),
    TotalMass(f32),
    /// See [`Rig::condition`].
    Condition,
    /// `margin` is in radians.
    FitLimits {
        joints: Vec<usize>,
        clips: Vec<usize>,
        margin: f32,
        narrows: bool,
    },
    AddPreset(String),
    RenamePreset(usize, String),
    RemovePreset(usize),
    /// A new member starts as a copy of the Default's part.
    SetMembership {
        preset: usize,
        parts: Vec<Part>,
        is_member: bool,
    },
}

impl Edit {
    /// What it is called after "Undo".
    pub(crate) fn name(&self) -> String {
        let name = match self {
            Self::Rebuild(_) => "rebuild",
            Self::Replace(rig) if rig.bodies.is_empty() => "delete the ragdoll",
            Self::Replace(_) => "replace the ragdoll",
            Self::CreateBodies { .. } => "create bodies",
            Self::Delete(_) => "delete",
            Self::MoveToBone { .. } => "move to another bone",
            Self::AddCollider { .. } => "add a collider",
            Self::CopyColliders { .. } => "copy colliders",
            Self::Place(_) => "move or rotate",
            Self::Resize { .. } | Self::Stretch { .. } => "resize",
            Self::Join(_) => "join",
            Self::NameJoint(..) => "name a joint",
            Self::AddControl { .. } => "add a control joint",
            Self::Exclude { .. } => "set collisions",
            Self::Set { change, .. } => return format!("set {}", change.key.label().to_lowercase()),
            Self::Paste { .. } => "paste",
            Self::Mirror(_) => "mirror",
            Self::TotalMass(_) => "set the total mass",
            Self::Condition => "condition",
            Self::FitLimits { .. } => "fit limits",
            Self::AddPreset(_) => "add a preset",
            Self::RenamePreset(..) => "rename a preset",
            Self::RemovePreset(_) => "remove a preset",
            Self::SetMembership { .. } => "change a preset's members",
        };
        name.to_owned()
    }

    /// The rig after the edit: one that is valid, or has no bodies. Every index must be one that `rig` has.
    fn applied_to(&self, rig: &Rig, context: Context<'_>) -> Result<Rig> {
        let mut rig = rig.clone();
        self.apply(&mut rig, context)?;
        if !rig.bodies.is_empty() {
            rig.validate()?;
        }
        Ok(rig)
    }

    fn apply(&self, rig: &mut Rig, Context { character, preset, hull_error }: Context<'_>) -> Result<()> {
        match self {
            Self::Rebuild(options) => rig.rebuild(character, options)?,
            Self::Replace(other) => rig.clone_from(other),
            Self::CreateBodies { bones, options } => rig.create_bodies(character, bones, options)?,
            Self::Delete(parts) => rig.delete(parts, preset),
            Self::MoveToBone { body, bone } => {
                character.skeleton.bone_index(bone)?;
                rig.versions_of_body(*body).for_each(|body| body.bone.clone_from(bone));
                *rig = rig.on_matching_bones(character);
            }
            Self::AddCollider { bodies, set, kind } => {
                for &body in bodies {
                    rig.edit_body(body, preset, |body| colliders::add(body, *set, *kind, hull_error))?;
                }
            }
            Self::CopyColliders { bodies, from, to } => {
                let shown = rig.in_preset(preset);
                let has_some = |&body: &usize| !from.of(&shown.bodies[body]).is_empty();
                if !bodies.iter().any(has_some) {
                    return Err(Error::input(format!("there are no {} colliders to copy", from.name())));
                }
                for body in bodies.iter().copied().filter(has_some) {
                    rig.edit_body(body, preset, |body| *to.of_mut(body) = from.of(body).to_vec());
                }
            }
            Self::Place(poses) => poses.iter().for_each(|&(frame, pose)| frame.set(rig, preset, pose)),
            Self::Resize { colliders, factors } => {
                for &at in colliders {
                    rig.edit_collider(at, preset, |collider| colliders::resize(collider, *factors))?;
                }
            }
            Self::Stretch { colliders, end, metres } => {
                for &at in colliders {
                    rig.edit_collider(at, preset, |collider| colliders::stretch(collider, *end, *metres));
                }
            }
            Self::Join(pair) => rig.join_as_in_skeleton(character, *pair)?,
            Self::NameJoint(joint, name) => rig.name_joint(*joint, name.trim())?,
            Self::AddControl { bodies, target } => {
                for &body in bodies {
                    let add = || ControlJoint::new(*target);
                    rig.edit_body(body, preset, |body| body.control.get_or_insert_with(add).target = *target);
                }
            }
            Self::Exclude { bodies, excluded } => rig.exclude_among(bodies, *excluded, preset),
            Self::Set { parts, change } => {
                parts.iter().for_each(|&part| rig.set(part, preset, change, hull_error))
            }
            Self::Paste { parts, clipboard } => clipboard.paste(rig, preset, parts)?,
            Self::Mirror(parts) => rig.mirror(parts, preset)?,
            Self::TotalMass(total) => rig.set_mass(rig.mass() * total / rig.in_preset(preset).mass())?,
            Self::Condition => rig.condition()?,
            Self::FitLimits { joints, clips, margin, narrows } => {
                let mut shown = rig.in_preset(preset);
                let fit = if *narrows { Rig::fit_limits } else { Rig::widen_limits };
                fit(&mut shown, character, clips, joints, *margin)?;
                for (index, joint) in shown.joints.into_iter().enumerate() {
                    *rig.joint_mut(index, preset) = joint;
                }
            }
            Self::AddPreset(name) => rig.add_preset(name)?,
            Self::RenamePreset(index, name) => rig.rename_preset(*index, name)?,
            Self::RemovePreset(index) => drop(rig.presets.remove(*index)),
            Self::SetMembership { preset, parts, is_member } => {
                parts.iter().for_each(|&part| rig.set_membership(*preset, part, *is_member));
            }
        }
        Ok(())
    }
}
