//! Runs every test whose name contains `property`, for longer than `cargo test` does.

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
    /// Compares generated programs with this PHP too.
    #[arg(long)]
    php: Option<PathBuf>,
    /// Runs only the properties whose names go on so.
    #[arg(default_value = "")]
    name: String,
}

pub fn run(Options { cases, seed, php, name }: &Options) -> Result<()> {
    let status = workspace::cargo()
        .args(["test", "--workspace", "--tests", "--no-fail-fast", &format!("property_{name}")])
        .envs(php.iter().map(|php| ("OPLINE_TEST_PHP", php)))
        .env("PROPTEST_CASES", cases.to_string())
        .env("PROPTEST_RNG_SEED", seed.to_string())
        .status()?;
    ensure!(status.success(), "property tests failed; repeat with --cases {cases} --seed {seed}");
    Ok(())
}
