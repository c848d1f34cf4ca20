//! Puts the triangles of all pieces into one fixed-point frame.

use glam::{DVec3, IVec3};

use super::piece::{Backing, LevelPiece};
use crate::error::{Error, Result, check_range};

/// Metres in one unit of a corner: the same as for a body's position, so offsets between the two are exact.
pub(crate) const UNIT: f64 = 1.0 / (1 << 20) as f64;
/// 640 MiB on the GPU.
pub(super) const MAX_TRIANGLES: usize = 1 << 23;
/// A triangle has 16 bits for its piece.
const MAX_PIECES: usize = 1 << 16;
/// Metres, within the span of the fixed point.
const WIDEST: f64 = 4000.0;
/// Metres. Longer edges are halved, so that f32 finds any point of a triangle to within 0.01 mm.
const LONGEST_EDGE: f64 = 64.0;
/// Metres, and a share of its length: a narrower triangle has no normal that f32 can find, and nothing falls
/// through the crack that it leaves.
const NARROWEST: f64 = 1e-5;

#[derive(Clone, Copy)]
pub(crate) struct Triangle {
    pub(crate) corners: [IVec3; 3],
    /// For the edge from each corner to the next, how its neighbour is folded: see `edges::join`.
    pub(crate) folds: [i16; 3],
    pub(crate) piece: u16,
    pub(crate) backing: Backing,
    /// The Y axis of its piece, in five bits each. The earth under a heightfield is in columns along it.
    pub(crate) up: [i8; 3],
}

impl Triangle {
    /// In metres from the level's origin.
    pub(super) fn points(&self) -> [DVec3; 3] {
        self.corners.map(|corner| corner.as_dvec3() * UNIT)
    }

    pub(super) fn normal(&self) -> DVec3 {
        let [a, b, c] = self.points();
        (b - a).cross(c - a).normalize()
    }

    fn has_area(&self) -> bool {
        let [a, b, c] = self.points();
        let length = a.distance(b).max(b.distance(c)).max(c.distance(a));
        (b - a).cross(c - a).length() > NARROWEST * length * length.max(1.0)
    }
}

/// The origin, and the distinct triangles that have an area.
pub(super) fn place(pieces: &[LevelPiece]) -> Result<(DVec3, Vec<Triangle>)> {
    check_range("the number of pieces in a level", pieces.len(), 1..=MAX_PIECES)?;
    let in_piece = |index: usize| move |error: Error| error.at(format!("level piece {index}"));
    (0..).zip(pieces).try_for_each(|(index, piece)| piece.validate().map_err(in_piece(index)))?;
    let origin = centre(pieces)?;
    let mut triangles: Vec<Triangle> = Vec::new();
    for (index, piece) in pieces.iter().enumerate() {
        add_piece(&mut triangles, piece, index as u16, origin).map_err(in_piece(index))?;
    }
    // Of two that coincide, the first is kept, unless they differ in what they stop or from which side.
    triangles.sort_by_cached_key(|triangle| identity(triangle, pieces));
    triangles.dedup_by_key(|triangle| identity(triangle, pieces));
    Ok((origin, triangles))
}

fn identity(triangle: &Triangle, pieces: &[LevelPiece]) -> ([[i32; 3]; 3], Backing, [u32; 2]) {
    let mut corners = triangle.corners.map(|corner| corner.to_array());
    let lowest = (0..3).min_by_key(|&corner| corners[corner]).unwrap_or(0);
    corners.rotate_left(lowest);
    if triangle.backing == Backing::Open {
        corners.sort_unstable();
    }
    let filter = pieces[usize::from(triangle.piece)].filter;
    (corners, triangle.backing, [filter.layer, filter.mask])
}

fn centre(pieces: &[LevelPiece]) -> Result<DVec3> {
    let (mut low, mut high) = (DVec3::INFINITY, DVec3::NEG_INFINITY);
    for piece in pieces {
        let transform = piece.transform();
        for &corner in piece.triangles().as_flattened() {
            let point = transform.transform_point3(piece.vertices()[corner as usize].as_dvec3());
            (low, high) = (low.min(point), high.max(point));
        }
    }
    let width = (high - low).max_element();
    if width > WIDEST {
        return Err(Error::input(format!(
            "the level is {width:.0} m across, and the limit is {WIDEST} m; if it is not in metres, give it a scale"
        )));
    }
    Ok(low.midpoint(high).round())
}

fn add_piece(triangles: &mut Vec<Triangle>, piece: &LevelPiece, index: u16, origin: DVec3) -> Result<()> {
    let transform = piece.transform();
    let is_mirrored = transform.matrix3.determinant() < 0.0;
    let fixed = |corner: u32| {
        let point = transform.transform_point3(piece.vertices()[corner as usize].as_dvec3());
        ((point - origin) / UNIT).round().as_ivec3()
    };
    let up = (transform.matrix3.y_axis.normalize() * 15.0).round().to_array().map(|part| part as i8);
    let before = triangles.len();
    let mut waiting: Vec<[IVec3; 3]> = Vec::new();
    for &[a, b, c] in piece.triangles() {
        waiting.push(if is_mirrored { [a, c, b] } else { [a, b, c] }.map(fixed));
        while let Some(corners) = waiting.pop() {
            let triangle = Triangle { corners, folds: [0; 3], piece: index, backing: piece.backing, up };
            match halves(corners) {
                _ if !triangle.has_area() => {}
                Some(halves) => waiting.extend(halves),
                None => triangles.push(triangle),
            }
        }
        if triangles.len() > MAX_TRIANGLES {
            return Err(Error::input(format!("brings the level to over {MAX_TRIANGLES} triangles")));
        }
    }
    if triangles.len() == before { Err(Error::input("none of its triangles has an area")) } else { Ok(()) }
}

/// Cuts the longest edge in two if it is too long. The triangle across it is cut at the same point.
fn halves(mut corners: [IVec3; 3]) -> Option<[[IVec3; 3]; 2]> {
    let length = |edge: usize| corners[edge].as_dvec3().distance(corners[(edge + 1) % 3].as_dvec3()) * UNIT;
    let longest = (0..3).max_by(|&a, &b| length(a).total_cmp(&length(b)))?;
    if length(longest) <= LONGEST_EDGE {
        return None;
    }
    corners.rotate_left(longest);
    let [a, b, c] = corners;
    let middle = a.as_dvec3().midpoint(b.as_dvec3()).round().as_ivec3();
    Some([[a, middle, c], [middle, b, c]])
}
