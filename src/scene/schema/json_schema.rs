//! Generates `schemas/scene.json`. Tables derive their schemas; this has those of the types that are read by hand.

use std::borrow::Cow;

use schemars::generate::SchemaSettings;
use schemars::transform::RecursiveTransform;
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::de::DeserializeOwned;
use serde_json::{Map, Value, json};

use super::camera::CameraTable;
use super::event::{Fade, GroupRef, Hold, HoldPoint, IndexRange, Indices, Strength};
use super::file::{SceneFile, VERSION};
use super::joint_values::Frame;
use super::keys::{Key, KeyKind};
use super::layers::Layers;
use super::overrides::{HasProperties, WithProperties};
use super::reactions::ReactionChoice;
use super::region::{RegionKeys, RegionTable};
use super::steering::{Grip, GripKeys};
use super::tables::TableOnly;
use super::values::{
    Exactly, Finite, Fraction, Interval, NotNegative, OneOrEach, OneOrMore, OrFalse, Positive, UniformScale,
    Vector,
};
use crate::geometry::CollisionFilter;
use crate::io::assert_generated;
use crate::rig::{Accessories, ControlTarget};
use crate::sim::{Method, Mode, Quality, Reaction, StartPose, WhenBlocked};

#[test]
fn the_committed_schema_is_current() {
    let settings = SchemaSettings::draft07().with_transform(RecursiveTransform(adapt_to_toml));
    let mut schema = settings.into_generator().into_root_schema_for::<SceneFile>();
    schema.insert("title".into(), "throng scene".into());
    let description = format!("A scene file of version {VERSION}. Generated from src/scene/schema.");
    schema.insert("description".into(), description.into());
    let mut text = String::new();
    write_json(&mut text, schema.as_value(), 0);
    assert_generated("schemas/scene.json", &(text + "\n"));
}

/// TOML has no null and no sized numbers, and a field's Rust default often only means that the key is absent.
fn adapt_to_toml(schema: &mut Schema) {
    schema.remove("format");
    schema.remove("default");
    if let Some(Value::Array(types)) = schema.get_mut("type") {
        types.retain(|name| name != "null");
        if let [only] = &types.clone()[..] {
            schema.insert("type".into(), only.clone());
        }
    }
    if let Some(Value::Array(names)) = schema.get_mut("enum") {
        names.retain(|name| !name.is_null());
    }
    if let Some(Value::Array(forms)) = schema.get_mut("anyOf") {
        forms.retain(|form| form["type"] != "null");
        if let [Value::Object(only)] = &forms.clone()[..] {
            // In draft 7 a reference hides the keywords beside it.
            if !only.contains_key("$ref") || schema.get("description").is_none() {
                schema.remove("anyOf");
                schema.ensure_object().extend(only.clone());
            }
        }
    }
}

/// Writes each scene key on one line, so that a change to the format is a small diff.
fn write_json(text: &mut String, value: &Value, depth: usize) {
    let has_tables = |value: &Value| value.to_string().contains("\"properties\"");
    let indent = "  ".repeat(depth + 1);
    let mut write_items = |[open, close]: [char; 2], items: Vec<(String, &Value, bool)>| {
        text.push(open);
        for (index, (head, item, is_key_list)) in items.into_iter().enumerate() {
            *text += &format!("{}\n{indent}{head}", if index > 0 { "," } else { "" });
            match is_key_list || has_tables(item) {
                true => write_json(text, item, depth + 1),
                false => *text += &item.to_string(),
            }
        }
        *text += &format!("\n{}{close}", &indent[2..]);
    };
    match value {
        Value::Object(map) => {
            let entries =
                map.iter().map(|(key, item)| (format!("{}: ", json!(key)), item, key == "properties"));
            write_items(['{', '}'], entries.collect());
        }
        Value::Array(list) => {
            write_items(['[', ']'], list.iter().map(|item| (String::new(), item, false)).collect())
        }
        _ => unreachable!("only objects and arrays are spread over lines"),
    }
}

pub(super) fn cameras(generator: &mut SchemaGenerator) -> Schema {
    let camera = generator.subschema_for::<CameraTable>();
    json_schema!({"anyOf": [camera, {"type": "array", "items": camera}]})
}

pub(super) fn expectations(_: &mut SchemaGenerator) -> Schema {
    json_schema!({"type": "object", "additionalProperties": {"type": ["object", "number", "boolean", "string"]}})
}

pub(super) fn any_table(_: &mut SchemaGenerator) -> Schema {
    json_schema!({"type": "object"})
}

/// `$named` says whether the schema gets a definition of its own, or is written where it is used.
macro_rules! schemas {
    ($named:literal, $generator:ident; $([$($generics:tt)*] $type:ty => $schema:expr;)*) => {$(
        impl<$($generics)*> JsonSchema for $type {
            fn inline_schema() -> bool {
                !$named
            }

            fn schema_name() -> Cow<'static, str> {
                stringify!($type).into()
            }

            fn schema_id() -> Cow<'static, str> {
                std::any::type_name::<Self>().into()
            }

            #[allow(unused_variables)]
            fn json_schema($generator: &mut SchemaGenerator) -> Schema {
                $schema
            }
        }
    )*};
}

schemas! {
    false, generator;
    [] Finite => json_schema!({"type": "number"});
    [] NotNegative => json_schema!({"type": "number", "minimum": 0});
    [] Positive => json_schema!({"type": "number", "exclusiveMinimum": 0});
    [] Fraction => json_schema!({"type": "number", "minimum": 0, "maximum": 1});
    [] ControlTarget => variants::<Self>();
    [] Method => variants::<Self>();
    [] Mode => variants::<Self>();
    [] Quality => variants::<Self>();
    [] StartPose => variants::<Self>();
    [] Accessories => variants::<Self>();
    [] WhenBlocked => variants::<Self>();
    [] RegionTable => generator.subschema_for::<RegionKeys>();
    [] Interval => OneOrEach::<Finite, 2>::json_schema(generator);
    [T: JsonSchema] TableOnly<T> => generator.subschema_for::<T>();
    [T: JsonSchema] OrFalse<T> => or_false(generator.subschema_for::<T>());
    [T: JsonSchema, const N: usize] OneOrEach<T, N> => one_or_each(generator.subschema_for::<T>(), N);
    [T: JsonSchema, const N: usize] Exactly<T, N> => {
        json_schema!({"type": "array", "items": generator.subschema_for::<T>(), "minItems": N, "maxItems": N})
    };
    [T: JsonSchema] OneOrMore<T> => {
        let item = generator.subschema_for::<T>();
        json_schema!({"anyOf": [item, {"type": "array", "items": item, "minItems": 1}]})
    };
}

schemas! {
    true, generator;
    [] Vector => Exactly::<Finite, 3>::json_schema(generator);
    [] UniformScale => OneOrEach::<Positive, 3>::json_schema(generator);
    [] Reaction => variants::<Self>();
    [] ReactionChoice => {
        let name = generator.subschema_for::<Reaction>();
        json_schema!({"anyOf": [{"type": "boolean"}, name, {"type": "array", "items": name}]})
    };
    [] GroupRef => either::<String, u32>(generator);
    [] Indices => either::<u64, IndexRange>(generator);
    [] Strength => either::<NotNegative, Fade>(generator);
    [] Grip => either::<String, GripKeys>(generator);
    [] Hold => either::<String, HoldPoint>(generator);
    [] Layers => {
        let layer = json!({"anyOf": [{"type": "string"}, {"type": "integer", "minimum": 0, "maximum": u32::BITS - 1}]});
        let except = json!({
            "type": "object",
            "properties": {"except": generator.subschema_for::<Self>()},
            "required": ["except"],
            "additionalProperties": false,
        });
        json_schema!({"anyOf": [layer, {"type": "array", "items": layer, "minItems": 1}, except]})
    };
}

impl<K: JsonSchema + HasProperties> JsonSchema for WithProperties<K> {
    fn schema_name() -> Cow<'static, str> {
        K::schema_name().replace("Keys", "Table").into()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        let mut schema = K::json_schema(generator);
        let own = schema.get_mut("properties").and_then(Value::as_object_mut).unwrap();
        own.extend(properties(&K::property_keys(), generator));
        schema
    }
}

fn properties(keys: &[Key], generator: &mut SchemaGenerator) -> Map<String, Value> {
    keys.iter().map(|key| (key.name.to_owned(), property(key, generator).into())).collect()
}

fn property(key: &Key, generator: &mut SchemaGenerator) -> Schema {
    let bounded = |kind: &str| {
        let mut schema = json_schema!({"type": kind});
        for (keyword, stored) in [("minimum", *key.range.start()), ("maximum", *key.range.end())] {
            // By way of text, so that 0.001 is not widened to 0.0010000000474974513.
            let bound = key.unit.written_bound(stored).map(|bound| bound.to_string().parse().unwrap());
            schema.ensure_object().extend(bound.map(|bound: Value| (keyword.to_owned(), bound)));
        }
        schema
    };
    let motion = || json_schema!({"anyOf": [bounded("number"), {"enum": ["locked", "free"]}]});
    let mut table = |keys: &[Key]| json_schema!({"type": "object", "properties": properties(keys, generator), "additionalProperties": false});
    let mut schema = match &key.kind {
        KeyKind::Flag => json_schema!({"type": "boolean"}),
        KeyKind::Count => bounded("integer"),
        KeyKind::Number | KeyKind::ExactNumber => bounded("number"),
        KeyKind::OptionalNumber => or_false(bounded("number")),
        KeyKind::Pair => one_or_each(bounded("number"), 2),
        KeyKind::Choice(names) => json_schema!({"enum": names}),
        KeyKind::Motions(axes) => one_or_each(motion(), *axes),
        KeyKind::Twist => {
            json_schema!({"anyOf": [motion(), {"type": "array", "items": {"type": "number"}, "minItems": 1, "maxItems": 2}]})
        }
        KeyKind::FilterPreset => {
            json_schema!({"enum": Vec::from_iter(CollisionFilter::PRESETS.iter().map(|preset| preset.0))})
        }
        KeyKind::Table(keys) => table(keys),
        KeyKind::OptionalTable(keys) => or_false(table(keys)),
        KeyKind::AxisTables(keys) => one_or_each(table(keys), 3),
        KeyKind::Vector => generator.subschema_for::<Vector>(),
        KeyKind::Frame => generator.subschema_for::<Frame>(),
        KeyKind::Layers => generator.subschema_for::<Layers>(),
    };
    schema.insert("description".into(), key.description.clone().into());
    schema
}

fn either<A: JsonSchema, B: JsonSchema>(generator: &mut SchemaGenerator) -> Schema {
    json_schema!({"anyOf": [generator.subschema_for::<A>(), generator.subschema_for::<B>()]})
}

fn or_false(setting: Schema) -> Schema {
    json_schema!({"anyOf": [{"type": "boolean"}, setting]})
}

fn one_or_each(item: Schema, count: usize) -> Schema {
    json_schema!({"anyOf": [item, {"type": "array", "items": item, "minItems": 1, "maxItems": count}]})
}

/// The names of an enum from another module, as serde lists them when it meets an unknown one.
fn variants<T: DeserializeOwned>() -> Schema {
    let message = serde_json::from_value::<T>(json!("?")).err().unwrap().to_string();
    json_schema!({"enum": Vec::from_iter(message.split('`').skip(3).step_by(2))})
}
