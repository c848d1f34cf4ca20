//! `throng info`: lists what a character file holds.

use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use super::console::Console;
use super::flags::CharacterFlags;
use super::status::Status;
use crate::character::{Bone, ClipSummary, FootPlants, Summary, listed};
use crate::error::{Error, Result};
use crate::io::{extension_of, is_built_in};
use crate::rig::RiggedCharacter;

const EXAMPLES: &str = "Examples:
  throng info knight.glb
  throng info knight.glb --json";

/// In m/s.
const SLOWEST_SHOWN: f32 = 0.1;

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Arguments {
    /// A .glb, .gltf, .vrm, .vrma, .fbx, .bvh, .rdl, .urdf or MJCF .xml file, builtin:mannequin or builtin:reference
    file: PathBuf,
    #[command(flatten)]
    character: CharacterFlags,
}

pub(super) fn execute(arguments: &Arguments, console: Console) -> Result<Status> {
    let name = arguments.file.to_string_lossy();
    let summary = if is_built_in(&name)
        || matches!(extension_of(&arguments.file).as_str(), "rdl" | "rlx" | "xml" | "mjcf" | "urdf")
    {
        let actor = RiggedCharacter::load(&name, Path::new(""), &arguments.character.options())?;
        let [low, high] = actor.rig.bounds();
        let summary = actor.character.summary();
        Summary { size: if summary.meshes.is_empty() { high - low } else { summary.size }, ..summary }
    } else if extension_of(&arguments.file) == "toml" {
        return Err(
            Error::input("is a scene; `info` lists what is in a character's file").in_file(&arguments.file)
        );
    } else {
        Summary::of_file(&arguments.file, &arguments.character.options())?
    };
    console.warn(&summary.warnings);
    console.result(&as_json(&name, &summary), || as_text(&name, &summary));
    Ok(Status::Done)
}

fn as_json(name: &str, summary: &Summary) -> Value {
    let bones = summary.bones.iter().map(|bone| json!({ "name": bone.name, "parent": bone.parent }));
    let meshes = (summary.meshes.iter())
        .map(|mesh| json!({ "name": mesh.name, "vertices": mesh.vertices, "triangles": mesh.triangles, "rigid": mesh.rigid }));
    json!({
        "file": name,
        "size_m": summary.size.to_array().map(rounded),
        "forward": summary.forward.map(|forward| forward.to_array().map(rounded)),
        "unit_scale": rounded(summary.unit_scale),
        "bones": Value::from_iter(bones),
        "meshes": Value::from_iter(meshes),
        "clips": Value::from_iter(summary.clips.iter().map(clip_as_json)),
        "warnings": summary.warnings,
    })
}

fn clip_as_json(ClipSummary { name, duration, gait }: &ClipSummary) -> Value {
    let plants = |foot: &FootPlants| {
        let times: Vec<[f64; 2]> =
            foot.times.iter().map(|time| [time.start, time.end].map(rounded)).collect();
        json!({ "bone": foot.bone, "seconds": times })
    };
    json!({
        "name": name,
        "seconds": rounded(*duration),
        "stride_m_s": rounded(gait.stride_speed),
        "travel_m_s": rounded(gait.travel_speed),
        "plants": Value::from_iter(gait.plants.iter().map(plants)),
    })
}

/// Only a clip that covers ground has its gait shown.
fn clip_as_text(ClipSummary { name, duration, gait }: &ClipSummary) -> String {
    let mut text = format!("  {name}: {duration:.2} s");
    if gait.stride_speed < SLOWEST_SHOWN {
        return text;
    }
    let way = if gait.travel_speed < SLOWEST_SHOWN {
        "in place".into()
    } else {
        format!("travels {:.2}", gait.travel_speed)
    };
    text += &format!(", stride {:.2} m/s ({way})", gait.stride_speed);
    for foot in gait.plants.iter().filter(|foot| !foot.times.is_empty()) {
        let times: Vec<String> =
            foot.times.iter().map(|time| format!("{:.2} to {:.2} s", time.start, time.end)).collect();
        text += &format!("\n    {} is planted {}", foot.bone, listed(&times));
    }
    text
}

/// Widens to `f64` without adding spurious digits.
fn rounded(number: f32) -> f64 {
    number.to_string().parse().unwrap_or(number.into())
}

fn as_text(name: &str, summary: &Summary) -> String {
    let size = summary.size;
    let mut lines = vec![format!("{name}: {:.2} x {:.2} x {:.2} m (X, Y up, Z)", size.x, size.y, size.z)];
    lines.extend(summary.forward.map(|way| format!("faces ({:.2}, {:.2}, {:.2})", way.x, way.y, way.z)));
    lines.push(format!("\nbones: {}", summary.bones.len()));
    lines.extend(bone_tree(&summary.bones));
    lines.push(format!("\nmeshes: {}", summary.meshes.len()));
    lines.extend(summary.meshes.iter().map(|mesh| {
        let kind = if mesh.rigid { "rigid" } else { "skinned" };
        format!("  {} ({kind}): {} vertices, {} triangles", mesh.name, mesh.vertices, mesh.triangles)
    }));
    lines.push(format!("\nclips: {}", summary.clips.len()));
    lines.extend(summary.clips.iter().map(clip_as_text));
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
