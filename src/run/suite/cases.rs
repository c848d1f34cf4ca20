//! Finds the scenes under some paths, and makes a case of each variant of their sweeps.

use std::collections::HashSet;
use std::fmt;
use std::path::{Component, Path, PathBuf};
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::error::{Error, Result, find_by_name};
use crate::geometry::random::split_mix;
use crate::io::extension_of;
use crate::scene::{Scene, Variant};

pub(crate) struct Case {
    /// Its file's path without `.toml`, and then any values of its sweep, as in `scenes/heap[seed=2]`.
    pub(crate) name: String,
    pub(crate) file: PathBuf,
    pub(crate) tags: Vec<String>,
    pub(crate) scene: Result<Scene>,
}

/// What is set over every scene.
pub(crate) struct Overrides<'a> {
    pub(crate) apply: &'a dyn Fn(&mut Scene) -> Result<()>,
    /// Whether that fixes a key, which is then not swept.
    pub(crate) sets: &'a dyn Fn(&str) -> bool,
    pub(crate) max_count: Option<u64>,
}

/// Which cases to keep. A list that is empty asks for nothing.
pub(crate) struct Choice<'a> {
    /// Parts of names, or with `is_exact` whole ones.
    pub(crate) names: &'a [String],
    pub(crate) is_exact: bool,
    pub(crate) skipped_names: &'a [String],
    pub(crate) tags: &'a [String],
    pub(crate) skipped_tags: &'a [String],
}

/// One of several parts of a suite, numbered from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Shard {
    pub(crate) number: u32,
    pub(crate) of: u32,
}

impl Shard {
    /// It depends on the name alone, so no case moves when others come or go.
    pub(crate) fn has(self, name: &str) -> bool {
        split_mix(crc32fast::hash(name.as_bytes()).into()) % u64::from(self.of) + 1 == u64::from(self.number)
    }
}

impl FromStr for Shard {
    type Err = &'static str;

    fn from_str(text: &str) -> std::result::Result<Self, Self::Err> {
        let shard = text
            .split_once('/')
            .and_then(|(number, of)| Some(Self { number: number.parse().ok()?, of: of.parse().ok()? }));
        shard
            .filter(|shard| (1..=shard.of).contains(&shard.number))
            .ok_or("it must be K/N with K from 1 to N, as in 2/8")
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.number, self.of)
    }
}

/// In order of name. A scene that cannot be read is a case too, which cannot pass.
pub(crate) fn find_cases(paths: &[PathBuf], overrides: &Overrides<'_>) -> Result<Vec<Case>> {
    let mut files: Vec<PathBuf> = Vec::new();
    for path in paths {
        let before = files.len();
        match path.is_dir() {
            true => find_scenes(path, &mut HashSet::new(), &mut files)?,
            false => files.push(path.clone()),
        }
        if files.len() == before {
            return Err(Error::input("has no scenes (.toml files) in it").in_file(path));
        }
    }
    let mut seen: HashSet<PathBuf> = HashSet::new();
    files.retain(|file| seen.insert(file.canonicalize().unwrap_or_else(|_| file.clone())));
    let mut by_file: Vec<Vec<Case>> = files.iter().map(|file| cases_of(file, overrides)).collect();
    by_file.sort_by_key(|cases| name_of(&cases[0].file));
    Ok(by_file.into_iter().flatten().collect())
}

/// Hidden files and folders are left out. `visited` keeps a link from leading round for ever.
fn find_scenes(folder: &Path, visited: &mut HashSet<PathBuf>, found: &mut Vec<PathBuf>) -> Result<()> {
    let unreadable = |error: std::io::Error| Error::input(format!("cannot be read: {error}")).in_file(folder);
    if !visited.insert(folder.canonicalize().map_err(unreadable)?) {
        return Ok(());
    }
    let mut entries =
        folder.read_dir().and_then(Iterator::collect::<std::io::Result<Vec<_>>>).map_err(unreadable)?;
    entries.sort_by_key(|entry| entry.file_name());
    for entry in entries.iter().filter(|entry| !entry.file_name().as_encoded_bytes().starts_with(b".")) {
        match entry.path() {
            path if path.is_dir() => find_scenes(&path, visited, found)?,
            path if extension_of(&path) == "toml" => found.push(path),
            _ => {}
        }
    }
    Ok(())
}

/// From the current folder if it is under that, so that it is the same on every machine.
fn name_of(file: &Path) -> String {
    let here = std::env::current_dir().unwrap_or_default();
    let path = file.strip_prefix(here).unwrap_or(file);
    let path = if extension_of(path) == "toml" { path.with_extension("") } else { path.to_owned() };
    let path: PathBuf = path.components().filter(|&part| part != Component::CurDir).collect();
    path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
}

/// There is at least one.
fn cases_of(file: &Path, overrides: &Overrides<'_>) -> Vec<Case> {
    let case = |label: String, tags: &[String], scene: Result<Scene>| {
        let name = if label.is_empty() { name_of(file) } else { format!("{}[{label}]", name_of(file)) };
        Case { name, file: file.to_owned(), tags: tags.to_vec(), scene }
    };
    let all = Scene::open(file).and_then(|scene| {
        let mut overridden = scene.clone();
        (overrides.apply)(&mut overridden)?;
        let mut sweep = overridden.sweep()?;
        sweep.0.retain(|(key, _)| !(overrides.sets)(key));
        let of =
            |variant: &Variant| case(variant.label(), overridden.tags(), varied(&scene, variant, overrides));
        Ok(sweep.variants()?.iter().map(of).collect())
    });
    all.unwrap_or_else(|error| vec![case(String::new(), &[], Err(error))])
}

fn varied(scene: &Scene, variant: &Variant, overrides: &Overrides<'_>) -> Result<Scene> {
    let mut scene = scene.clone();
    variant.apply_quality(&mut scene)?;
    (overrides.apply)(&mut scene)?;
    variant.apply(&mut scene)?;
    overrides.max_count.filter(|&most| scene.count() > most).map(|most| scene.set_count(most)).transpose()?;
    Ok(scene)
}

impl Choice<'_> {
    /// Fails if a tag is unknown, or if nothing is left. A scene that cannot be read may have any tag.
    pub(crate) fn keep(&self, mut cases: Vec<Case>) -> Result<Vec<Case>> {
        let mut known: Vec<&str> = cases.iter().flat_map(|case| &case.tags).map(String::as_str).collect();
        known.sort_unstable();
        known.dedup();
        if cases.iter().all(|case| case.scene.is_ok()) {
            self.tags.iter().try_for_each(|tag| find_by_name("tag", tag, known.iter().copied()).map(drop))?;
        }
        let all = cases.len();
        cases.retain(|case| {
            let is_named =
                |name: &String| if self.is_exact { case.name == *name } else { case.name.contains(name) };
            let has = |tag: &String| case.tags.contains(tag);
            let is_unread = case.scene.is_err() && case.tags.is_empty();
            (self.names.is_empty() || self.names.iter().any(is_named))
                && (self.tags.is_empty() || is_unread || self.tags.iter().any(has))
                && !self.skipped_names.iter().any(|name| case.name.contains(name))
                && !self.skipped_tags.iter().any(has)
        });
        if cases.is_empty() {
            return Err(Error::input(format!(
                "the filters leave none of the {all} cases; --list without them shows all"
            )));
        }
        Ok(cases)
    }
}
