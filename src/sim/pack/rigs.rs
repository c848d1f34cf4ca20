//! Packs all of a world's rigs: their templates, with each preset, and their clips.

use std::sync::Arc;

use glam::DVec3;

use super::clips::ClipSet;
use super::colliders::GeometryRows;
use super::features::Features;
use super::templates::{empty_template, joint_lanes, lane_count, pack_templates};
use super::walker::{pack_routes, pack_walker};
use crate::error::{Error, Result};
use crate::geometry::Pose;
use crate::rig::{Body, Rig};
use crate::sim::definition::{Definition, longest_body};
use crate::sim::layout::{self, Row, TEMPLATE_MASK, Template};

/// A rig, and what was made of it.
pub(crate) struct PlacedRig {
    pub(crate) rig: Rig,
    /// The index of the first lane's template: with no preset, and then with each.
    pub(crate) first_templates: Vec<u32>,
    pub(crate) clips: ClipSet,
    /// Each body's [`mass_frame`](crate::rig::Body::mass_frame), which is slow to find for all but a capsule.
    pub(crate) mass_frames: Vec<Pose>,
    /// The lane that each joint is solved in.
    pub(crate) joint_lanes: Vec<usize>,
    /// At scale 1.
    pub(crate) longest_body: f32,
    /// The rig that its ragdolls swap to when they die.
    pub(crate) dead: Option<u32>,
}

/// Adds their colliders to `geometry` and their clips to `clip_rows`.
pub(crate) fn pack_rigs(
    definition: &Definition,
    features: Features,
    origin: DVec3,
    geometry: &mut GeometryRows,
    clip_rows: &mut Vec<Row>,
) -> Result<(Vec<PlacedRig>, Vec<Template>)> {
    // Template 0 is that of the lanes that pad a workgroup.
    let mut all_templates: Vec<Template> = vec![empty_template()];
    let mut rigs: Vec<PlacedRig> = Vec::new();
    let routes = if features.agents { pack_routes(&definition.routes, origin, clip_rows)? } else { 0 };
    for (rig, animation) in definition.rigs.iter().zip(&definition.animations) {
        let walks = features.agents && rig.can_stand();
        let animation = if walks { Arc::new(animation.with_lent_clips()) } else { Arc::clone(animation) };
        let clips = ClipSet::new(rig, animation, features.animation.then_some(&mut *clip_rows));
        let mut first_templates: Vec<u32> = Vec::new();
        for variant in rig.variants() {
            first_templates.push(all_templates.len() as u32);
            all_templates
                .extend(pack_templates(&variant, geometry).into_iter().map(|lane| clips.linked(lane)));
        }
        let placed = PlacedRig {
            rig: rig.clone(),
            first_templates,
            clips,
            mass_frames: rig.bodies.iter().map(Body::mass_frame).collect(),
            joint_lanes: joint_lanes(rig),
            longest_body: longest_body(rig),
            dead: None,
        };
        if walks {
            let (walker, thighs) = pack_walker(&placed, routes, clip_rows);
            for template in &mut all_templates[placed.first_templates[0] as usize..] {
                template.walker = walker;
                template.flags |=
                    layout::bits([(layout::STARTS_LEG, thighs.contains(&(template.index as usize)))]);
            }
        }
        rigs.push(placed);
    }
    for &[living, dead] in &definition.dead_rigs {
        link_dead_rig(&mut rigs, &mut all_templates, living.0 as usize, dead.0)?;
    }
    if all_templates.len() > TEMPLATE_MASK as usize {
        return Err(Error::input(format!(
            "the world's rigs, presets and kinds of prop have {} bodies between them, and the limit is {}",
            all_templates.len() - 1,
            TEMPLATE_MASK - 1
        )));
    }
    Ok((rigs, all_templates))
}

/// Tells each template of a living rig which body hands over to the dead rig's in its lane.
fn link_dead_rig(rigs: &mut [PlacedRig], templates: &mut [Template], living: usize, dead: u32) -> Result<()> {
    rigs[living].dead = Some(dead);
    let (alive, simpler) = (&rigs[living], &rigs[dead as usize]);
    let rest_clip = simpler.clips.row_of(None)?;
    for (variant, &first) in alive.rig.variants().iter().zip(&alive.first_templates) {
        for (lane, template) in templates[first as usize..][..lane_count(variant)].iter_mut().enumerate() {
            let source =
                simpler.rig.bodies.get(lane).map_or(Ok(0), |body| variant.body_index(&body.bone))? as u32;
            template.dead =
                layout::DeadRig { first_template: simpler.first_templates[0], rig: dead, rest_clip, source };
            template.dead_weight = variant.mass() / simpler.rig.mass();
        }
    }
    Ok(())
}
