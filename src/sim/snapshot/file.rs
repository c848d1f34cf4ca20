//! A snapshot's bytes: compressed blocks, and a header that says what is in them.

use std::collections::BTreeMap;
use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::columns::{ColumnViews, width_of};
use super::common::damaged;
use super::tables::Tables;
use super::v1_header;
use crate::error::{Error, Result};

const MAGIC: &[u8; 8] = b"THRONGSS";
const VERSION: u32 = 2;
const FASTEST: u8 = 1;
/// Far above the blocks that are written, and small enough to hold in memory.
const MAX_BLOCK_BYTES: usize = 1 << 30;
/// What DEFLATE can make of one byte, at most.
const MAX_INFLATION: usize = 1032;

/// The whole state of a [`World`](crate::World) at one step, compressed and checksummed.
#[derive(Clone)]
pub struct Snapshot {
    bytes: Vec<u8>,
    pub(super) header: Header,
    pub(super) contents: Contents,
}

/// What every version knows of itself.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Header {
    /// The version of throng, the adapter, its driver and the shader checks, which all bear on rounding.
    pub(super) made_with: String,
    /// A checksum of the rigs, clips, level, events and settings, as that version lays them out.
    pub(super) content: u32,
    pub(super) steps: u32,
    /// What the maker needs in order to build the same world again.
    pub(super) source: serde_json::Value,
}

#[derive(Clone)]
pub(super) enum Contents {
    Blocks(Index),
    Version1(v1_header::Index),
}

/// The rest of the header.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Index {
    /// In whole metres.
    pub(super) origin: [i64; 3],
    /// The switches that the kernels were compiled with, which bear only on rounding.
    pub(super) kernels: Vec<String>,
    /// The name and the type of each, in the order that a block has them. A name starts with its table's and a dot.
    columns: Vec<(String, String)>,
    pub(super) blocks: Vec<Block>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Block {
    /// Where it is in the file.
    bytes: Range<usize>,
    /// Of each table that has any.
    rows: BTreeMap<String, usize>,
}

impl Block {
    pub(super) fn rows_of(&self, table: &str) -> usize {
        self.rows.get(table).copied().unwrap_or(0)
    }
}

pub(super) struct Writer {
    bytes: Vec<u8>,
    index: Index,
}

impl Writer {
    pub(super) fn new(origin: [i64; 3], kernels: Vec<String>) -> Self {
        let columns =
            Tables::default().to_columns().into_iter().map(|(name, kind, _)| (name, kind.into())).collect();
        let index = Index { origin, kernels, columns, blocks: Vec::new() };
        Self { bytes: [&MAGIC[..], &VERSION.to_le_bytes()].concat(), index }
    }

    pub(super) fn add(&mut self, tables: &Tables) {
        let columns: Vec<Vec<u8>> = tables.to_columns().into_iter().map(|column| column.2).collect();
        let start = self.bytes.len();
        self.bytes.extend(miniz_oxide::deflate::compress_to_vec(&columns.concat(), FASTEST));
        let rows =
            tables.sizes().into_iter().filter(|size| size.1 > 0).map(|(name, rows)| (name.into(), rows));
        self.index.blocks.push(Block { bytes: start..self.bytes.len(), rows: rows.collect() });
    }

    pub(super) fn finish(mut self, header: Header) -> Snapshot {
        #[derive(Serialize)]
        struct Both<'a> {
            #[serde(flatten)]
            header: &'a Header,
            #[serde(flatten)]
            index: &'a Index,
        }
        let text = serde_json::json!(Both { header: &header, index: &self.index }).to_string();
        self.bytes.extend(text.bytes().chain((text.len() as u32).to_le_bytes()));
        self.bytes.extend(crc32fast::hash(&self.bytes).to_le_bytes());
        Snapshot { bytes: self.bytes, header, contents: Contents::Blocks(self.index) }
    }
}

impl Snapshot {
    /// Reads what [`Snapshot::as_bytes`] gave, in this release or an earlier one. Anything cut short or damaged is refused.
    pub fn from_bytes(bytes: Vec<u8>) -> Result<Self> {
        let version =
            bytes.strip_prefix(MAGIC).and_then(<[u8]>::first_chunk).copied().map(u32::from_le_bytes);
        let version = version.ok_or_else(|| Error::input("is not a snapshot"))?;
        if !(1..=VERSION).contains(&version) {
            return Err(Error::input(format!(
                "is a snapshot of version {version}, and this throng reads up to version {VERSION}; a newer one may read it"
            )));
        }
        let is_whole = |(rest, sum): &(&[u8], &[u8; 4])| crc32fast::hash(rest).to_le_bytes() == **sum;
        let (rest, _) =
            bytes.split_last_chunk().filter(is_whole).ok_or_else(|| damaged("its checksum is wrong"))?;
        let text = rest.split_last_chunk().and_then(|(rest, length)| {
            rest.get(rest.len().checked_sub(u32::from_le_bytes(*length) as usize)?..)
        });
        let text = text.unwrap_or_default();
        let unreadable = |error: serde_json::Error| damaged(&format!("its header cannot be read ({error})"));
        let header: Header = serde_json::from_slice(text).map_err(unreadable)?;
        let contents = match version {
            1 => serde_json::from_slice(text).map(Contents::Version1),
            _ => serde_json::from_slice(text).map(Contents::Blocks),
        };
        if header.steps > i32::MAX as u32 {
            return Err(damaged("it has taken more steps than any run"));
        }
        Ok(Self { contents: contents.map_err(unreadable)?, header, bytes })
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

    /// Part of the file, which must unpack to exactly `size` bytes.
    pub(super) fn inflate(&self, bytes: Range<usize>, size: usize) -> Result<Vec<u8>> {
        let packed = self.bytes.get(bytes).ok_or_else(|| damaged("a block lies outside the file"))?;
        let plain = miniz_oxide::inflate::decompress_to_vec_with_limit(packed, size);
        plain.ok().filter(|plain| plain.len() == size).ok_or_else(|| damaged("a block cannot be unpacked"))
    }

    pub(super) fn tables(&self, index: &Index, block: &Block) -> Result<Tables> {
        let mut sizes: Vec<usize> = Vec::new();
        for (name, kind) in &index.columns {
            let width =
                width_of(kind).ok_or_else(|| damaged(&format!("`{name}` has the unknown type `{kind}`")))?;
            sizes.push(block.rows_of(name.split('.').next().unwrap_or_default()).saturating_mul(width));
        }
        let size = sizes.iter().copied().fold(0, usize::saturating_add);
        let memory = Tables::memory(|table| block.rows_of(table));
        // Rows cost memory even if the file has no column of theirs.
        let most = MAX_BLOCK_BYTES.min(block.bytes.len().saturating_mul(4 * MAX_INFLATION));
        if size.max(memory) > most {
            return Err(damaged("a block claims more rows than it can hold"));
        }
        let plain = self.inflate(block.bytes.clone(), size)?;
        let (mut rest, mut columns) = (&plain[..], ColumnViews::new());
        for ((name, kind), size) in index.columns.iter().zip(sizes) {
            columns.insert(name, (kind, rest.split_off(..size).unwrap_or_default()));
        }
        Tables::from_columns(|table| block.rows_of(table), &columns)
            .map_err(|name| damaged(&format!("`{name}` has the wrong type")))
    }

    #[cfg(fuzzing)]
    pub(crate) fn unpack_all(&self) -> Result<()> {
        match &self.contents {
            Contents::Blocks(index) => index
                .blocks
                .iter()
                .try_for_each(|block| self.tables(index, block).map(|tables| drop(tables.by_ragdoll()))),
            Contents::Version1(index) => index.unpack_all(self),
        }
    }
}

impl std::fmt::Debug for Snapshot {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Snapshot").field("steps", &self.steps()).field("bytes", &self.bytes.len()).finish()
    }
}
