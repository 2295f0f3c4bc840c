//! Proves what the VM's unchecked code assumes: indices, jumps, the life of each temporary, call pairing and regions.
//!
//! A body is verified before its first call, so the work is close to linear in its size. Of a temporary's contents only
//! one thing is proved: whether it is an iterator. The VM must itself check any other type that it relies on, such as
//! the array of an `AddElement`, and that the keys of a literal array are distinct.

mod dataflow;
mod declarations;
mod flow;
mod indices;
mod regions;
mod temporaries;

use std::fmt;

pub use self::declarations::outline;
pub use self::flow::{Flow, PendingCall};
use crate::{Body, FunctionId, Outline, Unit};

/// The most variables and temporaries that one function may have.
pub const MAX_SLOTS: usize = 1 << 24;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct VerifyError {
    pub function: Option<FunctionId>,
    pub instruction: Option<usize>,
    pub problem: &'static str,
}

impl VerifyError {
    fn at(self, index: usize) -> Self {
        Self { instruction: Some(index), ..self }
    }
}

impl From<&'static str> for VerifyError {
    fn from(problem: &'static str) -> Self {
        Self { function: None, instruction: None, problem }
    }
}

impl fmt::Display for VerifyError {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str("invalid bytecode")?;
        if let Some(FunctionId(function)) = self.function {
            write!(out, " in function {function}")?;
        }
        if let Some(instruction) = self.instruction {
            write!(out, " at instruction {instruction}")?;
        }
        write!(out, ": {}", self.problem)
    }
}

impl std::error::Error for VerifyError {}

/// The outcome of a check that does not know where it is.
type Check<T = ()> = Result<T, &'static str>;

#[inline]
fn require(condition: bool, problem: &'static str) -> Check {
    if condition { Ok(()) } else { Err(problem) }
}

/// Checks one function of an outline that has passed [`outline`]. Unreachable instructions are allowed, and their
/// indices are checked too.
pub fn body(outline: &Outline, function: FunctionId, body: &Body) -> Result<Flow, VerifyError> {
    let flow = indices::check(outline, function, body).and_then(|()| dataflow::analyse(body));
    flow.map_err(|error| VerifyError { function: Some(function), ..error })
}

/// Checks the outline and every body.
pub fn unit(unit: &Unit) -> Result<(), VerifyError> {
    outline(&unit.outline)?;
    require(unit.bodies.len() == unit.outline.functions.len(), "functions and bodies differ in number")?;
    (0..).zip(&unit.bodies).try_for_each(|(id, code)| body(&unit.outline, FunctionId(id), code).map(drop))
}
