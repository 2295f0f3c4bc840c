//! Showing a running program's errors with their source, their call chain and a likely correction.

use std::cell::RefCell;
use std::ffi::OsStr;
use std::io::{IsTerminal, stderr, stdout};
use std::ops::Range;
use std::os::unix::ffi::OsStrExt;

use opline_bytecode::Span;
use opline_diagnostics::{Diagnostic, LineIndex, Severity, printable};
use opline_runtime::errors::{ExceptionSlot, Report, TraceOptions};
use opline_runtime::{Array, Engine, Level, Object, ObjectExt, Str, Value, text};

use crate::suggest;

const MOST_CALLS: usize = 20;
const MOST_CAUSES: usize = 10;

thread_local! {
    /// The last error of a running program's compiler, in case it ends up being displayed.
    static LAST_ERROR: RefCell<Option<(Diagnostic, Vec<u8>)>> = const { RefCell::new(None) };
}

/// The text of a script that is in no file.
#[derive(Default)]
pub(crate) struct FirstScript(pub Option<(Str, Vec<u8>)>);

pub fn wants_colour(stream: &impl IsTerminal) -> bool {
    stream.is_terminal() && std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty())
}

/// Reports for standard error.
pub fn render(diagnostics: &[Diagnostic], name: &str, source: &[u8]) -> String {
    let colour = wants_colour(&stderr());
    diagnostics.iter().map(|diagnostic| opline_diagnostics::render(diagnostic, name, source, colour)).collect()
}

pub fn remember(diagnostic: Diagnostic, source: &[u8]) {
    LAST_ERROR.set(Some((diagnostic, source.to_vec())));
}

/// Whether `OPLINE_ERRORS` and the terminal call for rich reports.
pub fn is_wanted() -> bool {
    match std::env::var("OPLINE_ERRORS").as_deref() {
        Ok("rich") => true,
        Ok("php") => false,
        _ => stdout().is_terminal() && stderr().is_terminal(),
    }
}

/// The bytes of a line without its indentation.
pub fn line_content(source: &[u8], line: u32) -> Option<Range<usize>> {
    let span = LineIndex::new(source).span_of_line(line)?;
    let (text, rest) = (source[span.clone()].trim_ascii(), source[span.clone()].trim_ascii_start());
    Some(span.end - rest.len()..span.end - rest.len() + text.len())
}

struct Problem {
    severity: Severity,
    code: &'static str,
    message: Vec<u8>,
    file: Str,
    line: u32,
    span: Option<Span>,
    calls: Array,
}

pub(crate) fn display(engine: &mut Engine, report: &Report) {
    let is_this_one = |(error, _): &(Diagnostic, _)| error.line == report.line && error.message == *report.message;
    let shown = match (engine.errors.uncaught.take(), LAST_ERROR.take().filter(is_this_one)) {
        (_, Some((error, source))) => render(&[error], &printable(&report.file), &source),
        (Some(exception), _) => {
            let previous = |exception: &Object| ExceptionSlot::Previous.read(exception).into_object().ok();
            let chain = std::iter::successors(Some(exception), previous).take(MOST_CAUSES);
            let codes = std::iter::once("uncaught").chain(std::iter::repeat("previous"));
            let problems: Vec<_> = chain.zip(codes).map(|(exception, code)| thrown(engine, &exception, code)).collect();
            problems.iter().map(|problem| describe(engine, problem)).collect()
        }
        (None, None) => {
            let problem = raised(engine, report);
            describe(engine, &problem)
        }
    };
    engine.write_stderr(shown.as_bytes());
}

fn thrown(engine: &Engine, exception: &Object, code: &'static str) -> Problem {
    let string = |slot: ExceptionSlot| slot.read(exception).into_string().unwrap_or_default();
    let (class, message) = (exception.class().name_until_nul(), string(ExceptionSlot::Message));
    let line = ExceptionSlot::Line.read(exception).as_int().unwrap_or(0) as u32;
    Problem {
        severity: Severity::Fatal,
        code,
        message: if message.is_empty() { class.to_vec() } else { text![class, ": ", message] },
        file: string(ExceptionSlot::File),
        line,
        span: engine
            .errors
            .exception_spans
            .get(&exception.id())
            .filter(|origin| origin.0 == line)
            .map(|origin| origin.1),
        calls: ExceptionSlot::Trace.read(exception).into_array().unwrap_or_default(),
    }
}

fn raised(engine: &mut Engine, report: &Report) -> Problem {
    let is_here = engine.location() == (report.file.clone(), report.line);
    Problem {
        severity: match report.level {
            level if level.is_in(Level::FATAL) => Severity::Fatal,
            Level::DEPRECATED | Level::USER_DEPRECATED => Severity::Deprecated,
            _ => Severity::Warning,
        },
        code: "runtime",
        message: report.message.to_vec(),
        file: report.file.clone(),
        line: report.line,
        span: engine.user_frame().filter(|_| is_here).and_then(|frame| frame.span()),
        calls: engine.backtrace(TraceOptions { limit: MOST_CALLS + 1, ..TraceOptions::default() }),
    }
}

fn source_of(engine: &mut Engine, path: &Str) -> Option<Vec<u8>> {
    if let Some((_, text)) = engine.state::<FirstScript>().0.as_ref().filter(|script| script.0 == *path) {
        return Some(text.clone());
    }
    match engine.mount.as_ref().and_then(|mount| Some((mount, mount.find(path, true)?.entry?))) {
        // A file of that name on disk need not be what was compiled.
        Some((mount, entry)) => mount.image.contents(entry).ok()?.map(<[u8]>::to_vec),
        None => std::fs::read(Some(std::path::Path::new(OsStr::from_bytes(path))).filter(|path| path.is_file())?).ok(),
    }
}

/// The expression within its line, or just the name in it that the message is about.
fn locate(source: &[u8], problem: &Problem, name: Option<&[u8]>) -> Option<Range<usize>> {
    let (line, content) = (LineIndex::new(source).span_of_line(problem.line)?, line_content(source, problem.line)?);
    let expression = problem.span.map_or(content.clone(), |span| {
        let start = line.start + span.column as usize - 1;
        start.clamp(content.start, content.end)..(start + span.length as usize).clamp(content.start, content.end)
    });
    let is_whole_word =
        |found: &Range<usize>| source.get(found.end).is_none_or(|&next| !next.is_ascii_alphanumeric() && next != b'_');
    let mut named = name.into_iter().flat_map(|name| {
        let starts = memchr::memmem::find_iter(&source[expression.clone()], name);
        starts.map(|start| expression.start + start..expression.start + start + name.len())
    });
    Some(named.find(is_whole_word).unwrap_or(expression.clone()))
}

fn describe(engine: &mut Engine, problem: &Problem) -> String {
    let unknown = suggest::unknown_name(engine, &problem.message);
    let help = unknown
        .as_ref()
        .and_then(|unknown| unknown.nearest.as_ref())
        .map(|name| format!("did you mean `{}`?", printable(name)));
    let (file, source) = (printable(&problem.file), source_of(engine, &problem.file).unwrap_or_default());
    let name = unknown.as_ref().map(|unknown| &unknown.written[..]);
    let span = locate(&source, problem, name).filter(|_| !source.is_empty());
    let mut diagnostic = Diagnostic::new(
        problem.severity,
        problem.code,
        problem.message.clone(),
        problem.line,
        span.clone().unwrap_or(0..0),
    );
    diagnostic.help = help;
    let mut shown = match span {
        Some(_) => render(&[diagnostic], &file, &source),
        None => {
            let column = problem.span.map(|span| format!(":{}", span.column)).unwrap_or_default();
            let help = diagnostic.help.as_ref().map(|help| format!("  help: {help}\n")).unwrap_or_default();
            format!(
                "{}: {}\n  at {file}:{}{column}\n{help}",
                diagnostic.title(),
                printable(&problem.message),
                problem.line
            )
        }
    };
    for call in problem.calls.values().take(MOST_CALLS).filter_map(Value::as_array) {
        let field =
            |name| call.get_named(name).and_then(Value::as_string).map(|text| printable(text)).unwrap_or_default();
        let line = call.get_named("line").and_then(Value::as_int);
        let place = line.map(|line| format!(", called at {}:{line}", field("file"))).unwrap_or_default();
        shown += &format!("  in {}{}{}(){place}\n", field("class"), field("type"), field("function"));
    }
    shown + if problem.calls.len() > MOST_CALLS { "  …\n" } else { "" }
}
