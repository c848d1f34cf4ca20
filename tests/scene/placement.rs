//! `position` and `heading` mean the same for every file, and what was stored keeps its meaning.

use std::f32::consts::{FRAC_PI_2, PI};
use std::path::Path;

use throng::character::{Character, Transform};
use throng::glam::{DVec3, Quat, Vec3, Vec4};
use throng::rig::{FitOptions, Rig, RigFile};
use throng::run::{Bake, Outputs};
use throng::scene::Scene;

use super::harness::{end, report, start};
use crate::character::as_saved;
use crate::character::export::{Export, placed, with_full_clips};
use crate::kit::{GPU, assert_near};

fn walker() -> Character {
    with_full_clips(&Character::mannequin(), &["walk"])
}

fn walking(character: &Path, seconds: f32, keys: &str) -> String {
    format!(
        "seconds = {seconds}\n[[crowd]]\ncharacter = {character:?}\ncount = 1\nmode = 'controlled'\nclip = 'walk'\n{keys}"
    )
}

#[test]
fn a_character_stands_at_its_position_and_walks_its_heading_however_it_was_saved() {
    let folder = tempfile::tempdir().unwrap();
    let bodies = |armature: Transform| {
        let path = Export::of(&walker(), armature).save(folder.path(), "a.glb");
        end(&walking(&path, 0.5, "position = [3, 0, 1]\nheading = 90\nspeed = 2")).remove(0).bodies
    };
    let plain = bodies(Transform::IDENTITY);
    assert_near(plain[0].position, DVec3::new(4.0, 0.95, 1.0), 0.06);
    let turns = [Quat::from_rotation_y(PI), Quat::from_rotation_y(-1.0), Quat::from_rotation_x(FRAC_PI_2)];
    for (turn, offset) in turns.into_iter().zip([Vec3::ZERO, Vec3::X * 30.0, Vec3::new(5.0, 2.0, -7.0)]) {
        for (found, expected) in bodies(placed(turn, offset, 1.0)).iter().zip(&plain) {
            assert_near(found.position, expected.position, 0.005);
        }
    }
}

#[test]
fn a_loop_that_turns_walks_a_circle() {
    let (mut turner, folder) = (walker(), tempfile::tempdir().unwrap());
    let seconds = turner.clips[0].duration();
    let [turns, places, ..] = &mut turner.clips[0].channels[..] else { unreachable!() };
    for ((turn, place), time) in turns.values.iter_mut().zip(&mut places.values).zip(&turns.times) {
        let heading = Quat::from_rotation_y(FRAC_PI_2 * time / seconds);
        *turn = Vec4::from(heading * Quat::from_vec4(*turn));
        *place = (Vec3::X + heading * (place.truncate() - Vec3::X)).extend(0.0);
    }
    let path = Export::of(&turner, Transform::IDENTITY).save(folder.path(), "a.glb");
    // One who is solid has its feet placed, so they are not just where the clip has them.
    for (keys, bodies, tolerance) in
        [("position = [0, 0.1, 0]\nexact = true", usize::MAX, 0.01), ("", 1, 0.05)]
    {
        let first = start(&walking(&path, 0.0, keys)).remove(0).bodies;
        for loops in [1.0, 2.0, 4.0] {
            let turn = Quat::from_rotation_y(FRAC_PI_2 * loops).as_dquat();
            let last = end(&walking(&path, loops * seconds, keys)).remove(0).bodies;
            for (found, before) in last.iter().zip(&first).take(bodies) {
                assert_near(found.position, DVec3::X + turn * (before.position - DVec3::X), tolerance);
            }
        }
    }
}

#[test]
fn a_figure_of_seven_centimetres_behaves_as_well_as_a_person() {
    let figures = report("seconds = 1.5\n[[crowd]]\ncount = 16\nscale = 0.04\nvary.shove = [0.1, 2]").figures;
    assert!(figures.limit_deg.worst_p99 < 3.7 && figures.overlap_mm.end_p99 < 0.1, "{figures:?}");
}

/// As every rig of 0.1.0 was made.
#[test]
fn a_rig_of_a_file_as_it_was_saved_keeps_its_pose_size_and_place() {
    let (source, folder) = (walker(), tempfile::tempdir().unwrap());
    let in_inches = placed(Quat::IDENTITY, Vec3::X * 300.0, 1.0 / 0.0254);
    let saved = source.clips[0].sample(&source.skeleton, 0.3);
    let path = Export::new().with(&source, "Rig", in_inches, &saved).save(folder.path(), "a.glb");
    let rig = Rig::fit(&Character::load_with(&path, &as_saved()).unwrap(), &FitOptions::default()).unwrap();
    RigFile::new(rig.clone()).with_character(&path).save(folder.path().join("a.rdl")).unwrap();
    assert_eq!(Scene::open(folder.path().join("a.rdl")).unwrap().cast().unwrap().rig(0), Some(&rig));
}

/// An engine plays a bake's clips on the skeleton of the file that the artist has.
#[test]
fn a_bake_has_the_bones_of_the_original_file() {
    let folder = tempfile::tempdir().unwrap();
    let armature = placed(Quat::from_rotation_x(FRAC_PI_2), Vec3::new(30.0, 0.0, 4.0), 1.0);
    let path = Export::of(&walker(), armature).save(folder.path(), "a.glb");
    let text = walking(&path, 0.5, "position = [3, 0, 1]\nheading = 90");
    let mut outputs = Outputs::default();
    outputs.bake = Some(Bake::new(folder.path().join("b.glb")));
    throng::run::run(&GPU, &Scene::parse(&text).unwrap().cast().unwrap(), &outputs, &mut |_, _| {}).unwrap();

    let [original, baked] =
        ["a.glb", "b.glb"].map(|name| Character::load_with(folder.path().join(name), &as_saved()).unwrap());
    for bone in &original.skeleton.bones {
        let twin = &baked.skeleton.bones[baked.skeleton.bone_index(&bone.name).unwrap()];
        assert_near(twin.rest.translation, bone.rest.translation, 1e-4);
        assert!(twin.rest.rotation.angle_between(bone.rest.rotation) < 2e-3, "{}", bone.name);
    }
    let played = baked.skeleton.to_model_space(&baked.clips[0].sample(&baked.skeleton, 0.5));
    let hips = played[baked.skeleton.bone_index("hips").unwrap()].translation;
    assert_near(Vec3::from(hips), end(&text)[0].bodies[0].position, 2e-3);
}
