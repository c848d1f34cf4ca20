//! The names of the files that go beside a bake's own.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::options::{Bake, BakeFormat};
use crate::io::usd::UsdFile;

#[derive(Clone, Copy)]
pub(super) enum SideFile {
    /// A material's image, by its number and extension.
    Image(usize, &'static str),
    /// The first page of animation textures is the bake's own file.
    Page(usize),
    RemapInfo(usize),
    Mesh,
    Description,
    Player,
}

impl Bake {
    /// Other files refer to it by this name, which has no character that a URL or a USD asset path gives a meaning to.
    pub(super) fn name_of(&self, file: SideFile) -> String {
        let stem = self.path.file_stem().unwrap_or_default().to_string_lossy();
        let stem = stem.replace(|letter: char| !letter.is_alphanumeric() && !" -.".contains(letter), "_");
        match file {
            SideFile::Image(number, extension) => format!("{stem}-texture-{number}.{extension}"),
            SideFile::Page(0) => self.path.file_name().unwrap_or_default().to_string_lossy().into_owned(),
            SideFile::Page(number) => format!("{stem}-{number}.exr"),
            SideFile::RemapInfo(0) => format!("{stem}-remap_info.json"),
            SideFile::RemapInfo(number) => format!("{stem}-{number}-remap_info.json"),
            SideFile::Mesh => format!("{stem}-mesh.glb"),
            SideFile::Description => format!("{stem}-animation.json"),
            SideFile::Player => format!("{stem}-player.html"),
        }
    }

    pub(super) fn path_of(&self, file: SideFile) -> PathBuf {
        match file {
            SideFile::Page(0) => self.path.clone(),
            _ => self.path.with_file_name(self.name_of(file)),
        }
    }

    /// The files that it may overwrite: of the numbered ones, those that exist or are among `others`.
    pub(crate) fn files(&self, others: &[PathBuf]) -> Vec<PathBuf> {
        let beside =
            Path::new(".").join(&self.path).with_file_name("").read_dir().into_iter().flatten().flatten();
        let number_of = |file: PathBuf| {
            file.file_stem()?.to_string_lossy().rsplit('-').find_map(|part| part.parse().ok())
        };
        let found = beside.map(|entry| entry.path()).chain(others.iter().cloned()).filter_map(number_of);
        let numbers = found.chain([0]).collect::<BTreeSet<usize>>().into_iter();
        let files: Vec<SideFile> = match self.format() {
            Ok(BakeFormat::Textures) => (numbers
                .flat_map(|number| [SideFile::Page(number), SideFile::RemapInfo(number)]))
            .chain([SideFile::Mesh, SideFile::Description, SideFile::Player])
            .collect(),
            Ok(BakeFormat::Usd) if !UsdFile::is_package(&self.path) => {
                let images =
                    numbers.flat_map(|number| ["png", "jpg"].map(|kind| SideFile::Image(number, kind)));
                images.chain([SideFile::Page(0)]).collect()
            }
            _ => vec![SideFile::Page(0)],
        };
        files.into_iter().map(|file| self.path_of(file)).collect()
    }
}
