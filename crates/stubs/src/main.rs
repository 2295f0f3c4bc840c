//! The program behind `cargo xtask stubs`. It is apart from `xtask` because it needs the compiler.
//!
//! Its output depends on a crate's stubs and the signatures of its bodies alone.

mod bodies;
mod generate;
mod shim;
mod stub;

use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

/// Takes `write` or `check`, and then the folders of crates.
fn main() -> Result<()> {
    let mut arguments = std::env::args_os().skip(1);
    let only_checks = arguments.next().context("expected `write` or `check`")? == "check";
    for folder in arguments.map(PathBuf::from) {
        let generated = generate::from_crate(&folder).with_context(|| format!("in {}", folder.display()))?;
        for (name, contents) in [("generated.rs", generated.code.as_bytes()), ("generated.bin", &generated.catalog)] {
            let path = folder.join("src").join(name);
            if std::fs::read(&path).ok().as_deref() != Some(contents) {
                ensure!(!only_checks, "{} is stale: run `cargo xtask stubs`", path.display());
                let mut file = tempfile::NamedTempFile::new_in(folder.join("src"))?;
                file.write_all(contents)?;
                file.persist(path)?;
            }
        }
    }
    Ok(())
}

/// The files of one kind under a folder, sorted, each with the path of the module that it stands for.
fn modules_in(folder: &Path, extension: &str) -> Result<Vec<(String, String)>> {
    let mut modules = Vec::new();
    for entry in walkdir::WalkDir::new(folder).sort_by_file_name() {
        let path = entry?.into_path();
        if path.extension().is_some_and(|found| found == extension) {
            let relative = path.strip_prefix(folder)?.with_extension("");
            let parts =
                relative.iter().map(|part| part.to_string_lossy()).filter(|part| part != "mod" && part != "lib");
            let module = parts.fold("crate".to_owned(), |module, part| format!("{module}::{part}"));
            modules.push((module, std::fs::read_to_string(&path)?));
        }
    }
    Ok(modules)
}
