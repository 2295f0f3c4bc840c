//! The parts of SPL that almost every program needs.

pub(crate) mod array_object;
pub(crate) mod autoload;
pub(crate) mod functions;
