//! Joins the embedded WGSL files into modules.
//!
//! Two things are added to plain WGSL. A line `#import path` brings in `shaders/path.wgsl`, once. A `var<storage>`
//! or `var<uniform>` with no attributes gets the next binding of group 0, and the host binds it by name.

use std::collections::HashSet;
use std::fmt::Write;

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
pub(crate) struct Constants(Vec<(&'static str, String)>);

impl Constants {
    pub(crate) fn set(&mut self, name: &'static str, value: impl Literal) -> &mut Self {
        self.0.push((name, value.to_wgsl()));
        self
    }

    pub(crate) fn extend(&mut self, others: Self) -> &mut Self {
        self.0.extend(others.0);
        self
    }

    /// The names of the ones that are `true`.
    pub(crate) fn switched_on(&self) -> impl Iterator<Item = &'static str> {
        self.0.iter().filter(|constant| constant.1 == "true").map(|constant| constant.0)
    }
}

/// A buffer that a module declares.
pub(crate) struct Binding {
    pub(crate) name: &'static str,
    pub(crate) kind: wgpu::BufferBindingType,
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
        source.import(path);
        // Leaving out the unused ones lets worlds with different features share the kernels that they do not affect.
        let words: HashSet<&str> = source.text.split(|c: char| !c.is_alphanumeric() && c != '_').collect();
        let used = constants.0.iter().filter(|(name, _)| words.contains(name));
        let declarations: String = used.map(|(name, value)| format!("const {name} = {value};\n")).collect();
        source.text.insert_str(0, &declarations);
        source
    }

    fn import(&mut self, path: &'static str) {
        if self.imported.contains(&path) {
            return;
        }
        self.imported.push(path);
        let (_, file) =
            FILES.iter().find(|(name, _)| *name == path).unwrap_or_else(|| panic!("no shader {path}"));
        for line in file.lines() {
            if let Some(imported) = line.strip_prefix("#import ") {
                self.import(imported.trim());
                continue;
            }
            if let Some(binding) = parse_binding(line) {
                let _ = write!(self.text, "@group(0) @binding({}) ", self.bindings.len());
                self.bindings.push(binding);
            }
            self.text.push_str(line);
            self.text.push('\n');
        }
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
            ty: wgpu::BindingType::Buffer {
                ty: declared.kind,
                has_dynamic_offset: false,
                min_binding_size: None,
            },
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
        let entry = |(binding, declared): (u32, &Binding)| wgpu::BindGroupEntry {
            binding,
            resource: super::sized_binding(buffer(declared.name)),
        };
        let entries: Vec<wgpu::BindGroupEntry> = (0..).zip(&self.bindings).map(entry).collect();
        device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout, entries: &entries })
    }
}

fn parse_binding(line: &'static str) -> Option<Binding> {
    let (space, rest) = line.strip_prefix("var<")?.split_once("> ")?;
    let kind = match space {
        "uniform" => wgpu::BufferBindingType::Uniform,
        "storage, read" => wgpu::BufferBindingType::Storage { read_only: true },
        "storage, read_write" => wgpu::BufferBindingType::Storage { read_only: false },
        _ => return None,
    };
    Some(Binding { name: rest.split_once(':')?.0, kind })
}
