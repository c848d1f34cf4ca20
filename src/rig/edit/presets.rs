//! Presets' members, and which version of a part an edit goes to.

use super::{ColliderRef, Part, Set};
use crate::error::{Error, Result};
use crate::rig::{Body, Collider, DEFAULT_PRESET, Joint, Preset, Rig};

impl Preset {
    /// Colliders and control joints are members with their bodies.
    pub(crate) fn has(&self, part: Part) -> bool {
        match part {
            Part::Bone(_) => false,
            Part::Joint(joint) => self.joints.iter().any(|member| member.0 == joint),
            Part::Body(body) | Part::Control(body) | Part::Collider(ColliderRef { body, .. }) => {
                self.bodies.iter().any(|member| member.0 == body)
            }
        }
    }
}

impl Rig {
    /// The rig with a preset applied, if one is given. The result has no presets of its own.
    pub(crate) fn in_preset(&self, preset: Option<usize>) -> Self {
        self.variants().swap_remove(preset.map_or(0, |preset| preset + 1))
    }

    /// The preset's version if it is a member, and else the Default's.
    pub(super) fn joint_mut(&mut self, index: usize, preset: Option<usize>) -> &mut Joint {
        let members = preset.map(|preset| &mut self.presets[preset].joints);
        member(members, index).unwrap_or(&mut self.joints[index])
    }

    /// Edits that version of a body. A preset may not move a centre of mass, so all versions get any new shapes.
    pub(super) fn edit_body<R>(
        &mut self,
        index: usize,
        preset: Option<usize>,
        edit: impl FnOnce(&mut Body) -> R,
    ) -> R {
        let members = preset.map(|preset| &mut self.presets[preset].bodies);
        let body = member(members, index).unwrap_or(&mut self.bodies[index]);
        let before = body.clone();
        let result = edit(body);
        let after = body.clone();
        for set in Set::ALL.into_iter().filter(|set| !same_geometry(set.of(&before), set.of(&after))) {
            for version in self.versions_of_body(index).filter(|version| **version != after) {
                let mut colliders = set.of(&after).to_vec();
                if colliders.len() == set.of(version).len() {
                    for (new, own) in colliders.iter_mut().zip(set.of(version)) {
                        (new.material, new.filter) = (own.material, own.filter);
                    }
                }
                *set.of_mut(version) = colliders;
            }
        }
        result
    }

    pub(super) fn edit_collider<R>(
        &mut self,
        at: ColliderRef,
        preset: Option<usize>,
        edit: impl FnOnce(&mut Collider) -> R,
    ) -> R {
        self.edit_body(at.body, preset, |body| edit(&mut at.set.of_mut(body)[at.index]))
    }

    pub(super) fn versions_of_body(&mut self, index: usize) -> impl Iterator<Item = &mut Body> {
        let members =
            self.presets.iter_mut().filter_map(move |preset| member(Some(&mut preset.bodies), index));
        [&mut self.bodies[index]].into_iter().chain(members)
    }

    pub(super) fn versions_of_joint(&mut self, index: usize) -> impl Iterator<Item = &mut Joint> {
        let members =
            self.presets.iter_mut().filter_map(move |preset| member(Some(&mut preset.joints), index));
        [&mut self.joints[index]].into_iter().chain(members)
    }

    pub(super) fn add_preset(&mut self, name: &str) -> Result<()> {
        let name = self.free_preset_name(name)?;
        self.presets.push(Preset { name, bodies: Vec::new(), joints: Vec::new() });
        Ok(())
    }

    pub(super) fn rename_preset(&mut self, index: usize, name: &str) -> Result<()> {
        self.presets[index].name.clear();
        self.presets[index].name = self.free_preset_name(name)?;
        Ok(())
    }

    fn free_preset_name(&self, name: &str) -> Result<String> {
        let name = name.trim();
        if name.is_empty() {
            return Err(Error::input("a preset needs a name"));
        }
        if name == DEFAULT_PRESET || self.presets.iter().any(|preset| preset.name == name) {
            return Err(Error::input(format!("there is a preset `{name}` already")));
        }
        Ok(name.to_owned())
    }

    pub(super) fn set_membership(&mut self, preset: usize, part: Part, is_member: bool) {
        fn set<T: Clone>(members: &mut Vec<(usize, T)>, index: usize, default: &T, is_member: bool) {
            if !is_member {
                members.retain(|member| member.0 != index);
            } else if members.iter().all(|member| member.0 != index) {
                members.push((index, default.clone()));
                members.sort_by_key(|member| member.0);
            }
        }
        if let Part::Joint(joint) = part {
            set(&mut self.presets[preset].joints, joint, &self.joints[joint], is_member);
        } else if let Some(body) = part.body(self) {
            set(&mut self.presets[preset].bodies, body, &self.bodies[body], is_member);
        }
    }
}

fn member<T>(members: Option<&mut Vec<(usize, T)>>, index: usize) -> Option<&mut T> {
    members?.iter_mut().find(|member| member.0 == index).map(|member| &mut member.1)
}

fn same_geometry(a: &[Collider], b: &[Collider]) -> bool {
    a.len() == b.len()
        && a.iter().zip(b).all(|(a, b)| (&a.shape, a.pose, a.density) == (&b.shape, b.pose, b.density))
}
