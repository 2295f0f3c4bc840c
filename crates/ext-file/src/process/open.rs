//! `proc_open`, and what works on its result.

use std::ffi::OsStr;
use std::fs::File;
use std::io;
use std::os::fd::{AsRawFd, OwnedFd, RawFd};
use std::os::unix::ffi::OsStrExt;
use std::process::Command;

use opline_runtime::builtin::OrFalse;
use opline_runtime::{Array, Engine, Key, PhpResult, Reference, Resource, Str, Thrown, Value, View, text, value_name};
use rustix::process::{WaitOptions, WaitStatus};
use rustix::pty::{self, OpenptFlags};
use socket2::{Domain, Socket, Type};

use super::{Child, command_with, exit_code, shell_with};
use crate::environment::variables;
use crate::ffi::{duplicate, pass_descriptors, send_signal};
use crate::filesystem::{as_path, describe, report};
use crate::stream::{self, Stream, handle, with_stream};

struct Process {
    child: Child,
    command: Str,
    pipes: Vec<Resource>,
    /// The system tells how a child ended only once.
    ending: Option<WaitStatus>,
}

impl Drop for Process {
    fn drop(&mut self) {
        if self.ending.is_none() {
            let _ = self.child.status(WaitOptions::NOHANG);
        }
    }
}

/// The descriptors that a child will have, and our ends of them.
#[derive(Default)]
struct Plumbing {
    theirs: Vec<(RawFd, OwnedFd)>,
    ours: Vec<(RawFd, Stream)>,
    /// The master and slave sides.
    terminal: Option<[OwnedFd; 2]>,
}

fn open_terminal() -> io::Result<[OwnedFd; 2]> {
    let master = pty::openpt(OpenptFlags::RDWR | OpenptFlags::NOCTTY)?;
    rustix::io::fcntl_setfd(&master, rustix::io::FdFlags::CLOEXEC)?;
    pty::grantpt(&master).and_then(|()| pty::unlockpt(&master))?;
    let name = pty::ptsname(&master, Vec::new())?;
    Ok([master, File::options().read(true).write(true).open(as_path(name.as_bytes()))?.into()])
}

fn descriptor_of(engine: &mut Engine, stream: &Resource) -> PhpResult<io::Result<OwnedFd>> {
    if handle::slot_of(engine, stream).is_none() {
        return Err(engine.type_error("proc_open(): supplied resource is not a valid stream resource"));
    }
    with_stream(engine, stream, |engine, stream| {
        let refusal = io::Error::other(format!(
            "Cannot represent a stream of type {} as a File Descriptor",
            stream.device.kind()
        ));
        Ok(stream.device.pollable(engine)?.ok_or(refusal).and_then(duplicate))
    })
}

impl Plumbing {
    fn keep(&mut self, number: RawFd, ours: impl Into<OwnedFd>, mode: &[u8]) {
        self.ours.push((number, Stream::new(Box::new(File::from(ours.into())), mode)));
    }

    fn pipe(&mut self, number: RawFd, child_writes: bool) -> io::Result<OwnedFd> {
        let (reader, writer) = io::pipe()?;
        let (ours, theirs): (OwnedFd, OwnedFd) =
            if child_writes { (reader.into(), writer.into()) } else { (writer.into(), reader.into()) };
        self.keep(number, ours, if child_writes { b"r" } else { b"w" });
        Ok(theirs)
    }

    fn pseudo_terminal(&mut self, number: RawFd) -> io::Result<OwnedFd> {
        let sides = self.terminal.take().map_or_else(open_terminal, Ok)?;
        let [master, slave] = self.terminal.insert(sides).each_ref().map(OwnedFd::try_clone);
        self.keep(number, master?, b"r+");
        slave
    }

    /// The child's end for one entry of the specification. `None` follows a warning.
    fn connect(&mut self, engine: &mut Engine, number: RawFd, entry: &Array) -> PhpResult<Option<OwnedFd>> {
        let part = |engine: &mut Engine, index: i64, name: &str| match entry.get(index) {
            Some(part) => engine.to_string(&part.dereferenced()),
            None => Err(engine.value_error(text!["Missing ", name])),
        };
        let connected = match part(engine, 0, "handle qualifier")?.as_bytes() {
            b"pipe" => self.pipe(number, part(engine, 1, "mode parameter for 'pipe'")?.starts_with(b"w")),
            b"pty" => self.pseudo_terminal(number),
            b"null" => File::options().read(true).write(true).open("/dev/null").map(OwnedFd::from),
            b"socket" => Socket::pair(Domain::UNIX, Type::STREAM, None).map(|(ours, theirs)| {
                self.ours.push((number, crate::socket::stream_of(engine, ours, "generic_socket")));
                theirs.into()
            }),
            b"file" => {
                let (path, mode) =
                    (part(engine, 1, "file name parameter for 'file'")?, part(engine, 2, "mode parameter for 'file'")?);
                let Some(file) = stream::open(engine, &path, &mode, false, None)? else { return Ok(None) };
                descriptor_of(engine, &file)?
            }
            b"redirect" => {
                let target =
                    entry.get(1).ok_or_else(|| engine.value_error("Missing redirection target"))?.dereferenced();
                let Some(target) = target.as_int() else {
                    return Err(engine.value_error(text![
                        "Redirection target must be of type int, ",
                        value_name(&target),
                        " given"
                    ]));
                };
                match self.theirs.iter().find(|(number, _)| i64::from(*number) == target) {
                    Some((_, file)) => duplicate(file.as_raw_fd()),
                    None if (0..=2).contains(&target) => duplicate(target as RawFd),
                    None => Err(io::Error::other(format!("Redirection target {target} not found"))),
                }
            }
            other => {
                return engine.function_warning(text![other, " is not a valid descriptor spec/mode"]).map(|()| None);
            }
        };
        report(engine, b"", connected)
    }

    /// `None` follows a warning.
    fn from_specification(engine: &mut Engine, specification: &Array) -> PhpResult<Option<Self>> {
        let mut plumbing = Self::default();
        for (number, entry) in specification {
            let Key::Int(number) = number else {
                return Err(engine.argument_value_error(2, "must be an integer indexed array only"));
            };
            let connected = match entry.dereferenced().view() {
                View::Resource(stream) => descriptor_of(engine, stream).and_then(|file| report(engine, b"", file))?,
                View::Array(entry) => plumbing.connect(engine, number as RawFd, entry)?,
                _ => return Err(engine.argument_value_error(2, "must only contain arrays and streams")),
            };
            let Some(file) = connected else { return Ok(None) };
            plumbing.theirs.push((number as RawFd, file));
        }
        Ok(Some(plumbing))
    }
}

fn start(engine: &mut Engine, mut command: Command, descriptors: Vec<(RawFd, OwnedFd)>) -> io::Result<Child> {
    let mut others = Vec::new();
    for (number, file) in descriptors {
        match number {
            0 => drop(command.stdin(file)),
            1 => drop(command.stdout(file)),
            2 => drop(command.stderr(file)),
            _ => others.push((number, file)),
        }
    }
    if !others.is_empty() {
        pass_descriptors(&mut command, &others)?;
    }
    Child::start(engine, command)
}

fn words_of(engine: &mut Engine, command: &Array) -> PhpResult<Vec<Str>> {
    let mut words = Vec::new();
    for word in command.values() {
        words.push(engine.to_string(&word.dereferenced())?);
        if words[0].is_empty() {
            return Err(engine.value_error("First element must contain a non-empty program name"));
        } else if words[words.len() - 1].contains(&0) {
            return Err(engine.value_error(text!["Command array element ", words.len(), " contains a null byte"]));
        }
    }
    if words.is_empty() { Err(engine.argument_value_error(1, "must not be empty")) } else { Ok(words) }
}

/// A value without a name is a whole assignment, and an empty one is left out.
fn environment_of(engine: &mut Engine, given: &Array) -> PhpResult<Array> {
    let mut variables = Array::new();
    for (name, value) in given {
        let value = engine.to_string(&value.dereferenced())?;
        match (name, memchr::memchr(b'=', &value)) {
            _ if value.is_empty() => {}
            (Key::String(name), _) if !name.is_empty() => variables.set(name, value),
            (_, Some(equals)) => variables.set_named(&value[..equals], &value[equals + 1..]),
            _ => {}
        }
    }
    Ok(variables)
}

pub(crate) fn proc_open(
    engine: &mut Engine,
    command: &Value,
    specification: &Array,
    pipes: &Reference,
    folder: Option<&[u8]>,
    environment: Option<&Array>,
    _options: Option<&Array>,
) -> PhpResult<OrFalse<Resource>> {
    let environment = match environment {
        Some(given) => environment_of(engine, given)?,
        None => variables(engine),
    };
    let (name, mut command) = match command.as_array() {
        Some(words) => {
            let words = words_of(engine, words)?;
            let mut command = command_with(&words[0], &environment);
            command.args(words[1..].iter().map(|word| OsStr::from_bytes(word)));
            (words[0].clone(), command)
        }
        None => engine.to_string(command).map(|line| (line.clone(), shell_with(&line, &environment)))?,
    };
    folder.filter(|folder| !folder.is_empty()).map(|folder| command.current_dir(as_path(folder)));
    let Some(Plumbing { theirs, ours, .. }) = Plumbing::from_specification(engine, specification)? else {
        return Ok(OrFalse(None));
    };
    let child = match start(engine, command, theirs) {
        Ok(child) => child,
        Err(error) => {
            return engine.function_warning(text!["posix_spawn() failed: ", describe(&error)]).map(|()| OrFalse(None));
        }
    };
    let (mut process, mut streams) = (Process { child, command: name, pipes: Vec::new(), ending: None }, Array::new());
    for (number, stream) in ours {
        let stream = stream.into_resource(engine);
        streams.set(i64::from(number), &stream);
        process.pipes.push(stream);
    }
    engine.assign_reference(pipes, streams)?;
    Ok(OrFalse(Some(engine.new_resource("process", Box::new(process)))))
}

fn not_a_process(engine: &mut Engine) -> Thrown {
    let function = engine.frame.map(|frame| frame.function().qualified_name()).unwrap_or_default();
    engine.type_error(text![function, "(): supplied resource is not a valid process resource"])
}

pub(crate) fn proc_close(engine: &mut Engine, resource: &Resource) -> PhpResult<i64> {
    let closed =
        resource.contents::<Process>(engine).is_some().then(|| resource.close(engine)?.downcast::<Process>().ok());
    let mut process = closed.flatten().ok_or_else(|| not_a_process(engine))?;
    for pipe in std::mem::take(&mut process.pipes) {
        handle::slot_of(engine, &pipe).map(|_| handle::close(engine, &pipe)).transpose()?;
    }
    engine.flush_output();
    Ok(process.ending.map_or_else(|| process.child.wait(), exit_code))
}

pub(crate) fn proc_terminate(engine: &mut Engine, process: &Resource, signal: i64) -> PhpResult<bool> {
    // Once it has been waited for, its number may be another process's.
    let sent = process
        .contents::<Process>(engine)
        .map(|process| process.ending.is_none() && send_signal(process.child.0, signal as i32));
    sent.ok_or_else(|| not_a_process(engine))
}

pub(crate) fn proc_get_status(engine: &mut Engine, process: &Resource) -> PhpResult<Array> {
    let Some(process) = process.contents_mut::<Process>(engine) else { return Err(not_a_process(engine)) };
    let answer = process
        .ending
        .map_or_else(|| process.child.status(WaitOptions::NOHANG | WaitOptions::UNTRACED), |ending| Ok(Some(ending)));
    let status = answer.ok().flatten();
    process.ending = status.filter(|status| !status.stopped());
    let number =
        |part: fn(WaitStatus) -> Option<i32>, otherwise| i64::from(status.and_then(part).unwrap_or(otherwise)).into();
    let fields: [(_, Value); 9] = [
        ("command", (&process.command).into()),
        ("pid", process.child.0.into()),
        ("cached", status.is_some_and(WaitStatus::exited).into()),
        ("running", (answer.is_ok() && process.ending.is_none()).into()),
        ("signaled", status.is_some_and(WaitStatus::signaled).into()),
        ("stopped", status.is_some_and(WaitStatus::stopped).into()),
        ("exitcode", number(WaitStatus::exit_status, -1)),
        ("termsig", number(WaitStatus::terminating_signal, 0)),
        ("stopsig", number(WaitStatus::stopping_signal, 0)),
    ];
    let mut facts = Array::new();
    fields.into_iter().for_each(|(name, value)| facts.set_named(name, value));
    Ok(facts)
}

pub(crate) fn proc_nice(engine: &mut Engine, increment: i64) -> PhpResult<bool> {
    let has_worked = rustix::process::nice(increment as i32).is_ok();
    if !has_worked {
        engine.function_warning("Only a super user may attempt to increase the priority of a process")?;
    }
    Ok(has_worked)
}
