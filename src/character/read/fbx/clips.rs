//! Takes as clips. ufbx turns their curves, layers and pivots into straight lines between keys.

use glam::Vec4;

use super::{Tree, allocator, failure, id, rotation, transform, vector};
use crate::character::{Channel, Clip, Interpolation, Property, unique_names};
use crate::error::{Error, Result};

/// What programs call a take that has no name of its own. The file's name says more.
const PLACEHOLDERS: [&str; 4] = ["mixamo.com", "Take 001", "Scene", "Unreal Take"];
const BYTES_PER_KEY: usize = 20;
/// Frames that are searched for the saved pose.
const MAX_FRAMES: usize = 20_000;
/// The cosine of half of a quarter of a degree.
const SAME_TURN: f32 = 0.999_997;

pub(super) fn read(scene: &ufbx::Scene, tree: &Tree, file_stem: &str, memory: usize) -> Result<Vec<Clip>> {
    let (mut takes, mut keys_left) = (Vec::new(), memory / BYTES_PER_KEY);
    for stack in &scene.anim_stacks {
        let at_take = |error: Error| error.at(format!("take `{}`", stack.element.name));
        let options = ufbx::BakeOpts {
            temp_allocator: allocator(memory),
            result_allocator: allocator(memory),
            trim_start_time: true,
            key_reduction_enabled: true,
            ..Default::default()
        };
        let baked = ufbx::bake_anim(scene, &stack.anim, options);
        let channels =
            channels(&*baked.map_err(|error| at_take(failure("cannot be sampled", &error)))?, tree);
        let keys = tree.nodes.len() + channels.iter().map(|channel| channel.times.len()).sum::<usize>();
        keys_left = keys_left
            .checked_sub(keys)
            .ok_or_else(|| at_take(Error::input("has far more keys than a file of this size holds")))?;
        if channels.iter().flat_map(|channel| &channel.times).any(|time| !time.is_finite()) {
            return Err(at_take(Error::input("has a key at a time that is not finite")));
        }
        // Blender puts the object's name first.
        let name = stack.element.name.rsplit('|').find(|part| !matches!(*part, "Layer0" | "BaseLayer"));
        takes.extend(
            (!channels.is_empty()).then_some((name.filter(|name| !PLACEHOLDERS.contains(name)), channels)),
        );
    }
    let names = unique_names(takes.iter().map(|take| (take.0, file_stem.to_owned())));
    Ok(names.into_iter().zip(takes).map(|(name, take)| Clip::new(name, take.1)).collect())
}

/// Whether the saved pose of the skin's bones matches some frame of a take.
pub(super) fn is_saved_in_a_take(scene: &ufbx::Scene) -> bool {
    let bones = || scene.skin_clusters.iter().filter_map(|cluster| cluster.bone_node.as_deref());
    let frames = scene.anim_stacks.iter().flat_map(|stack| {
        let time = |frame: u32| stack.time_begin + f64::from(frame) / scene.settings.frames_per_second;
        (0..).map(time).take_while(|&time| time <= stack.time_end + 1e-6).map(|time| (&*stack.anim, time))
    });
    frames.take(MAX_FRAMES).any(|(take, time)| {
        bones().all(|bone| {
            let turn = rotation(ufbx::evaluate_transform(take, bone, time).rotation);
            turn.dot(rotation(bone.local_transform.rotation)).abs() > SAME_TURN
        })
    })
}

/// There are none if the take moves no bone.
fn channels(baked: &ufbx::BakedAnim, tree: &Tree) -> Vec<Channel> {
    let (mut channels, mut is_keyed) = (Vec::new(), vec![false; tree.bone_of.len()]);
    let mut add = |bone: usize, property: Property, keys: Vec<(f64, Vec4)>| {
        let (times, values) = keys.into_iter().map(|(time, value)| (time as f32, value)).unzip();
        channels.push(Channel { bone, property, interpolation: Interpolation::Linear, times, values });
    };
    let vectors =
        |keys: &[ufbx::BakedVec3]| keys.iter().map(|key| (key.time, vector(key.value).extend(0.0))).collect();
    for node in &baked.nodes {
        let Some(bone) = tree.bone_of[node.typed_id as usize] else { continue };
        is_keyed[node.typed_id as usize] = true;
        add(bone, Property::Translation, vectors(&node.translation_keys));
        add(
            bone,
            Property::Rotation,
            node.rotation_keys.iter().map(|key| (key.time, rotation(key.value).into())).collect(),
        );
        add(bone, Property::Scale, vectors(&node.scale_keys));
    }
    let moves_any = is_keyed.contains(&true);
    // Bones that a take does not animate keep their saved pose, which may differ from the rest pose.
    for node in tree.nodes.iter().filter(|node| moves_any && tree.is_rebound[id(node)] && !is_keyed[id(node)])
    {
        for (property, bone) in
            Property::ALL.into_iter().filter_map(|property| Some((property, tree.bone_of[id(node)]?)))
        {
            add(bone, property, vec![(0.0, transform(&node.local_transform).get(property))]);
        }
    }
    channels.retain(|channel| !channel.times.is_empty());
    channels
}
