//! Sets of collision layers.

use serde::{Deserialize, Deserializer, de::Error as _};
use toml::Value;

use super::values::{OneOrMore, reread};
use crate::error::{check_range, find_by_name};
use crate::geometry::CollisionFilter;

/// Bits, from names and numbers of layers, or from `{ except = [...] }`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Layers(pub(super) u32);

impl<'de> Deserialize<'de> for Layers {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        #[derive(Deserialize)]
        #[serde(deny_unknown_fields)]
        struct AllBut {
            except: Layers,
        }
        let items = match Value::deserialize(deserializer)? {
            table @ Value::Table(_) => return reread(table).map(|AllBut { except }| Self(!except.0)),
            other => reread::<OneOrMore<Value>, D::Error>(other)?.0,
        };
        let add = |bits: u32, item: Value| -> Result<u32, D::Error> {
            let layer = match item {
                Value::String(name) => named_layer(&name),
                other => numbered_layer(reread::<u32, D::Error>(other)?),
            };
            Ok(bits | layer.map_err(D::Error::custom)?)
        };
        items.into_iter().try_fold(0, add).map(Self)
    }
}

/// Each preset's layer goes by the preset's name.
fn named_layer(name: &str) -> crate::Result<u32> {
    let of_presets = CollisionFilter::PRESETS.iter().map(|&(name, filter)| (name, filter.layer));
    let layers: Vec<(&str, u32)> = of_presets.chain([("all", u32::MAX)]).collect();
    Ok(layers[find_by_name("layer", name, layers.iter().map(|&(name, _)| name))?].1)
}

fn numbered_layer(number: u32) -> crate::Result<u32> {
    check_range("a layer's number", number, 0..=u32::BITS - 1).map(|()| 1 << number)
}
