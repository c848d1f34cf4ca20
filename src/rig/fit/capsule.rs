//! Fits a capsule to a part's skin.

use glam::Vec3;

use super::humanoid::{Humanoid, Role};
use super::plan::Part;
use super::spread::{Spread, quantiles};
use super::tree::Tree;
use crate::geometry::{Pose, segment_distance};

/// The share of the skin at each end of a direction that is ignored, as horns, ears and stray weights.
const TRIM: f32 = 0.015;
/// The share of the skin round the axis that lies within the radius. It gives a square its own area.
const WITHIN_RADIUS: f32 = 0.6;
/// Skin this many times longer than wide gives a better axis than its bone does.
const ELONGATED: f32 = 1.5;
/// How far a limb's cap reaches past a joint, as a share of the radius, so that a bent joint shows no notch.
const JOINT_OVERLAP: f32 = 0.4;
/// The least radius, as a share of the character's size. Thinner capsules slip through each other.
const THINNEST: f32 = 0.008;

/// A capsule in model space.
#[derive(Clone, Copy, Debug)]
pub(super) struct Capsule {
    pub ends: [Vec3; 2],
    pub radius: f32,
}

impl Capsule {
    pub fn length(&self) -> f32 {
        self.ends[0].distance(self.ends[1]) + 2.0 * self.radius
    }

    pub fn centre(&self) -> Vec3 {
        self.ends[0].midpoint(self.ends[1])
    }

    /// How far a point is outside the surface; negative inside.
    pub fn distance(&self, point: Vec3) -> f32 {
        let (axis, offset) = (self.ends[1] - self.ends[0], point - self.ends[0]);
        let along = (offset.dot(axis) / axis.length_squared().max(f32::MIN_POSITIVE)).clamp(0.0, 1.0);
        offset.distance(axis * along) - self.radius
    }

    /// The clearance between two capsules; negative if they overlap.
    pub fn gap(&self, other: &Self) -> f32 {
        segment_distance(self.ends, other.ends) - self.radius - other.radius
    }
}

/// `has_skin` is false when the parts' skin only stands in for a missing mesh.
pub(super) fn fit(tree: &Tree, humanoid: Option<&Humanoid>, part: &Part, has_skin: bool) -> Capsule {
    let from_table =
        humanoid.filter(|_| !has_skin).and_then(|humanoid| from_proportions(tree, humanoid, part));
    let mut capsule = from_table.unwrap_or_else(|| {
        if part.skin.is_empty() {
            along_bone(part.origin, part.span, 0.15 * part.span.length())
        } else {
            round_skin(part, axes(tree, humanoid, part))
        }
    });
    capsule.radius = capsule.radius.max(THINNEST * tree.size);
    // A character stood on the ground must not start inside it.
    for end in capsule.ends.iter_mut().filter(|_| has_skin && !part.skin.is_empty()) {
        end.y = end.y.max(tree.floor + capsule.radius);
    }
    capsule
}

/// The directions that the capsule may lie along. The first runs along the part.
fn axes(tree: &Tree, humanoid: Option<&Humanoid>, part: &Part) -> [Vec3; 3] {
    let spread = Spread::of(part.skin.iter().copied());
    let [length, width, _] = spread.deviations();
    let bone = part.span.normalize_or(Vec3::Y);
    let long = spread.long_axis() * spread.long_axis().dot(bone).signum();
    let along = if length > ELONGATED * width { long } else { bone };
    let (x, y) = match (humanoid, part.role) {
        (Some(body), Some(Role::Pelvis | Role::Abdomen | Role::Chest | Role::Head)) => (body.up, body.left),
        (Some(body), Some(Role::Foot)) if along.dot(body.up).abs() < 0.8 => {
            (along.reject_from_normalized(body.up), body.up)
        }
        _ if along.y.abs() < 0.8 => (along, Vec3::Y),
        (Some(body), _) => (along, body.forward),
        (None, _) => (along, tree.nodes[tree.root].branch.long_axis()),
    };
    let rotation = Pose::from_axes(Vec3::ZERO, x, y).rotation;
    Vec3::AXES.map(|axis| rotation * axis)
}

fn round_skin(part: &Part, axes: [Vec3; 3]) -> Capsule {
    let skin = part.skin.iter().map(|&(point, area)| (point - part.origin, area));
    let bounds = axes
        .map(|axis| quantiles(skin.clone().map(|(point, area)| (point.dot(axis), area)), [TRIM, 1.0 - TRIM]));
    let half = bounds.map(|[low, high]| 0.5 * (high - low));
    let centre: Vec3 = (0..3).map(|at| axes[at] * (bounds[at][0] + half[at])).sum();
    let wider = if half[2] > 1.02 * half[1] { 2 } else { 1 };
    let longest = if half[wider] > 1.1 * half[0] { wider } else { 0 };
    let axis = axes[longest];

    let radius = if longest != 0 && !part.is_tip {
        // A slice of a trunk keeps the trunk's depth however thin it is, as its neighbours hide the bulge.
        let depth = half[3 - longest];
        depth.max(0.5 * (depth + half[0]))
    } else {
        // The middle counts most, since the ends close in.
        let distances = skin.map(|(point, area)| {
            let along = (point - centre).dot(axis);
            let middling = (1.0 - (along / half[longest].max(f32::MIN_POSITIVE)).powi(2)).max(0.0).powi(2);
            ((point - centre).distance(axis * along), area * middling)
        });
        quantiles(distances, [WITHIN_RADIUS])[0]
    };
    let core = (half[longest] - radius).max(0.0);
    let overlap =
        if longest == 0 && part.role != Some(Role::Foot) { (JOINT_OVERLAP * radius).min(core) } else { 0.0 };
    let back = core + if part.parent.is_some() && part.role != Some(Role::Head) { overlap } else { 0.0 };
    let ahead = core + if part.is_tip { 0.0 } else { overlap };
    Capsule { ends: [-back, ahead].map(|along| part.origin + centre + axis * along), radius }
}

/// A capsule that just spans a bone.
fn along_bone(origin: Vec3, span: Vec3, radius: f32) -> Capsule {
    let inset = span.clamp_length_max(2.0 * radius) * 0.5 * (1.0 - JOINT_OVERLAP);
    Capsule { ends: [origin + inset, origin + span - inset], radius }
}

/// The capsule of an average person's part, for a humanoid with no mesh.
fn from_proportions(tree: &Tree, humanoid: &Humanoid, part: &Part) -> Option<Capsule> {
    // A person's shoulders are three quarters of their height above their ankles.
    let [shoulder, _, _] = humanoid.arms[0].points(tree);
    let [hip, knee, ankle] = humanoid.legs[0].points(tree);
    let height = ((shoulder - hip).dot(humanoid.up).abs() + hip.distance(knee) + knee.distance(ankle)) / 0.76;
    let [up, forward, left] = [humanoid.up, humanoid.forward, humanoid.left].map(|axis| axis * height);
    let limb = |radius: f32| along_bone(part.origin, part.span, radius * height);
    let about = |centre: Vec3, half: Vec3, radius: f32| Capsule {
        ends: [centre - half, centre + half],
        radius: radius * height,
    };
    let rise = humanoid.up * part.span.dot(humanoid.up).max(0.0);
    Some(match part.role? {
        Role::Pelvis => about(part.origin + 0.2 * rise, 0.034 * left, 0.062),
        Role::Abdomen => about(part.origin + 0.5 * rise, 0.028 * left, 0.058),
        Role::Chest => about(
            part.origin + 0.5 * humanoid.up * (shoulder - part.origin).dot(humanoid.up),
            0.036 * left,
            0.068,
        ),
        Role::Head => about(part.origin + 0.035 * up, 0.025 * up, 0.052),
        Role::UpperArm => limb(0.026),
        Role::Forearm => limb(0.022),
        Role::Hand => along_bone(part.origin, part.span.normalize_or_zero() * 0.09 * height, 0.019 * height),
        Role::Thigh => limb(0.041),
        Role::Shin => limb(0.029),
        Role::Foot => about(part.origin + 0.035 * forward - 0.022 * up, 0.045 * forward, 0.022),
    })
}
