//! `Random\Randomizer`.

use opline_runtime::{Array, Engine, Handlers, Object, ObjectExt, PhpResult, Str, Value};

use crate::engines::invalid_data;
use crate::functions::buffer;
use crate::source::{MOST_ATTEMPTS, Source, too_many_attempts};

pub(crate) const RANDOMIZER_HANDLERS: Handlers = Handlers { is_serializable: true, ..Handlers::OPAQUE };

fn source(engine: &mut Engine, this: &Object) -> PhpResult<Source> {
    let object = this.slot(0).into_object();
    object.map(Source::Object).map_err(|_| engine.error("The Random\\Randomizer object has not been initialized"))
}

pub(crate) fn construct(engine: &mut Engine, this: &Object, given: Option<&Object>) -> PhpResult<()> {
    let object = given.cloned().map_or_else(|| engine.new_builtin_object("Random\\Engine\\Secure"), Ok)?;
    engine.write_property(this, &"engine".into(), Some(this.class()), object.into()).map(drop)
}

pub(crate) fn next_int(engine: &mut Engine, this: &Object) -> PhpResult<i64> {
    Ok((source(engine, this)?.draw(engine)?.0 >> 1) as i64)
}

pub(crate) fn next_float(engine: &mut Engine, this: &Object) -> PhpResult<f64> {
    Ok((source(engine, this)?.word(engine, 8)? >> 11) as f64 / (1_u64 << 53) as f64)
}

pub(crate) fn get_int(engine: &mut Engine, this: &Object, min: i64, max: i64) -> PhpResult<i64> {
    source(engine, this)?.between(engine, min, max)
}

/// Goualard's γ-section: equal steps from the bound of greater magnitude, each the widest gap between floats in range.
pub(crate) fn get_float(engine: &mut Engine, this: &Object, min: f64, max: f64, boundary: &Object) -> PhpResult<f64> {
    let name = boundary.slot(0).into_string().unwrap_or_default();
    let (has_min, has_max) = (name.starts_with(b"Closed"), name.ends_with(b"Closed"));
    if !min.is_finite() || !max.is_finite() {
        return Err(engine.argument_value_error(1 + u32::from(min.is_finite()), "must be finite"));
    }
    if max < min || max == min && !(has_min && has_max) {
        let relation = if has_min && has_max { "greater than or equal to" } else { "greater than" };
        return Err(engine.argument_value_error(2, format!("must be {relation} argument #1 ($min)")));
    }
    let ((start, has_start), (end, has_end), step) = match min.abs() > max.abs() {
        true => ((min, has_min), (max, has_max), min.next_up() - min),
        false => ((max, has_max), (min, has_min), max.next_down() - max),
    };
    let span = end / step - start / step;
    let lost = end / step - (span + start / step);
    let steps = span.ceil() as u64 + u64::from(span.ceil() == span && lost > 0.0);
    let first = u64::from(!has_start);
    let largest = steps.checked_sub(first + u64::from(!has_end)).ok_or_else(|| {
        engine.value_error(
            "The given interval is empty, there are no floats between argument #1 ($min) and argument #2 ($max)",
        )
    })?;
    let taken = first + source(engine, this)?.up_to_from_words(engine, largest, 8)?;
    // In quarters, so that nothing overflows.
    Ok(if taken == steps { end } else { 4.0 * (start / 4.0 + (taken >> 2) as f64 * step) + (taken & 3) as f64 * step })
}

/// The bytes of each output in turn.
fn bytes_of(source: Source) -> impl FnMut(&mut Engine) -> PhpResult<u8> {
    let (mut output, mut left) = (0, 0);
    move |engine| {
        (output, left) = if left > 1 { (output >> 8, left - 1) } else { source.draw(engine)? };
        Ok(output as u8)
    }
}

pub(crate) fn get_bytes(engine: &mut Engine, this: &Object, length: i64) -> PhpResult<Str> {
    let (mut bytes, mut next) = (buffer(engine, length, 1)?, bytes_of(source(engine, this)?));
    for byte in bytes.make_mut() {
        *byte = next(engine)?;
    }
    Ok(bytes)
}

pub(crate) fn get_bytes_from_string(
    engine: &mut Engine,
    this: &Object,
    alphabet: &[u8],
    length: i64,
) -> PhpResult<Str> {
    if alphabet.is_empty() {
        return Err(engine.argument_value_error(1, "must not be empty"));
    }
    let (mut bytes, source) = (buffer(engine, length, 2)?, source(engine, this)?);
    let (mut next, mask) = (bytes_of(source.clone()), alphabet.len().next_power_of_two() - 1);
    let mut index = |engine: &mut Engine| {
        if alphabet.len() > 256 {
            return Ok(source.up_to(engine, alphabet.len() as u64 - 1)? as usize);
        }
        for _ in 0..=MOST_ATTEMPTS {
            let index = usize::from(next(engine)?) & mask;
            if index < alphabet.len() {
                return Ok(index);
            }
        }
        Err(too_many_attempts(engine))
    };
    for byte in bytes.make_mut() {
        *byte = alphabet[index(engine)?];
    }
    Ok(bytes)
}

pub(crate) fn shuffle_array(engine: &mut Engine, this: &Object, array: &Array) -> PhpResult<Array> {
    source(engine, this)?.shuffle_array(engine, array)
}

pub(crate) fn shuffle_bytes(engine: &mut Engine, this: &Object, bytes: &Str) -> PhpResult<Str> {
    source(engine, this)?.shuffle_bytes(engine, bytes)
}

pub(crate) fn pick_array_keys(engine: &mut Engine, this: &Object, array: &Array, count: i64) -> PhpResult<Array> {
    source(engine, this)?.pick_keys(engine, array, count)
}

pub(crate) fn serialize(engine: &Engine, this: &Object) -> Array {
    Array::from_iter([engine.stored_properties(this)])
}

pub(crate) fn unserialize(engine: &mut Engine, this: &Object, data: &Array) -> PhpResult<()> {
    let properties =
        data.get(0).and_then(Value::as_array).filter(|properties| data.len() == 1 && properties.len() == 1);
    match properties.and_then(|properties| properties.get_named("engine")?.dereferenced().into_object().ok()) {
        Some(object) if engine.is_instance(&object, "Random\\Engine") => construct(engine, this, Some(&object)),
        _ => Err(invalid_data(engine, this)),
    }
}
