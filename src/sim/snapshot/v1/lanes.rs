//! The bodies, joints and contacts of version 1, which kept most of each lane's state in planes of 16-byte slots.

use glam::{IVec3, Quat, UVec3, Vec3};

use super::words::{Section, Words};
use super::{NONE, Source};
use crate::error::Result;
use crate::sim::snapshot::common::damaged;
use crate::sim::snapshot::tables::{self as saved, Tables};

const JOINT_PLANE: Option<u32> = Some(4);
const PARKED_PAIRS: u32 = 6;

/// The first plane of each thing that the world had.
pub(super) struct Planes {
    count: u32,
    multipliers: [Option<u32>; 6],
    control: Option<u32>,
    target: Option<u32>,
    pub(super) traits: Option<u32>,
    pub(super) motor: Option<u32>,
    yielded: Option<u32>,
    hit: Option<u32>,
    statics: Option<u32>,
    static_slots: u32,
    manifolds: Option<u32>,
    notes: Option<u32>,
    parked: Option<u32>,
}

impl Planes {
    pub(super) fn of(features: &[String]) -> Self {
        let count = std::cell::Cell::new(0);
        let has = |name: &str| name.is_empty() || features.iter().any(|feature| feature == name);
        let add = |name: &str, size: u32| has(name).then(|| count.replace(count.get() + size));
        let multipliers = ["", "", "friction", "drives", "sliding", "sliding"].map(|name| add(name, 1));
        let per_joint = count.replace(count.get() + 4);
        let static_slots = 2 + u32::from(has("shapes") || has("surfaces"));
        Self {
            multipliers,
            control: add("control_joints", per_joint),
            target: add("control_joints", 4),
            traits: add("traits", 1),
            motor: add("animation", 2),
            yielded: add("animation", 1),
            hit: add("hits", 1),
            statics: add("statics", 1 + static_slots * if has("shapes") { 10 } else { 6 }),
            static_slots,
            manifolds: add("shapes", 2),
            notes: add("sleep", 4),
            parked: add("sleep", PARKED_PAIRS),
            count: count.get(),
        }
    }
}

pub(super) struct Page {
    first_lane: u32,
    own: Section,
    pairs: Section,
    manifolds: Section,
    /// The entries that its lists can still have. Ones that overlapped or went round in a circle would never end.
    entries_left: usize,
}

impl Page {
    pub(super) fn new(first_lane: u32, own: Section, pairs: Section, manifolds: Section) -> Self {
        Self {
            first_lane,
            entries_left: (pairs.words.len() + manifolds.words.len()) / 8,
            own,
            pairs,
            manifolds,
        }
    }

    fn take_entry(&mut self) -> Result<()> {
        self.entries_left =
            self.entries_left.checked_sub(1).ok_or_else(|| damaged("its contacts have no end"))?;
        Ok(())
    }
}

impl Source<'_> {
    /// Zeros if the world had no such planes.
    pub(super) fn slot<'p>(
        &self,
        page: &'p Page,
        lane: u32,
        first_plane: Option<u32>,
        offset: u32,
    ) -> Result<Words<'p>> {
        let Some(first) = first_plane else { return Ok(Words(&[0; 4])) };
        let (lane, lanes) = ((lane - page.first_lane) as usize, usize::from(self.index.shape.lanes));
        page.own.row(
            (lane / lanes * self.planes.count as usize + (first + offset) as usize) * lanes + lane % lanes,
            4,
        )
    }

    /// A slot of a pool, in the half that the last step wrote.
    fn listed<'p>(&self, pool: &'p Section, index: u32) -> Result<Words<'p>> {
        pool.row((!self.steps & 1) as usize * (pool.words.len() / 8) + index as usize, 4)
    }

    fn body_in(&self, lane: u32) -> saved::BodyIndex {
        let ragdoll = self.first_lanes.partition_point(|&first| first <= lane).saturating_sub(1);
        saved::BodyIndex { ragdoll: ragdoll as u32, body: lane.wrapping_sub(self.first_lanes[ragdoll]) }
    }

    fn multipliers(&self, page: &Page, lane: u32, first_plane: Option<u32>) -> Result<saved::Multipliers> {
        let of = |index: usize| {
            let offset = self.planes.multipliers[index];
            self.slot(page, lane, offset.and(first_plane), offset.unwrap_or_default())
        };
        Ok(saved::Multipliers {
            anchor: of(0)?.vec3(0),
            limits: of(1)?.vec3(0),
            friction: of(2)?.vec3(0),
            drive: of(3)?.vec3(0),
            linear_limits: of(4)?.vec3(0),
            linear_drive: of(5)?.vec3(0),
            load: of(0)?.f(3),
        })
    }

    pub(super) fn joint(&self, page: &Page, lane: u32) -> Result<saved::Joint> {
        let slot = |first_plane: Option<u32>, offset: u32| self.slot(page, lane, first_plane, offset);
        let (private, mark) = (slot(self.planes.traits, 0)?.flags(3), self.marks.row(lane as usize, 8)?);
        let broken = self.bodies.row(lane as usize, 16)?.flags(3)(23);
        Ok(saved::Joint {
            broken,
            flags: saved::JointFlags { motor_on: private(0), break_logged: private(7), ..Default::default() },
            multipliers: self.multipliers(page, lane, JOINT_PLANE)?,
            motor_target: slot(self.planes.motor, 0)?.quat(0),
            motor_spin: slot(self.planes.motor, 1)?.vec3(0),
            measured: !broken,
            gap: mark.f(4),
            past_limit: mark.f(5),
            ..saved::Joint::default()
        })
    }

    pub(super) fn add_body(
        &self,
        tables: &mut Tables,
        page: &mut Page,
        lane: u32,
        host_row: Option<usize>,
    ) -> Result<()> {
        let (body, mark) = (self.bodies.row(lane as usize, 16)?, self.marks.row(lane as usize, 8)?);
        let (info, planes) = (body.flags(3), &self.planes);
        let before = [tables.contacts.len(), tables.manifolds.len(), tables.static_contacts.len()];
        self.add_kept_contacts(tables, page, lane)?;
        // It is in the world, and neither asleep nor just woken.
        if info(19) && !info(28) && !info(29) {
            self.add_listed_contacts(tables, page, lane)?;
        }

        let slot = |first_plane: Option<u32>, offset: u32| self.slot(page, lane, first_plane, offset);
        let private = slot(planes.traits, 0)?.flags(3);
        let pose = saved::Pose { position: body.ivec3(0), rotation: body.quat(4) };
        let target = [
            slot(planes.target, 0)?,
            slot(planes.target, 1)?,
            slot(planes.target, 2)?,
            slot(planes.target, 3)?,
        ];
        let position = UVec3::new(target[1].u(3), target[2].u(3), target[3].u(3)).as_ivec3();
        let noted = |offset: u32| -> Result<saved::Pose> {
            let moved: IVec3 = pose.position.wrapping_sub(slot(planes.notes, offset + 1)?.vec3(0).as_ivec3())
                << 8_u32
                >> 8_u32;
            Ok(saved::Pose {
                position: pose.position.wrapping_sub(moved),
                rotation: slot(planes.notes, offset)?.quat(0),
            })
        };
        let (host_position, host_rotation) = match host_row {
            Some(row) => (self.clips.row(row, 4)?.vec3(0), self.clips.row(row + 1, 4)?.quat(0)),
            None => (Vec3::ZERO, Quat::IDENTITY),
        };
        let split = body.u(3) >> 13 & 63;
        tables.bodies.push(saved::Body {
            limb_vector: Vec3::ZERO,
            limb_word: 0,
            contacts: (tables.contacts.len() - before[0]) as u32,
            manifolds: (tables.manifolds.len() - before[1]) as u32,
            static_contacts: (tables.static_contacts.len() - before[2]) as u32,
            mode: saved::ModeFlags { powered: info(24), controlled: info(25) },
            flags: saved::BodyFlags { solid: info(20), easy: info(26), woken: info(29), moving: info(30) },
            animation: saved::AnimationFlags {
                starts_from_bind: private(5),
                starts_from_next: private(6),
                swaying: private(10),
                block_logged: private(9),
                ..saved::AnimationFlags::default()
            },
            left_world: info(22),
            not_finite: info(21),
            pose,
            velocity: slot(Some(0), 0)?.vec3(0),
            spin: slot(Some(1), 0)?.vec3(0),
            predicted_velocity: body.vec3(8),
            predicted_spin: body.vec3(12),
            inverse_mass: body.f(11),
            split: split + split.saturating_sub(32) * 15,
            closings: 0,
            ground_impulses: [slot(Some(2), 0)?.vec3(0), slot(Some(3), 0)?.vec3(0)],
            control: saved::ControlJoint {
                flags: saved::ControlFlags {
                    tied_to_bone: private(1),
                    broken: private(2),
                    break_logged: private(8),
                },
                multipliers: self.multipliers(page, lane, planes.control)?,
                target: planes.target.map_or(pose, |_| saved::Pose { position, rotation: target[0].quat(0) }),
                target_velocity: target[1].vec3(0),
                target_spin: target[2].vec3(0),
            },
            yielded: slot(planes.yielded, 0)?.vec3(0),
            hit_impulse: slot(planes.hit, 0)?.vec3(0),
            noted: [noted(0)?, noted(2)?],
            host_position,
            host_rotation,
            marked: mark.ivec3(0),
            side: saved::SideFlags {
                was_clear: mark.flags(3)(0),
                crossed: mark.flags(3)(1),
                wrong_side: false,
                pressed_in: false,
                was_idle: false,
            },
            overlap: mark.f(6),
            contact_ends: mark.u(7),
        });
        Ok(())
    }

    /// Those that were parked, and those with static geometry.
    fn add_kept_contacts(&self, tables: &mut Tables, page: &Page, lane: u32) -> Result<()> {
        let Planes { parked, statics, static_slots: size, .. } = self.planes;
        for offset in 0..PARKED_PAIRS {
            let slot = self.slot(page, lane, parked, offset)?;
            if slot.vec3(0) != Vec3::ZERO {
                tables.contacts.push(saved::Contact {
                    partner: self.body_in(slot.u(3)),
                    impulse: slot.vec3(0),
                    parked: true,
                });
            }
        }
        for contact in 0..self.slot(page, lane, statics, 0)?.u(3) % 16 {
            let part = |offset: u32| {
                self.slot(page, lane, statics.filter(|_| offset < size), 1 + contact * size + offset)
            };
            let (impulse, rest) = (part(1)?, part(2)?);
            tables.static_contacts.push(saved::StaticContact {
                normal: part(0)?.vec3(0),
                anchor: Vec3::new(impulse.f(3), rest.f(0), rest.f(1)),
                radius: rest.f(2),
                impulse: impulse.vec3(0),
            });
        }
        Ok(())
    }

    fn add_listed_contacts(&self, tables: &mut Tables, page: &mut Page, lane: u32) -> Result<()> {
        let parity = !self.steps & 1;
        let mut next = self.slot(page, lane, Some(0), parity)?.u(3);
        while next != NONE {
            page.take_entry()?;
            let pair = self.listed(&page.pairs, next)?;
            let partner = self.body_in(pair.u(3) % (1 << 31));
            tables.contacts.push(saved::Contact { partner, impulse: pair.vec3(0), parked: false });
            next = if pair.flags(3)(31) { NONE } else { next + 1 };
        }
        next = self.slot(page, lane, self.planes.manifolds, parity)?.u(3).wrapping_sub(1);
        while next != NONE {
            page.take_entry()?;
            let slot = |offset: u32| self.listed(&page.manifolds, next.saturating_add(offset));
            let mut manifold = saved::Manifold {
                partner: self.body_in(slot(0)?.u(3) % (1 << 28)),
                colliders: slot(2)?.u(3),
                normal: slot(0)?.vec3(0),
                radius: slot(1)?.f(0),
                point_count: slot(0)?.u(3) >> 28,
                ..saved::Manifold::default()
            };
            for (index, point) in (0..manifold.point_count).zip(&mut manifold.points) {
                *point = saved::ManifoldPoint {
                    anchor: slot(3 + 3 * index)?.vec3(0),
                    impulse: slot(5 + 3 * index)?.vec3(0),
                };
            }
            tables.manifolds.push(manifold);
            next = slot(1)?.u(3);
        }
        Ok(())
    }
}
