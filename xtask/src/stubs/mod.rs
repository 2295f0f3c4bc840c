//! Generates the code that joins PHP stubs to their Rust bodies, or prints stubs from a PHP's Reflection.

use std::path::PathBuf;
use std::process::Command;

use anyhow::{Result, ensure};

use crate::workspace;

#[derive(clap::Args)]
pub struct Options {
    /// Prints the stubs of the named functions, classes and constants as this PHP declares them. `*` matches anything.
    #[arg(long, value_name = "PHP")]
    from: Option<PathBuf>,
    /// Folders in crates/; by default, all that have stubs. With --from, the names to print.
    names: Vec<String>,
}

pub fn run(options: &Options) -> Result<()> {
    let Some(php) = &options.from else { return generate("write", &options.names) };
    let script = workspace::root().join("xtask/src/stubs/reflect.php");
    let status = Command::new(php).arg("-n").arg(script).args(&options.names).status()?;
    ensure!(status.success(), "{} failed ({status})", php.display());
    Ok(())
}

pub fn check() -> Result<()> {
    generate("check", &[])
}

fn generate(mode: &str, names: &[String]) -> Result<()> {
    let crates = workspace::root().join("crates");
    let mut folders: Vec<_> = names.iter().map(|name| crates.join(name)).collect();
    if names.is_empty() {
        folders = crates.read_dir()?.map(|entry| Ok(entry?.path())).collect::<Result<_>>()?;
        folders.retain(|folder| folder.join("stubs").is_dir());
    }
    let arguments = ["run", "--quiet", "--package", "opline-stubs", "--", mode];
    workspace::output_of(workspace::cargo().args(arguments).args(folders)).map(drop)
}
