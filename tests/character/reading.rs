//! The many ways that glTF has of saying one thing.

use std::fs;

use serde_json::{Value, json};
use throng::character::{Character, LoadOptions, Summary};
use throng::glam::{Mat4, Quat, Vec3, vec3};

use crate::character::file::*;
use crate::character::{at_rest, posed};
use crate::kit::assert_all_near;

const BENT: [Vec3; 4] = [vec3(0.0, 0.5, -0.5), vec3(0.2, 0.5, -0.5), CORNERS[2], CORNERS[3]];

#[track_caller]
pub fn assert_is_the_leg(leg: &Character, metres: f32) {
    assert_all_near(&leg.meshes[0].skin(&at_rest(leg)), &CORNERS, metres);
    assert_all_near(&leg.meshes[0].skin(&posed(leg, &leg.clips[0], 2.0)), &BENT, metres);
}

fn bone_names(character: &Character) -> Vec<&str> {
    character.skeleton.bones.iter().map(|bone| bone.name.as_str()).collect()
}

#[test]
fn a_skin_follows_its_joints_and_not_its_own_node() {
    let leg = File::leg().load();
    assert_is_the_leg(&leg, 1e-6);
    assert_eq!(bone_names(&leg), ["armature", "hip", "knee"]);
    assert_eq!(leg.meshes[0].triangles, [[0, 1, 2], [2, 1, 3]]);
    assert!(leg.warnings.is_empty() && !leg.meshes[0].rigid);
    let summary = leg.summary();
    assert_eq!(
        (summary.size, summary.meshes[0].vertices, summary.clips[0].duration),
        (vec3(0.2, 1.0, 0.0), 4, 2.0)
    );
}

#[test]
fn containers_and_uris_make_no_difference() {
    let (file, folder) = (File::leg(), tempfile::tempdir().unwrap());
    fs::create_dir(folder.path().join("my data")).unwrap();
    for name in ["my data/bén.bin", "50%25.bin"] {
        fs::write(folder.path().join(name), &file.binary).unwrap();
    }
    for (name, bytes) in [
        ("binary.GLTF", file.glb()),
        ("text.Vrm", file.text(&file.data_uri())),
        ("marked.gltf", [b"\xEF\xBB\xBF", &file.text(&file.data_uri())[..]].concat()),
        ("encoded.gltf", file.text("my%20data/b%C3%A9n.bin")),
        ("windows.gltf", file.text(".\\my data\\bén.bin")),
        ("unencoded.gltf", file.text("50%25.bin")),
    ] {
        fs::write(folder.path().join(name), bytes).unwrap();
        assert_eq!(Character::load(folder.path().join(name)).unwrap(), file.load(), "{name}");
    }
}

#[test]
fn matrix_nodes_equal_their_parts() {
    for scale in [vec3(2.0, 1.0, 0.5), vec3(1.0, -1.5, 1.0)] {
        let matrix = Mat4::from_scale_rotation_translation(scale, Quat::from_rotation_z(2.5), Vec3::ONE);
        let bytes = File::leg().set("/nodes/0/matrix", json!(matrix.to_cols_array())).glb();
        let leg = load_bytes(&bytes, &super::as_saved()).unwrap();
        assert_all_near(
            &leg.meshes[0].skin(&at_rest(&leg)),
            &CORNERS.map(|corner| matrix.transform_point3(corner)),
            1e-5,
        );
        let expected = if scale.y < 0.0 { [0, 2, 1] } else { [0, 1, 2] };
        assert_eq!(leg.meshes[0].triangles[0], expected, "a mirrored surface must still face out");
    }
}

#[test]
fn names_become_unique_and_given_ones_are_kept() {
    let mut file = File::leg();
    file.set("/nodes/0/name", "a").set("/nodes/1/name", "a").set("/nodes/2/name", "a_2");
    let clip = file.json["animations"][0].clone();
    file.set("/animations", vec![clip; 4]);
    let leg = file.set("/animations/2/name", Value::Null).set("/animations/3/name", "").load();
    assert_eq!(bone_names(&leg), ["a", "a_3", "a_2"]);
    assert_eq!(
        leg.clips.iter().map(|clip| &clip.name).collect::<Vec<_>>(),
        ["bend", "bend_2", "leg", "leg_2"]
    );
    assert_eq!(bone_names(&file.set("/nodes/1/name", Value::Null).load()), ["a", "node_1", "a_2"]);
}

#[test]
fn weights_are_normalised_over_all_sets() {
    let mut file = File::leg();
    let joints = file.add("VEC4", UNSIGNED_SHORT, &[[1_u16, 999, 0, 0]; 4]);
    let weights = file.add("VEC4", BYTE, &[[255_u8, 0, 0, 255], [0; 4], [0; 4], [0; 4]]);
    file.set(&format!("/accessors/{weights}/normalized"), true);
    file.set_attribute("JOINTS_1", joints);
    file.set_attribute("WEIGHTS_1", weights);
    let leg = file.load();
    assert_eq!(leg.meshes[0].influences_on(0).len(), 8);
    let bent = leg.meshes[0].skin(&posed(&leg, &leg.clips[0], 2.0));
    assert_all_near(&bent, &[BENT[0] * 2.0 / 3.0, BENT[1], BENT[2], BENT[3]], 1e-6);
}

#[test]
fn a_vertex_with_no_weight_follows_its_first_joint() {
    let mut file = File::leg();
    let leg = file.set("/accessors/3/bufferView", Value::Null).load();
    assert_is_the_leg(&leg, 1e-6);
    assert!(leg.warnings[0].contains("4 vertices with no weight"));
}

#[test]
fn quantized_and_strided_positions_are_read() {
    let mut file = File::leg();
    let padded = CORNERS.map(|corner| (corner * 32767.0).extend(-1.0).to_array().map(|value| value as i16));
    let positions = file.add("VEC3", SHORT, &padded);
    file.set("/accessors/7/normalized", true)
        .set("/bufferViews/7/byteStride", 8)
        .set_attribute("POSITION", positions);
    assert_is_the_leg(&file.load(), 1e-4);
}

#[test]
fn sparse_accessors_change_zeros_or_a_base() {
    let mut file = File::leg();
    let (indices, values) = (file.add_view(&[1, 2, 3]), file.add_view(bytemuck::cast_slice(&CORNERS[1..])));
    let base = file.add_view(bytemuck::cast_slice(&[Vec3::ZERO, Vec3::ONE, Vec3::ONE, Vec3::ONE]));
    let sparse = json!({"count": 3, "indices": {"bufferView": indices, "componentType": BYTE}, "values": {"bufferView": values}});
    file.set("/accessors/0/sparse", sparse);
    assert_is_the_leg(&file.set("/accessors/0/bufferView", base).load(), 1e-6);
    assert_is_the_leg(&file.set("/accessors/0/bufferView", Value::Null).load(), 1e-6);
    assert!(
        file.set("/accessors/0/count", 3).refusal().contains("sparse: sets element 3, and there are only 3")
    );
}

#[test]
fn strips_and_fans_keep_their_winding() {
    let mut file = File::leg();
    let fan = file.add("SCALAR", BYTE, &[0_u8, 1, 3, 2]);
    file.set("/meshes/0/primitives/0/mode", 6).set("/meshes/0/primitives/0/indices", fan);
    assert_eq!(file.load().meshes[0].triangles, [[0, 1, 3], [0, 3, 2]]);
    file.set("/meshes/0/primitives/0/mode", 5).set("/meshes/0/primitives/0/indices", Value::Null);
    assert_eq!(file.load().meshes[0].triangles, [[0, 1, 2], [1, 3, 2]]);
}

#[test]
fn rigid_meshes_follow_their_joint_and_loose_ones_are_named() {
    let mut file = File::leg();
    let boot = file.push("nodes", json!({"name": "boot", "mesh": 0, "translation": [1, 0, 0]}));
    let mount = file.push("nodes", json!({"name": "mount", "children": [boot], "translation": [0, -0.5, 0]}));
    let floor = file.push("nodes", json!({"name": "floor", "mesh": 0}));
    let leg =
        file.set("/nodes/2/children", json!([mount])).set("/nodes/0/children", json!([1, floor])).load();
    let mesh = &leg.meshes[1];
    assert_eq!((leg.meshes.len(), mesh.name.as_str(), mesh.rigid, mesh.bindings.len()), (2, "boot", true, 1));
    assert_all_near(&mesh.skin(&posed(&leg, &leg.clips[0], 2.0))[..1], &[BENT[0] + Vec3::X], 1e-6);
    assert!(leg.warnings[0].ends_with("left out: floor"));
    // Once a clip moves it, the mount is a bone.
    let leg = file.set("/animations/0/channels/0/target/node", mount).load();
    assert_all_near(
        &leg.meshes[1].skin(&posed(&leg, &leg.clips[0], 2.0))[2..3],
        &[vec3(1.0, 0.0, 1.0)],
        1e-6,
    );
}

#[test]
fn several_skins_and_roots_share_one_skeleton() {
    let mut file = File::leg();
    let root = file.push("nodes", json!({"name": "tail", "translation": [0, 0, 2]}));
    let skin = file.push("skins", json!({"joints": [root, 1]}));
    let second = file.push("nodes", json!({"mesh": 0, "skin": skin}));
    let leg = file.set("/scenes/0/nodes", json!([0, 3, root, second])).load();
    assert_eq!(bone_names(&leg), ["armature", "hip", "knee", "tail"]);
    assert_is_the_leg(&leg, 1e-6);
    assert_all_near(
        &leg.meshes[1].skin(&at_rest(&leg))[1..3],
        &[vec3(0.2, 0.0, 2.0), vec3(0.0, 2.0, 0.0)],
        1e-6,
    );
}

#[test]
fn each_interpolation_gives_its_known_value() {
    let mut file = File::leg();
    let line = file.add("VEC3", FLOAT, &[Vec3::ZERO, Vec3::X * 8.0]);
    // The cubic x = t³ has slopes 0 and 12 at its ends.
    let cubic = file.add("VEC3", FLOAT, &[9.0, 0.0, 0.0, 12.0, 8.0, 9.0].map(|x| Vec3::X * x));
    file.set("/animations/0/channels/0/target/path", "translation");
    for (interpolation, output, x) in
        [("STEP", line, 0.0), ("LINEAR", line, 6.0), ("CUBICSPLINE", cubic, 3.375)]
    {
        let sampler = json!({"input": 5, "output": output, "interpolation": interpolation});
        let leg = file.set("/animations/0/samplers/0", sampler).load();
        assert_eq!(leg.clips[0].sample(&leg.skeleton, 1.5)[2].translation, Vec3::X * x, "{interpolation}");
    }
}

#[test]
fn another_unit_is_guessed_and_clips_stay_right() {
    for (units_per_metre, factor) in [(100.0, 0.01), (1000.0, 0.001), (0.01, 100.0)] {
        let mut file = File::leg();
        let slide = file.add("VEC3", FLOAT, &[Vec3::ZERO, Vec3::Z * units_per_metre]);
        let sampler = json!({"input": 5, "output": slide});
        let channel = json!({"sampler": 0, "target": {"node": 0, "path": "translation"}});
        file.push("animations", json!({"samplers": [sampler], "channels": [channel]}));
        let leg = file.set("/nodes/0/scale", vec![units_per_metre; 3]).load();
        assert_is_the_leg(&leg, 1e-5);
        assert_all_near(
            &leg.meshes[0].skin(&posed(&leg, &leg.clips[1], 2.0)),
            &CORNERS.map(|at| at + Vec3::Z),
            1e-5,
        );
        assert_eq!(leg.unit_scale, factor);
        assert!(leg.warnings[0].contains("--unit-scale") && leg.warnings[0].contains("`unit_scale`"));

        let chosen = load_bytes(&file.glb(), &LoadOptions::default().with_unit_scale(0.5)).unwrap();
        assert!((chosen.summary().size.y / units_per_metre - 0.5).abs() < 1e-6 && chosen.warnings.is_empty());
    }
    for bad in [0.0, -1.0, f32::NAN] {
        let error = load_bytes(&File::leg().glb(), &LoadOptions::default().with_unit_scale(bad)).unwrap_err();
        assert!(error.to_string().starts_with("unit_scale is"));
    }
}

#[test]
fn a_file_with_no_mesh_has_its_nodes_as_bones() {
    let mut file = File::leg();
    let with_skin = file.set("/nodes/3", json!({"name": "marker"})).load();
    assert_eq!(bone_names(&with_skin), ["armature", "hip", "knee"]);
    let bare = file.set("/skins", json!([])).load();
    assert_eq!(bone_names(&bare), ["armature", "hip", "knee", "marker"]);
    assert!(bare.meshes.is_empty() && bare.clips[0].channels[0].bone == 2);
}

#[test]
fn a_mesh_with_no_skeleton_is_refused_but_described() {
    let mut file = File::leg();
    file.set("/skins", json!([])).set("/nodes/3", json!({"mesh": 0, "scale": [50, 50, 50]}));
    assert!(
        file.refusal().contains("has no skeleton: it holds 1 mesh with no skin (2 triangles) and 1 clip")
    );
    let path = tempfile::NamedTempFile::new().unwrap();
    fs::write(&path, file.glb()).unwrap();
    let summary = Summary::of_file(&path, &LoadOptions::default()).unwrap();
    assert_eq!(
        (summary.size, summary.bones.len(), summary.meshes[0].triangles),
        (vec3(10.0, 50.0, 0.0), 0, 2)
    );
}

#[test]
fn vrm_roles_take_their_vrm_1_names() {
    let old = json!([{"bone": "hips", "node": 1}, {"bone": "leftThumbProximal", "node": 2}, {"bone": "jaw", "node": -1}]);
    let new = json!({"hips": {"node": 1}, "leftThumbMetacarpal": {"node": 2}});
    for (name, map, forward) in
        [("VRM", &old, -Vec3::Z), ("VRMC_vrm", &new, Vec3::Z), ("VRMC_vrm_animation", &new, Vec3::Z)]
    {
        let leg = File::leg().set("/extensions", json!({name: {"humanoid": {"humanBones": map}}})).load();
        let roles: Vec<_> = leg.skeleton.bones.iter().map(|bone| bone.humanoid.as_deref()).collect();
        assert_eq!(
            (roles, leg.forward),
            (vec![None, Some("hips"), Some("leftThumbMetacarpal")], Some(forward))
        );
    }
}

#[test]
fn faults_in_materials_and_textures_do_no_harm() {
    let mut file = File::leg();
    file.set("/extensionsRequired", json!(["EXT_texture_webp", "KHR_materials_unlit"]));
    file.set("/images", json!([{"uri": "missing.png"}])).set("/materials", json!([{"alphaCutoff": "half"}]));
    assert_is_the_leg(&file.load(), 1e-6);
}
