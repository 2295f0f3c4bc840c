//! The workspace's location, and Cargo run inside it.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};
use serde_json::Value;

/// Taken from `cargo run`'s environment, so that checkouts sharing a build folder each find themselves.
pub fn root() -> PathBuf {
    let mut folder = PathBuf::from(std::env::var_os("CARGO_MANIFEST_DIR").unwrap_or(env!("CARGO_MANIFEST_DIR").into()));
    folder.pop();
    folder
}

pub fn cargo() -> Command {
    let mut command = Command::new(env!("CARGO"));
    command.current_dir(root());
    // Build scripts watch these, so passing on what `cargo run` set would cause rebuilds.
    for (name, _) in std::env::vars_os() {
        if name.to_str().is_some_and(|name| name.starts_with("CARGO_PKG_") || name.starts_with("CARGO_MANIFEST_")) {
            command.env_remove(name);
        }
    }
    command
}

/// The standard output of a command that must succeed.
pub fn output_of(command: &mut Command) -> Result<Vec<u8>> {
    let program = command.get_program().display().to_string();
    let output = command.stderr(Stdio::inherit()).output().with_context(|| format!("cannot start {program}"))?;
    ensure!(output.status.success(), "{program} failed ({})", output.status);
    Ok(output.stdout)
}

/// Builds both programs and returns the path of `opline`. `opline-vm` lies beside it.
fn build_opline(profile: &str) -> Result<PathBuf> {
    let arguments = ["build", "--package", "opline", "--message-format=json-render-diagnostics", "--profile", profile];
    let messages = output_of(cargo().args(arguments))?;
    serde_json::Deserializer::from_slice(&messages)
        .into_iter::<Value>()
        .find_map(|message| {
            message.ok()?["executable"].as_str().map(PathBuf::from).filter(|path| path.ends_with("opline"))
        })
        .context("Cargo built no program named opline")
}

/// The program given with `--engine`, or else a fresh build.
pub fn engine(given: Option<&Path>, profile: &str) -> Result<PathBuf> {
    given.map_or_else(|| build_opline(profile), absolute)
}

pub fn absolute(path: &Path) -> Result<PathBuf> {
    path.canonicalize().with_context(|| format!("cannot find {}", path.display()))
}

pub fn read_text(path: &Path) -> Result<String> {
    std::fs::read_to_string(path).with_context(|| format!("cannot read {}", path.display()))
}

pub fn write_atomically(path: &Path, text: &str) -> Result<()> {
    let mut file = tempfile::NamedTempFile::new_in(path.parent().context("the path has no folder")?)?;
    file.write_all(text.as_bytes())?;
    file.persist(path).with_context(|| format!("cannot write {}", path.display()))?;
    Ok(())
}
