//! Recognises a humanoid, and says which bone plays which part.

use glam::Vec3;

use super::limb::{ARM, LEG, Limb, angle};
use super::moments::min_by_cost;
use super::names::Kind;
use super::tree::Tree;

/// A trunk that leans more than this many degrees, from the vertical and from its legs, is an animal's.
const MAX_LEAN: f32 = 45.0;
/// A branch shorter than this fraction of the character's size is no limb.
const SHORTEST_LIMB: f32 = 0.12;
/// The most branches of one bone that are tried as limbs.
const MAX_BRANCHES: usize = 256;
/// Where the waist and the chest bend, as fractions of the way from the hips to the shoulders.
const SPINE_JOINTS: [f32; 2] = [0.27, 0.66];

/// A part of a humanoid.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Role {
    Pelvis,
    Abdomen,
    Chest,
    Head,
    UpperArm,
    Forearm,
    Hand,
    Thigh,
    Shin,
    Foot,
}

pub(crate) struct Humanoid {
    pub up: Vec3,
    pub forward: Vec3,
    pub left: Vec3,
    /// Left, then right.
    pub arms: [Limb; 2],
    pub legs: [Limb; 2],
    /// The bone of each part, with its side: 1 on the left, -1 on the right, and otherwise 0.
    pub parts: Vec<(usize, Role, i8)>,
    /// The bones between the chest and the head.
    pub neck: Vec<usize>,
}

impl Humanoid {
    /// On success the tree's root is the pelvis, and the legs hang from it.
    pub fn recognise(tree: &mut Tree, stated_forward: Option<Vec3>) -> Option<Self> {
        let stands = |limbs: &[[Limb; 2]; 2]| is_upright(tree, limbs);
        let [mut arms, mut legs] =
            limbs_by_name(tree).filter(stands).or_else(|| limbs_by_shape(tree).filter(stands))?;
        let (hips, shoulders) = (middle(tree, &legs, 0), middle(tree, &arms, 0));
        let trunk = shoulders - hips;
        let up = if angle(trunk, Vec3::Y) < MAX_LEAN.to_radians() { Vec3::Y } else { trunk.normalize() };
        let forward = facing(tree, up, &arms, &legs)?;
        let forward = forward * stated_forward.map_or(1.0, |stated| stated.dot(forward).signum());
        let left = up.cross(forward);
        for pair in [&mut arms, &mut legs] {
            if across(tree, pair).dot(left) < 0.0 {
                pair.swap(0, 1);
            }
        }

        let fork = |tree: &Tree, pair: &[Limb; 2]| {
            tree.path_to_root(pair[0].upper).find(|&bone| tree.is_ancestor(bone, pair[1].upper))
        };
        let (crotch, top) = (fork(tree, &legs)?, fork(tree, &arms)?);
        // Some tools hang the legs from the first spine bone, and the pelvis is then above that in the tree.
        let is_at_hips = |&bone: &usize| tree.nodes[bone].origin.distance(hips) < 0.4 * trunk.length();
        let higher = tree.path_to_root(crotch).skip(1).take_while(is_at_hips).last();
        let pelvis = higher.filter(|_| tree.is_ancestor(crotch, top)).unwrap_or(crotch);
        tree.reroot(pelvis);
        for leg in &legs {
            let first = tree.path_to_root(leg.upper).take_while(|&bone| bone != crotch).last()?;
            tree.nodes[first].parent = Some(pelvis);
        }
        tree.link();

        let mut parts = vec![(pelvis, Role::Pelvis, 0)];
        let level = |bone: usize| (tree.nodes[bone].origin - hips).dot(trunk) / trunk.length_squared();
        let spine: Vec<usize> = tree
            .path_to_root(top)
            .filter(|&bone| bone != pelvis && (0.0..0.92).contains(&level(bone)))
            .collect();
        let nearest = |bones: &[usize], share: f32| {
            min_by_cost(bones.iter().copied(), |bone| (level(bone) - share).abs())
        };
        if let Some(chest) = nearest(&spine, SPINE_JOINTS[1]) {
            let is_below = |&bone: &usize| tree.is_ancestor(bone, chest) && level(bone) < level(chest) - 0.15;
            let below: Vec<usize> = spine.iter().copied().filter(is_below).collect();
            parts.extend(nearest(&below, SPINE_JOINTS[0]).map(|bone| (bone, Role::Abdomen, 0)));
            parts.push((chest, Role::Chest, 0));
        }
        let head = find_head(tree, parts[parts.len() - 1].0, &arms, trunk);
        parts.extend(head.map(|bone| (bone, Role::Head, 0)));
        let is_neck = |&bone: &usize| !tree.is_ancestor(bone, top);
        let neck =
            head.iter().flat_map(|&head| tree.path_to_root(head).skip(1).take_while(is_neck)).collect();
        for (pair, roles) in [
            (arms, [Role::UpperArm, Role::Forearm, Role::Hand]),
            (legs, [Role::Thigh, Role::Shin, Role::Foot]),
        ] {
            for (limb, side) in pair.into_iter().zip([1, -1]) {
                let bones = [limb.upper, limb.lower].into_iter().chain(limb.end);
                parts.extend(bones.zip(roles).map(|(bone, role)| (bone, role, side)));
            }
        }
        Some(Self { up, forward, left, arms, legs, parts, neck })
    }

    pub fn role_of(&self, bone: usize) -> Option<(Role, i8)> {
        self.parts.iter().find(|part| part.0 == bone).map(|&(_, role, side)| (role, side))
    }
}

/// Arms, then legs.
fn limbs_by_name(tree: &Tree) -> Option<[[Limb; 2]; 2]> {
    let pair = |pattern| Some([Limb::by_name(tree, pattern, 1)?, Limb::by_name(tree, pattern, -1)?]);
    Some([pair(&ARM)?, pair(&LEG)?])
}

/// Legs are the symmetric pair of branches that reaches the ground, and arms the largest pair above them.
fn limbs_by_shape(tree: &Tree) -> Option<[[Limb; 2]; 2]> {
    let mut pairs: Vec<[usize; 2]> = Vec::new();
    let (mut is_paired, mut bulks) = (vec![false; tree.nodes.len()], vec![0.0; tree.nodes.len()]);
    let order = tree.subtree(tree.root);
    for &bone in order.iter().rev() {
        let node = &tree.nodes[bone];
        bulks[bone] =
            node.skin_moments.volume() + node.children.iter().map(|&child| bulks[child]).sum::<f32>();
    }
    for bone in order {
        // Fingers are twins too.
        is_paired[bone] |= tree.nodes[bone].parent.is_some_and(|parent| is_paired[parent]);
        if is_paired[bone] {
            continue;
        }
        let is_limb = |&&child: &&usize| {
            let node = &tree.nodes[child];
            node.reach > SHORTEST_LIMB * tree.size
                && !node.children.is_empty()
                && node.hint.kind != Kind::Dangling
        };
        let mut limbs: Vec<usize> = tree.nodes[bone].children.iter().filter(is_limb).copied().collect();
        // Among very many branches, as in fur, only the bulkiest can be limbs.
        limbs.sort_by(|&a, &b| bulks[b].total_cmp(&bulks[a]));
        limbs.drain(limbs.len().min(MAX_BRANCHES)..).for_each(|strand| is_paired[strand] = true);
        limbs.sort_unstable();
        for (index, &a) in limbs.iter().enumerate() {
            for &b in limbs[..index].iter().filter(|&&b| tree.are_twins(a, b)) {
                pairs.push([a, b]);
                (is_paired[a], is_paired[b]) = (true, true);
            }
        }
    }
    let mean = |pair: [usize; 2], of: &dyn Fn(&super::tree::Node) -> f32| {
        0.5 * (of(&tree.nodes[pair[0]]) + of(&tree.nodes[pair[1]]))
    };
    let level = |pair| mean(pair, &|node| node.origin.y);
    let bulk = |[a, b]: [usize; 2]| bulks[a] + bulks[b];
    let stands = |pair: &[usize; 2]| pair.iter().all(|&bone| tree.is_near_ground(tree.nodes[bone].lowest));
    let lowest = pairs.iter().copied().filter(stands).map(level).reduce(f32::min)?;
    let (low, high): (Vec<_>, Vec<_>) =
        pairs.into_iter().partition(|&pair| level(pair) < lowest + 0.12 * tree.height);
    let legs = min_by_cost(low.iter().copied().filter(stands), |pair| -bulk(pair))?;
    let is_more_legs = |pair: &[usize; 2]| {
        stands(pair) && !pair.iter().any(|bone| legs.contains(bone)) && bulk(*pair) > 0.3 * bulk(legs)
    };
    if low.iter().any(is_more_legs) {
        return None;
    }
    let arms = min_by_cost(high, |pair| -bulk(pair))?;
    let limbs = |pattern, [a, b]: [usize; 2]| {
        Some([Limb::by_shape(tree, pattern, a, b)?, Limb::by_shape(tree, pattern, b, a)?])
    };
    Some([limbs(&ARM, arms)?, limbs(&LEG, legs)?])
}

fn is_upright(tree: &Tree, [arms, legs]: &[[Limb; 2]; 2]) -> bool {
    let starts = [arms[0].upper, arms[1].upper, legs[0].upper, legs[1].upper];
    let nested = (0..4).any(|a| (0..4).any(|b| a != b && tree.is_ancestor(starts[a], starts[b])));
    let hips = middle(tree, legs, 0);
    let trunk = middle(tree, arms, 0) - hips;
    let lean = angle(trunk, Vec3::Y).min(angle(trunk, hips - middle(tree, legs, 2)));
    !nested && trunk.length() > 0.03 * tree.size && lean < MAX_LEAN.to_radians()
}

/// Halfway between the same joint of two limbs.
fn middle(tree: &Tree, pair: &[Limb; 2], joint: usize) -> Vec3 {
    pair[0].points(tree)[joint].midpoint(pair[1].points(tree)[joint])
}

fn across(tree: &Tree, pair: &[Limb; 2]) -> Vec3 {
    tree.nodes[pair[0].upper].origin - tree.nodes[pair[1].upper].origin
}

/// Toes and knees point forward and elbows back. Names only break a tie, as a mirrored character's are the wrong way round.
fn facing(tree: &Tree, up: Vec3, arms: &[Limb; 2], legs: &[Limb; 2]) -> Option<Vec3> {
    let (hips, shoulders) = (across(tree, legs), across(tree, arms));
    let forward = (hips + shoulders * shoulders.dot(hips).signum()).cross(up).try_normalize()?;
    let jut = |limb: &Limb| {
        let [first, joint, last] = limb.points(tree);
        (joint - first).reject_from_normalized((last - first).normalize_or_zero())
    };
    let toes = |limb: &Limb| {
        limb.end
            .map_or(Vec3::ZERO, |foot| tree.nodes[foot].subtree_moments.centre() - tree.nodes[foot].origin)
    };
    let by_shape: Vec3 =
        legs.iter().map(|leg| toes(leg) + 0.3 * jut(leg)).chain(arms.iter().map(|arm| -0.3 * jut(arm))).sum();
    let by_name = f32::from(tree.nodes[legs[0].upper].hint.side - tree.nodes[legs[1].upper].hint.side);
    let vote = by_shape.dot(forward) / tree.size + 0.005 * by_name + 0.001 * forward.z;
    Some(forward * vote.signum())
}

/// The bone named so, or else the bulkiest above the shoulders that is neither spine nor arm.
fn find_head(tree: &Tree, chest: usize, arms: &[Limb; 2], trunk: Vec3) -> Option<usize> {
    let shoulders = middle(tree, arms, 0);
    let is_free = |&bone: &usize| {
        arms.iter().all(|arm| !tree.is_ancestor(bone, arm.upper) && !tree.is_ancestor(arm.upper, bone))
    };
    let free: Vec<usize> = tree.subtree(chest).into_iter().skip(1).filter(is_free).collect();
    let is_on_top = |&bone: &usize| {
        let node = &tree.nodes[bone];
        node.hint.kind != Kind::Dangling
            && angle(node.skin_moments.centre() - shoulders, trunk) < 75f32.to_radians()
    };
    let named = free.iter().copied().find(|&bone| tree.nodes[bone].hint.kind == Kind::Head);
    named.or_else(|| {
        let bulk = |bone: usize| tree.nodes[bone].skin_moments.volume();
        let bulkiest = min_by_cost(free.iter().copied().filter(is_on_top), |bone| -bulk(bone))?;
        // An end bone may have been given the skull. The bone below it is then too short to be a neck, and has one.
        let node = &tree.nodes[bulkiest];
        let is_skull = |&bone: &usize| {
            tree.nodes[bone].parent.is_some_and(|neck| free.contains(&neck))
                && tree.nodes[bone].origin.distance(node.origin) < 0.25 * node.skin_moments.radius()
        };
        node.parent.filter(|_| node.children.is_empty()).filter(is_skull).or(Some(bulkiest))
    })
}
