//! Compiles an event into what `shaders/sim/control/rule.wgsl` reads: a rule for each rig, and its actions.

use bytemuck::Zeroable;
use glam::{DVec3, IVec3, Vec3};

use super::rigs::PlacedRig;
use super::templates::joint_lanes;
use crate::error::{Error, Result};
use crate::rig::SpringKind;
use crate::sim::definition::{
    Action, Bodies, Event, Handhold, Mode, ModeChange, Region, RigId, StartPose, Trigger, WorldSettings,
};
use crate::sim::layout::{self, NONE, Row, Rule, WORLD_EDGE, bits, to_fixed_inside};

pub(crate) struct EventCompiler<'a> {
    pub(crate) rigs: &'a [PlacedRig],
    pub(crate) routes: &'a [Vec<DVec3>],
    pub(crate) origin: DVec3,
    pub(crate) settings: &'a WorldSettings,
    /// The row of the event_table that `data` will start at.
    pub(crate) data_start: usize,
    /// If not empty, these take the place of an event's actions: as many for each ragdoll that it lists, by number.
    pub(crate) own_actions: &'a [Action],
    pub(crate) rules: Vec<Rule>,
    pub(crate) data: Vec<Row>,
}

impl<'a> EventCompiler<'a> {
    pub(crate) fn new(
        rigs: &'a [PlacedRig],
        routes: &'a [Vec<DVec3>],
        origin: DVec3,
        settings: &'a WorldSettings,
        data_start: usize,
    ) -> Self {
        Self {
            rigs,
            routes,
            origin,
            settings,
            data_start,
            own_actions: &[],
            rules: Vec::new(),
            data: Vec::new(),
        }
    }

    /// `number` is NONE for a command. `rig_and_crowd` gives those of each of the world's `ragdolls`.
    pub(crate) fn add(
        &mut self,
        event: &Event,
        number: u32,
        ragdolls: usize,
        rig_and_crowd: impl Fn(usize) -> (RigId, u32),
    ) -> Result<()> {
        let (all_rigs, selection, hz) = (self.rigs, &event.selection, self.settings.step_hz);
        let mut ids: Vec<u32> = selection.ragdolls.iter().flatten().map(|id| id.0).collect();
        ids.sort_unstable();
        let first_id = if selection.ragdolls.is_some() { self.next_row() } else { NONE };
        self.data.extend(
            ids.chunks(4).map(|four| std::array::from_fn(|index| four.get(index).copied().unwrap_or(NONE))),
        );
        let (wave_origin, wave_speed) = event.wave.unwrap_or((self.origin, f32::INFINITY));
        let mut rule = Rule {
            first_step: self.settings.steps_in(event.at),
            last_step: event.until.map_or(NONE, |until| self.settings.steps_in(until)),
            stagger: event.stagger * hz,
            wave_slowness: hz / wave_speed,
            wave_origin: self.point(wave_origin)?,
            event: number,
            flags: bits([
                (layout::RULE_REPEATS, event.repeats),
                (layout::RULE_OWN_ACTIONS, !self.own_actions.is_empty()),
            ]),
            crowd: selection.crowd.unwrap_or(NONE),
            fraction: selection.fraction,
            seed: selection.seed,
            first_id,
            id_count: ids.len() as u32,
            action_count: event.actions.len() as u32,
            within: selection.region.map_or(Ok(layout::Region::zeroed()), |region| self.region(region))?,
            ..Rule::zeroed()
        };
        let parts = |rig: u32| (&all_rigs[rig as usize].rig, &*all_rigs[rig as usize].clips.animation);
        let selected = selection.rigs(ragdolls, rig_and_crowd)?;
        let mut rigs = event.rigs_that_fit(selected, parts)?;
        // It goes on applying to the dead, if their rig has its names.
        let dead: Vec<u32> = rigs.iter().filter_map(|&rig| all_rigs[rig as usize].dead).collect();
        rigs.extend(dead.into_iter().filter(|&rig| event.validate_for(parts(rig).0, parts(rig).1).is_ok()));
        rigs.sort_unstable();
        rigs.dedup();
        for rig in rigs {
            let placed = &all_rigs[rig as usize];
            match &event.trigger {
                Trigger::Time => rule.trigger = layout::TRIGGER_TIME,
                Trigger::Death => rule.trigger = layout::TRIGGER_DEATH,
                Trigger::Arrive => rule.trigger = layout::TRIGGER_ARRIVE,
                Trigger::Airborne => rule.trigger = layout::TRIGGER_AIRBORNE,
                Trigger::KnockedDown => rule.trigger = layout::TRIGGER_KNOCKED_DOWN,
                Trigger::GotUp => rule.trigger = layout::TRIGGER_GOT_UP,
                Trigger::Crush(force) => (rule.trigger, rule.threshold) = (layout::TRIGGER_CRUSH, *force),
                Trigger::Hit(impulse) => (rule.trigger, rule.threshold) = (layout::TRIGGER_HIT, *impulse),
                Trigger::Enter(region) => {
                    (rule.trigger, rule.entering) = (layout::TRIGGER_ENTER, self.region(*region)?)
                }
                Trigger::Mark { clip, time } => {
                    (rule.trigger, rule.threshold, rule.clip) =
                        (layout::TRIGGER_MARK, *time, placed.clips.row_of(Some(clip))?);
                }
            }
            self.rules.push(Rule { rig, first_action: self.next_row(), ..rule });
            let own = self.own_actions;
            for action in if own.is_empty() { &event.actions } else { own } {
                let packed = self.action(action, placed)?;
                self.data.extend_from_slice(bytemuck::cast_slice(&[packed]));
            }
        }
        Ok(())
    }

    fn next_row(&self) -> u32 {
        (self.data_start + self.data.len()) as u32
    }

    fn point(&self, point: DVec3) -> Result<IVec3> {
        to_fixed_inside(self.origin, point)
    }

    fn region(&self, region: Region) -> Result<layout::Region> {
        let (kind, centre, half_size) = match region {
            Region::Ball(centre, radius) => (layout::BALL, centre, Vec3::splat(radius)),
            Region::Box(low, high) => {
                // A box may be as large as anyone likes; only its part in the world matters.
                let edge = DVec3::splat(WORLD_EDGE.into());
                let [low, high] =
                    [low, high].map(|corner| corner.clamp(self.origin - edge, self.origin + edge));
                (layout::BOX, low.midpoint(high), 0.5 * (high - low).as_vec3())
            }
        };
        Ok(layout::Region { centre: self.point(centre)?, kind, half_size, ..layout::Region::zeroed() })
    }

    fn action(&self, action: &Action, placed: &PlacedRig) -> Result<layout::Action> {
        let rig = &placed.rig;
        let of = |kind: u32| layout::Action { kind, lanes: [NONE; 8], ..layout::Action::zeroed() };
        let with_number =
            |kind: u32, number: f32| layout::Action { numbers: [number, 0.0, 0.0, 0.0], ..of(kind) };
        let with_word = |kind: u32, word: u32| layout::Action { word, ..of(kind) };
        let on_bone = |kind: u32, bone: &str| {
            rig.body_index(bone).map(|body| layout::Action { lanes: lane_mask([body]), ..of(kind) })
        };
        let push = |vector: Vec3, taken: [f32; 2], bodies: &Bodies| -> Result<layout::Action> {
            let lanes = lane_mask(bodies.indices(rig)?);
            Ok(layout::Action {
                vector,
                numbers: [taken[0], taken[1], 0.0, 0.0],
                lanes,
                ..of(layout::ACTION_PUSH)
            })
        };
        let blast = |kind: u32, centre: DVec3, radius: f32, strength: f32| {
            self.point(centre).map(|position| layout::Action {
                position,
                numbers: [radius, strength, 0.0, 0.0],
                ..of(kind)
            })
        };
        let steer = |order: u32, point: DVec3, subject: usize| {
            let packed = layout::Action { word: order, ..with_number(layout::ACTION_STEER, subject as f32) };
            self.point(point).map(|position| layout::Action { position, ..packed })
        };
        let grip = |bone: &str, word: u32, [start, end]: [DVec3; 2]| -> Result<layout::Action> {
            let arm = rig.arm_ending_in(bone)?;
            Ok(layout::Action {
                position: self.point(end).and(self.point(start))?,
                vector: (end - start).as_vec3(),
                numbers: [arm.upper, arm.lower, arm.end, 0].map(|lane| lane as f32),
                ..with_word(layout::ACTION_GRIP, word)
            })
        };
        Ok(match action {
            Action::Goal(point) => steer(layout::ORDER_GOAL, *point, 0)?,
            Action::Route(points) => {
                let unknown =
                    || Error::input("the world was not built for this route; give it to `add_route`");
                let number = self.routes.iter().position(|route| route == points).ok_or_else(unknown)?;
                steer(layout::ORDER_ROUTE, self.origin, number)?
            }
            Action::Flee(point) => steer(layout::ORDER_FLEE, *point, 0)?,
            Action::Chase(crowd) => steer(layout::ORDER_CHASE, self.origin, *crowd as usize)?,
            Action::Release(bone) => grip(bone, 0, [self.origin; 2])?,
            Action::Grip(bone, Handhold::Here) => grip(bone, 1, [self.origin; 2])?,
            Action::Grip(bone, Handhold::Point(point)) => grip(bone, 2, [*point; 2])?,
            Action::Grip(bone, Handhold::Rail(start, end)) => grip(bone, 2, [*start, *end])?,
            Action::KnockDown => of(layout::ACTION_KNOCK_DOWN),
            Action::Mode(change) => layout::Action {
                word: mode_word(change),
                lanes: lane_mask(change.bodies.indices(rig)?),
                ..with_number(layout::ACTION_MODE, change.velocity_scale)
            },
            Action::Play(play) => {
                let playback = placed.clips.playback(play)?;
                layout::Action {
                    position: IVec3::new(play.looping.into(), play.keep_phase.into(), playback.number as i32),
                    vector: playback.drift,
                    numbers: [playback.time, playback.speed, playback.duration, play.fade],
                    ..with_word(layout::ACTION_PLAY, playback.clip)
                }
            }
            Action::Travel(velocity) => {
                layout::Action { vector: *velocity, ..with_word(layout::ACTION_TRAVEL, 1) }
            }
            Action::TravelFacing(velocity) => {
                layout::Action { numbers: velocity.extend(0.0).into(), ..of(layout::ACTION_TRAVEL) }
            }
            Action::Strength { to, over, back } => layout::Action {
                numbers: [*to, *over, back.unwrap_or(-1.0), 0.0],
                ..of(layout::ACTION_STRENGTH)
            },
            Action::Preset(name) => {
                with_word(layout::ACTION_PRESET, placed.first_templates[rig.variant_index(name)?])
            }
            Action::Blast { position, radius, speed } => {
                blast(layout::ACTION_BLAST, *position, *radius, *speed)?
            }
            Action::Push(velocity, bodies) => push(*velocity, [0.0; 2], bodies)?,
            Action::SetVelocity(velocity, bodies) => push(*velocity, [1.0; 2], bodies)?,
            Action::Wind { velocity, drag } => {
                let share = 1.0 - (-drag / self.settings.step_hz).exp();
                push(*velocity * share, [share, 0.0], &Bodies::All)?
            }
            Action::Impulse(impulse, point) => layout::Action {
                position: self.point(*point)?,
                vector: *impulse,
                ..with_word(layout::ACTION_IMPULSE, NONE)
            },
            Action::ImpulseOn(impulse, bone) => layout::Action {
                vector: *impulse,
                ..with_word(layout::ACTION_IMPULSE, rig.body_index(bone)? as u32)
            },
            Action::Break(bone) => {
                let body = rig.body_index(bone)?;
                let holding =
                    rig.joints.iter().zip(joint_lanes(rig)).filter(|(joint, _)| joint.child == body);
                layout::Action { lanes: lane_mask(holding.map(|(_, lane)| lane)), ..of(layout::ACTION_BREAK) }
            }
            Action::Hold(bone, point) => layout::Action {
                position: self.point(point.unwrap_or(self.origin))?,
                word: point.is_some().into(),
                ..on_bone(layout::ACTION_HOLD, bone)?
            },
            Action::LetGo(bone) => on_bone(layout::ACTION_LET_GO, bone)?,
            Action::Springs(kind) => with_word(
                layout::ACTION_SPRINGS,
                bits([
                    (layout::ALL_FORCES, *kind == Some(SpringKind::Force)),
                    (layout::ALL_ACCELERATIONS, *kind == Some(SpringKind::Acceleration)),
                ]),
            ),
            Action::GravityFactor(factor) => with_number(layout::ACTION_GRAVITY, *factor),
            Action::StiffnessFactor(factor) => with_number(layout::ACTION_STIFFNESS, *factor),
            Action::Rigidity(share) => with_number(layout::ACTION_RIGIDITY, *share),
            Action::SelfCollision(is_on) => with_word(layout::ACTION_SELF_COLLISION, (*is_on).into()),
            Action::Kill => of(layout::ACTION_KILL),
            Action::Damage(damage) => with_number(layout::ACTION_DAMAGE, *damage),
            Action::BlastDamage { position, radius, damage } => {
                blast(layout::ACTION_BLAST_DAMAGE, *position, *radius, *damage)?
            }
            Action::Shatter { centre, speed, spin } => layout::Action {
                vector: *centre,
                numbers: spin.extend(*speed).into(),
                ..of(layout::ACTION_SHATTER)
            },
            Action::Spawn => of(layout::ACTION_SPAWN),
            Action::Remove => of(layout::ACTION_REMOVE),
            Action::Wake => of(layout::ACTION_WAKE),
        })
    }
}

/// The bits of `Body::info` that stand for a mode.
pub(crate) fn mode_bits(mode: Mode) -> u32 {
    bits([(layout::POWERED, mode == Mode::Powered), (layout::CONTROLLED, mode == Mode::Controlled)])
}

fn mode_word(change: &ModeChange) -> u32 {
    mode_bits(change.mode)
        | bits([
            (layout::EASY, change.easy && change.mode == Mode::Powered),
            (layout::START_FROM_BIND, change.from == StartPose::Bind),
            (layout::START_FROM_NEXT, change.from == StartPose::Next),
        ])
}

fn lane_mask(lanes: impl IntoIterator<Item = usize>) -> [u32; 8] {
    let mut mask = [0; 8];
    lanes.into_iter().for_each(|lane| mask[lane / 32] |= 1 << (lane % 32));
    mask
}
