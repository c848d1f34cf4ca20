//! The handles for the current tool and selection.

use std::f32::consts::{FRAC_PI_2, PI, TAU};

use egui::Color32;
use glam::{Quat, Vec2, Vec3};

use super::handle::{Effect, Handle, Knob, Track};
use super::limits::{PosedJoint, TWIST_SHARE};
use super::overlay::CONE_POINTS;
use super::silhouette::arc;
use super::tool::{Side, Tool};
use crate::app::editor::{Editor, palette};
use crate::app::viewport::Viewport;
use crate::geometry::{Pose, Shape};
use crate::rig::Motion;
use crate::rig::edit::{Frame, Key, Part, keys};

/// In points: the length of a gizmo's arms. Round a joint they are shorter, to stay clear of its limits' handles.
const ARM: f32 = 70.0;
const JOINT_ARM: f32 = 50.0;
/// Points that an arm's tip keeps from the handle at a shape's end.
const CLEARANCE: f32 = 22.0;
const AXIS_NAMES: [&str; 3] = ["X", "Y", "Z"];

impl Editor {
    /// The frames that the gizmo moves or rotates. It is drawn on the last.
    pub(super) fn frames(&self) -> Vec<Frame> {
        let of_joint = |&part: &Part| match (part, self.viewport.side()) {
            (Part::Joint(joint), Side::Parent) => vec![Frame::JointParent(joint)],
            (Part::Joint(joint), Side::Child) => vec![Frame::JointChild(joint)],
            (Part::Joint(joint), Side::Both) => vec![Frame::JointChild(joint), Frame::JointParent(joint)],
            (Part::Control(body), _) => vec![Frame::Control(body)],
            _ => Vec::new(),
        };
        let colliders = self.selection.colliders(&self.shown).into_iter().map(Frame::Collider);
        colliders.chain(self.selection.parts().iter().flat_map(of_joint)).collect()
    }

    pub(super) fn handles(&self, lens: &Viewport) -> Vec<Handle> {
        let tool = self.viewport.tool;
        if self.simulation.is_on() || self.viewport.shows.pairs {
            return Vec::new();
        }
        if matches!(tool, Tool::ModelHeight | Tool::ModelScale) {
            return vec![self.model_handle(lens)];
        }
        let Some(frame) = self.frames().pop() else { return Vec::new() };
        let (body, local) = frame.get(&self.shown);
        let pose = self.preview.bodies[body] * local;
        let axes =
            if self.viewport.in_world_axes && tool != Tool::Scale { Quat::IDENTITY } else { pose.rotation };
        let (gizmo_pose, point) = (Pose::new(pose.position, axes), lens.metres_per_point(pose.position));
        let own = match frame {
            Frame::Collider(at) => {
                let shape = &at.of(&self.shown).shape;
                let end = shape.support(Vec3::X).x / point;
                let arm = if (end - ARM).abs() < CLEARANCE { end + CLEARANCE } else { ARM };
                return [gizmo(lens, tool, gizmo_pose, arm * point), size_handles(lens, shape, pose)]
                    .concat();
            }
            Frame::JointParent(joint) | Frame::JointChild(joint) => Part::Joint(joint),
            Frame::Control(body) => Part::Control(body),
        };
        let mut handles =
            if tool == Tool::Scale { Vec::new() } else { gizmo(lens, tool, gizmo_pose, JOINT_ARM * point) };
        handles.extend(self.posed_joint(own).into_iter().flat_map(|joint| limit_handles(lens, &joint)));
        handles
    }

    fn model_handle(&self, lens: &Viewport) -> Handle {
        let origin = self.preview.bodies.first().map_or(Vec3::ZERO, |root| root.position);
        let (length, preview) = (2.0 * ARM * lens.metres_per_point(origin), &self.preview);
        let (name, knob, effect) = match self.viewport.tool {
            Tool::ModelHeight => {
                ("Height of the model", Knob::Arrow, Effect::ModelHeight { start: preview.height })
            }
            _ => ("Scale of the model", Knob::Square, Effect::ModelScale { start: preview.scale, length }),
        };
        let tip = origin + Vec3::Y * length;
        let (colour, path, track) = (palette::AXES[1], vec![origin, tip], Track::Line(Vec3::Y));
        Handle { name: name.into(), colour, origin, knob: (knob, tip), path, track, effect }
    }
}

fn gizmo(lens: &Viewport, tool: Tool, pose: Pose, length: f32) -> Vec<Handle> {
    let (origin, view) = (pose.position, lens.offset(pose.position).normalize_or(Vec3::Z));
    let on_axis = |index: usize| {
        let (axis, colour) = (pose.rotation * Vec3::AXES[index], palette::AXES[index]);
        let (name, tip) = (format!("{tool:?} {}", AXIS_NAMES[index]), origin + axis * length);
        let (path, track) = (vec![origin + axis * 0.15 * length, tip], Track::Line(axis));
        let arm = |knob: Knob, effect: Effect| Handle {
            name,
            colour,
            origin,
            knob: (knob, tip),
            path,
            track,
            effect,
        };
        match tool {
            Tool::Move => arm(Knob::Arrow, Effect::Move),
            Tool::Scale => arm(Knob::Square, Effect::Scale { axes: Vec3::AXES[index], length }),
            _ => {
                // The far half of a ring would only be in the way, unless the ring faces the eye.
                let near =
                    (-view).reject_from_normalized(axis).normalize_or(axis.any_orthonormal_vector()) * length;
                let half = if axis.dot(view).abs() > 0.9 { PI } else { FRAC_PI_2 };
                let (path, track) = (arc(origin, axis, near, [-half, half]), Track::Ring(axis));
                Handle {
                    knob: (Knob::None, path[path.len() / 4]),
                    path,
                    track,
                    ..arm(Knob::None, Effect::Rotate)
                }
            }
        }
    };
    let middle = |name: &str, knob: Knob, track: Track, effect: Effect| Handle {
        name: name.into(),
        colour: Color32::WHITE,
        origin,
        knob: (knob, origin),
        path: Vec::new(),
        track,
        effect,
    };
    let up_right = Track::Line((lens.axes[0] + lens.axes[1]).normalize());
    let whole = match tool {
        Tool::Move => Some(middle("Move freely", Knob::Dot, Track::Plane, Effect::Move)),
        Tool::Scale => {
            Some(middle("Scale evenly", Knob::Square, up_right, Effect::Scale { axes: Vec3::ONE, length }))
        }
        _ => None,
    };
    (0..3).map(on_axis).chain(whole).collect()
}

fn knob(name: &str, origin: Vec3, at: Vec3, track: Track, effect: Effect) -> Handle {
    let (name, colour) = (name.to_owned(), Color32::from_rgb(255, 215, 160));
    Handle { name, colour, origin, knob: (Knob::Dot, at), path: Vec::new(), track, effect }
}

/// For the radius of a round shape, and for each of its ends.
fn size_handles(lens: &Viewport, shape: &Shape, pose: Pose) -> Vec<Handle> {
    let (half_length, radius) = match *shape {
        Shape::Sphere { radius } => (None, radius),
        Shape::Capsule { half_length, radius } | Shape::Cylinder { half_length, radius } => {
            (Some(half_length), radius)
        }
        _ => return Vec::new(),
    };
    let axis = pose.rotation * Vec3::X;
    let side = axis.cross(lens.offset(pose.position)).normalize_or(lens.axes[0]);
    // On the side away from the gizmo's arms.
    let side = side * -side.dot(pose.rotation * Vec3::new(0.0, 1.0, 1.0)).signum();
    let widen = Effect::Number { key: keys::RADIUS, component: 0, start: radius };
    let mut handles =
        vec![knob("Radius handle", pose.position, pose.position + side * radius, Track::Line(side), widen)];
    for (name, end) in
        [("Top handle", 1.0), ("Bottom handle", -1.0)].into_iter().filter(|_| half_length.is_some())
    {
        let at = pose.position + axis * shape.support(Vec3::X * end).x;
        handles.push(knob(name, pose.position, at, Track::Line(axis * end), Effect::Stretch { end }));
    }
    handles
}

fn limit_handles(lens: &Viewport, joint: &PosedJoint<'_>) -> Vec<Handle> {
    let (origin, settings) = (joint.parent.position, joint.settings);
    let length = CONE_POINTS * lens.metres_per_point(origin);
    let angle = |name: &str, at: Vec3, axis: Vec3, (key, component): (Key, usize), start: f32| {
        knob(
            name,
            origin,
            at,
            Track::Ring(axis),
            Effect::Number { key, component, start: start.to_degrees() },
        )
    };
    let mut handles: Vec<Handle> = Vec::new();
    for (index, motion) in settings.swing.into_iter().enumerate() {
        let Motion::Limited(half) = motion else { continue };
        for (sign, side) in [(1.0, ""), (-1.0, ", other side")] {
            let (at, name) = (joint.swung(Vec2::AXES[index] * half * sign, length), AXIS_NAMES[index + 1]);
            let axis = joint.parent.rotation * Vec3::AXES[index + 1] * sign;
            handles.push(angle(
                &format!("Swing {name} handle{side}"),
                at,
                axis,
                (keys::SWINGS[index], 0),
                half,
            ));
        }
    }
    if let Motion::Limited(half) = settings.twist {
        let ((axis, needle), centre) = (joint.twist_axes(), settings.twist_centre);
        let ends = [
            ("Least twist handle", (keys::TWIST_RANGE, 0), centre - half, 1.0),
            ("Most twist handle", (keys::TWIST_RANGE, 1), centre + half, 1.0),
            ("Twist centre handle", (keys::TWIST_CENTRE, 0), centre, 0.72),
        ];
        handles.extend(ends.map(|(name, property, turn, share)| {
            let at = origin + Quat::from_axis_angle(axis, turn % TAU) * needle * share * TWIST_SHARE * length;
            Handle { colour: Color32::from_rgb(170, 240, 255), ..angle(name, at, axis, property, turn) }
        }));
    }
    handles
}
