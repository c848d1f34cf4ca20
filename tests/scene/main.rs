//! Scenes, through `Scene` and the states of the worlds that they build.

mod animation;
mod animation_mistakes;
mod built_in;
mod corpus;
mod crowds;
mod events;
mod expectations;
mod harness;
mod layouts;
mod mistakes;
mod overrides;
#[path = "../common/post.rs"]
mod post;
mod rigs;
mod variation;
mod workloads;
mod world;
