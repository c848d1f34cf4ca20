//! Checks committed files that are generated from the code.

use std::path::Path;

/// Fails if the file at this path in the repository is stale. With `THRONG_BLESS` set, rewrites it instead.
#[track_caller]
pub(crate) fn assert_generated(path: &str, text: &str) {
    let (file, text) = (Path::new(env!("CARGO_MANIFEST_DIR")).join(path), text.replace('\r', ""));
    if std::env::var_os("THRONG_BLESS").is_some() {
        std::fs::write(&file, &text).unwrap();
    }
    let committed = std::fs::read_to_string(file).unwrap().replace('\r', "");
    assert!(
        committed == text,
        "{path} is stale; rewrite it with `THRONG_BLESS=1 cargo test --lib committed_schema`"
    );
}
