//! The mannequin's clothes, which are only colours: a shirt, trousers and shoes on a wooden figure.

use std::sync::Arc;

use glam::{Affine3A, Vec3, vec4};

use super::bones::*;
use super::cage::{Cage, Vertex};
use crate::character::{Material, Surface};

// Metres, each at a loop of the surface's edges, so that hems are straight.
const WAIST: f32 = 1.05;
const ANKLE: f32 = 0.128;
/// Down the upper arm.
const SLEEVE: f32 = 0.2;
/// The fraction of the neck and the head in a vertex above which it is bare.
const COLLAR: f32 = 0.42;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Clothing {
    Bare,
    Shirt,
    Trousers,
    Shoes,
}

impl Clothing {
    fn at(point: &Vertex, rest: &[Affine3A]) -> Self {
        let share = |bones: &[usize]| -> f32 {
            bones.iter().flat_map(|&bone| Side::BOTH.map(|side| point.weights[side.bone(bone)])).sum()
        };
        let on_left = point.position.with_x(point.position.x.abs());
        let down_arm = -rest[UPPER_ARM].inverse().transform_point3(on_left).y;
        if share(&[UPPER_ARM, FOREARM, HAND]) > 0.9 {
            return if down_arm < SLEEVE { Self::Shirt } else { Self::Bare };
        }
        match point.position.y {
            // `share` counts the bones of the trunk twice.
            _ if share(&[NECK, HEAD]) > 2.0 * COLLAR => Self::Bare,
            height if height > WAIST => Self::Shirt,
            height if height > ANKLE => Self::Trousers,
            _ => Self::Shoes,
        }
    }

    fn material(self) -> Material {
        match self {
            Self::Bare => Material::plain("wood", vec4(0.74, 0.52, 0.33, 1.0)),
            Self::Shirt => Material { varies: true, ..Material::plain("shirt", vec4(0.77, 0.1, 0.03, 1.0)) },
            Self::Trousers => Material::plain("trousers", vec4(0.045, 0.065, 0.115, 1.0)),
            Self::Shoes => Material::plain("shoes", vec4(0.85, 0.85, 0.82, 1.0)),
        }
    }
}

/// Sorts the quads by what covers them. Each is to become two triangles.
pub(super) fn assign_materials(surface: &mut Cage, rest: &[Affine3A]) -> Vec<Surface> {
    let clothing = |quad: &[usize; 4]| {
        let mut middle = Vertex::default();
        quad.iter().for_each(|&corner| middle.add(&surface.vertices[corner], 0.25));
        Clothing::at(&middle, rest)
    };
    let mut quads: Vec<(Clothing, [usize; 4])> =
        surface.quads.iter().map(|quad| (clothing(quad), *quad)).collect();
    quads.sort_by_key(|quad| quad.0);
    surface.quads = quads.iter().map(|quad| quad.1).collect();
    let mut end = 0;
    let covered = |run: &[(Clothing, [usize; 4])]| {
        end += 2 * run.len();
        Surface::new(end - 2 * run.len()..end, Arc::new(run[0].0.material()))
    };
    quads.chunk_by(|a, b| a.0 == b.0).map(covered).collect()
}

pub(super) fn smooth_normals(surface: &Cage) -> Vec<Vec3> {
    let mut normals: Vec<Vec3> = vec![Vec3::ZERO; surface.vertices.len()];
    for quad in &surface.quads {
        let [a, b, c, d] = quad.map(|corner| surface.vertices[corner].position);
        quad.iter().for_each(|&corner| normals[corner] += (c - a).cross(d - b));
    }
    normals.into_iter().map(Vec3::normalize_or_zero).collect()
}
