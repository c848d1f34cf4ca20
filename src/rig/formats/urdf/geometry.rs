//! A link's shapes, and where its meshes are.

use std::path::{Path, PathBuf};

use glam::Vec3;

use super::{child, like, numbers, origin, placed};
use crate::error::{Error, Result, find_by_name};
use crate::io::named_file;
use crate::io::xml::{Element, numbers_text};

/// The last is Bullet's own.
const SHAPES: [&str; 5] = ["box", "cylinder", "sphere", "mesh", "capsule"];
/// The most folders above a robot's in which its package is looked for.
const SEARCHED_FOLDERS: usize = 8;

/// Cylinders and capsules lie along Z.
pub(super) enum Geometry<'a> {
    /// MuJoCo's `type` and `size`.
    Primitive(&'static str, Vec<f32>),
    Mesh {
        element: &'a Element,
        scale: Vec3,
    },
}

impl<'a> Geometry<'a> {
    /// Of a `<collision>` or a `<visual>`.
    pub(super) fn of(holder: &'a Element) -> Result<Self> {
        let element = child(holder, "geometry").and_then(|geometry| geometry.children.first());
        let element = element.ok_or_else(|| holder.error("needs a <geometry> with a shape in it"))?;
        let kind =
            SHAPES[find_by_name("shape", &element.name, SHAPES).map_err(|error| element.locate(error))?];
        let length = |name: &str| {
            element.required(name).and(numbers(element, name)).map(|own| own.map_or(0.0, |[own]| own))
        };
        let size = match kind {
            "mesh" => {
                return Ok(Self::Mesh {
                    element,
                    scale: numbers(element, "scale")?.map_or(Vec3::ONE, Vec3::from),
                });
            }
            "box" => element
                .required("size")
                .and(numbers::<3>(element, "size"))?
                .unwrap_or_default()
                .map(|side| 0.5 * side)
                .into(),
            "sphere" => vec![length("radius")?],
            _ => vec![length("radius")?, 0.5 * length("length")?],
        };
        Ok(Self::Primitive(kind, size))
    }
}

/// The meshes that collide.
pub(super) struct Assets<'a> {
    folder: &'a Path,
    meshes: Vec<Element>,
}

impl<'a> Assets<'a> {
    pub(super) fn new(folder: &'a Path) -> Self {
        Self { folder, meshes: Vec::new() }
    }

    pub(super) fn section(&self) -> Element {
        Element::new("asset").with_children(self.meshes.iter().cloned())
    }

    pub(super) fn geom(&mut self, holder: &Element) -> Result<Element> {
        let geom = placed(like("geom", holder), origin(holder)?);
        Ok(match Geometry::of(holder)? {
            Geometry::Primitive(kind, size) => geom.with("type", kind).with("size", numbers_text(size)),
            Geometry::Mesh { element, scale } => {
                let (file, scale) = (self.find(element)?.0, numbers_text(scale.to_array()));
                let name = format!("{file} {scale}");
                self.meshes
                    .push(like("mesh", element).with("name", &name).with("file", file).with("scale", scale));
                geom.with("type", "mesh").with("mesh", name)
            }
        })
    }

    /// A mesh's file, by its path from the robot's folder and as one that can be opened. A package is the robot's own
    /// folder or one above it, or lies in one of those.
    pub(super) fn find(&self, mesh: &Element) -> Result<(String, PathBuf)> {
        let name = mesh.required("filename")?;
        let open = |path: String| named_file(&path, self.folder).map(|file| (path, file));
        let Some(whole) = name.strip_prefix("package://").or(name.strip_prefix("model://")) else {
            return open(name.strip_prefix("file://").unwrap_or(name).to_owned())
                .map_err(|error| mesh.locate(error));
        };
        let (package, inside) = whole.split_once('/').unwrap_or(("", whole));
        let above = |path: &str| (0..=SEARCHED_FOLDERS).find_map(|up| open("../".repeat(up) + path).ok());
        above(whole).or_else(|| above(inside)).ok_or_else(|| {
            let cause = format!(
                "`{name}` is not found; keep the robot inside its package, `{package}`, or beside it"
            );
            mesh.locate(Error::input(cause))
        })
    }
}
