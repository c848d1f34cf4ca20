//! `info`, `adapters` and help.

use serde_json::json;

use crate::cli::harness::*;
use crate::kit::assert_has;
use crate::kit::post::write_post;

#[test]
fn info_lists_a_file() {
    let folder = Folder::new();
    write_post(&folder.path("post.gltf"));
    let found = folder.json("info post.gltf");
    assert_eq!(found["size_m"], json!([0.2, 2.0, 0.2]));
    assert_eq!(found["bones"], json!([{"name": "base", "parent": null}, {"name": "top", "parent": 0}]));
    assert_eq!(found["meshes"], json!([{"name": "post", "vertices": 16, "triangles": 28, "rigid": false}]));
    assert_eq!(folder.json("info post.gltf --unit-scale 2")["size_m"][1], 4.0);
    assert_has(&folder.text("info post.gltf"), "bones: 2\n  base\n   top\n");
}

#[test]
fn info_lists_the_built_in_characters() {
    let folder = Folder::new();
    let mannequin = folder.json("info builtin:mannequin");
    let clips: Vec<&serde_json::Value> =
        mannequin["clips"].as_array().unwrap().iter().map(|clip| &clip["name"]).collect();
    assert_eq!(clips, ["idle", "walk", "run", "death"]);
    let stride = |clip: usize| mannequin["clips"][clip]["stride_m_s"].as_f64().unwrap();
    assert!(
        stride(0) < 0.02 && (stride(1) - 1.3).abs() < 0.05 && (stride(2) - 3.5).abs() < 0.15,
        "{mannequin}"
    );
    assert_has(&folder.text("info builtin:mannequin"), "foot_l");
    let reference = folder.json("info builtin:reference");
    assert_eq!(reference["bones"].as_array().unwrap().len(), 16);
    assert!((1.6..1.9).contains(&reference["size_m"][1].as_f64().unwrap()));
}

#[test]
fn adapters_are_listed_with_their_indices() {
    let folder = Folder::new();
    let text = folder.text("adapters");
    for (index, adapter) in throng::adapters().unwrap().iter().enumerate() {
        assert_has(&text, &format!("{index}: {}", adapter.name));
    }
    let (listed, found) = (folder.json("adapters"), throng::adapters().unwrap());
    assert_eq!(listed["adapters"], json!(found));
    assert_eq!(listed["hints"] == json!([]), found.iter().any(|adapter| !adapter.software));
}

#[test]
fn help_and_version_succeed() {
    let folder = Folder::new();
    assert_has(&folder.text("--help"), "Exit status");
    assert_has(&folder.text("new --help"), "Templates: ");
    assert_has(&folder.text("--version"), env!("CARGO_PKG_VERSION"));
}
