//! Rewrites the errors of the TOML parser and serde for someone who is writing a scene.

use crate::error::nearest_name;
use crate::scene::schema::{HEADERS, SceneFile};

const UNKNOWN_KEY: &str = "unknown field";
/// Characters of a faulty line that are shown.
const LONGEST_QUOTE: usize = 80;

/// Quotes the line of `text` at `offset`, since a fault of syntax has no key to name.
pub(super) fn syntax_message(message: &str, text: &str, offset: usize) -> String {
    let start = text.bytes().take(offset).rposition(|byte| byte == b'\n').map_or(0, |newline| newline + 1);
    let line = text[start..].lines().next().unwrap_or_default().trim_ascii();
    let quote: String = line.chars().take(LONGEST_QUOTE).collect();
    let advice = if line.contains(['“', '”', '‘', '’']) {
        "; use straight quotes"
    } else if line.contains('\r') {
        "; save the file with LF or CRLF line ends"
    } else if line.contains(|c: char| c.is_whitespace() && !c.is_ascii()) {
        "; it has a no-break or other unusual space, so retype its spaces"
    } else if line.contains('\\') {
        "; write a path with / or in 'single quotes'"
    } else if has_decimal_comma(line) {
        "; write a decimal point, not a decimal comma"
    } else {
        ""
    };
    if quote.is_empty() { message.to_owned() } else { format!("{message}, in `{quote}`{advice}") }
}

fn has_decimal_comma(line: &str) -> bool {
    line.as_bytes().windows(3).any(|three| matches!(three, [b'0'..=b'9', b',', b'0'..=b'9']))
}

/// Where the unknown key at `path` belongs, if it is under one header and another has it.
pub(super) fn misplaced_key_hint(path: &str, message: &str) -> Option<String> {
    let (table, last) = path.rsplit_once('.').unwrap_or(("", path));
    let table: String = table.chars().filter(|c| !c.is_ascii_digit() && !"[]".contains(*c)).collect();
    let name_of = |header: &'static str| header.lines().last().unwrap_or_default().trim_matches(['[', ']']);
    HEADERS.into_iter().find(|&header| name_of(header) == table)?;
    let key = message.strip_prefix(UNKNOWN_KEY)?.split('`').nth(1).filter(|&key| key == last)?;
    let has_key = |header: &&str| {
        let trial = format!("{header}\n{} = 0", toml::Value::from(key));
        let read = trial.parse::<toml::Table>().map(toml::Table::try_into::<SceneFile>);
        read.is_ok_and(|read| !read.is_err_and(|error| error.message().starts_with(UNKNOWN_KEY)))
    };
    let place = match HEADERS.into_iter().find(has_key)?.lines().last() {
        Some(header) => format!("under {header}"),
        None => "at the top of the file, above every [table]".to_owned(),
    };
    Some(format!("unknown key `{key}` here; it belongs {place}"))
}

/// Rewords one of serde's messages, with the nearest right name for a wrong one.
pub(crate) fn plain_message(message: &str) -> String {
    for (serde_words, kind) in [(UNKNOWN_KEY, "key"), ("unknown variant", "choice")] {
        if let Some(rest) = message.strip_prefix(serde_words) {
            let names: Vec<&str> = rest.split('`').skip(1).step_by(2).collect();
            if let Some((typed, known)) = names.split_first() {
                let hint = nearest_name(typed, known.iter().copied())
                    .map(|name| format!(" (did you mean `{name}`?)"));
                return format!(
                    "unknown {kind} `{typed}`{}; there are: {}",
                    hint.unwrap_or_default(),
                    known.join(", ")
                );
            }
        }
    }
    let plain = [
        ("invalid type: ", "found "),
        ("invalid value: ", "found "),
        ("missing field", "needs the key"),
        ("floating point", "the number"),
        ("integer", "the number"),
        ("expected a boolean", "expected true or false"),
        ("expected a string", "expected text in quotes"),
        ("found string", "found the text"),
        ("expected f32", "expected a number"),
        ("expected f64", "expected a number"),
        ("expected u32", "expected a whole number from 0 to 4294967295"),
        ("expected u64", "expected a whole number that is not negative"),
        (
            "map, expected a sequence",
            "a single table, expected a list (write its name in [[double brackets]])",
        ),
        ("expected a sequence", "expected a list"),
        ("found sequence", "found a list"),
        ("found map", "found a table"),
    ];
    plain.iter().fold(message.trim().to_owned(), |text, (from, to)| text.replace(from, to))
}
