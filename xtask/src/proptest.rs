//! Runs every test whose name contains `property`, for longer than `cargo test` does.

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
}

pub fn run(&Options { cases, seed }: &Options) -> Result<()> {
    let status = workspace::cargo()
        .args(["test", "--workspace", "--tests", "--no-fail-fast", "property"])
        .env("PROPTEST_CASES", cases.to_string())
        .env("PROPTEST_RNG_SEED", seed.to_string())
        .status()?;
    ensure!(status.success(), "property tests failed; repeat with --cases {cases} --seed {seed}");
    Ok(())
}
