//! Places the members of a crowd that is emitted into a region.

use glam::{DVec3, Vec3};

use super::random::{Rng, Stream};
use crate::scene::schema::RegionTable;
use crate::sim::Region;

/// A member is kept clear of this many before it. Older ones have had time to leave.
const RECENT_MEMBERS: usize = 16;
const TRIES_PER_MEMBER: usize = 16;

/// Random points in a region. Where there is space, a box of size `room` around each is clear of the most recent ones.
pub(super) fn places_in(RegionTable(region): RegionTable, count: usize, room: Vec3, rng: Rng) -> Vec<DVec3> {
    let draw = |number: usize| {
        let shares = [0, 1, 2].map(|axis| f64::from(rng.uniform(Stream::Layout, 3 * number + axis)));
        match region {
            Region::Box(low, high) => low + (high - low) * DVec3::from(shares),
            Region::Ball(centre, radius) => {
                let (height, (sine, cosine)) =
                    (2.0 * shares[0] - 1.0, (std::f64::consts::TAU * shares[1]).sin_cos());
                let across = (1.0 - height * height).sqrt();
                centre
                    + DVec3::new(across * cosine, height, across * sine)
                        * f64::from(radius)
                        * shares[2].cbrt()
            }
        }
    };
    let mut places: Vec<DVec3> = Vec::with_capacity(count);
    for member in 0..count {
        let recent = &places[member.saturating_sub(RECENT_MEMBERS)..];
        let clearance = |point: &DVec3| {
            recent
                .iter()
                .map(|other| ((*point - *other).abs() / room.as_dvec3()).max_element())
                .fold(1.0, f64::min)
        };
        let tries = (0..TRIES_PER_MEMBER).map(|attempt| draw(member * TRIES_PER_MEMBER + attempt));
        places.extend(tries.max_by(|a, b| clearance(a).total_cmp(&clearance(b))));
    }
    places
}
