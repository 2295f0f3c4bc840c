//! `foreach` over an array by value. The position stays in the iterator's cell.

use opline_bytecode::{Destination, Operand, Target, Tmp};
use opline_heap::{layout, tag};

use super::Builder;
use super::elements::{KEY, element_at};
use super::emit::POSITIONS;
use super::merge::Odds;
use super::operands::Location;
use super::places::Spot;
use super::state::{CELL, Hold, SCRATCH, Val};
use crate::feedback::{Forms, Subject};
use crate::ir::{Arithmetic, Comparison, V, Width};
use crate::routines;
use crate::types::Types;

impl Builder<'_> {
    fn set_position(&mut self, iterator: usize, position: V) {
        let offset = iterator * CELL + layout::CELL_SPARE;
        self.store(Width::Half, self.root, offset, position);
        self.clobber(POSITIONS);
        self.note_contents(Width::Half, self.root, offset, position, POSITIONS);
    }

    pub(super) fn iterate_start(&mut self, result: Tmp, subject: Operand) -> Option<()> {
        let (array, zero) = (self.read(subject, Types::ARRAY)?, self.int(0));
        self.set_position(self.temporary(result), zero);
        self.give(result, array)
    }

    pub(super) fn iterate_next(
        &mut self,
        iterator: Tmp,
        value: Destination,
        key: Option<Destination>,
        target: Target,
    ) -> Option<()> {
        if self.likely(Operand::Tmp(iterator)) != Types::ARRAY {
            return self.advance(iterator, value, key, target);
        }
        let (cell, forms) = (self.temporary(iterator), self.seen_operand(Operand::Tmp(iterator)).forms);
        let element = self.seen(Subject::Step(1));
        let is_direct = |destination| match destination {
            Destination::Cv(variable) => {
                self.holds_reference(Location::Cell(self.variable(variable.0)), self.seen(Subject::Slot(variable.0)))
                    == Some(false)
            }
            Destination::Tmp(_) => true,
        };
        (is_direct(value) && key.is_none_or(is_direct) && key != Some(value)).then_some(())?;
        let array = self.read(Operand::Tmp(iterator), Types::ARRAY)?.payload;
        let mut position = self.load(Width::Half, self.root, cell * CELL + layout::CELL_SPARE, POSITIONS);
        if element.forms.contains(Forms::HOLES) || self.is_wary() {
            let holes = self.array_half(array, layout::ARRAY_HOLES);
            position = self.choose_word(holes, Odds::Even, &mut |builder, has_holes| {
                if has_holes { builder.call(routines::seek as *const (), &[array, position]) } else { position }
            });
        }
        let used = self.array_half(array, layout::ARRAY_USED);
        let has_more = self.compare(Comparison::Below, position, used);
        let [more, done] = self.fork(has_more, Odds::Even);
        if let Some(edge) = more {
            self.resume(edge);
            match self.next_element(array, forms, position, [Some(value), key]) {
                Some(()) => {
                    let next = self.arithmetic_with(Arithmetic::Add, position, 1);
                    self.set_position(cell, next);
                    self.goto(target.0);
                }
                None => self.leave(crate::exit::Reason::Guard(self.frame().index)),
            }
        }
        if let Some(edge) = done {
            self.resume(edge);
            self.proceed();
        }
        Some(())
    }

    fn next_element(
        &mut self,
        array: V,
        forms: Forms,
        position: V,
        destinations: [Option<Destination>; 2],
    ) -> Option<()> {
        let cell = element_at(self.cell_at_position(array, position));
        let value = self.fetch_stored(cell, self.seen(Subject::Step(1)), Types::VALUE.into(), false)?;
        let key = destinations[1].map(|_| self.current_key(array, forms, position));
        for (destination, new) in destinations.into_iter().zip([Some(value), key]) {
            if let Some((Destination::Cv(variable), new)) = destination.zip(new) {
                let spot = Spot::at(Location::Cell(self.variable(variable.0)), self.seen(Subject::Slot(variable.0)));
                self.prepare_store(spot, new.types())?;
            }
        }
        key.inspect(|&key| self.put(SCRATCH, key));
        self.place_elements(destinations[0]?, value, destinations[1]);
        Some(())
    }

    /// The key waits in the scratch cell, where releasing the old value cannot harm it.
    pub(super) fn place_elements(&mut self, destination: Destination, value: Val, key: Option<Destination>) {
        self.place_element(destination, value);
        if let Some(destination) = key {
            let key = self.take(SCRATCH);
            self.place_element(destination, key);
        }
    }

    fn place_element(&mut self, destination: Destination, value: Val) {
        match destination {
            Destination::Cv(variable) => self.assign_cell(self.variable(variable.0), value),
            Destination::Tmp(temporary) => self.put(self.temporary(temporary), value),
        }
    }

    fn current_key(&mut self, array: V, forms: Forms, position: V) -> Val {
        let keys = self.array_word(array, layout::ARRAY_KEYS);
        if !forms.contains(Forms::TABLE) && !self.is_wary() {
            self.guard_that(keys, false);
        }
        self.choose(keys, Odds::Even, &mut |builder, is_table| {
            if !is_table {
                return builder.scalar(Types::INT, position);
            }
            let (payload, is_string) = builder.key_at_position(keys, position);
            let (string, int) = (builder.int(tag::STRING.into()), builder.int(tag::INT.into()));
            Val { kind: KEY.into(), tag: builder.select(is_string, string, int), payload, hold: Hold::Borrowed }
        })
    }
}
