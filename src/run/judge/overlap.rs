//! Measures how deep each of many capsules is in the ground or in another, with a uniform grid.

use glam::{DVec3, Vec3};

use crate::error::{Error, Result};
use crate::geometry::segment_distance;

/// The most bodies in a grid cell; a heap has some dozens. The search is quadratic in this.
const MAX_IN_A_CELL: usize = 1024;

pub(super) struct Capsule {
    pub(super) centre: DVec3,
    /// From the centre to the centre of one cap.
    pub(super) half_axis: Vec3,
    pub(super) radius: f32,
    /// The capsule that it is jointed to, and so may overlap.
    pub(super) parent: Option<usize>,
}

/// A capsule's cell, and its index.
type Entry = ([i64; 3], usize);

/// In metres, and 0 for a capsule that is clear of everything.
pub(super) fn depths(capsules: &[Capsule]) -> Result<Vec<f64>> {
    let in_ground =
        |capsule: &Capsule| f64::from(capsule.radius + capsule.half_axis.y.abs()) - capsule.centre.y;
    let mut depths: Vec<f64> = capsules.iter().map(|capsule| in_ground(capsule).max(0.0)).collect();
    let reaches: Vec<f32> =
        capsules.iter().map(|capsule| capsule.half_axis.length() + capsule.radius).collect();
    let entries = sorted_into_cells(capsules, 2.0 * reaches.iter().copied().fold(0.0, f32::max))?;
    visit_near_pairs(&entries, |a, b| {
        let (first, second) = (&capsules[a], &capsules[b]);
        let (apart, reach) = ((second.centre - first.centre).as_vec3(), reaches[a] + reaches[b]);
        if apart.length_squared() < reach * reach && first.parent != Some(b) && second.parent != Some(a) {
            let ends = [apart - second.half_axis, apart + second.half_axis];
            let distance = segment_distance([-first.half_axis, first.half_axis], ends);
            let depth = f64::from(first.radius + second.radius - distance);
            (depths[a], depths[b]) = (depths[a].max(depth), depths[b].max(depth));
        }
    });
    Ok(depths)
}

fn sorted_into_cells(capsules: &[Capsule], side: f32) -> Result<Vec<Entry>> {
    let cell_of = |capsule: &Capsule| (capsule.centre / f64::from(side)).floor().as_i64vec3().to_array();
    let mut entries: Vec<Entry> = capsules.iter().map(cell_of).zip(0..).collect();
    entries.sort_unstable();
    match entries.chunk_by(|a, b| a.0 == b.0).find(|cell| cell.len() > MAX_IN_A_CELL) {
        Some(cell) => Err(Error::input(format!(
            "{} bodies are in one spot, near {:.1}; the poses must be in the space of one world",
            cell.len(),
            capsules[cell[0].1].centre
        ))),
        None => Ok(entries),
    }
}

/// Visits each pair that is in one cell, or in two adjacent cells, once.
fn visit_near_pairs(entries: &[Entry], mut visit: impl FnMut(usize, usize)) {
    // A row of three cells along Z is one run of entries. These are the rows that sort at or after a cell's own.
    for [across, up] in [[0, 0], [0, 1], [1, -1], [1, 0], [1, 1]] {
        let mut start: usize = 0;
        for (place, &([x, y, z], body)) in entries.iter().enumerate() {
            let [low, high] = [z - 1, z + 1].map(|z| [x + across, y + up, z]);
            start = start.max(place + 1);
            start += entries[start..].iter().take_while(|entry| entry.0 < low).count();
            entries[start..]
                .iter()
                .take_while(|entry| entry.0 <= high)
                .for_each(|entry| visit(body, entry.1));
        }
    }
}
