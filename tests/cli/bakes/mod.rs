//! `--bake`. `motion` holds glTF against the simulation, and the other formats are held against glTF, by readers that
//! are not ours. `./dev test` installs those.

mod gltf;
mod motion;
mod sample;
mod textures;
mod usd;

use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;
use throng::character::{Character, LoadOptions, Mesh};
use throng::glam::Vec3;

use crate::cli::harness::*;
use crate::kit::{node_modules, python, repository};

fn as_saved(path: &Path) -> Character {
    let mut options = LoadOptions::default().with_unit_scale(1.0);
    options.as_saved = true;
    Character::load_with(path, &options).unwrap()
}

/// The JSON of a `.glb` file, and its buffer.
fn split(glb: &[u8]) -> (Value, &[u8]) {
    let (json, rest) = glb[20..].split_at(u32::from_le_bytes(glb[12..16].try_into().unwrap()) as usize);
    (serde_json::from_slice(json).unwrap(), rest.get(8..).unwrap_or_default())
}

fn json_of(glb: &[u8]) -> Value {
    split(glb).0
}

fn item<'a>(json: &'a Value, list: &str, index: &Value) -> &'a Value {
    &json[list][number(index)]
}

fn number(value: &Value) -> usize {
    value.as_u64().unwrap_or_else(|| panic!("{value} is no index")) as usize
}

fn list(value: &Value) -> &[Value] {
    value.as_array().unwrap_or_else(|| panic!("{value} is no list"))
}

fn vector(value: &Value) -> Vec3 {
    Vec3::from_array(serde_json::from_value(value.clone()).unwrap())
}

/// The bytes of whatever has a buffer view.
fn bytes_of<'a>((json, buffer): &(Value, &'a [u8]), holder: &Value) -> &'a [u8] {
    let view = item(json, "bufferViews", &holder["bufferView"]);
    &buffer[number(&view["byteOffset"])..][..number(&view["byteLength"])]
}

fn floats_of(file: &(Value, &[u8]), accessor: &Value) -> Vec<f32> {
    bytemuck::pod_collect_to_vec(bytes_of(file, item(&file.0, "accessors", accessor)))
}

/// The skinned vertices under a top node of a glTF bake. There are none while it is scaled to nothing.
fn points_of(bake: &Character, top: &str, clip: Option<(&str, f32)>) -> Vec<Vec3> {
    let skeleton = &bake.skeleton;
    let sample = |(clip, time)| bake.clips[bake.clip_index(clip).unwrap()].sample(skeleton, time);
    let (pose, top) = (
        skeleton.to_model_space(&clip.map_or_else(|| skeleton.rest_pose(), sample)),
        skeleton.bone_index(top).unwrap(),
    );
    let is_under = |mesh: &&Mesh| {
        std::iter::successors(Some(mesh.bindings[0].0), |&bone| skeleton.bones[bone].parent).last()
            == Some(top)
    };
    let meshes = bake.meshes.iter().filter(is_under).filter(|_| pose[top].x_axis.length() > 0.0);
    meshes.flat_map(|mesh| mesh.skin(&pose)).collect()
}

/// Each point of either list is within a millimetre of one of the other.
#[track_caller]
fn assert_same_points(found: &[Vec3], expected: &[Vec3], what: &str) {
    const TOLERANCE: f32 = 1e-3;
    for (all, others) in [(found, expected), (expected, found)] {
        let mut others = others.to_vec();
        others.sort_by(|a, b| a.y.total_cmp(&b.y));
        for point in all {
            let near = others[others.partition_point(|other| other.y < point.y - TOLERANCE)..].iter();
            let mut near = near.take_while(|other| other.y < point.y + TOLERANCE);
            assert!(near.any(|other| other.distance(*point) < TOLERANCE), "{what}: {point} has no match");
        }
    }
}

fn reader(name: &str) -> PathBuf {
    repository("tests/cli/bakes/readers").join(name)
}

#[track_caller]
fn output_of(command: &mut Command, folder: &Folder) -> Outcome {
    Outcome::of(command.current_dir(folder.path(""))).with_status(0)
}

#[track_caller]
fn assert_valid_gltf(folder: &Folder, name: &str) {
    let mut node = Command::new("node");
    node.arg(reader("validate.cjs")).arg(name).env("NODE_PATH", node_modules());
    assert_eq!(output_of(&mut node, folder).stdout.trim(), "[]", "{name}");
}

/// What OpenUSD makes of a file at some times, in seconds. It must find no fault, and warn of nothing.
#[track_caller]
fn read_usd(folder: &Folder, name: &str, times: &[f32]) -> Value {
    let outcome = output_of(
        Command::new(python()).arg(reader("usd.py")).arg(name).args(times.iter().map(f32::to_string)),
        folder,
    );
    let found = outcome.json();
    assert_eq!((list(&found["faults"]), &*outcome.stderr), (&[][..], ""), "{name}");
    found
}
