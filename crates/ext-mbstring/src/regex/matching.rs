//! Matching, replacing and splitting.

use onig::Regex;
use opline_runtime::{Array, Callee, Engine, PhpResult, Reference, Str, Value, text};

use super::{Flavour, Groups, Subject};

fn find(
    engine: &mut Engine,
    pattern: &[u8],
    text: &[u8],
    matches: Option<&Reference>,
    ignores_case: bool,
) -> PhpResult<bool> {
    if pattern.is_empty() {
        return Err(engine.argument_value_error(1, "must not be empty"));
    }
    matches.map(|matches| engine.assign_reference(matches, Array::new())).transpose()?;
    let Some(subject) = Subject::new(engine, text) else { return Ok(false) };
    let Some(regex) = Flavour::parse(engine, None)?.ignoring_case(ignores_case).compile(engine, pattern)? else {
        return Ok(false);
    };
    let Ok(Some(groups)) = subject.search(engine, &regex, 0, false) else { return Ok(false) };
    matches
        .map(|matches| engine.assign_reference(matches, subject.list(&regex, &groups, false)))
        .transpose()
        .map(|_| true)
}

pub(crate) fn mb_ereg(
    engine: &mut Engine,
    pattern: &[u8],
    text: &[u8],
    matches: Option<&Reference>,
) -> PhpResult<bool> {
    find(engine, pattern, text, matches, false)
}

pub(crate) fn mb_eregi(
    engine: &mut Engine,
    pattern: &[u8],
    text: &[u8],
    matches: Option<&Reference>,
) -> PhpResult<bool> {
    find(engine, pattern, text, matches, true)
}

pub(crate) fn mb_ereg_match(
    engine: &mut Engine,
    pattern: &[u8],
    text: &[u8],
    options: Option<&[u8]>,
) -> PhpResult<bool> {
    let flavour = Flavour::parse(engine, options)?;
    let Some(subject) = Subject::new(engine, text) else { return Ok(false) };
    Ok(flavour
        .compile(engine, pattern)?
        .is_some_and(|regex| matches!(subject.search(engine, &regex, 0, true), Ok(Some(_)))))
}

/// The group that `\1`, `\k<name>` or `\k'name'` at the start of a text stands for, and the length of that.
fn reference(text: &[u8], regex: &Regex, groups: &Groups) -> Option<(std::ops::Range<usize>, usize)> {
    let (name, length) = match text {
        [b'\\', b'0'..=b'9', ..] => (&text[1..2], 2),
        [b'\\', b'k', opening @ (b'<' | b'\''), rest @ ..] => {
            memchr::memchr(if *opening == b'<' { b'>' } else { b'\'' }, rest).map(|end| (&rest[..end], end + 4))?
        }
        _ => return None,
    };
    let number = str::from_utf8(name)
        .ok()
        .filter(|_| name.iter().all(u8::is_ascii_digit))
        .and_then(|digits| digits.parse::<usize>().ok());
    let mut found = number
        .filter(|&number| number == 0 || regex.capture_names_len() == 0)
        .and_then(|number| groups.0.get(number).cloned());
    regex.foreach_name(|known, numbers| {
        found = if known.as_bytes() == name { Some(groups.last_of(numbers)) } else { found.take() };
        true
    });
    found.map(|range| (range.unwrap_or_default(), length))
}

fn expand(mut template: &[u8], subject: &Subject, regex: &Regex, groups: &Groups) -> Str {
    let mut expanded = Str::empty();
    while let Some(&first) = template.first() {
        let found = reference(template, regex, groups);
        let plain = subject.encoding.codec.width_after(first).unwrap_or(1).min(template.len());
        let (piece, length) =
            found.map_or_else(|| (template[..plain].into(), plain), |(range, length)| (subject.part(range), length));
        expanded.append(&piece);
        template = &template[length..];
    }
    expanded
}

type Replacer<'a> = &'a dyn Fn(&mut Engine, &Subject, &Regex, &Groups) -> PhpResult<Str>;

fn replace(
    engine: &mut Engine,
    pattern: &[u8],
    text: &[u8],
    flavour: Flavour,
    replacer: Replacer<'_>,
) -> PhpResult<Value> {
    let Some(subject) = Subject::new(engine, text) else { return Ok(Value::NULL) };
    let Some(regex) = flavour.compile(engine, pattern)? else { return Ok(Value::FALSE) };
    let (mut result, mut copied, mut position) = (Str::empty(), 0, 0);
    loop {
        let groups = match subject.search(engine, &regex, position, false) {
            Ok(Some(groups)) => groups,
            Ok(None) => return Ok(Str::concat(&[&result, &subject.part(copied..subject.text.len())]).into()),
            Err(reason) => {
                return engine
                    .function_warning(text!["mbregex search failure in php_mbereg_replace_exec(): ", reason])
                    .map(|()| Value::FALSE);
            }
        };
        let whole = groups.whole();
        result.append(&subject.part(copied..whole.start.max(copied)));
        result.append(&replacer(engine, &subject, &regex, &groups)?);
        engine.reserve_memory(0)?;
        (copied, position) = (whole.end, if whole.end > position { whole.end } else { subject.after(position) });
    }
}

pub(crate) fn mb_ereg_replace(
    engine: &mut Engine,
    pattern: &[u8],
    template: &[u8],
    text: &[u8],
    options: Option<&[u8]>,
) -> PhpResult<Value> {
    let flavour = Flavour::parse(engine, options)?;
    replace(engine, pattern, text, flavour, &|_, subject, regex, groups| Ok(expand(template, subject, regex, groups)))
}

pub(crate) fn mb_eregi_replace(
    engine: &mut Engine,
    pattern: &[u8],
    template: &[u8],
    text: &[u8],
    options: Option<&[u8]>,
) -> PhpResult<Value> {
    let flavour = Flavour::parse(engine, options)?.ignoring_case(true);
    replace(engine, pattern, text, flavour, &|_, subject, regex, groups| Ok(expand(template, subject, regex, groups)))
}

pub(crate) fn mb_ereg_replace_callback(
    engine: &mut Engine,
    pattern: &[u8],
    callback: &Callee,
    text: &[u8],
    options: Option<&[u8]>,
) -> PhpResult<Value> {
    let flavour = Flavour::parse(engine, options)?;
    replace(engine, pattern, text, flavour, &|engine, subject, regex, groups| {
        let all = Groups(groups.0.iter().map(|range| Some(range.clone().unwrap_or_default())).collect());
        let replacement = engine.call(callback, [subject.list(regex, &all, true).into()])?;
        engine.to_string(&replacement)
    })
}

pub(crate) fn mb_split(engine: &mut Engine, pattern: &[u8], text: &[u8], limit: i64) -> PhpResult<Option<Array>> {
    let Some(subject) = Subject::new(engine, text) else { return Ok(None) };
    let Some(regex) = Flavour::parse(engine, None)?.compile(engine, pattern)? else { return Ok(None) };
    let (mut pieces, mut start, mut position) = (Array::new(), 0, 0);
    while position < subject.text.len() && (limit < 0 || (pieces.len() as i64) < limit - 1) {
        match subject.search(engine, &regex, position, false).map(|found| found.map(|groups| groups.whole())) {
            Ok(Some(found)) if found.end <= position => position = subject.after(position),
            Ok(Some(found)) if found.start < subject.text.len() => {
                pieces.push(subject.part(start..found.start.max(start)));
                (start, position) = (found.end, found.end);
            }
            Ok(_) => break,
            Err(reason) => {
                return engine.function_warning(text!["mbregex search failure in mbsplit(): ", reason]).map(|()| None);
            }
        }
    }
    pieces.push(subject.part(start..subject.text.len()));
    Ok(Some(pieces))
}
