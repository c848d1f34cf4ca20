//! The process is killed while it saves, or the disk is full. A limit on the size of files does both:
//! passing it kills a process in the middle of a write, or fails the write if the signal is ignored.

#![cfg(unix)]

use std::process::Command;

use crate::THRONG;
use crate::cli::harness::*;
use crate::kit::assert_has;

/// Runs a command with files limited to so many blocks of 512 bytes, and gives its status unless it was killed.
fn limited(folder: &Folder, words: &str, blocks: usize, is_killed: bool) -> Option<i32> {
    let script = format!(
        "{} ulimit -c 0; ulimit -f {blocks}; exec \"$@\"",
        if is_killed { "" } else { "trap '' XFSZ;" }
    );
    let mut command = Command::new("sh");
    command.args(["-c", &script, "sh", THRONG]).args(words.split(' ')).current_dir(folder.path(""));
    let output = command.env("MESA_SHADER_CACHE_DISABLE", "true").output().unwrap();
    if output.status.code() == Some(2) {
        assert_has(&String::from_utf8_lossy(&output.stderr), "cannot be written");
    }
    output.status.code()
}

#[test]
fn a_rig_that_cannot_be_saved_whole_is_left_as_it_was() {
    let folder = Folder::new();
    folder.text("rig builtin:reference -o a.rdl");
    folder.text("rig builtin:mannequin -o b.rdl");
    let pair = || ["a.rdl", "a.rlx"].map(|name| folder.read(name));
    let (old, [rdl, rlx]) = (pair(), ["b.rdl", "b.rlx"].map(|name| folder.read(name).len().div_ceil(512)));
    // In the first file, in the second, and in the journal.
    for (is_killed, blocks) in
        [false, true].into_iter().flat_map(|is_killed| [0, rdl, rlx].map(|size| (is_killed, size)))
    {
        let status = limited(&folder, "rig b.rdl -o a.rdl", blocks, is_killed);
        assert_eq!(status, (!is_killed).then_some(2), "{blocks}");
        assert!(pair() == old && !folder.path("a.rdl-saving").exists());
        assert!(is_killed || folder.file_count() == 4);
    }
}

#[test]
fn exports_and_results_that_cannot_be_written_whole_leave_the_old_file() {
    let folder = Folder::new();
    let run = "run builtin:reference --count 9 --seconds 0.2";
    for (words, name) in [
        ("rig builtin:reference -o", "a.xml"),
        ("rig builtin:reference -o", "a.glb"),
        (&format!("{run} --poses"), "a.npy"),
    ] {
        folder.write(name, "old");
        for is_killed in [false, true] {
            let status = limited(&folder, &format!("{words} {name}"), 8, is_killed);
            assert_eq!((status, &folder.read(name)[..]), ((!is_killed).then_some(2), &b"old"[..]), "{name}");
        }
    }
}
