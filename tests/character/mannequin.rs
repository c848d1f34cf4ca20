//! The built-in mannequin and its clips.

use std::collections::HashSet;

use throng::character::{Character, Clip};
use throng::glam::{Quat, Vec3};

use crate::character::bad_files::assert_sound;
use crate::character::posed;
use crate::kit::assert_all_near;

const GAITS: [(&str, f32); 3] =
    [("idle", 0.0), ("walk", Character::MANNEQUIN_WALK_SPEED), ("run", Character::MANNEQUIN_RUN_SPEED)];
/// Prime, so that the samples fall between the keys.
const SAMPLES: usize = 151;

fn clip<'a>(mannequin: &'a Character, name: &str) -> &'a Clip {
    &mannequin.clips[mannequin.clip_index(name).unwrap()]
}

fn times(clip: &Clip) -> impl Iterator<Item = f32> {
    (0..=SAMPLES).map(|sample| clip.duration() * sample as f32 / SAMPLES as f32)
}

fn skin(mannequin: &Character, clip: &Clip, time: f32) -> Vec<Vec3> {
    mannequin.meshes[0].skin(&posed(mannequin, clip, time))
}

#[test]
fn it_stands_on_the_ground_facing_z_with_sound_weights() {
    let mannequin = Character::mannequin();
    assert_sound(&mannequin);
    let (low, high) = mannequin.rest_bounds();
    assert!(low.y.abs() < 1e-6 && (high.y - 1.8).abs() < 0.01 && (low.x + high.x).abs() < 1e-5);
    let rest = crate::character::at_rest(&mannequin);
    let joint = |name: &str| rest[mannequin.skeleton.bone_index(name).unwrap()].translation;
    assert!(
        joint("toe_l").z > joint("foot_l").z + 0.1 && joint("hand_l").x > 0.5 && joint("hand_r").x < -0.5
    );
}

#[test]
fn every_surface_is_closed_and_faces_out() {
    let mesh = &Character::mannequin().meshes[0];
    let edges: Vec<(u32, u32)> =
        mesh.triangles.iter().flat_map(|&[a, b, c]| [(a, b), (b, c), (c, a)]).collect();
    let unique: HashSet<(u32, u32)> = edges.iter().copied().collect();
    assert!(unique.len() == edges.len() && edges.iter().all(|&(a, b)| unique.contains(&(b, a))));

    let mut surface: Vec<usize> = (0..mesh.positions.len()).collect();
    while edges.iter().any(|&(a, b)| surface[a as usize] != surface[b as usize]) {
        edges.iter().for_each(|&(a, b)| surface[a as usize] = surface[a as usize].min(surface[b as usize]));
    }
    let mut litres = vec![0.0; surface.len()];
    for corners in &mesh.triangles {
        let own = surface[corners[0] as usize];
        let [a, b, c] = corners.map(|corner| mesh.positions[corner as usize] - mesh.positions[own]);
        litres[own] += 1000.0 * a.dot(b.cross(c)) / 6.0;
    }
    assert!(surface.iter().all(|&own| litres[own] > 0.0));
    // A person is about as dense as water.
    assert!((65.0..85.0).contains(&litres.iter().sum::<f32>()), "{} litres", litres.iter().sum::<f32>());
}

#[test]
fn loops_have_no_seam_in_place_or_speed() {
    let mannequin = Character::mannequin();
    for (name, _) in GAITS {
        let clip = clip(&mannequin, name);
        assert_all_near(&skin(&mannequin, clip, 0.0), &skin(&mannequin, clip, clip.duration()), 1e-6);
        // Half a cycle on, the other foot lands with no seam there: the jolt must be no greater.
        let (step, half) = (clip.duration() / 128.0, clip.duration() / 2.0);
        let jolt = |times: [f32; 3]| {
            let [before, now, after] = times.map(|time| skin(&mannequin, clip, time));
            (0..now.len()).map(|at| (before[at] + after[at] - 2.0 * now[at]).length()).fold(0.0, f32::max)
        };
        assert!(
            jolt([2.0 * half - step, 0.0, step]) < jolt([half - step, half, half + step]) + 1e-4,
            "{name}"
        );
    }
}

#[test]
fn planted_feet_neither_slide_nor_sink() {
    let mannequin = Character::mannequin();
    for (name, speed) in GAITS {
        let clip = clip(&mannequin, name);
        let mut prints: Vec<Option<Vec3>> = vec![None; mannequin.meshes[0].positions.len()];
        let mut grounded = 0;
        for time in times(clip) {
            for (point, print) in skin(&mannequin, clip, time).into_iter().zip(&mut prints) {
                assert!(point.y > -0.002, "{name} sinks to {point} at {time} s");
                let on_ground = point + Vec3::Z * speed * time;
                *print = (point.y < 0.001).then(|| print.unwrap_or(on_ground));
                let slide = print.map_or(0.0, |print| print.distance(on_ground));
                assert!(slide < 0.005, "{name} slides {slide} m at {time} s, at {point}");
            }
            grounded += usize::from(prints.iter().any(Option::is_some));
        }
        let share = grounded as f32 / (SAMPLES + 1) as f32;
        assert!(if name == "run" { (0.5..0.75).contains(&share) } else { share == 1.0 }, "{name}: {share}");
    }
}

#[test]
fn knees_and_elbows_are_hinges_that_bend_one_way() {
    let mannequin = Character::mannequin();
    for (name, axis) in
        [("shin_l", Vec3::X), ("shin_r", Vec3::X), ("forearm_l", -Vec3::X), ("forearm_r", -Vec3::X)]
    {
        let bone = mannequin.skeleton.bone_index(name).unwrap();
        for clip in &mannequin.clips {
            for time in times(clip) {
                let rotation: Quat = clip.sample(&mannequin.skeleton, time)[bone].rotation;
                let bend = rotation.to_scaled_axis();
                assert!(bend.reject_from(axis).length() < 1e-5, "{name} in {}", clip.name);
                assert!((0.0..140.0).contains(&bend.dot(axis).to_degrees()), "{name} in {}", clip.name);
            }
        }
    }
}

#[test]
fn death_goes_from_idle_to_lying_on_the_ground() {
    let mannequin = Character::mannequin();
    let death = clip(&mannequin, "death");
    assert_all_near(&skin(&mannequin, death, 0.0), &skin(&mannequin, clip(&mannequin, "idle"), 0.0), 1e-5);
    for time in times(death) {
        let lowest = skin(&mannequin, death, time).iter().map(|point| point.y).fold(f32::MAX, f32::min);
        assert!(lowest > -0.01, "{lowest} at {time} s");
    }
    let end = skin(&mannequin, death, death.duration());
    assert!(end.iter().all(|point| point.y < 0.35) && end.iter().any(|point| point.y < 0.002));
    assert_all_near(&end, &skin(&mannequin, death, death.duration() - 0.05), 1e-3);
}
