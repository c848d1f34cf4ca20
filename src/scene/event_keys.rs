//! The keys of an `[[event]]`: when it fires, whom it is for, and what it does.

use serde::{Deserialize, Deserializer, de::Error as _};
use toml::Value;

use super::numbers::{Finite, NotNegative, OneOrMore, Positive, Share, Switch, Vector, reread};
use super::tables::Keyed;
use super::wording::first_fault;
use crate::sim::{Mode, Region, StartPose};

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct EventTable {
    pub(super) at: NotNegative,
    pub(super) until: Option<NotNegative>,
    pub(super) stagger: NotNegative,
    pub(super) wave: Option<Keyed<Wave>>,
    pub(super) hit: Option<NotNegative>,
    pub(super) enter: Option<Zone>,
    pub(super) mark: Option<Keyed<Mark>>,
    pub(super) death: bool,
    pub(super) repeat: Option<bool>,

    pub(super) crowd: OneOrMore<CrowdName>,
    pub(super) prop: OneOrMore<CrowdName>,
    pub(super) index: OneOrMore<Indices>,
    pub(super) region: Option<Zone>,
    pub(super) fraction: Option<Share>,

    pub(super) spawn: bool,
    pub(super) wake: bool,
    pub(super) preset: Option<String>,
    pub(super) springs: Option<Springs>,
    pub(super) gravity_factor: Option<Finite>,
    pub(super) stiffness_factor: Option<NotNegative>,
    pub(super) rigidity: Option<Share>,
    pub(super) self_collision: Option<bool>,
    pub(super) clip: Option<Switch<String>>,
    pub(super) clip_time: Option<NotNegative>,
    pub(super) clip_speed: Option<Finite>,
    #[serde(rename = "loop")]
    pub(super) looping: Option<bool>,
    pub(super) fade: Option<NotNegative>,
    pub(super) keep_phase: Option<bool>,
    pub(super) velocity: Option<Vector>,
    pub(super) speed: Option<Finite>,
    pub(super) mode: Option<Mode>,
    pub(super) easy: Option<bool>,
    pub(super) from: Option<StartPose>,
    pub(super) velocity_scale: Option<NotNegative>,
    pub(super) bone: OneOrMore<String>,
    pub(super) chain: OneOrMore<String>,
    pub(super) strength: Option<Strength>,
    pub(super) hold: OneOrMore<Hold>,
    pub(super) let_go: OneOrMore<String>,
    #[serde(rename = "break")]
    pub(super) breaks: OneOrMore<String>,
    pub(super) set_velocity: Option<Vector>,
    pub(super) push: Option<Vector>,
    pub(super) impulse: Option<Vector>,
    pub(super) point: Option<Vector>,
    pub(super) blast: Option<Keyed<Blast>>,
    pub(super) wind: Option<Keyed<Wind>>,
    pub(super) damage: Option<NotNegative>,
    pub(super) shatter: Option<Switch<Keyed<Shatter>>>,
    pub(super) remove: bool,
}

impl EventTable {
    pub(super) fn has_trigger(&self) -> bool {
        self.hit.is_some() || self.enter.is_some() || self.mark.is_some() || self.death
    }

    pub(super) fn shatter(&self) -> Option<Shatter> {
        self.shatter?.0.map(|keys| keys.0)
    }

    /// What props feel of an event that names nobody: its blast and its wind.
    pub(super) fn for_bystanders(&self) -> Option<Self> {
        let names_nobody = self.crowd.0.is_empty() && self.prop.0.is_empty() && self.index.0.is_empty();
        let Self { at, until, stagger, wave, repeat, region, fraction, blast, wind, .. } = *self;
        let is_felt = names_nobody && !self.has_trigger() && (blast.is_some() || wind.is_some());
        is_felt.then(|| Self {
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
    pub(super) fn fault(&self) -> Option<(&'static str, &'static str)> {
        const ONE_TRIGGER: &str = "an event has only one of `hit`, `enter`, `mark` and `death`";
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
        first_fault([
            ("until", self.until.is_some_and(|until| until.0 <= self.at.0), "must be later than `at`"),
            (
                "until",
                self.until.is_some() && !lasts,
                "would be ignored: the event is over at once, unless it has `repeat = true`",
            ),
            (
                "death",
                self.death && (self.hit.is_some() || self.enter.is_some() || mark.is_some()),
                ONE_TRIGGER,
            ),
            ("enter", self.enter.is_some() && self.hit.is_some(), ONE_TRIGGER),
            ("mark", mark.is_some() && (self.hit.is_some() || self.enter.is_some()), ONE_TRIGGER),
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
        ])
    }
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Wave {
    /// By default, that of the event's blast.
    pub(super) position: Option<Vector>,
    pub(super) speed: Positive,
}

impl Default for Wave {
    fn default() -> Self {
        Self { position: None, speed: Positive(10.0) }
    }
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Mark {
    pub(super) clip: String,
    pub(super) time: Option<NotNegative>,
    pub(super) phase: Option<Share>,
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Blast {
    pub(super) position: Vector,
    pub(super) radius: Positive,
    pub(super) speed: Finite,
    pub(super) damage: NotNegative,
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
#[serde(default, deny_unknown_fields)]
pub(super) struct Shatter {
    /// In the prop's own frame; by default its centre of mass.
    pub(super) centre: Option<Vector>,
    pub(super) speed: NotNegative,
    pub(super) spin: Vector,
}

impl Default for Shatter {
    fn default() -> Self {
        Self { centre: None, speed: NotNegative(2.0), spin: Vector::default() }
    }
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Wind {
    pub(super) velocity: Vector,
    pub(super) drag: NotNegative,
}

impl Default for Wind {
    fn default() -> Self {
        Self { velocity: Vector::default(), drag: NotNegative(1.0) }
    }
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Springs {
    Force,
    Acceleration,
    /// As each joint says.
    Own,
}

/// A ball or a box.
#[derive(Clone, Copy, Debug)]
pub(super) struct Zone(pub(super) Region);

impl<'de> Deserialize<'de> for Zone {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        #[derive(Deserialize)]
        #[serde(deny_unknown_fields)]
        struct Keys {
            position: Option<Vector>,
            radius: Option<NotNegative>,
            min: Option<Vector>,
            max: Option<Vector>,
        }
        match Keyed::<Keys>::deserialize(deserializer)?.0 {
            Keys { position, radius: Some(radius), min: None, max: None } => {
                Ok(Self(Region::Ball(position.unwrap_or_default().0, radius.0)))
            }
            Keys { position: None, radius: None, min, max } if min.or(max).is_some() => {
                let (low, high) =
                    (min.map_or(-Vector::FARTHEST, |min| min.0), max.map_or(Vector::FARTHEST, |max| max.0));
                if low.cmpgt(high).any() {
                    return Err(D::Error::custom(format!(
                        "its minimum, {low}, is above its maximum, {high}"
                    )));
                }
                Ok(Self(Region::Box(low, high)))
            }
            _ => Err(D::Error::custom("must be a ball, { position, radius }, or a box, { min, max }")),
        }
    }
}

/// A crowd or a prop, by its `name` or its number.
#[derive(Clone, Debug)]
pub(super) enum CrowdName {
    Name(String),
    Number(usize),
}

impl<'de> Deserialize<'de> for CrowdName {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        match Value::deserialize(deserializer)? {
            Value::String(name) => Ok(Self::Name(name)),
            other => reread::<u32, _>(other).map(|number| Self::Number(number as usize)),
        }
    }
}

/// One index, or `{ min, max }`, inclusive.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Indices {
    pub(super) min: u64,
    pub(super) max: Option<u64>,
}

impl<'de> Deserialize<'de> for Indices {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        #[derive(Deserialize)]
        #[serde(deny_unknown_fields)]
        struct Keys {
            #[serde(default)]
            min: u64,
            max: Option<u64>,
        }
        match Value::deserialize(deserializer)? {
            table @ Value::Table(_) => match reread(table)? {
                Keys { min, max: Some(max) } if min > max => {
                    Err(D::Error::custom(format!("its minimum, {min}, is above its maximum, {max}")))
                }
                Keys { min, max } => Ok(Self { min, max }),
            },
            other => reread(other).map(|index| Self { min: index, max: Some(index) }),
        }
    }
}

/// A number, or a fade.
#[derive(Clone, Copy, Debug)]
pub(super) struct Strength(pub(super) Fade);

#[derive(Clone, Copy, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Fade {
    pub(super) to: NotNegative,
    pub(super) over: NotNegative,
    pub(super) back: Option<NotNegative>,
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
pub(super) struct Hold(pub(super) Grip);

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Grip {
    pub(super) bone: String,
    pub(super) point: Option<Vector>,
}

impl<'de> Deserialize<'de> for Hold {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        match Value::deserialize(deserializer)? {
            table @ Value::Table(_) => reread(table).map(Self),
            other => reread(other).map(|bone| Self(Grip { bone, point: None })),
        }
    }
}
