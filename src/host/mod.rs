//! throng for a program in another language, such as the Python module: scenes as data, and a world that takes arrays.

mod actions;
mod additions;
mod arrays;
mod changes;
mod devices;
mod recipe;
mod session;

pub use arrays::{Array, Lens};
pub(crate) use devices::shared_gpu;
pub use recipe::{SceneRecipe, files_of, sweep_of};
pub use session::{BuildOptions, Session};

use crate::error::{Error, Result};

/// Reads arguments that were passed as JSON.
pub fn from_json<T: serde::de::DeserializeOwned>(text: &str) -> Result<T> {
    serde_path_to_error::deserialize(&mut serde_json::Deserializer::from_str(text)).map_err(|error| {
        let cause = error.inner().to_string();
        Error::input(cause.rsplit_once(" at line ").map_or(&*cause, |parts| parts.0))
            .at(format!("`{}`", error.path()))
    })
}
