//! `[[prop]]` tables. A prop is a crowd whose rig has no joints and no character.

use serde::Deserialize;

use super::collider_keys::ColliderTable;
use super::document::Entry;
use super::emit::Emit;
use super::format::{Crowd, Layout, Place, Variation};
use super::joint_parts::set;
use super::level::OnLevel;
use super::numbers::{Each, Exactly, Finite, NotNegative, Positive, Switch, UniformScale, Vector};
use super::surface::table_with_surface;
use super::tables::{Keyed, table, tables};
use super::wording::first_fault;
use crate::error::{Error, Result};
use crate::geometry::{CollisionFilter, Pose};
use crate::rig::{Body, Collider, Rig};
use crate::sim::{Mode, Play};

/// Degrees between the keys that the engine is given. It takes the shortest arc, which would lose whole turns.
const WIDEST_TURN: f64 = 45.0;
const MOST_KEYS: f64 = 100_000.0;

#[derive(Clone, Copy, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct PathKey {
    at: NotNegative,
    position: Option<Vector>,
    rotation: Option<Vector>,
}

table_with_surface! {
    PropTable {
        name: Option<String>,
        #[serde(deserialize_with = "tables")]
        collider: Vec<ColliderTable>,
        pub(super) breakable: bool,
        mass: Option<Positive>,
        linear_damping: Option<NotNegative>,
        angular_damping: Option<NotNegative>,
        gravity_factor: Option<Finite>,
        #[serde(deserialize_with = "tables")]
        path: Vec<PathKey>,
        path_time: Option<NotNegative>,
        path_speed: Option<Finite>,
        #[serde(rename = "loop")]
        looping: Option<bool>,
        count: Option<u64>,
        layout: Option<Layout>,
        spacing: Option<Each<NotNegative, 2>>,
        area: Option<Exactly<NotNegative, 2>>,
        layers: Option<u32>,
        layer_height: Option<NotNegative>,
        #[serde(deserialize_with = "tables")]
        places: Vec<Place>,
        position: Vector,
        on_level: Option<Switch<Keyed<OnLevel>>>,
        pub(super) rotation: Vector,
        scale: UniformScale,
        velocity: Vector,
        spin: Vector,
        spawn_at: Option<NotNegative>,
        waiting: bool,
        emit: Option<Keyed<Emit>>,
        isolated: bool,
        health: Option<Positive>,
        impact_damage: Option<NotNegative>,
        impact_threshold: Option<NotNegative>,
        #[serde(deserialize_with = "table")]
        vary: Variation,
    }
}

impl PropTable {
    pub(super) fn is_moving(&self) -> bool {
        !self.path.is_empty()
    }

    /// The keys that it shares with a crowd.
    pub(super) fn as_crowd(&self) -> Crowd {
        Crowd {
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
            ..Crowd::default()
        }
    }

    pub(super) fn fault(&self) -> Option<(&'static str, &'static str)> {
        const NO_CLIP: &str = "would be ignored: a prop has no clip";
        let (still, vary) = (Vector::default(), &self.vary);
        let of_free_props = [
            ("breakable", self.breakable),
            ("mass", self.mass.is_some()),
            ("linear_damping", self.linear_damping.is_some()),
            ("angular_damping", self.angular_damping.is_some()),
            ("gravity_factor", self.gravity_factor.is_some()),
            ("velocity", self.velocity != still),
            ("spin", self.spin != still),
            ("health", self.health.is_some()),
            ("places", self.places.iter().any(|place| place.velocity != still)),
            ("vary.velocity", vary.velocity != Each::default()),
            ("vary.shove", vary.shove.0 != [0.0; 2]),
        ]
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
        first_fault(of_free_props.into_iter().chain(of_paths).chain(others))
    }

    /// One body, or one for each piece of a breakable.
    pub(super) fn rig(&self, entry: &Entry<'_>) -> Result<Rig> {
        let filter = CollisionFilter::new(CollisionFilter::PROP_LAYER, u32::MAX);
        let usual = [ColliderTable::default()];
        let tables = if self.collider.is_empty() { &usual[..] } else { &self.collider };
        let mut pieces: Vec<(String, Vec<Collider>)> = Vec::new();
        for (index, table) in tables.iter().enumerate() {
            let entry = entry.entry("collider", index);
            entry.refuse(first_fault([
                (
                    "piece",
                    table.piece.is_some() && !self.breakable,
                    "would be ignored: the prop is not `breakable`",
                ),
                (
                    "density",
                    table.density.is_some() && self.is_moving(),
                    "would be ignored: a prop on a `path` has no mass",
                ),
            ]))?;
            for collider in table.colliders(filter, self.surface(), &entry)? {
                let unnamed =
                    || if self.breakable { format!("piece {}", pieces.len()) } else { "prop".to_owned() };
                let name = table.piece.clone().unwrap_or_else(unnamed);
                match pieces.iter_mut().find(|(other, _)| *other == name) {
                    Some((_, colliders)) => colliders.push(collider),
                    None => pieces.push((name, vec![collider])),
                }
            }
        }
        let is_whole = self.breakable && pieces.len() < 2;
        entry
            .refuse(is_whole.then_some(("breakable", "needs at least two pieces: give it more colliders")))?;
        let rig = Rig::new(
            pieces.into_iter().map(|(name, colliders)| self.body(name, colliders)).collect(),
            Vec::new(),
        );
        rig.validate().map_err(|error| entry.whole(error))?;
        Ok(rig)
    }

    /// A piece's bone is at its first collider, so that the piece is where its pose says.
    fn body(&self, name: String, mut colliders: Vec<Collider>) -> Body {
        let origin = if self.breakable { colliders[0].pose.position } else { glam::Vec3::ZERO };
        colliders.iter_mut().for_each(|collider| collider.pose.position -= origin);
        let mut body = Body::of_colliders(name, Pose::at(origin), colliders);
        set(&mut body.linear_damping, self.linear_damping.map(f32::from));
        set(&mut body.angular_damping, self.angular_damping.map(f32::from));
        body
    }

    /// Its path as the engine takes it. What a key leaves out stays as it was.
    pub(super) fn keys(&self, entry: &Entry<'_>) -> Result<Vec<(f32, Pose)>> {
        let mut keys: Vec<(f32, Pose)> = Vec::new();
        let (mut position, mut degrees) = (Vector::default(), Vector::default());
        for (index, key) in self.path.iter().enumerate() {
            let entry = entry.entry("path", index);
            let last_time = keys.last().map(|&(time, _)| time);
            let is_early = last_time.is_some_and(|time| key.at.0 <= time);
            entry.refuse(is_early.then_some(("at", "must be later than the key before")))?;
            let (to_position, to_degrees) =
                (key.position.unwrap_or(position), key.rotation.unwrap_or(degrees));
            let turn = last_time.map_or(0.0, |_| (to_degrees.0 - degrees.0).abs().element_sum());
            let parts = (turn / WIDEST_TURN).ceil().max(1.0);
            if keys.len() as f64 + parts > MOST_KEYS {
                return Err(
                    entry.whole(Error::input("makes the path too long; give one turn and `loop = true`"))
                );
            }
            keys.extend((1..=parts as u32).map(|part| {
                let share = f64::from(part) / parts;
                let time = key.at.0 - (1.0 - share) as f32 * (key.at.0 - last_time.unwrap_or(0.0));
                let turned = Vector(degrees.0.lerp(to_degrees.0, share)).turn();
                (time, Pose::new(position.0.lerp(to_position.0, share).as_vec3(), turned))
            }));
            (position, degrees) = (to_position, to_degrees);
        }
        Ok(keys)
    }

    pub(super) fn play(&self) -> Play {
        Play {
            time: self.path_time.unwrap_or_default().0,
            speed: self.path_speed.map_or(1.0, f32::from),
            looping: self.looping.unwrap_or(!self.is_moving()),
            ..Play::default()
        }
    }
}
