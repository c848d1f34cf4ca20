//! What a level means for framing: the part of it that belongs in the picture, and what it hides.

use glam::{BVec3, DVec3, Vec3};

use crate::error::Result;
use crate::level::{Level, LevelPiece};
use crate::sim::World;

/// A level, or a piece near the crowd, is shown whole if it is at most this many times the crowd's size, or this
/// many ragdoll sizes.
const WHOLE_BY_CROWD: f64 = 3.0;
const WHOLE_BY_RAGDOLL: f64 = 10.0;
/// Ragdoll sizes round the crowd in which a piece is near.
const SURROUNDINGS: f64 = 0.75;
/// In ragdoll sizes. A piece that is no higher is a floor, of which only the part under the crowd matters.
const FLOOR_THICKNESS: f64 = 0.3;
/// The surface under the crowd is found at this many places along each side.
const HEIGHT_SAMPLES: u32 = 5;
/// The most ragdolls whose view is checked.
const SAMPLED_RAGDOLLS: usize = 24;

/// The corners of the box between two corners.
pub(super) fn corners([low, high]: [DVec3; 2]) -> [DVec3; 8] {
    std::array::from_fn(|corner| {
        DVec3::select(BVec3::from([1, 2, 4].map(|bit| corner & bit != 0)), high, low)
    })
}

/// Points that are to be in a picture of a crowd that fills this box.
pub(super) fn landmarks(level: &Level, [low, high]: [DVec3; 2], ragdoll_size: f64) -> Vec<DVec3> {
    let largest = (WHOLE_BY_CROWD * (high - low).max_element()).max(WHOLE_BY_RAGDOLL * ragdoll_size);
    let margin = SURROUNDINGS * ragdoll_size;
    // A crowd may be falling toward what is under it.
    let is_shown = |[least, most]: [DVec3; 2]| {
        (most - least).max_element() <= largest
            && least.cmple(high + margin).all()
            && most.cmpge(low - margin - DVec3::Y * largest).all()
    };
    let is_floor = |[least, most]: [DVec3; 2]| most.y - least.y < FLOOR_THICKNESS * ragdoll_size;
    let is_all_shown = is_shown(level.bounds());
    let pieces = level.pieces().iter().filter(|piece| {
        let bounds = bounds_of(piece);
        !is_floor(bounds) && (is_all_shown || is_shown(bounds))
    });
    let height_sample = |index: u32| {
        let share = DVec3::new((index % HEIGHT_SAMPLES).into(), 0.0, (index / HEIGHT_SAMPLES).into())
            / f64::from(HEIGHT_SAMPLES - 1);
        let above = (low + (high - low) * share).with_y(high.y);
        level.cast_ray(above, Vec3::NEG_Y, high.y - low.y + largest).map(|hit| hit.point)
    };
    pieces.flat_map(points_of).chain((0..HEIGHT_SAMPLES * HEIGHT_SAMPLES).filter_map(height_sample)).collect()
}

fn points_of(piece: &LevelPiece) -> impl Iterator<Item = DVec3> {
    let transform = piece.transform();
    piece.vertices().iter().map(move |vertex| transform.transform_point3(vertex.as_dvec3()))
}

fn bounds_of(piece: &LevelPiece) -> [DVec3; 2] {
    points_of(piece).fold([DVec3::MAX, DVec3::MIN], |[low, high], point| [low.min(point), high.max(point)])
}

/// The places of some ragdolls, taken evenly from all that are in the world.
pub(super) fn sample_places(world: &World) -> Result<Vec<DVec3>> {
    let count = world.ragdoll_count();
    let places = (0..count)
        .step_by(count.div_ceil(SAMPLED_RAGDOLLS).max(1))
        .map(|index| world.gpu_state().place_of(index));
    places.filter_map(Result::transpose).collect()
}

/// How many of them can be seen from an eye.
pub(super) fn count_seen(level: &Level, sample_places: &[DVec3], eye: DVec3) -> usize {
    let is_seen =
        |&&place: &&DVec3| level.cast_ray(place, (eye - place).as_vec3(), eye.distance(place)).is_none();
    sample_places.iter().filter(is_seen).count()
}
