//! The vertices and faces of a Wavefront OBJ file.

use earcut::Earcut;
use glam::Vec3;

use super::mesh_file::{MAX_ELEMENTS, TriangleMesh};
use super::xml::parse_array;
use crate::error::{Error, Result, check_range};

const MAX_CORNERS: usize = 4096;

/// Names and comments are never read, so they may be in any encoding.
pub(super) fn parse(text: &str) -> Result<TriangleMesh> {
    if text.contains('\0') {
        return Err(Error::input(
            "has zero bytes, as UTF-16 text and compiled objects do; save the mesh as UTF-8",
        ));
    }
    let (mut mesh, mut faces, mut statement) = (TriangleMesh::default(), Vec::new(), String::new());
    let lines = text.trim_start_matches('\u{feff}').lines().flat_map(|line| line.trim_end().split('\r'));
    for (number, line) in (1..).zip(lines) {
        let line = line.split('#').next().unwrap_or_default();
        statement += line.trim_end_matches('\\');
        statement.push(' ');
        if line.ends_with('\\') {
            continue;
        }
        let at_line = |error: Error| error.at(format!("line {number}"));
        let mut words = statement.split_whitespace();
        match words.next() {
            Some("v") => mesh.vertices.push(point(words).map_err(at_line)?),
            Some("f") => faces.push((number, corners(words, mesh.vertices.len()).map_err(at_line)?)),
            Some("surf") => {
                return Err(at_line(Error::input("is a curved surface; export the mesh as polygons")));
            }
            _ => {}
        }
        check_range(
            "the number of vertices or faces",
            mesh.vertices.len().max(faces.len()),
            0..=MAX_ELEMENTS,
        )?;
        statement.clear();
    }
    for (line, face) in faces {
        add_face(&mut mesh, &face).map_err(|error| error.at(format!("line {line}")))?;
    }
    Ok(mesh)
}

/// A weight or a colour may follow.
pub(super) fn point<'a>(words: impl Iterator<Item = &'a str>) -> Result<Vec3> {
    parse_array(&words.take(3).collect::<Vec<&str>>().join(" ")).map(Vec3::from_array)
}

/// Indices count from 1, or back from the last of the `count` vertices so far.
fn corners<'a>(words: impl Iterator<Item = &'a str>, count: usize) -> Result<Vec<u32>> {
    let corner = |word: &str| {
        let index = word.split('/').next().and_then(|index| index.parse::<i32>().ok());
        let index = index.map(|index| i64::from(index) + if index < 0 { count as i64 } else { -1 });
        let cause =
            || format!("`{}` is not the number of a vertex", word.chars().take(40).collect::<String>());
        index.and_then(|index| u32::try_from(index).ok()).ok_or_else(|| Error::input(cause()))
    };
    let corners: Vec<u32> = words.map(corner).collect::<Result<_>>()?;
    check_range("the number of a face's corners", corners.len(), 3..=MAX_CORNERS).map(|()| corners)
}

/// A face may be concave, as the floor of an L-shaped room is.
fn add_face(mesh: &mut TriangleMesh, face: &[u32]) -> Result<()> {
    let count = mesh.vertices.len();
    if let Some(corner) = face.iter().find(|&&corner| corner as usize >= count) {
        return Err(Error::input(format!("refers to vertex {}, and there are only {count}", corner + 1)));
    }
    if let &[a, b, c] = face {
        mesh.triangles.push([a, b, c]);
        return Ok(());
    }
    let from_first =
        |&corner: &u32| (mesh.vertices[corner as usize] - mesh.vertices[face[0] as usize]).as_dvec3();
    let points: Vec<glam::DVec3> = face.iter().map(from_first).collect();
    let normal: glam::DVec3 = points.windows(2).map(|pair| pair[0].cross(pair[1])).sum();
    let (u, v) = normal.normalize_or(glam::DVec3::Y).any_orthonormal_pair();
    let mut order: Vec<u32> = Vec::new();
    Earcut::new().earcut(points.iter().map(|point| [point.dot(u), point.dot(v)]), &[], &mut order);
    mesh.triangles.extend(order.as_chunks::<3>().0.iter().map(|own| own.map(|place| face[place as usize])));
    check_range("the number of triangles", mesh.triangles.len(), 0..=MAX_ELEMENTS)
}
