//! Where they go, and how fast.

use throng::EventKind;

use super::*;
use crate::kit::assert_close;
use crate::scene::harness::heading;

#[test]
fn a_runner_turns_to_its_new_way_at_a_human_rate() {
    let film = film(&(one("run", "speed = 3.5") + &event("at = 0.5\nvelocity = [3.5, 0, 0]")), 2.5, 1);
    let owners: Vec<DVec3> = film.frames.iter().map(|frame| frame[0].owner.with_y(0.0)).collect();
    let hardest = owners.windows(3).map(|three| (three[0] + three[2] - 2.0 * three[1]).length() * 3600.0);
    assert!(hardest.fold(0.0, f64::max) < 6.5);
    assert_close(heading(&film.end()[0].bodies[0]), 90.0, 0.12);
    assert!((owners[149] - owners[148]).distance(DVec3::X * 3.5 / 60.0) < 0.003);
}

#[test]
fn a_group_gathers_at_its_goal_and_stands() {
    let walkers = crowd("idle", "count = 16\nspacing = 1\ngoal = [3, 0, -5]");
    let mut film = film(&(walkers + &event("arrive = true\nwake = true")), 13.0, 30);
    let triggered =
        film.world.log().unwrap().into_iter().filter(|entry| matches!(entry.kind, EventKind::Triggered(_)));
    assert_eq!((film.figures.arrived, triggered.count()), (16, 16));
    for (index, state) in film.end().iter().enumerate() {
        assert!(
            level_distance(state.owner, DVec3::new(3.0, 0.0, -5.0)) < 3.0 && stands(state),
            "{}",
            state.owner
        );
        assert!(state.owner.distance(film.frames[24][index].owner) < 0.05);
    }
}

#[test]
fn one_goes_round_a_wall_and_a_crate_and_passes_each_point_of_a_route() {
    let points = [[20.0, 3.0], [24.0, 3.0], [24.0, -1.0]];
    let route: Vec<String> = points.iter().map(|[x, z]| format!("[{x}, 0, {z}]")).collect();
    let text = [
        one("walk", "goal = [0, 0, 6]"),
        one("walk", "position = [10, 0, 0]\ngoal = [10, 0, 6]"),
        one("walk", &format!("position = [20, 0, 0]\nspawn_at = 0.3\nroute = [{}]", route.join(", "))),
        wall(2.0, [0.1, 3.0], 0.0),
        "[[prop]]\nposition = [10, 0.4, 3]\nmass = 400\ncollider = [{ size = [2, 0.8, 0.8] }]\n".into(),
    ];
    let film = film(&text.concat(), 10.0, 20);
    assert_eq!(film.figures.arrived, 3);
    for [x, z] in points {
        assert!(film.path(2).iter().any(|&place| level_distance(place, DVec3::new(x, 0.0, z)) < 1.5));
    }
    assert!(film.figures.overlap_mm.worst < 20.0);
}

#[test]
fn they_flee_from_a_point_and_run_at_another_crowd() {
    let text = [
        crowd("idle", "count = 4\nspacing = 2"),
        crowd("idle", "count = 4\nspacing = 2\nposition = [30, 0, 0]\nchase = 'prey'"),
        one("idle", "name = 'prey'\nposition = [37, 0, 3]\nreactions = false"),
        event("at = 0.5\ncrowd = 0\nflee = [0, 0, 0]"),
    ];
    let film = film(&text.concat(), 4.0, 30);
    assert!(film.end()[..4].iter().all(|state| state.owner.length() > 9.0));
    assert!(film.end()[4..8].iter().all(|state| level_distance(root(state), root(&film.end()[8])) < 3.0));
}

/// In a corridor, away from the front of the crowd.
#[test]
fn walkers_slow_with_density_as_weidmann_found() {
    for (density, expected) in [(1.0, 1.06), (2.0, 0.61), (3.0, 0.33)] {
        let spacing = f64::powf(density, -0.5);
        let walls = [-1.0, 1.0].map(|side| wall(40.0, [side * (4.5 * spacing + 0.15), 0.0], 90.0)).concat();
        let keys =
            format!("count = 81\nspacing = {spacing}\nspeed = 1.34\nvary = {{ position = 0.02, phase = 1 }}");
        let film = film(&(crowd("walk", &keys) + &walls), 2.5, 30);
        let speed = |index: usize| film.frames[4][index].owner.z - film.frames[2][index].owner.z;
        let found = median((18..45).map(speed).collect());
        assert_close(found, expected, 0.25);
        assert_close(film.figures.peak_density.unwrap(), density, 0.25);
    }
}

#[test]
fn a_door_lets_all_through_at_the_rate_that_trials_find() {
    for (width, clip, speed, seconds) in
        [(1.0, "walk", 1.34, 32.0), (2.5, "walk", 1.34, 16.0), (1.4, "run", 3.5, 20.0)]
    {
        let walls = [-1.0, 1.0].map(|side| wall(10.0, [side * (5.0 + 0.5 * width), 0.0], 0.0)).concat();
        let keys = format!(
            "count = 36\nspacing = 0.85\nposition = [0, 0, -3.5]\nspeed = {speed}\nvary = {{ position = 0.12, phase = 1 }}"
        );
        let film = film(&(crowd(clip, &(keys + "\nroute = [[0, 0, 0], [0, 0, 60]]")) + &walls), seconds, 12);
        let through = |count: usize| {
            let frame = film
                .frames
                .iter()
                .position(|frame| frame.iter().filter(|state| root(state).z > 0.15).count() >= count);
            0.2 * frame.unwrap_or_else(|| panic!("{count} never get through {width} m")) as f64
        };
        let flow = 29.0 / (through(33) - through(4)) / width;
        assert!((1.1..2.1).contains(&flow) && through(36) > 0.0, "{width} m: {flow}");
        assert!(film.figures.overlap_mm.worst_p99 < 50.0 && film.figures.tunnelled == 0);
    }
}

#[test]
fn the_crush_force_grows_with_the_queue_behind() {
    let peak = |count: usize| {
        let places: Vec<String> =
            (0..count).map(|place| format!("{{ position = [0, 0, {}] }}", -0.52 * place as f64)).collect();
        let walls =
            [wall(4.0, [0.0, 0.6], 0.0), wall(20.0, [-0.36, 0.0], 90.0), wall(20.0, [0.36, 0.0], 90.0)]
                .concat();
        let queue =
            crowd("idle", &format!("places = [{}]\ngoal = [0, 0, 20]\nspeed = 3.5", places.join(", ")));
        let mut world = world_of(&[queue, walls, event("crush = 150\nwake = true")].concat());
        let force = world.run(4.0).unwrap().peak_crush_n.unwrap();
        (force, world.log().unwrap().iter().any(|entry| matches!(entry.kind, EventKind::Triggered(_))))
    };
    let [alone, short, long] = [1, 3, 10].map(peak);
    assert!(
        alone.0 < 20.0 && !alone.1 && long.0 > 2.0 * short.0 && long.0 < 2000.0 && long.1,
        "{alone:?} {short:?} {long:?}"
    );
}
