//! A model with its `<include>`s put in their places.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::error::Result;
use crate::io::xml::{Element, MAX_DEPTH, MAX_NODES};
use crate::io::{named_file, read_text};

const MAX_INCLUDES: usize = 256;
const MAX_TOTAL_BYTES: usize = 64 << 20;

struct Includes<'a> {
    folder: &'a Path,
    seen: Vec<PathBuf>,
    bytes: usize,
    elements: usize,
}

/// `root` is of the file at `path`.
pub(in crate::rig::formats) fn expand_includes(mut root: Element, path: &Path) -> Result<Element> {
    let (folder, seen) = (path.parent().unwrap_or(Path::new("")), vec![identity(path)]);
    Includes { folder, seen, bytes: 0, elements: 0 }.expand(&mut root, None, 0)?;
    Ok(root)
}

fn identity(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| path.to_owned())
}

impl Includes<'_> {
    fn expand(&mut self, element: &mut Element, file: Option<&Arc<Path>>, depth: usize) -> Result<()> {
        for mut child in std::mem::take(&mut element.children) {
            child.file = file.cloned();
            self.elements += 1;
            if depth >= MAX_DEPTH || self.elements > MAX_NODES {
                return Err(child.error(format!(
                    "with its includes, the model is over {MAX_DEPTH} deep or has over {MAX_NODES} elements"
                )));
            }
            if child.name == "include" {
                let (path, mut root) = self.open(&child)?;
                self.expand(&mut root, Some(&path.into()), depth + 1)?;
                element.children.append(&mut root.children);
            } else {
                self.expand(&mut child, file, depth + 1)?;
                element.children.push(child);
            }
        }
        Ok(())
    }

    /// As in MuJoCo, the path starts from the main file, or else from the one that has the `<include>`.
    fn open(&mut self, include: &Element) -> Result<(PathBuf, Element)> {
        let (name, at) = (include.required("file")?, |error| include.locate(error));
        let own_folder = include.file.as_deref().and_then(Path::parent).unwrap_or(self.folder);
        let path = named_file(name, self.folder).or_else(|_| named_file(name, own_folder)).map_err(at)?;
        if self.seen.contains(&identity(&path)) {
            return Err(include.error(format!("`{name}` is included a second time")));
        }
        self.seen.push(identity(&path));
        let text = read_text(&path).map_err(at)?;
        self.bytes += text.len();
        if self.seen.len() > MAX_INCLUDES + 1 || self.bytes > MAX_TOTAL_BYTES {
            let mib = MAX_TOTAL_BYTES >> 20;
            return Err(include.error(format!("the limit is {MAX_INCLUDES} includes, of {mib} MiB in all")));
        }
        let root = Element::parse(&text).map_err(|error| at(error.in_file(&path)))?;
        Ok((path, root))
    }
}
