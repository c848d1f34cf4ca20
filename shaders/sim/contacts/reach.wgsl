// How far ahead contacts that are made once a step are looked for.
#import sim/broad/box

// Metres. Joints and other contacts turn a moving body aside by up to its travel, or this much.
const MAX_SWERVE = 0.05;

// `tips` is how far spin can move the surfaces in the step.
fn step_reach(travel: vec3f, tips: f32) -> f32 {
    return MARGIN + tips + min(length(travel), MAX_SWERVE);
}
