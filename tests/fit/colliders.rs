//! The kinds of collider, loose bodies, and masses.

use throng::geometry::{Hull, Shape};
use throng::glam::Vec3;
use throng::rig::{ColliderKind, FitOptions, Rig, Severity};

use crate::fit::checks::{body, bones, fit};
use crate::fit::figure::{Figure, PLAN};

#[test]
fn every_kind_covers_the_skin_and_is_clear_of_its_neighbours() {
    let character = Figure::person().character();
    for (kind, name, least_coverage) in [
        (ColliderKind::Box, "box", 0.99),
        (ColliderKind::Cylinder, "cylinder", 0.99),
        (ColliderKind::Hull, "hull", 0.99),
        (ColliderKind::Sphere, "sphere", 0.7),
    ] {
        let rig = fit(&character, |options| options.collider = kind).unwrap();
        assert_eq!(bones(&rig), PLAN);
        assert!(rig.bodies.iter().all(|body| body.colliders[0].shape.name() == name));
        let score = rig.fit_score(&character, &FitOptions::default()).unwrap().unwrap();
        assert!(score.coverage >= least_coverage && score.excess < 0.01, "{name}: {score:?}");
        assert!(rig.problems(None).iter().all(|problem| problem.severity == Severity::Warning), "{name}");
    }
}

#[test]
fn a_box_lies_along_its_limb() {
    let rig = fit(&Figure::person().character(), |options| options.collider = ColliderKind::Box).unwrap();
    let shin = body(&rig, "shin_l");
    let [low, high] = shin.colliders[0].shape.bounds(shin.rest * shin.colliders[0].pose);
    assert!((high - low).abs_diff_eq(Vec3::new(0.1, 0.42, 0.1), 0.03), "{}", high - low);
}

#[test]
fn a_hull_is_within_its_error_and_simpler_for_a_larger_one() {
    let on_ball = |index: i32| {
        let (height, turn) = (index as f32 / 500.0, index as f32 * 2.399_963);
        (Vec3::new(turn.cos(), 0.0, turn.sin()) * (1.0 - height * height).sqrt()).with_y(height)
    };
    let points: Vec<Vec3> = (-499..500).map(on_ball).collect();
    let corners = [0.2, 0.05].map(|error| {
        let hull = Hull::approximating(&points, error).unwrap();
        let shape = Shape::Hull(hull.clone());
        assert!(points.iter().all(|&point| shape.support(point).dot(point) >= 1.0 - error));
        hull.vertices().len()
    });
    assert!(3 * corners[0] < corners[1], "{corners:?}");

    let corners = [0.02, 0.001].map(|error| {
        let set = |options: &mut FitOptions| {
            (options.collider, options.hull_error) = (ColliderKind::Hull, Some(error))
        };
        let rig = fit(&Figure::person().character(), set).unwrap();
        let Shape::Hull(hull) = &body(&rig, "chest").colliders[0].shape else { panic!() };
        hull.vertices().len()
    });
    assert!(corners[0] < corners[1], "{corners:?}");
}

#[test]
fn without_joints_bodies_that_touch_do_not_collide() {
    let rig = fit(&Figure::person().character(), |options| options.joints = false).unwrap();
    assert_eq!((rig.joints.len(), rig.bodies.len()), (0, 16));
    assert!(rig.exclusions.contains(&[0, 1]));
    assert!(rig.problems(None).iter().map(|problem| problem.kind).eq([throng::rig::ProblemKind::LooseBody]));
}

#[test]
fn exactly_the_chosen_bones_get_bodies() {
    let (character, chosen) = (Figure::person().character(), ["hips", "neck", "shin_l"]);
    let rig = Rig::fit(&character, &FitOptions::default().with_only(&character, &chosen)).unwrap();
    let mut found = bones(&rig);
    found.sort_unstable();
    assert_eq!(found, chosen);
}

#[test]
fn the_total_rescales_the_bodies_and_a_body_changes_the_total() {
    let mut rig = Figure::person().rig();
    let share = rig.bodies[3].mass / rig.mass();
    rig.set_mass(200.0).unwrap();
    assert!((rig.mass() - 200.0).abs() < 1e-3 && (rig.bodies[3].mass - 200.0 * share).abs() < 1e-3);
    rig.bodies[3].mass += 5.0;
    assert!((rig.mass() - 205.0).abs() < 1e-3);
    assert!(rig.set_mass(f32::NAN).is_err());
}
