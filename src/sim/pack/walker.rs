//! Packs what an agent needs to know of its rig, and the world's routes, for `shaders/sim/agents/walker.wgsl`.

use glam::{DVec3, Vec2, Vec3, Vec3Swizzles};

use super::gaits::GaitPacker;
use super::limbs::LimbPacker;
use super::rigs::PlacedRig;
use crate::error::Result;
use crate::geometry::Pose;
use crate::rig::{Limb, Rig, Segment, Segments};
use crate::sim::layout::{self, HUMAN_SIZE, MAX_LEGS, NONE, Row, Walker, to_fixed_inside};

/// A character whose lowest point or whose root is within this fraction of its height of the origin was made to stand there.
const NEAR_ORIGIN: f32 = 0.1;
/// The tallest step is at most these fractions of its height and of its hips'.
const STEP_SHARES: [f32; 2] = [0.25, 0.7];
/// An agent is this much wider than its trunk and shoulders.
const ELBOW_ROOM: f32 = 1.05;
/// In m/s, for a person with no clips that say otherwise.
const USUAL_SPEEDS: [f32; 2] = [1.34, 3.5];
/// An elbow is at least this fraction of the rig's size to one side.
const ARM_OFFSET: f32 = 0.03;
const POSES_OF_A_GAIT: usize = 8;

/// A rig as an agent, at scale 1.
#[derive(Clone, Copy)]
pub(crate) struct Stature {
    base: Vec3,
    pub(crate) height: f32,
    pub(crate) radius: f32,
    pub(crate) step_height: f32,
}

impl Stature {
    pub(crate) fn of(rig: &Rig) -> Self {
        let segments = Segments::of(rig);
        let flesh = || (0..rig.bodies.len()).filter(|&body| segments.kinds[body] != Segment::Accessory);
        let bounds = |body: usize| rig.bodies[body].bounds_at(rig.bodies[body].rest);
        let low = flesh().map(|body| bounds(body)[0].y).fold(f32::MAX, f32::min);
        let high = flesh().map(|body| bounds(body)[1].y).fold(f32::MIN, f32::max);
        let near = NEAR_ORIGIN * (high - low);
        let root = rig.bodies[0].rest.position.with_y(0.0);
        let is_off_origin = root.length() > rig.size();
        let base =
            if is_off_origin { root } else { Vec3::ZERO }.with_y(if low.abs() < near { 0.0 } else { low });
        let reach = |body: usize| match segments.kinds[body] {
            Segment::Limb if segments.limbs[body] == body => {
                (rig.bodies[body].rest.position - base).xz().length() + rig.bodies[body].capsule_size().1
            }
            Segment::Limb => 0.0,
            _ => bounds(body)
                .map(|corner| (corner - base).xz().abs().max_element())
                .into_iter()
                .fold(0.0, f32::max),
        };
        let hips = if segments.leg_share > 0.0 { STEP_SHARES[1] * segments.leg_share } else { 1.0 };
        Self {
            base,
            height: high - base.y,
            radius: ELBOW_ROOM * flesh().map(reach).fold(0.0, f32::max),
            step_height: (high - base.y) * hips.min(STEP_SHARES[0]),
        }
    }
}

/// Returns the row of the first route's entry.
pub(super) fn pack_routes(routes: &[Vec<DVec3>], origin: DVec3, rows: &mut Vec<Row>) -> Result<u32> {
    let table = rows.len();
    rows.resize(table + routes.len(), Row::default());
    for (number, route) in routes.iter().enumerate() {
        rows[table + number] = [rows.len() as u32, route.len() as u32, 0, 0];
        for &point in route {
            rows.push(to_fixed_inside(origin, point)?.as_uvec3().extend(0).into());
        }
    }
    Ok(table as u32)
}

/// Returns its row, and the bodies that start its legs.
pub(super) fn pack_walker(placed: &PlacedRig, routes: u32, rows: &mut Vec<Row>) -> (u32, Vec<usize>) {
    let (rig, animation) = (&placed.rig, &placed.clips.animation);
    let Stature { base, height, radius, step_height } = Stature::of(rig);
    let forward = animation.forward();
    let all = Segments::of(rig).bending_limbs(rig);
    let legs: Vec<Limb> = all.iter().copied().filter(|limb| limb.is_leg).take(MAX_LEGS as usize).collect();
    let arms = all.iter().copied().filter(|limb| !limb.is_leg);

    let gaits = GaitPacker::new(placed, forward, height);
    let motions: Vec<layout::ClipMotion> =
        (0..=animation.character.clips.len()).map(|number| gaits.pack(number, &legs, rows)).collect();
    let poses_of = |clip: usize| {
        let time = move |pose: usize| animation.duration(clip) * pose as f32 / POSES_OF_A_GAIT as f32;
        (0..POSES_OF_A_GAIT).map(move |pose| animation.pose(clip, time(pose)))
    };
    let poses: Vec<Vec<Pose>> =
        gaits.usual.into_iter().flatten().flat_map(poses_of).chain([rig.rest_pose()]).collect();
    let packer = LimbPacker { placed, base, forward, poses: &poses };
    let limbs: Vec<layout::Limb> =
        legs.iter().copied().chain(arms).map(|limb| packer.pack(limb, rows)).collect();

    let speed = |gait: usize| {
        gaits.usual[gait + 1]
            .map_or(USUAL_SPEEDS[gait] * (height / HUMAN_SIZE).sqrt(), |clip| gaits.stride_speed(clip))
    };
    let aheads = || limbs[..legs.len()].iter().map(|leg| (leg.home - base.xz()).dot(forward.xz()));
    let wheelbase = Vec2::new(aheads().fold(0.0, f32::min), aheads().fold(0.0, f32::max));
    let lent = |clip: usize| animation.first_lent.map_or(NONE, |first| (first + clip) as u32);
    let left = Vec3::Y.cross(forward);
    let arms = [left, -left].map(|outward| outermost_arm(rig, &limbs, outward));
    let shoulder = arms.into_iter().flatten().next().map(|arm| limbs[arm].upper as usize);
    let chest = rig.joints.iter().find(|joint| Some(joint.child) == shoulder).map_or(0, |joint| joint.parent);
    let walker = Walker {
        base,
        radius,
        forward: forward.xz(),
        height,
        step_height,
        first_limb: append(rows, &limbs),
        limb_count: limbs.len() as u32,
        first_motion: append(rows, &motions),
        routes,
        get_up: [lent(0), lent(1)],
        walking_speed: speed(0),
        running_speed: speed(1),
        wheelbase: if legs.len() > 2 { wheelbase } else { Vec2::ZERO },
        arms: arms.map(|arm| arm.map_or(NONE, |arm| arm as u32)),
        chest: chest as u32,
        first_pose: if legs.len() == 2 { lent(2) } else { NONE },
        _padding: [0; 2],
    };
    (append(rows, &[walker]), legs.iter().map(|leg| leg.upper).collect())
}

/// Its index among the limbs. A tail is at no side.
fn outermost_arm(rig: &Rig, limbs: &[layout::Limb], outward: Vec3) -> Option<usize> {
    let aside = |&limb: &usize| {
        (rig.bodies[limbs[limb].lower as usize].rest.position - rig.bodies[0].rest.position).dot(outward)
    };
    let arms =
        (0..limbs.len()).filter(|limb| limbs[*limb].is_leg == 0 && aside(limb) > ARM_OFFSET * rig.size());
    arms.max_by(|a, b| aside(a).total_cmp(&aside(b)))
}

fn append<T: bytemuck::Pod>(rows: &mut Vec<Row>, items: &[T]) -> u32 {
    let first = rows.len() as u32;
    rows.extend_from_slice(bytemuck::cast_slice(items));
    first
}
