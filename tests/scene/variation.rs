use throng::BodyState;

use crate::scene::harness::*;

fn varied(keys: &str) -> Vec<BodyState> {
    pelvises(&format!("count = 64\nspacing = 4\n[crowd.vary]\n{keys}"))
}

#[test]
fn position_varies_across_and_deep() {
    let (plain, found) = (varied(""), varied("position = [0.5, 1]"));
    let offsets = || found.iter().zip(&plain).map(|(found, plain)| found.position - plain.position);
    assert_fills(offsets().map(|offset| offset.x), -0.5, 0.5);
    assert_fills(offsets().map(|offset| offset.y), 0.0, 0.0);
    assert_fills(offsets().map(|offset| offset.z), -1.0, 1.0);
}

#[test]
fn heading_varies_either_way() {
    assert_fills(varied("").iter().map(heading), 0.0, 0.0);
    assert_fills(varied("heading = 40").iter().map(heading), -40.0, 40.0);
}

#[test]
fn scale_varies_by_a_share() {
    let usual = size(&start(&reference("count = 1"))[0]);
    let found = start(&reference("count = 64\nscale = 2\nvary.scale = 0.25"));
    assert_fills(found.iter().map(|ragdoll| size(ragdoll) / usual), 1.5, 2.5);
}

#[test]
fn velocity_varies_on_each_axis() {
    let found = varied("velocity = [1, 2, 3]");
    for (axis, most) in [1.0, 2.0, 3.0].into_iter().enumerate() {
        assert_fills(found.iter().map(|pelvis| pelvis.velocity[axis].into()), -most, most);
    }
}

#[test]
fn a_shove_is_level_and_goes_any_way() {
    let found = varied("shove = [2, 3]");
    let velocities = || found.iter().map(|pelvis| pelvis.velocity.as_dvec3());
    assert_fills(velocities().map(|velocity| velocity.length()), 2.0, 3.0);
    assert_fills(velocities().map(|velocity| velocity.y), 0.0, 0.0);
    assert_fills(velocities().map(|velocity| velocity.x.atan2(velocity.z).to_degrees()), -180.0, 180.0);
}

#[test]
fn phase_spreads_a_crowd_over_its_clip() {
    // The death clip takes the pelvis from standing to the ground.
    let spread = |phase: f32| {
        let found = start(&format!("[[crowd]]\ncount = 32\nclip = 'death'\nvary.phase = {phase}"));
        let heights = || found.iter().map(|ragdoll| ragdoll.bodies[0].position.y);
        heights().fold(f64::MIN, f64::max) - heights().fold(f64::MAX, f64::min)
    };
    assert!(spread(0.0) < 1e-4 && spread(0.1) < 0.2 && spread(1.0) > 0.6);
}

#[test]
fn one_variation_or_a_larger_count_disturbs_no_other() {
    let found = pelvises("count = 81\nvary = { heading = 90, shove = 1, scale = 0.2 }");
    for (alone, with_others) in varied("heading = 90").iter().zip(&found) {
        assert!((heading(alone) - heading(with_others)).abs() < 1e-3);
    }
}

#[test]
fn two_crowds_draw_different_numbers() {
    let found = start(&reference("count = 1\nvary.shove = 1").repeat(2));
    assert_ne!(found[0].bodies[0].velocity, found[1].bodies[0].velocity);
}

#[test]
fn the_seed_decides_everything_random_and_nothing_else() {
    let hash = |seed: u32, keys: &str| {
        report(&format!("seconds = 0.1\nseed = {seed}\n{}", reference(&format!("count = 4\n{keys}"))))
            .figures
            .hash
    };
    assert_eq!(hash(1, ""), hash(2, ""));
    for keys in ["layout = 'random'", "vary.heading = 9", "vary.shove = 1", "vary.position = 1"] {
        assert_eq!(hash(1, keys), hash(1, keys), "{keys}");
        assert_ne!(hash(1, keys), hash(2, keys), "{keys}");
    }
}
