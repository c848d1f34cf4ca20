//! Collects warnings, each with a list of the items that it applies to.

use crate::character::listed;

/// More than this many things under one warning are not counted.
const MAX_ITEMS: usize = 1000;

#[derive(Default)]
pub(super) struct Warnings(Vec<(&'static str, Vec<String>)>);

impl Warnings {
    pub(super) fn add(&mut self, warning: &'static str, item: impl Into<String>) {
        let item = item.into();
        match self.0.iter_mut().find(|note| note.0 == warning) {
            Some((_, items)) if items.len() == MAX_ITEMS || items.contains(&item) => {}
            Some((_, items)) => items.push(item),
            None => self.0.push((warning, vec![item])),
        }
    }

    pub(super) fn into_warnings(self) -> Vec<String> {
        self.0.into_iter().map(|(warning, items)| format!("{warning}: {}", listed(&items))).collect()
    }
}
