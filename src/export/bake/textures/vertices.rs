//! Textures of vertex offsets in OpenVAT's layout. A vertex has a column of frames, vertices that do not fit across
//! wrap to a band below, and the lower half of the texture has the normals.

use glam::{Affine3A, Mat3A, Vec2, Vec3, Vec4};
use serde_json::{Map, Value, json};

use super::page::Page;
use super::{CharacterLookup, Textures, describe_take};
use crate::character::Mesh;
use crate::error::Result;
use crate::export::bake::bind_pose::{BoundCharacter, Placement};
use crate::export::bake::recording::Recording;
use crate::export::bake::side_files::SideFile;
use crate::export::bake::takes::Take;
use crate::io::StagedFile;

/// In metres. It keeps the range of the offsets from being empty.
const MARGIN: f32 = 1e-3;

/// The arrangement that all the textures of a character share, so that one mesh serves them all.
#[derive(Clone, Copy)]
struct Grid {
    width: usize,
    bands: usize,
    frames: usize,
}

impl Grid {
    fn size(self) -> [usize; 2] {
        [self.width, 2 * self.bands * self.frames]
    }

    /// The texel of a vertex's offset in the first frame.
    fn corner_of(self, vertex: usize) -> [usize; 2] {
        [vertex % self.width, vertex / self.width * self.frames]
    }
}

fn vertex_count(character: &BoundCharacter) -> usize {
    character.meshes.iter().map(|mesh| mesh.positions.len()).sum()
}

/// The columns and rows that one frame takes, in a texture with this longest side.
pub(super) fn frame_size(character: &BoundCharacter, side: usize) -> [usize; 2] {
    let vertices = vertex_count(character).max(1);
    let bands = vertices.div_ceil(side);
    [vertices.div_ceil(bands), 2 * bands]
}

pub(super) fn write(recording: &Recording, characters: &[BoundCharacter]) -> Result<Textures> {
    let (side, mut textures) = (recording.options.texture_size as usize, Textures::default());
    let mut takes: Vec<Vec<Take>> = characters.iter().map(|_| Vec::new()).collect();
    for take in recording.takes() {
        let take = take?;
        takes[take.character].push(take);
    }
    for (number, (character, takes)) in characters.iter().zip(takes).enumerate() {
        let [width, rows] = frame_size(character, side);
        let pages = paginate(takes, side / rows);
        let grid = Grid {
            width,
            bands: rows / 2,
            frames: pages.iter().map(|page| frames_of(page)).max().unwrap_or(1),
        };
        pages.iter().try_for_each(|takes| add_page(&mut textures, recording, character, grid, takes))?;
        let size = Vec2::from(grid.size().map(|side| side as f32));
        let uv = |vertex: usize| (Vec2::from(grid.corner_of(vertex).map(|at| at as f32)) + 0.5) / size;
        textures.characters.push(CharacterLookup {
            first_set: 1,
            uv_sets: vec![(0..vertex_count(character)).map(uv).collect()],
            description: json!({"node": format!("character {number}"), "vertices": vertex_count(character)}),
            left_out: None,
        });
    }
    Ok(textures)
}

fn frames_of(takes: &[Take]) -> usize {
    takes.iter().map(|take| take.frames.len()).sum()
}

fn paginate(takes: Vec<Take>, most_frames: usize) -> Vec<Vec<Take>> {
    let mut pages: Vec<Vec<Take>> = Vec::new();
    for take in takes {
        match pages.last_mut().filter(|page| frames_of(page) + take.frames.len() <= most_frames) {
            Some(page) => page.push(take),
            None => pages.push(vec![take]),
        }
    }
    pages
}

fn add_page(
    textures: &mut Textures,
    recording: &Recording,
    character: &BoundCharacter,
    grid: Grid,
    takes: &[Take],
) -> Result<()> {
    let (options, number, mut page) = (&recording.options, textures.pages.len(), Page::new(grid.size()));
    let (mut first_frame, mut animations) = (0, Map::new());
    for take in takes {
        fill(&mut page, grid, first_frame, recording, take, character)?;
        let (Placement { origin, scale }, mut entry) =
            (Placement::of(recording, take), describe_take(take, number, [0, first_frame]));
        (entry["position"], entry["scale"]) = (json!(origin.to_array()), json!(scale));
        textures.takes.push(entry);
        let (start, end) = (first_frame + 1, first_frame + take.frames.len());
        let span = json!({"startFrame": start, "endFrame": end, "framerate": options.fps, "looping": false});
        animations.insert(take.name.clone(), span);
        first_frame = end;
    }
    let [low, high] = normalise_offsets(&mut page).map(|corner| corner.to_array());
    let remap = json!({"os-remap": {"Min": low, "Max": high, "Frames": grid.frames}, "animations": Value::from(animations)});
    textures.files.push(page.stage(&options.path_of(SideFile::Page(number)))?);
    textures.files.push(StagedFile::with_bytes(
        &options.path_of(SideFile::RemapInfo(number)),
        format!("{remap:#}\n").as_bytes(),
    )?);
    let (file, [width, height]) = (options.name_of(SideFile::Page(number)), grid.size());
    textures.pages.push(json!({"file": file, "width": width, "height": height, "min": low, "max": high}));
    Ok(())
}

fn fill(
    page: &mut Page,
    grid: Grid,
    mut row: usize,
    recording: &Recording,
    take: &Take,
    character: &BoundCharacter,
) -> Result<()> {
    let (inverse_binds, mut is_present) = (character.inverse_binds(), take.is_present.iter());
    let normals: Vec<Vec<Vec3>> = character.meshes.iter().map(normals_of).collect();
    character.visit_poses(recording, take, &take.frames, |pose| {
        let matrices: Vec<Affine3A> =
            pose.iter().zip(&inverse_binds).map(|(&joint, &unbind)| joint * unbind).collect();
        let alpha = f32::from(u8::from(is_present.next() == Some(&true)));
        let meshes = character.meshes.iter().zip(&normals);
        let vertices = meshes
            .flat_map(|(mesh, normals)| (0..mesh.positions.len()).map(move |at| (mesh, at, normals[at])));
        for (index, (mesh, vertex, normal)) in vertices.enumerate() {
            let (rest, mut place, mut turn) = (mesh.positions[vertex], Vec3::ZERO, Mat3A::ZERO);
            for part in mesh.influences_on(vertex).iter().filter(|part| part.weight > 0.0) {
                let matrix = &matrices[part.binding as usize];
                place += matrix.transform_point3(rest) * part.weight;
                turn += matrix.matrix3 * part.weight;
            }
            let [x, y] = grid.corner_of(index);
            page.at(x, y + row)[0] = z_up(place - rest).extend(alpha);
            let normal = z_up((turn * normal).normalize_or(Vec3::Y));
            page.at(x, y + row + grid.bands * grid.frames)[0] = (0.5 * normal + 0.5).extend(1.0);
        }
        row += 1;
    })
}

/// A vertex that has none takes that of its faces.
fn normals_of(mesh: &Mesh) -> Vec<Vec3> {
    let mut of_faces = vec![Vec3::ZERO; mesh.positions.len()];
    for corners in &mesh.triangles {
        let [a, b, c] = corners.map(|corner| mesh.positions[corner as usize]);
        corners.iter().for_each(|&corner| of_faces[corner as usize] += (b - a).cross(c - a));
    }
    let own = |vertex: usize| mesh.normals.get(vertex).and_then(|normal| normal.try_normalize());
    of_faces.into_iter().enumerate().map(|(vertex, of_faces)| own(vertex).unwrap_or(of_faces)).collect()
}

/// OpenVAT's vectors have Blender's axes.
fn z_up(vector: Vec3) -> Vec3 {
    Vec3::new(vector.x, -vector.z, vector.y)
}

/// Maps the offsets to the range 0 to 1, and returns what its ends stand for.
fn normalise_offsets(page: &mut Page) -> [Vec3; 2] {
    let offsets = &mut page.texels[..page.size[0] * page.size[1] / 2];
    let widen =
        |[low, high]: [Vec3; 2], texel: &Vec4| [low.min(texel.truncate()), high.max(texel.truncate())];
    let [low, high] = offsets.iter().fold([Vec3::splat(-MARGIN), Vec3::splat(MARGIN)], widen);
    offsets.iter_mut().for_each(|texel| *texel = ((texel.truncate() - low) / (high - low)).extend(texel.w));
    [low, high]
}
