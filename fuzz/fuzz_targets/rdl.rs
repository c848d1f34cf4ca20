#![no_main]

use throng::rig::{RigFile, RigTexts};
use throng_fuzz::use_rig;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let text = String::from_utf8_lossy(bytes);
    let (rdl, rlx) = text.split_once('\0').unwrap_or(("<ragdoll version=\"1\"/>", &text));
    let Ok(file) = RigFile::from_texts(&RigTexts { rdl: rdl.into(), rlx: rlx.into() }, "a.rdl") else {
        return;
    };
    if !file.rig.bodies.is_empty() {
        use_rig(&file.rig);
    }
    // Whatever opens can be saved, and opens as the same rig.
    assert_eq!(RigFile::from_texts(&file.to_texts("a.rdl"), "a.rdl").unwrap().rig, file.rig);
});

throng_fuzz::mutate_as_text!();
