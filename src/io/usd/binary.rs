//! `.usdc`: a crate of version 0.8. Values are written as they come, and the tables that index them go at the end.

use std::fs::File;
use std::io::{self, BufWriter, Seek, Write};

use half::f16;

use super::prims::{PrimSpec, Prims, Property};
use super::tables::{SpecKind, Tables};
use super::value::{Components, Kind, Value};
use super::{Encoder, Metadata, TOP};

const MAGIC_AND_VERSION: &[u8; 16] = b"PXR-USDC\0\x08\0\0\0\0\0\0";
const HEADER_BYTES: usize = 88;

// A field holds a representation of its value: these flags, a type, and 48 bits of the value or of its offset.
const IS_ARRAY: u64 = 1 << 63;
const IS_INLINE: u64 = 1 << 62;
const TYPE_SHIFT: u32 = 48;

// The types that no attribute has.
const TOKEN_LIST_EDIT: u64 = 32;
const PATH_LIST_EDIT: u64 = 34;
const REFERENCE_LIST_EDIT: u64 = 35;
const TOKEN_VECTOR: u64 = 41;
const SPECIFIER: u64 = 42;
const VARIABILITY: u64 = 44;
const TIME_SAMPLES: u64 = 46;
const DOUBLE_VECTOR: u64 = 48;

const DEF: u32 = 0;
const CLASS: u32 = 2;
const UNIFORM: u32 = 1;
// The first byte of a list edit.
const EXPLICIT: u8 = 0b11;
const PREPENDED: u8 = 1 << 5;

type Fields = Vec<(&'static str, u64)>;

pub(super) struct CrateWriter {
    out: BufWriter<File>,
    length: u64,
    tables: Tables,
    /// The root prim's path, and its children so far.
    top: u32,
    children: Vec<String>,
}

fn inline(kind: u64, bits: u32) -> u64 {
    IS_INLINE | kind << TYPE_SHIFT | u64::from(bits)
}

fn counted(count: usize, bytes: &[u8]) -> Vec<u8> {
    [&(count as u64).to_le_bytes(), bytes].concat()
}

impl CrateWriter {
    pub(super) fn new(mut out: BufWriter<File>, metadata: &Metadata) -> io::Result<Self> {
        out.write_all(&[0; HEADER_BYTES])?;
        let mut tables = Tables::new();
        let top = tables.path(&format!("/{TOP}"));
        let mut writer = Self { out, length: HEADER_BYTES as u64, tables, top, children: Vec::new() };
        let mut fields = writer.fields_of(metadata)?;
        fields.push(("primChildren", writer.token_vector(&[TOP])?));
        writer.tables.add_spec(Tables::ROOT, SpecKind::Root, &fields);
        Ok(writer)
    }

    /// Returns the offset. Each is a multiple of 8, so that a reader can map arrays in place.
    fn append(&mut self, bytes: &[u8]) -> io::Result<u64> {
        let (offset, padded) = (self.length, bytes.len().next_multiple_of(8));
        self.out.write_all(bytes)?;
        self.out.write_all(&[0; 8][..padded - bytes.len()])?;
        self.length += padded as u64;
        Ok(offset)
    }

    fn stored(&mut self, kind: u64, bytes: &[u8]) -> io::Result<u64> {
        Ok(kind << TYPE_SHIFT | self.append(bytes)?)
    }

    fn value(&mut self, value: &Value) -> io::Result<u64> {
        let bytes: Vec<u8> = match &value.components {
            Components::Ints(all) => bytemuck::cast_slice(all).to_vec(),
            Components::Floats(all) if value.kind == Kind::Half3 => {
                all.iter().flat_map(|&number| f16::from_f32(number).to_le_bytes()).collect()
            }
            Components::Floats(all) => bytemuck::cast_slice(all).to_vec(),
            Components::Doubles(all) => bytemuck::cast_slice(all).to_vec(),
            Components::Texts(all) if value.kind == Kind::String => {
                all.iter().flat_map(|text| self.tables.string(text).to_le_bytes()).collect()
            }
            Components::Texts(all) => self.token_indices(all),
        };
        let kind = value.kind as u64;
        match (value.is_array, <[u8; 4]>::try_from(&bytes[..])) {
            (true, _) => Ok(IS_ARRAY | self.stored(kind, &counted(value.count(), &bytes))?),
            (false, Ok(word)) => Ok(inline(kind, u32::from_le_bytes(word))),
            (false, Err(_)) => self.stored(kind, &bytes),
        }
    }

    fn token_indices(&mut self, names: &[impl AsRef<str>]) -> Vec<u8> {
        names.iter().flat_map(|name| self.tables.token(name.as_ref()).to_le_bytes()).collect()
    }

    fn token_vector(&mut self, names: &[impl AsRef<str>]) -> io::Result<u64> {
        let indices = self.token_indices(names);
        self.stored(TOKEN_VECTOR, &counted(names.len(), &indices))
    }

    fn list_edit(&mut self, kind: u64, header: u8, count: usize, items: &[u8]) -> io::Result<u64> {
        self.stored(kind, &[&[header], &counted(count, items)[..]].concat())
    }

    fn time_samples(&mut self, samples: &[(f64, Value)]) -> io::Result<u64> {
        let times: Vec<f64> = samples.iter().map(|sample| sample.0).collect();
        let times = self.stored(DOUBLE_VECTOR, &counted(times.len(), bytemuck::cast_slice(&times)))?;
        // The times and the values each come after the distance to them.
        let mut words: Vec<u64> = vec![8, times, 8, samples.len() as u64];
        for (_, value) in samples {
            words.push(self.value(value)?);
        }
        self.stored(TIME_SAMPLES, bytemuck::cast_slice(&words))
    }

    fn fields_of(&mut self, metadata: &Metadata) -> io::Result<Fields> {
        metadata.iter().map(|(key, value)| Ok((*key, self.value(value)?))).collect()
    }

    fn kind_fields(&mut self, kind: Option<&str>) -> Fields {
        let Some(kind) = kind else { return vec![("specifier", inline(SPECIFIER, CLASS))] };
        vec![
            ("specifier", inline(SPECIFIER, DEF)),
            ("typeName", inline(Kind::Token as u64, self.tables.token(kind))),
        ]
    }

    fn add_prim(&mut self, prims: &Prims, index: usize, parent: u32) -> io::Result<()> {
        let PrimSpec { name, kind, metadata, schemas, reference, properties, children, .. } = &prims.0[index];
        let path = self.tables.child(parent, name, false);
        let mut fields = [self.kind_fields(*kind), self.fields_of(metadata)?].concat();
        if !schemas.is_empty() {
            let names = self.token_indices(schemas);
            fields.push(("apiSchemas", self.list_edit(TOKEN_LIST_EDIT, PREPENDED, schemas.len(), &names)?));
        }
        if let Some(target) = reference {
            // No asset, the prim, a time offset of 0 and a time scale of 1, and no custom data.
            let indices = [self.tables.string(""), self.tables.path(target)];
            let item = [bytemuck::bytes_of(&indices), bytemuck::bytes_of(&[0.0_f64, 1.0]), &[0; 8]].concat();
            fields.push(("references", self.list_edit(REFERENCE_LIST_EDIT, PREPENDED, 1, &item)?));
        }
        let lists: [(&str, Vec<&String>); 2] = [
            ("properties", properties.iter().map(|property| &property.name).collect()),
            ("primChildren", children.iter().map(|&child| &prims.0[child].name).collect()),
        ];
        for (key, names) in lists.into_iter().filter(|list| !list.1.is_empty()) {
            fields.push((key, self.token_vector(&names)?));
        }
        self.tables.add_spec(path, SpecKind::Prim, &fields);
        properties.iter().try_for_each(|property| self.add_property(property, path))?;
        children.iter().try_for_each(|&child| self.add_prim(prims, child, path))
    }

    fn add_property(&mut self, property: &Property, prim: u32) -> io::Result<()> {
        let Property { name, kind, is_custom, is_uniform, default, samples, metadata, target } = property;
        let (is_relationship, mut fields) = (kind == "rel", self.fields_of(metadata)?);
        fields.extend(
            (!is_relationship).then(|| ("typeName", inline(Kind::Token as u64, self.tables.token(kind)))),
        );
        fields.extend(is_custom.then(|| ("custom", inline(Kind::Bool as u64, 1))));
        fields
            .extend((*is_uniform || is_relationship).then(|| ("variability", inline(VARIABILITY, UNIFORM))));
        if let Some(value) = default {
            fields.push(("default", self.value(value)?));
        }
        if !samples.is_empty() {
            fields.push(("timeSamples", self.time_samples(samples)?));
        }
        if let Some(target) = target {
            let (key, item) =
                (if is_relationship { "targetPaths" } else { "connectionPaths" }, self.tables.path(target));
            fields.push((key, self.list_edit(PATH_LIST_EDIT, EXPLICIT, 1, &item.to_le_bytes())?));
        }
        let path = self.tables.child(prim, name, true);
        self.tables.add_spec(
            path,
            if is_relationship { SpecKind::Relationship } else { SpecKind::Attribute },
            &fields,
        );
        Ok(())
    }
}

impl Encoder for CrateWriter {
    fn add(&mut self, prims: &Prims) -> io::Result<()> {
        self.children.extend(prims.0[0].children.iter().map(|&child| prims.0[child].name.clone()));
        prims.0[0].children.iter().try_for_each(|&child| self.add_prim(prims, child, self.top))
    }

    fn finish(mut self: Box<Self>) -> io::Result<()> {
        let (children, mut fields) = (std::mem::take(&mut self.children), self.kind_fields(Some("Xform")));
        fields.push(("primChildren", self.token_vector(&children)?));
        self.tables.add_spec(self.top, SpecKind::Prim, &fields);
        let (sections, mut contents) = (self.tables.sections(), Vec::new());
        for (name, bytes) in &sections {
            let place = [self.append(bytes)?, bytes.len() as u64];
            contents.extend([format!("{name:\0<16}").as_bytes(), bytemuck::bytes_of(&place)].concat());
        }
        let contents_at = self.append(&counted(sections.len(), &contents))?;
        self.out.rewind()?;
        self.out.write_all(&[&MAGIC_AND_VERSION[..], &contents_at.to_le_bytes()].concat())?;
        self.out.flush()
    }
}
