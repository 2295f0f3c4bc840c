//! Replacing matches by a template or a callback.

use opline_runtime::{Array, Callee, Engine, Key, PhpResult, Reference, Str, Value};

use crate::pattern::Pattern;
use crate::search::Search;
use crate::state;

enum Replacement<'a> {
    /// One template, or an array with one for each pattern.
    Templates(&'a Value),
    Callback(&'a Callee, i64),
}

struct Replacer<'a> {
    patterns: &'a Value,
    replacement: Replacement<'a>,
    limit: i64,
    count: i64,
    /// Subjects that no pattern matches are dropped.
    filters: bool,
}

impl<'a> Replacer<'a> {
    fn new(patterns: &'a Value, replacement: Replacement<'a>, limit: i64) -> Self {
        Self { patterns, replacement, limit, count: 0, filters: false }
    }

    fn run(mut self, engine: &mut Engine, subject: &Value, count: Option<&Reference>) -> PhpResult<Value> {
        let result = self.replace_in_each(engine, subject)?;
        if let Some(count) = count {
            engine.assign_reference(count, self.count)?;
        }
        Ok(result)
    }

    fn replace_in_each(&mut self, engine: &mut Engine, subjects: &Value) -> PhpResult<Value> {
        let Some(subjects) = subjects.as_array() else { return Ok(self.apply_patterns(engine, subjects)?.into()) };
        let mut results = Array::new();
        for (key, subject) in subjects {
            if let Some(result) = self.apply_patterns(engine, &subject.dereferenced())? {
                results.set(key, result);
            }
        }
        Ok(results.into())
    }

    fn apply_patterns(&mut self, engine: &mut Engine, subject: &Value) -> PhpResult<Option<Str>> {
        let (mut subject, earlier_count) = (engine.to_string(subject)?, self.count);
        let (mut templates, common_template) = match self.replacement {
            Replacement::Templates(templates) => (templates.as_array().map(Array::values), templates.as_string()),
            Replacement::Callback(..) => (None, None),
        };
        let patterns = self.patterns.as_array().map_or(std::slice::from_ref(self.patterns), Array::cells);
        for pattern in patterns.iter().filter(|pattern| !pattern.is_undefined()) {
            let source = engine.to_string(&pattern.plain())?;
            let template = match templates.as_mut().and_then(Iterator::next) {
                Some(template) => engine.to_string(&template.dereferenced())?,
                None => common_template.cloned().unwrap_or_default(),
            };
            let Some(pattern) = state::pattern(engine, &source)? else { return Ok(None) };
            let Some(result) = self.apply(engine, &pattern, &template, &subject)? else { return Ok(None) };
            subject = result;
        }
        Ok((!self.filters || self.count > earlier_count).then_some(subject))
    }

    fn apply(
        &mut self,
        engine: &mut Engine,
        pattern: &Pattern,
        template: &[u8],
        subject: &Str,
    ) -> PhpResult<Option<Str>> {
        let (mut search, mut out, mut copied, earlier_count) =
            (Search::new(pattern, subject, 0), Vec::new(), 0, self.count);
        for found in search.by_ref().take(self.limit as usize) {
            if self.count == earlier_count {
                out.reserve(subject.len() + template.len());
            }
            self.count += 1;
            out.extend_from_slice(&subject[copied..found.start]);
            copied = found.end;
            match self.replacement {
                Replacement::Templates(_) => expand(engine, &mut out, template, pattern, subject)?,
                Replacement::Callback(callback, flags) => {
                    let result = engine.call(callback, [pattern.groups(subject, flags).into()])?;
                    out.extend_from_slice(&engine.to_string(&result)?);
                }
            }
            engine.reserve_memory(out.len())?;
        }
        Ok(match search.has_failed {
            true => None,
            false if self.count == earlier_count => Some(subject.clone()),
            false => Some(Str::concat(&[&out, &subject[copied..]])),
        })
    }
}

fn expand(
    engine: &mut Engine,
    out: &mut Vec<u8>,
    mut template: &[u8],
    pattern: &Pattern,
    subject: &[u8],
) -> PhpResult<()> {
    while let Some(special) = template.iter().position(|byte| matches!(byte, b'\\' | b'$')) {
        out.extend_from_slice(&template[..special]);
        template = &template[special..];
        if let [b'\\', escaped @ (b'\\' | b'$'), rest @ ..] = template {
            out.push(*escaped);
            template = rest;
        } else if let Some((group, rest)) = back_reference(template) {
            out.extend_from_slice(&subject[pattern.code.group(group).unwrap_or_default()]);
            engine.reserve_memory(out.len())?;
            template = rest;
        } else {
            out.push(template[0]);
            template = &template[1..];
        }
    }
    out.extend_from_slice(template);
    Ok(())
}

/// Reads `\1`, `$1` or `${1}`, with one or two digits.
fn back_reference(template: &[u8]) -> Option<(usize, &[u8])> {
    let braced = template.strip_prefix(b"${");
    let (group, rest) = match braced.unwrap_or(&template[1..]) {
        [tens @ b'0'..=b'9', units @ b'0'..=b'9', rest @ ..] => ((tens - b'0') * 10 + (units - b'0'), rest),
        [units @ b'0'..=b'9', rest @ ..] => (units - b'0', rest),
        _ => return None,
    };
    Some((group.into(), if braced.is_some() { rest.strip_prefix(b"}")? } else { rest }))
}

fn with_templates<'a>(
    engine: &mut Engine,
    patterns: &'a Value,
    templates: &'a Value,
    limit: i64,
) -> PhpResult<Replacer<'a>> {
    if templates.as_array().is_some() && patterns.as_array().is_none() {
        let complaint = "must be of type array when argument #2 ($replacement) is an array, string given";
        return Err(engine.argument_type_error(1, complaint));
    }
    Ok(Replacer::new(patterns, Replacement::Templates(templates), limit))
}

pub(crate) fn preg_replace(
    engine: &mut Engine,
    pattern: &Value,
    replacement: &Value,
    subject: &Value,
    limit: i64,
    count: Option<&Reference>,
) -> PhpResult<Value> {
    with_templates(engine, pattern, replacement, limit)?.run(engine, subject, count)
}

pub(crate) fn preg_filter(
    engine: &mut Engine,
    pattern: &Value,
    replacement: &Value,
    subject: &Value,
    limit: i64,
    count: Option<&Reference>,
) -> PhpResult<Value> {
    Replacer { filters: true, ..with_templates(engine, pattern, replacement, limit)? }.run(engine, subject, count)
}

pub(crate) fn preg_replace_callback(
    engine: &mut Engine,
    pattern: &Value,
    callback: &Callee,
    subject: &Value,
    limit: i64,
    count: Option<&Reference>,
    flags: i64,
) -> PhpResult<Value> {
    Replacer::new(pattern, Replacement::Callback(callback, flags), limit).run(engine, subject, count)
}

pub(crate) fn preg_replace_callback_array(
    engine: &mut Engine,
    callbacks: &Array,
    subject: &Value,
    limit: i64,
    count: Option<&Reference>,
    flags: i64,
) -> PhpResult<Value> {
    let (mut subject, mut total) = (subject.clone(), 0);
    for (pattern, callback) in callbacks {
        if let Key::Int(_) = pattern {
            return Err(engine.argument_value_error(1, "must contain only string patterns as keys"));
        }
        let Ok(callback) = engine.resolve_callable(&callback.dereferenced())? else {
            return Err(engine.argument_type_error(1, "must contain only valid callbacks"));
        };
        let pattern = pattern.to_value();
        let mut replacer = Replacer::new(&pattern, Replacement::Callback(&callback, flags), limit);
        subject = replacer.replace_in_each(engine, &subject)?;
        if subject.is_null() {
            return Ok(subject);
        }
        total += replacer.count;
    }
    if let Some(count) = count {
        engine.assign_reference(count, total)?;
    }
    Ok(subject)
}
