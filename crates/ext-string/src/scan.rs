//! `sscanf`.

use opline_runtime::{Array, Engine, PhpResult, Value, text};
use opline_scalar::{string_to_float, string_to_int};

use crate::byte_set::ByteSet;
use crate::{is_space, take_while, until_nul};

/// The largest `%n$` when no variables are given.
const MOST_RESULTS: usize = 255;

enum Step {
    Blanks,
    Literal(u8),
    /// `target` is the index of the result; `None` discards it.
    Convert {
        target: Option<usize>,
        width: usize,
        code: u8,
        set: ByteSet,
    },
}

fn parse_set(format: &mut &[u8]) -> Option<ByteSet> {
    let is_inverted = format.strip_prefix(b"^").map(|rest| *format = rest).is_some();
    let mut list = format.split_off(..1 + memchr::memchr(b']', format.get(1..)?)?)?;
    format.split_off_first();
    let mut listed = [false; 256];
    while let Some(&first) = list.split_off_first() {
        let last = if let [b'-', last, ..] = *list { list.split_off(..2).map_or(first, |_| last) } else { first };
        listed[usize::from(first.min(last))..=usize::from(first.max(last))].fill(true);
    }
    Some(ByteSet::of(&(0..=255).filter(|&byte| listed[usize::from(byte)] != is_inverted).collect::<Vec<_>>()))
}

/// The steps and the number of results, or what is wrong with the format.
fn parse(mut format: &[u8], variables: usize) -> Result<(Vec<Step>, usize), Vec<u8>> {
    let (mut steps, mut uses, mut style, mut next) = (Vec::new(), vec![0_usize; variables], None, 0);
    while let Some(&byte) = format.split_off_first() {
        if byte != b'%' || format.strip_prefix(b"%").map(|rest| format = rest).is_some() {
            steps.push(if is_space(&byte) { Step::Blanks } else { Step::Literal(byte) });
            continue;
        }
        let is_discarded = format.strip_prefix(b"*").map(|rest| format = rest).is_some();
        let mut digits = take_while(&mut format, u8::is_ascii_digit);
        let is_numbered = !is_discarded && !digits.is_empty() && format.first() == Some(&b'$');
        if !is_discarded && *style.get_or_insert(is_numbered) != is_numbered {
            return Err(r#"cannot mix "%" and "%n$" conversion specifiers"#.into());
        }
        if is_numbered {
            next = (string_to_int(digits) as usize).wrapping_sub(1);
            if next >= if variables > 0 { variables } else { MOST_RESULTS } {
                return Err(r#""%n$" argument index out of range"#.into());
            }
            format = &format[1..];
            digits = take_while(&mut format, u8::is_ascii_digit);
        }
        if let [b'l' | b'L' | b'h', rest @ ..] = format {
            format = rest;
        }
        if !is_discarded && variables > 0 && next >= variables {
            return Err("Different numbers of variable names and field specifiers".into());
        }
        let code = format.split_off_first().copied().unwrap_or(0);
        let set = match code {
            b'[' => parse_set(&mut format).ok_or("Unmatched [ in format string")?,
            _ if b"ndDioxXufeEgsc".contains(&code) => ByteSet::of(b""),
            _ => {
                return Err(text!["Bad scan conversion character \"", crate::until_nul(&[code, b'"'])]);
            }
        };
        steps.push(Step::Convert {
            target: (!is_discarded).then_some(next),
            width: string_to_int(digits) as usize,
            code,
            set,
        });
        if !is_discarded {
            uses.resize(uses.len().max(next + 1), 0);
            uses[next] += 1;
            next += 1;
        }
    }
    match uses.iter().find(|&&count| count > 1 || count == 0 && variables > 0) {
        Some(0) => Err("Variable is not assigned by any conversion specifiers".into()),
        Some(_) => Err(r#"Variable is assigned by multiple "%n$" conversion specifiers"#.into()),
        None => Ok((steps, uses.len())),
    }
}

fn sign_length(text: &[u8]) -> usize {
    usize::from(matches!(text.first(), Some(b'+' | b'-')))
}

fn digits_end(text: &[u8], start: usize, radix: u32) -> usize {
    start + text[start..].iter().take_while(|&&byte| char::from(byte).is_digit(radix)).count()
}

/// On failure, gives how far it read.
fn read_int(text: &[u8], code: u8) -> Result<(Value, usize), usize> {
    let mut start = sign_length(text);
    let has_prefix = matches!(text[start..], [b'0', b'x' | b'X', digit, ..] if digit.is_ascii_hexdigit());
    let radix = match code {
        b'i' if has_prefix && start == 0 => 16,
        b'i' if text.get(start) == Some(&b'0') => 8,
        b'x' | b'X' => 16,
        b'o' => 8,
        _ => 10,
    };
    start += if radix == 16 && has_prefix && start == 0 { 2 } else { 0 };
    let end = Some(digits_end(text, start, radix)).filter(|&end| end > start).ok_or(start)?;
    let digits = text[start..end].iter().filter_map(|&digit| char::from(digit).to_digit(radix));
    let magnitude = digits.fold(0_i128, |sum, digit| sum.saturating_mul(radix.into()).saturating_add(digit.into()));
    let number = if text[0] == b'-' { -magnitude } else { magnitude };
    let value = match code {
        b'u' => {
            let unsigned = if magnitude > u64::MAX.into() { u64::MAX } else { number as u64 };
            i64::try_from(unsigned).map_or_else(|_| unsigned.to_string().into(), Value::from)
        }
        _ => (number.clamp(i64::MIN.into(), i64::MAX.into()) as i64).into(),
    };
    Ok((value, end))
}

fn read_float(text: &[u8]) -> Result<(Value, usize), usize> {
    let mut end = digits_end(text, sign_length(text), 10);
    if text.get(end) == Some(&b'.') {
        end = digits_end(text, end + 1, 10);
    }
    if !text[..end].iter().any(u8::is_ascii_digit) {
        return Err(end);
    }
    if let [b'e' | b'E', b'+' | b'-', b'0'..=b'9', ..] | [b'e' | b'E', b'0'..=b'9', ..] = text[end..] {
        end = digits_end(text, end + 2, 10);
    }
    Ok((string_to_float(&text[..end]).into(), end))
}

fn convert(rest: &[u8], width: usize, code: u8, set: &ByteSet) -> Result<(Value, usize), usize> {
    const LONGEST_NUMBER: usize = 63;
    let field = &rest[..if width == 0 { rest.len() } else { width.min(rest.len()) }];
    let word = |field: &[u8]| field.iter().position(is_space).unwrap_or(field.len());
    let length = match code {
        b'c' if width == 0 => word(&field[..1]),
        b'c' | b's' => word(field),
        b'[' => Some(set.span(field, true)).filter(|&length| length > 0).ok_or(0_usize)?,
        b'f' | b'e' | b'E' | b'g' => return read_float(&field[..field.len().min(LONGEST_NUMBER)]),
        _ => return read_int(&field[..field.len().min(LONGEST_NUMBER)], code),
    };
    Ok((field[..length].into(), length))
}

/// With no variables, returns the values; else assigns them through those references and returns how many there were.
pub fn scan(engine: &mut Engine, string: &[u8], format: &[u8], variables: &[Value]) -> PhpResult<Value> {
    let (steps, count) = parse(until_nul(format), variables.len()).map_err(|message| engine.value_error(message))?;
    let string = until_nul(string);
    let (mut rest, mut results, mut conversions) = (string, vec![Value::NULL; count], 0);
    let mut ran_out = false;
    for step in steps {
        let skips_blanks = match step {
            Step::Convert { code, .. } => !b"nc[".contains(&code),
            _ => matches!(step, Step::Blanks),
        };
        take_while(&mut rest, |byte| skips_blanks && is_space(byte));
        ran_out = rest.is_empty() && !matches!(step, Step::Blanks | Step::Convert { code: b'n', .. });
        let (target, value) = match step {
            _ if ran_out => break,
            Step::Blanks => continue,
            Step::Literal(byte) if rest.split_off_first() == Some(&byte) => continue,
            Step::Literal(_) => break,
            Step::Convert { target, code: b'n', .. } => (target, (string.len() - rest.len()).into()),
            Step::Convert { target, width, code, set } => match convert(rest, width, code, &set) {
                Ok((value, length)) => {
                    rest = &rest[length..];
                    (target, value)
                }
                Err(length) => {
                    ran_out = length == rest.len();
                    break;
                }
            },
        };
        conversions += 1;
        match target.map(|index| (index, variables.get(index).and_then(Value::as_reference))) {
            Some((_, Some(variable))) => drop(engine.assign_reference(variable, value)?),
            Some((index, None)) => results[index] = value,
            None => {}
        }
    }
    Ok(match (variables.is_empty(), ran_out && conversions == 0) {
        (true, true) => Value::NULL,
        (true, false) => Array::from_iter(results).into(),
        (false, is_at_end) => if is_at_end { -1_i64 } else { conversions }.into(),
    })
}

pub(crate) fn sscanf(engine: &mut Engine, string: &[u8], format: &[u8], variables: &[Value]) -> PhpResult<Value> {
    scan(engine, string, format, variables)
}
