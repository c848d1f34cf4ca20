//! Writing: one element to a line, so that a change shows as a small diff.

use super::Element;
use super::escape::escape_controls;

impl Element {
    /// A document with this root.
    pub(crate) fn to_document(&self) -> String {
        let mut text = String::from("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n");
        self.write(&mut text, 0);
        text
    }

    fn write(&self, text: &mut String, depth: usize) {
        let indent = "  ".repeat(depth);
        text.extend(
            self.comments.iter().map(|comment| format!("{indent}<!--{}-->\n", escape_controls(comment))),
        );
        text.push_str(&format!("{indent}<{}", self.name));
        text.extend(self.attributes.iter().map(|(name, value)| format!(" {name}=\"{}\"", escaped(value))));
        if self.children.is_empty() && self.last_comments.is_empty() {
            text.push_str("/>\n");
            return;
        }
        text.push_str(">\n");
        self.children.iter().for_each(|child| child.write(text, depth + 1));
        text.extend(
            self.last_comments
                .iter()
                .map(|comment| format!("{indent}  <!--{}-->\n", escape_controls(comment))),
        );
        text.push_str(&format!("{indent}</{}>\n", self.name));
    }
}

/// A reader turns a bare tab or line break in an attribute into a space, so those are written as numbers.
fn escaped(value: &str) -> String {
    let mut text = String::with_capacity(value.len());
    for letter in quick_xml::escape::escape(escape_controls(value)).chars() {
        if letter.is_control() {
            text.push_str(&format!("&#{};", u32::from(letter)));
        } else {
            text.push(letter);
        }
    }
    text
}
