//! Ways to write a scene, and to read its start and its end.

use throng::glam::Vec3;
use throng::run::{Outputs, Report};
use throng::scene::Scene;
use throng::{BodyState, ErrorKind, RagdollState, WorldBuilder};

use crate::kit::GPU;

/// The reference humanoid's pelvis, above its model's origin.
pub const PELVIS_HEIGHT: f64 = 0.98;

/// The text of one crowd of reference humanoids, whose bones are all unturned at rest.
pub fn reference(keys: &str) -> String {
    format!("[[crowd]]\ncharacter = 'builtin:reference'\n{keys}\n")
}

/// The text of a crowd of one mannequin.
pub fn mannequin(keys: &str) -> String {
    format!("[[crowd]]\ncount = 1\n{keys}\n")
}

/// All that a scene hands to its world. It shows that a key arrives, with no shader to compile.
pub fn builder_of(text: &str) -> WorldBuilder {
    Scene::parse(text).unwrap().cast().unwrap().builder(&GPU).unwrap()
}

pub fn end_of(scene: &Scene) -> Vec<RagdollState> {
    let mut world = scene.build(&GPU).unwrap();
    world.run(scene.seconds()).unwrap();
    world.states().unwrap()
}

pub fn end(text: &str) -> Vec<RagdollState> {
    end_of(&Scene::parse(text).unwrap())
}

pub fn start_of(scene: &Scene) -> Vec<RagdollState> {
    scene.build(&GPU).unwrap().states().unwrap()
}

pub fn start(text: &str) -> Vec<RagdollState> {
    start_of(&Scene::parse(text).unwrap())
}

/// The pelvis of each member of a crowd of reference humanoids.
pub fn pelvises(keys: &str) -> Vec<BodyState> {
    start(&reference(keys)).iter().map(|ragdoll| ragdoll.bodies[0]).collect()
}

/// The distance between its first two bones, which is proportional to its scale.
pub fn size(ragdoll: &RagdollState) -> f64 {
    ragdoll.bodies[0].position.distance(ragdoll.bodies[1].position)
}

/// In degrees from +Z toward +X.
pub fn heading(body: &BodyState) -> f64 {
    let forward = body.rotation * Vec3::Z;
    forward.x.atan2(forward.z).to_degrees().into()
}

pub fn run(scene: &Scene) -> throng::Result<Report> {
    throng::run::run(&GPU, &scene.cast()?, &Outputs::default(), &mut |_, _| {})
}

pub fn report(text: &str) -> Report {
    run(&Scene::parse(text).unwrap()).unwrap()
}

/// Each case is a file's text, and the start of the message after the file's name.
#[track_caller]
pub fn assert_refused(cases: &[(&str, &str)]) {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("scene.toml");
    for (text, wanted) in cases {
        std::fs::write(&path, text).unwrap();
        let error = Scene::open(&path).and_then(|scene| run(&scene)).expect_err(text);
        assert_eq!(error.kind(), ErrorKind::Input);
        let (message, wanted) = (error.to_string(), format!("{}: {wanted}", path.display()));
        assert!(message.starts_with(&wanted), "{message}\ndoes not start with\n{wanted}");
    }
}

/// The values stay from `low` to `high`, and reach the outer fifth at each end.
#[track_caller]
pub fn assert_fills(values: impl IntoIterator<Item = f64>, low: f64, high: f64) {
    let ends = |(least, most): (f64, f64), value: f64| (least.min(value), most.max(value));
    let (least, most) = values.into_iter().fold((f64::INFINITY, f64::NEG_INFINITY), ends);
    let fifth = (high - low) / 5.0;
    let fills = (low - 1e-3..=low + fifth + 1e-3).contains(&least)
        && (high - fifth - 1e-3..=high + 1e-3).contains(&most);
    assert!(fills, "from {least} to {most}, not from {low} to {high}");
}
