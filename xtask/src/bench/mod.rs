//! Times Opline beside every mode of PHP: whole processes, interleaved, with outputs compared.

mod contender;
mod measure;
mod table;

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};

use self::contender::{Contender, Role};
use self::measure::Sample;
use self::table::Row;
use crate::workspace;

#[derive(clap::Args)]
pub struct Options {
    /// `kernels`, `apps`, or names of single workloads. By default the kernels, and with --apps both sets.
    names: Vec<String>,
    /// The PHP 8.5 to compare with.
    #[arg(long)]
    php: PathBuf,
    /// The folder that benches/apps/setup filled.
    #[arg(long)]
    apps: Option<PathBuf>,
    /// Multiplies the work.
    #[arg(long, default_value_t = 1)]
    scale: u32,
    /// Timed runs of each mode; the median counts.
    #[arg(long, default_value = "3")]
    runs: NonZeroUsize,
    /// The opline to time, in place of a fresh build.
    #[arg(long)]
    engine: Option<PathBuf>,
    /// The Cargo profile to build.
    #[arg(long, default_value = "release")]
    profile: String,
    /// Also times Opline with OPLINE_JIT=off.
    #[arg(long)]
    jit_off: bool,
    /// Also times the kernels from a bytecode file, under opline-vm.
    #[arg(long)]
    bytecode: bool,
}

const SETS: [(&str, &str); 2] = [("kernels", "benches/kernels"), ("apps", "benches/apps/workloads")];

pub fn run(options: &Options) -> Result<()> {
    let sets = select(options)?;
    let php = workspace::absolute(&options.php)?;
    let opline = workspace::engine(options.engine.as_deref(), &options.profile)?;
    let mut failures = 0;
    for (set, scripts) in sets {
        let scratch = tempfile::tempdir()?;
        let mut contenders = contender::php_modes(&php, scratch.path())?;
        let bytecode = options.bytecode && set == "kernels";
        contenders.extend(contender::opline_modes(&opline, options.jit_off, bytecode));
        let mut rows = Vec::new();
        for script in &scripts {
            eprintln!("timing {}", name_of(script));
            let samples = race(script, &contenders, options, scratch.path())?;
            failures += samples.iter().filter(|sample| sample.is_none()).count();
            rows.push(Row { name: name_of(script), samples });
        }
        println!("{set}, scale {}, median of {}\n", options.scale, options.runs);
        println!("{}", table::render(&contenders, &rows));
    }
    ensure!(failures == 0, "{failures} measurements failed");
    Ok(())
}

fn name_of(script: &Path) -> String {
    script.file_stem().unwrap_or_default().to_string_lossy().into_owned()
}

fn select(options: &Options) -> Result<Vec<(&'static str, Vec<PathBuf>)>> {
    let (named_sets, names): (Vec<_>, Vec<_>) =
        options.names.iter().partition(|name| SETS.iter().any(|(set, _)| set == name));
    let mut sets = Vec::new();
    for (set, folder) in SETS {
        let by_default = set == "kernels" || options.apps.is_some() || !names.is_empty();
        let wanted = if named_sets.is_empty() { by_default } else { named_sets.iter().any(|name| *name == set) };
        let entries = std::fs::read_dir(workspace::root().join(folder))?;
        let mut scripts = entries.map(|entry| Ok(entry?.path())).collect::<Result<Vec<_>>>()?;
        scripts.retain(|script| script.is_file() && (names.is_empty() || names.contains(&&name_of(script))));
        scripts.sort();
        if wanted && !scripts.is_empty() {
            ensure!(
                set != "apps" || options.apps.is_some(),
                "applications need --apps DIR; see benches/apps/README.md"
            );
            sets.push((set, scripts));
        }
    }
    let found: Vec<_> = sets.iter().flat_map(|(_, scripts)| scripts).map(|script| name_of(script)).collect();
    if let Some(unknown) = names.iter().find(|name| !found.contains(name)) {
        bail!("no workload is named {unknown}");
    }
    Ok(sets)
}

/// Each contender's median, or `None` where it failed or printed something other than plain PHP did.
fn race(script: &Path, contenders: &[Contender], options: &Options, scratch: &Path) -> Result<Vec<Option<Sample>>> {
    let apps = options.apps.as_deref().map(workspace::absolute).transpose()?;
    let mut commands = Vec::new();
    for contender in contenders {
        let mut command = contender.prepare(script, scratch)?;
        command.arg(options.scale.to_string()).envs(apps.iter().map(|apps| ("PHP_APPS", apps)));
        if contender.has_cache {
            measure::once(&mut command)?;
        }
        commands.push(command);
    }
    let mut expected = None;
    let mut samples = vec![Some(Vec::new()); contenders.len()];
    for _ in 0..options.runs.get() {
        for ((contender, command), slot) in contenders.iter().zip(&mut commands).zip(&mut samples) {
            let Some(taken) = slot else { continue };
            let run = measure::once(command)?;
            if run.status.success() && *expected.get_or_insert_with(|| run.output.clone()) == run.output {
                taken.push(run.sample);
                continue;
            }
            let problem = if run.status.success() { "printed other output".into() } else { run.status.to_string() };
            let message = format!("{} under {}: {problem}", name_of(script), contender.name);
            ensure!(contender.role != Role::PhpInterpreter, message);
            eprintln!("{message}");
            *slot = None;
        }
    }
    Ok(samples.iter().map(|taken| taken.as_deref().map(Sample::median)).collect())
}
