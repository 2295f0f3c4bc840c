//! Numeric character references, within the ranges that a map gives.

use opline_runtime::{Array, Engine, PhpResult, Str};

use crate::convert::encode;
use crate::encoding::Encoding;

/// Each has a first and a last code point, an offset and a mask.
fn ranges(engine: &mut Engine, map: &Array) -> PhpResult<Vec<[u32; 4]>> {
    if !map.len().is_multiple_of(4) {
        return Err(engine.argument_value_error(2, "must have a multiple of 4 elements"));
    }
    let mut numbers = Vec::new();
    for element in map.values() {
        let number =
            engine.numeric_operand(&element.dereferenced()).or_else(|_| engine.catch_exception().map(|_| None))?;
        let number =
            number.ok_or_else(|| engine.argument_value_error(2, "must only be composed of values of type int"))?;
        numbers.push(engine.to_int(&number.into())? as u32);
    }
    Ok(numbers.as_chunks().0.to_vec())
}

pub(crate) fn mb_encode_numericentity(
    engine: &mut Engine,
    text: &[u8],
    map: &Array,
    encoding: Option<&[u8]>,
    is_hex: bool,
) -> PhpResult<Str> {
    let (encoding, ranges, mut points) = (Encoding::chosen(engine, 3, encoding)?, ranges(engine, map)?, Vec::new());
    for point in encoding.codec.decode(text) {
        let range = ranges.iter().find(|[first, last, ..]| (*first..=*last).contains(&point));
        match range.map(|[.., offset, mask]| point.wrapping_add(*offset) & mask) {
            Some(number) => points
                .extend(if is_hex { format!("&#x{number:X};") } else { format!("&#{number};") }.chars().map(u32::from)),
            None => points.push(point),
        }
    }
    Ok(encode(engine, &points, encoding))
}

/// The number of the reference that the text starts with, and the reference's length.
fn reference(text: &[u32]) -> Option<(u32, usize)> {
    let is = |at: usize, letter: char| text.get(at) == Some(&letter.into());
    let (start, radix, longest) = if is(2, 'x') { (3, 16, 8) } else { (2, 10, 10) };
    let digits = text
        .get(start..)
        .filter(|_| is(0, '&') && is(1, '#'))?
        .iter()
        .map_while(|&point| char::from_u32(point)?.to_digit(radix));
    let length = Some(digits.clone().count()).filter(|length| (1..=longest).contains(length))?;
    let number = digits.fold(0, |number, digit| number * u64::from(radix) + u64::from(digit));
    Some((number.try_into().ok()?, start + length + usize::from(is(start + length, ';'))))
}

pub(crate) fn mb_decode_numericentity(
    engine: &mut Engine,
    text: &[u8],
    map: &Array,
    encoding: Option<&[u8]>,
) -> PhpResult<Str> {
    let (encoding, ranges, mut points) = (Encoding::chosen(engine, 3, encoding)?, ranges(engine, map)?, Vec::new());
    let mapped = |number: u32| {
        ranges.iter().find_map(|&[first, last, offset, _]| {
            Some(number.wrapping_sub(offset)).filter(|point| (first..=last).contains(point))
        })
    };
    let mut rest = &encoding.codec.decode(text)[..];
    while let Some(&first) = rest.first() {
        let (point, length) =
            reference(rest).and_then(|(number, length)| Some((mapped(number)?, length))).unwrap_or((first, 1));
        points.push(point);
        rest = &rest[length..];
    }
    Ok(encode(engine, &points, encoding))
}
