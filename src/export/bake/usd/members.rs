//! The prims of one member: a `SkelRoot` with its facts, its animation, and a reference to its character.

use glam::Vec3;

use super::skeleton::UsdSkeleton;
use super::time_code;
use crate::character::Transform;
use crate::error::Result;
use crate::export::bake::bind_pose::Placement;
use crate::export::bake::facts::Facts;
use crate::export::bake::recording::Recording;
use crate::export::bake::takes::Take;
use crate::io::usd::value::{
    boolean, double, double3, doubles, extent, float3, float3s, half3s, int, quats, string, strings, token,
};
use crate::io::usd::{Prim, Prims, Value};

struct Sample {
    time_code: f64,
    joints: Vec<Transform>,
    extent: Value,
}

pub(super) fn prims_of(recording: &Recording, take: &Take, skeleton: &UsdSkeleton) -> Result<Prims> {
    let (mut prims, samples) = (Prims::new(), samples_of(recording, take, skeleton)?);
    let track = |value: fn(&Sample) -> Value| {
        samples.iter().map(|sample| (sample.time_code, value(sample))).collect()
    };
    let is_dead_rig =
        take.instance > 0 && recording.instances[take.instance - 1].ragdoll == take.facts.ragdoll;
    let name = take.name.replace(' ', "_") + if is_dead_rig { "_dead" } else { "" };
    let (top, Placement { origin, scale }) =
        (prims.define(&Prim::top(), "SkelRoot", &name), Placement::of(recording, take));
    let (origin, scale) = (vec![(0.0, double3(origin))], vec![(0.0, float3(Vec3::splat(scale)))]);
    prims.transform(&top, [("double3 xformOp:translate", origin), ("float3 xformOp:scale", scale)]);
    prims.sampled(&top, "float3[] extent", track(|sample| sample.extent.clone()));
    if take.is_present.contains(&false) {
        let fps = f64::from(recording.options.fps);
        let key = |(time, is_present): (f32, bool)| {
            (time_code(time, fps), token(if is_present { "inherited" } else { "invisible" }))
        };
        prims.sampled(&top, "token visibility", take.presence_keys().into_iter().map(key).collect());
    }
    add_facts(&mut prims, &top, &take.facts);

    let animation = prims.define(&top, "SkelAnimation", "animation");
    prims.attribute(&animation, "uniform token[] joints", skeleton.joint_paths.clone());
    prims.sampled(
        &animation,
        "float3[] translations",
        track(|own| float3s(own.joints.iter().map(|joint| joint.translation))),
    );
    prims.sampled(
        &animation,
        "half3[] scales",
        track(|own| half3s(own.joints.iter().map(|joint| joint.scale))),
    );
    let rotations = prims.sampled(
        &animation,
        "quatf[] rotations",
        track(|own| quats(own.joints.iter().map(|joint| joint.rotation))),
    );
    // Blender takes a pose only from time samples.
    if rotations.samples.is_empty() {
        rotations.samples.extend(rotations.default.clone().map(|value| (0.0, value)));
    }
    // The binding is inherited, so it can stand outside what instances share.
    let character = prims.define(&top, "Xform", "character");
    prims.refer(&character, &skeleton.top);
    prims.apply_schemas(&character, &["SkelBindingAPI"]);
    prims.relate(&character, "skel:animationSource", &animation);
    if recording.options.instanced {
        prims.set(&character, "instanceable", boolean(true));
    }
    Ok(prims)
}

fn samples_of(recording: &Recording, take: &Take, skeleton: &UsdSkeleton) -> Result<Vec<Sample>> {
    let (frames, mut samples) = (take.present_frames(), Vec::<Sample>::new());
    skeleton.bound.visit_poses(recording, take, &frames, |pose| {
        let mut joints = skeleton.local_transforms(pose);
        // Programs that blend each number on its own need a rotation to keep its sign.
        for (joint, before) in
            joints.iter_mut().zip(samples.last().into_iter().flat_map(|sample| &sample.joints))
        {
            joint.rotation = joint.rotation * joint.rotation.dot(before.rotation).signum();
        }
        let places = skeleton.skin_joints.iter().map(|&joint| Vec3::from(pose[joint].translation));
        let time_code = time_code(frames[samples.len()].time, recording.options.fps.into());
        samples.push(Sample { time_code, joints, extent: extent(places, skeleton.reach) });
    })?;
    Ok(samples)
}

fn add_facts(prims: &mut Prims, top: &Prim, facts: &Facts) {
    let Facts { ragdoll, crowd, crowd_name, died_s, fell_s, got_up_s, hit_times_s, hit_bones } = facts;
    let was_hit = !hit_times_s.is_empty();
    let all = [
        ("int", "ragdoll", Some(int(*ragdoll))),
        ("int", "crowd", Some(int(*crowd as usize))),
        ("string", "crowd_name", crowd_name.as_deref().map(string)),
        ("double", "died_s", died_s.map(double)),
        ("double", "fell_s", fell_s.map(double)),
        ("double", "got_up_s", got_up_s.map(double)),
        ("double[]", "hit_times_s", was_hit.then(|| doubles(hit_times_s))),
        ("string[]", "hit_bones", was_hit.then(|| strings(hit_bones))),
    ];
    // Importers turn this namespace into custom properties.
    for (kind, name, value) in all.into_iter().filter_map(|(kind, name, value)| Some((kind, name, value?))) {
        prims.attribute(top, &format!("custom {kind} userProperties:{name}"), value);
    }
}
