//! Development tasks, run as `cargo xtask COMMAND`. One module a command.
//!
//! This crate depends on no Opline crate: it drives the built programs as a user would.

mod bench;
mod charsets;
mod conformance;
mod coverage;
mod planted;
mod process;
mod proptest;
mod stubs;
mod tidy;
mod workspace;

use std::process::ExitCode;

use clap::Parser;

#[derive(Parser)]
#[command(bin_name = "cargo xtask", about)]
enum Task {
    /// Runs a folder of phpt tests and compares the failures with the recorded ones.
    Conformance(conformance::Options),
    /// Times Opline beside PHP and compares their output.
    Bench(bench::Options),
    /// Compares the built-ins with a PHP's, and writes the compatibility page.
    Coverage(coverage::Options),
    /// Plants mistakes in real files, and checks that exactly those are reported.
    Planted(planted::Options),
    /// Runs the workspace's property tests, or compares generated programs with a PHP.
    Proptest(proptest::Options),
    /// Generates the tables and shims of built-ins from their stubs.
    Stubs(stubs::Options),
    /// Records where a PHP's East Asian encodings differ from the library's.
    Charsets(charsets::Options),
    /// Checks the rules on crate dependencies and source files.
    Tidy(tidy::Options),
}

fn main() -> ExitCode {
    let result = match Task::parse() {
        Task::Conformance(options) => conformance::run(&options),
        Task::Bench(options) => bench::run(&options),
        Task::Coverage(options) => coverage::run(&options),
        Task::Planted(options) => planted::run(&options),
        Task::Proptest(options) => proptest::run(&options),
        Task::Stubs(options) => stubs::run(&options),
        Task::Charsets(options) => charsets::run(&options),
        Task::Tidy(options) => tidy::run(&options),
    };
    match result {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}
