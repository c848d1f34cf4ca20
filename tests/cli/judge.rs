use serde_json::{Value, json};
use throng::glam::{DQuat, DVec3};
use throng::rig::Rig;
use throng::run::{Judge, Scores};

use crate::cli::harness::*;
use crate::kit::{assert_has, assert_near};

type Frame = Vec<[f64; 7]>;

const HEAD: usize = 3;
const LEFT_SHIN: usize = 11;
const LEFT_FOOT: usize = 12;

/// A ragdoll in the rest pose at each place.
fn standing(places: &[[f64; 3]]) -> Frame {
    let rig = Rig::reference();
    let ragdoll = |&place: &[f64; 3]| {
        let origins = rig.bodies.iter().map(move |body| body.rest.position.as_dvec3() + DVec3::from(place));
        origins.map(|at| [at.x, at.y, at.z, 0.0, 0.0, 0.0, 1.0])
    };
    places.iter().flat_map(ragdoll).collect()
}

/// Turns some bones about the first one's origin.
fn turned(mut frame: Frame, bones: &[usize], axis: DVec3, degrees: f64) -> Frame {
    let (pivot, turn) =
        (DVec3::from_slice(&frame[bones[0]]), DQuat::from_axis_angle(axis, degrees.to_radians()));
    for &bone in bones {
        let at = pivot + turn * (DVec3::from_slice(&frame[bone]) - pivot);
        frame[bone] = [at.x, at.y, at.z, turn.x, turn.y, turn.z, turn.w];
    }
    frame
}

fn scores(frames: &[Frame]) -> Scores {
    let mut judge = Judge::new(0.1).unwrap();
    frames.iter().for_each(|frame| judge.add_frame(frame).unwrap());
    judge.finish().unwrap().scores.unwrap()
}

fn still(frame: Frame) -> Scores {
    scores(&[frame.clone(), frame])
}

/// A NumPy file in some version of the format.
fn npy(version: u8, kind: &str, shape: &str, data: impl IntoIterator<Item = u8>) -> Vec<u8> {
    let text = format!("{{'descr': '{kind}', 'fortran_order': False, 'shape': ({shape}), }}   \n");
    let length = &(text.len() as u32).to_le_bytes()[..if version == 1 { 2 } else { 4 }];
    [b"\x93NUMPY", &[version, 0][..], length, text.as_bytes()].concat().into_iter().chain(data).collect()
}

fn pose_file(frames: &[Frame]) -> Vec<u8> {
    let numbers = frames.iter().flatten().flatten().flat_map(|&number| (number as f32).to_le_bytes());
    npy(1, "<f4", &format!("{}, {}, 16, 7", frames.len(), frames[0].len() / 16), numbers)
}

#[test]
fn the_rest_pose_has_no_errors_even_far_from_the_origin() {
    let found = still(standing(&[[0.0; 3], [5e4, 0.0, -5e4]]));
    for error in [found.gap_mm, found.limit_deg, found.overlap_mm] {
        assert_near(error.worst, 0.0, 2e-3);
    }
    assert_eq!(found.end_speed_mm_s.p99, 0.0);
    let rig = Rig::reference();
    let moments = rig.bodies.iter().map(|body| body.mass * (body.rest * body.colliders[0].pose).position.y);
    assert_near(found.end_height_m, f64::from(moments.sum::<f32>() / 75.0), 2e-3);
}

#[test]
fn a_gap_counts_in_the_worst_frame_and_the_last() {
    let raised = |metres: f64| {
        let mut frame = standing(&[[0.0; 3]]);
        frame[HEAD][1] += metres;
        frame
    };
    let gap = scores(&[raised(0.0), raised(0.05), raised(0.01)]).gap_mm;
    // Of 15 joints, the 99th percentile is 0.86 of the way from the second largest to the largest.
    assert_near(gap.worst, 50.0, 2e-3);
    assert_near(gap.worst_p99, 43.0, 2e-3);
    assert_near(gap.end_p99, 8.6, 2e-3);
}

#[test]
fn limits_are_exceeded_by_swing_and_by_twist() {
    let (head, knee) = (&[HEAD][..], &[LEFT_SHIN, LEFT_FOOT][..]);
    let cases = [
        (head, DVec3::X, 39.0, 0.0),
        (head, DVec3::new(0.6, 0.0, 0.8), 47.0, 7.0),
        (head, DVec3::Y, -62.0, 12.0),
        (knee, DVec3::X, 139.0, 0.0),
        (knee, DVec3::X, 200.0, 60.0),
        (knee, DVec3::X, -10.0, 8.0),
        (knee, DVec3::Z, 5.0, 5.0),
    ];
    for (bones, axis, degrees, excess) in cases {
        let found = still(turned(standing(&[[0.0; 3]]), bones, axis, degrees));
        assert_near(found.limit_deg.worst, excess, 2e-3);
        assert_near(found.gap_mm.worst, 0.0, 2e-3);
    }
}

#[test]
fn overlap_is_with_the_ground_and_with_others_wherever_they_stand() {
    assert_near(still(standing(&[[0.0, -0.007, 0.0]])).overlap_mm.worst, 7.0, 2e-3);
    // One's toes are in the other's heels. A foot is 170 mm from cap to cap, with a radius of 40 mm.
    for step in 0..40 {
        let at = DVec3::new(-0.37, 0.11, 0.23) * f64::from(step);
        let apart = DQuat::from_rotation_x(0.01 * f64::from(step % 5 - 2)) * DVec3::Z * 0.22;
        let frame = standing(&[(at + DVec3::Y).into(), (at + DVec3::Y + apart).into()]);
        assert_near(still(frame).overlap_mm.worst, 80.0 - 1e3 * apart.distance(DVec3::Z * 0.17), 2e-3);
    }
}

#[test]
fn frames_that_are_a_tenth_of_a_second_apart_or_more_give_the_end_speed_by_the_last_two() {
    let folder = Folder::new();
    let frames = [1.0, 0.0, 0.25].map(|x| standing(&[[x, 0.0, 0.0], [0.0, 0.0, 4.0], [0.0, 0.0, 8.0]]));
    folder.write("run.npy", pose_file(&frames));
    for (flags, speed) in [("", 2500.0), ("--interval 0.5", 500.0)] {
        let found = folder.json(&format!("judge run.npy {flags}"));
        assert_eq!(
            (&found["finite"], &found["frames"], &found["ragdolls"]),
            (&json!(true), &json!(3), &json!(3))
        );
        assert_eq!(found["end_speed_mm_s"]["median"], 0.0);
        assert_near(found["end_speed_mm_s"]["p99"].as_f64().unwrap(), speed, 2e-3);
    }
    assert_has(&folder.text("judge run.npy"), "end speed 0.00 mm/s (p99 2500.00)");
}

#[test]
fn at_every_step_the_end_speed_is_over_a_tenth_of_a_second_and_no_peak_is_missed() {
    // It moves 1 mm a step, and shakes by 5 mm to and fro. Its head comes off for one step.
    let place = |step: u32| 1e-3 * f64::from(step + 5 * (step % 2));
    let mut frames: Vec<Frame> = (0..20).map(|step| standing(&[[place(step), 0.0, 0.0]])).collect();
    frames[8][HEAD][1] += 0.042;
    let judged = |frames: &[Frame], batch: usize| {
        let mut judge = Judge::new(1.0 / 60.0).unwrap();
        frames.chunks(batch).for_each(|some| judge.add_frames(some).unwrap());
        judge.finish().unwrap()
    };
    let whole = judged(&frames, 1);
    assert!(whole.every_step && whole.warnings.is_empty());
    assert_near(whole.scores.unwrap().end_speed_mm_s.median, 60.0, 2e-3);
    assert_near(whole.scores.unwrap().gap_mm.worst, 42.0, 2e-3);
    assert_eq!(judged(&frames, 7), whole);
    assert_near(judged(&frames[..3], 3).scores.unwrap().end_speed_mm_s.median, 60.0, 2e-3);
}

#[test]
fn the_interval_is_that_of_the_names_file_and_missing_steps_are_reported() {
    let folder = Folder::new();
    let judged = |flags: &str| {
        let found = folder.json(&format!("judge run.npy {flags}"));
        let warnings = found["warnings"].to_string();
        assert_eq!(found["every_step"] == false, warnings.contains("not of every step"));
        (found["interval_s"].as_f64().unwrap(), found["every_step"] == true, warnings)
    };
    for (every, step_hz) in [(1, 30), (2, 120)] {
        let flags = format!("--pose-every {every} --set world.step_hz={step_hz}");
        folder.json(&format!("{SHORT_RUN} --poses run.npy {flags}"));
        let (interval, is_every_step, _) = judged("");
        assert_eq!((interval, is_every_step), (f64::from(every) / f64::from(step_hz), every == 1));
    }
    let (interval, is_every_step, _) = judged("--interval 0.017");
    assert_eq!((interval, is_every_step), (0.017, false));

    folder.write("run.npy", pose_file(&vec![standing(&[[0.0; 3]]); 2]));
    let (interval, _, warnings) = judged("");
    assert_eq!(interval, 0.1);
    assert_has(&warnings, "run.json: is of a run with another number of ragdolls");
}

#[test]
fn the_judge_agrees_with_the_figures_that_the_gpu_measures() {
    let folder = Folder::new();
    let measured = folder.json("bench heap --count 20 --steps 90 --poses heap.npy --pose-every 1");
    let judged = folder.json("judge heap.npy");
    let errors = ["gap_mm", "limit_deg", "overlap_mm"]
        .into_iter()
        .flat_map(|kind| ["worst_p99", "worst", "end_p99"].map(|key| format!("/{kind}/{key}")));
    for path in
        errors.chain(["/end_speed_mm_s/median", "/end_speed_mm_s/p99", "/end_height_m"].map(String::from))
    {
        let [ours, theirs] =
            [&measured, &judged].map(|run| run.pointer(&path).and_then(Value::as_f64).unwrap());
        assert!(theirs > 0.0 && (ours - theirs).abs() < 0.01 * theirs + 0.003, "{path}: {ours} and {theirs}");
    }
}

#[test]
fn every_float_and_header_that_numpy_writes_is_read() {
    let folder = Folder::new();
    let frames = [-0.01, -0.02].map(|y| standing(&[[0.0, y, 0.0]]));
    let numbers = || frames.iter().flatten().flatten().map(|&number| number as f32);
    let files = [
        pose_file(&frames),
        npy(2, ">f4", "2, 1, 16, 7", numbers().flat_map(f32::to_be_bytes)),
        npy(3, "<f8", "2, 1, 16, 7", numbers().map(f64::from).flat_map(f64::to_le_bytes)),
        npy(1, ">f8", "2,1,16,7,", numbers().map(f64::from).flat_map(f64::to_be_bytes)),
    ];
    for file in files {
        folder.write("run.npy", file);
        assert_near(folder.json("judge run.npy")["overlap_mm"]["worst"].as_f64().unwrap(), 20.0, 2e-3);
    }
}

#[test]
fn a_run_that_blew_up_has_no_scores() {
    let folder = Folder::new();
    for number in [f64::NAN, f64::INFINITY, 1e30] {
        let mut frames = vec![standing(&[[0.0; 3], [2.0, 0.0, 0.0]]); 3];
        frames[1][16 + HEAD][2] = number;
        folder.write("run.npy", pose_file(&frames));
        let warning = "frame 1: ragdoll 1, bone head: its pose is not finite";
        assert_eq!(
            folder.json("judge run.npy"),
            json!({"finite": false, "frames": 3, "ragdolls": 2, "interval_s": 0.1, "every_step": false, "warnings": [warning]})
        );
    }
}

#[test]
fn other_files_are_refused_with_the_reason() {
    let folder = Folder::new();
    let good = standing(&[[0.0; 3]]);
    let with_head = |pose: [f64; 7]| {
        let mut frames = [good.clone(), good.clone()];
        frames[1][HEAD] = pose;
        pose_file(&frames)
    };
    let whole = with_head(good[HEAD]);
    let mut by_columns = whole.clone();
    let order = whole.windows(5).position(|word| word == b"False").unwrap();
    by_columns[order..][..5].copy_from_slice(b"True ");
    let cases = [
        (Vec::new(), "does not start as NumPy's files do"),
        (b"PK\x03\x04 and so on".to_vec(), "it is an archive"),
        (whole[..30].to_vec(), "its header is damaged"),
        (whole[..whole.len() - 1].to_vec(), "is cut short"),
        (by_columns, "Fortran order"),
        (npy(4, "<f4", "0, 1, 16, 7", []), "version 4"),
        (npy(1, "<i4", "0, 1, 16, 7", []), "its type is <i4"),
        (npy(1, "<f4", &"(".repeat(9000), []), "its header is damaged"),
        (npy(1, "<f4", "4294967296, 4294967296, 16, 7", []), "its header is damaged"),
        (b"\x93NUMPY\x02\x00\xff\xff\xff\xff{".to_vec(), "its header is damaged"),
        (npy(1, "<f4", "5,", []), "its shape is [5]"),
        (npy(1, "<f4", "0, 1, 16, 8", []), "its shape is [0, 1, 16, 8]"),
        (npy(1, "<f4", "0, 1, 15, 7", []), "have 15 bodies"),
        (npy(1, "<f4", "4000000000, 0, 16, 7", []), "has no ragdolls"),
        (npy(1, "<f4", "2, 4294967295, 0, 7", []), "no bodies in them"),
        (pose_file(std::slice::from_ref(&good)), "needs 2 frames"),
        (with_head([0.0; 7]), "frame 1: ragdoll 0, bone head: its pose is all zeros"),
        (with_head([1.0, 0.0, 0.0, 0.0, 0.0, 1.5, 0.0]), "unit quaternion"),
        (pose_file(&[standing(&[[0.0; 3]; 1100])]), "in one spot"),
    ];
    for (bytes, cause) in cases {
        folder.write("run.npy", bytes);
        folder.assert_refused("judge run.npy", cause);
    }
    folder.assert_refused("judge none.npy", "none.npy: no such file");
    folder.assert_refused("judge run.npy --interval 0", "the interval between frames is 0");
}
