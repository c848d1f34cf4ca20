//! A ragdoll to inspect at one step, such as the one with the worst error, and its picture.

use serde::{Deserialize, Serialize};

use crate::error::Result;
use crate::export::short;
use crate::render::{Camera, Colouring, Picture, Renderer, Show, Style};
use crate::sim::{Measure, Outcome, OutcomeFlags, World, WorstError};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Offender {
    /// Its number in spawn order.
    pub(crate) ragdoll: usize,
    pub(crate) bone: Option<String>,
    pub(crate) step: u32,
    pub(crate) seconds: f64,
    /// What is wrong with it; empty for one sampled at random.
    pub(crate) what: String,
    /// The bone's body, and the kind of its error.
    #[serde(skip)]
    pub(super) error: Option<(usize, Measure)>,
    /// Ranks those with one flag, where it has degrees.
    #[serde(skip)]
    pub(super) severity: f64,
}

impl From<WorstError> for Offender {
    fn from(WorstError { measure, value, ragdoll, bone, body, step, seconds }: WorstError) -> Self {
        let what = match measure {
            Measure::Gap => format!("a gap of {} mm", short(value)),
            Measure::Limit => format!("{}° past a limit", short(value)),
            Measure::Overlap => format!("an overlap of {} mm", short(value)),
        };
        Self {
            ragdoll: ragdoll.index(),
            bone: Some(bone),
            step,
            seconds,
            what,
            error: Some((body, measure)),
            severity: value,
        }
    }
}

impl Offender {
    /// The ragdoll at the last step that it was in the world.
    pub(super) fn last_seen(outcome: &Outcome, what: &str, step_hz: f32) -> Self {
        Self::at_step(outcome, outcome.last_seen, what, step_hz)
    }

    /// None unless the ragdoll has the flag at this index of [`OutcomeFlags::NAMES`]. One that tunnelled is shown as it
    /// went through, and any other as it was last seen.
    pub(super) fn flagged(outcome: &Outcome, flag: usize, step_hz: f32) -> Option<Self> {
        let is_tunnelling = OutcomeFlags { tunnelled: true, ..OutcomeFlags::default() }.to_array()[flag];
        let step = if is_tunnelling { outcome.tunnelled_in } else { outcome.last_seen };
        let has_flag = outcome.flags.to_array()[flag];
        let mut offender =
            Self::at_step(outcome, step, &OutcomeFlags::NAMES[flag].replace('_', " "), step_hz);
        if (OutcomeFlags { contorted: true, ..OutcomeFlags::default() }).to_array()[flag] {
            offender.what += &format!(" by {}°", short(outcome.contortion));
            offender.severity = outcome.contortion;
        }
        has_flag.then_some(offender)
    }

    fn at_step(outcome: &Outcome, step: u32, what: &str, step_hz: f32) -> Self {
        Self {
            ragdoll: outcome.ragdoll.index(),
            bone: None,
            step,
            seconds: f64::from(step) / f64::from(step_hz),
            what: what.into(),
            error: None,
            severity: 0.0,
        }
    }

    /// As in "ragdoll 3, bone `head`, at 1.2 s: a gap of 9 mm".
    pub(crate) fn describe(&self) -> String {
        let bone = self.bone.as_ref().map_or(String::new(), |bone| format!(", bone `{bone}`"));
        let what = if self.what.is_empty() { String::new() } else { format!(": {}", self.what) };
        format!("ragdoll {}{bone}, at {} s{what}", self.ragdoll, short(self.seconds))
    }

    /// The world must be at the offender's step. A ragdoll sampled at random is drawn with its skin.
    pub(super) fn picture(&self, world: &mut World, renderer: &mut Renderer) -> Result<Option<Picture>> {
        let Some(id) = world.ragdoll_id(self.ragdoll) else { return Ok(None) };
        let Some(camera) = Camera::portrait(world, id, self.error.map(|error| error.0))? else {
            return Ok(None);
        };
        let usual = if self.what.is_empty() { Style::default() } else { diagnostic_style() };
        let mut style = Style { focus: Some(id), ..usual };
        if let Some((_, measure)) = self.error {
            (style.colouring, style.limits) = (Colouring::Error, measure == Measure::Limit);
            world.sample()?;
        }
        renderer.set_style(style);
        renderer.picture(world, &camera).map(Some)
    }
}

/// Skins hide joint gaps, so errors are shown on the colliders.
pub(super) fn diagnostic_style() -> Style {
    Style { show: Show::Colliders, ..Style::default() }
}

/// Steps a rebuilt world to `step`, exactly as the original run did, which ended after step `last`.
pub(super) fn replay_to(world: &mut World, step: u32, last: u32) -> Result<()> {
    (world.steps()..step).try_for_each(|_| world.measure_on_the_way_to(last).and_then(|()| world.step()))?;
    world.finish()
}
