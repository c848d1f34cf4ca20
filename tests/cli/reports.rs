//! `--outcomes`, `--report`, sweeps and comparisons.

use crate::cli::harness::*;
use crate::kit::assert_has;
use crate::kit::post::write_post;

#[test]
fn names_stay_text_in_the_outcomes_and_the_report() {
    let folder = Folder::new();
    for (file, name) in [("a.gltf", "<script>"), ("b.gltf", "=1+1")] {
        write_post(&folder.path(file));
        let mut json: serde_json::Value = serde_json::from_slice(&folder.read(file)).unwrap();
        json["nodes"].as_array_mut().unwrap().iter_mut().for_each(|node| node["name"] = name.into());
        folder.write(file, json.to_string());
    }
    let scene = "seconds = 0.2\nexpect.present = 3\nregions.east.min = [2, -9, -9]
        [[crowd]]\ncharacter = 'a.gltf'\ncount = 1\nposition = [0, -0.2, 0]
        [[crowd]]\ncharacter = 'b.gltf'\ncount = 1\nposition = [5, -0.3, 0]";
    folder.write("<b>.toml", scene);
    let command = "run <b>.toml --outcomes o.csv --report r.html --json";
    let found = Outcome::of(&mut folder.command(command)).with_status(1).json();
    assert_eq!(found["outside"]["east"]["ragdolls"], 1);

    let mut reader = csv::Reader::from_path(folder.path("o.csv")).unwrap();
    let rows: Vec<std::collections::HashMap<String, String>> =
        reader.deserialize().map(Result::unwrap).collect();
    assert!(
        rows.len() == 2
            && rows[0]["overlap_bone"].starts_with("<script>")
            && rows[1]["overlap_bone"].starts_with("'=1+1")
    );
    let column = |name: &'static str| rows.iter().map(move |row| row[name].parse::<f64>().unwrap());
    assert!(
        (column("overlap_mm").fold(0.0, f64::max) - found["overlap_mm"]["worst"].as_f64().unwrap()).abs()
            < 1e-3
    );
    assert_eq!(column("x_m").map(f64::round).collect::<Vec<f64>>(), [0.0, 5.0]);
    assert_eq!(found["stuck"], column("stuck").sum::<f64>() as u64);

    let page = String::from_utf8(folder.read("r.html")).unwrap();
    assert!(
        !page.contains("<script")
            && !page.contains("<b>")
            && !page.contains("http:")
            && !page.contains("https:")
    );
    for part in [
        "Failed: 1 of 1",
        "alt=\"ragdoll 0, bone `&#60;script&#62;",
        "alt=\"ragdoll 1, bone `=1+1",
        "throng run &#39;&#60;b&#62;.toml&#39; --outcomes o.csv",
        "A random sample",
        found["hash"].as_str().unwrap(),
    ] {
        assert_has(&page, part);
    }
    assert_eq!(page.matches("<svg").count(), 7);
}

#[test]
fn a_sweep_runs_each_combination_and_compares_with_other_results() {
    let folder = Folder::new();
    let bench = "bench heap --steps 30";
    let swept =
        folder.json(&format!("{bench} --sweep count=2,4 --sweep solver.substeps=2,8 --report s.html"));
    let runs = swept["runs"].as_array().unwrap();
    let settings: Vec<[Option<u64>; 2]> =
        runs.iter().map(|run| [run["ragdolls"].as_u64(), run["substeps"].as_u64()]).collect();
    assert_eq!(settings, [[2, 2], [2, 8], [4, 2], [4, 8]].map(|pair| pair.map(Some)));
    let single = folder.json(&format!("{bench} --count 4"));
    assert_eq!(
        (&runs[3]["hash"], &runs[3]["variant"]),
        (&single["hash"], &"count=4,solver.substeps=8".into())
    );
    assert_has(
        str::from_utf8(&folder.read("s.html")).unwrap(),
        "<title>heap count=2,solver.substeps=8</title>",
    );

    let mut other = single.clone();
    (other["adapter"], other["ms_per_step"]) = ("<i>GPU".into(), 0.125.into());
    folder.write("swept.json", swept.to_string());
    folder.write("other.json", other.to_string());
    let table = folder.text("compare swept.json other.json --report c.html");
    let last: Vec<&str> = table.lines().nth(5).unwrap().split_whitespace().collect();
    assert_eq!((&last[..4], last.last()), (&["other", "4", "8", "0.125"][..], Some(&"<i>GPU")));
    assert!(!str::from_utf8(&folder.read("c.html")).unwrap().contains("<i>"));

    folder.write("wrong.json", "{}");
    folder.assert_refused("compare wrong.json", "wrong.json: is not what `run`, `bench` or `test` prints");
    for (flags, cause) in [
        ("--sweep world.friction=0,1", "only `solver` keys"),
        ("--sweep quality=fast,fine", "unknown choice `fine`"),
        ("--sweep count=2,0", "a swept count is 0"),
        ("--sweep count=2 --count 2", "another flag sets it too"),
        ("--sweep count=2,4 --image a.png", "only --report"),
    ] {
        folder.assert_refused(&format!("{bench} {flags}"), cause);
    }
}
