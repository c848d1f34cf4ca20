//! Masses that joints cannot hold together.

use super::{Problem, ProblemKind};
use crate::rig::Rig;

/// Between jointed bodies.
const EXTREME_RATIO: f32 = 10.0;
/// Between a body and both of two neighbours.
const LINK_RATIO: f32 = 4.0;

pub(super) fn find(rig: &Rig) -> Vec<Problem> {
    let is_free = |body: usize| rig.bodies[body].simulate && !rig.bodies[body].pinned;
    let mut problems: Vec<Problem> = Vec::new();
    for (index, mut around) in rig.neighbours().into_iter().enumerate().filter(|entry| is_free(entry.0)) {
        around.retain(|&other| is_free(other));
        around.sort_by(|&a, &b| rig.bodies[b].mass.total_cmp(&rig.bodies[a].mass));
        around.dedup();
        let own = rig.bodies[index].mass;
        let (name, mass) = (|body: usize| &rig.bodies[body].bone, |body: usize| rig.bodies[body].mass);
        if let [first, second, ..] = around[..]
            && mass(second) > LINK_RATIO * own
        {
            let message = format!(
                "at {own:.3} kg it is a light link between `{}` ({:.3} kg) and `{}` ({:.3} kg), so the chain \
                 stretches and shakes; raise it to {:.3} kg, or leave the bone out",
                name(first),
                mass(first),
                name(second),
                mass(second),
                0.5 * mass(second)
            );
            problems.push(Problem::of_bodies(rig, ProblemKind::LightLink, &[index, first, second], message));
        }
        if let Some(&heavy) = around.first().filter(|&&heavy| mass(heavy) > EXTREME_RATIO * own) {
            let message = format!(
                "`{}` is {:.0} times as heavy, so their joint opens on impact; raise it from {own:.3} to at \
                 least {:.3} kg",
                name(heavy),
                mass(heavy) / own,
                mass(heavy) / EXTREME_RATIO
            );
            problems.push(Problem::of_bodies(rig, ProblemKind::MassRatio, &[index, heavy], message));
        }
    }
    problems
}
