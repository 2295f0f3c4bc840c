//! `opline [php's flags] FILE [ARGS]`

use std::ffi::OsString;
use std::io::Read;
use std::os::unix::ffi::OsStringExt;
use std::process::ExitCode;

use opline::{Failure, Launch, Options, Script};
use opline_bytecode::Unit;
use opline_diagnostics::{Severity, printable};
use opline_runtime::{CompileFailure, CompileOptions, Compiler};

use crate::report;

const USAGE: &str = "\
usage: opline [run] [FLAGS] FILE [ARGS]     run PHP source or a bytecode file
       opline compile SOURCE -o OUT.opc     compile a file or a folder
       opline dump bytecode FILE            list the compiled instructions

flags: -d name=value   change a setting
       -r CODE         run code without <?php
       -f FILE         the script; without one, standard input is read
       -l              only check the syntax
       -n, -q          accepted as by php
       -v, -h          version, help";

struct SourceCompiler;

impl Compiler for SourceCompiler {
    fn compile(&self, source: &[u8], options: CompileOptions) -> Result<Unit, CompileFailure> {
        let CompileOptions { short_open_tag, eval, skip_shebang } = options;
        opline_compiler::compile(source, &opline_compiler::Options { short_open_tag, eval, skip_shebang }).map_err(
            |mut diagnostics| {
                let first = diagnostics.swap_remove(0);
                let exception = match first.severity {
                    Severity::ParseError => Some("ParseError"),
                    Severity::CompileError => Some("CompileError"),
                    _ => None,
                };
                let failure = CompileFailure { exception, message: first.message.clone(), line: first.line };
                report::remember(first, source);
                failure
            },
        )
    }
}

/// Reads a script, unless it is a bytecode file. It may be a pipe, so it is opened once.
fn read_script(mut input: impl Read) -> std::io::Result<Option<Vec<u8>>> {
    let mut text = Vec::new();
    input.by_ref().take(16).read_to_end(&mut text)?;
    (!opline_bytecode::file::is_bytecode(&text)).then(|| input.read_to_end(&mut text).map(|_| text)).transpose()
}

pub fn main(arguments: impl IntoIterator<Item = OsString>) -> Result<ExitCode, Failure> {
    let options = Options::parse(arguments)?;
    if options.help || options.version {
        println!(
            "{}",
            if options.help { USAGE } else { concat!("PHP 8.5.9 (cli) (Opline ", env!("CARGO_PKG_VERSION"), ")") }
        );
        return Ok(ExitCode::SUCCESS);
    }
    let as_file = CompileOptions { skip_shebang: true, ..CompileOptions::default() };
    let script = match (&options.code, &options.file) {
        (Some(code), _) => {
            let options = CompileOptions { eval: true, ..CompileOptions::default() };
            Script::Source { path: "Command line code".into(), text: code.clone().into_vec(), options }
        }
        (None, Some(file)) => match std::fs::File::open(file).and_then(read_script) {
            Ok(Some(text)) => {
                let path = std::fs::canonicalize(file).map_or_else(|_| file.clone(), Into::into);
                Script::Source { path: path.into_vec(), text, options: as_file }
            }
            Ok(None) => Script::Stored,
            Err(_) => {
                eprintln!("Could not open input file: {}", printable(file.as_encoded_bytes()));
                return Ok(ExitCode::FAILURE);
            }
        },
        (None, None) => {
            let text = read_script(std::io::stdin()).map_err(|error| Failure::about("standard input", error))?;
            let text = text.ok_or_else(|| Failure::usage("a bytecode file must be named, not piped"))?;
            Script::Source { path: "Standard input code".into(), text, options: as_file }
        }
    };
    if options.lint {
        return lint(&options, script);
    }
    Launch { compiler: Some(Box::new(SourceCompiler)), rich_display: report::rich_display() }.run(&options, script)
}

fn lint(options: &Options, script: Script) -> Result<ExitCode, Failure> {
    let Script::Source { path, text, .. } = script else {
        return Err(Failure::usage("-l checks source, not bytecode"));
    };
    let name = printable(options.file.as_ref().map_or(&path, |file| file.as_encoded_bytes()));
    let Err(diagnostics) = opline_compiler::compile(&text, &crate::compile::compiler_options(&options.settings)) else {
        println!("No syntax errors detected in {name}");
        return Ok(ExitCode::SUCCESS);
    };
    eprint!("{}", report::render(&diagnostics, &name, &text));
    println!("Errors parsing {name}");
    Ok(ExitCode::from(255))
}
