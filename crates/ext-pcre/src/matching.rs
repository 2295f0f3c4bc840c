//! Matching, filtering and splitting.

use opline_runtime::{Array, Engine, PhpResult, Reference, Str};

use crate::groups::{OFFSET_CAPTURE, piece};
use crate::search::Search;
use crate::state;

const SET_ORDER: i64 = 2;
const GREP_INVERT: i64 = 1;
const SPLIT_NO_EMPTY: i64 = 1;
const SPLIT_DELIM_CAPTURE: i64 = 2;
const SPLIT_OFFSET_CAPTURE: i64 = 4;

#[inline]
fn starting_point(engine: &mut Engine, subject: &Str, flags: i64, last_order: i64, offset: i64) -> PhpResult<usize> {
    if flags & 0xFF > last_order {
        return Err(engine.argument_value_error(4, "must be a PREG_* constant"));
    }
    match offset {
        i64::MIN => Err(engine.argument_value_error(5, "must be greater than -9223372036854775808")),
        _ if offset < 0 => Ok(subject.len().saturating_sub(-offset as usize)),
        _ => Ok(offset as usize),
    }
}

pub(crate) fn preg_match(
    engine: &mut Engine,
    pattern: &Str,
    subject: &Str,
    matches: Option<&Reference>,
    flags: i64,
    offset: i64,
) -> PhpResult<Option<i64>> {
    let Some(pattern) = state::pattern(engine, pattern)? else { return Ok(None) };
    let mut search = Search::new(&pattern, subject, starting_point(engine, subject, flags, 0, offset)?);
    let is_found = search.next().is_some();
    if let Some(matches) = matches {
        let mut groups = Array::new();
        if is_found {
            groups = pattern.groups(subject, flags);
        }
        engine.assign_reference(matches, groups)?;
    }
    Ok((!search.has_failed).then_some(is_found.into()))
}

pub(crate) fn preg_match_all(
    engine: &mut Engine,
    pattern: &Str,
    subject: &Str,
    matches: Option<&Reference>,
    flags: i64,
    offset: i64,
) -> PhpResult<Option<usize>> {
    let Some(pattern) = state::pattern(engine, pattern)? else { return Ok(None) };
    let start = starting_point(engine, subject, flags, SET_ORDER, offset)?;
    let mut search = Search::new(&pattern, subject, start);
    let (mut count, mut result) = (0, Array::new());
    match matches {
        None => count = search.by_ref().count(),
        Some(_) if flags & SET_ORDER != 0 || start > subject.len() => {
            for _ in &mut search {
                engine.reserve_memory(0)?;
                result.push(pattern.groups(subject, flags));
            }
            count = result.len();
        }
        Some(_) => {
            let (mut columns, mut marks) = (vec![Array::new(); pattern.code.group_count], Array::new());
            for _ in &mut search {
                engine.reserve_memory(0)?;
                for (group, column) in columns.iter_mut().enumerate() {
                    column.push(piece(subject, pattern.code.group(group), flags));
                }
                if let Some(mark) = pattern.mark() {
                    marks.set(count as i64, mark);
                }
                count += 1;
            }
            result = pattern.by_group(columns.len(), |group| columns[group].clone().into());
            if !marks.is_empty() {
                result.set_named("MARK", marks);
            }
        }
    }
    if let Some(matches) = matches {
        engine.assign_reference(matches, result)?;
    }
    Ok((!search.has_failed).then_some(count))
}

pub(crate) fn preg_grep(engine: &mut Engine, pattern: &Str, array: &Array, flags: i64) -> PhpResult<Option<Array>> {
    let Some(pattern) = state::pattern(engine, pattern)? else { return Ok(None) };
    let mut kept = Array::new();
    for (key, value) in array {
        let subject = engine.to_string(&value.dereferenced())?;
        let mut search = Search::new(&pattern, &subject, 0);
        let is_found = search.next().is_some();
        if search.has_failed {
            break;
        }
        if is_found != (flags & GREP_INVERT != 0) {
            kept.set(key, value.clone());
        }
    }
    Ok(Some(kept))
}

pub(crate) fn preg_split(
    engine: &mut Engine,
    pattern: &Str,
    subject: &Str,
    limit: i64,
    flags: i64,
) -> PhpResult<Option<Array>> {
    let Some(pattern) = state::pattern(engine, pattern)? else { return Ok(None) };
    let piece_flags = if flags & SPLIT_OFFSET_CAPTURE != 0 { OFFSET_CAPTURE } else { 0 };
    let mut pieces = Array::new();
    let mut add = |range: Option<std::ops::Range<usize>>| {
        let is_wanted = flags & SPLIT_NO_EMPTY == 0 || range.as_ref().is_some_and(|range| !range.is_empty());
        is_wanted && pieces.push(piece(subject, range, piece_flags))
    };
    let mut remaining = if matches!(limit, -1 | 0) { i64::MAX } else { limit };
    let (mut search, mut start) = (Search::new(&pattern, subject, 0), 0);
    while remaining > 1
        && let Some(found) = search.next()
    {
        engine.reserve_memory(0)?;
        remaining -= i64::from(add(Some(start..found.start)));
        if flags & SPLIT_DELIM_CAPTURE != 0 {
            for group in 1..pattern.code.matched_groups() {
                add(pattern.code.group(group));
            }
        }
        start = found.end;
    }
    add(Some(start..subject.len()));
    Ok((!search.has_failed).then_some(pieces))
}
