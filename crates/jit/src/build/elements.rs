//! Finding, reading and building the elements of arrays, and the bytes of strings.

use opline_bytecode::{ArrayItem, Operand};
use opline_heap::{Shape, layout};
use opline_runtime::{Array, Key, Str, Value};

use super::Builder;
use super::emit::{ARRAYS, ELEMENTS};
use super::merge::Odds;
use super::operands::{Memory, guess};
use super::state::{CELL, Hold, Val};
use crate::feedback::{Forms, Seen, Subject};
use crate::ir::{Arithmetic, Comparison, V, Width};
use crate::routines::{self, MISSING};
use crate::types::Types;

pub const KEY: Types = Types::INT.union(Types::STRING);

pub fn element_at(address: V) -> Memory {
    Memory { base: address, offset: 0, regions: ELEMENTS }
}

impl Builder<'_> {
    pub(super) fn array_half(&mut self, array: V, field: usize) -> V {
        self.load(Width::Half, array, field, ARRAYS)
    }

    pub(super) fn array_word(&mut self, array: V, field: usize) -> V {
        self.load(Width::Word, array, field, ARRAYS)
    }

    pub(super) fn element_count(&mut self, array: V) -> V {
        let (used, holes) = (self.array_half(array, layout::ARRAY_USED), self.array_half(array, layout::ARRAY_HOLES));
        self.arithmetic(Arithmetic::Subtract, used, holes)
    }

    pub(super) fn cell_at_position(&mut self, array: V, position: V) -> V {
        let values = self.array_word(array, layout::ARRAY_VALUES);
        self.nth_cell(values, position)
    }

    /// The key at a position of a table, and whether it is a string.
    pub(super) fn key_at_position(&mut self, keys: V, position: V) -> (V, V) {
        let entry = self.nth_cell(keys, position);
        let key = self.load_afresh(Width::Word, entry, layout::KEYS_ENTRIES);
        let hash = self.load_afresh(Width::Half, entry, layout::KEYS_ENTRIES + size_of::<u64>());
        (key, self.arithmetic_with(Arithmetic::ShiftRightUnsigned, hash, 31))
    }

    pub(super) fn read_key(&mut self, key: Operand) -> Option<Val> {
        if self.is_wary() { self.read(key, KEY) } else { self.read_likely(key, KEY) }
    }

    /// The cell of an element, which is undefined if the element is missing.
    pub(super) fn find_element(&mut self, array: V, forms: Forms, key: Val, element: Seen, quiet: bool) -> Memory {
        let (may_be_missing, is_wary) = (element.types.contains(Types::UNDEFINED), self.is_wary());
        let is_in_packed = |builder: &mut Self| {
            let used = builder.array_half(array, layout::ARRAY_USED);
            let is_within = builder.compare(Comparison::Below, key.payload, used);
            if !may_be_missing && !quiet && !is_wary {
                builder.guard(is_within);
            }
            let (cell, missing) = (builder.cell_at_position(array, key.payload), builder.address(&raw const MISSING));
            builder.select(is_within, cell, missing)
        };
        if key.is(Types::INT) && !forms.contains(Forms::TABLE) && !is_wary {
            let keys = self.array_word(array, layout::ARRAY_KEYS);
            self.guard_that(keys, false);
            return element_at(is_in_packed(self));
        }
        let routine = match key.types() {
            Types::INT => routines::find_int as *const (),
            Types::STRING => routines::find_string as *const (),
            _ => routines::find as *const (),
        };
        let arguments = &[array, key.payload, key.tag][..if key.types() == KEY { 3 } else { 2 }];
        let lookup = Self::call_op(self.address(routine), arguments);
        if let Some(found) = self.recall(lookup) {
            return element_at(found);
        }
        let position = element.position.filter(|_| !element.forms.contains(Forms::MOVING) && !may_be_missing);
        let found = match position {
            Some(position) if key.is(Types::STRING) && self.is_constant(key.payload) => {
                self.find_by_guess(array, key.payload, position)
            }
            _ if key.is(Types::INT) && forms.contains(Forms::PACKED) && !is_wary => {
                let keys = self.array_word(array, layout::ARRAY_KEYS);
                self.choose_word(keys, Odds::Even, &mut |builder, is_table| {
                    if is_table { builder.call(routine, arguments) } else { is_in_packed(builder) }
                })
            }
            _ => self.call(routine, arguments),
        };
        element_at(self.remember(lookup, found, ARRAYS | super::emit::STRINGS))
    }

    /// Looks where a constant key was before, and only then hashes.
    fn find_by_guess(&mut self, array: V, key: V, position: u32) -> V {
        let (keys, used, position) = (
            self.array_word(array, layout::ARRAY_KEYS),
            self.array_half(array, layout::ARRAY_USED),
            self.int(position.into()),
        );
        let (is_table, is_within) =
            (self.compare_with(Comparison::NotEqual, keys, 0), self.compare(Comparison::Below, position, used));
        let may_be_there = self.both(is_table, is_within);
        let (mut slow, mut found) = (Vec::new(), Vec::new());
        let [hopeful, hopeless] = self.fork(may_be_there, Odds::Likely);
        slow.extend(hopeless);
        if let Some(edge) = hopeful {
            self.resume(edge);
            let ((actual, is_string), cell) =
                (self.key_at_position(keys, position), self.cell_at_position(array, position));
            let (is_same, tag) = (self.compare(Comparison::Equal, actual, key), self.tag_at(element_at(cell)));
            let (is_key, is_defined) =
                (self.both(is_same, is_string), self.has_types(tag, Types::all(), Types::UNDEFINED.complement()));
            let is_there = self.both(is_key, is_defined);
            let [hit, miss] = self.fork(is_there, Odds::Likely);
            slow.extend(miss);
            found.extend(hit.map(|edge| self.carrying(edge, |_| cell)));
        }
        if !slow.is_empty() {
            self.join(slow);
            let edge = self.suspend();
            found.push(self.carrying(edge, |builder| builder.call(routines::find_string as *const (), &[array, key])));
        }
        self.join(found);
        self.take(super::state::SCRATCH).payload
    }

    pub(super) fn fetch_element(&mut self, container: Operand, key: Operand, quiet: bool) -> Option<Val> {
        let value =
            if quiet && container != Operand::This { self.read_quietly(container)? } else { self.read_any(container)? };
        self.read_element(value, self.seen_operand(container), key, 1, quiet)
    }

    pub(super) fn fetch_list_element(&mut self, container: Operand, key: Operand) -> Option<Val> {
        let array = self.read(container, Types::ARRAY)?;
        self.read_element(array, self.seen_operand(container), key, 1, false)
    }

    /// `step` numbers this in the instruction's path.
    pub(super) fn read_element(
        &mut self,
        container: Val,
        seen: Seen,
        key: Operand,
        step: usize,
        quiet: bool,
    ) -> Option<Val> {
        let (likely, element) = (guess(container.types(), seen), self.seen(Subject::Step(step)));
        let is_regular =
            likely == Types::STRING && self.likely(key) == Types::INT || likely.within(Types::ARRAY | Types::NULL);
        if !is_regular || element.forms.contains(Forms::IRREGULAR) {
            return self.read_element_of_anything(container, likely, key, element, quiet);
        }
        if likely == Types::STRING {
            let (string, offset) = (self.narrow(container, Types::STRING)?, self.read(key, Types::INT)?);
            let may_be_missing = element.types.contains(Types::UNDEFINED) || quiet && self.is_wary();
            return (quiet || !may_be_missing).then(|| self.read_byte(string.payload, offset.payload, may_be_missing));
        }
        let may_be_null = quiet && (likely.contains(Types::NULL) || self.is_wary());
        let types = if may_be_null { Types::ARRAY | Types::NULL } else { Types::ARRAY };
        likely.within(types).then_some(())?;
        let (container, key) = (self.narrow(container, types)?, self.read_key(key)?);
        // The empty array is never freed.
        let (is_array, empty) = (self.is_among(container, Types::ARRAY), self.int(Array::new().address() as i64));
        let array = self.select(is_array, container.payload, empty);
        let cell = self.find_element(array, seen.forms, key, element, quiet);
        self.fetch_stored(cell, element, Types::VALUE.into(), quiet)
    }

    fn read_element_of_anything(
        &mut self,
        container: Val,
        likely: Types,
        key: Operand,
        element: Seen,
        quiet: bool,
    ) -> Option<Val> {
        (!likely.contains(Types::OBJECT) && (quiet || !element.types.contains(Types::UNDEFINED))).then_some(())?;
        let (container, key) = (self.narrow(container, Types::VALUE - Types::OBJECT)?, self.read(key, KEY)?);
        let arguments = [self.word(container), container.tag, key.payload, key.tag];
        let payload = self.call(routines::element_of_anything as *const (), &arguments);
        let tag = self.second_result(payload);
        let types = if quiet { Types::VALUE | Types::UNDEFINED } else { Types::VALUE };
        let least = self.int(if quiet { 0 } else { opline_heap::tag::UNDEFINED.into() });
        let is_found = self.compare(Comparison::Less, least, tag);
        self.guard(is_found);
        Some(self.defined(Val { kind: types.into(), tag, payload, hold: Hold::Borrowed }))
    }

    pub(super) fn byte_string(&mut self, byte: V) -> Val {
        let first = self.int(layout::byte_strings() as i64);
        let distance = self.arithmetic_with(Arithmetic::ShiftLeft, byte, layout::BYTE_STRING_STRIDE.ilog2().into());
        let (tag, payload) =
            (self.int(Str::byte_value(0).tag().into()), self.arithmetic(Arithmetic::Add, first, distance));
        Val { kind: Types::STRING.into(), tag, payload, hold: Hold::Lasting }
    }

    fn read_byte(&mut self, string: V, offset: V, may_be_missing: bool) -> Val {
        let length = self.string_length(string);
        let is_within = self.compare(Comparison::Below, offset, length);
        if !may_be_missing {
            self.guard(is_within);
        }
        self.choose(is_within, Odds::Even, &mut |builder, is_within| {
            if is_within {
                let byte = builder.byte_at(string, offset);
                return builder.byte_string(byte);
            }
            let counts_from_end = builder.compare_with(Comparison::Less, offset, 0);
            builder.guard_that(counts_from_end, false);
            builder.bare(Types::NULL)
        })
    }

    pub(super) fn new_array(&mut self, items: &[ArrayItem]) -> Option<Val> {
        let mut model = Array::new();
        for key in items.iter().filter_map(|item| item.key) {
            model.set(Key::from_value(self.literal(Operand::Const(key))?)?, Value::NULL);
        }
        (model.is_empty() || model.len() == items.len()).then_some(())?;
        let values: Vec<Val> = items.iter().map(|item| self.read_item(item.value)).collect::<Option<_>>()?;
        let array = if model.is_empty() {
            let length = self.int(items.len() as i64);
            self.call(routines::new_list as *const (), &[length])
        } else {
            let shape = self.keep(Shape::of(&model));
            self.call(routines::new_record as *const (), &[shape])
        };
        let cells = self.array_word(array, layout::ARRAY_VALUES);
        for (position, value) in values.into_iter().enumerate() {
            let value = self.claim_owned(value);
            self.write_parts(cells, position * CELL, value, true);
        }
        Some(self.fresh(Types::ARRAY.into(), array))
    }

    /// A temporary that holds a reference goes into an array as that reference, which is left to the executor.
    pub(super) fn read_item(&mut self, item: Operand) -> Option<Val> {
        let is_plain =
            |cell| self.holds_reference(super::operands::Location::Cell(cell), self.seen_operand(item)) == Some(false);
        (!matches!(item, Operand::Tmp(_)) || self.operand_cell(item).is_some_and(is_plain))
            .then(|| self.read_any(item))?
    }
}
