//! A broken file gets an error with its name, the place and the cause; never a panic.

use serde_json::{Value, json};
use throng::character::{Character, LoadOptions};

use crate::character::file::*;
use crate::character::{Random, at_rest};

#[test]
fn each_fault_in_the_json_is_named() {
    for (pointer, value, expected) in [
        ("/asset/version", json!("1.0"), "is glTF version 1.0"),
        (
            "/extensionsRequired",
            json!(["EXT_mesh_gpu_instancing"]),
            "requires the extension EXT_mesh_gpu_instancing",
        ),
        ("/nodes/1/translation", json!("up"), "nodes[1].translation: bad JSON: invalid type"),
        ("/nodes/1/translation/0", json!(1e60), "node 1 `hip`: its transform is not finite"),
        ("/nodes/1/rotation", json!([0, 0, 0, 0]), "node 1 `hip`: its rotation is not a unit quaternion"),
        ("/nodes/0/scale", json!([1e30, 1e30, 1e30]), "which no unit explains"),
        ("/nodes/2/children", json!([0]), "the nodes form a cycle"),
        ("/nodes/3/children", json!([2]), "node 2 `knee`: is a child of both node 1 and node 3"),
        ("/nodes/2/children", json!([9]), "node 2 `knee`: refers to node 9, and there are only 4"),
        ("/nodes/3/mesh", json!(5), "node 3 `skin`: refers to mesh 5"),
        ("/nodes/3/mesh", json!(1_u64 << 32), "nodes[3].mesh"),
        ("/nodes/3/skin", json!(5), "node 3 `skin`: refers to skin 5"),
        ("/scene", json!(2), "refers to scene 2"),
        ("/skins/0/joints", json!([2]), "vertex 2: refers to joint 1, and there are only 1"),
        ("/skins/0/joints", json!([0, 1, 2]), "skin 0: has 3 joints and 2 inverse bind matrices"),
        ("/accessors/0/count", json!(3), "primitive 0: indices: refers to vertex 3"),
        ("/accessors/0/count", json!(u64::MAX), "POSITION: accessor 0: needs bytes"),
        (
            "/accessors/0",
            json!({"type": "VEC3", "componentType": FLOAT, "count": 1 << 30}),
            "far more than a file of this size",
        ),
        ("/accessors/0/type", json!("VEC2"), "accessor 0: its type must be VEC3"),
        ("/accessors/1/count", json!(5), "has 5 corners"),
        ("/accessors/3/count", json!(2), "for each of the 4 vertices"),
        ("/accessors/6/count", json!(1), "animation 0 `bend`: channel 0: has 2 key times and 1 values"),
        ("/bufferViews/0/byteStride", json!(4), "take 12 bytes, but lie 4 apart"),
        ("/bufferViews/0/byteOffset", json!(u64::MAX), "buffer view 0: needs bytes"),
        ("/buffers/0/byteLength", json!(1_u64 << 50), "buffer 0: is cut short"),
        ("/animations/0/samplers/0/interpolation", json!("BEZIER"), "unknown interpolation `BEZIER`"),
    ] {
        let message = File::leg().set(pointer, value).refusal();
        assert!(message.contains(expected), "{pointer}: {message}");
    }
}

#[test]
fn each_fault_in_the_numbers_is_named() {
    for (view, number, value, expected) in [
        (0, 4, f32::NAN, "POSITION: accessor 0: element 1 holds NaN"),
        (3, 0, -0.5, "vertex 0: has the negative weight -0.5"),
        (4, 17, f32::INFINITY, "skin 0: accessor 4: element 1 holds inf"),
        (5, 0, 3.0, "channel 0: key 1: key times must rise, and 2 s follows 3 s"),
        (6, 3, 0.0, "key 0: its rotation is not a unit quaternion"),
    ] {
        let mut file = File::leg();
        let start = file.json["bufferViews"][view]["byteOffset"].as_u64().unwrap() as usize + 4 * number;
        file.binary[start..start + 4].copy_from_slice(&value.to_le_bytes());
        assert!(file.refusal().contains(expected), "{}", file.refusal());
    }
}

#[test]
fn a_file_cut_anywhere_is_refused() {
    let file = File::leg();
    for bytes in [file.glb(), file.text(&file.data_uri())] {
        for length in (0..32).chain((32..bytes.len()).step_by(7)) {
            let message = refusal_of(&bytes[..length]);
            assert!(length < 4 || message.contains("cut short"), "{length}: {message}");
        }
    }
}

#[test]
fn only_relative_paths_to_regular_files_are_opened() {
    let (file, folder) = (File::leg(), tempfile::tempdir().unwrap());
    let real = folder.path().join("leg.bin");
    std::fs::write(&real, &file.binary).unwrap();
    let absolute = real.to_str().unwrap();
    for uri in [
        absolute.into(),
        format!("file://{absolute}"),
        absolute.replace('/', "%2F"),
        absolute.replace('/', "\\"),
        "C:leg.bin".into(),
    ] {
        assert!(refusal_of(&file.text(&uri)).contains("is not a relative path"), "{uri}");
    }
    assert!(refusal_of(&file.text(".")).contains("is a folder"));
    assert!(refusal_of(&file.text("gone.bin")).ends_with("gone.bin: no such file"));
    assert!(refusal_of(&file.text("data:;base64,!")).contains("buffer 0: its data URI is not base64"));
}

#[test]
fn a_very_deep_hierarchy_loads() {
    let mut file = File::leg();
    let top =
        (0..16_000).fold(0, |child, _| file.push("nodes", json!({"name": "link", "children": [child]})));
    assert_eq!(file.set("/scenes/0/nodes/0", top).load().skeleton.bones.len(), 16_003);
}

#[test]
fn mutated_files_are_refused_or_sound() {
    assert_survives_mutation(&File::leg(), 4000);
}

pub fn assert_survives_mutation(original: &File, rounds: usize) {
    let values = json!([
        0,
        1,
        2,
        3,
        5,
        -1,
        255,
        5121,
        5126,
        65536,
        4e9,
        u32::MAX,
        u64::MAX,
        1e38,
        1e-40,
        null,
        "",
        "VEC4",
        [],
        {}
    ]);
    let values = values.as_array().unwrap();
    let mut pointers = Vec::new();
    list_pointers(&original.json, "", &mut pointers);
    let (mut random, mut accepted) = (Random(1), 0);
    for round in 0..rounds {
        let mut file = original.clone();
        for _ in 0..=random.below(3) {
            let at = random.below(file.binary.len());
            match file.json.pointer_mut(&pointers[random.below(pointers.len())]) {
                Some(value) if round % 3 > 0 => *value = values[random.below(values.len())].clone(),
                _ => file.binary[at] = random.below(256) as u8,
            }
        }
        let mut bytes = file.glb();
        if round % 10 == 0 {
            bytes[random.below(24)] = random.below(256) as u8;
        }
        if let Ok(character) = load_bytes(&bytes, &LoadOptions::default()) {
            assert_sound(&character);
            accepted += 1;
        }
    }
    assert!((rounds / 10..rounds * 9 / 10).contains(&accepted), "{accepted} of {rounds} were accepted");
}

fn list_pointers(value: &Value, path: &str, pointers: &mut Vec<String>) {
    let children: Vec<(String, &Value)> = match value {
        Value::Object(map) => map.iter().map(|(key, child)| (key.clone(), child)).collect(),
        Value::Array(list) => {
            list.iter().enumerate().map(|(index, child)| (index.to_string(), child)).collect()
        }
        _ => Vec::new(),
    };
    for (key, child) in children {
        pointers.push(format!("{path}/{key}"));
        list_pointers(child, &format!("{path}/{key}"), pointers);
    }
}

/// What the types promise of a character.
pub fn assert_sound(character: &Character) {
    for (index, bone) in character.skeleton.bones.iter().enumerate() {
        assert!(bone.parent.is_none_or(|parent| parent < index) && bone.rest.rotation.is_normalized());
        assert_eq!(character.skeleton.bone_index(&bone.name).unwrap(), index);
    }
    for mesh in &character.meshes {
        assert!(mesh.skin(&at_rest(character)).iter().all(|point| point.is_finite()));
        assert!(mesh.triangles.as_flattened().iter().all(|&corner| (corner as usize) < mesh.positions.len()));
        for vertex in 0..mesh.positions.len() {
            assert!(
                (mesh.influences_on(vertex).iter().map(|part| part.weight).sum::<f32>() - 1.0).abs() < 1e-5
            );
        }
    }
    for clip in &character.clips {
        assert!(
            clip.sample(&character.skeleton, 0.5 * clip.duration())
                .iter()
                .all(|bone| bone.rotation.is_normalized())
        );
        assert!(clip.channels.iter().all(|channel| channel.values.iter().all(|value| value.is_finite())));
    }
}
