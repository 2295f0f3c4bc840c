//! Compares Opline's built-ins with a PHP's, and writes the compatibility page and the list that `check` warns from.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};

use crate::workspace;

#[derive(clap::Args)]
pub struct Options {
    /// The PHP 8.5 to compare with.
    php: PathBuf,
    /// The opline to compare, in place of a fresh build.
    #[arg(long)]
    engine: Option<PathBuf>,
}

/// By kind and name: the extension and the signature.
type Builtins = BTreeMap<(String, String), (String, String)>;

fn builtins(program: &Path) -> Result<Builtins> {
    let script = workspace::root().join("xtask/src/coverage/list.php");
    let listing = String::from_utf8(workspace::output_of(Command::new(program).arg("-n").arg(script))?)?;
    let entry = |line: &str| match line.split('\t').map(String::from).collect::<Vec<_>>().try_into() {
        Ok::<[String; 4], _>([extension, kind, name, signature]) => Some(((kind, name), (extension, signature))),
        Err(_) => None,
    };
    listing.lines().map(|line| entry(line).with_context(|| format!("{} printed: {line}", program.display()))).collect()
}

fn page(reference: &Builtins, ours: &Builtins) -> String {
    let extensions = |builtins: &Builtins| builtins.values().map(|entry| entry.0.clone()).collect::<BTreeSet<_>>();
    let (present, absent): (Vec<_>, Vec<_>) =
        extensions(reference).into_iter().partition(|name| extensions(ours).contains(name));
    let mut table = String::from("| Extension | Has | Of |\n|---|---|---|\n");
    let mut gaps = String::new();
    for extension in present {
        let entries: Vec<_> = reference.iter().filter(|(_, entry)| entry.0 == extension).collect();
        let lacking: Vec<_> = entries.iter().filter(|(key, _)| !ours.contains_key(key)).map(|(key, _)| key).collect();
        table += &format!("| {extension} | {} | {} |\n", entries.len() - lacking.len(), entries.len());
        let lacks_class = |name: &str| {
            name.split_once("::").is_some_and(|(class, _)| !ours.contains_key(&("class".into(), class.into())))
        };
        let mut lists = BTreeMap::<&str, Vec<String>>::new();
        lacking
            .iter()
            .filter(|key| !lacks_class(&key.1))
            .for_each(|key| lists.entry(&key.0).or_default().push(format!("`{}`", key.1)));
        let differing = entries.iter().filter(|(key, entry)| ours.get(key).is_some_and(|own| own.1 != entry.1));
        differing.for_each(|(key, _)| lists.entry("other signature").or_default().push(format!("`{}`", key.1)));
        if !lists.is_empty() {
            gaps += &format!("\n### {extension}\n\n");
            lists.iter().for_each(|(kind, names)| gaps += &format!("- {kind}: {}\n", names.join(", ")));
        }
    }
    format!(
        "# Compatibility\n\n`cargo xtask coverage PHP` writes this page. It counts functions, classes, methods, constants and \
         settings against\nPHP 8.5's. What is missing is undefined, and `extension_loaded` is false for an absent extension. \
         For behaviour, see\n[Differences](differences.md).\n\n{table}\nAbsent: {}.\n\n## What is missing\n{gaps}",
        absent.join(", ")
    )
}

pub fn run(options: &Options) -> Result<()> {
    let (reference, ours) = (builtins(&options.php)?, builtins(&workspace::engine(options.engine.as_deref(), "dev")?)?);
    let lacking = reference.keys().filter(|key| key.0 == "function" && !ours.contains_key(key));
    let names: String = lacking.map(|key| key.1.to_ascii_lowercase() + "\n").collect();
    workspace::write_atomically(&workspace::root().join("crates/cli/src/bin/opline/check/lacking.txt"), &names)?;
    workspace::write_atomically(&workspace::root().join("docs/compatibility.md"), &page(&reference, &ours))
}
