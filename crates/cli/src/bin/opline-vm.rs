//! Runs bytecode files. It contains no parser and no compiler.

use std::process::ExitCode;

use opline::{Failure, Launch, Options, Script};

const USAGE: &str = "usage: opline-vm [-n] [-d name=value] APP.opc [ARGS]";

fn run() -> Result<ExitCode, Failure> {
    let options = Options::parse(std::env::args_os().skip(1))?;
    if options.help || options.version {
        println!("{}", if options.help { USAGE } else { concat!("opline-vm ", env!("CARGO_PKG_VERSION")) });
        return Ok(ExitCode::SUCCESS);
    }
    if options.file.is_none() || options.code.is_some() || options.lint {
        return Err(Failure::usage(USAGE));
    }
    Launch::default().run(&options, Script::Stored)
}

fn main() -> ExitCode {
    run().unwrap_or_else(|failure| failure.report("opline-vm"))
}
