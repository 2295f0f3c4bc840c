//! `opline [php's flags] FILE [ARGS]`

use std::ffi::OsString;
use std::io::{Read, Write};
use std::os::unix::ffi::OsStringExt;
use std::process::ExitCode;
use std::rc::Rc;

use opline::{Failure, Launch, Options, Script, Task, rich};
use opline_bytecode::Unit;
use opline_bytecode::file::Image;
use opline_diagnostics::{Severity, printable};
use opline_runtime::{CompileFailure, CompileOptions, Compiler};
use opline_vm::Observer;

use crate::cache::Cache;

const USAGE: &str = "\
usage: opline [run] [FLAGS] FILE [ARGS]     run PHP source or a bytecode file
       opline compile SOURCE -o OUT.opc     compile a file or a folder
       opline check PATH...                 report every error without running
       opline dump tokens|tree|bytecode FILE
       opline trace FILE [ARGS]             narrate reference counts and copies
       opline profile FILE [ARGS]           report where time went
       opline cache [clear]                 show or clear the cache

flags: -d name=value   change a setting
       -r CODE         run code without <?php
       -f FILE         the script; without one, standard input is read
       -l FILE...      only check the syntax
       -c PATH         read this php.ini, or the one in this folder
       -n              read no php.ini
       -m, -i, --ini   list the extensions, the settings or the ini files
       -v, -h          version, help";

#[derive(Default)]
struct SourceCompiler {
    cache: Cache,
}

impl Compiler for SourceCompiler {
    fn cached(&self, source: &[u8], options: CompileOptions) -> Option<Image> {
        self.cache.load(source, options)
    }

    fn compile(&self, source: &[u8], options: CompileOptions) -> Result<Unit, CompileFailure> {
        let CompileOptions { short_open_tag, eval, skip_shebang } = options;
        opline_compiler::compile(source, &opline_compiler::Options { short_open_tag, eval, skip_shebang })
            .inspect(|unit| _ = self.cache.store(source, options, unit))
            .map_err(|mut diagnostics| {
                let first = diagnostics.remove(0);
                let exception = match first.severity {
                    Severity::ParseError => Some("ParseError"),
                    Severity::CompileError => Some("CompileError"),
                    _ => None,
                };
                let warnings = diagnostics.into_iter().filter(|diagnostic| !diagnostic.severity.is_error());
                let notices = warnings.map(opline_compiler::notice).collect();
                let failure = CompileFailure { exception, message: first.message.clone(), line: first.line, notices };
                rich::remember(first, source);
                failure
            })
    }
}

/// Reads a script, unless it is a bytecode file. It may be a pipe, so it is opened once.
fn read_script(mut input: impl Read) -> std::io::Result<Option<Vec<u8>>> {
    let mut text = Vec::new();
    input.by_ref().take(16).read_to_end(&mut text)?;
    (!opline_bytecode::file::is_bytecode(&text)).then(|| input.read_to_end(&mut text).map(|_| text)).transpose()
}

/// `None` follows a message.
fn load(file: Option<&OsString>) -> Result<Option<Script>, Failure> {
    let options = CompileOptions { skip_shebang: true, ..CompileOptions::default() };
    let Some(file) = file else {
        let text = read_script(std::io::stdin()).map_err(|error| Failure::about("standard input", error))?;
        let text = text.ok_or_else(|| Failure::usage("a bytecode file must be named, not piped"))?;
        return Ok(Some(Script::Source { path: "Standard input code".into(), text, options }));
    };
    let Ok(text) = std::fs::File::open(file).and_then(read_script) else {
        eprintln!("Could not open input file: {}", printable(file.as_encoded_bytes()));
        return Ok(None);
    };
    let path = std::fs::canonicalize(file).map_or_else(|_| file.clone(), Into::into).into_vec();
    Ok(Some(text.map_or(Script::Stored, |text| Script::Source { path, text, options })))
}

/// Runs the program that is part of this executable, which takes all the arguments.
pub fn embedded(name: OsString, arguments: Vec<OsString>, offset: u64) -> Result<ExitCode, Failure> {
    let launch = Launch { compiler: Some(Box::<SourceCompiler>::default()), observer: None };
    launch.run(&Options { file: Some(name), arguments, ..Options::default() }, Script::Embedded(offset))
}

pub fn run(options: &Options, observer: Option<Rc<dyn Observer>>) -> Result<ExitCode, Failure> {
    let script = match &options.code {
        Some(code) => {
            let options = CompileOptions { eval: true, ..CompileOptions::default() };
            Some(Script::Source { path: "Command line code".into(), text: code.clone().into_vec(), options })
        }
        None => load(options.file.as_ref())?,
    };
    let launch = Launch { compiler: Some(Box::<SourceCompiler>::default()), observer };
    script.map_or(Ok(ExitCode::FAILURE), |script| launch.run(options, script))
}

pub fn main(arguments: impl IntoIterator<Item = OsString>) -> Result<ExitCode, Failure> {
    let options = Options::parse(arguments)?;
    match options.task {
        Task::Help => println!("{USAGE}"),
        Task::Version => println!("PHP 8.5.9 (cli) (Opline {})", env!("CARGO_PKG_VERSION")),
        Task::Describe(subject) => return Ok(opline::describe(&options, subject)),
        Task::Run => return run(&options, None),
        Task::Lint => {
            let mut files = std::iter::once(options.file.as_ref()).chain(options.arguments.iter().map(Some));
            return files.try_fold(0, |worst, file| Ok(lint(&options, file)?.max(worst))).map(ExitCode::from);
        }
    }
    Ok(ExitCode::SUCCESS)
}

/// Returns the exit status. Off a terminal the text is PHP's, which editors and linters read.
fn lint(options: &Options, file: Option<&OsString>) -> Result<u8, Failure> {
    let (path, text) = match load(file)? {
        Some(Script::Source { path, text, .. }) => (path, text),
        Some(_) => return Err(Failure::usage("-l checks source, not bytecode")),
        None => return Ok(1),
    };
    let name = printable(file.map_or(&path, |file| file.as_encoded_bytes()));
    let (verdict, status) = match opline_compiler::compile(&text, &crate::compile::compiler_options(&options.settings))
    {
        Ok(_) => ("No syntax errors detected in".into(), 0),
        Err(diagnostics) if rich::is_wanted() => {
            eprint!("{}", rich::render(&diagnostics, &name, &text));
            ("Errors parsing".into(), 255)
        }
        Err(diagnostics) => {
            let first = &diagnostics[0];
            let label = if matches!(first.severity, Severity::ParseError) { "Parse" } else { "Fatal" };
            (
                format!(
                    "\n{label} error: {} in {name} on line {}\nErrors parsing",
                    printable(&first.message),
                    first.line
                ),
                255,
            )
        }
    };
    // A reader that has gone away still gets the status.
    let _ = writeln!(std::io::stdout(), "{verdict} {name}");
    Ok(status)
}
