//! The programs in `examples/`, whose own tests run here so that none needs a test binary.
#![allow(dead_code, reason = "not every `main` is called")]

#[path = "../../examples/churn.rs"]
mod churn;
#[path = "../../examples/draw.rs"]
mod draw;
#[path = "../../examples/first.rs"]
mod first;
#[path = "../../examples/host_poses.rs"]
mod host_poses;

/// `frozen/` has the examples as they were at commit 96e5111. They stand for users' programs, so never edit them.
/// Modules inside a function are compiled, and their tests are not run again.
#[test]
#[allow(unnameable_test_items, clippy::disallowed_methods)]
fn programs_written_for_an_earlier_version_still_compile() {
    #[path = "frozen/churn.rs"]
    mod churn;
    #[path = "frozen/draw.rs"]
    mod draw;
    #[path = "frozen/first.rs"]
    mod first;
    #[path = "frozen/host_poses.rs"]
    mod host_poses;
}
