//! `[[shot]]`, health and death.

use throng::scene::Scene;

use crate::kit::{GPU, assert_near};
use crate::scene::harness::*;

/// One standing reference humanoid with a health of 100, for a tenth of a second.
fn victim(keys: &str) -> String {
    format!("seconds = 0.1\n{}", reference(&format!("count = 1\nmode = 'controlled'\nhealth = 100\n{keys}")))
}

fn shot(keys: &str) -> String {
    format!("[[shot]]\norigin = [0, {PELVIS_HEIGHT}, -5]\n{keys}\n")
}

#[test]
fn a_shot_hits_as_its_keys_say() {
    for (keys, hits) in [
        ("", 1),
        ("at = 0.2", 0),
        ("range = 4", 0),
        ("direction = [0.2, 0, 1]", 0),
        ("direction = [0.2, 0, 1]\nradius = 0.9\nrange = 5", 1),
        ("target = [0, 1.2, 0]", 1),
        ("shooter = 0", 0),
        ("count = 6\nduration = 0.2\ndamage = 0", 3),
    ] {
        assert_eq!(report(&victim(&shot(keys))).log.shot, hits, "{keys}");
    }
}

#[test]
fn a_volley_fills_its_spread_and_scatter() {
    let points = |keys: &str| {
        let text = format!(
            "{}[[shot]]\norigin = [20, 10, 0]\ndirection = [0, -1, 0]\ncount = 200\n{keys}",
            victim("")
        );
        let mut world = Scene::parse(&text).unwrap().build(&GPU).unwrap();
        world.run(0.1).unwrap();
        world.shot_results().unwrap().into_iter().map(|result| result.hit.unwrap().point)
    };
    assert_fills(points("spread = 45").map(|point| point.z), -10.0, 10.0);
    assert_fills(points("scatter = [2, 0, 0]").map(|point| point.x), 18.0, 22.0);
}

#[test]
fn a_shot_gives_its_impulse() {
    let prop = "[[prop]]\nmass = 4\ngravity_factor = 0\nlinear_damping = 0\nposition = [0, 0.98, 0]";
    assert_near(
        end(&format!("seconds = 0.1\n{prop}\n{}", shot("impulse = 8")))[0].bodies[0].velocity,
        [0.0, 0.0, 2.0],
        1e-3,
    );
}

#[test]
fn each_kind_of_damage_kills_past_the_health() {
    let blast = |damage: u32| format!("[[event]]\nblast = {{ radius = 100, speed = 0, damage = {damage} }}");
    for (keys, dead) in [
        (shot("damage = 90"), 0),
        (shot("damage = 110"), 1),
        (format!("[[crowd.body]]\ndamage_multiplier = 2\n{}", shot("damage = 60")), 1),
        ("[[event]]\ndamage = 90".into(), 0),
        ("[[event]]\ndamage = 110".into(), 1),
        (blast(90), 0),
        (blast(110), 1),
    ] {
        assert_eq!(report(&victim(&keys)).figures.dead, dead, "{keys}");
    }
}

#[test]
fn impacts_do_damage_past_their_threshold() {
    let prop =
        "seconds = 0.2\n[[prop]]\nmass = 10\nposition = [0, 0.5, 0]\nvelocity = [0, -10, 0]\nhealth = 50";
    for (keys, dead) in [("", 0), ("impact_damage = 1", 1), ("impact_damage = 1\nimpact_threshold = 90", 0)] {
        assert_eq!(report(&format!("{prop}\n{keys}")).figures.dead, dead, "{keys}");
    }
}

#[test]
fn death_sets_off_events_and_swaps_the_rig() {
    let kill = "[[event]]\ndamage = 2";
    let bodies = |dead: &str| {
        end(&format!("seconds = 0.1\n{}", mannequin(&format!("health = 1\n{dead}\n{kill}"))))[0].bodies.len()
    };
    assert_eq!(bodies("dead.bones = ['hips', 'head', 'thigh_l', 'thigh_r']"), 4);
    assert!(bodies("[crowd.dead]") < bodies(""));
    let weighed = mannequin("health = 1\n[[crowd.dead.body]]\nbone = 'head'\nmass = 12.375");
    let builder = builder_of(&weighed);
    assert!(
        builder
            .rigs()
            .iter()
            .flat_map(|rig| &rig.bodies)
            .any(|body| body.bone == "head" && body.mass == 12.375)
    );
    let found = report(&victim("[[event]]\ndamage = 200\n[[event]]\ndeath = true\nremove = true"));
    assert_eq!((found.log.died, found.figures.present), (1, 0));
}

#[test]
fn mistakes_are_refused_by_line_and_key() {
    assert_refused(&[
        ("[[shot]]\ndamage = 5", "line 2: `shot[0].damage`: would be ignored"),
        ("[[shot]]\nduration = 5", "line 2: `shot[0].duration`: would be ignored"),
        ("[[shot]]\ntarget = [0, 0, 0]", "line 2: `shot[0].target`: is the same point"),
        ("[[shot]]\nshooter = 100", "line 2: `shot[0].shooter`: there is no ragdoll 100"),
        ("[[event]]\ndeath = true\nwake = true", "line 2: `event[0].death`: would be ignored"),
        ("[[event]]\nblast.damage = 1", "line 2: `event[0].blast.damage`: would be ignored"),
        ("[[crowd]]\n[crowd.dead]", "line 2: `crowd[0].dead`: would be ignored"),
        ("[[crowd]]\nhealth = 1\ndead.bones = 'hed'", "line 3: `crowd[0].dead.bones`: "),
    ]);
}
