//! Writes into folders that may hold the user's own files. Only files recorded as ours are ever replaced.

use std::fs;
use std::io;
use std::path::{Component, Path, PathBuf};

use throng::{Error, Result};

use super::report::Report;

pub const REPORT: &str = "report.json";
pub const PAGE: &str = "report.html";
/// Lists a packed folder's own files, one a line.
const MANIFEST: &str = ".throng-pack";
const MOST_MIB: u64 = 55;

pub fn failure(path: &Path) -> impl Fn(io::Error) -> Error {
    move |error| Error::input(error.to_string()).in_file(path)
}

/// A reader sees the old file or the new, and a program that runs from the old one is not disturbed.
pub fn replace(path: &Path, bytes: &[u8]) -> Result<()> {
    // Writing would follow a link to a file that is not ours.
    if path.is_symlink() {
        fs::remove_file(path).map_err(failure(path))?;
    }
    throng::cli::write_atomically(path, bytes)
}

/// Makes the folder for a report and these films, and returns the names that are ours in it.
pub fn claim(out: &Path, films: impl Iterator<Item = String>) -> Result<Vec<String>> {
    let mut ours = Report::read(&out.join(REPORT)).map(|earlier| earlier.files).unwrap_or_default();
    ours.retain(|name| out.join(name).exists());
    for name in [REPORT.into(), PAGE.into()].into_iter().chain(films) {
        if !ours.contains(&name) {
            refuse_existing(&out.join(&name), "an earlier check")?;
            ours.push(name);
        }
    }
    fs::create_dir_all(out).map_err(failure(out)).map(|()| ours)
}

fn refuse_existing(path: &Path, maker: &str) -> Result<()> {
    match path.symlink_metadata() {
        Ok(_) => {
            Err(Error::input(format!("is not from {maker}; move it, or name another folder")).in_file(path))
        }
        Err(_) => Ok(()),
    }
}

/// Copies what `./dev gpu` has staged, in place of an earlier pack.
pub fn pack(staged: &Path, folder: &Path) -> Result<()> {
    let files = files_under(staged, Path::new("")).map_err(failure(staged))?;
    let bytes: u64 = files.iter().map(|(_, metadata)| metadata.len()).sum();
    let mib = bytes as f64 / f64::from(1 << 20);
    if bytes > MOST_MIB << 20 {
        return Err(Error::input(format!("the pack is {mib:.1} MiB, and the limit is {MOST_MIB} MiB")));
    }
    let manifest = folder.join(MANIFEST);
    let listed = fs::read_to_string(&manifest).unwrap_or_default();
    let is_inside = |path: &&Path| path.components().all(|part| matches!(part, Component::Normal(_)));
    let old: Vec<&Path> = listed.lines().map(Path::new).filter(is_inside).collect();
    let new: Vec<&Path> = files.iter().map(|(name, _)| name.as_path()).collect();
    for name in new.iter().filter(|name| !old.contains(name)) {
        refuse_existing(&folder.join(name), "an earlier pack")?;
    }

    fs::create_dir_all(folder).map_err(failure(folder))?;
    for name in old.iter().filter(|name| !new.contains(name)).map(|name| folder.join(name)) {
        if name.is_file() {
            fs::remove_file(&name).map_err(failure(&name))?;
        }
    }
    // First, so that a pack that is cut short can be made again.
    let lines: String = new.iter().map(|name| name.display().to_string() + "\n").collect();
    replace(&manifest, lines.as_bytes())?;
    for (name, metadata) in &files {
        let (from, to) = (staged.join(name), folder.join(name));
        fs::create_dir_all(to.parent().unwrap_or(folder)).map_err(failure(&to))?;
        replace(&to, &fs::read(&from).map_err(failure(&from))?)?;
        fs::set_permissions(&to, metadata.permissions()).map_err(failure(&to))?;
    }
    println!("packed {mib:.1} MiB; put any character files in {0}, and start {0}/run OUT", folder.display());
    Ok(())
}

fn files_under(root: &Path, inner: &Path) -> io::Result<Vec<(PathBuf, fs::Metadata)>> {
    let mut files = Vec::new();
    for entry in fs::read_dir(root.join(inner))? {
        let name = inner.join(entry?.file_name());
        let metadata = fs::metadata(root.join(&name))?;
        files.extend(if metadata.is_dir() { files_under(root, &name)? } else { vec![(name, metadata)] });
    }
    Ok(files)
}

/// The names of a folder's visible files that have one of these extensions, in order.
pub fn named(folder: &Path, extensions: &[&str]) -> Result<Vec<PathBuf>> {
    let is_wanted = |name: &PathBuf| {
        let has = |wanted: &&str| name.extension().is_some_and(|own| own.eq_ignore_ascii_case(wanted));
        extensions.iter().any(has) && !name.to_string_lossy().starts_with('.')
    };
    let entries = fs::read_dir(folder).map_err(failure(folder))?.flatten();
    let mut names: Vec<PathBuf> = entries.map(|entry| entry.file_name().into()).filter(is_wanted).collect();
    names.sort();
    Ok(names)
}
