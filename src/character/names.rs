//! Unique names, lists of names for messages, and splitting a name into words.

use std::collections::{HashMap, HashSet};

/// A message lists this many names and counts the rest.
const LISTED_NAMES: usize = 8;

/// A different name for each item, given the name it has, if any, and one to fall back on.
/// The first item with a name keeps it; later ones get `_2`, `_3` and so on, avoiding names that are given.
pub(crate) fn unique_names<'a>(items: impl IntoIterator<Item = (Option<&'a str>, String)>) -> Vec<String> {
    let items: Vec<(Option<&str>, String)> = items
        .into_iter()
        .map(|(given, fallback)| (given.filter(|name| !name.trim().is_empty()), fallback))
        .collect();
    let mut unclaimed: HashSet<&str> = items.iter().filter_map(|item| item.0).collect();
    let mut taken: HashSet<String> = unclaimed.iter().map(|&name| name.to_owned()).collect();
    let mut uses: HashMap<&str, usize> = HashMap::new();
    let mut names = Vec::with_capacity(items.len());
    for (given, fallback) in &items {
        let base = given.unwrap_or(fallback);
        let mut name = base.to_owned();
        if !given.is_some_and(|given| unclaimed.remove(given)) {
            while !taken.insert(name.clone()) {
                let count = uses.entry(base).or_insert(1);
                *count += 1;
                name = format!("{base}_{count}");
            }
        }
        names.push(name);
    }
    names
}

/// The first few names, and how many more there are.
pub(crate) fn listed(names: &[impl AsRef<str>]) -> String {
    let shown: Vec<&str> = names.iter().take(LISTED_NAMES).map(AsRef::as_ref).collect();
    match names.len() - shown.len() {
        0 => shown.join(", "),
        more => format!("{} and {more} more", shown.join(", ")),
    }
}

/// The words and numbers of a bone's name in lower case, without a namespace such as `mixamorig:`.
/// `IKLeftArm_02` is ik, left, arm, 02.
pub(crate) fn words(name: &str) -> Vec<String> {
    let letters: Vec<char> = name.rsplit([':', '|']).next().unwrap_or(name).chars().collect();
    let mut words: Vec<String> = Vec::new();
    for (at, &letter) in letters.iter().enumerate().filter(|(_, letter)| letter.is_alphanumeric()) {
        let before = at.checked_sub(1).map_or(' ', |before| letters[before]);
        let opens_word =
            before.is_lowercase() || letters.get(at + 1).is_some_and(|after| after.is_lowercase());
        if !before.is_alphanumeric()
            || before.is_numeric() != letter.is_numeric()
            || letter.is_uppercase() && opens_word
        {
            words.push(String::new());
        }
        if let Some(word) = words.last_mut() {
            word.extend(letter.to_lowercase());
        }
    }
    words
}
