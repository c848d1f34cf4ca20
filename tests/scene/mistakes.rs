//! Each mistake in a file is refused with the file, the line, the key and the cause.

use throng::scene::Scene;

use crate::scene::harness::*;

#[test]
fn wrong_names() {
    assert_refused(&[
        ("\nsecnds = 1", "line 2: `secnds`: unknown key `secnds` (did you mean `seconds`?)"),
        (
            "[[crowd]]\n[[crowd]]\ncuont = 1",
            "line 3: `crowd[1].cuont`: unknown key `cuont` (did you mean `count`?)",
        ),
        (
            "[[crowd]]\nlayout = 'Grid'",
            "line 2: `crowd[0].layout`: unknown choice `Grid` (did you mean `grid`?)",
        ),
        ("[[crowd]]\nclip = 'wlk'", "line 2: `crowd[0].clip`: no clip named `wlk` (did you mean `walk`?)"),
        ("[[crowd]]\ncharacter = 'builtin:x'", "line 2: `crowd[0].character`: no built-in character named"),
    ]);
}

#[test]
fn keys_in_the_wrong_table() {
    assert_refused(&[
        ("friction = 1", "line 1: `friction`: unknown key `friction` here; it belongs under [world]"),
        ("[[crowd]]\nseed = 1", "line 2: `crowd[0].seed`: unknown key `seed` here; it belongs at the top"),
        (
            "[[crowd]]\nshove = 1",
            "line 2: `crowd[0].shove`: unknown key `shove` here; it belongs under [crowd.vary]",
        ),
    ]);
}

#[test]
fn wrong_values() {
    assert_refused(&[
        ("seconds = nan", "line 1: `seconds`: is NaN, and must be finite"),
        ("[world]\nground = 'yes'", "line 2: `world.ground`: found the text \"yes\", expected true or false"),
        ("[solver]\nsubsteps = 0", "line 2: `solver.substeps`: substeps is 0, and must be from 1"),
        ("[crowd]", "line 1: `crowd`: found a single table, expected a list (write its name in [[double"),
        (
            "[[crowd]]\ncount = 2.5",
            "line 2: `crowd[0].count`: found the number `2.5`, expected a whole number",
        ),
        ("[[crowd]]\nspin = [1, 2, 3, 4]", "line 2: `crowd[0].spin`: has 4 items, and must have 3"),
        ("[[crowd]]\nscale = [1, 2, 1]", "line 2: `crowd[0].scale`: is non-uniform"),
        ("[[crowd]]\nvary.shove = [2, 1]", "line 2: `crowd[0].vary.shove`: its minimum, 2, is above"),
        ("[[crowd]]\nlayout = 'column'\nlayers = 0", "line 3: `crowd[0].layers`: is 0"),
        (
            "version = 2\nnovelty = 1",
            "line 1: `version`: is 2, and this throng reads scenes of version 1; a newer",
        ),
    ]);
}

#[test]
fn a_list_is_not_read_as_a_table() {
    assert_refused(&[
        ("world = [[0, 1, 0]]", "line 1: `world`: found a list, expected a table"),
        ("solver = ['high']", "line 1: `solver`: found a list, expected a table"),
        ("crowd = [[]]", "line 1: `crowd[0]`: found a list, expected a table"),
        ("[[crowd]]\nvary = [1, 2]", "line 2: `crowd[0].vary`: found a list, expected a table"),
        ("[[crowd]]\nplaces = [[1, 2, 3]]", "line 2: `crowd[0].places[0]`: found a list, expected a table"),
    ]);
}

#[test]
fn keys_that_would_be_ignored() {
    assert_refused(&[
        ("[[crowd]]\narea = [1, 1]", "line 2: `crowd[0].area`: would be ignored"),
        ("[[crowd]]\nlayers = 2", "line 2: `crowd[0].layers`: would be ignored"),
        ("[[crowd]]\nlayer_height = 2", "line 2: `crowd[0].layer_height`: would be ignored"),
        ("[[crowd]]\nlayout = 'grid'\nplaces = [{}]", "line 3: `crowd[0].places`: would be ignored"),
        ("[[crowd]]\nplaces = [{}]\nspacing = 1", "line 3: `crowd[0].spacing`: would be ignored"),
        ("[[crowd]]\nclip_time = 1", "line 2: `crowd[0].clip_time`: would be ignored"),
        ("[[crowd]]\n[crowd.vary]\nphase = 1", "line 3: `crowd[0].vary.phase`: would be ignored"),
        ("[[crowd]]\nunit_scale = 2", "line 2: `crowd[0].unit_scale`: a built-in character is in metres"),
    ]);
}

#[test]
fn crowds_with_no_room() {
    assert_refused(&[
        ("[[crowd]]\nlayout = 'explicit'", "line 2: `crowd[0].layout`: needs `places`"),
        ("[[crowd]]\nplaces = [{}]\ncount = 2", "line 1: `crowd[0]`: its count is 2, and it has only 1"),
        ("[[crowd]]\nlayout = 'random'\narea = [0, 0]", "line 1: `crowd[0]`: only 1 of 100 fit its `area`"),
        ("[[crowd]]\ncount = 1000000000", "1000000000 ragdolls do not fit"),
    ]);
}

#[test]
fn wrong_expectations() {
    assert_refused(&[
        (
            "[expect]\nfinit = true",
            "line 2: `expect.finit`: no figure named `finit` (did you mean `finite`?)",
        ),
        (
            "[expect]\ngap_mm = { max = 1 }",
            "line 2: `expect.gap_mm`: is a group of figures; name one of: gap_mm.",
        ),
        ("[expect]\nlost = { mx = 1 }", "line 2: `expect.lost`: unknown key `mx`"),
        ("[expect]\nlost = { min = 2, max = 1 }", "line 2: `expect.lost`: its minimum is above"),
        ("[expect]\n'gap_mm.worst' = 1", "line 2: `expect.gap_mm.worst`: must be bounds"),
        ("[expect]\nfinite = 1", "line 2: `expect.finite`: must be true or false"),
    ]);
}

#[test]
fn broken_syntax_is_quoted_with_advice() {
    for (text, end) in [
        ("seed = 1\nseed = 2", "in `seed = 2`"),
        ("\ncharacter = \"C:\\Users\\a.glb\"", "write a path with / or in 'single quotes'"),
        ("\nseed =\u{a0}1", "retype its spaces"),
        ("\nseed = 1\rseconds = 1", "LF or CRLF line ends"),
        ("\nclip = “walk”", "use straight quotes"),
    ] {
        let message = Scene::parse(text).unwrap_err().to_string();
        assert!(message.starts_with("line 2: ") && message.ends_with(end), "{message}");
    }
}

#[test]
fn a_scene_with_nobody_in_it_warns() {
    assert_eq!(report("seconds = 0.1\n[[crowd]]\ncount = 0").warnings, ["the scene has no ragdolls"]);
}

#[test]
fn an_empty_file_warns() {
    let file = tempfile::Builder::new().suffix(".toml").tempfile().unwrap();
    let warnings = Scene::open(file.path()).unwrap().cast().unwrap().warnings();
    assert_eq!(warnings, [format!("{}: is empty, so every key has its default", file.path().display())]);
}
