//! The rows of the tree: the skeleton, with each bone's parts under it.

use std::collections::HashSet;

use super::Editor;
use crate::rig::edit::Part;

pub(super) struct Row {
    pub(super) part: Part,
    pub(super) depth: usize,
    pub(super) text: String,
    /// `None` if the row has nothing to fold.
    pub(super) is_folded: Option<bool>,
}

/// Which rows are wanted.
#[derive(Default)]
pub(super) struct Filter {
    pub(super) search: String,
    pub(super) ragdoll_only: bool,
    pub(super) folded: HashSet<usize>,
}

impl Editor {
    /// A name that is the same wherever the part is mentioned.
    pub(super) fn name_of(&self, part: Part) -> String {
        let bone = &self.document.model.skeleton.bones[self.bone_of(part)].name;
        match part {
            Part::Collider(at) => format!("Collider {bone}, {} {}", at.set.name(), at.index + 1),
            Part::Joint(joint) if !self.shown.joints[joint].name.is_empty() => {
                format!("Joint {}", self.shown.joints[joint].name)
            }
            Part::Joint(joint) if self.shown.joint_above(self.shown.joints[joint].child) != Some(joint) => {
                format!("Joint {bone} to {}", self.shown.bodies[self.shown.joints[joint].parent].bone)
            }
            _ => format!("{} {bone}", part.kind().name()),
        }
    }

    fn text_of(&self, part: Part, filter: &Filter) -> String {
        let bone = self.bone_of(part);
        let missing = if self.document.is_placeholder_bone(bone) { " (no such bone)" } else { "" };
        match part {
            Part::Body(_) if !filter.ragdoll_only => "body".to_owned(),
            Part::Bone(_) | Part::Body(_) => {
                format!("{}{missing}", self.document.model.skeleton.bones[bone].name)
            }
            Part::Collider(at) => at.of(&self.shown).shape.name().to_owned(),
            Part::Joint(joint) => {
                let off = if self.is_switched_off(joint) { " (off)" } else { "" };
                let own = &self.shown.joints[joint];
                let name = if own.name.is_empty() { "joint" } else { &own.name };
                format!("{name} to {}{off}", self.shown.bodies[own.parent].bone)
            }
            Part::Control(_) => "control joint".to_owned(),
        }
    }

    /// A search finds bones by their names, and parts by their kinds and shapes too. It overrides the folding.
    pub(super) fn rows(&self, filter: &Filter) -> Vec<Row> {
        let (bones, search) = (&self.document.model.skeleton.bones, filter.search.trim().to_lowercase());
        let mut children: Vec<Vec<usize>> = vec![Vec::new(); bones.len()];
        let mut stack: Vec<(usize, usize)> = Vec::new();
        for (index, bone) in bones.iter().enumerate().rev() {
            match bone.parent {
                Some(parent) => children[parent].push(index),
                None => stack.push((index, 0)),
            }
        }
        let mut rows: Vec<Row> = Vec::new();
        while let Some((bone, depth)) = stack.pop() {
            let body = self.body_of(Part::Bone(bone));
            let is_real = body.is_some() || bone < self.document.character.skeleton.bones.len();
            let mut parts: Vec<Part> =
                (is_real && !filter.ragdoll_only).then_some(Part::Bone(bone)).into_iter().collect();
            parts.extend(body.into_iter().flat_map(|body| Part::all_of(&self.shown, body)));
            let is_folded = filter.folded.contains(&bone) && search.is_empty() && !parts.is_empty();
            let can_fold = parts.len() > 1 || !children[bone].is_empty();
            if !is_folded {
                stack.extend(
                    children[bone].iter().map(|&child| (child, depth + usize::from(!parts.is_empty()))),
                );
            }
            let is_found = |part: Part| {
                let shape = if let Part::Collider(at) = part { at.of(&self.shown).shape.name() } else { "" };
                format!("{} {shape}", self.name_of(part)).to_lowercase().contains(&search)
            };
            // Keep the bone's row, to show which bone the matching parts belong to.
            let is_wanted = |&(index, part): &(usize, Part)| match index {
                0 => parts.iter().any(|&part| is_found(part)),
                _ => !is_folded && is_found(part),
            };
            rows.extend(parts.iter().copied().enumerate().filter(is_wanted).map(|(index, part)| Row {
                part,
                depth: if search.is_empty() { depth } else { 0 } + usize::from(index > 0),
                text: self.text_of(part, filter),
                is_folded: (index == 0 && can_fold && search.is_empty()).then_some(is_folded),
            }));
        }
        rows
    }
}
