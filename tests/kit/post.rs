//! The smallest character file: a square post 2 units tall, skinned to two bones.

use std::path::Path;

use base64::Engine;
use serde_json::{Value, json};

/// Bones `base` and `top` are at y = 0.5 and 1, and there is no clip.
pub fn post() -> Value {
    let ring = |y: f32| [[-0.1, y, -0.1], [0.1, y, -0.1], [0.1, y, 0.1], [-0.1, y, 0.1]];
    let corners: Vec<[f32; 3]> = [0.0, 0.9, 1.1, 2.0].into_iter().flat_map(ring).collect();
    let side = |corner: u16| {
        let next = corner / 4 * 4 + (corner + 1) % 4;
        [corner, corner + 4, next, next, corner + 4, next + 4]
    };
    let indices: Vec<u16> =
        (0..12).flat_map(side).chain([0, 1, 2, 0, 2, 3, 12, 14, 13, 12, 15, 14]).collect();
    let joints: Vec<[u8; 4]> = (0..16).map(|corner| [corner / 8, 0, 0, 0]).collect();
    let weights = [[1.0_f32, 0.0, 0.0, 0.0]; 16];
    let binds = [-0.5, -1.0].map(|y| throng::glam::Mat4::from_translation(throng::glam::Vec3::Y * y));
    let parts: [(&[u8], &str, u32, usize); 5] = [
        (bytemuck::cast_slice(&corners), "VEC3", 5126, 16),
        (bytemuck::cast_slice(&indices), "SCALAR", 5123, indices.len()),
        (bytemuck::cast_slice(&joints), "VEC4", 5121, 16),
        (bytemuck::cast_slice(&weights), "VEC4", 5126, 16),
        (bytemuck::cast_slice(&binds), "MAT4", 5126, 2),
    ];
    let (mut bytes, mut views, mut accessors) = (Vec::new(), Vec::new(), Vec::new());
    for (part, shape, component, count) in parts {
        accessors.push(
            json!({"bufferView": views.len(), "type": shape, "componentType": component, "count": count}),
        );
        views.push(json!({"buffer": 0, "byteOffset": bytes.len(), "byteLength": part.len()}));
        bytes.extend_from_slice(part);
    }
    let uri =
        format!("data:application/octet-stream;base64,{}", base64::prelude::BASE64_STANDARD.encode(&bytes));
    json!({
        "asset": {"version": "2.0"},
        "scenes": [{"nodes": [0, 2]}],
        "nodes": [
            {"name": "base", "translation": [0, 0.5, 0], "children": [1]},
            {"name": "top", "translation": [0, 0.5, 0]},
            {"name": "post", "mesh": 0, "skin": 0},
        ],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0, "JOINTS_0": 2, "WEIGHTS_0": 3}, "indices": 1}]}],
        "skins": [{"joints": [0, 1], "inverseBindMatrices": 4}],
        "buffers": [{"byteLength": bytes.len(), "uri": uri}],
        "bufferViews": views,
        "accessors": accessors,
    })
}

pub fn write_post(path: &Path) {
    std::fs::create_dir_all(path.parent().unwrap()).unwrap();
    std::fs::write(path, post().to_string()).unwrap();
}
