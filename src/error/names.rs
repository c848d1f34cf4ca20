//! Looking things up by a name that a person typed.

use super::{Error, Result};

/// The candidate that `typed` is most likely a misspelling of.
pub(crate) fn nearest_name<'a>(
    typed: &str,
    candidates: impl IntoIterator<Item = &'a str>,
) -> Option<&'a str> {
    let typed = typed.to_lowercase();
    candidates
        .into_iter()
        .map(|name| (strsim::jaro_winkler(&typed, &name.to_lowercase()), name))
        .filter(|&(likeness, _)| likeness > 0.8)
        .max_by(|a, b| a.0.total_cmp(&b.0))
        .map(|(_, name)| name)
}

/// The index of `typed` among `names`, or an error that lists them. `kind` is a noun such as "clip".
pub(crate) fn find_by_name<'a>(
    kind: &str,
    typed: &str,
    names: impl IntoIterator<Item = &'a str>,
) -> Result<usize> {
    let names: Vec<&str> = names.into_iter().collect();
    names.iter().position(|&name| name == typed).ok_or_else(|| {
        let hint =
            nearest_name(typed, names.iter().copied()).map(|name| format!(" (did you mean `{name}`?)"));
        let known = if names.is_empty() {
            "there are none".into()
        } else {
            format!("there are: {}", names.join(", "))
        };
        Error::input(format!("no {kind} named `{typed}`{}; {known}", hint.unwrap_or_default()))
    })
}
