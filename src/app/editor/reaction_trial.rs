//! What is done to a standing character to show each of its reactions.

use glam::{DVec3, Vec3};

use crate::character::{Character, UsualClip};
use crate::error::{Error, Result};
use crate::rig::{Rig, Segment, Segments};
use crate::sim::layout::HUMAN_SIZE;
use crate::sim::{Action, Bodies, Event, Mode, Play, Reaction, Shot, Spawn, WorldBuilder};

/// Seconds for which it stands first.
const LEAD_IN: f32 = 0.6;
const HEALTH: f32 = 100.0;
/// In m/s of its whole mass.
const SHOT_SPEED: f32 = 0.25;

/// Its button's label and tip.
pub(super) fn describe(reaction: Reaction) -> [&'static str; 2] {
    match reaction {
        Reaction::Stagger => ["Stagger", "Shoves it from the front."],
        Reaction::Brace => ["Brace", "Knocks it over forward."],
        Reaction::Flail => ["Flail", "Throws it into the air."],
        Reaction::Curl => ["Curl", "Sends it tumbling."],
        Reaction::Flinch => ["Flinch", "Shoots it in the chest, with no other reaction."],
        Reaction::Clutch => ["Clutch", "Shoots it in the chest."],
        Reaction::Limp => ["Limp", "Shoots it in the leg, and has it walk."],
        Reaction::Writhe => ["Writhe", "Wounds it badly."],
        Reaction::GetUp => ["Get up", "Knocks it over backward."],
    }
}

/// Spawns `like` on its feet, and adds what sets the reaction off.
pub(super) fn stage(
    builder: &mut WorldBuilder,
    reaction: Reaction,
    (rig, character): (&Rig, &Character),
    like: &Spawn,
) -> Result<()> {
    if !rig.can_stand() {
        return Err(Error::input("only a character that can stand, and is not pinned, reacts"));
    }
    let idle = character.usual_clip(UsualClip::Idle).map(|clip| Play::clip(&character.clips[clip].name));
    let mut spawn = Spawn { mode: Mode::Controlled, pose: None, position: DVec3::ZERO, ..like.clone() };
    (spawn.play, spawn.health) = (idle.unwrap_or_default(), Some(HEALTH));
    if reaction == Reaction::Flinch {
        spawn.reactions = [reaction].into_iter().collect();
    }
    builder.spawn(spawn)?;

    let size = rig.size() * like.scale;
    let (forward, pace) = (character.forward.unwrap_or(Vec3::Z), (size / HUMAN_SIZE).sqrt());
    let mass = rig.mass() * like.weight_scale * like.scale.powi(3);
    let kinds = Segments::of(rig).kinds;
    let centre_of = |segment: Segment| {
        let body = &rig.bodies[kinds.iter().rposition(|&kind| kind == segment).unwrap_or(0)];
        ((body.rest * body.mass_frame()).position * like.scale).as_dvec3()
    };
    let shove = |velocity: Vec3| Action::Impulse(velocity * pace * mass, centre_of(Segment::Trunk));
    let throw = |velocity: Vec3| Action::Push(velocity * pace, Bodies::All);
    let shot = |segment: Segment, damage: f32| Shot {
        impulse: SHOT_SPEED * pace * mass,
        damage,
        ..Shot::new(LEAD_IN, centre_of(segment) + (forward * size).as_dvec3(), -forward)
    };
    let (actions, shot) = match reaction {
        Reaction::Stagger => (vec![shove(-1.2 * forward)], None),
        Reaction::Brace => (vec![Action::KnockDown, shove(1.5 * forward)], None),
        Reaction::Flail => (vec![throw(7.0 * Vec3::Y - forward)], None),
        Reaction::Curl => (vec![shove(6.0 * Vec3::Y.cross(forward) + Vec3::Y)], None),
        Reaction::Flinch | Reaction::Clutch => (Vec::new(), Some(shot(Segment::Trunk, 0.1 * HEALTH))),
        Reaction::Limp => {
            let goal = Action::Goal((2.0 * size * forward).as_dvec3());
            (vec![goal], Some(shot(Segment::Thigh, 0.1 * HEALTH)))
        }
        Reaction::Writhe => (vec![Action::Damage(0.8 * HEALTH)], Some(shot(Segment::Trunk, 0.0))),
        Reaction::GetUp => (vec![Action::KnockDown, shove(-1.5 * forward)], None),
    };
    builder.add_event(Event::at(LEAD_IN, actions))?;
    shot.map_or(Ok(()), |shot| builder.add_shot(shot).map(drop))
}
