//! A world whose bodies take several bindings.

use throng::glam::{DVec3, Vec3};
use throng::render::{Camera, Picture, Renderer};
use throng::rig::Rig;
use throng::scene::Workload;
use throng::{Gpu, PoseBuffer, Query, Spawn, WorldBuilder, WorldSettings};

use super::{HEIGHT, WIDTH};
use crate::kit::{GPU, assert_all_near, gpu_with};

const COUNT: usize = 150;

/// The bones and the picture of a crowd that one more ragdoll has been dropped on.
fn observed(gpu: &Gpu) -> (Vec<Vec3>, Picture) {
    let mut builder = WorldBuilder::new(WorldSettings::default());
    let rig = builder.add_rig(Rig::reference()).unwrap();
    for index in 0..COUNT {
        builder.spawn(Workload::Crowd.start(rig, index, COUNT)).unwrap();
    }
    builder.reserve(Spawn::new(rig, DVec3::ZERO), 1).unwrap();
    let mut world = builder.build(gpu).unwrap();
    let late = world.spawn(Spawn::new(rig, DVec3::Y * 2.0)).unwrap();
    let figures = world.run(0.1).unwrap();
    assert_eq!((figures.dropped_contacts, figures.finite), (0, true));
    let pelvis = world.state(late).unwrap().bodies[0].position;
    let hits = world.query(&[Query::ray(pelvis + DVec3::Y * 5.0, Vec3::NEG_Y, 10.0)]).unwrap();
    assert_eq!(hits[0][0].body().unwrap().ragdoll, late);
    let poses = PoseBuffer::new(&world).unwrap().read(&world, DVec3::ZERO).unwrap().take().unwrap();
    let camera = Camera::looking_at(DVec3::new(0.0, 8.0, 10.0), DVec3::ZERO);
    let picture = Renderer::new(gpu, WIDTH, HEIGHT).unwrap().picture(&mut world, &camera).unwrap();
    (poses.iter().map(|bone| bone.position).collect(), picture)
}

/// Their kernels differ, so they round differently.
#[test]
fn bodies_in_two_bindings_are_stepped_hit_posed_and_drawn_as_in_one() {
    let cramped = gpu_with(|options| options.max_binding_bytes = Some(128 << 10));
    let [split, whole] = [&cramped, &*GPU].map(observed);
    assert_all_near(&split.0, &whole.0, 0.01);
    let changed = split.1.rgba().iter().zip(whole.1.rgba()).filter(|(a, b)| a.abs_diff(**b) > 8);
    assert!(changed.count() < 50);
}
