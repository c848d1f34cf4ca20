//! `[[prop]]`, and the colliders of props and bodies.

use throng::geometry::{CollisionFilter, Material, Shape};
use throng::glam::{Quat, Vec3};
use throng::rig::Rig;
use throng::scene::Scene;

use crate::kit::assert_near;
use crate::scene::harness::*;

const TWO_PIECES: &str = "[[prop]]\nbreakable = true\nposition = [0, 5, 0]\ngravity_factor = 0\nlinear_damping = 0\n\
    angular_damping = 0\ncollider = [{ size = 0.2, position = [-1, 0, 0], repeat = { count = 2, position = [2, 0, 0] } }]\n";

fn rig(text: &str) -> Rig {
    Scene::parse(text).unwrap().cast().unwrap().rig(0).unwrap().clone()
}

#[test]
fn colliders_have_their_shapes_and_surfaces() {
    let prop = rig(
        "[[prop]]\nfriction = 0.2\ncollider = [{ radius = 1 }, { radius = 1, length = 4 }, { size = [1, 2, 3] },\
        { shape = 'cylinder', position = [1, 2, 3], rotation = [0, 0, 90], friction = 0.9, restitution = 0.5 },\
        { points = [[0, 0, 0], [1, 0, 0], [0, 1, 0], [0, 0, 1]], collision = 'debris', layer = ['prop', 9] }]",
    );
    let [sphere, capsule, cuboid, cylinder, hull] = &prop.bodies[0].colliders[..] else { panic!("{prop:?}") };
    assert_eq!(sphere.shape, Shape::Sphere { radius: 1.0 });
    assert_eq!(capsule.shape, Shape::Capsule { half_length: 2.0, radius: 1.0 });
    assert_eq!(cuboid.shape, Shape::Box { half_extents: Vec3::new(0.5, 1.0, 1.5) });
    assert_eq!(cylinder.shape, Shape::Cylinder { half_length: 0.25, radius: 0.25 });
    assert!((hull.shape.volume() - 1.0 / 6.0).abs() < 1e-4);
    assert_near(cylinder.pose.transform_point(Vec3::X), [1.0, 3.0, 3.0], 1e-3);
    assert_eq!([sphere.material, cylinder.material], [Material::new(0.2, 0.0), Material::new(0.9, 0.5)]);
    assert_eq!(sphere.filter, CollisionFilter::preset("prop").unwrap());
    assert_eq!(
        hull.filter,
        CollisionFilter::new(CollisionFilter::PROP_LAYER | 1 << 9, CollisionFilter::LEVEL_LAYER)
    );
}

#[test]
fn pieces_are_repeated_grouped_and_weighed() {
    let ring =
        "{ size = 0.1, density = 2000, position = [1, 0, 0], repeat = { count = 4, rotation = [0, 90, 0] } }";
    let prop = rig(&format!(
        "[[prop]]\nbreakable = true\ncollider = [{ring}, {{ piece = 'top' }}, {{ piece = 'top' }}]"
    ));
    assert_eq!(prop.bodies.iter().map(|body| body.colliders.len()).collect::<Vec<usize>>(), [1, 1, 1, 1, 2]);
    assert_near(prop.bodies[1].rest.position, [0.0, 0.0, -1.0], 1e-3);
    assert!((prop.mass() - 258.0).abs() < 1e-2);
}

#[test]
fn a_body_table_replaces_colliders_and_excludes_pairs() {
    let keys = "[[crowd.body]]\nfriction = 0.1\n[[crowd.body]]\nbone = 'head'\ncollider = [{ size = 0.2 }]\n\
                hit_collider = [{ radius = 0.3 }]\ncloth_collider = [{}, {}]\nexclude = 'hand_l'\nmask = 'level'";
    let (usual, changed) = (rig(&mannequin("")), rig(&mannequin(keys)));
    let [head, hand] = ["head", "hand_l"].map(|bone| changed.body_index(bone).unwrap());
    let body = &changed.bodies[head];
    assert_eq!(body.colliders[0].shape, Shape::Box { half_extents: Vec3::splat(0.1) });
    assert_eq!(body.colliders[0].filter.mask, CollisionFilter::LEVEL_LAYER);
    assert_eq!(
        (&body.hit_colliders[0].shape, body.cloth_colliders.len()),
        (&Shape::Sphere { radius: 0.3 }, 2)
    );
    assert_eq!(changed.bodies[hand].colliders[0].material.friction, Some(0.1));
    assert_eq!(changed.exclusions[usual.exclusions.len()..], [[head, hand]]);
    assert_eq!(changed.mass(), usual.mass());
}

#[test]
fn props_start_as_their_keys_say() {
    let props = start(
        "[[prop]]\ncount = 2\nspacing = 2\nposition = [0, 3, 0]\nrotation = [90, 0, 0]\nvelocity = [1, 2, 3]\nspin = [0, 180, 0]",
    );
    assert_eq!(props.len(), 2);
    let body = props[1].bodies[0];
    assert_near(body.position, [1.0, 3.0, 0.0], 1e-3);
    assert_near(body.rotation * Vec3::Y, Vec3::Z, 1e-3);
    assert_near(body.velocity, [1.0, 2.0, 3.0], 1e-3);
    assert_near(body.spin, Vec3::Y * std::f32::consts::PI, 1e-3);
}

#[test]
fn a_path_is_followed_through_whole_turns() {
    let after = |seconds: f32, keys: &str| {
        let path = "path = [{ at = 0 }, { at = 1, position = [4, 0, 0], rotation = [0, 360, 0] }]";
        end(&format!("seconds = {seconds}\n[[prop]]\nposition = [0, 2, 0]\n{path}\n{keys}"))[0].bodies[0]
    };
    for (seconds, keys, share) in [
        (0.25, "", 0.25),
        (1.25, "", 1.0),
        (1.25, "loop = true", 0.25),
        (0.25, "path_time = 0.1\npath_speed = 2", 0.6),
    ] {
        let body = after(seconds, keys);
        assert_near(body.position, Vec3::new(4.0 * share, 2.0, 0.0), 1e-3);
        assert_near(
            body.rotation * Vec3::Z,
            Quat::from_rotation_y(share * std::f32::consts::TAU) * Vec3::Z,
            1e-3,
        );
    }
}

#[test]
fn a_breakable_holds_until_it_shatters() {
    let piece = |seconds: f32| {
        end(&format!("seconds = {seconds}\n{TWO_PIECES}[[event]]\nat = 0.2\nshatter = {{ speed = 3 }}"))[0]
            .bodies[1]
    };
    assert_near(piece(0.1).position, [1.0, 5.0, 0.0], 1e-3);
    assert_near(piece(0.3).velocity, [3.0, 0.0, 0.0], 1e-3);
}

#[test]
fn props_feel_only_the_blast_of_an_event_that_names_nobody() {
    let prop = "[[prop]]\nposition = [2, 50, 0]\ngravity_factor = 0\nlinear_damping = 0";
    let event = "[[event]]\nblast = { position = [0, 50, 0], radius = 4, speed = 6 }\npush = [0, 0, 9]";
    let speed = |keys: &str| {
        end(&format!("seconds = 0.1\n{}{prop}\n{event}\n{keys}", reference("count = 1")))[1].bodies[0]
            .velocity
    };
    assert_near(speed(""), [3.0, 0.0, 0.0], 1e-3);
    assert_near(speed("prop = 0"), [3.0, 0.0, 9.0], 1e-3);
    assert_near(speed("crowd = 0"), Vec3::ZERO, 1e-3);
}

#[test]
fn mistakes_are_refused_by_line_and_key() {
    assert_refused(&[
        (
            "[[prop]]\n[[prop.collider]]\nshape = 'box'\nradius = 1",
            "line 4: `prop[0].collider[0].radius`: would be ignored",
        ),
        (
            "[[prop]]\ncollider = [{ points = [[0, 0, 0], [1, 0, 0]] }]",
            "line 2: `prop[0].collider[0].points`: ",
        ),
        ("[[prop]]\ncollision = 'debri'", "line 2: `prop[0].collision`: "),
        ("[[prop]]\nbreakable = true", "line 2: `prop[0].breakable`: needs at least two pieces"),
        ("[[prop]]\nloop = true", "line 2: `prop[0].loop`: would be ignored"),
        ("[[prop]]\npath = [{}]\nmass = 3", "line 3: `prop[0].mass`: would be ignored"),
        ("[[prop]]\npath = [{ at = 1 },\n{ at = 1 }]", "line 3: `prop[0].path[1].at`: must be later"),
        (
            "[[prop]]\npath = [{}, { at = 1, rotation = [1e12, 0, 0] }]",
            "line 2: `prop[0].path[1]`: makes the path too long",
        ),
        ("[[prop]]\n[[event]]\nshatter = true", "line 3: `event[0].shatter`: is only for props"),
        ("[[prop]]\n[[event]]\nwake = true", "line 2: `event[0]`: is for nobody"),
        ("[[prop]]\npath = [{}]\n[[event]]\nprop = 0\nwake = true", "line 4: `event[0].prop`: has a `path`"),
        ("[[crowd]]\n[[crowd.body]]\nexclude = 'hed'", "line 3: `crowd[0].body[0].exclude`: "),
    ]);
}

#[test]
fn damping_slows_a_prop_exponentially() {
    let prop = "seconds = 1\n[[prop]]\nposition = [0, 50, 0]\ngravity_factor = 0\nvelocity = [2, 0, 0]\nspin = [0, 90, 0]";
    let body = end(&format!("{prop}\nlinear_damping = 1\nangular_damping = 2"))[0].bodies[0];
    assert!((body.velocity.x / 2.0 / (-1.0_f32).exp() - 1.0).abs() < 0.02, "{body:?}");
    assert!((body.spin.y.to_degrees() / 90.0 / (-2.0_f32).exp() - 1.0).abs() < 0.02, "{body:?}");
}
