//! The header of a snapshot of version 1.

use std::ops::Range;

use serde::Deserialize;

/// The rest of its header.
#[derive(Clone, Debug, Deserialize)]
pub(super) struct Index {
    pub(super) shape: Shape,
    pub(super) marked_step: u32,
    pub(super) dropped_contacts: u64,
    pub(super) deaths_taken: u32,
    pub(super) wakes_all: bool,
    pub(super) sections: Vec<SectionPlace>,
}

#[derive(Clone, Debug, Deserialize)]
pub(super) struct Shape {
    pub(super) ragdolls: usize,
    /// A checksum of each ragdoll's rig and first lane.
    pub(super) placement: u32,
    pub(super) templates: usize,
    pub(super) lanes: u16,
    /// The workgroups of each.
    pub(super) pages: Vec<u32>,
    pub(super) features: Vec<String>,
    pub(super) origin: [i64; 3],
}

#[derive(Clone, Debug, Deserialize)]
pub(super) struct SectionPlace {
    pub(super) name: String,
    pub(super) page: usize,
    pub(super) bytes: usize,
    pub(super) chunks: Vec<Range<usize>>,
}
