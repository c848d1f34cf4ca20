#![no_main]

use throng::character::Character;
use throng::level::LevelPiece;
use throng_fuzz::{use_character, with_file};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    with_file("a.glb", bytes, |path| {
        Character::load(path).iter().for_each(use_character);
        drop(LevelPiece::load(path));
    });
});

throng_fuzz::mutate_as_text!();
