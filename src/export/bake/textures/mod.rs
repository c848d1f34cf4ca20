//! Writes a recording as animation textures, with the mesh that they move, a description, and a page that plays them.

mod bones;
mod mesh;
mod page;
mod vertices;

use serde_json::{Value, json};

use super::baker::{BakeWriter, Written};
use super::bind_pose::BoundCharacter;
use super::cameras::{CameraKey, CameraTrack};
use super::options::{BakeLayout, BakeTexture};
use super::recording::Recording;
use super::side_files::SideFile;
use super::takes::Take;
use crate::error::{Error, Result};
use crate::export::escaped;
use crate::io::{AtomicFile, StagedFile};

/// More is a slip: at the default size, they would hold 64 GiB.
const MAX_PAGES: u64 = 256;
const FEWER: &str =
    "raise --bake-texture-size, or choose less with --bake-ragdolls, --bake-time or --bake-fps";

pub(super) struct TextureBake {
    characters: Vec<BoundCharacter>,
}

/// What one kind of texture has written, and the description's entries for it.
#[derive(Default)]
struct Textures {
    files: Vec<StagedFile>,
    pages: Vec<Value>,
    takes: Vec<Value>,
    characters: Vec<CharacterLookup>,
}

/// How a character's vertices find their texels.
struct CharacterLookup {
    /// The first set of texture coordinates that `uv_sets` replace.
    first_set: usize,
    /// Each has a value for the vertices of all its meshes, one mesh after another.
    uv_sets: Vec<Vec<glam::Vec2>>,
    description: Value,
    left_out: Option<String>,
}

impl TextureBake {
    pub(super) fn new(recording: &Recording) -> Result<Self> {
        let options = &recording.options;
        let characters: Vec<BoundCharacter> = recording.characters.iter().map(BoundCharacter::new).collect();
        let (mut members, size) = (vec![0_u64; characters.len()], u64::from(options.texture_size));
        recording.instances.iter().for_each(|instance| members[instance.character] += 1);
        let (frames, mut pages) = (recording.planned_frames(), 0);
        for (character, members) in characters.iter().zip(members) {
            let [width, rows] = match options.texture {
                BakeTexture::Bones => [bones::width_of(character), 1],
                BakeTexture::Vertices => vertices::frame_size(character, size as usize),
            };
            let [width, height] = [width as u64, rows as u64 * frames];
            if width.max(height) > size {
                return Err(Error::input(format!(
                    "a character's {frames} frames need {width}x{height} texels, and a texture has {size}x{size}; {FEWER}"
                )));
            }
            let across = if options.texture == BakeTexture::Bones { size / width } else { 1 };
            pages += members.div_ceil(across * (size / height));
        }
        if pages > MAX_PAGES {
            return Err(Error::input(format!(
                "could take {pages} textures, and the limit is {MAX_PAGES}; {FEWER}"
            )));
        }
        options.files(&[]).iter().try_for_each(|path| AtomicFile::create(path).map(drop))?;
        Ok(Self { characters })
    }
}

impl BakeWriter for TextureBake {
    fn write(self: Box<Self>, recording: &Recording) -> Result<Written> {
        let options = &recording.options;
        let (kind, textures) = match options.texture {
            BakeTexture::Bones => ("bones", bones::write(recording, &self.characters)?),
            BakeTexture::Vertices => ("vertices", vertices::write(recording, &self.characters)?),
        };
        let Textures { mut files, pages, takes, characters } = textures;
        if pages.is_empty() {
            files.push(page::Page::new([1, 1]).stage(&options.path)?);
        }
        let mut left_out: Vec<String> = characters.iter().filter_map(|own| own.left_out.clone()).collect();
        files.push(mesh::write(recording, &self.characters, &characters, &mut left_out)?);
        let layout = match options.layout {
            BakeLayout::Crowd => "crowd",
            BakeLayout::Deaths => "deaths",
            BakeLayout::Poses => "poses",
        };
        let description = json!({
            "format": "throng animation textures",
            "version": 1,
            "kind": kind,
            "layout": layout,
            "ground": recording.has_ground || options.layout == BakeLayout::Deaths,
            "fps": options.fps,
            "mesh": options.name_of(SideFile::Mesh),
            "textures": pages,
            "characters": characters.into_iter().map(|own| own.description).collect::<Value>(),
            "cameras": recording.camera_tracks().iter().map(describe_camera).collect::<Value>(),
            "takes": takes,
        });
        let player = include_str!("player.html")
            .replace("{{description}}", &escaped(&options.name_of(SideFile::Description)));
        for (file, text) in [(SideFile::Description, format!("{description}\n")), (SideFile::Player, player)]
        {
            files.push(StagedFile::with_bytes(&options.path_of(file), text.as_bytes())?);
        }
        Ok(Written { files, left_out })
    }
}

/// `corner` is its first texel.
fn describe_take(take: &Take, texture: usize, corner: [usize; 2]) -> Value {
    json!({
        "name": take.name,
        "character": take.character,
        "texture": texture,
        "x": corner[0],
        "y": corner[1],
        "frames": take.frames.len(),
        "facts": take.facts,
    })
}

fn describe_camera(track: &CameraTrack) -> Value {
    let list = |value: fn(&CameraKey) -> Value| track.keys.iter().map(value).collect::<Value>();
    json!({
        "name": format!("camera {}", track.number),
        "starts_s": track.keys[0].time,
        "field_of_view_deg": track.field_of_view.to_degrees(),
        "positions": list(|key| json!(key.eye.to_array())),
        "rotations": list(|key| json!(key.rotation.to_array())),
    })
}
