//! Reads and writes an element from one description, so that the two directions cannot drift apart.

use super::annotations::is_schema_link;
use super::values::{Degrees, Value, list_text, parse_list};
use crate::error::{Error, Result, find_by_name};
use crate::io::xml::Element;

/// Children that stand or fall whole: a preset that changes one states all of it.
const WHOLE: [&str; 4] = ["colliders", "hit_colliders", "cloth_colliders", "control"];

/// An element that is being read into some values, or written from them.
pub(super) struct Codec<'a> {
    source: Option<&'a Element>,
    written: Element,
    known_attributes: Vec<&'static str>,
    known_children: Vec<&'static str>,
}

impl<'a> Codec<'a> {
    /// Reads an element, and refuses whatever in it `describe` did not ask for.
    pub(super) fn read<T>(element: &'a Element, describe: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let mut codec = Self::new(Some(element), "");
        let value = describe(&mut codec)?;
        refuse_unknown(element, &codec.known_attributes, &codec.known_children).map(|()| value)
    }

    pub(super) fn write(name: &str, describe: impl FnOnce(&mut Self) -> Result<()>) -> Element {
        let mut codec = Self::new(None, name);
        describe(&mut codec).expect("only reading can fail");
        codec.written
    }

    fn new(source: Option<&'a Element>, name: &str) -> Self {
        Self { source, written: Element::new(name), known_attributes: Vec::new(), known_children: Vec::new() }
    }

    /// The element, if it is being read.
    pub(super) fn source(&self) -> Option<&'a Element> {
        self.source
    }

    /// Allows attributes that the caller reads for itself.
    pub(super) fn allow(&mut self, attributes: &[&'static str]) {
        self.known_attributes.extend(attributes);
    }

    /// An attribute. Returns what was parsed, or `None` if it is absent or is being written.
    pub(super) fn attribute<T>(
        &mut self,
        name: &'static str,
        to_text: impl FnOnce() -> String,
        parse: impl FnOnce(&str) -> Result<T>,
    ) -> Result<Option<T>> {
        self.allow(&[name]);
        let Some(element) = self.source else {
            self.written.set(name, to_text());
            return Ok(None);
        };
        element.read(name, parse)
    }

    /// An attribute with one value. If it is absent, the value stays as it is.
    pub(super) fn value<T: Value>(&mut self, name: &'static str, value: &mut T) -> Result<()> {
        if let Some(read) = self.attribute(name, || value.to_text(), T::from_text)? {
            *value = read;
        }
        Ok(())
    }

    /// An attribute with a fixed number of values, which are written in degrees if they are angles.
    pub(super) fn list<T: Value + Copy>(
        &mut self,
        name: &'static str,
        values: &mut [T],
        are_angles: bool,
    ) -> Result<()>
    where
        Degrees<T>: Value,
    {
        let (old, count) = (values.iter().copied(), values.len());
        let read = if are_angles {
            let read =
                self.attribute(name, || list_text(old.map(Degrees)), |text| parse_list(text, count))?;
            read.map(|angles: Vec<Degrees<T>>| angles.into_iter().map(|angle| angle.0).collect())
        } else {
            self.attribute(name, || list_text(old), |text| parse_list(text, count))?
        };
        read.into_iter().for_each(|read| values.copy_from_slice(&read));
        Ok(())
    }

    /// A child element. If it is left out, its values stay as they are.
    pub(super) fn child(
        &mut self,
        name: &'static str,
        describe: impl FnOnce(&mut Self) -> Result<()>,
    ) -> Result<()> {
        if self.source.is_none() {
            self.add(Self::write(name, describe));
            return Ok(());
        }
        self.only_child(name)?.map_or(Ok(()), |child| Self::read(child, describe))
    }

    /// A child that the caller reads for itself.
    pub(super) fn only_child(&mut self, name: &'static str) -> Result<Option<&'a Element>> {
        if !self.known_children.contains(&name) {
            self.known_children.push(name);
        }
        self.source.map_or(Ok(None), |element| only_child(element, name))
    }

    /// A child that the caller wrote for itself.
    pub(super) fn add(&mut self, child: Element) {
        self.written.children.push(child);
    }
}

pub(super) fn only_child<'a>(element: &'a Element, name: &'a str) -> Result<Option<&'a Element>> {
    let mut found = element.children_named(name);
    let first = found.next();
    found.next().map_or(Ok(first), |second| Err(second.error("is given twice")))
}

pub(super) fn refuse_unknown(element: &Element, attributes: &[&str], children: &[&str]) -> Result<()> {
    for (name, _) in element.attributes.iter().filter(|(name, _)| !is_schema_link(name)) {
        find_by_name("attribute", name, attributes.iter().copied()).map_err(|error| element.locate(error))?;
    }
    for child in &element.children {
        find_by_name(&format!("child of <{}>", element.name), &child.name, children.iter().copied())
            .map_err(|error| child.locate(error))?;
    }
    let stray = |line: usize| {
        Error::input("has text outside any tag; values belong in attributes").at(format!("line {line}"))
    };
    element.text_line.map(stray).map_or(Ok(()), Err)
}

/// Adds to `head` what `full` says and `base` does not.
pub(super) fn differences(mut head: Element, full: Element, base: &Element) -> Element {
    head.attributes.extend(full.attributes.into_iter().filter(|(name, value)| base.get(name) != Some(value)));
    for child in full.children {
        match base.children.iter().find(|old| old.name == child.name) {
            Some(old) if *old == child => {}
            Some(old) if !WHOLE.contains(&old.name.as_str()) => {
                head.children.push(differences(Element::new(&old.name), child, old));
            }
            _ => head.children.push(child),
        }
    }
    head
}
