//! Scenes, through `Scene` and the states of the worlds that they build.

mod animation;
mod animation_mistakes;
mod built_in;
mod buried;
mod corpus;
mod crowds;
mod damage;
mod deaths;
mod events;
mod expectations;
mod harness;
mod layouts;
mod levels;
mod living;
mod mistakes;
mod overrides;
mod placement;
mod props;
mod rigs;
mod runs;
mod snapshots;
mod variation;
mod workloads;
mod world;
