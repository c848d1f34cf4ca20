//! Primitives compressed with Draco.

use std::collections::BTreeMap;

use draco_core::{DecodeLimits, DecoderBuffer, Mesh, MeshDecoder};
use json::mesh::Semantic;
use serde::Deserialize;

use super::document::DRACO;
use super::{Gltf, json};
use crate::error::{Error, Result};

/// What the decoder needs for its connectivity tables, counted in numbers.
const NUMBERS_PER_FACE: u64 = 16;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Compression {
    buffer_view: usize,
    attributes: BTreeMap<String, u32>,
}

/// A decoded primitive.
pub(super) struct Draco {
    mesh: Mesh,
    attributes: BTreeMap<String, u32>,
}

impl Draco {
    /// Decodes the primitive, if it is compressed.
    pub(super) fn decode(gltf: &Gltf, primitive: &json::mesh::Primitive) -> Result<Option<Self>> {
        let Some(extension) = primitive.extensions.as_ref().and_then(|all| all.others.get(DRACO)) else {
            return Ok(None);
        };
        let fail = |cause: String| Error::input(cause).at("Draco");
        let compression = Compression::deserialize(extension).map_err(|error| fail(error.to_string()))?;
        let room = gltf.numbers_left.get();
        let limits = DecodeLimits::default()
            .with_max_faces(room / NUMBERS_PER_FACE)
            .with_max_decoded_bytes(room.saturating_mul(4));
        let mut source = DecoderBuffer::new(gltf.view(compression.buffer_view)?).with_limits(limits);
        let mut mesh = Mesh::new();
        MeshDecoder::new()
            .decode(&mut source, &mut mesh)
            .map_err(|error| fail(format!("the compressed data is damaged: {error}")))?;
        gltf.reserve(3 * mesh.num_faces() as u64)?;
        Ok(Some(Self { mesh, attributes: compression.attributes }))
    }

    pub(super) fn triangles(&self) -> Vec<[u32; 3]> {
        self.mesh.faces().iter().map(|face| face.map(|point| point.0)).collect()
    }

    /// An attribute's components, still quantized, or `None` if it is stored uncompressed.
    pub(super) fn attribute(
        &self,
        gltf: &Gltf,
        semantic: &Semantic,
        width: usize,
    ) -> Result<Option<Vec<f32>>> {
        let Some(&id) = self.attributes.get(&semantic.to_string()) else { return Ok(None) };
        let attribute = (self.mesh.attribute_by_unique_id(id))
            .filter(|attribute| usize::from(attribute.num_components()) == width)
            .ok_or_else(|| {
                Error::input(format!("the Draco data has no attribute {id} of {width} components"))
            })?;
        gltf.reserve((self.mesh.num_points() as u64).saturating_mul(width as u64))?;
        Ok(Some(attribute.read_f32s(self.mesh.num_points(), width)))
    }
}
