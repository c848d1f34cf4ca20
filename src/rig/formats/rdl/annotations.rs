//! What people add to the files by hand, kept so that a save does not lose it: comments, and a link to the schema.

use crate::io::xml::Element;

/// The attributes that tell an element from its siblings.
const IDENTITY: [&str; 6] = ["name", "bone", "parent", "child", "other", "number"];

/// Each file as it was read, if it had any comments or schema links.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Annotations([Option<Element>; 2]);

pub(super) fn is_schema_link(attribute: &str) -> bool {
    attribute.starts_with("xmlns:") || attribute.starts_with("xsi:")
}

impl Annotations {
    pub(super) fn of(roots: [Element; 2]) -> Self {
        let has_any = |root: &Element| {
            !all_comments(root).is_empty() || root.attributes.iter().any(|(name, _)| is_schema_link(name))
        };
        Self(roots.map(|root| Some(root).filter(has_any)))
    }

    pub(super) fn restore(&self, roots: &mut [Element; 2]) {
        for (old, new) in self.0.iter().zip(roots).filter_map(|(old, new)| Some((old.as_ref()?, new))) {
            new.attributes.extend(old.attributes.iter().filter(|(name, _)| is_schema_link(name)).cloned());
            copy_comments(old, new);
        }
    }
}

/// The comments of an element that is gone go to the end of its parent.
fn copy_comments(old: &Element, new: &mut Element) {
    new.comments.clone_from(&old.comments);
    let mut unmatched: Vec<&mut Element> = new.children.iter_mut().collect();
    for child in &old.children {
        let is_same = |other: &&mut Element| {
            other.name == child.name && IDENTITY.iter().all(|key| other.get(key) == child.get(key))
        };
        match unmatched.iter().position(is_same) {
            Some(index) => copy_comments(child, unmatched.remove(index)),
            None => new.last_comments.extend(all_comments(child)),
        }
    }
    new.last_comments.extend_from_slice(&old.last_comments);
}

fn all_comments(element: &Element) -> Vec<String> {
    let inner = element.children.iter().flat_map(all_comments);
    element.comments.iter().cloned().chain(inner).chain(element.last_comments.iter().cloned()).collect()
}
