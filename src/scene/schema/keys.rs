//! The scene keys that rows of the rig's property table give.

use std::ops::RangeInclusive;

use crate::geometry::{CollisionFilter, Material};
use crate::rig::properties::{Accessor, Property, surface, twist_centre};

/// The keys of a collision filter, besides its preset.
pub(crate) const LAYER: &str = "layer";
pub(crate) const MASK: &str = "mask";

pub(crate) struct Key {
    pub name: &'static str,
    pub kind: KeyKind,
    /// In the stored unit.
    pub range: RangeInclusive<f32>,
    #[cfg(test)]
    pub unit: crate::rig::properties::Unit,
    #[cfg(test)]
    pub description: String,
}

/// What a key's value looks like in TOML.
pub(crate) enum KeyKind {
    Flag,
    Count,
    Number,
    /// A number, or `false`.
    OptionalNumber,
    /// A number whose exact range is checked as it is read, since a level's is never validated as part of a rig.
    ExactNumber,
    /// Two numbers, or one for both.
    Pair,
    Vector,
    Choice(&'static [&'static str]),
    Frame,
    /// A motion for each of this many axes, or one for all.
    Motions(usize),
    /// A motion, or `[min, max]`.
    Twist,
    FilterPreset,
    Layers,
    Table(Vec<Key>),
    /// A table, `true` for one of defaults, or `false`.
    OptionalTable(Vec<Key>),
    /// A table for each of three axes, or one for all.
    AxisTables(Vec<Key>),
}

pub(super) fn keys_of(properties: Vec<Property<'_>>) -> Vec<Key> {
    let mut keys = Vec::new();
    properties.into_iter().for_each(|property| add_keys(property, &mut keys));
    keys
}

/// The keys of a material and a collision filter.
pub(super) fn surface_keys() -> Vec<Key> {
    keys_of(surface(&mut Material::default(), &mut CollisionFilter::default()))
}

fn add_keys(property: Property<'_>, keys: &mut Vec<Key>) {
    let key = Key::new(&property, KeyKind::Flag);
    let kind = match property.accessor {
        Accessor::Flag(_) => KeyKind::Flag,
        Accessor::Count(_) => KeyKind::Count,
        Accessor::Number(_) => KeyKind::Number,
        Accessor::Optional(_) => KeyKind::OptionalNumber,
        Accessor::Inherited(_) => KeyKind::ExactNumber,
        Accessor::Pair(_) => KeyKind::Pair,
        Accessor::Vector(_) => KeyKind::Vector,
        Accessor::Choice(choice) => KeyKind::Choice(choice.names()),
        Accessor::Pose(_) => KeyKind::Frame,
        Accessor::Motions(motions, _) => KeyKind::Motions(motions.len()),
        Accessor::Group(members) => KeyKind::Table(keys_of(members)),
        Accessor::OptionalGroup(mut group) => {
            group.reset();
            KeyKind::OptionalTable(keys_of(group.members()))
        }
        Accessor::LinearDrives([members, ..]) => KeyKind::AxisTables(keys_of(members)),
        Accessor::Twist { centre, .. } => {
            keys.push(Key { kind: KeyKind::Twist, ..key });
            return add_keys(twist_centre(centre), keys);
        }
        Accessor::Filter(filter) => {
            keys.push(Key { kind: KeyKind::FilterPreset, ..key });
            let layers = Property::new(LAYER, &mut filter.layer).help("The layers that it is in.");
            let mask = Property::new(MASK, &mut filter.mask).help("The layers that it collides with.");
            return keys.extend([layers, mask].map(|bits| Key::new(&bits, KeyKind::Layers)));
        }
        Accessor::AngularDrive(drive, kind) => {
            return keys.extend(drive.modes().iter_mut().flat_map(|mode| keys_of(mode.properties(kind))));
        }
    };
    keys.push(Key { kind, ..key });
}

impl Key {
    fn new(property: &Property<'_>, kind: KeyKind) -> Self {
        Self {
            name: property.name,
            kind,
            range: property.range.clone(),
            #[cfg(test)]
            unit: property.unit,
            #[cfg(test)]
            description: property.description(),
        }
    }
}
