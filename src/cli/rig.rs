//! `throng rig`: fits or converts a rig.

use std::path::{Path, PathBuf};

use super::check::describe;
use super::console::Console;
use super::flags::CharacterFlags;
use super::status::Status;
use crate::character::Character;
use crate::error::{Error, Result};
use crate::io::{Inputs, Targets, extension_of};
use crate::rig::{ColliderKind, FitOptions, Rig, RigFile, RiggedCharacter, is_rig_file};
use crate::run::RigReport;

const EXAMPLES: &str = "Examples:
  throng rig hero.glb -o hero.rdl                             fit a ragdoll
  throng rig hero.glb -o hero.rdl --collider hull --mass 80   closer colliders, and a given weight
  throng rig hero.rdl -o hero.rdl --limits-from Walk,Death    limits that hold these clips
  throng rig hero.rdl -o twin.rdl --on twin.glb               a tuned rig on another character
  throng rig hero.rdl -o hero.xml                             for MuJoCo";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Arguments {
    /// A character (.glb, .gltf, .vrm, .fbx), a rig (.rdl), an MJCF model (.xml) or builtin:mannequin
    input: PathBuf,
    /// NAME.rdl (with NAME.rlx beside it), MJCF (.xml) or glTF with OMI physics; without it nothing is written
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Put the rig on another character with the same skeleton
    #[arg(long, value_name = "CHARACTER")]
    on: Option<PathBuf>,
    #[command(flatten)]
    character: CharacterFlags,
    /// Total mass; the bodies keep their shares [default: a person's, or by volume]
    #[arg(long, value_name = "KG")]
    mass: Option<f32>,
    /// Even out masses, add friction and damping, and exclude overlapping pairs, as a fit does
    #[arg(long)]
    condition: bool,
    /// Widen the limits to hold these clips, or with no names all
    #[arg(long, value_name = "CLIP", num_args = 0.., value_delimiter = ',', help_heading = "Limits")]
    limits_from: Option<Vec<String>>,
    /// Narrow them too, to the least that holds the clips; a hinge becomes a cone
    #[arg(long, requires = "limits_from", help_heading = "Limits")]
    narrow: bool,
    /// Degrees to spare round those clips
    #[arg(
        long,
        value_name = "DEG",
        default_value_t = 5.0,
        requires = "limits_from",
        help_heading = "Limits"
    )]
    margin: f32,
    /// Another file of clips; may be repeated
    #[arg(long, value_name = "FILE", help_heading = "Limits")]
    clips: Vec<PathBuf>,
    #[command(flatten)]
    fit: FitFlags,
}

#[derive(clap::Args, Default, PartialEq)]
#[command(next_help_heading = "Fitting (any of these fits anew, in place of a rig that the input has)")]
struct FitFlags {
    /// The shape of the colliders [default: capsule]
    #[arg(long)]
    collider: Option<ColliderKind>,
    /// How far skin may lie outside a hull [default: 0.5% of the character's size]
    #[arg(long, value_name = "M")]
    hull_error: Option<f32>,
    /// Skin shapes a body where its bones hold this share of the weight [default: 0.4]
    #[arg(long, value_name = "0..1")]
    weight_threshold: Option<f32>,
    /// From 0 (every bone) to 1 (major bones only) [default: 0.5]
    #[arg(long, value_name = "0..1")]
    volume_threshold: Option<f32>,
    /// Take the mass from the volume alone, even for a humanoid [default: 900 for other creatures]
    #[arg(long, value_name = "KG/M3", conflicts_with = "mass")]
    density: Option<f32>,
    /// Fit to this mesh; may be repeated [default: all but carried things]
    #[arg(long, value_name = "NAME")]
    mesh: Vec<String>,
    /// Give this bone a body; may be repeated
    #[arg(long, value_name = "BONE")]
    include: Vec<String>,
    /// Give this bone no body; may be repeated
    #[arg(long, value_name = "BONE")]
    exclude: Vec<String>,
    /// Make loose bodies
    #[arg(long, conflicts_with = "limits_from")]
    no_joints: bool,
    /// A second glTF file, whose meshes named after bones become their colliders
    #[arg(long, value_name = "FILE", conflicts_with = "no_authored")]
    proxies: Option<PathBuf>,
    /// Pass over physics that is authored in the character's file
    #[arg(long)]
    no_authored: bool,
}

impl FitFlags {
    fn options(&self) -> FitOptions {
        let usual = FitOptions::default();
        FitOptions {
            collider: self.collider.unwrap_or_default(),
            hull_error: self.hull_error,
            density: self.density,
            joints: !self.no_joints,
            authored: !self.no_authored,
            weight_threshold: self.weight_threshold.unwrap_or(usual.weight_threshold),
            volume_threshold: self.volume_threshold.unwrap_or(usual.volume_threshold),
            meshes: Some(self.mesh.clone()).filter(|names| !names.is_empty()),
            include: self.include.clone(),
            exclude: self.exclude.clone(),
            ..usual
        }
    }
}

pub(super) fn execute(arguments: &Arguments, console: Console) -> Result<Status> {
    let input = &arguments.input;
    if extension_of(input) == "toml" {
        return Err(Error::input("is a scene; `rig` takes a character or a rig").in_file(input));
    }
    let (name, options) = (input.to_string_lossy(), arguments.fit.options());
    let (mut actor, inputs) = Inputs::record(|| load(arguments, &name))?;
    arguments.output.as_ref().map(|output| targets(input, output)?.protect(&inputs)).transpose()?;
    let RiggedCharacter { character, rig, .. } = &mut actor;
    let changes = tune(arguments, &options, character, rig).map_err(|error| error.in_file(input))?;
    console.warn(&actor.character.warnings);
    let report = RigReport::new(&actor.rig, &actor.character, &options)?;
    let mut text = describe(&name, &report);
    if arguments.limits_from.is_some() {
        text += &format!("\n\nlimits changed in {} of {} joints", changes.len(), report.joints);
        text.extend(changes.iter().map(|change| format!("\n{change}")));
    }
    if let Some(output) = &arguments.output {
        console.warn(&actor.save(output)?);
        text += &format!("\n\nwrote {}", output.display());
        if is_rig_file(output) {
            let other = if extension_of(output) == "rdl" { "rlx" } else { "rdl" };
            text += &format!(" and {}; `throng check` runs it", output.with_extension(other).display());
        }
    }
    console.result(&report, || text);
    Ok(Status::Done)
}

fn load(arguments: &Arguments, name: &str) -> Result<RiggedCharacter> {
    let (here, options) = (Path::new(""), &arguments.character.options());
    let mut actor = match &arguments.on {
        Some(other) => RiggedCharacter::load_with_rig(&other.to_string_lossy(), name, here, options)?,
        None => RiggedCharacter::load(name, here, options)?,
    };
    actor.character.add_clip_files(&arguments.clips)?;
    arguments.fit.proxies.as_ref().map(|path| actor.character.add_proxy_file(path)).transpose()?;
    Ok(actor)
}

fn targets(input: &Path, output: &Path) -> Result<Targets> {
    match (is_rig_file(input), is_rig_file(output)) {
        (true, true) => RigFile::targets_from(input, output),
        (false, true) => RigFile::targets(output),
        (_, false) => Targets::new([output]),
    }
}

/// Returns how `--limits-from` changed the limits.
fn tune(
    arguments: &Arguments,
    options: &FitOptions,
    character: &Character,
    rig: &mut Rig,
) -> Result<Vec<String>> {
    if arguments.fit != FitFlags::default() {
        *rig = Rig::fit(character, options)?;
    }
    let has_hulls =
        rig.bodies.iter().flat_map(|body| &body.colliders).any(|part| part.shape.name() == "hull");
    if options.hull_error.is_some() && !has_hulls {
        return Err(Error::input("--hull-error would be ignored: the rig has no hulls; add --collider hull"));
    }
    let before = rig.clone();
    if let Some(names) = &arguments.limits_from {
        let clips: Vec<usize> = match names.is_empty() {
            true => (0..character.clips.len()).collect(),
            false => names.iter().map(|name| character.clip_index(name)).collect::<Result<_>>()?,
        };
        let joints: Vec<usize> = (0..rig.joints.len()).collect();
        let fit = if arguments.narrow { Rig::fit_limits } else { Rig::widen_limits };
        fit(rig, character, &clips, &joints, arguments.margin.to_radians())?;
    }
    arguments.mass.map(|mass| rig.set_mass(mass)).transpose()?;
    arguments.condition.then(|| rig.condition()).transpose()?;
    Ok(rig.limit_changes(&before))
}
