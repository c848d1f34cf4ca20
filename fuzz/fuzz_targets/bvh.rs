#![no_main]

use throng::character::Character;
use throng_fuzz::{use_character, with_file};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    with_file("a.bvh", bytes, |path| Character::load(path).iter().for_each(use_character));
});

throng_fuzz::mutate_as_text!();
