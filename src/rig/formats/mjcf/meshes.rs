//! Mesh assets, as the convex hulls that MuJoCo collides with.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use glam::Vec3;

use super::attributes::{Settings, vector};
use crate::error::{Error, Result, find_by_name};
use crate::geometry::Shape;
use crate::io::xml::{Element, parse_array, parse_numbers};
use crate::io::{Inputs, extension_of, named_file, read_bytes};

const STL_HEADER_BYTES: usize = 84;
const STL_TRIANGLE_BYTES: usize = 50;
/// Points in all the meshes that are used.
const MAX_POINTS: usize = 20_000_000;

/// Reads each mesh when it is first used.
pub(super) struct Meshes<'a> {
    assets: Vec<(&'a str, &'a Element)>,
    folder: &'a Path,
    hulls: HashMap<usize, Shape>,
    points: usize,
}

/// Records every asset file as an input, including those that are not read.
pub(super) fn note_assets(root: &Element, settings: &Settings, folder: &Path) {
    for asset in root.children_named("asset").flat_map(|assets| &assets.children) {
        let key = if asset.name == "texture" { "texturedir" } else { "meshdir" };
        let files = asset.attributes.iter().filter(|(name, _)| name.starts_with("file"));
        files
            .flat_map(|(_, file)| asset_file(file, key, settings, folder))
            .for_each(|path| Inputs::note(&path));
    }
}

/// `key` is the compiler's attribute for the folder of its kind.
fn asset_file(file: &str, key: &str, settings: &Settings, folder: &Path) -> Result<PathBuf> {
    match settings.compiler.get(key).or(settings.compiler.get("assetdir")) {
        Some(inner) if !inner.is_empty() => named_file(&format!("{inner}/{file}"), folder),
        _ => named_file(file, folder),
    }
}

impl<'a> Meshes<'a> {
    pub(super) fn new(root: &'a Element, folder: &'a Path) -> Self {
        let named = |mesh: &'a Element| {
            let stem = || Path::new(mesh.get("file")?.rsplit('\\').next()?).file_stem()?.to_str();
            Some((mesh.get("name").or_else(stem)?, mesh))
        };
        let assets = root.children_named("asset").flat_map(|asset| asset.children_named("mesh"));
        Self { assets: assets.filter_map(named).collect(), folder, hulls: HashMap::new(), points: 0 }
    }

    pub(super) fn hull(&mut self, name: &str, settings: &Settings) -> Result<Shape> {
        let index = find_by_name("mesh", name, self.assets.iter().map(|asset| asset.0))?;
        if !self.hulls.contains_key(&index) {
            let mesh = settings.resolve(self.assets[index].1, None)?;
            let points = self.points(&mesh, settings)?;
            self.points += points.len();
            if self.points > MAX_POINTS {
                return Err(mesh.error(format!("takes the meshes past {MAX_POINTS} points")));
            }
            self.hulls.insert(index, Shape::hull(&points).map_err(|error| mesh.locate(error))?);
        }
        Ok(self.hulls[&index].clone())
    }

    fn points(&self, mesh: &Element, settings: &Settings) -> Result<Vec<Vec3>> {
        let points: Vec<Vec3> = match mesh.read("vertex", parse_numbers::<f32>)? {
            Some(numbers) => numbers.chunks_exact(3).map(Vec3::from_slice).collect(),
            None => asset_file(mesh.required("file")?, "meshdir", settings, self.folder)
                .and_then(|path| read_points(&path))
                .map_err(|error| mesh.locate(error))?,
        };
        let mut reference = Element { attributes: Vec::new(), ..mesh.clone() };
        for (own, default) in [("refpos", "pos"), ("refquat", "quat")] {
            mesh.get(own).into_iter().for_each(|value| reference.set(default, value));
        }
        let (into, scale) =
            (settings.pose(&reference)?.inverse(), vector(mesh, "scale")?.unwrap_or(Vec3::ONE));
        Ok(points.into_iter().map(|point| into.transform_point(point) * scale).collect())
    }
}

fn read_points(path: &Path) -> Result<Vec<Vec3>> {
    let bytes = read_bytes(path)?;
    let stated =
        bytes.get(80..).and_then(<[u8]>::first_chunk).map(|&count| u32::from_le_bytes(count) as usize);
    let keyword = match extension_of(path).as_str() {
        "stl" if stated.is_some_and(|count| bytes.len() == STL_HEADER_BYTES + STL_TRIANGLE_BYTES * count) => {
            let triangles = bytes[STL_HEADER_BYTES..].chunks_exact(STL_TRIANGLE_BYTES);
            let corners = triangles.flat_map(|triangle| triangle[12..48].chunks_exact(12));
            return Ok(corners.map(bytemuck::pod_read_unaligned).collect());
        }
        "stl" => "vertex",
        "obj" => "v",
        _ => return Err(Error::input("is not read: a mesh must be STL or OBJ").in_file(path)),
    };
    let point = |(index, line): (usize, &str)| {
        let mut words = line.split_whitespace();
        words.next().filter(|&word| word == keyword)?;
        let point = parse_array(&words.take(3).collect::<Vec<_>>().join(" ")).map(Vec3::from_array);
        Some(point.map_err(|error| error.at(format!("line {}", index + 1)).in_file(path)))
    };
    String::from_utf8_lossy(&bytes)
        .trim_start_matches('\u{feff}')
        .lines()
        .enumerate()
        .filter_map(point)
        .collect()
}
