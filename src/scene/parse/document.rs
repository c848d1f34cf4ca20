//! A scene's TOML: its text, its overridden keys, and the line of any key.

use std::path::{Path, PathBuf};

use toml::de::{DeTable, DeValue};
use toml::{Table, Value};

use super::messages::{misplaced_key_hint, plain_message, syntax_message};
use crate::error::{Error, Result};
use crate::scene::schema::{Conflict, SceneFile};

/// The deepest real key, in a table of a list of a table and so on, has about ten.
const MAX_KEY_PARTS: usize = 32;

#[derive(Clone, Debug)]
pub(crate) struct Document {
    /// `None` for a scene with no file, whose line numbers would be of no use.
    file: Option<PathBuf>,
    /// The folder that the scene's paths start from.
    folder: PathBuf,
    text: String,
    pub(crate) table: Table,
    /// The keys that no longer have the text's values, as `crowd.0.count`.
    overridden: Vec<String>,
}

impl Document {
    pub(crate) fn parse(text: &str, file: Option<&Path>) -> Result<Self> {
        let mut document = Self {
            file: file.map(Path::to_owned),
            folder: file.and_then(Path::parent).unwrap_or(Path::new("")).to_owned(),
            text: text.to_owned(),
            table: Table::new(),
            overridden: Vec::new(),
        };
        document.table = text.parse().map_err(|error: toml::de::Error| {
            document.in_file(match error.span() {
                Some(span) => Error::input(syntax_message(error.message(), text, span.start))
                    .at(document.line_at(span.start)),
                None => Error::input(error.message()),
            })
        })?;
        // A figure's path may be one quoted key or several bare ones; setting it must replace either.
        if let Some(Value::Table(bounds)) = document.table.get_mut("expect") {
            let mut nested = Value::Table(Table::new());
            for (figure, bound) in std::mem::take(bounds) {
                let path: Vec<&str> = figure.split('.').collect();
                assign(&mut nested, &path, &bound, "expect", &mut Vec::new())
                    .map_err(|error| document.locate(&format!("expect.{figure}"), error))?;
            }
            document.table.insert("expect".into(), nested);
        }
        Ok(document)
    }

    pub(crate) fn file(&self) -> Option<&Path> {
        self.file.as_deref()
    }

    /// The file, if it is empty, which is usually a mistake.
    pub(crate) fn empty_file(&self) -> Option<&Path> {
        self.file.as_deref().filter(|_| self.text.trim().is_empty())
    }

    pub(crate) fn folder(&self) -> &Path {
        &self.folder
    }

    #[cfg(feature = "cli")]
    pub(crate) fn in_folder(self, folder: &Path) -> Self {
        Self { folder: folder.to_owned(), ..self }
    }

    /// Every string in the scene as a path, since any may name a file.
    #[cfg(feature = "cli")]
    pub(crate) fn paths(&self) -> Vec<PathBuf> {
        let (mut paths, mut values): (Vec<PathBuf>, Vec<&Value>) =
            (Vec::new(), self.table.values().collect());
        while let Some(value) = values.pop() {
            match value {
                Value::Table(table) => values.extend(table.values()),
                Value::Array(list) => values.extend(list),
                Value::String(name) => match crate::io::resolve_path(name, self.folder()) {
                    path if crate::rig::is_rig_file(&path) => {
                        paths.extend(["rdl", "rlx"].map(|half| path.with_extension(half)))
                    }
                    path => paths.push(path),
                },
                _ => {}
            }
        }
        paths
    }

    /// Sets a key such as `solver.substeps`, `crowd.1.count`, or `crowd.count` for every crowd.
    pub(crate) fn set(&mut self, key: &str, value: &Value) -> Result<()> {
        let dotted = dotted(key);
        let path: Vec<&str> = dotted.split('.').map(str::trim).collect();
        let mut root = Value::Table(self.table.clone());
        assign(&mut root, &path, value, "", &mut self.overridden)
            .map_err(|error| error.at(format!("setting `{key}`")))?;
        if let Value::Table(table) = root {
            self.table = table;
        }
        Ok(())
    }

    pub(crate) fn read(&self) -> Result<SceneFile> {
        serde_path_to_error::deserialize(Value::Table(self.table.clone())).map_err(|error| {
            let message = error.inner().message();
            let path = error.path().to_string();
            let cause = misplaced_key_hint(&path, message).unwrap_or_else(|| plain_message(message));
            self.locate(&path, Error::input(cause))
        })
    }

    /// One table of a list at the top of the file.
    pub(crate) fn entry(&self, list: &str, index: usize) -> Entry<'_> {
        Entry { document: Some(self), path: format!("{list}[{index}]") }
    }

    /// Adds the file, line and key, such as `crowd[0].count`, to an error.
    pub(crate) fn locate(&self, key: &str, error: Error) -> Error {
        let path = dotted(key);
        let is_within = |inner: &str, outer: &str| strip_key(inner, outer).is_some();
        let line = self.find(&path);
        let was_set = self
            .overridden
            .iter()
            .any(|set| is_within(&path, set) || (is_within(set, &path) && line.is_none()));
        match line {
            _ if was_set => error.at(format!("setting `{key}`")),
            Some(offset) if self.file.is_some() => {
                self.in_file(error.at(format!("`{key}`")).at(self.line_at(offset)))
            }
            _ => self.in_file(error.at(format!("`{key}`"))),
        }
    }

    pub(crate) fn in_file(&self, error: Error) -> Error {
        match &self.file {
            Some(file) => error.in_file(file),
            None => error,
        }
    }

    fn line_at(&self, offset: usize) -> String {
        format!("line {}", 1 + self.text.bytes().take(offset).filter(|&byte| byte == b'\n').count())
    }

    /// The offset of a key in the text or, for an absent key of a table in a list, the offset of that table.
    fn find(&self, path: &str) -> Option<usize> {
        let root = DeValue::Table(DeTable::parse(&self.text).ok()?.into_inner());
        let (mut value, mut rest, mut entry) = (&root, path, None);
        loop {
            let next = match value {
                DeValue::Table(table) => table
                    .iter()
                    .find_map(|(key, inner)| Some((key.span(), inner, strip_key(rest, key.get_ref())?))),
                DeValue::Array(items) => (items.iter().enumerate()).find_map(|(index, inner)| {
                    Some((inner.span(), inner, strip_key(rest, &index.to_string())?))
                }),
                _ => None,
            };
            let Some((span, inner, after)) = next else {
                return entry;
            };
            if after.is_empty() {
                return Some(span.start);
            }
            entry = Some(span.start).filter(|_| entry.is_some() || value.is_array());
            (value, rest) = (inner.get_ref(), after);
        }
    }
}

/// A table in a list, such as `crowd[0]`, which gives errors their file, line and key.
pub(crate) struct Entry<'a> {
    /// None for the arguments of a call, which are in no file.
    document: Option<&'a Document>,
    path: String,
}

impl Entry<'_> {
    #[cfg(feature = "cli")]
    pub(crate) const ARGUMENTS: Self = Self { document: None, path: String::new() };

    /// Reads keys as a scene's are read.
    #[cfg(feature = "cli")]
    pub(crate) fn read<T: serde::de::DeserializeOwned>(&self, keys: Value) -> Result<T> {
        serde_path_to_error::deserialize(keys).map_err(|error| {
            self.key(&error.path().to_string(), Error::input(plain_message(error.inner().message())))
        })
    }

    /// One table of a list in this one.
    pub(crate) fn entry(&self, list: &str, index: usize) -> Self {
        Self { document: self.document, path: format!("{}.{list}[{index}]", self.path) }
    }

    /// A table in this one.
    pub(crate) fn table(&self, key: &str) -> Self {
        Self { document: self.document, path: format!("{}.{key}", self.path) }
    }

    pub(crate) fn whole(&self, error: Error) -> Error {
        match self.document {
            Some(document) => document.locate(&self.path, error),
            None => error,
        }
    }

    pub(crate) fn key(&self, key: &str, error: Error) -> Error {
        match self.document {
            Some(document) => document.locate(&format!("{}.{key}", self.path), error),
            None => error.at(format!("`{key}`")),
        }
    }

    /// Fails if there is a conflict.
    pub(crate) fn refuse(&self, conflict: Option<Conflict>) -> Result<()> {
        conflict.map_or(Ok(()), |(key, cause)| Err(self.key(key, Error::input(cause))))
    }
}

fn dotted(key: &str) -> String {
    key.replace('[', ".").replace([']', '"'], "")
}

/// What follows `key` in a dotted path that starts with it.
fn strip_key<'a>(path: &'a str, key: &str) -> Option<&'a str> {
    path.strip_prefix(key).and_then(|rest| if rest.is_empty() { Some(rest) } else { rest.strip_prefix('.') })
}

/// Sets `path` under `target`, which is itself at `here`, and lists what it set.
fn assign(target: &mut Value, path: &[&str], value: &Value, here: &str, set: &mut Vec<String>) -> Result<()> {
    if path.len() > MAX_KEY_PARTS {
        return Err(Error::input(format!("has more than {MAX_KEY_PARTS} parts")));
    }
    let Some((&key, rest)) = path.split_first() else {
        match (target, value) {
            (Value::Table(old), Value::Table(new)) if here.starts_with("expect") => old.extend(new.clone()),
            (target, _) => *target = value.clone(),
        }
        set.push(here.to_owned());
        return Ok(());
    };
    let below = |key: &str| if here.is_empty() { key.to_owned() } else { format!("{here}.{key}") };
    match (target, key.parse::<usize>()) {
        (Value::Table(table), _) => {
            let inner = table.entry(key).or_insert_with(|| Value::Table(Table::new()));
            assign(inner, rest, value, &below(key), set)
        }
        (Value::Array(items), Ok(index)) => {
            let count = items.len();
            let missing =
                || Error::input(format!("`{here}` has no entry {index}: it has {count}, numbered from 0"));
            let item = items.get_mut(index).ok_or_else(missing)?;
            assign(item, rest, value, &below(key), set)
        }
        (Value::Array(items), Err(_)) if !items.is_empty() => (items.iter_mut().enumerate())
            .try_for_each(|(index, item)| assign(item, path, value, &below(&index.to_string()), set)),
        _ => Err(Error::input(format!("`{here}` has no keys of its own"))),
    }
}
