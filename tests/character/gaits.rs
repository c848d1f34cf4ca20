//! Stride speeds and foot plants.

use throng::character::Character;
use throng::glam::Vec4;

use super::export::with_full_clips;
use crate::kit::assert_close;

#[test]
fn the_mannequins_gaits_have_the_speeds_that_they_were_made_for() {
    let gaits = Character::mannequin().gaits();
    assert!(gaits[0].stride_speed < 0.01);
    assert_close(gaits[1].stride_speed, Character::MANNEQUIN_WALK_SPEED, 0.02);
    assert_close(gaits[2].stride_speed, Character::MANNEQUIN_RUN_SPEED, 0.02);
    let planted = |clip: usize| {
        gaits[clip].plants.iter().flat_map(|foot| &foot.times).map(|time| time.end - time.start).sum::<f32>()
    };
    // A walker always has a foot down, and a runner is in the air for a while.
    assert!(
        planted(0) > 7.9 && (1.05..1.4).contains(&planted(1)) && (0.3..0.6).contains(&planted(2)),
        "{gaits:?}"
    );
    assert_eq!((&*gaits[1].plants[0].bone, gaits[1].travel_speed), ("foot_l", 0.0));
}

#[test]
fn root_motion_is_travel_and_leaves_the_stride_as_it_is() {
    let mut runner = with_full_clips(&Character::mannequin(), &["run"]);
    let hips = &mut runner.clips[0].channels[1];
    hips.values.iter_mut().zip(&hips.times).for_each(|(value, time)| *value += Vec4::Z * 3.5 * time);
    let gait = &runner.gaits()[0];
    assert_close(gait.travel_speed, 3.5, 0.001);
    assert_close(gait.stride_speed, 3.5, 0.05);
}
