//! What an `[[event]]` does, in the order that it does it.

use glam::Vec3;

use super::rig::pick;
use crate::character::Character;
use crate::error::Result;
use crate::rig::{Rig, SpringKind};
use crate::scene::parse::Entry;
use crate::scene::schema::{EventTable, Grip, Hold, Springs, Strength, TableOnly, Vector};
use crate::sim::{Action, Bodies, Handhold, Mode, ModeChange, Play};

impl EventTable {
    /// Every action except wind, for ragdolls of this rig and character, in which names are checked.
    /// `order` is what its steering keys come to.
    pub(super) fn actions(
        &self,
        rig: &Rig,
        character: &Character,
        order: Option<Action>,
        entry: &Entry<'_>,
    ) -> Result<Vec<Action>> {
        self.check_names(rig, character, entry)?;
        let bodies = match (&self.bone.0[..], &self.chain.0[..]) {
            ([], []) => Bodies::All,
            (bones, []) => Bodies::Only(bones.to_vec()),
            ([], chains) => Bodies::Chains(chains.to_vec()),
            _ => {
                let picked = pick(rig, &self.bone, &self.chain, entry)?;
                Bodies::Only(picked.into_iter().map(|body| rig.bodies[body].bone.clone()).collect())
            }
        };
        let settings = [
            self.spawn.then_some(Action::Spawn),
            self.wake.then_some(Action::Wake),
            self.preset.clone().map(Action::Preset),
            self.springs.map(|springs| Action::Springs(springs.kind())),
            self.gravity_factor.map(|factor| Action::GravityFactor(factor.0)),
            self.stiffness_factor.map(|factor| Action::StiffnessFactor(factor.0)),
            self.rigidity.map(|share| Action::Rigidity(share.0)),
            self.self_collision.map(Action::SelfCollision),
            self.play().map(Action::Play),
            self.velocity.map(|velocity| Action::Travel(velocity.as_vec3())),
            self.speed.map(|speed| Action::TravelFacing(character.forward.unwrap_or(Vec3::Z) * speed.0)),
            order,
            self.mode.map(|mode| Action::Mode(self.mode_change(mode, &bodies))),
            self.strength.map(|Strength(fade)| Action::Strength {
                to: fade.to.0,
                over: fade.over.0,
                back: fade.back.map(f32::from),
            }),
        ];
        let hold = |Hold(grip): &Hold| Action::Hold(grip.bone.clone(), grip.point.map(|point| point.0));
        let grip = |Grip(keys): &Grip| {
            let rail = keys.point.zip(keys.to).map(|(start, end)| Handhold::Rail(start.0, end.0));
            let handhold = rail.or(keys.point.map(|point| Handhold::Point(point.0)));
            Action::Grip(keys.bone.clone(), handhold.unwrap_or(Handhold::Here))
        };
        let joints = (self.hold.0.iter().map(hold))
            .chain(self.release.0.iter().cloned().map(Action::Release))
            .chain(self.grip.0.iter().map(grip))
            .chain(self.knock_down.then_some(Action::KnockDown))
            .chain(self.let_go.0.iter().cloned().map(Action::LetGo))
            .chain(self.breaks.0.iter().cloned().map(Action::Break));
        let pushes = [
            self.set_velocity.map(|velocity| Action::SetVelocity(velocity.as_vec3(), bodies.clone())),
            self.push.map(|velocity| Action::Push(velocity.as_vec3(), bodies.clone())),
            self.impulse.map(Vector::as_vec3).and_then(|impulse| match self.point {
                Some(point) => Some(Action::Impulse(impulse, point.0)),
                None => self.bone.0.first().map(|bone| Action::ImpulseOn(impulse, bone.clone())),
            }),
            self.blast.map(|TableOnly(blast)| Action::Blast {
                position: blast.position.0,
                radius: blast.radius.0,
                speed: blast.speed.0,
            }),
            self.shatter().map(|shatter| Action::Shatter {
                centre: shatter.centre.map_or_else(|| centre_of_mass(rig), Vector::as_vec3),
                speed: shatter.speed.0,
                spin: shatter.spin.as_vec3().map(f32::to_radians),
            }),
            self.blast.filter(|blast| blast.0.damage.0 > 0.0).map(|TableOnly(blast)| Action::BlastDamage {
                position: blast.position.0,
                radius: blast.radius.0,
                damage: blast.damage.0,
            }),
            self.damage.map(|damage| Action::Damage(damage.0)),
            self.kill.then_some(Action::Kill),
            self.remove.then_some(Action::Remove),
        ];
        Ok(settings.into_iter().flatten().chain(joints).chain(pushes.into_iter().flatten()).collect())
    }

    /// The engine would refuse these too, but its error would not name the key.
    fn check_names(&self, rig: &Rig, character: &Character, entry: &Entry<'_>) -> Result<()> {
        pick(rig, &self.bone, &self.chain, entry)?;
        let held = self.hold.0.iter().map(|hold| ("hold", &hold.0.bone));
        let released = self.let_go.0.iter().map(|bone| ("let_go", bone));
        for (key, bone) in held.chain(released).chain(self.breaks.0.iter().map(|bone| ("break", bone))) {
            rig.body_index(bone).map_err(|error| entry.key(key, error))?;
        }
        let gripping = self.grip.0.iter().map(|grip| ("grip", &grip.0.bone));
        for (key, bone) in gripping.chain(self.release.0.iter().map(|bone| ("release", bone))) {
            rig.arm_ending_in(bone).map_err(|error| entry.key(key, error))?;
        }
        if let Some(preset) = &self.preset {
            rig.variant_index(preset).map_err(|error| entry.key("preset", error))?;
        }
        if let Some(clip) = self.clip.as_ref().and_then(|clip| clip.0.as_ref()) {
            character.clip_index(clip).map_err(|error| entry.key("clip", error))?;
        }
        Ok(())
    }

    fn play(&self) -> Option<Play> {
        let default = Play::default();
        Some(Play {
            clip: self.clip.clone()?.0,
            time: self.clip_time.map_or(default.time, f32::from),
            keep_phase: self.keep_phase.unwrap_or(default.keep_phase),
            speed: self.clip_speed.map_or(default.speed, f32::from),
            looping: self.looping.unwrap_or(default.looping),
            fade: self.fade.map_or(default.fade, f32::from),
        })
    }

    fn mode_change(&self, mode: Mode, bodies: &Bodies) -> ModeChange {
        let default = ModeChange::from(mode);
        ModeChange {
            mode,
            bodies: bodies.clone(),
            easy: self.easy.unwrap_or(default.easy),
            from: self.from.unwrap_or(default.from),
            velocity_scale: self.velocity_scale.map_or(default.velocity_scale, f32::from),
        }
    }
}

fn centre_of_mass(rig: &Rig) -> Vec3 {
    rig.bodies.iter().map(|body| (body.rest * body.mass_frame()).position * body.mass).sum::<Vec3>()
        / rig.mass()
}

impl Springs {
    fn kind(self) -> Option<SpringKind> {
        match self {
            Self::Force => Some(SpringKind::Force),
            Self::Acceleration => Some(SpringKind::Acceleration),
            Self::Own => None,
        }
    }
}
