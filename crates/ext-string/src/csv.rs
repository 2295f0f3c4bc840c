//! Reading one record of comma-separated values.

use opline_runtime::builtin::Arguments;
use opline_runtime::{Array, Engine, Level, PhpResult, Value};

use crate::is_space;

#[derive(Clone, Copy)]
pub struct Dialect {
    pub separator: u8,
    pub enclosure: u8,
    /// Keeps the next byte from ending an enclosure. Both stay in the field.
    pub escape: Option<u8>,
}

/// Gives the next line with its ending, when a field goes on past the end of one.
pub type NextLine<'a> = dyn FnMut() -> PhpResult<Option<Vec<u8>>> + 'a;

fn without_line_ending(line: &[u8]) -> &[u8] {
    match line {
        [rest @ .., b'\r', b'\n'] | [rest @ .., b'\r' | b'\n'] | rest => rest,
    }
}

impl Dialect {
    /// Checks three arguments of the running built-in, of which the first has this number.
    pub fn from_arguments(
        engine: &mut Engine,
        number: u32,
        [separator, enclosure, escape]: [&[u8]; 3],
    ) -> PhpResult<Self> {
        match (separator, enclosure, escape) {
            (&[separator], &[enclosure], [] | [_]) => {
                Ok(Self { separator, enclosure, escape: escape.first().copied() })
            }
            ([_], [_], _) => Err(engine.argument_value_error(number + 2, "must be empty or a single character")),
            _ => {
                Err(engine.argument_value_error(number + u32::from(separator.len() == 1), "must be a single character"))
            }
        }
    }

    /// The fields of the record that starts with `line`. An empty line has one, which is null.
    pub fn read_record(self, line: &[u8], next_line: &mut NextLine<'_>) -> PhpResult<Array> {
        if without_line_ending(line).is_empty() {
            return Ok(Array::from_iter([Value::NULL]));
        }
        let (mut line, mut position) = (std::borrow::Cow::from(line), 0);
        let (mut fields, mut field) = (Array::new(), Vec::new());
        loop {
            let rest = &without_line_ending(&line)[position..];
            let blanks = rest.iter().take_while(|byte| is_space(byte) && **byte != self.separator).count();
            let is_enclosed = rest.get(blanks) == Some(&self.enclosure);
            if is_enclosed {
                position += blanks + 1;
                field.clear();
                while !self.read_enclosed(without_line_ending(&line), &mut position, &mut field) {
                    field.extend_from_slice(&line[position..]);
                    let Some(next) = next_line()? else { break };
                    (line, position) = (next.into(), 0);
                }
            }
            let (plain, after) = crate::split_once(&without_line_ending(&line)[position..], self.separator);
            if is_enclosed {
                field.extend_from_slice(plain);
            }
            fields.push(if is_enclosed { &field } else { without_line_ending(plain) });
            if after.is_none() {
                return Ok(fields);
            }
            position += plain.len() + 1;
        }
    }

    /// Tells whether the enclosure ends on this line.
    fn read_enclosed(self, line: &[u8], position: &mut usize, field: &mut Vec<u8>) -> bool {
        while let Some(&byte) = line.get(*position) {
            let next = line.get(*position + 1).copied();
            *position += 1;
            if byte == self.enclosure && next != Some(byte) {
                return true;
            }
            field.push(byte);
            if byte == self.enclosure || Some(byte) == self.escape {
                field.extend(next.filter(|_| byte != self.enclosure));
                *position += usize::from(next.is_some());
            }
        }
        false
    }
}

pub(crate) fn str_getcsv(
    engine: &mut Engine,
    arguments: Arguments,
    string: &[u8],
    separator: &[u8],
    enclosure: &[u8],
    escape: &[u8],
) -> PhpResult<Array> {
    let dialect = Dialect::from_arguments(engine, 2, [separator, enclosure, escape])?;
    if arguments.count() < 4 {
        let message = b"the $escape parameter must be provided as its default value will change";
        engine.raise_in_function(Level::DEPRECATED, b"", message)?;
    }
    dialect.read_record(string, &mut || Ok(None))
}
