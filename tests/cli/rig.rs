//! `throng rig` and `throng check`.

use serde_json::Value;
use throng::rig::{Preset, RigFile};

use crate::cli::harness::{Folder, Outcome};
use crate::kit::{assert_has, corpus};

fn errors(report: &Value) -> Vec<&Value> {
    report["problems"].as_array().unwrap().iter().filter(|problem| problem["severity"] == "error").collect()
}

fn edit(folder: &Folder, change: impl FnOnce(&mut throng::rig::Rig)) {
    let mut file = RigFile::open(folder.path("a.rdl")).unwrap();
    change(&mut file.rig);
    file.save(folder.path("a.rdl")).unwrap();
}

#[test]
fn a_saved_rig_passes_check_and_runs_as_the_fit_does() {
    let folder = Folder::new();
    let fitted = folder.json("rig builtin:mannequin -o a.rdl");
    assert_eq!((&fitted["bodies"], &fitted["joints"], folder.file_count()), (&16.into(), &15.into(), 2));
    assert!(fitted["coverage"].as_f64() >= Some(0.9) && fitted["excess"].as_f64() <= Some(0.1));
    assert!((fitted["height_m"].as_f64().unwrap() - 1.8).abs() < 0.1);
    let checked = folder.json("check a.rlx");
    assert!(checked["simulated"] == true && errors(&checked).is_empty());
    assert!((checked["mass_kg"].as_f64().unwrap() - fitted["mass_kg"].as_f64().unwrap()).abs() < 1e-3);
    let hash = |input: &str| folder.json(&format!("run {input} --count 2 --seconds 0.2"))["hash"].clone();
    assert_eq!(hash("a.rdl"), hash("builtin:mannequin"));
}

#[test]
fn only_a_loose_fit_is_called_one() {
    let folder = Folder::new();
    assert!(!folder.text("rig builtin:mannequin -o a.rdl").contains("loose fit"));
    assert!(
        folder
            .text("rig builtin:mannequin --volume-threshold 1 --collider sphere -o a.rdl")
            .contains("loose fit")
    );
}

#[test]
fn each_flag_changes_the_rig() {
    let folder = Folder::new();
    let rig = |flags: &str| {
        folder.text(&format!("rig {flags} -o a.rdl"));
        RigFile::open(folder.path("a.rdl")).unwrap().rig
    };
    let usual = rig("builtin:mannequin");
    let head = &usual.bodies[3].bone;
    for flags in [
        "--collider box",
        "--weight-threshold 0.9",
        "--volume-threshold 1",
        "--no-joints",
        &format!("--exclude {head}"),
    ] {
        assert_ne!(rig(&format!("builtin:mannequin {flags}")), usual, "{flags}");
    }
    assert_eq!(rig("a.rdl --mass 50").bodies.len(), 15, "a saved rig is not fitted anew");
    assert!((rig("a.rdl").mass() - 50.0).abs() < 1e-3);
    assert_ne!(
        rig("a.rdl --limits-from walk --narrow").joints,
        rig("a.rdl --limits-from walk --narrow --margin 9").joints
    );
    assert!(folder.text("rig a.rdl --limits-from -o a.rdl").contains("`thigh_l`: swing"));
    assert!(folder.text("rig a.rdl --limits-from").contains("limits changed in 0 of"));
    assert_eq!(folder.json("rig a.rdl --limits-from")["problems"].to_string().find("clip_outside"), None);
    folder.assert_refused("rig a.rdl --limits-from wlak", "did you mean `walk`");
    folder.assert_refused("rig builtin:mannequin --hull-error 0.01", "no hulls");
    folder.assert_refused("rig builtin:mannequin --mesh cape", "no mesh named `cape`");
    folder.assert_refused("rig a.rdl --on builtin:reference", "lacks these bones");
}

#[test]
fn only_errors_fail_check() {
    let folder = Folder::new();
    folder.text("rig builtin:mannequin -o a.rdl");
    edit(&folder, |rig| rig.bodies[1].mass = 0.1);
    assert_has(&folder.text("check a.rdl --no-run"), "light link");
    assert!(!folder.text("rig a.rdl --condition").contains("light link"));
    edit(&folder, |rig| rig.joints[0].settings.set_twist(0.5, 1.0));
    let report = Outcome::of(&mut folder.command("check a.rdl --no-run --json")).with_status(1).json();
    let bone = RigFile::open(folder.path("a.rdl")).unwrap().rig.bodies[1].bone.clone();
    assert_eq!(
        errors(&report).iter().map(|problem| &problem["bone"]).collect::<Vec<_>>(),
        [&Value::from(bone)]
    );
}

#[test]
fn a_scene_takes_a_rig_with_its_presets_and_is_checked_crowd_by_crowd() {
    let folder = Folder::new();
    folder.text("rig builtin:mannequin -o a.rdl --volume-threshold 1");
    edit(&folder, |rig| {
        let mut stiff = rig.clone();
        stiff.joints[0].settings.friction = 50.0;
        rig.presets.push(Preset::between("stiff", rig, &stiff));
    });
    let crowds = "[[crowd]]\n[[crowd]]\nrig = 'a.rdl'\npreset = 'stiff'\n[[crowd.body]]\nlinear_damping = 1";
    folder.write("two.toml", crowds);
    let report = folder.json("check two.toml --no-run");
    assert_eq!((&report["rigs"][0]["bodies"], &report["rigs"][1]["bodies"]), (&16.into(), &11.into()));
    let scene = throng::scene::Scene::open(folder.path("two.toml")).unwrap();
    let cast = scene.cast().unwrap();
    assert_eq!(cast.rig(1).unwrap().presets[0].joints[0].1.settings.friction, 50.0);
    folder.write("bad.toml", "[[crowd]]\ncharacter = 'builtin:reference'\nrig = 'a.rdl'");
    folder.assert_refused("check bad.toml --no-run", "line 3");
}

#[test]
fn a_character_is_never_written_over_and_a_missing_one_is_reported() {
    let folder = Folder::new();
    let sample = include_bytes!("../fit/samples/authored.glb");
    folder.write("arm.glb", sample);
    folder.assert_refused("rig arm.glb -o ./arm.glb", "would be lost");
    assert_eq!(folder.read("arm.glb"), sample);
    folder.text("rig arm.glb -o a.rdl");
    std::fs::remove_file(folder.path("arm.glb")).unwrap();
    assert_has(
        &Outcome::of(&mut folder.command("check a.rdl --no-run")).with_status(0).stderr,
        "arm.glb: no such file",
    );
}

#[test]
#[ignore = "needs the corpus"]
fn every_character_and_model_passes_check_and_a_crowd_of_it_sleeps() {
    let folders = ["gltf", "gltf/UniversalAnimationLibrary", "mjcf", "mjcf/dm_control"];
    let paths =
        folders.iter().flat_map(|name| corpus(name).read_dir().unwrap()).map(|entry| entry.unwrap().path());
    let inputs: Vec<_> =
        paths.filter(|path| path.extension().is_some_and(|extension| extension != "bin")).collect();
    assert_eq!(inputs.len(), 17);
    let folder = Folder::new();
    for input in inputs {
        println!("{}", input.display());
        Outcome::of(folder.command("rig -o a.rdl").arg(input)).with_status(0);
        // A giant has farther to fall, and to roll off the others.
        let seconds = 20.0 * (folder.json("check a.rdl")["height_m"].as_f64().unwrap() / 3.0).max(1.0);
        assert_eq!(folder.json(&format!("run a.rdl --count 64 --seconds {seconds}"))["asleep"], 64);
    }
    let mut scenery = folder.command("rig");
    crate::cli::harness::assert_fails(
        scenery.arg(corpus("levels/Quaternius_Stairs.glb")),
        2,
        "holds 1 mesh with no skin",
    );
}

#[test]
#[ignore = "needs the corpus"]
fn check_lists_the_problems_of_the_rig_and_none_of_its_accessories() {
    let folder = Folder::new();
    std::fs::copy(corpus("gltf/KayKit_Knight.glb"), folder.path("knight.glb")).unwrap();
    assert_eq!(
        folder.json("check knight.glb --no-run")["problems"],
        folder.json("rig knight.glb")["problems"]
    );
}
