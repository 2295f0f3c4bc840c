//! The ways that `check` prints what it found.

use std::path::Path;

use clap::builder::PossibleValue;
use opline_diagnostics::{Diagnostic, LineIndex, printable};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_encode};
use serde_json::{Value, json};

const IN_PATHS: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_');

#[derive(Clone, Copy, PartialEq)]
pub enum Format {
    Rich,
    Short,
    Json,
    Github,
    Sarif,
}

impl clap::ValueEnum for Format {
    fn value_variants<'a>() -> &'a [Self] {
        &[Self::Rich, Self::Short, Self::Json, Self::Github, Self::Sarif]
    }

    fn to_possible_value(&self) -> Option<PossibleValue> {
        Some(["rich", "short", "json", "github", "sarif"][*self as usize].into())
    }
}

struct Finding<'a> {
    path: &'a Path,
    diagnostic: &'a Diagnostic,
    source: &'a [u8],
    /// In characters, from 1.
    column: usize,
}

/// Of where the problem starts, or else of the first thing on the line that PHP reports.
fn column(diagnostic: &Diagnostic, source: &[u8], lines: &LineIndex) -> usize {
    let (start, line) = (diagnostic.span().start, lines.span_of_line(diagnostic.line).unwrap_or(0..0));
    let indentation = line.len() - source[line.clone()].trim_ascii_start().len();
    let end = if (line.start..=line.end).contains(&start) { start } else { line.start + indentation };
    String::from_utf8_lossy(&source[line.start..end]).chars().count() + 1
}

impl Finding<'_> {
    fn severity(&self) -> &'static str {
        if self.diagnostic.severity.is_error() { "error" } else { "warning" }
    }

    fn path_bytes(&self) -> &[u8] {
        self.path.as_os_str().as_encoded_bytes()
    }

    fn short(&self) -> String {
        let (Diagnostic { line, code, message, .. }, file) = (self.diagnostic, printable(self.path_bytes()));
        format!("{file}:{line}:{}: {}[{code}]: {}\n", self.column, self.severity(), printable(message))
    }

    fn json(&self) -> String {
        let Diagnostic { line, code, message, help, .. } = self.diagnostic;
        let (file, message) = (self.path.to_string_lossy(), String::from_utf8_lossy(message));
        let mut object = json!({
            "file": file, "line": line, "column": self.column, "severity": self.severity(), "code": code, "message": message,
        });
        help.iter().for_each(|help| object["help"] = json!(help));
        crate::json_line(&object)
    }

    fn github(&self) -> String {
        let Diagnostic { line, code, message, .. } = self.diagnostic;
        let data = |bytes: &[u8]| printable(bytes).replace('%', "%25");
        let file = data(self.path_bytes()).replace(':', "%3A").replace(',', "%2C");
        format!("::{} file={file},line={line},col={},title={code}::{}\n", self.severity(), self.column, data(message))
    }

    fn sarif(&self) -> Value {
        let Diagnostic { line, code, message, .. } = self.diagnostic;
        // Viewers read braces as placeholders, and brackets as links.
        let text = printable(message).replace('{', "{{").replace('}', "}}").replace('[', "\\[").replace(']', "\\]");
        let location = json!({
            "artifactLocation": { "uri": percent_encode(self.path_bytes(), IN_PATHS).to_string() },
            "region": { "startLine": line.max(&1), "startColumn": self.column },
        });
        json!({ "ruleId": code, "level": self.severity(), "message": { "text": text }, "locations": [{ "physicalLocation": location }] })
    }
}

impl Format {
    pub fn render<'a>(self, files: impl Iterator<Item = (&'a Path, &'a [Diagnostic], &'a [u8])>) -> String {
        let findings = files.flat_map(|(path, diagnostics, source)| {
            let lines = LineIndex::new(source);
            diagnostics.iter().map(move |diagnostic| Finding {
                path,
                diagnostic,
                source,
                column: column(diagnostic, source, &lines),
            })
        });
        let colour = opline::rich::wants_colour(&std::io::stdout());
        match self {
            Self::Rich => findings
                .map(|found| {
                    opline_diagnostics::render(found.diagnostic, &found.path.to_string_lossy(), found.source, colour)
                })
                .collect(),
            Self::Short => findings.map(|found| found.short()).collect(),
            Self::Json => findings.map(|found| found.json()).collect(),
            Self::Github => findings.map(|found| found.github()).collect(),
            Self::Sarif => crate::json_line(&json!({
                "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
                "version": "2.1.0",
                "runs": [{
                    "tool": { "driver": { "name": "opline", "version": env!("CARGO_PKG_VERSION") } },
                    "columnKind": "unicodeCodePoints",
                    "results": findings.map(|found| found.sarif()).collect::<Vec<_>>(),
                }],
            })),
        }
    }
}
