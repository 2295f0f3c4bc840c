//! Moving values between cells and registers, and taking and giving back their counts.
//!
//! The first frame's variables are always in memory and own their values. Everything else is written only when
//! something can look, and takes a count only when what it borrows from may change.

use opline_heap::{layout, tag};
use opline_runtime::{ObjectExt, Value};

use super::Builder;
use super::emit::COUNTS;
use super::state::{CELL, HEADER_CELLS, Hold, Kind, SCRATCH, Slot, Val};
use crate::ir::{Arithmetic, Op, V, Width};
use crate::types::Types;

impl Builder<'_> {
    /// A value of one type that has no count.
    pub(super) fn scalar(&mut self, types: Types, payload: V) -> Val {
        let tag = self.int(types.tag().expect("one type").into());
        Val { kind: types.into(), tag, payload, hold: Hold::Owned }
    }

    pub(super) fn bare(&mut self, types: Types) -> Val {
        let zero = self.int(0);
        self.scalar(types, zero)
    }

    /// A string, array, object or reference whose count is ours.
    pub(super) fn fresh(&mut self, kind: Kind, payload: V) -> Val {
        Val { kind, ..self.scalar(kind.types, payload) }
    }

    /// From 0 or 1.
    pub(super) fn boolean(&mut self, flag: V) -> Val {
        match self.known_condition(flag) {
            Some(holds) => self.bare(if holds { Types::TRUE } else { Types::FALSE }),
            None => {
                let tag = self.arithmetic_with(Arithmetic::Add, flag, tag::FALSE.into());
                Val { kind: Types::BOOL.into(), tag, ..self.bare(Types::FALSE) }
            }
        }
    }

    /// A value that lasts as long as the engine.
    pub(super) fn constant(&mut self, value: &Value) -> Val {
        let types = Types::of(value);
        let payload = match value.as_float() {
            Some(float) => self.float(float),
            None => self.int(if types.within(Types::BARE) { 0 } else { value.payload() as i64 }),
        };
        let kind = value.as_object().map_or(types.into(), |object| Kind::object(object.class(), true));
        let hold = if value.is_counted() { Hold::Lasting } else { Hold::Owned };
        Val { kind, tag: self.int(value.tag().into()), payload, hold }
    }

    pub(super) fn word(&mut self, value: Val) -> V {
        self.represent(value.payload, false)
    }

    pub(super) fn may_be_counted(&self, types: Types, tag: Option<V>) -> bool {
        let known = tag.and_then(|tag| self.graph.constant(tag));
        types.intersects(Types::COUNTED) && known.is_none_or(|tag| tag as u32 & tag::COUNTED != 0)
    }

    pub(super) fn slot_may_be_counted(&self, slot: &Slot) -> bool {
        self.may_be_counted(slot.kind.types, slot.parts.map(|parts| parts.0))
    }

    pub(super) fn new_version(&mut self) -> u32 {
        self.serial += 1;
        self.serial
    }

    pub(super) fn slot(&self, cell: usize) -> Slot {
        self.state.get(cell).expect("the verifier proved that the cell is live")
    }

    pub(super) fn cell_address(&mut self, cell: usize) -> V {
        self.offset(self.root, (cell * CELL) as i32)
    }

    /// The cell's value exactly as the cell has it.
    pub(super) fn contents(&mut self, cell: usize) -> Val {
        let slot = self.slot(cell);
        let (tag, payload) = slot.parts.unwrap_or_else(|| {
            let types = slot.kind.types;
            let tag = match types.only_tag() {
                Some(tag) => self.int(tag.into()),
                None => self.load_afresh(Width::Half, self.root, cell * CELL + layout::CELL_TAG),
            };
            let width = if types == Types::FLOAT { Width::Float } else { Width::Word };
            (tag, if types.within(Types::BARE) { self.int(0) } else { self.load_afresh(width, self.root, cell * CELL) })
        });
        self.state.set(cell, Slot { parts: Some((tag, payload)), ..slot });
        Val { kind: slot.kind, tag, payload, hold: slot.hold }
    }

    /// A copy that depends on the cell.
    pub(super) fn view(&mut self, cell: usize) -> Val {
        let value = self.contents(cell);
        if !self.may_be_counted(value.types(), Some(value.tag)) {
            return Val { hold: Hold::Owned, ..value };
        }
        self.unowned(Val { hold: Hold::Lent(cell), ..value })
    }

    /// Literals have counts too, so a copy that has not taken one yet need not know whether it is a literal.
    pub(super) fn unowned(&mut self, value: Val) -> Val {
        match value.types().tag() {
            Some(tag) if value.hold != Hold::Owned => Val { tag: self.int(tag.into()), ..value },
            _ => value,
        }
    }

    /// Defines a cell that holds nothing, in registers only.
    pub(super) fn put(&mut self, cell: usize, value: Val) {
        let hold = if self.may_be_counted(value.types(), Some(value.tag)) { value.hold } else { Hold::Owned };
        let (parts, version) = (Some((value.tag, value.payload)), self.new_version());
        self.state.set(cell, Slot { kind: value.kind, parts, hold, is_stored: false, version });
    }

    /// Notes that something else has written the cell.
    pub(super) fn put_in_memory(&mut self, cell: usize, kind: Kind) {
        let version = self.new_version();
        self.state.set(cell, Slot { kind, parts: None, hold: Hold::Owned, is_stored: true, version });
    }

    pub(super) fn take(&mut self, cell: usize) -> Val {
        let value = self.contents(cell);
        self.state.remove(cell);
        value
    }

    /// Takes the value out of a cell that others may have borrowed from.
    pub(super) fn vacate(&mut self, cell: usize) -> Val {
        let hold = self.slot(cell).hold;
        for dependant in self.state.cells_where(|_, slot| slot.hold == Hold::Lent(cell)) {
            match hold {
                Hold::Owned => self.own(dependant),
                _ => self.state.set(dependant, Slot { hold, ..self.slot(dependant) }),
            }
        }
        self.take(cell)
    }

    pub(super) fn write_parts(&mut self, base: V, offset: usize, value: Val, writes_tag: bool) {
        if !value.is(Types::BARE) {
            self.store(Width::Word, base, offset, value.payload);
        }
        if writes_tag {
            self.store(Width::Half, base, offset + layout::CELL_TAG, value.tag);
        }
    }

    pub(super) fn flush(&mut self, cell: usize) {
        if !self.slot(cell).is_stored {
            let value = self.contents(cell);
            self.write_parts(self.root, cell * CELL, value, true);
            self.state.set(cell, Slot { is_stored: true, ..self.slot(cell) });
        }
    }

    pub(super) fn retained(&mut self, value: Val) -> Val {
        if value.hold != Hold::Owned && self.may_be_counted(value.types(), Some(value.tag)) {
            self.emit(Op::Retain { tag: value.tag, payload: value.payload }, false);
            self.clobber(COUNTS);
        }
        Val { hold: Hold::Owned, ..value }
    }

    pub(super) fn own(&mut self, cell: usize) {
        if cell != 0 && self.slot(cell).hold != Hold::Owned {
            let value = self.contents(cell);
            self.retained(value);
            self.state.set(cell, Slot { hold: Hold::Owned, ..self.slot(cell) });
        }
    }

    /// Comes before anything that may free or change a value of these types.
    pub(super) fn own_borrowed(&mut self, types: Types) {
        for cell in self.state.cells_where(|_, slot| slot.hold == Hold::Borrowed && slot.kind.types.intersects(types)) {
            self.own(cell);
        }
    }

    pub(super) fn own_copies_of(&mut self, cell: usize) {
        self.state.cells_where(|_, slot| slot.hold == Hold::Lent(cell)).into_iter().for_each(|copy| self.own(copy));
    }

    /// Lets a routine or the executor do anything with the cell.
    pub(super) fn surrender(&mut self, cell: usize) {
        self.own_copies_of(cell);
        self.own(cell);
        self.flush(cell);
    }

    /// Comes before a release, which any unowned value in a register must survive.
    pub(super) fn prepare_release(&mut self, types: Types) {
        let is_container = types.intersects(Types::CONTAINER);
        self.own_borrowed(if is_container { Types::COUNTED } else { Types::STRING });
        self.state.needs_poll |= is_container;
        self.clobber(COUNTS);
    }

    pub(super) fn release(&mut self, value: Val) {
        if value.hold == Hold::Owned && self.may_be_counted(value.types(), Some(value.tag)) {
            self.prepare_release(value.types());
            self.emit(Op::Release { tag: value.tag, payload: value.payload }, false);
        }
    }

    /// If the value is a copy of something that this instruction consumes, takes over what that holds.
    pub(super) fn claim(&mut self, value: Val) -> Val {
        match value.hold {
            Hold::Lent(cell) if self.consumed.contains(&cell) && self.state.get(cell).is_some() => {
                Val { kind: value.kind, ..self.vacate(cell) }
            }
            _ => value,
        }
    }

    /// A value for the heap, or for a callee.
    pub(super) fn claim_owned(&mut self, value: Val) -> Val {
        let value = self.claim(value);
        self.retained(value)
    }

    /// Replaces the value of a variable that is no reference.
    pub(super) fn assign_cell(&mut self, cell: usize, value: Val) {
        let is_in_first_frame = self.frames.len() == 1;
        // Variables are released in order, and the one that lends must not be freed before one that borrows.
        let is_sibling = matches!(value.hold, Hold::Lent(from) if from >= self.frame().base + HEADER_CELLS);
        let value = if is_in_first_frame || is_sibling { self.retained(value) } else { value };
        let was_stored = self.slot(cell).is_stored;
        let old = self.vacate(cell);
        self.put(cell, value);
        if is_in_first_frame {
            self.write_parts(self.root, cell * CELL, value, !was_stored || old.tag != value.tag);
            self.state.set(cell, Slot { is_stored: true, ..self.slot(cell) });
        }
        self.release(old);
    }

    /// Keeps a value safe while others are released.
    pub(super) fn sheltering(&mut self, value: Val, action: impl FnOnce(&mut Self)) -> Val {
        self.put(SCRATCH, value);
        action(self);
        self.take(SCRATCH)
    }

    pub(super) fn release_consumed(&mut self) {
        for position in 0..self.consumed.len() {
            if self.state.get(self.consumed[position]).is_some() {
                let value = self.vacate(self.consumed[position]);
                self.release(value);
            }
        }
    }

    /// Releases the instruction's operands, and puts a value in a cell, which may be one of theirs.
    pub(super) fn deliver(&mut self, cell: Option<usize>, value: Val) {
        let value = self.claim(value);
        let Some(cell) = cell else {
            self.release(value);
            return self.release_consumed();
        };
        let value = self.sheltering(value, Self::release_consumed);
        self.put(cell, value);
    }
}
