//! The level and the cameras as prims.

use std::collections::HashMap;
use std::sync::Arc;

use glam::Vec2;

use super::materials::Materials;
use super::meshes::{add_mesh, add_triangles};
use super::time_code;
use crate::character::Scenery;
use crate::error::Result;
use crate::export::bake::cameras::{ASPECT, CLIPPING, CameraKey, CameraTrack};
use crate::io::usd::value::{boolean, double, double3, float, float2, float3, quat};
use crate::io::usd::{Prim, Prims, Value};
use crate::level::LevelPiece;

/// Full-frame film, in USD's tenths of a scene unit.
const APERTURE: f32 = 0.36;

/// Pieces from one file refer to the first of them.
pub(super) fn add_level(prims: &mut Prims, materials: &mut Materials, pieces: &[LevelPiece]) -> Result<()> {
    let mut known: HashMap<*const Scenery, Prim> = HashMap::new();
    for (index, piece) in pieces.iter().enumerate() {
        let top = prims.define(&Prim::top(), "Xform", &format!("level_{index}"));
        let operations = [
            ("double3 xformOp:translate", double3(piece.position)),
            ("quatf xformOp:orient", quat(piece.rotation.normalize())),
            ("float3 xformOp:scale", float3(piece.scale)),
        ];
        prims.transform(&top, operations.map(|(declaration, value)| (declaration, vec![(0.0, value)])));
        let Some(scenery) = piece.scenery() else {
            let mesh = add_triangles(prims, &top, "mesh", piece.vertices(), piece.triangles());
            prims.attribute(&mesh, "uniform bool doubleSided", boolean(true));
            continue;
        };
        match known.get(&Arc::as_ptr(scenery)) {
            Some(first) => prims.refer(&top, first),
            None => {
                scenery
                    .meshes
                    .iter()
                    .try_for_each(|mesh| add_mesh(prims, materials, &top, mesh).map(drop))?;
                known.insert(Arc::as_ptr(scenery), top);
            }
        }
    }
    Ok(())
}

pub(super) fn add_cameras(prims: &mut Prims, tracks: &[CameraTrack], fps: f64) {
    for CameraTrack { number, field_of_view, keys } in tracks {
        let camera = prims.define(&Prim::top(), "Camera", &format!("camera_{number}"));
        let samples = |value: fn(&CameraKey) -> Value| {
            keys.iter().map(|key| (time_code(key.time, fps), value(key))).collect()
        };
        let (places, turns) = (samples(|key| double3(key.eye)), samples(|key| quat(key.rotation)));
        prims.transform(&camera, [("double3 xformOp:translate", places), ("quatf xformOp:orient", turns)]);
        let height = APERTURE * ASPECT[1] as f32 / ASPECT[0] as f32;
        prims.attribute(&camera, "float horizontalAperture", float(APERTURE));
        prims.attribute(&camera, "float verticalAperture", float(height));
        prims.attribute(&camera, "float focalLength", float(0.5 * height / (0.5 * field_of_view).tan()));
        prims.attribute(&camera, "float2 clippingRange", float2(Vec2::from(CLIPPING)));
        prims.attribute(&camera, "custom double userProperties:starts_s", double(keys[0].time.into()));
    }
}
