//! How characters fall and die with default settings. `--show-output` prints the figures of the manual.

use std::path::Path;

use throng::RagdollState;
use throng::character::Character;
use throng::glam::DVec3;
use throng::rig::{FitOptions, Motion, Rig, RigFile};
use throng::scene::Scene;

use super::harness::{assert_refused, mannequin, size, start};
use crate::character::export::{Export, with_full_clips};
use crate::fit::corpus::HUMANOIDS;
use crate::kit::{GPU, assert_close, corpus};

const EACH: usize = 16;

fn median(values: impl Iterator<Item = f64>) -> f64 {
    let mut values: Vec<f64> = values.collect();
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

/// Runners who go limp, and then people who are killed as they stand, all 1.8 m tall. Returns the median landing speeds
/// of their pelvises and heads.
fn assert_dies_like_a_person(character: &str, clips: &Path) -> [f64; 2] {
    let crowd = |keys: &str| {
        format!(
            "[[crowd]]\ncharacter = {character:?}\nclips = [{clips:?}]\ncount = {EACH}\nspacing = 4\nheight = 1.8\n\
             mode = 'controlled'\nvary.phase = 1\n{keys}\n"
        )
    };
    let events = "[[event]]\nat = 0.2\ncrowd = 0\nmode = 'limp'\n[[event]]\nat = 0.2\ncrowd = 1\nkill = true";
    let text =
        crowd("clip = 'running'\nspeed = 3.5") + &crowd("clip = 'standing'\nposition = [30, 0, 0]") + events;
    let scene = Scene::parse(&text).unwrap();
    let (cast, mut world) = (scene.cast().unwrap(), scene.build(&GPU).unwrap());
    let rig = cast.rig(0).unwrap();
    let hips = rig.joints.iter().filter(|joint| joint.tendon.stiffness > 0.0).map(|joint| joint.child);
    let [left, right] = hips.collect::<Vec<usize>>()[..] else { panic!("there are not two hamstrings") };
    let is_free = |body: &usize| rig.joints[body - 1].settings.twist != Motion::Locked && *body < left;
    let height = |body: &usize| (rig.bodies[*body].rest * rig.bodies[*body].mass_frame()).position.y;
    let head = (1..rig.bodies.len()).filter(is_free).max_by(|a, b| height(a).total_cmp(&height(b))).unwrap();
    let along =
        |state: &RagdollState, body: usize| state.bodies[body + 1].position - state.bodies[body].position;
    let stride = |state: &RagdollState| along(state, left).angle_between(along(state, right)).to_degrees();

    world.run(0.2).unwrap();
    let (before, mut widest, mut speeds) = (world.states().unwrap(), 0.0_f64, [[0.0_f64; 2]; EACH]);
    for _ in 0..150 {
        world.step().unwrap();
        let states = world.states().unwrap();
        widest = states[..EACH].iter().map(stride).fold(widest, f64::max);
        for (fastest, state) in speeds.iter_mut().zip(&states[EACH..]) {
            *fastest =
                [0, 1].map(|part| fastest[part].max(-f64::from(state.bodies[[0, head][part]].velocity.y)));
        }
    }
    let (figures, end) = (world.run(5.0).unwrap(), world.states().unwrap());
    let at_rest = end[..EACH].iter().map(stride).fold(0.0, f64::max);
    let fold = |state: &RagdollState, hip: usize| {
        along(state, hip).angle_between(along(state, hip + 1)).to_degrees()
    };
    let folded = end[EACH..].iter().filter(|state| fold(state, left).min(fold(state, right)) > 110.0).count();
    let bones = |index: usize| -> Vec<DVec3> {
        end[index].bodies[..=right].iter().map(|body| body.position - before[index].owner).collect()
    };
    let apart = |a: usize, b: usize| {
        bones(a).iter().zip(bones(b)).map(|(a, b)| a.distance(b)).sum::<f64>() / bones(a).len() as f64
    };
    let variety = median((EACH..2 * EACH).flat_map(|a| (EACH..a).map(move |b| apart(a, b))));
    let speeds = [0, 1].map(|part| median(speeds.iter().map(|own| own[part])));
    println!(
        "{character}: thighs {widest:.0}° and {at_rest:.0}° apart, {folded} folded, bones {variety:.2} m apart, \
         landing at {speeds:.1?} m/s, {} asleep, {} contorted",
        figures.asleep, figures.contorted
    );
    assert!(widest <= 135.0 && at_rest <= 100.0 && 5 * folded < EACH && variety > 0.4);
    assert!(speeds[0] < 3.3 && speeds[1] < 4.7 && figures.asleep >= 30 && figures.contorted <= 1);
    speeds
}

pub(super) fn clips_in(folder: &Path) -> std::path::PathBuf {
    let mut source = with_full_clips(&Character::mannequin(), &["run", "idle"]);
    (source.clips[0].name, source.clips[1].name) = ("running".into(), "standing".into());
    Export::of(&source, throng::character::Transform::IDENTITY).save(folder, "clips.glb")
}

#[test]
fn the_mannequin_dies_like_a_person() {
    let folder = tempfile::tempdir().unwrap();
    let [pelvis, head] = assert_dies_like_a_person("builtin:mannequin", &clips_in(folder.path()));
    assert!(pelvis > 0.9 && head > 1.1);
}

#[test]
#[ignore = "needs the corpus"]
fn every_humanoid_of_the_corpus_dies_like_a_person() {
    let folder = tempfile::tempdir().unwrap();
    let clips = clips_in(folder.path());
    for name in HUMANOIDS {
        assert_dies_like_a_person(&corpus("gltf").join(name).to_string_lossy(), &clips);
    }
}

#[test]
fn a_crowd_can_be_given_a_height() {
    let [usual, tall] = ["", "height = 2.7"].map(|keys| size(&start(&mannequin(keys))[0]));
    assert_close(tall, 1.5 * usual, 0.002);
    assert_refused(&[
        ("[[crowd]]\nheight = 180", "line 2: `crowd[0].height`: it is in metres"),
        ("[[crowd]]\naccessories = 'drop'", "line 2: `crowd[0].accessories`: cannot be `drop`"),
        ("[[crowd]]\nheight = 2\nscale = 2", "line 2: `crowd[0].height`: cannot be used with `scale`"),
        ("[[crowd]]\ndying_time = 2", "line 2: `crowd[0].dying_time`: would be ignored"),
    ]);
}

#[test]
#[ignore = "needs the corpus"]
fn what_is_shown_collides_unless_the_scene_or_an_older_rig_says_otherwise() {
    let (knight, folder) = (corpus("gltf/KayKit_Knight.glb"), tempfile::tempdir().unwrap());
    let bodies = |path: &Path, keys: &str| {
        let scene = Scene::parse(&format!("[[crowd]]\ncharacter = {path:?}\n{keys}")).unwrap();
        scene.cast().unwrap().rig(0).unwrap().bodies.len()
    };
    let unarmed = "hide = ['1H_Sword', '2H_Sword', 'Knight_Cape']";
    assert_eq!(["", unarmed, "accessories = 'ignore'"].map(|keys| bodies(&knight, keys)), [19, 17, 16]);
    let (mut rig, stored) = (
        Rig::fit(&Character::load(&knight).unwrap(), &FitOptions::default()).unwrap(),
        folder.path().join("a.rdl"),
    );
    for (takes, expected) in [(true, 19), (false, 16)] {
        rig.takes_accessories = takes;
        RigFile::new(rig.clone()).with_character(&knight).save(&stored).unwrap();
        assert_eq!([bodies(&stored, ""), bodies(&stored, "accessories = 'hold'")], [expected, 19]);
    }
}
