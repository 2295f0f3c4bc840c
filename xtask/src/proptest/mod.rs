//! Runs every test whose name contains `property`, for longer than `cargo test` does.

mod differential;
mod program;

use std::path::PathBuf;

use anyhow::{Result, ensure};

use crate::workspace;

#[derive(clap::Args)]
pub struct Options {
    /// Cases for each property.
    #[arg(long, default_value_t = 10_000)]
    cases: u32,
    /// The same seed gives the same cases.
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// Instead, runs that many generated programs in Opline and in this PHP, and compares their output.
    #[arg(long, value_name = "PHP")]
    against: Option<PathBuf>,
    /// The program to compare, in place of a fresh build of opline.
    #[arg(long, requires = "against")]
    engine: Option<PathBuf>,
}

pub fn run(&Options { cases, seed, ref against, ref engine }: &Options) -> Result<()> {
    if let Some(php) = against {
        return differential::compare(&workspace::engine(engine.as_deref(), "dev")?, php, cases, seed);
    }
    let status = workspace::cargo()
        .args(["test", "--workspace", "--tests", "--no-fail-fast", "property"])
        .env("PROPTEST_CASES", cases.to_string())
        .env("PROPTEST_RNG_SEED", seed.to_string())
        .status()?;
    ensure!(status.success(), "property tests failed; repeat with --cases {cases} --seed {seed}");
    Ok(())
}
