//! Plants three mistakes in each of many real files, and counts the files where `check` reports exactly those lines.

use std::path::PathBuf;
use std::process::Command;

use anyhow::{Context, Result, ensure};
use serde_json::Value;
use walkdir::WalkDir;

use crate::workspace;

const SYNTAX_ERRORS: [&str; 8] = [
    "$planted = ;",
    "planted(1, 2;",
    "$planted = [1, 2;",
    "$planted->;",
    "$planted = 1 2;",
    "if ($planted { }",
    "planted(1));",
    "return 1 +;",
];
const COMPILE_ERRORS: [&str; 6] =
    ["$this = 1;", "isset(1 + 1);", "goto planted;", "break 99;", "planted(a: 1, 2);", "echo $planted[];"];

#[derive(clap::Args)]
pub struct Options {
    /// A folder of real PHP code.
    folder: PathBuf,
    #[arg(long, default_value_t = 200)]
    files: usize,
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// The opline to use, in place of a fresh build.
    #[arg(long)]
    engine: Option<PathBuf>,
}

/// For each method that has some: the lines that a statement can follow, judged by the usual layout.
fn places(lines: &[&str]) -> Vec<Vec<usize>> {
    let mut methods: Vec<Vec<usize>> = Vec::new();
    for (number, line) in lines.iter().enumerate() {
        let (code, is_in_method) = (line.trim(), line.starts_with("        ") || line.starts_with("\t\t"));
        if code.contains("function ") && !is_in_method && !code.starts_with(['*', '/']) {
            methods.push(Vec::new());
        } else if is_in_method && code.starts_with('$') && code.ends_with(';') {
            methods.last_mut().into_iter().for_each(|method| method.push(number));
        }
    }
    methods.retain(|method| !method.is_empty());
    methods
}

/// The new source, and the lines of its mistakes.
fn plant(source: &str, random: &mut fastrand::Rng) -> Option<(String, Vec<u64>)> {
    let mut lines: Vec<&str> = source.lines().collect();
    let mut methods = Some(places(&lines)).filter(|methods| methods.len() >= 3 && !source.contains("<<<"))?;
    random.shuffle(&mut methods);
    let kinds: [&[&str]; 3] =
        [&SYNTAX_ERRORS, &COMPILE_ERRORS, if random.bool() { &SYNTAX_ERRORS } else { &COMPILE_ERRORS }];
    let mut pick = |(method, kind): (&Vec<usize>, &[&'static str])| {
        (method[random.usize(..method.len())], kind[random.usize(..kind.len())])
    };
    let mut mistakes: Vec<_> = methods.iter().zip(kinds).map(&mut pick).collect();
    mistakes.sort_unstable();
    mistakes.iter().rev().for_each(|&(after, mistake)| lines.insert(after + 1, mistake));
    Some((lines.join("\n"), mistakes.iter().zip(2..).map(|(mistake, shift)| mistake.0 as u64 + shift).collect()))
}

pub fn run(options: &Options) -> Result<()> {
    let (engine, scratch) = (workspace::engine(options.engine.as_deref(), "dev")?, tempfile::tempdir()?);
    let mut random = fastrand::Rng::with_seed(options.seed);
    let mut paths: Vec<_> = WalkDir::new(&options.folder)
        .sort_by_file_name()
        .into_iter()
        .flatten()
        .map(|entry| entry.into_path())
        .collect();
    paths.retain(|path| path.extension().is_some_and(|extension| extension == "php"));
    random.shuffle(&mut paths);
    let (planted_file, mut tried, mut exact) = (scratch.path().join("planted.php"), 0, 0);
    for path in paths {
        let Some((source, expected)) =
            std::fs::read_to_string(&path).ok().and_then(|source| plant(&source, &mut random))
        else {
            continue;
        };
        std::fs::write(&planted_file, source)?;
        let output = Command::new(&engine)
            .args(["check", "--format", "json"])
            .arg(&planted_file)
            .output()
            .context("cannot start opline")?;
        let reports: Vec<Value> =
            serde_json::Deserializer::from_slice(&output.stdout).into_iter().collect::<Result<_, _>>()?;
        let reported: Vec<u64> = reports
            .iter()
            .filter(|report| report["severity"] == "error")
            .filter_map(|report| report["line"].as_u64())
            .collect();
        if reported != expected {
            println!("{}: planted {expected:?}, reported {reported:?}", path.display());
        }
        (tried, exact) = (tried + 1, exact + usize::from(reported == expected));
        if tried == options.files {
            break;
        }
    }
    println!("{exact} of {tried} files had exactly their three lines reported");
    ensure!(tried > 0 && exact * 10 >= tried * 9, "fewer than 90 % did");
    Ok(())
}
