//! The `target.path` of an animation channel.

use crate::character::Property;

pub(super) fn property_named(path: &str) -> Option<Property> {
    match path {
        "translation" => Some(Property::Translation),
        "rotation" => Some(Property::Rotation),
        "scale" => Some(Property::Scale),
        _ => None,
    }
}
