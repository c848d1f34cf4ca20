//! Lists of numbers in attributes.

use std::str::FromStr;

use crate::error::{Error, Result};

/// Finite numbers with spaces between them.
pub(crate) fn parse_numbers<T: FromStr + Copy + Into<f64>>(text: &str) -> Result<Vec<T>> {
    text.split_whitespace().map(parse_number).collect()
}

pub(crate) fn parse_array<T: FromStr + Copy + Into<f64>, const N: usize>(text: &str) -> Result<[T; N]> {
    parse_numbers(text)?.try_into().map_err(|numbers: Vec<T>| {
        let noun = if N == 1 { "number" } else { "numbers" };
        Error::input(format!("needs {N} {noun}, and has {}", numbers.len()))
    })
}

fn parse_number<T: FromStr + Copy + Into<f64>>(word: &str) -> Result<T> {
    let cause = match word.parse::<T>() {
        Ok(number) if number.into().is_finite() => return Ok(number),
        Ok(_) => "is not a finite number",
        Err(_) if word.contains(',') => {
            "has a comma: write a decimal point, not a decimal comma, and put spaces between numbers"
        }
        Err(_) if word.parse::<f64>().is_ok() => "is not a whole number from 0 to 4294967295",
        Err(_) => "is not a number",
    };
    Err(Error::input(format!("`{}` {cause}", word.chars().take(40).collect::<String>())))
}

/// The shortest text that reads back as the same number.
pub(crate) fn number_text(number: f32) -> String {
    if number == 0.0 || (1e-4..1e9).contains(&number.abs()) {
        number.to_string()
    } else {
        format!("{number:e}")
    }
}

pub(crate) fn numbers_text(numbers: impl IntoIterator<Item = f32>) -> String {
    numbers.into_iter().map(number_text).collect::<Vec<String>>().join(" ")
}
