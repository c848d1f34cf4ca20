//! Measurements of a rig, worked out from its public data alone.

use throng::character::Character;
use throng::geometry::{Pose, Shape};
use throng::glam::{Quat, Vec3};
use throng::rig::{Body, FitOptions, Joint, Motion, Rig};

pub fn fit(character: &Character, set: impl FnOnce(&mut FitOptions)) -> throng::Result<Rig> {
    let mut options = FitOptions::default();
    set(&mut options);
    Rig::fit(character, &options)
}

pub fn bones(rig: &Rig) -> Vec<&str> {
    rig.bodies.iter().map(|body| body.bone.as_str()).collect()
}

pub fn body<'a>(rig: &'a Rig, bone: &str) -> &'a Body {
    &rig.bodies[rig.body_index(bone).unwrap()]
}

pub fn joint<'a>(rig: &'a Rig, bone: &str) -> &'a Joint {
    &rig.joints[rig.body_index(bone).unwrap() - 1]
}

pub fn parent<'a>(rig: &'a Rig, bone: &str) -> &'a str {
    &rig.bodies[joint(rig, bone).parent].bone
}

pub fn is_hinge(joint: &Joint) -> bool {
    joint.settings.swing == [Motion::Locked; 2]
}

/// The centres of the caps in model space, and the radius.
pub fn capsule(body: &Body) -> ([Vec3; 2], f32) {
    let Shape::Capsule { half_length, radius } = body.colliders[0].shape else { panic!("not a capsule") };
    (
        [-half_length, half_length]
            .map(|x| (body.rest * body.colliders[0].pose).transform_point(Vec3::X * x)),
        radius,
    )
}

pub fn half_range(motion: Motion) -> f32 {
    match motion {
        Motion::Locked => 0.0,
        Motion::Limited(half) => half,
        Motion::Free => panic!("a fitted joint has limits"),
    }
}

/// By how many degrees the twist and the swing pass their limits, with the two bones in these poses.
pub fn excess(joint: &Joint, parent: Pose, child: Pose) -> [f32; 2] {
    let relative = ((parent * joint.parent_frame).inverse() * (child * joint.child_frame)).rotation;
    let relative = relative * Quat::from_rotation_x(-joint.settings.twist_centre);
    let relative = if relative.w < 0.0 { -relative } else { relative };
    let twist = 2.0 * relative.x.atan2(relative.w);
    let swing = (relative * Quat::from_rotation_x(-twist)).to_scaled_axis();
    let [about_y, about_z] = joint.settings.swing.map(|motion| half_range(motion).max(1e-9));
    let allowed = 1.0 / (swing.y / about_y).hypot(swing.z / about_z).max(1.0);
    [(twist.abs() - half_range(joint.settings.twist)).max(0.0), swing.length() * (1.0 - allowed)]
        .map(f32::to_degrees)
}

/// Whether a bone's joint lets it turn from rest by so many degrees about an axis in model space.
pub fn allows(rig: &Rig, bone: &str, axis: Vec3, degrees: f32) -> bool {
    let (joint, rest) = (joint(rig, bone), body(rig, bone).rest);
    let turned = Pose::new(rest.position, Quat::from_axis_angle(axis, degrees.to_radians()) * rest.rotation);
    excess(joint, rig.bodies[joint.parent].rest, turned).iter().all(|&excess| excess < 0.5)
}

/// Checks that no pose of a clip is more than so many degrees outside a limit.
pub fn assert_clip_fits(rig: &Rig, character: &Character, clip: &str, degrees: f32) {
    let (skeleton, clip) = (&character.skeleton, &character.clips[character.clip_index(clip).unwrap()]);
    for frame in 0..=30 {
        let pose = skeleton.to_model_space(&clip.sample(skeleton, clip.duration() * frame as f32 / 30.0));
        let place =
            |body: usize| Pose::from_affine(pose[skeleton.bone_index(&rig.bodies[body].bone).unwrap()]);
        for joint in &rig.joints {
            // Animators turn knees and elbows off their axes, which no hinge can follow.
            let [twist, swing] = excess(joint, place(joint.parent), place(joint.child));
            let worst = if is_hinge(joint) { twist } else { twist.max(swing) };
            assert!(worst < degrees, "{}: {} is {worst} degrees out", clip.name, bones(rig)[joint.child]);
        }
    }
}

/// The clearance between two bodies at rest, by trying points along both.
fn gap(a: &Body, b: &Body) -> f32 {
    let points = |ends: [Vec3; 2]| (0..=40).map(move |step| ends[0].lerp(ends[1], step as f32 / 40.0));
    let ((a, a_radius), (b, b_radius)) = (capsule(a), capsule(b));
    points(a).flat_map(|p| points(b).map(move |q| p.distance(q))).fold(f32::MAX, f32::min)
        - a_radius
        - b_radius
}

/// What every fitted rig promises.
pub fn assert_sound(rig: &Rig, character: &Character) {
    rig.validate().unwrap();
    let rest = character.skeleton.to_model_space(&character.skeleton.rest_pose());
    for (index, body) in rig.bodies.iter().enumerate() {
        let most = if index == 0 { 10.001 } else { 2.001 };
        assert_eq!(body.rest, Pose::from_affine(rest[character.skeleton.bone_index(&body.bone).unwrap()]));
        assert!(body.inertia().max_element() <= most * body.inertia().min_element(), "{}", body.bone);
    }
    assert_eq!(rig.joints.len(), rig.bodies.len() - 1);
    let mut path = vec![0];
    for (index, joint) in rig.joints.iter().enumerate() {
        let (above, below) = (&rig.bodies[joint.parent], &rig.bodies[joint.child]);
        let name = &below.bone;
        assert_eq!(joint.child, index + 1);
        path.truncate(path.iter().position(|&body| body == joint.parent).expect("depth-first order") + 1);
        path.push(joint.child);
        for anchor in [above.rest * joint.parent_frame, below.rest * joint.child_frame] {
            assert!(
                anchor.position.distance(below.rest.position) < 1e-4,
                "{name}: the anchor is off its bone"
            );
        }
        let excess = excess(joint, above.rest, below.rest);
        assert!(
            excess[0] == 0.0 && excess[1] < 0.1,
            "{name}: at rest it is {excess:?} degrees outside its limits"
        );
        let ratio = |a: f32, b: f32| a.max(b) / a.min(b);
        assert!(ratio(above.mass, below.mass) < 6.01, "{name}: mass");
        assert!(
            ratio(above.inertia().max_element(), below.inertia().max_element()) < 12.01,
            "{name}: inertia"
        );
        for next in rig.joints.iter().filter(|next| next.parent == joint.child) {
            assert!(
                2.01 * below.mass > above.mass.min(rig.bodies[next.child].mass),
                "{name}: light between heavy"
            );
        }
        assert!(joint.settings.friction > 0.0, "{name}: friction");
    }
    for (b, second) in rig.bodies.iter().enumerate().skip(1) {
        for (a, first) in rig.bodies[..b].iter().enumerate() {
            let collide = rig.joints[b - 1].parent != a && !rig.exclusions.contains(&[a, b]);
            assert!(!collide || gap(first, second) > 0.0, "{} and {} overlap", first.bone, second.bone);
        }
    }
}
