//! However a humanoid was saved, it gets the same rig and moves the same way.

use std::f32::consts::{FRAC_PI_2, PI};

use throng::character::{Character, Transform};
use throng::glam::{Quat, Vec3};
use throng::rig::{FitOptions, Rig};

use super::Random;
use super::export::{Export, parted, placed, seen, with_full_clips};
use crate::fit::corpus::{HUMANOIDS, load};
use crate::kit::{assert_all_near, assert_close};

const CLIPS: [&str; 2] = ["walk", "death"];

#[derive(Debug)]
struct Disguise {
    armature: Transform,
    /// A clip and a time.
    saved_in: Option<(usize, f32)>,
    is_renamed: bool,
    has_second_skeleton: bool,
}

impl Disguise {
    fn draw(random: &mut Random) -> Self {
        let tilts = [0.0, FRAC_PI_2, -FRAC_PI_2].map(Quat::from_rotation_x).into_iter();
        let up = tilts.chain([FRAC_PI_2, PI].map(Quat::from_rotation_z)).nth(random.below(5)).unwrap();
        let heading = Quat::from_rotation_y([0.0, PI, FRAC_PI_2, -FRAC_PI_2, 0.7][random.below(5)]);
        let unit = [1.0, 100.0, 1000.0, 1.0 / 0.0254, 1.0 / 0.3048][random.below(5)];
        let offset = Vec3::from([0; 3].map(|_| random.below(41) as f32 - 20.0)) * random.below(2) as f32;
        Self {
            armature: placed(up * heading, offset * unit, unit),
            saved_in: (random.below(2) == 0).then(|| (random.below(2), 0.1 * random.below(25) as f32)),
            is_renamed: random.below(2) == 0,
            has_second_skeleton: random.below(2) == 0,
        }
    }

    /// `size` makes it 1.75 m tall, so that its unit can be told.
    fn of(&self, character: &Character, size: f32, chest: usize) -> Character {
        let mut character = character.clone();
        for (index, bone) in character.skeleton.bones.iter_mut().enumerate().filter(|_| self.is_renamed) {
            bone.name = format!("os{index}");
        }
        let in_frame = |(clip, time): (usize, f32)| character.clips[clip].sample(&character.skeleton, time);
        let saved = self.saved_in.map_or(character.skeleton.rest_pose(), in_frame);
        let armature = Transform { scale: self.armature.scale * size, ..self.armature };
        if !self.has_second_skeleton {
            return Export::new().with(&character, "Rig", armature, &saved).load().unwrap();
        }
        let [mut jacket, body] = parted(&character, chest);
        jacket.clips.clear();
        Export::new()
            .with(&body, "Rig", armature, &saved)
            .with(&jacket, "Clothes", armature, &saved)
            .load()
            .unwrap()
    }
}

fn assert_sees_through_disguises(character: &Character, seed: u64, count: usize) {
    let mut character = character.clone();
    character.clips.clear();
    character.add_clips(&Character::mannequin(), "mannequin").unwrap();
    let character = with_full_clips(&character, &CLIPS);
    let fit = |character: &Character| Rig::fit(character, &FitOptions::default()).unwrap();
    let own_rig = fit(&character);
    let size = 1.75 / own_rig.fit_score(&character, &FitOptions::default()).unwrap().unwrap().height;
    let chest = character.skeleton.bone_index(&own_rig.bodies[1].bone).unwrap();

    // Each body's bone and mass, where it goes, and where the mannequin goes with its clips.
    let observe = |disguise: &Disguise| {
        let read = disguise.of(&character, size, chest);
        let rig = fit(&read);
        let mut bodies: Vec<(usize, f32)> = rig
            .bodies
            .iter()
            .map(|body| (read.skeleton.bone_index(&body.bone).unwrap(), body.mass))
            .collect();
        bodies.sort_by_key(|body| body.0);
        let mut borrower = Character::mannequin();
        borrower.clips.clear();
        borrower.add_clips(&read, "disguised").unwrap();
        let (mut own, mut lent) = (Vec::new(), Vec::new());
        for (clip, time) in [("walk", 0.3), ("death", 1.0), ("death", 2.5)] {
            let bones = seen(&read, clip, time);
            own.extend(bodies.iter().map(|body| bones[body.0]));
            lent.extend(seen(&borrower, clip, time));
        }
        (bodies, own, lent)
    };
    let plain = Disguise {
        armature: Transform::IDENTITY,
        saved_in: None,
        is_renamed: false,
        has_second_skeleton: false,
    };
    let (bodies, own, lent) = observe(&plain);
    let mut random = Random(seed);
    for disguise in (0..count).map(|_| Disguise::draw(&mut random)) {
        println!("{disguise:?}");
        let found = observe(&disguise);
        let bones = |bodies: &[(usize, f32)]| bodies.iter().map(|body| body.0).collect::<Vec<usize>>();
        assert_eq!(bones(&found.0), bones(&bodies));
        let mass = |bodies: &[(usize, f32)]| bodies.iter().map(|body| body.1).sum::<f32>();
        assert_close(mass(&found.0), mass(&bodies), 0.03);
        assert_all_near(&found.1, &own, 0.01);
        assert_all_near(&found.2, &lent, 0.04);
    }
}

#[test]
fn the_mannequin_is_the_same_however_it_is_saved() {
    assert_sees_through_disguises(&Character::mannequin(), 1, 24);
}

#[test]
#[ignore = "needs the corpus"]
fn the_humanoids_of_the_corpus_are_the_same_however_they_are_saved() {
    for (seed, name) in (2..).zip(HUMANOIDS).filter(|(_, name)| !name.ends_with(".vrma")) {
        assert_sees_through_disguises(&load(name), seed, 6);
    }
}
