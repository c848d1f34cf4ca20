//! Colliders as the rows that `shaders/collide/convex.wgsl` reads.

use glam::{UVec4, Vec3, Vec3Swizzles, Vec4};

use crate::geometry::{CollisionFilter, Hull, Material, Pose, Shape, farthest_along, farthest_by};
use crate::sim::layout::{self, CORE_BOX, CORE_CYLINDER, CORE_HULL, FACE_SHIFT};

const HULL_GRID: usize = layout::HULL_GRID as usize;
const HULL_CELLS: usize = layout::HULL_CELLS as usize;
/// A corner belongs to a face if it is within this share of the hull's size of its plane.
const COPLANAR: f32 = 2e-5;

/// The rows of the geometry buffer, which colliders are added to the end of.
#[derive(Default)]
pub(crate) struct GeometryRows {
    pub(crate) rows: Vec<UVec4>,
    /// Each hull that has a table, and the table's row.
    hulls: Vec<(Hull, u32)>,
}

/// A collider, in its body's frame.
pub(crate) struct Part<'a> {
    pub(crate) shape: &'a Shape,
    pub(crate) pose: Pose,
    pub(crate) surface: UVec4,
}

/// Friction, negative if it is not stated, and restitution.
pub(crate) fn pack_material(material: Material) -> [f32; 2] {
    [material.friction.unwrap_or(-1.0), material.restitution]
}

/// A material and a filter as a `Surface` of the shaders.
pub(crate) fn surface_row(material: Material, filter: CollisionFilter) -> UVec4 {
    let [friction, restitution] = pack_material(material).map(f32::to_bits);
    UVec4::new(friction, restitution, filter.layer, filter.mask)
}

pub(crate) fn row(point: Vec3, word: u32) -> UVec4 {
    bytemuck::cast::<Vec4, UVec4>(point.extend(0.0)).with_w(word)
}

/// The kind of a shape's core, half the size of the box round that, and the radius round the core.
pub(crate) fn core_of(shape: &Shape) -> (u32, Vec3, f32) {
    if let Some((half_length, radius)) = shape.as_capsule() {
        return (CORE_BOX, Vec3::X * half_length, radius);
    }
    let [low, high] = shape.bounds(Pose::IDENTITY);
    let kind = match shape {
        Shape::Cylinder { .. } => CORE_CYLINDER,
        Shape::Hull(_) => CORE_HULL,
        _ => CORE_BOX,
    };
    (kind, 0.5 * (high - low), 0.0)
}

impl GeometryRows {
    pub(crate) fn after(rows: Vec<UVec4>) -> Self {
        Self { rows, hulls: Vec::new() }
    }

    /// Adds colliders one after another, and returns the row of the first.
    pub(crate) fn add(&mut self, parts: &[Part<'_>]) -> u32 {
        let packed: Vec<[UVec4; 4]> = parts.iter().map(|part| self.collider(part)).collect();
        let first = self.rows.len() as u32;
        self.rows.extend(packed.as_flattened());
        first
    }

    fn collider(&mut self, part: &Part<'_>) -> [UVec4; 4] {
        let ((mut word, size, rounding), mut middle) = (core_of(part.shape), Vec3::ZERO);
        if let Shape::Hull(hull) = part.shape {
            let [low, high] = part.shape.bounds(Pose::IDENTITY);
            middle = low.midpoint(high);
            word |= self.table_of(hull, middle) << 2;
        }
        let rotation = bytemuck::cast(Vec4::from(part.pose.rotation));
        [row(part.pose.transform_point(middle), word), rotation, row(size, rounding.to_bits()), part.surface]
    }

    fn table_of(&mut self, hull: &Hull, middle: Vec3) -> u32 {
        if let Some(&(_, table)) = self.hulls.iter().find(|(known, _)| known == hull) {
            return table;
        }
        let table = self.rows.len() as u32;
        self.rows.extend(hull_table(hull, middle));
        self.hulls.push((hull.clone(), table));
        table
    }
}

fn hull_table(hull: &Hull, middle: Vec3) -> Vec<UVec4> {
    let corners: Vec<Vec3> = hull.vertices().iter().map(|&vertex| vertex - middle).collect();
    let mut table = vec![UVec4::ZERO; 2 * HULL_CELLS];
    let mut normals: Vec<UVec4> = Vec::new();
    for (normal, quad) in faces(hull, &corners) {
        normals.push(row(normal, (table.len() as u32) << FACE_SHIFT));
        table.extend(quad.map(|corner| row(corner, 0)));
    }
    let corners: Vec<UVec4> = corners.iter().map(|&corner| row(corner, 0)).collect();
    for (first_cell, entries) in [(0, corners), (HULL_CELLS, normals)] {
        for cell in 0..HULL_CELLS {
            let mut chain = support_candidates(&entries, cell).into_iter();
            let mut last = first_cell + cell;
            table[last] = chain.next().unwrap_or_default();
            for entry in chain {
                table[last].w |= table.len() as u32;
                last = table.len();
                table.push(entry);
            }
        }
    }
    table
}

/// The entries that none other beats in every direction of a cell.
fn support_candidates(entries: &[UVec4], cell: usize) -> Vec<UVec4> {
    let side = cell / (HULL_GRID * HULL_GRID);
    let axis = Vec3::AXES[side / 2];
    let share = |line: usize| 2.0 * line as f32 / HULL_GRID as f32 - 1.0;
    let direction = |[u, v]: [usize; 2]| {
        let across =
            axis.zxy() * share(cell % HULL_GRID + u) + axis.yzx() * share(cell / HULL_GRID % HULL_GRID + v);
        across + if side.is_multiple_of(2) { axis } else { -axis }
    };
    let directions = [[0, 0], [0, 1], [1, 0], [1, 1]].map(direction);
    let reach = |entry: &UVec4| {
        Vec4::from(directions.map(|along| along.dot(bytemuck::cast::<UVec4, Vec4>(*entry).truncate())))
    };
    let reaches: Vec<Vec4> = entries.iter().map(reach).collect();
    let is_unbeaten = |mine: Vec4| !reaches.iter().any(|theirs| theirs.cmpgt(mine).all());
    entries.iter().zip(&reaches).filter(|&(_, &mine)| is_unbeaten(mine)).map(|(&entry, _)| entry).collect()
}

/// Each flat face's normal, and four of its corners in order that cover most of it.
fn faces(hull: &Hull, corners: &[Vec3]) -> Vec<(Vec3, [Vec3; 4])> {
    let tolerance = COPLANAR * corners.iter().map(|corner| corner.length()).fold(0.0, f32::max);
    let mut faces: Vec<(Vec3, [Vec3; 4])> = Vec::new();
    for normal in hull.normals() {
        let top = farthest_along(corners, normal).dot(normal);
        let flat: Vec<Vec3> =
            corners.iter().copied().filter(|corner| corner.dot(normal) > top - tolerance).collect();
        let start = flat[farthest_by(&flat, |corner| corner.distance(flat[0]))];
        let end = flat[farthest_by(&flat, |corner| corner.distance(start))];
        let sideways = normal.cross(end - start).normalize_or_zero();
        let [left, right] = [sideways, -sideways].map(|along| farthest_along(&flat, along));
        let quad = if let [a, b, c, d] = flat[..] {
            in_order([a, b, c, d], normal)
        } else {
            [start, right, end, left]
        };
        let is_new = faces.iter().all(|(known, _)| known.distance(normal) > 1e-3);
        if is_new && (left - right).dot(sideways) > tolerance {
            faces.push((normal, quad));
        }
    }
    faces
}

fn in_order(mut quad: [Vec3; 4], normal: Vec3) -> [Vec3; 4] {
    let (middle, (u, v)) = (quad.iter().sum::<Vec3>() / 4.0, normal.any_orthonormal_pair());
    let angle = |corner: &Vec3| (*corner - middle).dot(v).atan2((*corner - middle).dot(u));
    quad.sort_by(|a, b| angle(a).total_cmp(&angle(b)));
    quad
}
