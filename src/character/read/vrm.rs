//! What the VRM extensions say of a skeleton: which node is which human bone, and which way it faces.

use glam::Vec3;
use serde_json::Value;

use crate::error::Result;
use crate::io::gltf::{Document, item};

#[derive(Default)]
pub(super) struct Humanoid {
    /// Nodes, each with its VRM 1 bone name.
    pub(super) roles: Vec<(usize, String)>,
    pub(super) forward: Option<Vec3>,
}

impl Humanoid {
    pub(super) fn read(document: &Document) -> Result<Self> {
        let known = [("VRMC_vrm", Vec3::Z), ("VRMC_vrm_animation", Vec3::Z), ("VRM", Vec3::NEG_Z)];
        let Some((name, forward)) =
            known.into_iter().find(|(name, _)| document.extensions.contains_key(*name))
        else {
            return Ok(Self::default());
        };
        let entries: Vec<(String, &Value)> = match &document.extensions[name]["humanoid"]["humanBones"] {
            Value::Object(by_role) => by_role.iter().map(|(role, entry)| (role.clone(), entry)).collect(),
            Value::Array(list) => {
                list.iter().filter_map(|entry| Some((from_vrm_0(entry["bone"].as_str()?), entry))).collect()
            }
            _ => Vec::new(),
        };
        let mut roles = Vec::new();
        for (role, entry) in entries {
            // VRM 0.x exporters list a missing bone as node -1.
            let Some(node) = entry["node"].as_u64() else { continue };
            let node = usize::try_from(node).unwrap_or(usize::MAX);
            item(&document.nodes, "node", node).map_err(|error| error.at(format!("{name} bone `{role}`")))?;
            roles.push((node, role));
        }
        Ok(Self { roles, forward: Some(forward) })
    }
}

/// VRM 1 renamed two bones of the thumb.
fn from_vrm_0(role: &str) -> String {
    role.replace("ThumbProximal", "ThumbMetacarpal").replace("ThumbIntermediate", "ThumbProximal")
}
