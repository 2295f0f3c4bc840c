//! `OPLINE_JIT_LOG`: what is compiled and why it is left, on stderr.

use std::fmt::Arguments;
use std::sync::LazyLock;

use opline_vm::Code;

static IS_ON: LazyLock<bool> = LazyLock::new(|| std::env::var_os("OPLINE_JIT_LOG").is_some());

/// Reports an event at an instruction, or at the start of the function.
pub fn event(what: Arguments<'_>, code: &Code, index: u32) {
    if *IS_ON {
        let (stored, path) = (&code.body.stored, code.function.unit.path.escape_ascii());
        let line = stored.lines.get(index as usize).unwrap_or(&code.function.declared.start_line);
        let instruction = stored.instructions.get(index as usize).map_or("Entry", |instruction| instruction.name());
        eprintln!("jit: {what} {instruction} {}() {path}:{line}", code.function.qualified_name().escape_ascii());
    }
}
