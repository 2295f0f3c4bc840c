//! Rules for each Rust file.

use std::path::{Path, PathBuf};

use anyhow::Result;
use walkdir::WalkDir;

use crate::workspace;

const MOST_LINES: usize = 800;
const UNSAFE_CRATES: [&str; 5] = ["heap", "runtime", "vm", "jit", "cli"];

pub fn check() -> Result<Vec<String>> {
    let root = workspace::root();
    let mut problems = Vec::new();
    for entry in ["crates", "xtask"].into_iter().flat_map(|folder| WalkDir::new(root.join(folder)).sort_by_file_name())
    {
        let path = entry?.into_path();
        if path.extension().is_some_and(|extension| extension == "rs") {
            let name = path.strip_prefix(&root)?;
            let text = workspace::read_text(&path)?;
            let mut found = check_file(name, &text);
            // Crates without unit tests say so, which spares compiling them twice.
            let manifest = root.join(name.iter().take(2).collect::<PathBuf>()).join("Cargo.toml");
            let has_unit_tests = has_module(name, &["src"]) && name.starts_with("crates") && text.contains("#[test]");
            if has_unit_tests && workspace::read_text(&manifest)?.contains("\ntest = false") {
                found.push("has tests, which `test = false` in its crate's manifest would skip".to_owned());
            }
            problems.extend(found.iter().map(|problem| format!("{}: {problem}", name.display())));
        }
    }
    Ok(problems)
}

fn check_file(path: &Path, text: &str) -> Vec<String> {
    let mut problems = Vec::new();
    if path.ends_with("src/lib.rs") && !text.starts_with("//!") {
        problems.push("must open with a `//!` comment that gives the crate's job and invariants".to_owned());
    }
    let lines = text.lines().count();
    if lines > MOST_LINES && !is_generated(path, text) {
        problems.push(format!("has {lines} lines; split it below {MOST_LINES}"));
    }
    if lifts_unsafe_ban(text) && !may_be_unsafe(path) {
        let crates = UNSAFE_CRATES.join(", ");
        problems.push(format!("unsafe code belongs in {crates}, or an extension's `ffi`, `foreign` or `sys` module"));
    }
    problems
}

fn has_module(path: &Path, names: &[&str]) -> bool {
    path.with_extension("").iter().any(|part| names.iter().any(|name| part == *name))
}

fn is_generated(path: &Path, text: &str) -> bool {
    has_module(path, &["generated"]) || text.lines().take(3).any(|line| line.contains("@generated"))
}

fn lifts_unsafe_ban(text: &str) -> bool {
    let mut code = text.lines().map(str::trim_start);
    // The second form is an attribute that rustfmt has spread over several lines.
    code.any(|line| line.starts_with('#') && line.contains("unsafe_code") && !is_ban(line) || line == "unsafe_code,")
}

fn is_ban(attribute: &str) -> bool {
    attribute.contains("forbid(") || attribute.contains("deny(")
}

fn may_be_unsafe(path: &Path) -> bool {
    let name = path.iter().nth(1).and_then(|name| name.to_str()).unwrap_or_default();
    UNSAFE_CRATES.contains(&name) || name.starts_with("ext-") && has_module(path, &["ffi", "foreign", "sys"])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn files_are_held_to_the_rules() {
        let long = "\n".repeat(MOST_LINES + 1);
        for (path, text, problems) in [
            ("crates/vm/src/lib.rs", "//! Job.\n#![allow(unsafe_code)]", 0),
            ("crates/lexer/src/lib.rs", "#![allow(unsafe_code)]", 2),
            ("crates/lexer/src/scan.rs", "#![forbid(unsafe_code)]", 0),
            ("crates/ext-pcre/src/ffi.rs", "#![expect(unsafe_code)]", 0),
            ("crates/ext-pcre/src/split.rs", "#![expect(unsafe_code)]", 1),
            ("crates/vm/src/run.rs", &long, 1),
            ("crates/vm/src/generated/table.rs", &long, 0),
        ] {
            assert_eq!(check_file(Path::new(path), text).len(), problems, "{path}");
        }
    }
}
