//! Each reaction of the mannequin, beside a twin who lacks it.

use throng::{EventKind, Snapshot};

use super::*;
use crate::kit::corpus;
use crate::scene::harness::assert_refused;

const CHEST: usize = 2;
const HEAD: usize = 3;
const HANDS: [usize; 2] = [6, 9];
const KNEES: [usize; 2] = [11, 14];
const FEET: [usize; 2] = [12, 15];
const ALL: [&str; 9] = ["stagger", "brace", "flail", "curl", "flinch", "clutch", "limp", "writhe", "get_up"];
const APART: f64 = 8.0;

/// The first has the default reactions. The second stands APART along X, and has all but one.
fn twins(lacking: &str, clip: &str, keys: &str) -> String {
    let others: Vec<&str> = ALL.into_iter().filter(|&name| name != lacking).collect();
    one(clip, keys) + &one(clip, &format!("{keys}\nposition = [{APART}, 0, 0]\nreactions = {others:?}"))
}

/// One at each twin, from the front.
fn shots([x, y]: [f64; 2], damage: f64) -> String {
    let shot = |x: f64| {
        format!(
            "[[shot]]\nat = 0.2\norigin = [{x}, {y}, 3]\ndirection = [0, 0, -1]\nimpulse = 5\ndamage = {damage}\n"
        )
    };
    shot(x) + &shot(x + APART)
}

fn between(state: &RagdollState, a: usize, b: usize) -> f64 {
    state.bodies[a].position.distance(state.bodies[b].position)
}

/// The metres by which the distance between two bodies goes up and down, in all.
fn travel(frames: &[Vec<RagdollState>], person: usize, [a, b]: [usize; 2]) -> f64 {
    frames
        .windows(2)
        .map(|pair| (between(&pair[0][person], a, b) - between(&pair[1][person], a, b)).abs())
        .sum()
}

#[test]
fn a_shove_ripples_through_a_row() {
    let row = crowd("idle", "places = [{}, { position = [0, 0, 0.58] }, { position = [0, 0, 1.16] }]");
    let film = film(&(row + &event("at = 0.2\nindex = 0\npush = [0, 0, 1.9]")), 4.0, 1);
    let startled =
        |person: usize| film.frames.iter().position(|frame| frame[person].modes[CHEST] == Mode::Powered);
    assert!(startled(0).unwrap() < startled(1).unwrap() && startled(1).unwrap() < startled(2).unwrap());
    assert!(root(&film.end()[2]).z > 1.25 && film.figures.falls == 0);
    assert!(film.end().iter().all(|state| state.modes.iter().all(|&mode| mode == Mode::Controlled)));
}

#[test]
fn a_walker_who_is_shoved_steps_aside_and_goes_on() {
    let text = one("walk", "goal = [0, 0, 6]") + &event("at = 1\npush = [1.2, 0, 0]");
    let film = film(&text, 8.0, 6);
    assert!(film.path(0).iter().any(|place| place.x > 0.3));
    assert!(
        (film.figures.arrived, film.figures.falls) == (1, 0) && film.figures.foot_slide_mm_s.unwrap() < 80.0
    );
}

#[test]
fn one_who_is_thrown_flails_with_no_help_from_outside() {
    let film = film(&(twins("flail", "idle", "") + &event("push = [0, 9, 0]")), 1.3, 1);
    let [flailing, still] = [0, 1].map(|person| travel(&film.frames[30..], person, FEET));
    assert!(flailing > 0.5 && flailing > 3.0 * still, "{flailing} {still}");
    let rig = Scene::parse(&one("idle", "")).unwrap().cast().unwrap().rig(0).unwrap().clone();
    let velocity = |frame: usize| -> DVec3 {
        let bodies = film.frames[frame][0].bodies.iter().zip(&rig.bodies);
        bodies.map(|(state, body)| (state.velocity * body.mass / rig.mass()).as_dvec3()).sum()
    };
    assert!((velocity(75) - velocity(15)).distance(DVec3::NEG_Y * 9.81) < 0.4);
}

#[test]
fn one_who_tumbles_down_stairs_or_is_trampled_curls_up() {
    let mean_span = |film: &Film, person: usize| {
        let span = |frame: &Vec<RagdollState>| {
            let spans = KNEES.map(|knee| between(&frame[person], HEAD, knee));
            spans.into_iter().chain(HANDS.map(|hand| between(&frame[person], HEAD, hand))).sum::<f64>()
        };
        film.frames[60..].iter().map(span).sum::<f64>() / film.frames[60..].len() as f64
    };
    let stairs = "[[level]]\nshape = 'stairs'\nsize = [24, 5, 6]\nposition = [0, 0, 2.8]\n";
    let tumble = twins("curl", "idle", "on_level = true") + stairs + &event("at = 0.2\npush = [0, 0, 3]");
    let runners =
        |x: f64| crowd("run", &format!("count = 4\nspacing = 0.7\nposition = [{x}, 0, -7]\nspeed = 3"));
    let trample = twins("curl", "idle", "ground_time = 9") + &runners(0.3) + &runners(APART + 0.3);
    for text in [tumble, trample + &event("crowd = [0, 1]\npush = [0, 0, -2.1]")] {
        let film = film(&text, 3.5, 3);
        let [curled, lacking] = [0, 1].map(|person| mean_span(&film, person));
        assert!(curled < 0.8 * lacking, "{curled} {lacking}");
    }
}

#[test]
fn one_who_is_shot_flinches_and_holds_the_wound_for_a_while() {
    let flinch = film(&(twins("flinch", "idle", "health = 100") + &shots([0.05, 1.25], 10.0)), 0.45, 27);
    let ahead = |state: &RagdollState| (state.bodies[HEAD].position - root(state)).z;
    assert!(ahead(&flinch.end()[0]) > ahead(&flinch.end()[1]) + 0.03);

    let film = film(&(twins("clutch", "idle", "health = 100") + &shots([0.05, 1.25], 10.0)), 4.0, 60);
    let reach = |state: &RagdollState| HANDS.map(|hand| between(state, CHEST, hand));
    let [left, right] = reach(&film.frames[1][0]);
    assert!(left < 0.25 && right > 0.35, "{left} {right}");
    assert!(reach(&film.frames[1][1])[0] > 0.35 && reach(&film.end()[0])[0] > 0.35);
}

#[test]
fn one_who_is_shot_in_the_leg_limps() {
    let text =
        twins("limp", "idle", "health = 100") + &shots([0.1, 0.7], 10.0) + &event("at = 1\nspeed = 1.3");
    let film = film(&text, 9.0, 1);
    let stance = |person: usize| {
        let is_down = |pair: &[Vec<RagdollState>], foot: usize| {
            pair[0][person].bodies[foot].position.distance(pair[1][person].bodies[foot].position) < 0.012
        };
        FEET.map(|foot| film.frames[180..].windows(2).filter(|pair| is_down(pair, foot)).count() as f64)
    };
    let ([hurt, sound], [left, right]) = (stance(0), stance(1));
    assert!(hurt < 0.85 * sound && (left / right - 1.0).abs() < 0.1, "{hurt} {sound} {left} {right}");
    assert!(
        root(&film.end()[0]).z < 0.8 * root(&film.end()[1]).z && film.figures.foot_slide_mm_s.unwrap() < 80.0
    );
}

#[test]
fn one_who_is_badly_hurt_collapses_writhes_and_dies() {
    let mut film = film(&(twins("writhe", "idle", "health = 100") + &shots([0.0, 1.2], 80.0)), 7.0, 6);
    assert!(root(&film.frames[30][0]).y < 0.4 && travel(&film.frames[35..], 0, [0, FEET[0]]) > 0.4);
    assert_eq!((film.figures.dead, film.figures.twitching), (0, 0));
    let (figures, end) = (film.world.run(7.0).unwrap(), film.world.states().unwrap());
    assert!(figures.dead == 1 && stands(&end[1]) && end[1].health == Some(20.0));
}

#[test]
fn one_who_kneels_gets_up_without_lying_down() {
    let modes = [(0.0, "limp"), (3.0, "controlled"), (4.0, "limp"), (4.02, "controlled")];
    let events = modes.map(|(at, mode)| event(&format!("at = {at}\nmode = '{mode}'")));
    let film = film(&(one("idle", "") + &events.concat() + &event("push = [0, 0, 2]")), 6.5, 6);
    let heights = &film.path(0)[39..];
    assert!(heights[0].y > 0.4 && heights.iter().all(|place| place.y > 0.8 * heights[0].y), "{heights:?}");
    assert!(stands(&film.end()[0]));
}

#[test]
fn falls_are_logged_counted_and_set_events_off() {
    let text = [
        twins("get_up", "idle", ""),
        event("push = [0, 0, 2.5]"),
        event("knocked_down = true\nwake = true"),
        event("got_up = true\npush = [0, 0, -2.5]"),
    ];
    let mut film = film(&text.concat(), 12.0, 720);
    assert!(stands(&film.end()[0]) && film.end()[1].modes.iter().all(|&mode| mode == Mode::Limp));
    assert_eq!((film.figures.falls, film.figures.get_ups, film.figures.knocked_down), (3, 2, 1));
    let log = film.world.log().unwrap();
    let of = |person: usize| -> Vec<EventKind> {
        let kinds = log.iter().filter(|entry| entry.ragdoll.index() == person).map(|entry| entry.kind);
        kinds
            .map(|kind| if let EventKind::Triggered(_) = kind { EventKind::Triggered(0) } else { kind })
            .collect()
    };
    let expected =
        [EventKind::KnockedDown, EventKind::Triggered(0), EventKind::GotUp, EventKind::Triggered(0)];
    assert!(of(0) == expected && of(1) == expected[..2]);
}

#[test]
fn the_settings_act_and_vary_by_member() {
    let people = ["", "reaction_strength = 0.1", "reaction_time = 1.5", "ground_time = 4"];
    let placed = |(index, keys): (usize, &&str)| {
        one("idle", &format!("position = [{}, 0, 0]\n{keys}", 4 * index))
            + &event(&format!(
                "at = 0.2\ncrowd = {index}\npush = [0, 0, {}]",
                if index == 3 { 2.5 } else { 1.4 }
            ))
    };
    let film = film(&people.iter().enumerate().map(placed).collect::<String>(), 10.0, 6);
    let fell = |person: usize| film.frames.iter().any(|frame| frame[person].modes[0] != Mode::Controlled);
    assert_eq!([0, 1, 2].map(fell), [false, true, true]);
    assert!(film.frames[30][3].modes[0] == Mode::Limp && stands(&film.end()[3]));

    let spread = |keys: &str| {
        let scene = Scene::parse(&crowd("idle", keys)).unwrap();
        let builder = scene.cast().unwrap().builder(&PORTABLE_GPU).unwrap();
        let times = builder.spawns().iter().map(|spawn| spawn.ground_time);
        times.clone().fold(0.0, f32::max) - times.fold(f32::MAX, f32::min)
    };
    assert!(spread("") > 0.6 && spread("vary.ground_time = 0") == 0.0);
}

#[test]
fn every_reaction_goes_on_bit_for_bit_from_any_step() {
    let places: Vec<String> = (0..5).map(|index| format!("{{ position = [{}, 0, 0] }}", 4 * index)).collect();
    let text = [
        crowd("idle", &format!("places = [{}]\nhealth = 100", places.join(", "))),
        shots([0.1, 0.7], 10.0),
        event("index = 0\nspeed = 1.3\nat = 0.5"),
        event("index = 2\ndamage = 70"),
        event("index = 1\npush = [1.5, 0, 0]"),
        event("index = 3\npush = [0, 6, 3]"),
        event("index = 4\npush = [0, 0, -2.5]"),
    ];
    let [mut world, mut resumed] = [(); 2].map(|()| world_of(&text.concat()));
    while world.steps() < 300 {
        let snapshot = Snapshot::from_bytes(world.snapshot().unwrap().as_bytes().to_vec()).unwrap();
        assert_eq!(resumed.restore(&snapshot).unwrap(), [""; 0]);
        let [first, second] = [&mut world, &mut resumed].map(|world| world.run(11.0 / 60.0).unwrap());
        assert_eq!(first, second, "from step {}", snapshot.steps());
    }
}

#[test]
fn settings_that_are_wrong_or_would_do_nothing_are_refused() {
    let cases = [
        ("reactions = ['stager']", "line 5: `crowd[0].reactions`: unknown choice"),
        ("reactions = false\nground_time = 2", "line 6: `crowd[0].ground_time`: would be ignored"),
        ("reactions = ['writhe']", "line 5: `crowd[0].reactions`: would do nothing"),
        ("exact = true\nreaction_time = 0.2", "line 6: `crowd[0].reaction_time`: would be ignored"),
        ("reaction_strength = 100", "line 5: `crowd[0].reaction_strength`"),
        ("get_up_clips = 'walk'", "line 5: `crowd[0].get_up_clips`: clip `walk` does not start lying down"),
    ];
    for (keys, message) in cases {
        assert_refused(&[(&one("idle", keys), message)]);
    }
}

#[test]
#[ignore = "needs the corpus"]
fn a_knight_who_is_shot_keeps_its_sword_out_of_the_ground() {
    let knight = format!("character = {:?}\nhealth = 100", corpus("gltf/KayKit_Knight.glb"));
    let film = film(&(one("Idle", &knight) + &shots([0.17, 0.1], 10.0)), 3.0, 180);
    assert!(film.end()[0].health < Some(100.0) && film.figures.overlap_mm.worst < 60.0, "{:?}", film.figures);
    let lies_still = one("Idle", &format!("{knight}\nget_up_clips = 'Lie_Idle'"));
    assert_refused(&[(&lies_still, "line 7: `crowd[0].get_up_clips`: clip `Lie_Idle` does not end upright")]);
}

#[test]
#[ignore = "needs the corpus"]
fn a_character_gets_up_with_its_own_clip_and_an_animal_blends_back() {
    let knight = format!("character = {:?}\naccessories = 'ignore'", corpus("gltf/KayKit_Knight.glb"));
    let text = [
        one("Idle", &format!("{knight}\nget_up_clips = 'Lie_StandUp'")),
        one("Idle", &format!("{knight}\nposition = [6, 0, 0]")),
        one("Survey", &format!("character = {:?}\nposition = [12, 0, 0]", corpus("gltf/Fox.glb"))),
        event("knock_down = true\npush = [0, 0, -2]"),
    ];
    let film = film(&text.concat(), 9.0, 1);
    assert_eq!((film.figures.falls, film.figures.get_ups), (3, 3));
    let rising_for = |person: usize| {
        let times =
            film.frames.iter().map(|frame| &frame[person]).filter(|state| state.modes[0] == Mode::Controlled);
        times.map(|state| state.clip_time).fold(0.0, f32::max)
    };
    assert!((rising_for(0) - rising_for(1)).abs() > 0.03, "they play different clips");
    assert!(film.path(0).windows(2).all(|pair| pair[0].distance(pair[1]) < 0.09));
}
