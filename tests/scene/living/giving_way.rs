//! Limbs and held things among other bodies and walls.

use parry3d::query::details::closest_points_segment_segment_with_locations_nD;
use parry3d::shape::Capsule;
use throng::character::Character;
use throng::geometry::Shape;
use throng::rig::{FitOptions, Rig};

use super::*;
use crate::kit::corpus;

/// Of each body in turn.
fn capsules(rig: &Rig, state: &RagdollState) -> Vec<Capsule> {
    let capsule = |(body, bone): (&throng::rig::Body, &throng::BodyState)| {
        let collider = &body.colliders[0];
        let (half_length, radius) = match collider.shape {
            Shape::Capsule { half_length, radius } => (half_length, radius),
            Shape::Sphere { radius } => (0.0, radius),
            _ => panic!("the mannequin has only capsules"),
        };
        let end = |x: f32| {
            let local = collider.pose.transform_point(throng::glam::Vec3::X * x);
            (bone.position.as_vec3() + bone.rotation * local).to_array().into()
        };
        Capsule::new(end(-half_length), end(half_length), radius)
    };
    rig.bodies.iter().zip(&state.bodies).map(capsule).collect()
}

fn deepest(these: &[Capsule], those: &[Capsule]) -> f32 {
    let depth = |a: &Capsule, b: &Capsule| {
        let (on_a, on_b) = closest_points_segment_segment_with_locations_nD(
            (&a.segment.a, &a.segment.b),
            (&b.segment.a, &b.segment.b),
        );
        a.radius + b.radius - a.segment.point_at(&on_a).distance(b.segment.point_at(&on_b))
    };
    these.iter().flat_map(|a| those.iter().map(move |b| depth(a, b))).fold(0.0, f32::max)
}

fn mannequin() -> Rig {
    Rig::fit(&Character::mannequin(), &FitOptions::default()).unwrap()
}

/// In metres, over every frame.
fn worst_overlap_between_people(film: &Film) -> f32 {
    let rig = mannequin();
    let of_frame = |frame: &Vec<RagdollState>| {
        let all: Vec<Vec<Capsule>> = frame.iter().map(|state| capsules(&rig, state)).collect();
        let pairs = (0..all.len()).flat_map(|a| (0..a).map(move |b| (a, b)));
        let near = pairs.filter(|&(a, b)| level_distance(root(&frame[a]), root(&frame[b])) < 2.2);
        near.map(|(a, b)| deepest(&all[a], &all[b])).fold(0.0, f32::max)
    };
    film.frames.iter().map(of_frame).fold(0.0, f32::max)
}

fn doorway(width: f64) -> String {
    [-1.0, 1.0].map(|side| wall(6.0, [side * (3.0 + 0.5 * width), 0.0], 0.0)).concat()
}

#[test]
fn those_who_trample_a_pile_and_get_up_from_it_stay_out_of_each_other() {
    let worst = |seed: u32| {
        let keys = "count = 20\nspacing = 0.9\nposition = [0, 0, -3.5]\nspeed = 3.5\nroute = [[0, 0, 0], [0, 0, 9]]\n\
                    vary = { position = 0.15, phase = 1 }";
        let falls = event("at = 0.7\nindex = { min = 10, max = 19 }\nknock_down = true");
        let film = film(&format!("seed = {seed}\n{}{falls}{}", crowd("run", keys), doorway(1.6)), 9.0, 1);
        let has_risen = |index: &usize| film.frames[120..].iter().any(|frame| stands(&frame[*index]));
        assert!((10..20).filter(has_risen).count() >= 2);
        assert_eq!((film.figures.tunnelled, film.figures.flung), (0, 0));
        worst_overlap_between_people(&film)
    };
    let worsts = [1, 2, 3, 4].map(worst);
    assert!(worsts.iter().filter(|&&worst| worst < 0.04).count() >= 3, "{worsts:?}");
}

#[test]
fn one_who_gets_up_in_a_corner_keeps_out_of_its_walls() {
    let fall = |(index, push): (usize, &str)| {
        let x = 10.0 * index as f64;
        [
            one("idle", &format!("position = [{x}, 0, 0]")),
            wall(5.0, [x, 0.9], 0.0),
            wall(5.0, [x + 0.8, 0.0], 90.0),
            event(&format!("at = 0.1\ncrowd = {index}\nknock_down = true\npush = {push}")),
        ]
        .concat()
    };
    let pushes = ["[2, 0, 0]", "[0, 0, 2]", "[1.5, 0, 1.5]", "[1.5, 0, -1.5]", "[-1, 0, 1.5]"];
    let film = film(&pushes.into_iter().enumerate().map(fall).collect::<String>(), 12.0, 1);
    let rig = mannequin();
    for index in 0..pushes.len() {
        let depth = |capsule: Capsule| {
            let furthest = capsule.segment.a.max(capsule.segment.b) + capsule.radius;
            (furthest.x - 10.0 * index as f32 - 0.65).max(furthest.z - 0.75)
        };
        let all = film.frames.iter().flat_map(|frame| capsules(&rig, &frame[index]));
        let worst = all.map(depth).fold(0.0, f32::max);
        assert!(worst < 0.04 && stands(&film.end()[index]), "{}: {worst}", pushes[index]);
        assert_eq!(film.end()[index].modes[rig.body_index("chest").unwrap()], Mode::Controlled);
    }
}

#[test]
fn arms_give_way_in_a_narrow_passage_and_return_to_their_clip() {
    let passage = [-1.0, 1.0].map(|side| wall(1.0, [0.4 * side, 1.5], 90.0)).concat();
    let text = one("walk", "speed = 1.3") + &one("walk", "speed = 1.3\nposition = [5, 0, 0]") + &passage;
    let (film, hand) = (film(&text, 4.0, 1), mannequin().body_index("hand_l").unwrap());
    assert!(film.frames.iter().any(|frame| frame[0].modes[hand] == Mode::Powered));
    assert!(film.frames.iter().all(|frame| stands(&frame[0]) && frame[1].modes[hand] == Mode::Controlled));
    assert!(film.end()[0].modes[hand] == Mode::Controlled && film.figures.overlap_mm.worst < 20.0);
    let moves = film
        .frames
        .windows(2)
        .map(|pair| pair[0][0].bodies[hand].position.distance(pair[1][0].bodies[hand].position));
    assert!(moves.fold(0.0, f64::max) < 0.1);
}

#[test]
fn legs_do_not_cross_in_turns_and_sidesteps() {
    let turn = |(at, goal): (usize, &str)| event(&format!("at = {}\ngoal = {goal}", 1.3 * at as f64));
    let goals = ["[9, 0, 0]", "[-9, 0, 3]", "[0, 0, -9]", "[9, 0, 9]", "[-9, 0, -3]"];
    let people = crowd("walk", "count = 9\nspacing = 0.8\nspeed = 1.3\nvary.phase = 1");
    let film = film(&(people + &goals.into_iter().enumerate().map(turn).collect::<String>()), 6.5, 3);
    let rig = mannequin();
    let crosses = |state: &&RagdollState| {
        let all = capsules(&rig, state);
        let leg = |side: &str| {
            ["thigh", "shin"].map(|bone| all[rig.body_index(&format!("{bone}_{side}")).unwrap()])
        };
        deepest(&leg("l"), &leg("r")) > 0.04
    };
    let crossed = film.frames.iter().flatten().filter(crosses).count();
    assert!(200 * crossed < 9 * film.frames.len(), "{crossed}");
}

#[test]
#[ignore = "needs the corpus"]
fn knights_keep_their_swords_and_shields_out_of_each_other_in_a_jam_and_a_charge() {
    let knights = |keys: &str| {
        let character = corpus("gltf/KayKit_Knight.glb");
        let common =
            "height = 1.8\ncount = 12\nspacing = 1.8\nspeed = 3\nvary = { position = 0.15, phase = 1 }";
        // Their clips put their arms 7 cm into their own trunks, which is no overlap between two of them.
        crowd("Running_A", &format!("character = {character:?}\nself_collision = false\n{common}\n{keys}"))
    };
    let jam = knights("position = [0, 0, -4.5]\nroute = [[0, 0, 0], [0, 0, 20]]") + &doorway(1.6);
    let charge = knights("position = [0, 0, -4.5]\nchase = 1")
        + &knights("position = [0, 0, 4.5]\nheading = 180\nchase = 0");
    for text in [jam, charge] {
        let figures = world_of(&text).run(5.0).unwrap();
        assert!(figures.overlap_mm.worst_p99 < 50.0 && figures.tunnelled == 0, "{figures:?}");
    }
}
