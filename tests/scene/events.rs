//! `[[event]]`: each key against the event that the API would be given, and whom it befalls in a running world.

use throng::glam::{DVec3, Vec3};
use throng::rig::SpringKind;
use throng::scene::Scene;
use throng::{Action, Bodies, Event, Mode, ModeChange, Play, Region, StartPose, Trigger};

use crate::scene::harness::*;

const POINT: DVec3 = DVec3::new(1.0, 2.0, 3.0);
const VECTOR: Vec3 = Vec3::new(4.0, 5.0, 6.0);

/// The one event that a scene with these keys gives its world.
#[track_caller]
fn event_of(keys: &str) -> Event {
    let crowd = mannequin("joint = [{ bone = 'head', to = 'world' }, { preset = 'loose', friction = 0 }]");
    match builder_of(&format!("{crowd}[[event]]\n{keys}")).events() {
        [event] => event.clone(),
        events => panic!("{keys} gives {events:?}"),
    }
}

#[track_caller]
fn assert_does(keys: &str, actions: &[Action]) {
    assert_eq!(event_of(keys).actions, actions, "{keys}");
}

fn head() -> String {
    "head".into()
}

#[test]
fn every_action_is_given() {
    let chain = Bodies::Chains(vec!["spine".into()]);
    for (keys, action) in [
        ("wake = true", Action::Wake),
        ("remove = true", Action::Remove),
        ("preset = 'loose'", Action::Preset("loose".into())),
        ("springs = 'force'", Action::Springs(Some(SpringKind::Force))),
        ("springs = 'acceleration'", Action::Springs(Some(SpringKind::Acceleration))),
        ("springs = 'own'", Action::Springs(None)),
        ("gravity_factor = -2", Action::GravityFactor(-2.0)),
        ("stiffness_factor = 3", Action::StiffnessFactor(3.0)),
        ("rigidity = 0.5", Action::Rigidity(0.5)),
        ("self_collision = false", Action::SelfCollision(false)),
        ("clip = false", Action::Play(Play::default())),
        ("velocity = [4, 5, 6]", Action::Travel(VECTOR)),
        ("speed = 2", Action::TravelFacing(Vec3::Z * 2.0)),
        ("mode = 'controlled'", Mode::Controlled.into()),
        ("strength = 2", Action::Strength { to: 2.0, over: 0.0, back: None }),
        (
            "strength = { to = 1, over = 2, back = 3 }",
            Action::Strength { to: 1.0, over: 2.0, back: Some(3.0) },
        ),
        ("hold = 'head'", Action::Hold(head(), None)),
        ("hold = { bone = 'head', point = [1, 2, 3] }", Action::Hold(head(), Some(POINT))),
        ("let_go = 'head'", Action::LetGo(head())),
        ("break = 'head'", Action::Break(head())),
        ("push = [4, 5, 6]\nchain = 'spine'", Action::Push(VECTOR, chain)),
        ("set_velocity = [4, 5, 6]\nbone = 'head'", Action::SetVelocity(VECTOR, Bodies::Only(vec![head()]))),
        ("impulse = [4, 5, 6]\npoint = [1, 2, 3]", Action::Impulse(VECTOR, POINT)),
        ("impulse = [4, 5, 6]\nbone = 'head'", Action::ImpulseOn(VECTOR, head())),
        ("wind = { velocity = [4, 5, 6], drag = 2 }", Action::Wind { velocity: VECTOR, drag: 2.0 }),
    ] {
        assert_does(keys, &[action]);
    }
}

#[test]
fn a_clip_starts_before_the_mode_changes_and_the_blast_comes_last() {
    let mut play = Play::clip("death");
    (play.time, play.speed, play.looping, play.fade) = (0.5, 2.0, false, 0.25);
    let mut change = ModeChange::from(Mode::Powered);
    (change.easy, change.from, change.velocity_scale) = (true, StartPose::Next, 3.0);
    change.bodies = Bodies::Only(vec![head()]);
    assert_does(
        "blast = { position = [1, 2, 3], radius = 4, speed = 5 }\nmode = 'powered'\neasy = true\nfrom = 'next'
         velocity_scale = 3\nbone = 'head'\nclip = 'death'\nclip_time = 0.5\nclip_speed = 2\nloop = false\nfade = 0.25",
        &[Action::Play(play), Action::Mode(change), Action::Blast { position: POINT, radius: 4.0, speed: 5.0 }],
    );
    let mut play = Play::clip("run");
    play.keep_phase = true;
    assert_does("clip = 'run'\nkeep_phase = true", &[Action::Play(play)]);
}

#[test]
fn every_time_and_trigger_is_given() {
    let assert_timed = |keys: &str, edit: &dyn Fn(&mut Event)| {
        let (found, mut expected) = (event_of(keys), Event::default());
        edit(&mut expected);
        (expected.selection, expected.actions) = (found.selection.clone(), found.actions.clone());
        assert_eq!(found, expected, "{keys}");
    };
    assert_timed(
        "wake = true\nat = 1\nuntil = 2\nstagger = 3\nwave = { position = [1, 2, 3], speed = 4 }",
        &|event| {
            (event.at, event.until, event.stagger, event.wave) = (1.0, Some(2.0), 3.0, Some((POINT, 4.0)));
        },
    );
    assert_timed("blast.position = [1, 2, 3]\nwave.speed = 4", &|event| event.wave = Some((POINT, 4.0)));
    assert_timed("wake = true\nhit = 5\nrepeat = true", &|event| {
        (event.trigger, event.repeats) = (Trigger::Hit(5.0), true)
    });
    assert_timed("wake = true\nenter = { position = [1, 2, 3], radius = 4 }", &|event| {
        event.trigger = Trigger::Enter(Region::Ball(POINT, 4.0));
    });
    let mannequin = throng::character::Character::mannequin();
    let duration = mannequin.clips[mannequin.clip_index("walk").unwrap()].duration();
    for (key, time) in [("time", 0.5), ("phase", 0.5 * duration)] {
        assert_timed(&format!("wake = true\nmark = {{ clip = 'walk', {key} = 0.5 }}"), &|event| {
            (event.trigger, event.repeats) = (Trigger::Mark { clip: "walk".into(), time }, true);
        });
    }
}

/// Two rows along X, 3 m apart: `a` is ragdolls 0 to 3 at x = 0 to 9, and `b` is 4 to 7 at x = 12 to 21.
fn two_rows() -> String {
    let places =
        "places = [{}, { position = [3, 0, 0] }, { position = [6, 0, 0] }, { position = [9, 0, 0] }]";
    let rows = [("a", 0), ("b", 12)]
        .map(|(name, x)| reference(&format!("name = '{name}'\nposition = [{x}, 0, 0]\n{places}")));
    rows.concat()
}

fn absent(text: &str) -> Vec<usize> {
    let found = end(text);
    (0..found.len()).filter(|&index| found[index].bodies.is_empty()).collect()
}

#[test]
fn events_select_by_crowd_index_and_region() {
    for (keys, wanted) in [
        ("", &[0, 1, 2, 3, 4, 5, 6, 7][..]),
        ("crowd = 'b'", &[4, 5, 6, 7]),
        ("crowd = 0", &[0, 1, 2, 3]),
        ("index = 5", &[5]),
        ("index = [0, { min = 3, max = 4 }, { min = 7 }]", &[0, 3, 4, 7]),
        ("crowd = 'b'\nindex = [1, 3]", &[5, 7]),
        ("crowd = ['a', 'b']\nindex = { max = 1 }", &[0, 1]),
        ("region = { position = [6, 1, 0], radius = 4 }", &[1, 2, 3]),
        ("region = { min = [5, 0, -1], max = [16, 2, 1] }\ncrowd = 'b'", &[4, 5]),
        ("blast = { position = [6, 1, 0], radius = 4 }", &[1, 2, 3]),
        ("blast = { position = [6, 1, 0], radius = 4 }\nregion.min = [17, 0, -1]", &[6, 7]),
        ("at = 0.2", &[]),
    ] {
        assert_eq!(
            absent(&format!("seconds = 0.1\n{}[[event]]\nremove = true\n{keys}", two_rows())),
            wanted,
            "{keys}"
        );
    }
}

#[test]
fn a_fraction_is_drawn_from_the_seed_and_the_events_number() {
    let drawn = |seed: u32, before: &str| {
        let crowd = reference("count = 200");
        absent(&format!(
            "seconds = 0.05\nseed = {seed}\n{crowd}{before}[[event]]\nremove = true\nfraction = 0.25"
        ))
    };
    let first = drawn(1, "");
    assert!((30..=70).contains(&first.len()), "{}", first.len());
    assert_eq!(first, drawn(1, ""));
    assert_ne!(first, drawn(2, ""));
    assert_ne!(first, drawn(1, "[[event]]\nat = 9\nremove = true\n"));
}

#[test]
fn late_crowds_come_at_their_time_or_on_an_event() {
    let crowds = reference("count = 1\nspawn_at = 0.1")
        + &reference("count = 2\nwaiting = true\nposition = [9, 0, 0]");
    let events = "[[event]]\nat = 0.2\nindex = 2\nspawn = true";
    for (seconds, wanted) in [(0.05, &[0, 1, 2][..]), (0.15, &[1, 2]), (0.25, &[1])] {
        assert_eq!(absent(&format!("seconds = {seconds}\n{crowds}{events}")), wanted);
    }
}

#[test]
fn wind_blows_from_at_to_until_while_other_actions_happen_once() {
    let event = "at = 0.25\nuntil = 0.75\nwind = { velocity = [10, 0, 0], drag = 2 }\npush = [0, 0, 1]";
    let crowd = reference("count = 1\nposition = [0, 5, 0]\nbody = [{ linear_damping = 0 }]");
    let found = end(&format!("seconds = 1\nworld.gravity = [0, 0, 0]\n{crowd}[[event]]\n{event}"));
    // Half a second at a drag of 2 leaves 1/e of any difference from the air's velocity.
    let left = (-1.0_f32).exp();
    let velocity = found[0].bodies[0].velocity;
    assert!(velocity.distance(Vec3::new(10.0 * (1.0 - left), 0.0, left)) < 0.02, "{velocity}");
}

#[test]
fn the_log_names_times_bones_and_the_scenes_own_event_numbers() {
    let crowds = reference("count = 1\nspawn_at = 0") + &mannequin("name = 'm'\nposition = [5, 0, 0]");
    let events = "[[event]]\nat = 0.05\ncrowd = 'm'\nbreak = 'shin_l'\n[[event]]\nat = 0.1\nenter.radius = 2\nwake = true";
    let log = run(&Scene::parse(&format!("seconds = 0.2\n{crowds}{events}")).unwrap()).unwrap().log;
    let wanted = serde_json::json!({"shot": 0, "died": 0, "triggered": 1, "joint_broke": 1, "control_broke": 0,
        "blocked": 0, "knocked_down": 0, "got_up": 0, "events": {"1": 1}, "entries": [
        {"time": 0.05, "ragdoll": 1, "what": "joint_broke", "bone": "shin_l"},
        {"time": 0.1, "ragdoll": 0, "what": "triggered", "event": 1},
    ]});
    assert_eq!(serde_json::json!(log), wanted);
}

#[test]
fn the_log_lists_a_thousand_and_counts_all() {
    let event = "[[event]]\nbreak = ['head', 'shin_l', 'shin_r', 'hand_l', 'hand_r']";
    let log = report(&format!("seconds = 0.02\n[[crowd]]\ncount = 210\n{event}")).log;
    assert_eq!((log.joint_broke, log.entries.len()), (1050, 1000));
}
