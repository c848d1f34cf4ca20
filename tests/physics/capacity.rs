//! Distance from the origin, large counts, small buffers and repeatability.

use throng::glam::{DVec3, Vec3};
use throng::rig::Rig;
use throng::scene::Workload;
use throng::{Figures, Gpu, Solver, Spawn, World, WorldBuilder, WorldSettings};

use crate::harness::*;
use crate::kit::{GPU, PORTABLE_GPU, assert_close, portable_gpu_with};

/// A workload at each of some places.
fn workload_at(
    gpu: &Gpu,
    settings: WorldSettings,
    workload: Workload,
    count: usize,
    places: &[DVec3],
) -> World {
    let mut builder = WorldBuilder::new(settings);
    let rig = builder.add_rig(Rig::reference()).unwrap();
    for &place in places {
        for index in 0..count {
            builder.spawn(with(workload.start(rig, index, count), |spawn| spawn.position += place)).unwrap();
        }
    }
    builder.build(gpu).unwrap()
}

#[test]
fn a_crowd_behaves_the_same_however_far_out() {
    let figures = |places: &[DVec3]| {
        let figures = workload_at(&PORTABLE_GPU, earth(), Workload::Crowd, 36, places).run(5.0).unwrap();
        let Figures { gap_mm, limit_deg, overlap_mm, end_height_m, .. } = figures;
        [
            gap_mm.worst_p99,
            limit_deg.worst_p99,
            overlap_mm.worst_p99,
            overlap_mm.end_p99,
            figures.end_speed_mm_s.median,
            end_height_m,
        ]
    };
    let home = figures(&[DVec3::ZERO]);
    for places in [&[DVec3::ZERO, DVec3::X * 1500.0][..], &[DVec3::new(50e3, 0.0, -50e3)]] {
        for (far, near) in figures(places).into_iter().zip(home) {
            assert_close(far, near, 0.3);
        }
    }
}

#[test]
fn the_last_of_over_65535_bodies_is_as_good_as_the_first() {
    let mut fixture = Fixture::new(earth(), &[Rig::reference()], 4100, |index, spawn| {
        spawn.position = DVec3::new((index % 64) as f64, 0.0, (index / 64) as f64) * 4.0;
        spawn.velocity = Vec3::new(1.0, -3.0, 0.5);
    });
    for _ in 0..8 {
        fixture.world.step().unwrap();
    }
    let [first, last] = [0, 4099].map(|index| fixture.world.state(fixture.ids[index]).unwrap().bodies);
    assert!(first[0].position.x > 0.1 && first[0].velocity.y > -2.0, "it has not landed: {first:?}");
    for (a, b) in first.iter().zip(&last) {
        assert_eq!((a.rotation, a.velocity, a.position.y), (b.rotation, b.velocity, b.position.y));
    }
}

#[test]
fn pages_and_folded_dispatches_change_nothing() {
    let cramped = portable_gpu_with(|options| {
        (options.max_binding_bytes, options.max_workgroups) = (Some(200 << 10), Some(4))
    });
    let dropped = |seed: usize| {
        let mut builder = WorldBuilder::new(earth());
        let rig = builder.add_rig(Rig::reference()).unwrap();
        for index in 0..52 {
            let start = Workload::Heap.start(rig, index, 52);
            builder.spawn(with(start, |spawn| perturb(52 * seed + index, spawn))).unwrap();
        }
        let [roomy, paged] = [&*GPU, &cramped].map(|gpu| builder.build(gpu).unwrap().run(2.0).unwrap());
        // A heap that outgrows so small a page says so, and is then another run.
        if paged.dropped_contacts == 0 {
            assert_eq!((paged.hash, paged.overlap_mm), (roomy.hash, roomy.overlap_mm), "seed {seed}");
        }
        paged.dropped_contacts
    };
    assert_share("dropped contacts", HALF, seeds(5).map(dropped), |&dropped| dropped == 0);
}

#[test]
fn tiny_buffers_grow_and_change_nothing() {
    let run = |room: f32| {
        // An odd number of substeps makes the two copies of the state change places each step.
        let solver = with(Solver::default(), |solver| solver.substeps = 7);
        let settings =
            with(earth(), |earth| (earth.initial_contacts_per_body, earth.solver) = (room, solver));
        let mut builder = WorldBuilder::new(settings);
        let rig = builder.add_rig(Rig::reference()).unwrap();
        for index in 0..32 {
            builder
                .spawn(with(Workload::Heap.start(rig, index, 32), |spawn| {
                    spawn.scale = [1.0, 0.3][index % 2]
                }))
                .unwrap();
        }
        let mut world = builder.build(&PORTABLE_GPU).unwrap();
        world.run(2.0).unwrap()
    };
    let (tiny, large) = (run(0.0), run(64.0));
    assert!(tiny.gpu_mib < large.gpu_mib);
    assert_eq!(with(tiny, |tiny| tiny.gpu_mib = large.gpu_mib), large);
}

#[test]
fn contacts_are_dropped_and_counted_only_when_memory_runs_out() {
    let cramped = portable_gpu_with(|options| options.max_binding_bytes = Some(64 << 10));
    let dropped = |gpu: &Gpu| {
        let mut builder = WorldBuilder::new(earth());
        let rig = builder.add_rig(Rig::reference()).unwrap();
        for _ in 0..30 {
            builder.spawn(Spawn::new(rig, DVec3::ZERO)).unwrap();
        }
        let figures = builder.build(gpu).unwrap().run(0.1).unwrap();
        assert!(figures.finite);
        figures.dropped_contacts
    };
    assert!(dropped(&cramped) > 0);
    assert_eq!(dropped(&PORTABLE_GPU), 0);
}

#[test]
fn a_count_that_does_not_fit_is_refused_with_the_count_that_does() {
    let cramped = portable_gpu_with(|options| options.max_binding_bytes = Some(1 << 20));
    let error =
        Workload::Field.builder(2000, Solver::default()).unwrap().build(&cramped).unwrap_err().to_string();
    assert!(error.contains("2000 ragdolls do not fit") && error.contains("at most 1024"), "{error}");
    Workload::Field.builder(1024, Solver::default()).unwrap().build(&cramped).unwrap();
}

#[test]
fn memory_grows_linearly_with_the_count() {
    let mib = |count| {
        Workload::Crowd
            .builder(count, Solver::default())
            .unwrap()
            .build(&PORTABLE_GPU)
            .unwrap()
            .figures()
            .unwrap()
            .gpu_mib
    };
    assert_close(mib(4096), 4.0 * mib(1024), 0.02);
}

#[test]
fn an_empty_world_runs() {
    let figures = WorldBuilder::new(earth()).build(&PORTABLE_GPU).unwrap().run(0.2).unwrap();
    assert_eq!((figures.ragdolls, figures.steps, figures.finite), (0, 12, true));
}
