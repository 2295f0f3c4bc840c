//! Creating, throwing and chaining exceptions.

use super::TraceOptions;
use crate::{Class, Engine, Object, PhpResult, Thrown, Unwinding, Value};

/// `Exception` and `Error` both declare these properties first, in this order.
#[derive(Clone, Copy)]
pub enum ExceptionSlot {
    Message,
    String,
    Code,
    File,
    Line,
    Trace,
    Previous,
}

impl ExceptionSlot {
    pub fn read(self, exception: &Object) -> Value {
        exception.slot(self as u32).into_dereferenced()
    }

    pub fn write(self, exception: &Object, value: impl Into<Value>) {
        exception.replace_slot(self as u32, value.into());
    }
}

/// The `create` handler of `Exception` and `Error`.
pub fn create_exception(engine: &mut Engine, class: &'static Class) -> PhpResult<Object> {
    let exception = engine.allocate_object(class)?;
    let (file, line) = if engine.user_frame().is_some() { engine.location() } else { ("[no active file]".into(), 0) };
    let with_arguments = !engine.setting_is_on("zend.exception_ignore_args");
    if engine.errors.rich_display.is_some() {
        match engine.user_frame().and_then(crate::Frame::span) {
            Some(span) => engine.errors.exception_spans.insert(exception.id(), (line, span)),
            None => engine.errors.exception_spans.remove(&exception.id()),
        };
    }
    ExceptionSlot::File.write(&exception, file);
    ExceptionSlot::Line.write(&exception, line);
    ExceptionSlot::Trace
        .write(&exception, engine.backtrace(TraceOptions { with_arguments, ..TraceOptions::default() }));
    Ok(exception)
}

/// Puts `previous` at the end of an exception's chain, unless that would close a circle.
pub fn chain_exceptions(exception: &Object, previous: Object) {
    let chain = |first: &Object| {
        let mut seen = foldhash::HashSet::default();
        std::iter::successors(Some(first.clone()), |link| ExceptionSlot::Previous.read(link).into_object().ok())
            .take_while(|link| seen.insert(link.id()))
            .collect::<Vec<_>>()
    };
    let (own, earlier) = (chain(exception), chain(&previous));
    if let Some(last) = own.last().filter(|last| !earlier.iter().any(|link| link.is(last))) {
        ExceptionSlot::Previous.write(last, previous);
    }
}

impl Engine {
    /// Throws a new exception of a built-in class.
    #[cold]
    pub fn throw(&mut self, class: &str, message: impl AsRef<[u8]>) -> Thrown {
        self.throw_with_code(class, message.as_ref(), 0)
    }

    #[cold]
    #[inline(never)]
    pub fn throw_with_code(&mut self, class: &str, message: &[u8], code: i64) -> Thrown {
        let Ok(exception) = self.new_builtin_object(class) else { return Thrown };
        ExceptionSlot::Message.write(&exception, message);
        ExceptionSlot::Code.write(&exception, code);
        self.throw_object(exception)
    }

    /// Throws a `Throwable`. One that is already on its way becomes its previous one.
    pub fn throw_object(&mut self, exception: Object) -> Thrown {
        match self.unwinding.take() {
            Some(Unwinding::Exception(previous)) => chain_exceptions(&exception, previous),
            Some(ending @ (Unwinding::Exit | Unwinding::Fatal)) => {
                self.unwinding = Some(ending);
                return Thrown;
            }
            Some(Unwinding::Destroy) | None => {}
        }
        self.unwinding = Some(Unwinding::Exception(exception));
        Thrown
    }

    /// Catches the exception that is on its way. An exit or a fatal error cannot be caught, and goes on.
    pub fn catch_exception(&mut self) -> PhpResult<Object> {
        match self.unwinding.take() {
            Some(Unwinding::Exception(exception)) => Ok(exception),
            other => {
                self.unwinding = other;
                Err(Thrown)
            }
        }
    }
}
