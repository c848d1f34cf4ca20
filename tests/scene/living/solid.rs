//! They have mass, pass through nothing, and fall.

use throng::EventKind;
use throng::rig::{FitOptions, Rig};

use super::*;
use crate::kit::assert_close;

fn prop(keys: &str) -> String {
    format!("[[prop]]\n{keys}\n")
}

#[test]
fn nobody_passes_a_wall_or_a_prop_at_any_angle_or_speed() {
    let runs: Vec<(f64, f64)> = [0.0, 30.0, 55.0, 75.0]
        .into_iter()
        .flat_map(|angle| [1.3, 3.5, 6.0, 40.0].map(|speed| (angle, speed)))
        .collect();
    let runner = |(index, (angle, speed)): (usize, &(f64, f64))| {
        one(
            "run",
            &format!(
                "position = [{}, 0, 0.8]\nheading = {angle}\nspeed = {speed}",
                -2.5 * index as f64 - speed
            ),
        )
    };
    let runners: String = runs.iter().enumerate().map(runner).collect();
    let panel = |x: i32| {
        prop(&format!(
            "collider = [{{ size = [16, 3, 0.3] }}]\nposition = [{x}, 1.5, 2]\npath = [{{ at = 0 }}]"
        ))
    };
    for barrier in [wall(400.0, [0.0, 2.0], 0.0), (-6..6).map(|place| panel(15 * place)).collect()] {
        let film = film(&format!("{runners}{barrier}"), 2.5, 6);
        assert_eq!(film.figures.tunnelled, 0);
        for (index, (angle, speed)) in runs.iter().enumerate() {
            let path = film.path(index);
            assert!(path.iter().all(|place| place.z < 1.85), "{angle}°, {speed} m/s: {path:?}");
            let slid = path[path.len() - 1].x - path[0].x;
            assert!(*angle < 50.0 || *speed > 4.0 || slid > 1.2 * speed, "{angle}°, {speed} m/s: {slid} m");
        }
    }
}

#[test]
fn runners_stay_in_a_closed_room_and_those_who_are_to_die_of_a_wall_do() {
    let room = [([0.0, 4.0], 0.0), ([0.0, -4.0], 0.0), ([4.0, 0.0], 90.0), ([-4.0, 0.0], 90.0)];
    let walls: String = room.map(|(place, turn)| wall(9.0, place, turn)).concat();
    let runners = crowd("run", "count = 25\nspacing = 1.2\nspeed = 3.5\nvary = { heading = 180, phase = 1 }");
    let doomed = one("run", "position = [0, 0, 7]\nheading = 180\nspeed = 3.5\nwhen_blocked = 'die'");
    let mut film = film(&format!("{runners}{doomed}{walls}"), 6.0, 60);
    assert!(film.end()[..25].iter().all(|state| root(state).xz().abs().max_element() < 3.85));
    assert_eq!((film.figures.tunnelled, film.figures.dead, film.end()[25].health), (0, 1, Some(0.0)));
    assert!(film.world.log().unwrap().iter().filter(|entry| entry.kind == EventKind::Blocked).count() > 3);
}

#[test]
fn two_groups_who_charge_head_on_dodge_or_collide_unless_they_are_exact() {
    let charge = |seed: u32, exact: bool| {
        let side = |z: f64, heading: f64| {
            let keys = format!(
                "count = 9\nspacing = 1\nposition = [0, 0, {z}]\nheading = {heading}\nexact = {exact}"
            );
            crowd("run", &format!("{keys}\nspeed = 3.5\nvary = {{ phase = 1, position = 0.1 }}"))
        };
        // One who is solid keeps the kernels the same.
        let bystander = one("idle", "position = [20, 0, 0]");
        film(&format!("seed = {seed}\n{}{}{bystander}", side(-4.0, 0.0), side(4.0, 180.0)), 3.0, 2)
    };
    let closest = |film: &Film| {
        let pairs = |frame: &Vec<RagdollState>| {
            (0..81)
                .map(|pair| root(&frame[pair / 9]).distance(root(&frame[9 + pair % 9])))
                .fold(f64::MAX, f64::min)
        };
        film.frames.iter().map(pairs).fold(f64::MAX, f64::min)
    };
    for seed in 1..=3 {
        let film = charge(seed, false);
        assert!(film.figures.overlap_mm.worst_p99 < 50.0 && closest(&film) > 0.25, "{:?}", film.figures);
    }
    let ghosts = charge(1, true);
    assert!(closest(&ghosts) < 0.15 && ghosts.figures.overlap_mm.worst > 150.0);
    assert!(ghosts.end()[..9].iter().all(|state| state.owner.z > 5.0));
}

#[test]
fn an_impulse_moves_one_as_momentum_demands_and_a_heavy_one_fells_it() {
    let mass = Rig::fit(&throng::character::Character::mannequin(), &FitOptions::default()).unwrap().mass();
    let blows = [(0.5, 1.0), (1.0, 1.0), (1.0, 2.0), (4.0, 1.0)];
    let struck = |(index, (speed, weight)): (usize, (f32, f32))| {
        one("idle", &format!("position = [0, 0, {}]\nweight_scale = {weight}", 5 * index))
            + &event(&format!(
                "at = 0.1\ncrowd = {index}\nimpulse = [{}, 0, 0]\nbone = 'chest'",
                speed * mass
            ))
    };
    let film = film(&blows.into_iter().enumerate().map(struck).collect::<String>(), 1.5, 1);
    for (index, (speed, weight)) in blows.into_iter().enumerate().take(3) {
        let gained = 60.0 * (film.frames[6][index].owner.x - film.frames[5][index].owner.x);
        assert_close(gained, f64::from(speed / weight), 0.1);
        assert!(stands(&film.end()[index]));
    }
    assert!(film.end()[3].modes[0] == Mode::Limp && root(&film.end()[3]).x > 2.0);
}

#[test]
fn a_car_throws_one_and_drives_on() {
    let car = prop(
        "position = [-5, 0.38, 0]\nvelocity = [12, 0, 0]\nmass = 1400\nfriction = 0\ncollider = [{ size = [4.2, 0.75, 1.8] }]",
    );
    let film = film(&(one("idle", "") + &car), 1.0, 60);
    assert!((10.0..11.9).contains(&film.end()[1].bodies[0].velocity.x));
    assert!(film.end()[0].modes[0] == Mode::Limp && root(&film.end()[0]).x > 3.0);
}

#[test]
fn a_walker_pushes_a_crate_and_is_stopped_by_one_that_it_cannot() {
    let walker = |x: f64, mass: f64| {
        one("walk", &format!("position = [{x}, 0, 0]\nspeed = 1.3"))
            + &prop(&format!("position = [{x}, 0.4, 1.5]\nmass = {mass}\ncollider = [{{ size = 0.8 }}]"))
    };
    let film = film(&(walker(0.0, 25.0) + &walker(5.0, 400.0)), 4.0, 240);
    let [pusher, stopped, light, heavy] = [0, 1, 2, 3].map(|index| root(&film.end()[index]).z);
    assert!(light > 2.5 && pusher < 0.8 * 1.3 * 4.0 && pusher < light - 0.5, "{pusher} {light}");
    assert!(heavy < 1.51 && (0.7..1.0).contains(&stopped), "{stopped} {heavy}");
    assert!(film.end()[..2].iter().all(stands) && film.figures.overlap_mm.worst < 40.0);
}

#[test]
fn one_rides_a_lift_and_a_platform_and_is_pushed_along_by_a_slow_wall() {
    let deck = |x: f64, to: &str| {
        one("idle", &format!("position = [{x}, 0.45, 0]"))
            + &prop(&format!(
                "collider = [{{ size = [3, 0.4, 3] }}]\nposition = [{x}, 0.25, 0]\npath = [{{ at = 0.5 }}, {{ at = 2.5, position = {to} }}]"
            ))
    };
    let pushed = one("idle", "position = [20, 0, 0]")
        + &prop(
            "collider = [{ size = [3, 2, 0.4] }]\nposition = [20, 1, -1]\npath = [{ at = 0 }, { at = 2.5, position = [0, 0, 2] }]",
        );
    let film = film(&[deck(0.0, "[0, 1.5, 0]"), deck(10.0, "[0, -0.04, 3]"), pushed].concat(), 3.0, 180);
    assert!(film.end()[..3].iter().all(stands));
    assert!(film.end()[0].owner.distance(DVec3::new(0.0, 1.95, 0.0)) < 0.03, "{}", film.end()[0].owner);
    assert!(film.end()[1].owner.distance(DVec3::new(10.0, 0.41, 3.0)) < 0.06, "{}", film.end()[1].owner);
    assert!(film.end()[2].owner.z > 1.35 && film.figures.overlap_mm.worst < 50.0, "{:?}", film.figures);
}

#[test]
fn one_who_runs_off_a_roof_falls_and_is_hurt_and_one_who_steps_off_a_ledge_goes_on() {
    let leap = |z: f64, height: f64| {
        format!("[[level]]\nshape = 'wall'\nsize = [4, {height}, 4]\nposition = [0, 0, {z}]\n")
            + &one(
                "run",
                &format!(
                    "position = [0, 0, {z}]\nheading = 90\non_level = true\nspeed = 3.5\nhealth = 1000\nimpact_damage = 1"
                ),
            )
    };
    let mut film =
        film(&[leap(0.0, 5.0), leap(10.0, 0.7), event("airborne = true\nwake = true")].concat(), 2.2, 1);
    let fastest = film.frames.iter().map(|frame| -frame[0].bodies[0].velocity.y).fold(0.0, f32::max);
    assert!((9.0..11.0).contains(&fastest) && film.end()[0].health < Some(950.0), "{fastest}");
    assert!(stands(&film.end()[1]) && film.end()[1].owner.y.abs() < 0.05 && film.end()[1].owner.x > 6.0);
    assert_eq!(
        film.world.log().unwrap().iter().filter(|entry| entry.kind == EventKind::Triggered(0)).count(),
        2
    );
}

#[test]
fn a_blast_deep_in_a_hill_is_felt_on_top_of_it() {
    let hill = "[[level]]\nshape = 'hills'\nsize = [20, 0.2, 20]\nposition = [0, 2, 0]\n";
    let blast = event("at = 0.1\nblast = { position = [1, 0.1, 0], radius = 6, speed = 8 }");
    assert_eq!(film(&(one("idle", "on_level = true") + hill + &blast), 0.5, 30).figures.falls, 1);
}

#[test]
fn a_wall_shelters_from_a_blast_and_the_ground_over_a_buried_one_does_not() {
    let people =
        crowd("idle", "health = 100\nplaces = [{ position = [0, 0, 2] }, { position = [0, 0, -4] }]");
    for (floor, height) in [("", 0.5), ("[[level]]\nsize = [20, 4, 20]\nposition = [0, -2, 0]\n", -1.0)] {
        let blast = event(&format!("at = 0.1\nblast = {{ position = [0, {height}, -2], damage = 300 }}"));
        let film = film(&format!("{people}{floor}{}{blast}", wall(20.0, [0.0, 0.0], 0.0)), 0.5, 30);
        assert!(stands(&film.end()[0]) && film.end()[0].health == Some(100.0));
        assert!(film.figures.dead == 1 && root(&film.end()[1]).z < -5.0);
    }
}
