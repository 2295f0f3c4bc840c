//! Random orders and choices.

use opline_runtime::{Array, Engine, PhpResult, Reference, Str, Value};

use crate::source::{MOST_ATTEMPTS, Source, too_many_attempts};

pub(crate) fn shuffle(engine: &mut Engine, array: &Reference) -> PhpResult<bool> {
    let shuffled = Source::Shared.shuffle_array(engine, &array.get().into_array().unwrap_or_default())?;
    array.replace(shuffled.into());
    Ok(true)
}

pub(crate) fn str_shuffle(engine: &mut Engine, string: &Str) -> PhpResult<Str> {
    Source::Shared.shuffle_bytes(engine, string)
}

pub(crate) fn array_rand(engine: &mut Engine, array: &Array, count: i64) -> PhpResult<Value> {
    let keys = Source::Shared.pick_keys(engine, array, count)?;
    Ok(if count == 1 { keys.get(0).into() } else { keys.into() })
}

impl Source {
    fn permute<T>(&self, engine: &mut Engine, items: &mut [T]) -> PhpResult<()> {
        for last in (1..items.len()).rev() {
            items.swap(last, self.up_to(engine, last as u64)? as usize);
        }
        Ok(())
    }

    pub(crate) fn shuffle_array(&self, engine: &mut Engine, array: &Array) -> PhpResult<Array> {
        let mut list: Array = array.values().map(Value::copy_element).collect();
        self.permute(engine, list.as_list_mut().unwrap_or_default()).map(|()| list)
    }

    pub(crate) fn shuffle_bytes(&self, engine: &mut Engine, string: &Str) -> PhpResult<Str> {
        let mut shuffled = string.clone();
        self.permute(engine, shuffled.make_mut()).map(|()| shuffled)
    }

    /// Draws indices below `count` until one is accepted. Each must have at least an even chance.
    fn accepted<T>(
        &self,
        engine: &mut Engine,
        count: usize,
        mut accept: impl FnMut(usize) -> Option<T>,
    ) -> PhpResult<T> {
        for _ in 0..=MOST_ATTEMPTS {
            if let Some(accepted) = accept(self.up_to(engine, count as u64 - 1)? as usize) {
                return Ok(accepted);
            }
        }
        Err(too_many_attempts(engine))
    }

    pub(crate) fn pick_keys(&self, engine: &mut Engine, array: &Array, count: i64) -> PhpResult<Array> {
        let (length, cells) = (array.len(), array.cells().len());
        if length == 0 {
            return Err(engine.argument_value_error(1, "must not be empty"));
        }
        if !(1..=length as i64).contains(&count) {
            return Err(
                engine.argument_value_error(2, "must be between 1 and the number of elements in argument #1 ($array)")
            );
        }
        if count == 1 {
            // Guessing positions is quick unless most are holes.
            let (key, _) = match length * 2 < cells {
                true => self.accepted(engine, length, |rank| array.iter().nth(rank))?,
                false => self.accepted(engine, cells, |position| array.entry_at(position as u32))?,
            };
            return Ok(Array::from_iter([key.to_value()]));
        }
        // To take most of the keys, draw those to leave.
        let (is_inverted, mut drawn) = (count as usize > length / 2, vec![false; length]);
        for _ in 0..if is_inverted { length - count as usize } else { count as usize } {
            self.accepted(engine, length, |rank| (!std::mem::replace(&mut drawn[rank], true)).then_some(()))?;
        }
        let taken = array.iter().zip(drawn).filter(|(_, is_drawn)| *is_drawn != is_inverted);
        Ok(taken.map(|((key, _), _)| key.to_value()).collect())
    }
}
