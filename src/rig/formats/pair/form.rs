//! One description of an element serves to read it and to write it, so the two cannot drift apart.

use super::remarks::is_schema_link;
use super::values::{Degrees, Value};
use crate::error::{Error, Result, find_by_name};
use crate::io::xml::Element;

/// Children that stand or fall whole: a preset that changes one states all of it.
const WHOLE: [&str; 4] = ["colliders", "hit_colliders", "cloth_colliders", "control"];

/// An element that is being read into some values, or written from them.
pub(super) struct Form<'a> {
    source: Option<&'a Element>,
    written: Element,
    known_attributes: Vec<&'static str>,
    known_children: Vec<&'static str>,
}

impl<'a> Form<'a> {
    /// Reads an element, and refuses whatever in it `describe` did not ask for.
    pub(super) fn read<T>(element: &'a Element, describe: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let mut form = Self::new(Some(element), "");
        let value = describe(&mut form)?;
        refuse_unknown(element, &form.known_attributes, &form.known_children).map(|()| value)
    }

    pub(super) fn write(name: &str, describe: impl FnOnce(&mut Self) -> Result<()>) -> Element {
        let mut form = Self::new(None, name);
        describe(&mut form).expect("only reading can fail");
        form.written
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

    /// An attribute. If it is left out, the value stays as it is.
    pub(super) fn value<T: Value>(&mut self, name: &'static str, value: &mut T) -> Result<()> {
        self.allow(&[name]);
        match self.source {
            Some(element) => element.read(name, T::from_text)?.into_iter().for_each(|read| *value = read),
            None => self.written.set(name, value.to_text()),
        }
        Ok(())
    }

    /// An attribute of `N` angles.
    pub(super) fn angles<T: Copy, const N: usize>(
        &mut self,
        name: &'static str,
        angles: [&mut T; N],
    ) -> Result<()>
    where
        Degrees<T>: Value,
    {
        let mut degrees: [Degrees<T>; N] = angles.each_ref().map(|angle| Degrees(**angle));
        self.value(name, &mut degrees)?;
        angles.into_iter().zip(degrees).for_each(|(angle, Degrees(read))| *angle = read);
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
