//! Detail too fine for the cage: the face, a few muscles and flat soles.

use glam::Vec3;

use super::cage::Vertex;

/// A push on the left side, mirrored on the right: its middle, its reach along each axis, and how far it
/// moves the surface there, all in millimetres.
struct Bump([i16; 3], [i16; 3], [i16; 3]);

const BUMPS: [Bump; 12] = [
    // Nose: its tip and its bridge.
    Bump([0, 1652, 97], [24, 20, 40], [0, -2, 17]),
    Bump([0, 1676, 97], [18, 36, 40], [0, 0, 11]),
    // Brow, eye socket, lips and chin.
    Bump([28, 1708, 92], [48, 18, 40], [0, 0, 4]),
    Bump([32, 1686, 88], [36, 25, 40], [0, 0, -9]),
    Bump([0, 1617, 99], [34, 15, 30], [0, 0, 4]),
    Bump([0, 1578, 94], [34, 22, 30], [0, -1, 3]),
    // Chest muscle, breastbone, shoulder blade and the furrow of the spine.
    Bump([78, 1352, 115], [90, 75, 70], [0, -6, 13]),
    Bump([0, 1360, 120], [40, 130, 60], [0, 0, -6]),
    Bump([85, 1390, -110], [75, 110, 60], [0, 0, -8]),
    Bump([0, 1230, -90], [45, 280, 70], [0, 0, 9]),
    // Buttock and the cleft.
    Bump([72, 915, -110], [95, 140, 70], [0, -3, -11]),
    Bump([0, 900, -105], [40, 100, 70], [0, 0, 8]),
];

pub(super) fn displace(vertices: &mut [Vertex]) {
    let vector = |millimetres: [i16; 3]| Vec3::from(millimetres.map(f32::from)) / 1000.0;
    let bumps =
        BUMPS.map(|Bump(middle, reach, shift)| (vector(middle), vector(reach).recip(), vector(shift)));
    for vertex in vertices {
        let mirror = Vec3::ONE.with_x(vertex.position.x.signum());
        let left = vertex.position * mirror;
        let moved = bumps.iter().fold(left, |moved, &(middle, per_metre, shift)| {
            moved + shift * (1.0 - ((left - middle) * per_metre).length_squared()).max(0.0).powi(2)
        });
        // The cage reaches a little below the ground, so that cutting it off leaves a flat sole.
        vertex.position = moved.with_y(moved.y.max(0.0)) * mirror;
    }
}
