#![no_main]

use throng::character::LoadOptions;
use throng::rig::Rig;
use throng_fuzz::{use_rig, with_file};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if let Ok((character, Some(rig))) =
        with_file("a.urdf", bytes, |path| Rig::import(path, &LoadOptions::default()))
    {
        use_rig(&rig);
        assert!(rig.missing_bones(&character).is_empty());
    }
});

throng_fuzz::mutate_as_text!();
