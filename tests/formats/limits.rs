//! Files past the limits of `docs/reference/formats.md`, and scenes as people type them.

use throng::scene::Scene;

use crate::formats::import_files;
use crate::kit::assert_says;

#[test]
fn gltf_with_too_many_objects_values_or_nodes_is_refused() {
    let refusal = |list: &str, item: &str, count: usize| {
        let text = format!(
            r#"{{"asset":{{"version":"2.0"}},"{list}":[{}{item}]}}"#,
            format!("{item},").repeat(count)
        );
        import_files(&[("a.gltf", &text)]).unwrap_err()
    };
    assert_says(refusal("nodes", "{}", 2_000_000), &["a.gltf", "over 2000000 objects"]);
    assert_says(refusal("materials", "0", 8_000_000), &["a.gltf", "over 8000000 values"]);
    assert_says(refusal("nodes", "{}", 16_384), &["a.gltf", "number of nodes is 16385"]);
}

#[test]
fn a_file_that_is_too_large_is_not_read() {
    let folder = tempfile::tempdir().unwrap();
    for (name, mib) in [("a.toml", 65), ("a.xml", 65), ("a.glb", 2049)] {
        let path = folder.path().join(name);
        std::fs::File::create(&path).unwrap().set_len(mib << 20).unwrap();
        assert_says(
            Scene::open(path).and_then(|scene| scene.cast().map(drop)).unwrap_err(),
            &[name, "the limit is"],
        );
    }
}

#[test]
fn a_scene_with_endless_keys_or_tables_is_refused() {
    let refusal = |text: &str| Scene::parse(text).unwrap_err();
    assert_says(refusal(&format!("[expect]\n'{}a' = 1", "a.".repeat(100_000))), &["more than 32 parts"]);
    assert_says(refusal(&format!("a = {}", "[".repeat(100_000))), &["recursion"]);
    assert_says(refusal(&"[[crowd]]\n".repeat(10_001)), &["[[crowd]] tables is 10001"]);
    assert_says(
        Scene::parse("").unwrap().set(&"a.".repeat(100_000), "1").unwrap_err(),
        &["more than 32 parts"],
    );
}

#[test]
fn a_decimal_comma_in_a_scene_is_named() {
    assert_says(Scene::parse("seconds = 1,5").unwrap_err(), &["line 1", "decimal comma"]);
}
