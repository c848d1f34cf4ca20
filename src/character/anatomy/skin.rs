//! The skin at rest, as points that each stand for an area. Vertices would not do: a low-poly limb has none along its length.

use std::collections::HashMap;

use glam::{Affine3A, Vec3};

use super::moments::Moments;
use crate::character::Mesh;

/// Triangles are cut until their edges are shorter than the side of a square of the skin's area, divided by this.
const CUTS_PER_SIDE: f32 = 70.0;
/// The most cuts along one edge, which bounds the work on a sliver.
const MAX_CUTS: f32 = 24.0;
/// Slivers are cut less once a skin would have more samples than this, besides one for each triangle.
const SAMPLE_BUDGET: f32 = 200_000.0;
/// A bone that holds less than this fraction of a point's weight only smooths another bone's skin.
const OWNING_WEIGHT: f32 = 0.25;

/// A small piece of the skin.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Sample {
    pub position: Vec3,
    pub normal: Vec3,
    pub area: f32,
    /// The bones with the most weight here, heaviest first. The weights add up to 1.
    pub weights: [(u32, f32); 4],
    /// The same for pieces that triangles connect.
    pub island: u32,
}

impl Sample {
    /// The bones that this piece belongs to, with the area that each gets.
    pub fn owners(&self) -> impl Iterator<Item = (usize, f32)> {
        let least = OWNING_WEIGHT.min(self.weights[0].1);
        self.weights
            .iter()
            .filter(move |part| part.1 >= least)
            .map(|&(bone, weight)| (bone as usize, weight * self.area))
    }
}

/// One mesh in the rest pose.
pub(crate) struct Surface<'a> {
    pub mesh: &'a Mesh,
    pub vertices: Vec<Vec3>,
}

impl<'a> Surface<'a> {
    pub fn new(mesh: &'a Mesh, bones: &[Affine3A]) -> Self {
        Self { mesh, vertices: mesh.skin(bones) }
    }

    /// The triangles that have an area: their vertices' indices, their corners and that area.
    fn triangles(&self) -> impl Iterator<Item = ([u32; 3], [Vec3; 3], f32)> {
        self.mesh.triangles.iter().filter_map(|&triangle| {
            let [a, b, c] = triangle.map(|vertex| self.vertices[vertex as usize]);
            let area = 0.5 * (b - a).cross(c - a).length();
            area.is_normal().then_some((triangle, [a, b, c], area))
        })
    }

    /// Adds each triangle to the moments of the bones that own its corners.
    pub fn add_moments(&self, bones: &mut [Moments]) {
        for (triangle, corners, area) in self.triangles() {
            for (vertex, corner) in triangle.into_iter().zip(corners) {
                for part in self
                    .mesh
                    .influences_on(vertex as usize)
                    .iter()
                    .filter(|part| part.weight >= OWNING_WEIGHT)
                {
                    let bone = self.mesh.bindings[part.binding as usize].0;
                    bones[bone] = bones[bone] + Moments::point(corner, part.weight * area / 3.0);
                }
            }
        }
    }

    pub fn moments(&self) -> Moments {
        Moments::of(
            self.triangles().flat_map(|(_, corners, area)| corners.map(|corner| (corner, area / 3.0))),
        )
    }

    /// The bone that moves the whole mesh, if one does.
    pub fn rigid_bone(&self) -> Option<usize> {
        let mut bones = self.mesh.weighted_bones();
        bones.next().filter(|&first| bones.all(|bone| bone == first))
    }

    /// For each vertex of some meshes, whether it is in one of some islands, which are in order.
    pub fn in_islands(surfaces: &[Self], chosen: &[u32]) -> Vec<Vec<bool>> {
        let mut first_island: u32 = 0;
        let of_surface = |surface: &Self| {
            let islands = if chosen.is_empty() { vec![0; surface.vertices.len()] } else { surface.islands() };
            let first = first_island;
            first_island += islands.len() as u32;
            islands.iter().map(|island| chosen.binary_search(&(first + island)).is_ok()).collect()
        };
        surfaces.iter().map(of_surface).collect()
    }

    /// For each vertex, the first that it is connected to. Vertices in one place are, as along a texture's seam.
    fn islands(&self) -> Vec<u32> {
        let mut firsts: HashMap<[u32; 3], u32> = HashMap::new();
        let weld =
            |(vertex, at): (u32, &Vec3)| *firsts.entry(at.to_array().map(f32::to_bits)).or_insert(vertex);
        let mut links: Vec<u32> = (0..).zip(&self.mesh.positions).map(weld).collect();
        let first_of = |links: &mut [u32], mut at: u32| {
            while links[at as usize] != at {
                links[at as usize] = links[links[at as usize] as usize];
                at = links[at as usize];
            }
            at
        };
        for &triangle in &self.mesh.triangles {
            let firsts = triangle.map(|vertex| first_of(&mut links, vertex));
            firsts.iter().for_each(|&first| links[first as usize] = firsts[0].min(firsts[1]).min(firsts[2]));
        }
        (0..links.len() as u32).map(|vertex| first_of(&mut links, vertex)).collect()
    }

    /// The four heaviest bones at a point of a triangle, or none if it has no weights.
    fn blend(&self, triangle: [u32; 3], shares: Vec3, sums: &mut Vec<(u32, f32)>) -> Option<[(u32, f32); 4]> {
        sums.clear();
        for (vertex, share) in triangle.into_iter().zip(shares.to_array()) {
            for part in self.mesh.influences_on(vertex as usize).iter().filter(|part| part.weight > 0.0) {
                let bone = self.mesh.bindings[part.binding as usize].0 as u32;
                match sums.iter_mut().find(|sum| sum.0 == bone) {
                    Some(sum) => sum.1 += share * part.weight,
                    None => sums.push((bone, share * part.weight)),
                }
            }
        }
        sums.sort_by(|a, b| b.1.total_cmp(&a.1));
        sums.resize(4, (sums.first()?.0, 0.0));
        let total: f32 = sums.iter().map(|sum| sum.1).sum();
        total.is_normal().then(|| std::array::from_fn(|rank| (sums[rank].0, sums[rank].1 / total)))
    }
}

/// Cuts each triangle into equal smaller ones, and gives their centres.
pub(crate) fn sample(surfaces: &[Surface]) -> Vec<Sample> {
    let longest_edge = |[a, b, c]: [Vec3; 3]| a.distance(b).max(b.distance(c)).max(c.distance(a));
    let (total_area, total_squares) = surfaces
        .iter()
        .flat_map(Surface::triangles)
        .fold((0.0, 0.0), |sum, (_, corners, area)| (sum.0 + area, sum.1 + longest_edge(corners).powi(2)));
    let spacing = (total_area.sqrt() / CUTS_PER_SIDE).max((total_squares / SAMPLE_BUDGET).sqrt());
    let (mut samples, mut sums, mut first_island) = (Vec::new(), Vec::new(), 0);
    for surface in surfaces {
        let islands = surface.islands();
        for (triangle, [a, b, c], area) in surface.triangles() {
            let cuts = (longest_edge([a, b, c]) / spacing).ceil().clamp(1.0, MAX_CUTS);
            let (normal, area) = ((b - a).cross(c - a) / (2.0 * area), area / (cuts * cuts));
            for shares in piece_centres(cuts as u32) {
                if let Some(weights) = surface.blend(triangle, shares, &mut sums) {
                    let position = a * shares.x + b * shares.y + c * shares.z;
                    let island = first_island + islands[triangle[0] as usize];
                    samples.push(Sample { position, normal, area, weights, island });
                }
            }
        }
        first_island += islands.len() as u32;
    }
    samples
}

/// The barycentric centres of the `cuts`² pieces of a triangle.
fn piece_centres(cuts: u32) -> impl Iterator<Item = Vec3> {
    let pieces = move |rows: u32, offset: f32| {
        (0..rows).flat_map(move |u| {
            (0..rows - u).map(move |v| [u, v].map(|at| (at as f32 + offset) / cuts as f32))
        })
    };
    pieces(cuts, 1.0 / 3.0).chain(pieces(cuts - 1, 2.0 / 3.0)).map(|[u, v]| Vec3::new(1.0 - u - v, u, v))
}
