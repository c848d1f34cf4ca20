//! Orders from a host, and those that are refused.

use throng::{Action, Capability, Event, Selection};

use super::*;
use crate::scene::harness::{assert_refused, builder_of};

#[test]
fn a_host_gives_goals_and_the_routes_that_it_has_named() {
    let route = vec![DVec3::new(2.0, 0.0, 2.0), DVec3::new(2.0, 0.0, 4.0)];
    let mut builder = builder_of(&(one("idle", "") + COMMON));
    builder.require([Capability::Commands]);
    builder.add_route(&route).unwrap();
    let mut world = builder.build(&PORTABLE_GPU).unwrap();
    for (order, end) in
        [(Action::Goal(DVec3::X * 2.0), DVec3::X * 2.0), (Action::Route(route.clone()), route[1])]
    {
        world.apply(Selection::default(), [order]).unwrap();
        assert_eq!(world.run(4.5).unwrap().arrived, 1);
        assert!(world.states().unwrap()[0].owner.distance(end) < 0.3);
    }
    let mut refusal = |order: Action| world.apply(Selection::default(), [order]).unwrap_err().to_string();
    assert!(refusal(Action::Route(vec![DVec3::ZERO])).contains("`add_route`"));
    assert!(refusal(Action::Goal(DVec3::NAN)).contains("not finite"));
    assert!(refusal(Action::Goal(DVec3::X * 1e5)).contains("outside the world"));

    let mut walled = builder_of(&(one("idle", "") + &wall(20.0, [0.0, 3.0], 0.0)));
    walled.add_event(Event::at(0.0, [Action::Route(route)])).unwrap();
    assert!(walled.build(&PORTABLE_GPU).unwrap_err().to_string().contains("through a wall at [2.00"));
}

#[test]
fn a_route_may_climb_stairs_and_cross_hills_but_not_a_wall() {
    let route = "on_level = true\nroute = [[0, 0, 6], [0, 0, -1.4]]";
    for level in ["shape = 'stairs'", "shape = 'ramp'", "shape = 'hills'"] {
        assert_eq!(builder_of(&format!("{}[[level]]\n{level}", one("walk", route))).events().len(), 1);
    }
    let walled = one("walk", route) + &wall(20.0, [0.0, 3.0], 0.0);
    let shut_in = one("walk", "route = [[0, 0, 6], [0, 0, 9]]") + &wall(20.0, [0.0, 3.0], 0.0);
    assert_refused(&[
        (&walled, "line 6: `crowd[0].route`: the route goes through a wall at [0.00, 0.45, 3.15]"),
        (
            &shut_in,
            "line 5: `crowd[0].route`: the route goes through a wall at [0.00, 0.45, 2.85], between the crowd",
        ),
    ]);
    let past_its_end =
        crowd("walk", "count = 9\nspacing = 2\nroute = [[0, 0, 6]]") + &wall(1.5, [0.0, 3.0], 0.0);
    assert_eq!(builder_of(&past_its_end).events().len(), 1);
}

#[test]
fn steering_that_could_do_nothing_is_refused() {
    assert_refused(&[
        (&one("walk", "goal = [0, nan, 0]"), "line 5: `crowd[0].goal"),
        (&one("walk", "route = []"), "line 5: `crowd[0].route`: has no points"),
        (&one("walk", "goal = [0, 0, 0]\nflee = [0, 0, 0]"), "line 6: `crowd[0].flee`: give only one of"),
        (&one("walk", "exact = true\ngoal = [0, 0, 0]"), "line 6: `crowd[0].goal`: would be ignored"),
        (&one("walk", "chase = 'nobody'"), "line 5: `crowd[0].chase`: "),
        (
            &(one("walk", "chase = 1") + "[[crowd]]"),
            "line 5: `crowd[0].chase`: that crowd is never `controlled`",
        ),
        ("[[crowd]]\ngoal = [0, 0, 0]", "line 2: `crowd[0].goal`: would be ignored"),
        ("[[crowd]]\nexact = true", "line 2: `crowd[0].exact`: would be ignored"),
        ("[[event]]\ncrush = 100\nkill = true", "line 2: `event[0].crush`: would be ignored"),
        (
            &(one("walk", "") + &event("grip = 'head'")),
            "line 7: `event[0].grip`: `head` is not the end of an arm",
        ),
    ]);
}
