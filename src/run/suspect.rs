//! A ragdoll that is worth a look at some moment, and its picture.

use serde::{Deserialize, Serialize};

use crate::error::Result;
use crate::export::short;
use crate::render::{Camera, Colouring, Picture, Renderer, Show, Style};
use crate::sim::{Measure, Outcome, World, Worst};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Suspect {
    /// Its number in spawn order.
    pub(crate) ragdoll: usize,
    pub(crate) bone: Option<String>,
    pub(crate) step: u32,
    pub(crate) seconds: f64,
    /// What is to be seen.
    pub(crate) what: String,
    /// The bone's body, and the kind of its error.
    #[serde(skip)]
    pub(super) error: Option<(usize, Measure)>,
}

impl From<Worst> for Suspect {
    fn from(Worst { measure, value, ragdoll, bone, body, step, seconds }: Worst) -> Self {
        let what = match measure {
            Measure::Gap => format!("a gap of {} mm", short(value)),
            Measure::Limit => format!("{}° past a limit", short(value)),
            Measure::Overlap => format!("an overlap of {} mm", short(value)),
        };
        Self { ragdoll: ragdoll.index(), bone: Some(bone), step, seconds, what, error: Some((body, measure)) }
    }
}

impl Suspect {
    /// As it was last seen, or as it went through if `what` is that it tunnelled.
    pub(super) fn of(outcome: &Outcome, what: &str, step_hz: f32) -> Self {
        let step = if what == "tunnelled" { outcome.tunnelled_in } else { outcome.last_seen };
        Self {
            ragdoll: outcome.ragdoll.index(),
            bone: None,
            step,
            seconds: f64::from(step) / f64::from(step_hz),
            what: what.into(),
            error: None,
        }
    }

    /// As in "ragdoll 3, bone `head`, at 1.2 s: a gap of 9 mm".
    pub(crate) fn describe(&self) -> String {
        let bone = self.bone.as_ref().map_or(String::new(), |bone| format!(", bone `{bone}`"));
        let what = if self.what.is_empty() { String::new() } else { format!(": {}", self.what) };
        format!("ragdoll {}{bone}, at {} s{what}", self.ragdoll, short(self.seconds))
    }

    /// The world is to be at its step. One that was only drawn at random wears its skin.
    pub(super) fn picture(&self, world: &mut World, renderer: &mut Renderer) -> Result<Option<Picture>> {
        let Some(id) = world.ragdoll_id(self.ragdoll) else { return Ok(None) };
        let Some(camera) = Camera::portrait(world, id, self.error.map(|error| error.0))? else {
            return Ok(None);
        };
        let usual = if self.what.is_empty() { Style::default() } else { evidence_style() };
        let mut style = Style { focus: Some(id), ..usual };
        if let Some((_, measure)) = self.error {
            (style.colouring, style.limits) = (Colouring::Error, measure == Measure::Limit);
            world.sample()?;
        }
        renderer.set_style(style);
        renderer.picture(world, &camera).map(Some)
    }
}

/// A skin is drawn with its joints closed, so evidence shows the colliders.
pub(super) fn evidence_style() -> Style {
    Style { show: Show::Colliders, ..Style::default() }
}

/// Takes a world that was built again on to a step. It goes just as the first did, which ended after step `last`.
pub(super) fn replay_to(world: &mut World, step: u32, last: u32) -> Result<()> {
    (world.steps()..step).try_for_each(|_| world.measure_on_the_way_to(last).and_then(|()| world.step()))?;
    world.finish()
}
