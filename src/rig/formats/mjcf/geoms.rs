//! Geoms as colliders, with the masses that MuJoCo gives them.

use std::f32::consts::PI;

use glam::Vec3;

use super::ALONG_Z;
use super::attributes::{Settings, choice, from_z, number};
use super::meshes::Meshes;
use crate::error::{Result, check_range};
use crate::geometry::{Pose, Shape};
use crate::io::xml::{Element, parse_array, parse_numbers};
use crate::rig::Collider;

const TYPES: [&str; 9] =
    ["sphere", "capsule", "box", "cylinder", "ellipsoid", "mesh", "plane", "hfield", "sdf"];
const DEFAULT_DENSITY: f32 = 1000.0;
/// The corners of the hull that stands for an ellipsoid.
const ELLIPSOID_POINTS: usize = 64;

pub(super) struct Geom {
    /// Its pose is in the frame that the element is in.
    pub(super) collider: Collider,
    pub(super) mass: f32,
    /// `contype` and `conaffinity`.
    pub(super) bits: [u32; 2],
    pub(super) is_ellipsoid: bool,
}

pub(super) fn collision_bits(geom: &Element) -> Result<[u32; 2]> {
    let bits =
        |name: &str| Ok(geom.read(name, parse_array::<f64, 1>)?.map_or(1, |[bits]| bits as i64 as u32));
    Ok([bits("contype")?, bits("conaffinity")?])
}

/// Returns `None` for a plane or a terrain.
pub(super) fn read(geom: &Element, settings: &Settings, meshes: &mut Meshes) -> Result<Option<Geom>> {
    let kind = if geom.get("mesh").is_some() { "mesh" } else { choice(geom, "type", &TYPES)? };
    let mut pose = settings.pose(geom)?;
    let mut size: Vec<f32> = geom.read("size", parse_numbers)?.unwrap_or_default();
    let ends = geom.read("fromto", parse_array::<f32, 6>)?.filter(|_| TYPES[1..5].contains(&kind));
    if let (Some(ends), Some(&radius)) = (ends, size.first()) {
        let (from, to) = (Vec3::from_slice(&ends), Vec3::from_slice(&ends[3..]));
        pose = Pose::new(from.midpoint(to), from_z((from - to).normalize_or(Vec3::Z)));
        size = vec![radius; if matches!(kind, "box" | "ellipsoid") { 2 } else { 1 }];
        size.push(0.5 * from.distance(to));
    }
    let shape = match (kind, &size[..]) {
        ("plane" | "hfield" | "sdf", _) => return Ok(None),
        ("mesh", _) => meshes.hull(geom.required("mesh")?, settings).map_err(|error| geom.locate(error))?,
        ("sphere", &[radius, ..]) => Shape::Sphere { radius },
        ("capsule", &[radius, half_length, ..]) => Shape::Capsule { half_length, radius },
        ("cylinder", &[radius, half_length, ..]) => Shape::Cylinder { half_length, radius },
        ("box", &[x, y, z]) => Shape::Box { half_extents: Vec3::new(x, y, z) },
        ("ellipsoid", &[x, y, z]) => ellipsoid(Vec3::new(x, y, z)).map_err(|error| geom.locate(error))?,
        _ => {
            return Err(
                geom.error(format!("`size` has {} numbers, which does not make a {kind}", size.len()))
            );
        }
    };
    shape.validate().map_err(|error| geom.locate(error))?;
    let turn = if matches!(kind, "capsule" | "cylinder") { ALONG_Z } else { Pose::IDENTITY };
    let density = number(geom, "density")?.unwrap_or(DEFAULT_DENSITY);
    let mass = number(geom, "mass")?.unwrap_or(density * shape.volume());
    check_range("its mass", mass, 0.0..=1e9).map_err(|error| geom.locate(error))?;
    let mut collider = Collider::new(shape, pose * turn);
    collider.material.friction = number(geom, "friction")?;
    collider.validate().map_err(|error| geom.locate(error))?;
    Ok(Some(Geom { collider, mass, bits: collision_bits(geom)?, is_ellipsoid: kind == "ellipsoid" }))
}

/// A hull of the same volume, on a spiral of points.
fn ellipsoid(radii: Vec3) -> Result<Shape> {
    radii.to_array().into_iter().try_for_each(|radius| Shape::Sphere { radius }.validate())?;
    let point = |index: usize| {
        let z = (2 * index + 1) as f32 / ELLIPSOID_POINTS as f32 - 1.0;
        let (sine, cosine) = (index as f32 * PI * (3.0 - 5_f32.sqrt())).sin_cos();
        let ring = (1.0 - z * z).sqrt();
        Vec3::new(ring * cosine, ring * sine, z) * radii
    };
    let hull = Shape::hull(&(0..ELLIPSOID_POINTS).map(point).collect::<Vec<Vec3>>())?;
    Ok(hull.scaled((4.0 / 3.0 * PI * radii.element_product() / hull.volume()).cbrt()))
}
