//! Yielding, and iterating over what is no plain array.

use opline_bytecode::{Destination, Instruction, Operand, Target, Tmp};

use super::Builder;
use super::operands::Location;
use super::state::{CELL, Hold, SCRATCH, Val};
use crate::feedback::Subject;
use crate::ir::End;
use crate::routines;
use crate::types::Types;

impl Builder<'_> {
    pub(super) fn yield_value(
        &mut self,
        result: Option<Tmp>,
        value: Option<Operand>,
        key: Option<Operand>,
    ) -> Option<()> {
        self.state.calls.is_empty().then_some(())?;
        let value = match value {
            Some(value) => self.read_any(value)?,
            None => self.bare(Types::NULL),
        };
        let key = key.map_or(Some(None), |key| self.read_any(key).map(Some))?;
        let (value, key) = (self.claim_owned(value), key.map(|key| self.claim_owned(key)));
        self.release_consumed();
        self.state.cells_where(|cell, _| cell != 0).into_iter().for_each(|cell| self.surrender(cell));
        self.write_position(0, self.frame().index);
        let zero = self.int(0);
        let (key, key_tag) = key.map_or((zero, zero), |key| (self.word(key), key.tag));
        let receiver = result.map_or(zero, |result| self.cell_address(self.temporary(result)));
        let arguments = [self.root, self.word(value), value.tag, key, key_tag, receiver];
        let payload = self.call(routines::yield_value as *const (), &arguments);
        let tag = self.second_result(payload);
        self.end(End::Return { payload, tag });
        Some(())
    }

    fn iterates_by_reference(&self, iterator: Tmp) -> Option<bool> {
        (0..self.frame().index).rev().find_map(|index| match *self.code().instruction(index) {
            Instruction::IterateStart { by_reference, result, .. } if result == iterator => Some(by_reference),
            _ => None,
        })
    }

    /// The iteration may run any code, so it comes last: nothing can be checked after it.
    pub(super) fn advance(
        &mut self,
        iterator: Tmp,
        value: Destination,
        key: Option<Destination>,
        target: Target,
    ) -> Option<()> {
        let by_reference = self.iterates_by_reference(iterator).filter(|_| !self.frame().is_exposed)?;
        for destination in key.into_iter().chain((!by_reference).then_some(value)) {
            if let Destination::Cv(variable) = destination {
                let (location, seen) =
                    (Location::Cell(self.variable(variable.0)), self.seen(Subject::Slot(variable.0)));
                (self.holds_reference(location, seen) == Some(false) && key != Some(value)).then_some(())?;
                self.fetch_direct(location, Types::REFERENCE.complement())?;
            }
        }
        self.surrender(self.temporary(iterator));
        self.prepare_call_out();
        let key_cell = self.frame().base + self.function().frame_bytes.get() as usize / CELL;
        self.needed_bytes = self.needed_bytes.max((key_cell + 1) * CELL);
        let key_address = if key.is_some() { self.cell_address(key_cell) } else { self.int(0) };
        let arguments = [
            self.engine_address(),
            self.cell_address(self.frame().base),
            self.cell_address(self.temporary(iterator)),
            key_address,
        ];
        let payload = self.call(routines::advance as *const (), &arguments);
        let tag = self.second_result(payload);
        self.after_call_out();
        self.unless_thrown(tag, None);
        self.state.needs_poll = true;
        let has_more = self.has_types(tag, Types::all(), Types::UNDEFINED.complement());
        self.jump_if(has_more, target, &mut |builder, has_more| {
            if !has_more {
                return;
            }
            let types = if by_reference { Types::UNDEFINED.complement() } else { Types::VALUE };
            if key.is_some() {
                builder.put_in_memory(key_cell, Types::VALUE.into());
                let key = builder.take(key_cell);
                builder.put(SCRATCH, key);
            }
            builder.place_elements(value, Val { kind: types.into(), tag, payload, hold: Hold::Owned }, key);
        })
    }
}
