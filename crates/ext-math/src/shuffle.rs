//! Random orders and choices.

use opline_runtime::{Array, Engine, PhpResult, Reference, Str, Value};

use crate::random::{Twister, twister};

fn permute<T>(twister: &mut Twister, items: &mut [T]) {
    for last in (1..items.len()).rev() {
        items.swap(last, twister.up_to(last as u64) as usize);
    }
}

pub(crate) fn shuffle(engine: &mut Engine, array: &Reference) -> PhpResult<bool> {
    let mut values: Vec<_> = array.get().into_array().unwrap_or_default().values().cloned().collect();
    permute(twister(engine)?, &mut values);
    array.replace(Array::from_iter(values).into());
    Ok(true)
}

pub(crate) fn str_shuffle(engine: &mut Engine, string: &Str) -> PhpResult<Str> {
    let mut shuffled = string.clone();
    permute(twister(engine)?, shuffled.make_mut());
    Ok(shuffled)
}

pub(crate) fn array_rand(engine: &mut Engine, array: &Array, count: i64) -> PhpResult<Value> {
    let (length, cells) = (array.len(), array.cells().len());
    if length == 0 {
        return Err(engine.argument_value_error(1, "must not be empty"));
    }
    if !(1..=length as i64).contains(&count) {
        return Err(
            engine.argument_value_error(2, "must be between 1 and the number of elements in argument #1 ($array)")
        );
    }
    let (twister, count) = (twister(engine)?, count as usize);
    if count == 1 {
        loop {
            // Guessing positions is quick unless most are holes.
            let found = match length * 2 < cells {
                true => array.iter().nth(twister.up_to(length as u64 - 1) as usize),
                false => array.entry_at(twister.up_to(cells as u64 - 1) as u32),
            };
            if let Some((key, _)) = found {
                return Ok(key.to_value());
            }
        }
    }
    // To take most of the keys, draw those to leave.
    let is_inverted = count > length / 2;
    let (mut drawn, mut missing) = (vec![false; length], if is_inverted { length - count } else { count });
    while missing > 0 {
        missing -= usize::from(!std::mem::replace(&mut drawn[twister.up_to(length as u64 - 1) as usize], true));
    }
    let taken = array.iter().zip(drawn).filter(|(_, is_drawn)| *is_drawn != is_inverted);
    Ok(taken.map(|((key, _), _)| key.to_value()).collect::<Array>().into())
}
