use serde_json::json;

use super::Status;
use super::console::Console;
use crate::gpu::{AdapterInfo, adapters};
use crate::io::Result;

pub(super) fn execute(console: Console) -> Result<Status> {
    let found = adapters()?;
    let line = |(index, adapter): (usize, &AdapterInfo)| {
        let software = if adapter.software { ", software" } else { "" };
        let AdapterInfo { name, backend, driver, max_binding_mib, .. } = adapter;
        format!(
            "{index}: {name} ({backend}{software}); driver {driver}; buffers up to {max_binding_mib} MiB\n"
        )
    };
    console.result(&json!({ "adapters": found }), || found.iter().enumerate().map(line).collect());
    Ok(Status::Done)
}
