//! Compares a case with its earlier result.

use std::path::Path;

use serde_json::Value;

use super::results::{CaseResult, CaseStatus, Results};
use crate::error::Result;
use crate::export::short;

/// The quality figures, each with the absolute growth allowed on top of the relative tolerance. `docs/reference/testing.md` has
/// the measurements behind these and the default tolerances.
const QUALITY: [(&str, f64); 7] = [
    ("gap_mm.worst_p99", 1.5),
    ("gap_mm.end_p99", 2.5),
    ("limit_deg.worst_p99", 2.0),
    ("limit_deg.end_p99", 1.5),
    ("overlap_mm.worst_p99", 20.0),
    ("overlap_mm.end_p99", 6.5),
    ("end_speed_mm_s.median", 30.0),
];
/// A percentile of more bodies varies less, so above this many ragdolls the absolute allowances shrink with the
/// square root of the count, down to `MIN_SHARE`.
const SMALL_CROWD: f64 = 40.0;
const MIN_SHARE: f64 = 0.25;
/// Counts of flagged ragdolls. Beyond the relative tolerance, each may grow by `FLAG_SLACK`: a number, or a share
/// of all ragdolls.
const FLAGS: [&str; 6] = crate::sim::OutcomeFlags::NAMES;
const FLAG_SLACK: (f64, f64) = (3.0, 0.02);
/// The keys that must match for any comparison; and, below, those that must match to compare hashes and times.
const SAME_RUN: [&str; 2] = ["ragdolls", "steps"];
const SAME_MACHINE: [&str; 6] = ["adapter", "backend", "driver", "version", "shader_checks", "sampled_every"];

/// The relative amounts by which a figure may be worse than the baseline's.
#[derive(Clone, Copy)]
pub(crate) struct Tolerances {
    pub(crate) quality: f64,
    pub(crate) time: f64,
}

impl Tolerances {
    pub(crate) const DEFAULT: Self = Self { quality: 0.5, time: 1.0 };
}

pub(crate) struct Baseline {
    results: Results,
    tolerances: Tolerances,
}

impl Baseline {
    pub(crate) fn read(path: &Path, tolerances: Tolerances) -> Result<Self> {
        Ok(Self { results: Results::read(path)?, tolerances })
    }

    /// None if the case is missing, or could not be run.
    pub(crate) fn result_of(&self, name: &str) -> Option<&CaseResult> {
        self.results.cases.iter().find(|case| case.name == name && case.figures.is_object())
    }

    /// Returns the figures that have got worse.
    pub(crate) fn judge(&self, case: &mut CaseResult) -> Vec<&'static str> {
        let earlier = self.result_of(&case.name);
        let now = case.figures.clone();
        let Some(earlier) = earlier.filter(|_| now.is_object()) else {
            case.warnings.extend(now.is_object().then(|| "the baseline has no figures for it".into()));
            return Vec::new();
        };
        let then = &earlier.figures;
        if let Some(key) = SAME_RUN.into_iter().find(|key| now[key] != then[key]) {
            case.warnings
                .push(format!("not compared: it has {} {key}, and the baseline {}", now[key], then[key]));
            return Vec::new();
        }
        // With no ragdolls every error is zero, which would pass.
        if now["present"] == 0 && then["present"] != 0 {
            case.fail(
                CaseStatus::Failed,
                format!("present is 0, and the baseline's was {}", then["present"]),
            );
            return vec!["present"];
        }
        let [is_sampled, was_sampled] = [&now, then].map(|figures| figures["sampled_every"] != 1);
        if is_sampled || was_sampled {
            let whose = if was_sampled { "the baseline's" } else { "its" };
            let so = match is_sampled == was_sampled {
                true => "as its own were",
                false => {
                    "so `worst_p99`, the hash and the time are not compared; write the older one again with --results"
                }
            };
            case.warnings.push(format!("{whose} figures were sampled every 6th step, {so}"));
        }
        let is_same_machine = SAME_MACHINE.iter().all(|key| now[key] == then[key]);
        if is_same_machine && case.digest == earlier.digest && now["hash"] != then["hash"] {
            let why = format!(
                "the hash is {}, and was {} with the same scene, adapter and version",
                now["hash"], then["hash"]
            );
            case.fail(CaseStatus::Failed, why);
        }
        let ragdolls = number(&now, "ragdolls").unwrap_or(0.0);
        let flag_slack = FLAG_SLACK.0.max(FLAG_SLACK.1 * ragdolls);
        let share = (SMALL_CROWD / ragdolls).sqrt().clamp(MIN_SHARE, 1.0);
        let bounds = QUALITY
            .into_iter()
            .filter(|(figure, _)| is_sampled == was_sampled || !figure.ends_with(".worst_p99"))
            .map(|(figure, amount)| (figure, amount * share))
            .chain(FLAGS.map(|flag| (flag, flag_slack)));
        let bounds = bounds.map(|(figure, slack)| (figure, self.tolerances.quality, slack));
        let mut worse = Vec::new();
        for (figure, share, slack) in
            bounds.chain(is_same_machine.then_some(("ms_per_step", self.tolerances.time, 0.0)))
        {
            let Some((now, then)) = number(&now, figure).zip(number(then, figure)) else { continue };
            let most = then * (1.0 + share) + slack;
            if now > most {
                let [now, then, most] = [now, then, most].map(short);
                case.fail(
                    CaseStatus::Failed,
                    format!("{figure} is {now}; the baseline's {then} allows at most {most}"),
                );
                worse.push(figure);
            }
        }
        worse
    }
}

fn number(figures: &Value, path: &str) -> Option<f64> {
    path.split('.').fold(figures, |outer, key| &outer[key]).as_f64()
}
