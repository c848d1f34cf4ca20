//! `run --sweep` and `run --only`.

use std::collections::HashMap;

use serde_json::json;

use crate::cli::harness::*;
use crate::kit::assert_has;

/// Trials of which a seeded half are struck.
const TRIALS: &str = "seconds = 0.7
[[crowd]]\ncharacter = 'builtin:reference'\ncount = 9\nisolated = true\nvary.shove = [1, 4]\nvary.heading = 180
[[event]]\nat = 0.2\nfraction = 0.5\nvelocity = [0, 3, 0]
[[camera]]\nragdoll = 5
[expect]\npresent = 9";

fn rows(folder: &Folder, name: &str) -> Vec<HashMap<String, String>> {
    csv::Reader::from_path(folder.path(name)).unwrap().deserialize().map(Result::unwrap).collect()
}

#[test]
fn members_chosen_by_number_or_outcome_do_just_what_they_did_in_the_crowd() {
    let folder = Folder::new();
    folder.write("a.toml", TRIALS);
    folder.json("run a.toml --outcomes all.csv --bake all.glb --bake-ragdolls 2,5-6");
    let all = rows(&folder, "all.csv");
    let found = folder.json(
        "run a.toml --only 2,5-6 --outcomes some.csv --bake some.glb --report a.html --snapshot a.snap",
    );
    assert_eq!(
        (&found["only"], &found["ragdolls"], &found["present"]),
        (&json!([2, 5, 6]), &json!(3), &json!(3))
    );
    assert_eq!(rows(&folder, "some.csv"), [2, 5, 6].map(|number| all[number].clone()));
    assert!(folder.read("some.glb") == folder.read("all.glb"));
    assert_eq!(folder.json("run a.snap --seconds 0.8")["present"], 3);
    folder.assert_refused("run a.snap --only 2", "choose them from its scene");

    let cell = |number: usize, column: &str| all[number][column].parse::<f64>().unwrap();
    let mut expected: Vec<usize> = (0..9).filter(|&number| cell(number, "x_m") > 0.0).collect();
    assert!((3..9).contains(&expected.len()));
    expected.sort_by(|&a, &b| cell(b, "y_m").total_cmp(&cell(a, "y_m")));
    expected.truncate(2);
    expected.sort_unstable();
    assert_eq!(folder.json("run a.toml --only x_m>0 --only most:y_m:2")["only"], json!(expected));
    // The camera has nobody to follow.
    folder.json("run a.toml --only 1 --image a.png --size 64x48");
    folder.assert_refused("run a.toml --only lost", "chooses none of the 9");
    folder.assert_refused("run a.toml --only 9", "there is no ragdoll 9");
    folder.assert_refused("run a.toml --only 1 --set crowd.isolated=false", "isolated = true");
    assert_has(
        &Outcome::of(&mut folder.command("run a.toml --only stuk")).with_status(2).stderr,
        "did you mean `stuck`",
    );
}

#[test]
fn a_sweep_gives_each_run_and_any_figure_as_a_column() {
    let folder = Folder::new();
    folder.write("a.toml", TRIALS);
    let sweep = "run a.toml --sweep seed=1,2 --column end_height_m,hash";
    let (found, alone) =
        (folder.json(&format!("{sweep} --report a.html")), folder.json("run a.toml --seed 2"));
    let second = &found["runs"][1];
    assert_eq!((&second["variant"], &second["hash"]), (&json!("seed=2"), &alone["hash"]));
    assert_ne!(found["runs"][0]["hash"], alone["hash"]);
    folder.write("a.json", found.to_string());
    let page = String::from_utf8(folder.read("a.html")).unwrap();
    for table in [folder.text(sweep), folder.text("compare a.json --column hash --column end_height_m"), page]
    {
        ["end_height_m", alone["hash"].as_str().unwrap()].iter().for_each(|part| assert_has(&table, part));
    }
    assert_has(
        &Outcome::of(&mut folder.command("run a.toml --sweep count=9,3")).with_status(1).stdout,
        "FAILED  count=3",
    );
    folder.assert_refused("run a.toml --seconds 900000 --sweep seed=1,2 --column ded", "did you mean `dead`");
    folder.assert_refused("run a.toml --seed 3 --sweep seed=1,2", "another flag sets it");
    folder.assert_refused("run a.toml --sweep seed=1,2 --bake a.glb", "only --report");
}
