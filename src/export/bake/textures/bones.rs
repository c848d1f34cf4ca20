//! Textures of bone matrices. A take is a block with a row for each frame: an anchor, and three texels for each joint.

use std::collections::BTreeSet;

use glam::{Affine3A, Mat4, Vec2, Vec3};
use serde_json::json;

use super::page::Page;
use super::{CharacterLookup, Textures, describe_take};
use crate::character::Influence;
use crate::error::Result;
use crate::export::bake::bind_pose::{BoundCharacter, Placement};
use crate::export::bake::recording::Recording;
use crate::export::bake::side_files::SideFile;
use crate::export::bake::takes::Take;

/// Anchors are multiples of this many metres, which a float holds exactly as far as 4,000 km.
const ANCHOR_STEP: f64 = 0.25;
/// What engines' shaders take.
const INFLUENCES: usize = 4;
/// A smaller weight is not missed.
const SLIGHT_WEIGHT: f32 = 0.01;

/// The joints that some vertex follows.
fn skin_joints(character: &BoundCharacter) -> Vec<usize> {
    let weighted = character.meshes.iter().flat_map(|mesh| &mesh.influences).filter(|part| part.weight > 0.0);
    weighted.map(|part| part.binding as usize).collect::<BTreeSet<usize>>().into_iter().collect()
}

pub(super) fn width_of(character: &BoundCharacter) -> usize {
    1 + 3 * skin_joints(character).len()
}

/// The takes of one texture, each with its top left corner. They lie in shelves, from left to right.
#[derive(Default)]
struct Shelves {
    blocks: Vec<(Take, [usize; 2])>,
    next: [usize; 2],
    size: [usize; 2],
}

impl Shelves {
    /// Where a block of this size would go.
    fn find_room(&self, [width, height]: [usize; 2], side: usize) -> Option<[usize; 2]> {
        let corner = if self.next[0] + width <= side { self.next } else { [0, self.size[1]] };
        (corner[1] + height <= side).then_some(corner)
    }

    fn add(&mut self, take: Take, [x, y]: [usize; 2], [width, height]: [usize; 2]) {
        (self.next, self.size) =
            ([x + width, y], [self.size[0].max(x + width), self.size[1].max(y + height)]);
        self.blocks.push((take, [x, y]));
    }
}

pub(super) fn write(recording: &Recording, characters: &[BoundCharacter]) -> Result<Textures> {
    let joints: Vec<Vec<usize>> = characters.iter().map(skin_joints).collect();
    let (side, mut shelves, mut textures) =
        (recording.options.texture_size as usize, Shelves::default(), Textures::default());
    let mut flush = |Shelves { blocks, size, .. }: Shelves| -> Result<()> {
        let (mut page, file) = (Page::new(size), SideFile::Page(textures.pages.len()));
        for (take, corner) in &blocks {
            fill(&mut page, *corner, recording, take, &characters[take.character], &joints[take.character])?;
            textures.takes.push(describe_take(take, textures.pages.len(), *corner));
        }
        textures.files.push(page.stage(&recording.options.path_of(file))?);
        textures
            .pages
            .push(json!({"file": recording.options.name_of(file), "width": size[0], "height": size[1]}));
        Ok(())
    };
    for take in recording.takes() {
        let take = take?;
        let size = [1 + 3 * joints[take.character].len(), take.frames.len()];
        let corner = match shelves.find_room(size, side) {
            Some(corner) => corner,
            None => flush(std::mem::take(&mut shelves)).map(|()| [0, 0])?,
        };
        shelves.add(take, corner, size);
    }
    if !shelves.blocks.is_empty() {
        flush(shelves)?;
    }
    for (number, (character, joints)) in characters.iter().zip(&joints).enumerate() {
        textures.characters.push(lookup(recording, number, character, joints));
    }
    Ok(textures)
}

fn fill(
    page: &mut Page,
    [x, y]: [usize; 2],
    recording: &Recording,
    take: &Take,
    character: &BoundCharacter,
    joints: &[usize],
) -> Result<()> {
    let (Placement { origin, scale }, inverse_binds) =
        (Placement::of(recording, take), character.inverse_binds());
    let mut frame = 0;
    character.visit_poses(recording, take, &take.frames, |pose| {
        let centre = joints.first().map_or(Vec3::ZERO, |&joint| pose[joint].translation.into());
        let anchor = ((origin + (centre * scale).as_dvec3()) / ANCHOR_STEP).round() * ANCHOR_STEP;
        let from_anchor = Affine3A::from_translation((origin - anchor).as_vec3())
            * Affine3A::from_scale(Vec3::splat(scale));
        let row = page.at(x, y + frame);
        row[0] = anchor.as_vec3().extend(u8::from(take.is_present[frame]).into());
        for (texels, &joint) in row[1..].chunks_exact_mut(3).zip(joints) {
            let matrix = Mat4::from(from_anchor * pose[joint] * inverse_binds[joint]);
            texels.copy_from_slice(&[0, 1, 2].map(|index| matrix.row(index)));
        }
        frame += 1;
    })
}

/// Engines import joints and weights only for a mesh that they skin themselves, so these go in texture coordinates.
fn lookup(
    recording: &Recording,
    number: usize,
    character: &BoundCharacter,
    joints: &[usize],
) -> CharacterLookup {
    let (mut uv_sets, mut has_more) = (vec![Vec::<Vec2>::new(); 4], false);
    for parts in character
        .meshes
        .iter()
        .flat_map(|mesh| (0..mesh.positions.len()).map(|vertex| mesh.influences_on(vertex)))
    {
        has_more |= parts.get(INFLUENCES).is_some_and(|part| part.weight > SLIGHT_WEIGHT);
        let kept: [Influence; INFLUENCES] =
            std::array::from_fn(|slot| parts.get(slot).copied().unwrap_or_default());
        let total = kept.iter().map(|part| part.weight).sum::<f32>().max(f32::MIN_POSITIVE);
        let columns = kept.map(|part| joints.binary_search(&(part.binding as usize)).unwrap_or(0) as f32);
        let numbers = [columns, kept.map(|part| part.weight / total)];
        uv_sets
            .iter_mut()
            .zip(numbers.as_flattened().chunks(2))
            .for_each(|(set, pair)| set.push(Vec2::from_slice(pair)));
    }
    let bones = &recording.characters[number].source.skeleton.bones;
    let names: Vec<&str> =
        joints.iter().map(|&joint| bones[character.joints[joint].bone].name.as_str()).collect();
    CharacterLookup {
        first_set: 2,
        uv_sets,
        description: json!({"node": format!("character {number}"), "joints": names}),
        left_out: has_more.then(|| format!("all but each vertex's {INFLUENCES} strongest weights")),
    }
}
