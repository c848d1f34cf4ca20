//! Saving, closing, crashing, and characters that have gone or changed.

use std::fs;

use super::*;
use crate::rig::RigFile;

fn pair(path: &Path) -> [Vec<u8>; 2] {
    ["rdl", "rlx"].map(|half| fs::read(path.with_extension(half)).unwrap())
}

#[test]
fn unsaved_work_is_asked_about_and_outlives_a_crash() {
    let folder = tempfile::tempdir().unwrap();
    let mut driver = open(MANNEQUIN, folder.path());
    driver.enter("Total mass", "123");
    assert!(driver.shows("unsaved"));
    driver.app().ask_to_close();
    driver.frames(2);
    driver.click("Cancel");
    assert!(!driver.app().is_closed());
    let edited = driver.app().rig().clone();
    drop(driver);

    let mut driver = open(MANNEQUIN, folder.path());
    driver.click("Recover them");
    assert!(*driver.app().rig() == edited && (edited.mass() - 123.0).abs() < 1e-3);
    driver.drop_file(&folder.path().join("absent.glb"));
    driver.click("Discard them");
    assert!(driver.shows("no such file") && *driver.app().rig() == edited);
    driver.app().ask_to_close();
    driver.frames(2);
    driver.click("Discard them");
    assert!(driver.app().is_closed());
    assert!(!open(MANNEQUIN, folder.path()).shows("Recover them"));
}

#[test]
fn a_rig_whose_character_is_missing_or_has_changed_loses_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let [path, copy] = ["rig.rdl", "copy.rdl"].map(|name| folder.path().join(name));
    let mut rig = Document::open(Path::new(MANNEQUIN), &Default::default()).unwrap().file().rig;
    let hand = rig.body_index("hand_l").unwrap();
    rig.bodies[hand].bone = "claw".into();
    let cases =
        [(folder.path().join("gone.glb"), "gone.glb: no such file"), (MANNEQUIN.into(), "are kept: claw")];
    for (character, warning) in cases {
        RigFile::new(rig.clone()).with_character(character).save(&path).unwrap();
        let mut driver = open(&path, folder.path());
        assert!(driver.shows(warning) && driver.app().draw().unwrap().is_some());
        let exists = copy.exists();
        driver.will_pick(folder.path().join("copy"));
        driver.click("Save as");
        driver.frames(2);
        if exists {
            driver.click("Replace it");
        }
        let [clipboard, original] =
            [&copy, &path].map(|path| pair(path).map(|it| String::from_utf8(it).unwrap()));
        assert_eq!(clipboard, original);
    }

    let mut driver = open(&path, folder.path());
    driver.choose(&["Body claw", "Move it to a bone", "hand_l"]);
    driver.click("Save");
    assert_eq!(RigFile::open(&path).unwrap().rig.body_on("hand_l"), Some(hand));
}

#[test]
fn a_cancelled_save_dialog_keeps_the_editor_open_and_a_slow_one_is_waited_for() {
    let folder = tempfile::tempdir().unwrap();
    let mut driver = open(MANNEQUIN, folder.path());
    let save_and_close = |driver: &mut Driver<Editor>| {
        driver.app().ask_to_close();
        driver.frames(2);
        driver.click("Save them");
        driver.frames(2);
    };
    driver.enter("Total mass", "123");
    save_and_close(&mut driver);
    assert!(driver.shows("No file was chosen") && !driver.app().is_closed());

    let (sender, dialogs) = std::sync::mpsc::channel();
    driver.app().picker = Box::new(move |_, _, choice| sender.send(choice).unwrap());
    save_and_close(&mut driver);
    assert!(driver.shows("Choose a file") && !driver.app().is_closed());
    dialogs.recv().unwrap().send(folder.path().join("a.rlx")).unwrap();
    driver.frames(2);
    assert!(driver.app().is_closed());
    assert!((RigFile::open(folder.path().join("a.rdl")).unwrap().rig.mass() - 123.0).abs() < 1e-3);
}

#[test]
fn unsaved_work_of_version_1_is_still_offered() {
    let folder = tempfile::tempdir().unwrap();
    let sample = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/formats/samples/v1.rdl");
    let [rdl, rlx] = pair(&sample).map(|bytes| String::from_utf8(bytes).unwrap());
    let kept = serde_json::json!({ "version": 1, "source": "builtin:mannequin", "rdl": rdl, "rlx": rlx });
    fs::create_dir_all(folder.path().join("state/unsaved")).unwrap();
    fs::write(folder.path().join("state/unsaved/7dec6d3d.json"), kept.to_string()).unwrap();
    let mut driver = open(MANNEQUIN, folder.path());
    driver.click("Recover them");
    assert_eq!(*driver.app().rig(), RigFile::open(sample).unwrap().rig);
}

#[test]
fn a_rig_is_not_saved_over_the_scene_or_the_character_that_it_came_from() {
    let folder = tempfile::tempdir().unwrap();
    let [scene, character] = ["a.toml", "leg.glb"].map(|name| folder.path().join(name));
    fs::write(&scene, "[[crowd]]\ncharacter = 'leg.glb'").unwrap();
    fs::write(&character, include_bytes!("../../../../tests/formats/samples/leg.glb")).unwrap();
    for (input, link) in [(&scene, "a.rlx"), (&character, "b.rlx")] {
        let path = folder.path().join(link);
        fs::hard_link(input, &path).unwrap();
        let refusal = Document::open(&scene, &Default::default()).unwrap().save(&path).unwrap_err();
        assert!(refusal.to_string().contains("would be lost"), "{refusal}");
    }
}
