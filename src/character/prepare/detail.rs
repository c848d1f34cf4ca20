//! Levels of detail.

use crate::character::{Character, listed, words};

/// The name's words before `LOD 2` or the like, and that number.
fn split(name: &str) -> (Vec<String>, Option<u32>) {
    let mut words = words(name);
    let level = |pair: &[String]| pair[1].parse::<u32>().ok().filter(|_| pair[0] == "lod");
    let found = words.windows(2).enumerate().find_map(|(at, pair)| Some((at, level(pair)?)));
    words.truncate(found.map_or(words.len(), |(at, _)| at));
    (words, found.map(|(_, level)| level))
}

/// The level that a mesh or a group of this name is. 0 is the finest.
pub(in crate::character) fn level_of_detail(name: &str) -> Option<u32> {
    split(name).1
}

pub(super) fn keep_finest(character: &mut Character) {
    let names: Vec<(Vec<String>, Option<u32>)> = (character.meshes.iter())
        .map(|mesh| (split(&mesh.name).0, split(&mesh.name).1.or(mesh.group_detail)))
        .collect();
    let Some(least) = names.iter().filter_map(|name| name.1).min() else { return };
    // As `Body` beside `Body_LOD1`.
    let plain: Vec<&Vec<String>> = names.iter().filter(|name| name.1.is_none()).map(|name| &name.0).collect();
    let has_plain_twin = names.iter().any(|(stem, level)| level.is_some() && plain.contains(&stem));
    let finest = if has_plain_twin { 0 } else { least };
    let (mut levels, mut coarser) = (names.iter().map(|name| name.1), Vec::new());
    character.meshes.retain(|mesh| {
        let is_coarser = levels.next().flatten().is_some_and(|level| level > finest);
        coarser.extend(is_coarser.then(|| mesh.name.clone()));
        !is_coarser
    });
    if !coarser.is_empty() {
        character.warnings.push(format!("coarser levels of detail are left out: {}", listed(&coarser)));
    }
}
