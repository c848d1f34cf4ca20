//! No output replaces an input, or another output.

#![cfg(unix)]

use std::collections::BTreeMap;
use std::fs;

use proptest::prelude::*;
use proptest::strategy::ValueTree;
use proptest::test_runner::TestRunner;
use serde_json::json;

use crate::cli::harness::*;
use crate::kit::assert_has;
use crate::kit::post::{post, write_post};

const SCENE: &str = "seconds = 0\nexpect.finite = true
    [[crowd]]\ncharacter = 'hero.rdl'\ncount = 1
    [[crowd]]\ncharacter = 'leg.fbx'\nclips = 'moves.glb'\ncount = 1\nposition = [3, 0, 0]
    [[crowd]]\ncharacter = 'model.xml'\ncount = 1\nposition = [6, 0, 0]
    [[level]]\nfile = 'heights.png'\nposition = [99, 0, 0]\n[[level]]\nfile = 'yard.gltf'\nposition = [-9, 0, 0]";
const MODEL: &str = "<mujoco><compiler texturedir='.'/><include file='part.xml'/>
    <asset><mesh file='rock.obj'/><texture file='grain.png'/></asset></mujoco>";
const PART: &str =
    "<mujoco><worldbody><body><freejoint/><geom type='mesh' mesh='rock'/></body></worldbody></mujoco>";
const ROCK: &str = "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\n";

const HERO: &[&str] = &["hero.gltf", "hero.bin", "skin.png", "bumps.png", "hero_LOD1.gltf"];
const RIG: &[&str] = &["hero.rdl", "hero.rlx"];
const LEG: &[&str] = &["leg.fbx", "red.png", "moves.glb"];
const MJCF: &[&str] = &["model.xml", "part.xml", "rock.obj", "grain.png"];
const LEVEL: &[&str] = &["heights.png", "yard.gltf"];
const EVERYTHING: &[&[&str]] = &[&["scene.toml"], HERO, RIG, LEG, MJCF, LEVEL];

/// A flag with its value, and a file that it makes the command write.
type Output = (&'static str, &'static str);

const OF_BOTH: &[Output] = &[
    ("--image o.png", "o.png"),
    ("--video o.gif", "o.gif"),
    ("--video o.mp4", "o.mp4"),
    ("--video o.png", "o-00007.png"),
    ("--outcomes o.csv", "o.csv"),
    ("--report o.html", "o.html"),
    ("--poses o.npy", "o.npy"),
    ("--poses o.npy", "o.names.json"),
];
const OF_RUN: &[Output] = &[("--bake o.glb", "o.glb"), ("--bake o.gltf", "o.gltf")];
const SNAPSHOT: &[Output] = &[("--snapshot o.snap", "o.snap")];
const OF_TEST: &[Output] = &[("--junit o.xml", "o.xml"), ("--results o.json", "o.json")];
const OF_RIG: &[Output] = &[
    ("-o o.rdl", "o.rdl"),
    ("-o o.rdl", "o.rlx"),
    ("-o o.rlx", "o.rdl-saving"),
    ("-o o.xml", "o.xml"),
    ("-o o.glb", "o.glb"),
    ("-o o.gltf", "o.gltf"),
];

/// A folder with every kind of input, and a scene that reads most.
fn project() -> Folder {
    let folder = Folder::new();
    for name in ["skin.png", "bumps.png", "red.png", "grain.png", "heights.png"] {
        image::GrayImage::new(2, 2).save(folder.path(name)).unwrap();
    }
    let mut hero = post();
    ["hero_LOD1.gltf", "yard.gltf"].iter().for_each(|name| folder.write(name, hero.to_string()));
    let mut proxies = post();
    (proxies["nodes"], proxies["scenes"]) =
        (json!([{ "name": "top", "mesh": 0 }]), json!([{ "nodes": [0] }]));
    proxies.as_object_mut().unwrap().remove("skins");
    folder.write("proxies.gltf", proxies.to_string());
    let data = hero["buffers"][0]["uri"].as_str().unwrap().split(',').nth(1).unwrap();
    folder.write("hero.bin", base64::Engine::decode(&base64::prelude::BASE64_STANDARD, data).unwrap());
    hero["buffers"][0]["uri"] = "hero.bin".into();
    hero["images"] = json!([{ "uri": "skin.png" }, { "uri": "bumps.png" }]);
    hero["textures"] = json!([{ "source": 0 }, { "source": 1 }]);
    hero["materials"] = json!([{ "pbrMetallicRoughness": { "baseColorTexture": { "index": 0 } }, "normalTexture": { "index": 1 } }]);
    hero["meshes"][0]["primitives"][0]["material"] = 0.into();
    folder.write("hero.gltf", hero.to_string());
    let leg = include_str!("../formats/samples/leg.fbx").lines().filter(|line| !line.contains("Content:"));
    folder.write("leg.fbx", leg.collect::<Vec<&str>>().join("\n"));
    folder.write("moves.glb", include_bytes!("../formats/samples/leg.glb"));
    for (name, text) in [("scene.toml", SCENE), ("model.xml", MODEL), ("part.xml", PART), ("rock.obj", ROCK)]
    {
        folder.write(name, text);
    }
    ["base.json", "shard.json"]
        .iter()
        .for_each(|name| folder.write(name, include_str!("samples/results_v1.json")));
    folder.text("rig hero.gltf -o hero.rdl");
    folder
}

fn contents(folder: &Folder) -> BTreeMap<std::path::PathBuf, Vec<u8>> {
    let paths = fs::read_dir(folder.path("")).unwrap().map(|entry| entry.unwrap().path());
    paths.filter(|path| path.is_file()).map(|path| (path.clone(), fs::read(path).unwrap())).collect()
}

#[test]
fn every_output_is_refused_on_every_kind_of_input() {
    let folder = project();
    folder.text("run hero.rdl --count 1 --seconds 0 --snapshot then.snap");
    folder.write("typo.toml", "sconds = 1\n[[crowd]]\ncharacter = 'model.xml'");
    folder.write("a.toml", "seconds = 0");
    type Row = (&'static str, &'static [&'static [Output]], &'static [&'static [&'static str]]);
    let rows: [Row; 16] = [
        ("run scene.toml", &[OF_BOTH, OF_RUN, SNAPSHOT], EVERYTHING),
        ("run then.snap", &[OF_BOTH, OF_RUN], &[&["then.snap", "hero.gltf", "hero.rlx"]]),
        ("run then.snap", &[SNAPSHOT], &[HERO, RIG]),
        ("bench scene.toml", &[OF_BOTH], EVERYTHING),
        (
            "bench a.toml --sweep crowd.character=hero.rdl,model.xml",
            &[&[("--report o.html", "o.html")]],
            &[MJCF],
        ),
        ("test scene.toml", &[OF_TEST], EVERYTHING),
        ("test a.toml scene.toml typo.toml --filter a --exact", &[OF_TEST], &[&["typo.toml", "skin.png"]]),
        ("test typo.toml", &[OF_TEST], &[MJCF]),
        ("test a.toml --baseline base.json", &[OF_TEST], &[&["base.json"]]),
        ("test --merge shard.json --baseline base.json", &[OF_TEST], &[&["shard.json", "base.json"]]),
        (
            "compare shard.json base.json",
            &[&[("--report o.html", "o.html")]],
            &[&["shard.json", "base.json"]],
        ),
        ("rig hero.rdl", &[OF_RIG], &[HERO, RIG]),
        ("rig leg.fbx --clips moves.glb", &[OF_RIG], &[LEG]),
        ("rig model.xml", &[OF_RIG], &[MJCF]),
        ("rig hero.rdl --on hero_LOD1.gltf", &[OF_RIG], &[&["hero_LOD1.gltf"]]),
        ("rig hero.gltf --proxies proxies.gltf", &[OF_RIG], &[&["proxies.gltf"]]),
    ];
    let (before, mut runner) = (contents(&folder), TestRunner::deterministic());
    let mut try_on = |command: &str, (flag, file): Output, input: &str| {
        let is_hard = any::<bool>().new_tree(&mut runner).unwrap().current();
        let link = if is_hard { fs::hard_link } else { std::os::unix::fs::symlink };
        link(folder.path(input), folder.path(file)).unwrap();
        let outcome = Outcome::of(&mut folder.command(&format!("{command} {flag}")));
        let is_refused =
            outcome.status == 2 && outcome.stderr.contains(&format!("{input}, which would be lost"));
        assert!(is_refused, "{command} {flag}, where {file} is {input}: {}", outcome.stderr);
        fs::remove_file(folder.path(file)).unwrap();
    };
    for (command, outputs, inputs) in rows {
        for output in outputs.concat() {
            inputs.concat().into_iter().for_each(|input| try_on(command, output, input));
        }
    }
    assert!(contents(&folder) == before);
}

#[test]
fn an_input_is_refused_by_its_own_name_however_that_is_written() {
    let folder = project();
    fs::create_dir(folder.path("sub")).unwrap();
    std::os::unix::fs::symlink(folder.path(""), folder.path("here")).unwrap();
    let before = contents(&folder);
    for words in [
        "run hero.rdl --bake hero.gltf",
        "run scene.toml --image sub/../heights.png",
        "run hero.gltf --image here/bumps.png",
        "test scene.toml --junit ./model.xml",
        "test scene.toml --baseline base.json --results base.json",
        "rig leg.fbx --clips moves.glb -o moves.glb",
        "rig model.xml -o model.xml",
        "rig hero.gltf --on hero.rdl -o hero.rdl",
    ] {
        folder.assert_refused(words, "which would be lost");
    }
    folder.assert_refused("new -o scene.toml", "exists already");
    assert!(contents(&folder) == before);
}

#[test]
fn two_outputs_cannot_share_a_file() {
    let folder = Folder::new();
    folder.write("a.toml", "seconds = 0");
    folder.write("a.csv", "old");
    fs::hard_link(folder.path("a.csv"), folder.path("a.html")).unwrap();
    for words in [
        "run a.toml --video f.png --image ./f-00002.png",
        "run a.toml --outcomes a.csv --report a.html",
        "bench heap --outcomes a.csv --report a.html",
        "test a.toml --junit r.json --results ./r.json",
    ] {
        folder.assert_refused(words, "is the file of two outputs");
    }
    assert_eq!(folder.file_count(), 3);
}

#[test]
fn what_a_failure_leaves_replaces_no_input() {
    let folder = Folder::new();
    let scene = "seconds = 0\nexpect.present = 2\n[[crowd]]\ncharacter = 'builtin:reference'\ncount = 1\n";
    folder.write("a.toml", scene);
    let found = Outcome::of(&mut folder.command("test a.toml --failures . --json")).with_status(1).json();
    let picture = found["cases"][0]["picture"].as_str().unwrap();
    folder.write("a.toml", format!("{scene}[[level]]\nfile = '{picture}'"));
    folder.assert_refused("test a.toml --failures .", "which would be lost");
}

#[test]
fn a_rig_and_a_resumed_snapshot_are_saved_in_place() {
    let folder = project();
    folder.text("rig hero.rlx --mass 33 -o ./hero.rdl");
    assert!((folder.json("rig hero.rdl")["mass_kg"].as_f64().unwrap() - 33.0).abs() < 1e-3);
    folder.text("run hero.rdl --count 1 --seconds 0.1 --snapshot a.snap");
    folder.text("run a.snap --seconds 0.2 --snapshot ./a.snap");
    folder.assert_refused("run a.snap --seconds 0.1", "was taken at 0.2 s");
}

#[test]
fn a_baseline_knows_a_change_to_any_file_that_a_scene_reads() {
    let folder = project();
    folder.write("a.toml", "seconds = 0\n[[crowd]]\ncharacter = 'model.xml'\ncount = 1");
    let digest = || folder.json("test a.toml")["cases"][0]["digest"].clone();
    let before = digest();
    folder.write("rock.obj", ROCK.replace('1', "2"));
    assert_ne!(digest(), before);
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_stdout_is_an_error_and_a_closed_pipe_is_not() {
    let folder = Folder::new();
    for words in ["info builtin:reference", "info builtin:reference --json", "new -o -", "--help"] {
        let full = fs::File::options().write(true).open("/dev/full").unwrap();
        let outcome = Outcome::of(folder.command(words).stdout(full)).with_status(2);
        assert_has(&outcome.stderr, "error: stdout cannot be written");
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        assert_eq!(Outcome::of(folder.command(words).stdout(writer)).with_status(0).stderr, "");
    }
}

#[test]
fn a_character_that_is_named_only_as_an_output_is_spared_and_an_old_bake_is_not() {
    let folder = Folder::new();
    write_post(&folder.path("post.gltf"));
    let before = folder.read("post.gltf");
    for words in ["run --bake post.gltf --count 1 --seconds 0.1", "rig builtin:mannequin -o post.gltf"] {
        folder.assert_refused(words, "a model that throng did not write");
    }
    assert_eq!(folder.read("post.gltf"), before);
    for name in ["bake.glb", "bake.glb", "bake.gltf", "bake.gltf"] {
        folder.text(&format!("run --bake {name} --count 1 --seconds 0.1"));
    }
}
