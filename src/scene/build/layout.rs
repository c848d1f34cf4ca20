//! Where the members of a crowd stand.

use std::collections::HashMap;

use glam::{DVec2, DVec3, I64Vec2, Vec3};

use super::emit::places_in;
use super::random::{Rng, Stream};
use crate::error::{Error, Result};
use crate::scene::schema::{CrowdTable, Layout, Place, Vector};

/// The room that a character is given, over its size.
const SPACING_MARGIN: f32 = 1.1;
/// The least spacing over a character's height: near enough to fall on each other, far enough to fall.
const MIN_SPACING: f32 = 0.45;
const DEFAULT_LAYERS: u32 = 16;
/// Members in each square of the spacing, when the scene gives no area. Random placing jams at about 0.7.
const RANDOM_DENSITY: f64 = 0.4;
const TRIES_PER_MEMBER: usize = 200;

/// Place `index` of `count`, row by row, on a square grid of unit spacing that is centred on the origin.
pub(crate) fn grid_place(index: usize, count: usize) -> DVec3 {
    let side = (count as f64).sqrt().ceil() as usize;
    DVec3::new((index % side) as f64, 0.0, (index / side) as f64)
        - DVec3::new(0.5, 0.0, 0.5) * (side - 1) as f64
}

/// The same, with the rows that are in use centred too.
fn centred_grid_place(index: usize, count: usize) -> DVec3 {
    grid_place(index, count) - 0.5 * DVec3::Z * (grid_place(0, count).z + grid_place(count - 1, count).z)
}

/// The members' places around the crowd's position. `room` is the size of the box that one needs.
pub(super) fn arrange(crowd: &CrowdTable, room: Vec3, rng: Rng) -> Result<Vec<Place>> {
    let count = crowd.count() as usize;
    let roomy = (room * SPACING_MARGIN).max(Vec3::splat(MIN_SPACING * room.y));
    let [across, deep] = crowd.spacing.map_or([roomy.x, roomy.z], |spacing| spacing.0.map(|each| each.0));
    let spacing = DVec3::new(across.into(), 0.0, deep.into());
    // Isolated ragdolls never collide, so they need no spacing.
    let spacing = if crowd.isolated && crowd.spacing.is_none() && crowd.layout.is_none() {
        DVec3::ZERO
    } else {
        spacing
    };
    let positions: Vec<DVec3> = match crowd.layout() {
        Layout::Grid => match crowd.emit.and_then(|emit| emit.0.region) {
            Some(region) => places_in(region, count, room, rng),
            None => (0..count).map(|index| centred_grid_place(index, count) * spacing).collect(),
        },
        Layout::Column => {
            let layers = crowd.layers.unwrap_or(DEFAULT_LAYERS) as usize;
            let rise = DVec3::Y * f64::from(crowd.layer_height.map_or(1.5 * room.y, |height| height.0));
            let place = |index: usize| {
                centred_grid_place(index / layers, count.div_ceil(layers)) * spacing
                    + rise * (index % layers) as f64
            };
            (0..count).map(place).collect()
        }
        Layout::Random => {
            let spacing = DVec2::new(spacing.x, spacing.z);
            let area = crowd.area.map(|area| DVec2::from(area.0.map(|side| side.0.into())));
            scatter(count, spacing, area.unwrap_or(spacing * (count as f64 / RANDOM_DENSITY).sqrt()), rng)?
        }
        Layout::Explicit => {
            let too_few = || {
                Error::input(format!("its count is {count}, and it has only {} `places`", crowd.places.len()))
            };
            return crowd.places.get(..count).map(<[Place]>::to_vec).ok_or_else(too_few);
        }
    };
    Ok(positions
        .into_iter()
        .map(|position| Place { position: Vector(position), ..Place::default() })
        .collect())
}

/// Random points in a rectangle, no two nearer than the spacing.
fn scatter(count: usize, spacing: DVec2, area: DVec2, rng: Rng) -> Result<Vec<DVec3>> {
    let keeps_apart = spacing.min_element() > 0.0;
    // In units of the spacing, by the unit square that each lies in.
    let mut squares: HashMap<I64Vec2, Vec<DVec2>> = HashMap::new();
    let mut draws: usize = 0;
    let place = |_: usize| {
        for _ in 0..TRIES_PER_MEMBER {
            draws += 2;
            let point =
                DVec2::from([draws - 2, draws - 1].map(|draw| rng.signed(Stream::Layout, draw).into()))
                    * 0.5
                    * area;
            if keeps_apart {
                let scaled = point / spacing;
                let square = scaled.floor().as_i64vec2();
                let around = (0..9).filter_map(|near| {
                    squares.get(&square.saturating_add(I64Vec2::new(near % 3 - 1, near / 3 - 1)))
                });
                if around.flatten().any(|other| other.distance(scaled) < 1.0) {
                    continue;
                }
                squares.entry(square).or_default().push(scaled);
            }
            return Ok(DVec3::new(point.x, 0.0, point.y));
        }
        let placed: usize = squares.values().map(Vec::len).sum();
        Err(Error::input(format!(
            "only {placed} of {count} fit its `area` at this `spacing`; enlarge the one or reduce the other"
        )))
    };
    (0..count).map(place).collect()
}
