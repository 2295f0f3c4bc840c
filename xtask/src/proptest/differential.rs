//! Runs generated programs in Opline and in a PHP, and compares what they print.

use std::ops::Range;
use std::path::Path;
use std::process::Command;
use std::time::Duration;

use anyhow::{Result, bail, ensure};
use regex_lite::Regex;

use super::program;
use crate::process::{self, Ending};

const PRELUDE: &str = include_str!("prelude.php");
const PROGRAMS_IN_A_FILE: usize = 250;
const SHOWN_DIFFERENCES: usize = 20;

pub fn compare(opline: &Path, php: &Path, cases: u32, seed: u64) -> Result<()> {
    let scratch = tempfile::tempdir()?;
    let comparison = Comparison { engines: [php, opline], script: &scratch.path().join("programs.php"), seed };
    let (mut differences, mut recursive) = (0, 0);
    for first in (0..cases).step_by(PROGRAMS_IN_A_FILE) {
        let mut numbers = first..cases.min(first + PROGRAMS_IN_A_FILE as u32);
        // A fatal error ends a file early, and the rest then run in another.
        while !numbers.is_empty() {
            let [expected, printed] = comparison.outputs(numbers.clone())?;
            ensure!(!expected.is_empty() && !printed.is_empty(), "no program from {first} on has started");
            for (expected, printed) in expected.iter().zip(&printed) {
                // Where a dump notices an array inside itself depends on when an engine happens to copy.
                if expected.contains("*RECURSION*") && expected != printed {
                    recursive += 1;
                } else if expected != printed {
                    differences += 1;
                    if differences <= SHOWN_DIFFERENCES {
                        let diff = similar::TextDiff::from_lines(expected, printed);
                        println!("{}{}", program::generate(seed, numbers.start), diff.unified_diff());
                    }
                }
                numbers.start += 1;
            }
        }
    }
    ensure!(differences == 0, "{differences} of {cases} programs differ; repeat with --seed {seed}");
    println!("{cases} programs, no difference but in {recursive} that made a recursive array");
    Ok(())
}

struct Comparison<'a> {
    engines: [&'a Path; 2],
    script: &'a Path,
    seed: u64,
}

impl Comparison<'_> {
    fn outputs(&self, numbers: Range<u32>) -> Result<[Vec<String>; 2]> {
        let programs = numbers.map(|number| format!("{}run({number});\n", program::generate(self.seed, number)));
        std::fs::write(self.script, PRELUDE.to_owned() + &programs.collect::<String>())?;
        Ok([self.run(self.engines[0])?, self.run(self.engines[1])?])
    }

    /// What each program printed. Object ids are left out, so that one difference does not spread to later programs.
    fn run(&self, engine: &Path) -> Result<Vec<String>> {
        let mut command = Command::new(engine);
        command.arg("-n").arg(self.script).env("OPLINE_CACHE", "off");
        let Ending::Exited(_, output) = process::run(command, Vec::new(), Duration::from_secs(120))? else {
            bail!("{} did not end; repeat with --seed {}", engine.display(), self.seed);
        };
        let text =
            output.split(|&byte| byte == b'\n').map(|line| line.escape_ascii().to_string() + "\n").collect::<String>();
        let text = Regex::new(r"\)#\d+")?.replace_all(&text, ")");
        ensure!(text.contains("=== program"), "{} printed: {text}", engine.display());
        Ok(text.split("=== program").skip(1).map(str::to_owned).collect())
    }
}
