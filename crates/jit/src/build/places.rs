//! Walking to a place, and writing it.
//!
//! Separating an array and adding a null element on the way would change nothing if they were done again, so guards may
//! follow them.

use opline_bytecode::{Base, BinaryOp, Cv, IncDecOp, Operand, Place, Step, Tmp};
use opline_heap::{layout, tag};
use opline_runtime::{Property, TypeHint};
use opline_vm::tier::Use;

use super::Builder;
use super::elements::element_at;
use super::emit::{ARRAYS, COUNTS, ELEMENTS, NUMBERS, POINTERS, REFERENCES, STRINGS, TAGS, payload_areas};
use super::merge::Odds;
use super::operands::{Location, Memory, guess};
use super::operators::JOINABLE;
use super::state::{Hold, Val};
use crate::feedback::{Forms, Seen, Subject};
use crate::ir::{Arithmetic, Comparison, V, Width};
use crate::routines::{self, MISSING};
use crate::types::Types;

/// Where a walk has come to.
#[derive(Clone, Copy)]
pub struct Spot {
    pub location: Location,
    pub seen: Seen,
    pub property: Option<&'static Property>,
    /// It was just appended, and holds nothing.
    is_new: bool,
}

impl Spot {
    pub fn at(location: Location, seen: Seen) -> Self {
        Self { location, seen, property: None, is_new: false }
    }

    fn hint(&self) -> Option<&'static TypeHint> {
        self.property?.hint.as_ref()
    }
}

impl Builder<'_> {
    fn location_address(&mut self, location: Location) -> V {
        match location {
            Location::Cell(cell) => self.cell_address(cell),
            Location::Memory(cell) => self.offset(cell.base, cell.offset as i32),
        }
    }

    /// Follows a reference. With `replaces`, it must be one that no typed property holds.
    pub(super) fn dereference(&mut self, spot: Spot, replaces: bool) -> Option<Spot> {
        let (holds_reference, mut seen) = (self.holds_reference(spot.location, spot.seen), spot.seen);
        if holds_reference == Some(false) {
            return Some(spot);
        }
        seen.forms = (seen.forms - Forms::REFERENCE) | Forms::DIRECT;
        let (reference, inner) = if holds_reference.is_some() {
            let reference = self.fetch_direct(spot.location, Types::REFERENCE)?.payload;
            (reference, Self::inside_reference(reference))
        } else {
            let outer = self.raw(spot.location);
            let (is_reference, payload) = (self.is_among(outer, Types::REFERENCE), self.word(outer));
            let (inside, direct) =
                (self.offset(payload, layout::REFERENCE_VALUE as i32), self.location_address(spot.location));
            let regions = match spot.location {
                Location::Memory(cell) => cell.regions | REFERENCES,
                Location::Cell(cell) => {
                    self.surrender(cell);
                    self.put_in_memory(cell, Types::all().into());
                    REFERENCES
                }
            };
            let nothing = self.address(&raw const MISSING);
            (
                self.select(is_reference, payload, nothing),
                Memory { base: self.select(is_reference, inside, direct), offset: 0, regions },
            )
        };
        if replaces {
            let sources = self.load_afresh(Width::Word, reference, layout::REFERENCE_SOURCES);
            self.guard_that(sources, false);
        }
        Some(Spot { location: Location::Memory(inner), seen, ..spot })
    }

    /// Comes before a routine changes the array or string in a cell, and gives the cell's address.
    fn open_for_change(&mut self, location: Location) -> V {
        if let Location::Cell(cell) = location {
            self.surrender(cell);
        }
        self.location_address(location)
    }

    /// Comes after that.
    fn note_change(&mut self, location: Location, types: Types) {
        match location {
            Location::Cell(cell) => self.put_in_memory(cell, types.into()),
            Location::Memory(cell) => self.clobber(cell.regions & (TAGS | POINTERS)),
        }
        self.clobber(COUNTS);
    }

    /// The array in a spot that is no reference, once nothing else shares it.
    fn unique_array(&mut self, spot: Spot) -> Option<V> {
        self.own_borrowed(Types::ARRAY);
        let array = match spot.location {
            Location::Memory(cell) => self.contents_at(cell, Types::ARRAY)?,
            Location::Cell(cell) => {
                self.fetch_direct(spot.location, Types::ARRAY)?;
                self.own_copies_of(cell);
                self.own(cell);
                self.contents(cell)
            }
        };
        let count = self.load(Width::Half, array.payload, layout::COUNT, COUNTS);
        let (is_counted, is_only) = (self.equals(array.tag, tag::ARRAY.into()), self.equals(count, 1));
        let is_unique = self.both(is_counted, is_only);
        if self.known_condition(is_unique) == Some(true) {
            return Some(array.payload);
        }
        if !spot.seen.forms.contains(Forms::SHARED) && !self.is_wary() {
            self.guard(is_unique);
            return Some(array.payload);
        }
        let address = self.open_for_change(spot.location);
        let unique = self.choose_word(is_unique, Odds::Likely, &mut |builder, is_unique| {
            if is_unique { array.payload } else { builder.call(routines::separate as *const (), &[address]) }
        });
        self.note_change(spot.location, Types::ARRAY);
        let (value, one) = (self.fresh(Types::ARRAY.into(), unique), self.int(1));
        self.note_value(spot.location, value);
        self.note_contents(Width::Half, unique, layout::COUNT, one, COUNTS);
        Some(unique)
    }

    /// Notes what has been stored in a cell.
    fn note_value(&mut self, location: Location, value: Val) {
        match location {
            Location::Cell(cell) => {
                self.state.set(cell, super::state::Slot { parts: Some((value.tag, value.payload)), ..self.slot(cell) });
            }
            Location::Memory(Memory { base, offset, regions }) => {
                self.note_contents(Width::Half, base, offset + layout::CELL_TAG, value.tag, regions & TAGS);
                let width = if value.is(Types::FLOAT) { Width::Float } else { Width::Word };
                if !value.is(Types::BARE) {
                    self.note_contents(width, base, offset, value.payload, regions & payload_areas(value.types()));
                }
            }
        }
    }

    /// An element to write. With `adds`, one that is missing is added as null. Without a key, it is appended.
    fn enter_element(&mut self, spot: Spot, key: Option<Operand>, element: Seen, adds: bool) -> Option<Spot> {
        let key = key.map(|key| self.read_key(key)).map_or(Some(None), |key| key.map(Some))?;
        let likely = guess(self.known_types(spot.location), spot.seen);
        let is_untyped = spot.hint().is_none() && self.holds_reference(spot.location, spot.seen) == Some(false);
        let may_create = adds && is_untyped && likely.intersects(Types::NOTHING);
        let types = if may_create { Types::ARRAY | Types::NOTHING } else { Types::ARRAY };
        let may_be_missing = element.types.contains(Types::UNDEFINED) || adds && self.is_wary();
        (likely.within(types) && (adds || !may_be_missing)).then_some(())?;
        let spot = self.dereference(spot, false)?;
        if let Some(assigned) = self.assigned_array {
            let container = self.fetch_direct(spot.location, types)?;
            let is_same = self.compare(Comparison::Equal, container.payload, assigned);
            self.guard_that(is_same, false);
        }
        let cell = match key {
            Some(key) if !may_create && !may_be_missing => {
                let array = self.unique_array(spot)?;
                let cell = self.find_element(array, spot.seen.forms, key, element, false);
                let tag = self.tag_at(cell);
                let is_there = self.has_types(tag, Types::all(), Types::UNDEFINED.complement());
                self.guard(is_there);
                return Some(Spot::at(Location::Memory(cell), element));
            }
            None if !may_create && !spot.seen.forms.contains(Forms::TABLE) => {
                let array = self.unique_array(spot)?;
                self.append_cell(array)
            }
            _ => {
                // A property that is undefined may be magic.
                let types = if spot.property.is_some() { types - Types::UNDEFINED } else { types };
                self.fetch_direct(spot.location, types)?;
                self.own_borrowed(Types::ARRAY);
                let (key, address) =
                    (key.unwrap_or_else(|| self.bare(Types::NULL)), self.open_for_change(spot.location));
                let cell = self.call(routines::add_element as *const (), &[address, key.payload, key.tag]);
                self.note_change(spot.location, Types::ARRAY);
                cell
            }
        };
        self.clobber(ARRAYS | ELEMENTS);
        self.guard(cell);
        let mut seen = element;
        seen.types = (seen.types - Types::UNDEFINED) | Types::NULL;
        Some(Spot { is_new: key.is_none(), ..Spot::at(Location::Memory(element_at(cell)), seen) })
    }

    /// Null if there is no key left.
    fn append_cell(&mut self, array: V) -> V {
        let (used, capacity) =
            (self.array_half(array, layout::ARRAY_USED), self.array_half(array, layout::ARRAY_CAPACITY));
        let (keys, next_index) =
            (self.array_word(array, layout::ARRAY_KEYS), self.array_word(array, layout::ARRAY_NEXT_INDEX));
        let (is_packed, has_room) = (self.equals(keys, 0), self.compare(Comparison::Below, used, capacity));
        let (fits, is_next) = (self.both(is_packed, has_room), self.compare(Comparison::LessOrEqual, next_index, used));
        let is_plain = self.both(fits, is_next);
        self.choose_word(is_plain, Odds::Likely, &mut |builder, is_plain| {
            if !is_plain {
                return builder.call(routines::append as *const (), &[array]);
            }
            let more = builder.arithmetic_with(Arithmetic::Add, used, 1);
            builder.store(Width::Half, array, layout::ARRAY_USED, more);
            builder.cell_at_position(array, used)
        })
    }

    /// `purpose` is that of the last step.
    fn walk_to(&mut self, base: Base, path: &[Step], purpose: Use, adds: bool) -> Option<Spot> {
        let seen = self.seen_base(base);
        let mut spot = match base {
            Base::Static { class, name } => {
                let writes = !matches!(path.first(), Some(Step::Property(_)));
                let (cell, property) = self.static_property(class, name, writes)?;
                Spot { property: Some(property), ..Spot::at(Location::Memory(cell), seen) }
            }
            // It may be one of the first frame's own variables, of which much is assumed.
            Base::Global(_) | Base::Superglobal(_) if !self.frames[0].is_exposed => {
                Spot::at(Location::Memory(self.global(base)?), seen)
            }
            Base::Cv(variable) => Spot::at(Location::Cell(self.variable(variable.0)), seen),
            _ if matches!(path.first(), Some(Step::Property(_))) => {
                Spot::at(Location::Cell(self.operand_cell(Self::base_operand(base)?)?), seen)
            }
            _ => return None,
        };
        // Nothing that can give up may follow an append.
        (!path.iter().rev().skip(1).any(|step| *step == Step::Append)).then_some(())?;
        for (number, &step) in (1..).zip(path) {
            let found = self.seen(Subject::Step(number));
            spot = match step {
                Step::Dim(key) => self.enter_element(spot, Some(key), found, adds)?,
                Step::Append => adds.then(|| self.enter_element(spot, None, found, adds))??,
                Step::Property(name) => {
                    let is_declared =
                        !found.types.is_empty() && !found.forms.intersects(Forms::IRREGULAR | Forms::MAGIC);
                    (is_declared && guess(self.known_types(spot.location), spot.seen) == Types::OBJECT).then_some(())?;
                    let mut object = self.fetch(spot.location, spot.seen, Types::OBJECT)?;
                    if object.kind.class.is_none() {
                        object.kind = super::state::Kind { types: Types::OBJECT, ..self.declared_kind(spot.hint()) };
                    }
                    let purpose = match path.get(number) {
                        None => purpose,
                        Some(Step::Property(_)) => Use::Read,
                        Some(_) => Use::Modify,
                    };
                    let (cell, property) = self.find_property(object, spot.seen, self.literal_name(name)?, purpose)?;
                    Spot { property: Some(property), ..Spot::at(Location::Memory(cell), found) }
                }
            };
        }
        Some(spot)
    }

    /// Checks that a spot can take a value, and gives the cell that will, with what that holds.
    pub(super) fn prepare_store(&mut self, spot: Spot, new: Types) -> Option<(Location, Option<Val>)> {
        if spot.is_new {
            return Some((spot.location, None));
        }
        let spot = self.dereference(spot, true)?;
        let cell = match spot.location {
            Location::Memory(cell) => cell,
            Location::Cell(_) => {
                let likely = guess(self.known_types(spot.location), spot.seen);
                let is_steady = likely == new && likely.within(Types::NUMBER) && !self.is_wary();
                self.fetch_direct(spot.location, if is_steady { likely } else { Types::REFERENCE.complement() })?;
                return Some((spot.location, None));
            }
        };
        let (likely, possible) = (spot.seen.types, self.declared_kind(spot.hint()).types | Types::UNDEFINED);
        let mut types = match likely {
            _ if spot.property.is_some_and(Property::is_readonly) => Types::UNDEFINED,
            _ if self.is_wary() || likely.is_empty() => possible,
            _ if likely == new && likely.within(Types::NUMBER) => likely,
            Types::UNDEFINED if spot.property.is_some() && self.function().name.as_bytes() == b"__construct" => likely,
            _ if !likely.intersects(Types::COUNTED) && !new.intersects(Types::COUNTED) => possible - Types::COUNTED,
            _ => possible,
        };
        if spot.property.is_some_and(|property| !property.is_static()) {
            if !likely.contains(Types::UNDEFINED) && !self.is_wary() {
                types -= Types::UNDEFINED;
            }
            if types.contains(Types::UNDEFINED) {
                self.require_defined_or_new(cell);
            }
        }
        Some((spot.location, Some(Val { hold: Hold::Owned, ..self.contents_at(cell, types)? })))
    }

    /// Stores a value where [`Self::prepare_store`] said. The result is a copy for as long as the instruction lasts.
    pub(super) fn commit_store(&mut self, (location, old): (Location, Option<Val>), value: Val) -> Val {
        let cell = match location {
            Location::Memory(cell) => cell,
            Location::Cell(cell) => {
                let value = self.claim(value);
                self.assign_cell(cell, value);
                return self.view(cell);
            }
        };
        let value = self.claim_owned(value);
        let keeps_tag = old.is_some_and(|old| old.tag == value.tag);
        self.write_parts(cell.base, cell.offset, value, !keeps_tag);
        self.clobber(if keeps_tag && value.is(Types::NUMBER) { cell.regions & NUMBERS } else { cell.regions });
        self.note_value(location, value);
        let copy = self.unowned(Val { hold: Hold::Borrowed, ..value });
        match old {
            Some(old) if self.wants_result() => self.sheltering(copy, |builder| builder.release(old)),
            Some(old) => {
                self.release(old);
                copy
            }
            None => copy,
        }
    }

    fn wants_result(&self) -> bool {
        let mut defines = false;
        let instruction = self.code().instruction(self.frame().index);
        instruction.mentions(&mut |mention| defines |= matches!(mention, opline_bytecode::Mention::Defines(_)));
        defines
    }

    fn assign(&mut self, result: Option<Tmp>, spot: Spot, value: Val, seen: Seen) -> Option<()> {
        let value = self.conform(value, spot.hint(), seen)?;
        let target = self.prepare_store(spot, value.types())?;
        let stored = self.commit_store(target, value);
        self.give(result, stored)
    }

    pub(super) fn assign_variable(&mut self, result: Option<Tmp>, variable: Cv, operand: Operand) -> Option<()> {
        let value = self.read_any(operand)?;
        let spot = Spot::at(Location::Cell(self.variable(variable.0)), self.seen(Subject::Slot(variable.0)));
        self.assign(result, spot, value, self.seen_operand(operand))
    }

    pub(super) fn assign_place(&mut self, result: Option<Tmp>, place: &Place, operand: Operand) -> Option<()> {
        let value = self.read_any(operand)?;
        // The value is read first, and so must not be an array that the walk changes in place.
        let is_uncounted = value.hold == Hold::Borrowed || Self::base_operand(place.base) == Some(operand);
        self.assigned_array = (is_uncounted && value.types().contains(Types::ARRAY)).then_some(value.payload);
        let spot = self.walk_to(place.base, &place.path, Use::Assign, true);
        self.assigned_array = None;
        self.assign(result, spot?, value, self.seen_operand(operand))
    }

    pub(super) fn add_element(&mut self, array: Tmp, key: Option<Operand>, operand: Operand) -> Option<()> {
        let (value, mut anything) = (self.read_item(operand)?, Seen::default());
        anything.types = Types::REFERENCE.complement();
        let container = Spot::at(Location::Cell(self.temporary(array)), self.seen_operand(Operand::Tmp(array)));
        let spot = self.enter_element(container, key, anything, true)?;
        self.assign(None, spot, value, self.seen_operand(operand))
    }

    /// Replaces a number with what `change` makes of it, and gives the old one and the new.
    fn change_number(
        &mut self,
        place: &Place,
        change: &mut dyn FnMut(&mut Self, Val) -> Option<Val>,
    ) -> Option<(Val, Val)> {
        let spot = self.walk_to(place.base, &place.path, Use::Modify, false)?;
        let likely =
            Some(guess(self.known_types(spot.location), spot.seen)).filter(|likely| likely.within(Types::NUMBER))?;
        let spot = self.dereference(spot, true)?;
        let old = self.fetch_direct(spot.location, likely)?;
        let new = change(self, old)?;
        let mut seen = Seen::default();
        seen.types = if spot.hint().is_some() { old.types() & new.types() } else { new.types() };
        let new = self.conform(new, spot.hint(), seen)?;
        self.commit_store((spot.location, Some(old)), new);
        Some((old, new))
    }

    pub(super) fn update(&mut self, op: BinaryOp, result: Option<Tmp>, place: &Place, operand: Operand) -> Option<()> {
        if op == BinaryOp::Concat {
            return self.append_text(place, operand, result.is_some());
        }
        let operand = self.read_likely(operand, Types::NUMBER)?;
        let (_, new) = self.change_number(place, &mut |builder, old| builder.calculate(op, old, operand))?;
        self.give(result, new)
    }

    pub(super) fn step(&mut self, op: IncDecOp, result: Option<Tmp>, place: &Place) -> Option<()> {
        let rises = matches!(op, IncDecOp::PreIncrement | IncDecOp::PostIncrement);
        let one = self.constant(&1_i64.into());
        let (old, new) = self.change_number(place, &mut |builder, old| {
            // Overflowing a typed property has an error of its own.
            let is_plain = old.types() != Types::NUMBER && !builder.is_wary();
            is_plain.then(|| builder.calculate(if rises { BinaryOp::Add } else { BinaryOp::Subtract }, old, one))?
        })?;
        self.give(result, if matches!(op, IncDecOp::PreIncrement | IncDecOp::PreDecrement) { new } else { old })
    }

    fn append_text(&mut self, place: &Place, operand: Operand, wants_result: bool) -> Option<()> {
        let tail = self.read(operand, JOINABLE).filter(|_| !wants_result)?;
        let spot = self.walk_to(place.base, &place.path, Use::Modify, false)?;
        (guess(self.known_types(spot.location), spot.seen) == Types::STRING).then_some(())?;
        let spot = self.dereference(spot, false)?;
        self.fetch_direct(spot.location, Types::STRING)?;
        self.own_borrowed(Types::STRING);
        let address = self.open_for_change(spot.location);
        let is_done = self.call(routines::append_text as *const (), &[address, tail.payload, tail.tag]);
        self.note_change(spot.location, Types::STRING);
        self.clobber(STRINGS);
        self.guard(is_done);
        self.finish()
    }

    pub(super) fn unset(&mut self, place: &Place) -> Option<()> {
        match (place.base, place.path.split_last()) {
            (Base::Cv(variable), None) => {
                let undefined = self.bare(Types::UNDEFINED);
                self.assign_cell(self.variable(variable.0), undefined);
            }
            (_, Some((&Step::Dim(key), path))) => {
                let (key, spot) = (self.read_key(key)?, self.walk_to(place.base, path, Use::Modify, false)?);
                (guess(self.known_types(spot.location), spot.seen) == Types::ARRAY).then_some(())?;
                let spot = self.dereference(spot, false)?;
                self.fetch_direct(spot.location, Types::ARRAY)?;
                self.prepare_release(Types::COUNTED);
                let address = self.open_for_change(spot.location);
                self.call(routines::remove_element as *const (), &[address, key.payload, key.tag]);
                self.note_change(spot.location, Types::ARRAY);
                self.clobber(ARRAYS | ELEMENTS);
            }
            _ => return None,
        }
        self.finish()
    }

    /// A reference to a typed property must know that, so only the executor makes those.
    pub(super) fn reference_to(&mut self, place: &Place) -> Option<Val> {
        let seen = self.seen_base(place.base);
        let spot = match place.path.is_empty().then(|| self.global(place.base)).flatten() {
            Some(global) if !seen.forms.contains(Forms::DIRECT) => Spot::at(Location::Memory(global), seen),
            _ if place.path.last() == Some(&Step::Append) => return None,
            _ => self.walk_to(place.base, &place.path, Use::Modify, true)?,
        };
        if self.holds_reference(spot.location, spot.seen) == Some(true) {
            return self.fetch_direct(spot.location, Types::REFERENCE);
        }
        let is_free = spot.hint().is_none()
            && !(self.frames[0].is_exposed && matches!(place.base, Base::Global(_) | Base::Superglobal(_)));
        is_free.then_some(())?;
        if spot.property.is_some() {
            self.fetch_direct(spot.location, Types::UNDEFINED.complement())?;
        }
        let address = self.open_for_change(spot.location);
        let payload = self.call(routines::make_reference as *const (), &[address]);
        self.note_change(spot.location, Types::REFERENCE);
        if let Location::Memory(cell) = spot.location {
            self.clobber(cell.regions);
        }
        let reference = self.fresh(Types::REFERENCE.into(), payload);
        self.note_value(spot.location, reference);
        self.fetch_direct(spot.location, Types::REFERENCE)
    }

    pub(super) fn read_place(&mut self, place: &Place) -> Option<Val> {
        let (mut value, mut seen) = (self.read_base(place.base, false)?, self.seen_base(place.base));
        for (number, &step) in (1..).zip(&place.path) {
            value = match step {
                Step::Dim(key) => self.read_element(value, seen, key, number, false)?,
                Step::Property(name) => self.read_property(value, seen, name, number, false)?,
                Step::Append => return None,
            };
            seen = self.seen(Subject::Step(number));
        }
        Some(value)
    }
}
