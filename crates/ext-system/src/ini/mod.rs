//! The format of `php.ini`.

mod parser;

use opline_runtime::{Array, Engine, Key, PhpResult, Str, Value, text};
pub use parser::{Entry, Mode, SyntaxError, parse};

/// The files that configured this engine.
#[derive(Default)]
pub struct LoadedFiles {
    pub main: Option<Str>,
    pub scanned: Vec<Str>,
}

pub fn php_ini_loaded_file(engine: &mut Engine) -> Option<Str> {
    engine.state::<LoadedFiles>().main.clone()
}

pub fn php_ini_scanned_files(engine: &mut Engine) -> Option<Vec<u8>> {
    let scanned = &engine.state::<LoadedFiles>().scanned;
    (!scanned.is_empty()).then(|| text![scanned.join(&b",\n"[..]), "\n"])
}

impl SyntaxError {
    pub fn describe(&self, file: &[u8]) -> Vec<u8> {
        text!["syntax error, unexpected ", self.problem, " in ", file, " on line ", self.line, "\n"]
    }
}

fn store(table: &mut Array, entry: Entry) {
    match entry {
        Entry::Section(_) => {}
        Entry::Value(name, value) => table.set(Key::normalized(&name), value),
        Entry::Element(name, key, value) => {
            let cell = table.entry(Key::normalized(&name));
            let mut list = cell.take().into_array().unwrap_or_default();
            match key.is_empty() {
                true => drop(list.push(value)),
                false => list.set(Key::normalized(&key), value),
            }
            *cell = list.into();
        }
    }
}

/// `None` follows a warning.
pub(crate) fn to_array(
    engine: &mut Engine,
    source: &[u8],
    file: &[u8],
    has_sections: bool,
    mode: Mode,
) -> PhpResult<Option<Array>> {
    let (entries, error) = parse(engine, source, mode);
    if let Some(error) = error {
        return engine.warn(error.describe(file)).map(|()| None);
    }
    let (mut all, mut section) = (Array::new(), None);
    for entry in entries {
        if let (Entry::Section(name), true) = (&entry, has_sections) {
            all.set(Key::normalized(name), Array::new());
            section = Some(name.clone());
        }
        match section.as_ref().and_then(|name| all.get_mut(Key::normalized(name))).and_then(Value::as_array_mut) {
            Some(table) => store(table, entry),
            None => store(&mut all, entry),
        }
    }
    Ok(Some(all))
}

fn mode_of(engine: &mut Engine, number: i64) -> PhpResult<Mode> {
    let complaint = "must be one of INI_SCANNER_NORMAL, INI_SCANNER_RAW, or INI_SCANNER_TYPED";
    [Mode::Normal, Mode::Raw, Mode::Typed]
        .get(number as usize)
        .copied()
        .ok_or_else(|| engine.argument_value_error(3, complaint))
}

pub(crate) fn parse_ini_string(
    engine: &mut Engine,
    source: &[u8],
    has_sections: bool,
    mode: i64,
) -> PhpResult<Option<Array>> {
    let mode = mode_of(engine, mode)?;
    to_array(engine, source, b"Unknown", has_sections, mode)
}

pub(crate) fn parse_ini_file(
    engine: &mut Engine,
    path: &[u8],
    has_sections: bool,
    mode: i64,
) -> PhpResult<Option<Array>> {
    if path.is_empty() {
        return Err(engine.argument_value_error(1, "must not be empty"));
    }
    let Some(source) = opline_ext_file::read_file(engine, path, true)? else { return Ok(None) };
    let mode = mode_of(engine, mode)?;
    to_array(engine, &source, path, has_sections, mode)
}
