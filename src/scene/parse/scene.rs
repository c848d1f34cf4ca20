//! Opens a scene, and sets its keys.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use toml::Value;

use super::document::Document;
use super::snapshot::{self, Resumed};
use crate::error::{Error, Result, check_range, find_by_name};
use crate::io::{Inputs, SceneSource, extension_of, read_text};
use crate::scene::schema::{Layout, PropTable, SceneFile, VERSION};
use crate::sim::{Quality, Solver, WorldSettings};

const BUILT_IN: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/scenes.rs"));
/// The built-in scene that plays when none is named.
pub(crate) const DEMO: &str = "blast";
/// What is done with a character that comes without a scene.
const CHARACTER_ONLY: &str = "[[crowd]]\nposition = [0, 0.01, 0]\nvary.shove = [0.5, 2]";
/// Eleven days, which keeps the number of steps within 32 bits at any usual rate.
const LONGEST_SECONDS: f32 = 1e6;
const MAX_TABLES: [(&str, usize); 4] =
    [("crowd", 10_000), ("prop", 10_000), ("event", 100_000), ("shot", 100_000)];

/// A scene, read and checked.
///
/// ```
/// use throng::{Gpu, GpuOptions, scene::Scene};
///
/// let mut scene = Scene::open("builtin:reference")?;
/// scene.set_count(4)?;
/// let figures = scene.build(&Gpu::new(&GpuOptions::default())?)?.run(1.0)?;
/// assert_eq!(figures.bodies, 64);
/// # Ok::<(), throng::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Scene {
    pub(in crate::scene) document: Document,
    pub(in crate::scene) file: SceneFile,
    pub(in crate::scene) is_character_only: bool,
    pub(in crate::scene) resumed: Option<Arc<Resumed>>,
    /// Whether it comes from a snapshot or a pose file, and so has been run already.
    pub(in crate::scene) is_recorded: bool,
    /// Its own file.
    pub(crate) inputs: Inputs,
}

impl Scene {
    /// Opens a scene file, or a `.snap` file to go on from.
    /// A character, from a file or built in, is stood in a grid, limp, and given a seeded shove.
    pub fn open(input: impl AsRef<Path>) -> Result<Self> {
        Inputs::record(|| Self::read(input.as_ref())).map(|(scene, inputs)| Self { inputs, ..scene })
    }

    fn read(path: &Path) -> Result<Self> {
        if extension_of(path) == "toml" {
            return Self::from_document(Document::parse(&read_text(path)?, Some(path))?);
        }
        if extension_of(path) == snapshot::EXTENSION {
            return Self::from_snapshot(path).map_err(|error| error.in_file(path));
        }
        let name =
            path.to_str().ok_or_else(|| Error::input("its path is not valid Unicode").in_file(path))?;
        if !path.exists()
            && Self::built_in_names().any(|built_in| built_in == name.trim_start_matches("builtin:"))
        {
            let template = name.trim_start_matches("builtin:");
            let cause =
                format!("no such file; `throng new {template}` writes the built-in scene of that name");
            return Err(Error::input(cause).in_file(path));
        }
        let mut scene = Self { is_character_only: true, ..Self::parse(CHARACTER_ONLY)? };
        scene.set_value("crowd.character", name)?;
        Ok(scene)
    }

    fn from_snapshot(path: &Path) -> Result<Self> {
        let (resumed, source) = Resumed::open(path)?;
        Ok(Self { resumed: Some(Arc::new(resumed)), ..Self::from_source(&source.or_beside(path))? })
    }

    /// Reads a scene from its text. Its paths start from the current folder.
    pub fn parse(text: &str) -> Result<Self> {
        Self::from_document(Document::parse(text, None)?)
    }

    /// A scene that has no file. Its paths start from `folder`.
    #[cfg(feature = "cli")]
    pub(crate) fn of_table(table: &toml::Table, folder: &Path) -> Result<Self> {
        Self::from_document(Document::parse(&table.to_string(), None)?.in_folder(folder))
    }

    /// The names of the built-in scenes.
    pub fn built_in_names() -> impl Iterator<Item = &'static str> {
        BUILT_IN.iter().map(|&(name, _)| name)
    }

    /// The commented text of a built-in scene.
    pub fn built_in_text(name: &str) -> Result<&'static str> {
        Ok(BUILT_IN[find_by_name("built-in scene", name, Self::built_in_names())?].1)
    }

    /// The scene that `throng run` plays with no input. It expects nothing, since any key may be set over it.
    pub fn demo() -> Result<Self> {
        Self::without_expectations(DEMO)
    }

    pub(in crate::scene) fn without_expectations(built_in: &str) -> Result<Self> {
        let mut document = Document::parse(Self::built_in_text(built_in)?, None)?;
        document.table.remove("expect");
        Self::from_document(document)
    }

    fn from_document(mut document: Document) -> Result<Self> {
        // Checked before the keys, which a newer version may have more of.
        let version = document.table.get("version").and_then(Value::as_integer);
        if let Some(version) = version.filter(|version| !(1..=VERSION.into()).contains(version)) {
            let advice = if version > 0 { "; a newer one may read it" } else { "" };
            let cause = format!("is {version}, and this throng reads scenes of version {VERSION}{advice}");
            return Err(document.locate("version", Error::input(cause)));
        }
        for (list, most) in MAX_TABLES {
            let count = document.table.get(list).and_then(Value::as_array).map_or(0, Vec::len);
            check_range(&format!("the number of [[{list}]] tables"), count, 0..=most)
                .map_err(|error| document.in_file(error))?;
        }
        let usual_crowds = if document.table.contains_key("prop") { 0 } else { 1 };
        document.table.entry("crowd").or_insert_with(|| vec![toml::Table::new(); usual_crowds].into());
        let mut file: SceneFile = document.read()?;
        file.groups = file.crowd.iter().cloned().chain(file.prop.iter().map(PropTable::as_crowd)).collect();
        file.settings().validate().map_err(|(key, error)| document.locate(key, error))?;
        check_range("it", file.seconds.0, 0.0..=LONGEST_SECONDS)
            .map_err(|error| document.locate("seconds", error))?;
        let (is_character_only, resumed, is_recorded, inputs) = Default::default();
        let scene = Self { document, file, is_character_only, resumed, is_recorded, inputs };
        scene.check().map(|()| scene)
    }

    /// Sets any key, as in `solver.substeps`. `crowd.count` is every crowd's, and `crowd.1.count` the second's.
    /// The value is TOML, or else taken as text.
    pub fn set(&mut self, key: &str, value: &str) -> Result<()> {
        self.set_value(key, value.trim().parse::<Value>().unwrap_or_else(|_| value.into()))
    }

    pub(crate) fn set_value(&mut self, key: &str, value: impl Into<Value>) -> Result<()> {
        let mut document = self.document.clone();
        document.set(key, &value.into())?;
        Self { document: self.document, file: self.file, .. } = Self::from_document(document)?;
        Ok(())
    }

    /// The members that are run. If it is empty, all are.
    pub(crate) fn only(&self) -> &[u64] {
        &self.file.only
    }

    /// Drops its bounds on all other figures.
    #[cfg(feature = "cli")]
    pub(crate) fn keep_expectations(&mut self, figures: &[&str]) {
        self.file.expect.retain(|key, _| figures.contains(&key));
        self.document.table.insert("expect".into(), self.file.expect.clone().into());
    }

    /// Of each crowd, and then each prop.
    pub(crate) fn crowd_names(&self) -> Vec<Option<String>> {
        self.file.groups.iter().map(|crowd| crowd.name.clone()).collect()
    }

    /// Sets all the `[solver]` keys to a preset.
    pub fn set_quality(&mut self, quality: Quality) -> Result<()> {
        let keys = Value::try_from(Solver::from(quality)).map_err(|error| Error::input(error.to_string()))?;
        self.set_value("solver", keys)
    }

    /// Sets the number of ragdolls in all the crowds, shared among them as it was. Explicit layouts are served first.
    pub fn set_count(&mut self, count: u64) -> Result<()> {
        let crowds: Vec<(bool, u64)> =
            self.file.crowd.iter().map(|crowd| (crowd.layout() == Layout::Explicit, crowd.count())).collect();
        let mut shares: Vec<u64> = vec![0; crowds.len()];
        let mut left = count;
        for (share, &(_, had)) in shares.iter_mut().zip(&crowds).filter(|(_, crowd)| crowd.0) {
            *share = had.min(left);
            left -= *share;
        }
        let weight = |had: u64| u128::from(had.max(1));
        let mut weight_left: u128 = crowds.iter().filter(|crowd| !crowd.0).map(|&(_, had)| weight(had)).sum();
        for (share, &(_, had)) in shares.iter_mut().zip(&crowds).filter(|(_, crowd)| !crowd.0) {
            *share = ((u128::from(left) * weight(had) + weight_left / 2) / weight_left) as u64;
            (left, weight_left) = (left - *share, weight_left - weight(had));
        }
        if left > 0 {
            let cause = format!(
                "a count of {count} was asked for, and the scene has places for only {}",
                count - left
            );
            return Err(self.document.in_file(Error::input(cause)));
        }
        let set = |(index, share): (usize, u64)| {
            self.set_value(&format!("crowd.{index}.count"), share.min(i64::MAX as u64) as i64)
        };
        shares.into_iter().enumerate().try_for_each(set)
    }

    /// How long it runs.
    pub fn seconds(&self) -> f32 {
        self.file.seconds.0
    }

    /// The settings of its world.
    pub fn settings(&self) -> WorldSettings {
        self.file.settings()
    }

    pub(crate) fn source(&self) -> SceneSource {
        let folder = std::env::current_dir().unwrap_or_default().join(self.document.folder());
        SceneSource { folder: folder.to_string_lossy().into_owned(), toml: self.document.table.to_string() }
    }

    pub(crate) fn from_source(SceneSource { folder, toml }: &SceneSource) -> Result<Self> {
        let document = Document::parse(toml, Some(&PathBuf::from(folder).join("(the recorded scene)")))?;
        Ok(Self { is_recorded: true, ..Self::from_document(document)? })
    }

    /// The snapshot that it resumes from.
    pub(crate) fn resumed_file(&self) -> Option<&Path> {
        self.resumed.as_ref().map(|resumed| resumed.file.as_path())
    }

    /// The steps that its world has taken when it is built: none, unless it is from a snapshot.
    pub fn first_step(&self) -> u32 {
        self.resumed.as_ref().map_or(0, |resumed| resumed.snapshot.steps())
    }

    /// Its file, if that has no keys.
    pub(crate) fn empty_file(&self) -> Option<&Path> {
        self.document.empty_file()
    }

    /// The number of ragdolls in its crowds.
    pub(crate) fn count(&self) -> u64 {
        self.file.crowd.iter().map(|crowd| crowd.count()).sum()
    }

    /// Its file, or else its first character.
    pub(crate) fn title(&self) -> String {
        let character =
            self.file.crowd.first().filter(|_| self.is_character_only).map(|crowd| crowd.character());
        let file = self.document.file().map(|file| file.display().to_string());
        file.unwrap_or_else(|| character.unwrap_or("a built-in scene").into())
    }

    /// Its keys as they now stand.
    pub(crate) fn text(&self) -> String {
        self.document.table.to_string()
    }
}
