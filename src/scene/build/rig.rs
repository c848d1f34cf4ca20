//! Applies a crowd's `[[crowd.body]]` and `[[crowd.joint]]` tables to its character's rig.

use super::overrides::set;
use crate::error::{Error, Result};
use crate::geometry::{CollisionFilter, Pose};
use crate::rig::properties::{Property, surface};
use crate::rig::{Collider, ControlJoint, ControlTarget, DEFAULT_PRESET, Joint, Motion, Preset, Rig};
use crate::scene::parse::Entry;
use crate::scene::schema::{
    BodyTable, ColliderTable, CrowdTable, JointTable, OneOrMore, shared_joint_properties,
};

const SETS_NOTHING: &str = "sets nothing; it only picks bones";

/// The crowd's rig, with its own presets and one for each name that its tables give.
pub(super) fn rig_of(crowd: &CrowdTable, fitted: &Rig, entry: &Entry<'_>) -> Result<Rig> {
    let layer = |preset: &str, mut rig: Rig| -> Result<Rig> {
        let is_in = |name: &Option<String>| name.as_deref().unwrap_or(DEFAULT_PRESET) == preset;
        for (index, table) in crowd.body.iter().enumerate().filter(|(_, table)| is_in(&table.preset)) {
            let entry = entry.entry("body", index);
            edit_bodies(table, fitted, &mut rig, &entry)?;
        }
        for (index, table) in crowd.joint.iter().enumerate().filter(|(_, table)| is_in(&table.preset)) {
            let entry = entry.entry("joint", index);
            edit_joints(table, fitted, &mut rig, &entry)?;
            rig.validate().map_err(|error| entry.whole(error))?;
        }
        Ok(rig)
    };
    let variants = fitted.variants();
    let default = layer(DEFAULT_PRESET, variants[0].clone())?;
    let mut presets: Vec<Preset> = Vec::new();
    let named =
        crowd.body.iter().map(|table| &table.preset).chain(crowd.joint.iter().map(|table| &table.preset));
    for name in fitted.presets.iter().map(|preset| &preset.name).chain(named.flatten()) {
        if name != DEFAULT_PRESET && presets.iter().all(|preset| preset.name != *name) {
            // The crowd's default tables also apply to the presets from the rig's file.
            let own = fitted.variant_index(name).map(|index| layer(DEFAULT_PRESET, variants[index].clone()));
            let start = own.unwrap_or_else(|_| Ok(default.clone()))?;
            presets.push(Preset::between(name, &default, &layer(name, start)?));
        }
    }
    Ok(Rig { presets, ..default })
}

/// The bodies that `bone` and `chain` name, or all if neither is given.
pub(super) fn pick(
    rig: &Rig,
    bone: &OneOrMore<String>,
    chain: &OneOrMore<String>,
    entry: &Entry<'_>,
) -> Result<Vec<usize>> {
    if bone.0.is_empty() && chain.0.is_empty() {
        return Ok((0..rig.bodies.len()).collect());
    }
    let find = |key: &str, names: &[String]| -> Result<Vec<usize>> {
        names.iter().map(|name| rig.body_index(name).map_err(|error| entry.key(key, error))).collect()
    };
    let mut bodies = find("bone", &bone.0)?;
    bodies.extend(find("chain", &chain.0)?.into_iter().flat_map(|first| rig.chain(first)));
    bodies.sort_unstable();
    bodies.dedup();
    Ok(bodies)
}

pub(super) fn edit_bodies(table: &BodyTable, fitted: &Rig, rig: &mut Rig, entry: &Entry<'_>) -> Result<()> {
    let bodies = pick(fitted, &table.bone, &table.chain, entry)?;
    if table.sets_nothing() {
        return Err(entry.whole(Error::input(SETS_NOTHING)));
    }
    let set_of = |key: &str, tables| colliders_of(table, key, tables, entry);
    let simulated = set_of("collider", &table.collider)?;
    let (hit, cloth) =
        (set_of("hit_collider", &table.hit_collider)?, set_of("cloth_collider", &table.cloth_collider)?);
    for &index in &bodies {
        let body = &mut rig.bodies[index];
        table.properties.apply(body.properties());
        for collider in &mut body.colliders {
            table.properties.apply(surface(&mut collider.material, &mut collider.filter));
        }
        set(&mut body.colliders, simulated.clone());
        set(&mut body.hit_colliders, hit.clone());
        set(&mut body.cloth_colliders, cloth.clone());
    }
    exclude(table, &bodies, rig, entry)?;
    rig.validate().map_err(|error| entry.whole(error))
}

/// One of a body table's sets of colliders, if it gives that set.
fn colliders_of(
    owner: &BodyTable,
    key: &str,
    tables: &Option<Vec<ColliderTable>>,
    entry: &Entry<'_>,
) -> Result<Option<Vec<Collider>>> {
    let Some(tables) = tables else { return Ok(None) };
    let mut colliders: Vec<Collider> = Vec::new();
    for (index, table) in tables.iter().enumerate() {
        const NOT_SIMULATED: &str = "would be ignored: this set of colliders is not simulated";
        let entry = entry.entry(key, index);
        entry.refuse(
            table.piece.as_ref().map(|_| ("piece", "would be ignored: only a breakable prop has pieces")),
        )?;
        let mut copies = table.colliders(CollisionFilter::default(), &owner.properties, &entry)?;
        if key != "collider" {
            let is_set =
                |property: &Property<'_>| property.is_physical && table.properties.has(property.name);
            entry
                .refuse(copies[0].properties().into_iter().find(is_set).map(|it| (it.name, NOT_SIMULATED)))?;
        }
        colliders.extend(copies);
    }
    Ok(Some(colliders))
}

fn exclude(table: &BodyTable, bodies: &[usize], rig: &mut Rig, entry: &Entry<'_>) -> Result<()> {
    let is_in_preset = table.preset.as_ref().is_some_and(|name| name != DEFAULT_PRESET);
    for name in &table.exclude.0 {
        entry.refuse(is_in_preset.then_some(("exclude", "cannot be part of a preset")))?;
        let other = rig.body_index(name).map_err(|error| entry.key("exclude", error))?;
        entry.refuse((bodies == [other]).then_some(("exclude", "names the body itself")))?;
        rig.exclusions.extend(bodies.iter().filter(|&&body| body != other).map(|&body| [body, other]));
    }
    Ok(())
}

/// Chains are looked up in `fitted`, so that an added joint does not extend one into another limb.
fn edit_joints(table: &JointTable, fitted: &Rig, rig: &mut Rig, entry: &Entry<'_>) -> Result<()> {
    entry.refuse(table.conflict())?;
    let children = pick(fitted, &table.bone, &table.chain, entry)?;
    if table.sets_nothing() {
        return Err(entry.whole(Error::input(SETS_NOTHING)));
    }
    if table.point.is_some() && children.len() > 1 {
        return Err(entry.key("point", Error::input("holds one body, so it needs one `bone`")));
    }
    if let Some(target) = table.to {
        for child in children {
            let control = &mut rig.bodies[child].control;
            let kept = control.take().filter(|control| control.target == target);
            let control = control.insert(kept.unwrap_or_else(|| new_control(target)));
            table.properties.apply(shared_joint_properties(&mut control.frame, &mut control.settings));
        }
        return Ok(());
    }
    let in_parent = |error: Error| entry.key("parent", error);
    let parent = table.parent.as_ref().map(|name| rig.body_index(name)).transpose().map_err(in_parent)?;
    if let Some(parent) = parent {
        children.iter().try_for_each(|&child| join(table, rig, parent, child)).map_err(in_parent)?;
    }
    let is_picked =
        |joint: &Joint| children.contains(&joint.child) && parent.is_none_or(|parent| parent == joint.parent);
    if !rig.joints.iter().any(is_picked) {
        let cause =
            "picks no joint: a joint goes by the bone that it holds to its parent, and the root has none";
        return Err(entry.whole(Error::input(cause)));
    }
    rig.joints
        .iter_mut()
        .filter(|joint| is_picked(joint))
        .for_each(|joint| table.properties.apply(joint.properties()));
    Ok(())
}

/// A joint to the world starts as a ball joint. One to the bone starts free, since it exists for its drives.
fn new_control(target: ControlTarget) -> ControlJoint {
    let mut control = ControlJoint::new(target);
    if target == ControlTarget::Bone {
        control.settings.linear = [Motion::Free; 3];
    }
    control
}

/// Adds a ball joint that is slack in the rest pose, unless the two bodies have a joint.
fn join(table: &JointTable, rig: &mut Rig, parent: usize, child: usize) -> Result<()> {
    let has_joint = |pair: [usize; 2]| rig.joints.iter().any(|joint| [joint.parent, joint.child] == pair);
    if has_joint([parent, child]) {
        return Ok(());
    }
    let [above, below] = [parent, child].map(|body| &rig.bodies[body]);
    let (upper, lower) = (&above.bone, &below.bone);
    if parent == child {
        return Err(Error::input(format!("`{lower}` cannot be joined to itself")));
    }
    if has_joint([child, parent]) {
        return Err(Error::input(format!("`{lower}` is the parent of `{upper}`; swap `parent` and `bone`")));
    }
    if table.preset.as_ref().is_some_and(|name| name != DEFAULT_PRESET) {
        return Err(Error::input(format!(
            "no joint holds `{lower}` to `{upper}`, and a preset cannot add one"
        )));
    }
    let mut joint = Joint::ball(parent, child, Pose::IDENTITY, Pose::IDENTITY);
    table.properties.apply(shared_joint_properties(&mut joint.child_frame, &mut joint.settings));
    joint.parent_frame = above.rest.inverse() * below.rest * joint.child_frame;
    rig.joints.push(joint);
    Ok(())
}
