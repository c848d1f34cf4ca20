//! Assertions on numbers and messages.

use std::fmt::{Debug, Display};

use throng::glam::{DVec3, Vec3};

/// A number or a vector, of either precision.
pub trait Point: Copy + Debug {
    fn position(self) -> DVec3;
}

impl Point for f64 {
    fn position(self) -> DVec3 {
        DVec3::new(self, 0.0, 0.0)
    }
}

impl Point for DVec3 {
    fn position(self) -> DVec3 {
        self
    }
}

impl Point for Vec3 {
    fn position(self) -> DVec3 {
        self.into()
    }
}

impl<T: Copy + Debug + Into<f64>> Point for [T; 3] {
    fn position(self) -> DVec3 {
        self.map(Into::into).into()
    }
}

#[track_caller]
pub fn assert_near(found: impl Point, expected: impl Point, tolerance: f64) {
    let distance = found.position().distance(expected.position());
    assert!(distance < tolerance, "{found:?} is not within {tolerance} of {expected:?}");
}

#[track_caller]
pub fn assert_all_near(found: &[Vec3], expected: &[Vec3], tolerance: f32) {
    assert_eq!(found.len(), expected.len());
    for (index, (found, expected)) in found.iter().zip(expected).enumerate() {
        assert!(found.distance(*expected) <= tolerance, "point {index} is {found}, not {expected}");
    }
}

/// The tolerance is a share of the expected value.
#[track_caller]
pub fn assert_close(found: impl Into<f64>, expected: impl Into<f64>, share: f64) {
    let (found, expected) = (found.into(), expected.into());
    assert!(
        (found - expected).abs() <= share * expected.abs(),
        "{found} is not within {share} of {expected}"
    );
}

#[track_caller]
pub fn assert_has(text: &str, part: &str) {
    assert!(text.contains(part), "no `{part}` in:\n{text}");
}

#[track_caller]
pub fn assert_says(message: impl Display, parts: &[&str]) {
    let message = message.to_string();
    parts.iter().for_each(|part| assert_has(&message, part));
}

/// It must have failed as bad input, with these words in the message.
#[track_caller]
pub fn assert_input_error<T: Debug>(result: throng::Result<T>, words: &str) {
    let error = result.unwrap_err();
    assert_eq!(error.kind(), throng::ErrorKind::Input, "{error}");
    assert_has(&error.to_string(), words);
}
