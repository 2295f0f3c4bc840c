//! Showing compile errors with their source.

use std::cell::RefCell;
use std::io::{IsTerminal, stderr, stdout};

use opline_diagnostics::{Diagnostic, printable};
use opline_runtime::errors::Report;

thread_local! {
    /// The last error of a running program's compiler, in case it ends up being displayed.
    static LAST_ERROR: RefCell<Option<(Diagnostic, Vec<u8>)>> = const { RefCell::new(None) };
}

pub fn render(diagnostics: &[Diagnostic], name: &str, source: &[u8]) -> String {
    let colour = stderr().is_terminal() && std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty());
    diagnostics.iter().map(|diagnostic| opline_diagnostics::render(diagnostic, name, source, colour)).collect()
}

pub fn remember(diagnostic: Diagnostic, source: &[u8]) {
    LAST_ERROR.set(Some((diagnostic, source.to_vec())));
}

/// How a running program's errors are shown, if `OPLINE_ERRORS` and the terminal call for rich reports.
pub fn rich_display() -> Option<fn(&Report) -> bool> {
    let is_rich = match std::env::var("OPLINE_ERRORS").as_deref() {
        Ok("rich") => true,
        Ok("php") => false,
        _ => stdout().is_terminal() && stderr().is_terminal(),
    };
    is_rich.then_some(|report| {
        let known = LAST_ERROR
            .take()
            .filter(|(diagnostic, _)| diagnostic.line == report.line && diagnostic.message == *report.message);
        known
            .map(|(diagnostic, source)| eprint!("{}", render(&[diagnostic], &printable(&report.file), &source)))
            .is_some()
    })
}
