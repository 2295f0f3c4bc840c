//! Starting an engine and running one program in it.

#![allow(unsafe_code)]

use std::ffi::OsStr;
use std::fmt::Display;
use std::fs::File;
use std::path::Path;
use std::process::ExitCode;
use std::rc::Rc;

use opline_bytecode::file::{EntryKind, Image};
use opline_runtime::errors::Report;
use opline_runtime::{Array, CompileOptions, Compiler, Engine, Mount, Str, text};
use opline_vm::Program;

use crate::{Options, Subject, configuration};

/// Why a command could not do its job: one line, and an exit status.
pub struct Failure {
    message: String,
    status: u8,
}

impl Failure {
    pub fn usage(message: impl Display) -> Self {
        Self { message: message.to_string(), status: 2 }
    }

    pub fn about(path: impl AsRef<OsStr>, problem: impl Display) -> Self {
        let problem = problem.to_string();
        Self::usage(format!(
            "{}: {}",
            path.as_ref().to_string_lossy().escape_debug(),
            problem.split(" (os error").next().unwrap_or_default()
        ))
    }

    pub fn report(self, program: &str) -> ExitCode {
        eprintln!("{program}: {}", self.message);
        self.status.into()
    }
}

pub enum Script {
    Source {
        path: Vec<u8>,
        text: Vec<u8>,
        options: CompileOptions,
    },
    /// The bytecode file that the options name.
    Stored,
}

/// What `opline` adds to a run, and `opline-vm` does not have.
#[derive(Default)]
pub struct Launch {
    pub compiler: Option<Box<dyn Compiler>>,
    pub rich_display: Option<fn(&Report) -> bool>,
}

pub fn open_image(path: &Path) -> Result<Image, Failure> {
    let file = File::open(path).map_err(|error| Failure::about(path, error))?;
    if file.metadata().is_ok_and(|metadata| !metadata.is_file()) {
        return Err(Failure::about(path, "not a file"));
    }
    // SAFETY: Opline replaces bytecode files and never rewrites them in place, and each part is checked when it is read.
    let bytes = unsafe { memmap2::Mmap::map(&file) }.map_err(|error| Failure::about(path, error))?;
    Image::open(Box::new(bytes)).map_err(|error| Failure::about(path, error))
}

fn mount(engine: &mut Engine, path: &Path) -> Result<Program, Failure> {
    let image = open_image(path)?;
    let name = image.entry().ok_or_else(|| Failure::about(path, "has no script to start; compile it with --entry"))?;
    let entry = image.find(name).filter(|&entry| image.kind(entry) == EntryKind::Unit);
    let entry = entry.ok_or_else(|| Failure::about(path, "damaged bytecode file: its entry is missing"))?;
    let real = path.canonicalize().map_err(|error| Failure::about(path, error))?;
    let root = real
        .parent()
        .filter(|folder| folder.parent().is_some())
        .map_or(Vec::new(), |folder| folder.as_os_str().as_encoded_bytes().to_vec());
    let script = text![root, "/", name].into();
    engine.mount = Some(Mount { image: Rc::new(image), root, file_name: path.to_string_lossy().into() });
    Ok(Program::Stored { path: script, entry })
}

fn new_engine() -> Box<Engine> {
    // SAFETY: this is the process's only engine, and nothing from it outlives it.
    unsafe { opline_vm::new_engine(crate::extensions::EXTENSIONS) }
}

/// For `-i`, `-m` and `--ini`.
pub fn describe(options: &Options, subject: Subject) -> ExitCode {
    let engine = Box::leak(new_engine());
    configuration::apply(engine, options);
    let described = configuration::describe(engine, subject);
    ExitCode::from(engine.shut_down(described) as u8)
}

impl Launch {
    /// Runs the program and returns its exit status.
    pub fn run(self, options: &Options, script: Script) -> Result<ExitCode, Failure> {
        let mut engine = new_engine();
        if !cfg!(debug_assertions) || std::env::var_os("OPLINE_CHECK_HEAP").is_none() {
            // Exiting frees nothing.
            return self.run_in(Box::leak(engine), options, script);
        }
        engine.collector.become_eager();
        let status = self.run_in(&mut engine, options, script);
        drop(engine);
        match opline_runtime::heap::memory_used() {
            0 => status,
            bytes => Err(Failure::usage(format!("leaked {bytes} bytes"))),
        }
    }

    fn run_in(self, engine: &mut Engine, options: &Options, script: Script) -> Result<ExitCode, Failure> {
        engine.compiler = self.compiler;
        engine.errors.rich_display = self.rich_display;
        configuration::apply(engine, options);
        let started = configuration::start_output(engine);
        engine.report_uncaught(started);
        let name = options.file.as_deref().unwrap_or("Standard input code".as_ref());
        let arguments = std::iter::once(name).chain(options.arguments.iter().map(AsRef::as_ref));
        crate::environment::install(engine, arguments.map(OsStr::as_encoded_bytes).collect::<Array>());
        let program = match script {
            Script::Source { path, text, options } => Program::Source { path: Str::from(path), text, options },
            Script::Stored => mount(engine, name.as_ref())?,
        };
        Ok(ExitCode::from(opline_vm::run_program(engine, program) as u8))
    }
}
