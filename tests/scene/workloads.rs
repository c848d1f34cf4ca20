use throng::Solver;
use throng::glam::{DVec3, Quat, Vec3};
use throng::scene::Workload;

use crate::kit::{GPU, assert_near};
use crate::scene::harness::*;

/// Workload, count and index; then position, rotation and velocity, from an independent NumPy implementation.
const STARTS: [(Workload, usize, usize, [f32; 10]); 5] = [
    (Workload::Field, 10, 7, [6.0, 0.01, -2.0, 0.0, 0.90947, 0.0, -0.41576, -0.80491, 0.0, 1.7371]),
    (Workload::Crowd, 1024, 0, [-12.4, 0.01, -12.4, 0.0, 0.35843, 0.0, -0.93356, 0.22507, 0.0, -0.49047]),
    (Workload::Crowd, 1024, 1023, [12.4, 0.01, 12.4, 0.0, 0.02138, 0.0, -0.99977, -0.24905, 0.0, 1.13889]),
    (Workload::Heap, 40, 21, [1.87935, 2.3, -1.57209, -0.34178, 0.61902, 0.61902, 0.34178, 0.0, 0.0, 0.0]),
    (Workload::Heap, 40, 39, [-1.13002, 3.1, 2.02673, 0.70652, 0.02889, 0.02889, -0.70652, 0.0, 0.0, 0.0]),
];

#[test]
fn workloads_start_as_defined() {
    for (workload, count, index, numbers) in STARTS {
        let mut world = workload.builder(count, Solver::default()).unwrap().build(&GPU).unwrap();
        let pelvis = world.states().unwrap()[index].bodies[0];
        let (origin, rotation) = (Vec3::from_slice(&numbers), Quat::from_slice(&numbers[3..]).normalize());
        assert_near(
            pelvis.position,
            origin.as_dvec3() + DVec3::from(rotation * Vec3::Y) * PELVIS_HEIGHT,
            1e-3,
        );
        for axis in [Vec3::X, Vec3::Y] {
            assert_near(pelvis.rotation * axis, rotation * axis, 1e-3);
        }
        assert_near(pelvis.velocity, Vec3::from_slice(&numbers[7..]), 1e-3);
    }
}
