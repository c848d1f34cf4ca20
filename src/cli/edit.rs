//! `throng edit`: opens the editor.

use std::path::PathBuf;

use super::console::Console;
use super::flags::{CharacterFlags, GpuFlags};
use super::status::Status;
use crate::app::{self, Document, Editor};
use crate::error::Result;

const WINDOW_SIZE: [u32; 2] = [1440, 900];
const INSTEAD: &str = "`throng rig`, `throng check` and `throng run` need none";

const EXAMPLES: &str = "Examples:
  throng edit knight.glb   start from a new fit
  throng edit knight.rdl   go on with a saved rig";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Arguments {
    /// A character, a rig (.rdl or .rlx), an MJCF model, builtin:mannequin, or a scene, for its first crowd
    input: PathBuf,
    #[command(flatten)]
    character: CharacterFlags,
    #[command(flatten)]
    gpu: GpuFlags,
}

pub(super) fn execute(arguments: &Arguments, console: Console) -> Result<Status> {
    console.refuse_json()?;
    let document = Document::open(&arguments.input, &arguments.character.options())?;
    console.warn(&document.warnings);
    let make = |gpu: &_| Ok(Editor::new(gpu, document, app::state_folder()));
    app::show(&arguments.gpu.options(), WINDOW_SIZE, INSTEAD, make)?;
    Ok(Status::Done)
}
