//! `throng info`: lists what a character file holds.

use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use super::console::Console;
use super::status::Status;
use crate::character::{Bone, LoadOptions, Summary};
use crate::error::{Error, Result};
use crate::io::{extension_of, is_built_in};
use crate::rig::RiggedCharacter;

const EXAMPLES: &str = "Examples:
  throng info knight.glb
  throng info knight.glb --json";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Arguments {
    /// A .glb, .gltf, .vrm, .vrma, .fbx, .rdl or MJCF .xml file, builtin:mannequin or builtin:reference
    file: PathBuf,
    /// Metres in one unit of the file, where the guess is wrong
    #[arg(long, value_name = "M")]
    unit_scale: Option<f32>,
}

pub(super) fn execute(arguments: &Arguments, console: Console) -> Result<Status> {
    let name = arguments.file.to_string_lossy();
    let summary = if is_built_in(&name)
        || matches!(extension_of(&arguments.file).as_str(), "rdl" | "rlx" | "xml" | "mjcf")
    {
        let actor = RiggedCharacter::load(&name, Path::new(""), arguments.unit_scale)?;
        let [low, high] = actor.rig.bounds();
        let summary = actor.character.summary();
        Summary { size: if summary.meshes.is_empty() { high - low } else { summary.size }, ..summary }
    } else if extension_of(&arguments.file) == "toml" {
        return Err(
            Error::input("is a scene; `info` lists what is in a character's file").in_file(&arguments.file)
        );
    } else {
        Summary::of_file(&arguments.file, &LoadOptions { unit_scale: arguments.unit_scale })?
    };
    console.warn(&summary.warnings);
    console.result(&as_json(&name, &summary), || as_text(&name, &summary));
    Ok(Status::Done)
}

fn as_json(name: &str, summary: &Summary) -> Value {
    let bones = summary.bones.iter().map(|bone| json!({ "name": bone.name, "parent": bone.parent }));
    let meshes = (summary.meshes.iter())
        .map(|mesh| json!({ "name": mesh.name, "vertices": mesh.vertices, "triangles": mesh.triangles, "rigid": mesh.rigid }));
    let clips =
        summary.clips.iter().map(|clip| json!({ "name": clip.name, "seconds": rounded(clip.duration) }));
    json!({
        "file": name,
        "size_m": summary.size.to_array().map(rounded),
        "unit_scale": rounded(summary.unit_scale),
        "bones": Value::from_iter(bones),
        "meshes": Value::from_iter(meshes),
        "clips": Value::from_iter(clips),
        "warnings": summary.warnings,
    })
}

/// Widens to `f64` without adding spurious digits.
fn rounded(number: f32) -> f64 {
    number.to_string().parse().unwrap_or(number.into())
}

fn as_text(name: &str, summary: &Summary) -> String {
    let size = summary.size;
    let mut lines = vec![format!("{name}: {:.2} x {:.2} x {:.2} m (X, Y up, Z)", size.x, size.y, size.z)];
    lines.push(format!("\nbones: {}", summary.bones.len()));
    lines.extend(bone_tree(&summary.bones));
    lines.push(format!("\nmeshes: {}", summary.meshes.len()));
    lines.extend(summary.meshes.iter().map(|mesh| {
        let kind = if mesh.rigid { "rigid" } else { "skinned" };
        format!("  {} ({kind}): {} vertices, {} triangles", mesh.name, mesh.vertices, mesh.triangles)
    }));
    lines.push(format!("\nclips: {}", summary.clips.len()));
    lines.extend(summary.clips.iter().map(|clip| format!("  {}: {:.2} s", clip.name, clip.duration)));
    lines.join("\n")
}

/// Each bone indented under its parent.
fn bone_tree(bones: &[Bone]) -> Vec<String> {
    let children =
        |parent: Option<usize>| (0..bones.len()).rev().filter(move |&bone| bones[bone].parent == parent);
    let mut pending: Vec<(usize, usize)> = children(None).map(|root| (root, 2)).collect();
    let mut lines: Vec<String> = Vec::new();
    while let Some((bone, indent)) = pending.pop() {
        lines.push(" ".repeat(indent) + &bones[bone].name);
        pending.extend(children(Some(bone)).map(|child| (child, indent + 1)));
    }
    lines
}
