//! From physics back to their feet.

use throng::Snapshot;

use super::*;

#[test]
fn one_who_is_handed_back_to_a_clip_gets_up_with_no_jump() {
    let fall = |(index, push): (usize, &str)| {
        one("idle", &format!("position = [{}, 0, 0]", 6 * index))
            + &event(&format!("at = 0.2\ncrowd = {index}\nmode = 'limp'\npush = {push}"))
    };
    let falls: String =
        ["[2.5, 1, 0]", "[0, 1, 2.5]", "[0, 1, -2.5]"].into_iter().enumerate().map(fall).collect();
    let film = film(&(falls + &event("at = 4\nmode = 'controlled'\nclip = 'idle'\nfade = 0.5")), 7.0, 1);
    assert!(film.frames[239].iter().all(|state| state.modes[0] == Mode::Limp), "an event's limp stays down");
    for pair in film.frames[239..].windows(2) {
        let bodies = |frame: usize| pair[frame].iter().flat_map(|state| &state.bodies);
        assert!(
            bodies(0)
                .zip(bodies(1))
                .all(|(a, b)| a.position.distance(b.position) < 0.09 && b.position.y > -0.03)
        );
    }
    assert!(film.frames[290].iter().all(|state| root(state).y < 0.6) && film.end().iter().all(stands));
}

#[test]
fn those_whom_a_blast_only_wounds_get_up_and_go_on() {
    let people = |keys: &str| crowd("idle", &format!("count = 4\nspacing = 1.5\n{keys}"));
    let text = [
        people("position = [7, 0, 0]\nhealth = 100"),
        people("position = [-7, 0, 0]"),
        event("at = 0.3\nblast = { position = [0, 0, 0], radius = 10, speed = 6, damage = 20 }"),
        event("at = 0.5\ngoal = [7, 0, 30]"),
    ];
    let mut film = film(&text.concat(), 11.0, 60);
    assert!(film.frames[0].iter().all(|state| state.modes[0] == Mode::Limp));
    assert!(film.end()[..4].iter().all(|state| stands(state) && state.owner.z > 0.5));
    assert_eq!((film.figures.dead, film.figures.knocked_down), (0, 4), "with no health, a blast is the end");
    assert!(film.world.outcomes().unwrap().iter().all(|outcome| outcome.died_at.is_none()));
}

#[test]
fn nobody_gets_up_through_a_body() {
    let text = [
        one("idle", ""),
        "[[crowd]]\ncount = 3\nlayout = 'column'\nlayer_height = 0.3\nheading = 90\nposition = [0, 1.2, -0.75]\nspawn_at = 0.7\n".into(),
        event("crowd = 0\nknock_down = true"),
        event("at = 6\ncrowd = 1\nremove = true"),
    ];
    let film = film(&text.concat(), 10.0, 60);
    assert!(film.frames[5][0].modes[0] == Mode::Limp && stands(&film.end()[0]));
}

#[test]
fn one_who_arrives_on_top_of_the_fallen_steps_off_and_lets_it_up() {
    let text = [
        one("idle", ""),
        one("walk", "position = [-2, 0, -0.8]\nheading = 90\nspeed = 1.3"),
        event("crowd = 0\nknock_down = true\npush = [0, 0, -1.5]"),
        event("at = 0.5\ncrowd = 1\ngoal = [0, 0, -0.8]"),
    ];
    assert!(film(&text.concat(), 11.0, 660).end().iter().all(stands));
}

#[test]
fn a_living_crowd_goes_on_bit_for_bit_from_any_step() {
    let text = [
        crowd(
            "run",
            "count = 6\nspacing = 0.9\nposition = [0, 0, -3]\nspeed = 3\nroute = [[0, 0, 0], [1, 0, 4]]",
        ),
        crowd("idle", "count = 2\nposition = [0, 0, 5]\nchase = 0"),
        wall(3.0, [-2.0, 0.0], 0.0),
        "[[prop]]\nposition = [0.5, 0.3, 1]\nmass = 20\ncollider = [{ size = 0.6 }]\n".into(),
        event("index = 0\nknock_down = true"),
        event("index = 1\ngrip = 'hand_l'"),
    ];
    let [mut world, mut resumed] = [(); 2].map(|()| world_of(&text.concat()));
    while world.steps() < 300 {
        let snapshot = Snapshot::from_bytes(world.snapshot().unwrap().as_bytes().to_vec()).unwrap();
        assert_eq!(resumed.restore(&snapshot).unwrap(), [""; 0]);
        assert_eq!(resumed.snapshot().unwrap().as_bytes(), snapshot.as_bytes());
        let [first, second] = [&mut world, &mut resumed].map(|world| world.run(19.0 / 60.0).unwrap());
        assert_eq!(first, second, "from step {}", snapshot.steps());
    }
}
