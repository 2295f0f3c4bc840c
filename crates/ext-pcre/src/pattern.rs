//! Delimiters and modifiers.

use std::cell::OnceCell;
use std::rc::Rc;

use memchr::memmem;
use opline_runtime::{Str, text};
use pcre2_sys::*;

use crate::ffi::Code;
use crate::groups::Layout;
use crate::state::Shared;

pub(crate) struct Pattern {
    pub code: Code,
    pub shared: Rc<Shared>,
    /// Empty when no group is named.
    pub names: Vec<Option<Str>>,
    /// For named groups: the keys of a result, by how many groups it shows.
    pub layouts: Vec<OnceCell<Layout>>,
    pub has_verbs: bool,
    pub repeats_names: bool,
    /// Where a search starts can change what it finds further on.
    pub depends_on_start: bool,
}

impl Pattern {
    /// The error is the text of a warning.
    pub fn compile(source: &[u8], shared: Rc<Shared>, use_jit: bool) -> Result<Self, Vec<u8>> {
        let (body, modifiers) = split_at_delimiters(source)?;
        let (options, extra_options) = read_modifiers(modifiers)?;
        let code = Code::compile(body, options, extra_options, use_jit).map_err(|error| {
            let message = match error.code as u32 {
                PCRE2_ERROR_BACKSLASH_C_CALLER_DISABLED => text!["using \\C is incompatible with the 'u' modifier"],
                _ => error.message(),
            };
            text!["Compilation failed: ", message, " at offset ", error.offset]
        })?;
        let names = code.group_names();
        let layouts = names.iter().map(|_| OnceCell::new()).collect();
        let has_verbs = memmem::find(body, b"(*").is_some();
        let depends_on_start = has_verbs || code.is_anchored || memmem::find(body, b"\\G").is_some();
        let mut seen = std::collections::HashSet::new();
        let repeats_names = !names.iter().flatten().all(|name| seen.insert(name.as_bytes()));
        Ok(Self { code, shared, names, layouts, has_verbs, repeats_names, depends_on_start })
    }
}

fn split_at_delimiters(source: &[u8]) -> Result<(&[u8], &[u8]), Vec<u8>> {
    let start = source.iter().position(|byte| !matches!(byte, b' ' | 9..=13)).ok_or("Empty regular expression")?;
    let (opening, rest) = (source[start], &source[start + 1..]);
    let closing = match opening {
        b'(' => b')',
        b'[' => b']',
        b'{' => b'}',
        b'<' => b'>',
        _ if opening.is_ascii_alphanumeric() || matches!(opening, b'\\' | 0) => {
            return Err("Delimiter must not be alphanumeric, backslash, or NUL byte".into());
        }
        _ => opening,
    };
    let (mut position, mut depth) = (0, 0_usize);
    while let Some(&byte) = rest.get(position) {
        match byte {
            b'\\' => position += 1,
            _ if byte == closing && depth == 0 => return Ok((&rest[..position], &rest[position + 1..])),
            _ if byte == closing => depth -= 1,
            _ if byte == opening => depth += 1,
            _ => {}
        }
        position += 1;
    }
    Err(text!["No ending ", if opening == closing { "" } else { "matching " }, "delimiter '", vec![closing], "' found"])
}

fn read_modifiers(modifiers: &[u8]) -> Result<(u32, u32), Vec<u8>> {
    let (mut options, mut extra_options) = (0, 0);
    for &modifier in modifiers {
        match modifier {
            b'i' => options |= PCRE2_CASELESS,
            b'm' => options |= PCRE2_MULTILINE,
            b'n' => options |= PCRE2_NO_AUTO_CAPTURE,
            b's' => options |= PCRE2_DOTALL,
            b'x' => options |= PCRE2_EXTENDED,
            b'u' => options |= PCRE2_UTF | PCRE2_UCP | PCRE2_NEVER_BACKSLASH_C,
            b'A' => options |= PCRE2_ANCHORED,
            b'D' => options |= PCRE2_DOLLAR_ENDONLY,
            b'J' => options |= PCRE2_DUPNAMES,
            b'U' => options |= PCRE2_UNGREEDY,
            b'r' => extra_options |= PCRE2_EXTRA_CASELESS_RESTRICT,
            b'S' | b'X' | b' ' | b'\n' | b'\r' => {}
            0 => return Err("NUL byte is not a valid modifier".into()),
            _ => return Err(text!["Unknown modifier '", vec![modifier], "'"]),
        }
    }
    Ok((options, extra_options))
}
