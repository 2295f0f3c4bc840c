//! Literals and names as text.

use crate::{Literal, LiteralKey};

/// Many instructions may name one literal, so what each prints of it is bounded.
const LISTED_BYTES: usize = 200;
const LISTED_ELEMENTS: usize = 8;

fn shortened(bytes: &[u8], escape: fn(&[u8]) -> String) -> String {
    escape(&bytes[..bytes.len().min(LISTED_BYTES)]) + if bytes.len() > LISTED_BYTES { "..." } else { "" }
}

/// An identifier, whose backslashes separate namespaces and stay single.
pub(super) fn name(bytes: &[u8]) -> String {
    shortened(bytes, |bytes| bytes.escape_ascii().to_string().replace(r"\\", r"\"))
}

fn quoted(bytes: &[u8]) -> String {
    format!("\"{}\"", shortened(bytes, |bytes| bytes.escape_ascii().to_string()))
}

/// An array shows its first elements; one inside another shows only its size.
pub(super) fn value(literal: &Literal) -> String {
    match literal {
        Literal::List(items) => array(items.iter().map(summary)),
        Literal::Map(pairs) => array(pairs.iter().map(|(key, value)| match key {
            LiteralKey::Int(key) => format!("{key} => {}", summary(value)),
            LiteralKey::String(key) => format!("{} => {}", quoted(key), summary(value)),
        })),
        scalar => summary(scalar),
    }
}

fn array(elements: impl ExactSizeIterator<Item = String>) -> String {
    let more = (elements.len() > LISTED_ELEMENTS).then(|| format!("{} more", elements.len() - LISTED_ELEMENTS));
    format!("array({})", elements.take(LISTED_ELEMENTS).chain(more).collect::<Vec<_>>().join(", "))
}

fn summary(literal: &Literal) -> String {
    match literal {
        Literal::Null => "null".to_owned(),
        Literal::Bool(value) => format!("bool({value})"),
        Literal::Int(value) => format!("int({value})"),
        Literal::Float(bits) => {
            let mut text = Vec::new();
            opline_scalar::write_float(&mut text, f64::from_bits(*bits), -1);
            format!("float({})", text.escape_ascii())
        }
        Literal::String(text) => format!("string({})", quoted(text)),
        Literal::List(items) => format!("array(size {})", items.len()),
        Literal::Map(pairs) => format!("array(size {})", pairs.len()),
    }
}
