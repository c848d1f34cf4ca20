//! The `throng` executable, run as a user runs it.

mod bench;
mod failures;
mod harness;
mod listing;
mod new;
mod outputs;
#[path = "../common/post.rs"]
mod post;
mod rig;
mod run;
