//! Builds the prims and properties of one USD layer.

use std::collections::{HashMap, HashSet};

use openusd::sdf::{self, AbstractData, ListOp, Path, SpecType, Specifier, Value, Variability};
use openusd::tf::Token;

use super::animation::Track;
use super::values::{token, tokens};

#[derive(Clone)]
pub(super) struct Prim(Path);

pub(super) struct Layer {
    pub(super) data: sdf::Data,
    /// The attributes whose values are made on demand, each with its instance.
    pub(super) deferred: HashMap<Path, (usize, Track)>,
    /// Each prim's children and properties, which become fields when the layer is whole.
    lists: HashMap<(Path, &'static str), Vec<Token>>,
    names: HashMap<Path, Names>,
    is_text: bool,
}

/// Makes distinct identifiers of any names.
#[derive(Default)]
pub(super) struct Names {
    taken: HashSet<String>,
    /// The last suffix of each name that has been repeated.
    repeats: HashMap<String, usize>,
}

impl Names {
    /// Releases of OpenUSD before 24.03 allow only ASCII.
    pub(super) fn identifier(&mut self, name: &str) -> String {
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
    pub(super) fn root() -> Self {
        Self(Path::abs_root())
    }

    pub(super) fn property(&self, name: &str) -> Path {
        path(&format!("{}.{name}", self.0))
    }
}

fn path(text: &str) -> Path {
    Path::new(text).expect("a path is made of identifiers")
}

fn explicit(target: Path) -> Value {
    Value::PathListOp(ListOp { explicit: true, explicit_items: vec![target], ..Default::default() })
}

impl Layer {
    pub(super) fn new(is_text: bool) -> Self {
        let (mut data, (deferred, lists, names)) = (sdf::Data::new(), Default::default());
        data.create_spec(Path::abs_root(), SpecType::PseudoRoot);
        Self { data, deferred, lists, names, is_text }
    }

    /// Call once, when every prim has been defined.
    pub(super) fn close(&mut self) {
        self.names = HashMap::new();
        for ((path, field), names) in std::mem::take(&mut self.lists) {
            self.data.set_field(&path, field, Value::TokenVec(names));
        }
    }

    /// Any name will do. One that is no identifier is kept as the prim's display name.
    pub(super) fn define(&mut self, parent: &Prim, kind: &str, name: &str) -> Prim {
        let prim = self.add_prim(parent, name, Specifier::Def);
        self.set(&prim, "typeName", token(kind));
        prim
    }

    /// What is under a class is not part of the scene, except where it is referred to.
    pub(super) fn define_class(&mut self, parent: &Prim, name: &str) -> Prim {
        self.add_prim(parent, name, Specifier::Class)
    }

    fn add_prim(&mut self, parent: &Prim, name: &str, specifier: Specifier) -> Prim {
        let identifier = self.names.entry(parent.0.clone()).or_default().identifier(name);
        let prim = Prim(path(&format!("{}/{identifier}", parent.0.as_str().trim_end_matches('/'))));
        self.data.create_spec(prim.0.clone(), SpecType::Prim);
        self.set(&prim, "specifier", Value::Specifier(specifier));
        if identifier != name && !name.is_empty() {
            self.set(&prim, "displayName", Value::String(self.text(name)));
        }
        self.lists.entry((parent.0.clone(), "primChildren")).or_default().push(identifier.into());
        prim
    }

    /// Users' text, as a string or a token. The writer of `.usda` escapes nothing, and a NUL ends a string in `.usdc`.
    pub(super) fn text(&self, text: &str) -> String {
        let escape = |letter: char| match letter {
            '\0' => String::new(),
            _ if self.is_text && (letter.is_ascii_control() || "\\\"'".contains(letter)) => {
                format!("\\{:03o}", u32::from(letter))
            }
            _ => letter.into(),
        };
        text.chars().map(escape).collect()
    }

    pub(super) fn set(&mut self, prim: &Prim, field: &str, value: Value) {
        self.data.set_field(&prim.0, field, value);
    }

    pub(super) fn set_on(&mut self, property: &Path, field: &str, value: Value) {
        self.data.set_field(property, field, value);
    }

    pub(super) fn apply_schemas(&mut self, prim: &Prim, names: &[&str]) {
        let prepended_items = names.iter().map(|&name| name.into()).collect();
        self.set(prim, "apiSchemas", Value::TokenListOp(ListOp { prepended_items, ..Default::default() }));
    }

    pub(super) fn refer(&mut self, prim: &Prim, target: &Prim) {
        let prepended_items = vec![sdf::Reference { prim_path: target.0.clone(), ..Default::default() }];
        self.set(
            prim,
            "references",
            Value::ReferenceListOp(ListOp { prepended_items, ..Default::default() }),
        );
    }

    fn add_property(&mut self, prim: &Prim, name: &str, kind: SpecType) -> Path {
        let path = prim.property(name);
        self.data.create_spec(path.clone(), kind);
        self.lists.entry((prim.0.clone(), "propertyChildren")).or_default().push(name.into());
        path
    }

    pub(super) fn relate(&mut self, prim: &Prim, name: &str, target: &Prim) {
        let path = self.add_property(prim, name, SpecType::Relationship);
        self.set_on(&path, "targetPaths", explicit(target.0.clone()));
    }

    /// An attribute with no value. `declaration` is as `.usda` has it, such as `uniform token[] joints`.
    pub(super) fn declare(&mut self, prim: &Prim, declaration: &str) -> Path {
        let mut words = declaration.rsplit(' ');
        let path = self.add_property(prim, words.next().unwrap_or_default(), SpecType::Attribute);
        for word in words {
            match word {
                "uniform" => self.set_on(&path, "variability", Value::Variability(Variability::Uniform)),
                "custom" => self.set_on(&path, "custom", Value::Bool(true)),
                kind => self.set_on(&path, "typeName", token(kind)),
            }
        }
        path
    }

    pub(super) fn attribute(&mut self, prim: &Prim, declaration: &str, value: Value) -> Path {
        let path = self.declare(prim, declaration);
        self.set_on(&path, "default", value);
        path
    }

    /// One that never changes gets no time samples.
    pub(super) fn sampled(&mut self, prim: &Prim, declaration: &str, samples: Vec<(f64, Value)>) {
        let path = self.attribute(prim, declaration, samples[0].1.clone());
        if samples.iter().any(|sample| sample.1 != samples[0].1) {
            self.set_on(&path, "timeSamples", Value::TimeSamples(samples));
        }
    }

    pub(super) fn defer(&mut self, prim: &Prim, declaration: &str, instance: usize, track: Track) {
        let path = self.declare(prim, declaration);
        self.deferred.insert(path, (instance, track));
    }

    pub(super) fn connect(&mut self, prim: &Prim, declaration: &str, source: Path) {
        let path = self.declare(prim, declaration);
        self.set_on(&path, "connectionPaths", explicit(source));
    }

    /// Each is an operation's declaration, such as `double3 xformOp:translate`, and its samples.
    pub(super) fn transform<const N: usize>(
        &mut self,
        prim: &Prim,
        operations: [(&str, Vec<(f64, Value)>); N],
    ) {
        let order = tokens(operations.iter().filter_map(|operation| operation.0.rsplit(' ').next()));
        operations.into_iter().for_each(|(declaration, samples)| self.sampled(prim, declaration, samples));
        self.attribute(prim, "uniform token[] xformOpOrder", order);
    }
}
