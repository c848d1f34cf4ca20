//! Refuses a ragdoll that would start inside something solid, where it would be hidden and pass every expectation.

use glam::{DVec3, Vec3};

use super::cast::Cast;
use super::kinematic::KinematicProps;
use crate::error::{Error, Result};
use crate::geometry::{CollisionFilter, Pose};
use crate::level::Interior;
use crate::rig::{Body, PoseSampler};
use crate::sim::Spawn;

/// A body is inside if all within this fraction of its thickness from its centre is. A crate that is centred on the
/// ground is not.
const PROBE_RADIUS: f32 = 0.5;

#[derive(Clone, Copy)]
enum Solid {
    Ground,
    Piece(usize),
    /// By its number among the crowds and props.
    Prop(usize),
}

/// A sphere at the centre of a body's thickest collider, in its bone's frame.
struct Probe {
    body: usize,
    centre: Vec3,
    radius: f32,
    filter: CollisionFilter,
    mass: f32,
}

impl Probe {
    /// Returns `None` if the body cannot collide.
    fn of((index, body): (usize, &Body)) -> Option<Self> {
        let thickest =
            body.colliders.iter().max_by(|a, b| a.shape.inner_radius().total_cmp(&b.shape.inner_radius()));
        thickest.filter(|_| body.simulate && !body.pinned).map(|collider| Self {
            body: index,
            centre: (collider.pose * collider.shape.mass_frame()).position,
            radius: PROBE_RADIUS * collider.shape.inner_radius(),
            filter: collider.filter,
            mass: body.mass,
        })
    }
}

struct Solids<'a> {
    cast: &'a Cast<'a>,
    has_ground: bool,
    interior: Option<Interior<'a>>,
    props: KinematicProps<'a>,
}

/// `spawns` are all the scene's, in order.
pub(super) fn refuse_buried(cast: &Cast<'_>, spawns: &[Spawn]) -> Result<()> {
    let (file, interior) = (&cast.scene.file, cast.level.as_ref().map(Interior::of));
    let around = Solids {
        cast,
        has_ground: file.settings().ground,
        interior,
        props: KinematicProps::of(cast, spawns),
    };
    let mut first = 0;
    for members in spawns.chunk_by(|a, b| a.crowd == b.crowd) {
        if cast.path_of(members[0].crowd as usize).is_empty() {
            around.check(members, first)?;
        }
        first += members.len();
    }
    Ok(())
}

impl Solids<'_> {
    /// Checks the members of one crowd or prop. `first` is the first one's number in spawn order.
    fn check(&self, members: &[Spawn], first: usize) -> Result<()> {
        let group = members[0].crowd as usize;
        let (rig, character) =
            (self.cast.rig_of(group), self.cast.characters_of(self.cast.template_of(group))[0]);
        let is_prop = self.cast.scene.file.prop_of(group).is_some();
        let mut probes: Vec<Probe> = rig.bodies.iter().enumerate().filter_map(Probe::of).collect();
        probes.sort_by(|a, b| (a.body > 0).cmp(&(b.body > 0)).then(b.mass.total_cmp(&a.mass)));
        let sampler = PoseSampler::new(rig, character)?;
        let travel = |clip| {
            let [start, end] =
                [0.0, 1.0].map(|share| sampler.pose(clip, share * clip.duration())[0].position);
            (end - start).with_y(0.0) / clip.duration().max(f32::MIN_POSITIVE)
        };
        let travels: Vec<Vec3> = character.clips.iter().map(travel).collect();
        let pose_of = |spawn: &Spawn| {
            let clip = character.clips.iter().position(|clip| Some(&clip.name) == spawn.play.clip.as_ref());
            clip.map_or_else(
                || rig.rest_pose(),
                |clip| {
                    let back = Pose::at(-travels[clip] * spawn.play.time);
                    sampler
                        .pose(&character.clips[clip], spawn.play.time)
                        .into_iter()
                        .map(|bone| back * bone)
                        .collect()
                },
            )
        };
        let has_only_ground = self.interior.is_none() && self.props.is_empty();
        let mut buried = members.iter().enumerate().filter_map(|(member, spawn)| {
            if has_only_ground && !is_prop && spawn.position.y >= 0.0 {
                return None;
            }
            Some((member, self.solid_containing(spawn, first + member, &pose_of(spawn), &probes, is_prop)?))
        });
        let Some((member, solid)) = buried.next() else { return Ok(()) };
        let others = match buried.count() {
            0 => String::new(),
            more => format!(", and {more} more of the {} are buried too", members.len()),
        };
        let name = self.cast.scene.file.groups[group]
            .name
            .as_ref()
            .map_or(String::new(), |name| format!(" of `{name}`"));
        let (DVec3 { x, y, z }, (place, advice)) = (members[member].position, self.describe(solid, group));
        let cause =
            format!("member {member}{name}, at [{x:.2}, {y:.2}, {z:.2}], starts {place}{others}; {advice}");
        Err(self.cast.entry_of(group).whole(Error::input(cause)))
    }

    /// The solid that contains a character's root, or most of a member's mass. The root's probe comes first.
    fn solid_containing(
        &self,
        spawn: &Spawn,
        number: usize,
        pose: &[Pose],
        probes: &[Probe],
        is_prop: bool,
    ) -> Option<Solid> {
        let half = 0.5 * probes.iter().map(|probe| probe.mass).sum::<f32>();
        let (mut held, mut clear) = (0.0, 0.0);
        for probe in probes {
            let offset = spawn.rotation * pose[probe.body].transform_point(probe.centre) * spawn.scale;
            let solid_at = |step: Vec3| {
                let point = spawn.position + (offset + step * probe.radius * spawn.scale).as_dvec3();
                self.solid_at(point, probe.filter, spawn, number)
            };
            let is_deep =
                || Vec3::AXES.iter().all(|&axis| solid_at(axis).and_then(|_| solid_at(-axis)).is_some());
            let solid = solid_at(Vec3::ZERO).filter(|_| is_deep());
            *(if solid.is_some() { &mut held } else { &mut clear }) += probe.mass;
            if solid.is_some() && (held > half || probe.body == 0 && !is_prop) || clear >= half {
                return solid;
            }
        }
        None
    }

    fn solid_at(&self, point: DVec3, filter: CollisionFilter, spawn: &Spawn, number: usize) -> Option<Solid> {
        if self.has_ground && point.y < 0.0 && filter.meets(CollisionFilter::LEVEL) {
            return Some(Solid::Ground);
        }
        let piece = self.interior.as_ref().and_then(|interior| interior.piece_at(point, filter));
        piece.map(Solid::Piece).or_else(|| self.props.prop_at(point, filter, spawn, number).map(Solid::Prop))
    }

    /// The location and the advice for the message.
    fn describe(&self, solid: Solid, group: usize) -> (String, &'static str) {
        let file = &self.cast.scene.file;
        let on_level = match file.groups[group].on_level() {
            None => "set `on_level = true` to stand it on top, or change its `position`",
            Some(_) => "change its `position`, or the `below` of its `on_level`",
        };
        match solid {
            Solid::Ground if self.interior.is_some() => (
                "under the ground".into(),
                "raise its `position`, or set `on_level = true`; a level below y = 0 needs `world.ground = false`",
            ),
            Solid::Ground => {
                ("under the ground".into(), "raise its `position`, or set `world.ground = false`")
            }
            Solid::Piece(piece) if self.cast.level.iter().any(|level| level.pieces()[piece].is_terrain()) => {
                (format!("under the terrain `level[{piece}]`"), on_level)
            }
            Solid::Piece(piece) => (format!("inside `level[{piece}]`"), on_level),
            Solid::Prop(prop) => (
                format!("inside `prop[{}]`", file.source_of(prop).1),
                "change its `position`, since `on_level` stands it only on a [[level]]",
            ),
        }
    }
}
