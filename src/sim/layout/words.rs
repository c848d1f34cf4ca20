//! Reading and writing the packed words of the shared structs, as the shaders do.

use glam::{DVec3, IVec3, Quat};

use super::constants::{
    EXACT_SPLIT, FAULTS, NOT_FINITE, POSITION_UNIT, SPLIT_MASK, SPLIT_SHIFT, SPLIT_STRIDE, WORLD_EDGE,
};
use super::structs::Slot;
use crate::error::{Error, Result};

/// `NOT_FINITE`, `LEFT_WORLD` or 0.
pub(crate) fn fault_of(info: u32) -> u32 {
    if info & FAULTS == 0 { 0 } else { info & NOT_FINITE }
}

pub(crate) fn with_fault(info: u32, fault: u32) -> u32 {
    info & !NOT_FINITE | fault
}

/// The number of contacts that share a body's mass.
pub(crate) fn split_of(info: u32) -> u32 {
    let code = info >> SPLIT_SHIFT & SPLIT_MASK;
    code + code.saturating_sub(EXACT_SPLIT) * (SPLIT_STRIDE - 1)
}

/// The bits of `Body::info` that stand for that number.
pub(crate) fn split_bits(split: u32) -> u32 {
    let code = split.min(EXACT_SPLIT) + split.saturating_sub(EXACT_SPLIT).div_ceil(SPLIT_STRIDE);
    code.clamp(1, SPLIT_MASK) << SPLIT_SHIFT
}

impl Slot {
    pub(crate) fn of_rotation(rotation: Quat) -> Self {
        Self { value: rotation.xyz(), word: rotation.w.to_bits() }
    }

    pub(crate) fn rotation(self) -> Quat {
        Quat::from_vec4(self.value.extend(f32::from_bits(self.word)))
    }
}

/// A place in the scene in fixed point, if it is in the world round `origin`.
pub(crate) fn to_fixed(origin: DVec3, position: DVec3) -> Option<IVec3> {
    let relative = position - origin;
    let is_inside = relative.abs().cmple(DVec3::splat(WORLD_EDGE.into())).all();
    is_inside.then(|| (relative / f64::from(POSITION_UNIT)).round().as_ivec3())
}

/// The same, or an error that says where the world ends.
pub(crate) fn to_fixed_inside(origin: DVec3, point: DVec3) -> Result<IVec3> {
    let outside =
        || Error::input(format!("{point} is outside the world, which ends {WORLD_EDGE} m from {origin}"));
    to_fixed(origin, point).ok_or_else(outside)
}

/// The flags that are wanted.
pub(crate) fn bits<const N: usize>(flags: [(u32, bool); N]) -> u32 {
    flags.into_iter().filter(|&(_, is_set)| is_set).fold(0, |all, (flag, _)| all | flag)
}
