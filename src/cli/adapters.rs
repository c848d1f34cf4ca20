//! `throng adapters`: lists the GPUs.

use serde_json::json;

use super::console::Console;
use super::status::Status;
use crate::error::Result;
use crate::gpu::{AdapterInfo, adapters, why_no_card};

pub(super) fn execute(console: Console) -> Result<Status> {
    let found = adapters()?;
    let line = |(index, adapter): (usize, &AdapterInfo)| {
        let software = if adapter.software { ", software" } else { "" };
        let AdapterInfo { name, backend, driver, max_binding_mib, .. } = adapter;
        format!(
            "{index}: {name} ({backend}{software}); driver {driver}; buffers up to {max_binding_mib} MiB\n"
        )
    };
    let hints = if found.iter().all(|adapter| adapter.software) { why_no_card() } else { Vec::new() };
    let mut text: String = found.iter().enumerate().map(line).collect();
    if !hints.is_empty() {
        text += &format!("\nNo graphics card was found:\n- {}", hints.join("\n- "));
    }
    console.result(&json!({ "adapters": found, "hints": hints }), || text);
    Ok(Status::Done)
}
