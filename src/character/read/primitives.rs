//! Joins the primitives of a glTF mesh into one [`Mesh`], with all that they have.

use glam::{Vec2, Vec3, Vec4};
use serde_json::Value;

use super::materials::Materials;
use crate::character::{Attribute, Mesh, MorphTarget, Surface};
use crate::io::gltf::json::mesh::Mode;
use crate::io::gltf::json::validation::Checked;
use crate::io::gltf::{DRACO, Detail, Gltf, Primitive, Shading, json};

pub(super) struct MeshBuilder<'a> {
    gltf: &'a Gltf,
    materials: Materials<'a>,
    warnings: Vec<String>,
    left_out: Vec<String>,
}

impl<'a> MeshBuilder<'a> {
    pub(super) fn new(gltf: &'a Gltf) -> Self {
        Self { gltf, materials: Materials::new(gltf), warnings: Vec::new(), left_out: Vec::new() }
    }

    /// Its warnings, and what a bake will lack.
    pub(super) fn finish(self) -> [Vec<String>; 2] {
        let [warnings, left_out] = self.materials.finish();
        [[self.warnings, warnings].concat(), [self.left_out, left_out, unread_parts(self.gltf)].concat()]
    }

    /// `primitives` were read from the mesh that `node` shows.
    pub(super) fn fill(&mut self, mesh: &mut Mesh, node: &json::Node, primitives: Vec<Primitive>) {
        for Primitive { positions, triangles, shading, .. } in primitives {
            let first = mesh.positions.len() as u32;
            let run = mesh.triangles.len()..mesh.triangles.len() + triangles.len();
            let material = shading.material.and_then(|index| self.materials.get(index));
            mesh.surfaces.extend(material.map(|material| Surface::new(run, material)));
            self.add_shading(mesh, shading, positions.len());
            mesh.triangles.extend(triangles.iter().map(|corners| corners.map(|corner| first + corner)));
            mesh.positions.extend(positions);
        }
        let Some(source) = node.mesh.and_then(|index| self.gltf.document.meshes.get(index.value())) else {
            return;
        };
        let weights = node.weights.iter().chain(&source.weights).next().into_iter().flatten();
        mesh.morph_targets.iter_mut().zip(weights).for_each(|(target, &weight)| target.weight = weight);
        mesh.extras = extras_of(&source.extras);
        // VRM 0 names the targets on each primitive.
        if let Some(names) =
            source.primitives.first().and_then(|first| extras_of(&first.extras).remove("targetNames"))
        {
            mesh.extras.entry("targetNames").or_insert(names);
        }
        self.note_unread(source, &mesh.name);
    }

    fn add_shading(&mut self, mesh: &mut Mesh, shading: Shading, vertices: usize) {
        let Shading { normals, uvs, colours, detail, errors, .. } = shading;
        let Detail { attributes, targets, errors: detail_errors } = detail;
        let name = &mesh.name;
        self.warnings.extend(errors.iter().map(|error| format!("mesh `{name}`: {error}; it is left out")));
        self.left_out.extend(detail_errors.iter().map(|error| format!("part of mesh `{name}` ({error})")));
        let first_vertex = mesh.positions.len();
        let counts = [first_vertex, vertices];
        append(&mut mesh.normals, normals.into_iter().map(Vec3::normalize_or_zero), counts, Vec3::ZERO);
        append(&mut mesh.uvs, uvs.into_iter(), counts, Vec2::ZERO);
        append(&mut mesh.colours, colours.into_iter(), counts, Vec4::ONE);
        let attribute = |(name, width, values)| Attribute { name, width, first_vertex, values };
        mesh.attributes.extend(attributes.into_iter().map(attribute));
        mesh.morph_targets.resize(mesh.morph_targets.len().max(targets.len()), MorphTarget::default());
        for (target, parts) in mesh.morph_targets.iter_mut().zip(targets) {
            for (offsets, part) in target.offsets.iter_mut().zip(parts) {
                offsets
                    .extend(part.into_iter().map(|(vertex, offset)| (first_vertex as u32 + vertex, offset)));
            }
        }
    }

    fn note_unread(&mut self, source: &json::Mesh, name: &str) {
        for primitive in &source.primitives {
            if !matches!(
                primitive.mode,
                Checked::Valid(Mode::Triangles | Mode::TriangleStrip | Mode::TriangleFan)
            ) {
                self.left_out.push(format!("the points and lines of mesh `{name}`"));
            }
        }
        let of_primitives =
            source.primitives.iter().flat_map(|own| &own.extensions).flat_map(|all| all.others.keys());
        let extensions = source.extensions.iter().flat_map(|all| all.others.keys()).chain(of_primitives);
        self.left_out
            .extend(extensions.filter(|name| *name != DRACO).map(|name| format!("the extension {name}")));
    }
}

fn extras_of(extras: &json::Extras) -> serde_json::Map<String, Value> {
    extras.as_ref().and_then(|text| serde_json::from_str(text.get()).ok()).unwrap_or_default()
}

/// What a file has that belongs to no mesh or material.
fn unread_parts(gltf: &Gltf) -> Vec<String> {
    let document = &gltf.document;
    let mut channels = document.animations.iter().flat_map(|animation| &animation.channels);
    let parts = [
        ("the cameras", document.nodes.iter().any(|node| node.camera.is_some())),
        (
            "the nodes' custom properties",
            document.nodes.iter().any(|node| !extras_of(&node.extras).is_empty()),
        ),
        ("the clips' animation of morph targets", channels.any(|channel| channel.target.path == "weights")),
    ];
    let is_unread = |name: &&String| !["POSITION", "NORMAL", "TANGENT"].contains(&name.as_str());
    let morphed =
        document.morphed_attributes.iter().filter(is_unread).map(|name| format!("morph targets of {name}"));
    let extensions = document.extensions.keys().map(|name| format!("the extension {name}"));
    parts
        .into_iter()
        .filter(|part| part.1)
        .map(|part| part.0.to_owned())
        .chain(morphed)
        .chain(extensions)
        .collect()
}

/// Keeps a list either empty or as long as the vertices. `counts` are those so far and those being added.
fn append<T: Copy>(list: &mut Vec<T>, more: impl Iterator<Item = T>, counts: [usize; 2], default: T) {
    let mut more = more.peekable();
    if more.peek().is_some() || !list.is_empty() {
        list.resize(counts[0], default);
        list.extend(more);
        list.resize(counts[0] + counts[1], default);
    }
}
