use crate::cli::harness::*;
use crate::kit::post::post;

#[test]
fn bad_usage_gives_2() {
    let folder = Folder::new();
    for (words, cause) in [
        ("", "requires a subcommand"),
        ("run --cuont 3", "--cuont"),
        ("run --count 0", "it must be a whole number, 1 or more"),
        ("bench heap --steps 99999999999", "it is too large"),
        ("run --seconds -1", "`seconds`: is -1"),
        ("run --seed -1", "`seed`"),
        ("run --quality best", "'best'"),
        ("run --set substeps", "KEY=VALUE"),
        ("run --set solver.substep=2", "did you mean `substeps`?"),
        ("run --image a.png --size 100", "WIDTHxHEIGHT"),
        ("run --pose-every 2", "--poses"),
    ] {
        folder.assert_refused(words, cause);
    }
}

#[test]
fn without_json_a_failure_prints_nothing_on_stdout() {
    let outcome = Outcome::of(&mut Folder::new().command("run absent.glb")).with_status(2);
    assert_eq!((outcome.stdout.as_str(), outcome.stderr.as_str()), ("", "error: absent.glb: no such file\n"));
}

#[test]
fn missing_and_broken_files_give_2() {
    let folder = Folder::new();
    folder.write("cut.glb", b"glTF\x02\0\0\0\xff\0\0\0");
    folder.write("notes.txt", "hello");
    folder.write("a.toml", "\n[[crowd]]\ncharacter = 'absent.glb'");
    for command in ["run", "bench", "info", "new crowd"] {
        folder.assert_refused(&format!("{command} absent.glb"), "absent.glb: no such file");
        folder.assert_refused(&format!("{command} cut.glb"), "cut.glb: ");
    }
    folder.assert_refused("run absent.toml", "absent.toml: no such file");
    folder.assert_refused("run crowd", "`throng new crowd` writes the built-in scene");
    folder.assert_refused("run notes.txt", "notes.txt: is not a kind of file that throng reads");
    folder.assert_refused("run a.toml", "a.toml: line 3: `crowd[0].character`: absent.glb: no such file");
    folder.assert_refused("info a.toml", "a.toml: is a scene");
}

#[test]
fn a_mesh_with_no_skeleton_is_listed_but_not_run() {
    let mut statue = post();
    statue["nodes"] = serde_json::json!([{"mesh": 0}]);
    statue["scenes"][0]["nodes"] = serde_json::json!([0]);
    statue.as_object_mut().unwrap().remove("skins");
    let folder = Folder::new();
    folder.write("statue.gltf", statue.to_string());
    folder.assert_refused("run statue.gltf", "statue.gltf: has no skeleton");
    assert_eq!(folder.json("info statue.gltf")["meshes"][0]["vertices"], 16);
}

#[test]
fn a_mistyped_key_or_figure_gives_2_with_its_line_and_the_nearest_name() {
    let folder = Folder::new();
    folder.write("key.toml", "[world]\n\nfrction = 1");
    folder.assert_refused(
        "run key.toml",
        "key.toml: line 3: `world.frction`: unknown key `frction` (did you mean `friction`?)",
    );
    folder.write("figure.toml", "seconds = 1000000\n[expect]\ntunneled = 0");
    folder.assert_refused(
        "run figure.toml",
        "line 3: `expect.tunneled`: no figure named `tunneled` (did you mean `tunnelled`?)",
    );
}

#[test]
fn a_count_that_does_not_fit_gives_2_and_what_would() {
    for command in ["run", "bench crowd"] {
        Folder::new().assert_refused(&format!("{command} --count 5000000000"), "which holds at most");
    }
}

#[test]
fn no_adapter_gives_3_and_the_cause() {
    let folder = Folder::new();
    for words in ["adapters", SHORT_RUN, "bench crowd"] {
        let mut command = folder.command(words);
        command.env("WGPU_BACKEND", "vulkan");
        command.envs(["VK_ICD_FILENAMES", "VK_DRIVER_FILES"].map(|name| (name, folder.path("absent.json"))));
        assert_fails(&mut command, 3, "VK_DRIVER_FILES is set to");
    }
}

#[test]
fn an_adapter_that_is_not_there_gives_3_and_those_that_are() {
    let folder = Folder::new();
    assert_fails(folder.command(SHORT_RUN).args(["--adapter", "abacus"]), 3, "`abacus`; there are: 0: ");
    assert_fails(folder.command("bench heap").env("WGPU_ADAPTER_NAME", "abacus"), 3, "`abacus`");
}
