//! XML cannot hold most control characters, even as character references. They are escaped as `_x001B_`, as in Office
//! Open XML.

/// The length of a escape.
const ESCAPE_LENGTH: usize = "_x001B_".len();

fn is_forbidden(letter: char) -> bool {
    matches!(letter, '\0'..='\u{8}' | '\u{b}' | '\u{c}' | '\u{e}'..='\u{1f}' | '\u{fffe}' | '\u{ffff}')
}

/// The character whose escape starts the text. The closing underscore is not checked.
fn letter_at(text: &str) -> Option<char> {
    let digits =
        text.strip_prefix("_x")?.get(..4).filter(|it| it.bytes().all(|it| it.is_ascii_hexdigit()))?;
    char::from_u32(u32::from_str_radix(digits, 16).ok()?)
        .filter(|&letter| letter == '_' || is_forbidden(letter))
}

/// An underscore that would be read as the start of an escape is escaped too.
pub(super) fn escape_controls(text: &str) -> String {
    let mut written = String::with_capacity(text.len());
    for (at, letter) in text.char_indices() {
        match is_forbidden(letter) || letter_at(&text[at..]).is_some() {
            true => written += &format!("_x{:04X}_", u32::from(letter)),
            false => written.push(letter),
        }
    }
    written
}

pub(super) fn unescape_controls(mut text: &str) -> String {
    let mut read = String::with_capacity(text.len());
    while let Some(first) = text.chars().next() {
        let meant = letter_at(text).filter(|_| text[ESCAPE_LENGTH - 1..].starts_with('_'));
        read.push(meant.unwrap_or(first));
        text = &text[meant.map_or(first.len_utf8(), |_| ESCAPE_LENGTH)..];
    }
    read
}
