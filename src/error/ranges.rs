//! Refusing a number by name.

use std::fmt::Display;
use std::ops::RangeInclusive;

use super::{Error, Result};

/// Fails unless `value` is in `range`, which NaN never is.
pub(crate) fn check_range<T: PartialOrd + Display>(
    name: &str,
    value: T,
    range: RangeInclusive<T>,
) -> Result<()> {
    if range.contains(&value) {
        return Ok(());
    }
    // A bound as large as the type allows only stands for "finite".
    let unbounded = |bound: &T| bound.to_string().len() > 30;
    let (low, high) = (range.start(), range.end());
    let wanted = match (unbounded(low), unbounded(high)) {
        (true, true) => "finite".to_owned(),
        (false, true) => format!("finite and at least {low}"),
        _ => format!("from {low} to {high}"),
    };
    Err(Error::input(format!("{name} is {value}, and must be {wanted}")))
}
