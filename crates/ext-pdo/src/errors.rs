//! Recording a failure, and reporting it as the error mode says.

use opline_runtime::errors::ExceptionSlot;
use opline_runtime::{Array, Engine, PhpResult, Thrown, Value, text};

use crate::driver::{Failure, Outcome};

pub(crate) const SILENT: i64 = 0;
pub(crate) const WARNING: i64 = 1;
pub(crate) const EXCEPTION: i64 = 2;

/// What `errorInfo` gives. The state is empty before any operation.
#[derive(Clone, Default)]
pub(crate) struct Status {
    pub state: &'static str,
    details: Option<(i64, Vec<u8>)>,
}

impl Status {
    pub const CLEAR: Self = Self { state: "00000", details: None };

    pub fn of<T>(outcome: &Outcome<T>) -> Self {
        match outcome {
            Err(Failure::Database { state, code, message }) => Self { state, details: Some((*code, message.clone())) },
            Err(Failure::Usage(state, _)) => Self { state, details: None },
            _ => Self::CLEAR,
        }
    }

    pub fn info(&self) -> Array {
        let (code, message) = self.details.clone().unzip();
        [Value::from(self.state), code.into(), message.into()].into_iter().collect()
    }
}

fn meaning(state: &str) -> &'static str {
    match state {
        "01002" => "Disconnect error",
        "22001" => "String data, right truncated",
        "23000" => "Integrity constraint violation",
        "42S02" => "Base table or view not found",
        "HY093" => "Invalid parameter number",
        "HYC00" => "Optional feature not implemented",
        "IM001" => "Driver does not support this function",
        _ => "General error",
    }
}

pub(crate) fn throw_with_info(engine: &mut Engine, message: Vec<u8>, code: Value, info: Array) -> Thrown {
    let Ok(exception) = engine.new_builtin_object("PDOException") else { return Thrown };
    ExceptionSlot::Message.write(&exception, message);
    ExceptionSlot::Code.write(&exception, code);
    engine
        .write_property(&exception, &"errorInfo".into(), None, info.into())
        .map_or(Thrown, |_| engine.throw_object(exception))
}

/// `None` stands for a failure that did not throw.
pub(crate) fn report<T>(engine: &mut Engine, mode: i64, outcome: Outcome<T>) -> PhpResult<Option<T>> {
    let status = if outcome.is_ok() { Status::CLEAR } else { Status::of(&outcome) };
    let (details, info) = match outcome {
        Ok(value) => return Ok(Some(value)),
        Err(Failure::Thrown) => return Err(Thrown),
        Err(Failure::Database { .. }) if mode == SILENT => return Ok(None),
        Err(Failure::Database { code, message, .. }) => (text![code, " ", message], status.info()),
        Err(Failure::Usage(state, details)) => {
            (text![details], [Value::from(state), 0_i64.into()].into_iter().collect())
        }
    };
    let message = text!["SQLSTATE[", status.state, "]: ", meaning(status.state), ": ", details];
    match mode {
        SILENT | WARNING => engine.function_warning(message).map(|()| None),
        _ => Err(throw_with_info(engine, message, status.state.into(), info)),
    }
}
