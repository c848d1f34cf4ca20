//! Embeds `shaders/` and `scenes/`, each as a table of (path without extension, text).

use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::{env, fs, io};

fn main() -> io::Result<()> {
    embed("shaders", "wgsl")?;
    embed("scenes", "toml")
}

fn embed(folder: &str, extension: &str) -> io::Result<()> {
    println!("cargo::rerun-if-changed={folder}");
    let mut table = String::from("&[\n");
    for file in
        files_under(Path::new(folder))?.iter().filter(|file| file.extension() == Some(extension.as_ref()))
    {
        let path = file.to_string_lossy().replace('\\', "/");
        let name = &path[folder.len() + 1..path.len() - extension.len() - 1];
        let _ = writeln!(
            table,
            "({name:?}, include_str!(concat!(env!(\"CARGO_MANIFEST_DIR\"), \"/\", {path:?}))),"
        );
    }
    let out = PathBuf::from(env::var_os("OUT_DIR").expect("cargo sets OUT_DIR"));
    fs::write(out.join(format!("{folder}.rs")), table + "]")
}

fn files_under(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let mut files: Vec<PathBuf> = Vec::new();
    for entry in fs::read_dir(folder)? {
        let path = entry?.path();
        files.extend(if path.is_dir() { files_under(&path)? } else { vec![path] });
    }
    files.sort();
    Ok(files)
}
