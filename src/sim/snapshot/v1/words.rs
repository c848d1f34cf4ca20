//! Reads structs out of a buffer by the offsets of their words.

use glam::{IVec3, Quat, UVec3, Vec3};

use crate::error::Result;
use crate::sim::snapshot::common::damaged;

/// One of the buffers.
pub(super) struct Section {
    pub(super) name: &'static str,
    pub(super) words: Vec<u32>,
}

impl Section {
    /// The element of this index, where each has `size` words.
    pub(super) fn row(&self, index: usize, size: usize) -> Result<Words<'_>> {
        let words = self.words.chunks_exact(size).nth(index);
        words.map(Words).ok_or_else(|| damaged(&format!("`{}` is too short", self.name)))
    }

    pub(super) fn rows(&self, size: usize) -> impl Iterator<Item = Words<'_>> {
        self.words.chunks_exact(size).map(Words)
    }
}

#[derive(Clone, Copy)]
pub(super) struct Words<'a>(pub(super) &'a [u32]);

impl Words<'_> {
    pub(super) fn u(self, at: usize) -> u32 {
        self.0[at]
    }

    pub(super) fn f(self, at: usize) -> f32 {
        f32::from_bits(self.0[at])
    }

    pub(super) fn ivec3(self, at: usize) -> IVec3 {
        UVec3::from_slice(&self.0[at..]).as_ivec3()
    }

    pub(super) fn vec3(self, at: usize) -> Vec3 {
        Vec3::new(self.f(at), self.f(at + 1), self.f(at + 2))
    }

    pub(super) fn quat(self, at: usize) -> Quat {
        Quat::from_vec4(self.vec3(at).extend(self.f(at + 3)))
    }

    /// Tells whether a word has the bit of some number.
    pub(super) fn flags(self, at: usize) -> impl Fn(u32) -> bool + use<> {
        let word = self.0[at];
        move |bit| word >> bit & 1 != 0
    }
}
