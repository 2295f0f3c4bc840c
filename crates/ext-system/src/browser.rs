//! Looking a user agent up in a browscap file.

use opline_runtime::{Array, Engine, Key, PhpResult, Value, text};

use crate::ini::{self, Mode};

const DEFAULT_SECTION: &str = "Default Browser Capability Settings";

#[derive(Default)]
struct Sections(Option<Array>);

/// `*` and `?` are wildcards, and case does not matter.
fn matches(pattern: &[u8], text: &[u8]) -> bool {
    let (mut next, mut position, mut last_star) = (0, 0, None);
    while position < text.len() {
        match (pattern.get(next), last_star) {
            (Some(b'*'), _) => (next, last_star) = (next + 1, Some((next + 1, position))),
            (Some(byte), _) if *byte == b'?' || byte.eq_ignore_ascii_case(&text[position]) => {
                (next, position) = (next + 1, position + 1)
            }
            (_, Some((after, from))) => (next, position, last_star) = (after, from + 1, Some((after, from + 1))),
            _ => return false,
        }
    }
    pattern[next..].iter().all(|&byte| byte == b'*')
}

fn as_regex(pattern: &[u8]) -> Vec<u8> {
    let pieces = pattern.iter().flat_map(|&byte| match byte {
        b'?' => vec![b'.'],
        b'*' => b".*".to_vec(),
        b'.' | b'\\' | b'(' | b')' | b'~' | b'+' => vec![b'\\', byte],
        _ => vec![byte.to_ascii_lowercase()],
    });
    text!["~^", pieces.collect::<Vec<_>>(), "$~"]
}

fn sections(engine: &mut Engine) -> PhpResult<Option<Array>> {
    let Some(path) = engine.changed_setting("browscap") else {
        return engine.function_warning("browscap ini directive not set").map(|()| None);
    };
    if engine.state::<Sections>().0.is_none()
        && let Some(source) = opline_ext_file::read_file(engine, &path, false)?
    {
        engine.state::<Sections>().0 = ini::to_array(engine, &source, &path, true, Mode::Raw)?;
    }
    Ok(engine.state::<Sections>().0.clone())
}

pub(crate) fn get_browser(engine: &mut Engine, agent: Option<&[u8]>, as_array: bool) -> PhpResult<Value> {
    let Some(sections) = sections(engine)? else { return Ok(Value::FALSE) };
    let inherited = opline_ext_file::variable(engine, b"HTTP_USER_AGENT");
    let Some(agent) = agent.or(inherited.as_deref()) else {
        return engine
            .function_warning("HTTP_USER_AGENT variable is not set, cannot determine user agent name")
            .map(|()| Value::FALSE);
    };
    let candidates = sections.iter().rev().map(|(name, _)| name.to_str()).filter(|pattern| matches(pattern, agent));
    let best = candidates.max_by_key(|pattern| {
        (pattern.eq_ignore_ascii_case(agent), pattern.iter().filter(|byte| !b"*?".contains(byte)).count())
    });
    let Some(pattern) = best.or_else(|| sections.get_named(DEFAULT_SECTION).map(|_| DEFAULT_SECTION.into())) else {
        return Ok(Value::FALSE);
    };
    let mut facts =
        crate::record([("browser_name_regex", as_regex(&pattern).into()), ("browser_name_pattern", (&pattern).into())]);
    let section = |name: &opline_runtime::Str| sections.get(Key::normalized(name))?.as_array();
    let lineage = std::iter::successors(section(&pattern), |child| section(child.get_named("Parent")?.as_string()?));
    for section in lineage.take(sections.len()) {
        let parent = section.iter().filter(|(name, _)| name.to_str().eq_ignore_ascii_case(b"parent"));
        for (name, value) in parent.chain(section).map(|(name, value)| (name.to_str().to_lowercase(), value)) {
            let value = match value.as_string().map(|value| value.to_ascii_lowercase()).as_deref() {
                Some(b"on" | b"yes" | b"true") => "1".into(),
                Some(b"off" | b"no" | b"false" | b"none") => "".into(),
                _ => value.clone(),
            };
            if facts.get(&name).is_none() {
                facts.set(&name, value);
            }
        }
    }
    if as_array { Ok(facts.into()) } else { Ok(engine.to_object(&facts.into())?.into()) }
}
