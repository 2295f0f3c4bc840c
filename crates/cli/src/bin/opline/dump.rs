//! `opline dump`

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::{Arg, ArgAction, Command, value_parser};
use opline::{Failure, open_image, rich};
use opline_bytecode::disassemble::{self, Notes};
use opline_bytecode::file::{EntryKind, is_bytecode};
use opline_bytecode::{FunctionId, Unit};
use opline_diagnostics::{LineIndex, printable};
use opline_runtime::{Bodies, Function};

/// The longest part of a source line that a listing shows.
const LINE_BYTES: usize = 160;

const LEXING: opline_syntax::Options =
    opline_syntax::Options { short_open_tag: true, start_in_code: false, skip_shebang: true };

fn tokens(source: &[u8]) -> String {
    let lines = LineIndex::new(source);
    let line = |token: opline_lexer::Token| {
        let place = format!("{}:{}", lines.line(token.start), lines.column(token.start));
        let name = token.kind.php_name().unwrap_or(token.kind.spelling());
        format!("{place:<8} {name:<28} \"{}\"\n", printable(&source[token.range()]))
    };
    opline_lexer::Lexer::new(source, LEXING).map(line).collect()
}

/// By function: its ops. Methods are lowered in their classes where those link without other files.
fn lowered(unit: &Unit) -> Vec<Vec<(u32, &'static str)>> {
    opline::with_silent_engine(|engine| {
        let loaded = engine.new_unit("".into(), unit.outline.clone(), Bodies::Compiled(unit.bodies.clone().into()));
        // Whatever cannot be declared is lowered on its own.
        let _ = loaded.outline.hoisted_functions.iter().try_for_each(|&id| engine.declare_function(loaded, id));
        let classes = (0..loaded.outline.classes.len() as u32).map(opline_bytecode::ClassId);
        let classes: Vec<_> = classes.filter_map(|id| engine.declare_class(loaded, id).ok()).collect();
        let ops = |id: FunctionId| {
            let scope = classes.iter().copied().find(|class| class.declared.methods.contains(&id));
            let function = engine.keep(Function::new(loaded, id, "".into(), scope));
            engine.unwinding = None;
            opline_vm::lowered_listing(engine, function).unwrap_or_default()
        };
        (0..unit.bodies.len() as u32).map(FunctionId).map(ops).collect()
    })
}

fn listing(unit: &Unit, source: Option<&[u8]>, shows_ops: bool) -> String {
    let lines = source.map(|source| (source, LineIndex::new(source)));
    let source_line = |line: u32| {
        let (source, lines) = lines.as_ref()?;
        let text = source[lines.span_of_line(line)?].trim_ascii();
        Some(printable(&text[..text.len().min(LINE_BYTES)]))
    };
    let ops = if shows_ops { lowered(unit) } else { Vec::new() };
    let slot_offset = |slot| opline_vm::tier::slot_offset(slot) as usize;
    disassemble::annotated(unit, &Notes { source_line: &source_line, slot_offset: &slot_offset, ops: &ops })
}

fn stored_listing(path: &Path, shows_ops: bool) -> Result<String, Failure> {
    let image = open_image(path, 0)?;
    let units = image.entries().filter(|&entry| image.kind(entry) == EntryKind::Unit).map(|entry| {
        let unit = image.unit(entry).map_err(|error| Failure::about(path, error))?;
        opline_bytecode::verify::unit(&unit).map_err(|error| Failure::about(path, error))?;
        let source = image.contents(entry).map_err(|error| Failure::about(path, error))?;
        Ok(format!("file {}\n{}\n", printable(image.path(entry)), listing(&unit, source, shows_ops)))
    });
    units.collect()
}

pub fn main(arguments: Vec<OsString>) -> Result<ExitCode, Failure> {
    let matches = Command::new("opline dump")
        .about("Shows one stage of compilation")
        .bin_name("opline dump")
        .arg(Arg::new("STAGE").required(true).value_parser(["tokens", "tree", "bytecode"]))
        .arg(Arg::new("FILE").required(true).value_parser(value_parser!(PathBuf)).help("PHP source or a bytecode file"))
        .arg(Arg::new("lowered").long("lowered").action(ArgAction::SetTrue).help("Adds the handlers that the VM binds"))
        .get_matches_from(arguments);
    let (path, shows_ops) = (matches.get_one::<PathBuf>("FILE").expect("it is required"), matches.get_flag("lowered"));
    let source = std::fs::read(path).map_err(|error| Failure::about(path, error))?;
    let (listing, errors) = match matches.get_one::<String>("STAGE").expect("it is required").as_str() {
        "bytecode" if is_bytecode(&source) => (stored_listing(path, shows_ops)?, Vec::new()),
        _ if is_bytecode(&source) => return Err(Failure::about(path, "is bytecode, which has no tokens or tree")),
        "tokens" => (tokens(&source), Vec::new()),
        "tree" => opline_compiler::on_deep_stack(|| {
            let tree = opline_syntax::parse(&source, LEXING);
            (tree.dump(), tree.errors().to_vec())
        })
        .map_err(Failure::usage)?,
        _ => match opline_compiler::compile(&source, &crate::compile::compiler_options(&[])) {
            Ok(unit) => (listing(&unit, Some(&source), shows_ops), Vec::new()),
            Err(errors) => (String::new(), errors),
        },
    };
    crate::print(&listing)?;
    eprint!("{}", rich::render(&errors, &path.to_string_lossy(), &source));
    Ok(if errors.is_empty() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}
