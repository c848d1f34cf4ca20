//! The triangles of a binary or text STL file.

use glam::Vec3;

use super::mesh_file::{MAX_ELEMENTS, TriangleMesh};
use super::obj::point;
use crate::error::{Error, Result, check_range};

const HEADER_BYTES: usize = 84;
const TRIANGLE_BYTES: usize = 50;

/// A binary file may begin with `solid` too, so only its length tells the two apart.
pub(super) fn parse(bytes: &[u8]) -> Result<TriangleMesh> {
    let stated =
        bytes.get(80..).and_then(<[u8]>::first_chunk).map(|&count| u32::from_le_bytes(count) as usize);
    let vertices: Vec<Vec3> =
        if stated.is_some_and(|count| bytes.len() == HEADER_BYTES + TRIANGLE_BYTES * count) {
            let triangles = bytes[HEADER_BYTES..].chunks_exact(TRIANGLE_BYTES);
            triangles
                .flat_map(|triangle| triangle[12..48].chunks_exact(12))
                .map(bytemuck::pod_read_unaligned)
                .collect()
        } else {
            let vertex = |(number, line): (usize, &str)| {
                let mut words = line.split_whitespace();
                words.next().filter(|word| word.eq_ignore_ascii_case("vertex"))?;
                Some(point(words).map_err(|error| error.at(format!("line {number}"))))
            };
            (1..).zip(String::from_utf8_lossy(bytes).lines()).filter_map(vertex).collect::<Result<_>>()?
        };
    check_range("the number of vertices", vertices.len(), 0..=MAX_ELEMENTS)?;
    if vertices.is_empty() || !vertices.iter().all(|vertex| vertex.is_finite()) {
        return Err(Error::input("is cut short or damaged, or is not STL"));
    }
    let triangles = (0..vertices.len() as u32 / 3).map(|first| [0, 1, 2].map(|corner| 3 * first + corner));
    Ok(TriangleMesh { triangles: triangles.collect(), vertices })
}
