//! The parts of PHP's `standard` extension that work on the engine itself.

pub(crate) mod assertions;
pub(crate) mod calls;
pub(crate) mod dump;
pub(crate) mod output;
pub(crate) mod serialization;
pub(crate) mod settings;
pub(crate) mod status;
pub(crate) mod types;
pub(crate) mod variables;
