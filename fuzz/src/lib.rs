//! What the fuzz targets share.

use std::fs;
use std::path::{Path, PathBuf};

use throng::character::Character;
use throng::rig::{FitOptions, Rig};

/// Hands the bytes to a reader as a file of this name, alone in its folder.
pub fn with_file<T>(name: &str, bytes: &[u8], read: impl FnOnce(&Path) -> T) -> T {
    let folder = tempfile::tempdir().unwrap();
    let path: PathBuf = folder.path().join(name);
    fs::write(&path, bytes).unwrap();
    read(&path)
}

/// A character that was accepted must be safe to pose, and to fit or to refuse to fit.
pub fn use_character(character: &Character) {
    for clip in character.clips.iter().take(4) {
        let bones =
            character.skeleton.to_model_space(&clip.sample(&character.skeleton, 0.4 * clip.duration()));
        character.meshes.iter().for_each(|mesh| drop(mesh.skin(&bones)));
    }
    if let Ok(rig) = Rig::fit(character, &FitOptions::default()) {
        rig.validate().unwrap();
    }
}

/// A rig that was accepted must be valid, and safe to check.
pub fn use_rig(rig: &Rig) {
    rig.validate().unwrap();
    drop(rig.problems(None));
}

const ODD_NUMBERS: [&str; 20] = [
    "0",
    "1",
    "-1",
    "2",
    "3",
    "7",
    "0.5",
    "90",
    "180",
    "360",
    "255",
    "65536",
    "4294967295",
    "1e-4",
    "1e-20",
    "1e-40",
    "1e9",
    "1e19",
    "3e38",
    "-3e38",
];

/// Most changes of bytes break a text's syntax, so half of the time a whole number or line is changed instead.
pub fn mutate(data: &mut [u8], size: usize, max_size: usize, seed: u32) -> usize {
    let mut state = u64::from(seed);
    let mut below = |limit: usize| {
        state = state.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (state >> 33) as usize % limit
    };
    let mut text = data[..size].to_vec();
    let starts = |is_start: &dyn Fn(u8, u8) -> bool| -> Vec<usize> {
        (1..size).filter(|&at| is_start(data[at - 1], data[at])).collect()
    };
    let numbers = starts(&|before, own| b" \"[,:".contains(&before) && (own.is_ascii_digit() || own == b'-'));
    let lines = starts(&|before, _| before == b'\n');
    match below(6) {
        0 | 1 if !numbers.is_empty() => {
            let start = numbers[below(numbers.len())];
            let length = text[start..].iter().take_while(|byte| b"0123456789.e-+".contains(byte)).count();
            text.splice(start..start + length, ODD_NUMBERS[below(ODD_NUMBERS.len())].bytes());
        }
        2 if lines.len() > 1 => {
            let (line, to) = (below(lines.len() - 1), lines[below(lines.len())]);
            let line = lines[line]..lines[line + 1];
            match below(2) {
                0 => drop(text.drain(line)),
                _ => drop(text.splice(to..to, data[line].iter().copied())),
            }
        }
        _ => return libfuzzer_sys::fuzzer_mutate(data, size, max_size),
    }
    text.truncate(max_size.min(data.len()));
    data[..text.len()].copy_from_slice(&text);
    text.len()
}

/// Makes a target use [`mutate`].
#[macro_export]
macro_rules! mutate_as_text {
    () => {
        libfuzzer_sys::fuzz_mutator!(|data: &mut [u8], size: usize, max_size: usize, seed: u32| {
            throng_fuzz::mutate(data, size, max_size, seed)
        });
    };
}
