//! `schemas/scene.json` against the reader, which lists its keys and choices when it meets one that it does not know.

use std::collections::BTreeSet;

use serde_json::{Value, json};
use throng::scene::Scene;

const UNKNOWN: &str = "zzz";

struct Walk {
    schema: Value,
    /// The definitions that are being walked, since one holds itself.
    open: Vec<String>,
    tables: usize,
}

fn refusal(scene: Value) -> String {
    Scene::parse(&toml::to_string(&scene).unwrap()).err().map(|error| error.to_string()).unwrap_or_default()
}

#[track_caller]
fn assert_lists<'a>(scene: Value, expected: impl Iterator<Item = &'a str>) {
    let message = refusal(scene.clone());
    let listed = message.split_once("there are: ").unwrap_or_else(|| panic!("{scene}: {message}")).1;
    assert_eq!(BTreeSet::from_iter(listed.split(", ")), BTreeSet::from_iter(expected), "{scene}");
}

impl Walk {
    /// `place` makes a whole scene from a value of this part of the schema.
    fn check(&mut self, part: &Value, place: &dyn Fn(Value) -> Value) {
        if let Some(name) = part["$ref"].as_str().map(str::to_owned) {
            if !self.open.contains(&name) {
                let definition = self.schema.pointer(&name[1..]).unwrap().clone();
                self.open.push(name);
                self.check(&definition, place);
                self.open.pop();
            }
        } else if let Some(choices) = part["anyOf"].as_array() {
            choices.iter().for_each(|choice| self.check(choice, place));
        } else if let Some(words) = part["enum"].as_array() {
            if words != &["locked", "free"] {
                assert_lists(place(UNKNOWN.into()), words.iter().filter_map(Value::as_str));
            }
        } else if let Some(keys) = part["properties"].as_object() {
            self.tables += 1;
            assert_lists(place(json!({UNKNOWN: 0})), keys.keys().map(String::as_str));
            keys.iter().for_each(|(key, inner)| self.check(inner, &|value| place(json!({key: value}))));
        } else if part["additionalProperties"]["$ref"].is_string() {
            self.check(&part["additionalProperties"], &|value| place(json!({"name": value})));
        } else if part["type"] == "array" {
            let count = part["maxItems"].as_u64().unwrap_or(1) as usize;
            self.check(&part["items"], &|value| place(vec![value; count].into()));
        } else {
            let examples = [
                ("number", json!(0.5)),
                ("integer", json!(1)),
                ("boolean", json!(false)),
                ("string", json!("prop")),
            ];
            for (_, example) in examples.into_iter().filter(|(kind, _)| part["type"] == *kind) {
                let message = refusal(place(example.clone()));
                assert!(!message.contains(", expected "), "{}: {message}", place(example));
            }
        }
    }
}

#[test]
fn the_schema_has_the_readers_keys_choices_and_types() {
    let schema: Value = serde_json::from_str(include_str!("../../schemas/scene.json")).unwrap();
    let mut walk = Walk { schema: schema.clone(), open: Vec::new(), tables: 0 };
    walk.check(&schema, &|scene| scene);
    assert!(walk.tables > 40);
}
