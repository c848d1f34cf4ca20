use super::{Body, Joint, Rig};

/// The name of a rig's own settings, which every preset is applied over.
pub const DEFAULT_PRESET: &str = "Default";

/// A named set of bodies and joints that stand in for some of a rig's. A ragdoll can switch preset while running.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Preset {
    /// Unique in the rig.
    pub name: String,
    /// Each with the index of the body that it replaces, whose bone and centre of mass it must keep.
    pub bodies: Vec<(usize, Body)>,
    /// Each with the index of the joint that it replaces, whose two bodies it must keep.
    pub joints: Vec<(usize, Joint)>,
}

impl Preset {
    /// The differences of `changed` from `default`, two versions of one rig.
    pub fn between(name: impl Into<String>, default: &Rig, changed: &Rig) -> Self {
        fn differences<T: Clone + PartialEq>(default: &[T], changed: &[T]) -> Vec<(usize, T)> {
            changed
                .iter()
                .cloned()
                .enumerate()
                .filter(|(index, part)| default.get(*index) != Some(part))
                .collect()
        }
        Self {
            name: name.into(),
            bodies: differences(&default.bodies, &changed.bodies),
            joints: differences(&default.joints, &changed.joints),
        }
    }
}

impl Rig {
    /// The position of a preset in [`Rig::variants`]. The error lists the names that exist.
    pub(crate) fn variant_index(&self, preset: &str) -> crate::Result<usize> {
        let names = self.presets.iter().map(|preset| preset.name.as_str());
        crate::error::find_by_name("preset", preset, [DEFAULT_PRESET].into_iter().chain(names))
    }

    /// The rig as it is, and then as each preset makes it.
    pub(crate) fn variants(&self) -> Vec<Self> {
        let default = Self { presets: Vec::new(), ..self.clone() };
        let with_preset = |preset: &Preset| {
            let mut rig = default.clone();
            preset.bodies.iter().for_each(|(index, body)| rig.bodies[*index] = body.clone());
            preset.joints.iter().for_each(|(index, joint)| rig.joints[*index] = joint.clone());
            rig
        };
        [default.clone()].into_iter().chain(self.presets.iter().map(with_preset)).collect()
    }
}
