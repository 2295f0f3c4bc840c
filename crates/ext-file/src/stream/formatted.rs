//! Formatted text and CSV on a stream.

use opline_ext_string::csv::Dialect;
use opline_ext_string::{FormatArguments, format, scan};
use opline_runtime::builtin::Arguments;
use opline_runtime::{Array, Engine, Level, PhpResult, Resource, Value};

use super::transfer::{fgets, fwrite};

fn print(engine: &mut Engine, stream: &Resource, template: &[u8], values: FormatArguments<'_>) -> PhpResult<usize> {
    let text = format(engine, template, values)?;
    fwrite(engine, stream, &text, None).map(|_| text.len())
}

pub(crate) fn fprintf(engine: &mut Engine, stream: &Resource, template: &[u8], values: &[Value]) -> PhpResult<usize> {
    print(engine, stream, template, FormatArguments::Listed(values, 2))
}

pub(crate) fn vfprintf(engine: &mut Engine, stream: &Resource, template: &[u8], values: &Array) -> PhpResult<usize> {
    print(engine, stream, template, FormatArguments::InArray(values))
}

pub(crate) fn fscanf(engine: &mut Engine, stream: &Resource, template: &[u8], variables: &[Value]) -> PhpResult<Value> {
    if stream.type_name().is_none() {
        return Err(engine.type_error("fscanf(): supplied resource is not a valid File-Handle resource"));
    }
    fgets(engine, stream, None)?.map_or(Ok(Value::FALSE), |line| scan(engine, &line, template, variables))
}

/// Both CSV functions take these three in the same places.
fn dialect(engine: &mut Engine, arguments: &Arguments, characters: [&[u8]; 3]) -> PhpResult<Dialect> {
    let dialect = Dialect::from_arguments(engine, 3, characters)?;
    if arguments.count() < 5 {
        let message = b"the $escape parameter must be provided as its default value will change";
        engine.raise_in_function(Level::DEPRECATED, b"", message)?;
    }
    Ok(dialect)
}

pub(crate) fn fgetcsv(
    engine: &mut Engine,
    arguments: Arguments,
    stream: &Resource,
    length: Option<i64>,
    separator: &[u8],
    enclosure: &[u8],
    escape: &[u8],
) -> PhpResult<Option<Array>> {
    let dialect = dialect(engine, &arguments, [separator, enclosure, escape])?;
    if length.is_some_and(|length| !(0..i64::MAX).contains(&length)) {
        return Err(engine.argument_value_error(2, "must be between 0 and 9223372036854775806"));
    }
    let length = length.filter(|&length| length > 0).map(|length| length + 1);
    let Some(line) = fgets(engine, stream, length)? else { return Ok(None) };
    dialect.read_record(&line, &mut || Ok(fgets(engine, stream, None)?.map(|line| line.to_vec()))).map(Some)
}

fn write_field(line: &mut Vec<u8>, dialect: Dialect, field: &[u8]) {
    let is_special = |byte: &u8| {
        [dialect.separator, dialect.enclosure, b'\n', b'\r', b'\t', b' '].contains(byte)
            || dialect.escape == Some(*byte)
    };
    if !field.iter().any(is_special) {
        return line.extend_from_slice(field);
    }
    line.push(dialect.enclosure);
    let mut is_escaped = false;
    for &byte in field {
        if byte == dialect.enclosure && !is_escaped && dialect.escape != Some(byte) {
            line.push(byte);
        }
        is_escaped = dialect.escape == Some(byte);
        line.push(byte);
    }
    line.push(dialect.enclosure);
}

#[allow(clippy::too_many_arguments, reason = "PHP's signature")]
pub(crate) fn fputcsv(
    engine: &mut Engine,
    arguments: Arguments,
    stream: &Resource,
    fields: &Array,
    separator: &[u8],
    enclosure: &[u8],
    escape: &[u8],
    ending: &[u8],
) -> PhpResult<Option<usize>> {
    let (dialect, mut line) = (dialect(engine, &arguments, [separator, enclosure, escape])?, Vec::new());
    for (index, field) in fields.values().enumerate() {
        line.extend((index > 0).then_some(dialect.separator));
        write_field(&mut line, dialect, &engine.to_string(&field.dereferenced())?);
        engine.reserve_memory(line.len())?;
    }
    line.extend_from_slice(ending);
    fwrite(engine, stream, &line, None)
}
