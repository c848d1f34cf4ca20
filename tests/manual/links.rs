//! The relative links of the manual and the changelog.

use std::fs;
use std::path::{Path, PathBuf};

use crate::kit::repository;
use crate::manual::{files_under, is_page, pages};

/// A page's text without its fenced blocks.
fn prose(page: &Path) -> String {
    fs::read_to_string(page).unwrap().split("```").step_by(2).collect()
}

/// The anchor of each heading, as GitHub makes it.
fn anchors(page: &Path) -> Vec<String> {
    let is_kept = |letter: &char| letter.is_alphanumeric() || matches!(*letter, ' ' | '-' | '_');
    let mut found = Vec::new();
    for heading in prose(page).lines().filter(|line| line.starts_with('#')) {
        let words: String = heading.trim_start_matches('#').trim().chars().filter(is_kept).collect();
        found.push(words.to_lowercase().replace(' ', "-"));
    }
    found
}

/// The file that each relative link or image of a page names, and its anchor, which may be empty.
fn links(page: &Path) -> Vec<(PathBuf, String)> {
    let mut found = Vec::new();
    for rest in prose(page).split("](").skip(1) {
        let link = rest.split(')').next().unwrap();
        if !link.contains("://") {
            let (path, anchor) = link.split_once('#').unwrap_or((link, ""));
            let file = if path.is_empty() { page.to_path_buf() } else { page.parent().unwrap().join(path) };
            found.push((file, anchor.to_owned()));
        }
    }
    found
}

#[test]
fn each_link_and_anchor_resolves() {
    let mut broken = Vec::new();
    for page in pages().into_iter().chain([repository("CHANGELOG.md")]) {
        for (file, anchor) in links(&page) {
            let resolves = file.exists() && (anchor.is_empty() || anchors(&file).contains(&anchor));
            if !resolves {
                broken.push(format!("{}: {}#{anchor}", page.display(), file.display()));
            }
        }
    }
    assert!(broken.is_empty(), "broken links:\n{}", broken.join("\n"));
}

#[test]
fn each_page_is_in_the_contents_and_each_image_is_used() {
    let targets = |page: &Path| -> Vec<PathBuf> {
        links(page).into_iter().filter_map(|(file, _)| file.canonicalize().ok()).collect()
    };
    let contents = repository("docs/README.md");
    let listed = targets(&contents);
    let used: Vec<PathBuf> = pages().iter().flat_map(|page| targets(page)).collect();
    for file in files_under(&repository("docs")).into_iter().filter(|file| *file != contents) {
        let linked = if is_page(&file) { &listed } else { &used };
        assert!(linked.contains(&file.canonicalize().unwrap()), "no link to {}", file.display());
    }
}
