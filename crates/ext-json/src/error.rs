//! What went wrong, and how a program hears of it.

use opline_runtime::{Engine, PhpResult};

const THROW_ON_ERROR: i64 = 1 << 22;

/// Numbered as the `JSON_ERROR_*` constants.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Problem {
    Depth = 1,
    StateMismatch,
    ControlCharacter,
    Syntax,
    Utf8,
    Recursion,
    InfiniteOrNan,
    UnsupportedType,
    PropertyName,
    Utf16,
    NonBackedEnum,
}

impl Problem {
    fn message(self) -> &'static str {
        match self {
            Self::Depth => "Maximum stack depth exceeded",
            Self::StateMismatch => "State mismatch (invalid or malformed JSON)",
            Self::ControlCharacter => "Control character error, possibly incorrectly encoded",
            Self::Syntax => "Syntax error",
            Self::Utf8 => "Malformed UTF-8 characters, possibly incorrectly encoded",
            Self::Recursion => "Recursion detected",
            Self::InfiniteOrNan => "Inf and NaN cannot be JSON encoded",
            Self::UnsupportedType => "Type is not supported",
            Self::PropertyName => "The decoded property name is invalid",
            Self::Utf16 => "Single unpaired UTF-16 surrogate in unicode escape",
            Self::NonBackedEnum => "Non-backed enums have no default serialization",
        }
    }
}

#[derive(Default)]
struct LastProblem(Option<Problem>);

/// Records how a call went, or throws if the flags ask for that.
pub(crate) fn report(engine: &mut Engine, problem: Option<Problem>, flags: i64) -> PhpResult<()> {
    if flags & THROW_ON_ERROR == 0 {
        engine.state::<LastProblem>().0 = problem;
    } else if let Some(problem) = problem {
        return Err(engine.throw_with_code("JsonException", problem.message().as_bytes(), problem as i64));
    }
    Ok(())
}

pub(crate) fn json_last_error(engine: &mut Engine) -> i64 {
    engine.state::<LastProblem>().0.map_or(0, |problem| problem as i64)
}

pub(crate) fn json_last_error_msg(engine: &mut Engine) -> &'static str {
    engine.state::<LastProblem>().0.map_or("No error", Problem::message)
}
