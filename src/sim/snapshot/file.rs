//! A snapshot's bytes. `docs/snapshots.md` has the format.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::io::{Error, Result};

const MAGIC: &[u8; 8] = b"THRONGSS";
const VERSION: u32 = 1;
/// Bytes of a buffer that are compressed together. It bounds the memory that saving and restoring take.
pub(super) const CHUNK_BYTES: usize = 1 << 24;
const FASTEST: u8 = 1;

/// The whole state of a [`World`](crate::World) at one step, compressed and checksummed.
#[derive(Clone)]
pub struct Snapshot {
    bytes: Vec<u8>,
    pub(super) header: Header,
}

/// What is known of a snapshot without unpacking it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Header {
    /// The version of throng, the adapter, its driver and the shader checks, which all bear on rounding.
    pub(super) made_with: String,
    /// A checksum of the rigs, clips, level, events and settings.
    pub(super) content: u32,
    pub(super) shape: Shape,
    pub(super) steps: u32,
    pub(super) marked_step: u32,
    pub(super) dropped_contacts: u64,
    pub(super) deaths_taken: u64,
    pub(super) wakes_all: bool,
    pub(super) sections: Vec<Section>,
    /// What the maker needs in order to build the same world again.
    pub(super) source: serde_json::Value,
}

/// What must be the same in the world that it is put back in.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Shape {
    pub(super) ragdolls: usize,
    /// A checksum of each ragdoll's rig and first lane.
    pub(super) placement: u32,
    pub(super) templates: usize,
    pub(super) clip_rows: usize,
    pub(super) lanes: usize,
    pub(super) pages: Vec<u32>,
    pub(super) planes: u32,
    /// The switches that the kernels are compiled with.
    pub(super) features: Vec<String>,
    /// In whole metres.
    pub(super) origin: [i64; 3],
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Section {
    pub(super) name: String,
    pub(super) page: usize,
    /// Once unpacked.
    pub(super) bytes: u64,
    /// Where each chunk is in the file.
    chunks: Vec<Range<usize>>,
}

/// Gathers the sections.
pub(super) struct Writer {
    bytes: Vec<u8>,
    sections: Vec<Section>,
}

impl Writer {
    pub(super) fn new() -> Self {
        Self { bytes: [&MAGIC[..], &VERSION.to_le_bytes()].concat(), sections: Vec::new() }
    }

    /// `read` gives part of the section's bytes.
    pub(super) fn add(
        &mut self,
        (name, page): (&str, usize),
        size: usize,
        read: impl Fn(Range<usize>) -> Result<Vec<u8>>,
    ) -> Result<()> {
        let mut chunks: Vec<Range<usize>> = Vec::new();
        for first in (0..size).step_by(CHUNK_BYTES) {
            let (start, plain) = (self.bytes.len(), read(first..size.min(first + CHUNK_BYTES))?);
            self.bytes.extend(miniz_oxide::deflate::compress_to_vec(&plain, FASTEST));
            chunks.push(start..self.bytes.len());
        }
        self.sections.push(Section { name: name.into(), page, bytes: size as u64, chunks });
        Ok(())
    }

    pub(super) fn finish(mut self, header: Header) -> Snapshot {
        let header = Header { sections: self.sections, ..header };
        let text = serde_json::json!(header).to_string();
        self.bytes.extend(text.bytes().chain((text.len() as u32).to_le_bytes()));
        self.bytes.extend(crc32fast::hash(&self.bytes).to_le_bytes());
        Snapshot { bytes: self.bytes, header }
    }
}

impl Snapshot {
    /// Reads what [`Snapshot::as_bytes`] gave. Anything cut short or damaged is refused.
    pub fn from_bytes(bytes: Vec<u8>) -> Result<Self> {
        let version =
            bytes.strip_prefix(MAGIC).and_then(<[u8]>::first_chunk).copied().map(u32::from_le_bytes);
        let version = version.ok_or_else(|| Error::input("is not a snapshot"))?;
        if version != VERSION {
            return Err(Error::input(format!(
                "is a snapshot of version {version}, and this throng reads version {VERSION}; a newer one may read it"
            )));
        }
        let is_whole = |(rest, sum): &(&[u8], &[u8; 4])| crc32fast::hash(rest).to_le_bytes() == **sum;
        let (rest, _) =
            bytes.split_last_chunk().filter(is_whole).ok_or_else(|| damaged("its checksum is wrong"))?;
        let text = rest.split_last_chunk().and_then(|(rest, length)| {
            rest.get(rest.len().checked_sub(u32::from_le_bytes(*length) as usize)?..)
        });
        let header: Header = serde_json::from_slice(text.unwrap_or_default())
            .map_err(|error| damaged(&format!("its header cannot be read ({error})")))?;
        let is_inside = |section: &Section| {
            section.chunks.len() as u64 == section.bytes.div_ceil(CHUNK_BYTES as u64)
                && section.chunks.iter().all(|chunk| rest.get(chunk.clone()).is_some())
        };
        match header.sections.iter().find(|section| !is_inside(section)) {
            Some(section) => Err(damaged(&format!("`{}` lies outside the file", section.name))),
            None => Ok(Self { bytes, header }),
        }
    }

    /// The contents of a `.snap` file.
    pub fn as_bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// The steps that its world had taken.
    pub fn steps(&self) -> u32 {
        self.header.steps
    }

    pub(crate) fn source(&self) -> &serde_json::Value {
        &self.header.source
    }

    pub(super) fn section(&self, (name, page): (&str, usize)) -> Result<&Section> {
        let found =
            self.header.sections.iter().find(|section| (section.name.as_str(), section.page) == (name, page));
        found.ok_or_else(|| damaged(&format!("it has no `{name}`")))
    }

    #[cfg(fuzzing)]
    pub(crate) fn unpack_all(&self) -> Result<()> {
        let mut chunks = self.header.sections.iter().flat_map(|section| self.chunks(section));
        chunks.try_for_each(|chunk| chunk.map(drop))
    }

    /// Each chunk's place in the section, and its bytes.
    pub(super) fn chunks<'a>(
        &'a self,
        section: &'a Section,
    ) -> impl Iterator<Item = Result<(u64, Vec<u8>)>> + 'a {
        (0..section.bytes).step_by(CHUNK_BYTES).zip(&section.chunks).map(|(first, chunk)| {
            let size = (section.bytes - first).min(CHUNK_BYTES as u64) as usize;
            let plain = miniz_oxide::inflate::decompress_to_vec_with_limit(&self.bytes[chunk.clone()], size);
            let plain = plain.ok().filter(|plain| plain.len() == size);
            Ok((first, plain.ok_or_else(|| damaged(&format!("`{}` cannot be unpacked", section.name)))?))
        })
    }
}

pub(super) fn damaged(how: &str) -> Error {
    Error::input(format!("the snapshot is damaged or cut short: {how}"))
}

impl std::fmt::Debug for Snapshot {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Snapshot").field("steps", &self.steps()).field("bytes", &self.bytes.len()).finish()
    }
}
