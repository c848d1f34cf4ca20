//! Sorts ragdolls into classes, each with a substep kernel that is compiled for only what its ragdolls need.
//!
//! Each class has a list of its active ragdolls, which `shaders/sim/active_list.wgsl` describes. So a prop, a rope or a
//! few powered ragdolls cost only themselves, and sleepers leave no idle lanes between the rest.

use std::collections::BTreeMap;

use super::features::Features;
use super::rig_features::{RigFeatures, Switch};
use super::rigs::PlacedRig;
use super::templates::lane_count;
use crate::sim::definition::{Capability, RigId};
use crate::sim::layout::{LIST_HEAD_WORDS, LIST_SHIFT, LISTED_LANE_BITS, Page, Template};

/// Each takes a driver seconds to compile, so rarer sets of features than these share one.
const MAX_FEATURE_SETS: usize = 8;

/// Ragdolls that need the same kernel, and of which as many fit in a workgroup.
#[derive(Clone, Copy)]
pub(crate) struct Class {
    pub(crate) features: RigFeatures,
    per_workgroup: u32,
    /// The most colours of any rig's joints, and the most sweeps that any asks for.
    colours: u32,
    sweeps: u32,
}

/// The lists that a rig's ragdolls are in: as a rule, while all their bodies are controlled, and while any is powered.
type Lists = [u32; 3];

/// A class's list has the number after its index. List 0 has the workgroups of all the others.
pub(crate) struct Classes {
    pub(crate) all: Vec<Class>,
    /// For each rig that has ragdolls, with its lanes.
    of_rig: BTreeMap<RigId, (Lists, u32)>,
}

/// One page's lists, with every ragdoll in its usual class.
pub(crate) struct PageLists {
    pub(crate) words: Vec<u32>,
    /// The most workgroups that each list can come to.
    pub(crate) workgroups: Vec<u32>,
    /// For a dispatch over each.
    pub(crate) uniforms: Vec<Page>,
}

impl Classes {
    /// `lanes` are those of a workgroup.
    pub(crate) fn new(
        features: Features,
        rigs: &[PlacedRig],
        templates: &[Template],
        ragdolls: impl Iterator<Item = RigId>,
        lanes: usize,
    ) -> Self {
        let mut counts: BTreeMap<RigId, usize> = BTreeMap::new();
        ragdolls.for_each(|rig| *counts.entry(rig).or_default() += 1);
        let with_dead = |id: RigId| {
            [&rigs[id.index()]].into_iter().chain(rigs[id.index()].dead.map(|dead| &rigs[dead as usize]))
        };
        let needs = |id: RigId| {
            with_dead(id)
                .map(|placed| RigFeatures::of(&placed.rig))
                .fold(RigFeatures::default(), RigFeatures::union)
        };
        let needs: Vec<(RigFeatures, usize)> =
            counts.iter().map(|(&id, &count)| (needs(id), count)).collect();

        let mut classes = Self { all: Vec::new(), of_rig: BTreeMap::new() };
        for (&id, usual) in counts.keys().zip(with_rare_merged(&needs)) {
            let of_rig = |placed: &'_ PlacedRig| {
                placed
                    .first_templates
                    .iter()
                    .flat_map(|&first| &templates[first as usize..][..lane_count(&placed.rig)])
                    .copied()
                    .collect::<Vec<Template>>()
            };
            let own: Vec<Template> = with_dead(id).flat_map(of_rig).collect();
            let width = lane_count(&rigs[id.index()].rig);
            let class = Class {
                features: usual,
                per_workgroup: (lanes / width) as u32,
                colours: own.iter().map(|lane| lane.joint.colour.wrapping_add(1)).fold(0, u32::max),
                sweeps: own.iter().flat_map(|lane| lane.sweeps).fold(1, u32::max),
            };
            let can_be_powered = features.has(Capability::Powered) && usual.has(Switch::Joints);
            let controlled = if features.controlled { usual.while_controlled() } else { usual };
            let powered = if can_be_powered { usual.with(Switch::Drives) } else { usual };
            let lists =
                [usual, controlled, powered].map(|features| classes.list_for(Class { features, ..class }));
            classes.of_rig.insert(id, (lists, width as u32));
        }
        classes
    }

    fn list_for(&mut self, wanted: Class) -> u32 {
        let is_alike =
            |class: &Class| (class.features, class.per_workgroup) == (wanted.features, wanted.per_workgroup);
        let index = self.all.iter().position(is_alike).unwrap_or_else(|| {
            self.all.push(wanted);
            self.all.len() - 1
        });
        let class = &mut self.all[index];
        (class.colours, class.sweeps) = (class.colours.max(wanted.colours), class.sweeps.max(wanted.sweeps));
        index as u32 + 1
    }

    /// `Ragdoll::listing`, for a slot of this rig.
    pub(crate) fn listing(&self, rig: RigId) -> u32 {
        let ([usual, ..], width) = self.of_rig[&rig];
        usual << LISTED_LANE_BITS | (width - 1)
    }

    /// Each ragdoll comes with its first lane in the page. `fold` gives the size of a dispatch.
    pub(crate) fn page_lists(
        &self,
        page: Page,
        ragdolls: impl Iterator<Item = (RigId, u32)>,
        fold: impl Fn(u32) -> [u32; 2],
    ) -> PageLists {
        let count = 1 + self.all.len();
        let (mut entries, mut room): (Vec<Vec<u32>>, Vec<u32>) = (vec![Vec::new(); count], vec![0; count]);
        for (rig, first_lane) in ragdolls {
            let (lists, width) = self.of_rig[&rig];
            entries[lists[0] as usize].push(first_lane << LISTED_LANE_BITS | (width - 1));
            let distinct = (0..lists.len()).filter(|&index| !lists[..index].contains(&lists[index]));
            distinct.for_each(|index| room[lists[index] as usize] += 1);
        }
        let per_workgroup =
            |list: usize| list.checked_sub(1).map_or(1, |class| self.all[class].per_workgroup);
        for list in 1..count {
            let filled = (entries[list].len() as u32).div_ceil(per_workgroup(list));
            entries[0].extend((0..filled).map(|workgroup| (list as u32) << LIST_SHIFT | workgroup));
            room[0] += room[list].div_ceil(per_workgroup(list));
        }

        let mut words: Vec<u32> = vec![0; count * LIST_HEAD_WORDS as usize];
        let mut uniforms: Vec<Page> = Vec::new();
        for (list, entries) in entries.iter().enumerate() {
            let (listed, first) = (entries.len() as u32, words.len() as u32);
            let [columns, rows] = fold(listed.div_ceil(per_workgroup(list)));
            let (colours, sweeps) =
                list.checked_sub(1).map_or((0, 0), |class| (self.all[class].colours, self.all[class].sweeps));
            // A joint takes two turns: one for velocities and one to project.
            let turns = if colours == 1 { 2 } else { colours };
            let others = self.of_rig.values().map(|of_rig| of_rig.0).find(|lists| lists[0] == list as u32);
            let [_, controlled, powered] = others.unwrap_or_default();
            let head: [u32; LIST_HEAD_WORDS as usize] =
                [columns, rows, 1, listed, first, per_workgroup(list), controlled, powered];
            let per_workgroup = per_workgroup(list);
            uniforms.push(Page {
                list: list as u32,
                first_entry: first,
                per_workgroup,
                turns,
                sweeps,
                ..page
            });
            words[list * head.len()..][..head.len()].copy_from_slice(&head);
            words.extend(entries);
            words.resize((first + room[list]) as usize, 0);
        }
        PageLists {
            words,
            uniforms,
            workgroups: (0..count).map(|list| room[list].div_ceil(per_workgroup(list))).collect(),
        }
    }
}

/// Takes each rig's features and its number of ragdolls, and gives the features to compile for it.
fn with_rare_merged(rigs: &[(RigFeatures, usize)]) -> Vec<RigFeatures> {
    let mut counts: BTreeMap<RigFeatures, usize> = BTreeMap::new();
    rigs.iter().for_each(|&(features, count)| *counts.entry(features).or_default() += count);
    let mut sets: Vec<RigFeatures> = counts.keys().copied().collect();
    sets.sort_by_key(|set| std::cmp::Reverse(counts[set]));
    let rare = sets.get(MAX_FEATURE_SETS - 1..).unwrap_or_default();
    let merged = rare.iter().copied().fold(RigFeatures::default(), RigFeatures::union);
    rigs.iter().map(|(features, _)| if rare.contains(features) { merged } else { *features }).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_rarest_sets_of_features_share_a_kernel_that_has_all_of_them() {
        let switches = [Switch::Loops, Switch::Friction, Switch::Drives, Switch::Shapes];
        let set = |bits: usize| {
            let chosen = (0..switches.len()).filter(|place| bits >> place & 1 != 0);
            chosen.map(|place| switches[place]).fold(RigFeatures::default(), RigFeatures::with)
        };
        let rigs: Vec<(RigFeatures, usize)> = (0..12).map(|bits| (set(bits), 100 - bits)).collect();
        let compiled = with_rare_merged(&rigs);
        assert_eq!(compiled[..7], (0..7).map(set).collect::<Vec<_>>());
        assert_eq!(compiled[7..], [set(15); 5]);
    }
}
