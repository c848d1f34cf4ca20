//! The GPU's figures against the same measures taken on the CPU, and against the bounds of each quality level.

use throng::rig::{Motion, Rig};
use throng::scene::Workload;
use throng::{ErrorFigures, Quality};

use crate::harness::*;

fn percentile(mut values: Vec<f64>, share: f64) -> f64 {
    values.sort_by(f64::total_cmp);
    let rank = share * (values.len() - 1) as f64;
    values[rank as usize] + rank.fract() * (values[rank.ceil() as usize] - values[rank as usize])
}

fn limit_excesses(doll: &Doll) -> Vec<f64> {
    let half = |motion| if let Motion::Limited(half) = motion { half } else { 0.0 };
    let excess = |joint: &throng::rig::Joint| {
        let (twist, swing) = doll.angles(&doll.rig.bodies[joint.child].bone);
        let off_centre = (twist - joint.settings.twist_centre).abs() - half(joint.settings.twist);
        f64::from(off_centre.max(swing.length() - half(joint.settings.swing[0])).max(0.0).to_degrees())
    };
    doll.rig.joints.iter().map(excess).collect()
}

#[test]
fn figures_agree_with_a_measurement_on_the_cpu() {
    let mut lab = Lab::new(earth(), &[Rig::reference()], 16, |index, spawn| {
        *spawn = Workload::Heap.start(spawn.rig, index, 16)
    });
    let mut frames: Vec<Vec<Doll>> = Vec::new();
    for _ in 0..14 {
        lab.world.mark().unwrap();
        frames.push(lab.after(0.1));
        lab.world.sample().unwrap();
    }
    let figures = lab.world.figures().unwrap();
    let check = |reported: ErrorFigures, measure: &dyn Fn(&[Doll]) -> Vec<f64>| {
        let worst = |share| frames.iter().map(|dolls| percentile(measure(dolls), share)).fold(0.0, f64::max);
        assert_near(reported.worst_p99, worst(0.99), 0.02);
        assert_near(reported.worst, worst(1.0), 0.02);
        assert_near(reported.end_p99, percentile(measure(&frames[13]), 0.99), 0.02);
    };
    check(figures.gap_mm, &|dolls| {
        dolls.iter().flat_map(Doll::gaps).map(|gap| 1e3 * f64::from(gap)).collect()
    });
    check(figures.limit_deg, &|dolls| dolls.iter().flat_map(limit_excesses).collect());
    check(figures.overlap_mm, &|dolls| overlaps(dolls).into_iter().map(|depth| 1e3 * depth).collect());

    let moved = |(before, after): (&Doll, &Doll)| {
        (0..16).map(|body| 1e4 * before.centre_of(body).distance(after.centre_of(body))).collect::<Vec<_>>()
    };
    let speeds: Vec<f64> = frames[12].iter().zip(&frames[13]).flat_map(moved).collect();
    assert_near(figures.end_speed_mm_s.median, percentile(speeds.clone(), 0.5), 0.02);
    assert_near(figures.end_speed_mm_s.p99, percentile(speeds, 0.99), 0.02);
    assert_near(
        figures.end_height_m,
        frames[13].iter().map(|doll| doll.centre().y).sum::<f64>() / 16.0,
        1e-3,
    );
}

/// The bounds of `docs/performance.md`: the worst and the last p99 of gap, limit, overlap and a heap's overlap.
fn assert_meets_its_bounds(quality: Quality, bounds: [[f64; 2]; 4], end_speed: f64) {
    for (workload, heights) in
        [(Workload::Field, 0.10..0.13), (Workload::Crowd, 0.155..0.2), (Workload::Heap, 0.27..0.39)]
    {
        let figures = workload.builder(256, quality.into()).unwrap().build(&GPU).unwrap().run(10.0).unwrap();
        println!("{quality:?} {workload:?}: {}", serde_json::json!(figures));
        let overlap = bounds[if workload == Workload::Heap { 3 } else { 2 }];
        for (error, [worst, end]) in
            [(figures.gap_mm, bounds[0]), (figures.limit_deg, bounds[1]), (figures.overlap_mm, overlap)]
        {
            assert!(error.worst_p99 <= worst && error.end_p99 <= end, "{workload:?}: {figures:#?}");
        }
        assert!(
            figures.end_speed_mm_s.median <= end_speed && heights.contains(&figures.end_height_m),
            "{workload:?}: {figures:#?}"
        );
        assert_eq!((figures.dropped_contacts, figures.tunnelled, figures.lost), (0, 0, 0));
    }
}

#[test]
fn fast_quality_meets_its_bounds() {
    assert_meets_its_bounds(Quality::Fast, [[12.0, 0.5], [15.0, 1.0], [26.0, 3.0], [88.0, 5.0]], 2.0);
}

#[test]
fn default_quality_meets_its_bounds() {
    assert_meets_its_bounds(Quality::Default, [[5.0, 0.2], [8.0, 0.4], [18.0, 1.6], [60.0, 1.8]], 1.0);
}

#[test]
fn high_quality_meets_its_bounds() {
    assert_meets_its_bounds(Quality::High, [[2.0, 0.1], [3.0, 0.2], [7.8, 1.2], [17.0, 1.3]], 0.3);
}
