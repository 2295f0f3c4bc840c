//! Runs, compiles and inspects PHP programs.

mod compile;
mod dump;
mod folder;
mod report;
mod run;

use std::ffi::OsString;
use std::path::Path;
use std::process::ExitCode;

fn main() -> ExitCode {
    let mut arguments = std::env::args_os();
    let stands_in_for_php =
        arguments.next().is_some_and(|name| Path::new(&name).file_name().is_some_and(|name| name == "php"));
    let arguments: Vec<OsString> = arguments.collect();
    let result = match arguments.first().filter(|_| !stands_in_for_php).and_then(|first| first.to_str()) {
        Some("compile") => compile::main(arguments),
        Some("dump") => dump::main(arguments),
        Some("run") => run::main(arguments.into_iter().skip(1)),
        _ => run::main(arguments),
    };
    result.unwrap_or_else(|failure| failure.report("opline"))
}
