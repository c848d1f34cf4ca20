use crate::error::{Result, find_by_name};

/// Says what a collider or a piece of a level meets: two things collide if each is in a layer of the other's mask.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct CollisionFilter {
    /// A bit for each layer that it is in. Bits 8 to 31 are free for layers of your own.
    pub layer: u32,
    /// A bit for each layer that it collides with.
    pub mask: u32,
}

impl CollisionFilter {
    /// The layer of colliders unless they say otherwise.
    pub const RAGDOLL_LAYER: u32 = 1;
    /// The layer of the ground, and of levels unless they say otherwise.
    pub const LEVEL_LAYER: u32 = 1 << 1;
    /// The layer of the `prop` preset.
    pub const PROP_LAYER: u32 = 1 << 2;
    /// The layer of the `projectile` preset.
    pub const PROJECTILE_LAYER: u32 = 1 << 3;
    /// The layer of the `debris` preset.
    pub const DEBRIS_LAYER: u32 = 1 << 4;
    /// The layer of the `controller` preset.
    pub const CONTROLLER_LAYER: u32 = 1 << 5;

    /// The filter of the ground, and of levels unless they say otherwise.
    pub const LEVEL: Self = Self::new(Self::LEVEL_LAYER, u32::MAX);
    /// Meets only the level and the ground.
    pub const DEBRIS: Self = Self::new(Self::DEBRIS_LAYER, Self::LEVEL_LAYER);

    /// Every named preset. `docs/reference/scenes.md` says what each is for.
    pub const PRESETS: &'static [(&'static str, Self)] = &[
        ("ragdoll", Self::new(Self::RAGDOLL_LAYER, u32::MAX)),
        ("level", Self::LEVEL),
        ("prop", Self::new(Self::PROP_LAYER, u32::MAX)),
        ("projectile", Self::new(Self::PROJECTILE_LAYER, !(Self::PROJECTILE_LAYER | Self::CONTROLLER_LAYER))),
        ("debris", Self::DEBRIS),
        ("controller", Self::new(Self::CONTROLLER_LAYER, !Self::RAGDOLL_LAYER)),
        ("none", Self::new(0, 0)),
    ];

    /// A filter from its parts.
    pub const fn new(layer: u32, mask: u32) -> Self {
        Self { layer, mask }
    }

    /// One of [`CollisionFilter::PRESETS`]. The error lists the names that exist.
    pub fn preset(name: &str) -> Result<Self> {
        let names = Self::PRESETS.iter().map(|&(name, _)| name);
        find_by_name("collision preset", name, names).map(|index| Self::PRESETS[index].1)
    }

    /// Whether the two collide.
    pub const fn meets(self, other: Self) -> bool {
        self.layer & other.mask != 0 && other.layer & self.mask != 0
    }
}

impl Default for CollisionFilter {
    /// The `ragdoll` preset, which meets everything.
    fn default() -> Self {
        Self::new(Self::RAGDOLL_LAYER, u32::MAX)
    }
}
