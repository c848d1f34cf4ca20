//! Each template's bone and colliders, and those as the rows that `shaders/sim/query/collider_table.wgsl` reads.

use std::sync::Arc;

use glam::{UVec2, UVec4, Vec3};

use super::hit::{BodyRef, Hit, Target};
use crate::geometry::{Hull, Pose, Shape};
use crate::rig::{Body, Collider, Rig};
use crate::sim::definition::{ColliderSet, RagdollId};
use crate::sim::layout::{self, COLLIDER_ROWS, FOUND_BODY, FOUND_GROUND, FOUND_LEVEL, QueryResult};
use crate::sim::pack::{GeometryRows, Part, Plan, row};

const ENTRY_ROWS: usize = 3;

#[derive(Clone, Default)]
struct Entry {
    bone: Arc<str>,
    body_count: usize,
    /// In the order of [`ColliderSet`], and in the frame of the body's centre of mass.
    sets: [Vec<Collider>; 3],
}

/// An entry for each template.
pub(crate) struct ColliderTable(Vec<Entry>);

impl ColliderTable {
    pub(crate) fn of(plan: &Plan) -> Self {
        let mut entries = vec![Entry::default(); plan.templates.len()];
        for placed in &plan.rigs {
            for (rig, &first) in placed.rig.variants().iter().zip(&placed.first_templates) {
                for (entry, body) in entries[first as usize..].iter_mut().zip(&rig.bodies) {
                    *entry = Entry::of(rig, body);
                }
            }
        }
        Self(entries)
    }

    pub(crate) fn colliders(&self, template: u32, set: ColliderSet) -> &[Collider] {
        &self.0[template as usize].sets[set as usize]
    }

    pub(crate) fn body_count(&self, template: u32) -> usize {
        self.0[template as usize].body_count
    }

    pub(crate) fn body(&self, ragdoll: RagdollId, body: u32, template: u32) -> BodyRef {
        let bone = Arc::clone(&self.0[template as usize].bone);
        BodyRef { ragdoll, body: body as usize, bone }
    }

    /// `id_of` gives the ragdoll that was in a slot then.
    pub(crate) fn hit(
        &self,
        plan: &Plan,
        id_of: impl FnOnce(u32) -> RagdollId,
        query: &layout::Query,
        result: &QueryResult,
    ) -> Option<Hit> {
        let target = match result.kind {
            FOUND_BODY => Target::Body(self.body(id_of(result.ragdoll), result.body, result.part)),
            FOUND_LEVEL => Target::Level(result.part as usize),
            FOUND_GROUND => Target::Ground,
            _ => return None,
        };
        let point = plan.to_scene(query.origin) + result.point.as_dvec3();
        Some(Hit { target, point, normal: result.normal, distance: result.distance })
    }

    pub(crate) fn has_hulls(&self) -> bool {
        self.0.iter().flat_map(Entry::all).any(|collider| matches!(collider.shape, Shape::Hull(_)))
    }

    pub(crate) fn rows(&self) -> Vec<UVec4> {
        let mut geometry = GeometryRows::after(vec![UVec4::ZERO; ENTRY_ROWS * self.0.len()]);
        let mut planes = HullFaces::default();
        for (index, entry) in self.0.iter().enumerate() {
            let parts: Vec<Part<'_>> = (entry.all())
                .map(|Collider { shape, pose, filter, .. }| {
                    let rows = planes.of(shape, &mut geometry.rows);
                    Part { shape, pose: *pose, surface: rows.extend(filter.layer).extend(filter.mask) }
                })
                .collect();
            let first = geometry.add(&parts);
            let start = |set: usize| entry.sets[..set].iter().map(Vec::len).sum::<usize>() as u32;
            let boxes = parts.iter().map(|part| part.shape.bounds(part.pose));
            let [low, high] = boxes.reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])]).unwrap_or_default();
            geometry.rows[ENTRY_ROWS * index..][..ENTRY_ROWS].copy_from_slice(&[
                row(low.midpoint(high), entry.body_count as u32),
                row(0.5 * (high - low), parts.len() as u32),
                first + COLLIDER_ROWS * UVec4::from([0, 1, 2, 3].map(start)),
            ]);
        }
        geometry.rows
    }
}

impl Entry {
    fn of(rig: &Rig, body: &Body) -> Self {
        let sets: [fn(&Body) -> &[Collider]; 3] =
            [|body| &body.colliders, |body| &body.hit_colliders, |body| &body.cloth_colliders];
        let from_bone = body.mass_frame().inverse();
        let placed = |collider: &Collider| Collider { pose: from_bone * collider.pose, ..collider.clone() };
        let colliders = |set: fn(&Body) -> &[Collider]| {
            let is_used = rig.bodies.iter().any(|body| !set(body).is_empty());
            if is_used { set(body) } else { &body.colliders }.iter().map(placed).collect()
        };
        Self { bone: body.bone.as_str().into(), body_count: rig.bodies.len(), sets: sets.map(colliders) }
    }

    fn all(&self) -> impl Iterator<Item = &Collider> {
        self.sets.iter().flatten()
    }
}

/// Each hull whose planes have rows, with the first of those and the row after the last.
#[derive(Default)]
struct HullFaces<'a>(Vec<(&'a Hull, UVec2)>);

impl<'a> HullFaces<'a> {
    fn of(&mut self, shape: &'a Shape, rows: &mut Vec<UVec4>) -> UVec2 {
        let Shape::Hull(hull) = shape else { return UVec2::ZERO };
        if let Some(&(_, known)) = self.0.iter().find(|(known, _)| *known == hull) {
            return known;
        }
        // The shaders take a hull's centre to be that of the box round it.
        let [low, high] = shape.bounds(Pose::IDENTITY);
        let plane =
            |normal: Vec3| row(normal, (shape.support(normal) - low.midpoint(high)).dot(normal).to_bits());
        let first = rows.len() as u32;
        rows.extend(hull.normals().map(plane));
        let range = UVec2::new(first, rows.len() as u32);
        self.0.push((hull, range));
        range
    }
}
