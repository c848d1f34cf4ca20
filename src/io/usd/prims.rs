//! Some prims of a layer, built in memory.

use std::collections::{HashMap, HashSet};

use super::TOP;
use super::value::{Value, string, tokens};

/// A handle to a prim.
#[derive(Clone)]
pub(crate) struct Prim {
    index: usize,
    path: String,
}

/// Trees of prims under the layer's root prim, which is the first.
pub(crate) struct Prims(pub(super) Vec<PrimSpec>);

#[derive(Default)]
pub(super) struct PrimSpec {
    pub(super) name: String,
    /// None for a class.
    pub(super) kind: Option<&'static str>,
    pub(super) metadata: Vec<(&'static str, Value)>,
    pub(super) schemas: &'static [&'static str],
    pub(super) reference: Option<String>,
    pub(super) properties: Vec<Property>,
    pub(super) children: Vec<usize>,
    names: Names,
}

#[derive(Default)]
pub(crate) struct Property {
    pub(super) name: String,
    /// An attribute's type, or `rel`.
    pub(super) kind: String,
    pub(super) is_custom: bool,
    pub(super) is_uniform: bool,
    pub(crate) default: Option<Value>,
    /// By time code, in rising order.
    pub(crate) samples: Vec<(f64, Value)>,
    pub(crate) metadata: Vec<(&'static str, Value)>,
    /// The path that a relationship points at, or that an attribute is connected to.
    pub(super) target: Option<String>,
}

/// Makes distinct identifiers of any names.
#[derive(Default)]
pub(crate) struct Names {
    taken: HashSet<String>,
    /// The last suffix of each name that has been repeated.
    repeats: HashMap<String, usize>,
}

impl Names {
    /// Many programs still allow only ASCII.
    pub(crate) fn identifier(&mut self, name: &str) -> String {
        let mut stem = name.replace(|letter: char| !letter.is_ascii_alphanumeric(), "_");
        if !stem.starts_with(|letter: char| letter.is_ascii_alphabetic() || letter == '_') {
            stem.insert(0, '_');
        }
        let mut identifier = stem.clone();
        while !self.taken.insert(identifier.clone()) {
            let repeats = self.repeats.entry(stem.clone()).or_default();
            *repeats += 1;
            identifier = format!("{stem}_{repeats}");
        }
        identifier
    }
}

impl Prim {
    /// The layer's root prim.
    pub(crate) fn top() -> Self {
        Self { index: 0, path: format!("/{TOP}") }
    }
}

impl Prims {
    pub(crate) fn new() -> Self {
        Self(vec![PrimSpec::default()])
    }

    /// Any name will do. One that is no identifier is kept as the prim's display name.
    pub(crate) fn define(&mut self, parent: &Prim, kind: &'static str, name: &str) -> Prim {
        let (identifier, index) = (self.0[parent.index].names.identifier(name), self.0.len());
        let metadata =
            Vec::from_iter((identifier != name && !name.is_empty()).then(|| ("displayName", string(name))));
        let path = format!("{}/{identifier}", parent.path);
        self.0[parent.index].children.push(index);
        self.0.push(PrimSpec { name: identifier, kind: Some(kind), metadata, ..PrimSpec::default() });
        Prim { index, path }
    }

    /// What is under a class is not part of the scene, except where it is referred to.
    pub(crate) fn define_class(&mut self, parent: &Prim, name: &str) -> Prim {
        let prim = self.define(parent, "", name);
        self.0[prim.index].kind = None;
        prim
    }

    pub(crate) fn set(&mut self, prim: &Prim, key: &'static str, value: Value) {
        self.0[prim.index].metadata.push((key, value));
    }

    pub(crate) fn apply_schemas(&mut self, prim: &Prim, names: &'static [&'static str]) {
        self.0[prim.index].schemas = names;
    }

    /// The target may be among other prims of the layer.
    pub(crate) fn refer(&mut self, prim: &Prim, target: &Prim) {
        self.0[prim.index].reference = Some(target.path.clone());
    }

    pub(crate) fn relate(&mut self, prim: &Prim, name: &str, target: &Prim) {
        self.declare(prim, &format!("rel {name}")).target = Some(target.path.clone());
    }

    /// `declaration` is as `.usda` has it, such as `uniform token[] joints`.
    pub(crate) fn declare(&mut self, prim: &Prim, declaration: &str) -> &mut Property {
        let mut words = declaration.rsplit(' ').map(String::from);
        let [name, kind] = [(); 2].map(|()| words.next().unwrap_or_default());
        let [is_custom, is_uniform] = ["custom", "uniform"].map(|word| words.clone().any(|own| own == word));
        self.0[prim.index].properties.push_mut(Property {
            name,
            kind,
            is_custom,
            is_uniform,
            ..Property::default()
        })
    }

    /// Declares a shader's output, and returns its path.
    pub(crate) fn output(&mut self, prim: &Prim, declaration: &str) -> String {
        format!("{}.{}", prim.path, self.declare(prim, declaration).name)
    }

    pub(crate) fn connect(&mut self, prim: &Prim, declaration: &str, output: String) {
        self.declare(prim, declaration).target = Some(output);
    }

    pub(crate) fn attribute(&mut self, prim: &Prim, declaration: &str, value: Value) -> &mut Property {
        let property = self.declare(prim, declaration);
        property.default = Some(value);
        property
    }

    /// The first sample is also the default. Of a run of equal samples only the ends are kept, and none if all are equal.
    pub(crate) fn sampled(
        &mut self,
        prim: &Prim,
        declaration: &str,
        samples: Vec<(f64, Value)>,
    ) -> &mut Property {
        let differs = |at: usize, other: usize| samples.get(other).is_some_and(|own| own.1 != samples[at].1);
        let is_kept: Vec<bool> =
            (0..samples.len()).map(|at| differs(at, at.wrapping_sub(1)) || differs(at, at + 1)).collect();
        let property = self.attribute(prim, declaration, samples[0].1.clone());
        property.samples =
            samples.into_iter().zip(is_kept).filter(|pair| pair.1).map(|pair| pair.0).collect();
        property
    }

    /// Each is an operation's declaration, such as `double3 xformOp:translate`, and its samples.
    pub(crate) fn transform<const N: usize>(
        &mut self,
        prim: &Prim,
        operations: [(&str, Vec<(f64, Value)>); N],
    ) {
        let order = tokens(
            operations.map(|(declaration, samples)| self.sampled(prim, declaration, samples).name.clone()),
        );
        self.attribute(prim, "uniform token[] xformOpOrder", order);
    }
}
