use throng::scene::Scene;

use crate::cli::harness::*;
use crate::kit::post::write_post;
use crate::kit::{assert_close, assert_has, corpus};

#[test]
fn a_template_is_written_once() {
    let folder = Folder::new();
    let template = Scene::built_in_text("blast").unwrap();
    assert_eq!(folder.text("new -o -"), template);
    assert_has(&folder.text("new"), "try: throng run blast.toml");
    assert_eq!(folder.read("blast.toml"), template.as_bytes());

    folder.write("blast.toml", "edited");
    folder.assert_refused("new blast", "blast.toml: exists already");
    folder.assert_refused("new crwd", "did you mean `crowd`?");
    folder.assert_refused("new -o a.png", "must end in that");
    assert_eq!((folder.read("blast.toml"), folder.file_count()), (b"edited".to_vec(), 1));
}

#[test]
fn every_template_takes_a_character_with_no_clips() {
    let folder = Folder::new();
    write_post(&folder.path("post.gltf"));
    for template in Scene::built_in_names() {
        let written = folder.json(&format!("new {template} post.gltf"));
        let scene = Scene::open(folder.path(written["file"].as_str().unwrap())).unwrap();
        scene.cast().unwrap_or_else(|error| panic!("{error}"));
    }
}

#[test]
fn the_scene_runs_from_another_folder_whatever_the_characters_name() {
    // Windows allows no double quote in a name.
    let name = if cfg!(windows) { "my people/it's #1.gltf" } else { "my people/it's \"walk\" #1.gltf" };
    let folder = Folder::new();
    write_post(&folder.path(name));
    std::fs::create_dir(folder.path("scenes")).unwrap();
    let outcome = Outcome::of(folder.command("new -o scenes/mine.toml").arg(name)).with_status(0);
    assert_has(&outcome.stderr, "nothing like the mannequin's `run`");
    assert_eq!(folder.json("run scenes/mine.toml --count 3 --seconds 0.1")["bodies"], 6);
}

#[test]
#[ignore = "needs the corpus"]
fn a_crowd_travels_at_the_stride_of_its_own_clip() {
    let (folder, knight) = (Folder::new(), corpus("gltf/KayKit_Knight.glb"));
    let json =
        |words: &str| Outcome::of(folder.command(words).arg(&knight).arg("--json")).with_status(0).json();
    let scene: toml::Table = json("new blast -o -")["text"].as_str().unwrap().parse().unwrap();
    let (crowd, info) = (&scene["crowd"][0], json("info"));
    let clip =
        info["clips"].as_array().unwrap().iter().find(|clip| clip["name"] == crowd["clip"].as_str().unwrap());
    assert_close(crowd["speed"].as_float().unwrap(), clip.unwrap()["stride_m_s"].as_f64().unwrap(), 0.01);
}

#[test]
#[ignore = "needs the corpus"]
fn a_broad_character_is_made_to_fit_a_stampede() {
    let folder = Folder::new();
    Outcome::of(folder.command("new stampede").arg(corpus("gltf/KayKit_Knight.glb"))).with_status(0);
    let found = folder.json("run stampede.toml --count 16 --seconds 1");
    assert_eq!([&found["controlled"], &found["knocked_down"]], [16, 0]);
}
