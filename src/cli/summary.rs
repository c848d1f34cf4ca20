//! Formats reports as text.

use crate::export::{BakeFormat, VideoFormat, numbered};
use crate::run::{BenchReport, Judgement, Outputs, Report};
use crate::sim::{ErrorFigures, Method, SpeedFigures};

/// The most members that are named.
const MAX_LISTED: usize = 20;

pub(super) fn of_run(report: &Report, outputs: &Outputs) -> String {
    paragraphs([setting(report), quality(report), outcome(report), verdicts(report), written(outputs)])
}

fn verdicts(report: &Report) -> Vec<String> {
    let expected = report.expectations.iter().map(|verdict| (verdict.passed, verdict.describe()));
    let all = expected.chain(report.faults().into_iter().map(|(_, why)| (false, why)));
    all.map(|(passed, words)| format!("{}  {words}", if passed { "ok    " } else { "FAILED" })).collect()
}

pub(super) fn of_bench(workload: &str, result: &BenchReport, outputs: &Outputs) -> String {
    let (report, steps, repeats) = (&result.report, &result.step_ms, &result.repeats);
    let checks = if report.shader_checks { "on" } else { "off" };
    let heading = format!(
        "throng {} bench {workload}: {}, {}, shader checks {checks}",
        report.version, report.backend, report.driver
    );
    let stages = result.stage_ms.as_ref().map_or("this adapter has no timestamps".to_owned(), |stages| {
        stages.iter().map(|(name, ms)| format!("{name} {ms:.3}")).collect::<Vec<String>>().join(", ")
    });
    let runs: Vec<String> = repeats.ms_per_step.iter().map(|ms| format!("{ms:.3}")).collect();
    let spread = if runs.len() > 1 {
        format!("spread {:.1}%", 100.0 * repeats.spread)
    } else {
        "--repeat N gives the spread".into()
    };
    let mut times = vec![
        format!("step ms     p50 {:.3}, p99 {:.3}, longest {:.3}", steps.p50, steps.p99, steps.max),
        format!(
            "steady      {:.1}% of steps are within 1.5 times the median around them",
            100.0 * steps.steady
        ),
        format!("stage ms    {stages}"),
        format!("runs ms     {} ({spread})", runs.join(", ")),
    ];
    times.extend(result.traffic.as_ref().map(|traffic| {
        format!(
            "traffic     {:.3} MB a step, {:.2} GB/s: {:.1}% of the {:.1} GB/s that this adapter copies",
            traffic.bytes_per_step / 1e6,
            traffic.gb_s,
            100.0 * traffic.share_of_copy,
            traffic.copy_gb_s
        )
    }));
    paragraphs([
        [vec![heading], setting(report)].concat(),
        times,
        quality(report),
        outcome(report),
        verdicts(report),
        written(outputs),
    ])
}

fn paragraphs<const N: usize>(parts: [Vec<String>; N]) -> String {
    let texts: Vec<String> =
        parts.iter().filter(|lines| !lines.is_empty()).map(|lines| lines.join("\n")).collect();
    texts.join("\n\n")
}

fn setting(report: &Report) -> Vec<String> {
    let (figures, solver) = (&report.figures, &report.solver);
    let software = if report.software { ", a software adapter" } else { "" };
    let method = if solver.method == Method::Xpbd { "textbook XPBD" } else { "projected" };
    let plural = if figures.ragdolls == 1 { "" } else { "s" };
    let mut lines = vec![
        format!(
            "{} ragdoll{plural} ({} bodies, {} joints) on {}{software}",
            figures.ragdolls, figures.bodies, figures.joints, report.adapter
        ),
        format!(
            "{} steps at {} Hz; solver: {method}, substeps {}, iterations {}",
            figures.steps, report.step_hz, solver.substeps, solver.iterations
        ),
    ];
    if !report.only.is_empty() {
        let numbers: Vec<String> = report.only.iter().take(MAX_LISTED).map(u64::to_string).collect();
        let more = if report.only.len() > MAX_LISTED { ", ... (--json lists them)" } else { "" };
        lines.push(format!("only {}{more}", numbers.join(", ")));
    }
    if figures.steps > 0 {
        let pace = 1e3 / (report.ms_per_step * f64::from(report.step_hz));
        lines.push(format!(
            "{:.3} ms a step ({pace:.2} times real time) in {:.2} MiB",
            report.ms_per_step, figures.gpu_mib
        ));
    }
    lines
}

pub(super) fn of_judgement(judgement: &Judgement, interval: f64) -> String {
    let (ragdolls, frames) = (judgement.ragdolls, judgement.frames);
    let plural = if ragdolls == 1 { "" } else { "s" };
    let scores = judgement.scores.map_or(vec!["the run is not finite, so it has no scores".into()], |all| {
        errors([all.gap_mm, all.limit_deg, all.overlap_mm], all.end_speed_mm_s, all.end_height_m)
    });
    paragraphs([vec![format!("{ragdolls} ragdoll{plural} in {frames} frames, {interval} s apart")], scores])
}

fn errors([gap, limit, overlap]: [ErrorFigures; 3], speed: SpeedFigures, height: f64) -> Vec<String> {
    let row = |name: &str, error: ErrorFigures| {
        format!("{name:<18}{:>10.2}{:>10.2}{:>10.2}", error.worst_p99, error.worst, error.end_p99)
    };
    vec![
        format!("{:<18}{:>10}{:>10}{:>10}", "", "worst p99", "worst", "end p99"),
        row("joint gap, mm", gap),
        row("past limit, deg", limit),
        row("overlap, mm", overlap),
        format!("end speed {:.2} mm/s (p99 {:.2}), end height {:.3} m", speed.median, speed.p99, height),
    ]
}

fn quality(report: &Report) -> Vec<String> {
    let figures = &report.figures;
    let kinds = [figures.gap_mm, figures.limit_deg, figures.overlap_mm];
    let counts = vec![
        format!(
            "lost {}, tunnelled {}, dropped contacts {}, hash {}",
            figures.lost, figures.tunnelled, figures.dropped_contacts, figures.hash
        ),
        format!(
            "stuck {}, twitching {}, flung {}, bent backwards {}, contorted {}",
            figures.stuck, figures.twitching, figures.flung, figures.bent_backwards, figures.contorted
        ),
    ];
    [errors(kinds, figures.end_speed_mm_s, figures.end_height_m), counts].concat()
}

fn outcome(report: &Report) -> Vec<String> {
    let (figures, log) = (&report.figures, &report.log);
    let state = format!(
        "at the end: present {}, asleep {}, controlled {}, dead {}, knocked down {}, broken joints {}",
        figures.present,
        figures.asleep,
        figures.controlled,
        figures.dead,
        figures.knocked_down,
        figures.broken_joints
    );
    let counts = [
        ("events triggered", log.triggered),
        ("joints broken", log.joint_broke),
        ("control joints broken", log.control_broke),
        ("blocked", log.blocked),
        ("falls", figures.falls),
        ("get-ups", figures.get_ups),
    ];
    let counts: Vec<String> = counts
        .iter()
        .filter(|(_, count)| *count > 0)
        .map(|(what, count)| format!("{what} {count}"))
        .collect();
    let first =
        log.entries.first().map(|entry| format!("; the first at {:.2} s (--json lists them)", entry.time));
    let logged = format!("on the way: {}{}", counts.join(", "), first.unwrap_or_default());
    let living = figures.peak_density.zip(figures.peak_crush_n).map(|(density, crush)| {
        let feet = figures.foot_slide_mm_s.map(|speed| format!(", planted feet slid {speed:.1} mm/s"));
        let (arrived, feet) = (figures.arrived, feet.unwrap_or_default());
        format!("the living: arrived {arrived}, peak density {density:.1} /m², peak crush {crush:.0} N{feet}")
    });
    [state].into_iter().chain(living).chain((!counts.is_empty()).then_some(logged)).collect()
}

pub(super) fn written(outputs: &Outputs) -> Vec<String> {
    let film = outputs.video.as_ref().map(|path| match VideoFormat::of(path) {
        Ok(VideoFormat::Pngs) => format!("wrote {} and so on", numbered(path, 0).display()),
        _ => format!("wrote {}", path.display()),
    });
    let files = [&outputs.image, &outputs.poses, &outputs.outcomes, &outputs.report, &outputs.snapshot]
        .into_iter()
        .flatten();
    let bake = outputs.bake.as_ref().map(|bake| match bake.format() {
        Ok(BakeFormat::Textures) => {
            format!("wrote {}, with its mesh, description and player beside it", bake.path.display())
        }
        _ => format!("wrote {}", bake.path.display()),
    });
    files.map(|path| format!("wrote {}", path.display())).chain(bake).chain(film).collect()
}
