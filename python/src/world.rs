//! A world to step.

use std::path::PathBuf;
use std::sync::Mutex;
use std::time::Duration;

use pyo3::prelude::*;
use pyo3::types::PyByteArray;
use throng::Error;
use throng::host::{Session, from_json};

use crate::detached;

/// How long Python is kept from its signals.
pub(crate) const PATIENCE: Duration = Duration::from_millis(50);

#[pyclass(frozen, module = "throng._native")]
pub(crate) struct World {
    /// None only while it is dropped.
    session: Mutex<Option<Session>>,
    #[pyo3(get)]
    warnings: Vec<String>,
}

fn rows<const N: usize>(bytes: &[u8]) -> Vec<[f64; N]> {
    bytemuck::pod_collect_to_vec::<u8, f64>(bytes).as_chunks().0.to_vec()
}

impl World {
    fn with<T: Send>(
        &self,
        py: Python<'_>,
        work: impl FnOnce(&mut Session) -> throng::Result<T> + Send,
    ) -> PyResult<T> {
        detached(py, || {
            Session::check_process()?;
            let mut session = self.session.lock().ok();
            work(
                session
                    .as_mut()
                    .and_then(|own| own.as_mut())
                    .ok_or_else(|| Error::input("the world failed in an earlier call"))?,
            )
        })
    }
}

impl Drop for World {
    /// In a forked process, freeing it would wait for a driver's thread that is not there.
    fn drop(&mut self) {
        if Session::check_process().is_err() {
            std::mem::forget(self.session.get_mut().map(Option::take));
        }
    }
}

#[pymethods]
impl World {
    #[new]
    fn new(py: Python<'_>, recipe: &str, options: &str) -> PyResult<Self> {
        let (session, warnings) = detached(py, || Session::new(&from_json(recipe)?, from_json(options)?))?;
        Ok(Self { session: Mutex::new(Some(session)), warnings })
    }

    /// The slots, the most bodies in one, the steps taken, and the steps in a second.
    fn sizes(&self, py: Python<'_>) -> PyResult<(usize, usize, u32, f32)> {
        self.with(py, |session| {
            Ok((session.slots(), session.most_bodies(), session.steps(), session.step_hz()))
        })
    }

    /// Takes some of these steps, and returns how many.
    fn step(&self, py: Python<'_>, count: u32) -> PyResult<u32> {
        self.with(py, |session| session.step(count, PATIENCE))
    }

    fn read<'py>(&self, py: Python<'py>, array: &str) -> PyResult<Bound<'py, PyByteArray>> {
        Ok(PyByteArray::new(py, &self.with(py, |session| session.read(from_json(array)?))?))
    }

    fn bodies(&self, py: Python<'_>, ragdoll: u64) -> PyResult<Vec<(String, [f32; 7])>> {
        self.with(py, |session| session.bodies(ragdoll))
    }

    fn outcomes(&self, py: Python<'_>) -> PyResult<String> {
        self.with(py, Session::outcomes)
    }

    fn report(&self, py: Python<'_>) -> PyResult<(String, bool)> {
        self.with(py, Session::report)
    }

    fn cast_rays(&self, py: Python<'_>, rays: &[u8]) -> PyResult<Vec<u8>> {
        self.with(py, |session| {
            Ok(bytemuck::pod_collect_to_vec(session.cast_rays(&rows(rays))?.as_flattened()))
        })
    }

    fn picture(&self, py: Python<'_>, lens: &str) -> PyResult<Vec<u8>> {
        self.with(py, |session| Ok(session.picture(&from_json(lens)?)?.rgba().to_vec()))
    }

    fn apply(
        &self,
        py: Python<'_>,
        ragdolls: Option<Vec<u64>>,
        shared: &str,
        own: Vec<(String, Vec<Vec<f64>>)>,
    ) -> PyResult<()> {
        self.with(py, |session| session.apply(ragdolls.as_deref(), &from_json(shared)?, &own))
    }

    fn shoot(&self, py: Python<'_>, shots: &[u8]) -> PyResult<()> {
        self.with(py, |session| session.shoot(&rows(shots)))
    }

    fn set_targets(
        &self,
        py: Python<'_>,
        ragdolls: Option<Vec<u64>>,
        poses: &[u8],
        bodies: usize,
    ) -> PyResult<()> {
        self.with(py, |session| session.set_targets(ragdolls.as_deref(), &rows(poses), bodies))
    }

    fn spawn(&self, py: Python<'_>, crowd: usize, places: &str) -> PyResult<Vec<usize>> {
        self.with(py, |session| session.spawn(crowd, from_json(places)?))
    }

    fn remove(&self, py: Python<'_>, ragdolls: Option<Vec<u64>>) -> PyResult<()> {
        self.with(py, |session| session.remove(ragdolls.as_deref()))
    }

    fn reset(&self, py: Python<'_>, ragdolls: Option<Vec<u64>>) -> PyResult<()> {
        self.with(py, |session| session.reset(ragdolls.as_deref()))
    }

    fn snapshot(&self, py: Python<'_>, path: Option<PathBuf>) -> PyResult<Vec<u8>> {
        self.with(py, |session| match &path {
            Some(path) => session.save_snapshot(path),
            None => session.snapshot(),
        })
    }

    fn restore(&self, py: Python<'_>, snapshot: &[u8]) -> PyResult<Vec<String>> {
        self.with(py, |session| session.restore(snapshot.to_vec()))
    }
}
