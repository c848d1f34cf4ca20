//! Several runs in one process.

use std::process::Command;

use throng::character::Character;
use throng::rig::{FitOptions, Rig, RigFile};
use throng::run::{Bake, BenchOptions, Outputs, bench, interrupt};
use throng::scene::Scene;

use crate::kit::GPU;
use crate::kit::post::write_post;
use crate::scene::harness::*;

#[test]
fn only_the_job_that_read_a_file_is_kept_from_writing_it() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("post.gltf");
    // A model from another program would be spared by every job.
    write_post(&folder.path().join("source.gltf"));
    let source = Character::load(folder.path().join("source.gltf")).unwrap();
    Rig::fit(&source, &FitOptions::default()).unwrap().export(Some(&source), &path).unwrap();
    let (mut outputs, original) = (Outputs::default(), std::fs::read(&path).unwrap());
    outputs.bake = Some(Bake::new(&path));
    let scene = Scene::open(&path).unwrap();
    let cast = std::thread::scope(|scope| scope.spawn(|| scene.cast()).join().unwrap().unwrap());
    let mut options = BenchOptions::default();
    options.outputs = outputs.clone();
    let character = Character::load(&path).unwrap();
    let rig = Rig::fit(&character, &FitOptions::default()).unwrap();
    std::fs::hard_link(&path, folder.path().join("a.rlx")).unwrap();
    for error in [
        throng::run::run(&GPU, &cast, &outputs, &mut |_, _| {}).unwrap_err(),
        bench(&GPU, &cast.builder(&GPU).unwrap(), &options, &mut |_, _| {}).unwrap_err(),
        rig.export(Some(&character), &path).unwrap_err(),
        RigFile::new(rig).with_character(&path).save(folder.path().join("a.rdl")).unwrap_err(),
    ] {
        assert!(error.to_string().contains("would be lost"), "{error}");
    }
    assert_eq!(std::fs::read(&path).unwrap(), original);

    let other = Scene::parse(&format!("seconds = 0\n{}", reference("count = 1"))).unwrap();
    throng::run::run(&GPU, &other.cast().unwrap(), &outputs, &mut |_, _| {}).unwrap();
    assert_ne!(std::fs::read(&path).unwrap(), original);
}

#[test]
fn an_interrupt_ends_the_run_that_is_under_way_and_no_later_one() {
    // It would end other tests' runs too, so it gets a process of its own.
    const ALONE: &str = "THRONG_TEST_ALONE";
    if std::env::var_os(ALONE).is_none() {
        let mut command = Command::new(std::env::current_exe().unwrap());
        let output = command.arg("an_interrupt_ends_the_run").env(ALONE, "1").output().unwrap();
        let said = String::from_utf8_lossy(&output.stdout);
        return assert!(said.contains("ok. 1 passed"), "{said}");
    }
    let scene = Scene::parse(&format!("seconds = 0.5\n{}", reference("count = 1"))).unwrap();
    for _ in 0..2 {
        let mut stop = |done, _| assert!(done != 3 || !interrupt() && interrupt());
        let cut = throng::run::run(&GPU, &scene.cast().unwrap(), &Outputs::default(), &mut stop).unwrap();
        let whole = run(&scene).unwrap();
        assert_eq!(
            [cut, whole].map(|report| (report.interrupted, report.figures.steps)),
            [(true, 9), (false, 30)]
        );
    }
}
