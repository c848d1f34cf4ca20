#![no_main]

use throng_fuzz::with_file;

// The first line is the names, and the rest the poses.
libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let end = bytes.iter().position(|&byte| byte == b'\n').map_or(0, |newline| newline + 1);
    with_file("a.npy", &bytes[end..], |path| {
        std::fs::write(path.with_extension("json"), &bytes[..end]).unwrap();
        drop(throng::fuzzing::read_poses(path));
    });
});

throng_fuzz::mutate_as_text!();
