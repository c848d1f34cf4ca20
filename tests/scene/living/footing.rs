//! Their feet and hands.

use throng::character::Character;
use throng::glam::Vec3;
use throng::rig::{FitOptions, Rig};

use super::*;
use crate::kit::{assert_close, corpus};

/// The mannequin's heel and ball, in its foot's frame.
const SOLE: [Vec3; 2] = [Vec3::new(0.0, -0.08, -0.02), Vec3::new(0.0, -0.08, 0.135)];

fn body_index(bone: &str) -> usize {
    Rig::fit(&Character::mannequin(), &FitOptions::default()).unwrap().body_index(bone).unwrap()
}

/// The deepest that a sole is in the level, the median speed of those that are on it, and how much of the time one is.
fn footfalls(film: &Film, ragdoll: usize, feet: [usize; 2]) -> [f64; 3] {
    let level = film.world.level().unwrap();
    let (mut deepest, mut speeds, mut grounded): (f64, Vec<f64>, usize) = (0.0, Vec::new(), 0);
    for pair in film.frames[5..].windows(2) {
        let before = speeds.len();
        for foot in feet {
            let point = |frame: usize, local: Vec3| {
                let body = pair[frame][ragdoll].bodies[foot];
                body.position + (body.rotation * local).as_dvec3()
            };
            let height = |local: Vec3| {
                point(1, local).y
                    - level.height_at(point(1, local).x, point(1, local).z).unwrap_or(0.0).max(0.0)
            };
            let lowest = if height(SOLE[0]) < height(SOLE[1]) { SOLE[0] } else { SOLE[1] };
            deepest = deepest.max(-height(lowest));
            speeds.extend(
                (height(lowest) < 0.02).then(|| 60.0 * level_distance(point(0, lowest), point(1, lowest))),
            );
        }
        grounded += usize::from(speeds.len() > before);
    }
    [deepest, median(speeds), grounded as f64 / film.frames.len() as f64]
}

#[test]
fn planted_feet_stay_put_on_slopes_and_stairs_at_any_pace() {
    let slope = "[[level]]\nsize = [30, 1, 30]\nposition = [0, 8, 0]\nrotation = [25, 0, 0]\n";
    let stairs = "[[level]]\nshape = 'stairs'\nsize = [10, 3.6, 6]\nposition = [30, 0, 0]\n";
    let walks = [
        (-9.0, 0.0, 0.0, 1.3),
        (-5.0, 0.0, 180.0, 1.3),
        (-2.0, 5.0, 90.0, 1.3),
        (5.0, 0.0, 180.0, 0.6),
        (10.0, -8.0, 0.0, 3.5),
        (27.0, 3.5, 180.0, 1.0),
        (33.0, -2.8, 0.0, 1.0),
    ];
    let walker = |(x, z, heading, speed): (f64, f64, f64, f64)| {
        one(
            "walk",
            &format!("position = [{x}, 0, {z}]\nheading = {heading}\nspeed = {speed}\non_level = true"),
        )
    };
    let film = film(&format!("{slope}{stairs}{}", walks.map(walker).concat()), 4.0, 1);
    let feet = ["foot_l", "foot_r"].map(body_index);
    for (index, walk) in walks.iter().enumerate() {
        let [depth, speed, grounded] = footfalls(&film, index, feet);
        assert!(
            depth < 0.02 && speed < 0.08 && grounded > if walk.3 < 2.0 { 0.6 } else { 0.3 },
            "{walk:?}: {depth} {speed} {grounded}"
        );
        assert_close(
            level_distance(film.frames[0][index].owner, film.end()[index].owner),
            4.0 * walk.3,
            0.05,
        );
    }
    assert!(film.figures.foot_slide_mm_s.unwrap() < 80.0 && film.figures.controlled == 7);
}

#[test]
fn one_who_stands_anywhere_on_stairs_has_a_straight_leg() {
    let stander = |place: usize| {
        one(
            "idle",
            &format!("position = [{place}, 0, {}]\nheading = 180\non_level = true", 0.05 * place as f64),
        )
    };
    let film = film(
        &format!(
            "[[level]]\nshape = 'stairs'\nsize = [20, 1.8, 3]\n{}",
            (0..6).map(stander).collect::<String>()
        ),
        1.5,
        90,
    );
    let feet = ["foot_l", "foot_r"].map(body_index);
    for state in film.end() {
        let legs = feet.map(|foot| root(state).y - state.bodies[foot].position.y);
        assert!(legs[0].max(legs[1]) > 0.85, "{legs:?}");
    }
}

/// A run has moments with no foot down, a walk has none, and one who stands lifts neither.
#[test]
fn the_clip_follows_the_speed_unless_none_was_given() {
    let speeds = [(0.0, 3.5), (3.0, 1.0), (6.0, 0.0)]
        .map(|(at, speed)| event(&format!("at = {at}\ncrowd = 0\nspeed = {speed}")));
    let film = film(&[one("idle", ""), one("run", "position = [5, 0, 0]"), speeds.concat()].concat(), 9.0, 1);
    let feet = ["foot_l", "foot_r"].map(body_index);
    let highest = |ragdoll: usize, from: usize, of_two: fn(f64, f64) -> f64| {
        let height = |frame: &Vec<RagdollState>| {
            of_two(frame[ragdoll].bodies[feet[0]].position.y, frame[ragdoll].bodies[feet[1]].position.y)
        };
        film.frames[from..from + 60].iter().map(height).fold(0.0, f64::max)
    };
    let [run, walk, rest] =
        [120, 300, 480].map(|from| [f64::min, f64::max].map(|of_two| highest(0, from, of_two)));
    assert!(run[0] > 0.17 && walk[0] < 0.14 && walk[1] > 0.15 && rest[1] < 0.1, "{run:?} {walk:?} {rest:?}");
    assert!(highest(1, 480, f64::max) > 0.3 && level_distance(film.end()[1].owner, DVec3::X * 5.0) < 1e-3);
}

#[test]
fn runners_step_over_the_fallen_or_trip_and_leave_them_where_they_lie() {
    let mut trips = 0;
    for seed in 1..=3 {
        let corpses = "[[crowd]]\ntilt = 90\nplaces = [{ position = [0, 0, 1] }, { position = [2, 0, -0.8] }, { position = [4, 0, 0.2] }]\n";
        let runners = crowd(
            "run",
            "count = 12\nspacing = 1.2\nposition = [-7, 0, 0]\nheading = 90\nspeed = 3.5\nvary = { position = 0.2, phase = 1 }",
        );
        let mut film = film(&format!("seed = {seed}\n{corpses}{runners}"), 5.0, 30);
        trips += (3..15)
            .filter(|&index| film.frames.iter().any(|frame| frame[index].modes[0] == Mode::Limp))
            .count();
        for (index, outcome) in film.world.outcomes().unwrap()[..3].iter().enumerate() {
            let overlap = outcome.worst[2].value;
            assert!(
                level_distance(film.path(index)[0], root(&film.end()[index])) < 0.5 && overlap < 40.0,
                "{overlap}"
            );
        }
    }
    assert!((1..18).contains(&trips), "{trips}");
}

#[test]
fn a_hand_slides_along_a_rail_holds_one_up_and_lets_go() {
    let text = [
        one("walk", "speed = 1"),
        one("idle", "position = [5, 2, 0]"),
        event("crowd = 0\ngrip = { bone = 'hand_l', point = [0.4, 1.1, -1], to = [0.4, 1.1, 5] }"),
        event("crowd = 1\ngrip = 'hand_r'"),
        event("at = 1.5\nrelease = ['hand_l', 'hand_r']"),
    ];
    let (film, hand) = (film(&text.concat(), 3.0, 15), body_index("hand_l"));
    let off_rail =
        |frame: usize| film.frames[frame][0].bodies[hand].position.xy().distance([0.4, 1.1].into());
    assert!((1..6).all(|frame| off_rail(frame) < 0.08) && off_rail(11) > 0.15);
    assert!(root(&film.frames[5][1]).y > 2.9 && root(&film.end()[1]).y < 0.6);
}

#[test]
#[ignore = "needs the corpus"]
fn real_characters_plant_their_feet_on_a_slope_and_get_up() {
    let characters = [
        ("KayKit_Knight.glb", "Walking_A"),
        ("UniversalAnimationLibrary/AnimationLibrary_Godot_Standard.gltf", "Walk_Loop"),
        ("Fox.glb", "Walk"),
        ("Quaternius_Spider.glb", "SpiderArmature|Spider_Walk"),
    ];
    for (name, clip) in characters {
        let keys = format!(
            "character = {:?}\nheight = 1.2\naccessories = 'ignore'\non_level = true\nspeed = 0.8",
            corpus("gltf").join(name)
        );
        let slope = "[[level]]\nsize = [30, 1, 30]\nposition = [0, 8, 0]\nrotation = [-15, 0, 0]\n";
        let mut world =
            world_of(&[one(clip, &keys), slope.into(), event("at = 3\nknock_down = true")].concat());
        let walking = world.run(3.0).unwrap();
        assert!(walking.foot_slide_mm_s.unwrap() < 80.0, "{name}: {walking:?}");
        assert_eq!(
            [world.run(0.5).unwrap().controlled, world.run(7.0).unwrap().controlled],
            [0, 1],
            "{name}"
        );
    }
}

#[test]
#[ignore = "needs the corpus"]
fn real_characters_get_up_from_front_and_back_and_then_stand_still() {
    let characters = [
        ("KayKit_Knight.glb", "Idle"),
        ("UniversalAnimationLibrary/AnimationLibrary_Godot_Standard.gltf", "Idle_Loop"),
    ];
    for (name, clip) in characters {
        let fall = |(index, push): (usize, f32)| {
            let character = corpus("gltf").join(name);
            let keys = format!(
                "character = {character:?}\nheight = 1.5\naccessories = 'ignore'\nposition = [{}, 0, 0]",
                5 * index
            );
            one(clip, &keys)
                + &event(&format!("at = 0.3\ncrowd = {index}\nknock_down = true\npush = [0, 0, {push}]"))
        };
        let film = film(&[-2.0, 2.0].into_iter().enumerate().map(fall).collect::<String>(), 10.0, 1);
        for pair in film.frames[510..].windows(2) {
            for (index, (before, after)) in pair[0].iter().zip(&pair[1]).enumerate() {
                let moves =
                    before.bodies.iter().zip(&after.bodies).map(|(a, b)| a.position.distance(b.position));
                assert!(moves.fold(0.0, f64::max) < 0.01, "{name} {index}");
                let top = |state: &RagdollState| {
                    state.bodies.iter().map(|body| body.position.y).fold(0.0, f64::max)
                };
                assert!(top(after) > 0.9 * top(&film.frames[0][index]), "{name} {index}");
            }
        }
    }
}
