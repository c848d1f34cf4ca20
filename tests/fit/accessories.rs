//! Bodies for weapons, shields, hair and capes.

use throng::character::Character;
use throng::geometry::Pose;
use throng::glam::{Affine3A, DVec3, Quat, Vec3};
use throng::rig::{Accessories, Rig};
use throng::{Action, Event, Mode, RagdollState, Spawn, WorldBuilder, WorldSettings};

use crate::character::at_rest;
use crate::fit::checks::{bones, fit};
use crate::fit::figure::{Figure, hang};
use crate::kit::{PORTABLE_GPU, assert_all_near};

fn swordsman() -> Character {
    let mut figure = Figure::person();
    figure.add("queue", "head", [0.0, 1.72, -0.09], [0.0, 1.6, -0.3], 0.02);
    figure.grow("queue2", "queue", [0.0, 1.4, -0.6], 0.02);
    let mut character = figure.character();
    hang(&mut character, "épée", "hand_r", [[-0.8, 1.45, -0.1], [-0.8, 1.45, 0.95]], 0.015);
    character
}

fn dressed(accessories: Accessories) -> (Rig, Character) {
    let mut character = swordsman();
    let mut rig = fit(&character, |_| {}).unwrap();
    rig.add_accessories(&mut character, accessories).unwrap();
    (rig, character)
}

/// Each bone goes with the nearest body above it.
fn skin_of(rig: &Rig, character: &Character, state: &RagdollState) -> Vec<Vec3> {
    let (skeleton, mut carried) = (&character.skeleton, Vec::<Affine3A>::new());
    for bone in &skeleton.bones {
        carried.push(match rig.body_index(&bone.name) {
            Ok(body) => {
                let now = Pose::new(state.bodies[body].position.as_vec3(), state.bodies[body].rotation);
                let moved = now * rig.bodies[body].rest.inverse();
                Affine3A::from_rotation_translation(moved.rotation, moved.position)
            }
            Err(_) => bone.parent.map_or(Affine3A::IDENTITY, |parent| carried[parent]),
        });
    }
    let bones: Vec<Affine3A> =
        carried.iter().zip(at_rest(character)).map(|(&moved, rest)| moved * rest).collect();
    character.meshes.iter().flat_map(|mesh| mesh.skin(&bones)).collect()
}

#[test]
fn a_sword_and_a_queue_get_bodies_and_the_skin_stays_as_it_was() {
    let (rig, character) = dressed(Accessories::Hold);
    assert_eq!(bones(&rig)[16..], ["hand_r épée", "queue"]);
    let skin =
        |own: &Character| own.meshes.iter().flat_map(|mesh| mesh.skin(&at_rest(own))).collect::<Vec<Vec3>>();
    assert_all_near(&skin(&character), &skin(&swordsman()), 1e-5);
    assert_eq!(dressed(Accessories::Ignore).0.bodies.len(), 16);

    let mut mannequin = Character::mannequin();
    let mut rig = fit(&mannequin, |_| {}).unwrap();
    rig.add_accessories(&mut mannequin, Accessories::Hold).unwrap();
    assert_eq!((rig.bodies.len(), mannequin), (16, Character::mannequin()));
}

#[test]
fn they_stay_out_of_the_ground_and_a_sword_drops_only_if_it_is_to() {
    const EACH: usize = 8;
    let kinds = [Accessories::Ignore, Accessories::Hold, Accessories::Drop].map(dressed);
    let mut builder = WorldBuilder::new(WorldSettings::default());
    for (kind, (rig, character)) in kinds.iter().enumerate() {
        let id = builder.add_animated_rig(rig.clone(), character).unwrap();
        for index in 0..EACH {
            let mut spawn = Spawn::new(id, DVec3::new(6.0 * index as f64, 0.0, 6.0 * kind as f64));
            (spawn.mode, spawn.velocity) =
                (Mode::Controlled, Quat::from_rotation_y(0.8 * index as f32) * Vec3::Z);
            builder.spawn(spawn).unwrap();
        }
    }
    builder.add_event(Event::at(0.0, [Action::Kill])).unwrap();
    let mut world = builder.build(&PORTABLE_GPU).unwrap();
    assert_eq!(world.run(4.0).unwrap().broken_joints, EACH as u64);
    let states = world.states().unwrap();
    let lowest = |kind: usize| {
        let skins = states[kind * EACH..][..EACH]
            .iter()
            .flat_map(|state| skin_of(&kinds[kind].0, &kinds[kind].1, state));
        skins.map(|vertex| vertex.y).fold(0.0, f32::min)
    };
    assert!(lowest(0) < -0.25 && lowest(1) > -0.08 && lowest(2) > -0.08, "{:?}", [0, 1, 2].map(lowest));
    let reach = |state: &RagdollState| state.bodies[16].position.distance(state.bodies[9].position);
    assert!(states[EACH..2 * EACH].iter().all(|state| reach(state) < 0.005));
    assert!(states[2 * EACH..].iter().all(|state| reach(state) > 0.05));
}
