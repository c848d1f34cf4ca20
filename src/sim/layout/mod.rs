//! What the CPU and the shaders share.

mod agent_structs;
mod constants;
mod structs;
mod words;

use std::mem::offset_of;

pub(crate) use agent_structs::*;
pub(crate) use constants::*;
pub(crate) use structs::*;
pub(crate) use words::*;

use crate::gpu::layout::declare_constants;
use crate::gpu::shader::Constants;

/// Sixteen bytes of a buffer that holds several kinds of thing.
pub(crate) type Row = [u32; 4];

declare_constants! {
    struct_sizes;
    RULE_ROWS: u32 = (size_of::<Rule>() / size_of::<Row>()) as u32;
    RULE_REPEATS: u32 = 1;
    RULE_OWN_ACTIONS: u32 = 2;
    ACTION_ROWS: u32 = (size_of::<Action>() / size_of::<Row>()) as u32;
    CLIP_MOTION_ROWS: u32 = (size_of::<ClipMotion>() / size_of::<Row>()) as u32;
    LIMB_ROWS: u32 = (size_of::<Limb>() / size_of::<Row>()) as u32;
    RAGDOLL_WORDS: u32 = (size_of::<Ragdoll>() / size_of::<u32>()) as u32;
    RAGDOLL_FLAGS_WORD: u32 = (offset_of!(Ragdoll, flags) / size_of::<u32>()) as u32;
}

#[cfg(test)]
pub(crate) fn all_structs() -> Vec<crate::gpu::layout::StructLayout> {
    [structs::STRUCTS, agent_structs::STRUCTS].concat()
}

/// The constants that are the same in every world.
pub(crate) fn shared_constants() -> Constants {
    let mut constants = plain_constants();
    constants.extend(struct_sizes());
    constants
}
