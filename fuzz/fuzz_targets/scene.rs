#![no_main]

use throng::scene::Scene;
use throng_fuzz::with_file;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    // A scene may name any file, and the fuzzer is to stay in its own folder.
    let text = String::from_utf8_lossy(bytes);
    let stays_inside = !text.lines().any(|line| !line.starts_with('#') && line.contains(['/', '\\']));
    with_file("a.toml", bytes, |path| {
        if let Ok(scene) = Scene::open(path)
            && stays_inside
        {
            drop(scene.cast());
        }
    });
});

throng_fuzz::mutate_as_text!();
