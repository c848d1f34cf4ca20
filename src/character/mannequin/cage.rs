//! A coarse closed surface of quads, and its Catmull-Clark subdivision, which smooths shape and weights alike.

use std::collections::HashMap;

use glam::Vec3;

use super::bones::{BONE_COUNT, Side};

#[derive(Clone, Copy, Default)]
pub(super) struct Vertex {
    pub(super) position: Vec3,
    pub(super) weights: [f32; BONE_COUNT],
}

impl Vertex {
    pub(super) fn add(&mut self, other: &Self, share: f32) {
        self.position += other.position * share;
        self.weights.iter_mut().zip(&other.weights).for_each(|(own, other)| *own += other * share);
    }

    /// Gives `share` of the vertex to a bone, at the cost of all the others.
    pub(super) fn blend_weight(&mut self, bone: usize, share: f32) {
        self.weights.iter_mut().for_each(|weight| *weight *= 1.0 - share);
        self.weights[bone] += share;
    }
}

#[derive(Default)]
pub(super) struct Cage {
    pub(super) vertices: Vec<Vertex>,
    /// Counter-clockwise from outside.
    pub(super) quads: Vec<[usize; 4]>,
}

impl Cage {
    pub(super) fn push(&mut self, vertex: Vertex) -> usize {
        self.vertices.push(vertex);
        self.vertices.len() - 1
    }

    /// Joins each ring to the next. On the left side, rings run counter-clockwise seen from the first one.
    pub(super) fn join(&mut self, rings: &[Vec<usize>], side: Side) {
        for pair in rings.windows(2) {
            let (near, far) = (&pair[0], &pair[1]);
            for at in 0..near.len() {
                let next = (at + 1) % near.len();
                self.push_quad([far[at], far[next], near[next], near[at]], side);
            }
        }
    }

    /// Closes the first ring of a tube.
    pub(super) fn cap_start(&mut self, ring: &[usize], side: Side) {
        let mut middle = Vertex::default();
        ring.iter().for_each(|&corner| middle.add(&self.vertices[corner], 1.0 / ring.len() as f32));
        if let [a, b, c, d] = *ring {
            return self.push_quad([a, b, c, d], side);
        }
        let middle = self.push(middle);
        for at in (0..ring.len()).step_by(2) {
            self.push_quad([middle, ring[at], ring[at + 1], ring[(at + 2) % ring.len()]], side);
        }
    }

    /// Closes the last ring of a tube.
    pub(super) fn cap_end(&mut self, ring: &[usize], side: Side) {
        self.cap_start(ring, if side == Side::Left { Side::Right } else { Side::Left });
    }

    fn push_quad(&mut self, mut quad: [usize; 4], side: Side) {
        if side == Side::Right {
            quad.reverse();
        }
        self.quads.push(quad);
    }

    /// Four quads for each one. Vertices that no quad uses are dropped.
    pub(super) fn subdivided(&self) -> Self {
        let mut valences = vec![0.0_f32; self.vertices.len()];
        self.quads.as_flattened().iter().for_each(|&corner| valences[corner] += 1.0);
        let mut finer = Self::default();
        let mut corners = vec![None; self.vertices.len()];
        let mut edges = HashMap::with_capacity(2 * self.quads.len());
        for quad in &self.quads {
            let mut middle = Vertex::default();
            quad.iter().for_each(|&corner| middle.add(&self.vertices[corner], 0.25));
            let (mut moved, mut split) = ([0; 4], [0; 4]);
            // Each quad adds its part to the sums that define the new vertices on its rim.
            for at in 0..4 {
                let (from, to) = (quad[at], quad[(at + 1) % 4]);
                split[at] = *edges
                    .entry((from.min(to), from.max(to)))
                    .or_insert_with(|| finer.push(Vertex::default()));
                finer.vertices[split[at]].add(&self.vertices[from], 0.25);
                finer.vertices[split[at]].add(&middle, 0.25);

                moved[at] = *corners[from].get_or_insert_with(|| finer.push(Vertex::default()));
                let (valence, corner) = (valences[from], &mut finer.vertices[moved[at]]);
                let share = valence.powi(-2);
                corner.add(&self.vertices[from], (valence - 2.0) * share);
                corner.add(&self.vertices[to], share);
                corner.add(&middle, share);
            }
            let middle = finer.push(middle);
            finer.quads.extend((0..4).map(|at| [moved[at], split[at], middle, split[(at + 3) % 4]]));
        }
        finer
    }
}
