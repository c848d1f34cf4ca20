//! `--only`: chooses members of a crowd of trials by number or by outcome.

use std::cmp::Ordering;
use std::ops::RangeInclusive;
use std::str::FromStr;

use super::interrupt::Interruption;
use super::outputs::Outputs;
use super::report::FAULTS;
use super::simulate::{Progress, build_world, simulate};
use crate::error::{Error, Result, find_by_name};
use crate::export::{outcome_columns, visit_outcome_rows};
use crate::gpu::Gpu;
use crate::scene::{Cast, Scene};

/// The members that any of its terms chooses.
#[derive(Clone)]
pub(crate) struct MemberFilter {
    text: String,
    terms: Vec<Term>,
}

/// Columns are those of the outcomes, by their places.
#[derive(Clone)]
enum Term {
    Numbers(RangeInclusive<u64>),
    /// The cell is neither empty nor zero.
    IsSet(usize),
    Compares(usize, Ordering, f64),
    Reads(usize, String),
    /// So many members, from the largest value or the smallest.
    Extreme {
        column: usize,
        is_most: bool,
        count: usize,
    },
}

struct Member {
    number: u64,
    /// Its outcome, if that was needed.
    cells: Vec<String>,
}

impl FromStr for MemberFilter {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        Ok(Self {
            text: text.to_owned(),
            terms: text.split(',').map(|term| Term::parse(term.trim())).collect::<Result<_>>()?,
        })
    }
}

impl Term {
    fn parse(text: &str) -> Result<Self> {
        let column =
            |name: &str| find_by_name("outcome", name.trim(), outcome_columns().iter().map(String::as_str));
        let mistake = |what: &str| Error::input(format!("`{text}` must be {what}"));
        if text.is_empty() || text.starts_with(|letter: char| letter.is_ascii_digit() || letter == '-') {
            let (first, last) = text.split_once('-').unwrap_or((text, text));
            let ends =
                first.trim().parse().ok().zip(last.trim().parse().ok()).filter(|(first, last)| first <= last);
            return ends
                .map(|(first, last)| Self::Numbers(first..=last))
                .ok_or_else(|| mistake("a number or a range, as in 10-19"));
        }
        if let Some((end @ ("most" | "least"), rest)) = text.split_once(':') {
            let (name, count) = rest.split_once(':').unwrap_or((rest, "1"));
            let count = count
                .parse()
                .ok()
                .filter(|&count| count > 0)
                .ok_or_else(|| mistake("as in most:gap_mm:5"))?;
            return Ok(Self::Extreme { column: column(name)?, is_most: end == "most", count });
        }
        let Some(at) = text.find(['<', '=', '>']) else { return column(text).map(Self::IsSet) };
        let (column, value) = (column(&text[..at])?, text[at + 1..].trim());
        match (&text[at..=at], value.parse::<f64>().ok().filter(|number| !number.is_nan())) {
            ("<", Some(number)) => Ok(Self::Compares(column, Ordering::Less, number)),
            (">", Some(number)) => Ok(Self::Compares(column, Ordering::Greater, number)),
            ("=", Some(number)) => Ok(Self::Compares(column, Ordering::Equal, number)),
            ("=", None) => Ok(Self::Reads(column, value.to_owned())),
            _ => Err(mistake("an outcome, one of < = >, and a number, as in x_m>2")),
        }
    }

    /// Sets the flag of each member that it chooses.
    fn mark(&self, members: &[Member], is_chosen: &mut [bool]) {
        let number = |member: &Member, column: usize| member.cells[column].parse::<f64>().ok();
        if let Self::Extreme { column, is_most, count } = *self {
            let mut ranked: Vec<(usize, f64)> = members
                .iter()
                .enumerate()
                .filter_map(|(index, member)| Some((index, number(member, column)?)))
                .collect();
            ranked.sort_by(|a, b| if is_most { b.1.total_cmp(&a.1) } else { a.1.total_cmp(&b.1) });
            ranked.iter().take(count).for_each(|&(index, _)| is_chosen[index] = true);
        }
        for (member, is_chosen) in members.iter().zip(is_chosen) {
            *is_chosen |= match self {
                Self::Numbers(range) => range.contains(&member.number),
                Self::IsSet(column) => !["", "0"].contains(&member.cells[*column].as_str()),
                Self::Compares(column, order, to) => {
                    number(member, *column).and_then(|own| own.partial_cmp(to)) == Some(*order)
                }
                Self::Reads(column, text) => member.cells[*column] == *text,
                Self::Extreme { .. } => false,
            };
        }
    }
}

impl MemberFilter {
    /// The scene with only those whom every filter chooses, or None if it is interrupted. Outcomes need a run of all.
    /// What the scene expects of the whole crowd is dropped.
    pub(crate) fn narrow(
        filters: &[Self],
        gpu: &Gpu,
        cast: &Cast<'_>,
        outputs: &Outputs,
        progress: Progress<'_>,
    ) -> Result<Option<Scene>> {
        let at_flag = |error: Error| error.at("--only");
        let (trials, terms) =
            (cast.trials().map_err(at_flag)?, || filters.iter().flat_map(|filter| &filter.terms));
        for term in terms() {
            if let Term::Numbers(range) = term {
                range.clone().try_for_each(|number| cast.check_trial(number, &trials)).map_err(at_flag)?;
            }
        }
        let mut members: Vec<Member> =
            trials.iter().map(|&number| Member { number, cells: Vec::new() }).collect();
        if !terms().all(|term| matches!(term, Term::Numbers(_)))
            && !add_outcomes(&mut members, gpu, cast, outputs, progress)?
        {
            return Ok(None);
        }
        for filter in filters {
            let mut is_chosen = vec![false; members.len()];
            filter.terms.iter().for_each(|term| term.mark(&members, &mut is_chosen));
            if !is_chosen.contains(&true) {
                return Err(at_flag(Error::input(format!(
                    "`{}` chooses none of the {} members",
                    filter.text,
                    members.len()
                ))));
            }
            members = members.into_iter().zip(is_chosen).filter(|pair| pair.1).map(|pair| pair.0).collect();
        }
        let mut scene = cast.scene.clone();
        scene.set_value("only", members.iter().map(|member| member.number as i64).collect::<Vec<i64>>())?;
        scene.keep_expectations(&FAULTS);
        Ok(Some(scene))
    }
}

/// Runs the whole scene, and returns whether it got to the end.
fn add_outcomes(
    members: &mut [Member],
    gpu: &Gpu,
    cast: &Cast<'_>,
    outputs: &Outputs,
    progress: Progress<'_>,
) -> Result<bool> {
    let (interruption, (mut world, last)) = (Interruption::from_now(), build_world(gpu, cast)?);
    outputs.check_writable()?;
    let report = simulate(&mut world, None, last, Vec::new(), interruption, &mut |done| {
        progress(done.into(), last.into())
    })?;
    visit_outcome_rows(&mut world, |cells| {
        if let Ok(index) = members.binary_search_by_key(&cells[0].parse().ok(), |member| Some(member.number))
        {
            members[index].cells = cells;
        }
        Ok(())
    })?;
    Ok(!report.interrupted)
}
