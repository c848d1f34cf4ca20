//! `[[level]]`, and crowds that stand on it, are isolated, or are emitted.

use throng::glam::DVec3;
use throng::scene::Scene;

use crate::kit::{GPU, assert_near};
use crate::scene::harness::*;

/// A pebble, whose lowest point `on_level` puts on the surface.
fn probe(x: f64, z: f64, on_level: &str) -> String {
    format!("[[prop]]\ncollider = [{{ radius = 0.001 }}]\nposition = [{x}, 0, {z}]\non_level = {on_level}\n")
}

fn height_of(scene: &Scene) -> f64 {
    start_of(scene)[0].bodies[0].position.y - 0.001
}

fn height(level: &str, x: f64, z: f64) -> f64 {
    height_of(&Scene::parse(&format!("[[level]]\n{level}\n{}", probe(x, z, "true"))).unwrap())
}

#[test]
fn primitives_are_where_their_keys_say() {
    for (level, [x, z], wanted) in [
        ("", [0.0, 0.0], 0.5),
        ("", [0.6, 0.0], 0.0),
        ("size = [1, 3, 1]\nposition = [5, 1, 0]", [5.0, 0.0], 2.5),
        ("shape = 'wall'\nscale = [1, 2, 1]", [1.9, 0.0], 5.0),
        ("shape = 'ramp'\nsize = [2, 2, 4]", [0.0, -1.0], 1.5),
        ("shape = 'ramp'\nsize = [2, 2, 4]\nscale = [1, 1, -1]", [0.0, -1.0], 0.5),
        ("shape = 'ramp'\nsize = [2, 2, 4]\nrotation = [0, 90, 0]", [-1.5, 0.0], 1.75),
        ("shape = 'stairs'", [0.0, 1.4], 0.18),
        ("shape = 'stairs'\nsteps = 2", [0.0, 1.4], 0.9),
    ] {
        let found = height(level, x, z);
        assert!((found - wanted).abs() < 2e-3, "{level}: {found}");
    }
}

#[test]
fn each_key_of_the_hills_changes_them() {
    let hills = |keys: &str| height(&format!("shape = 'hills'\n{keys}"), 3.3, 1.7);
    let usual = hills("");
    assert!((hills("size = [40, 6, 40]") - 2.0 * usual).abs() < 5e-3);
    assert_eq!(hills("seed = 1"), usual);
    for keys in ["seed = 2", "hills = 9", "cells = [4, 5]"] {
        assert!((hills(keys) - usual).abs() > 0.01, "{keys}");
    }
}

#[test]
fn files_are_found_beside_the_scene() {
    let folder = tempfile::tempdir().unwrap();
    let mut picture = png::Encoder::new(std::fs::File::create(folder.path().join("h.png")).unwrap(), 2, 2);
    picture.set_color(png::ColorType::Grayscale);
    picture.write_header().unwrap().write_image_data(&[0, 255, 0, 255]).unwrap();
    let corners: [f32; 9] = [-5.0, 1.0, -5.0, 5.0, 1.0, -5.0, 0.0, 1.0, 5.0];
    std::fs::write(folder.path().join("t.bin"), corners.map(f32::to_le_bytes).concat()).unwrap();
    let triangle = r#"{"asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}], "nodes": [{"mesh": 0}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}], "buffers": [{"uri": "t.bin", "byteLength": 36}],
        "bufferViews": [{"buffer": 0, "byteLength": 36}], "accessors": [{"bufferView": 0, "componentType": 5126,
        "count": 3, "type": "VEC3", "min": [-5, 1, -5], "max": [5, 1, 5]}]}"#;
    std::fs::write(folder.path().join("t.gltf"), triangle).unwrap();
    for (level, wanted) in [("file = 'h.png'\nsize = [4, 2, 4]", 1.5), ("file = 't.gltf'\nscale = 3", 3.0)] {
        let path = folder.path().join("scene.toml");
        std::fs::write(&path, format!("[[level]]\n{level}\n{}", probe(1.0, 0.0, "true"))).unwrap();
        assert!((height_of(&Scene::open(&path).unwrap()) - wanted).abs() < 2e-3, "{level}");
    }
}

#[test]
fn a_roof_can_be_left_out() {
    let text = format!("[[level]]\n[[level]]\nposition = [0, 4, 0]\n{}", probe(0.0, 0.0, "{ below = 3 }"));
    assert!((height_of(&Scene::parse(&text).unwrap()) - 0.5).abs() < 2e-3);
}

#[test]
fn a_crowd_stands_on_the_level() {
    let pelvis = |keys: &str, level: &str| {
        start(&format!("{}{level}", reference(&format!("count = 1\n{keys}"))))[0].bodies[0].position
    };
    let raised = pelvis("on_level = true\nposition = [0, 0.25, 0]", "[[level]]\nsize = [9, 4, 9]");
    assert_near(raised, pelvis("", "") + DVec3::Y * 2.25, 1e-3);
}

#[test]
fn a_level_has_its_material_and_filter() {
    let ball = |level: &str| {
        let prop = "[[prop]]\ncollider = [{ radius = 0.1 }]\nposition = [0, 1.1, 0]";
        end(&format!("seconds = 0.5\n[[level]]\n{level}\n{prop}"))[0].bodies[0].position.y
    };
    assert!((ball("") - 0.6).abs() < 0.01);
    assert!(ball("restitution = 0.9") > 0.8);
    assert!(ball("mask = { except = 'prop' }") < 0.2);
}

#[test]
fn trials_start_in_one_place_and_never_meet() {
    let text =
        |count: u32| format!("seconds = 0.3\n{}", reference(&format!("count = {count}\nisolated = true")));
    let alone = end(&text(1))[0].bodies[0].position;
    end(&text(3)).iter().for_each(|trial| assert_near(trial.bodies[0].position, alone, 1e-3));
}

#[test]
fn members_are_emitted_in_a_region_at_a_rate() {
    let keys = "count = 40\nposition = [0, 5, 0]\nspawn_at = 0.1\ncollider = [{ radius = 0.01 }]\ngravity_factor = 0\n\
                emit = { rate = 20, region = { min = [1, 0, 0], max = [3, 0, 4] } }";
    let mut world = Scene::parse(&format!("[[prop]]\n{keys}")).unwrap().build(&GPU).unwrap();
    assert_eq!(world.run(0.05).unwrap().present, 0);
    assert_eq!(world.run(0.48).unwrap().present, 9);
    assert_eq!(world.run(1.6).unwrap().present, 40);
    let places: Vec<DVec3> = world.states().unwrap().iter().map(|prop| prop.bodies[0].position).collect();
    assert_fills(places.iter().map(|place| place.x), 1.0, 3.0);
    assert_fills(places.iter().map(|place| place.y), 5.0, 5.0);
    assert_fills(places.iter().map(|place| place.z), 0.0, 4.0);
}

#[test]
fn mistakes_are_refused_by_line_and_key() {
    assert_refused(&[
        (
            "[[level]]\nshape = 'stair'",
            "line 2: `level[0].shape`: unknown choice `stair` (did you mean `stairs`?)",
        ),
        ("[[level]]\nsteps = 3", "line 2: `level[0].steps`: would be ignored"),
        ("[[level]]\nfile = 'a.glb'\nshape = 'box'", "line 3: `level[0].shape`: cannot be used with `file`"),
        ("[[level]]\nfile = 'a.obj'", "line 2: `level[0].file`: "),
        ("[[level]]\nscale = [1, 0, 1]", "line 2: `level[0].scale`: has a 0"),
        ("[[level]]\nlayer = 32", "line 2: `level[0].layer`: a layer's number"),
        ("[[crowd]]\non_level = true", "line 2: `crowd[0].on_level`: would be ignored"),
        (
            "world.ground = false\n[[level]]\n[[crowd]]\non_level = true",
            "line 3: `crowd[0]`: it has `on_level`",
        ),
        ("[[crowd]]\nemit.region.min = [0, 0, 0]", "line 2: `crowd[0].emit.region`: needs both"),
        ("[[crowd]]\nspacing = 1\nemit.region.radius = 1", "line 2: `crowd[0].spacing`: would be ignored"),
    ]);
}
