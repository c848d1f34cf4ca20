//! Parsing, within limits. Entities are never expanded, and nothing outside the text is opened.

use std::mem::take;

use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion};

use super::Element;
use super::escape::unescape_controls;
use crate::error::{Error, Result};

/// A chain of as many bodies as a rig can have is a little over 256 deep in MJCF.
pub(crate) const MAX_DEPTH: usize = 300;
pub(crate) const MAX_NODES: usize = 200_000;
const MAX_ATTRIBUTES: usize = 100;

impl Element {
    /// The root element of a document.
    pub(crate) fn parse(text: &str) -> Result<Self> {
        let text = text.trim_start_matches('\u{feff}').trim_end_matches('\0');
        let mut reader = Reader::from_str(text);
        let mut tree = Tree { open: vec![Self::default()], comments: Vec::new(), nodes: 0 };
        let mut lines = Lines { text: text.as_bytes(), position: 0, line: 1 };
        loop {
            let line = lines.at(reader.buffer_position());
            let event = reader.read_event().map_err(|error| {
                malformed(error).at(format!("line {}", lines.at(reader.error_position())))
            })?;
            if event == Event::Eof {
                return tree.finish();
            }
            tree.add(event, line).map_err(|error| error.at(format!("line {line}")))?;
        }
    }

    fn started(start: &BytesStart, line: usize) -> Result<Self> {
        let mut element = Self { line, ..Self::new(start.name().0) };
        for attribute in start.attributes() {
            if element.attributes.len() == MAX_ATTRIBUTES {
                return Err(Error::input(format!("an element has more than {MAX_ATTRIBUTES} attributes")));
            }
            let attribute = attribute.map_err(malformed)?;
            let value = attribute.normalized_value(XmlVersion::Implicit1_0).map_err(malformed)?;
            element.attributes.push((attribute.key.0.to_owned(), unescape_controls(&value)));
        }
        Ok(element)
    }
}

fn malformed(error: impl std::fmt::Display) -> Error {
    Error::input(format!("is not well-formed XML: {error}"))
}

/// Converts increasing byte positions to line numbers.
struct Lines<'a> {
    text: &'a [u8],
    position: usize,
    line: usize,
}

impl Lines<'_> {
    fn at(&mut self, position: u64) -> usize {
        let end = (position as usize).clamp(self.position, self.text.len());
        self.line += self.text[self.position..end].iter().filter(|&&byte| byte == b'\n').count();
        self.position = end;
        self.line
    }
}

struct Tree {
    /// The document, and then each element that has not been closed yet.
    open: Vec<Element>,
    /// The comments since the last tag.
    comments: Vec<String>,
    nodes: usize,
}

impl Tree {
    fn add(&mut self, event: Event, line: usize) -> Result<()> {
        self.nodes += usize::from(matches!(event, Event::Start(_) | Event::Empty(_) | Event::Comment(_)));
        if self.nodes > MAX_NODES {
            return Err(Error::input(format!("has more than {MAX_NODES} elements and comments")));
        }
        match event {
            Event::Start(start) => self.start(&start, line)?,
            Event::Empty(start) => {
                self.start(&start, line)?;
                self.end();
            }
            Event::End(_) => self.end(),
            Event::Comment(comment) => self.comments.push(unescape_controls(&comment.xml10_content())),
            Event::DocType(text) if text.xml10_content().contains("<!ENTITY") => {
                return Err(Error::input("declares entities, which are not read; write their values out"));
            }
            Event::Text(text) => {
                let text = text.xml10_content();
                let (blank, rest) = text.split_at(text.len() - text.trim_start().len());
                if !rest.is_empty() {
                    self.note_text(line + blank.matches('\n').count());
                }
            }
            Event::CData(_) | Event::GeneralRef(_) => self.note_text(line),
            Event::Decl(_) | Event::PI(_) | Event::DocType(_) | Event::Eof => {}
        }
        Ok(())
    }

    fn note_text(&mut self, line: usize) {
        self.open.last_mut().into_iter().for_each(|element| _ = element.text_line.get_or_insert(line));
    }

    fn start(&mut self, start: &BytesStart, line: usize) -> Result<()> {
        if self.open.len() > MAX_DEPTH {
            return Err(Error::input(format!("elements are nested more than {MAX_DEPTH} deep")));
        }
        self.open.push(Element { comments: take(&mut self.comments), ..Element::started(start, line)? });
        Ok(())
    }

    fn end(&mut self) {
        if let [.., parent, element] = &mut self.open[..] {
            parent.children.push(Element { last_comments: take(&mut self.comments), ..take(element) });
            self.open.pop();
        }
    }

    fn finish(mut self) -> Result<Element> {
        if let [_, .., unclosed] = &self.open[..] {
            return Err(unclosed.error("is never closed: the file is cut short"));
        }
        let document = &mut self.open[0];
        match &mut document.children[..] {
            [] if document.text_line.is_some() => Err(Error::input("is not XML")),
            [] => Err(Error::input("is empty")),
            [root] => {
                root.last_comments.append(&mut self.comments);
                Ok(take(root))
            }
            [_, second, ..] => Err(second.error("follows the end of the root element")),
        }
    }
}
