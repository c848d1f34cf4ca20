//! What is said about a rig file that was edited wrongly.

use throng::rig::{RigFile, RigTexts};

use crate::formats::pair::sample_texts;
use crate::kit::assert_says;

fn edited(old: &str, new: &str) -> throng::Result<RigFile> {
    let RigTexts { rdl, rlx } = sample_texts();
    assert!(rdl.contains(old) || rlx.contains(old), "{old}");
    RigFile::from_texts(&RigTexts { rdl: rdl.replacen(old, new, 1), rlx: rlx.replacen(old, new, 1) }, "a.rdl")
}

#[test]
fn a_mistake_gets_its_file_its_line_and_its_cure() {
    let cases: [(&str, &str, &[&str]); 14] = [
        ("mass=\"2.5\"", "mas=\"2.5\"", &["a.rlx: line 17", "did you mean `mass`"]),
        ("mass=\"2.5\"", "mass=\"2,5\"", &["line 17", "mass", "decimal comma"]),
        ("mass=\"2.5\"", "mass=\"NaN\"", &["line 17", "not a finite number"]),
        ("mass=\"2.5\"", "mass=\"-1\"", &["a.rlx", "épaule gauche", "mass is -1"]),
        ("<sphere", "<sphear", &["line 10", "did you mean `sphere`"]),
        ("radius=\"0.3\"", "radius=\"0\"", &["line 10", "radius is 0"]),
        ("other=\"hand", "other=\"hnad", &["<exclude>", "did you mean `hand & glove`"]),
        ("\"debris\"", "\"debri\"", &["a.rdl: line 7", "did you mean `debris`"]),
        ("swing=\"80 60\"", "swing=\"80\"", &["swing", "needs 2 values"]),
        ("<sphere", "oops <sphere", &["a.rlx: line 10", "text outside any tag"]),
        ("</physics>", "", &["a.rlx", "cut short"]),
        ("</colliders>", "</collider>", &["a.rlx: line 8", "not well-formed"]),
        ("<physics version=\"1\"", "<physics version=\"2\"", &["version 2", "update throng"]),
        ("<physics", "<!DOCTYPE a [<!ENTITY b \"c\">]><physics", &["line 2", "entities"]),
    ];
    for (old, new, parts) in cases {
        assert_says(edited(old, new).expect_err(new), parts);
    }
}

#[test]
fn shorthand_for_writing_by_hand_is_understood() {
    let turned = edited("rotation=\"0 0 0.70710677 0.70710677\"", "angles=\"0 0 90\"").unwrap().rig;
    let rotation = turned.bodies[0].colliders[1].pose.rotation;
    assert!((rotation * throng::glam::Vec3::X).abs_diff_eq(throng::glam::Vec3::Y, 1e-6));
    let weighed = edited(" mass=\"2.5\"", "").unwrap().rig;
    assert!((weighed.bodies[1].mass - 1.4745).abs() < 1e-3);
    for triangles in ["", "triangles=\"0 1 2 0 1 3 1 2 3 0 3 2\"", "triangles=\"0 9 1\""] {
        let rig = edited("triangles=\"0 2 1 0 1 3 1 2 3 0 3 2\"", triangles).unwrap().rig;
        assert!((rig.bodies[2].colliders[0].shape.volume() - 1e-3 / 6.0).abs() < 1e-9);
    }
}

#[test]
fn a_file_cut_anywhere_or_nested_without_end_is_refused() {
    let RigTexts { rdl, rlx } = sample_texts();
    for (end, _) in rlx.trim_end().char_indices().step_by(7) {
        let texts = RigTexts { rdl: rdl.clone(), rlx: rlx[..end].to_owned() };
        assert_says(RigFile::from_texts(&texts, "a.rdl").unwrap_err(), &["a.rlx"]);
    }
    assert_says(edited("<sphere", &"<a>".repeat(100_000)).unwrap_err(), &["nested more than"]);
}
