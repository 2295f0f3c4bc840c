//! Runs bytecode files. It contains no parser and no compiler.

use std::process::ExitCode;

use opline::{Failure, Launch, Options, Script, Task};

const USAGE: &str = "usage: opline-vm [-n] [-d name=value] APP.opc [ARGS]";

fn run() -> Result<ExitCode, Failure> {
    let options = Options::parse(std::env::args_os().skip(1))?;
    match options.task {
        Task::Help => println!("{USAGE}"),
        Task::Version => println!("opline-vm {}", env!("CARGO_PKG_VERSION")),
        Task::Describe(subject) => return Ok(opline::describe(&options, subject)),
        Task::Run if options.file.is_some() && options.code.is_none() => {
            return Launch::default().run(&options, Script::Stored);
        }
        Task::Run | Task::Lint => return Err(Failure::usage(USAGE)),
    }
    Ok(ExitCode::SUCCESS)
}

fn main() -> ExitCode {
    run().unwrap_or_else(|failure| failure.report("opline-vm"))
}
