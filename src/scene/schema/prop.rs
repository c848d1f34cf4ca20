//! `[[prop]]`.

use serde::Deserialize;

use super::collider::ColliderTable;
use super::conflicts::{Conflict, first_conflict};
use super::crowd::{CrowdTable, Emit, Layout, OnLevel, Place, Variation};
use super::keys::{Key, keys_of, surface_keys};
use super::overrides::{HasProperties, WithProperties};
use super::tables::{TableOnly, table, tables};
use super::values::{Exactly, Finite, NotNegative, OneOrEach, OrFalse, Positive, UniformScale, Vector};
use crate::geometry::Pose;
use crate::rig::Body;
use crate::sim::Mode;

/// The properties of a body that a prop can set.
const BODY_PROPERTIES: [&str; 3] = ["linear_damping", "angular_damping", "rolling_damping"];

#[derive(Clone, Copy, Debug, Default, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub(crate) struct PathKey {
    pub at: NotNegative,
    pub position: Option<Vector>,
    pub rotation: Option<Vector>,
}

/// A prop is spawned like a crowd whose rig has no joints and no character.
pub(crate) type PropTable = WithProperties<PropKeys>;

#[derive(Clone, Debug, Default, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub(crate) struct PropKeys {
    pub name: Option<String>,
    #[serde(deserialize_with = "tables")]
    pub collider: Vec<ColliderTable>,
    pub breakable: bool,
    pub mass: Option<Positive>,
    pub gravity_factor: Option<Finite>,
    #[serde(deserialize_with = "tables")]
    pub path: Vec<PathKey>,
    pub path_time: Option<NotNegative>,
    pub path_speed: Option<Finite>,
    #[serde(rename = "loop")]
    pub looping: Option<bool>,
    pub count: Option<u64>,
    pub layout: Option<Layout>,
    pub spacing: Option<OneOrEach<NotNegative, 2>>,
    pub area: Option<Exactly<NotNegative, 2>>,
    pub layers: Option<u32>,
    pub layer_height: Option<NotNegative>,
    #[serde(deserialize_with = "tables")]
    pub places: Vec<Place>,
    pub position: Vector,
    pub on_level: Option<OrFalse<TableOnly<OnLevel>>>,
    pub rotation: Vector,
    pub scale: UniformScale,
    pub velocity: Vector,
    pub spin: Vector,
    pub spawn_at: Option<NotNegative>,
    pub waiting: bool,
    pub emit: Option<TableOnly<Emit>>,
    pub isolated: bool,
    pub health: Option<Positive>,
    pub impact_damage: Option<NotNegative>,
    pub impact_threshold: Option<NotNegative>,
    #[serde(deserialize_with = "table")]
    pub vary: Variation,
}

impl HasProperties for PropKeys {
    fn property_keys() -> Vec<Key> {
        let mut keys = keys_of(Body::of_colliders("", Pose::IDENTITY, Vec::new()).properties());
        keys.retain(|key| BODY_PROPERTIES.contains(&key.name));
        keys.extend(surface_keys());
        keys
    }
}

impl PropTable {
    pub(crate) fn is_moving(&self) -> bool {
        !self.path.is_empty()
    }

    /// The keys that it shares with a crowd.
    pub(crate) fn as_crowd(&self) -> CrowdTable {
        CrowdTable {
            name: self.name.clone(),
            count: self.count.or(self.places.is_empty().then_some(1)),
            layout: self.layout,
            spacing: self.spacing,
            area: self.area,
            layers: self.layers,
            layer_height: self.layer_height,
            places: self.places.clone(),
            position: self.position,
            on_level: self.on_level,
            scale: self.scale,
            velocity: self.velocity,
            spin: self.spin,
            mode: if self.breakable { Mode::Controlled } else { Mode::Limp },
            gravity_factor: self.gravity_factor,
            total_mass: self.mass,
            spawn_at: self.spawn_at,
            waiting: self.waiting,
            emit: self.emit,
            isolated: self.isolated,
            health: self.health,
            impact_damage: self.impact_damage,
            impact_threshold: self.impact_threshold,
            vary: self.vary.clone(),
            ..CrowdTable::default()
        }
    }

    pub(crate) fn conflict(&self) -> Option<Conflict> {
        const NO_CLIP: &str = "would be ignored: a prop has no clip";
        let (still, vary) = (Vector::default(), &self.vary);
        let of_free_props = [
            ("breakable", self.breakable),
            ("mass", self.mass.is_some()),
            ("gravity_factor", self.gravity_factor.is_some()),
            ("velocity", self.velocity != still),
            ("spin", self.spin != still),
            ("health", self.health.is_some()),
            ("places", self.places.iter().any(|place| place.velocity != still)),
            ("vary.velocity", vary.velocity != OneOrEach::default()),
            ("vary.shove", vary.shove.0 != [0.0; 2]),
        ]
        .into_iter()
        .chain(BODY_PROPERTIES.map(|key| (key, self.properties.has(key))))
        .map(|(key, is_given)| {
            (key, is_given && self.is_moving(), "would be ignored: only its `path` moves this prop")
        });
        let of_paths = [
            ("path_time", self.path_time.is_some()),
            ("path_speed", self.path_speed.is_some()),
            ("loop", self.looping.is_some()),
        ]
        .map(|(key, is_given)| {
            (key, is_given && !self.is_moving(), "would be ignored: the prop has no `path`")
        });
        let others = [
            ("vary.phase", vary.phase.0 > 0.0, NO_CLIP),
            ("vary.clip_speed", vary.clip_speed.0 > 0.0, NO_CLIP),
            (
                "spin",
                self.breakable && self.spin != still,
                "would be ignored: a breakable does not turn until it breaks",
            ),
        ];
        first_conflict(of_free_props.chain(of_paths).chain(others))
    }
}
