//! Migrates a snapshot of version 1, which holds the GPU's buffers as they were laid out then, to today's tables.
//!
//! Every offset and bit here is that layout's, and must never follow the present one.

mod lanes;
mod words;

use self::lanes::{Page, Planes};
use self::words::{Section, Words};
use super::common::{BLOCK_ROWS, damaged, of_another_world};
use super::file::{Snapshot, Writer};
use super::tables::{self as saved, Tables};
use super::v1_header::{Index, SectionPlace};
use crate::error::Result;
use crate::sim::pack::{PlacedRig, Plan};

const NONE: u32 = u32::MAX;
const CHUNK_BYTES: usize = 1 << 24;
/// Ragdolls in a block of the result.
const BLOCK_RAGDOLLS: usize = 512;

impl Index {
    /// Empty if there is none.
    fn section(&self, snapshot: &Snapshot, name: &'static str, page: usize) -> Result<Section> {
        let found = self.sections.iter().find(|place| (place.name.as_str(), place.page) == (name, page));
        let words = found.map_or(Ok(Vec::new()), |place| place.unpack(snapshot))?;
        Ok(Section { name, words })
    }

    #[cfg(fuzzing)]
    pub(super) fn unpack_all(&self, snapshot: &Snapshot) -> Result<()> {
        self.sections.iter().try_for_each(|place| place.unpack(snapshot).map(drop))
    }
}

impl SectionPlace {
    fn unpack(&self, snapshot: &Snapshot) -> Result<Vec<u32>> {
        // Chunks that shared their bytes could unpack to any size.
        if self.chunks.len() != self.bytes.div_ceil(CHUNK_BYTES)
            || !self.chunks.is_sorted_by(|a, b| a.end <= b.start)
        {
            return Err(damaged(&format!("`{}` lies outside the file", self.name)));
        }
        let mut words: Vec<u32> = Vec::new();
        for (first, chunk) in (0..self.bytes).step_by(CHUNK_BYTES).zip(&self.chunks) {
            let bytes = snapshot.inflate(chunk.clone(), CHUNK_BYTES.min(self.bytes - first))?;
            words.extend(bytes.as_chunks().0.iter().copied().map(u32::from_le_bytes));
        }
        Ok(words)
    }
}

/// The sections that are not paged, and what the world knows that they leave out.
struct Source<'a> {
    plan: &'a Plan,
    index: &'a Index,
    steps: u32,
    planes: Planes,
    /// These three are for each rig.
    skeletons: Vec<u32>,
    first_templates: Vec<u32>,
    joint_lanes: Vec<Vec<usize>>,
    first_lanes: Vec<u32>,
    ragdolls: Section,
    bodies: Section,
    marks: Section,
    records: Section,
    fired: Section,
    slots: Section,
    clips: Section,
}

fn lane_count(placed: &PlacedRig) -> u32 {
    placed.rig.bodies.len().max(placed.rig.joints.len()) as u32
}

/// As version 1 placed them: each joint in its child's lane if that was free, or else in the first that was.
fn joint_lanes(placed: &PlacedRig) -> Vec<usize> {
    let (joints, mut taken) = (&placed.rig.joints, vec![false; lane_count(placed) as usize]);
    let mut claim = |lane: usize| (!std::mem::replace(&mut taken[lane], true)).then_some(lane);
    let at_child: Vec<Option<usize>> = joints.iter().map(|joint| claim(joint.child)).collect();
    let mut free = (0..taken.len()).filter(|&lane| !taken[lane]);
    at_child.into_iter().filter_map(|lane| lane.or_else(|| free.next())).collect()
}

/// `plan` is of a world that was built from the same rigs, in the same order.
pub(super) fn migrate(snapshot: &Snapshot, index: &Index, plan: &Plan) -> Result<Snapshot> {
    let source = Source::new(snapshot, index, plan)?;
    let section = |name: &'static str| index.section(snapshot, name, 0);
    let log = source.log(&section("log_entries")?, section("status")?.row(0, 8)?.u(7))?;
    let deaths = log.iter().filter(|entry| entry.kind == 5);
    let mut died_in: Vec<Option<u32>> = vec![None; plan.ragdolls.len()];
    deaths.clone().for_each(|entry| died_in[entry.ragdoll as usize] = Some(entry.step));

    let mut writer = Writer::new(index.shape.origin, Vec::new());
    let whole = source.whole(&section("figures")?, deaths.count() as u32)?;
    writer.add(&Tables { world: vec![whole], ..Tables::default() });
    let (mut next, mut first_lane) = (0, 0);
    for (number, &workgroups) in index.shape.pages.iter().enumerate() {
        let section = |name: &'static str| index.section(snapshot, name, number);
        let mut page = Page::new(first_lane, section("own")?, section("pairs")?, section("manifolds")?);
        first_lane = first_lane.saturating_add(workgroups.saturating_mul(index.shape.lanes.into()));
        let end = source.first_lanes.partition_point(|&lane| lane < first_lane);
        for start in (next..end).step_by(BLOCK_RAGDOLLS) {
            let mut tables = Tables::default();
            (start..end.min(start + BLOCK_RAGDOLLS)).try_for_each(|ragdoll| {
                source.add_ragdoll(&mut tables, &mut page, ragdoll, died_in[ragdoll])
            })?;
            writer.add(&tables);
        }
        next = end;
    }
    log.chunks(BLOCK_ROWS).for_each(|log| writer.add(&Tables { log: log.to_vec(), ..Tables::default() }));
    let shots = source.shots(&section("findings")?)?;
    shots
        .chunks(BLOCK_ROWS)
        .for_each(|shots| writer.add(&Tables { shots: shots.to_vec(), ..Tables::default() }));
    Ok(writer.finish(snapshot.header.clone()))
}

impl<'a> Source<'a> {
    fn new(snapshot: &Snapshot, index: &'a Index, plan: &'a Plan) -> Result<Self> {
        let (shape, count) = (&index.shape, plan.ragdolls.len());
        if shape.ragdolls != count {
            return Err(of_another_world(&format!(
                "it has {} ragdolls, and this one {count}",
                shape.ragdolls
            )));
        }
        let section = |name: &'static str| index.section(snapshot, name, 0);
        let ragdolls = section("ragdolls")?;
        let first_lanes: Vec<u32> =
            (0..count).map(|index| Ok(ragdolls.row(index, 60)?.u(44))).collect::<Result<_>>()?;
        // Template 0 was for padding, and each rig had a run for itself and one for each preset.
        let mut templates = 1;
        let first_template = |placed: &PlacedRig| {
            let size = lane_count(placed) * (1 + placed.rig.presets.len() as u32);
            templates += size;
            templates - size
        };
        let first_templates = plan.rigs.iter().map(first_template).collect();
        let places: Vec<[u32; 2]> =
            plan.ragdolls.iter().zip(&first_lanes).map(|(slot, &lane)| [slot.rig.0, lane]).collect();
        if shape.placement != crc32fast::hash(bytemuck::cast_slice(&places))
            || shape.templates != templates as usize
        {
            return Err(of_another_world("its rigs have other bodies, joints or presets"));
        }
        if shape.lanes == 0 || !first_lanes.is_sorted() {
            return Err(damaged("its ragdolls are out of their places"));
        }
        Ok(Self {
            plan,
            index,
            steps: snapshot.steps(),
            planes: Planes::of(&shape.features),
            skeletons: plan.skeletons(),
            first_templates,
            joint_lanes: plan.rigs.iter().map(joint_lanes).collect(),
            first_lanes,
            ragdolls,
            bodies: section("bodies")?,
            marks: section("marks")?,
            records: section("records")?,
            fired: section("fired")?,
            slots: section("slots")?,
            clips: section("clips")?,
        })
    }

    fn whole(&self, figures: &Section, deaths_in_log: u32) -> Result<saved::Whole> {
        let words = figures.row(0, 66)?;
        let number = |index: usize| {
            f64::from_bits(u64::from(words.u(2 * index + 1)) << 32 | u64::from(words.u(2 * index)))
        };
        Ok(saved::Whole {
            peaks: [0.0; 2],
            marked_step: self.index.marked_step,
            dropped_contacts: self.index.dropped_contacts,
            deaths: self.index.deaths_taken.saturating_add(deaths_in_log),
            wakes_all: self.index.wakes_all,
            has_been_non_finite: number(17) > 0.0,
            was_sampled: true,
            asleep_since: if number(12) < 0.0 { NONE } else { number(12) as u32 },
            worst: [1, 4, 7].map(number),
            worst_p99: [0, 3, 6].map(number),
        })
    }

    /// Whoever had a slot in a step. Version 1 did not tell apart those before the last two.
    fn generation_in(&self, ragdoll: u32, step: u32) -> Result<u32> {
        let slot = self.slots.row(ragdoll as usize, 4)?;
        Ok(slot.u(0).wrapping_sub((slot.u(3) != 0 || step < slot.u(1)).into()))
    }

    fn is_dead_rig(&self, ragdoll: u32, rig: u32) -> Result<bool> {
        let slot = self
            .plan
            .ragdolls
            .get(ragdoll as usize)
            .ok_or_else(|| damaged("it names a ragdoll that it lacks"))?;
        Ok(rig != slot.rig.0)
    }

    fn log(&self, section: &Section, logged: u32) -> Result<Vec<saved::LogEntry>> {
        let entry = |words: Words<'_>| {
            let (step, ragdoll, kind, rig, subject) =
                (words.u(0), words.u(1), words.u(2) % 256, words.u(2) / 256, words.u(3));
            let joint =
                || self.joint_lanes.get(rig as usize)?.iter().position(|&lane| lane == subject as usize);
            let shot = || self.plan.shots.numbers.get(subject as usize / 256).copied();
            let (subject, shot) = match kind {
                0 => (joint().map_or(NONE, |joint| joint as u32), 0),
                4 => (subject % 256, shot().map_or(NONE, |shot| shot as u32)),
                _ => (subject, 0),
            };
            let (generation, of_dead_rig) =
                (self.generation_in(ragdoll, step)?, self.is_dead_rig(ragdoll, rig)?);
            Ok(saved::LogEntry { step, ragdoll, generation, of_dead_rig, kind, subject, shot })
        };
        section.rows(4).take(logged as usize).map(entry).collect()
    }

    fn shots(&self, findings: &Section) -> Result<Vec<saved::ShotResult>> {
        let schedule = &self.plan.shots;
        let shot = |(index, words): (usize, Words<'_>)| {
            let mut shot = saved::ShotResult {
                shot: schedule.numbers[index] as u32,
                kind: words.u(7),
                point: words.vec3(0),
                distance: words.f(3),
                normal: words.vec3(4),
                piece: words.u(11),
                body: saved::BodyIndex { ragdoll: words.u(9), body: words.u(10) },
                ..saved::ShotResult::default()
            };
            if shot.kind == 3 {
                let rig =
                    self.first_templates.partition_point(|&first| first <= shot.piece).saturating_sub(1);
                shot.of_dead_rig = self.is_dead_rig(shot.body.ragdoll, rig as u32)?;
                shot.generation = self.generation_in(shot.body.ragdoll, schedule.hits[index].step)?;
            }
            Ok(shot)
        };
        findings.rows(12).take(schedule.due_in(self.steps).start).enumerate().map(shot).collect()
    }

    /// `died_in` is what the log says.
    fn add_ragdoll(
        &self,
        tables: &mut Tables,
        page: &mut Page,
        index: usize,
        died_in: Option<u32>,
    ) -> Result<()> {
        let (words, slot, record) =
            (self.ragdolls.row(index, 60)?, self.slots.row(index, 4)?, self.records.row(index, 24)?);
        let (first, has_dead_rig) = (self.first_lanes[index], self.is_dead_rig(index as u32, words.u(45))?);
        let (rig, placed) = (self.plan.rig_in(index as u32, has_dead_rig))
            .ok_or_else(|| of_another_world(&format!("ragdoll {index} has no dead rig here")))?;
        for body in 0..placed.rig.bodies.len() {
            let host_row = (words.u(51) != NONE).then(|| words.u(51) as usize + 2 * body);
            self.add_body(tables, page, first.saturating_add(body as u32), host_row)?;
        }
        for &lane in &self.joint_lanes[rig.index()] {
            tables.joints.push(self.joint(page, first.saturating_add(lane as u32))?);
        }
        let fired_words = self.fired.words.len() / self.plan.ragdolls.len();
        let fired = tables.add_fired(&self.fired.words[index * fired_words..][..fired_words]);

        let (root, traits) =
            (self.bodies.row(first as usize, 16)?, self.slot(page, first, self.planes.traits, 0)?);
        let factors = self.planes.traits.map_or(glam::Vec3::ONE, |_| traits.vec3(0));
        let (flag, info) = (words.flags(3), root.flags(3));
        let is_seen = record.flags(3)(5);
        let first_mode = match is_seen {
            true => saved::ModeFlags { powered: record.u(7) == 1, controlled: record.u(7) == 2 },
            false => saved::ModeFlags { powered: info(24), controlled: info(25) },
        };
        let mut outcome = self.outcome(index as u32, record)?;
        outcome.flags.died = flag(8);
        outcome.flags.knocked_down = is_seen && record.u(7) != 0 && outcome.fell != NONE && !flag(8);
        tables.ragdolls.push(saved::Ragdoll {
            bodies: placed.rig.bodies.len() as u32,
            joints: placed.rig.joints.len() as u32,
            fired,
            skeleton: self.skeletons[rig.index()],
            has_dead_rig,
            preset: (root.u(3) % (1 << 13)).wrapping_sub(self.first_templates[rig.index()])
                / lane_count(placed),
            generation: slot.u(0),
            vacant: slot.u(3) != 0,
            crowd: slot.u(2),
            flags: saved::RagdollFlags {
                present: flag(0),
                waiting: flag(1),
                leaving: flag(2),
                asleep: flag(3),
                disturbed: flag(4),
                led: flag(5),
                blocked: flag(6),
                dies_when_blocked: flag(7),
                dead: flag(8),
                on_level: flag(10),
                pushed: flag(11),
                latecomer: flag(12),
                ..saved::RagdollFlags::default()
            },
            shared: saved::SharedFlags {
                in_world: info(19),
                no_self_collision: info(27),
                isolated: info(31),
            },
            springs: saved::SpringFlags {
                all_forces: traits.flags(3)(3),
                all_accelerations: traits.flags(3)(4),
            },
            first_mode,
            position: words.ivec3(0),
            rotation: words.quat(4),
            scale: root.f(15),
            mass_factor: words.f(48),
            gravity_factor: factors.x,
            stiffness_factor: factors.y,
            weight_factor: factors.z,
            rigidity: words.f(49),
            playing: playback(words, 8),
            fading: playback(words, 20),
            blend: words.f(36),
            blend_rate: words.f(37),
            time_before: words.f(43),
            held_clip: words.u(58),
            held_time: words.f(59),
            host_posed: words.u(51) != NONE,
            strength: words.f(38),
            strength_goal: words.f(39),
            strength_rate: words.f(40),
            next_goal: words.f(41),
            next_rate: words.f(42),
            motor_strength: self.slot(page, first, self.planes.motor, 1)?.f(3),
            hit: words.f(35),
            hit_impulse: words.vec3(32),
            hit_body: words.u(47),
            health: words.f(52),
            impact_damage: words.f(53),
            impact_threshold: words.f(54),
            died_in: died_in.unwrap_or(if flag(8) { outcome.fell.min(self.steps) } else { 0 }),
            sways_for: words.f(56),
            still_for: words.f(50),
            appears_in: words.u(55),
            clearance: words.f(57),
            outcome,
            ..saved::Ragdoll::default()
        });
        Ok(())
    }

    fn outcome(&self, ragdoll: u32, record: Words<'_>) -> Result<saved::Outcome> {
        let worst = |kind: usize| -> Result<saved::Worst> {
            let (value, place) = (record.f(kind), record.u(8 + kind));
            let of_dead_rig = value > 0.0 && self.is_dead_rig(ragdoll, place / 256)?;
            Ok(saved::Worst { value, step: record.u(4 + kind), body: place % 256, of_dead_rig })
        };
        let flag = record.flags(3);
        Ok(saved::Outcome {
            flags: saved::OutcomeFlags {
                tunnelled: flag(0),
                stuck: flag(1),
                twitching: flag(2),
                flung: flag(3),
                bent_backwards: flag(4),
                seen: flag(5),
                lost: flag(6),
                ..saved::OutcomeFlags::default()
            },
            worst: [worst(0)?, worst(1)?, worst(2)?],
            clip: record.u(11),
            clip_time: record.f(20),
            centre: record.ivec3(12),
            speed: record.f(15),
            speed_step: record.u(23),
            resting_place: record.ivec3(16),
            arrived: record.u(19),
            fell: record.u(21),
            stopped: record.u(22),
            last_seen: record.u(23),
            ..saved::Outcome::default()
        })
    }
}

fn playback(ragdoll: Words<'_>, first: usize) -> saved::Playback {
    saved::Playback {
        clip: ragdoll.u(first + 11),
        time: ragdoll.f(first + 7),
        speed: ragdoll.f(first + 8),
        loops: ragdoll.u(first + 10) != 0,
        travel: ragdoll.vec3(first + 4),
    }
}
