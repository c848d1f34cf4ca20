//! Quickhull on whole numbers. Its tests are exact, so the many coplanar points of a modelled mesh cannot
//! fold the result, as they do with the floating-point tests of parry3d's.

use glam::{DVec3, I64Vec3, Vec3};

/// Grid steps across the points. A determinant of three such differences fits an i128.
const STEPS: f64 = (1_u64 << 30) as f64;
/// Steps by which a point must stand out to be a corner: a few times f32's rounding.
const TOLERANCE: f64 = 2e-6 * STEPS;

struct Face {
    corners: [usize; 3],
    normal: [i128; 3],
    /// Points in front of this face that no other has claimed, and the farthest of them with its distance.
    outside: Vec<usize>,
    farthest: (f64, usize),
}

impl Face {
    fn new(grid: &[I64Vec3], corners: [usize; 3]) -> Self {
        let [a, b, c] = corners.map(|corner| grid[corner]);
        Self {
            corners,
            normal: (b - a).cross(c - a).to_array().map(i128::from),
            outside: Vec::new(),
            farthest: (0.0, 0),
        }
    }

    /// The distance of a point in front of the face, whose sign is exact.
    fn height(&self, grid: &[I64Vec3], point: usize) -> f64 {
        let offset = (grid[point] - grid[self.corners[0]]).to_array();
        let volume: i128 =
            self.normal.iter().zip(offset).map(|(normal, offset)| normal * i128::from(offset)).sum();
        volume as f64 / DVec3::from(self.normal.map(|part| part as f64)).length()
    }

    fn edges(&self) -> [[usize; 2]; 3] {
        let [a, b, c] = self.corners;
        [[a, b], [b, c], [c, a]]
    }
}

/// The corners and outward triangles of the hull, grown from four points that are not in a plane by adding the
/// farthest point each time, up to `most` corners.
pub(super) fn quickhull(points: &[Vec3], seed: [usize; 4], most: usize) -> (Vec<Vec3>, Vec<[u32; 3]>) {
    let start = points[seed[0]].as_dvec3();
    let per_metre = STEPS / start.distance(points[seed[1]].as_dvec3());
    let snap = |point: &Vec3| ((point.as_dvec3() - start) * per_metre).round().as_i64vec3();
    let grid: Vec<I64Vec3> = points.iter().map(snap).collect();
    let [a, b, c, d] = seed;
    let [a, b] = if Face::new(&grid, [a, b, c]).height(&grid, d) > 0.0 { [b, a] } else { [a, b] };
    let mut faces: Vec<Face> =
        [[a, b, c], [b, a, d], [c, b, d], [a, c, d]].map(|face| Face::new(&grid, face)).into();
    assign_points(&grid, &mut faces, 0..points.len());
    for _ in seed.len()..most {
        let farthest = faces.iter().map(|face| face.farthest).max_by(|a, b| a.0.total_cmp(&b.0));
        let Some((_, apex)) = farthest.filter(|&(distance, _)| distance > 0.0) else { break };
        let seen: Vec<Face> = faces.extract_if(.., |face| face.height(&grid, apex) > 0.0).collect();
        let edges: Vec<[usize; 2]> = seen.iter().flat_map(Face::edges).collect();
        let kept = faces.len();
        let horizon = edges.iter().filter(|&&[from, to]| !edges.contains(&[to, from]));
        faces.extend(horizon.map(|&[from, to]| Face::new(&grid, [from, to, apex])));
        assign_points(&grid, &mut faces[kept..], seen.into_iter().flat_map(|face| face.outside));
    }
    let mut corners: Vec<usize> = faces.iter().flat_map(|face| face.corners).collect();
    corners.sort_unstable();
    corners.dedup();
    let number = |corner: usize| corners.partition_point(|&other| other < corner) as u32;
    let triangles = faces.iter().map(|face| face.corners.map(number)).collect();
    (corners.iter().map(|&corner| points[corner]).collect(), triangles)
}

/// Gives each point to the face that it is farthest in front of, if there is one.
fn assign_points(grid: &[I64Vec3], faces: &mut [Face], points: impl Iterator<Item = usize>) {
    for point in points {
        let heights = faces.iter_mut().map(|face| (face.height(grid, point), face));
        if let Some((height, face)) =
            heights.max_by(|a, b| a.0.total_cmp(&b.0)).filter(|best| best.0 > TOLERANCE)
        {
            face.outside.push(point);
            if height > face.farthest.0 {
                face.farthest = (height, point);
            }
        }
    }
}
