//! What a fitted rig weighs.

use throng::character::Character;
use throng::rig::{FitOptions, Rig};

use crate::fit::checks::{body, fit};
use crate::fit::corpus::{HUMANOIDS, load};
use crate::fit::figure::Figure;
use crate::kit::{assert_close, assert_input_error};

fn mass_at_human_height(character: &Character) -> f32 {
    let rig = fit(character, |_| {}).unwrap();
    let [low, high] = rig.bounds();
    let score = rig.fit_score(character, &FitOptions::default()).unwrap();
    rig.mass() * (1.8 / score.map_or(high.y - low.y, |score| score.height)).powi(3)
}

#[test]
fn a_humanoid_weighs_what_a_person_does_whatever_its_armour() {
    let built = |girth: f32| {
        let mut figure = Figure::person();
        figure.0.iter_mut().for_each(|stick| stick.radius *= girth);
        figure.character()
    };
    let masses = [0.5, 1.0, 2.0].map(|girth| mass_at_human_height(&built(girth)));
    assert!(
        55.0 < masses[0] && masses[0] < masses[1] && masses[1] < masses[2] && masses[2] < 100.0,
        "{masses:?}"
    );

    let [usual, dense, denser] = [None, Some(900.0), Some(1800.0)]
        .map(|density| fit(&built(2.0), |options| options.density = density).unwrap());
    assert!(dense.mass() > 200.0);
    assert_close(denser.mass(), 2.0 * dense.mass(), 1e-4);
    let share = |rig: &Rig| body(rig, "chest").mass / rig.mass();
    assert_close(share(&usual), share(&dense), 1e-4);
    let both = fit(&built(1.0), |options| (options.density, options.total_mass) = (Some(900.0), Some(70.0)));
    assert_input_error(both, "give one");
}

#[test]
fn another_creature_weighs_what_its_volume_does() {
    let dog = Figure::dog().character();
    assert_eq!(fit(&dog, |_| {}).unwrap(), fit(&dog, |options| options.density = Some(900.0)).unwrap());
}

#[test]
#[ignore = "needs the corpus"]
fn every_humanoid_of_the_corpus_weighs_what_a_person_does() {
    for mass in HUMANOIDS.iter().map(|name| mass_at_human_height(&load(name))) {
        assert!((55.0..100.0).contains(&mass), "{mass} kg");
    }
}
