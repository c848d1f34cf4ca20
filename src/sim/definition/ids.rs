//! The handles of rigs and ragdolls.

/// A rig that was added to a [`WorldBuilder`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct RigId(pub(crate) u32);

impl RigId {
    /// The rig's number, in the order of adding.
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// A ragdoll of one world: its slot, and how many have had that before. It goes stale when the ragdoll is removed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct RagdollId(pub(crate) u32, pub(crate) u32);

impl RagdollId {
    /// Its slot, which is its row in states and pose files. Slots are in the order of the builder's calls.
    pub fn index(self) -> usize {
        self.0 as usize
    }
}
