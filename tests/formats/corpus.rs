//! Real models, and other programs' opinions of what is written.

use std::path::PathBuf;
use std::process::Command;

use throng::character::Character;
use throng::rig::{FitOptions, Rig};

use crate::formats::{import, sample};
use crate::kit::{assert_says, corpus};

fn fit(character: &Character) -> Rig {
    Rig::fit(character, &FitOptions::default()).unwrap()
}

#[test]
#[ignore = "needs the corpus"]
fn models_weigh_what_mujoco_computes() {
    let models = [
        ("mujoco_humanoid", 40.844, 13),
        ("dm_control/humanoid_CMU", 51.846, 29),
        ("gymnasium_ant", 0.911, 9),
    ];
    for (name, mass, bodies) in models {
        let (character, rig) = import(corpus(&format!("mjcf/{name}.xml")));
        assert!((rig.mass() - mass).abs() < 5e-4, "{name} weighs {}", rig.mass());
        assert_eq!(rig.bodies.len(), bodies);
        if name.ends_with("ant") {
            assert_says(character.warnings.join("\n"), &["moved inside"]);
        } else {
            let [low, high] = rig.bounds();
            assert!((1.5..1.7).contains(&(high.y - low.y)));
        }
    }
    let (_, rig) = import(corpus("physics/simple_joint.gltf"));
    assert_eq!((rig.bodies.len(), rig.joints.len(), rig.mass()), (2, 1, 2.0));
}

#[test]
#[ignore = "needs the corpus, and Python's mujoco"]
fn mujoco_loads_exported_rigs_and_lets_them_fall() {
    let script = "import sys, mujoco
model = mujoco.MjModel.from_xml_path(sys.argv[1])
data = mujoco.MjData(model)
mujoco.mj_step(model, data, 1500)
assert not any(warning.number for warning in data.warning) and abs(data.xpos).max() < 3
print(model.body_mass.sum())";
    let python = crate::kit::python();
    let folder = tempfile::tempdir().unwrap();
    let fox = Character::load(corpus("gltf/Fox.glb")).unwrap();
    let cmu = import(corpus("mjcf/dm_control/humanoid_CMU.xml")).1;
    for rig in [fit(&Character::mannequin()), fit(&fox), import(sample("model.xml")).1, cmu] {
        rig.export(None, folder.path().join("a.xml")).unwrap();
        let output =
            Command::new(&python).args(["-c", script, "a.xml"]).current_dir(&folder).output().unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        let mass: f32 = String::from_utf8_lossy(&output.stdout).trim().parse().unwrap();
        assert!((mass / rig.mass() - 1.0).abs() < 1e-5);
    }
}

/// A copy without its clips. Blender poses a skeleton by its first clip, and so loses a rest pose that is not the
/// bind pose.
#[cfg(feature = "fbx")]
fn without_clips(source: &std::path::Path, copy: PathBuf) -> PathBuf {
    let mut bytes = std::fs::read(source).unwrap();
    let key = bytes.windows(12).position(|window| window == b"\"animations\"").unwrap();
    bytes[key + 1] = b'_';
    std::fs::write(&copy, bytes).unwrap();
    copy
}

#[test]
#[cfg(feature = "fbx")]
#[ignore = "needs the corpus, and Blender"]
fn characters_that_blender_exports_to_fbx_get_the_same_rig() {
    let folder = tempfile::tempdir().unwrap();
    let glb = |name: &str| corpus(&format!("gltf/{name}.glb"));
    let mut sources =
        ["CesiumMan", "Fox", "KayKit_Knight", "Mesh2Motion_snake", "Mesh2Motion_zombie"].map(glb).to_vec();
    for name in ["Quaternius_Wolf", "Quaternius_Spider", "RobotExpressive"] {
        sources.push(without_clips(&glb(name), folder.path().join(format!("{name}.glb"))));
    }
    let script = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/formats/to_fbx.py");
    let mut blender = Command::new("blender");
    blender
        .args(["-b", "--python-exit-code", "1", "--python", script, "--"])
        .arg(folder.path())
        .args(&sources);
    let output = blender.output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    for source in sources {
        let fbx = folder.path().join(source.file_name().unwrap()).with_extension("fbx");
        let [new, old] = [&fbx, &source].map(|path| Character::load(path).unwrap());
        let textures = |own: &Character| {
            own.meshes
                .iter()
                .flat_map(|mesh| &mesh.surfaces)
                .filter(|part| part.material.texture.is_some())
                .count()
        };
        assert_eq!(new.clips.is_empty(), old.clips.is_empty(), "{fbx:?}");
        // Blender leaves out a texture that vertex colours multiply.
        let is_painted = old.meshes.iter().any(|mesh| !mesh.colours.is_empty());
        assert!(is_painted || textures(&new) == textures(&old), "{fbx:?}");
        let [new, old] = [&new, &old].map(fit);
        assert_eq!(new.bodies.len(), old.bodies.len(), "{fbx:?}");
        for old in &old.bodies {
            let new =
                new.bodies.iter().find(|body| body.bone.eq_ignore_ascii_case(&old.bone)).expect(&old.bone);
            let [[a, b], [c, d]] =
                [new, old].map(|own| own.colliders[0].shape.bounds(own.rest * own.colliders[0].pose));
            let off = a.distance(c).max(b.distance(d));
            assert!(
                off < 1e-3 && (new.mass / old.mass - 1.0).abs() < 1e-2,
                "{fbx:?}: {} is {off} m off",
                old.bone
            );
        }
    }
}
