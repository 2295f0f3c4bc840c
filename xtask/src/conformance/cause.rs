//! Names the cause of a failure so that like failures fall together.

use std::sync::LazyLock;

use regex_lite::Regex;

use super::expectation::Expectation;

const LONGEST_CAUSE: usize = 110;

static UNDEFINED: LazyLock<Regex> = LazyLock::new(|| {
    regex(
        r#"Call to undefined (function|method) ([\w\\:]+)|(Class|Interface) "([\w\\]+)" not found|Undefined (constant) "?([\w\\:]+)"#,
    )
});
static LOCATION: LazyLock<Regex> = LazyLock::new(|| regex(r" in (/|%s).*"));
static PARTICULARS: LazyLock<Regex> = LazyLock::new(|| regex(r#""[^"]*"|\$\w+|\b\d+\b"#));

fn regex(pattern: &str) -> Regex {
    Regex::new(pattern).expect("the pattern is valid")
}

/// Where the engine panicked, if it did.
pub fn panic_site(output: &str) -> Option<&str> {
    output.split_once("panicked at ")?.1.lines().next()
}

pub fn of_mismatch(expectation: &Expectation, output: &str) -> String {
    let (expected, actual) = expectation.first_difference(output);
    if let Some(found) = actual.and_then(|line| UNDEFINED.captures(line)) {
        let words: Vec<_> = found.iter().skip(1).flatten().map(|word| word.as_str()).collect();
        return format!("undefined {} {}", words[0].to_lowercase(), words[1]);
    }
    match (expected, actual) {
        // A diagnostic that was not raised says more than whatever was printed in its place.
        (Some(line), Some(other)) if is_diagnostic(line) && !is_diagnostic(other) => generalise("missing", line),
        (_, Some(line)) => generalise("printed", line),
        (Some(line), None) => generalise("missing", line),
        (None, None) => "blank lines differ".to_owned(),
    }
}

fn is_diagnostic(line: &str) -> bool {
    ["Fatal error:", "Parse error:", "Warning:", "Notice:", "Deprecated:"].iter().any(|start| line.starts_with(start))
}

fn generalise(label: &str, line: &str) -> String {
    let line = LOCATION.replace(line.trim(), "");
    format!("{label}: {}", PARTICULARS.replace_all(&line, "_")).chars().take(LONGEST_CAUSE).collect()
}

#[cfg(test)]
mod tests {
    use super::super::expectation::Syntax;
    use super::*;

    #[test]
    fn causes_leave_out_particulars() {
        for (expected, output, cause) in [
            ("1", "Fatal error: Uncaught Error: Call to undefined function f() in /a:1", "undefined function f"),
            ("1", "Fatal error: Uncaught Error: Class \"A\" not found in /a:1", "undefined class A"),
            ("1\n2", "1\n\nWarning: Undefined variable $x in /a on line 3", "printed: Warning: Undefined variable _"),
            ("Notice: 3 left in %s\n1", "1", "missing: Notice: _ left"),
        ] {
            assert_eq!(of_mismatch(&Expectation::new(Syntax::Format, expected.as_bytes()), output), cause);
        }
    }
}
