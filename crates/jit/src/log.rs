//! `OPLINE_JIT_LOG`: what is compiled and why it is left, on stderr, and a map of the code for Linux's `perf`.

use std::fmt::Arguments;
use std::io::Write;
use std::sync::LazyLock;

use opline_vm::Code;

static IS_ON: LazyLock<bool> = LazyLock::new(|| std::env::var_os("OPLINE_JIT_LOG").is_some());

pub fn is_on() -> bool {
    *IS_ON
}

pub fn name_of(code: &Code) -> String {
    code.function.qualified_name().escape_ascii().to_string()
}

/// Reports an event at an instruction, or at the start of the function.
pub fn event(what: Arguments<'_>, code: &Code, index: u32) {
    if is_on() {
        let (stored, path) = (&code.body.stored, code.function.unit.path.escape_ascii());
        let line = stored.lines.get(index as usize).unwrap_or(&code.function.declared.start_line);
        let instruction = stored.instructions.get(index as usize).map_or("Entry", |instruction| instruction.name());
        eprintln!("jit: {what} {instruction} {}() {path}:{line}", name_of(code));
    }
}

pub fn map_code(address: usize, length: usize, name: &str) {
    let path = format!("/tmp/perf-{}.map", std::process::id());
    if let Some(Ok(mut map)) = is_on().then(|| std::fs::File::options().create(true).append(true).open(path)) {
        let _ = writeln!(map, "{address:x} {length:x} php:{name}");
    }
}
