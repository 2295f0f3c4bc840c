//! Starting an engine and running one program in it.

#![allow(unsafe_code)]

use std::ffi::OsStr;
use std::fmt::Display;
use std::fs::File;
use std::path::Path;
use std::process::ExitCode;
use std::rc::Rc;

use opline_bytecode::file::{EntryKind, Image};
use opline_runtime::{Array, CompileOptions, Compiler, Engine, Mount, Str, text};
use opline_vm::{Observer, Program};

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
    /// The bytecode in the running executable, from this offset.
    Embedded(u64),
}

/// What `opline` adds to a run, and `opline-vm` does not have.
#[derive(Default)]
pub struct Launch {
    pub compiler: Option<Box<dyn Compiler>>,
    pub observer: Option<Rc<dyn Observer>>,
}

pub fn open_image(path: &Path, offset: u64) -> Result<Image, Failure> {
    let file = File::open(path).map_err(|error| Failure::about(path, error))?;
    if file.metadata().is_ok_and(|metadata| !metadata.is_file()) {
        return Err(Failure::about(path, "not a file"));
    }
    // SAFETY: Opline replaces bytecode files and never rewrites them in place, and each part is checked when it is read.
    let bytes = unsafe { memmap2::MmapOptions::new().offset(offset).map(&file) }
        .map_err(|error| Failure::about(path, error))?;
    Image::open(Box::new(bytes)).map_err(|error| Failure::about(path, error))
}

fn mount(engine: &mut Engine, path: &Path, offset: u64) -> Result<Program, Failure> {
    let image = open_image(path, offset)?;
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
    // SAFETY: this is the thread's only engine, and nothing from it outlives it.
    unsafe { opline_vm::new_engine(crate::extensions::EXTENSIONS) }
}

/// For work that links or lowers code but runs none. No error is displayed.
pub fn with_silent_engine<R: Send>(work: impl FnOnce(&mut Engine) -> R + Send) -> R {
    let start = || {
        let engine = Box::leak(new_engine());
        engine.core.error_reporting = 0;
        opline_runtime::heap::set_memory_limit(usize::MAX);
        work(engine)
    };
    // A thread has one engine.
    std::thread::scope(|scope| scope.spawn(start).join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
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
        match std::env::var_os("OPLINE_JIT").unwrap_or_default().as_encoded_bytes() {
            _ if self.observer.is_some() => {
                self.observer.into_iter().for_each(|observer| opline_vm::observe(engine, observer))
            }
            b"" | b"on" => opline_jit::install(engine, opline_jit::Mode::Background),
            b"eager" => opline_jit::install(engine, opline_jit::Mode::Eager),
            b"off" => {}
            _ => return Err(Failure::usage("OPLINE_JIT must be on, off or eager")),
        }
        engine.compiler = self.compiler;
        engine.errors.rich_display = crate::rich::is_wanted().then_some(crate::rich::display);
        configuration::apply(engine, options);
        let started = configuration::start_output(engine);
        engine.report_uncaught(started);
        let name = options.file.as_deref().unwrap_or("Standard input code".as_ref());
        let arguments = std::iter::once(name).chain(options.arguments.iter().map(AsRef::as_ref));
        crate::environment::install(engine, arguments.map(OsStr::as_encoded_bytes).collect::<Array>());
        let program = match script {
            Script::Source { path, text, options } => {
                if engine.errors.rich_display.is_some() {
                    engine.state::<crate::rich::FirstScript>().0 = Some((Str::new(&path), text.clone()));
                }
                Program::Source { path: Str::from(path), text, options }
            }
            Script::Stored => mount(engine, name.as_ref(), 0)?,
            Script::Embedded(offset) => {
                engine.state::<crate::environment::Embedding>().is_executable = true;
                mount(engine, &std::env::current_exe().map_err(|error| Failure::about(name, error))?, offset)?
            }
        };
        Ok(ExitCode::from(opline_vm::run_program(engine, program) as u8))
    }
}
