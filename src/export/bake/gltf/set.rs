//! The level and the cameras as glTF nodes.

use std::collections::HashMap;
use std::sync::Arc;

use glam::{Affine3A, Vec3, Vec4};
use serde_json::{Value, json};

use crate::character::write::{Animation, Materials, add_mesh, add_triangles, node};
use crate::character::{Channel, Interpolation, Property, Scenery, Transform};
use crate::error::Result;
use crate::export::bake::cameras::{ASPECT, CLIPPING, CameraKey, CameraTrack};
use crate::io::gltf::GltfWriter;
use crate::level::LevelPiece;

/// The node of a piece, and its children. Their meshes have been written.
pub(in crate::export::bake) struct LevelNode(Value, Vec<Value>);

/// Pieces from one file share its meshes.
pub(in crate::export::bake) fn level_nodes(
    writer: &mut GltfWriter,
    materials: &mut Materials,
    pieces: &[LevelPiece],
) -> Result<Vec<LevelNode>> {
    let (mut nodes, mut known): (Vec<LevelNode>, HashMap<*const Scenery, Vec<Value>>) = Default::default();
    for (index, piece) in pieces.iter().enumerate() {
        let name = format!("level {index}");
        let place =
            Transform { translation: piece.position.as_vec3(), rotation: piece.rotation, scale: piece.scale };
        let mut top = node(&name, place);
        let Some(scenery) = piece.scenery() else {
            top["mesh"] = json!(add_triangles(writer, &name, piece.vertices(), piece.triangles())?);
            nodes.push(LevelNode(top, Vec::new()));
            continue;
        };
        let children = known.entry(Arc::as_ptr(scenery)).or_default();
        for mesh in &scenery.meshes[children.len()..] {
            children.push(
                json!({"name": mesh.name, "mesh": add_mesh(writer, materials, mesh, &[Affine3A::IDENTITY])?}),
            );
        }
        nodes.push(LevelNode(top, children.clone()));
    }
    Ok(nodes)
}

/// Returns the index of each piece's node.
pub(in crate::export::bake) fn add_level(writer: &mut GltfWriter, nodes: Vec<LevelNode>) -> Vec<usize> {
    let add = |LevelNode(mut top, children): LevelNode| {
        if !children.is_empty() {
            top["children"] = children.into_iter().map(|child| writer.push("nodes", child)).collect();
        }
        writer.push("nodes", top)
    };
    nodes.into_iter().map(add).collect()
}

/// Returns the index of each camera's node.
pub(super) fn add_cameras(
    writer: &mut GltfWriter,
    animation: &mut Animation,
    tracks: &[CameraTrack],
) -> Result<Vec<usize>> {
    let mut nodes = Vec::new();
    for CameraTrack { number, field_of_view, keys } in tracks {
        let (name, aspect, [near, far]) =
            (format!("camera {number}"), ASPECT[0] as f32 / ASPECT[1] as f32, CLIPPING);
        let place = |key: &CameraKey| Transform {
            translation: key.eye.as_vec3(),
            rotation: key.rotation,
            scale: Vec3::ONE,
        };
        let lens = json!({"yfov": field_of_view, "aspectRatio": aspect, "znear": near, "zfar": far});
        let mut own = node(&name, place(&keys[0]));
        own["camera"] =
            writer.push("cameras", json!({"name": name, "type": "perspective", "perspective": lens})).into();
        own["extras"] = json!({"starts_s": keys[0].time});
        nodes.push(writer.push("nodes", own));
        for property in [Property::Translation, Property::Rotation] {
            let (times, values): (Vec<f32>, Vec<Vec4>) =
                keys.iter().map(|key| (key.time, place(key).get(property))).unzip();
            if values.iter().any(|&value| value != values[0]) {
                let channel =
                    Channel { bone: 0, property, interpolation: Interpolation::Linear, times, values };
                animation.add(writer, nodes[nodes.len() - 1], &channel)?;
            }
        }
    }
    Ok(nodes)
}
