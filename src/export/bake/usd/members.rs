//! The prims of one member: a `SkelRoot` with its facts, its animation, and a reference to its character.

use glam::Vec3;
use openusd::sdf::Value;

use super::animation::Track;
use super::layer::{Layer, Prim};
use super::skeleton::UsdSkeleton;
use super::time_code;
use super::values::{double3, float3, token};
use crate::export::bake::bind_pose::Placement;
use crate::export::bake::facts::Facts;
use crate::export::bake::recording::Recording;
use crate::export::bake::takes::Take;

pub(super) fn add(
    layer: &mut Layer,
    world: &Prim,
    recording: &Recording,
    take: &Take,
    skeleton: &UsdSkeleton,
) {
    let is_dead_rig =
        take.instance > 0 && recording.instances[take.instance - 1].ragdoll == take.facts.ragdoll;
    let name = take.name.replace(' ', "_") + if is_dead_rig { "_dead" } else { "" };
    let (top, Placement { origin, scale }) =
        (layer.define(world, "SkelRoot", &name), Placement::of(recording, take));
    let (origin, scale) = (vec![(0.0, double3(origin))], vec![(0.0, float3(Vec3::splat(scale)))]);
    layer.transform(&top, [("double3 xformOp:translate", origin), ("float3 xformOp:scale", scale)]);
    layer.defer(&top, "float3[] extent", take.instance, Track::Extent);
    if take.is_present.contains(&false) {
        let fps = f64::from(recording.options.fps);
        let key = |(time, is_present): (f32, bool)| {
            (time_code(time, fps), token(if is_present { "inherited" } else { "invisible" }))
        };
        layer.sampled(&top, "token visibility", take.presence_keys().into_iter().map(key).collect());
    }
    add_facts(layer, &top, &take.facts);

    let animation = layer.define(&top, "SkelAnimation", "animation");
    for (declaration, track) in [
        ("uniform token[] joints", Track::Joints),
        ("float3[] translations", Track::Translations),
        ("quatf[] rotations", Track::Rotations),
        ("half3[] scales", Track::Scales),
    ] {
        layer.defer(&animation, declaration, take.instance, track);
    }
    // The binding is inherited, so it can stand outside what instances share.
    let character = layer.define(&top, "Xform", "character");
    layer.refer(&character, &skeleton.top);
    layer.apply_schemas(&character, &["SkelBindingAPI"]);
    layer.relate(&character, "skel:animationSource", &animation);
    if recording.options.instanced {
        layer.set(&character, "instanceable", Value::Bool(true));
    }
}

fn add_facts(layer: &mut Layer, top: &Prim, facts: &Facts) {
    let Facts { ragdoll, crowd, crowd_name, died_s, fell_s, hit_times_s, hit_bones } = facts;
    let was_hit = !hit_times_s.is_empty();
    let all = [
        ("int", "ragdoll", Some(Value::Int(*ragdoll as i32))),
        ("int", "crowd", Some(Value::Int(*crowd as i32))),
        ("string", "crowd_name", crowd_name.as_ref().map(|name| Value::String(layer.text(name)))),
        ("double", "died_s", died_s.map(Value::Double)),
        ("double", "fell_s", fell_s.map(Value::Double)),
        ("double[]", "hit_times_s", was_hit.then(|| Value::DoubleVec(hit_times_s.clone()))),
        (
            "string[]",
            "hit_bones",
            was_hit.then(|| Value::StringVec(hit_bones.iter().map(|bone| layer.text(bone)).collect())),
        ),
    ];
    // Importers turn this namespace into custom properties.
    for (kind, name, value) in all.into_iter().filter_map(|(kind, name, value)| Some((kind, name, value?))) {
        layer.attribute(top, &format!("custom {kind} userProperties:{name}"), value);
    }
}
