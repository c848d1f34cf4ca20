//! `seconds`, `[world]` and `[solver]`.

use throng::scene::Scene;
use throng::{BodyState, Method};

use crate::kit::GPU;
use crate::scene::harness::*;

fn pelvis_after(seconds: f32, world: &str, crowd: &str) -> BodyState {
    let text = format!("[world]\n{world}\n{}", reference(&format!("count = 1\n{crowd}")));
    let mut world = Scene::parse(&text).unwrap().build(&GPU).unwrap();
    world.run(seconds).unwrap();
    world.states().unwrap()[0].bodies[0]
}

#[test]
fn seconds_and_step_rate_give_the_steps() {
    let steps = |keys: &str| report(&format!("{keys}\n{}", reference("count = 1"))).figures.steps;
    assert_eq!([steps("seconds = 0.5"), steps("seconds = 0.5\nworld.step_hz = 100")], [30, 50]);
}

#[test]
fn gravity_pulls_its_own_way() {
    let velocity = pelvis_after(0.5, "gravity = [2, 4, -6]", "position = [0, 5, 0]").velocity;
    // Damping takes about 1%.
    assert!(velocity.distance([1.0, 2.0, -3.0].into()) < 0.1, "{velocity}");
}

#[test]
fn without_ground_they_fall_through() {
    assert!(pelvis_after(1.0, "", "").position.y > 0.0);
    assert!(pelvis_after(1.0, "ground = false", "").position.y < -3.5);
}

#[test]
fn friction_sets_how_far_they_slide() {
    let slide = |friction: f32| {
        pelvis_after(1.0, &format!("friction = {friction}"), "tilt = 90\nvelocity = [2, 0, 0]").position.x
    };
    let (on_ice, on_rubber) = (slide(0.0), slide(1.0));
    assert!(on_ice > 1.9 && on_rubber < 0.7, "{on_ice} and {on_rubber}");
}

#[test]
fn every_solver_key_reaches_the_solver() {
    let cases = [
        ("", Method::Projected, 8, 1),
        ("quality = 'fast'", Method::Projected, 6, 1),
        ("quality = 'high'", Method::Projected, 16, 1),
        ("quality = 'high'\nsubsteps = 3", Method::Projected, 3, 1),
        ("iterations = 2", Method::Projected, 8, 2),
        ("method = 'xpbd'", Method::Xpbd, 8, 1),
    ];
    let mut hashes: Vec<String> = Vec::new();
    for (keys, method, substeps, iterations) in cases {
        let found =
            report(&format!("seconds = 0.3\n[solver]\n{keys}\n{}", reference("count = 1\nspeed = 1")));
        let solver = found.solver;
        assert_eq!((solver.method, solver.substeps, solver.iterations), (method, substeps, iterations));
        assert!(!hashes.contains(&found.figures.hash), "`{keys}` changed nothing");
        hashes.push(found.figures.hash);
    }
}
