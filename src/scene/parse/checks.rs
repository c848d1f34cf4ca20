//! The checks on a scene that need none of its files.

use super::scene::Scene;
use crate::error::{Error, Result};

impl Scene {
    pub(super) fn check(&self) -> Result<()> {
        self.check_cameras()?;
        self.check_regions()?;
        self.sweep().map(drop)
    }

    fn check_regions(&self) -> Result<()> {
        if let Some(name) =
            self.file.regions.keys().find(|name| name.is_empty() || name.contains(['.', '[', ']', '"']))
        {
            let cause =
                format!("`{name}` cannot be part of a figure's path; use letters, digits, `_` and `-`");
            return Err(self.document.locate("regions", Error::input(cause)));
        }
        Ok(())
    }

    fn check_cameras(&self) -> Result<()> {
        let cameras = &self.file.camera;
        (0..cameras.len()).try_for_each(|index| match cameras[index].conflict(cameras[..index].last()) {
            Some((key, cause)) => Err(self.at_camera(index, key, Error::input(cause))),
            None => Ok(()),
        })
    }

    pub(in crate::scene) fn at_camera(&self, index: usize, key: &str, error: Error) -> Error {
        match self.document.table.get("camera").is_some_and(toml::Value::is_array) {
            true => self.document.entry("camera", index).key(key, error),
            false => self.document.locate(&format!("camera.{key}"), error),
        }
    }
}
