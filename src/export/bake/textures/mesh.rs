//! The glTF file of the meshes that animation textures move. They have no skin, so engines take them for static meshes.

use glam::{Affine3A, Vec2};
use serde_json::json;

use super::CharacterLookup;
use crate::character::write::{Materials, add_mesh};
use crate::character::{Attribute, Mesh};
use crate::error::Result;
use crate::export::bake::bind_pose::BoundCharacter;
use crate::export::bake::gltf::{add_level, level_nodes};
use crate::export::bake::recording::Recording;
use crate::export::bake::side_files::SideFile;
use crate::io::StagedFile;
use crate::io::gltf::GltfWriter;

pub(super) fn write(
    recording: &Recording,
    characters: &[BoundCharacter],
    lookups: &[CharacterLookup],
    left_out: &mut Vec<String>,
) -> Result<StagedFile> {
    let mut writer = GltfWriter::create(&recording.options.path_of(SideFile::Mesh))?;
    let (mut materials, mut roots) = (Materials::default(), Vec::new());
    for (character, lookup) in characters.iter().zip(lookups) {
        let (mut first_vertex, mut children) = (0, Vec::new());
        for mesh in &character.meshes {
            let still = with_lookup(mesh, lookup, first_vertex, left_out);
            let index = add_mesh(&mut writer, &mut materials, &still, &[Affine3A::IDENTITY])?;
            children.push(writer.push("nodes", json!({"name": mesh.name, "mesh": index})));
            first_vertex += mesh.positions.len();
        }
        let mut top = json!({"name": lookup.description["node"]});
        if !children.is_empty() {
            top["children"] = children.into();
        }
        roots.push(writer.push("nodes", top));
    }
    let level = level_nodes(&mut writer, &mut materials, recording.level_pieces())?;
    roots.extend(add_level(&mut writer, level));
    writer.stage(&roots)
}

fn with_lookup(
    mesh: &Mesh,
    lookup: &CharacterLookup,
    first_vertex: usize,
    left_out: &mut Vec<String>,
) -> Mesh {
    let (mut still, count) = (mesh.clone(), mesh.positions.len());
    (still.rigid, still.bindings) = (true, vec![(0, Affine3A::IDENTITY)]);
    // glTF allows no gap in the numbers of the sets.
    still.uvs.resize(count, Vec2::ZERO);
    for set in 1..lookup.first_set {
        still.attributes.insert(0, Attribute::of_uvs(set, &vec![Vec2::ZERO; count]));
    }
    for (set, values) in (lookup.first_set..).zip(&lookup.uv_sets) {
        let attribute = Attribute::of_uvs(set, &values[first_vertex..][..count]);
        if mesh.attributes.iter().any(|own| own.name == attribute.name) {
            left_out.push(format!("the characters' own {}, which the animation takes", attribute.name));
        }
        // Of two with one name, the later is used.
        still.attributes.push(attribute);
    }
    still
}
