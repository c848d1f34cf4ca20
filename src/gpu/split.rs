//! An array that is too long for one binding, which shaders index as if it were not.
//!
//! Its buffer is bound once for each window of it. WGSL cannot choose a binding by a number, so every access is
//! rewritten as a `switch`. An array that fits one binding is not split, and its shaders are compiled as they stand.

use std::ops::Range;

/// Bindings start at multiples of this many bytes.
const ALIGNMENT: u64 = 256;

/// How the arrays of some names are divided among bindings.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Split {
    names: &'static [&'static str],
    stride: u64,
    len: u64,
    per_window: u64,
}

impl Split {
    /// The most elements of a window.
    pub(crate) fn window_len<T>(binding_bytes: u64) -> usize {
        (binding_bytes / ALIGNMENT * ALIGNMENT) as usize / size_of::<T>()
    }

    /// None if one binding holds them all. The size of `T` must divide the alignment.
    pub(crate) fn of<T>(names: &'static [&'static str], len: usize, binding_bytes: u64) -> Option<Self> {
        let (stride, len) = (size_of::<T>() as u64, len as u64);
        let per_window = Self::window_len::<T>(binding_bytes) as u64;
        (len * stride > binding_bytes).then_some(Self { names, stride, len, per_window })
    }

    pub(super) fn applies_to(&self, name: &str) -> bool {
        self.names.contains(&name)
    }

    /// In bytes.
    pub(super) fn windows(self) -> impl Iterator<Item = Range<u64>> {
        let firsts = (0..self.len).step_by(self.per_window as usize);
        firsts.map(move |first| first * self.stride..self.len.min(first + self.per_window) * self.stride)
    }

    /// Runs the statement that `with` makes of the element at `split_index`.
    fn switch(self, name: &str, with: impl Fn(String) -> String) -> String {
        let size = self.per_window;
        let case = |(window, _)| {
            let label = if window == 0 { "default".into() } else { format!("case {window}u") };
            format!("{label}: {{ {} }} ", with(format!("{name}_{window}[split_index % {size}u]")))
        };
        format!(
            "switch split_index / {size}u {{ {}}}",
            self.windows().enumerate().map(case).collect::<String>()
        )
    }

    /// The function that reads an element, given the array's declaration.
    pub(super) fn reader(self, name: &str, declaration: &str) -> String {
        let element = declaration.rsplit_once("array<").map_or("", |(_, rest)| rest.trim_end_matches(">;"));
        let body = self.switch(name, |element| format!("return {element};"));
        format!("fn {name}_at(split_index: u32) -> {element} {{ {body} }}\n")
    }

    /// A line of a shader, with its accesses rewritten. An index, and a statement that writes, must each fit a line.
    pub(super) fn rewritten(self, line: &str) -> String {
        let indexed = |text: &str| self.names.iter().find_map(|&name| Some((name, indexing(text, name)?)));
        let mut text = line.trim_start().to_owned();
        if let Some((name, (index, rest))) = indexed(&text).filter(|_| text.ends_with(';')) {
            let write = self.switch(name, |element| element + &text[rest..]);
            text = format!("{{ let split_index = {}; {write} }}", &text[index]);
        }
        for name in self.names {
            text = text.replace(&format!("arrayLength(&{name})"), &format!("{}u", self.len));
        }
        // From the right, so that an index is rewritten before the access that it is in.
        for start in (0..text.len()).rev() {
            let Some((before, after)) = text.split_at_checked(start) else { continue };
            let starts_name = !before.ends_with(|c: char| c.is_alphanumeric() || c == '_' || c == '.');
            if let Some((name, (index, rest))) = indexed(after).filter(|_| starts_name) {
                text = format!("{before}{name}_at({}){}", &after[index], &after[rest..]);
            }
        }
        text
    }
}

/// If the text starts with `name[index]`: where the index is, and where the rest starts.
fn indexing(text: &str, name: &str) -> Option<(Range<usize>, usize)> {
    let inside = text.strip_prefix(name)?.strip_prefix('[')?;
    let mut depth: i32 = 1;
    let length = inside.find(|c: char| {
        depth += i32::from(c == '[') - i32::from(c == ']');
        depth == 0
    })?;
    let start = name.len() + 1;
    Some((start..start + length, start + length + 1))
}
