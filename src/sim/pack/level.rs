//! Packs a level as the rows that `shaders/collide/level.wgsl` reads.

use glam::{DVec3, IVec3, UVec4};

use super::colliders::{GeometryRows, surface_row};
use crate::error::{Error, Result};
use crate::gpu::{Buffer, Gpu};
use crate::level::{LEAF, Level, UNIT};
use crate::sim::layout::FIRST_NODE;

/// All of a world's levels as one.
pub(crate) fn joined_level(levels: &[Level]) -> Result<Option<Level>> {
    match levels {
        [] | [_] => Ok(levels.first().cloned()),
        levels => Level::new(levels.iter().flat_map(Level::pieces).cloned().collect()).map(Some),
    }
}

/// The geometry buffer's first rows, which colliders are added to.
pub(crate) fn level_rows(gpu: &Gpu, level: Option<&Level>, origin: DVec3) -> Result<GeometryRows> {
    let Some(level) = level else { return Ok(GeometryRows::default()) };
    let most = Buffer::<UVec4>::max_len(gpu);
    if row_count(level) > most {
        let (count, name) = (level.triangle_count(), &gpu.info().name);
        let fit = count as u64 * most as u64 / row_count(level) as u64;
        return Err(Error::input(format!("the level has {count} triangles, and {name} holds at most {fit}")));
    }
    Ok(GeometryRows::after(pack_level(level, origin)))
}

fn row_count(level: &Level) -> usize {
    FIRST_NODE as usize + level.built().bvh.nodes.len() + 3 * level.triangle_count() + level.pieces().len()
}

/// With positions that count from `origin`, which is in whole metres and within 2 km of all of the level.
fn pack_level(source: &Level, origin: DVec3) -> Vec<UVec4> {
    let level = source.built();
    let shift = ((level.origin - origin) / UNIT).as_ivec3();
    let row = |corner: IVec3, word: u32| corner.wrapping_add(shift).as_uvec3().extend(word);
    let first_triangle = FIRST_NODE + level.bvh.nodes.len() as u32;
    let first_piece = first_triangle + 3 * level.triangles.len() as u32;
    let mut rows: Vec<UVec4> = Vec::with_capacity(row_count(source));
    rows.extend([row(level.bvh.grid_origin, level.bvh.shift), UVec4::new(first_triangle, first_piece, 0, 0)]);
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
    rows.extend(source.pieces().iter().map(|piece| surface_row(piece.material, piece.filter)));
    rows
}
