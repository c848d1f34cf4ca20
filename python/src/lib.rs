//! `throng._native`. It only carries values between Python and `throng::host`: structured ones as JSON, and arrays as
//! bytes. `throng/_native.pyi` has the signatures.

mod command;
mod world;

use pyo3::prelude::*;
use throng::ErrorKind;

pyo3::import_exception!(throng._errors, GpuError);
pyo3::import_exception!(throng._errors, InputError);

fn raised(error: throng::Error) -> PyErr {
    match error.kind() {
        ErrorKind::Gpu => GpuError::new_err(error.to_string()),
        _ => InputError::new_err(error.to_string()),
    }
}

/// Lets other Python threads run meanwhile.
fn detached<T: Send>(py: Python<'_>, work: impl FnOnce() -> throng::Result<T> + Send) -> PyResult<T> {
    py.detach(work).map_err(raised)
}

#[pymodule]
mod _native {
    use std::path::PathBuf;

    use pyo3::prelude::*;
    use throng::host::{self, SceneRecipe, from_json};

    #[pymodule_export]
    use super::command::call;
    use super::detached;
    #[pymodule_export]
    use super::world::World;

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");

    #[pyfunction]
    fn scene_text(py: Python<'_>, recipe: &str) -> PyResult<String> {
        detached(py, || from_json::<SceneRecipe>(recipe)?.text())
    }

    #[pyfunction]
    fn files_of(py: Python<'_>, recipes: &str) -> PyResult<Vec<PathBuf>> {
        detached(py, || Ok(host::files_of(&from_json::<Vec<SceneRecipe>>(recipes)?)))
    }

    #[pyfunction]
    fn sweep_of(py: Python<'_>, keys: &str) -> PyResult<String> {
        detached(py, || host::sweep_of(from_json(keys)?))
    }
}
