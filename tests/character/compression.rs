//! Compressed files: read when their feature is on, and refused by name when it is off.

use serde_json::json;

use crate::character::file::File;

#[cfg(not(feature = "draco"))]
#[test]
fn draco_is_refused_by_name() {
    let message = File::leg().set("/extensionsRequired", json!(["KHR_draco_mesh_compression"])).refusal();
    assert!(
        message.contains("KHR_draco_mesh_compression") && message.contains("`draco` feature"),
        "{message}"
    );
}

#[cfg(not(feature = "meshopt"))]
#[test]
fn meshopt_is_refused_by_name() {
    let message = File::leg().set("/extensionsRequired", json!(["EXT_meshopt_compression"])).refusal();
    assert!(
        message.contains("EXT_meshopt_compression") && message.contains("`meshopt` feature"),
        "{message}"
    );
}

#[cfg(feature = "draco")]
#[test]
fn data_that_is_not_draco_is_refused() {
    let extension = json!({"KHR_draco_mesh_compression": {"bufferView": 4, "attributes": {"POSITION": 0}}});
    let message = File::leg().set("/meshes/0/primitives/0/extensions", extension).refusal();
    assert!(message.contains("primitive 0: Draco: the compressed data is damaged"), "{message}");
}

#[cfg(feature = "meshopt")]
#[test]
fn meshopt_views_are_decoded_and_damage_is_survived() {
    let mut file = File::leg();
    file.set("/extensionsRequired", json!(["EXT_meshopt_compression"]));
    file.push(
        "buffers",
        json!({"byteLength": 64, "extensions": {"EXT_meshopt_compression": {"fallback": true}}}),
    );
    let positions = meshopt::encode_filter_exp(
        &crate::character::file::CORNERS.map(Into::<[f32; 3]>::into),
        20,
        meshopt::EncodeExpMode::Separate,
    );
    let rotations =
        meshopt::encode_filter_quat(&[[0.0, 0.0, 0.0, 1.0], [0.5_f32.sqrt(), 0.0, 0.0, 0.5_f32.sqrt()]], 16);
    file.set("/accessors/6/componentType", crate::character::file::SHORT)
        .set("/accessors/6/normalized", true);
    for (view, bytes, mode, filter, count, stride) in [
        (0, meshopt::encode_vertex_buffer(&positions), "ATTRIBUTES", "EXPONENTIAL", 4, 12),
        (1, meshopt::encode_index_buffer(&[0, 1, 2, 2, 1, 3], 4), "TRIANGLES", "NONE", 6, 2),
        (6, meshopt::encode_vertex_buffer(&rotations), "ATTRIBUTES", "QUATERNION", 2, 8),
    ] {
        let source = file.add_view(&bytes.unwrap());
        let mut compression = file.json["bufferViews"][source].clone();
        (compression["mode"], compression["filter"]) = (mode.into(), filter.into());
        (compression["count"], compression["byteStride"]) = (count.into(), stride.into());
        let extensions = json!({"EXT_meshopt_compression": compression});
        file.json["bufferViews"][view] =
            json!({"buffer": 1, "byteLength": count * stride, "extensions": extensions});
    }
    crate::character::reading::assert_is_the_leg(&file.load(), 1e-4);
    assert_eq!(file.load().meshes[0].triangles, [[0, 1, 2], [2, 1, 3]]);
    crate::character::bad_files::assert_survives_mutation(&file, 1500);
}
