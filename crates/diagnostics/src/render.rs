//! Draws a diagnostic with ariadne.
//!
//! ariadne never sees the source itself, only a printable excerpt with the same line numbers. So its own ideas of
//! line breaks and character boundaries cannot matter, and a line of a megabyte is not printed whole.

use std::ops::Range;

use ariadne::{Color, Config, IndexType, Report, ReportKind, Source};

use crate::{Diagnostic, LineIndex};

/// How many bytes of a line are shown on either side of a label's ends.
const CONTEXT: usize = 100;

/// Text that is safe to write to a terminal: control characters, direction overrides and bytes that are not UTF-8
/// become visible escapes.
pub fn printable(bytes: &[u8]) -> String {
    let mut text = String::new();
    for chunk in bytes.utf8_chunks() {
        for character in chunk.valid().chars() {
            let reorders_text = matches!(character, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
            if (character.is_control() && character != '\t') || reorders_text {
                text.extend(character.escape_default());
            } else {
                text.push(character);
            }
        }
        text.extend(chunk.invalid().escape_ascii().map(char::from));
    }
    text
}

/// The report for `diagnostic`, in `source`, which is called `file_name`.
pub fn render(diagnostic: &Diagnostic, file_name: &str, source: &[u8], color: bool) -> String {
    let (title, accent) = (diagnostic.title(), if diagnostic.severity.is_error() { Color::Red } else { Color::Yellow });
    let file_name = printable(file_name.as_bytes());
    let (text, spans) = excerpt(diagnostic, source);
    // ariadne colours a custom title even when colour is off.
    let kind = ReportKind::Custom(&title, if color { accent } else { Color::Primary });
    let mut report = Report::build(kind, (&file_name, spans.first().cloned().unwrap_or(0..0)))
        .with_config(Config::new().with_color(color).with_index_type(IndexType::Byte))
        .with_message(printable(&diagnostic.message));
    // ariadne starts a new excerpt when a label goes back.
    let mut labels: Vec<_> = diagnostic.labels.iter().zip(spans).enumerate().collect();
    labels.sort_by_key(|(_, (_, span))| span.start);
    for (index, (label, span)) in labels {
        let label = ariadne::Label::new((&file_name, span)).with_message(printable(label.text.as_bytes()));
        report.add_label(label.with_color(if index == 0 { accent } else { Color::Blue }));
    }
    if let Some(help) = &diagnostic.help {
        report.set_help(printable(help.as_bytes()));
    }
    let mut output = Vec::new();
    report.finish().write((&file_name, Source::from(text)), &mut output).expect("writing to memory cannot fail");
    let output = String::from_utf8_lossy(&output);
    match output.split_once(' ') {
        Some((_, rest)) if !color => format!("{title}: {rest}"),
        _ => output.into_owned(),
    }
}

/// The printable surroundings of each label, other lines left empty, and the labels' spans within that text.
/// A label is cut at the end of its first line.
fn excerpt(diagnostic: &Diagnostic, source: &[u8]) -> (String, Vec<Range<usize>>) {
    let lines = LineIndex::new(source);
    let content = |offset| {
        let line = lines.line_span(offset);
        line.start..line.start + source[line].trim_ascii_end().len()
    };
    let spans = diagnostic.labels.iter().map(|label| {
        let start = label.span.start.min(source.len());
        let line_end = content(start).end;
        start.min(line_end)..label.span.end.max(start).min(line_end)
    });
    let spans: Vec<_> = spans.collect();
    let mut ends: Vec<usize> = spans.iter().flat_map(|span| [span.start, span.end]).collect();
    ends.sort_unstable();
    ends.dedup();

    let mut text = String::new();
    let mut positions = Vec::new();
    let mut shown_until = 0;
    for &end in &ends {
        let new_lines = lines.line(end) - lines.line(shown_until);
        if new_lines > 0 {
            if !positions.is_empty() {
                push_shortened(&mut text, &source[shown_until..content(shown_until).end]);
            }
            text.extend(std::iter::repeat_n('\n', new_lines as usize));
            shown_until = content(end).start;
        }
        push_shortened(&mut text, &source[shown_until..end]);
        positions.push(text.len());
        shown_until = end;
    }
    push_shortened(&mut text, &source[shown_until..content(shown_until).end]);
    text.push('\n');
    let position = |offset| positions[ends.partition_point(|&end| end < offset)];
    let spans = spans.iter().map(|span| position(span.start)..position(span.end)).collect();
    (text, spans)
}

fn push_shortened(text: &mut String, bytes: &[u8]) {
    if bytes.len() <= 2 * CONTEXT {
        return text.push_str(&printable(bytes));
    }
    let boundary = |offset: usize| (offset..offset + 4).find(|&at| bytes[at] & 0xc0 != 0x80).unwrap_or(offset);
    text.push_str(&printable(&bytes[..boundary(CONTEXT / 2)]));
    text.push('…');
    text.push_str(&printable(&bytes[boundary(bytes.len() - CONTEXT / 2)..]));
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Severity;

    fn report(source: &[u8], span: Range<usize>) -> String {
        render(&Diagnostic::new(Severity::ParseError, "syntax", b"bad \x1b".into(), 1, span), "a.php", source, false)
    }

    #[test]
    fn control_characters_stay_text_and_lines_are_counted_as_php_counts() {
        let output = report(b"a\x0cb\rc\r\n\x1b[2J \xff oops\n", 14..18);
        assert!(output.starts_with("error[syntax]: bad \\u{1b}\n"), "{output}");
        assert!(output.contains(r"3 │ \u{1b}[2J \xff oops"), "{output}");
        assert!(!output.contains('\x1b'));
    }

    #[test]
    fn a_long_line_is_shortened() {
        let source = "é".repeat(500_000);
        assert!(report(source.as_bytes(), 500_001..500_003).len() < 2_000);
    }

    #[test]
    fn every_span_renders() {
        let source = "é\r\n\n \t世\n".as_bytes();
        for start in 0..source.len() + 2 {
            for end in start..source.len() + 2 {
                assert!(report(source, start..end).contains("a.php"));
            }
        }
    }
}
