//! The GPU's figures against the same measures taken on the CPU, and against the bounds of each quality level.

use throng::glam::{DVec3, Vec3};
use throng::level::LevelPiece;
use throng::rig::{Motion, Rig};
use throng::scene::Workload;
use throng::{ErrorFigures, Event, Mode, Quality, Spawn};

use crate::harness::*;
use crate::kit::{PORTABLE_GPU, assert_close};
use crate::props::{cuboid, motley, on, prop, sheet};

fn percentile(mut values: Vec<f64>, share: f64) -> f64 {
    values.sort_by(f64::total_cmp);
    let rank = share * (values.len() - 1) as f64;
    values[rank as usize] + rank.fract() * (values[rank.ceil() as usize] - values[rank as usize])
}

fn limit_excesses(ragdoll: &Ragdoll) -> Vec<f64> {
    let half = |motion| if let Motion::Limited(half) = motion { half } else { 0.0 };
    let excess = |joint: &throng::rig::Joint| {
        let (twist, swing) = ragdoll.angles(&ragdoll.rig.bodies[joint.child].bone);
        let off_centre = (twist - joint.settings.twist_centre).abs() - half(joint.settings.twist);
        f64::from(off_centre.max(swing.length() - half(joint.settings.swing[0])).max(0.0).to_degrees())
    };
    ragdoll.rig.joints.iter().map(excess).collect()
}

#[test]
fn figures_agree_with_a_measurement_of_every_step_on_the_cpu() {
    let mut fixture = Fixture::new(earth(), &[Rig::reference()], 16, |index, spawn| {
        *spawn = Workload::Heap.start(spawn.rig, index, 16)
    });
    let mut frames: Vec<Vec<Ragdoll>> = Vec::new();
    for _ in 0..14 {
        fixture.world.mark().unwrap();
        frames.extend(fixture.film(0.1));
    }
    let (last, marked) = (&frames[83], &frames[77]);
    let figures = fixture.world.figures().unwrap();
    let check = |reported: ErrorFigures, measure: &dyn Fn(&[Ragdoll]) -> Vec<f64>| {
        let worst =
            |share| frames.iter().map(|ragdolls| percentile(measure(ragdolls), share)).fold(0.0, f64::max);
        assert_close(reported.worst_p99, worst(0.99), 0.02);
        assert_close(reported.worst, worst(1.0), 0.02);
        assert_close(reported.end_p99, percentile(measure(last), 0.99), 0.02);
    };
    check(figures.gap_mm, &|ragdolls| {
        ragdolls.iter().flat_map(Ragdoll::gaps).map(|gap| 1e3 * f64::from(gap)).collect()
    });
    check(figures.limit_deg, &|ragdolls| ragdolls.iter().flat_map(limit_excesses).collect());
    check(figures.overlap_mm, &|ragdolls| overlaps(ragdolls).into_iter().map(|depth| 1e3 * depth).collect());

    let moved = |(before, after): (&Ragdoll, &Ragdoll)| {
        (0..16).map(|body| 1e4 * before.centre_of(body).distance(after.centre_of(body))).collect::<Vec<_>>()
    };
    let speeds: Vec<f64> = marked.iter().zip(last).flat_map(moved).collect();
    assert_close(figures.end_speed_mm_s.median, percentile(speeds.clone(), 0.5), 0.02);
    assert_close(figures.end_speed_mm_s.p99, percentile(speeds, 0.99), 0.02);
    assert_close(
        figures.end_height_m,
        last.iter().map(|ragdoll| ragdoll.centre().y).sum::<f64>() / 16.0,
        1e-3,
    );
}

#[test]
fn the_widest_gap_of_a_hard_landing_is_found_at_whatever_step_it_comes() {
    for height in [9.6, 9.8, 10.0] {
        let mut fixture = Fixture::one(earth(), mannequin_rig(), |spawn| spawn.position.y = height);
        let widest = fixture.peak(2.0, Ragdoll::widest_gap);
        assert_close(fixture.world.figures().unwrap().gap_mm.worst, 1e3 * widest, 0.01);
    }
}

/// A step measures by the solver's searches, and a sample by its own.
#[test]
fn a_step_finds_the_overlaps_of_shapes_and_levels_that_a_sample_does() {
    let worst = |is_measuring: bool, spacing: f64| {
        let slope: LevelPiece = with(sheet(8.0, 8, true), |piece| piece.position.y = 0.3);
        let rigs = [motley(), prop(cuboid(0.3, 0.2, 0.3))];
        let mut fixture = Fixture::within(on(earth(), vec![slope]), &rigs, 4, |index, spawn| {
            (spawn.position.y, spawn.velocity.y) = (1.0 + spacing * index as f64, -6.0);
        });
        fixture.world.set_measuring(is_measuring);
        for _ in 0..60 {
            fixture.world.step().unwrap();
            if !is_measuring {
                fixture.world.sample().unwrap();
            }
        }
        fixture.world.figures().unwrap()
    };
    // At the closer spacing they start 30 cm inside each other, where a step gives the depth along the normal that the
    // solver has kept, which may not be the shortest way out.
    for (spacing, room) in [(2.2, 0.05), (1.5, 0.15)] {
        let [stepped, sampled] = [true, false].map(|is_measuring| worst(is_measuring, spacing));
        assert_eq!((stepped.hash, stepped.gap_mm), (sampled.hash, sampled.gap_mm));
        assert!(sampled.overlap_mm.worst > 5.0);
        assert_close(stepped.overlap_mm.worst, sampled.overlap_mm.worst, room);
    }
}

/// Its feet have given way to the ground, which is no error of its joints.
#[test]
fn the_pose_that_a_runner_is_let_go_in_does_not_count() {
    let [stepped, sampled] = [true, false].map(|is_measuring| {
        let place = |index: usize, spawn: &mut Spawn| {
            crate::animation::controlled(spawn, "run");
            spawn.position = DVec3::new(3.0 * index as f64, -0.02 * index as f64, 0.0);
        };
        let mut fixture =
            Fixture::build(earth(), &[mannequin_rig()], Some(&MANNEQUIN), 4, place, |builder| {
                add_events(builder, vec![Event::at(0.2, [Mode::Limp.into()])])
            });
        fixture.world.set_measuring(is_measuring);
        for _ in 0..20 {
            fixture.world.step().unwrap();
            if !is_measuring {
                fixture.world.sample().unwrap();
            }
        }
        fixture.world.figures().unwrap()
    });
    assert!(sampled.gap_mm.worst > 0.0);
    assert_eq!((stepped.gap_mm, stepped.limit_deg), (sampled.gap_mm, sampled.limit_deg));
}

#[test]
fn two_who_are_controlled_overlap_like_any_others() {
    for rig in [Rig::reference(), motley()] {
        let worst = |miss: f64| {
            let mut fixture =
                Fixture::new(earth(), std::slice::from_ref(&rig), 2, |index, spawn: &mut Spawn| {
                    let side = [-1.0, 1.0][index];
                    (spawn.mode, spawn.exact, spawn.velocity) =
                        (Mode::Controlled, true, Vec3::Z * -2.0 * side as f32);
                    spawn.position = DVec3::new(miss * side, 0.05, side);
                });
            let figures = fixture.world.run(1.0).unwrap();
            assert!(figures.overlap_mm.end_p99 < 20.0 && figures.tunnelled == 0);
            figures.overlap_mm.worst
        };
        assert!(worst(0.0) > 150.0 && worst(2.0) < 20.0, "{} and {}", worst(0.0), worst(2.0));
    }
}

/// Without them, the one who lands among them would be all of the percentile.
#[test]
fn sleepers_stay_in_the_figures() {
    let mut fixture = Fixture::new(
        with(earth(), |earth| earth.sleep = true),
        &[unprojected(Rig::reference())],
        32,
        |index, spawn| {
            spawn.position = DVec3::new(8.0 * index as f64, if index == 0 { 60.0 } else { 0.0 }, 0.0);
            lie_down(spawn);
        },
    );
    let frames = fixture.film(4.0);
    assert!(frames[200].iter().filter(|ragdoll| ragdoll.state.asleep).count() > 24);
    let gaps = |ragdolls: &Vec<Ragdoll>| {
        ragdolls.iter().flat_map(Ragdoll::gaps).map(|gap| 1e3 * f64::from(gap)).collect()
    };
    let worst = frames.iter().map(|ragdolls| percentile(gaps(ragdolls), 0.99)).fold(0.0, f64::max);
    let figures = fixture.world.figures().unwrap();
    assert_close(figures.gap_mm.worst_p99, worst, 0.02);
    assert!(figures.gap_mm.worst > 1.2 * worst);
}

/// The bounds of `docs/reference/performance.md`: the worst and the last p99 of gap, limit, overlap and a heap's overlap.
fn assert_meets_its_bounds(quality: Quality, bounds: [[f64; 2]; 4], end_speed: f64) {
    for (workload, heights) in
        [(Workload::Field, 0.10..0.13), (Workload::Crowd, 0.155..0.2), (Workload::Heap, 0.27..0.39)]
    {
        let figures =
            workload.builder(256, quality.into()).unwrap().build(&PORTABLE_GPU).unwrap().run(10.0).unwrap();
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
    assert_meets_its_bounds(Quality::Fast, [[3.0, 0.2], [8.5, 0.5], [17.0, 0.8], [36.0, 1.0]], 0.5);
}

#[test]
fn default_quality_meets_its_bounds() {
    assert_meets_its_bounds(Quality::Default, [[1.2, 0.1], [4.3, 0.3], [9.5, 0.6], [21.0, 0.65]], 0.3);
}

#[test]
fn high_quality_meets_its_bounds() {
    assert_meets_its_bounds(Quality::High, [[1.0, 0.05], [1.8, 0.1], [5.0, 0.55], [10.0, 0.6]], 0.1);
}
