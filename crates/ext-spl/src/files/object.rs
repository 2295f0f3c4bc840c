//! `SplFileObject` and `SplTempFileObject`.

use opline_runtime::builtin::Arguments;
use opline_runtime::{
    Array, Engine, Handlers, Level, Object, ObjectExt, PhpResult, Reference, Str, Thrown, Value, is_true, text,
};

use super::info::{SPL_FILE_INFO_HANDLERS, bad_state_ex, folder_of};
use super::{call_or_throw, entry, path_name, refuse_null_bytes};
use crate::support::overrides;

const DROP_NEW_LINE: i64 = 1;
const READ_AHEAD: i64 = 2;
const SKIP_EMPTY: i64 = 4;
const READ_CSV: i64 = 8;

pub(crate) const SPL_FILE_OBJECT_HANDLERS: Handlers = Handlers { is_cloneable: false, ..SPL_FILE_INFO_HANDLERS };

#[derive(Clone, Default)]
pub(super) struct OpenFile {
    stream: Value,
    mode: Str,
    line: Option<Str>,
    /// The line's fields.
    parsed: Option<Value>,
    line_number: i64,
    max_line_length: i64,
    /// The separator, the enclosure and the escape.
    dialect: [Str; 3],
    has_chosen_escape: bool,
}

impl OpenFile {
    pub(super) fn describe(&self, info: &mut Array) {
        for (name, value) in
            [("openMode", &self.mode), ("delimiter", &self.dialect[0]), ("enclosure", &self.dialect[1])]
        {
            info.set_named(text!["\0SplFileObject\0", name], value);
        }
    }

    fn has_line(&self) -> bool {
        self.line.is_some() || self.parsed.is_some()
    }

    fn forget_line(&mut self) {
        (self.line, self.parsed) = (None, None);
    }
}

fn file<'a>(engine: &'a mut Engine, this: &'a Object) -> PhpResult<&'a mut OpenFile> {
    if entry(engine, this).file.is_none() {
        return Err(bad_state_ex(engine));
    }
    entry(engine, this).file.as_mut().ok_or(Thrown)
}

fn has_flag(engine: &mut Engine, this: &Object, flag: i64) -> bool {
    entry(engine, this).flags & flag != 0
}

fn on_stream(engine: &mut Engine, this: &Object, function: &str, arguments: &[Value]) -> PhpResult<Value> {
    let mut all: Vec<Value> =
        [file(engine, this)?.stream.clone()].into_iter().chain(arguments.iter().cloned()).collect();
    engine.call_builtin_named(function, &mut all)
}

/// Calls the function that has the method's name.
pub(crate) fn call_on_stream(engine: &mut Engine, this: &Object, arguments: Arguments) -> PhpResult<Value> {
    on_stream(engine, this, &String::from_utf8_lossy(&arguments.frame().function().name), &[])
}

pub(crate) fn spl_file_object_construct(
    engine: &mut Engine,
    this: &Object,
    filename: &Str,
    mode: &Str,
    use_include_path: bool,
    context: &Value,
) -> PhpResult<()> {
    refuse_null_bytes(engine, filename)?;
    if entry(engine, this).file.is_some() {
        return Err(engine.error("Cannot call constructor twice"));
    }
    if engine.capture_warning(|engine| engine.call_builtin_named("is_dir", &mut [filename.into()]))?.0.as_bool()
        == Some(true)
    {
        return Err(engine.throw("LogicException", "Cannot use SplFileObject with directories"));
    }
    let mut arguments = [filename.into(), mode.into(), use_include_path.into(), context.clone()];
    let stream = call_or_throw(engine, "fopen", &mut arguments, "RuntimeException")?;
    if stream.as_resource().is_none() {
        return Err(engine.throw("RuntimeException", text!["Cannot open file '", filename, "'"]));
    }
    let found = use_include_path.then(|| engine.resolve_include_path(filename)).flatten();
    let filename = found.as_ref().unwrap_or(filename);
    let (entry, dialect) = (entry(engine, this), [",", "\"", "\\"].map(Str::from));
    entry.file = Some(OpenFile { stream, mode: mode.clone(), dialect, ..OpenFile::default() });
    (entry.name, entry.folder) = (Some(filename.clone()), folder_of(filename));
    Ok(())
}

pub(crate) fn spl_temp_file_object_construct(
    engine: &mut Engine,
    this: &Object,
    arguments: Arguments,
    max_memory: i64,
) -> PhpResult<()> {
    let name = match max_memory {
        ..0 => text!["php://memory"],
        _ if arguments.count() > 0 => text!["php://temp/maxmemory:", max_memory],
        _ => text!["php://temp"],
    };
    spl_file_object_construct(engine, this, &name.into(), &"wb".into(), false, &Value::NULL)?;
    entry(engine, this).folder = Str::empty();
    Ok(())
}

pub(crate) fn eof(engine: &mut Engine, this: &Object) -> PhpResult<bool> {
    on_stream(engine, this, "feof", &[]).map(|answer| is_true(&answer))
}

fn cannot_read(engine: &mut Engine, this: &Object) -> Thrown {
    path_name(engine, this)
        .map_or(Thrown, |name| engine.throw("RuntimeException", text!["Cannot read from file ", name]))
}

fn without_line_break(line: &[u8]) -> &[u8] {
    line.strip_suffix(b"\n").map_or(line, |line| line.strip_suffix(b"\r").unwrap_or(line))
}

/// Reads a line as it is, or `None` at the end. The line number moves on if another was current.
fn read_raw(engine: &mut Engine, this: &Object, keeps_break: bool) -> PhpResult<Option<Str>> {
    let open = file(engine, this)?;
    let (step, limit) = (i64::from(open.line.is_some()), open.max_line_length);
    open.forget_line();
    if eof(engine, this)? {
        return Ok(None);
    }
    let limit = (limit > 0).then(|| limit.saturating_add(1));
    let mut line = on_stream(engine, this, "fgets", &[limit.into()])?.into_string().unwrap_or_default();
    if !keeps_break && has_flag(engine, this, DROP_NEW_LINE) {
        line = line.slice(0..without_line_break(&line).len());
    }
    let open = file(engine, this)?;
    (open.line, open.line_number) = (Some(line.clone()), open.line_number + step);
    Ok(Some(line))
}

/// Whether a record stops inside an enclosed field, given whether it began inside one.
fn ends_enclosed(line: &[u8], [separator, enclosure, escape]: &[Str; 3], mut is_enclosed: bool) -> bool {
    let (mut bytes, mut at_field_start) = (line.iter().peekable(), !is_enclosed);
    while let Some(byte) = bytes.next() {
        if !is_enclosed {
            is_enclosed = at_field_start && *byte == enclosure[0];
            at_field_start = *byte == separator[0] || at_field_start && !is_enclosed && matches!(byte, b' ' | b'\t');
        } else if *byte == enclosure[0] {
            is_enclosed = bytes.next_if_eq(&byte).is_some();
        } else if escape.first() == Some(byte) {
            bytes.next();
        }
    }
    is_enclosed
}

fn read_record(engine: &mut Engine, this: &Object, dialect: &[Str; 3]) -> PhpResult<bool> {
    let flags = entry(engine, this).flags;
    let trims = flags & READ_CSV != 0 && flags & DROP_NEW_LINE != 0;
    let mut record = loop {
        let Some(line) = read_raw(engine, this, true)? else { return Ok(false) };
        if flags & SKIP_EMPTY == 0 || !(if trims { without_line_break(&line) } else { &line }).is_empty() {
            break line;
        }
    };
    let mut is_enclosed = ends_enclosed(&record, dialect, false);
    while is_enclosed && let Ok(more) = on_stream(engine, this, "fgets", &[])?.into_string() {
        is_enclosed = ends_enclosed(&more, dialect, true);
        record.append(&more);
    }
    let [separator, enclosure, escape] = dialect.each_ref().map(Value::from);
    file(engine, this)?.parsed =
        Some(engine.call_builtin_named("str_getcsv", &mut [record.into(), separator, enclosure, escape])?);
    Ok(true)
}

fn read_any_line(engine: &mut Engine, this: &Object) -> PhpResult<bool> {
    if has_flag(engine, this, READ_CSV) {
        let dialect = file(engine, this)?.dialect.clone();
        return read_record(engine, this, &dialect);
    }
    if !overrides(this, "getcurrentline") {
        return Ok(read_raw(engine, this, false)?.is_some());
    }
    file(engine, this)?.forget_line();
    if eof(engine, this)? {
        return Ok(false);
    }
    let line = engine.call_method_named(this, "getCurrentLine", [])?.into_string().map_err(|other| {
        let complaint = "::getCurrentLine(): Return value must be of type string, ";
        engine.type_error(text![this.class(), complaint, opline_runtime::value_name(&other), " returned"])
    })?;
    let open = file(engine, this)?;
    open.line_number += i64::from(open.has_line());
    (open.line, open.parsed) = (Some(line), None);
    Ok(true)
}

/// Reads the next line or record that the flags do not skip.
fn read_line(engine: &mut Engine, this: &Object) -> PhpResult<bool> {
    while read_any_line(engine, this)? {
        if !has_flag(engine, this, SKIP_EMPTY) || file(engine, this)?.line.as_ref().is_none_or(|line| !line.is_empty())
        {
            return Ok(true);
        }
        file(engine, this)?.forget_line();
    }
    Ok(false)
}

fn read_ahead(engine: &mut Engine, this: &Object) -> PhpResult<()> {
    file(engine, this)?.forget_line();
    if has_flag(engine, this, READ_AHEAD) { read_line(engine, this).map(drop) } else { Ok(()) }
}

pub(crate) fn rewind(engine: &mut Engine, this: &Object) -> PhpResult<()> {
    file(engine, this)?;
    if !is_true(&engine.capture_warning(|engine| on_stream(engine, this, "rewind", &[]))?.0) {
        let name = path_name(engine, this)?;
        return Err(engine.throw("RuntimeException", text!["Cannot rewind file ", name]));
    }
    file(engine, this)?.line_number = 0;
    read_ahead(engine, this)
}

pub(crate) fn valid(engine: &mut Engine, this: &Object) -> PhpResult<bool> {
    if has_flag(engine, this, READ_AHEAD) { Ok(file(engine, this)?.has_line()) } else { Ok(!eof(engine, this)?) }
}

pub(crate) fn fgets(engine: &mut Engine, this: &Object) -> PhpResult<Str> {
    let line_number = file(engine, this)?.line_number;
    let line = read_raw(engine, this, false)?.ok_or_else(|| cannot_read(engine, this))?;
    file(engine, this)?.line_number = line_number + 1;
    Ok(line)
}

pub(crate) fn fread(engine: &mut Engine, this: &Object, length: i64) -> PhpResult<Value> {
    if length <= 0 {
        return Err(engine.argument_value_error(1, "must be greater than 0"));
    }
    on_stream(engine, this, "fread", &[length.into()])
}

/// The dialect from the arguments at `first` and after. Those that were left out come from the file.
fn dialect_argument(engine: &mut Engine, this: &Object, arguments: Arguments, first: usize) -> PhpResult<[Str; 3]> {
    let mut dialect = file(engine, this)?.dialect.clone();
    let given = &arguments.parameters()[..arguments.count() as usize];
    for (index, part) in given.iter().skip(first).take(3).filter_map(Value::as_string).enumerate() {
        if part.len() > 1 || part.is_empty() && index < 2 {
            let complaint =
                if index < 2 { "must be a single character" } else { "must be empty or a single character" };
            return Err(engine.argument_value_error((first + index + 1) as u32, complaint));
        }
        dialect[index] = part.clone();
    }
    if given.len() < first + 3 && !file(engine, this)?.has_chosen_escape {
        let advice = if *arguments.frame().function().name == *b"setCsvControl" {
            "the $escape parameter must be provided as its default value will change"
        } else {
            "the $escape parameter must be provided, as its default value will change, either explicitly or via \
             SplFileObject::setCsvControl()"
        };
        engine.raise_in_function(Level::DEPRECATED, b"", advice.as_bytes())?;
    }
    Ok(dialect)
}

pub(crate) fn fgetcsv(engine: &mut Engine, this: &Object, arguments: Arguments) -> PhpResult<Option<Value>> {
    let dialect = dialect_argument(engine, this, arguments, 0)?;
    read_record(engine, this, &dialect)?;
    Ok(file(engine, this)?.parsed.clone())
}

pub(crate) fn fputcsv(engine: &mut Engine, this: &Object, arguments: Arguments, fields: &Array) -> PhpResult<Value> {
    let [separator, enclosure, escape] = dialect_argument(engine, this, arguments, 1)?.map(Value::from);
    on_stream(
        engine,
        this,
        "fputcsv",
        &[fields.into(), separator, enclosure, escape, arguments.parameters()[4].clone()],
    )
}

pub(crate) fn set_csv_control(engine: &mut Engine, this: &Object, arguments: Arguments) -> PhpResult<()> {
    let mut dialect = dialect_argument(engine, this, arguments, 0)?;
    let (open, count) = (file(engine, this)?, arguments.count() as usize);
    dialect[count.min(2)..2].clone_from_slice(&[",", "\""].map(Str::from)[count.min(2)..]);
    (open.dialect, open.has_chosen_escape) = (dialect, open.has_chosen_escape || count == 3);
    Ok(())
}

pub(crate) fn get_csv_control(engine: &mut Engine, this: &Object) -> PhpResult<Array> {
    Ok(file(engine, this)?.dialect.iter().collect())
}

pub(crate) fn flock(
    engine: &mut Engine,
    this: &Object,
    operation: i64,
    would_block: Option<&Reference>,
) -> PhpResult<Value> {
    if operation & 3 == 0 {
        return Err(engine.argument_value_error(1, "must be one of LOCK_SH, LOCK_EX, or LOCK_UN"));
    }
    let would_block = would_block.cloned().unwrap_or_else(|| Reference::new(Value::NULL));
    on_stream(engine, this, "flock", &[operation.into(), would_block.into()])
}

pub(crate) fn fseek(engine: &mut Engine, this: &Object, offset: i64, whence: i64) -> PhpResult<Value> {
    file(engine, this)?.forget_line();
    on_stream(engine, this, "fseek", &[offset.into(), whence.into()])
}

pub(crate) fn fgetc(engine: &mut Engine, this: &Object) -> PhpResult<Value> {
    let byte = on_stream(engine, this, "fgetc", &[])?;
    let open = file(engine, this)?;
    open.forget_line();
    open.line_number += i64::from(byte.as_string().is_some_and(|byte| **byte == *b"\n"));
    Ok(byte)
}

pub(crate) fn fscanf(engine: &mut Engine, this: &Object, format: &Str, variables: &[Value]) -> PhpResult<Value> {
    let line = read_raw(engine, this, false)?.ok_or_else(|| cannot_read(engine, this))?;
    let mut arguments: Vec<Value> = [line.into(), format.into()].into_iter().chain(variables.iter().cloned()).collect();
    engine.call_builtin_named("sscanf", &mut arguments)
}

pub(crate) fn fwrite(engine: &mut Engine, this: &Object, data: &Str, length: Option<i64>) -> PhpResult<Value> {
    on_stream(engine, this, "fwrite", &[data.into(), length.into()])
}

pub(crate) fn ftruncate(engine: &mut Engine, this: &Object, size: i64) -> PhpResult<Value> {
    file(engine, this)?;
    if size < 0 {
        return Ok(Value::FALSE);
    }
    match engine.capture_warning(|engine| on_stream(engine, this, "ftruncate", &[size.into()]))? {
        (result, None) => Ok(result),
        _ => path_name(engine, this)
            .and_then(|name| Err(engine.throw("LogicException", text!["Can't truncate file ", name]))),
    }
}

pub(crate) fn current(engine: &mut Engine, this: &Object) -> PhpResult<Option<Value>> {
    if !file(engine, this)?.has_line() {
        read_line(engine, this)?;
    }
    let open = file(engine, this)?;
    Ok(open.parsed.clone().or_else(|| open.line.clone().map(Value::from)))
}

pub(crate) fn key(engine: &mut Engine, this: &Object) -> PhpResult<i64> {
    Ok(file(engine, this)?.line_number)
}

pub(crate) fn next(engine: &mut Engine, this: &Object) -> PhpResult<()> {
    read_ahead(engine, this)?;
    file(engine, this).map(|open| open.line_number += 1)
}

pub(crate) fn set_flags(engine: &mut Engine, this: &Object, flags: i64) {
    entry(engine, this).flags = flags;
}

pub(crate) fn get_flags(engine: &mut Engine, this: &Object) -> i64 {
    entry(engine, this).flags & 0xf
}

pub(crate) fn set_max_line_len(engine: &mut Engine, this: &Object, length: i64) -> PhpResult<()> {
    if length < 0 {
        return Err(engine.argument_value_error(1, "must be greater than or equal to 0"));
    }
    file(engine, this).map(|open| open.max_line_length = length)
}

pub(crate) fn get_max_line_len(engine: &mut Engine, this: &Object) -> PhpResult<i64> {
    Ok(file(engine, this)?.max_line_length)
}

pub(crate) fn has_children() -> bool {
    false
}

pub(crate) fn get_children() {}

pub(crate) fn seek(engine: &mut Engine, this: &Object, line: i64) -> PhpResult<()> {
    if line < 0 {
        return Err(engine.argument_value_error(1, "must be greater than or equal to 0"));
    }
    rewind(engine, this)?;
    for _ in 0..line {
        if !read_line(engine, this)? {
            return Ok(());
        }
    }
    if line > 0 && !has_flag(engine, this, READ_AHEAD) { next(engine, this) } else { Ok(()) }
}

pub(crate) fn to_string(engine: &mut Engine, this: &Object) -> PhpResult<Str> {
    match file(engine, this)?.line.clone() {
        Some(line) => Ok(line),
        None => read_raw(engine, this, false)?.ok_or_else(|| cannot_read(engine, this)),
    }
}
