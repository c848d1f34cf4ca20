//! The table, the verdicts and the plot.

use throng::run::Scores;
use throng::scene::Workload;

use super::engine::Run;

type Figure = (&'static str, fn(&Scores) -> f64);

/// One run's quality is equal or better if it is no higher than the other's in any of these.
const QUALITY: [Figure; 7] = [
    ("gap", |scores| scores.gap_mm.worst_p99),
    ("end gap", |scores| scores.gap_mm.end_p99),
    ("limit", |scores| scores.limit_deg.worst_p99),
    ("end limit", |scores| scores.limit_deg.end_p99),
    ("overlap", |scores| scores.overlap_mm.worst_p99),
    ("end overlap", |scores| scores.overlap_mm.end_p99),
    ("end speed", |scores| scores.end_speed_mm_s.median),
];

pub fn print_heading(workload: Workload, count: usize, steps: u32) {
    println!(
        "\n{}: {count} ragdolls, {steps} steps; worst p99 of any step / end p99, and the median speed",
        workload.name()
    );
    print_row(
        "",
        ["ms/step", "gap mm", "limit deg", "overlap mm", "end mm/s", "end height m"].map(String::from),
    );
}

pub fn print_run(run: &Run) {
    let time = format!("{:.3}", run.ms_per_step);
    let Some(scores) = &run.scores else {
        return print_row(run.name, [time, "blew up".into()]);
    };
    let [gap, limit, overlap] = [scores.gap_mm, scores.limit_deg, scores.overlap_mm]
        .map(|error| format!("{:.1} / {:.2}", error.worst_p99, error.end_p99));
    let (speed, height) = (scores.end_speed_mm_s.median, scores.end_height_m);
    print_row(run.name, [time, gap, limit, overlap, format!("{speed:.2}"), format!("{height:.3}")]);
}

fn print_row<const N: usize>(name: &str, cells: [String; N]) {
    println!("{name:<16}{}", cells.map(|cell| format!("{cell:>15}")).concat());
}

/// The peer's time over that of our fastest run whose quality is equal or better.
pub fn verdict(ours: &[Run], peer: &Run) -> String {
    let Some(theirs) = &peer.scores else {
        return format!("{} blew up, so there is no ratio", peer.name);
    };
    let worse_in = |run: &Run| -> Vec<&str> {
        let is_worse = |(_, of): &&Figure| run.scores.is_none_or(|scores| of(&scores) > of(theirs));
        QUALITY.iter().filter(is_worse).map(|(name, _)| *name).collect()
    };
    let as_good = ours.iter().filter(|run| worse_in(run).is_empty());
    if let Some(run) = as_good.min_by(|a, b| a.ms_per_step.total_cmp(&b.ms_per_step)) {
        let ratio = peer.ms_per_step / run.ms_per_step;
        return format!(
            "{} has {ratio:.2} times the speed of {}, at equal or better quality",
            run.name, peer.name
        );
    }
    let faults: Vec<String> =
        ours.iter().map(|run| format!("{} is worse in {}", run.name, worse_in(run).join(", "))).collect();
    format!("no level of throng is equal to or better than {}: {}", peer.name, faults.join("; "))
}

/// Time against count, as SVG, with a line for each engine and setting.
pub fn plot(title: String, runs: &[Run]) -> String {
    let mut lines: Vec<(&str, Vec<[f64; 2]>)> = Vec::new();
    for run in runs {
        let point = [run.ragdolls as f64, run.ms_per_step];
        match lines.iter_mut().find(|(name, _)| *name == run.name) {
            Some((_, points)) => points.push(point),
            None => lines.push((run.name, vec![point])),
        }
    }
    throng::plot_against_count(title, lines)
}
