//! `[[event]]`: when it fires, which ragdolls it targets, and what it does.

use serde::{Deserialize, Deserializer, de::Error as _};
use toml::Value;

use super::conflicts::{Conflict, first_conflict};
use super::region::RegionTable;
use super::steering::{Grip, Steering};
use super::tables::TableOnly;
use super::values::{Finite, Fraction, NotNegative, OneOrMore, OrFalse, Positive, Vector, reread};
use crate::sim::{Mode, StartPose};

#[derive(Clone, Debug, Default, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub(crate) struct EventTable {
    pub at: NotNegative,
    pub until: Option<NotNegative>,
    pub stagger: NotNegative,
    pub wave: Option<TableOnly<Wave>>,
    pub hit: Option<NotNegative>,
    pub enter: Option<RegionTable>,
    pub mark: Option<TableOnly<Mark>>,
    pub death: bool,
    pub arrive: bool,
    pub airborne: bool,
    pub crush: Option<NotNegative>,
    pub knocked_down: bool,
    pub got_up: bool,
    pub repeat: Option<bool>,

    pub crowd: OneOrMore<GroupRef>,
    pub prop: OneOrMore<GroupRef>,
    pub index: OneOrMore<Indices>,
    pub region: Option<RegionTable>,
    pub fraction: Option<Fraction>,

    pub spawn: bool,
    pub wake: bool,
    pub preset: Option<String>,
    pub springs: Option<Springs>,
    pub gravity_factor: Option<Finite>,
    pub stiffness_factor: Option<NotNegative>,
    pub rigidity: Option<Fraction>,
    pub self_collision: Option<bool>,
    pub clip: Option<OrFalse<String>>,
    pub clip_time: Option<NotNegative>,
    pub clip_speed: Option<Finite>,
    #[serde(rename = "loop")]
    pub looping: Option<bool>,
    pub fade: Option<NotNegative>,
    pub keep_phase: Option<bool>,
    pub velocity: Option<Vector>,
    pub speed: Option<Finite>,
    pub goal: Option<Vector>,
    pub route: Option<Vec<Vector>>,
    pub flee: Option<Vector>,
    pub chase: Option<GroupRef>,
    pub grip: OneOrMore<Grip>,
    pub release: OneOrMore<String>,
    pub knock_down: bool,
    pub mode: Option<Mode>,
    pub easy: Option<bool>,
    pub from: Option<StartPose>,
    pub velocity_scale: Option<NotNegative>,
    pub bone: OneOrMore<String>,
    pub chain: OneOrMore<String>,
    pub strength: Option<Strength>,
    pub hold: OneOrMore<Hold>,
    pub let_go: OneOrMore<String>,
    #[serde(rename = "break")]
    pub breaks: OneOrMore<String>,
    pub set_velocity: Option<Vector>,
    pub push: Option<Vector>,
    pub impulse: Option<Vector>,
    pub point: Option<Vector>,
    pub blast: Option<TableOnly<Blast>>,
    pub wind: Option<TableOnly<Wind>>,
    pub damage: Option<NotNegative>,
    pub kill: bool,
    pub shatter: Option<OrFalse<TableOnly<Shatter>>>,
    pub remove: bool,
}

impl EventTable {
    /// The keys of those that it has.
    fn triggers(&self) -> impl Iterator<Item = &'static str> {
        let keys = [
            ("hit", self.hit.is_some()),
            ("enter", self.enter.is_some()),
            ("mark", self.mark.is_some()),
            ("death", self.death),
            ("arrive", self.arrive),
            ("airborne", self.airborne),
            ("crush", self.crush.is_some()),
            ("knocked_down", self.knocked_down),
            ("got_up", self.got_up),
        ];
        keys.into_iter().filter(|key| key.1).map(|key| key.0)
    }

    pub(crate) fn has_trigger(&self) -> bool {
        self.triggers().next().is_some()
    }

    /// A key that only solid, controlled characters heed.
    pub(crate) fn key_for_agents(&self) -> Option<&'static str> {
        let keys = [
            ("arrive", self.arrive),
            ("airborne", self.airborne),
            ("crush", self.crush.is_some()),
            ("knocked_down", self.knocked_down),
            ("got_up", self.got_up),
            ("grip", !self.grip.0.is_empty()),
            ("release", !self.release.0.is_empty()),
            ("knock_down", self.knock_down),
        ];
        self.steering().key().or(keys.into_iter().find(|key| key.1).map(|key| key.0))
    }

    pub(crate) fn steering(&self) -> Steering<'_> {
        Steering {
            goal: self.goal,
            route: self.route.as_deref(),
            flee: self.flee,
            chase: self.chase.as_ref(),
        }
    }

    pub(crate) fn shatter(&self) -> Option<Shatter> {
        self.shatter?.0.map(|keys| keys.0)
    }

    /// The part of an untargeted event that also affects props: its blast and its wind.
    pub(crate) fn area_effects(&self) -> Option<Self> {
        let names_nobody = self.crowd.0.is_empty() && self.prop.0.is_empty() && self.index.0.is_empty();
        let Self { at, until, stagger, wave, repeat, region, fraction, blast, wind, .. } = *self;
        let has_effects = names_nobody && !self.has_trigger() && (blast.is_some() || wind.is_some());
        has_effects.then(|| Self {
            at,
            until,
            stagger,
            wave,
            repeat,
            region,
            fraction,
            blast,
            wind,
            ..Self::default()
        })
    }

    /// A key that the event's other keys make useless, and why.
    pub(crate) fn conflict(&self) -> Option<Conflict> {
        const ONE_TRIGGER: &str =
            "an event has only one of `hit`, `enter`, `mark`, `death`, `arrive`, `airborne` and `crush`";
        const NO_CLIP: &str = "would be ignored: the event has no `clip`";
        const NO_MODE: &str = "would be ignored: the event does not switch `mode` to limp or powered";
        let lasts = self.has_trigger()
            || self.wind.is_some()
            || self.wave.is_some()
            || self.stagger.0 > 0.0
            || self.repeat == Some(true);
        let lets_go = self.mode.is_some_and(|mode| mode != Mode::Controlled);
        let moves_bodies = self.mode.is_some() || self.push.or(self.set_velocity).is_some();
        let strikes_bone = self.impulse.is_some() && self.point.is_none();
        let mark = self.mark.as_ref().map(|mark| &mark.0);
        let second_trigger = self.triggers().nth(1);
        first_conflict([
            ("until", self.until.is_some_and(|until| until.0 <= self.at.0), "must be later than `at`"),
            (
                "until",
                self.until.is_some() && !lasts,
                "would be ignored: the event is over at once, unless it has `repeat = true`",
            ),
            (second_trigger.unwrap_or_default(), second_trigger.is_some(), ONE_TRIGGER),
            ("velocity", self.velocity.is_some() && self.steering().key().is_some(), "would be ignored: give a `speed` to one that is steered"),
            ("grip", self.grip.0.iter().any(|grip| grip.0.to.is_some() && grip.0.point.is_none()), "needs a `point` for its rail to start at"),
            (
                "mark",
                mark.is_some_and(|mark| mark.time.is_some() && mark.phase.is_some()),
                "has both `time` and `phase`; give one",
            ),
            (
                "repeat",
                self.repeat == Some(false) && self.wind.is_some(),
                "would be ignored: wind keeps blowing",
            ),
            ("clip_time", self.clip_time.is_some() && self.clip.is_none(), NO_CLIP),
            ("clip_speed", self.clip_speed.is_some() && self.clip.is_none(), NO_CLIP),
            ("loop", self.looping.is_some() && self.clip.is_none(), NO_CLIP),
            ("fade", self.fade.is_some() && self.clip.is_none(), NO_CLIP),
            ("keep_phase", self.keep_phase.is_some() && self.clip.is_none(), NO_CLIP),
            (
                "clip_time",
                self.clip_time.is_some() && self.keep_phase == Some(true),
                "would be ignored: `keep_phase` chooses the time",
            ),
            (
                "speed",
                self.speed.is_some() && self.velocity.is_some(),
                "cannot be used with `velocity`; give one",
            ),
            (
                "easy",
                self.easy.is_some() && self.mode != Some(Mode::Powered),
                "would be ignored: the event does not switch `mode` to powered",
            ),
            ("from", self.from.is_some() && !lets_go, NO_MODE),
            ("velocity_scale", self.velocity_scale.is_some() && !lets_go, NO_MODE),
            (
                "bone",
                !self.bone.0.is_empty() && !moves_bodies && !strikes_bone,
                "would be ignored: only `mode`, `push`, `set_velocity` and an `impulse` with no `point` use it",
            ),
            (
                "chain",
                !self.chain.0.is_empty() && !moves_bodies,
                "would be ignored: only `mode`, `push` and `set_velocity` use it",
            ),
            (
                "point",
                self.point.is_some() && self.impulse.is_none(),
                "would be ignored: the event has no `impulse`",
            ),
            ("impulse", strikes_bone && self.bone.0.len() != 1, "needs a `point`, or one `bone`"),
        ]).or(self.steering().conflict())
    }
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Wave {
    /// By default, that of the event's blast.
    pub position: Option<Vector>,
    pub speed: Positive,
}

impl Default for Wave {
    fn default() -> Self {
        Self { position: None, speed: Positive(10.0) }
    }
}

#[derive(Clone, Debug, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub(crate) struct Mark {
    pub clip: String,
    pub time: Option<NotNegative>,
    pub phase: Option<Fraction>,
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Blast {
    pub position: Vector,
    pub radius: Positive,
    pub speed: Finite,
    pub damage: NotNegative,
}

impl Default for Blast {
    fn default() -> Self {
        Self {
            position: Vector::default(),
            radius: Positive(8.0),
            speed: Finite(12.0),
            damage: NotNegative(0.0),
        }
    }
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Shatter {
    /// In the prop's own frame; by default its centre of mass.
    pub centre: Option<Vector>,
    pub speed: NotNegative,
    pub spin: Vector,
}

impl Default for Shatter {
    fn default() -> Self {
        Self { centre: None, speed: NotNegative(2.0), spin: Vector::default() }
    }
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Wind {
    pub velocity: Vector,
    pub drag: NotNegative,
}

impl Default for Wind {
    fn default() -> Self {
        Self { velocity: Vector::default(), drag: NotNegative(1.0) }
    }
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub(crate) enum Springs {
    Force,
    Acceleration,
    /// As each joint says.
    Own,
}

/// A crowd or a prop, by its `name` or its number.
#[derive(Clone, Debug)]
pub(crate) enum GroupRef {
    Name(String),
    Number(usize),
}

impl<'de> Deserialize<'de> for GroupRef {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        match Value::deserialize(deserializer)? {
            Value::String(name) => Ok(Self::Name(name)),
            other => reread::<u32, _>(other).map(|number| Self::Number(number as usize)),
        }
    }
}

/// One index, or `{ min, max }`, inclusive.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Indices {
    pub min: u64,
    pub max: Option<u64>,
}

#[derive(Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub(crate) struct IndexRange {
    #[serde(default)]
    pub min: u64,
    pub max: Option<u64>,
}

impl<'de> Deserialize<'de> for Indices {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        match Value::deserialize(deserializer)? {
            table @ Value::Table(_) => match reread(table)? {
                IndexRange { min, max: Some(max) } if min > max => {
                    Err(D::Error::custom(format!("its minimum, {min}, is above its maximum, {max}")))
                }
                IndexRange { min, max } => Ok(Self { min, max }),
            },
            other => reread(other).map(|index| Self { min: index, max: Some(index) }),
        }
    }
}

/// A number, or a fade.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Strength(pub Fade);

#[derive(Clone, Copy, Debug, Default, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Fade {
    pub to: NotNegative,
    pub over: NotNegative,
    pub back: Option<NotNegative>,
}

impl<'de> Deserialize<'de> for Strength {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        match Value::deserialize(deserializer)? {
            table @ Value::Table(_) => reread(table).map(Self),
            other => reread(other).map(|to| Self(Fade { to, ..Fade::default() })),
        }
    }
}

/// A bone's name, or `{ bone, point }`.
#[derive(Clone, Debug)]
pub(crate) struct Hold(pub HoldPoint);

#[derive(Clone, Debug, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub(crate) struct HoldPoint {
    pub bone: String,
    pub point: Option<Vector>,
}

impl<'de> Deserialize<'de> for Hold {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        match Value::deserialize(deserializer)? {
            table @ Value::Table(_) => reread(table).map(Self),
            other => reread(other).map(|bone| Self(HoldPoint { bone, point: None })),
        }
    }
}
