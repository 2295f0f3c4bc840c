//! Warnings, fatal errors and exceptions.

mod exception;
mod report;
mod trace;

pub use exception::{ExceptionSlot, chain_exceptions, create_exception};
pub use trace::{TraceOptions, escape_byte};

use crate::{Array, Engine, Object, Str, Value, text};

/// Something was thrown, and waits in [`Engine::unwinding`]. It has no size, so that results return in registers.
#[derive(Clone, Copy, Debug)]
pub struct Thrown;

pub type PhpResult<T> = Result<T, Thrown>;

/// Why the stack is being unwound.
pub enum Unwinding {
    Exception(Object),
    /// Skips `catch` and `finally`, but runs destructors.
    Exit,
    /// Runs no PHP code at all.
    Fatal,
    /// A suspended generator or fiber is being destroyed: only `finally` blocks run.
    Destroy,
}

/// One of PHP's `E_*` levels.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Level(pub i64);

impl Level {
    pub const ERROR: Self = Self(1);
    pub const WARNING: Self = Self(2);
    pub const PARSE: Self = Self(4);
    pub const NOTICE: Self = Self(8);
    pub const CORE_ERROR: Self = Self(16);
    pub const CORE_WARNING: Self = Self(32);
    pub const COMPILE_ERROR: Self = Self(64);
    pub const COMPILE_WARNING: Self = Self(128);
    pub const USER_ERROR: Self = Self(256);
    pub const USER_WARNING: Self = Self(512);
    pub const USER_NOTICE: Self = Self(1024);
    pub const RECOVERABLE_ERROR: Self = Self(4096);
    pub const DEPRECATED: Self = Self(8192);
    pub const USER_DEPRECATED: Self = Self(16384);
    pub const ALL: Self = Self(30719);
    /// The levels that end a program, which are also those that `@` lets through.
    pub const FATAL: Self = Self(1 | 4 | 16 | 64 | 256 | 4096);
    /// The levels that no handler sees.
    const UNHANDLED: Self = Self(1 | 4 | 16 | 32 | 64 | 128);

    pub fn is_in(self, mask: Self) -> bool {
        self.0 & mask.0 != 0
    }
}

#[derive(Clone)]
pub struct Report {
    pub level: Level,
    pub message: Str,
    pub file: Str,
    pub line: u32,
    /// For a fatal error under `fatal_error_backtraces`.
    pub trace: Option<Array>,
}

#[derive(Default)]
pub struct ErrorState {
    /// The callable as it was given, and the levels that it takes.
    pub handler: Option<(Value, i64)>,
    pub earlier_handlers: Vec<Option<(Value, i64)>>,
    pub exception_handler: Option<Value>,
    pub earlier_exception_handlers: Vec<Option<Value>>,
    pub last: Option<Report>,
    /// While set, the warnings of built-ins gather here, unreported.
    pub(crate) captured: Option<Vec<Str>>,
    /// Shows a report in place of PHP's text on a terminal. The next two are kept only for it.
    pub rich_display: Option<fn(&mut Engine, &Report)>,
    /// What the report that is being shown is about.
    pub uncaught: Option<Object>,
    /// By an exception's id: the line where it was made, and where on that line.
    pub exception_spans: foldhash::HashMap<u32, (u32, opline_bytecode::Span)>,
}

macro_rules! shorthands {
    (raise: $($raise:ident $level:ident),*; throw: $($throw:ident $class:literal),*) => {
        $(#[cold]
        pub fn $raise(&mut self, message: impl AsRef<[u8]>) -> PhpResult<()> {
            self.raise(Level::$level, message.as_ref())
        })*
        $(#[cold]
        pub fn $throw(&mut self, message: impl AsRef<[u8]>) -> Thrown {
            self.throw($class, message)
        })*
    };
}

impl Engine {
    shorthands! {
        raise: warn WARNING, notice NOTICE, deprecate DEPRECATED;
        throw: error "Error", type_error "TypeError", value_error "ValueError"
    }

    /// A warning from the running built-in, which it names: `fopen(): …`.
    #[cold]
    pub fn function_warning(&mut self, message: impl AsRef<[u8]>) -> PhpResult<()> {
        self.raise_in_function(Level::WARNING, b"", message.as_ref())
    }

    /// Raises `name(subject): message` for the running built-in.
    #[cold]
    pub fn raise_in_function(&mut self, level: Level, subject: &[u8], message: &[u8]) -> PhpResult<()> {
        let origin = match self.frame {
            Some(frame) => text![frame.function().qualified_name(), "(", subject, ")"],
            None if self.included_files.is_empty() => "PHP Startup".into(),
            None => "PHP Request Shutdown".into(),
        };
        self.raise(level, &text![origin, ": ", message])
    }

    /// Throws `name(): Argument #number ($name) complaint` for the running function. Numbers start at 1.
    #[cold]
    pub fn argument_error(&mut self, class: &str, number: u32, complaint: impl AsRef<[u8]>) -> Thrown {
        let argument = self.frame.map(|frame| frame.function().describe_argument(number)).unwrap_or_default();
        self.throw(class, text![argument, " ", complaint.as_ref()])
    }

    #[cold]
    pub fn argument_value_error(&mut self, number: u32, complaint: impl AsRef<[u8]>) -> Thrown {
        self.argument_error("ValueError", number, complaint)
    }

    #[cold]
    pub fn argument_type_error(&mut self, number: u32, complaint: impl AsRef<[u8]>) -> Thrown {
        self.argument_error("TypeError", number, complaint)
    }

    /// Ends the program with a fatal error at the running line.
    #[cold]
    pub fn fatal(&mut self, message: impl AsRef<[u8]>) -> Thrown {
        let (file, line) = self.location();
        self.fatal_at(Level::ERROR, message.as_ref(), &file, line)
    }

    #[cold]
    pub fn fatal_at(&mut self, level: Level, message: &[u8], file: &Str, line: u32) -> Thrown {
        self.raise_at(level, message, file, line).err().unwrap_or(Thrown)
    }

    /// Ends the program as `exit` does.
    pub fn exit(&mut self, status: i32) -> Thrown {
        self.exit_status = status;
        self.unwinding = Some(Unwinding::Exit);
        Thrown
    }
}
