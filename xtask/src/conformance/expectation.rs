//! What a test must print, and where an output departs from it.

use std::collections::HashSet;
use std::sync::LazyLock;

use anyhow::Result;
use regex_lite::{Captures, Regex, RegexBuilder, escape};
use similar::TextDiff;

/// Diffs cover this many lines from the first difference on.
const DIFF_LINES: usize = 400;

#[derive(Clone, Copy, PartialEq)]
pub enum Syntax {
    Exact,
    Format,
    Regex,
}

pub struct Expectation {
    syntax: Syntax,
    text: String,
}

/// Trims both ends, turns CRLF into LF, and maps each byte to one character so that patterns match bytes.
pub fn normalise(bytes: &[u8]) -> String {
    let text: String = bytes.iter().copied().map(char::from).collect();
    text.trim_matches([' ', '\t', '\n', '\r', '\0', '\x0b']).replace("\r\n", "\n")
}

impl Expectation {
    pub fn new(syntax: Syntax, text: &[u8]) -> Self {
        Self { syntax, text: normalise(text) }
    }

    pub fn matches(&self, output: &str) -> Result<bool> {
        Ok(if self.syntax == Syntax::Exact { self.text == output } else { self.compile(&self.text)?.is_match(output) })
    }

    fn compile(&self, text: &str) -> Result<Regex> {
        let pattern = if self.syntax == Syntax::Format { format_to_regex(text) } else { from_pcre(text) };
        Ok(RegexBuilder::new(&format!("(?s)^(?:{pattern})$")).size_limit(1 << 30).build()?)
    }

    fn line_matches(&self, expected: &str, actual: &str) -> bool {
        expected == actual || self.syntax != Syntax::Exact && self.compile(expected).is_ok_and(|it| it.is_match(actual))
    }

    fn matching_lines(&self, output: &str) -> usize {
        self.text
            .lines()
            .zip(output.lines())
            .take_while(|(expected, actual)| self.line_matches(expected, actual))
            .count()
    }

    /// The first expected and printed lines with text on them, from where the two part.
    pub fn first_difference<'a>(&'a self, output: &'a str) -> (Option<&'a str>, Option<&'a str>) {
        let skipped = self.matching_lines(output);
        let first = |text: &'a str| text.lines().skip(skipped).find(|line| !line.is_empty());
        (first(&self.text), first(output))
    }

    /// A unified diff in which a line that fits a pattern counts as unchanged.
    pub fn diff(&self, output: &str) -> String {
        let skipped = self.matching_lines(output).saturating_sub(2);
        let expected: Vec<_> = self.text.lines().skip(skipped).take(DIFF_LINES).collect();
        let literal: HashSet<_> = expected.iter().collect();
        let patterns: Vec<_> = (expected.iter().enumerate())
            .filter(|_| self.syntax != Syntax::Exact)
            .filter_map(|(index, &line)| Some((index, line, self.compile(line).ok()?)))
            .collect();
        let masked: Vec<_> = (output.lines().skip(skipped).take(DIFF_LINES).enumerate())
            .map(|(position, line)| {
                let fitting = patterns.iter().filter(|(.., regex)| !literal.contains(&line) && regex.is_match(line));
                fitting.min_by_key(|(index, ..)| index.abs_diff(position)).map_or(line, |&(_, pattern, _)| pattern)
            })
            .collect();
        let diff = TextDiff::from_slices(&expected, &masked);
        diff.unified_diff().context_radius(2).missing_newline_hint(false).to_string()
    }
}

/// Respells what PCRE reads as literal text and the regex library does not: `\0`, `\<`, `\>`, and a brace that starts
/// no count.
fn from_pcre(pattern: &str) -> String {
    static TOKEN: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"(?s)\\.|\{\d+,?\d*\}|\{").expect("the pattern is valid"));
    let respell = |found: &Captures<'_>| match &found[0] {
        r"\0" => r"\x00".to_owned(),
        "{" => r"\{".to_owned(),
        angle @ (r"\<" | r"\>") => angle[1..].to_owned(),
        other => other.to_owned(),
    };
    TOKEN.replace_all(pattern, respell).into_owned()
}

fn format_to_regex(mut format: &str) -> String {
    let mut regex = String::new();
    while let Some((literal, rest)) = format.split_once('%') {
        regex += &escape(literal);
        if let Some((inner, after)) = rest.strip_prefix('r').and_then(|rest| rest.split_once("%r")) {
            regex += &format!("(?:{})", from_pcre(inner));
            format = after;
        } else if let Some(pattern) = rest.bytes().next().and_then(wildcard) {
            regex += pattern;
            format = &rest[1..];
        } else {
            regex.push('%');
            format = rest;
        }
    }
    regex + &escape(format)
}

fn wildcard(letter: u8) -> Option<&'static str> {
    Some(match letter {
        b'e' => "/",
        b's' => r"[^\r\n]+",
        b'S' => r"[^\r\n]*",
        b'a' => ".+",
        b'A' => ".*",
        b'w' => r"\s*",
        b'i' => r"[+-]?\d+",
        b'd' => r"\d+",
        b'x' => "[0-9a-fA-F]+",
        b'f' => r"[+-]?\.?\d+\.?\d*(?:[Ee][+-]?\d+)?",
        b'c' => ".",
        b'0' => r"\x00",
        _ => return None,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn formats_match_whole_outputs() {
        for (format, output, matches) in [
            ("line %d.", "line 12.", true),
            ("line %d.", "line 12!", false),
            ("%s", "a\nb", false),
            ("%a", "a\nb", true),
            ("%r(a|b)+%r 5%", "abba 5%", true),
            (r"%r{ a{2}\0\<%r", "{ aa\0<", true),
            ("%c%c", "é", true),
            ("%i", "-1 more", false),
        ] {
            let expectation = Expectation::new(Syntax::Format, format.as_bytes());
            assert_eq!(expectation.matches(&normalise(output.as_bytes())).unwrap(), matches, "{format}");
        }
    }

    #[test]
    fn differences_skip_lines_that_fit() {
        let expectation = Expectation::new(Syntax::Format, b"n=%d\r\nsame\r\nm=%d\r\n");
        assert_eq!(expectation.first_difference("n=1\nother\nm=2"), (Some("same"), Some("other")));
        assert_eq!(expectation.diff("n=1\nother\nm=2"), "@@ -1,3 +1,3 @@\n n=%d\n-same\n+other\n m=%d\n");
    }
}
