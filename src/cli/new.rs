//! `throng new`: writes a scene from a template.

use std::path::{Path, PathBuf};

use serde_json::json;

use super::console::Console;
use super::flags::{CharacterFlags, check_extension};
use super::retarget_template::retarget_template;
use super::shell::shell_word;
use super::status::Status;
use crate::error::{Error, Result};
use crate::io::{AtomicFile, is_built_in};
use crate::rig::RiggedCharacter;
use crate::scene::{DEMO, Scene};

const EXAMPLES: &str = "Examples:
  throng new                     blast.toml, with the mannequin
  throng new stairs knight.glb   stairs.toml, with your own character";

#[derive(clap::Args)]
#[command(after_help = format!("Templates: {}\n\n{EXAMPLES}", Scene::built_in_names().collect::<Vec<&str>>().join(", ")))]
pub(super) struct Arguments {
    /// The built-in scene to start from [default: blast]
    template: Option<String>,
    /// A character to put in the mannequin's place
    character: Option<String>,
    /// The file to write, which must not exist yet; - for stdout [default: TEMPLATE.toml]
    #[arg(short, long, value_name = "OUT.toml")]
    output: Option<PathBuf>,
    #[command(flatten)]
    reading: CharacterFlags,
}

pub(super) fn execute(arguments: &Arguments, console: Console) -> Result<Status> {
    let (template, character) = match (arguments.template.as_deref(), arguments.character.as_deref()) {
        (Some(only), None) if is_built_in(only) || Path::new(only).extension().is_some() => {
            (DEMO, Some(only))
        }
        (template, character) => (template.unwrap_or(DEMO), character),
    };
    let mut text = Scene::built_in_text(template)?.to_owned();
    let path = arguments.output.clone().unwrap_or_else(|| format!("{template}.toml").into());
    if path != Path::new("-") {
        check_extension(&path, "new", "toml")?;
    }
    if let Some(character) = character {
        let actor = RiggedCharacter::load(character, Path::new(""), &arguments.reading.options())?;
        console.warn(&actor.character.warnings);
        let warnings: Vec<String>;
        (text, warnings) = retarget_template(&text, &as_seen_from(&path, character)?, &actor);
        console.warn(&warnings);
    } else if let Some(key) = arguments.reading.keys().next() {
        return Err(Error::input(format!("--{} needs a character", key.replace('_', "-"))));
    }
    if path == Path::new("-") {
        console.result(&json!({ "text": text }), || text.clone());
        return Ok(Status::Done);
    }
    if path.symlink_metadata().is_ok() {
        return Err(Error::input("exists already; choose another name with -o").in_file(&path));
    }
    let mut file = AtomicFile::create(&path)?;
    file.write(text.as_bytes())?;
    file.commit()?;
    let name = path.to_string_lossy();
    console.result(&json!({ "file": name }), || {
        format!("wrote {name}\ntry: throng run {} --image {template}.png", shell_word(&name))
    });
    Ok(Status::Done)
}

/// The character's path, relative to the scene file.
fn as_seen_from(scene: &Path, character: &str) -> Result<String> {
    let folder = scene.parent().unwrap_or(Path::new(""));
    if is_built_in(character) || Path::new(character).is_absolute() || folder.as_os_str().is_empty() {
        return Ok(character.to_owned());
    }
    let resolve = |path: &Path| {
        let cause =
            |error: std::io::Error| format!("cannot be written: {}: {}", path.display(), error.kind());
        path.canonicalize().map_err(|error| Error::input(cause(error)).in_file(scene))
    };
    let (folder, target) = (resolve(folder)?, resolve(Path::new(character))?);
    let shared = folder.components().zip(target.components()).take_while(|(a, b)| a == b).count();
    let upward = folder.components().skip(shared).map(|_| std::path::Component::ParentDir);
    let relative: PathBuf =
        if shared == 0 { target } else { upward.chain(target.components().skip(shared)).collect() };
    Ok(relative.to_string_lossy().into_owned())
}
