//! The keys that say how a collider or a piece of the level grips, bounces and is filtered.

use serde::{Deserialize, Deserializer, de::Error as _};
use toml::Value;

use super::joint_parts::set;
use super::numbers::{OneOrMore, Share, reread};
use crate::error::{check_range, find_by_name};
use crate::geometry::{CollisionFilter, Material};

/// Declares a table that has the surface keys after its own. Serde cannot both flatten and refuse unknown keys.
macro_rules! table_with_surface {
    ($(#[$meta:meta])* $name:ident { $($fields:tt)* }) => {
        $(#[$meta])*
        #[derive(Clone, Debug, Default, serde::Deserialize)]
        #[serde(default, deny_unknown_fields)]
        pub(super) struct $name {
            $($fields)*
            friction: Option<super::surface::Friction>,
            restitution: Option<super::numbers::Share>,
            collision: Option<super::surface::FilterPreset>,
            layer: Option<super::surface::Layers>,
            mask: Option<super::surface::Layers>,
        }

        impl $name {
            pub(super) fn surface(&self) -> super::surface::Surface {
                let Self { friction, restitution, collision, layer, mask, .. } = *self;
                super::surface::Surface { friction, restitution, collision, layer, mask }
            }
        }
    };
}
pub(super) use table_with_surface;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Surface {
    pub(super) friction: Option<Friction>,
    pub(super) restitution: Option<Share>,
    pub(super) collision: Option<FilterPreset>,
    pub(super) layer: Option<Layers>,
    pub(super) mask: Option<Layers>,
}

impl Surface {
    /// A key that is left out changes nothing.
    pub(super) fn apply(self, material: &mut Material, filter: &mut CollisionFilter) {
        set(&mut material.friction, self.friction.map(|friction| Some(friction.0)));
        set(&mut material.restitution, self.restitution.map(f32::from));
        set(filter, self.collision.map(|preset| preset.0));
        set(&mut filter.layer, self.layer.map(|layers| layers.0));
        set(&mut filter.mask, self.mask.map(|layers| layers.0));
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Friction(f32);

impl<'de> Deserialize<'de> for Friction {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let friction = f32::deserialize(deserializer)?;
        Material::new(friction, 0.0).validate().map(|()| Self(friction)).map_err(D::Error::custom)
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct FilterPreset(CollisionFilter);

impl<'de> Deserialize<'de> for FilterPreset {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        CollisionFilter::preset(&String::deserialize(deserializer)?).map(Self).map_err(D::Error::custom)
    }
}

/// Bits, from names and numbers of layers, or from `{ except = [...] }`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Layers(u32);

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
