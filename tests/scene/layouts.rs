use throng::glam::DVec3;

use crate::kit::assert_near;
use crate::scene::harness::*;

/// Each member's place, over that of one who stands at the origin.
fn places(keys: &str) -> Vec<DVec3> {
    let alone = pelvises("count = 1")[0].position;
    pelvises(keys).iter().map(|pelvis| pelvis.position - alone).collect()
}

#[track_caller]
fn assert_places(keys: &str, wanted: &[[f64; 3]]) {
    let found = places(keys);
    assert_eq!(found.len(), wanted.len());
    found.into_iter().zip(wanted).for_each(|(found, &wanted)| assert_near(found, wanted, 1e-3));
}

#[test]
fn a_grid_fills_rows_about_its_position() {
    assert_places(
        "layout = 'grid'\ncount = 4\nspacing = 2\nposition = [10, 1, 20]",
        &[[9.0, 1.0, 19.0], [11.0, 1.0, 19.0], [9.0, 1.0, 21.0], [11.0, 1.0, 21.0]],
    );
}

#[test]
fn a_grid_with_an_empty_row_is_still_centred() {
    assert_places(
        "count = 5\nspacing = [2, 3]",
        &[[-2.0, 0.0, -1.5], [0.0, 0.0, -1.5], [2.0, 0.0, -1.5], [-2.0, 0.0, 1.5], [0.0, 0.0, 1.5]],
    );
}

#[test]
fn a_random_layout_keeps_to_its_area_and_spacing() {
    let found = places("layout = 'random'\ncount = 40\narea = [30, 10]\nspacing = 1.5");
    assert_fills(found.iter().map(|place| place.x), -15.0, 15.0);
    assert_fills(found.iter().map(|place| place.z), -5.0, 5.0);
    for (index, place) in found.iter().enumerate() {
        assert!(found[..index].iter().all(|other| other.distance(*place) > 1.499));
    }
}

#[test]
fn columns_are_filled_one_at_a_time() {
    assert_places(
        "layout = 'column'\ncount = 5\nlayers = 3\nlayer_height = 2\nspacing = 4\ntilt = 0",
        &[[-2.0, 0.0, 0.0], [-2.0, 2.0, 0.0], [-2.0, 4.0, 0.0], [2.0, 0.0, 0.0], [2.0, 2.0, 0.0]],
    );
}

#[test]
fn a_column_is_sixteen_lying_on_their_backs_unless_told() {
    let found = pelvises("layout = 'column'\ncount = 17");
    assert_near(found[0].rotation * throng::glam::Vec3::Z, DVec3::Y, 1e-3);
    assert!(found[..16].is_sorted_by(|below, above| below.position.y + 0.2 < above.position.y));
    assert!(found[0].position.y < 0.3 && (found[16].position.y - found[0].position.y).abs() < 1e-3);
}

#[test]
fn places_add_to_their_crowd() {
    let keys = "position = [1, 0, 0]\nheading = 10\nscale = 0.5\nvelocity = [1, 0, 0]
        places = [{}, { position = [3, 0, 4], heading = 30, scale = 4, velocity = [0, 2, 0] }]";
    let found = start(&reference(keys));
    let [first, second] = [found[0].bodies[0], found[1].bodies[0]];
    assert_eq!(found.len(), 2);
    assert_near([first.position.x, first.position.z, heading(&first)], [1.0, 0.0, 10.0], 1e-3);
    assert_near([second.position.x, second.position.z, heading(&second)], [4.0, 4.0, 40.0], 1e-3);
    assert_near(second.velocity, [1.0, 2.0, 0.0], 1e-3);
    assert!((size(&found[1]) / size(&found[0]) - 4.0).abs() < 1e-3);
    assert_eq!(pelvises(&format!("{keys}\ncount = 1")).len(), 1);
}

#[test]
fn the_default_spacing_starts_nobody_inside_anybody() {
    for layout in ["grid", "random", "column"] {
        for vary in ["", "vary = { heading = 180, scale = 0.3, position = 0.2 }", "heading = 90\nscale = 2"] {
            let crowd = reference(&format!("layout = '{layout}'\ncount = 36\n{vary}"));
            let overlap = report(&format!("seconds = 0\n{crowd}")).figures.overlap_mm.worst;
            assert!(overlap < 0.1, "{layout}, {vary}: {overlap} mm");
        }
    }
}
