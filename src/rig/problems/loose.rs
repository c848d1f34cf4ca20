//! Bodies that would fall off.

use super::{Problem, ProblemKind};
use crate::rig::Rig;

/// Adds to the problems that have been found so far, whose overlaps a loose body may explain.
pub(super) fn add(rig: &Rig, problems: &mut Vec<Problem>) {
    let groups = rig.loose_groups();
    explain_overlaps(rig, &groups, problems);
    problems.extend(of_groups(rig, &groups));
}

/// One problem for each group of bodies that nothing holds, or one in all for a rig with no joints.
fn of_groups(rig: &Rig, groups: &[Vec<usize>]) -> Vec<Problem> {
    let problem =
        |bodies: &[usize], message: String| Problem::of_bodies(rig, ProblemKind::LooseBody, bodies, message);
    if rig.joints.is_empty() && !groups.is_empty() {
        return vec![problem(
            &groups.concat(),
            "the rig has no joints, so its bodies fall apart; join them".into(),
        )];
    }
    let of_group = |group: &Vec<usize>| {
        let with = match group.len() - 1 {
            0 => String::new(),
            1 => " with 1 other body".into(),
            more => format!(" with {more} other bodies"),
        };
        let root = &rig.bodies[0].bone;
        problem(
            group,
            format!(
                "it is loose: no joints connect it to `{root}`, so it falls off{with}; join it to its parent"
            ),
        )
    };
    groups.iter().map(of_group).collect()
}

/// A limb that has lost its joint overlaps its parent, and shrinking either is no cure.
fn explain_overlaps(rig: &Rig, groups: &[Vec<usize>], problems: &mut [Problem]) {
    let tops: Vec<usize> = groups.iter().map(|group| group[0]).collect();
    for problem in problems.iter_mut().filter(|problem| problem.kind == ProblemKind::CollidingOverlap) {
        if let Some(&top) = problem.bodies.iter().find(|body| tops.contains(body)) {
            problem.message = format!(
                "`{}` is loose, so join it first. Until then {}",
                rig.bodies[top].bone, problem.message
            );
        }
    }
}

impl Rig {
    /// The sets of jointed bodies that are neither connected to the root, nor pinned or tied. Each starts with its top.
    pub(crate) fn loose_groups(&self) -> Vec<Vec<usize>> {
        let (neighbours, mut groups) = (self.neighbours(), Vec::<Vec<usize>>::new());
        let tops = (0..self.bodies.len()).filter(|&body| body == 0 || self.joint_above(body).is_none());
        for first in tops.chain(0..self.bodies.len()) {
            if groups.iter().any(|group| group.contains(&first)) {
                continue;
            }
            let (mut group, mut next) = (vec![first], 0);
            while let Some(&body) = group.get(next) {
                for &other in &neighbours[body] {
                    group.extend((!group.contains(&other)).then_some(other));
                }
                next += 1;
            }
            groups.push(group);
        }
        let is_held = |&body: &usize| {
            let own = &self.bodies[body];
            body == 0 || own.pinned || !own.simulate || own.control.is_some()
        };
        groups.retain(|group| !group.iter().any(is_held));
        groups
    }
}
