//! A problem in PHP source as data, and its rendering for a terminal.
//!
//! - `message` and `line` are exactly what PHP reports; labels and help are Opline's own additions.
//! - Spans are byte ranges in the source, which need not be UTF-8.
//! - This crate knows neither the syntax tree nor the VM.

mod lines;
mod render;

use std::ops::Range;

pub use lines::LineIndex;
pub use render::{printable, render};

/// How PHP raises the problem.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Severity {
    /// A thrown `ParseError`.
    ParseError,
    /// A thrown `CompileError`.
    CompileError,
    /// `E_COMPILE_ERROR`, which no program can catch.
    Fatal,
    /// `E_COMPILE_WARNING`, which no error handler sees.
    CompileWarning,
    /// `E_WARNING`.
    Warning,
    /// `E_DEPRECATED`.
    Deprecated,
}

impl Severity {
    /// Whether the source cannot run.
    pub fn is_error(self) -> bool {
        matches!(self, Self::ParseError | Self::CompileError | Self::Fatal)
    }
}

/// A place in the source and what to say about it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Label {
    pub span: Range<usize>,
    pub text: String,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic {
    pub severity: Severity,
    /// A stable name for this family of problems, such as `syntax`.
    pub code: &'static str,
    /// PHP's text. It is bytes because it quotes the source.
    pub message: Vec<u8>,
    /// The line that PHP reports, which is not always the line of the first label.
    pub line: u32,
    /// The first label is where the problem is; any others are related places.
    pub labels: Vec<Label>,
    pub help: Option<String>,
}

impl Diagnostic {
    pub fn new(severity: Severity, code: &'static str, message: Vec<u8>, line: u32, span: Range<usize>) -> Self {
        Self { severity, code, message, line, labels: vec![Label { span, text: "here".into() }], help: None }
    }

    /// Sets what is said at the place of the problem.
    pub fn with_text(mut self, text: impl Into<String>) -> Self {
        if let Some(label) = self.labels.first_mut() {
            label.text = text.into();
        }
        self
    }

    /// Adds a related place.
    pub fn with_label(mut self, span: Range<usize>, text: impl Into<String>) -> Self {
        self.labels.push(Label { span, text: text.into() });
        self
    }

    pub fn with_help(mut self, help: impl Into<String>) -> Self {
        self.help = Some(help.into());
        self
    }

    /// Such as `error[syntax]`.
    pub fn title(&self) -> String {
        let kind = match self.severity {
            Severity::Deprecated => "deprecated",
            severity if severity.is_error() => "error",
            _ => "warning",
        };
        format!("{kind}[{}]", self.code)
    }

    /// Where the problem is.
    pub fn span(&self) -> Range<usize> {
        self.labels.first().map_or(0..0, |label| label.span.clone())
    }
}
