//! `opline dump`

use std::ffi::OsString;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::{Arg, Command, value_parser};
use opline::{Failure, open_image};
use opline_bytecode::disassemble;
use opline_bytecode::file::{EntryKind, is_bytecode};
use opline_diagnostics::printable;

fn stored_listing(path: &Path) -> Result<String, Failure> {
    let image = open_image(path)?;
    let units = image.entries().filter(|&entry| image.kind(entry) == EntryKind::Unit).map(|entry| {
        let unit = image.unit(entry).map_err(|error| Failure::about(path, error))?;
        opline_bytecode::verify::unit(&unit).map_err(|error| Failure::about(path, error))?;
        Ok(format!("file {}\n{}\n", printable(image.path(entry)), disassemble::unit(&unit)))
    });
    units.collect()
}

pub fn main(arguments: Vec<OsString>) -> Result<ExitCode, Failure> {
    let matches = Command::new("opline dump")
        .about("Shows one stage of compilation")
        .bin_name("opline dump")
        .arg(Arg::new("STAGE").required(true).value_parser(["bytecode"]))
        .arg(Arg::new("FILE").required(true).value_parser(value_parser!(PathBuf)).help("PHP source or a bytecode file"))
        .get_matches_from(arguments);
    let path: &PathBuf = matches.get_one("FILE").expect("it is required");
    let source = std::fs::read(path).map_err(|error| Failure::about(path, error))?;
    let listing = if is_bytecode(&source) {
        stored_listing(path)?
    } else {
        match opline_compiler::compile(&source, &crate::compile::compiler_options(&[])) {
            Ok(unit) => disassemble::unit(&unit),
            Err(diagnostics) => {
                eprint!("{}", crate::report::render(&diagnostics, &path.to_string_lossy(), &source));
                return Ok(ExitCode::FAILURE);
            }
        }
    };
    match std::io::stdout().write_all(listing.as_bytes()) {
        Err(error) if error.kind() != std::io::ErrorKind::BrokenPipe => Err(Failure::about("standard output", error)),
        _ => Ok(ExitCode::SUCCESS),
    }
}
