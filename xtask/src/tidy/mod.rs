//! Checks the rules that the compiler cannot: what each crate must not know, and the shape of source files.

mod dependencies;
mod sources;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use crate::workspace;

/// Crates whose code must be in `opline` and not in `opline-vm`.
const FRONT_END: [&str; 3] = ["opline_syntax", "opline_compiler", "rowan"];

#[derive(clap::Args)]
pub struct Options {
    /// An opline with symbols and with opline-vm beside it, in place of a fresh build.
    #[arg(long)]
    engine: Option<PathBuf>,
}

pub fn run(options: &Options) -> Result<()> {
    let mut problems = dependencies::check()?;
    problems.extend(sources::check()?);
    problems.extend(crate::stubs::check().err().map(|error| format!("generated code is not fresh: {error:#}")));
    match workspace::engine(options.engine.as_deref(), "dev") {
        Ok(opline) => problems.extend(check_symbols(&opline)?),
        Err(error) => problems.push(format!("cannot check the symbols of opline-vm: {error:#}")),
    }
    for problem in &problems {
        println!("{problem}");
    }
    ensure!(problems.is_empty(), "tidy found {} problems", problems.len());
    Ok(())
}

/// Both programs are in one package, so only their symbols show what each links.
fn check_symbols(opline: &Path) -> Result<Vec<String>> {
    let read = |path: &Path| std::fs::read(path).with_context(|| format!("cannot read {}", path.display()));
    let (full, vm) = (read(opline)?, read(&opline.with_file_name("opline-vm"))?);
    let mut problems = Vec::new();
    for name in FRONT_END {
        // A mangled symbol spells each part of its path with its length in front.
        let mangled = format!("{}{name}", name.len());
        let links = |program: &[u8]| memchr::memmem::find(program, mangled.as_bytes()).is_some();
        if links(&vm) {
            problems.push(format!("opline-vm links {name}"));
        }
        if !links(&full) {
            problems.push(format!("opline has no symbol of {name}, so its absence from opline-vm proves nothing"));
        }
    }
    Ok(problems)
}
