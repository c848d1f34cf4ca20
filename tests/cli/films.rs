//! `--video`, and a scene's cameras.

use std::process::Command;

use image::RgbaImage;

use crate::cli::harness::*;
use crate::kit::assert_has;

/// One ragdoll that flies along X at 4 m/s, high over nothing.
const FLIGHT: &str = "seconds = 0.5\nworld = { gravity = [0, 0, 0], ground = false }
    [[crowd]]\ncharacter = 'builtin:reference'\nplaces = [{ position = [-1, 0, 0], velocity = [4, 0, 0] }]\n";
const FIXED: &str = "[[camera]]\nposition = [0, 0.9, 6]\ntarget = [0, 0.9, 0]\nfield_of_view = 30\n";
const FILM: &str = "run a.toml --size 97x64 --colour mode --video";

fn frames(folder: &Folder, name: &str) -> Vec<RgbaImage> {
    let frame = |number: usize| image::open(folder.path(&format!("{name}-{number:05}.png"))).ok();
    (0..).map_while(frame).map(|frame| frame.into_rgba8()).collect()
}

/// Of the limp ragdoll's red pixels, in pixels right of the middle.
fn offset(frame: &RgbaImage) -> f64 {
    let red = frame.enumerate_pixels().filter(|(_, _, pixel)| pixel[0] / 3 > pixel[2] / 2);
    let columns: Vec<f64> = red.map(|(x, _, _)| f64::from(x) + 0.5).collect();
    columns.iter().sum::<f64>() / columns.len() as f64 - f64::from(frame.width()) / 2.0
}

fn mean_difference(a: &[u8], b: &[u8]) -> f64 {
    a.iter().zip(b).map(|(a, b)| f64::from(a.abs_diff(*b))).sum::<f64>() / a.len() as f64
}

#[test]
fn each_kind_of_film_shows_the_same_moments() {
    let folder = Folder::new();
    folder.write("a.toml", format!("{FLIGHT}{FIXED}"));
    assert_has(&folder.text(&format!("{FILM} f.png --fps 12")), "wrote f-00000.png and so on");
    let pictures = frames(&folder, "f");
    assert_eq!(pictures.len(), 6);
    let pixels_per_metre = 32.0 / (6.0 * 15f64.to_radians().tan());
    for (number, frame) in (0..).zip(&pictures) {
        let expected = (4.0 * f64::from(number) / 12.0 - 1.0) * pixels_per_metre;
        assert!(
            (offset(frame) - expected).abs() < 1.0,
            "frame {number} is at {}, not {expected}",
            offset(frame)
        );
    }

    folder.json(&format!("{FILM} f.gif --fps 12"));
    let mut options = gif::DecodeOptions::new();
    options.set_color_output(gif::ColorOutput::RGBA);
    let mut decoder = options.read_info(std::io::Cursor::new(folder.read("f.gif"))).unwrap();
    let (mut shown, mut delays) = (vec![[0; 4]; 97 * 64], Vec::new());
    while let Some(frame) = decoder.read_next_frame().unwrap() {
        let changed = shown.iter_mut().zip(frame.buffer.as_chunks::<4>().0).filter(|(_, pixel)| pixel[3] > 0);
        changed.for_each(|(shown, pixel)| *shown = *pixel);
        assert!(mean_difference(shown.as_flattened(), &pictures[delays.len()]) < 2.0);
        delays.push(frame.delay);
    }
    assert_eq!(delays, [8, 9, 8, 8, 9, 8]);

    folder.json(&format!("{FILM} ./-f:.mp4 --fps 12"));
    let decoding = "-v error -i file:-f:.mp4 -vf format=rgba,crop=97:64:0:0 -f rawvideo -".split(' ');
    let raw = Command::new("ffmpeg").current_dir(folder.path("")).args(decoding).output().unwrap().stdout;
    assert_eq!(raw.len(), 6 * 97 * 64 * 4);
    assert!(
        raw.chunks(97 * 64 * 4).zip(&pictures).all(|(frame, picture)| mean_difference(frame, picture) < 3.0)
    );
}

#[test]
fn cameras_cut_orbit_and_follow() {
    let folder = Folder::new();
    let orbit = "[[camera]]\nkind = 'orbit'\nposition = [0, 0.9, 6]\ntarget = [0, 0.9, 0]\ndegrees_per_second = 360\n";
    let follow = "[[camera]]\nat = 0.75\nragdoll = 0\noffset = [0, 0, 6]";
    folder.write("a.toml", format!("{FLIGHT}{orbit}{follow}"));
    folder.json(&format!("{FILM} f.png --fps 4 --seconds 3 --image last.png"));
    let offsets: Vec<f64> = frames(&folder, "f").iter().map(offset).collect();
    // At 0.5 s it is at X = 1, and seen from behind.
    assert!(offsets[0] < -15.0 && (offsets[2] - offsets[0]).abs() < 1.0, "{offsets:?}");
    assert!(offsets[3].abs() < 1.0 && offsets[11].abs() < 1.0, "{offsets:?}");
    assert!(offset(&image::open(folder.path("last.png")).unwrap().into_rgba8()).abs() < 1.0);
}

#[test]
fn what_cannot_be_filmed_is_refused_at_once_and_harms_no_file() {
    let folder = Folder::new();
    folder.write("a.toml", FLIGHT);
    folder.write("old.mp4", "old");
    let endless = "run a.toml --seconds 1e6";
    for (flags, cause) in [
        ("--video f.avi", "must end in .gif, .mp4"),
        ("--video no/f.png", "there is no folder"),
        ("--outcomes no/o.csv", "there is no folder"),
        ("--report no/r.html", "there is no folder"),
        ("--video f.gif --fps 60", "at most 50 frames"),
        ("--video f.png --fps 0", "frames a second"),
        ("--video f.gif --set camera.ragdoll=1", "the scene has 1 ragdolls"),
        ("--set camera.degrees_per_second=1", "setting `camera.degrees_per_second`: would be ignored"),
        ("--set camera.kind=dolly", "unknown choice `dolly`"),
        ("--show both", "add --image, --video or --report"),
    ] {
        folder.assert_refused(&format!("{endless} {flags}"), cause);
    }
    assert_fails(folder.command(endless).args(["--video", "old.mp4"]).env("PATH", ""), 2, "needs ffmpeg");
    assert_eq!((folder.read("old.mp4"), folder.file_count()), (b"old".to_vec(), 2));
}
