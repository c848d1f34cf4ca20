//! Turns a `[[prop]]` into a rig and a path.

use crate::error::{Error, Result};
use crate::geometry::{CollisionFilter, Pose};
use crate::rig::{Body, Collider, Rig};
use crate::scene::parse::Entry;
use crate::scene::schema::{ColliderTable, PropTable, Vector, first_conflict};
use crate::sim::Play;

/// Degrees between the keys that the engine is given. It takes the shortest arc, which would lose whole turns.
const WIDEST_TURN: f64 = 45.0;
const MAX_KEYS: f64 = 100_000.0;

impl PropTable {
    /// One body, or one for each piece of a breakable.
    pub(super) fn rig(&self, entry: &Entry<'_>) -> Result<Rig> {
        let filter = CollisionFilter::new(CollisionFilter::PROP_LAYER, u32::MAX);
        let default = [ColliderTable::default()];
        let tables = if self.collider.is_empty() { &default[..] } else { &self.collider };
        let mut pieces: Vec<(String, Vec<Collider>)> = Vec::new();
        for (index, table) in tables.iter().enumerate() {
            let entry = entry.entry("collider", index);
            entry.refuse(first_conflict([
                (
                    "piece",
                    table.piece.is_some() && !self.breakable,
                    "would be ignored: the prop is not `breakable`",
                ),
                (
                    "density",
                    table.properties.has("density") && self.is_moving(),
                    "would be ignored: a prop on a `path` has no mass",
                ),
            ]))?;
            for collider in table.colliders(filter, &self.properties, &entry)? {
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
        (body.linear_damping, body.angular_damping) = (0.0, 0.0);
        self.properties.apply(body.properties());
        body
    }

    /// The keyframes of its path. A keyframe inherits what it leaves out from the one before.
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
            if keys.len() as f64 + parts > MAX_KEYS {
                return Err(
                    entry.whole(Error::input("makes the path too long; give one turn and `loop = true`"))
                );
            }
            keys.extend((1..=parts as u32).map(|part| {
                let share = f64::from(part) / parts;
                let time = key.at.0 - (1.0 - share) as f32 * (key.at.0 - last_time.unwrap_or(0.0));
                let turned = Vector(degrees.0.lerp(to_degrees.0, share)).as_rotation();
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
