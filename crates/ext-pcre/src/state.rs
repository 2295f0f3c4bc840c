//! The cache of patterns, the settings and the last error.

use std::cell::Cell;
use std::rc::Rc;

use opline_runtime::{Array, Engine, Key, PhpResult, Setting, Str, Value, parse_quantity};

use crate::ffi::{self, Context};
use crate::pattern::Pattern;

const MOST_CACHED_PATTERNS: usize = 4096;

pub(crate) const SETTINGS: &[Setting] = &[
    Setting::new("pcre.backtrack_limit", Some("1000000")).on_change(|engine, value| {
        engine.state::<State>().shared.context.set_backtrack_limit(parse_quantity(value) as u32);
        true
    }),
    Setting::new("pcre.recursion_limit", Some("100000")).on_change(|engine, value| {
        engine.state::<State>().shared.context.set_recursion_limit(parse_quantity(value) as u32);
        true
    }),
    Setting::new("pcre.jit", Some("1")),
];

/// PHP's `PREG_*_ERROR` constants, in order.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Failure {
    None,
    Internal,
    BacktrackLimit,
    RecursionLimit,
    BadUtf8,
    BadUtf8Offset,
    JitStackLimit,
}

/// What every pattern of an engine points to, so that a call looks up the state only once.
pub(crate) struct Shared {
    pub context: Context,
    pub last_failure: Cell<Failure>,
}

struct State {
    /// Positions in `patterns`. A PHP array uses the hash that the string has cached, and compares pointers first.
    positions: Array,
    patterns: Vec<Rc<Pattern>>,
    shared: Rc<Shared>,
}

impl Default for State {
    fn default() -> Self {
        let context = Context::new();
        context.set_backtrack_limit(1_000_000);
        context.set_recursion_limit(100_000);
        let shared = Rc::new(Shared { context, last_failure: Cell::new(Failure::None) });
        Self { positions: Array::new(), patterns: Vec::new(), shared }
    }
}

/// Begins an operation, which clears the last error. `None` follows a warning about the pattern.
#[inline]
pub(crate) fn pattern(engine: &mut Engine, source: &Str) -> PhpResult<Option<Rc<Pattern>>> {
    let state = engine.state::<State>();
    state.shared.last_failure.set(Failure::None);
    match state.positions.get(Key::String(source)).and_then(Value::as_int) {
        Some(position) => Ok(Some(state.patterns[position as usize].clone())),
        None => compile_and_cache(engine, source),
    }
}

#[cold]
fn compile_and_cache(engine: &mut Engine, source: &Str) -> PhpResult<Option<Rc<Pattern>>> {
    let use_jit = engine.setting_is_on("pcre.jit");
    let state = engine.state::<State>();
    match Pattern::compile(source, state.shared.clone(), use_jit) {
        Ok(pattern) => {
            if state.patterns.len() == MOST_CACHED_PATTERNS {
                (state.positions, state.patterns) = Default::default();
            }
            state.positions.set(Key::String(source), state.patterns.len());
            state.patterns.push(Rc::new(pattern));
            Ok(state.patterns.last().cloned())
        }
        Err(message) => {
            let warned = engine.function_warning(message);
            engine.state::<State>().shared.last_failure.set(Failure::Internal);
            warned.map(|()| None)
        }
    }
}

pub(crate) fn preg_last_error(engine: &mut Engine) -> i64 {
    engine.state::<State>().shared.last_failure.get() as i64
}

pub(crate) fn preg_last_error_msg(engine: &mut Engine) -> &'static str {
    match engine.state::<State>().shared.last_failure.get() {
        Failure::None => "No error",
        Failure::Internal => "Internal error",
        Failure::BacktrackLimit => "Backtrack limit exhausted",
        Failure::RecursionLimit => "Recursion limit exhausted",
        Failure::BadUtf8 => "Malformed UTF-8 characters, possibly incorrectly encoded",
        Failure::BadUtf8Offset => "The offset did not correspond to the beginning of a valid UTF-8 code point",
        Failure::JitStackLimit => "JIT stack limit exhausted",
    }
}

pub(crate) fn constant_pcre_version() -> Vec<u8> {
    ffi::version()
}

pub(crate) fn constant_pcre_version_major() -> u32 {
    pcre2_sys::PCRE2_MAJOR
}

pub(crate) fn constant_pcre_version_minor() -> u32 {
    pcre2_sys::PCRE2_MINOR
}

pub(crate) fn constant_pcre_jit_support() -> bool {
    ffi::supports_jit()
}
