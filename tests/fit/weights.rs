//! Skin that is weighted loosely, or that dangles.

use throng::character::{Character, Influence};
use throng::glam::Vec3;
use throng::rig::Rig;

use crate::fit::checks::{body, capsule, fit};
use crate::fit::figure::{Figure, fit_by_shape};

/// Gives each vertex of `bone`'s tube the three weights that `weights` gives for its place.
fn reweigh(character: &mut Character, bone: &str, weights: impl Fn(Vec3) -> [(&'static str, f32); 3]) {
    let (skeleton, mesh) = (&character.skeleton, &mut character.meshes[0]);
    let binding = |name: &str| {
        mesh.bindings.iter().position(|binding| binding.0 == skeleton.bone_index(name).unwrap()).unwrap()
            as u32
    };
    let vertex = |(&position, &old): (&Vec3, &Influence)| {
        if old.binding == binding(bone) {
            weights(position).map(|(name, weight)| Influence { binding: binding(name), weight })
        } else {
            [old.weight, 0.0, 0.0].map(|weight| Influence { weight, ..old })
        }
    };
    mesh.influences = mesh.positions.iter().zip(&mesh.influences).flat_map(vertex).collect();
}

fn assert_same_capsule(rig: &Rig, plain: &Rig, bone: &str, metres: f32) {
    let [(ends, radius), (plain_ends, plain_radius)] = [rig, plain].map(|rig| capsule(body(rig, bone)));
    assert!((radius - plain_radius).abs() < metres, "{bone}: radius {radius}, not {plain_radius}");
    let apart = |end: &Vec3| end.distance(plain_ends[0]).min(end.distance(plain_ends[1]));
    assert!(ends.iter().all(|end| apart(end) < 3.0 * metres), "{bone}: {ends:?}, not {plain_ends:?}");
}

#[test]
fn hair_down_to_the_hips_leaves_the_head_a_head() {
    let mut figure = Figure::person();
    let plain = figure.rig();
    figure.add("hair0", "head", [0.0, 1.75, -0.1], [0.0, 1.6, -0.14], 0.03);
    for (link, y) in [1.4, 1.2, 1.0, 0.8].into_iter().enumerate() {
        figure.grow(&format!("hair{}", link + 1), &format!("hair{link}"), [0.0, y, -0.25], 0.06);
    }
    for rig in [figure.rig(), fit_by_shape(&figure.character())] {
        assert_same_capsule(&rig, &plain, "head", 0.03);
    }
}

#[test]
fn a_long_cape_shapes_an_animals_chest_no_more_than_a_short_one() {
    let caped = |length: f32| {
        let mut figure = Figure::dog();
        figure.add("cape", "chest", [0.0, 0.75, 0.2], [0.0, 0.75 + 0.6 * length, 0.2 - 0.8 * length], 0.05);
        figure.rig()
    };
    assert_same_capsule(&caped(1.0), &caped(0.4), "chest", 0.01);
}

#[test]
fn a_foot_that_is_weighted_up_the_shin_stays_a_foot() {
    let mut figure = Figure::person();
    let plain = figure.rig();
    figure.pair("cuff", "foot", [0.1, 0.08, 0.0], [0.1, 0.3, 0.0], 0.052);
    assert_same_capsule(&figure.rig(), &plain, "foot_l", 0.015);
}

#[test]
fn an_arm_that_owns_only_a_strip_of_its_skin_is_as_thick_as_its_elbow() {
    let figure = Figure::person();
    let mut character = figure.character();
    reweigh(&mut character, "upperarm_l", |place| {
        let own = if place.x > 0.4 {
            0.55
        } else if place.y > 1.49 {
            0.9
        } else {
            0.0
        };
        [("upperarm_l", own), ("chest", 1.0 - own), ("head", 0.0)]
    });
    assert_same_capsule(&fit(&character, |_| {}).unwrap(), &figure.rig(), "upperarm_l", 0.01);
}

#[test]
fn skin_that_three_bodies_share_shapes_the_one_with_most_of_it() {
    let mut figure = Figure::dog();
    figure.grow("nose", "head", [0.0, 0.72, 0.75], 0.01);
    let mut character = figure.character();
    reweigh(&mut character, "head", |_| [("head", 0.36), ("neck", 0.32), ("chest", 0.32)]);
    assert_same_capsule(&fit(&character, |_| {}).unwrap(), &figure.rig(), "head", 0.02);
}
