//! A scene as plain data, which can be sent to another process.

use std::path::PathBuf;

use serde::Deserialize;
use serde_json::json;
use toml::{Table, Value};

use crate::error::Result;
use crate::scene::{Scene, Sweep, Variant, inputs_of};

/// With neither a path nor a table, it is the built-in scene.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct SceneRecipe {
    path: Option<PathBuf>,
    table: Option<Table>,
    /// Where the table's paths start from.
    folder: PathBuf,
    /// Each is `count`, `quality` or a scene key. They are applied in turn.
    settings: Vec<(String, Value)>,
}

impl SceneRecipe {
    /// Reads and checks the scene, but loads none of its files.
    pub fn open(&self) -> Result<Scene> {
        let mut scene = match (&self.path, &self.table) {
            (Some(path), _) => Scene::open(path)?,
            (None, Some(table)) => Scene::of_table(table, &self.folder)?,
            (None, None) => Scene::demo()?,
        };
        for setting in &self.settings {
            let variant = Variant(vec![setting.clone()]);
            variant.apply_quality(&mut scene)?;
            variant.apply(&mut scene)?;
        }
        Ok(scene)
    }

    /// The TOML of a file that would give the same scene.
    pub fn text(&self) -> Result<String> {
        Ok(self.open()?.source().toml)
    }
}

/// The absolute path of each file that some scenes need. One that cannot be opened is followed as far as it can be.
pub fn files_of(recipes: &[SceneRecipe]) -> Vec<PathBuf> {
    let scenes: Vec<(Option<Scene>, PathBuf)> =
        recipes.iter().map(|recipe| (recipe.open().ok(), recipe.path.clone().unwrap_or_default())).collect();
    let inputs = inputs_of(scenes.iter().map(|(scene, path)| scene.as_ref().ok_or(path.as_path())));
    let named = scenes.iter().filter_map(|(_, path)| std::path::absolute(path).ok());
    inputs.paths().map(PathBuf::from).chain(named).filter(|path| path.is_file()).collect()
}

/// The label and the settings of each combination, as JSON. The last key changes fastest.
pub fn sweep_of(keys: Vec<(String, Vec<Value>)>) -> Result<String> {
    let variants = Sweep(keys).variants()?;
    Ok(json!(variants.iter().map(|variant| (variant.label(), &variant.0)).collect::<Vec<_>>()).to_string())
}
