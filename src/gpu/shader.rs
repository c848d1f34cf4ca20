//! Joins the embedded WGSL files into modules.
//!
//! Two things are added to plain WGSL. A line `#import path` brings in `shaders/path.wgsl`, once. A `var<storage>`,
//! `var<uniform>` or `texture_2d<u32>` with no attributes gets the next binding of group 0, and the host binds it by name.

use std::collections::HashSet;
use std::fmt::Write;
use std::ops::Range;

use super::Split;

pub(crate) const FILES: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/shaders.rs"));

/// A Rust value that can stand in a WGSL `const`.
pub(crate) trait Literal {
    fn to_wgsl(&self) -> String;
}

impl Literal for u32 {
    fn to_wgsl(&self) -> String {
        format!("{self}u")
    }
}

impl Literal for f32 {
    fn to_wgsl(&self) -> String {
        format!("{self:e}f")
    }
}

impl Literal for bool {
    fn to_wgsl(&self) -> String {
        self.to_string()
    }
}

/// The constants that a module starts with. A `false` one compiles its feature out.
#[derive(Clone, Default)]
pub(crate) struct Constants {
    values: Vec<(&'static str, String)>,
    split: Option<Split>,
}

impl Constants {
    pub(crate) fn set(&mut self, name: &'static str, value: impl Literal) -> &mut Self {
        self.values.retain(|constant| constant.0 != name);
        self.values.push((name, value.to_wgsl()));
        self
    }

    pub(crate) fn extend(&mut self, others: Self) -> &mut Self {
        self.values.extend(others.values);
        self
    }

    /// For a module that may read an array which takes several bindings.
    pub(crate) fn with_split(self, split: Option<Split>) -> Self {
        Self { split, ..self }
    }

    /// The names of the ones that are `true`.
    pub(crate) fn switched_on(&self) -> impl Iterator<Item = &'static str> {
        self.values.iter().filter(|constant| constant.1 == "true").map(|constant| constant.0)
    }
}

/// A buffer or a texture that a module declares.
#[derive(Clone)]
pub(crate) struct Binding {
    pub(crate) name: &'static str,
    pub(crate) kind: wgpu::BindingType,
    /// Its bytes, if it is not the whole buffer.
    window: Option<Range<u64>>,
}

/// A module's text, and its buffers in binding order.
pub(crate) struct Source {
    pub(crate) text: String,
    pub(crate) bindings: Vec<Binding>,
    pub(crate) imported: Vec<&'static str>,
}

impl Source {
    pub(crate) fn assemble(path: &'static str, constants: &Constants) -> Self {
        let mut source = Self { text: String::new(), bindings: Vec::new(), imported: Vec::new() };
        source.import(path, constants.split);
        // Leaving out the unused ones lets worlds with different features share the kernels that they do not affect.
        let words: HashSet<&str> = source.text.split(|c: char| !c.is_alphanumeric() && c != '_').collect();
        let used = constants.values.iter().filter(|(name, _)| words.contains(name));
        let declarations: String = used.map(|(name, value)| format!("const {name} = {value};\n")).collect();
        source.text.insert_str(0, &declarations);
        source
    }

    fn import(&mut self, path: &'static str, split: Option<Split>) {
        if self.imported.contains(&path) {
            return;
        }
        self.imported.push(path);
        let (_, file) =
            FILES.iter().find(|(name, _)| *name == path).unwrap_or_else(|| panic!("no shader {path}"));
        for line in file.lines() {
            if let Some(imported) = line.strip_prefix("#import ") {
                self.import(imported.trim(), split);
            } else if let Some(binding) = parse_binding(line) {
                match split.filter(|split| split.applies_to(binding.name)) {
                    Some(split) => self.declare_windows(binding, line, split),
                    None => self.declare(binding, line),
                }
            } else {
                let rewritten = split.map(|split| split.rewritten(line));
                let _ = writeln!(self.text, "{}", rewritten.as_deref().unwrap_or(line));
            }
        }
    }

    fn declare(&mut self, binding: Binding, line: &str) {
        let _ = writeln!(self.text, "@group(0) @binding({}) {line}", self.bindings.len());
        self.bindings.push(binding);
    }

    fn declare_windows(&mut self, whole: Binding, line: &str, split: Split) {
        for (number, window) in split.windows().enumerate() {
            let line = line.replacen(':', &format!("_{number}:"), 1);
            self.declare(Binding { window: Some(window), ..whole.clone() }, &line);
        }
        self.text.push_str(&split.reader(whole.name, line));
    }

    /// The layout of group 0's buffers.
    pub(crate) fn layout(
        &self,
        device: &wgpu::Device,
        visibility: wgpu::ShaderStages,
    ) -> wgpu::BindGroupLayout {
        let entry = |(binding, declared): (u32, &Binding)| wgpu::BindGroupLayoutEntry {
            binding,
            visibility,
            ty: declared.kind,
            count: None,
        };
        let entries: Vec<wgpu::BindGroupLayoutEntry> = (0..).zip(&self.bindings).map(entry).collect();
        device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: None, entries: &entries })
    }

    /// Fills that layout with the buffer of each name.
    pub(crate) fn bind<'a>(
        &self,
        device: &wgpu::Device,
        layout: &wgpu::BindGroupLayout,
        buffer: impl Fn(&str) -> &'a wgpu::Buffer,
    ) -> wgpu::BindGroup {
        self.bind_resources(device, layout, |name| super::sized_binding(buffer(name)))
    }

    /// The same where they are not all buffers.
    pub(crate) fn bind_resources<'a>(
        &self,
        device: &wgpu::Device,
        layout: &wgpu::BindGroupLayout,
        resource: impl Fn(&str) -> wgpu::BindingResource<'a>,
    ) -> wgpu::BindGroup {
        let entry = |(binding, declared): (u32, &Binding)| wgpu::BindGroupEntry {
            binding,
            resource: match (resource(declared.name), declared.window.clone()) {
                (wgpu::BindingResource::Buffer(whole), Some(window)) => {
                    super::window_binding(whole.buffer, window)
                }
                (whole, _) => whole,
            },
        };
        let entries: Vec<wgpu::BindGroupEntry> = (0..).zip(&self.bindings).map(entry).collect();
        device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout, entries: &entries })
    }
}

fn parse_binding(line: &'static str) -> Option<Binding> {
    if let Some(name) = line.strip_prefix("var ").and_then(|rest| rest.strip_suffix(": texture_2d<u32>;")) {
        let (sample_type, view_dimension) = (wgpu::TextureSampleType::Uint, wgpu::TextureViewDimension::D2);
        let kind = wgpu::BindingType::Texture { sample_type, view_dimension, multisampled: false };
        return Some(Binding { name, kind, window: None });
    }
    let (space, rest) = line.strip_prefix("var<")?.split_once("> ")?;
    let ty = match space {
        "uniform" => wgpu::BufferBindingType::Uniform,
        "storage, read" => wgpu::BufferBindingType::Storage { read_only: true },
        "storage, read_write" => wgpu::BufferBindingType::Storage { read_only: false },
        _ => return None,
    };
    let kind = wgpu::BindingType::Buffer { ty, has_dynamic_offset: false, min_binding_size: None };
    Some(Binding { name: rest.split_once(':')?.0, kind, window: None })
}
