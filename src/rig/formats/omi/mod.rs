//! glTF with the OMI physics extensions. `docs/reference/formats.md` says what carries over.

mod joints;
mod read;
mod shapes;
mod write;

use std::f32::consts::FRAC_1_SQRT_2;

use glam::{Quat, Vec3};
use serde::de::DeserializeOwned;
use serde_json::Value;

pub(super) use read::read;
pub(super) use write::write;

use crate::error::{Error, Result};
use crate::geometry::Pose;
use crate::io::gltf::item;

const BODY: &str = "OMI_physics_body";
const SHAPE: &str = "OMI_physics_shape";
const JOINT: &str = "OMI_physics_joint";
/// Turns a shape's axis, X, onto the extension's, Y.
const ALONG_Y: Pose = Pose::new(Vec3::ZERO, Quat::from_xyzw(0.0, 0.0, FRAC_1_SQRT_2, FRAC_1_SQRT_2));

fn field<T: DeserializeOwned>(object: &Value, key: &str) -> Result<Option<T>> {
    serde::Deserialize::deserialize(&object[key]).map_err(|error| Error::input(error.to_string()).at(key))
}

fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

/// Follows an index, of which -1 stands for none.
fn linked<'a>(object: &Value, key: &str, items: &'a Value) -> Result<Option<&'a Value>> {
    let index = field::<i64>(object, key)?.and_then(|index| usize::try_from(index).ok());
    index.map(|index| item(list(items), key, index)).transpose()
}
