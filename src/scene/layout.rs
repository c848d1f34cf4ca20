//! Where the members of a crowd stand.

use glam::DVec3;

/// Place `index` of `count`, row by row, on a square grid of unit spacing that is centred on the origin.
pub(super) fn grid_place(index: usize, count: usize) -> DVec3 {
    let side = (count as f64).sqrt().ceil() as usize;
    DVec3::new((index % side) as f64, 0.0, (index / side) as f64)
        - DVec3::new(0.5, 0.0, 0.5) * (side - 1) as f64
}
