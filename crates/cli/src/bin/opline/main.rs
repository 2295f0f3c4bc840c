//! Runs, compiles and inspects PHP programs.

mod cache;
mod check;
mod compile;
mod dump;
mod executable;
mod folder;
mod inspect;
mod progress;
mod run;

use std::ffi::OsString;
use std::io::Write;
use std::path::Path;
use std::process::ExitCode;

use opline::Failure;

/// Writes to standard output. A reader that has gone away is no failure.
fn print(text: &str) -> Result<(), Failure> {
    match std::io::stdout().write_all(text.as_bytes()) {
        Err(error) if error.kind() != std::io::ErrorKind::BrokenPipe => Err(Failure::about("standard output", error)),
        _ => Ok(()),
    }
}

/// JSON leaves some control characters as they are, and a terminal would obey them.
fn json_line(value: &serde_json::Value) -> String {
    let escape = |found: char| if found.is_control() { format!("\\u{:04x}", found as u32) } else { found.into() };
    value.to_string().chars().map(escape).chain(["\n".into()]).collect()
}

fn main() -> ExitCode {
    let mut arguments = std::env::args_os();
    let name = arguments.next().unwrap_or_default();
    if let Some(offset) = executable::embedded_offset() {
        return run::embedded(name.clone(), arguments.collect(), offset)
            .unwrap_or_else(|failure| failure.report(&name.to_string_lossy()));
    }
    let stands_in_for_php = Path::new(&name).file_name().is_some_and(|name| name == "php");
    let arguments: Vec<OsString> = arguments.collect();
    let result = match arguments.first().filter(|_| !stands_in_for_php).and_then(|first| first.to_str()) {
        Some("cache") => cache::main(arguments),
        Some("check") => check::main(arguments),
        Some("compile") => compile::main(arguments),
        Some("dump") => dump::main(arguments),
        Some("profile") => inspect::profile::main(arguments),
        Some("trace") => inspect::trace::main(arguments),
        Some("run") => run::main(arguments.into_iter().skip(1)),
        _ => run::main(arguments),
    };
    result.unwrap_or_else(|failure| failure.report("opline"))
}
