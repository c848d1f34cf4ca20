//! Runs the examples in the README and in `docs/`, in a folder of stand-ins for the files that they name.

mod commands;
mod links;
mod snippets;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

use throng::rig::RigFile;
use throng::scene::Scene;

use crate::THRONG;
use crate::kit::{GPU, repository};

const SCENE: &str = "seconds = 0.2
level = [{ file = 'yard.glb', position = [9, 0, 0] }]
crowd = [{ character = 'knight.glb', count = 2 }]
expect.finite = true";

/// The process's own folder, so that the examples' paths work as they are written.
static FOLDER: LazyLock<PathBuf> = LazyLock::new(|| stand_ins("library"));

/// Every file in a folder and its sub-folders, in order.
fn files_under(folder: &Path) -> Vec<PathBuf> {
    let mut entries: Vec<PathBuf> = folder.read_dir().unwrap().map(|entry| entry.unwrap().path()).collect();
    entries.sort();
    entries.into_iter().flat_map(|path| if path.is_dir() { files_under(&path) } else { vec![path] }).collect()
}

fn is_page(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension == "md")
}

/// The README, and then every page under `docs/`.
fn pages() -> Vec<PathBuf> {
    let mut pages = vec![repository("README.md")];
    pages.extend(files_under(&repository("docs")).into_iter().filter(|path| is_page(path)));
    pages
}

/// Each fenced block in this language, with its page.
fn blocks(language: &str) -> Vec<(String, String)> {
    let mut found = Vec::new();
    for page in pages() {
        let text = fs::read_to_string(&page).unwrap();
        let fenced = text.split("```").skip(1).step_by(2);
        let own = fenced.filter_map(|block| block.strip_prefix(language)?.strip_prefix('\n'));
        found.extend(own.map(|block| (page.display().to_string(), block.to_owned())));
    }
    assert!(!found.is_empty());
    found
}

fn throng(folder: &Path) -> Command {
    let mut command = Command::new(THRONG);
    command.current_dir(folder).env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY");
    command
}

#[track_caller]
fn must_pass(folder: &Path, words: &str) -> Vec<u8> {
    let output = throng(folder).args(words.split(' ')).output().unwrap();
    assert!(output.status.success(), "{words}: {}", String::from_utf8_lossy(&output.stderr));
    output.stdout
}

fn stand_ins(name: &str) -> PathBuf {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("manual").join(name);
    let _ = fs::remove_dir_all(&folder);
    fs::create_dir_all(folder.join("scenes")).unwrap();
    must_pass(&folder, "rig builtin:mannequin -o knight.glb");
    for name in ["hero.glb", "villain.glb", "run.glb", "wave.vrma", "yard.glb"] {
        fs::copy(folder.join("knight.glb"), folder.join(name)).unwrap();
    }
    for words in ["hero.glb -o hero.rdl", "knight.glb -o knight.rdl", "builtin:reference -o humanoid.xml"] {
        must_pass(&folder, &format!("rig {words}"));
    }
    for name in ["scene.toml", "battle.toml", "yard.toml"] {
        fs::write(folder.join(name), SCENE).unwrap();
    }
    // A scene whose first line is `# NAME.toml` is one that the reader is told to save.
    for (_, text) in blocks("toml") {
        let name = text.lines().next().and_then(|line| line.strip_prefix("# "));
        if let Some(name) = name.filter(|name| name.ends_with(".toml")) {
            fs::write(folder.join(name), &text).unwrap();
        }
    }
    fs::write(folder.join("scenes/a.toml"), SCENE.replace("= '", "= '../")).unwrap();
    folder
}

#[test]
fn each_scene_opens_and_can_be_cast() {
    let folder = stand_ins("scenes");
    for (page, text) in blocks("toml").into_iter().filter(|block| !block.1.contains("[dependencies]")) {
        let crowd = if text.contains("[[crowd]]") { "" } else { "[[crowd]]\n" };
        fs::write(folder.join("example.toml"), format!("{crowd}{text}")).unwrap();
        let built = Scene::open(folder.join("example.toml")).and_then(|scene| scene.cast()?.builder(&GPU));
        built.unwrap_or_else(|error| panic!("{page}: {error}\n{text}"));
    }
}

#[test]
fn the_rig_opens() {
    let [(_, rdl), (_, rlx)] = &blocks("xml")[..] else { panic!("each pair needs a test") };
    let (folder, texts) = (stand_ins("rig"), [("a.rdl", rdl), ("a.rlx", rlx)]);
    texts.into_iter().for_each(|(name, text)| fs::write(folder.join(name), text).unwrap());
    let rig = RigFile::open(folder.join("a.rdl")).unwrap().rig;
    assert_eq!((rig.bodies.len(), rig.joints.len(), rig.presets.len()), (2, 1, 1));
}
