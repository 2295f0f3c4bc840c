//! Running a line in the shell.

use std::fs::File;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::process::Command;

use opline_runtime::builtin::OrFalse;
use opline_runtime::{Array, Engine, Level, PhpResult, Reference, Resource, Str, Value, text};

use super::{Child, shell_with};
use crate::environment::variables;
use crate::filesystem::{describe, refuse_null_bytes};
use crate::stream::{Device, Failure, Outcome, Stream, fpassthru, handle, transfer};

const LONGEST_COMMAND: usize = 2 << 20;

/// One end of a pipe to a child, who is waited for when it closes.
struct Pipe(Option<(File, Child)>);

impl Pipe {
    fn file(&mut self) -> Outcome<&mut File> {
        self.0.as_mut().map(|(file, _)| file).ok_or(Failure::Refused)
    }

    fn finish(&mut self) -> i64 {
        self.0.take().map_or(-1, |(file, child)| {
            drop(file);
            child.wait()
        })
    }
}

impl Device for Pipe {
    fn kind(&self) -> &'static str {
        "STDIO"
    }

    fn read(&mut self, engine: &mut Engine, buffer: &mut Vec<u8>, size: usize, has_ended: &mut bool) -> Outcome<usize> {
        self.file()?.read(engine, buffer, size, has_ended)
    }

    fn write(&mut self, engine: &mut Engine, bytes: &[u8]) -> Outcome<usize> {
        self.file()?.write(engine, bytes)
    }

    fn descriptor(&self) -> Option<BorrowedFd<'_>> {
        self.0.as_ref().map(|(file, _)| file.as_fd())
    }

    fn close(&mut self, engine: &mut Engine) -> PhpResult<i64> {
        engine.flush_output();
        Ok(self.finish())
    }
}

impl Drop for Pipe {
    fn drop(&mut self) {
        self.finish();
    }
}

/// The shell, running a line with the program's environment.
pub fn shell_command(engine: &mut Engine, line: &[u8]) -> Command {
    shell_with(line, &variables(engine))
}

fn open_pipe(engine: &mut Engine, line: &[u8], mode: &[u8]) -> std::io::Result<Resource> {
    let (mut command, (reader, writer)) = (shell_command(engine, line), std::io::pipe()?);
    let ours: OwnedFd = if mode.starts_with(b"r") {
        command.stdout(writer);
        reader.into()
    } else {
        command.stdin(reader);
        writer.into()
    };
    let child = Child::start(engine, command)?;
    Ok(Stream::new(Box::new(Pipe(Some((ours.into(), child)))), mode).into_resource(engine))
}

pub(crate) fn popen(engine: &mut Engine, line: &[u8], mode: &[u8]) -> PhpResult<OrFalse<Resource>> {
    refuse_null_bytes(engine, 1, line)?;
    if !matches!(mode, [b'r' | b'w'] | [b'r' | b'w', b'b' | b'e']) {
        return Err(engine.argument_value_error(2, r#"must be one of "r", "rb", "w", or "wb""#));
    }
    let pipe = open_pipe(engine, line, mode);
    match &pipe {
        Ok(pipe) => handle::close_with_engine(engine, pipe)?,
        Err(error) => engine.raise_in_function(Level::WARNING, &text![line, ",", mode], describe(error).as_bytes())?,
    }
    Ok(OrFalse(pipe.ok()))
}

pub(crate) fn pclose(engine: &mut Engine, stream: &Resource) -> PhpResult<i64> {
    handle::close(engine, stream)
}

/// `None` follows a warning.
fn run<T>(
    engine: &mut Engine,
    line: &[u8],
    status: Option<&Reference>,
    read: impl FnOnce(&mut Engine, &Resource) -> PhpResult<T>,
) -> PhpResult<Option<T>> {
    refuse_null_bytes(engine, 1, line)?;
    if line.is_empty() {
        return Err(engine.argument_value_error(1, "must not be empty"));
    }
    let (result, code) = match open_pipe(engine, line, b"rb") {
        Ok(pipe) => (Some(read(engine, &pipe)?), handle::close(engine, &pipe)?),
        Err(_) => engine.function_warning(text!["Unable to fork [", line, "]"]).map(|()| (None, -1))?,
    };
    status.map(|status| engine.assign_reference(status, code)).transpose()?;
    Ok(result)
}

fn trimmed(line: &Str) -> Str {
    line.slice(0..line.iter().rposition(|byte| !matches!(byte, b' ' | 9..=13)).map_or(0, |last| last + 1))
}

/// Returns the last line, without the space at its end.
fn each_line(
    engine: &mut Engine,
    pipe: &Resource,
    mut visit: impl FnMut(&mut Engine, &Str) -> PhpResult<()>,
) -> PhpResult<Str> {
    let mut last = Str::empty();
    while let Some(line) = transfer::fgets(engine, pipe, None)? {
        visit(engine, &line)?;
        last = line;
    }
    Ok(trimmed(&last))
}

pub(crate) fn exec(
    engine: &mut Engine,
    line: &[u8],
    output: Option<&Reference>,
    status: Option<&Reference>,
) -> PhpResult<Option<Str>> {
    run(engine, line, status, |engine, pipe| {
        let mut lines: Array = output.and_then(|output| output.get().into_array().ok()).unwrap_or_default();
        let last = each_line(engine, pipe, |_, line| {
            output.map(|_| lines.push(trimmed(line)));
            Ok(())
        })?;
        output.map(|output| engine.assign_reference(output, lines)).transpose()?;
        Ok(last)
    })
}

pub(crate) fn system(engine: &mut Engine, line: &[u8], status: Option<&Reference>) -> PhpResult<Option<Str>> {
    run(engine, line, status, |engine, pipe| each_line(engine, pipe, |engine, line| engine.echo(line)))
}

pub(crate) fn passthru(engine: &mut Engine, line: &[u8], status: Option<&Reference>) -> PhpResult<Value> {
    Ok(run(engine, line, status, fpassthru)?.map_or(Value::FALSE, |_| Value::NULL))
}

pub(crate) fn shell_exec(engine: &mut Engine, line: &[u8]) -> PhpResult<Value> {
    let output = run(engine, line, None, |engine, pipe| transfer::read_to_end(engine, pipe, usize::MAX))?;
    Ok(output.map_or(Value::FALSE, |output| (!output.is_empty()).then_some(output).into()))
}

/// Bytes that are not UTF-8 are dropped, because a shell could read one as the start of a character.
fn checked_text(engine: &mut Engine, text: &[u8], noun: &str) -> PhpResult<Vec<u8>> {
    refuse_null_bytes(engine, 1, text)?;
    if text.len() > LONGEST_COMMAND - 3 {
        return Err(engine.value_error(text![noun, " exceeds the allowed length of ", LONGEST_COMMAND, " bytes"]));
    }
    Ok(text.utf8_chunks().flat_map(|chunk| chunk.valid().bytes()).collect())
}

pub(crate) fn escapeshellarg(engine: &mut Engine, argument: &[u8]) -> PhpResult<Str> {
    let argument = checked_text(engine, argument, "Argument")?;
    let pieces: Vec<_> = argument.split(|&byte| byte == b'\'').collect();
    Ok(Str::concat(&[b"'", &pieces.join(&b"'\\''"[..]), b"'"]))
}

pub fn escapeshellcmd(engine: &mut Engine, command: &[u8]) -> PhpResult<Vec<u8>> {
    let (command, mut escaped, mut open_quote) = (checked_text(engine, command, "Command")?, Vec::new(), None);
    for (position, &byte) in command.iter().enumerate() {
        let needs_escape = match byte {
            b'"' | b'\'' if open_quote.is_none() && command[position + 1..].contains(&byte) => {
                open_quote.replace(byte).is_some()
            }
            b'"' | b'\'' => open_quote.take_if(|quote| *quote == byte).is_none(),
            _ => b"#&;`|*?~<>^()[]{}$\\\n".contains(&byte),
        };
        escaped.extend(needs_escape.then_some(b'\\').into_iter().chain([byte]));
    }
    Ok(escaped)
}
