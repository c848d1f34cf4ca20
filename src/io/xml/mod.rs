//! XML as a small tree that remembers its lines and comments.

mod escape;
mod numbers;
mod read;
mod write;

pub(crate) use numbers::{number_text, numbers_text, parse_array, parse_numbers};

pub(crate) use read::{MAX_DEPTH, MAX_NODES};

use std::path::Path;
use std::sync::Arc;

use crate::error::{Error, Result};

/// An element, with all that is inside it.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Element {
    pub(crate) name: String,
    pub(crate) attributes: Vec<(String, String)>,
    pub(crate) children: Vec<Element>,
    /// Where it starts, from 1. An element that was made in code has 0.
    pub(crate) line: usize,
    /// The file that it came from, if another one included that.
    pub(crate) file: Option<Arc<Path>>,
    /// The line of its first text content, which no format here uses.
    pub(crate) text_line: Option<usize>,
    /// The comments just before it.
    pub(crate) comments: Vec<String>,
    /// The comments after its last child.
    pub(crate) last_comments: Vec<String>,
}

impl Element {
    pub(crate) fn new(name: &str) -> Self {
        Self { name: name.to_owned(), ..Self::default() }
    }

    pub(crate) fn get(&self, attribute: &str) -> Option<&str> {
        self.attributes.iter().find(|(name, _)| name == attribute).map(|(_, value)| value.as_str())
    }

    pub(crate) fn set(&mut self, attribute: &str, value: impl Into<String>) {
        match self.attributes.iter_mut().find(|(name, _)| name == attribute) {
            Some((_, old)) => *old = value.into(),
            None => self.attributes.push((attribute.to_owned(), value.into())),
        }
    }

    #[must_use]
    pub(crate) fn with(mut self, attribute: &str, value: impl Into<String>) -> Self {
        self.set(attribute, value);
        self
    }

    #[must_use]
    pub(crate) fn with_children(mut self, children: impl IntoIterator<Item = Self>) -> Self {
        self.children.extend(children);
        self
    }

    pub(crate) fn children_named<'a>(&'a self, name: &'a str) -> impl Iterator<Item = &'a Self> {
        self.children.iter().filter(move |child| child.name == name)
    }

    /// Places an error at this element.
    pub(crate) fn locate(&self, error: Error) -> Error {
        let error = error.at(format!("line {}: <{}>", self.line, self.name));
        self.file.iter().fold(error, Error::in_file)
    }

    pub(crate) fn error(&self, cause: impl Into<String>) -> Error {
        self.locate(Error::input(cause))
    }

    /// Reads an attribute, if it is there. A failure is placed at it.
    pub(crate) fn read<T>(
        &self,
        attribute: &str,
        parse: impl FnOnce(&str) -> Result<T>,
    ) -> Result<Option<T>> {
        self.get(attribute).map(parse).transpose().map_err(|error| self.locate(error.at(attribute)))
    }

    pub(crate) fn required(&self, attribute: &str) -> Result<&str> {
        self.get(attribute).ok_or_else(|| self.error(format!("needs the attribute `{attribute}`")))
    }
}
