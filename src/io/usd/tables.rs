//! The tables of a crate: its tokens, strings, fields, paths and specs.

use std::collections::HashMap;
use std::hash::Hash;

/// Ends the fields of a spec.
const END_OF_SET: u32 = u32::MAX;
// What follows a path in the table, unless it has both a child and a sibling: then the distance to the sibling.
const SIBLING_NEXT: i32 = 0;
const CHILD_NEXT: i32 = -1;
const NOTHING_NEXT: i32 = -2;

#[derive(Clone, Copy)]
pub(super) enum SpecKind {
    Attribute = 1,
    Prim = 6,
    Root = 7,
    Relationship = 8,
}

pub(super) struct Tables {
    tokens: Interner<String>,
    /// Each is a token.
    strings: Interner<u32>,
    /// Each has a token for its name, and the representation of its value.
    fields: Interner<(u32, u64)>,
    field_sets: Vec<u32>,
    /// Each has its parent, and the token of its last part, which is negative for a property.
    paths: Interner<(u32, i32)>,
    /// Each has its path, the start of its fields, and its kind.
    specs: Vec<[u32; 3]>,
}

/// Numbers distinct items in the order that they come.
#[derive(Default)]
struct Interner<T> {
    items: Vec<T>,
    numbers: HashMap<T, u32>,
}

impl<T: Clone + Eq + Hash> Interner<T> {
    fn number(&mut self, item: T) -> u32 {
        *self.numbers.entry(item).or_insert_with_key(|item| {
            self.items.push(item.clone());
            self.items.len() as u32 - 1
        })
    }
}

impl Tables {
    pub(super) const ROOT: u32 = 0;

    pub(super) fn new() -> Self {
        let (tokens, strings, fields, field_sets, paths, specs) = Default::default();
        let mut tables = Self { tokens, strings, fields, field_sets, paths, specs };
        // This takes token 0 too, which could not be made negative.
        tables.child(u32::MAX, "", false);
        tables
    }

    pub(super) fn token(&mut self, text: &str) -> u32 {
        self.tokens.number(text.to_owned())
    }

    pub(super) fn string(&mut self, text: &str) -> u32 {
        let token = self.token(text);
        self.strings.number(token)
    }

    pub(super) fn child(&mut self, parent: u32, name: &str, is_property: bool) -> u32 {
        let token = self.token(name) as i32;
        self.paths.number((parent, if is_property { -token } else { token }))
    }

    /// As in `/World/ragdoll_0.extent`.
    pub(super) fn path(&mut self, text: &str) -> u32 {
        let (prim, property) =
            text.split_once('.').map_or((text, None), |(prim, property)| (prim, Some(property)));
        let prim = prim.split('/').skip(1).fold(Self::ROOT, |parent, name| self.child(parent, name, false));
        property.map_or(prim, |name| self.child(prim, name, true))
    }

    pub(super) fn add_spec(&mut self, path: u32, kind: SpecKind, fields: &[(&str, u64)]) {
        self.specs.push([path, self.field_sets.len() as u32, kind as u32]);
        for &(name, value) in fields {
            let name = self.token(name);
            self.field_sets.push(self.fields.number((name, value)));
        }
        self.field_sets.push(END_OF_SET);
    }

    pub(super) fn sections(&self) -> [(&'static str, Vec<u8>); 6] {
        let text: Vec<u8> = self.tokens.items.iter().flat_map(|token| token.bytes().chain([0])).collect();
        let (strings, paths) = (&self.strings.items, self.path_rows());
        let (names, values): (Vec<u32>, Vec<u64>) = self.fields.items.iter().copied().unzip();
        let columns = |rows: &[[u32; 3]]| {
            [0, 1, 2].map(|column| compressed_numbers(rows.iter().map(|row| row[column]))).concat()
        };
        [
            ("TOKENS", [count(self.tokens.items.len()), count(text.len()), compressed(&text)].concat()),
            ("STRINGS", [count(strings.len()), bytemuck::cast_slice(strings).to_vec()].concat()),
            (
                "FIELDS",
                [
                    count(names.len()),
                    compressed_numbers(names.into_iter()),
                    compressed(bytemuck::cast_slice(&values)),
                ]
                .concat(),
            ),
            (
                "FIELDSETS",
                [count(self.field_sets.len()), compressed_numbers(self.field_sets.iter().copied())].concat(),
            ),
            ("PATHS", [count(paths.len()), count(paths.len()), columns(&paths)].concat()),
            ("SPECS", [count(self.specs.len()), columns(&self.specs)].concat()),
        ]
    }

    /// The tree of paths, depth first: each one's number, its last part, and what follows it.
    fn path_rows(&self) -> Vec<[u32; 3]> {
        let paths = &self.paths.items;
        let (mut children, mut sizes) = (vec![Vec::new(); paths.len()], vec![1; paths.len()]);
        // A path is numbered after its parent.
        for (path, &(parent, _)) in paths.iter().enumerate().skip(1).rev() {
            sizes[parent as usize] += sizes[path];
            children[parent as usize].push(path);
        }
        let (mut rows, mut waiting) = (Vec::with_capacity(paths.len()), vec![(0, false)]);
        while let Some((path, has_sibling)) = waiting.pop() {
            let next = match (children[path].is_empty(), has_sibling) {
                (true, true) => SIBLING_NEXT,
                (true, false) => NOTHING_NEXT,
                (false, true) => sizes[path],
                (false, false) => CHILD_NEXT,
            };
            rows.push([path as u32, paths[path].1 as u32, next as u32]);
            waiting
                .extend(children[path].iter().enumerate().map(|(from_last, &child)| (child, from_last > 0)));
        }
        rows
    }
}

fn count(count: usize) -> Vec<u8> {
    (count as u64).to_le_bytes().into()
}

/// Its size, a zero for "in one piece", and an LZ4 block.
fn compressed(bytes: &[u8]) -> Vec<u8> {
    let block = lz4_flex::block::compress(bytes);
    [count(1 + block.len()), vec![0], block].concat()
}

/// The commonest difference, two bits for the size of each difference, and the differences. All are given 32 bits,
/// which LZ4 then squeezes.
fn compressed_numbers(numbers: impl ExactSizeIterator<Item = u32>) -> Vec<u8> {
    let mut bytes = [vec![0; 4], vec![u8::MAX; numbers.len().div_ceil(4)]].concat();
    let mut last = 0;
    bytes.extend(
        numbers.flat_map(|number| number.wrapping_sub(std::mem::replace(&mut last, number)).to_le_bytes()),
    );
    compressed(&bytes)
}
