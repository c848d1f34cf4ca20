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
    let kind = choice(geom, "type", &TYPES)?;
    let mut pose = settings.pose(geom)?;
    let mut size: Vec<f32> = geom.read("size", parse_numbers)?.unwrap_or_default();
    let ends = geom.read("fromto", parse_array::<f32, 6>)?.filter(|_| TYPES[1..5].contains(&kind));
    if let (Some(ends), Some(&radius)) = (ends, size.first()) {
        let (from, to) = (Vec3::from_slice(&ends), Vec3::from_slice(&ends[3..]));
        pose = Pose::new(from.midpoint(to), from_z((from - to).normalize_or(Vec3::Z)));
        size = vec![radius; if matches!(kind, "box" | "ellipsoid") { 2 } else { 1 }];
        size.push(0.5 * from.distance(to));
    }
    let mesh = if kind == "mesh" { Some(geom.required("mesh")?) } else { geom.get("mesh") };
    let mesh =
        mesh.map(|name| meshes.hull(name, settings).map_err(|error| geom.locate(error))).transpose()?;
    if let Some((hull, _)) = mesh.as_ref().filter(|_| kind != "mesh") {
        let (frame, sizes) = fitted(kind, hull);
        let scale = number(geom, "fitscale")?.unwrap_or(1.0);
        (pose, size) = (pose * frame, sizes.into_iter().map(|size| size * scale).collect());
    }
    let (hull, bulk) = mesh.filter(|_| kind == "mesh").unzip();
    let shape = match (kind, &size[..]) {
        ("plane" | "hfield" | "sdf", _) => return Ok(None),
        _ if let Some(hull) = hull => hull,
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
    let is_shell = choice(geom, "shellinertia", &["false", "true"])? == "true";
    let bulk = bulk.unwrap_or_else(|| if is_shell { area(&shape) } else { shape.volume() });
    let [first, last] =
        settings.compiler.read("inertiagrouprange", parse_array::<f32, 2>)?.unwrap_or([0.0, 5.0]);
    let is_weighed = (first..=last).contains(&number(geom, "group")?.unwrap_or(0.0));
    let mass = if is_weighed { number(geom, "mass")?.unwrap_or(density * bulk) } else { 0.0 };
    check_range("its mass", mass, 0.0..=1e9).map_err(|error| geom.locate(error))?;
    let mut collider = Collider::new(shape, pose * turn);
    collider.material.friction = number(geom, "friction")?;
    collider.validate().map_err(|error| geom.locate(error))?;
    Ok(Some(Geom { collider, mass, bits: collision_bits(geom)?, is_ellipsoid: kind == "ellipsoid" }))
}

/// The frame and the `size` of a primitive that is fitted to a mesh, by the box of the same inertia.
fn fitted(kind: &str, hull: &Shape) -> (Pose, Vec<f32>) {
    let (inertia, frame) = (hull.unit_inertia(), hull.mass_frame());
    let half = (1.5 * (inertia.element_sum() - 2.0 * inertia)).max(Vec3::ZERO).powf(0.5);
    let mut order = [0, 1, 2];
    order.sort_by(|&a, &b| half[a].total_cmp(&half[b]));
    let ([x, y, z], radius) = (order.map(|axis| half[axis]), half[order[0]].midpoint(half[order[1]]));
    let size = match kind {
        "sphere" => vec![(x + y + z) / 3.0],
        "capsule" => vec![radius, (z - 0.5 * radius).max(0.0)],
        "cylinder" => vec![radius, z],
        _ => vec![x, y, z],
    };
    (frame * Pose::from_axes(Vec3::ZERO, Vec3::AXES[order[0]], Vec3::AXES[order[1]]), size)
}

pub(super) fn area(shape: &Shape) -> f32 {
    match *shape {
        Shape::Sphere { radius } => 4.0 * PI * radius * radius,
        Shape::Capsule { half_length, radius } => 4.0 * PI * radius * (radius + half_length),
        Shape::Cylinder { half_length, radius } => 2.0 * PI * radius * (radius + 2.0 * half_length),
        _ => {
            let mesh = shape.mesh();
            let corners = mesh.triangles.iter().map(|own| own.map(|corner| mesh.positions[corner as usize]));
            corners.map(|[a, b, c]| 0.5 * (b - a).cross(c - a).length()).sum()
        }
    }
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
