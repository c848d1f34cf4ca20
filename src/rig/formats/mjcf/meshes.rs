//! Mesh assets, as the convex hulls that MuJoCo collides with.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use glam::Vec3;

use super::attributes::{Settings, choice, vector};
use crate::error::{Error, Result, find_by_name};
use crate::geometry::Shape;
use crate::io::xml::{Element, parse_numbers};
use crate::io::{Inputs, TriangleMesh, extension_of, named_file};

/// Points in all the meshes that are used.
const MAX_POINTS: usize = 20_000_000;

/// Reads each mesh when it is first used.
pub(super) struct Meshes<'a> {
    assets: Vec<(&'a str, &'a Element)>,
    folder: &'a Path,
    hulls: HashMap<usize, (Shape, f32)>,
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

    /// Also returns what a density is multiplied by, which for a concave mesh is not the hull's volume.
    pub(super) fn hull(&mut self, name: &str, settings: &Settings) -> Result<(Shape, f32)> {
        let index = find_by_name("mesh", name, self.assets.iter().map(|asset| asset.0))?;
        if !self.hulls.contains_key(&index) {
            let mesh = settings.resolve(self.assets[index].1, None)?;
            let triangles = self.triangles(&mesh, settings)?;
            self.points += triangles.vertices.len();
            if self.points > MAX_POINTS {
                return Err(mesh.error(format!("takes the meshes past {MAX_POINTS} points")));
            }
            let hull = Shape::hull(&triangles.vertices).map_err(|error| mesh.locate(error))?;
            let kind = choice(&mesh, "inertia", &["legacy", "convex", "exact", "shell"])?;
            let of_hull = if kind == "shell" { super::geoms::area(&hull) } else { hull.volume() };
            self.hulls.insert(index, (hull, bulk(&triangles, kind).unwrap_or(of_hull)));
        }
        Ok(self.hulls[&index].clone())
    }

    fn triangles(&self, mesh: &Element, settings: &Settings) -> Result<TriangleMesh> {
        let mut read = match mesh.read("vertex", parse_numbers::<f32>)? {
            Some(numbers) => {
                let vertices: Vec<Vec3> = numbers.chunks_exact(3).map(Vec3::from_slice).collect();
                let corners: Vec<u32> = mesh.read("face", parse_numbers)?.unwrap_or_default();
                if corners.iter().any(|&corner| corner as usize >= vertices.len()) {
                    return Err(mesh.error("its `face` names a vertex that it lacks"));
                }
                TriangleMesh { vertices, triangles: corners.as_chunks::<3>().0.to_vec() }
            }
            None => asset_file(mesh.required("file")?, "meshdir", settings, self.folder)
                .and_then(|path| read_mesh(&path))
                .map_err(|error| mesh.locate(error))?,
        };
        let mut reference = Element { attributes: Vec::new(), ..mesh.clone() };
        for (own, default) in [("refpos", "pos"), ("refquat", "quat")] {
            mesh.get(own).into_iter().for_each(|value| reference.set(default, value));
        }
        let (into, scale) =
            (settings.pose(&reference)?.inverse(), vector(mesh, "scale")?.unwrap_or(Vec3::ONE));
        read.vertices.iter_mut().for_each(|point| *point = into.transform_point(*point) * scale);
        Ok(read)
    }
}

pub(in crate::rig::formats) fn read_mesh(path: &Path) -> Result<TriangleMesh> {
    match TriangleMesh::EXTENSIONS.contains(&extension_of(path).as_str()) {
        true => TriangleMesh::read(path),
        false => Err(Error::input("is not read: a mesh must be STL, OBJ, glTF or FBX").in_file(path)),
    }
}

/// As MuJoCo has it for each value of a mesh's `inertia`. A shell's is its area.
fn bulk(mesh: &TriangleMesh, kind: &str) -> Option<f32> {
    let area = |[a, b, c]: [Vec3; 3]| 0.5 * (b - a).cross(c - a).length();
    let whole: f32 = mesh.corners().map(area).sum();
    let centre = mesh.corners().map(|own| own.iter().sum::<Vec3>() * area(own)).sum::<Vec3>() / (3.0 * whole);
    let volumes = mesh.corners().map(|[a, b, c]| (a - centre).dot((b - centre).cross(c - centre)) / 6.0);
    let bulk = match kind {
        "convex" => 0.0,
        "exact" => volumes.sum::<f32>().abs(),
        "shell" => whole,
        _ => volumes.map(f32::abs).sum(),
    };
    Some(bulk).filter(|bulk| bulk.is_normal())
}
