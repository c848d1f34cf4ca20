//! The mannequin's surface, lofted through cross-sections. Trunk and limbs are one skin; the head and the
//! fingers are closed surfaces of their own, sunk into it. Lengths in the tables are in millimetres.

use std::f32::consts::TAU;

use glam::{Affine3A, Quat, Vec3, vec3};

use super::bones::*;
use super::cage::{Cage, Vertex};
use super::clothing::{assign_materials, smooth_normals};
use super::displacement::displace;
use crate::character::{Influence, Mesh, Skeleton};

const INFLUENCES: usize = 4;

/// A cross-section: its middle; its half-width and its reach to the front and to the back; its tilt in
/// degrees; and two bones, with the second one's fraction of the weight in percent.
struct Section([i16; 3], [i16; 3], i16, (usize, usize, u8));

/// From the neck down, in model space.
const TRUNK: [Section; 14] = [
    Section([0, 1670, -8], [46, 46, 46], 0, (NECK, HEAD, 100)),
    Section([0, 1618, -10], [55, 52, 58], 12, (NECK, HEAD, 55)),
    Section([0, 1565, -18], [57, 56, 57], 16, (CHEST, NECK, 90)),
    Section([0, 1522, -20], [88, 58, 68], 18, (CHEST, NECK, 35)),
    Section([0, 1488, -16], [170, 74, 90], 8, (CHEST, CHEST, 0)),
    Section([0, 1420, -8], [178, 116, 108], 0, (CHEST, CHEST, 0)),
    Section([0, 1340, -4], [164, 128, 108], 0, (CHEST, CHEST, 0)),
    Section([0, 1285, 0], [159, 118, 105], 0, (SPINE, CHEST, 70)),
    Section([0, 1230, 0], [150, 111, 94], 0, (SPINE, CHEST, 30)),
    Section([0, 1170, 2], [137, 102, 82], 0, (SPINE, SPINE, 0)),
    Section([0, 1110, 2], [133, 97, 78], 0, (HIPS, SPINE, 60)),
    Section([0, 1050, 0], [147, 97, 88], 0, (HIPS, SPINE, 15)),
    Section([0, 985, -4], [159, 96, 110], 0, (HIPS, HIPS, 0)),
    Section([0, 920, -6], [168, 88, 114], 0, (HIPS, HIPS, 0)),
];
const TRUNK_CORNERS: usize = 12;
/// The row of `TRUNK` at the middle of the hole for an arm, and the corner there on the left.
const SOCKET: (usize, usize) = (5, 3);
const CROTCH: Vec3 = vec3(0.0, 0.85, -0.005);

/// In the upper arm's frame, down to the knuckles. The palm faces -X.
const ARM: [Section; 14] = [
    Section([7, -40, 0], [61, 63, 63], 18, (SHOULDER, UPPER_ARM, 80)),
    Section([5, -94, 0], [54, 58, 58], 5, (UPPER_ARM, UPPER_ARM, 0)),
    Section([0, -142, 0], [46, 52, 54], 0, (UPPER_ARM, UPPER_ARM, 0)),
    Section([0, -200, 0], [45, 56, 50], 0, (UPPER_ARM, UPPER_ARM, 0)),
    Section([0, -260, 0], [37, 39, 39], 0, (UPPER_ARM, FOREARM, 8)),
    Section([0, -295, 0], [37, 33, 41], 0, (UPPER_ARM, FOREARM, 50)),
    Section([0, -330, 0], [42, 42, 40], 0, (UPPER_ARM, FOREARM, 92)),
    Section([0, -380, 0], [41, 46, 42], 0, (FOREARM, FOREARM, 0)),
    Section([0, -465, 0], [27, 33, 32], 0, (FOREARM, FOREARM, 0)),
    Section([0, -530, 0], [20, 27, 27], 0, (FOREARM, HAND, 15)),
    Section([0, -560, 0], [19, 29, 29], 0, (FOREARM, HAND, 80)),
    Section([-2, -592, 0], [21, 44, 42], 0, (HAND, HAND, 0)),
    Section([0, -630, 0], [16, 46, 45], 0, (HAND, HAND, 0)),
    Section([-2, -655, 0], [12, 42, 41], 0, (HAND, HAND, 0)),
];

/// Each finger's root in the hand's frame, its length, its radius, and in degrees how far it points forward
/// and how far each of its joints curls.
const FINGERS: [([i16; 3], i16, i16, i16, i16); 5] = [
    ([-6, -22, 14], 98, 13, 34, 9),
    ([0, -78, 29], 100, 10, 3, 15),
    ([1, -80, 10], 107, 10, 0, 18),
    ([0, -79, -10], 101, 10, -2, 20),
    ([-1, -76, -28], 86, 9, -5, 22),
];

/// From the groin to the toes, with X measured from the leg's axis. Past the ankle, "front" is up.
const LEG: [Section; 17] = [
    Section([2, 825, 0], [84, 90, 98], 0, (HIPS, THIGH, 88)),
    Section([2, 750, 4], [81, 90, 84], 0, (THIGH, THIGH, 0)),
    Section([0, 650, 4], [69, 78, 69], 0, (THIGH, THIGH, 0)),
    Section([-2, 565, 2], [55, 60, 54], 0, (THIGH, SHIN, 5)),
    Section([-1, 512, 2], [52, 60, 47], 0, (THIGH, SHIN, 50)),
    Section([0, 460, -2], [48, 47, 54], 0, (THIGH, SHIN, 95)),
    Section([2, 385, -8], [59, 50, 74], 0, (SHIN, SHIN, 0)),
    Section([1, 305, -6], [51, 45, 62], 0, (SHIN, SHIN, 0)),
    Section([0, 210, -4], [35, 37, 40], 0, (SHIN, SHIN, 0)),
    Section([0, 130, -4], [28, 34, 33], 0, (SHIN, FOOT, 5)),
    Section([0, 84, -2], [36, 42, 44], -12, (SHIN, FOOT, 60)),
    Section([0, 58, 0], [35, 62, 74], -26, (FOOT, FOOT, 0)),
    Section([0, 36, 14], [38, 62, 72], -40, (FOOT, FOOT, 0)),
    Section([1, 26, 70], [44, 41, 42], -72, (FOOT, FOOT, 0)),
    Section([1, 18, 128], [50, 25, 24], -90, (FOOT, TOE, 70)),
    Section([-1, 14, 172], [48, 19, 19], -90, (TOE, TOE, 0)),
    Section([-7, 13, 208], [31, 13, 14], -90, (TOE, TOE, 0)),
];
const LIMB_CORNERS: usize = 8;

/// From the crown to the chin, in model space.
const SKULL: [Section; 12] = [
    Section([0, 1801, -4], [15, 19, 19], 0, (HEAD, HEAD, 0)),
    Section([0, 1790, -3], [49, 60, 62], 0, (HEAD, HEAD, 0)),
    Section([0, 1760, 0], [72, 86, 89], 0, (HEAD, HEAD, 0)),
    Section([0, 1726, 0], [77, 95, 99], 0, (HEAD, HEAD, 0)),
    Section([0, 1703, 0], [77, 98, 98], 0, (HEAD, HEAD, 0)),
    Section([0, 1684, 0], [75, 95, 93], 0, (HEAD, HEAD, 0)),
    Section([0, 1665, 2], [73, 95, 86], 2, (HEAD, HEAD, 0)),
    Section([0, 1647, 5], [69, 94, 76], 5, (HEAD, HEAD, 0)),
    Section([0, 1629, 12], [64, 88, 66], 8, (HEAD, HEAD, 0)),
    Section([0, 1610, 22], [61, 75, 58], 12, (HEAD, HEAD, 0)),
    Section([0, 1590, 36], [52, 61, 54], 15, (HEAD, HEAD, 0)),
    Section([0, 1574, 52], [32, 39, 40], 12, (HEAD, HEAD, 0)),
];
const SKULL_CORNERS: usize = 18;

fn metres(millimetres: [i16; 3]) -> Vec3 {
    Vec3::from(millimetres.map(f32::from)) / 1000.0
}

fn radians(degrees: i16) -> f32 {
    f32::from(degrees).to_radians()
}

/// How sections become rings of vertices.
struct Loft {
    frame: Affine3A,
    tilt_axis: Vec3,
    corners: usize,
    /// 2 gives ellipses; more, rounded boxes.
    squareness: f32,
    /// From 0 to 1: how much the corners gather toward the front, where a face needs them.
    gather: f32,
    side: Side,
}

impl Loft {
    const LIMB: Self = Self {
        frame: Affine3A::IDENTITY,
        tilt_axis: Vec3::X,
        corners: LIMB_CORNERS,
        squareness: 2.0,
        gather: 0.0,
        side: Side::Left,
    };

    /// Corner 0 is at the front, and the rest follow by way of +X.
    fn ring(
        &self,
        cage: &mut Cage,
        &Section(middle, reach, tilt, (first, second, share)): &Section,
    ) -> Vec<usize> {
        let step = TAU / self.corners as f32;
        // Subdivision pulls a ring inward by this much.
        let reach = metres(reach) * 4.0 / (3.0 + step.cos());
        let tilt = Quat::from_axis_angle(self.tilt_axis, radians(tilt));
        let mut vertex = Vertex::default();
        vertex.blend_weight(self.side.bone(first), 1.0);
        vertex.blend_weight(self.side.bone(second), f32::from(share) / 100.0);
        let corner = |corner: usize| {
            let angle = step * corner as f32;
            let (across, ahead) = (angle - self.gather * angle.sin()).sin_cos();
            let bulge = (across.abs().powf(self.squareness) + ahead.abs().powf(self.squareness))
                .powf(-1.0 / self.squareness);
            let flat = vec3(across * reach.x, 0.0, ahead * if ahead > 0.0 { reach.y } else { reach.z });
            let position = self.frame.transform_point3(metres(middle) + tilt * flat * bulge);
            cage.push(Vertex { position: self.side.point(position), weights: vertex.weights })
        };
        (0..self.corners).map(corner).collect()
    }

    fn rings(&self, cage: &mut Cage, sections: &[Section]) -> Vec<Vec<usize>> {
        sections.iter().map(|section| self.ring(cage, section)).collect()
    }

    /// A tube that starts at a ring that is there already, and is closed at its far end.
    fn extend(&self, cage: &mut Cage, start: Vec<usize>, sections: &[Section]) {
        let rings = [vec![start], self.rings(cage, sections)].concat();
        cage.join(&rings, self.side);
        cage.cap_end(&rings[sections.len()], self.side);
    }
}

pub(super) fn mesh(skeleton: &Skeleton) -> Mesh {
    let rest = skeleton.rest_in_model_space();
    let mut cage = Cage::default();
    let trunk = Loft { corners: TRUNK_CORNERS, squareness: 2.3, ..Loft::LIMB }.rings(&mut cage, &TRUNK);
    cage.join(&trunk, Side::Left);
    cage.cap_start(&trunk[0], Side::Left);
    let mut crotch = Vertex { position: CROTCH, ..Vertex::default() };
    crotch.blend_weight(HIPS, 1.0);
    let crotch = cage.push(crotch);
    for side in Side::BOTH {
        let trunk_at = |row: usize, corner: usize| {
            trunk[row][if side == Side::Left { corner } else { (TRUNK_CORNERS - corner) % TRUNK_CORNERS }]
        };
        add_arm(&mut cage, trunk_at, rest[UPPER_ARM], side);
        add_leg(&mut cage, trunk_at, crotch, side);
        add_fingers(&mut cage, rest[HAND], side);
    }
    let head = Loft { corners: SKULL_CORNERS, squareness: 2.15, gather: 0.45, ..Loft::LIMB };
    let crown = head.ring(&mut cage, &SKULL[0]);
    cage.cap_start(&crown, Side::Left);
    head.extend(&mut cage, crown, &SKULL[1..]);

    let mut surface = cage.subdivided();
    displace(&mut surface.vertices);
    let surfaces = assign_materials(&mut surface, &rest);
    Mesh {
        name: "mannequin".into(),
        positions: surface.vertices.iter().map(|vertex| vertex.position).collect(),
        triangles: surface.quads.iter().flat_map(|quad| triangles(*quad)).collect(),
        bindings: rest.iter().map(Affine3A::inverse).enumerate().collect(),
        influences: surface.vertices.iter().flat_map(strongest_influences).collect(),
        normals: smooth_normals(&surface),
        surfaces,
        ..Mesh::default()
    }
}

fn add_arm(cage: &mut Cage, trunk_at: impl Fn(usize, usize) -> usize, frame: Affine3A, side: Side) {
    let (row, corner) = SOCKET;
    let hole = trunk_at(row, corner);
    cage.quads.retain(|quad| !quad.contains(&hole));
    // Round the hole from its front, over the top: each step's row and corner, and the arm's fraction there.
    let rim = [
        (0, -1, 0.25),
        (-1, -1, 0.1),
        (-1, 0, 0.3),
        (-1, 1, 0.1),
        (0, 1, 0.25),
        (1, 1, 0.12),
        (1, 0, 0.3),
        (1, -1, 0.12),
    ];
    let rim = rim.map(|(down, back, share)| {
        let vertex = trunk_at(row.wrapping_add_signed(down), corner.wrapping_add_signed(back));
        cage.vertices[vertex].blend_weight(side.bone(SHOULDER), if down > 0 { 0.2 } else { 0.8 });
        cage.vertices[vertex].blend_weight(side.bone(UPPER_ARM), share);
        vertex
    });
    Loft { frame, tilt_axis: Vec3::Z, side, ..Loft::LIMB }.extend(cage, rim.to_vec(), &ARM);
}

fn add_leg(cage: &mut Cage, trunk_at: impl Fn(usize, usize) -> usize, crotch: usize, side: Side) {
    let bottom = |corner: usize| trunk_at(TRUNK.len() - 1, corner);
    for (corner, share) in [(1, 0.35), (2, 0.5), (3, 0.5), (4, 0.35), (5, 0.2)] {
        cage.vertices[bottom(corner)].blend_weight(side.bone(THIGH), share);
    }
    let rim = vec![bottom(1), bottom(2), bottom(3), bottom(4), bottom(5), bottom(6), crotch, bottom(0)];
    let frame = Affine3A::from_translation(Vec3::X * offset(THIGH).x);
    Loft { frame, side, ..Loft::LIMB }.extend(cage, rim, &LEG);
}

fn add_fingers(cage: &mut Cage, hand: Affine3A, side: Side) {
    // Each ring's fraction of the finger's radius, and of its length to the next ring.
    const JOINTS: [(f32, f32); 5] = [(1.15, 0.25), (1.05, 0.3), (1.0, 0.25), (0.9, 0.2), (0.8, 0.0)];
    for (root, length, radius, splay, curl) in FINGERS {
        let mut frame =
            hand * Affine3A::from_rotation_translation(Quat::from_rotation_x(-radians(splay)), metres(root));
        let rings = JOINTS.map(|(girth, bone)| {
            let section =
                Section([0; 3], [(f32::from(radius) * girth).round() as i16; 3], 0, (HAND, HAND, 0));
            let ring = Loft { frame, corners: 4, side, ..Loft::LIMB }.ring(cage, &section);
            let along = metres([0, -length, 0]) * bone;
            frame *= Affine3A::from_rotation_translation(Quat::from_rotation_z(-radians(curl)), along);
            ring
        });
        cage.cap_start(&rings[0], side);
        cage.join(&rings, side);
        cage.cap_end(&rings[JOINTS.len() - 1], side);
    }
}

/// The diagonal through the first corner is the same on both sides of the body.
fn triangles(quad: [usize; 4]) -> [[u32; 3]; 2] {
    let [a, b, c, d] = quad.map(|corner| corner as u32);
    [[a, b, c], [a, c, d]]
}

fn strongest_influences(vertex: &Vertex) -> [Influence; INFLUENCES] {
    let mut strongest = [Influence::default(); INFLUENCES];
    for (bone, &weight) in vertex.weights.iter().enumerate().filter(|&(_, &weight)| weight > 0.0) {
        if let Some(rank) = strongest.iter().position(|other| weight > other.weight) {
            strongest[rank..].rotate_right(1);
            strongest[rank] = Influence { binding: bone as u32, weight };
        }
    }
    let total: f32 = strongest.iter().map(|part| part.weight).sum();
    strongest.map(|part| Influence { weight: part.weight / total, ..part })
}
