//! Rigs and characters in files.

mod corpus;
#[cfg(feature = "fbx")]
mod fbx;
mod limits;
mod mjcf;
mod mjcf_mistakes;
mod omi;
mod pair;
mod pair_mistakes;
mod random_rig;
mod urdf;

use std::path::{Path, PathBuf};

use throng::character::{Character, LoadOptions};
use throng::rig::{Body, Joint, Rig, Severity};

use crate::kit::{assert_near, repository};

fn sample(name: &str) -> PathBuf {
    repository("tests/formats/samples").join(name)
}

/// The rig that a file has, which must show no error at rest.
#[track_caller]
fn import(path: impl AsRef<Path>) -> (Character, Rig) {
    let (character, rig) = Rig::import(path, &LoadOptions::default()).unwrap();
    let rig = rig.expect("the file has no rig");
    assert_eq!(rig.problems(Some(&character)).into_iter().find(|own| own.severity == Severity::Error), None);
    (character, rig)
}

/// Imports the first of some files, which are in a folder of their own.
fn import_files(files: &[(&str, &str)]) -> throng::Result<(Character, Option<Rig>)> {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in files {
        let path = folder.path().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, text).unwrap();
    }
    Rig::import(folder.path().join(files[0].0), &LoadOptions::default())
}

fn body<'a>(rig: &'a Rig, bone: &str) -> &'a Body {
    &rig.bodies[rig.body_index(bone).unwrap()]
}

fn joint<'a>(rig: &'a Rig, child: &str) -> &'a Joint {
    rig.joints.iter().find(|joint| rig.bodies[joint.child].bone == child).unwrap()
}

/// The same masses, solids and anchors in model space, in any order.
#[track_caller]
fn assert_alike(found: &Rig, expected: &Rig) {
    assert_eq!((found.bodies.len(), found.joints.len()), (expected.bodies.len(), expected.joints.len()));
    for old in &expected.bodies {
        let new = body(found, &old.bone);
        assert!((new.mass / old.mass - 1.0).abs() < 1e-4 && new.colliders.len() == old.colliders.len());
        assert!(new.inertia().max_element() > 0.99 * old.inertia().max_element(), "{}", old.bone);
        assert_near(new.rest.position, old.rest.position, 1e-4);
        for (a, b) in new.colliders.iter().zip(&old.colliders) {
            let corners =
                a.shape.bounds(new.rest * a.pose).into_iter().zip(b.shape.bounds(old.rest * b.pose));
            corners.for_each(|(found, expected)| assert_near(found, expected, 1e-4));
            assert_eq!(a.material.friction, b.material.friction);
        }
    }
    for old in &expected.joints {
        let new = joint(found, &expected.bodies[old.child].bone);
        assert_eq!(found.bodies[new.parent].bone, expected.bodies[old.parent].bone);
    }
    for &[a, b] in &expected.exclusions {
        let [a, b] = [a, b].map(|body| found.body_index(&expected.bodies[body].bone).unwrap());
        let is_jointed =
            found.joints.iter().any(|joint| [[a, b], [b, a]].contains(&[joint.parent, joint.child]));
        assert!(is_jointed || found.exclusions.contains(&[a, b]) || found.exclusions.contains(&[b, a]));
    }
}
