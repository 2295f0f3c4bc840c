//! Reading values where they are, and narrowing them to the types that were seen.

use opline_bytecode::{FunctionId, Operand};
use opline_heap::{layout, tag};
use opline_runtime::{Str, Value};

use super::Builder;
use super::emit::{Areas, REFERENCES, TAGS, payload_areas};
use super::state::{Hold, Kind, Slot, Val};
use crate::feedback::{Forms, Seen, Subject};
use crate::ir::{Arithmetic, Comparison, Op, V, Width};
use crate::routines::MISSING;
use crate::types::Types;

/// A cell outside the frames, and the regions that it may be in.
#[derive(Clone, Copy)]
pub struct Memory {
    pub base: V,
    pub offset: usize,
    pub regions: Areas,
}

#[derive(Clone, Copy)]
pub enum Location {
    Cell(usize),
    Memory(Memory),
}

/// Those of the known types that are likely.
pub fn guess(known: Types, seen: Seen) -> Types {
    let known = if known.contains(Types::REFERENCE) { known | Types::VALUE } else { known } - Types::REFERENCE;
    Some(known & seen.types).filter(|likely| !likely.is_empty()).unwrap_or(known)
}

impl Builder<'_> {
    /// Whether a tag, which is of one of the known types, is of one of those wanted.
    pub(super) fn has_types(&mut self, tag: V, known: Types, wanted: Types) -> V {
        let known = self.graph.constant(tag).map_or(known, Types::of_tag);
        let (yes, no) = (known & wanted, known - wanted);
        if yes.is_empty() || no.is_empty() {
            return self.int(no.is_empty().into());
        }
        if let (Types::BOOL, Op::Arithmetic(Arithmetic::Add, flag, _)) = (known, self.graph.op(tag)) {
            return if yes == Types::TRUE { flag } else { self.not(flag) };
        }
        match (yes.only_tag(), no.only_tag(), yes.tag()) {
            (Some(only), ..) => self.equals(tag, only.into()),
            (_, Some(other), _) => self.compare_with(Comparison::NotEqual, tag, other.into()),
            (.., Some(counted)) => {
                let kind = self.arithmetic_with(Arithmetic::And, tag, 0xff);
                self.equals(kind, (counted & 0xff).into())
            }
            _ => {
                // A shift looks only at the low bits of its count.
                let mask = self.int(yes.bits().into());
                let shifted = self.arithmetic(Arithmetic::ShiftRightUnsigned, mask, tag);
                self.arithmetic_with(Arithmetic::And, shifted, 1)
            }
        }
    }

    pub(super) fn is_among(&mut self, value: Val, wanted: Types) -> V {
        self.has_types(value.tag, value.types(), wanted)
    }

    fn with_kind(&mut self, value: Val, kind: Kind) -> Val {
        let types = kind.types;
        let payload =
            if types.within(Types::BARE) { self.int(0) } else { self.represent(value.payload, types == Types::FLOAT) };
        let tag = types.only_tag().map_or(value.tag, |tag| self.int(tag.into()));
        Val { kind, tag, payload, hold: if types.intersects(Types::COUNTED) { value.hold } else { Hold::Owned } }
    }

    /// Notes what has been proven of a value, in every cell that has it.
    pub(super) fn assume(&mut self, value: Val, kind: Kind) -> Val {
        for cell in self.state.cells_where(|_, slot| slot.parts == Some((value.tag, value.payload))) {
            let (slot, contents) = (self.slot(cell), self.contents(cell));
            if slot.kind.covers(kind) {
                let Val { tag, payload, hold, .. } = self.with_kind(contents, kind);
                self.state.set(cell, Slot { kind, parts: Some((tag, payload)), hold, ..slot });
            }
        }
        let narrowed = self.with_kind(value, kind);
        self.unowned(narrowed)
    }

    pub(super) fn assume_types(&mut self, value: Val, types: Types) -> Val {
        self.assume(value, Kind { types: value.types() & types, ..value.kind })
    }

    /// `None` if it cannot have any of these types.
    pub(super) fn narrow(&mut self, value: Val, types: Types) -> Option<Val> {
        if value.is(types) {
            return Some(value);
        }
        value.types().intersects(types).then_some(())?;
        let fits = self.is_among(value, types);
        self.guard(fits);
        Some(self.assume_types(value, types))
    }

    pub(super) fn tag_at(&mut self, cell: Memory) -> V {
        self.load(Width::Half, cell.base, cell.offset + layout::CELL_TAG, cell.regions & TAGS)
    }

    pub(super) fn payload_at(&mut self, cell: Memory, types: Types) -> V {
        let width = if types == Types::FLOAT { Width::Float } else { Width::Word };
        self.load(width, cell.base, cell.offset, cell.regions & payload_areas(types))
    }

    /// A cell's value with its own tag, guarded to have one of these types.
    pub(super) fn contents_at(&mut self, cell: Memory, types: Types) -> Option<Val> {
        let tag = self.tag_at(cell);
        let types = self.graph.constant(tag).map_or(types, |tag| types & Types::of_tag(tag));
        (!types.is_empty()).then_some(())?;
        let fits = self.has_types(tag, Types::all(), types);
        self.guard(fits);
        let payload = if types.within(Types::BARE) { self.int(0) } else { self.payload_at(cell, types) };
        Some(self.with_kind(Val { kind: types.into(), tag, payload, hold: Hold::Borrowed }, types.into()))
    }

    /// What a cell holds, whatever it is.
    pub(super) fn raw(&mut self, location: Location) -> Val {
        self.fetch_direct(location, Types::all()).expect("a cell has some type")
    }

    pub(super) fn inside_reference(reference: V) -> Memory {
        Memory { base: reference, offset: layout::REFERENCE_VALUE, regions: REFERENCES }
    }

    pub(super) fn known_types(&self, location: Location) -> Types {
        match location {
            Location::Cell(cell) => self.slot(cell).kind.types,
            Location::Memory(_) => Types::all(),
        }
    }

    /// Whether to expect a reference in a cell: always, never or sometimes (`None`).
    pub(super) fn holds_reference(&self, location: Location, seen: Seen) -> Option<bool> {
        match self.known_types(location) {
            Types::REFERENCE => Some(true),
            known if !known.contains(Types::REFERENCE) || !seen.forms.contains(Forms::REFERENCE) => Some(false),
            _ => (!seen.forms.contains(Forms::DIRECT)).then_some(true),
        }
    }

    /// The value in a cell, guarded to have one of these types.
    pub(super) fn fetch_direct(&mut self, location: Location, types: Types) -> Option<Val> {
        match location {
            Location::Cell(cell) => {
                let value = self.view(cell);
                self.narrow(value, types)
            }
            Location::Memory(cell) => {
                let value = self.contents_at(cell, types)?;
                let is_counted = self.may_be_counted(value.types(), Some(value.tag));
                Some(self.unowned(Val { hold: if is_counted { Hold::Borrowed } else { Hold::Owned }, ..value }))
            }
        }
    }

    /// Like [`Self::fetch_direct`], but follows a reference where one is likely.
    pub(super) fn fetch(&mut self, location: Location, seen: Seen, types: Types) -> Option<Val> {
        match self.holds_reference(location, seen) {
            Some(false) => self.fetch_direct(location, types),
            Some(true) => {
                let reference = self.fetch_direct(location, Types::REFERENCE)?;
                self.fetch_direct(Location::Memory(Self::inside_reference(reference.payload)), types)
            }
            None => {
                let outer = self.raw(location);
                let (is_reference, payload) = (self.is_among(outer, Types::REFERENCE), self.word(outer));
                let nothing = self.address(&raw const MISSING);
                let inner = Self::inside_reference(self.select(is_reference, payload, nothing));
                let (inner_tag, inner_payload) = (self.tag_at(inner), self.payload_at(inner, Types::all()));
                let tag = self.select(is_reference, inner_tag, outer.tag);
                let payload = self.select(is_reference, inner_payload, payload);
                self.narrow(
                    Val { kind: (Types::all() - Types::REFERENCE).into(), tag, payload, hold: Hold::Borrowed },
                    types,
                )
            }
        }
    }

    /// Reads from the heap for any use. One type is assumed where that is cheap and seems safe.
    pub(super) fn fetch_stored(&mut self, cell: Memory, seen: Seen, declared: Kind, quiet: bool) -> Option<Val> {
        let may_be_missing = seen.types.contains(Types::UNDEFINED);
        let is_steady = seen.types.tag().is_some() && !seen.types.intersects(Types::BARE) && !quiet && !self.is_wary();
        let types = if is_steady { seen.types & declared.types } else { declared.types };
        let types = if quiet { types | Types::UNDEFINED } else { (!may_be_missing).then_some(types)? };
        let value = self.fetch(Location::Memory(cell), seen, types)?;
        Some(self.defined(Val { kind: Kind { types: value.types(), ..declared }, ..value }))
    }

    /// With null for undefined.
    pub(super) fn defined(&mut self, value: Val) -> Val {
        if !value.types().contains(Types::UNDEFINED) {
            return value;
        }
        let (is_undefined, null) = (self.is_among(value, Types::UNDEFINED), self.int(tag::NULL.into()));
        let tag = self.select(is_undefined, null, value.tag);
        Val { kind: Kind { types: (value.types() - Types::UNDEFINED) | Types::NULL, ..value.kind }, tag, ..value }
    }

    pub(super) fn literal(&self, operand: Operand) -> Option<&'static Value> {
        if let Operand::Const(index) = operand { Some(&self.code().body.literals[index.0 as usize]) } else { None }
    }

    pub(super) fn literal_name(&self, operand: Operand) -> Option<&'static Str> {
        self.literal(operand)?.as_string()
    }

    /// `None` for a constant, and for `$this` where there never is one.
    pub(super) fn operand_cell(&self, operand: Operand) -> Option<usize> {
        match operand {
            Operand::Cv(variable) => Some(self.variable(variable.0)),
            Operand::Tmp(temporary) => Some(self.temporary(temporary)),
            Operand::This => Some(self.frame().base).filter(|&cell| self.state.get(cell).is_some()),
            Operand::Const(_) => None,
        }
    }

    pub(super) fn may_have_this(&self) -> bool {
        let function = self.function();
        !function.is_static()
            && (function.scope.is_some() || function.is_closure() || function.id == FunctionId::SCRIPT)
    }

    pub(super) fn seen_operand(&self, operand: Operand) -> Seen {
        let mut seen = Seen::default();
        match operand {
            Operand::Cv(variable) => seen = self.seen(Subject::Slot(variable.0)),
            Operand::Tmp(temporary) => seen = self.seen(Subject::Slot(self.code().slot(temporary))),
            Operand::This => {
                seen = self.seen(Subject::Receiver);
                seen.types = Types::OBJECT;
            }
            Operand::Const(_) => self.literal(operand).into_iter().for_each(|literal| seen.add(literal)),
        }
        seen
    }

    /// The types that an operand is likely to have.
    pub(super) fn likely(&self, operand: Operand) -> Types {
        let known = self.operand_cell(operand).map_or(Types::all(), |cell| self.slot(cell).kind.types);
        guess(known, self.seen_operand(operand))
    }

    /// An operand, guarded to have one of these types. `None` if it was seen to have another.
    pub(super) fn read(&mut self, operand: Operand, types: Types) -> Option<Val> {
        let is_unseen = self.seen_operand(operand).types.is_empty();
        (is_unseen || self.likely(operand).within(types)).then_some(())?;
        match self.literal(operand) {
            Some(literal) => Some(self.constant(literal)),
            None => self.fetch(Location::Cell(self.operand_cell(operand)?), self.seen_operand(operand), types),
        }
    }

    /// Like [`Self::read`], guarded to have only the types that are likely.
    pub(super) fn read_likely(&mut self, operand: Operand, types: Types) -> Option<Val> {
        self.read(operand, Some(self.likely(operand)).filter(|likely| likely.within(types))?)
    }

    pub(super) fn read_any(&mut self, operand: Operand) -> Option<Val> {
        self.read(operand, Types::VALUE)
    }

    /// An undefined variable reads as null.
    pub(super) fn read_quietly(&mut self, operand: Operand) -> Option<Val> {
        let may_be_undefined = matches!(operand, Operand::Cv(_)) && self.likely(operand).contains(Types::UNDEFINED);
        let value =
            self.read(operand, if may_be_undefined { Types::VALUE | Types::UNDEFINED } else { Types::VALUE })?;
        Some(self.defined(value))
    }
}
