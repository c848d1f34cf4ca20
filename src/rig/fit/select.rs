//! Chooses the bones that get a body, by merging the smallest into its neighbour until all are large enough.

use super::humanoid::{Humanoid, Role};
use super::limb::angle;
use super::names::Kind;
use super::spread::{Spread, cheapest};
use super::tree::Tree;
use crate::rig::MAX_PARTS;

/// The bulk that a body needs at a volume threshold of 1, as a share of the character's.
const MAJOR_BULK: f32 = 0.16;
/// A leg's joints matter more than its bulk says, and those of a twig such as an ear or a toe less.
const LEG_WORTH: f32 = 1.5;
const TWIG_WORTH: f32 = 0.5;
/// From this threshold up, a humanoid's neck, collarbones, toes and spare spine bones are merged whatever their size.
const HUMANOID_PLAN_FROM: f32 = 0.25;
/// The most bodies of a humanoid on that plan, with its tail and wings.
const MOST_HUMANOID_BODIES: usize = 22;
/// A bone that turns less than this many degrees from its parent continues it.
const STRAIGHT: f32 = 35.0;

#[derive(Clone, Copy, PartialEq)]
enum Verdict {
    Body,
    IfLarge,
    Merged,
}

/// Whether each bone gets a body. `wishes` are the user's, and have the last word.
pub(super) fn choose(
    tree: &Tree,
    humanoid: Option<&Humanoid>,
    threshold: f32,
    wishes: &[Option<bool>],
) -> Vec<bool> {
    let verdict = |bone: usize| match wishes[bone] {
        Some(true) => Verdict::Body,
        Some(false) => Verdict::Merged,
        None => judge(tree, humanoid, threshold, bone),
    };
    let verdicts: Vec<Verdict> = (0..wishes.len()).map(verdict).collect();
    let mut chosen: Vec<bool> = verdicts.iter().map(|&verdict| verdict != Verdict::Merged).collect();
    let on_plan = humanoid.is_some() && threshold >= HUMANOID_PLAN_FROM;
    let asked_for = wishes.iter().filter(|&&wish| wish == Some(true)).count();
    let most = if on_plan { (MOST_HUMANOID_BODIES + asked_for).min(MAX_PARTS) } else { MAX_PARTS };
    let order = tree.branch(tree.root);
    let worth: Vec<f32> = (0..chosen.len()).map(|bone| worth(tree, bone)).collect();
    // A snake is long for its volume, and by length alone would get too few joints. For a person this is the height.
    let volume: f32 = tree.nodes.iter().map(|node| node.flesh.volume()).sum();
    let least = threshold * MAJOR_BULK * (tree.size * 4.0 * volume.cbrt()).sqrt();
    let is_optional = |bone: usize| verdicts[bone] == Verdict::IfLarge;
    loop {
        let groups = Groups::new(tree, &order, &chosen);
        let bodies = (0..chosen.len()).filter(|&bone| chosen[bone]);
        let can_go = |&bone: &usize| is_optional(bone) || groups.only_child(bone).is_some_and(is_optional);
        let Some(smallest) = cheapest(bodies.clone().filter(can_go), |bone| worth[bone] * groups.bulk(bone))
        else {
            break;
        };
        if worth[smallest] * groups.bulk(smallest) >= least && bodies.count() <= most {
            break;
        }
        let child = groups.only_child(smallest).filter(|&child| is_optional(child));
        let absorbed = child.filter(|&child| !is_optional(smallest) || groups.would_absorb(smallest, child));
        chosen[absorbed.unwrap_or(smallest)] = false;
    }
    // Two limbs on either side of the threshold would otherwise get different joints.
    let mut spare = most.saturating_sub(chosen.iter().filter(|&&chosen| chosen).count());
    for (bone, twin) in twin_bones(tree) {
        if spare > 0 && chosen[twin] && !chosen[bone] && is_optional(bone) {
            (chosen[bone], spare) = (true, spare - 1);
        }
    }
    chosen
}

/// The matching bones of limbs that are built alike, both ways round.
fn twin_bones(tree: &Tree) -> Vec<(usize, usize)> {
    let mut pairs = Vec::new();
    for siblings in tree.nodes.iter().map(|node| &node.children) {
        for &start in siblings {
            let own = tree.branch(start);
            let twins =
                siblings.iter().copied().filter(|&other| other != start && tree.are_twins(start, other));
            let alike = twins.filter(|&other| tree.branch(other).len() == own.len());
            if let Some(twin) =
                cheapest(alike, |other| (tree.nodes[other].reach - tree.nodes[start].reach).abs())
            {
                pairs.extend(own.into_iter().zip(tree.branch(twin)).filter(|&(a, b)| tree.are_alike(a, b)));
            }
        }
    }
    pairs
}

fn judge(tree: &Tree, humanoid: Option<&Humanoid>, threshold: f32, bone: usize) -> Verdict {
    let node = &tree.nodes[bone];
    if let Some((role, _)) = humanoid.and_then(|humanoid| humanoid.role_of(bone)) {
        let kept_up_to = match role {
            Role::Hand => 0.7,
            Role::Abdomen => 0.8,
            Role::Foot => 0.9,
            _ => 1.0,
        };
        return if threshold <= kept_up_to { Verdict::Body } else { Verdict::Merged };
    }
    if bone == tree.root {
        return Verdict::Body;
    }
    if threshold == 0.0 && node.weighted {
        return Verdict::IfLarge;
    }
    let is_helper = matches!(node.hint.kind, Kind::Twist | Kind::Dangling)
        || (node.hint.kind == Kind::Detail && node.reach < 0.15 * tree.size);
    if !node.is_fleshed() || is_helper {
        return Verdict::Merged;
    }
    match humanoid {
        Some(humanoid) if threshold >= HUMANOID_PLAN_FROM => {
            let leads_to_part = humanoid.parts.iter().any(|part| tree.carries(bone, part.0));
            let host = tree.lineage(bone).find_map(|above| humanoid.role_of(above));
            let on_trunk = host.is_some_and(|(role, _)| role <= Role::Chest);
            let sticks_out = tree
                .lineage(bone)
                .take_while(|&above| humanoid.parts.iter().all(|part| !tree.carries(above, part.0)))
                .any(|above| tree.nodes[above].reach > 0.2 * tree.size);
            if on_trunk && !leads_to_part && sticks_out { Verdict::IfLarge } else { Verdict::Merged }
        }
        // A foot that hangs from the root would stay behind when its leg moved, unless it had a body.
        None if is_loose_foot(tree, bone) => Verdict::Body,
        _ => Verdict::IfLarge,
    }
}

fn worth(tree: &Tree, bone: usize) -> f32 {
    let starts_twig = |above: usize| {
        let node = &tree.nodes[above];
        let is_dwarfed = |&sibling: &usize| tree.nodes[sibling].branch.area() > 2.0 * node.branch.area();
        node.reach < 0.12 * tree.size
            && node.branch.area() < 0.03 * tree.nodes[tree.root].branch.area()
            && node.parent.is_some_and(|parent| tree.nodes[parent].children.iter().any(is_dwarfed))
    };
    if tree.lineage(bone).any(starts_twig) {
        TWIG_WORTH
    } else if tree.lineage(bone).any(|above| tree.starts_leg(above)) {
        LEG_WORTH
    } else {
        1.0
    }
}

fn is_loose_foot(tree: &Tree, bone: usize) -> bool {
    let node = &tree.nodes[bone];
    node.adopted
        && tree.is_near_ground(node.lowest)
        && node.reach < 0.15 * tree.size
        && node.parent.is_some_and(|leg| tree.nodes[leg].children.len() == 1)
}

/// Each chosen bone together with the merged bones that it carries.
struct Groups<'a> {
    tree: &'a Tree,
    flesh: Vec<Spread>,
    length: Vec<f32>,
    parent: Vec<Option<usize>>,
    children: Vec<Vec<usize>>,
}

impl<'a> Groups<'a> {
    fn new(tree: &'a Tree, order: &[usize], chosen: &[bool]) -> Self {
        let count = chosen.len();
        let (mut flesh, mut length) = (vec![Spread::EMPTY; count], vec![0.0f32; count]);
        let (mut parent, mut children) = (vec![None; count], vec![Vec::new(); count]);
        let mut group_of: Vec<usize> = (0..count).collect();
        for &bone in order {
            let node = &tree.nodes[bone];
            match node.parent.map(|above| group_of[above]) {
                Some(above) if chosen[bone] => {
                    parent[bone] = Some(above);
                    children[above].push(bone);
                    length[above] = length[above].max(node.origin.distance(tree.nodes[above].origin));
                }
                Some(above) => group_of[bone] = above,
                None => {}
            }
            flesh[group_of[bone]] = flesh[group_of[bone]] + node.flesh;
        }
        for &bone in order.iter().filter(|&&bone| children[bone].len() != 1) {
            // Along an even rod, the length is √12 standard deviations.
            length[bone] = if chosen[bone] { 12f32.sqrt() * flesh[bone].deviations()[0] } else { 0.0 };
        }
        Self { tree, flesh, length, parent, children }
    }

    /// Mostly a group's length, and partly the side of its volume: a spider's leg counts, and a whisker does not.
    fn bulk(&self, bone: usize) -> f32 {
        self.length[bone].powf(0.75) * self.flesh[bone].volume().cbrt().powf(0.25)
    }

    fn only_child(&self, bone: usize) -> Option<usize> {
        (self.children[bone].len() == 1).then(|| self.children[bone][0])
    }

    /// Whether a small group does better to take in its child than to join its parent.
    fn would_absorb(&self, bone: usize, child: usize) -> bool {
        let [from, to] = [bone, child].map(|at| self.tree.nodes[at].origin);
        let continues = angle(to - from, self.flesh[child].centre() - to) < STRAIGHT.to_radians();
        let is_lesser =
            |parent: usize| self.bulk(child) < self.bulk(parent) || self.only_child(parent).is_none();
        continues && self.parent[bone].is_some_and(is_lesser)
    }
}
