//! Formats text and numbers for reports.

/// Escapes text for HTML or XML, attributes included. Characters that XML forbids become backslash escapes.
pub fn escaped(text: &str) -> String {
    let mut written = String::with_capacity(text.len());
    for letter in text.chars() {
        match letter {
            '&' | '<' | '>' | '"' | '\'' => written += &format!("&#{};", u32::from(letter)),
            '\n' | '\t' => written.push(letter),
            _ if letter.is_control() || matches!(letter, '\u{fffe}' | '\u{ffff}') => {
                written.extend(letter.escape_default())
            }
            _ => written.push(letter),
        }
    }
    written
}

/// Formats a number to about four significant digits, never rounding its whole part.
pub fn short(number: f64) -> String {
    if number == 0.0 || !number.is_finite() {
        return number.abs().to_string();
    }
    let text = format!("{number:.0$}", (3.0 - number.abs().log10().floor()).clamp(0.0, 9.0) as usize);
    if text.contains('.') { text.trim_end_matches('0').trim_end_matches('.').to_owned() } else { text }
}
