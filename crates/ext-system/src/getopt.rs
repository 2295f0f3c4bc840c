//! A program's own command-line options.

use opline_runtime::{Array, Engine, Key, PhpResult, Reference, Str, Value};

/// An option's name, and how many colons follow it: one if it needs a value, two if it may have one.
type Declared = (Vec<u8>, usize);

fn short_options(mut letters: &[u8]) -> Vec<Declared> {
    let mut declared = Vec::new();
    while let Some(letter) = letters.split_off_first().filter(|letter| letter.is_ascii_alphanumeric()) {
        declared.push((vec![*letter], crate::take_while(&mut letters, |byte| *byte == b':').len()));
    }
    declared
}

fn arguments(engine: &mut Engine) -> PhpResult<Option<Vec<Str>>> {
    engine.superglobal(&"_SERVER".into());
    let in_server =
        engine.globals.get(b"_SERVER").and_then(|server| server.dereferenced().as_array()?.get_named("argv").cloned());
    let list =
        in_server.or_else(|| engine.globals.get(b"argv")).and_then(|list| list.into_dereferenced().into_array().ok());
    list.map(|list| list.values().map(|argument| engine.to_string(&argument.dereferenced())).collect()).transpose()
}

fn note(found: &mut Array, name: &[u8], value: Option<&[u8]>) {
    let (name, value) = (Str::new(name), value.map_or(Value::FALSE, Value::from));
    match found.get_mut(Key::normalized(&name)) {
        Some(earlier) => {
            let mut list = earlier.take().into_array().unwrap_or_else(|only| Array::from_iter([only]));
            list.push(value);
            *earlier = list.into();
        }
        None => found.set(Key::normalized(&name), value),
    }
}

pub(crate) fn getopt(
    engine: &mut Engine,
    letters: &[u8],
    words: &Array,
    rest_index: Option<&Reference>,
) -> PhpResult<Option<Array>> {
    let (short, mut long) = (short_options(letters), Vec::new());
    for word in words.values() {
        let word = engine.to_string(&word.dereferenced())?;
        let colons = word.iter().rev().take(2).take_while(|&&byte| byte == b':').count();
        long.push((word[..word.len() - colons].to_vec(), colons));
    }
    let Some(arguments) = arguments(engine)? else { return Ok(None) };
    let (mut found, mut rest) = (Array::new(), arguments.iter().skip(1).map(Str::as_bytes).peekable());
    while let Some(argument) = rest.next_if(|argument| argument.len() > 1 && argument[0] == b'-') {
        let (is_long, mut text) = argument.strip_prefix(b"--").map_or((false, &argument[1..]), |text| (true, text));
        if text.is_empty() {
            break;
        }
        while !text.is_empty() {
            let (name, after) =
                text.split_at(if is_long { memchr::memchr(b'=', text).unwrap_or(text.len()) } else { 1 });
            let attached = (!after.is_empty()).then(|| after.strip_prefix(b"=").unwrap_or(after));
            let colons =
                if is_long { &long } else { &short }.iter().find(|(known, _)| known == name).map(|(_, colons)| *colons);
            match colons {
                Some(0) => note(&mut found, name, None),
                Some(1) => {
                    attached.or_else(|| rest.next()).into_iter().for_each(|value| note(&mut found, name, Some(value)))
                }
                Some(_) => note(&mut found, name, attached),
                None => {}
            }
            text = if is_long || colons > Some(0) { b"" } else { after };
        }
    }
    rest_index.map(|index| engine.assign_reference(index, (arguments.len() - rest.len()).max(1))).transpose()?;
    Ok(Some(found))
}
