//! Collects compile-time errors and warnings.

use opline_bytecode::Notice;
use opline_diagnostics::{Diagnostic, Severity};
use opline_syntax::Node;

use crate::compiler::Compiler;

/// The families of problem. Their names are stable.
#[derive(Clone, Copy)]
pub(crate) enum Code {
    Attribute,
    Call,
    Class,
    ConstantExpression,
    Declare,
    DeprecatedSyntax,
    Duplicate,
    Expression,
    Jump,
    MagicMethod,
    Modifier,
    Name,
    Namespace,
    Parameter,
    Property,
    Return,
    Type,
    WriteContext,
}

impl Code {
    fn name(self) -> &'static str {
        match self {
            Self::Attribute => "attribute",
            Self::Call => "call",
            Self::Class => "class",
            Self::ConstantExpression => "constant-expression",
            Self::Declare => "declare",
            Self::DeprecatedSyntax => "deprecated-syntax",
            Self::Duplicate => "duplicate",
            Self::Expression => "expression",
            Self::Jump => "jump",
            Self::MagicMethod => "magic-method",
            Self::Modifier => "modifier",
            Self::Name => "name",
            Self::Namespace => "namespace",
            Self::Parameter => "parameter",
            Self::Property => "property",
            Self::Return => "return",
            Self::Type => "type",
            Self::WriteContext => "write-context",
        }
    }
}

pub(crate) struct Report {
    errors: Vec<Diagnostic>,
    warnings: Vec<Diagnostic>,
    warnings_before_error: usize,
    /// The current statement or member has an error, so any more would likely be its consequences.
    pub(crate) is_muted: bool,
}

impl Report {
    pub(crate) fn new(syntax_errors: &[Diagnostic]) -> Self {
        Self { errors: syntax_errors.to_vec(), warnings: Vec::new(), warnings_before_error: 0, is_muted: false }
    }

    pub(crate) fn into_notices(mut self) -> Result<Vec<Notice>, Vec<Diagnostic>> {
        if self.errors.is_empty() {
            return Ok(self.warnings.into_iter().map(notice).collect());
        }
        // PHP's parser raises every `ParseError` and `CompileError` before its compiler runs.
        let parser_errors = self.errors.iter().enumerate().filter(|(_, error)| error.severity != Severity::Fatal);
        if let Some((first, _)) = parser_errors.min_by_key(|(_, error)| error.span().start) {
            self.errors[..=first].rotate_right(1);
            self.warnings.clear();
        }
        self.errors.extend(self.warnings.into_iter().take(self.warnings_before_error));
        Err(self.errors)
    }

    pub(crate) fn into_diagnostics(mut self) -> Vec<Diagnostic> {
        self.errors.append(&mut self.warnings);
        self.errors.sort_by_key(|diagnostic| diagnostic.span().start);
        self.errors
    }
}

/// A warning or deprecation as a running program receives it.
pub fn notice(warning: Diagnostic) -> Notice {
    let level = match warning.severity {
        Severity::Deprecated => 8192,
        Severity::CompileWarning => 128,
        _ => 2,
    };
    Notice { level, message: warning.message.into(), line: warning.line }
}

/// Puts the arguments in place of each `{}`. Names are bytes, so `format!` will not do.
pub(crate) fn fill(template: &str, arguments: &[&[u8]]) -> Vec<u8> {
    let mut arguments = arguments.iter().copied();
    template
        .split("{}")
        .flat_map(|piece| [piece.as_bytes(), arguments.next().unwrap_or_default()])
        .flatten()
        .copied()
        .collect()
}

impl<'a> Compiler<'a> {
    #[cold]
    pub(crate) fn raise(
        &mut self,
        severity: Severity,
        code: Code,
        node: Node<'a>,
        template: &str,
        arguments: &[&[u8]],
    ) {
        let diagnostic = Diagnostic::new(severity, code.name(), fill(template, arguments), self.code.line, node.span());
        let report = &mut self.report;
        if !severity.is_error() {
            report.warnings_before_error += usize::from(report.errors.is_empty());
            report.warnings.push(diagnostic);
        } else if !std::mem::replace(&mut report.is_muted, true) {
            report.errors.push(diagnostic);
        }
    }

    /// Reports a fatal error at `node`, on the current line.
    #[cold]
    pub(crate) fn error(&mut self, code: Code, node: Node<'a>, template: &str, arguments: &[&[u8]]) {
        self.raise(Severity::Fatal, code, node, template, arguments);
    }

    /// Reports that `node` repeats `first`.
    #[cold]
    pub(crate) fn duplicate(&mut self, node: Node<'a>, first: Node<'a>, template: &str, arguments: &[&[u8]]) {
        if !self.report.is_muted {
            self.error(Code::Duplicate, node, template, arguments);
            let error = self
                .report
                .errors
                .pop()
                .map(|error| error.with_text("repeated here").with_label(first.span(), "first here"));
            self.report.errors.extend(error);
        }
    }

    #[cold]
    pub(crate) fn deprecated(&mut self, code: Code, node: Node<'a>, template: &str, arguments: &[&[u8]]) {
        self.raise(Severity::Deprecated, code, node, template, arguments);
    }

    #[cold]
    pub(crate) fn warning(&mut self, code: Code, node: Node<'a>, template: &str, arguments: &[&[u8]]) {
        self.raise(Severity::CompileWarning, code, node, template, arguments);
    }

    /// Runs `attempt` and forgets what it reports. Gives its result if that was no error.
    pub(crate) fn try_silently<T>(&mut self, attempt: impl FnOnce(&mut Self) -> T) -> Option<T> {
        let outer = std::mem::replace(&mut self.report, Report::new(&[]));
        let result = attempt(self);
        std::mem::replace(&mut self.report, outer).errors.is_empty().then_some(result)
    }
}
