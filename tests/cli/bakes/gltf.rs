//! What a glTF bake keeps besides the motion.

use serde_json::json;

use super::*;
use crate::kit::{assert_has, assert_near, corpus};

/// Puts what each reference to a texture stands for in its place.
fn resolve_textures(json: &mut Value, file: &Value, image_of: &dyn Fn(usize) -> Vec<u8>) {
    for (key, value) in json.as_object_mut().into_iter().flatten() {
        if key.ends_with("Texture") {
            let texture = item(file, "textures", &value["index"]);
            let source =
                texture.get("source").unwrap_or(&texture["extensions"]["EXT_texture_webp"]["source"]);
            let sampler = texture.get("sampler").map(|index| item(file, "samplers", index));
            value["index"] = json!([image_of(number(source)), sampler]);
        }
        resolve_textures(value, file, image_of);
    }
}

#[test]
fn it_keeps_materials_attributes_and_morph_targets_and_adds_cameras_and_facts() {
    let folder = sample::scene();
    let report = folder.json("run a.toml --bake a.glb --bake-level");
    assert_eq!(report["warnings"], json!([]));
    assert_valid_gltf(&folder, "a.glb");
    let (bytes, source) = (folder.read("a.glb"), sample::character());
    let file = split(&bytes);
    let json = &file.0;
    let node = |name: &str| list(&json["nodes"]).iter().find(|node| node["name"] == name).expect(name);

    let mesh = item(json, "meshes", &node("post")["mesh"]);
    let primitive = &mesh["primitives"][0];
    let (mut kept, mut original) =
        (item(json, "materials", &primitive["material"]).clone(), source["materials"][0].clone());
    resolve_textures(&mut kept, json, &|index| bytes_of(&file, &json["images"][index]).to_vec());
    resolve_textures(&mut original, &source, &sample::image);
    assert_eq!(kept, original);
    for (name, _, values) in sample::attributes() {
        assert_eq!(floats_of(&file, &primitive["attributes"][name]), values, "{name}");
    }
    let sparse = &item(json, "accessors", &primitive["targets"][0]["POSITION"])["sparse"];
    assert_eq!(bytes_of(&file, &sparse["indices"]), 5_u32.to_le_bytes());
    assert_eq!(bytes_of(&file, &sparse["values"]), bytemuck::bytes_of(&[0.0_f32, 0.25, 0.0]));
    assert_eq!(mesh["extras"]["targetNames"], json!(["bulge"]));
    let of_level = item(json, "meshes", &item(json, "nodes", &node("level 1")["children"][0])["mesh"]);
    assert_eq!(of_level["primitives"][0]["material"], primitive["material"]);

    let (facts, entries) = (&node("ragdoll 0")["extras"], list(&report["log"]["entries"]));
    let logged = |what: &str| entries.iter().find(|entry| entry["what"] == what).expect(what);
    assert_eq!(
        (&facts["crowd_name"], &facts["hit_bones"]),
        (&json!("north"), &json!([logged("shot")["bone"]]))
    );
    for (found, what) in [(&facts["hit_times_s"][0], "shot"), (&facts["died_s"], "died")] {
        assert_near(found.as_f64().unwrap(), logged(what)["time"].as_f64().unwrap(), 1e-4);
    }
    assert_eq!(node("ragdoll 1")["extras"], json!({"ragdoll": 1, "crowd": 0, "crowd_name": "north"}));
    assert_eq!(node("ragdoll 2")["extras"]["crowd"], 1);

    let lens = &item(json, "cameras", &node("camera 0")["camera"])["perspective"];
    assert_near(lens["yfov"].as_f64().unwrap(), 50_f64.to_radians(), 1e-6);
    assert_eq!(
        (vector(&node("camera 0")["translation"]), node("camera 0").get("rotation")),
        (Vec3::new(300.0, 2.0, 12.0), None)
    );
    assert_eq!(node("camera 1")["extras"]["starts_s"], 0.5);
    let is_of_orbit =
        |channel: &&Value| item(json, "nodes", &channel["target"]["node"])["name"] == "camera 1";
    assert_eq!(list(&json["animations"][0]["channels"]).iter().filter(is_of_orbit).count(), 2);
}

#[test]
fn what_cannot_be_kept_is_named() {
    let (folder, mut file) = (Folder::new(), sample::character());
    file["meshes"][0]["primitives"]
        .as_array_mut()
        .unwrap()
        .push(json!({"attributes": {"POSITION": 0}, "mode": 1}));
    file["meshes"][0]["primitives"][0]["attributes"]["_HEAT"] = 4.into();
    (file["nodes"][0]["camera"], file["extensions"]) = (0.into(), json!({"KHR_lights_punctual": {}}));
    file["textures"][4] = json!({});
    folder.write("a.gltf", file.to_string());
    let run = "run a.gltf --count 1 --seconds 0.1";
    assert_eq!(folder.json(run)["warnings"], json!([]));
    let warnings = folder.json(&format!("{run} --bake b.glb"))["warnings"].to_string();
    for part in ["points and lines of mesh `post`", "_HEAT", "cameras", "KHR_lights_punctual", "texture 4"] {
        assert_has(&warnings, part);
    }
    assert_valid_gltf(&folder, "b.glb");
}

#[test]
#[ignore = "needs the corpus"]
fn bakes_of_real_characters_are_valid() {
    for name in [
        "KayKit_Knight.glb",
        "RobotExpressive.glb",
        "VALID_avatar_meshopt.glb",
        "cool_loops.vrm",
        "Quaternius_Astronaut_draco.glb",
    ] {
        let folder = Folder::new();
        Outcome::of(
            folder.command("run --count 2 --seconds 0.2 --bake a.glb").arg(corpus("gltf").join(name)),
        )
        .with_status(0);
        assert_valid_gltf(&folder, "a.glb");
    }
}
