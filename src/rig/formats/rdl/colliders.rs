//! Colliders: an element named for the shape.

use glam::Vec3;

use super::codec::{Codec, differences, refuse_unknown};
use super::values::{Value, list_text};
use crate::error::{Error, Result};
use crate::geometry::{CollisionFilter, Hull, Pose, Shape};
use crate::io::xml::{Element, numbers_text, parse_numbers};
use crate::rig::Collider;

const SHAPES: [&str; 5] = ["sphere", "capsule", "box", "cylinder", "hull"];
const MAX_HULL_POINTS: usize = 10_000;

/// One of a body's sets of colliders. `filter` is that of those that state none.
pub(super) fn set(
    codec: &mut Codec,
    name: &'static str,
    colliders: &mut Vec<Collider>,
    filter: CollisionFilter,
) -> Result<()> {
    if codec.source().is_none() {
        codec.add(Element::new(name).with_children(colliders.iter().map(|collider| write(collider, filter))));
    } else if let Some(element) = codec.only_child(name)? {
        refuse_unknown(element, &[], &SHAPES)?;
        *colliders = element.children.iter().map(|child| read(child, filter)).collect::<Result<_>>()?;
    }
    Ok(())
}

fn write(collider: &Collider, filter: CollisionFilter) -> Element {
    let full = |collider: &Collider| Codec::write("", |codec| properties(codec, &mut collider.clone()));
    let plain = Collider { filter, ..Collider::new(collider.shape.clone(), Pose::IDENTITY) };
    differences(write_shape(&collider.shape), full(collider), &full(&plain))
}

fn read(element: &Element, filter: CollisionFilter) -> Result<Collider> {
    let mut collider = Collider { filter, ..Collider::new(Shape::Sphere { radius: 0.0 }, Pose::IDENTITY) };
    let sizes: &[&str] = match element.name.as_str() {
        "sphere" => &["radius"],
        "box" => &["half_extents"],
        "hull" => &["points", "triangles"],
        _ => &["radius", "half_length"],
    };
    Codec::read(element, |codec| {
        codec.allow(sizes);
        properties(codec, &mut collider)
    })?;
    collider.shape = read_shape(element)?;
    collider.validate().map_err(|error| element.locate(error))?;
    Ok(collider)
}

fn properties(codec: &mut Codec, collider: &mut Collider) -> Result<()> {
    codec.pose(&mut collider.pose)?;
    codec.properties(collider.properties())
}

fn write_shape(shape: &Shape) -> Element {
    let element = Element::new(shape.name());
    match shape {
        Shape::Sphere { radius } => element.with("radius", radius.to_text()),
        Shape::Capsule { half_length, radius } | Shape::Cylinder { half_length, radius } => {
            element.with("radius", radius.to_text()).with("half_length", half_length.to_text())
        }
        Shape::Box { half_extents } => element.with("half_extents", half_extents.to_text()),
        Shape::Hull(hull) => {
            let triangles = list_text(hull.triangles().iter().flatten().copied());
            let points = numbers_text(hull.vertices().iter().flat_map(Vec3::to_array));
            element.with("points", points).with("triangles", triangles)
        }
    }
}

fn read_shape(element: &Element) -> Result<Shape> {
    fn size<T: Value>(element: &Element, name: &str) -> Result<T> {
        T::from_text(element.required(name)?).map_err(|error| element.locate(error.at(name)))
    }
    let round = || Ok::<_, Error>((size(element, "radius")?, size(element, "half_length")?));
    match element.name.as_str() {
        "sphere" => Ok(Shape::Sphere { radius: size(element, "radius")? }),
        "capsule" => round().map(|(radius, half_length)| Shape::Capsule { half_length, radius }),
        "cylinder" => round().map(|(radius, half_length)| Shape::Cylinder { half_length, radius }),
        "box" => Ok(Shape::Box { half_extents: size(element, "half_extents")? }),
        _ => read_hull(element).map(Shape::Hull),
    }
}

fn read_hull(element: &Element) -> Result<Hull> {
    element.required("points")?;
    let numbers: Vec<f32> = element.read("points", parse_numbers)?.unwrap_or_default();
    let corners: Vec<u32> = element.read("triangles", parse_numbers)?.unwrap_or_default();
    let (points, spare) = numbers.as_chunks::<3>();
    if !spare.is_empty() || points.len() > MAX_HULL_POINTS {
        return Err(element.error(format!(
            "`points` has {} numbers, and needs three for each of up to {MAX_HULL_POINTS} points",
            numbers.len()
        )));
    }
    let points: Vec<Vec3> = points.iter().copied().map(Vec3::from_array).collect();
    Hull::with_triangles(&points, corners.as_chunks().0).map_err(|error| element.locate(error))
}
