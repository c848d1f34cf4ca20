//! What a picture shows of a world, and in what colours.

use crate::sim::RagdollId;

/// What ragdolls are drawn as. One whose character has no mesh is always drawn as its colliders.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Show {
    /// Their characters' meshes
    #[default]
    Skins,
    /// What the solver sees
    Colliders,
    /// See-through colliders over the skins: orange where they stand out, and blue where they are inside
    Both,
}

impl Show {
    /// Every choice.
    pub const ALL: &[Self] = &[Self::Skins, Self::Colliders, Self::Both];

    /// As on the command line.
    pub fn name(self) -> &'static str {
        ["skins", "colliders", "both"][self as usize]
    }
}

/// What a body's colour says.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Colouring {
    /// Each ragdoll has its own, and skins keep their materials
    #[default]
    Ragdoll,
    /// Blue is controlled, yellow powered and red limp
    Mode,
    /// From blue at rest to red at 10 m/s
    Speed,
    /// Orange is awake and slate asleep
    Sleep,
    /// From blue to red at a 20 mm gap, 10° past a limit or a 40 mm overlap, in the last sample
    Error,
}

impl Colouring {
    /// Every choice.
    pub const ALL: &[Self] = &[Self::Ragdoll, Self::Mode, Self::Speed, Self::Sleep, Self::Error];

    /// As on the command line.
    pub fn name(self) -> &'static str {
        ["ragdoll", "mode", "speed", "sleep", "error"][self as usize]
    }
}

/// How a world is drawn. The overlays leave out ragdolls that are under 16 pixels across.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Style {
    /// Skins or colliders.
    pub show: Show,
    /// What the colours say.
    pub colouring: Colouring,
    /// An overlay of lines from each joint to the centres of its two bodies.
    pub skeletons: bool,
    /// An overlay of swing cones and twist arcs, which turn red past their limits.
    pub limits: bool,
    /// An overlay of the contacts that bear a load, with the way that each pushes. Sleepers have none.
    pub contacts: bool,
    /// Metres from the eye beyond which ragdolls are drawn as their colliders, which is faster.
    pub skin_distance: Option<f32>,
    /// The one ragdoll that keeps its colours and overlays. The rest go grey, or are left out if they would hide it.
    pub focus: Option<RagdollId>,
}
