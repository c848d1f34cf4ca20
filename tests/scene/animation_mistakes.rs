//! Mistakes in modes, rig tables and events, each refused with its line and key.

use crate::scene::harness::assert_refused;

/// Each case is a key on the line after `header`, and the message after the table's own path.
#[track_caller]
fn assert_refused_under(header: &str, path: &str, cases: &[(&str, &str)]) {
    let line = header.lines().count() + 1;
    for (keys, message) in cases {
        assert_refused(&[(&format!("{header}\n{keys}"), &format!("line {line}: `{path}.{message}"))]);
    }
}

#[test]
fn in_a_crowd() {
    assert_refused_under(
        "[[crowd]]\nname = 'a'\n[[crowd]]",
        "crowd[1]",
        &[
            ("name = 'a'", "name`: an earlier crowd has this name"),
            ("mode = 'dead'", "mode`: unknown choice `dead`; there are: limp, powered, controlled"),
            ("clip = ['run', 'fly']", "clip`: no clip named `fly`; there are: idle, walk, run, death"),
            ("clip = []", "clip`: is an empty list"),
            ("clips = 'none.glb'", "clips`: "),
            ("preset = 'x'", "preset`: no preset named `x`; there are: Default"),
            ("clip_speed = 2", "clip_speed`: would be ignored"),
            ("loop = false", "loop`: would be ignored"),
            ("vary.clip_speed = 0.1", "vary.clip_speed`: would be ignored"),
            ("spin = [0, 9, 0]\nmode = 'controlled'", "spin`: would be ignored"),
            ("weight_scale = 2\ntotal_mass = 2", "weight_scale`: cannot be used with `total_mass`"),
            ("stiffness_factor = -1", "stiffness_factor`: is -1, and must be finite and not negative"),
            ("waiting = true", "waiting`: no event with `spawn = true` selects this crowd"),
            ("blast = {}", "blast`: unknown key `blast` here; it belongs under [[event]]"),
        ],
    );
}

#[test]
fn in_a_rig() {
    assert_refused_under(
        "[[crowd]]\n[[crowd.joint]]",
        "crowd[0].joint[0]",
        &[
            (
                "bone = 'hed'",
                "bone`: no bone with a body named `hed` (did you mean `head`?); there are: hips, ",
            ),
            ("chain = 'tail'", "chain`: no bone with a body named `tail`"),
            ("parent = 'tail'", "parent`: no bone with a body named `tail`"),
            ("parent = 'head'\nbone = 'head'", "parent`: `head` cannot be joined to itself"),
            ("parent = 'shin_l'\nbone = 'thigh_l'", "parent`: `thigh_l` is the parent of `shin_l`"),
            (
                "parent = 'hips'\nbone = 'head'\npreset = 'a'",
                "parent`: no joint holds `head` to `hips`, and a preset",
            ),
            ("twist = [20, 10]", "twist`: its minimum, 20, is above its maximum, 10"),
            ("swing = 'loose'", "swing`: is \"loose\", and must be \"locked\", \"free\" or a number"),
            ("motor.stiffness = -1", "motor.stiffness`: is -1, and must be finite and not negative"),
            (
                "motor.speed = 1",
                "motor.speed`: unknown key `speed`; there are: stiffness, damping, max_force",
            ),
            ("break_force = true", "break_force`: is true, and must be a value, or false"),
            ("collide = true\nto = 'world'", "collide`: would be ignored"),
            ("point = [0, 0, 0]", "point`: would be ignored"),
            ("point = [0, 0, 0]\nto = 'world'", "point`: holds one body"),
            ("twist_centre = 1\ntwist = [0, 1]", "twist_centre`: would be ignored"),
            ("slerp_drive = {}\ntwist_drive = {}", "slerp_drive`: cannot be used with"),
        ],
    );
    assert_refused(&[
        ("[[crowd]]\n[[crowd.body]]\nbone = 'head'", "line 2: `crowd[0].body[0]`: sets nothing"),
        (
            "[[crowd]]\n[[crowd.joint]]\nbone = 'hips'\nfriction = 1",
            "line 2: `crowd[0].joint[0]`: picks no joint",
        ),
        (
            "[[crowd]]\n[[crowd.joint]]\nswing = 200",
            "line 3: `crowd[0].joint[0].swing`: goes more than 180 degrees",
        ),
    ]);
}

#[test]
fn in_an_event() {
    assert_refused_under(
        "[[crowd]]\nname = 'guards'\n[[event]]\nwake = true",
        "event[0]",
        &[
            ("crowd = 'gards'", "crowd`: no crowd named `gards` (did you mean `guards`?); there are: guards"),
            ("crowd = 1", "crowd`: there is no crowd 1"),
            ("index = 100", "index`: there is no ragdoll 100"),
            ("index = { min = 2, max = 1 }", "index`: its minimum, 2, is above"),
            ("region = { min = [1, 1, 1], max = [2, 0, 2] }", "region`: its minimum, [1, 1, 1], is above"),
            ("region.position = [0, 0, 0]", "region`: must be a ball"),
            ("clip = 'fly'", "clip`: no clip named `fly`; there are: idle"),
            ("mark.clip = 'fly'", "mark.clip`: no clip named `fly`"),
            ("mark = { clip = 'run', time = 99 }", "mark.time`: the time of a mark on `run` is 99"),
            ("preset = 'x'", "preset`: no preset named `x`"),
            ("break = 'tail'", "break`: no bone with a body named `tail`"),
            ("hold = 'tail'", "hold`: no bone with a body named `tail`"),
            ("chain = 'tail'\nmode = 'limp'", "chain`: no bone with a body named `tail`"),
            ("until = 1\nat = 2", "until`: must be later than `at`"),
            ("until = 1", "until`: would be ignored"),
            ("fade = 1", "fade`: would be ignored"),
            ("easy = true\nmode = 'limp'", "easy`: would be ignored"),
            ("from = 'bind'", "from`: would be ignored"),
            ("bone = 'head'", "bone`: would be ignored"),
            ("spawn = true", "spawn`: would be ignored"),
            ("impulse = [1, 0, 0]", "impulse`: needs a `point`, or one `bone`"),
            ("enter.radius = 1\nhit = 1", "enter`: an event has only one of"),
            ("wind = {}\nhit = 1", "wind`: blows only while a trigger holds"),
        ],
    );
    assert_refused(&[
        ("[[event]]\nat = 1", "line 1: `event[0]`: has nothing to do"),
        ("[[event]]\nlet_go = 'head'", "line 1: `event[0]`: `head` has no control joint"),
    ]);
}
