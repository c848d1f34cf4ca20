//! The level and the cameras as prims.

use std::collections::HashMap;
use std::sync::Arc;

use glam::Vec2;
use openusd::sdf::Value;

use super::layer::{Layer, Prim};
use super::materials::Materials;
use super::meshes::{add_mesh, add_triangles};
use super::time_code;
use super::values::{double3, float2, float3, quatf};
use crate::character::Scenery;
use crate::error::Result;
use crate::export::bake::cameras::{ASPECT, CLIPPING, CameraKey, CameraTrack};
use crate::level::LevelPiece;

/// Full-frame film, in USD's tenths of a scene unit.
const APERTURE: f32 = 0.36;

/// Pieces from one file refer to the first of them.
pub(super) fn add_level(
    layer: &mut Layer,
    materials: &mut Materials,
    world: &Prim,
    pieces: &[LevelPiece],
) -> Result<()> {
    let mut known: HashMap<*const Scenery, Prim> = HashMap::new();
    for (index, piece) in pieces.iter().enumerate() {
        let top = layer.define(world, "Xform", &format!("level_{index}"));
        let operations = [
            ("double3 xformOp:translate", double3(piece.position)),
            ("quatf xformOp:orient", Value::Quatf(quatf(piece.rotation.normalize()))),
            ("float3 xformOp:scale", float3(piece.scale)),
        ];
        layer.transform(&top, operations.map(|(declaration, value)| (declaration, vec![(0.0, value)])));
        let Some(scenery) = piece.scenery() else {
            let mesh = add_triangles(layer, &top, "mesh", piece.vertices(), piece.triangles());
            layer.attribute(&mesh, "uniform bool doubleSided", Value::Bool(true));
            continue;
        };
        match known.get(&Arc::as_ptr(scenery)) {
            Some(first) => layer.refer(&top, first),
            None => {
                scenery
                    .meshes
                    .iter()
                    .try_for_each(|mesh| add_mesh(layer, materials, &top, mesh).map(drop))?;
                known.insert(Arc::as_ptr(scenery), top);
            }
        }
    }
    Ok(())
}

pub(super) fn add_cameras(layer: &mut Layer, world: &Prim, tracks: &[CameraTrack], fps: f64) {
    for CameraTrack { number, field_of_view, keys } in tracks {
        let camera = layer.define(world, "Camera", &format!("camera_{number}"));
        let samples = |value: fn(&CameraKey) -> Value| {
            keys.iter().map(|key| (time_code(key.time, fps), value(key))).collect()
        };
        let (places, turns) =
            (samples(|key| double3(key.eye)), samples(|key| Value::Quatf(quatf(key.rotation))));
        layer.transform(&camera, [("double3 xformOp:translate", places), ("quatf xformOp:orient", turns)]);
        let height = APERTURE * ASPECT[1] as f32 / ASPECT[0] as f32;
        layer.attribute(&camera, "float horizontalAperture", Value::Float(APERTURE));
        layer.attribute(&camera, "float verticalAperture", Value::Float(height));
        layer.attribute(
            &camera,
            "float focalLength",
            Value::Float(0.5 * height / (0.5 * field_of_view).tan()),
        );
        layer.attribute(&camera, "float2 clippingRange", float2(Vec2::from(CLIPPING)));
        layer.attribute(&camera, "custom double userProperties:starts_s", Value::Double(keys[0].time.into()));
    }
}
