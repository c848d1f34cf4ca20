#![no_main]

use throng::level::{Level, LevelPiece};
use throng_fuzz::with_file;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    for name in ["a.obj", "a.stl", "a.fbx"] {
        if let Ok(level) = with_file(name, bytes, |path| Level::new(vec![LevelPiece::load(path)?])) {
            assert!(level.height_at(0.0, 0.0).is_none_or(f64::is_finite));
        }
    }
});

throng_fuzz::mutate_as_text!();
