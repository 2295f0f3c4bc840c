//! `strip_tags`: removes HTML tags, PHP blocks, declarations and comments, however malformed.

use opline_runtime::{Engine, PhpResult, Str, Value, text};

use crate::is_space;
use crate::search::find;

#[derive(Clone, Copy, PartialEq)]
enum Place {
    Text,
    Tag,
    /// After `<?`.
    Code,
    /// After `<!`.
    Declaration,
    Comment,
}

struct Stripper<'a> {
    allowed: &'a [u8],
    out: Vec<u8>,
    tag: Vec<u8>,
    place: Place,
    /// How many more `<` have opened inside a tag.
    depth: usize,
    quote: Option<u8>,
    /// In code: the open parentheses, and the last quote that has not been repeated.
    parentheses: i64,
    code_quote: Option<u8>,
    is_xml: bool,
}

pub(crate) fn strip_tags(engine: &mut Engine, string: &Str, allowed_tags: Option<&Value>) -> PhpResult<Str> {
    let mut allowed = allowed_tags.and_then(Value::as_string).map(|tags| tags.to_vec()).unwrap_or_default();
    for name in allowed_tags.and_then(Value::as_array).into_iter().flat_map(|names| names.values()) {
        allowed.extend(text!["<", engine.to_string(name)?, ">"]);
    }
    if memchr::memchr2(b'<', 0, string).is_none() {
        return Ok(string.clone());
    }
    allowed.make_ascii_lowercase();
    let mut stripper = Stripper {
        allowed: &allowed,
        out: Vec::with_capacity(string.len()),
        tag: Vec::new(),
        place: Place::Text,
        depth: 0,
        quote: None,
        parentheses: 0,
        code_quote: None,
        is_xml: false,
    };
    (0..string.len()).for_each(|index| stripper.step(&string[..index], string[index], string.get(index + 1)));
    Ok(stripper.out.into())
}

fn ends_with_word(text: &[u8], word: &[u8]) -> bool {
    text.len() > word.len() && text[text.len() - word.len()..].eq_ignore_ascii_case(word)
}

impl Stripper<'_> {
    #[inline]
    fn step(&mut self, before: &[u8], byte: u8, next: Option<&u8>) {
        let previous = before.last().copied();
        match (self.place, byte) {
            (_, 0) => {}
            (Place::Text, b'<') if !next.is_some_and(is_space) => {
                self.tag.clear();
                self.tag.push(byte);
                (self.place, self.code_quote) = (Place::Tag, None);
            }
            (Place::Text, _) => self.out.push(byte),
            (Place::Comment, b'>') if self.quote.is_none() && before.ends_with(b"--") => self.place = Place::Text,
            (Place::Comment, _) => {}
            (_, b'>') if self.depth > 0 => self.depth -= 1,
            (_, b'<' | b'>') if self.quote.is_some() => {}
            (Place::Tag, b'<') if !next.is_some_and(is_space) => self.depth += 1,
            (Place::Tag, b'>') if self.is_xml && previous == Some(b'-') => {}
            (Place::Tag, b'>') => self.end_tag(),
            (Place::Tag, b'!') if previous == Some(b'<') => self.place = Place::Declaration,
            (Place::Tag, b'?') if previous == Some(b'<') => (self.place, self.parentheses) = (Place::Code, 0),
            (Place::Tag, _) => {
                self.note_quote(byte);
                self.tag.push(byte);
            }
            (_, b'"' | b'\'') if previous != Some(b'\\') => {
                self.code_quote = (self.code_quote != Some(byte)).then_some(byte);
                self.note_quote(byte);
            }
            (Place::Code, b'(' | b')') if self.code_quote.is_none() => {
                self.parentheses += if byte == b'(' { 1 } else { -1 }
            }
            (Place::Code, b'>') if self.parentheses == 0 && self.code_quote != Some(b'"') && previous == Some(b'?') => {
                self.place = Place::Text;
            }
            (Place::Code, b'l' | b'L') if ends_with_word(before, b"<?xm") => {
                (self.place, self.is_xml) = (Place::Tag, true)
            }
            (Place::Declaration, b'>') => self.place = Place::Text,
            (Place::Declaration, b'-') if before.ends_with(b"!-") => self.place = Place::Comment,
            (Place::Declaration, b'e' | b'E') if ends_with_word(before, b"doctyp") => self.place = Place::Tag,
            _ => {}
        }
    }

    fn note_quote(&mut self, byte: u8) {
        match self.quote {
            None if matches!(byte, b'"' | b'\'') => self.quote = Some(byte),
            Some(quote) if quote == byte => self.quote = None,
            _ => {}
        }
    }

    fn end_tag(&mut self) {
        (self.place, self.is_xml) = (Place::Text, false);
        if self.allowed.is_empty() {
            return;
        }
        let inside = &self.tag[1..];
        let inside = inside.strip_suffix(b"/").unwrap_or(inside);
        let name = inside.split(is_space).find(|word| !word.is_empty()).unwrap_or_default();
        if find(self.allowed, &text!["<", name.strip_prefix(b"/").unwrap_or(name), ">"].to_ascii_lowercase()).is_some()
        {
            self.out.extend_from_slice(&self.tag);
            self.out.push(b'>');
        }
    }
}
