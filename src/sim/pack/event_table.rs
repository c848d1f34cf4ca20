//! Compiles events into the tables that `shaders/sim/direct` reads: a rule for each event and rig, and its actions.

use bytemuck::Zeroable;
use glam::{DVec3, IVec3, Vec3};

use super::builder::WorldBuilder;
use super::event::{Action, Bodies, Event, Mode, ModeChange, Region, StartPose, Trigger};
use super::joint_templates::bits;
use super::layout::{self, NONE, Row, Rule, WORLD_EDGE};
use super::plan::{PlacedRig, Plan};
use super::settings::WorldSettings;
use super::templates::joint_lanes;
use crate::error::{Error, Result};
use crate::rig::SpringKind;

pub(super) const RULE_ROWS: usize = layout::RULE_ROWS as usize;
const ACTION_ROWS: usize = layout::ACTION_ROWS as usize;
/// The room for one step's commands: rules, and rows of actions besides a row of ids for each ragdoll.
pub(super) const COMMAND_RULES: usize = 1024;
const COMMAND_ROWS: usize = 20 * COMMAND_RULES;

/// The world's own rules, room for commands' rules, the data of the former, and room for that of the latter.
#[derive(Default)]
pub(super) struct Script {
    pub(super) rows: Vec<Row>,
    pub(super) rules: Vec<Rule>,
    /// The first row of the room for commands' data, if the world takes commands.
    pub(super) command_data: Option<usize>,
    /// The row after that room. What follows is kept for one step's removals.
    pub(super) command_end: usize,
    pub(super) takes_commands: bool,
    pub(super) takes_spawns: bool,
    /// Events that wait for something other than a time.
    pub(super) triggers: usize,
    /// For each event, its first step if it is set off by time.
    events: Vec<Option<u32>>,
}

impl Script {
    pub(super) fn new(plan: &Plan, builder: &WorldBuilder) -> Result<Self> {
        let (takes_commands, takes_spawns) = (builder.takes_commands, builder.takes_spawns);
        let command_rules =
            usize::from(takes_commands) * COMMAND_RULES + usize::from(takes_spawns) * plan.rigs.len();
        let mut compiler = Compiler {
            plan,
            settings: &builder.settings,
            data_start: 0,
            rules: Vec::new(),
            data: Vec::new(),
        };
        for (index, event) in (0..).zip(&builder.events) {
            compiler.add(event, index).map_err(|error| error.at(format!("event {index}")))?;
        }
        let data_start = (compiler.rules.len() + command_rules) * RULE_ROWS;
        for rule in &mut compiler.rules {
            rule.first_action += data_start as u32;
            rule.first_id = rule.first_id.saturating_add(data_start as u32);
        }
        let mut rows: Vec<Row> = bytemuck::pod_collect_to_vec(&compiler.rules);
        rows.resize(data_start, Row::default());
        rows.extend(compiler.data);
        let command_data = (takes_commands || takes_spawns).then_some(rows.len());
        if takes_commands {
            rows.resize(rows.len() + COMMAND_ROWS + plan.ragdolls.len(), Row::default());
        }
        let command_end = rows.len();
        if takes_spawns {
            let removals = plan.ragdolls.len().div_ceil(4) + plan.rigs.len() * ACTION_ROWS;
            rows.resize(command_end + removals, Row::default());
        }
        let first_step =
            |event: &Event| (event.trigger == Trigger::Time).then(|| builder.settings.steps_in(event.at));
        let triggers = builder.events.iter().filter(|event| event.trigger != Trigger::Time).count();
        Ok(Self {
            rows,
            rules: compiler.rules,
            command_data,
            triggers,
            command_end,
            takes_commands,
            takes_spawns,
            events: builder.events.iter().map(first_step).collect(),
        })
    }

    pub(super) fn fired_words(&self) -> usize {
        self.events.len().div_ceil(32)
    }

    /// A ragdoll's words of `fired`, with a bit for each event whose time came before a step.
    pub(super) fn fired_before(&self, step: u32) -> Vec<u32> {
        let is_past =
            |(bit, first): (u32, &Option<u32>)| u32::from(first.is_some_and(|first| first < step)) << bit;
        self.events.chunks(32).map(|events| (0..).zip(events).map(is_past).sum()).collect()
    }
}

pub(super) struct Compiler<'a> {
    pub(super) plan: &'a Plan,
    pub(super) settings: &'a WorldSettings,
    /// The row of the script that `data` will start at.
    pub(super) data_start: usize,
    pub(super) rules: Vec<Rule>,
    pub(super) data: Vec<Row>,
}

impl Compiler<'_> {
    /// `number` is NONE for a command.
    pub(super) fn add(&mut self, event: &Event, number: u32) -> Result<()> {
        let (plan, selection, hz) = (self.plan, &event.selection, self.settings.step_hz);
        let mut ids: Vec<u32> = selection.ragdolls.iter().flatten().map(|id| id.0).collect();
        ids.sort_unstable();
        let first_id = if selection.ragdolls.is_some() { self.next_row() } else { NONE };
        self.data.extend(
            ids.chunks(4).map(|four| std::array::from_fn(|index| four.get(index).copied().unwrap_or(NONE))),
        );
        let (wave_origin, wave_speed) = event.wave.unwrap_or((plan.origin, f32::INFINITY));
        let mut rule = Rule {
            first_step: self.settings.steps_in(event.at),
            last_step: event.until.map_or(NONE, |until| self.settings.steps_in(until)),
            stagger: event.stagger * hz,
            wave_slowness: hz / wave_speed,
            wave_origin: self.point(wave_origin)?,
            event: number,
            repeats: event.repeats.into(),
            crowd: selection.crowd.unwrap_or(NONE),
            fraction: selection.fraction,
            seed: selection.seed,
            first_id,
            id_count: ids.len() as u32,
            action_count: event.actions.len() as u32,
            within: selection.region.map_or(Ok(layout::Region::zeroed()), |region| self.region(region))?,
            ..Rule::zeroed()
        };
        let parts = |rig: u32| (&plan.rigs[rig as usize].rig, &*plan.rigs[rig as usize].clips.animation);
        let selected = selection
            .rigs(plan.ragdolls.len(), |index| (plan.ragdolls[index].rig, plan.ragdolls[index].crowd))?;
        let mut rigs = event.rigs_that_fit(selected, parts)?;
        // It goes on applying to the dead, if their rig has its names.
        let dead: Vec<u32> = rigs.iter().filter_map(|&rig| plan.rigs[rig as usize].dead).collect();
        rigs.extend(dead.into_iter().filter(|&rig| event.validate_for(parts(rig).0, parts(rig).1).is_ok()));
        rigs.sort_unstable();
        rigs.dedup();
        for rig in rigs {
            let placed = &plan.rigs[rig as usize];
            match &event.trigger {
                Trigger::Time => rule.trigger = layout::TRIGGER_TIME,
                Trigger::Death => rule.trigger = layout::TRIGGER_DEATH,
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
            for action in &event.actions {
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
        let outside = || {
            Error::input(format!(
                "{point} is outside the world, which ends {WORLD_EDGE} m from {}",
                self.plan.origin
            ))
        };
        self.plan.to_fixed(point).ok_or_else(outside)
    }

    fn region(&self, region: Region) -> Result<layout::Region> {
        let (kind, centre, half_size) = match region {
            Region::Ball(centre, radius) => (layout::BALL, centre, Vec3::splat(radius)),
            Region::Box(low, high) => {
                // A box may be as large as anyone likes; only its part in the world matters.
                let edge = DVec3::splat(WORLD_EDGE.into());
                let [low, high] =
                    [low, high].map(|corner| corner.clamp(self.plan.origin - edge, self.plan.origin + edge));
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
        Ok(match action {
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
            Action::Travel(velocity) => layout::Action { vector: *velocity, ..of(layout::ACTION_TRAVEL) },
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
                position: self.point(point.unwrap_or(self.plan.origin))?,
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
pub(super) fn mode_bits(mode: Mode) -> u32 {
    bits([(layout::POWERED, mode == Mode::Powered), (layout::CONTROLLED, mode == Mode::Controlled)])
}

fn mode_word(change: &ModeChange) -> u32 {
    mode_bits(change.mode)
        | bits([
            (layout::EASY, change.easy),
            (layout::START_FROM_BIND, change.from == StartPose::Bind),
            (layout::START_FROM_NEXT, change.from == StartPose::Next),
        ])
}

fn lane_mask(lanes: impl IntoIterator<Item = usize>) -> [u32; 8] {
    let mut mask = [0; 8];
    lanes.into_iter().for_each(|lane| mask[lane / 32] |= 1 << (lane % 32));
    mask
}
