//! `.usda`.

use std::fmt::{self, Display, Formatter};
use std::fs::File;
use std::io::{self, BufWriter, Write};

use super::prims::{PrimSpec, Prims, Property};
use super::value::{Components, Kind, Value};
use super::{Encoder, Metadata, TOP};

const INDENT: &str = "    ";

pub(super) struct TextWriter(BufWriter<File>);

impl TextWriter {
    pub(super) fn new(mut out: BufWriter<File>, metadata: &Metadata) -> io::Result<Self> {
        writeln!(
            out,
            "#usda 1.0\n{}\n\ndef Xform \"{TOP}\"\n{{",
            in_brackets(&lines_of(metadata), "").trim_start()
        )?;
        Ok(Self(out))
    }

    fn add_prim(&mut self, prims: &Prims, index: usize, indent: &str) -> io::Result<()> {
        let PrimSpec { name, kind, metadata, schemas, reference, properties, children, .. } = &prims.0[index];
        let mut lines = lines_of(metadata);
        lines.extend((!schemas.is_empty()).then(|| format!("prepend apiSchemas = {schemas:?}")));
        lines.extend(reference.iter().map(|path| format!("prepend references = <{path}>")));
        let opening = kind.map_or("class".to_owned(), |kind| format!("def {kind}"));
        writeln!(self.0, "{indent}{opening} \"{name}\"{}\n{indent}{{", in_brackets(&lines, indent))?;
        let inner = format!("{indent}{INDENT}");
        properties.iter().try_for_each(|property| self.add_property(property, &inner))?;
        children.iter().try_for_each(|&child| self.add_prim(prims, child, &inner))?;
        writeln!(self.0, "{indent}}}")
    }

    fn add_property(&mut self, property: &Property, indent: &str) -> io::Result<()> {
        let Property { name, kind, is_custom, is_uniform, default, samples, metadata, target } = property;
        let (custom, uniform) =
            (if *is_custom { "custom " } else { "" }, if *is_uniform { "uniform " } else { "" });
        write!(self.0, "{indent}{custom}{uniform}{kind} {name}")?;
        match (target, default) {
            (Some(target), _) => {
                write!(self.0, "{} = <{target}>", if kind == "rel" { "" } else { ".connect" })?
            }
            (None, Some(value)) => write!(self.0, " = {value}")?,
            (None, None) => {}
        }
        writeln!(self.0, "{}", in_brackets(&lines_of(metadata), indent))?;
        if !samples.is_empty() {
            writeln!(self.0, "{indent}{kind} {name}.timeSamples = {{")?;
            samples
                .iter()
                .try_for_each(|(time, value)| writeln!(self.0, "{indent}{INDENT}{time}: {value},"))?;
            writeln!(self.0, "{indent}}}")?;
        }
        Ok(())
    }
}

impl Encoder for TextWriter {
    fn add(&mut self, prims: &Prims) -> io::Result<()> {
        prims.0[0].children.iter().try_for_each(|&child| self.add_prim(prims, child, INDENT))
    }

    fn finish(mut self: Box<Self>) -> io::Result<()> {
        writeln!(self.0, "}}")?;
        self.0.flush()
    }
}

fn lines_of(metadata: &Metadata) -> Vec<String> {
    metadata.iter().map(|(key, value)| format!("{key} = {value}")).collect()
}

fn in_brackets(lines: &[String], indent: &str) -> String {
    let text: String = lines.iter().map(|line| format!("{indent}{INDENT}{line}\n")).collect();
    if lines.is_empty() { text } else { format!(" (\n{text}{indent})") }
}

fn quoted(text: &str) -> String {
    let escape = |letter: char| match letter.is_ascii_control() || "\\\"".contains(letter) {
        true => format!("\\{:03o}", u32::from(letter)),
        false => letter.into(),
    };
    format!("\"{}\"", text.chars().map(escape).collect::<String>())
}

fn write_list(
    f: &mut Formatter<'_>,
    brackets: [&str; 2],
    count: usize,
    item: impl Fn(&mut Formatter<'_>, usize) -> fmt::Result,
) -> fmt::Result {
    f.write_str(brackets[0])?;
    (0..count).try_for_each(|index| {
        f.write_str(if index == 0 { "" } else { ", " }).and_then(|()| item(f, index))
    })?;
    f.write_str(brackets[1])
}

impl Value {
    fn write_component(&self, f: &mut Formatter<'_>, index: usize) -> fmt::Result {
        match &self.components {
            Components::Ints(all) if self.kind == Kind::Bool => write!(f, "{}", all[index] != 0),
            Components::Ints(all) => write!(f, "{}", all[index]),
            Components::Floats(all) => write!(f, "{:?}", all[index]),
            Components::Doubles(all) => write!(f, "{:?}", all[index]),
            Components::Texts(all) if self.kind == Kind::Asset => write!(f, "@{}@", all[index]),
            Components::Texts(all) => f.write_str(&quoted(&all[index])),
        }
    }

    fn write_element(&self, f: &mut Formatter<'_>, index: usize) -> fmt::Result {
        let (width, round) = (self.kind.width(), ["(", ")"]);
        let component = |f: &mut Formatter<'_>, part: usize| self.write_component(f, index * width + part);
        match self.kind {
            _ if width == 1 => component(f, 0),
            Kind::Quatf => write_list(f, round, 4, |f, part| component(f, (part + 3) % 4)),
            Kind::Matrix4d => write_list(f, round, 4, |f, row| {
                write_list(f, round, 4, |f, part| component(f, 4 * row + part))
            }),
            _ => write_list(f, round, width, component),
        }
    }
}

impl Display for Value {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let brackets = if self.is_array { ["[", "]"] } else { [""; 2] };
        write_list(f, brackets, self.count(), |f, index| self.write_element(f, index))
    }
}
