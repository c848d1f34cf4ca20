//! Opens FBX files through ufbx, in metres with Y up.

use std::path::Path;

use glam::{Affine3A, Vec3};

use super::{TriangleMesh, read_bytes};
use crate::error::{Error, Result};

/// What ufbx may allocate for each byte of a file, which may be compressed, and beyond that.
const MEMORY_PER_BYTE: usize = 256;
const SPARE_MEMORY: usize = 64 << 20;
const MAX_DEPTH: u32 = 4096;

/// Also returns the bytes that may be allocated for what is made of it.
pub(crate) fn open(path: &Path) -> Result<(ufbx::SceneRoot, usize)> {
    let bytes = read_bytes(path)?;
    let memory = SPARE_MEMORY.saturating_add(MEMORY_PER_BYTE.saturating_mul(bytes.len()));
    Ok((load(&bytes, memory)?, memory))
}

/// Every mesh, where its node puts it.
pub(super) fn triangles(path: &Path) -> Result<TriangleMesh> {
    let ((scene, _), mut whole, mut corners) = (open(path)?, TriangleMesh::default(), Vec::new());
    for (node, mesh) in scene.nodes.iter().filter_map(|node| Some((node, node.mesh.as_deref()?))) {
        let mut triangles: Vec<[u32; 3]> = Vec::new();
        for &face in mesh.faces.iter().filter(|face| face.num_indices > 2) {
            corners.resize(3 * face.num_indices as usize, 0);
            let count = ufbx::triangulate_face(&mut corners, mesh, face) as usize;
            let of_vertices = |own: &[u32; 3]| own.map(|corner| mesh.vertex_indices[corner as usize]);
            triangles.extend(corners.as_chunks::<3>().0[..count].iter().map(of_vertices));
        }
        let vertices: Vec<Vec3> = mesh.vertices.iter().map(|&vertex| vector(vertex)).collect();
        (whole.append(affine(&node.geometry_to_world), &vertices, &triangles))
            .map_err(|error| error.at(format!("node `{}`", node.element.name)))?;
    }
    Ok(whole)
}

pub(crate) fn allocator(memory_limit: usize) -> ufbx::AllocatorOpts {
    ufbx::AllocatorOpts { memory_limit, ..Default::default() }
}

fn load(bytes: &[u8], memory: usize) -> Result<ufbx::SceneRoot> {
    if bytes.starts_with(b"version https://git-lfs") {
        return Err(Error::input("is a Git LFS pointer, not the file itself; run `git lfs pull`"));
    }
    let options = ufbx::LoadOpts {
        temp_allocator: allocator(memory),
        result_allocator: allocator(memory),
        file_format: ufbx::FileFormat::Fbx,
        node_depth_limit: MAX_DEPTH,
        index_error_handling: ufbx::IndexErrorHandling::AbortLoading,
        clean_skin_weights: true,
        use_blender_pbr_material: true,
        inherit_mode_handling: ufbx::InheritModeHandling::Compensate,
        space_conversion: ufbx::SpaceConversion::AdjustTransforms,
        handedness_conversion_axis: ufbx::MirrorAxis::X,
        target_axes: ufbx::CoordinateAxes::right_handed_y_up(),
        target_unit_meters: 1.0,
        ..Default::default()
    };
    let text = bytes.strip_prefix(b"\xEF\xBB\xBF").unwrap_or(bytes);
    ufbx::load_memory(text, options).map_err(|error| failure("is damaged, or is not FBX", &error))
}

pub(crate) fn failure(what: &str, error: &ufbx::Error) -> Error {
    Error::input(format!("{what}: {}", error.description.to_lowercase()))
}

pub(crate) fn vector(v: ufbx::Vec3) -> Vec3 {
    Vec3::new(v.x as f32, v.y as f32, v.z as f32)
}

pub(crate) fn affine(m: &ufbx::Matrix) -> Affine3A {
    let columns = [m.m00, m.m10, m.m20, m.m01, m.m11, m.m21, m.m02, m.m12, m.m22, m.m03, m.m13, m.m23];
    Affine3A::from_cols_array(&columns.map(|number| number as f32))
}
