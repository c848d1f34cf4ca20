//! What a host does to a session's world. Each takes effect at the start of the next step.

use std::collections::BTreeMap;

use glam::{Quat, Vec3};
use toml::{Table, Value};

use super::additions::{AddedMember, AddedShot, Needs, schedule_shots};
use super::changes::Change;
use super::session::{Session, check_crowd};
use crate::error::{Error, Result};
use crate::geometry::Pose;
use crate::sim::{RagdollId, Spawn};

impl Session {
    fn by_crowd<T>(
        &self,
        all: impl IntoIterator<Item = (RagdollId, T)>,
    ) -> BTreeMap<usize, Vec<(RagdollId, T)>> {
        let mut crowds: BTreeMap<usize, Vec<(RagdollId, T)>> = BTreeMap::new();
        all.into_iter()
            .for_each(|own| crowds.entry(self.world.crowd_of(own.0.index()) as usize).or_default().push(own));
        crowds
    }

    /// `shared` has action keys of an `[[event]]`. `own` has more, each with a number or a vector for each ragdoll.
    pub fn apply(
        &mut self,
        ragdolls: Option<&[u64]>,
        shared: &Table,
        own: &[(String, Vec<Vec<f64>>)],
    ) -> Result<()> {
        let ids = self.ids(ragdolls)?;
        // An array that was read from the world has rows for its empty slots too.
        let is_by_slot = |rows: &[Vec<f64>]| ragdolls.is_none() && rows.len() == self.slots();
        if let Some((key, rows)) = own.iter().find(|(_, rows)| rows.len() != ids.len() && !is_by_slot(rows)) {
            return Err(Error::input(format!("has {} values, for {} ragdolls", rows.len(), ids.len()))
                .at(format!("`{key}`")));
        }
        let keys_of = |row: usize| {
            let value = |numbers: &[f64]| {
                if let &[number] = numbers { number.into() } else { numbers.to_vec().into() }
            };
            shared
                .clone()
                .into_iter()
                .chain(own.iter().map(|(key, rows)| {
                    (key.clone(), value(&rows[if is_by_slot(rows) { ids[row].index() } else { row }]))
                }))
                .collect::<Table>()
        };
        let cast = self.scene.borrow_dependent();
        let change_of = |(crowd, members): (usize, Vec<(RagdollId, usize)>)| {
            if own.is_empty() {
                return Ok(Change::Apply(
                    members.into_iter().map(|member| member.0).collect(),
                    cast.actions_of(shared, crowd)?,
                ));
            }
            let each = members.into_iter().map(|(id, row)| Ok((id, cast.actions_of(&keys_of(row), crowd)?)));
            each.collect::<Result<_>>().map(Change::ApplyEach)
        };
        let changes =
            self.by_crowd(ids.iter().copied().zip(0..)).into_iter().map(change_of).collect::<Result<_>>()?;
        self.change(changes).map(drop)
    }

    /// Each shot has an origin, a direction, an impulse, a damage, a radius and a range.
    pub fn shoot(&mut self, shots: &[[f64; 10]]) -> Result<()> {
        let at = self.world.seconds_at(self.world.steps()) as f32;
        let added = shots.iter().map(|numbers| AddedShot { at, numbers: numbers.map(f64::to_bits) });
        let all: Vec<AddedShot> = self.additions.shots.iter().cloned().chain(added).collect();
        let mut needs: Needs = self.additions.needs.clone();
        needs.shots = true;
        self.require(needs)?;
        schedule_shots(&mut self.world, &self.builder, &all)?;
        self.additions.shots = all;
        Ok(())
    }

    /// `poses` has a position and a rotation for each body of each ragdoll, with `bodies` to a ragdoll.
    pub fn set_targets(&mut self, ragdolls: Option<&[u64]>, poses: &[[f64; 7]], bodies: usize) -> Result<()> {
        let ids = self.ids(ragdolls)?;
        if Some(poses.len()) != ids.len().checked_mul(bodies) || bodies == 0 {
            return Err(Error::input(format!(
                "the targets must have a row of bodies for each of the {} ragdolls",
                ids.len()
            )));
        }
        let crowd_of = |id: &RagdollId| self.world.crowd_of(id.index()) as usize;
        if let Some(crowd) = ids.iter().map(crowd_of).find(|crowd| !self.driven.contains(crowd)) {
            return Err(Error::input(format!(
                "crowd {crowd} takes no targets; build the world with it among the `driven`"
            )));
        }
        let pose = |numbers: &[f64; 7]| {
            let numbers = numbers.map(|number| number as f32);
            Pose::new(Vec3::from_slice(&numbers), Quat::from_slice(&numbers[3..]))
        };
        let change_of = |(id, row): (RagdollId, &[[f64; 7]])| {
            Ok(Change::SetTargets(id, row.iter().take(self.world.pose_range(id)?.len()).map(pose).collect()))
        };
        let changes = ids.into_iter().zip(poses.chunks(bodies)).map(change_of).collect::<Result<_>>()?;
        self.change(changes).map(drop)
    }

    /// Adds members to a crowd, each at one of a scene's `places`. Returns their numbers.
    pub fn spawn(&mut self, crowd: usize, places: Vec<Value>) -> Result<Vec<usize>> {
        check_crowd(self.scene.borrow_dependent(), crowd)?;
        let members: Vec<AddedMember> = (self.additions.draws..)
            .zip(places)
            .map(|(draw, place)| AddedMember { crowd, place, draw })
            .collect();
        let spawns = members.iter().map(|member| self.spawn_of(member)).collect::<Result<Vec<Spawn>>>()?;
        let ids =
            self.change(vec![Change::Spawn(spawns, self.scene.borrow_dependent().first_order(crowd)?)])?;
        self.additions.draws += members.len() as u64;
        self.additions.members.extend(ids.iter().map(|id| id.index()).zip(members));
        Ok(ids.into_iter().map(RagdollId::index).collect())
    }

    fn spawn_of(&self, AddedMember { crowd, place, draw }: &AddedMember) -> Result<Spawn> {
        let spawn =
            self.scene.borrow_dependent().members_at(*crowd, vec![place.clone()].into(), *draw)?.remove(0);
        Ok(Spawn { host_posed: self.driven.contains(crowd), ..spawn })
    }

    /// Their slots are free after the step.
    pub fn remove(&mut self, ragdolls: Option<&[u64]>) -> Result<()> {
        self.change(vec![Change::Remove(self.ids(ragdolls)?)]).map(drop)
    }

    /// Puts ragdolls back as they started, whatever they have been told to do in the next step.
    pub fn reset(&mut self, ragdolls: Option<&[u64]>) -> Result<()> {
        let ids = self.ids(ragdolls)?;
        let start_of = |id: &RagdollId| match self.additions.members.get(&id.index()) {
            Some(member) => self.spawn_of(member),
            None => {
                Ok(Spawn { waiting: false, appears_at: None, ..self.builder.spawns()[id.index()].clone() })
            }
        };
        let starts =
            ids.iter().map(|id| start_of(id).map(|spawn| (*id, spawn))).collect::<Result<Vec<_>>>()?;
        let cast = self.scene.borrow_dependent();
        let changes = self
            .by_crowd(starts)
            .into_iter()
            .map(|(crowd, starts)| Ok(Change::Reset(starts, cast.first_order(crowd)?)));
        let changes = changes.collect::<Result<_>>()?;
        self.cancel_actions(&ids)?;
        self.change(changes).map(drop)
    }
}
