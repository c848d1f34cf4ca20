use std::ops::Range;
use std::sync::Arc;

use glam::{Affine3A, Vec2, Vec3, Vec4};

use super::{Attribute, Material, MorphTarget};

/// How much one of a mesh's bindings moves a vertex.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Influence {
    /// An index into [`Mesh::bindings`].
    pub binding: u32,
    /// A vertex's weights add up to 1.
    pub weight: f32,
}

/// A run of a mesh's triangles that share a material.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Surface {
    /// Indices into [`Mesh::triangles`].
    pub triangles: Range<usize>,
    /// Meshes may share one.
    pub material: Arc<Material>,
}

impl Surface {
    /// A surface from its parts.
    pub fn new(triangles: Range<usize>, material: Arc<Material>) -> Self {
        Self { triangles, material }
    }
}

/// Triangles that bones move. A rigid mesh has one binding, with all the weight.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Mesh {
    /// The name of its node in the file, or else its own. Unique in a character that was loaded.
    pub name: String,
    /// Vertices in the bind pose.
    pub positions: Vec<Vec3>,
    /// Counter-clockwise from outside, once skinned in the rest pose.
    pub triangles: Vec<[u32; 3]>,
    /// A bone's index, and the matrix that takes `positions` into that bone's frame.
    pub bindings: Vec<(usize, Affine3A)>,
    /// The same number for each vertex, one vertex after another; spare ones have no weight.
    pub influences: Vec<Influence>,
    /// Whether it hangs from a bone with no skin, as a helmet, a weapon or a robot's limb does.
    pub rigid: bool,
    /// None, or one for each vertex, in the frame of `positions`. Where there is none, or it is zero, faces are flat.
    pub normals: Vec<Vec3>,
    /// None, or one for each vertex: its first set of texture coordinates, from the top left.
    pub uvs: Vec<Vec2>,
    /// None, or one for each vertex: red, green, blue and alpha, in linear light.
    pub colours: Vec<Vec4>,
    /// In the order of the triangles. Those in none are drawn in their ragdoll's colour.
    pub surfaces: Vec<Surface>,
    /// The level of detail that a node above it in its file is named as.
    pub(crate) group_detail: Option<u32>,
    /// Tangents, more sets of texture coordinates and colours, and custom attributes.
    pub(crate) attributes: Vec<Attribute>,
    pub(crate) morph_targets: Vec<MorphTarget>,
    /// Its custom properties.
    pub(crate) extras: serde_json::Map<String, serde_json::Value>,
}

impl Mesh {
    /// The influences on one vertex.
    pub fn influences_on(&self, vertex: usize) -> &[Influence] {
        let each = self.influences.len() / self.positions.len();
        &self.influences[vertex * each..][..each]
    }

    /// The bone with the most weight on a vertex.
    pub(crate) fn main_bone(&self, vertex: usize) -> usize {
        let heaviest = self.influences_on(vertex).iter().max_by(|a, b| a.weight.total_cmp(&b.weight));
        heaviest.map_or(0, |part| self.bindings[part.binding as usize].0)
    }

    /// Hands some vertices wholly to a bone, where they are at rest. `rest` has the bones in model space.
    pub(crate) fn rebind(&mut self, vertices: &[usize], bone: usize, rest: &[Affine3A]) {
        let moved = |(old, to_old): (usize, Affine3A)| (bone, rest[bone].inverse() * rest[old] * to_old);
        if self.rigid {
            self.bindings[0] = moved(self.bindings[0]);
            return;
        }
        let each = self.influences.len() / self.positions.len();
        let mut successors: Vec<Option<u32>> = vec![None; self.bindings.len()];
        for &vertex in vertices {
            for part in self.influences[vertex * each..][..each].iter_mut().filter(|part| part.weight > 0.0) {
                let old = part.binding as usize;
                part.binding = *successors[old].get_or_insert_with(|| {
                    self.bindings.push(moved(self.bindings[old]));
                    self.bindings.len() as u32 - 1
                });
            }
        }
    }

    /// The bone of each weight that is not zero.
    pub(crate) fn weighted_bones(&self) -> impl Iterator<Item = usize> {
        let weighted = self.influences.iter().filter(|part| part.weight > 0.0);
        weighted.map(|part| self.bindings[part.binding as usize].0)
    }

    /// Runs that cover each triangle once, with their materials.
    pub(crate) fn runs(&self) -> Vec<(Option<&Arc<Material>>, Range<usize>)> {
        let (mut runs, mut next, count) = (Vec::new(), 0, self.triangles.len());
        for Surface { triangles, material } in &self.surfaces {
            let start = triangles.start.clamp(next, count);
            let end = triangles.end.clamp(start, count);
            runs.extend([(None, next..start), (Some(material), start..end)]);
            next = end;
        }
        runs.push((None, next..count));
        runs.retain(|(_, triangles)| !triangles.is_empty());
        runs
    }

    /// The vertices that some triangles use lie within this range.
    pub(crate) fn vertices_of(&self, triangles: Range<usize>) -> Range<usize> {
        let corners =
            || self.triangles[triangles.clone()].as_flattened().iter().map(|&corner| corner as usize);
        corners().min().unwrap_or(0)..corners().max().map_or(0, |last| last + 1)
    }

    /// A vertex's influences that have weight, strongest first, with no binding twice.
    pub(crate) fn merged_influences(&self, vertex: usize) -> Vec<Influence> {
        let mut parts: Vec<Influence> = Vec::new();
        for &part in self.influences_on(vertex).iter().filter(|part| part.weight > 0.0) {
            match parts.iter_mut().find(|other| other.binding == part.binding) {
                Some(other) => other.weight += part.weight,
                None => parts.push(part),
            }
        }
        parts.sort_by(|a, b| b.weight.total_cmp(&a.weight));
        parts
    }

    /// The vertices in model space, given each bone's transform there.
    pub fn skin(&self, bones: &[Affine3A]) -> Vec<Vec3> {
        let moves: Vec<Affine3A> =
            self.bindings.iter().map(|&(bone, to_bone)| bones[bone] * to_bone).collect();
        let place = |(vertex, &position): (usize, &Vec3)| -> Vec3 {
            let moved =
                |part: &Influence| moves[part.binding as usize].transform_point3(position) * part.weight;
            self.influences_on(vertex).iter().map(moved).sum()
        };
        self.positions.iter().enumerate().map(place).collect()
    }
}
