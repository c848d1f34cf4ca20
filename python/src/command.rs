//! Calls a command.

use std::cell::{Cell, RefCell};
use std::ffi::OsString;
use std::time::Instant;

use pyo3::prelude::*;
use throng::cli::Caller;
use throng::host::{SceneRecipe, from_json};

use crate::raised;
use crate::world::PATIENCE;

struct Listener<'a> {
    progress: &'a Py<PyAny>,
    last_told: Cell<Instant>,
    result: RefCell<String>,
    warnings: RefCell<Vec<String>>,
    /// What Python raised meanwhile, such as `KeyboardInterrupt`.
    exception: RefCell<Option<PyErr>>,
}

impl Caller for Listener<'_> {
    fn result(&self, json: String) {
        self.result.replace(json);
    }

    fn warn(&self, warning: &str) {
        self.warnings.borrow_mut().push(warning.to_owned());
    }

    fn progress(&self, done: u64, total: u64) {
        if self.last_told.get().elapsed() < PATIENCE {
            return;
        }
        self.last_told.set(Instant::now());
        let told = Python::attach(|py| {
            py.check_signals().and_then(|()| self.progress.call1(py, (done, total)).map(drop))
        });
        if let Err(exception) = told {
            self.exception.borrow_mut().get_or_insert(exception);
        }
    }

    fn wants_to_stop(&self) -> bool {
        self.exception.borrow().is_some()
    }
}

/// Returns the exit status, the JSON and the warnings.
#[pyfunction]
pub(crate) fn call(
    py: Python<'_>,
    words: Vec<OsString>,
    recipe: Option<&str>,
    progress: Py<PyAny>,
) -> PyResult<(u8, String, Vec<String>)> {
    py.detach(|| {
        let scene =
            recipe.map(|recipe| from_json::<SceneRecipe>(recipe)?.open()).transpose().map_err(raised)?;
        let (result, warnings, exception) = Default::default();
        let listener = Listener {
            progress: &progress,
            last_told: Cell::new(Instant::now()),
            result,
            warnings,
            exception,
        };
        let status = throng::cli::call(&words, scene.as_ref(), &listener);
        listener.exception.take().map_or(Ok(()), Err)?;
        Ok((status.map_err(raised)?, listener.result.take(), listener.warnings.take()))
    })
}
