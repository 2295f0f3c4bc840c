//! The parts of SPL that almost every program needs.

pub(crate) mod autoload;
pub(crate) mod functions;
