//! What a host states that it will want of a world.

use throng::glam::{DVec3, Vec3};
use throng::rig::Rig;
use throng::{Action, Bodies, Capability, Mode, Spawn, WorldBuilder};

use crate::harness::{Fixture, apart, space, with};
use crate::kit::{PORTABLE_GPU, assert_input_error, assert_near};

fn humanoid_with(capabilities: &[Capability]) -> Fixture {
    Fixture::build(space(), &[Rig::reference()], None, 1, apart, |builder| {
        builder.require(capabilities.iter().copied())
    })
}

#[test]
fn a_world_takes_the_commands_that_it_was_built_for_and_names_what_others_need() {
    let mut fixture = humanoid_with(&[Capability::Commands]);
    assert!(fixture.world.has(Capability::Commands) && !fixture.world.has(Capability::Controlled));
    let refused = [
        (Action::from(Mode::Controlled), "Capability::Controlled"),
        (Action::from(Mode::Powered), "Capability::Powered"),
        (Action::Break("head".into()), "Capability::Breaking"),
        (Action::GravityFactor(0.5), "Capability::Factors"),
        (Action::Rigidity(0.5), "Capability::Rigidity"),
    ];
    for (action, need) in refused {
        assert_input_error(
            fixture.world.apply(fixture.ids[0], [Action::Push(Vec3::X, Bodies::All), action]),
            need,
        );
    }
    fixture.world.apply(fixture.ids[0], [Action::Push(Vec3::Y, Bodies::All), Mode::Limp.into()]).unwrap();
    fixture.world.step().unwrap();
    assert_near(fixture.now()[0].velocity(), Vec3::Y, 0.01);

    let mut fixture = humanoid_with(&[Capability::Commands, Capability::Breaking]);
    fixture.world.apply(fixture.ids[0], [Action::Break("head".into())]).unwrap();
    assert_eq!(fixture.world.run(0.05).unwrap().broken_joints, 1);
}

#[test]
fn a_later_spawn_may_use_what_was_required() {
    let dead_with = |capabilities: &[Capability]| {
        let mut builder = WorldBuilder::new(space());
        let like = Spawn::new(builder.add_rig(Rig::reference())?, DVec3::ZERO);
        builder.reserve(like.clone(), 1)?;
        builder.require([Capability::Commands].into_iter().chain(capabilities.iter().copied()));
        let mut world = builder.build(&PORTABLE_GPU)?;
        let id = world.spawn(with(like, |spawn| spawn.health = Some(1.0)))?;
        world.apply(id, [Action::Damage(2.0)])?;
        world.run(0.1).map(|figures| figures.dead)
    };
    assert_eq!(dead_with(&[Capability::Damage]).unwrap(), 1);
    assert_input_error(dead_with(&[]), "not built for `health`");
}
