//! The `<meta>` tags in the head of a page.

use opline_runtime::{Array, Engine, PhpResult};

use crate::take_while;

fn is_in_name(byte: &u8) -> bool {
    byte.is_ascii_alphanumeric() || b"-_.:".contains(byte)
}

/// Reads attributes up to the end of a tag, and gives the name and the content. An unfinished tag has neither.
fn attributes<'a>(rest: &mut &'a [u8]) -> [Option<&'a [u8]>; 2] {
    let mut found = [None; 2];
    loop {
        take_while(rest, |byte| !byte.is_ascii_alphanumeric() && !b"<>".contains(byte));
        let name = take_while(rest, is_in_name);
        if name.is_empty() {
            return if rest.starts_with(b">") { found } else { [None; 2] };
        }
        let value = match *rest {
            [b'=', quote @ (b'"' | b'\''), after @ ..] => {
                *rest = after;
                take_while(rest, |byte| byte != quote && !b"<>".contains(byte))
            }
            [b'=', after @ ..] => {
                *rest = after;
                take_while(rest, is_in_name)
            }
            _ => continue,
        };
        if let Some(index) = [&b"name"[..], b"content"].iter().position(|wanted| name.eq_ignore_ascii_case(wanted)) {
            found[index] = Some(value);
        }
    }
}

pub(crate) fn get_meta_tags(engine: &mut Engine, path: &[u8], use_include_path: bool) -> PhpResult<Option<Array>> {
    let Some(page) = opline_ext_file::read_file(engine, path, use_include_path)? else { return Ok(None) };
    let (mut rest, mut tags) = (page.as_bytes(), Array::new());
    while let Some(start) = memchr::memchr(b'<', rest) {
        rest = &rest[start + 1..];
        match take_while(&mut rest, |byte| is_in_name(byte) || *byte == b'/').to_ascii_lowercase().as_slice() {
            b"/head" => break,
            b"meta" => {
                if let [Some(name), content] = attributes(&mut rest) {
                    let safe =
                        |byte: &u8| if b".\\+*?[^]$() ".contains(byte) { b'_' } else { byte.to_ascii_lowercase() };
                    tags.set_named(name.iter().map(safe).collect::<Vec<_>>(), content.unwrap_or_default());
                }
            }
            _ => {}
        }
    }
    Ok(Some(tags))
}
