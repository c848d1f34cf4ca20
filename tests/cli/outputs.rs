//! `--poses` and `--image`.

use throng::scene::Scene;

use crate::cli::harness::*;
use crate::kit::post::write_post;
use crate::kit::{GPU, assert_has};

/// The poses in a NumPy file, which must be of this shape.
fn poses_in(file: &[u8], [frames, ragdolls, bodies]: [usize; 3]) -> Vec<[f32; 7]> {
    assert_eq!(&file[..8], b"\x93NUMPY\x01\x00");
    let start = 10 + usize::from(u16::from_le_bytes([file[8], file[9]]));
    let header = str::from_utf8(&file[10..start]).unwrap();
    assert!(start % 64 == 0 && header.ends_with('\n'));
    let header = npyz::NpyHeader::from_reader(file).unwrap();
    assert_eq!(header.shape(), [frames, ragdolls, bodies, 7].map(|side| side as u64));
    assert_eq!((header.dtype().descr().as_str(), header.order()), ("'<f4'", npyz::Order::C));
    assert_eq!(file.len() - start, frames * ragdolls * bodies * 7 * 4);
    let numbers: Vec<f32> = file[start..].as_chunks().0.iter().copied().map(f32::from_le_bytes).collect();
    numbers.as_chunks().0.to_vec()
}

#[test]
fn poses_are_the_states_after_every_nth_step_padded_with_zeros() {
    let folder = Folder::new();
    write_post(&folder.path("post.gltf"));
    folder.write(
        "a.toml",
        "seconds = 0.25\n[[crowd]]\ncharacter = 'post.gltf'\ncount = 1\nposition = [5, 1, 0]
        [[crowd]]\ncharacter = 'builtin:reference'\ncount = 2\nheading = 40\nvary.shove = 1",
    );
    folder.json("run a.toml --poses a.npy --pose-every 4 --shader-checks");
    let poses = poses_in(&folder.read("a.npy"), [3, 3, 16]);

    let mut world = Scene::open(folder.path("a.toml")).unwrap().build(&GPU).unwrap();
    for frame in poses.chunks(3 * 16) {
        (0..4).for_each(|_| world.step().unwrap());
        for (row, ragdoll) in frame.chunks(16).zip(world.states().unwrap()) {
            let (filled, padding) = row.split_at(ragdoll.bodies.len());
            for (pose, body) in filled.iter().zip(&ragdoll.bodies) {
                assert_eq!(pose[..3], body.position.as_vec3().to_array());
                assert_eq!(pose[3..], body.rotation.to_array());
            }
            assert!(padding.iter().all(|pose| *pose == [0.0; 7]));
        }
        assert!((frame[0][0] - 5.0).abs() < 0.01 && frame[2] == [0.0; 7], "the post is not first");
    }
}

#[test]
fn a_ragdoll_that_has_left_the_world_is_zeros_and_a_warning() {
    let folder = Folder::new();
    folder.write(
        "a.toml",
        "seconds = 3\n[[crowd]]\ncharacter = 'builtin:reference'
        places = [{ position = [-1990, 0, 0] }, { position = [1990, 60, 0], velocity = [40, 0, 0] }]",
    );
    let outcome = Outcome::of(&mut folder.command("run a.toml --poses a.npy --json")).with_status(0);
    assert_eq!(outcome.json()["lost"], 1);
    assert_has(&outcome.stderr, "warning: ragdolls that reached the world's edge");
    let poses = poses_in(&folder.read("a.npy"), [30, 2, 16]);
    let is_absent: Vec<bool> = poses.chunks(16).map(|row| row.iter().all(|pose| *pose == [0.0; 7])).collect();
    assert_eq!((&is_absent[..2], &is_absent[58..]), (&[false, false][..], &[false, true][..]));
}

#[test]
fn a_run_too_short_for_a_frame_says_so() {
    let folder = Folder::new();
    let found = folder.json(&format!("{SHORT_RUN} --poses a.npy --pose-every 13"));
    assert_has(found["warnings"][0].as_str().unwrap(), "no frames");
    poses_in(&folder.read("a.npy"), [0, 2, 16]);
}

#[test]
fn a_picture_has_its_size_and_replaces_the_old_one() {
    let folder = Folder::new();
    folder.write("a.png", "old");
    assert_has(&folder.text(&format!("{SHORT_RUN} --image a.png --size 96x64")), "wrote a.png");
    let mut reader = png::Decoder::new(std::io::Cursor::new(folder.read("a.png"))).read_info().unwrap();
    let mut bytes = vec![0; reader.output_buffer_size().unwrap()];
    let frame = reader.next_frame(&mut bytes).unwrap();
    assert_eq!((frame.width, frame.height), (96, 64));
    let colours: std::collections::HashSet<&[u8]> = bytes.chunks(4).collect();
    assert!(colours.len() > 100, "{} colours", colours.len());
    assert_eq!(folder.file_count(), 1);
}

#[test]
fn an_unwritable_output_is_refused_before_simulating_and_spares_the_others() {
    // This run would take hours.
    const ENDLESS: &str = "run builtin:reference --count 1 --seconds 1000000";
    let folder = Folder::new();
    folder.write("old.npy", "kept");
    folder.write("knight.glb", "kept");
    std::fs::create_dir(folder.path("folder.npy")).unwrap();
    for (flags, cause) in [
        ("--poses old.npy --image absent/a.png", "absent/a.png: cannot be written: there is no folder"),
        ("--poses folder.npy", "folder.npy: cannot be written"),
        ("--poses old.npy --image a.png --size 0x9", "a picture cannot be 0x9"),
        ("--image knight.glb", "knight.glb: --image writes a .png file"),
    ] {
        folder.assert_refused(&format!("{ENDLESS} {flags}"), cause);
    }
    assert_eq!([folder.read("old.npy"), folder.read("knight.glb")], [b"kept"; 2]);
    assert_eq!(folder.file_count(), 3);
}
