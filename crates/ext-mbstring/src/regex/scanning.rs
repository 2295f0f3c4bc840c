//! The `mb_ereg_search` functions, which step through one subject.

use std::rc::Rc;

use onig::Regex;
use opline_runtime::{Array, Engine, PhpResult, text};

use super::{Flavour, Subject};

/// Positions are in the program's own bytes.
#[derive(Default)]
struct Scan {
    subject: Option<Rc<Subject>>,
    length: usize,
    regex: Option<Rc<Regex>>,
    position: usize,
    groups: Option<Array>,
}

impl Subject {
    fn to_own(&self, position: usize) -> usize {
        if self.encoding.is_utf8() { position } else { self.part(0..position).len() }
    }

    /// The first character at or after a position in the program's bytes.
    fn locate(&self, own: usize) -> usize {
        if self.encoding.is_utf8() {
            return if own > self.text.len() { own } else { self.text.ceil_char_boundary(own) };
        }
        let starts: Vec<_> = self.text.char_indices().map(|(start, _)| start).chain([self.text.len()]).collect();
        starts.get(starts.partition_point(|&start| self.to_own(start) < own)).copied().unwrap_or(usize::MAX)
    }
}

/// Tells whether a pattern that was given compiles.
fn choose_pattern(engine: &mut Engine, pattern: Option<&[u8]>, options: Option<&[u8]>) -> PhpResult<bool> {
    let flavour = Flavour::parse(engine, options)?;
    engine.state::<Scan>().groups = None;
    let Some(pattern) = pattern else { return Ok(true) };
    engine.state::<Scan>().regex = flavour.compile(engine, pattern)?;
    Ok(engine.state::<Scan>().regex.is_some())
}

pub(crate) fn mb_ereg_search_init(
    engine: &mut Engine,
    text: &[u8],
    pattern: Option<&[u8]>,
    options: Option<&[u8]>,
) -> PhpResult<bool> {
    if pattern.is_some_and(<[u8]>::is_empty) {
        return Err(engine.argument_value_error(2, "must not be empty"));
    } else if !choose_pattern(engine, pattern, options)? {
        return Ok(false);
    }
    let (subject, scan) = (Subject::new(engine, text), engine.state::<Scan>());
    let is_valid = subject.is_some();
    (scan.length, scan.position) = (text.len(), if is_valid { 0 } else { text.len() });
    scan.subject = Some(Rc::new(subject.unwrap_or(Subject { text: String::new(), encoding: crate::encoding::UTF8 })));
    Ok(is_valid)
}

pub(crate) fn mb_ereg_search_pos(
    engine: &mut Engine,
    pattern: Option<&[u8]>,
    options: Option<&[u8]>,
) -> PhpResult<Option<Array>> {
    // Without letters these functions have no options, not the default ones.
    if !choose_pattern(engine, pattern, options.or(Some(b"")))? {
        return Ok(None);
    }
    let Scan { subject, regex, position, .. } = engine.state::<Scan>();
    let (subject, regex, position) = (subject.clone(), regex.clone(), *position);
    let regex = regex.ok_or_else(|| engine.error("No pattern was provided"))?;
    let subject = subject.ok_or_else(|| engine.error("No string was provided"))?;
    let found = match subject.search(engine, &regex, subject.locate(position), false) {
        Ok(found) => found,
        Err(reason) => {
            return engine
                .function_warning(text!["mbregex search failure in mbregex_search(): ", reason])
                .map(|()| None);
        }
    };
    let scan = engine.state::<Scan>();
    scan.groups = found.as_ref().map(|groups| subject.list(&regex, groups, true));
    let place = found.map(|groups| [groups.whole().start, groups.whole().end].map(|position| subject.to_own(position)));
    scan.position = place.map_or(scan.length, |[_, end]| end);
    Ok(place.map(|[start, end]| Array::from_iter([start, end - start])))
}

pub(crate) fn mb_ereg_search(engine: &mut Engine, pattern: Option<&[u8]>, options: Option<&[u8]>) -> PhpResult<bool> {
    Ok(mb_ereg_search_pos(engine, pattern, options)?.is_some())
}

pub(crate) fn mb_ereg_search_regs(
    engine: &mut Engine,
    pattern: Option<&[u8]>,
    options: Option<&[u8]>,
) -> PhpResult<Option<Array>> {
    mb_ereg_search_pos(engine, pattern, options).map(|_| mb_ereg_search_getregs(engine))
}

pub(crate) fn mb_ereg_search_getregs(engine: &mut Engine) -> Option<Array> {
    engine.state::<Scan>().groups.clone()
}

pub(crate) fn mb_ereg_search_getpos(engine: &mut Engine) -> usize {
    engine.state::<Scan>().position
}

pub(crate) fn mb_ereg_search_setpos(engine: &mut Engine, offset: i64) -> PhpResult<bool> {
    let scan = engine.state::<Scan>();
    let position = usize::try_from(if offset < 0 { offset + scan.length as i64 } else { offset }).ok();
    let position = position
        .filter(|&position| scan.subject.is_none() || position <= scan.length)
        .map(|position| scan.position = position);
    position.map(|()| true).ok_or_else(|| engine.argument_value_error(1, "is out of range"))
}
