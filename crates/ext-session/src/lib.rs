//! PHP's `session` extension.
//!
//! Invariants:
//! - The program runs from a command line, so no cookie is sent.
//! - A session file is locked while it is open, and only its owner can read it.

mod files;
mod format;
mod generated;
mod lifecycle;
mod settings;
mod store;

use opline_runtime::builtin::Extension;
use opline_runtime::{Engine, Str};

pub static EXTENSION: Extension = Extension {
    settings: settings::SETTINGS,
    shut_down: Some(lifecycle::shut_down),
    ..Extension::new("session", generated::BUILTINS)
};

#[derive(Default)]
struct Session {
    is_active: bool,
    id: Option<Str>,
    /// What was read, so that an unchanged session need not be written.
    stored: Option<Str>,
    handler: Option<store::Handler>,
}

fn session(engine: &mut Engine) -> &mut Session {
    engine.state()
}

fn setting(engine: &Engine, name: &str) -> Str {
    engine.setting(format!("session.{name}")).unwrap_or_default()
}

fn number(engine: &Engine, name: &str) -> i64 {
    opline_scalar::string_to_int(&setting(engine, name))
}

fn is_on(engine: &Engine, name: &str) -> bool {
    opline_runtime::parse_switch(&setting(engine, name))
}
