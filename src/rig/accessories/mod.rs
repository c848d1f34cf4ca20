//! Bodies for what a character carries or wears beyond its colliders: weapons, shields, capes, hair and skirts.

mod pieces;

use glam::{Affine3A, Vec3};

use self::pieces::{Piece, Skin};
use super::{AngularDrive, Body, Collider, Drive, Joint, MAX_PARTS, Motion, OnActivation, Rig, SpringKind};
use crate::character::anatomy::moments::Moments;
use crate::character::{Bone, Character, Transform, checked_rest, markers, unique_names};
use crate::error::Result;
use crate::geometry::{CollisionFilter, Hull, Pose, Shape};

/// Each costs a lane in every ragdoll.
const MAX_ACCESSORIES: usize = 12;
/// A rod is this many times as long as it is wide, and under the second as wide as it is thick.
const ROD: [f32; 2] = [3.0, 1.5];
/// As a fraction of the rig's size.
const THINNEST: f32 = 0.008;
/// Of a held thing's inertia over its holder's. With more, the holder would give way between it and the arm.
const INERTIA_RATIO: f32 = 6.0;
/// The most of the rig's mass that a held thing has, and the mass of cloth over that of the body that it hangs from.
const HELD_SHARE: f32 = 0.03;
const CLOTH_SHARE: f32 = 0.08;
/// Per second. A shield would roll away on its rim.
const ROLLING_DAMPING: f32 = 10.0;
/// Over its holder's. A blade's tip or a hem magnifies the least tremor, and the holder's own stillness is what counts.
const ATTACHED_SLEEP_THRESHOLD: f32 = 6.0;
/// Keeps cloth near its own shape, so that it does not fall through its wearer.
const CLOTH_SPRING: Drive = Drive::new(700.0, 1.0);
const CLOTH_RANGE: f32 = 1.5;

/// What becomes of the things that a character carries and wears.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Accessories {
    /// They collide, and stay in its hands.
    #[default]
    Hold,
    /// They collide, and it lets go of them as it dies.
    Drop,
    /// They get no bodies, and pass through everything.
    Ignore,
}

impl Rig {
    /// Adds a body for each thing that a character holds, and for each cape, lock of hair or skirt that reaches well beyond
    /// the colliders. They never collide with their own ragdoll, and cloth meets only the ground and the level.
    ///
    /// A piece that shares its bone with other skin gets a new bone, so the character may change too.
    pub fn add_accessories(&mut self, character: &mut Character, accessories: Accessories) -> Result<()> {
        let rest = checked_rest(character)?;
        let Some(skin) =
            Skin::overhanging(self, character, &rest).filter(|_| accessories != Accessories::Ignore)
        else {
            return Ok(());
        };
        let room = MAX_ACCESSORIES.min(MAX_PARTS.saturating_sub(self.bodies.len().max(self.joints.len())));
        let size = self.size();
        for piece in skin.pieces(self, character, &rest)?.into_iter().take(room) {
            let bone = if piece.has_own_bone { piece.bone } else { add_bone(character, &piece) };
            let pose = Pose::from_affine(character.skeleton.rest_in_model_space()[bone]);
            let collider = collider_around(&piece.points, THINNEST * size);
            let collider = Collider { pose: pose.inverse() * collider.pose, ..collider };
            let body = Body::new(&character.skeleton.bones[bone].name, pose, collider, 1.0);
            self.attach(Body { linear_damping: 0.0, angular_damping: 0.0, ..body }, &piece, accessories);
        }
        self.takes_accessories = false;
        self.validate()
    }

    /// The rig without the bodies after its first `own`, which are accessories.
    #[cfg(feature = "cli")]
    pub(crate) fn without_accessories(&self, own: usize) -> Self {
        let is_kept = |joint: &Joint| joint.parent.max(joint.child) < own;
        let mut bare = self.clone();
        bare.bodies.truncate(own);
        bare.joints.retain(is_kept);
        bare.exclusions.retain(|&[a, b]| a.max(b) < own);
        for preset in &mut bare.presets {
            preset.bodies.retain(|member| member.0 < own);
            preset.joints.retain(|member| is_kept(&member.1));
            preset.joints.iter_mut().for_each(|member| {
                member.0 = self.joints[..member.0].iter().filter(|it| is_kept(it)).count()
            });
        }
        bare
    }

    fn attach(&mut self, mut body: Body, piece: &Piece, accessories: Accessories) {
        let (holder, index) = (&self.bodies[piece.holder], self.bodies.len());
        let along = body.mass_frame().position.normalize_or(Vec3::Y);
        let frame = Pose::from_axes(Vec3::ZERO, along, along.any_orthonormal_vector());
        let mut joint = Joint::ball(piece.holder, index, holder.rest.inverse() * body.rest * frame, frame);
        (body.sleep_threshold, body.rolling_damping) = (holder.sleep_threshold, ROLLING_DAMPING);
        body.inertia_floor = holder.inertia_floor;
        if piece.kind == pieces::Kind::Cloth {
            (body.mass, body.colliders[0].filter) = (CLOTH_SHARE * holder.mass, CollisionFilter::DEBRIS);
            // With a grip on the ground, it would prop its wearer up like a board.
            body.colliders[0].material.friction = Some(0.0);
            joint = joint.with_swing(CLOTH_RANGE, CLOTH_RANGE).with_twist(-CLOTH_RANGE, CLOTH_RANGE);
            (joint.settings.springs, joint.settings.angular_drive) =
                (SpringKind::Acceleration, AngularDrive::Slerp(CLOTH_SPRING));
        } else {
            body.mass = holder.mass.min(HELD_SHARE * self.mass());
            let ratio = body.inertia().max_element() / holder.inertia().max_element();
            self.bodies[piece.holder].inertia_scale *= (ratio / INERTIA_RATIO).clamp(1.0, 1e3);
            (joint.settings.swing, joint.settings.twist) = ([Motion::Locked; 2], Motion::Locked);
            joint.breaks_at_death = accessories == Accessories::Drop && piece.kind == pieces::Kind::Held;
            if piece.kind == pieces::Kind::Loose {
                joint.on_activation = OnActivation::Broken;
            }
        }
        if !joint.breaks_at_death && piece.kind != pieces::Kind::Loose {
            body.sleep_threshold *= ATTACHED_SLEEP_THRESHOLD;
        }
        self.exclusions.extend((0..index).map(|other| [other, index]));
        self.bodies.push(body);
        self.joints.push(joint);
    }
}

/// A child of the piece's bone, at its pivot, which takes its vertices over.
fn add_bone(character: &mut Character, piece: &Piece) -> usize {
    let bones = &character.skeleton.bones;
    let wanted = format!("{} {}", bones[piece.bone].name, character.meshes[piece.vertices[0].0].name);
    let taken = bones.iter().map(|bone| (Some(bone.name.as_str()), String::new()));
    let name = unique_names(taken.chain([(None, wanted)])).pop().unwrap_or_default();
    let parent: Affine3A = character.skeleton.rest_in_model_space()[piece.bone];
    let local =
        Transform { translation: parent.inverse().transform_point3(piece.pivot), ..Transform::IDENTITY };
    character.skeleton.bones.push(Bone::new(name, Some(piece.bone), local));
    let rest = character.skeleton.rest_in_model_space();
    for of_mesh in piece.vertices.chunk_by(|a, b| a.0 == b.0) {
        let vertices: Vec<usize> = of_mesh.iter().map(|vertex| vertex.1).collect();
        character.meshes[of_mesh[0].0].rebind(&vertices, rest.len() - 1, &rest);
    }
    rest.len() - 1
}

/// A capsule for a rod, and otherwise a hull, or a box if it is flat; in model space.
fn collider_around(points: &[Vec3], thinnest: f32) -> Collider {
    let long = Moments::of(points.iter().map(|&point| (point, 1.0))).long_axis();
    let wide = Moments::of(points.iter().map(|point| (point.reject_from_normalized(long), 1.0))).long_axis();
    let axes = Pose::from_axes(Vec3::ZERO, long, wide);
    let [low, high] = markers::bounds(points.iter().map(|&point| axes.inverse().transform_point(point)));
    let (half, pose) = ((0.5 * (high - low)).max(Vec3::splat(thinnest)), axes * Pose::at(low.midpoint(high)));
    if half.x < ROD[0] * half.y || half.y > ROD[1] * half.z {
        let local: Vec<Vec3> = points.iter().map(|&point| pose.inverse().transform_point(point)).collect();
        let hull =
            Hull::approximating(&local, thinnest).ok().filter(|hull| hull.inner_radius() >= 0.5 * thinnest);
        return Collider::new(hull.map_or(Shape::Box { half_extents: half }, Shape::Hull), pose);
    }
    let radius = half.y.midpoint(half.z);
    Collider::new(Shape::Capsule { half_length: half.x - radius, radius }, pose)
}
