//! Finds the pieces of a character's skin that its rig's colliders do not hold.

use std::collections::BTreeMap;

use glam::{Affine3A, Vec3};

use crate::character::anatomy::carried_vertices;
use crate::character::anatomy::names::{self, NameHint};
use crate::character::{Character, markers};
use crate::error::Result;
use crate::rig::{Rig, Segment, Segments};

/// As a fraction of the rig's size: a piece needs a body if it reaches this far beyond all colliders.
const OVERHANG: f32 = 0.06;
/// The skin of cloth that is beyond this share of that shapes its collider. The rest lies on its wearer.
const CLEAR: f32 = 0.3;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Kind {
    /// In a hand or on an arm.
    Held,
    /// Fixed to the trunk, the head or a leg.
    Worn,
    /// On no body's bone, nor below one.
    Loose,
    Cloth,
}

/// A mesh, and one of its vertices.
type Vertex = (usize, usize);

pub(super) struct Piece {
    pub(super) kind: Kind,
    pub(super) holder: usize,
    /// The bone that moves it, and whether that moves nothing else.
    pub(super) bone: usize,
    pub(super) has_own_bone: bool,
    pub(super) vertices: Vec<Vertex>,
    /// In model space: what its collider is to hold, and where a bone of its own belongs.
    pub(super) points: Vec<Vec3>,
    pub(super) pivot: Vec3,
    overhang: f32,
}

/// At rest.
pub(super) struct Skin {
    /// For each vertex of each mesh: its place, and how far it is beyond the colliders, in units of `OVERHANG`.
    vertices: Vec<Vec<(Vec3, f32)>>,
    /// Each bone's body.
    bodies: Vec<Option<usize>>,
}

impl Skin {
    /// None if the colliders hold it all, or the rig is not the character's.
    pub(super) fn overhanging(rig: &Rig, character: &Character, rest: &[Affine3A]) -> Option<Self> {
        let mut bodies: Vec<Option<usize>> = vec![None; rest.len()];
        for (index, body) in rig.bodies.iter().enumerate() {
            bodies[character.skeleton.bone_index(&body.bone).ok()?] = Some(index);
        }
        let solids = rig.bodies.iter().flat_map(|body| {
            body.colliders.iter().map(|collider| (&collider.shape, (body.rest * collider.pose).inverse()))
        });
        let (solids, unit) = (Vec::from_iter(solids), OVERHANG * rig.size());
        let measured = |point: Vec3| {
            let distances = solids.iter().map(|(shape, into)| shape.distance(into.transform_point(point)));
            (point, distances.fold(f32::MAX, f32::min) / unit)
        };
        let vertices: Vec<Vec<(Vec3, f32)>> =
            character.meshes.iter().map(|mesh| mesh.skin(rest).into_iter().map(measured).collect()).collect();
        let overhangs = !solids.is_empty() && vertices.iter().flatten().any(|vertex| vertex.1 > 1.0);
        overhangs.then_some(Self { vertices, bodies })
    }

    /// Those that reach farthest first.
    pub(super) fn pieces(&self, rig: &Rig, character: &Character, rest: &[Affine3A]) -> Result<Vec<Piece>> {
        let (skeleton, segments) = (&character.skeleton, Segments::of(rig));
        let is_carried = carried_vertices(character, rest)?;
        let holder_of = |bone: usize| skeleton.path_to_root(bone).find_map(|above| self.bodies[above]);
        let cloth_roots = self.cloth_roots(character, &segments);
        let mut groups: BTreeMap<(usize, Kind), Vec<Vertex>> = BTreeMap::new();
        let mut below: Vec<usize> = vec![0; rest.len()];
        for (index, mesh) in character.meshes.iter().enumerate() {
            let is_cape = mesh.rigid && NameHint::of(&mesh.name).kind == names::Kind::Dangling;
            for (vertex, &is_carried) in is_carried[index].iter().enumerate() {
                let bone = mesh.main_bone(vertex);
                skeleton.path_to_root(bone).for_each(|above| below[above] += 1);
                let group = match holder_of(bone).map(|holder| segments.kinds[holder]) {
                    Some(Segment::Trunk) if is_cape => Some((bone, Kind::Cloth)),
                    Some(Segment::Limb) if is_carried => Some((bone, Kind::Held)),
                    Some(_) if is_carried || is_cape => Some((bone, Kind::Worn)),
                    None if is_carried => Some((bone, Kind::Loose)),
                    _ => cloth_roots[bone].map(|root| (root, Kind::Cloth)),
                };
                group.into_iter().for_each(|group| groups.entry(group).or_default().push((index, vertex)));
            }
        }
        let piece = |((bone, kind), vertices): ((usize, Kind), Vec<Vertex>)| {
            let own = || vertices.iter().map(|&(mesh, vertex)| self.vertices[mesh][vertex]);
            let shaping = own().filter(|vertex| vertex.1 > CLEAR || matches!(kind, Kind::Held | Kind::Loose));
            let [low, high] = markers::bounds(own().map(|vertex| vertex.0));
            let top = markers::bounds(
                own().map(|vertex| vertex.0).filter(|at| at.y >= high.y - 0.1 * (high.y - low.y)),
            );
            Piece {
                kind,
                holder: holder_of(bone).unwrap_or(0),
                bone,
                has_own_bone: !self.leads_to_body(character, bone) && below[bone] == vertices.len(),
                points: shaping.map(|vertex| vertex.0).collect(),
                pivot: if kind == Kind::Cloth {
                    top[0].midpoint(top[1])
                } else {
                    rest[bone].translation.into()
                },
                overhang: own().map(|vertex| vertex.1).fold(0.0, f32::max),
                vertices,
            }
        };
        let mut pieces: Vec<Piece> =
            groups.into_iter().map(piece).filter(|piece| piece.overhang > 1.0).collect();
        pieces.sort_by(|a, b| b.overhang.total_cmp(&a.overhang));
        Ok(pieces)
    }

    fn leads_to_body(&self, character: &Character, bone: usize) -> bool {
        let mut bodies = (0..self.bodies.len()).filter(|&own| self.bodies[own].is_some());
        bodies.any(|own| character.skeleton.path_to_root(own).any(|above| above == bone))
    }

    /// For each bone, the first of the chain that it is in, if that hangs from a biped's trunk or head or is named as
    /// cloth. A bone from which several chains overhang, as the root of a skirt, is in none.
    fn cloth_roots(&self, character: &Character, segments: &Segments) -> Vec<Option<usize>> {
        let (skeleton, count) = (&character.skeleton, self.bodies.len());
        let (mut overhangs, mut leads, mut branches) =
            (vec![false; count], vec![false; count], vec![0; count]);
        for (mesh, vertices) in character.meshes.iter().zip(&self.vertices) {
            (0..vertices.len())
                .filter(|&own| vertices[own].1 > 1.0)
                .for_each(|own| overhangs[mesh.main_bone(own)] = true);
        }
        for (bone, own) in skeleton.bones.iter().enumerate().rev() {
            leads[bone] |= self.bodies[bone].is_some();
            if let Some(parent) = own.parent {
                leads[parent] |= leads[bone];
                overhangs[parent] |= overhangs[bone];
                branches[parent] += usize::from(overhangs[bone]);
            }
        }
        let mut roots: Vec<Option<usize>> = Vec::with_capacity(count);
        for (bone, own) in skeleton.bones.iter().enumerate() {
            let holder = skeleton.path_to_root(bone).find_map(|above| self.bodies[above]);
            let trails = segments.thighs.is_some()
                && holder
                    .is_some_and(|holder| matches!(segments.kinds[holder], Segment::Trunk | Segment::Head));
            let is_cloth = trails || NameHint::of(&own.name).kind == names::Kind::Dangling;
            let starts = is_cloth && overhangs[bone] && !leads[bone] && branches[bone] <= 1;
            roots.push(own.parent.and_then(|parent| roots[parent]).or(starts.then_some(bone)));
        }
        roots
    }
}
