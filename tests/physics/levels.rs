//! Ragdolls and props on static geometry.

use throng::geometry::{CollisionFilter, Material, Shape};
use throng::glam::{DVec3, Quat, Vec3, dvec3, vec3};
use throng::level::{Heightfield, Hills, Level, LevelPiece};
use throng::rig::Rig;
use throng::{Figures, Method, Mode, Spawn, WorldBuilder};

use super::harness::*;
use super::props::*;
use crate::kit::{assert_close, corpus};

fn hills(size: Vec3) -> LevelPiece {
    LevelPiece::heightfield(
        &Heightfield::hills(&with(Hills::default(), |hills| hills.cells = [64; 2])).unwrap(),
        size,
    )
    .unwrap()
}

/// How far the first ragdoll slides from 5 m/s, and the most that it rises on the way.
fn slide(builder: WorldBuilder, rig: &Rig, place: impl Fn(&mut Spawn)) -> (f64, f64) {
    let mut fixture = Fixture::within(builder, std::slice::from_ref(rig), 1, |_, spawn| {
        place(spawn);
        spawn.position += dvec3(-1.5, 0.0, -0.3);
    });
    let start = fixture.after(0.7)[0].centre();
    for body in &rig.bodies {
        fixture.edit(0, &body.bone, |state| state.velocity = Quat::from_rotation_y(-0.2) * Vec3::X * 5.0);
    }
    let path: Vec<DVec3> = fixture.film(1.2).iter().map(|ragdolls| ragdolls[0].centre() - start).collect();
    (path[path.len() - 1].length(), path.iter().map(|place| place.y).fold(0.0, f64::max))
}

#[test]
fn sliding_over_small_triangles_is_as_on_the_plane() {
    let at = |height: f64| move |spawn: &mut Spawn| spawn.position.y = height;
    type Place<'a> = &'a dyn Fn(&mut Spawn);
    // The ragdoll rolls as it slides, and rises by 7 to 10 cm on either floor. So even with no hop at all, it rises
    // further on the mesh in about half of the seeds.
    let cases: [(Rig, Place<'_>, usize, f64); 4] = [
        (Rig::reference(), &lie_down, 20, QUARTER),
        (prop(sphere(0.05)), &at(0.05), 4, MOST),
        (prop(cuboid(0.2, 0.05, 0.15)), &at(0.05), 4, MOST),
        (prop(prism(6, 0.3, 0.1)), &at(0.1), 4, MOST),
    ];
    for welded in [true, false] {
        let mesh = Level::new(vec![sheet(8.0, 80, welded)]).unwrap();
        for (rig, place, count, share) in &cases {
            let case = format!("{}, welded {welded}", rig.bodies[0].colliders[0].shape.name());
            let rises = |seed: usize| {
                let start = |spawn: &mut Spawn| {
                    place(spawn);
                    perturb(seed, spawn);
                };
                let builder = with(WorldBuilder::new(sky()), |builder| builder.add_level(mesh.clone()));
                let (on_mesh, hop) = slide(builder, rig, start);
                let (on_plane, rise) = slide(WorldBuilder::new(earth()), rig, start);
                assert!(
                    (on_mesh / on_plane - 1.0).abs() < 0.1,
                    "{case}, seed {seed}: {on_mesh} m, and {on_plane} on the plane"
                );
                (hop, rise)
            };
            let what = format!("{case}: the rise on the mesh and on the plane");
            assert_share(&what, *share, seeds(*count).map(rises), |&(hop, rise)| hop < rise + 0.002);
        }
    }
}

#[test]
fn a_box_slides_over_the_seams_between_blocks() {
    let block = |index: i32| {
        with(LevelPiece::cuboid(vec3(0.5, 1.0, 4.0)).unwrap(), |piece| {
            piece.position = dvec3(0.5 * f64::from(index), -0.5, 0.0)
        })
    };
    let (distance, hop) =
        slide(on(sky(), (-5..5).map(block).collect()), &prop(cuboid(0.2, 0.05, 0.15)), |spawn| {
            spawn.position.y = 0.05
        });
    assert_close(distance, 25.0 / (2.0 * 0.6 * G), 0.05);
    assert!(hop < 0.002, "{hop}");
}

#[test]
fn nothing_goes_through_a_slab_or_a_sheet_at_55_metres_a_second() {
    let slab = with(LevelPiece::cuboid(vec3(60.0, 0.05, 60.0)).unwrap(), |piece| piece.position.y = -0.025);
    for (floor, rig) in
        [slab, sheet(60.0, 100, true)].iter().flat_map(|floor| [(floor, Rig::reference()), (floor, motley())])
    {
        let mut fixture = Fixture::within(on(sky(), vec![floor.clone()]), &[rig], 6, |index, spawn| {
            spawn.position = dvec3(3.0 * index as f64 - 8.0, 3.0 + 0.15 * index as f64, 0.0);
            spawn.rotation = Quat::from_scaled_axis(noise3(index) * index as f32);
            spawn.velocity = vec3(0.0, -55.0, 2.0 * index as f32);
        });
        for ragdolls in fixture.film(0.8) {
            assert!(ragdolls.iter().all(|ragdoll| ragdoll.lowest_centre() > 0.0));
        }
        assert_eq!(fixture.world.figures().unwrap().tunnelled, 0);
    }
}

/// A ball that lies still 20 cm over a sheet, and a heavier one that knocks it down in the middle of a step.
fn knocked_at_a_sheet(method: Method, striker: Rig) -> (Vec<Ragdoll>, Figures) {
    let settings = with(space(), |settings| settings.solver.method = method);
    let ghost = with(striker, |rig| {
        for body in &mut rig.bodies {
            (body.mass, body.colliders[0].filter.mask) = (100.0, CollisionFilter::RAGDOLL_LAYER);
        }
    });
    let mut fixture = Fixture::within(
        on(settings, vec![sheet(4.0, 1, true)]),
        &[prop(sphere(0.03)), ghost],
        2,
        |index, spawn| {
            (spawn.position, spawn.velocity.y) =
                [(dvec3(0.3, 0.2, 0.0), 0.0), (dvec3(0.3, 0.8, 0.0), -30.0)][index];
        },
    );
    (fixture.after(1.0 / 60.0), fixture.world.figures().unwrap())
}

#[test]
fn a_body_that_is_thrown_in_mid_step_is_put_back_or_else_counted() {
    let striker = || chain(2, 0.01, 0.5);
    let (ragdolls, figures) = knocked_at_a_sheet(Method::Projected, striker());
    assert!((0.0..0.1).contains(&ragdolls[0].centre().y) && figures.tunnelled == 0);
    // A prop is solid, and the ball that is put back ends inside it.
    let (ragdolls, figures) = knocked_at_a_sheet(Method::Projected, prop(sphere(0.5)));
    assert!((0.0..0.1).contains(&ragdolls[0].centre().y) && figures.tunnelled == 1);
    // Textbook XPBD gives static geometry no last word.
    let (ragdolls, figures) = knocked_at_a_sheet(Method::Xpbd, striker());
    assert!(ragdolls[0].centre().y < 0.0 && figures.tunnelled == 1);
}

#[test]
fn a_foot_that_clips_an_edge_stays_on() {
    let kerb = with(LevelPiece::wall(vec3(4.0, 0.15, 0.5)).unwrap(), |piece| piece.position.z = 1.5);
    let mut fixture =
        Fixture::within(on(space(), vec![kerb]), &[Rig::reference()], 1, |_, spawn| spawn.velocity.z = 20.0);
    let ragdoll = &fixture.after(0.06 + 0.5)[0];
    assert!(ragdoll.velocity().z < 19.7, "it missed the edge");
    assert!(ragdoll.widest_gap() < 0.01, "{}", ragdoll.widest_gap());
    assert_eq!(fixture.world.figures().unwrap().tunnelled, 0);
}

/// How well a crowd has come to rest.
#[derive(Debug)]
struct Rest {
    median_speed_mm_s: f64,
    overlap_p99_mm: f64,
}

impl Rest {
    fn of(figures: &Figures) -> Self {
        Self { median_speed_mm_s: figures.end_speed_mm_s.median, overlap_p99_mm: figures.overlap_mm.end_p99 }
    }

    fn is_under(&self, bound: f64) -> bool {
        self.median_speed_mm_s < bound && self.overlap_p99_mm < bound
    }
}

/// Drops ragdolls on a grid over the middle of a level, checks that none gets through it, and returns how they end.
fn drop_crowd(
    level: &Level,
    rig: Rig,
    side: usize,
    spacing: f64,
    seconds: f32,
    seed: usize,
) -> (Vec<Ragdoll>, Rest) {
    let [low, high] = level.bounds();
    let builder = with(WorldBuilder::new(earth()), |builder| builder.add_level(level.clone()));
    let mut fixture = Fixture::within(builder, &[rig], side * side, |index, spawn| {
        let along = |line: usize| (line as f64 - 0.5 * (side - 1) as f64) * spacing;
        let place = low.midpoint(high) + dvec3(along(index % side), 0.0, along(index / side));
        let near = (0..25).map(|at| {
            level.height_at(place.x + 0.2 * f64::from(at % 5 - 2), place.z + 0.2 * f64::from(at / 5 - 2))
        });
        spawn.position = place.with_y(near.flatten().fold(0.0, f64::max) + 0.5);
        let seed = seed * side * side + index;
        (spawn.rotation, spawn.velocity) = (Quat::from_rotation_y(3.0 * noise(seed)), noise3(seed));
    });
    let figures = fixture.world.run(seconds).unwrap();
    assert!(figures.finite && figures.tunnelled == 0 && figures.dropped_contacts == 0, "{figures:?}");
    (fixture.now(), Rest::of(&figures))
}

fn far_hills() -> LevelPiece {
    with(hills(vec3(16.0, 1.0, 16.0)), |piece| piece.position = dvec3(1000.0, 1.0, -700.0))
}

#[test]
fn crowds_come_to_rest_on_stairs_and_on_hills() {
    let stairs = LevelPiece::stairs(vec3(5.0, 2.0, 4.0), 12).unwrap();
    for (what, piece, rig) in [
        ("capsules on stairs", stairs.clone(), Rig::reference()),
        ("every shape on stairs", stairs, motley()),
        ("capsules on hills", far_hills(), Rig::reference()),
    ] {
        let level = Level::new(vec![piece]).unwrap();
        let rest = |seed| {
            let (ragdolls, rest) = drop_crowd(&level, rig.clone(), 3, 1.2, 7.0, seed);
            let above = |ragdoll: &Ragdoll| {
                ragdoll.centre().y - level.height_at(ragdoll.centre().x, ragdoll.centre().z).unwrap_or(0.0)
            };
            let heights: Vec<f64> = ragdolls.iter().map(above).collect();
            (rest, heights)
        };
        assert_share(what, HALF, seeds(5).map(rest), |(rest, heights)| {
            rest.is_under(5.0) && heights.iter().all(|height| (0.0..0.6).contains(height))
        });
    }
}

#[test]
fn a_ragdoll_comes_to_rest_on_hills_a_kilometre_from_the_origin() {
    // A second level moves the world's origin away from the hills.
    let marker =
        with(LevelPiece::cuboid(Vec3::ONE).unwrap(), |piece| piece.position = dvec3(-1000.0, 0.0, 700.0));
    let rest = |seed| {
        let builder = with(on(sky(), vec![far_hills()]), |builder| {
            builder.add_level(Level::new(vec![marker.clone()]).unwrap())
        });
        let mut fixture = Fixture::within(builder, &[Rig::reference()], 1, |_, spawn| {
            spawn.position = far_hills().position + DVec3::Y;
            perturb(seed, spawn);
        });
        let figures = fixture.world.run(5.0).unwrap();
        assert!(figures.tunnelled == 0 && figures.end_height_m > 1.0, "{figures:?}");
        Rest::of(&figures)
    };
    assert_share("rest after 5 s", HALF, seeds(11).map(rest), |rest| rest.is_under(2.0));
}

#[test]
#[ignore = "needs the corpus"]
fn crowds_come_to_rest_on_the_corpus_levels() {
    for (file, scale, spacing) in [("recast_nav_test.glb", 1.0, 1.7), ("Quaternius_Stairs.glb", 3.0, 0.8)] {
        let mut piece = LevelPiece::load(corpus("levels").join(file)).unwrap();
        (piece.scale, piece.position.y) = (Vec3::splat(scale), f64::from(scale));
        let level = Level::new(vec![piece]).unwrap();
        for rig in [Rig::reference(), motley()] {
            let (ragdolls, rest) = drop_crowd(&level, rig, 7, spacing, 10.0, 0);
            println!("{file}: {rest:?}");
            assert!(rest.is_under(5.0), "{file}: {rest:?}");
            assert!(
                ragdolls.iter().filter(|ragdoll| ragdoll.lowest_centre() > 0.5).count() > 8,
                "{file}: few are on the level"
            );
        }
    }
}

#[test]
fn what_starts_buried_in_terrain_comes_up() {
    let land = hills(vec3(16.0, 1.0, 16.0));
    let level = Level::new(vec![land.clone()]).unwrap();
    let rigs = [Rig::reference(), prop(sphere(0.1)), prop(cuboid(0.1, 0.1, 0.1))];
    let mut fixture = Fixture::within(on(sky(), vec![land]), &rigs, 3, |index, spawn| {
        let x = 2.0 * index as f64;
        spawn.position = dvec3(x, level.height_at(x, 0.1).unwrap() - 0.6, 0.1);
    });
    for ragdoll in fixture.after(2.0) {
        for centre in (0..ragdoll.rig.bodies.len()).map(|body| ragdoll.centre_of(body)) {
            assert!(
                (0.0..2.0).contains(&(centre.y - level.height_at(centre.x, centre.z).unwrap())),
                "{centre}"
            );
        }
    }
}

#[test]
fn a_piece_has_its_own_material_and_filter_and_may_be_mirrored() {
    let block = |x: f64, change: &dyn Fn(&mut LevelPiece)| {
        with(LevelPiece::wall(vec3(1.0, 1.0, 20.0)).unwrap(), |piece| {
            piece.position.x = x;
            change(piece);
        })
    };
    let pieces = vec![
        block(0.0, &|piece| piece.material = Material::new(0.1, 0.0)),
        block(2.0, &|piece| piece.scale.x = -1.0),
        block(4.0, &|piece| piece.filter.mask = CollisionFilter::PROP_LAYER),
    ];
    let log = prop(Shape::Capsule { half_length: 0.2, radius: 0.05 });
    let mut fixture = Fixture::within(on(sky(), pieces), &[log], 3, |index, spawn| {
        (spawn.position, spawn.velocity.z) = (dvec3(2.0 * index as f64, 1.05, 0.0), 1.0);
        spawn.rotation = Quat::from_rotation_arc(Vec3::X, Vec3::Z);
    });
    let ragdolls = fixture.after(1.5);
    assert_close(ragdolls[0].centre().z, 0.5 / (0.1 * G), 0.05);
    assert_close(ragdolls[1].centre().z, 0.5 / (0.6 * G), 0.1);
    assert!(ragdolls[1].centre().y > 1.04 && ragdolls[2].centre().y < -5.0);
    assert_eq!(fixture.world.figures().unwrap().tunnelled, 0);
}

#[test]
fn overlap_counts_the_level_and_every_shape() {
    let shapes = [
        sphere(0.1),
        cuboid(0.2, 0.1, 0.3),
        Shape::Cylinder { half_length: 0.2, radius: 0.1 },
        prism(4, 0.2, 0.1),
    ];
    for shape in shapes {
        let mut on_level =
            Fixture::within(on(space(), vec![sheet(4.0, 8, true)]), &[prop(shape.clone())], 1, |_, spawn| {
                spawn.position.y = 0.08
            });
        assert_close(on_level.world.figures().unwrap().overlap_mm.worst, 20.0, 0.03);
        let rigs = [prop(shape), prop(cuboid(1.0, 0.5, 1.0))];
        let mut on_box = Fixture::within(on(space(), vec![sheet(4.0, 8, true)]), &rigs, 2, |index, spawn| {
            spawn.position.y = [5.57, 5.0][index]
        });
        assert_close(on_box.world.figures().unwrap().overlap_mm.worst, 30.0, 0.03);
    }
}

#[test]
fn a_controlled_character_is_stopped_by_a_wall() {
    let wall = with(LevelPiece::wall(vec3(4.0, 3.0, 0.2)).unwrap(), |piece| piece.position.z = 1.0);
    let mut fixture = Fixture::within(on(earth(), vec![wall]), &[Rig::reference()], 1, |_, spawn| {
        (spawn.mode, spawn.velocity.z) = (Mode::Controlled, 1.0);
    });
    let reached = fixture.after(2.0)[0].centre().z;
    assert!((0.6..0.9).contains(&reached), "{reached}");
    assert_eq!(fixture.world.figures().unwrap().tunnelled, 0);
}
