//! USD, as OpenUSD and Blender read it.

use serde_json::json;

use super::sample::{ODD_NAME, TIMES};
use super::*;
use crate::kit::{assert_has, assert_near, corpus};

fn points(value: &Value) -> Vec<Vec3> {
    list(value).iter().map(vector).collect()
}

#[test]
fn each_kind_of_file_has_our_points_materials_cameras_and_facts() {
    let folder = sample::scene();
    folder.json("run a.toml --bake a.glb --bake-tolerance 0");
    let (ours, json) = (as_saved(&folder.path("a.glb")), json_of(&folder.read("a.glb")));
    for (name, flags, prototypes) in [("a.usdc", "", 0), ("b.usda", "", 0), ("c.usdz", "--bake-instanced", 3)]
    {
        let warnings =
            folder.json(&format!("run a.toml --bake-level --bake {name} {flags}"))["warnings"].to_string();
        ["morph targets", "KHR_materials_clearcoat", "occlusion map", "_HEAT"]
            .iter()
            .for_each(|part| assert_has(&warnings, part));
        let found = read_usd(&folder, name, &TIMES);
        assert_eq!(found["prototypes"], prototypes);
        for ragdoll in 0..4 {
            let (member, top) =
                (&found["members"][format!("ragdoll_{ragdoll}")], format!("ragdoll {ragdoll}"));
            for (found, time) in list(&member["points"]).iter().zip(TIMES) {
                let expected = points_of(&ours, &top, Some(("simulation", time)));
                assert_eq!(expected.is_empty(), (ragdoll, time) == (2, 0.0));
                assert_same_points(&points(found), &expected, &format!("{name}, {top} at {time} s"));
            }
            assert_eq!(
                member["facts"],
                list(&json["nodes"]).iter().find(|node| node["name"] == top).unwrap()["extras"]
            );
        }
        assert_eq!(found["members"]["ragdoll_2"]["bones"], json!(["base", ODD_NAME]));
        assert!(["level_0", "level_1"].iter().all(|level| list(&found["prims"]).contains(&json!(level))));
        let maps = [
            ("diffuseColor", "rgb"),
            ("roughness", "g"),
            ("metallic", "b"),
            ("normal", "rgb"),
            ("emissiveColor", "rgb"),
        ];
        for (input, output) in maps {
            assert_eq!(
                found["materials"][ODD_NAME][input],
                json!({"output": output, "is_found": true}),
                "{name}"
            );
        }
        assert_near(vector(&found["materials"]["wood"]["diffuseColor"]), [0.74, 0.52, 0.33], 1e-6);
        let (fixed, orbit) = (&found["cameras"]["camera_0"][1], &found["cameras"]["camera_1"][2]);
        assert_near(vector(&fixed["direction"]), Vec3::NEG_Z, 1e-6);
        assert_near(fixed["field_of_view"].as_f64().unwrap(), 50.0, 1e-3);
        let from_target =
            throng::glam::Quat::from_rotation_y((0.3_f32 * 12.0).to_radians()) * Vec3::new(0.0, 2.0, 7.0);
        assert_near(vector(&orbit["eye"]), Vec3::new(300.0, 1.0, 5.0) + from_target, 1e-3);
        assert_near(vector(&orbit["direction"]), -from_target.normalize(), 1e-4);
    }
    assert_eq!(
        [0, 1].map(|number| folder.read(&format!("a-texture-{number}.{}", ["png", "jpg"][number]))),
        [0, 1].map(sample::image)
    );
    assert!(!folder.path("c-texture-0.png").exists());
}

#[test]
fn deaths_and_last_poses_are_as_in_gltf() {
    let folder = sample::scene();
    for (layout, name) in [("deaths", "d"), ("poses", "p")] {
        let tolerance = if layout == "deaths" { "--bake-tolerance 0" } else { "" };
        folder.json(&format!("run a.toml --bake-as {layout} --bake {name}.glb {tolerance}"));
        folder.json(&format!("run a.toml --bake-as {layout} --bake {name}.usdc"));
        assert_valid_gltf(&folder, &format!("{name}.glb"));
    }
    let (found, ours) = (read_usd(&folder, "d.usdc", &[0.4]), as_saved(&folder.path("d.glb")));
    for (member, top, clip) in [("death_0", "character 0", "death 0"), ("fall_2", "character 1", "fall 2")] {
        assert_same_points(
            &points(&found["members"][member]["points"][0]),
            &points_of(&ours, top, Some((clip, 0.4))),
            member,
        );
    }
    let facts = &found["members"]["death_0"]["facts"];
    assert_eq!(*facts, json_of(&folder.read("d.glb"))["animations"][0]["extras"]);
    assert_near(facts["died_s"].as_f64().unwrap(), 0.0, 0.07);

    let (found, ours) = (read_usd(&folder, "p.usdc", &[]), as_saved(&folder.path("p.glb")));
    for ragdoll in 0..4 {
        let expected = points_of(&ours, &format!("ragdoll {ragdoll}"), None);
        assert_same_points(
            &points(&found["members"][format!("ragdoll_{ragdoll}")]["points"][0]),
            &expected,
            "poses",
        );
    }
}

#[test]
fn blender_imports_the_same_points_and_facts() {
    let python = repository("target/blender/bin/python");
    if !Command::new(&python).args(["-c", "import bpy"]).output().unwrap().status.success() {
        return eprintln!("Blender has no module for this Python, so its importers are not tried");
    }
    let folder = sample::scene();
    folder.json("run a.toml --bake-ragdolls 0-1 --bake a.glb --bake-tolerance 0");
    folder.json("run a.toml --bake-ragdolls 0-1 --bake a.usdc");
    folder.json("run a.toml --bake-ragdolls 0-1 --bake last.usdz --bake-as poses");
    let ours = as_saved(&folder.path("a.glb"));
    let expected =
        ["ragdoll 0", "ragdoll 1"].map(|top| points_of(&ours, top, Some(("simulation", 0.8)))).concat();
    for (name, cameras) in [("a.glb", 2), ("a.usdc", 2), ("last.usdz", 1)] {
        output_of(Command::new(&python).arg(reader("blender.py")).args([name, "24", "out.json"]), &folder);
        let found: Value = serde_json::from_slice(&folder.read("out.json")).unwrap();
        assert_same_points(&points(&found["points"]), &expected, name);
        assert_eq!((number(&found["cameras"]), list(&found["deaths"]).len()), (cameras, 1), "{name}");
    }
}

#[test]
#[ignore = "needs the corpus"]
fn real_characters_have_our_points() {
    for name in [
        "KayKit_Knight.glb",
        "Fox.glb",
        "RobotExpressive.glb",
        "CesiumMan.glb",
        "Quaternius_Wolf.glb",
        "cool_loops.vrm",
    ] {
        let folder = Folder::new();
        for flags in ["a.glb --bake-tolerance 0", "a.usdz"] {
            let mut command = folder.command(&format!("run --count 1 --seconds 0.8 --bake {flags}"));
            Outcome::of(command.arg(corpus("gltf").join(name))).with_status(0);
        }
        let (found, ours) = (read_usd(&folder, "a.usdz", &TIMES), as_saved(&folder.path("a.glb")));
        for (found, time) in list(&found["members"]["ragdoll_0"]["points"]).iter().zip(TIMES) {
            assert_same_points(
                &points(found),
                &points_of(&ours, "ragdoll 0", Some(("simulation", time))),
                name,
            );
        }
    }
}
