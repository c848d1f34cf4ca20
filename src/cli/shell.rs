//! Commands as they are typed in a shell.

/// Quotes a word for a POSIX shell.
pub fn shell_word(word: &str) -> String {
    let is_plain = !word.is_empty() && word.chars().all(|c| c.is_alphanumeric() || "_-./:=,".contains(c));
    if is_plain { word.to_owned() } else { format!("'{}'", word.replace('\'', r"'\''")) }
}

pub(super) fn command_line(arguments: impl Iterator<Item = std::ffi::OsString>) -> String {
    let words = arguments.map(|word| shell_word(&word.to_string_lossy()));
    ["throng".to_owned()].into_iter().chain(words).collect::<Vec<String>>().join(" ")
}
