//! Truth and comparisons, each as a word that is 0 or 1.

use opline_bytecode::{BinaryOp, Operand, Tmp};
use opline_heap::{layout, tag};
use opline_runtime::Str;

use super::Builder;
use super::emit::STRINGS;
use super::merge::Odds;
use super::state::Val;
use crate::ir::{Arithmetic, Comparison, V, Width};
use crate::routines;
use crate::types::Types;

impl Builder<'_> {
    pub(super) fn string_length(&mut self, string: V) -> V {
        match self.constant_string(string) {
            Some(known) => self.int(known.len() as i64),
            None => self.load(Width::Word, string, layout::STRING_LENGTH, STRINGS),
        }
    }

    pub(super) fn byte_at(&mut self, string: V, position: V) -> V {
        let address = self.arithmetic(Arithmetic::Add, string, position);
        self.load(Width::Byte, address, layout::STRING_BYTES, STRINGS)
    }

    /// `payload` is that of a value that has been proven to be a string.
    fn constant_string(&self, payload: V) -> Option<std::mem::ManuallyDrop<Str>> {
        // SAFETY: a constant payload is a literal's or a constant's, which lasts as long as the engine.
        self.graph.constant(payload).map(|address| unsafe { std::mem::transmute(address as usize) })
    }

    /// Of a value that is defined, and no reference.
    pub(super) fn truth(&mut self, value: Val) -> V {
        let zero = self.int(0);
        // Only a built-in class can have a cast of its own, and a class has the handlers of its parent.
        let is_plain =
            |class: &opline_runtime::Class| class.interface_number.is_none() && class.handlers.cast.is_none();
        match value.types() {
            types if types.within(Types::BARE) => self.is_among(value, Types::TRUE),
            types if types.within(Types::BARE | Types::INT) => {
                let (is_true, is_int) = (self.is_among(value, Types::TRUE), self.is_among(value, Types::INT));
                let is_not_zero = self.compare(Comparison::NotEqual, value.payload, zero);
                let is_true_int = self.both(is_int, is_not_zero);
                self.either(is_true, is_true_int)
            }
            types if types.within(Types::BARE | Types::OBJECT) && value.kind.class.is_some_and(is_plain) => {
                self.is_among(value, Types::TRUE | Types::OBJECT)
            }
            Types::ARRAY => {
                let count = self.element_count(value.payload);
                self.compare(Comparison::NotEqual, count, zero)
            }
            _ => {
                let is_bare = self.is_among(value, Types::BARE);
                self.choose_word(is_bare, Odds::Even, &mut |builder, is_bare| {
                    if is_bare {
                        return builder.equals(value.tag, tag::TRUE.into());
                    }
                    let payload = builder.word(value);
                    builder.flag_from(routines::truth as *const (), &[payload, value.tag])
                })
            }
        }
    }

    /// Calls a routine that gives a bool's tag, or gives up.
    fn flag_from(&mut self, routine: *const (), arguments: &[V]) -> V {
        let tag = self.call(routine, arguments);
        self.guard(tag);
        self.equals(tag, tag::TRUE.into())
    }

    /// An operand for a test, narrowed where that makes the test cheap.
    pub(super) fn read_for_truth(&mut self, operand: Operand) -> Option<Val> {
        let types = match self.likely(operand) {
            _ if self.is_wary() => Types::VALUE,
            likely if likely.within(Types::BARE) => Types::NULL | Types::BOOL,
            likely @ (Types::INT | Types::ARRAY) => likely,
            likely if likely.within(Types::BARE | Types::INT) => Types::NULL | Types::BOOL | Types::INT,
            _ => Types::VALUE,
        };
        self.read(operand, types)
    }

    pub(super) fn operand_truth(&mut self, operand: Operand) -> Option<V> {
        self.read_for_truth(operand).map(|value| self.truth(value))
    }

    /// `isset` or `empty` of a value that was read quietly.
    pub(super) fn give_presence(&mut self, result: Tmp, value: Val, empty: bool) -> Option<()> {
        let is_present = if empty { self.truth(value) } else { self.is_among(value, Types::NULL.complement()) };
        let flag = if empty { self.not(is_present) } else { is_present };
        let answer = self.boolean(flag);
        self.give(result, answer)
    }

    pub(super) fn comparison(&mut self, op: BinaryOp, left: Operand, right: Operand) -> Option<Val> {
        use BinaryOp as B;
        let flag = match op {
            B::Identical | B::NotIdentical => self.identical(left, right)?,
            B::Equal | B::NotEqual => self.equal(left, right)?,
            B::Less => self.order(Comparison::Less, left, right)?,
            B::LessOrEqual => self.order(Comparison::LessOrEqual, left, right)?,
            _ => {
                // A float that is not a number counts as greater.
                let is_less = self.order(Comparison::Less, left, right)?;
                let is_not_greater = self.order(Comparison::LessOrEqual, left, right)?;
                let is_greater = self.not(is_not_greater);
                let order = self.arithmetic(Arithmetic::Subtract, is_greater, is_less);
                return Some(self.scalar(Types::INT, order));
            }
        };
        let flag = if matches!(op, B::NotIdentical | B::NotEqual) { self.not(flag) } else { flag };
        Some(self.boolean(flag))
    }

    /// A float beside a string is left out, since its conversion can warn.
    pub(super) fn compare_scalars(&mut self, op: BinaryOp, left: Operand, right: Operand) -> Option<Val> {
        let types = Types::NULL | Types::BOOL | Types::INT | Types::STRING;
        let (left, right) = (self.read(left, types)?, self.read(right, types)?);
        Some(self.calculate_slowly(op, left, right, if op == BinaryOp::Spaceship { Types::INT } else { Types::BOOL }))
    }

    /// Compares two numbers or two strings.
    fn order(&mut self, test: Comparison, left: Operand, right: Operand) -> Option<V> {
        if (self.likely(left), self.likely(right)) == (Types::STRING, Types::STRING) {
            let strings = [self.read(left, Types::STRING)?.payload, self.read(right, Types::STRING)?.payload];
            let routine = self.address(routines::compare_strings as *const ());
            let order = self.recall(Self::call_op(routine, &strings)).unwrap_or_else(|| {
                let order = self.call(routines::compare_strings as *const (), &strings);
                self.remember(Self::call_op(routine, &strings), order, STRINGS)
            });
            return Some(self.compare_with(test, order, 0));
        }
        (self.likely(left) | self.likely(right)).within(Types::NUMBER).then_some(())?;
        let (left, right) = (self.read_likely(left, Types::NUMBER)?, self.read_likely(right, Types::NUMBER)?);
        let (left_is_int, right_is_int) = (self.is_among(left, Types::INT), self.is_among(right, Types::INT));
        let are_ints = self.both(left_is_int, right_is_int);
        Some(self.choose_word(are_ints, Odds::Even, &mut |builder, are_ints| {
            let (left, right) = if are_ints {
                (left.payload, right.payload)
            } else {
                (builder.as_float(left), builder.as_float(right))
            };
            builder.compare(test, left, right)
        }))
    }

    pub(super) fn equal(&mut self, left: Operand, right: Operand) -> Option<V> {
        let is_text =
            |operand| self.literal_name(operand).is_some_and(|text| text.first().is_none_or(|&first| first > b'9'));
        let are_strings = (self.likely(left) | self.likely(right)) == Types::STRING;
        if are_strings && (is_text(left) || is_text(right)) {
            let (left, right) = (self.read(left, Types::STRING)?, self.read(right, Types::STRING)?);
            return Some(self.same_strings(left.payload, right.payload));
        }
        let is_bool = |operand| self.likely(operand).within(Types::BOOL);
        let is_null = |operand| self.likely(operand) == Types::NULL;
        // Null equals "" but not "0".
        let goes_by_truth = |one, other| is_bool(one) || is_null(one) && !self.likely(other).contains(Types::STRING);
        let (flag, other) = match (goes_by_truth(left, right), goes_by_truth(right, left)) {
            (true, _) => (left, right),
            (_, true) => (right, left),
            _ => return self.order(Comparison::Equal, left, right),
        };
        let (flag, other) = match is_bool(flag) {
            true => (self.read(flag, Types::BOOL)?, self.read_for_truth(other)?),
            false => (self.read(flag, Types::NULL)?, self.read(other, Types::VALUE - Types::STRING)?),
        };
        let (flag, other) = (self.truth(flag), self.truth(other));
        Some(self.compare(Comparison::Equal, flag, other))
    }

    pub(super) fn identical(&mut self, left: Operand, right: Operand) -> Option<V> {
        let is_singleton =
            |operand| self.literal(operand).is_some_and(|literal| Types::of(literal).within(Types::BARE));
        let needs_payloads = !is_singleton(left) && !is_singleton(right);
        let mut read = |operand| match self.likely(operand) {
            likely @ (Types::INT | Types::FLOAT | Types::STRING | Types::OBJECT)
                if needs_payloads && !self.is_wary() =>
            {
                self.read(operand, likely)
            }
            _ => self.read_any(operand),
        };
        let (mut left, mut right) = (read(left)?, read(right)?);
        if right.types().tag().is_none() || self.is_constant(left.payload) && left.types().tag().is_some() {
            (left, right) = (right, left);
        }
        let common = left.types() & right.types();
        if common.is_empty() {
            return Some(self.int(0));
        }
        if common.within(Types::BARE) && right.types().tag().is_none() {
            return Some(self.compare(Comparison::Equal, left.tag, right.tag));
        }
        let has_same_type = self.is_among(left, right.types());
        Some(match right.types() {
            Types::NULL | Types::FALSE | Types::TRUE => has_same_type,
            Types::INT | Types::OBJECT | Types::FLOAT => {
                let payload = self.represent(left.payload, right.is(Types::FLOAT));
                let is_same = self.compare(Comparison::Equal, payload, right.payload);
                self.both(has_same_type, is_same)
            }
            Types::STRING => self.choose_word(has_same_type, Odds::Even, &mut |builder, is_string| {
                if is_string { builder.same_strings(left.payload, right.payload) } else { builder.int(0) }
            }),
            _ => {
                let arguments = [self.word(left), left.tag, self.word(right), right.tag];
                self.flag_from(routines::identical as *const (), &arguments)
            }
        })
    }

    fn same_strings(&mut self, left: V, right: V) -> V {
        let (left, right) = if self.is_constant(left) { (right, left) } else { (left, right) };
        let known = self.constant_string(right);
        let (length, other_length) = (self.string_length(left), self.string_length(right));
        let is_as_long = self.compare(Comparison::Equal, length, other_length);
        if known.as_ref().is_some_and(|known| known.is_empty()) {
            return is_as_long;
        }
        self.choose_word(is_as_long, Odds::Even, &mut |builder, is_as_long| match known
            .as_ref()
            .map(|known| known.as_bytes())
        {
            _ if !is_as_long => builder.int(0),
            Some(bytes) if bytes.len() <= 2 => {
                bytes.iter().zip(0..).fold(builder.int(1), |so_far, (&byte, position)| {
                    let position = builder.int(position);
                    let actual = builder.byte_at(left, position);
                    let is_same = builder.equals(actual, byte.into());
                    builder.both(so_far, is_same)
                })
            }
            _ => builder.call(routines::same_bytes as *const (), &[left, right]),
        })
    }
}
