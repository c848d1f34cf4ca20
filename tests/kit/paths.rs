//! Where the tests' files are. These paths are absolute, since the manual's tests change the working directory.

use std::path::{Path, PathBuf};

/// A path in the repository.
pub fn repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// A path in the corpus of real characters and levels, which `THRONG_CORPUS` names. Tests that need it are `#[ignore]`d.
pub fn corpus(path: &str) -> PathBuf {
    let folder = std::env::var_os("THRONG_CORPUS").unwrap_or("../shared/corpus".into());
    repository("").join(folder).join(path)
}

/// The Python in which `./dev test` installs the readers of our files.
pub fn python() -> PathBuf {
    repository("target/python/bin/python")
}

/// Where it installs three.js and Khronos's validator.
pub fn node_modules() -> PathBuf {
    repository("target/node/node_modules")
}
