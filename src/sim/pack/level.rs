//! A level as the rows that `shaders/collide/level.wgsl` reads.

use glam::{DVec3, IVec3, UVec4};

use super::Level;
use super::bvh::LEAF;
use super::triangles::UNIT;
use crate::geometry::rows::surface_row;

/// The header's rows, after which the nodes start.
pub(crate) const FIRST_NODE: u32 = 2;

impl Level {
    /// The number of rows of [`Level::rows`].
    pub(crate) fn row_count(&self) -> usize {
        FIRST_NODE as usize + self.0.bvh.nodes.len() + 3 * self.0.triangles.len() + self.0.pieces.len()
    }

    /// With positions that count from `origin`, which is in whole metres and within 2 km of all of the level.
    pub(crate) fn rows(&self, origin: DVec3) -> Vec<UVec4> {
        let level = &self.0;
        let shift = ((level.origin - origin) / UNIT).as_ivec3();
        let row = |corner: IVec3, word: u32| corner.wrapping_add(shift).as_uvec3().extend(word);
        let first_triangle = FIRST_NODE + level.bvh.nodes.len() as u32;
        let first_piece = first_triangle + 3 * level.triangles.len() as u32;
        let mut rows: Vec<UVec4> = Vec::with_capacity(self.row_count());
        rows.extend([
            row(level.bvh.grid_origin, level.bvh.shift),
            UVec4::new(first_triangle, first_piece, 0, 0),
        ]);
        rows.extend(level.bvh.nodes.iter().map(|node| {
            let word = match node.word & LEAF {
                0 => FIRST_NODE + node.word,
                _ => LEAF | (first_triangle + 3 * (node.word & !LEAF)),
            };
            (node.low | node.high << 16_u32).extend(word)
        }));
        rows.extend(level.triangles.iter().flat_map(|triangle| {
            let up = triangle.up.iter().rev().fold(0, |bits, &part| bits << 5 | part as u32 & 31);
            let extras = [u32::from(triangle.piece), triangle.backing as u32, up];
            [0, 1, 2].map(|at| row(triangle.corners[at], (triangle.folds[at] as u32) << 16 | extras[at]))
        }));
        rows.extend(level.pieces.iter().map(|piece| surface_row(piece.material, piece.filter)));
        rows
    }
}
